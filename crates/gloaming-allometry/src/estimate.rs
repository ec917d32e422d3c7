//! Estimates with their uncertainty, and the distributions behind them.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// A value with a standard error, whose ratio follows Student's t.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Estimate {
    /// The estimate.
    pub value: f64,
    /// Its standard error.
    pub error: f64,
    /// The degrees of freedom.
    pub df: f64,
}

impl Estimate {
    /// The 95% confidence interval.
    pub fn interval(self) -> [f64; 2] {
        self.interval_at(0.95)
    }

    pub(crate) fn interval_at(self, level: f64) -> [f64; 2] {
        let half = t_multiplier(level, self.df) * self.error;
        [self.value - half, self.value + half]
    }

    /// The sum of independent estimates, with the degrees of freedom of Satterthwaite (1946).
    pub(crate) fn sum(terms: &[Self]) -> Self {
        let error = terms.iter().fold(0.0, |error, term| term.error.hypot(error));
        let doubt: f64 = terms.iter().map(|term| (term.error / error).powi(4) / term.df).sum();
        let df = if doubt > 0.0 { doubt.recip() } else { 1.0 };
        Self { value: terms.iter().map(|term| term.value).sum(), error, df }
    }

    pub(crate) fn negated(self) -> Self {
        Self { value: -self.value, ..self }
    }

    /// The two-sided p-value of the hypothesis that the true value is `null`.
    pub fn p_against(self, null: f64) -> f64 {
        let gap = (self.value - null).abs();
        // In an exact fit, both the gap and the error are rounding alone.
        if gap <= 1e-10 * (1.0 + null.abs()) {
            return 1.0;
        }
        match StudentsT::new(0.0, 1.0, self.df.max(1.0)) {
            _ if self.error <= 0.0 => 0.0,
            _ if (gap / self.error).is_nan() => f64::NAN,
            Ok(t) if self.df < 1e5 => 2.0 * t.sf(gap / self.error),
            _ => 2.0 * Normal::standard().sf(gap / self.error),
        }
    }
}

/// How many standard errors on each side hold a share `level` of Student's t.
pub(crate) fn t_multiplier(level: f64, df: f64) -> f64 {
    let p = level.midpoint(1.0);
    match StudentsT::new(0.0, 1.0, df.max(1.0)) {
        Ok(t) if df <= 1000.0 => t.inverse_cdf(p),
        // The library's quantile goes wrong at large df, where this expansion is exact to 1e-8.
        _ => {
            let z = Normal::standard().inverse_cdf(p);
            z + (z.powi(3) + z) / (4.0 * df)
                + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * df * df)
        }
    }
}

#[test]
fn quantiles_equal_those_of_r() {
    for (df, expected) in [(3.0, 3.182_446), (1001.0, 1.962_337), (1e7, 1.959_964)] {
        assert!((t_multiplier(0.95, df) - expected).abs() < 1e-6);
    }
}
