//! Truth tables and their summaries against their definitions and brute force.

use std::collections::BTreeSet;

use gloaming_models::Error;
use gloaming_models::causal::{Anchors, Frequency, Qca, Solutions, Support};
use gloaming_models::ndarray::{Array1, Array2, array};
use proptest::collection::vec;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Literals = Vec<(usize, bool)>;

fn random(cases: usize, width: usize, seed: u64) -> (Array2<f64>, Array1<f64>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let x = Array2::from_shape_simple_fn((cases, width), || rng.random());
    (x, Array1::from_shape_simple_fn(cases, || rng.random()))
}

/// The membership of each case in a union of conjunctions.
fn membership(x: &Array2<f64>, paths: &[Literals]) -> Array1<f64> {
    let degree = |case, &(j, has): &(usize, bool)| (f64::from(!has) - x[[case, j]]).abs();
    let strength = |case, path: &Literals| path.iter().map(|l| degree(case, l)).fold(1.0, f64::min);
    (0..x.nrows()).map(|case| paths.iter().map(|p| strength(case, p)).fold(0.0, f64::max)).collect()
}

fn textbook(x: &Array1<f64>, y: &Array1<f64>) -> [f64; 3] {
    let inside: f64 = x.iter().zip(y).map(|(x, &y)| x.min(y)).sum();
    let both: f64 = x.iter().zip(y).map(|(x, &y)| x.min(y).min(1.0 - y)).sum();
    [inside / x.sum(), inside / y.sum(), (inside - both) / (x.sum() - both)]
}

fn agrees(ours: Support, expected: [f64; 3]) -> bool {
    let ours = [ours.consistency, ours.coverage, ours.pri.unwrap_or(f64::NAN)];
    ours.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-10 || a.is_nan() && b.is_nan())
}

/// One crisp case for each combination that has a verdict.
fn crisp(verdicts: &[Option<bool>]) -> (Array2<f64>, Array1<f64>) {
    let width = verdicts.len().ilog2() as usize;
    let cases: Vec<_> = (0..verdicts.len()).filter(|&case| verdicts[case].is_some()).collect();
    let x = Array2::from_shape_fn((cases.len(), width), |(row, j)| (cases[row] >> j & 1) as f64);
    (x, cases.iter().map(|&case| f64::from(verdicts[case] == Some(true))).collect())
}

/// Every shortest cover, by trying all sets of primes among all 3^p conjunctions, smallest first.
fn brute_force(verdicts: &[Option<bool>], remainders: bool) -> BTreeSet<BTreeSet<Literals>> {
    let width = verdicts.len().ilog2() as usize;
    let set = |holds: &dyn Fn(usize) -> bool| -> u64 {
        (0..verdicts.len()).filter(|&case| holds(case)).map(|case| 1 << case).sum()
    };
    let wanted = set(&|case| verdicts[case] == Some(true));
    let allowed = set(&|case| verdicts[case].unwrap_or(remainders));
    let conjunction = |code: usize| {
        let digits = (0..width).map(|j| (j, code / 3usize.pow(j as u32) % 3));
        let literals: Literals = digits.filter(|d| d.1 < 2).map(|(j, d)| (j, d == 1)).collect();
        (set(&|case| literals.iter().all(|&(j, has)| (case >> j & 1 == 1) == has)), literals)
    };
    let all = (0..3usize.pow(width as u32)).map(conjunction);
    let valid: Vec<_> = all.filter(|(covered, _)| covered & !allowed == 0).collect();
    let is_prime = |set: u64| valid.iter().all(|other| other.0 == set || set & !other.0 != 0);
    let primes: Vec<_> = valid.iter().filter(|(covered, _)| is_prime(*covered)).collect();

    let mut partial = BTreeSet::from([(wanted, BTreeSet::<Literals>::new())]);
    while partial.iter().all(|(left, _)| *left != 0) {
        let grown = partial.iter().flat_map(|(left, cover)| {
            let useful = primes.iter().filter(move |p| p.0 >> left.trailing_zeros() & 1 == 1);
            useful.map(move |p| (left & !p.0, cover | &BTreeSet::from([p.1.clone()])))
        });
        partial = grown.collect();
    }
    let covers = partial.into_iter().filter(|(left, _)| *left == 0).map(|(_, cover)| cover);
    let length = |cover: &BTreeSet<Literals>| cover.iter().map(Vec::len).sum::<usize>();
    let covers: Vec<_> = covers.collect();
    let shortest = covers.iter().map(length).min();
    covers.into_iter().filter(|cover| Some(length(cover)) == shortest).collect()
}

fn covers(solutions: &Solutions) -> BTreeSet<BTreeSet<Literals>> {
    let all = solutions.shortest.iter();
    all.map(|solution| solution.paths.iter().map(|path| path.literals.clone()).collect()).collect()
}

