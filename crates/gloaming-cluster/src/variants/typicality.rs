//! How typical a row is of a cluster, whatever the other clusters are.
//!
//! PCM (Krishnapuram and Keller 1993) and PFCM (Pal et al. 2005) have
//! `t = 1 / (1 + (b D / γ)^(1 / (η - 1)))`. FPCM (Pal et al. 1997) has `t = (γ / D)^(1 / (η - 1))`, with
//! the γ that makes each cluster's typicalities sum to 1 over the rows.

use gloaming_kernel::{GROUPS, Lanes, Simd, Strip, reduce, vectorized};
use serde::{Deserialize, Serialize};

use crate::Fuzzifier;
use crate::cmeans::membership::power;
use crate::cmeans::pass::{Metric, SMALLEST_DISTANCE};
use crate::cmeans::rows::Rows;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Typicality {
    /// η.
    pub exponent: Fuzzifier,
    /// b.
    pub weight: f64,
    /// Each cluster's γ.
    pub scales: Vec<f64>,
    /// Whether it has FPCM's form.
    pub shared: bool,
}

impl Typicality {
    /// FPCM's typicalities at these centres: `γ^-y = Σ D^-y`, summed relative to the nearest row.
    pub(crate) fn shared(rows: &Rows, metric: &dyn Metric, eta: f64) -> Self {
        let y = 1.0 / (eta - 1.0);
        let merge = |[a, a_sum]: [f64; 2], [b, b_sum]: [f64; 2]| {
            if a <= b {
                [a, a_sum + b_sum * (a / b).powf(y)]
            } else {
                [b, b_sum + a_sum * (b / a).powf(y)]
            }
        };
        let summarize = |chunk| {
            let (mut distances, mut sums) =
                (vec![Strip::ZERO; metric.count()], vec![[f64::MAX, 0.0]; metric.count()]);
            for tile in rows.tiles.range(chunk) {
                metric.measure(tile.columns, &mut distances, &mut []);
                for (distance, so_far) in distances.iter_mut().zip(&mut sums) {
                    distance[tile.rows..].fill(f64::INFINITY);
                    let [nearest, sum] = vectorized!(simd => relative_sum(simd, distance, rows.weights_of(tile), so_far[0], y));
                    *so_far = if nearest == so_far[0] {
                        [nearest, so_far[1] + sum]
                    } else {
                        merge(*so_far, [nearest, sum])
                    };
                }
            }
            sums
        };
        let sums = reduce(
            rows.tiles.count(),
            rows.tiles.cost(metric.count()),
            summarize,
            |left, right| left.into_iter().zip(right).map(|(a, b)| merge(a, b)).collect(),
        );
        let scale =
            |[nearest, sum]: [f64; 2]| (nearest * sum.powf(1.0 - eta)).max(f64::MIN_POSITIVE);
        Self {
            exponent: eta.into(),
            weight: 1.0,
            scales: sums.into_iter().map(scale).collect(),
            shared: true,
        }
    }

    /// With whatever depends on all the rows measured again, at the last centres.
    pub(crate) fn at_last(self, rows: &Rows, metric: &dyn Metric) -> Self {
        if self.shared { Self::shared(rows, metric, self.exponent.middle()) } else { self }
    }

    /// Replaces squared distances by typicalities; for an interval of η, by the middle of theirs.
    pub(crate) fn degrees(&self, strips: &mut [Strip]) {
        vectorized!(simd => for (strip, &scale) in strips.iter_mut().zip(&self.scales) {
            for group in 0..GROUPS {
                let [lower, upper] = self.bounds(simd, strip.load(simd, group), scale);
                strip.store(group, (lower + upper) * 0.5);
            }
        });
    }

    /// Turns each weight `w` into `a w + b t^η`. Of two bands, the first takes the lower typicality.
    pub(crate) fn mix(&self, a: f64, distances: &[Strip], weights: &mut [Strip]) {
        let ([eta1, eta2], b) = (self.exponent.ends(), self.weight);
        let (e, (first, second)) = (eta1.midpoint(eta2), weights.split_at_mut(distances.len()));
        vectorized!(simd => for (cluster, (distance, &scale)) in distances.iter().zip(&self.scales).enumerate() {
            for group in 0..GROUPS {
                let [lower, upper] = self.bounds(simd, distance.load(simd, group), scale);
                let lower = power(lower, e) * b;
                let weight = &mut first[cluster];
                weight.store(group, weight.load(simd, group) * a + lower);
                if let Some(weight) = second.get_mut(cluster) {
                    let upper = if eta1 == eta2 { lower } else { power(upper, e) * b };
                    weight.store(group, weight.load(simd, group) * a + upper);
                }
            }
        });
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, distance: Lanes<S>, scale: f64) -> [Lanes<S>; 2] {
        let ([eta1, eta2], one) = (self.exponent.ends(), Lanes::splat(simd, 1.0));
        if self.shared {
            let closeness =
                Lanes::splat(simd, scale) / distance.max(Lanes::splat(simd, SMALLEST_DISTANCE));
            return [power(closeness.min(one), 1.0 / (eta1 - 1.0)); 2];
        }
        let z = distance.min(Lanes::splat(simd, f64::MAX)) * (self.weight / scale).min(f64::MAX);
        if eta1 == 2.0 && eta2 == 2.0 {
            return [one / (one + z); 2];
        }
        let (log, largest) = (z.log2(), Lanes::splat(simd, 999.0));
        let first = one / (one + (log * (1.0 / (eta1 - 1.0))).min(largest).exp2());
        if eta1 == eta2 {
            return [first; 2];
        }
        let second = one / (one + (log * (1.0 / (eta2 - 1.0))).min(largest).exp2());
        [first.min(second), first.max(second)]
    }
}

/// The smallest of `so_far` and a strip's distances, and the strip's `Σ w (smallest / D)^y`.
#[inline(always)]
fn relative_sum<S: Simd>(
    simd: S,
    distances: &Strip,
    weights: &Strip,
    so_far: f64,
    y: f64,
) -> [f64; 2] {
    let (floor, mut nearest) = (Lanes::splat(simd, SMALLEST_DISTANCE), Lanes::splat(simd, so_far));
    for group in 0..GROUPS {
        nearest = nearest.min(distances.load(simd, group));
    }
    let (nearest, mut sum) = (nearest.max(floor).smallest(), Lanes::splat(simd, 0.0));
    for group in 0..GROUPS {
        sum += power(Lanes::splat(simd, nearest) / distances.load(simd, group).max(floor), y)
            * weights.load(simd, group);
    }
    [nearest, sum.sum()]
}
