//! Interval type-2 memberships (Hwang and Rhee 2007).
//!
//! The lower and upper memberships are the smaller and larger of `u(m1)` and `u(m2)`. The weights
//! are their powers `q = (m1 + m2) / 2`, so that an interval of no width gives fuzzy c-means.

use gloaming_kernel::{GROUPS, Lanes, Progress, Simd, Strip, vectorized};

use super::{Beginning, Engine, Formula, Recipe, Setup, karnik_mendel};
use crate::cmeans::driver::{Findings, Run, update_means};
use crate::cmeans::membership::{memberships, nearest, ratio};
use crate::cmeans::pass::{Euclidean, Pass, Powers, Weights};
use crate::cmeans::prototypes::Prototypes;
use crate::fuzzifier::Plane;
use crate::{Error, Fuzzifier};

pub(crate) const IT2_FCM: Recipe =
    Recipe { exponent_values: 2, ..Recipe::new(Engine::CMeans(begin)) };
pub(crate) const GT2_FCM: Recipe = Recipe { exponent_values: 3, ..IT2_FCM };

fn begin(setup: &Setup, progress: Progress) -> Result<Beginning, Error> {
    let mut prototypes = setup.round_start(progress)?.prototypes;
    prototypes.open_intervals(setup.fuzzifier.planes().len());
    let formula: Formula = Box::new(|m, rows, before, next| {
        let pass = Pass { rows, metric: &Euclidean::new(before), weights: &*fuzzy_weights(m) };
        Ok(update_centers(&pass, m, next))
    });
    Ok(Beginning { run: Run::from(prototypes), formula, typicality: None })
}

/// `u^m` for one m, and otherwise a lower and an upper weight for each plane.
pub(super) fn fuzzy_weights(m: Fuzzifier) -> Box<dyn Weights> {
    match m {
        Fuzzifier::Fixed(m) => Box::new(Powers(m)),
        uncertain => Box::new(Bounds(uncertain.planes())),
    }
}

/// Weighted means for one m, and otherwise their intervals.
pub(super) fn update_centers(pass: &Pass, m: Fuzzifier, next: &mut Prototypes) -> Findings {
    match m {
        Fuzzifier::Fixed(_) => update_means(pass, next),
        uncertain => karnik_mendel::update(pass, &uncertain.planes(), next),
    }
}

struct Bounds(Vec<Plane>);

impl Weights for Bounds {
    fn bands(&self) -> usize {
        2 * self.0.len()
    }

    fn scratch(&self) -> usize {
        1
    }

    fn weigh(&self, strips: &mut [Strip], scratch: &mut [Strip]) -> Strip {
        interval_weights(strips, &self.0, scratch);
        Strip::ZERO
    }
}

/// Fills a lower and an upper band of `strips` for each plane, from the squared distances in the
/// first band. `logs` is scratch of the size of a band.
fn interval_weights(strips: &mut [Strip], planes: &[Plane], logs: &mut [Strip]) {
    let count = logs.len();
    vectorized!(simd => log_ratios(simd, &strips[..count], logs));
    for (plane, bands) in planes.iter().zip(strips.chunks_mut(2 * count)) {
        let ([m1, m2], (lower, upper)) = (plane.ends, bands.split_at_mut(count));
        let q = m1.midpoint(m2);
        powers_of_memberships(logs, m1, q, lower);
        powers_of_memberships(logs, m2, q, upper);
        order(lower, upper);
    }
}

/// Sets the lower and upper memberships, as means over the planes. `scratch` holds two bands.
pub(crate) fn membership_bounds(
    distances: &[Strip],
    planes: &[Plane],
    bounds: &mut [Strip],
    scratch: &mut [Strip],
) {
    bounds.fill(Strip::ZERO);
    for plane in planes {
        let (lower, upper) = scratch.split_at_mut(distances.len());
        for (band, m) in [(&mut *lower, plane.ends[0]), (&mut *upper, plane.ends[1])] {
            band.copy_from_slice(distances);
            memberships(band, m);
        }
        order(lower, upper);
        vectorized!(simd => for (sum, term) in bounds.iter_mut().zip(&*scratch) {
            for group in 0..GROUPS {
                let total = sum.load(simd, group) + term.load(simd, group) * plane.share;
                sum.store(group, total);
            }
        });
    }
}

/// `log2(D_min / D)`, which every fuzzifier shares.
#[inline(always)]
fn log_ratios<S: Simd>(simd: S, distances: &[Strip], logs: &mut [Strip]) {
    let mut smallest = Strip::ZERO;
    for group in 0..GROUPS {
        smallest.store(group, nearest(simd, distances, group));
    }
    for (log, distance) in logs.iter_mut().zip(distances) {
        for group in 0..GROUPS {
            let ratio = ratio(simd, smallest.load(simd, group), distance.load(simd, group));
            log.store(group, ratio.log2());
        }
    }
}

/// `u(m)^q`.
fn powers_of_memberships(logs: &[Strip], m: f64, q: f64, out: &mut [Strip]) {
    let (y, mut totals) = (1.0 / (m - 1.0), Strip::ZERO);
    vectorized!(simd => {
        for (r, log) in out.iter_mut().zip(logs) {
            for group in 0..GROUPS {
                let strength = (log.load(simd, group) * y).exp2();
                r.store(group, strength);
                totals.store(group, totals.load(simd, group) + strength);
            }
        }
        for group in 0..GROUPS {
            let total = totals.load(simd, group);
            let inverse = Lanes::splat(simd, 1.0) / total;
            totals.store(group, if q == 2.0 { inverse } else { total.log2() });
        }
        for (weight, log) in out.iter_mut().zip(logs) {
            for group in 0..GROUPS {
                let power = if q == 2.0 {
                    let u = weight.load(simd, group) * totals.load(simd, group);
                    u * u
                } else {
                    ((log.load(simd, group) * y - totals.load(simd, group)) * q).exp2()
                };
                weight.store(group, power);
            }
        }
    });
}

fn order(lower: &mut [Strip], upper: &mut [Strip]) {
    vectorized!(simd => for (lower, upper) in lower.iter_mut().zip(upper) {
        for group in 0..GROUPS {
            let (a, b) = (lower.load(simd, group), upper.load(simd, group));
            lower.store(group, a.min(b));
            upper.store(group, a.max(b));
        }
    });
}
