use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::data::check_target;
use crate::fitting::training::weighted_summary;

/// How far predictions fall from observations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Metrics {
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// The share of the variance explained, `1 - RSS / TSS`; none if the observations are constant.
    pub r2: Option<f64>,
}

impl Metrics {
    /// Compares two series.
    ///
    /// # Errors
    /// If they are empty, of different lengths, or not finite.
    pub fn new(observed: ArrayView1<f64>, predicted: ArrayView1<f64>) -> Result<Self, Error> {
        Self::weighted(observed, predicted, None)
    }

    pub(super) fn weighted(
        observed: ArrayView1<f64>,
        predicted: ArrayView1<f64>,
        weights: Option<&[f64]>,
    ) -> Result<Self, Error> {
        check_target(observed.len(), predicted)?;
        let spread = weighted_summary(observed, weights)?.deviation;
        let errors = weighted_summary((&observed - &predicted).abs().view(), weights)?;
        let rmse = errors.mean.hypot(errors.deviation);
        let r2 = Some(1.0 - (rmse / spread).powi(2)).filter(|r2| r2.is_finite());
        Ok(Self { rmse, mae: errors.mean, r2 })
    }
}

/// How well triangular fuzzy answers hold the observations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Granularity {
    /// The share of observations that lie between their answers' feet.
    pub coverage: f64,
    /// The mean of `max(0, 1 - width / range of the observations)`: 1 for crisp answers.
    pub specificity: f64,
}

impl Granularity {
    /// From observations and the feet of their answers.
    ///
    /// # Errors
    /// If the lengths differ, or an observation is not finite.
    pub fn new(observed: ArrayView1<f64>, feet: &[[f64; 2]]) -> Result<Self, Error> {
        check_target(feet.len(), observed)?;
        let range = observed.fold(f64::MIN, |high, y| y.max(high))
            - observed.fold(f64::MAX, |low, y| y.min(low));
        let mean = |value: &dyn Fn(f64, [f64; 2]) -> f64| {
            observed.iter().zip(feet).map(|(&y, &feet)| value(y, feet)).sum::<f64>()
                / feet.len().max(1) as f64
        };
        // An exact fit has crisp answers, which miss by rounding alone.
        let slack = 1e-9 * range;
        Ok(Self {
            coverage: mean(&|y, [left, right]| f64::from(left - slack <= y && y <= right + slack)),
            specificity: mean(&|_, [left, right]| {
                (1.0 - (right - left) / range.max(f64::MIN_POSITIVE)).max(0.0)
            }),
        })
    }
}
