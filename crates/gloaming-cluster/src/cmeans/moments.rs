//! Each cluster's weighted mean and covariance, from one pass.

use gloaming_kernel::{GROUPS, Strip, WeightedSums, vectorized};
use ndarray::{Array2, ArrayView1, Axis};

use super::driver::Findings;
use super::pass::{Pass, midpoints};
use super::prototypes::Prototypes;

/// The most columns of a method that keeps a columns × columns matrix for each cluster.
pub(crate) const MAX_COLUMNS: usize = 300;

pub(crate) struct Scatter {
    pub cluster: usize,
    /// `Σ w`.
    pub total: f64,
    pub covariance: Array2<f64>,
}

/// Moves each centre to its weighted mean, and returns the scatter of the clusters that have weight.
pub(crate) fn update_centers(pass: &Pass, next: &mut Prototypes) -> (Vec<Scatter>, Findings) {
    let (count, width) = (next.count(), next.width);
    // Moments are taken about the old centres, so that little cancels in a tight cluster.
    let (sums, objective) = pass.sum(
        || (vec![WeightedSums::new(1 + width, width); count], vec![Strip::ZERO; 1 + 2 * width]),
        |(sums, strips), tile, bands, _| {
            let (offsets, weighted) = strips.split_at_mut(width);
            for (cluster, w) in midpoints(bands, count).iter().enumerate() {
                subtract(tile.columns, next.center(cluster), offsets);
                weighted[0] = *w;
                vectorized!(simd => for (product, offset) in weighted[1..].iter_mut().zip(&*offsets) {
                    for group in 0..GROUPS {
                        product.store(group, w.load(simd, group) * offset.load(simd, group));
                    }
                });
                sums[cluster].add(weighted, offsets);
            }
        },
        |(sums, _)| {
            let sums: Vec<_> = sums.into_iter().map(WeightedSums::finish).collect();
            let side = 1 + width;
            Array2::from_shape_fn((count * side, side), |(i, j)| sums[i / side][[i % side, j]])
        },
    );

    let (mut scatters, mut empty) = (Vec::new(), Vec::new());
    for (cluster, sums) in sums.axis_chunks_iter(Axis(0), 1 + width).enumerate() {
        let total = sums[[0, 0]];
        if total < f64::MIN_POSITIVE {
            empty.push(cluster);
            continue;
        }
        let shift: ArrayView1<f64> = sums.row(0).split_at(Axis(0), 1).1;
        let shift = &shift / total;
        for (coordinate, shift) in next.centers[cluster * width..].iter_mut().zip(&shift) {
            *coordinate += shift;
        }
        let covariance = Array2::from_shape_fn((width, width), |(j, l)| {
            sums[[1 + j.min(l), 1 + j.max(l)]] / total - shift[j] * shift[l]
        });
        scatters.push(Scatter { cluster, total, covariance });
    }
    (scatters, Findings { objective, empty })
}

/// Each row's offset from a point.
pub(crate) fn subtract(columns: &[Strip], point: &[f64], offsets: &mut [Strip]) {
    vectorized!(simd => for ((offset, column), &v) in offsets.iter_mut().zip(columns).zip(point) {
        for group in 0..GROUPS {
            offset.store(group, column.load(simd, group) - v);
        }
    });
}
