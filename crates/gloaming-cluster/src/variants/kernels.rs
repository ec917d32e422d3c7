//! Distance through a blend of Gaussian kernels, with centres that stay in the data's space.
//!
//! With `k_l = exp(-D / 2σ_l²)` and shares `π_l` in proportion to `ω_l / σ_l`, the kernel is
//! `κ = Σ π k` and the distance `2 - 2κ`. Its slope in `D`, `h = Σ π k / σ²`, multiplies the weights.

use std::f64::consts::LOG2_E;

use gloaming_kernel::{GROUPS, Lanes, Simd, Strip, blend, squared_distances, vectorized};
use ndarray::Array2;

use super::Setup;
use crate::cmeans::pass::{Euclidean, Metric, Pass, mean_distances, midpoints};
use crate::cmeans::prototypes::{Prototypes, Shape};
use crate::defaults;

/// The step of gradient descent on the weights ω.
const LEARNING_RATE: f64 = 0.1;

/// Kernels of equal weight, with widths in proportion to the size of some round clusters.
pub(super) fn shape(setup: &Setup, round: &Prototypes) -> Shape {
    let distances = mean_distances(setup.rows, &Euclidean::new(round), setup.m());
    let size = (distances.iter().sum::<f64>() / setup.clusters as f64).sqrt();
    let multiples: &[f64] = match &setup.settings.kernel_widths {
        Some(given) => given,
        None if setup.settings.method.blends_kernels() => &defaults::KERNEL_WIDTHS,
        None => &[defaults::KERNEL_WIDTH],
    };
    Shape::Kernels {
        widths: multiples.iter().map(|multiple| multiple * size).collect(),
        weights: vec![vec![1.0 / multiples.len() as f64; multiples.len()]; setup.clusters],
    }
}

pub(super) struct Kernels<'a> {
    euclidean: Euclidean<'a>,
    rates: Vec<f64>,
    /// Each cluster's π.
    shares: Vec<Vec<f64>>,
}

/// Each `1 / 2σ²`.
fn rates(widths: &[f64]) -> Vec<f64> {
    widths.iter().map(|sigma| 0.5 / (sigma * sigma)).collect()
}

/// One cluster's π.
fn shares(omega: &[f64], widths: &[f64]) -> Vec<f64> {
    normalized(omega.iter().zip(widths).map(|(w, sigma)| w / sigma))
}

impl Metric for Kernels<'_> {
    fn count(&self) -> usize {
        self.shares.len()
    }

    fn scratch(&self) -> usize {
        self.count()
    }

    fn effort(&self) -> usize {
        3 * self.count()
    }

    fn measure(&self, columns: &[Strip], out: &mut [Strip], scratch: &mut [Strip]) {
        self.measure_plainly(columns, out, scratch);
        self.bend(out, scratch);
    }

    fn measure_plainly(&self, columns: &[Strip], out: &mut [Strip], scratch: &mut [Strip]) {
        self.euclidean.measure(columns, out, scratch);
    }

    fn apply_slopes(&self, scratch: &[Strip], weights: &mut [Strip]) {
        vectorized!(simd => for (weight, slope) in weights.iter_mut().zip(scratch.iter().cycle()) {
            for group in 0..GROUPS {
                weight.store(group, weight.load(simd, group) * slope.load(simd, group));
            }
        });
    }
}

impl<'a> Kernels<'a> {
    pub(super) fn new(euclidean: Euclidean<'a>, widths: &[f64], weights: &[Vec<f64>]) -> Self {
        let shares = weights.iter().map(|omega| shares(omega, widths)).collect();
        Self { euclidean, rates: rates(widths), shares }
    }

    /// Replaces squared distances by kernel distances, and sets their slopes, up to a common factor.
    ///
    /// Distances are in units of `1 / σ²` for the widest kernel, so that very wide kernels give `D`.
    fn bend(&self, distances: &mut [Strip], slopes: &mut [Strip]) {
        let slowest = self.rates.iter().copied().fold(f64::INFINITY, f64::min);
        vectorized!(simd => for ((strip, slope), shares) in distances.iter_mut().zip(slopes).zip(&self.shares) {
            let plain = std::mem::replace(strip, Strip::ZERO);
            *slope = Strip::ZERO;
            for (&rate, &share) in self.rates.iter().zip(shares) {
                for group in 0..GROUPS {
                    let (k, rest) = kernel(simd, plain.load(simd, group) * rate);
                    strip.store(group, strip.load(simd, group) + rest * (share / slowest));
                    slope.store(group, slope.load(simd, group) + k * (share * rate / slowest));
                }
            }
        });
    }
}

/// `exp(-z)` and `1 - exp(-z)`, the second by its series where subtracting would cancel.
#[inline(always)]
fn kernel<S: Simd>(simd: S, z: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let (k, one) = ((z * -LOG2_E).exp2(), Lanes::splat(simd, 1.0));
    let series = z * (one - z * 0.5 * (one - z * (1.0 / 3.0) * (one - z * 0.25)));
    (k, z.at_most(Lanes::splat(simd, 1e-3)).select(series, one - k))
}

/// The positive parts of the values, as shares of their sum.
fn normalized(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let values: Vec<_> = values.map(|value| value.max(0.0)).collect();
    let total: f64 = values.iter().sum();
    values.into_iter().map(|value| value / total).collect()
}

/// One step down the gradient `g_l = -2 Σ w (k_l - κ) / (σ_l Z)`, where `Z = Σ ω / σ`.
pub(crate) fn update_weights(pass: &Pass, centers: &[f64], shape: &mut Shape) {
    let Shape::Kernels { widths, weights } = shape else { return };
    let count = weights.len();
    let rates = rates(widths);
    // For each cluster, `Σ w (1 - k_l)` for each kernel, then `Σ w`.
    let (sums, _) = pass.sum(
        || Array2::zeros((count, rates.len() + 1)),
        |sums, tile, bands, distances| {
            squared_distances(tile.columns, centers, distances);
            for ((w, distance), mut sums) in
                midpoints(bands, count).iter().zip(distances).zip(sums.rows_mut())
            {
                for (sum, &rate) in sums.iter_mut().zip(&rates) {
                    let mut rest = Strip::ZERO;
                    vectorized!(simd => for group in 0..GROUPS {
                        rest.store(group, kernel(simd, distance.load(simd, group) * rate).1);
                    });
                    *sum += blend(&[*w], &[rest]).sum();
                }
                sums[rates.len()] += w.sum();
            }
        },
        |sums| sums,
    );
    for (omega, sums) in weights.iter_mut().zip(sums.rows()) {
        let shares = shares(omega, widths);
        let total = sums[rates.len()].max(f64::MIN_POSITIVE);
        let blended: f64 = shares.iter().zip(sums).map(|(share, sum)| share * sum).sum();
        let z: f64 = omega.iter().zip(&*widths).map(|(w, sigma)| w.max(0.0) / sigma).sum();
        let gradient = |l: usize| -2.0 * (blended - sums[l]) / (widths[l] * z);
        *omega =
            normalized((0..omega.len()).map(|l| omega[l] - LEARNING_RATE * gradient(l) / total));
    }
}
