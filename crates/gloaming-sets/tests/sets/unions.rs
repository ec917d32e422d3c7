use gloaming_sets::Defuzzifier::{
    self, Bisector, Centroid, LargestOfMaxima, MeanOfMaxima, SmallestOfMaxima,
};
use gloaming_sets::internal::ClosedForm;
use gloaming_sets::{Aggregation, Hedge, Hedged, Implication, Membership, Shape, Universe};
use proptest::prelude::*;

use crate::{any_set, degree, grid, set, straight_set, triangle};

const RANGE: [f64; 2] = [0.0, 10.0];
const CELLS: u32 = 50_000;

#[derive(Clone, Debug)]
struct Case {
    sets: Vec<Hedged>,
    rules: Vec<(usize, f64)>,
    implication: Implication,
    aggregation: Aggregation,
}

impl Case {
    fn classic(sets: Vec<Membership>, strengths: &[f64]) -> Self {
        Self {
            sets: sets.into_iter().map(Into::into).collect(),
            rules: strengths.iter().copied().enumerate().collect(),
            implication: Implication::Minimum,
            aggregation: Aggregation::Maximum,
        }
    }

    fn universe(&self) -> Universe {
        Universe::new(RANGE, self.sets.clone(), self.implication, self.aggregation).unwrap()
    }

    fn defuzzify(&self, method: Defuzzifier) -> Option<f64> {
        let universe = self.universe();
        let mut union = universe.union(self.rules.len());
        union.set(self.rules.iter().copied());
        union.defuzzify(method)
    }

    fn degree(&self, x: f64) -> f64 {
        let shaped = self.rules.iter().map(|&(set, strength)| match self.implication {
            Implication::Minimum => self.sets[set].degree(x).min(strength),
            _ => self.sets[set].degree(x) * strength,
        });
        shaped.fold(0.0, |a, b| match self.aggregation {
            Aggregation::Maximum => a.max(b),
            Aggregation::Sum => a + b,
            _ => a + b - a * b,
        })
    }

    fn points(&self) -> Vec<[f64; 2]> {
        grid(CELLS).map(|x| [x, self.degree(x)]).collect()
    }
}

fn centroid(points: &[[f64; 2]]) -> f64 {
    points.iter().map(|[x, y]| x * y).sum::<f64>() / points.iter().map(|[_, y]| y).sum::<f64>()
}

fn case(sets: impl Strategy<Value = Membership>) -> impl Strategy<Value = Case> {
    let hedges = prop_oneof![
        4 => Just(vec![]),
        1 => prop::sample::select(Hedge::ALL).prop_map(|hedge| vec![hedge]),
    ];
    let sets = prop::collection::vec(
        (hedges, sets).prop_map(|(hedges, set)| Hedged { hedges, set }),
        1..5,
    );
    let implication = prop::sample::select(&[Implication::Minimum, Implication::Product]);
    let aggregation = prop::sample::select(&[
        Aggregation::Maximum,
        Aggregation::Maximum,
        Aggregation::Sum,
        Aggregation::ProbabilisticOr,
    ]);
    // Clipped very low, a set would have edges too steep for the grid.
    let strength = degree().prop_map(|strength| if strength < 0.05 { 0.0 } else { strength });
    let rules = prop::collection::vec((0..60usize, strength), 1..7);
    (sets, rules, implication, aggregation).prop_map(|(sets, rules, implication, aggregation)| {
        let rules = rules.into_iter().map(|(set, strength)| (set % sets.len(), strength)).collect();
        Case { sets, rules, implication, aggregation }
    })
}

proptest! {
    #[test]
    fn every_defuzzifier_equals_brute_force(case in case(any_set())) {
        let points = case.points();
        let total: f64 = points.iter().map(|[_, degree]| degree).sum();
        prop_assume!(total > 1e-9);
        let found = case.defuzzify(Centroid).unwrap();
        prop_assert!((found - centroid(&points)).abs() < 2e-6, "{found} {}", centroid(&points));

        let bisector = case.defuzzify(Bisector).unwrap();
        let share_below = |x: f64| ((bisector - x) * f64::from(CELLS) / 10.0 + 0.5).clamp(0.0, 1.0);
        let below: f64 = points.iter().map(|&[x, degree]| degree * share_below(x)).sum();
        prop_assert!((below / total - 0.5).abs() < 2e-6, "{}", below / total);

        let top = points.iter().map(|&[_, degree]| degree).fold(0.0, f64::max);
        let [smallest, mean, largest] =
            [SmallestOfMaxima, MeanOfMaxima, LargestOfMaxima].map(|m| case.defuzzify(m).unwrap());
        prop_assert!(smallest <= mean && mean <= largest);
        for x in [smallest, largest] {
            let there = [x.next_down(), x, x.next_up()].map(|x| case.degree(x));
            prop_assert!(there.iter().any(|&degree| degree >= top * (1.0 - 1e-9)), "{x}: {there:?} {top}");
        }
    }

    #[test]
    fn maxima_of_clipped_straight_sets_equal_brute_force(
        sets in prop::collection::vec(straight_set(), 3),
        strengths in prop::array::uniform3(prop::sample::select(&[0.0, 0.3, 0.6])),
    ) {
        let case = Case::classic(sets, &strengths);
        let points = case.points();
        let maxima: Vec<_> = Defuzzifier::maxima(points.iter().copied()).collect();
        prop_assume!(maxima.len() > 2000);
        let mean = maxima.iter().sum::<f64>() / maxima.len() as f64;
        // A lone point at an end of the range is a maximum that the grid cannot see.
        let ends = RANGE.map(|end| case.degree(end) >= case.degree(maxima[0]) - 1e-12);
        prop_assume!(RANGE.iter().all(|&end| case.degree(end) <= case.degree(maxima[0]) + 1e-12));
        let smallest = if ends[0] { 0.0 } else { maxima[0] };
        let largest = if ends[1] { 10.0 } else { maxima[maxima.len() - 1] };
        for (method, expected) in
            [(SmallestOfMaxima, smallest), (MeanOfMaxima, mean), (LargestOfMaxima, largest)]
        {
            let found = case.defuzzify(method).unwrap();
            prop_assert!((found - expected).abs() < 2e-3, "{method:?}: {found} {expected}");
        }
    }

    #[test]
    fn the_closed_forms_equal_the_general_one(case in case(straight_set())) {
        let universe = case.universe();
        let mut strengths = vec![0.0; case.sets.len()];
        for &(set, strength) in &case.rules {
            strengths[set] = case.aggregation.apply(strengths[set], strength);
        }
        if let Some(formula) = ClosedForm::new(&universe, Centroid) {
            let [found, _] = formula.ends([&[], &strengths], &mut []);
            match case.defuzzify(Centroid) {
                Some(expected) => prop_assert!((found - expected).abs() < 1e-11),
                None => prop_assert!(found.is_nan()),
            }
        }
    }
}

