//! The largest fuzzifier at which c-means does not fall on the grand mean.
//!
//! Let λ be the largest eigenvalue of the mean of `zzᵀ`, where `z` is a centred row scaled to unit
//! length. The grand mean attracts all centres above `m* = 1 / (1 - 2λ)`, and never if λ ≥ 1/2.

use gloaming_kernel::{Strip, Tile, WeightedSums, linear_forms, reduce, squared_distances};
use ndarray::{Array1, Array2, Axis};

use super::rows::Rows;

/// λ is a mean over rows, which this many tiles, spread evenly, give to about 1%.
const MAX_TILES: usize = 512;
const MAX_PASSES: usize = 100;

/// Halfway from 1 to `m*`, or `enough` if that is less.
///
/// λ comes from power iteration, which needs no columns × columns matrix. It approaches λ from
/// below, which is the safe side.
pub(crate) fn safe_fuzzifier(rows: &Rows, enough: f64) -> f64 {
    let safe = |eigenvalue: f64| f64::midpoint(1.0, 1.0 / (1.0 - 2.0 * eigenvalue).max(0.0));
    let width = rows.tiles.width();
    let mean = match rows.weights() {
        Some(_) => weighted_mean(rows),
        None => Array1::zeros(width),
    };
    // Irrational steps, so that no symmetry of the data is orthogonal to the start.
    let mut direction = Array1::from_shape_fn(width, |j| (1.0 + j as f64).sin() + 0.5);
    let mut eigenvalue = 0.0;
    for _ in 0..MAX_PASSES {
        direction /= direction.dot(&direction).sqrt();
        let image = apply_scatter(rows, &mean, &direction);
        let previous = std::mem::replace(&mut eigenvalue, image.dot(&image).sqrt());
        if eigenvalue - previous <= 1e-9 * eigenvalue || safe(eigenvalue) >= enough {
            break;
        }
        direction = image;
    }
    safe(eigenvalue).max(1.0 + 1e-6).min(enough)
}

fn weighted_mean(rows: &Rows) -> Array1<f64> {
    let sums = weighted_sums(rows, |_, [weight, _]| weight.fill(1.0));
    sums.row(0).split_at(Axis(0), 1).1.mapv(|sum| sum / sums[[0, 0]].max(f64::MIN_POSITIVE))
}

/// The mean of `z (z · direction)` over the rows that are not on the grand mean.
fn apply_scatter(rows: &Rows, mean: &Array1<f64>, direction: &Array1<f64>) -> Array1<f64> {
    let (shift, origin, slopes) = ([-mean.dot(direction)], mean.to_vec(), direction.to_vec());
    let sums = weighted_sums(rows, |tile, strips| {
        linear_forms(tile.columns, &shift, &slopes, &mut strips[..1]);
        squared_distances(tile.columns, &origin, &mut strips[1..]);
        let [along, norms] = strips;
        for (along, norm) in along.iter_mut().zip(norms.iter_mut()) {
            (*along, *norm) = if *norm > 1e-24 { (*along / *norm, 1.0) } else { (0.0, 0.0) };
        }
    });
    let count = sums[[1, 0]].max(f64::MIN_POSITIVE);
    (&sums.row(0).split_at(Axis(0), 1).1 - mean * sums[[0, 0]]) / count
}

fn weighted_sums(rows: &Rows, weigh: impl Fn(Tile, &mut [Strip; 2]) + Sync) -> Array2<f64> {
    let tiles = &rows.tiles;
    let stride = tiles.count().div_ceil(MAX_TILES);
    let summarize = |chunk: std::ops::Range<usize>| {
        let (mut sums, mut weights) = (WeightedSums::new(2, tiles.width()), [Strip::ZERO; 2]);
        for tile in chunk.map(|index| tiles.tile(index * stride)) {
            weigh(tile, &mut weights);
            rows.discount(tile, &mut weights);
            sums.add(&weights, tile.columns);
        }
        sums.finish()
    };
    reduce(tiles.count().div_ceil(stride), tiles.cost(2), summarize, |left, right| left + right)
}
