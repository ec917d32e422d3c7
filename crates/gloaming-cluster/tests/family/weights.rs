//! Row weights, against tables in which the rows are repeated.

use gloaming_cluster::ndarray::{Array1, Axis};
use gloaming_cluster::*;

use crate::{assert_close, blobs};

#[test]
fn a_whole_weight_is_so_many_copies_of_the_row() {
    let x = blobs(240, 3, 3, 4.0, 1);
    let copies = |row: usize| row * row % 7 % 4;
    let repeated: Vec<_> = (0..x.nrows()).flat_map(|row| vec![row; copies(row)]).collect();
    let weights = Array1::from_shape_fn(x.nrows(), |row| copies(row) as f64);
    let degrees = Array1::linspace(0.2, 1.0, x.nrows());
    let start = FuzzyCMeans::from_centers(x.select(Axis(0), &[0, 1, 2]) + 0.1)
        .tolerance(0.0)
        .max_iterations(8);

    let c_means = Method::ALL.iter().filter(|method| method.is_c_means());
    let all = c_means.map(|&method| (method, start.clone().method(method)));
    let estimating = (Method::It2Fcm, start.clone().method(Method::It2Fcm).estimate_fuzzifier());
    for (method, settings) in all.chain([estimating]) {
        let within = |settings: FuzzyCMeans, degrees: Array1<f64>| {
            if method.takes("context") { settings.context(degrees) } else { settings }
        };
        let plain = within(settings.clone(), degrees.clone());
        let weighted = plain.clone().weights(weights.clone()).fit(x.view()).unwrap();
        let expected = within(settings, degrees.select(Axis(0), &repeated));
        let expected = expected.fit(x.select(Axis(0), &repeated).view()).unwrap();
        assert_close(&weighted.centers(), &expected.centers(), 1e-6);
        let memberships = |clusters: &Clusters| clusters.memberships(x.view()).unwrap();
        assert_close(&memberships(&weighted), &memberships(&expected), 1e-6);
        let moved = weighted.centers() - plain.fit(x.view()).unwrap().centers();
        assert!(moved.abs().sum() > 0.05, "{method}");
    }
}

#[test]
fn the_unit_of_the_weights_moves_no_centre() {
    let x = blobs(200, 2, 3, 6.0, 2);
    let centers = |unit: f64| {
        let weights = Array1::from_shape_fn(200, |row| unit * (1 + row % 5) as f64);
        FuzzyCMeans::new(3).weights(weights).fit(x.view()).unwrap().centers()
    };
    for unit in [1e-200, 1e-3, 1e200] {
        assert_close(&centers(unit), &centers(1.0), 1e-9);
    }
}

#[test]
fn unusable_weights_are_refused() {
    let x = blobs(20, 2, 2, 6.0, 2);
    let last = |weight| Array1::from_shape_fn(20, |row| if row == 19 { weight } else { 0.0 });
    for (weights, message) in [
        (last(-1.0), "the weight of row 19 is -1"),
        (last(f64::NAN), "the weight of row 19 is NaN"),
        (last(0.0), "every weight is zero"),
        (last(1.0), "only 1 distinct row"),
        (Array1::ones(3), "expected 20 weights"),
    ] {
        let error = FuzzyCMeans::new(2).weights(weights).fit(x.view()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let settings = ClusterSettings { method: Method::Mountain, ..Default::default() };
    let refused = settings.fit_weighted(x.view(), None, Some(last(1.0).view()), Progress::NONE);
    assert_eq!(refused.unwrap_err().to_string(), "weights does not apply to mountain");
}
