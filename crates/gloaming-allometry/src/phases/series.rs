//! Vectors with one value for each point, and projections among them.

use std::f64::consts::LOG2_E;

use gloaming_kernel::{GROUPS, Lanes, Simd, Strip, TILE_ROWS, vectorized};
use ndarray::ArrayView1;

use crate::units::Units;

/// Padded with zeros to whole strips.
#[derive(Clone)]
pub(super) struct Series(pub Vec<Strip>);

impl FromIterator<f64> for Series {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values = values.into_iter().peekable();
        let mut strips = Vec::with_capacity(values.size_hint().0.div_ceil(TILE_ROWS));
        while values.peek().is_some() {
            let mut strip = Strip::ZERO;
            strip.iter_mut().zip(&mut values).for_each(|(place, value)| *place = value);
            strips.push(strip);
        }
        Self(strips)
    }
}

impl Series {
    /// Values less their mean, and that mean.
    pub(super) fn centred(values: ArrayView1<f64>) -> (Self, f64) {
        let mean = values.sum() / values.len() as f64;
        (values.iter().map(|value| value - mean).collect(), mean)
    }

    /// As many zeros.
    pub(super) fn zeros(&self) -> Self {
        Self(vec![Strip::ZERO; self.0.len()])
    }

    pub(super) fn values(&self) -> &[f64] {
        Strip::flatten(&self.0)
    }

    pub(super) fn dot(&self, other: &Self) -> f64 {
        vectorized!(simd => {
            let mut sum = Lanes::splat(simd, 0.0);
            for (a, b) in self.0.iter().zip(&other.0) {
                sum += products(simd, a, b);
            }
            sum.sum()
        })
    }

    pub(super) fn add_scaled(&mut self, factor: f64, other: &Self) {
        vectorized!(simd => for (a, b) in self.0.iter_mut().zip(&other.0) {
            for group in 0..GROUPS {
                a.store(group, b.load(simd, group).mul_add(Lanes::splat(simd, factor), a.load(simd, group)));
            }
        });
    }
}

/// `Σ a b` over a strip, lane by lane.
#[inline(always)]
pub(super) fn products<S: Simd>(simd: S, a: &Strip, b: &Strip) -> Lanes<S> {
    let mut sum = a.load(simd, 0) * b.load(simd, 0);
    for group in 1..GROUPS {
        sum = a.load(simd, group).mul_add(b.load(simd, group), sum);
    }
    sum
}

/// `root (u - at) logistic((u - at) / width)`, or `root max(u - at, 0)` at width 0.
#[inline(always)]
pub(super) fn hinge<S: Simd>(simd: S, u: &Strip, root: &Strip, at: f64, width: f64) -> Strip {
    let mut strip = Strip::ZERO;
    for group in 0..GROUPS {
        let past = u.load(simd, group) - at;
        let value = if width > 0.0 {
            past / ((past * (-LOG2_E / width)).min(Lanes::splat(simd, 500.0)).exp2() + 1.0)
        } else {
            past.max(Lanes::splat(simd, 0.0))
        };
        strip.store(group, value * root.load(simd, group));
    }
    strip
}

/// A column with less than this share of its square outside a basis adds nothing to it.
pub(super) const VANISHING: f64 = 1e-13;

/// Orthonormal columns that span a design.
pub(super) struct Basis(pub Vec<Series>);

impl Basis {
    /// By Gram-Schmidt, leaving out columns that add nothing.
    pub(super) fn new(columns: impl IntoIterator<Item = Series>) -> Self {
        let mut basis = Self(Vec::new());
        for column in columns {
            // A second pass removes what rounding left of the first.
            basis.0.extend(basis.direction(column).and_then(|once| basis.direction(once)));
        }
        basis
    }

    /// What the basis cannot explain of a series.
    pub(super) fn residual(&self, mut series: Series) -> Series {
        for column in &self.0 {
            series.add_scaled(-column.dot(&series), column);
        }
        series
    }

    /// That residual at unit length, unless it vanishes.
    pub(super) fn direction(&self, series: Series) -> Option<Series> {
        let whole = series.dot(&series);
        let mut rest = self.residual(series);
        let square = rest.dot(&rest);
        let factor = square.sqrt().recip();
        vectorized!(simd => for strip in &mut rest.0 {
            for group in 0..GROUPS {
                strip.store(group, strip.load(simd, group) * factor);
            }
        });
        (square > VANISHING * whole).then_some(rest)
    }

    /// Residuals enlarged by `inflation(leverage)`, to make up for what the fit has absorbed. Points
    /// of one of the `units` take their joint leverage.
    pub(super) fn inflated(
        &self,
        residuals: &Series,
        units: Option<&Units>,
        inflation: impl Fn(f64) -> f64,
    ) -> Series {
        let of_point = |k: usize| self.0.iter().map(|column| column.values()[k].powi(2)).sum();
        let residuals = residuals.values().iter();
        let Some(units) = units else {
            return residuals.enumerate().map(|(k, e)| e * inflation(of_point(k))).collect();
        };
        let leverages = units.sums(of_point);
        residuals.zip(&units.of_row).map(|(e, &unit)| e * inflation(leverages[unit])).collect()
    }
}
