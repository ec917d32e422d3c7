//! Groups, subjects, covariates, morphs and totals.

use gloaming_allometry::ndarray::{Array1, Array2, Axis, array, stack};
use gloaming_allometry::{
    Allometry, Error, Measurements, Method, Progress, Study, Tally, Total, Verdict,
};
use gloaming_solve::least_squares;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{assert_near, sharp, simulate};

fn study(data: &Measurements) -> Study {
    Allometry::new().study(data, Progress::NONE).unwrap()
}

fn normals(count: usize, seed: u64) -> Array1<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Array1::from_shape_simple_fn(count, || rng.sample(StandardNormal))
}

fn cycle(rows: usize, levels: usize) -> Vec<String> {
    (0..rows).map(|row| (row % levels).to_string()).collect()
}

#[test]
fn elevations_are_those_of_an_analysis_of_covariance() {
    let (x, y) = simulate(120, 11, |u, e| 1.2 * u + 0.1 * e);
    let y = Array1::from_shape_fn(120, |row| y[row] * [1.0, 1.0, 1.3][row % 3]);
    let study = study(&Measurements::new(x.view(), y.view()).group(cycle(120, 3)));
    let design =
        Array2::from_shape_fn(
            (120, 4),
            |(row, j)| if j == 3 { x[row].ln() } else { f64::from(row % 3 == j) },
        );
    let expected = least_squares(design.view(), y.ln().view()).unwrap().coefficients;

    let comparison = study.least_squares.unwrap();
    assert_near(comparison.common.value, expected[3], 1e-10);
    (0..3)
        .for_each(|group| assert_near(comparison.log_coefficients[group], expected[group], 1e-10));
    for comparison in [comparison, study.major_axis.unwrap()] {
        assert!(comparison.exponents.p > 0.01 && comparison.elevations.p < 1e-6, "{comparison:?}");
        let differing = comparison.pairs.iter().filter(|pair| pair.elevation.p <= 0.05);
        assert_eq!(differing.map(|pair| pair.groups).collect::<Vec<_>>(), [[0, 2], [1, 2]]);
        assert!(
            comparison
                .pairs
                .iter()
                .all(|pair| (pair.elevation.p <= 0.05) == (pair.elevation.interval[0] > 0.0))
        );
    }
}

#[test]
fn among_many_groups_a_true_break_is_found_and_no_other() {
    let (x, mut y) = simulate(40 * 40, 2, |u, e| u + 0.1 * e);
    (0..y.len()).step_by(40).for_each(|row| y[row] *= (x[row] / 12.0).max(1.0));
    let study = study(&Measurements::new(x.view(), y.view()).group(cycle(x.len(), 40)));
    let broken = study.groups.iter().filter(|group| !group.analysis.breaks.is_empty());
    assert_eq!(broken.map(gloaming_allometry::Group::name).collect::<Vec<_>>(), ["0"]);
    assert_eq!(study.groups[10].name(), "10");
}

#[test]
fn a_gross_error_is_judged_within_its_group() {
    let (x, y) = simulate(80, 3, |u, e| u + 0.05 * e);
    let mut y = Array1::from_shape_fn(80, |row| y[row] * [1.0, 10.0][row % 2]);
    y[6] *= 10.0;
    let study = study(&Measurements::new(x.view(), y.view()).group(cycle(80, 2)));
    let excluded: Vec<_> = (0..80).filter(|&row| study.rows[row].excluded.is_some()).collect();
    assert_eq!((excluded, study.whole.rows), (vec![6], 79));
    assert_near(study.rows[6].condition(), 10.0, 1.5);
}

#[test]
fn repeating_each_subject_narrows_no_interval() {
    let (x, y) = simulate(30, 4, |u, e| u + 0.2 * e);
    let rows: Vec<_> = (0..300).map(|row| row % 30).collect();
    let again =
        (x.select(Axis(0), &rows) * (normals(300, 1) * 1e-6).exp(), y.select(Axis(0), &rows));
    let data = Measurements::new(again.0.view(), again.1.view());
    let once = study(&Measurements::new(x.view(), y.view()).subject(cycle(30, 30))).whole;
    let repeated = study(&data.clone().subject(cycle(300, 30))).whole;
    assert_near(repeated.phases[0].exponent.error / once.phases[0].exponent.error, 1.0, 1e-3);
    assert_eq!((repeated.subjects, repeated.verdict), (Some(30), Verdict::Line));

    let unaware = study(
        &data
            .label("noise", (0..300).map(|row| Some(row / 30)))
            .label("animal", rows.iter().map(Some)),
    );
    assert_eq!(unaware.shared_residuals.unwrap().name, "animal");
    assert_eq!(unaware.whole.verdict, Verdict::Line);
}

