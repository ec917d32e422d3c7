//! The number of clusters, and the verdict on them.

use std::f64::consts::PI;

use gloaming_cluster::ndarray::{Array1, Array2, Axis, concatenate};
use gloaming_cluster::*;

use crate::{accuracy, adjusted_rand, assert_close, blobs, gaussians};

fn grid(count: usize, step: f64, rows: usize) -> Vec<([f64; 2], usize)> {
    (0..count).map(|group| ([group % 8, group / 8].map(|cell| step * cell as f64), rows)).collect()
}

#[track_caller]
fn finds(groups: &[([f64; 2], usize)]) -> Clusters {
    let (x, truth) = gaussians(groups, 1);
    let clusters = FuzzyCMeans::default().fit(x.view()).unwrap();
    assert_eq!(
        (clusters.count(), clusters.separation().unwrap().verdict),
        (groups.len(), Verdict::Clear)
    );
    assert!(adjusted_rand(&clusters, &x, &truth) > 0.95);
    clusters
}

fn judged(x: &Array2<f64>, method: Method, count: usize) -> Clusters {
    let settings = ClusterSettings { method, clusters: Some(count.into()), ..Default::default() };
    settings.fit_and_judge(x.view(), None, None, Progress::NONE).unwrap()
}

#[test]
fn the_search_counts_separated_blobs() {
    for count in 2..=8 {
        let x = blobs(40 * count, 6, count, 15.0, count as u64);
        let clusters = FuzzyCMeans::default().fit(x.view()).unwrap();
        assert_close(
            &clusters.centers(),
            &FuzzyCMeans::new(count).fit(x.view()).unwrap().centers(),
            1e-3,
        );
        assert!(clusters.search().unwrap().clear && clusters.notices().is_empty());
    }
    let limited = FuzzyCMeans::search(2..=3).fit(blobs(200, 6, 5, 15.0, 1).view()).unwrap();
    assert_eq!(limited.notices(), [Notice::SearchAtLimit { clusters: 3 }]);
}

#[test]
fn the_search_finds_no_clusters_in_one_cloud() {
    for columns in [1, 2, 10] {
        let blob = blobs(400, columns, 1, 1.0, 4);
        let uniform = blob.mapv(|value| (value * 1e4).rem_euclid(1.0));
        for x in [blob.exp(), (&blob * 3.0).round(), uniform, blob] {
            let clusters = FuzzyCMeans::default().fit(x.view()).unwrap();
            assert_eq!(
                clusters.notices().last(),
                Some(&Notice::NoClearClusters),
                "{columns} columns"
            );
        }
    }
}

#[test]
fn the_search_stops_at_the_distinct_rows_even_if_few_differ() {
    let mut x = Array2::zeros((60_000, 1));
    x[[123, 0]] = 1.0;
    let clusters = FuzzyCMeans::default().fit(x.view()).unwrap();
    assert_eq!(clusters.search().unwrap().candidates.len(), 1);
    let error = FuzzyCMeans::search(3..=10).fit(x.view()).unwrap_err();
    assert_eq!(error, Error::TooFewDistinctRows { distinct: 2, clusters: 3 });
}

#[test]
fn the_search_counts_lines_and_stripes() {
    let noise = blobs(450, 2, 1, 1e-9, 6);
    let line = |slopes: [f64; 3], intercepts: [f64; 3]| {
        let y = Array1::from_shape_fn(450, |k| {
            intercepts[k % 3] + slopes[k % 3] * noise[[k, 0]] + 0.1 * noise[[k, 1]]
        });
        concatenate![Axis(1), noise.column(0).insert_axis(Axis(1)), y.insert_axis(Axis(1))]
    };
    let search =
        |method, x: &Array2<f64>| FuzzyCMeans::search(2..=5).method(method).fit(x.view()).unwrap();
    assert_eq!(search(Method::Fcrm, &line([2.0, -1.0, 0.5], [0.0, 1.0, -2.0])).count(), 3);
    assert_eq!(
        search(Method::Fcrm, &line([2.0; 3], [0.0; 3])).notices(),
        [Notice::NoClearClusters]
    );
    let stripes = line([2.0; 3], [0.0, 1.5, 3.0]);
    assert!(accuracy(&search(Method::GustafsonKessel, &stripes), &stripes, 3) > 0.98);
}

#[test]
fn the_search_goes_as_far_as_the_groups_and_no_further() {
    assert_eq!(finds(&grid(56, 7.0, 40)).notices(), []);
    let few = finds(&[([0.0, 0.0], 100), ([9.0, 0.0], 100), ([0.0, 9.0], 100)]);
    assert!(few.search().unwrap().candidates.len() <= 10);
}

