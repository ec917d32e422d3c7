use ndarray::Array1;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::sample::mean;

/// A test statistic and its p-value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Test {
    /// The statistic.
    pub statistic: f64,
    /// The p-value.
    pub p: f64,
}

/// Tests of the residuals. Each is `None` for an exact fit, or with too few rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Diagnostics {
    /// Of normality, from 8 rows on. The p-value is that of D'Agostino and Stephens (1986).
    pub anderson_darling: Option<Test>,
    /// Of normality, from 5 rows on. The p-value is that of Dallal and Wilkinson (1986).
    pub lilliefors: Option<Test>,
    /// Of a variance that changes with `ln x`, in Koenker's studentised form.
    pub breusch_pagan: Option<Test>,
}

impl Diagnostics {
    pub(crate) fn new(u: &Array1<f64>, residuals: &Array1<f64>) -> Self {
        let residuals =
            residuals / residuals.fold(0.0, |largest, residual| residual.abs().max(largest));
        let mut scores = ((&residuals - mean(&residuals)) / residuals.std(1.0)).to_vec();
        if !scores.iter().all(|score| score.is_finite()) {
            return Self::default();
        }
        scores.sort_unstable_by(f64::total_cmp);
        Self {
            anderson_darling: (scores.len() >= 8).then(|| anderson_darling(&scores)),
            lilliefors: (scores.len() >= 5).then(|| lilliefors(&scores)),
            breusch_pagan: breusch_pagan(u, &residuals),
        }
    }
}

/// The expected places of `count` sorted normal values, for a QQ plot.
pub fn normal_scores(count: usize) -> impl Fn(usize) -> f64 {
    move |rank| Normal::standard().inverse_cdf((rank as f64 + 0.625) / (count as f64 + 0.25))
}

fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

/// `ln Φ(z)`, also far into the tail where `Φ` underflows.
fn log_cdf(z: f64) -> f64 {
    if z > -30.0 {
        Normal::standard().cdf(z).ln()
    } else {
        -z * z / 2.0 - (-z * std::f64::consts::TAU.sqrt()).ln() - 1.0 / (z * z)
    }
}

fn anderson_darling(sorted: &[f64]) -> Test {
    let n = sorted.len() as f64;
    let pairs = sorted.iter().zip(sorted.iter().rev()).enumerate();
    let sum: f64 =
        pairs.map(|(i, (&low, &high))| (2 * i + 1) as f64 * (log_cdf(low) + log_cdf(-high))).sum();
    let statistic = -n - sum / n;
    let a = (statistic * (1.0 + 0.75 / n + 2.25 / (n * n))).min(10.0);
    let p = match a {
        ..0.2 => 1.0 - polynomial(a, &[-13.436, 101.14, -223.73]).exp(),
        ..0.34 => 1.0 - polynomial(a, &[-8.318, 42.796, -59.938]).exp(),
        ..0.6 => polynomial(a, &[0.9177, -4.279, -1.38]).exp(),
        _ => polynomial(a, &[1.2937, -5.709, 0.0186]).exp(),
    };
    Test { statistic, p }
}

fn lilliefors(sorted: &[f64]) -> Test {
    let n = sorted.len() as f64;
    let gaps = sorted.iter().enumerate().map(|(i, &z)| {
        let expected = Normal::standard().cdf(z);
        ((i + 1) as f64 / n - expected).max(expected - i as f64 / n)
    });
    let statistic = gaps.fold(0.0, f64::max);

    let m = n.min(100.0);
    let scaled = statistic * (n / m).powf(0.49) * (m + 2.78019).sqrt();
    let offset = -0.122_119 + 0.974_598 / m.sqrt() + 1.67997 / m;
    let small_p = polynomial(scaled, &[offset, 2.99587, -7.01256]).exp();
    // That formula holds up to 0.1. Above it, p follows from Stephens's modified statistic.
    let k = statistic * (n.sqrt() - 0.01 + 0.85 / n.sqrt());
    let p = match k {
        _ if small_p <= 0.1 => small_p,
        ..=0.302 => 1.0,
        ..=0.5 => polynomial(k, &[2.76773, -19.828_315, 80.709_644, -138.551_52, 81.218_052]),
        ..=0.9 => polynomial(k, &[-4.901_232, 40.662_806, -97.490_286, 94.029_866, -32.355_711]),
        _ => polynomial(k, &[6.198_765, -19.558_097, 23.186_922, -12.234_627, 2.423_045]),
    };
    Test { statistic, p: p.clamp(0.0, 1.0) }
}

/// `n R²` of the squared residuals on `u`, against χ² with one degree of freedom.
fn breusch_pagan(u: &Array1<f64>, residuals: &Array1<f64>) -> Option<Test> {
    let squares = residuals.pow2();
    let (u, squares) = (u - mean(u), &squares - mean(&squares));
    let statistic = u.len() as f64 * u.dot(&squares).powi(2) / (u.dot(&u) * squares.dot(&squares));
    (statistic.is_finite() && u.len() > 3)
        .then(|| Test { statistic, p: 2.0 * Normal::standard().sf(statistic.sqrt()) })
}