#[test]
fn a_covariate_that_bends_with_size_explains_a_break() {
    let (x, height) = simulate(200, 5, |u, e| u.min(2.5) + 0.2 * e);
    let y = x.pow2() * &height * (normals(200, 2) * 0.1).exp();
    let data = Measurements::new(x.view(), y.view());
    assert_eq!(study(&data).whole.breaks.len(), 1);
    let both = study(&data.covariate("height", height.view())).whole;
    assert_eq!(both.verdict, Verdict::Line);

    let design = stack![Axis(1), Array1::ones(200), x.ln(), height.ln()];
    let expected = least_squares(design.view(), y.ln().view()).unwrap().coefficients;
    assert_near(both.phases[0].log_coefficient, expected[0], 1e-9);
    assert_near(both.phases[0].exponent.value, expected[1], 1e-9);
    assert_near(both.law.covariate_exponents()[0].value, expected[2], 1e-9);
    let fitted = both.law.fitted(array![3.0].view(), array![[7.0]].view()).unwrap();
    assert_near(fitted[0].ln(), expected.dot(&array![1.0, 3f64.ln(), 7f64.ln()]), 1e-9);
}

#[test]
fn phases_are_found_beside_a_covariate_with_errors_of_the_right_size() {
    let trial = |seed| {
        let (x, y) = simulate(150, seed, sharp);
        let height = x.sqrt() * (normals(150, !seed) * 0.1).exp();
        let y = y * height.powf(0.8);
        study(&Measurements::new(x.view(), y.view()).covariate("height", height.view()))
            .whole
            .phases[0]
            .exponent
    };
    let scores = Array1::from_iter(
        (0..30).map(trial).map(|exponent| (exponent.value - 1.5) / exponent.error),
    );
    assert!((0.6..1.5).contains(&scores.pow2().mean().unwrap().sqrt()), "{scores}");
}

#[test]
fn a_covariate_that_adds_nothing_is_refused_by_name() {
    let (x, y) = simulate(20, 6, sharp);
    for values in [x.pow2() * 3.0, Array1::from_elem(20, 7.3)] {
        let data = Measurements::new(x.view(), y.view()).covariate("area", values.view());
        assert_eq!(
            Allometry::new().study(&data, Progress::NONE),
            Err(Error::DependentCovariate("area".into()))
        );
    }
}

#[test]
fn overlapping_morphs_give_the_size_at_maturity_and_one_law_gives_none() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let x = Array1::from_shape_simple_fn(400, || rng.random_range(60.0..160.0));
    let is_mature = x.mapv(|x: f64| rng.random_bool(1.0 / (1.0 + ((110.0 - x) / 6.0).exp())));
    let one_law = x.powf(1.3) * (normals(400, 3) * 0.04).exp();
    let two_laws = &one_law * is_mature.mapv(|is| if is { 1.3 } else { 1.0 });
    let morphs = |y: &Array1<f64>| {
        Allometry::new().morphs().study(&Measurements::new(x.view(), y.view()), Progress::NONE)
    };

    let study = morphs(&two_laws).unwrap();
    let maturity = study.maturity.unwrap();
    assert!(
        maturity.interval[0] < 110.0 && 110.0 < maturity.interval[1] && maturity.evidence > 0.0,
        "{maturity:?}"
    );
    assert_near(maturity.width, 6.0, 1.5);
    let agreeing = study
        .rows
        .iter()
        .zip(&is_mature)
        .filter(|(row, is)| (row.membership.unwrap() > 0.5) == **is);
    assert!(agreeing.count() >= 390);
    assert!(morphs(&one_law).unwrap().maturity.unwrap().evidence < 0.0);
}

#[test]
fn the_interval_of_a_total_holds_the_true_sum() {
    let truth = |u: f64, e: f64| 2.0 * u + 0.3 * e;
    let holds = |&seed: &u64| {
        let ((x, y), (stand, masses)) = (simulate(40, seed, truth), simulate(300, !seed, truth));
        let law = Allometry::new().method(Method::Tama).fit(x.view(), y.view()).unwrap().law;
        let mut tally = Tally::new(&law);
        tally.add(stand.view(), Array2::ones((300, 0)).view(), Array1::ones(300).view()).unwrap();
        let [low, high] = Total::new(&[tally], 0.9).unwrap().interval;
        (low..high).contains(&masses.sum())
    };
    let held = (0..400).filter(holds).count();
    assert!((344..=376).contains(&held), "{held} of 400");
}

#[test]
fn the_order_of_rows_changes_no_digit_of_a_study() {
    let (x, y) = simulate(240, 8, sharp);
    let (x, height) = ((x * 4.0).round(), (normals(240, 4) * 0.1).exp());
    let of = |order: Vec<usize>| {
        let [x, y, height] = [&x, &y, &height].map(|column| column.select(Axis(0), &order));
        let levels = |count: usize| order.iter().map(move |row| (row % count).to_string());
        let data = Measurements::new(x.view(), y.view()).covariate("height", height.view());
        serde_json::to_string(&study(&data.group(levels(3)).subject(levels(60)))).unwrap()
    };
    assert_eq!(of((0..240).collect()), of((0..240).map(|row| row * 7 % 240).collect()));
}
