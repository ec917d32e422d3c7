//! What default settings find, and what they report.

use gloaming_cluster::ndarray::{Array2, Axis, array};
use gloaming_cluster::*;

use crate::{accuracy, blobs};

#[test]
fn separated_blobs_are_recovered_in_many_dimensions() {
    for (columns, count, reach) in [(50, 5, 2.0), (8, 25, 10.0)] {
        for seed in 0..20 {
            let x = blobs(40 * count, columns, count, reach, seed);
            let clusters = FuzzyCMeans::new(count).seed(seed).fit(x.view()).unwrap();
            assert!(accuracy(&clusters, &x, count) >= 0.99, "{count} blobs, seed {seed}");
            assert!(clusters.converged());
        }
    }
}

#[test]
fn a_crisper_fuzzifier_parts_blobs_that_share_a_distant_group() {
    let mut x = blobs(320, 50, 8, 1.5, 3);
    for (row, mut values) in x.rows_mut().into_iter().enumerate() {
        values += 10.0 * (row % 2) as f64;
    }
    let merged = FuzzyCMeans::new(8).fuzzifier(2.0).fit(x.view()).unwrap();
    assert!(matches!(merged.notices(), [Notice::CoincidentCenters { .. }]));
    let clusters = FuzzyCMeans::new(8).fit(x.view()).unwrap();
    assert_eq!((accuracy(&clusters, &x, 8), clusters.notices()), (1.0, &[][..]));
}

#[test]
fn close_but_separate_clusters_do_not_coincide() {
    let x = array![[0.0], [0.001], [1.0], [1.001], [100.0], [100.001]];
    assert_eq!(FuzzyCMeans::new(3).fit(x.view()).unwrap().notices(), []);
}

#[test]
fn a_round_cloud_converges_although_plain_iteration_crawls() {
    let x = blobs(3000, 2, 1, 1.0, 5);
    let moved = |start: Array2<f64>| {
        let plain = FuzzyCMeans::from_centers(start.clone()).tolerance(0.0).max_iterations(1);
        (plain.fit(x.view()).unwrap().centers() - start).abs().sum()
    };
    let clusters = FuzzyCMeans::new(3).tolerance(1e-9).fit(x.view()).unwrap();
    let plain = FuzzyCMeans::new(3).tolerance(0.0).max_iterations(clusters.iterations());
    assert!(moved(clusters.centers()) < 1e-8);
    assert!(moved(plain.fit(x.view()).unwrap().centers()) > 1e-6);
}

#[test]
fn collapse_and_the_iteration_limit_are_noticed() {
    let x = blobs(300, 50, 1, 1.0, 8);
    let collapsed = FuzzyCMeans::new(2).fuzzifier(2.0).fit(x.view()).unwrap();
    assert!(matches!(
        collapsed.notices(),
        [
            Notice::UnsafeFuzzifier { given: 2.0, safe: ..1.1 },
            Notice::CoincidentCenters { first: 0, second: 1, .. }
        ]
    ));
    let hurried = FuzzyCMeans::new(2).max_iterations(1).fit(x.view()).unwrap();
    assert_eq!(hurried.notices(), [Notice::NotConverged { iterations: 1 }]);
}

#[test]
fn a_centre_without_weight_stays_and_is_noticed() {
    for method in [Method::T2Fcm, Method::It2Fcm, Method::GustafsonKessel] {
        let settings =
            FuzzyCMeans::from_centers(array![[0.0], [1e9]]).method(method).fuzzifier(1.01);
        let clusters = settings.fit(blobs(50, 1, 1, 1.0, 2).view()).unwrap();
        assert_eq!(clusters.notices(), [Notice::EmptyCluster { cluster: 1 }], "{method}");
        assert!((clusters.centers()[[1, 0]] - 1e9).abs() < 1e-3);
    }
}

#[test]
fn outliers_are_the_least_typical_rows() {
    let mut x = blobs(300, 2, 3, 10.0, 1);
    x.row_mut(7).fill(25.0);
    for &method in Method::ALL.iter().filter(|method| method.is_possibilistic()) {
        let typicalities = FuzzyCMeans::new(3)
            .method(method)
            .fit(x.view())
            .unwrap()
            .typicalities(x.view())
            .unwrap()
            .unwrap();
        let largest = typicalities.fold_axis(Axis(1), 0.0, |a, b| b.max(*a));
        assert_eq!(strongest((-largest).view()), 7, "{method}");
    }
}

#[test]
fn the_estimator_keeps_its_start_when_clusters_are_tiny() {
    let settings = FuzzyCMeans::new(2).method(Method::It2Fcm).estimate_fuzzifier();
    let clusters = settings.fit(blobs(12, 1, 2, 10.0, 1).view()).unwrap();
    assert_eq!(clusters.fuzzifier(), Some(Fuzzifier::Interval([1.5, 2.5])));
    assert_eq!(clusters.notices(), [Notice::NoHistograms]);
    let [low, high] = clusters.estimate().unwrap().bounds;
    assert!((low - 1.1).abs() < 1e-12 && (high - 5.192).abs() < 1e-3);
}

#[test]
fn the_estimators_bells_lie_on_the_clusters() {
    let x = blobs(20_000, 2, 2, 30.0, 1) * array![1.0, 100.0];
    let clusters =
        FuzzyCMeans::new(2).method(Method::It2Pfcm).estimate_fuzzifier().fit(x.view()).unwrap();
    let footprints = &clusters.estimate().unwrap().footprints;
    assert_eq!(footprints.len(), 4);
    for Footprint { cluster, column, lower, upper, .. } in footprints {
        // Smoothing adds a variance of 17/12 bins², each about half a deviation wide.
        let (deviation, center) = ([1.0, 100.0][*column], clusters.centers()[[*cluster, *column]]);
        for bell in [lower, upper] {
            assert!((bell.center - center).abs() < 0.1 * deviation);
            assert!((bell.width / deviation - 1.15).abs() < 0.07);
        }
    }
}
