//! The c-means membership `u_i = r_i / Σr`, where `r_i = (D_min / D_i)^(1 / (m - 1))`.
//!
//! Ratios to the nearest centre lie in [0, 1], so that no fuzzifier and no scale overflows them.

use gloaming_kernel::{GROUPS, Lanes, Simd, Strip, vectorized};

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
        vectorized!(simd => weights::<_, true>(simd, strips, m))
    } else {
        vectorized!(simd => weights::<_, false>(simd, strips, m))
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

/// Since `r^m = r D_min / D`, a weight takes one power and not two. At `m = 2` it takes none.
#[inline(always)]
fn weights<S: Simd, const SQUARE: bool>(simd: S, strips: &mut [Strip], m: f64) -> Strip {
    let (mut nearest_distances, mut totals, mut objective) =
        (Strip::ZERO, Strip::ZERO, Strip::ZERO);
    for group in 0..GROUPS {
        nearest_distances.store(group, nearest(simd, strips, group));
    }
    for strip in &mut *strips {
        for group in 0..GROUPS {
            let ratio = ratio(simd, nearest_distances.load(simd, group), strip.load(simd, group));
            let r = if SQUARE { ratio } else { ratio.powf(1.0 / (m - 1.0)) };
            strip.store(group, r * ratio);
            totals.store(group, totals.load(simd, group) + r);
        }
    }
    for group in 0..GROUPS {
        let total = totals.load(simd, group);
        let factor =
            if SQUARE { Lanes::splat(simd, 1.0) / (total * total) } else { total.powf(-m) };
        objective.store(group, nearest_distances.load(simd, group) * total * factor);
        for strip in &mut *strips {
            strip.store(group, strip.load(simd, group) * factor);
        }
    }
    objective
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
