//! The clusterers against their textbook forms and laws, and on inputs where other tools go wrong.

mod conformance;
mod defaults;
mod far_rows;
mod indices;
mod laws;
mod search;
mod textbook;
mod weights;

use gloaming_cluster::ndarray::{Array2, ArrayView1};
use gloaming_cluster::{Agreement, Clusters, FuzzyCMeans, Method, Scale};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// Row `i` belongs to blob `i % count`. Centres are uniform in ±`reach`, and deviations are 1.
fn blobs(rows: usize, columns: usize, count: usize, reach: f64, seed: u64) -> Array2<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let centers = Array2::from_shape_fn((count, columns), |_| rng.random_range(-reach..reach));
    Array2::from_shape_fn((rows, columns), |(i, j)| {
        centers[[i % count, j]] + rng.sample::<f64, _>(StandardNormal)
    })
}

/// Gaussians of unit deviation, each with its centre and its number of rows; and each row's group.
fn gaussians(groups: &[([f64; 2], usize)], seed: u64) -> (Array2<f64>, Vec<usize>) {
    let truth: Vec<_> = (0..groups.len()).flat_map(|group| vec![group; groups[group].1]).collect();
    let noise = blobs(truth.len(), 2, 1, 1e-9, seed);
    (
        Array2::from_shape_fn(noise.dim(), |(row, j)| groups[truth[row]].0[j] + noise[[row, j]]),
        truth,
    )
}

/// Over the first rows, which are those that have a group.
fn adjusted_rand(clusters: &Clusters, x: &Array2<f64>, truth: &[usize]) -> f64 {
    Agreement::new(&clusters.labels(x.view()).unwrap()[..truth.len()], truth).unwrap().adjusted_rand
}

fn distance(a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    (&a - &b).pow2().sum()
}

#[track_caller]
fn assert_close(found: &Array2<f64>, expected: &Array2<f64>, tolerance: f64) {
    assert_eq!(found.dim(), expected.dim());
    for (a, b) in found.iter().zip(expected) {
        assert!((a - b).abs() <= tolerance, "{a} is not {b}");
    }
}

/// Exactly so many iterations from given centres, on the columns as they are.
fn steps(method: Method, start: &Array2<f64>, iterations: usize) -> FuzzyCMeans {
    let settings = FuzzyCMeans::from_centers(start.clone()).method(method).scale(Scale::None);
    settings.tolerance(0.0).max_iterations(iterations)
}

/// The share of the rows of [`blobs`] that the best matching puts in their own blob.
fn accuracy(clusters: &Clusters, x: &Array2<f64>, count: usize) -> f64 {
    let truth: Vec<_> = (0..x.nrows()).map(|row| row % count).collect();
    Agreement::new(&clusters.labels(x.view()).unwrap(), &truth).unwrap().accuracy
}
