//! The c-means membership `u_i = r_i / Σr`, where `r_i = (D_min / D_i)^(1 / (m - 1))`.
//!
//! Ratios to the nearest centre lie in [0, 1], so that no fuzzifier and no scale overflows them.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

use gloaming_kernel::{GROUPS, Lanes, Simd, Strip, vectorized};

/// Distances are held within this range before their logarithms are taken.
const DISTANCES: [f64; 2] = [1e-305, 1e300];

/// Replaces squared distances by memberships `u`.
pub(crate) fn memberships(strips: &mut [Strip], m: f64) {
    vectorized!(simd => for group in 0..GROUPS {
        let nearest = nearest(simd, strips, group);
        let mut total = Lanes::splat(simd, 0.0);
        for strip in &mut *strips {
            let ratio = ratio(simd, nearest, strip.load(simd, group));
            let r = power(ratio, 1.0 / (m - 1.0));
            strip.store(group, r);
            total += r;
        }
        for strip in &mut *strips {
            strip.store(group, strip.load(simd, group) / total);
        }
    });
}

/// Replaces squared distances by weights `u^m`, and returns each row's `Σ u^m D`.
pub(crate) fn fcm_weights(strips: &mut [Strip], m: f64) -> Strip {
    if m == 2.0 {
        vectorized!(simd => squares(simd, strips))
    } else {
        vectorized!(simd => powers(simd, strips, m))
    }
}

/// `base^exponent`, which at the usual exponents takes no logarithm.
#[inline(always)]
pub(crate) fn power<S: Simd>(base: Lanes<S>, exponent: f64) -> Lanes<S> {
    if exponent == 1.0 {
        base
    } else if exponent == 2.0 {
        base * base
    } else {
        base.powf(exponent)
    }
}

/// The weights at `m = 2`, which take no power.
#[inline(always)]
fn squares<S: Simd>(simd: S, strips: &mut [Strip]) -> Strip {
    let [mut nearest_distances, mut totals, mut objective] = [Strip::ZERO; 3];
    for group in 0..GROUPS {
        nearest_distances.store(group, nearest(simd, strips, group));
    }
    for strip in &mut *strips {
        for group in 0..GROUPS {
            let r = ratio(simd, nearest_distances.load(simd, group), strip.load(simd, group));
            strip.store(group, r * r);
            totals.store(group, totals.load(simd, group) + r);
        }
    }
    for group in 0..GROUPS {
        let total = totals.load(simd, group);
        let factor = Lanes::splat(simd, 1.0) / (total * total);
        objective.store(group, nearest_distances.load(simd, group) * total * factor);
        for strip in &mut *strips {
            strip.store(group, strip.load(simd, group) * factor);
        }
    }
    objective
}

/// The weights at any other m. Since `r = r^m D / D_min`, each takes one power and no ratio.
///
/// Logarithms and exponentials have loops of their own, whose steps the processor can overlap.
#[inline(always)]
fn powers<S: Simd>(simd: S, strips: &mut [Strip], m: f64) -> Strip {
    let low = Lanes::splat(simd, DISTANCES[0]);
    let high = Lanes::splat(simd, DISTANCES[1]);
    let exponent = m / (m - 1.0);
    let [mut nearest_distances, mut nearest_logs, mut logs, mut totals, mut objective] =
        [Strip::ZERO; 5];
    for group in 0..GROUPS {
        let nearest = nearest(simd, strips, group).max(low).min(high);
        nearest_distances.store(group, nearest);
        nearest_logs.store(group, log2_of_normal(simd, nearest));
    }
    for strip in &mut *strips {
        for group in 0..GROUPS {
            let distance = strip.load(simd, group).max(low).min(high);
            strip.store(group, distance);
            logs.store(
                group,
                (nearest_logs.load(simd, group) - log2_of_normal(simd, distance)) * exponent,
            );
        }
        for group in 0..GROUPS {
            let power = logs.load(simd, group).exp2();
            totals.store(group, power.mul_add(strip.load(simd, group), totals.load(simd, group)));
            strip.store(group, power);
        }
    }
    for group in 0..GROUPS {
        let total = totals.load(simd, group);
        let factor =
            (log2_of_normal(simd, total / nearest_distances.load(simd, group)) * -m).exp2();
        objective.store(group, total * factor);
        for strip in &mut *strips {
            strip.store(group, strip.load(simd, group) * factor);
        }
    }
    objective
}

/// The base-2 logarithm of normal, positive numbers, to within 1e-15 and the rounding of the result.
/// With no zeros, subnormals or infinities to mind, it is far cheaper than [`Lanes::log2`].
#[inline(always)]
fn log2_of_normal<S: Simd>(simd: S, x: Lanes<S>) -> Lanes<S> {
    const MANTISSA: u64 = (1 << 52) - 1;
    // A whole number in the low bits of this is a float that is larger by just as much.
    const HOLDER: f64 = (1u64 << 52) as f64;
    let mut wholes = x.to_array();
    let mut fractions = wholes;
    for (whole, fraction) in wholes.iter_mut().zip(&mut fractions) {
        // x = 2^whole · fraction, with the fraction from √½ to √2.
        let bits = whole.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
        *whole = f64::from_bits(bits >> 52 | HOLDER.to_bits());
        *fraction = f64::from_bits((bits & MANTISSA) + FRAC_1_SQRT_2.to_bits());
    }
    let fraction = Lanes::new(simd, fractions);
    // ln f = 2 (s + s³/3 + s⁵/5 + …), by pairs of terms so that fewer steps wait for each other.
    let s = (fraction - 1.0) / (fraction + 1.0);
    let square = s * s;
    let fourth = square * square;
    let mut series = Lanes::splat(simd, 2.0 * LOG2_E / 17.0);
    for power in [13.0, 9.0, 5.0, 1.0] {
        let next = Lanes::splat(simd, 2.0 * LOG2_E / (power + 2.0));
        series =
            series.mul_add(fourth, next.mul_add(square, Lanes::splat(simd, 2.0 * LOG2_E / power)));
    }
    s.mul_add(series, Lanes::new(simd, wholes) - (HOLDER + 1023.0))
}

#[inline(always)]
pub(crate) fn nearest<S: Simd>(simd: S, distances: &[Strip], group: usize) -> Lanes<S> {
    let mut nearest = Lanes::splat(simd, f64::INFINITY);
    for distance in distances {
        nearest = nearest.min(distance.load(simd, group));
    }
    nearest
}

/// `D_min / D`, taken as 1 for the nearest centres even at distance 0 or infinity.
#[inline(always)]
pub(crate) fn ratio<S: Simd>(simd: S, nearest: Lanes<S>, distance: Lanes<S>) -> Lanes<S> {
    distance.at_most(nearest).select(Lanes::splat(simd, 1.0), nearest / distance)
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_logarithm_is_that_of_the_standard_library(power in -1000.0..1000.0f64, near_one in 0.5..2.0f64) {
        for x in [power.exp2(), near_one] {
            let ours = vectorized!(simd => log2_of_normal(simd, Lanes::splat(simd, x)).to_array()[0]);
            assert!((ours - x.log2()).abs() <= 1e-15 + f64::EPSILON * x.log2().abs(), "{x}");
        }
    }
}