#[test]
fn a_range_that_is_too_short_is_told_and_not_called_one_cloud() {
    let (x, _) = gaussians(&grid(24, 8.0, 40), 1);
    let clusters = FuzzyCMeans::search(4..=5).fit(x.view()).unwrap();
    assert_eq!(clusters.notices(), [Notice::SearchAtLimit { clusters: 5 }]);
}

#[test]
fn one_touching_pair_does_not_veto_the_other_groups() {
    let mut groups = grid(30, 9.0, 60);
    groups.push(([-2.5, 0.0], 60));
    let (x, truth) = gaussians(&groups, 1);
    let clusters = FuzzyCMeans::default().fit(x.view()).unwrap();
    assert!(clusters.search().unwrap().clear && (30..=31).contains(&clusters.count()));
    assert!(adjusted_rand(&clusters, &x, &truth) > 0.95);
    let given = judged(&x, Method::Fcm, 31);
    assert_eq!(given.separation().unwrap().verdict, Verdict::Clear);
    assert_eq!(given.separation().unwrap().touching.len(), 1);
}

#[test]
fn small_groups_are_found_beside_a_large_one() {
    finds(&[([0.0, 0.0], 4000), ([8.0, 0.0], 40), ([0.0, 8.0], 40)]);
    finds(&[([0.0, 0.0], 200_000), ([60.0, 0.0], 30)]);
}

#[test]
fn groups_that_scaling_stretches_are_found_unless_the_scale_is_given() {
    let groups = grid(8, 8.0, 80);
    assert!(finds(&groups).search().unwrap().rescaled);
    let given = FuzzyCMeans::default().scale(Scale::Standard).fit(gaussians(&groups, 1).0.view());
    assert!(!given.unwrap().search().unwrap().rescaled);
}

#[test]
fn the_search_depends_on_no_unit_and_no_thread_count() {
    let (x, _) = gaussians(&grid(12, 6.0, 300), 2);
    let fit = |threads, x: &Array2<f64>| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| FuzzyCMeans::default().fit(x.view())).unwrap()
    };
    let clusters = fit(1, &x);
    assert_eq!(fit(5, &x), clusters);
    for units in [[1e-150, 1e3], [1e290, 1.0]].map(|units| Array1::from(units.to_vec())) {
        assert_close(&(fit(2, &(&x * &units)).centers() / &units), &clusters.centers(), 1e-6);
    }
}

#[test]
fn an_even_surface_has_no_clear_clusters() {
    let turn = |row: usize| row as f64 * PI * (3.0 - 5f64.sqrt());
    let sphere = Array2::from_shape_fn((3000, 3), |(row, j)| {
        let height = 1.0 - (2 * row + 1) as f64 / 3000.0;
        let radius = (1.0 - height * height).sqrt();
        [radius * turn(row).cos(), radius * turn(row).sin(), height][j]
    });
    let circle = Array2::from_shape_fn((2000, 2), |(row, j)| [turn(row).cos(), turn(row).sin()][j]);
    for x in [sphere, circle] {
        assert!(FuzzyCMeans::default().fit(x.view()).unwrap().is_unclear());
        assert!(judged(&x, Method::Fcm, 4).is_unclear());
    }
}

#[test]
fn a_given_number_gets_a_verdict_that_is_saved() {
    let verdict =
        |x: &Array2<f64>, method, count| judged(x, method, count).separation().unwrap().verdict;
    let noise = blobs(3000, 17, 1, 1.0, 3);
    for (method, count) in [(Method::Fcm, 16), (Method::Pfcm, 2), (Method::Fcm, 150)] {
        assert_eq!(verdict(&noise, method, count), Verdict::NoClearClusters, "{count}");
    }
    let plane = blobs(400, 2, 1, 1.0, 3);
    for method in [Method::Fcrm, Method::GustafsonKessel] {
        assert_eq!(verdict(&plane, method, 2), Verdict::NoClearClusters, "{method}");
    }
    let saved = serde_json::to_string(&judged(&plane, Method::Fcm, 3)).unwrap();
    assert!(serde_json::from_str::<Clusters>(&saved).unwrap().is_unclear());

    let x = blobs(300, 6, 3, 15.0, 3);
    assert_eq!(verdict(&x, Method::Fcm, 3), Verdict::Clear);
    assert_eq!(verdict(&x, Method::Fcm, 5), Verdict::SearchFinds(3));
}

#[test]
fn rows_of_little_weight_make_no_group() {
    let (x, truth) = gaussians(&[([0.0, 0.0], 200), ([9.0, 0.0], 200), ([0.0, 9.0], 200)], 1);
    let weights = truth.iter().map(|&group| [1.0, 2.0, 1e-6][group]).collect();
    assert_eq!(FuzzyCMeans::default().weights(weights).fit(x.view()).unwrap().count(), 2);
}
