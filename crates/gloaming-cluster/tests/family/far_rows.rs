//! A few far rows cost no method a group.

use gloaming_cluster::ndarray::{Array1, Array2, Axis, array, concatenate};
use gloaming_cluster::*;

use crate::{adjusted_rand, blobs, gaussians};

const GROUPS: [([f64; 2], usize); 3] = [([0.0, 0.0], 400), ([9.0, 0.0], 400), ([4.0, 8.0], 400)];

/// `count` more rows at a `distance`, each a `turn` on from the one before.
fn polluted(count: usize, distance: f64, turn: f64) -> (Array2<f64>, Vec<usize>) {
    let (x, truth) = gaussians(&GROUPS, 1);
    let angle = |row: usize| 1.0 + turn * row as f64;
    let far = Array2::from_shape_fn((count, 2), |(row, j)| {
        4.0 + (6.0 + distance) * [angle(row).cos(), angle(row).sin()][j]
    });
    (concatenate![Axis(0), x, far], truth)
}

#[test]
fn blobs_are_recovered_and_far_rows_are_the_least_typical() {
    let methods =
        [Method::Fcm, Method::Pfcm, Method::KernelPfcm, Method::MultiKernelPfcm, Method::It2Pfcm];
    for distance in [10.0, 30.0, 100.0, 1000.0, 1e200] {
        for (count, turn) in [(1, 0.0), (12, 0.0), (12, 2.4)] {
            let (x, truth) = polluted(count, distance, turn);
            for method in methods {
                let clusters = FuzzyCMeans::new(3).method(method).fit(x.view()).unwrap();
                let case = format!("{method}, {count} rows at {distance}");
                assert!(adjusted_rand(&clusters, &x, &truth) > 0.99, "{case}");
                let Some(typicalities) = clusters.typicalities(x.view()).unwrap() else { continue };
                let largest = typicalities.fold_axis(Axis(1), 0.0, |a, b| b.max(*a));
                let (real, added) = largest.view().split_at(Axis(0), truth.len());
                assert!(added[strongest(added)] < real.fold(1.0, |a, b| b.min(a)), "{case}");
            }
        }
    }
}

#[test]
fn far_rows_change_nothing_unless_they_are_kept() {
    let (x, truth) = polluted(3, 1000.0, 2.4);
    let clean = polluted(0, 0.0, 0.0).0;
    for settings in [FuzzyCMeans::new(3), FuzzyCMeans::default()] {
        let clusters = settings.fit(x.view()).unwrap();
        assert_eq!(clusters.centers(), settings.fit(clean.view()).unwrap().centers());
        assert_eq!(clusters.far_rows(), [1200, 1201, 1202]);
        assert_eq!(clusters.notices(), [Notice::FarRows { count: 3 }]);
    }
    let kept = FuzzyCMeans::new(3).keep_outliers().fit(x.view()).unwrap();
    assert!(kept.far_rows().is_empty() && adjusted_rand(&kept, &x, &truth) < 0.6);
}

#[test]
fn weights_move_no_far_rows_index_and_a_heavy_row_is_never_far() {
    let (x, _) = polluted(1, 1000.0, 0.0);
    let far_rows = |last: f64| {
        let weights =
            Array1::from_shape_fn(1201, |row| if row == 1200 { last } else { (row % 2) as f64 });
        FuzzyCMeans::new(3).weights(weights).fit(x.view()).unwrap().far_rows().to_vec()
    };
    assert_eq!((far_rows(1.0), far_rows(500.0)), (vec![1200], vec![]));
}

#[test]
fn a_small_distant_group_keeps_a_centre_that_nothing_else_needs() {
    let mut x = blobs(200_000, 2, 1, 1.0, 10);
    for row in (77..200_000).step_by(10_000) {
        x.row_mut(row).scaled_add(1.0, &array![5000.0, 5000.0]);
    }
    let clusters = FuzzyCMeans::new(2).fit(x.view()).unwrap();
    assert!((clusters.centers()[[1, 0]] - 5000.0).abs() < 2.0 && clusters.far_rows().is_empty());
}

#[test]
fn a_rare_indicator_is_not_far_and_the_only_distinct_rows_stay() {
    let mut x = blobs(500, 2, 2, 9.0, 1);
    x.column_mut(1).indexed_iter_mut().for_each(|(row, value)| *value = f64::from(row % 50 == 0));
    assert_eq!(FuzzyCMeans::new(3).fit(x.view()).unwrap().far_rows(), [0; 0]);
    let x =
        Array2::from_shape_fn((100, 1), |(row, _)| if row == 0 { 1e3 } else { (row % 2) as f64 });
    assert_eq!(
        FuzzyCMeans::new(3).fit(x.view()).unwrap().centers().round(),
        array![[0.0], [1.0], [1e3]]
    );
}
