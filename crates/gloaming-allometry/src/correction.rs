use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::metrics::concordance;
use crate::sample::{Sample, mean};

/// Which factor δ turns `exp(v̂)`, a geometric mean, into a mean. The residuals are ε, and their
/// variance s².
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Correction {
    /// `mean(exp ε)`, which assumes no distribution.
    #[default]
    Smearing,
    /// `exp(s² / 2)`, for normal residuals.
    Lognormal,
    /// `1 + s² / 2`.
    #[serde(alias = "second-order")]
    SecondOrder,
    /// `Σ mean(ε^k) / k!` up to the order, at most 20, that gives the highest concordance.
    Series,
    /// 1.
    None,
}

/// The value of each [`Correction`] for one fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "named after the variants of `Correction`")]
#[non_exhaustive]
pub struct Corrections {
    pub smearing: f64,
    pub lognormal: f64,
    pub second_order: f64,
    pub series: f64,
}

impl Corrections {
    pub(crate) fn new(sample: &Sample, residuals: &Array1<f64>, df: f64) -> Self {
        let half_variance = residuals.dot(residuals) / df / 2.0;
        let largest = sample.y.fold(0.0, |largest, &y| y.max(largest));
        let observed = &sample.y / largest;
        let (factors, mut powers) = (residuals.exp(), Array1::ones(residuals.len()));
        let uncorrected = &observed / &factors;

        // Concordance with δŷ is 2δc / (a - 2δm + δ²b), so three moments serve for every δ.
        let (a, b) = (mean(&observed.pow2()), mean(&uncorrected.pow2()));
        let m = mean(&observed) * mean(&uncorrected);
        let sign = concordance(&observed, &uncorrected).signum();
        let score = |factor: f64| sign * factor / (a - 2.0 * factor * m + factor * factor * b);
        let (mut sum, mut series) = (1.0, 1.0);
        for order in 1..=20 {
            powers.zip_mut_with(residuals, |power, residual| *power *= residual / f64::from(order));
            sum += mean(&powers);
            if sum > 0.0 && score(sum) > score(series) {
                series = sum;
            }
        }
        let lognormal = half_variance.exp().min(f64::MAX);
        Self {
            smearing: mean(&factors).min(f64::MAX),
            lognormal,
            second_order: 1.0 + half_variance,
            series,
        }
    }

    /// Smearing, unless a few far rows decide its factor.
    pub(crate) fn safest(&self) -> Correction {
        if self.smearing > 2.0 * self.lognormal {
            Correction::Lognormal
        } else {
            Correction::Smearing
        }
    }

    /// One of the factors.
    pub fn factor(&self, correction: Correction) -> f64 {
        match correction {
            Correction::Smearing => self.smearing,
            Correction::Lognormal => self.lognormal,
            Correction::SecondOrder => self.second_order,
            Correction::Series => self.series,
            Correction::None => 1.0,
        }
    }
}