fn verdicts() -> impl Strategy<Value = Vec<Option<bool>>> {
    (1..=5usize, 0.3..0.99, 0.3..0.9)
        .prop_flat_map(|(width, seen, wanted)| {
            vec(prop::option::weighted(seen, prop::bool::weighted(wanted)), 1 << width)
        })
        .prop_filter("some case shows the outcome", |verdicts| verdicts.contains(&Some(true)))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(600))]

    #[test]
    fn minimisation_equals_brute_force(verdicts in verdicts()) {
        let (x, y) = crisp(&verdicts);
        let table = Qca::new().fit(x.view(), y.view()).unwrap();
        for (ours, remainders) in [(table.complex(), false), (table.parsimonious(), true)] {
            let (ours, expected) = (ours.unwrap(), brute_force(&verdicts, remainders));
            prop_assert!(covers(&ours).is_subset(&expected));
            prop_assert_eq!(covers(&ours).len(), expected.len().min(8));
            prop_assert_eq!(ours.complete, expected.len() <= 8);
        }
    }

    #[test]
    fn the_intermediate_solution_equals_brute_force(verdicts in verdicts(), sides: [Option<bool>; 5]) {
        let (x, y) = crisp(&verdicts);
        let table = Qca::new().fit(x.view(), y.view()).unwrap();
        let complex = table.complex().unwrap().shortest.remove(0);
        let parsimonious = table.parsimonious().unwrap().shortest.remove(0);
        let expected: Literals = (0..x.ncols()).filter_map(|j| Some((j, sides[j]?))).collect();

        // A remainder is easy if it differs from a complex path only in the expected direction, and
        // stays within a parsimonious path around that.
        let is_easy = |case: usize| {
            let holds = |&(j, has): &(usize, bool)| (case >> j & 1 == 1) == has;
            complex.paths.iter().any(|path| {
                let mut around = parsimonious.paths.iter().filter(|core| core.literals.iter().all(|l| path.literals.contains(l)));
                path.literals.iter().all(|l| holds(l) || expected.contains(&(l.0, !l.1)))
                    && around.any(|core| core.literals.iter().all(holds))
            })
        };
        let verdict = |case: usize| verdicts[case].or((!is_easy(case)).then_some(false));
        let shortest = brute_force(&(0..verdicts.len()).map(verdict).collect::<Vec<_>>(), true);
        let ours = table.intermediate(&complex, &parsimonious, &expected).unwrap();
        prop_assert!(covers(&ours).is_subset(&shortest));
        prop_assert_eq!(covers(&ours).len(), shortest.len().min(8));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn the_table_follows_the_formulas(cases in 1..150usize, width in 1..70usize, seed: u64) {
        let (x, y) = random(cases, width, seed);
        let table = Qca::new().fit(x.view(), y.view()).unwrap();
        for (combination, row) in table.combinations.iter().zip(&table.rows) {
            let expected = textbook(&membership(&x, &[combination.bits().enumerate().collect()]), &y);
            prop_assert!(agrees(row.support, expected));
            prop_assert_eq!(row.sufficient, expected[0] >= 0.8);
        }
    }

    #[test]
    fn solutions_follow_the_formulas(cases in 1..150usize, width in 1..7usize, seed: u64) {
        let (x, y) = random(cases, width, seed);
        let table = Qca::new().fit(x.view(), y.view()).unwrap();
        for solution in [table.complex(), table.parsimonious()].into_iter().flat_map(|s| s.unwrap().shortest) {
            let all: Vec<_> = solution.paths.iter().map(|path| path.literals.clone()).collect();
            prop_assert!(agrees(solution.support, textbook(&membership(&x, &all), &y)));
            prop_assert_eq!(solution.membership(x.row(0)), membership(&x, &all)[0]);
            for (index, path) in solution.paths.iter().enumerate() {
                let mut others = all.clone();
                let alone = membership(&x, &[others.remove(index)]);
                prop_assert!(agrees(path.support, textbook(&alone, &y)));
                let lost = solution.support.coverage - textbook(&membership(&x, &others), &y)[1];
                prop_assert!((path.unique_coverage - lost).abs() < 1e-10);
            }
        }
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    let (x, y) = random(20_000, 7, 1);
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Qca::new().fit(x.view(), y.view()).unwrap())
    };
    assert_eq!(fit(1), fit(3));
}

#[test]
fn sixty_four_conditions_are_summarised_without_listing_the_remainders() {
    let x = Array2::from_shape_fn((3, 64), |(case, j)| f64::from([0, 62, 63][case] != j));
    let y = array![1.0, 1.0, 0.0];
    let table = Qca::new().fit(x.view(), y.view()).unwrap();
    assert_eq!(covers(&table.parsimonious().unwrap()), [[vec![(63, true)]].into()].into());
    assert_eq!(table.complex().unwrap().shortest[0].paths.len(), 2);
}

#[test]
fn work_past_the_limits_is_refused() {
    let (x, y) = random(200_000, 30, 1);
    assert!(matches!(Qca::new().fit(x.view(), y.view()), Err(Error::TruthTableTooLarge { .. })));

    let (x, y) = random(500, 30, 1);
    let (x, y) = (x.round(), y.round());
    let table = Qca::new().fit(x.view(), y.view()).unwrap();
    assert_eq!(table.parsimonious(), Err(Error::TooHardToMinimize));
    let rare = Qca::new().frequency(Frequency::Cases(5)).fit(x.view(), y.view());
    assert_eq!(rare, Err(Error::NoCombination { needed: 5, most: 1 }));
}

#[test]
fn anchors_rise_or_fall_through_their_three_memberships() {
    for values in [[1.0, 2.0, 10.0], [10.0, 2.0, 1.0]] {
        let degrees = values.map(|x| Anchors::new(values).unwrap().membership(x));
        assert!(degrees.iter().zip([0.05, 0.5, 0.95]).all(|(a, b)| (a - b).abs() < 1e-12));
    }
    assert!(Anchors::new([1.0, 1.0, 2.0]).is_err());
}
