//! The Wang-Mendel learner against its formula, and on problems with a known answer.

use gloaming_models::ndarray::{Array1, Array2, array};
use gloaming_models::{Metrics, Notice, WangMendel};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn problem(rows: usize, seed: u64, truth: fn(&[f64]) -> f64) -> (Array2<f64>, Array1<f64>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let x = Array2::from_shape_fn((rows, 4), |_| rng.random_range(-1.0..1.0));
    let y =
        x.rows().into_iter().map(|x| truth(&x.to_vec()) + rng.random_range(-0.05..0.05)).collect();
    (x, y)
}

#[test]
fn a_prediction_is_the_average_of_the_concluded_centres() {
    let (x, y) = (array![[0.0], [0.0], [1.0], [2.0]], array![-1.0, 1.0, 2.9, 8.0]);
    let model = WangMendel::new().terms(vec![3]).fit(x.view(), y.view()).unwrap();
    assert!(model.rules().to_string().contains("if x1 is medium (~1) then y is fairly low (~3)"));
    // A term falls to a half at half a step, and to 2^-9 at a step and a half.
    let expected = (0.5 * 0.0 + 0.5 * 3.0 + 8.0 / 512.0) / (1.0 + 1.0 / 512.0);
    let found = model.predict(array![[0.5], [1e6]].view()).unwrap().values;
    assert!((found[0] - expected).abs() < 1e-12 && (found[1] - 8.0).abs() < 1e-12, "{found}");
}

#[test]
fn the_search_finds_the_inputs_that_matter() {
    let valley: fn(&[f64]) -> f64 = |x| x[2] * x[2];
    for (truth, used) in [(valley, &[2][..]), (|x| x[0] * x[3], &[0, 3])] {
        let ((x, y), (new_x, new_y)) = (problem(600, 1, truth), problem(600, 2, truth));
        let model = WangMendel::new().fit(x.view(), y.view()).unwrap();
        let found: Vec<_> = model.rules().rules()[0].when.iter().map(|when| when.input).collect();
        assert_eq!(found, used);
        let predicted = model.predict(new_x.view()).unwrap().values;
        assert!(Metrics::new(new_y.view(), predicted.view()).unwrap().r2.unwrap() > 0.9);
        assert!((model.shares().iter().sum::<f64>() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn the_rules_keep_to_their_limit() {
    let (x, y) = problem(600, 3, |x| x.iter().sum());
    let searched = WangMendel::new().max_rules(10).fit(x.view(), y.view()).unwrap();
    assert!((2..=10).contains(&searched.rules().rules().len()) && searched.notices().is_empty());
    let given = WangMendel::new().terms(vec![2]).max_rules(10).fit(x.view(), y.view()).unwrap();
    assert_eq!(given.notices(), [Notice::RulesLeftOut { kept: 10, surviving: 16 }]);
    assert!(WangMendel::new().terms(vec![300]).fit(x.view(), y.view()).is_err());
}
