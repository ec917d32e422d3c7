//! Power laws as people measure them.

use gloaming_allometry::ndarray::{Array1, Axis};
use gloaming_allometry::{Allometry, Correction, Explanation, Method, Notice, Verdict};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{Rows, assert_near, fit, sharp, simulate};

/// Lengths even between two ends, and masses of `0.01 length³` with noise 0.1.
fn fish(rows: usize, [from, to]: [f64; 2], seed: u64) -> Rows {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let lengths = Array1::from_shape_simple_fn(rows, || rng.random_range(from..to));
    let masses =
        lengths.mapv(|x| 0.01 * x.powi(3) * (0.1 * rng.sample::<f64, _>(StandardNormal)).exp());
    (lengths, masses)
}

fn with_size_error((x, y): Rows) -> Rows {
    let mut rng = ChaCha8Rng::seed_from_u64(99);
    (x.mapv(|x| x * (0.15 * rng.sample::<f64, _>(StandardNormal)).exp()), y)
}

#[test]
fn error_in_size_explains_a_false_break_and_not_a_true_one() {
    let line = fit(Method::Auto, &with_size_error(simulate(3000, 1, |u, e| 1.3 * u + 0.15 * e)));
    assert_eq!(
        (line.verdict, line.tests.explained_by),
        (Verdict::Line, Some(Explanation::SizeError))
    );
    let broken = fit(Method::Auto, &with_size_error(simulate(3000, 1, sharp)));
    assert_eq!(broken.breaks.len(), 1);
    assert_near(broken.breaks[0].x.ln(), 2.0, 0.2);
}

#[test]
fn lengths_that_were_rounded_down_are_a_line() {
    let (x, y) = fish(2000, [5.0, 40.0], 2);
    let analysis = fit(Method::Auto, &(x.floor(), y));
    assert_eq!(
        (analysis.verdict, analysis.tests.explained_by),
        (Verdict::Line, Some(Explanation::RoundedSize))
    );
}

#[test]
fn small_fish_weighed_to_the_gram_give_the_true_exponent_in_any_units() {
    let (x, y) = fish(400, [3.0, 20.0], 3);
    let weighed: Vec<_> = (0..400).filter(|&row| y[row] >= 0.5).collect();
    let (x, y) = (x.select(Axis(0), &weighed), y.select(Axis(0), &weighed).round());
    for unit in [1.0, 1e-3, 0.035_274] {
        let analysis = fit(Method::Auto, &(x.clone(), &y * unit));
        assert_eq!(
            (analysis.verdict, analysis.tests.explained_by),
            (Verdict::Line, Some(Explanation::RoundedTrait))
        );
        assert_near(analysis.phases[0].exponent.value, 3.0, 0.05);
        assert_near(analysis.set_aside.unwrap().coarse.unwrap().sizes[1], 400f64.cbrt(), 0.3);
    }
    let kept = Allometry::new().keep_outliers().fit(x.view(), y.view()).unwrap();
    assert_eq!((kept.verdict, kept.rows), (Verdict::Line, x.len()));
}

#[test]
fn a_mistyped_row_is_named_and_changes_nothing_else() {
    let (mut x, y) = fish(100, [10.0, 40.0], 4);
    let others: Vec<_> = (0..100).filter(|&row| row != 33).collect();
    let clean = fit(Method::Auto, &(x.select(Axis(0), &others), y.select(Axis(0), &others)));
    x[33] *= 10.0;
    let analysis = fit(Method::Auto, &(x.clone(), y.clone()));
    assert_eq!((&analysis.phases, &analysis.law), (&clean.phases, &clean.law));

    let set_aside = analysis.set_aside.unwrap();
    assert_eq!(set_aside.outliers.iter().map(|outlier| outlier.row).collect::<Vec<_>>(), [33]);
    for keeps_all in [Allometry::new().keep_outliers(), Allometry::new().method(Method::Tama)] {
        let all = keeps_all.fit(x.view(), y.view()).unwrap();
        assert_eq!((all.rows, all.line.exponent), (100, set_aside.exponent));
    }
}

#[test]
fn many_far_rows_are_structure_and_do_not_multiply_every_prediction() {
    let (x, mut y) = simulate(100, 5, |u, e| u + 0.3 * e);
    (0..8).for_each(|row| y[row] *= 3000.0);
    let analysis = fit(Method::Auto, &(x, y));
    assert_eq!(analysis.rows, 100);
    assert!(analysis.notices.iter().any(|notice| matches!(notice, Notice::ManyFarRows { .. })));
    assert_eq!(analysis.correction, Correction::Lognormal);
}

#[test]
fn clean_rows_are_seldom_set_aside() {
    for rows in [12, 30, 200] {
        let settings = Allometry::new().max_phases(1);
        let loses_a_row = |&seed: &u64| {
            let (x, y) = simulate(rows, seed, |u, e| u + (0.3 - 0.04 * u) * e);
            settings.fit(x.view(), y.view()).unwrap().rows < rows
        };
        let sets = (0..100).filter(loses_a_row).count();
        assert!(sets <= 6, "{sets} of 100 sets of {rows} rows");
    }
}

#[test]
fn a_reported_change_has_an_interval_without_zero() {
    let weak = |seed| {
        fit(Method::Auto, &simulate(25, seed, |u, e| u - 0.3 * (u - 2.5).max(0.0) + 0.1 * e))
    };
    let changes: Vec<_> = (0..40)
        .flat_map(|seed| weak(seed).breaks)
        .map(|at| at.change_interval().unwrap())
        .collect();
    assert!(changes.len() > 15);
    assert!(changes.iter().all(|[_, high]| *high < 0.0));
}

#[test]
fn one_phase_is_fitted_when_asked_for_and_not_called_a_line() {
    let (x, y) = simulate(200, 6, sharp);
    let analysis = Allometry::new().max_phases(1).fit(x.view(), y.view()).unwrap();
    assert_eq!((analysis.verdict, analysis.phases.len()), (Verdict::Untested, 1));
    assert_eq!(analysis.notices, [Notice::MorePhases { allowed: 1 }]);
}
