//! Analyses of data whose truth is known, and of inputs on which other tools go wrong.

mod measuring;
mod studies;

use gloaming_allometry::ndarray::{Array1, Axis, array};
use gloaming_allometry::{
    Allometry, Analysis, Consequents, Correction, Error, Measurements, Method, Notice, Progress,
    Verdict,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

type Rows = (Array1<f64>, Array1<f64>);

const METHODS: [Method; 5] =
    [Method::Auto, Method::Tama, Method::Huxley, Method::Pla, Method::Mpca];

/// Log sizes uniform on [0, 5], and `v = truth(u, standard normal)`.
fn simulate(rows: usize, seed: u64, truth: impl Fn(f64, f64) -> f64) -> Rows {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let u = Array1::from_shape_simple_fn(rows, || rng.random_range(0.0..5.0));
    (u.exp(), u.mapv(|u| truth(u, rng.sample(StandardNormal)).exp()))
}

fn sharp(u: f64, noise: f64) -> f64 {
    1.5 * u - 0.6 * (u - 2.0).max(0.0) + 0.1 * noise
}

fn fit(method: Method, (x, y): &Rows) -> Analysis {
    Allometry::new().method(method).fit(x.view(), y.view()).unwrap()
}

#[track_caller]
fn assert_near(ours: f64, expected: f64, tolerance: f64) {
    assert!((ours - expected).abs() <= tolerance, "{ours} is not {expected}");
}

#[test]
fn a_sharp_break_is_found_with_its_exponents() {
    let analysis = fit(Method::Auto, &simulate(400, 1, sharp));
    assert_eq!((analysis.verdict, analysis.breaks.len()), (Verdict::Threshold, 1));
    let [low, high] = analysis.breaks[0].interval.unwrap().map(f64::ln);
    assert!(low < 2.0 && 2.0 < high && high - low < 0.4, "{low} to {high}");
    assert_near(analysis.phases[0].exponent.value, 1.5, 0.04);
    assert_near(analysis.phases[1].exponent.value, 0.9, 0.04);
    assert_near(analysis.breaks[0].change.unwrap().value, -0.6, 0.05);
}

#[test]
fn a_smooth_curve_is_a_bend() {
    let rows = simulate(300, 2, |u, noise| 1.6 * u - 0.08 * u * u + 0.1 * noise);
    assert_eq!(fit(Method::Auto, &rows).verdict, Verdict::Bend);
}

#[test]
fn phases_stop_at_three_unless_more_are_allowed() {
    let zigzag = |u: f64| {
        [1.2, 2.5, 3.7]
            .iter()
            .zip([-1.0, 1.2, -1.1])
            .fold(1.5 * u, |v, (at, change)| v + change * (u - at).max(0.0))
    };
    let (x, y) = simulate(600, 3, |u, noise| zigzag(u) + 0.05 * noise);
    let three = Allometry::new().fit(x.view(), y.view()).unwrap();
    assert!(three.phases.len() == 3 && three.notices.contains(&Notice::MorePhases { allowed: 3 }));
    let more = Allometry::new().max_phases(6).fit(x.view(), y.view()).unwrap();
    assert_eq!(more.breaks.len(), 3);
    for (found, truth) in more.breaks.iter().zip([1.2, 2.5, 3.7]) {
        assert_near(found.x.ln(), truth, 0.1);
    }
}

#[test]
fn one_power_law_is_a_line_at_least_95_times_in_100() {
    let verdict = |seed| fit(Method::Auto, &simulate(60, seed, |u, e| 1.3 * u + 0.2 * e)).verdict;
    let lines = (0..400).filter(|&seed| verdict(seed) == Verdict::Line).count();
    assert!((374..=396).contains(&lines), "{lines} of 400");
}

#[test]
fn neither_the_order_of_rows_nor_the_threads_change_a_digit() {
    let (x, y) = simulate(3000, 4, sharp);
    let order: Vec<_> = (0..3000).map(|row| row * 7 % 3000).collect();
    let shuffled = (x.select(Axis(0), &order), y.select(Axis(0), &order));
    let (rows, one) = ((x, y), rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    for method in METHODS {
        assert_eq!(fit(method, &rows), one.install(|| fit(method, &shuffled)));
    }
}

#[test]
fn other_units_give_the_same_exponents_and_breaks() {
    let (x, y) = simulate(200, 5, sharp);
    for method in &METHODS[..3] {
        let grams = fit(*method, &(x.clone(), y.clone()));
        for unit in [1e-6, 1e-140, 1e140] {
            let other = fit(*method, &(&x * unit, &y * unit));
            assert_eq!((grams.verdict, &grams.tests), (other.verdict, &other.tests));
            for (a, b) in grams.phases.iter().zip(&other.phases) {
                assert_near(a.exponent.value, b.exponent.value, 1e-6);
                assert_near(a.exponent.error, b.exponent.error, 1e-6);
            }
            for (a, b) in grams.breaks.iter().zip(&other.breaks) {
                assert_near(b.x / a.x / unit, 1.0, 1e-6);
            }
            assert_near(grams.metrics.mpse.unwrap(), other.metrics.mpse.unwrap(), 1e-4);
        }
    }
}

#[test]
fn exact_data_divide_by_no_zero() {
    for exponent in [0.75, 0.0] {
        let rows = simulate(40, 6, |u, _| 2.0 + exponent * u);
        let analysis = fit(Method::Auto, &rows);
        assert_eq!(analysis.verdict, Verdict::Line);
        assert_near(analysis.phases[0].exponent.value, exponent, 1e-12);
        for method in METHODS {
            let saved = serde_json::to_string(&fit(method, &rows)).unwrap();
            let law = serde_json::from_str::<Analysis>(&saved).unwrap().law;
            let bounds = law.prediction_intervals(rows.0.view(), 0.9).unwrap();
            assert!(bounds.iter().flatten().all(|bound| bound.is_finite()), "{method:?}");
        }
    }
    let broken = fit(Method::Auto, &simulate(60, 6, |u, _| sharp(u, 0.0)));
    assert_eq!((broken.verdict, broken.breaks.len()), (Verdict::Threshold, 1));
    assert_near(broken.breaks[0].x.ln(), 2.0, 1e-6);
}

#[test]
fn eight_rows_or_three_sizes_are_untested() {
    let (_, y) = simulate(30, 7, sharp);
    let three_sizes = (Array1::from_shape_fn(30, |row| (1 + row % 3) as f64), y);
    for rows in [simulate(8, 7, sharp), simulate(3, 7, sharp), three_sizes] {
        let analysis = fit(Method::Auto, &rows);
        assert_eq!((analysis.verdict, analysis.phases.len()), (Verdict::Untested, 1));
        assert!(analysis.phases[0].exponent.interval().iter().all(|end| end.is_finite()));
    }
}

#[test]
fn bad_input_names_the_row_or_the_cause() {
    let good = array![1.0, 2.0, 3.0, 4.0];
    for method in METHODS {
        let refusal = |x: &Array1<f64>, y: &Array1<f64>| {
            Allometry::new().method(method).fit(x.view(), y.view()).unwrap_err()
        };
        for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            let values = array![1.0, 2.0, bad, 4.0];
            assert!(refusal(&values, &good).to_string().starts_with("x in row 2"));
            assert!(refusal(&good, &values).to_string().starts_with("y in row 2"));
        }
        assert_eq!(refusal(&Array1::ones(4), &good), Error::ConstantSize);
        assert_eq!(
            refusal(&array![1.0, 2.0], &array![1.0, 2.0]),
            Error::TooFewRows { rows: 2, needed: 3 }
        );
    }
}

#[test]
fn a_break_near_the_edge_stays_inside_the_data() {
    let rows = simulate(200, 8, |u, noise| u + 2.0 * (u - 4.8).max(0.0) + 0.03 * noise);
    let analysis = fit(Method::Auto, &rows);
    assert!(analysis.breaks[0].interval.unwrap()[1] < analysis.law.sizes()[1]);
    assert!(analysis.notices.contains(&Notice::BreakNearEdge { index: 0 }));
}

#[test]
fn the_aics_of_log_and_raw_fits_are_on_one_scale() {
    let winner = |rows: Rows| {
        let candidates = fit(Method::Tama, &rows).candidates;
        usize::from(candidates[1].aic.unwrap() < candidates[0].aic.unwrap())
    };
    for unit in [-14.0, 14.0] {
        let multiplied = simulate(200, 9, |u, noise| unit + 0.5 * u + 0.2 * noise);
        let added = simulate(200, 9, |u, noise| unit + ((0.5 * u).exp() + 0.2 * noise).ln());
        assert_eq!((winner(multiplied), winner(added)), (0, 1));
    }
}

#[test]
fn likelihood_recovers_a_spread_that_changes_with_size() {
    let rows = simulate(4000, 10, |u, noise| u + (1.5 - 0.08 * u).ln() * noise);
    let pla = Allometry::new().method(Method::Pla).radius(0.8);
    let fit = |consequents| pla.consequents(consequents).fit(rows.0.view(), rows.1.view()).unwrap();
    let varying = fit(Consequents::Heteroscedastic);
    let (sigma, k) = varying.law.spread().sigma_and_k();
    assert_near(sigma, 1.5, 0.03);
    assert_near(k, -0.08, 0.008);
    assert!(varying.metrics.aic < fit(Consequents::Likelihood).metrics.aic);
}

#[test]
fn predictions_are_unbiased_and_their_intervals_follow_the_noise() {
    let truth = |u: f64, noise: f64| sharp(u, 0.0) + (0.6 - 0.08 * u) * noise;
    let (analysis, (x, y)) =
        (fit(Method::Auto, &simulate(20_000, 11, truth)), simulate(20_000, 12, truth));
    let predicted = analysis.law.predict(x.view()).unwrap();
    let bounds = analysis.law.prediction_intervals(x.view(), 0.9).unwrap();
    for sizes in [1.0..4.0, 40.0..150.0] {
        let rows: Vec<_> = (0..x.len()).filter(|&row| sizes.contains(&x[row])).collect();
        let mean = |value: &dyn Fn(usize) -> f64| {
            rows.iter().map(|&row| value(row)).sum::<f64>() / rows.len() as f64
        };
        assert_near(mean(&|row| y[row] / predicted[row]), 1.0, 0.03);
        assert_near(
            mean(&|row| f64::from((bounds[row][0]..bounds[row][1]).contains(&y[row]))),
            0.9,
            0.025,
        );
    }
}

#[test]
fn corrections_tend_to_the_lognormal_mean() {
    let (x, y) = simulate(50_000, 13, |u, noise| u + 0.5 * noise);
    let tama = Allometry::new().method(Method::Tama).correction(Correction::None);
    let analysis = tama.fit(x.view(), y.view()).unwrap();
    let corrections = analysis.corrections.unwrap();
    for factor in [corrections.smearing, corrections.lognormal, corrections.series] {
        assert_near(factor, 0.125f64.exp(), 0.005);
    }
    assert_near(corrections.second_order, 1.125, 0.005);
}

#[test]
fn the_recipe_breaks_where_the_strongest_rule_changes() {
    let (x, y) = simulate(150, 14, sharp);
    for method in &METHODS[3..] {
        let data = Measurements::new(x.view(), y.view());
        let sweep =
            Allometry::new().method(*method).sweep().study(&data, Progress::NONE).unwrap().sweep;
        assert_eq!(sweep.len(), Allometry::RADII.len());
        for analysis in sweep {
            let [low, high] = analysis.law.sizes().map(f64::ln);
            let strongest = |u: f64| {
                let strengths = analysis.law.curve().strengths(u);
                (0..strengths.len()).max_by(|&a, &b| strengths[a].total_cmp(&strengths[b]))
            };
            let grid = Array1::linspace(low, high, 5000).to_vec();
            let changes = grid.windows(2).filter(|pair| strongest(pair[0]) != strongest(pair[1]));
            let changes: Vec<_> = changes.map(|pair| pair[0]).collect();
            assert_eq!(changes.len(), analysis.breaks.len());
            for (change, found) in changes.iter().zip(&analysis.breaks) {
                assert_near(found.x.ln(), *change, 0.002);
            }
            assert!(analysis.notices.contains(&Notice::UntestedBreaks));
        }
    }
}

#[test]
fn merging_very_many_sizes_neither_moves_a_break_nor_adds_one() {
    let u = Array1::from_shape_fn(60_000, |row| 4.0 * (row as f64 / 6e4).powi(2));
    let line = u.mapv(|u| 1.5 * u - 0.4 * (u - 2.2).max(0.0));
    for (noise, tolerance) in [(0.0, 1e-5), (0.1, 0.02)] {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let v = line.mapv(|v| v + noise * rng.sample::<f64, _>(StandardNormal));
        let found = Allometry::new().fit(u.exp().view(), v.exp().view()).unwrap();
        assert_eq!((found.verdict, found.breaks.len()), (Verdict::Threshold, 1), "{noise}");
        assert!((found.breaks[0].x.ln() - 2.2).abs() < tolerance, "{:?}", found.breaks);
        assert!((found.phases[1].exponent.value - 1.1).abs() < tolerance);
    }
}
