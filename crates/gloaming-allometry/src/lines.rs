//! One straight line through the logarithms.

use std::ops::Sub;

use ndarray::{Array1, Array2, Axis, concatenate};
use serde::{Deserialize, Serialize};

use crate::sample::{Sample, mean};
use crate::units::{Units, inverse_gram};
use crate::{Error, Estimate};

/// The single power law `y = β x^α`, fitted to the logarithms in two ways, with any covariates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Line {
    /// `ln β` by least squares, with the textbook error.
    pub intercept: Estimate,
    /// `α` by least squares, with the textbook error, which assumes independent rows and even noise.
    pub slope: Estimate,
    /// The same `α`, with an error from leaving out each subject or size in turn, which assumes
    /// neither.
    pub exponent: Estimate,
    /// The standardised major axis slope, `± sd(v) / sd(u)`, with an error of that kind too. With
    /// covariates there is none.
    pub major_axis: Option<Estimate>,
}

/// Sums of powers of centred logarithms.
#[derive(Clone, Copy)]
pub(crate) struct Moments([f64; 6]);

impl Sub for Moments {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] - other.0[i]))
    }
}

impl Moments {
    pub(crate) fn new(points: impl Iterator<Item = [f64; 2]>) -> Self {
        Self(points.fold([0.0; 6], |sums, [u, v]| {
            let terms = [1.0, u, v, u * u, u * v, v * v];
            std::array::from_fn(|i| sums[i] + terms[i])
        }))
    }

    /// The sums of squares and products about the means: `uu`, `uv`, `vv`.
    pub(crate) fn scatter(self) -> [f64; 3] {
        let [n, u, v, uu, uv, vv] = self.0;
        [uu - u * u / n, uv - u * v / n, (vv - v * v / n).max(0.0)]
    }

    pub(crate) fn slope(self) -> f64 {
        let [uu, uv, _] = self.scatter();
        uv / uu
    }

    pub(crate) fn ratio_of_deviations(self) -> f64 {
        let [uu, _, vv] = self.scatter();
        (vv / uu).sqrt()
    }
}

/// A slope of each row's centred `[u, v]`, with its error from leaving out each unit in turn.
pub(crate) fn jackknife_slope(
    units: &Units,
    point: impl Fn(usize) -> [f64; 2],
    slope: fn(Moments) -> f64,
) -> Estimate {
    let all = Moments::new((0..units.of_row.len()).map(&point));
    let value = slope(all);
    let without = units.iter().map(|rows| all - Moments::new(rows.iter().map(|&row| point(row))));
    // Without the only row at one of two sizes, there is no slope.
    let without = without.filter(|rest| rest.scatter()[0] > 1e-12 * all.scatter()[0]);
    let squares: f64 = without.map(|rest| (slope(rest) - value).powi(2)).sum();
    Estimate { value, error: squares.sqrt(), df: units.count() as f64 - 2.0 }
}

/// The least-squares plane of `v` on `u` and the covariates.
pub(crate) struct Plane {
    /// Of `u`, then of each covariate.
    pub means: Array1<f64>,
    pub slopes: Array1<f64>,
    pub residuals: Array1<f64>,
    pub line: Line,
}

/// The columns `u` and `w` less their means, and those means.
pub(crate) fn centred_design(sample: &Sample) -> (Array2<f64>, Array1<f64>) {
    let design = concatenate![Axis(1), sample.u.view().insert_axis(Axis(1)), sample.w];
    let means = design.sum_axis(Axis(0)) / sample.rows() as f64;
    (design - &means, means)
}

impl Plane {
    pub(crate) fn new(sample: &Sample) -> Result<Self, Error> {
        let (design, means) = centred_design(sample);
        let (rows, width) = design.dim();
        let mean_v = mean(&sample.v);
        let v = &sample.v - mean_v;
        let inverse = inverse_gram(rows, width, |row, g| {
            g.iter_mut().enumerate().for_each(|(j, g)| *g = design[[row, j]]);
        })?;
        let slopes = inverse.dot(&design.t().dot(&v));
        let mut residuals = v.clone();
        for (column, slope) in design.columns().into_iter().zip(&slopes) {
            residuals.scaled_add(-slope, &column);
        }

        let df = (rows - width - 1) as f64;
        let variance = residuals.dot(&residuals) / df;
        let intercept_variance = variance * (1.0 / rows as f64 + means.dot(&inverse.dot(&means)));
        let point = |row: usize| [design[[row, 0]], v[row]];
        let (exponent, major_axis) = if width == 1 {
            let ratio = jackknife_slope(&sample.units, point, Moments::ratio_of_deviations);
            let major_axis = Estimate { value: ratio.value.copysign(slopes[0]), ..ratio };
            (jackknife_slope(&sample.units, point, Moments::slope), Some(major_axis))
        } else {
            let covariance = sample.units.jackknife(width + 1, |row, g| {
                g.clear();
                g.extend(design.row(row).iter().chain(&[1.0]));
                residuals[row]
            })?;
            let df = (sample.units.count() - width - 1) as f64;
            (Estimate { value: slopes[0], error: covariance[[0, 0]].sqrt(), df }, None)
        };
        // Subjects take Tukey's factor and degrees of freedom, which are exact if all are measured alike.
        // Sizes differ in leverage, and keep the wider margin.
        let adjusted = |slope: Estimate| {
            if !sample.has_subjects {
                return slope;
            }
            let subjects = sample.units.count() as f64;
            Estimate {
                error: slope.error * (1.0 - subjects.recip()).sqrt(),
                df: slope.df + 1.0,
                ..slope
            }
        };
        let intercept = mean_v - slopes.dot(&means);
        let line = Line {
            intercept: Estimate { value: intercept, error: intercept_variance.sqrt(), df },
            slope: Estimate { value: slopes[0], error: (variance * inverse[[0, 0]]).sqrt(), df },
            exponent: adjusted(exponent),
            major_axis: major_axis.map(adjusted),
        };
        Ok(Self { means, slopes, residuals, line })
    }
}