#[test]
fn the_probabilistic_or_of_many_rules_keeps_its_accuracy() {
    for set in [triangle(0.0, 1.0, 10.0), Membership::gaussian(1.0, 2.0).unwrap()] {
        let case = Case {
            rules: vec![(0, 0.9); 80],
            implication: Implication::Product,
            aggregation: Aggregation::ProbabilisticOr,
            ..Case::classic(vec![set], &[])
        };
        assert!((case.defuzzify(Centroid).unwrap() - centroid(&case.points())).abs() < 1e-7);
    }
}

#[test]
fn a_flat_top_has_one_peak_and_levels_just_below_it_are_found() {
    let bell = set(Shape::Bell { center: 3.6, width: 0.5, slope: 2.7 });
    for method in [SmallestOfMaxima, MeanOfMaxima, LargestOfMaxima] {
        assert_eq!(bell.defuzzify(method, RANGE), Ok(Some(3.6)));
    }
    for power in 1..12 {
        let case = Case::classic(vec![bell.clone()], &[1.0 - 0.1f64.powi(power)]);
        assert!((case.defuzzify(Centroid).unwrap() - centroid(&case.points())).abs() < 1e-7);
        let edge = 3.6 + 0.5 * (1.0 / case.rules[0].1 - 1.0).powf(1.0 / 5.4);
        assert!((case.defuzzify(LargestOfMaxima).unwrap() - edge).abs() < 1e-4, "{power}");
    }
}

#[test]
fn a_triangle_has_the_values_of_geometry() {
    let at = |set: Membership, method| set.defuzzify(method, RANGE).unwrap().unwrap();
    assert!((at(triangle(2.0, 5.0, 8.0), Bisector) - 5.0).abs() < 1e-14);
    assert!((at(triangle(0.0, 0.0, 8.0), Bisector) - (8.0 - 32f64.sqrt())).abs() < 1e-12);
    assert!((at(triangle(1.0, 2.0, 9.0), Centroid) - 4.0).abs() < 1e-14);
    assert_eq!(at(triangle(1.0, 2.0, 9.0), MeanOfMaxima), 2.0);
}

#[test]
fn a_narrow_set_has_its_true_centroid() {
    let centroid = |set| Case::classic(vec![set], &[1.0]).defuzzify(Centroid).unwrap();
    assert!((centroid(triangle(3.0, 3.000_001, 3.000_005)) - 3.000_002).abs() < 1e-12);
    assert!((centroid(Membership::gaussian(3.123, 1e-7).unwrap()) - 3.123).abs() < 1e-12);
}

#[test]
fn the_tails_decide_when_every_rule_is_faint() {
    // Clipped at exp(-200), a Gaussian is level for 20 widths on each side.
    let case = Case::classic(vec![Membership::gaussian(1.0, 0.2).unwrap()], &[(-200f64).exp()]);
    assert!((case.defuzzify(Centroid).unwrap() - centroid(&case.points())).abs() < 1e-6);
    assert!((case.defuzzify(LargestOfMaxima).unwrap() - 5.0).abs() < 1e-7);
}

#[test]
fn singletons_are_weighed_where_nothing_has_area() {
    let case =
        Case::classic([2.0, 8.0].map(|at| set(Shape::Singleton { at })).to_vec(), &[0.25, 0.5]);
    assert_eq!(
        [Centroid, MeanOfMaxima].map(|method| case.defuzzify(method)),
        [Some(6.0), Some(8.0)]
    );
}

#[test]
fn a_union_of_nothing_has_no_value_and_one_out_of_range_only_maxima() {
    let values =
        |case: Case| [Centroid, Bisector, MeanOfMaxima].map(|method| case.defuzzify(method));
    assert_eq!(values(Case::classic(vec![triangle(2.0, 5.0, 8.0)], &[0.0])), [None; 3]);
    assert_eq!(
        values(Case::classic(vec![triangle(12.0, 15.0, 18.0)], &[1.0])),
        [None, None, Some(5.0)]
    );
}
