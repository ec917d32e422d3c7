use std::f64::consts::TAU;
use std::fmt;

use gloaming_kernel::check;
use ndarray::{Array1, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::sample::{is_exact, mean};

/// The measures of fit of Echavarría-Heras and others (2020), for n rows and p parameters.
/// One that is undefined is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Metrics {
    /// `n (ln(2π RSS / n) + 1) + 2p`; the variance is not counted as a parameter.
    pub aic: Option<f64>,
    /// The standard error of estimate, `√(RSS / (n - p))`.
    pub see: Option<f64>,
    /// Lin's concordance correlation.
    pub ccc: Option<f64>,
    /// `1 - RSS / TSS`.
    pub r2: Option<f64>,
    /// The mean prediction error, `100 · 2 · SEE / (ȳ √n)`.
    pub mpe: Option<f64>,
    /// The mean percent standard error, `100 · mean |(y - ŷ) / ŷ|`.
    pub mpse: Option<f64>,
}

impl Metrics {
    /// Compares two series, on whatever scale they are given.
    ///
    /// # Errors
    /// If they are empty, of different lengths, or not finite.
    pub fn new(
        observed: ArrayView1<f64>,
        predicted: ArrayView1<f64>,
        parameters: usize,
    ) -> Result<Self, Error> {
        check::count(
            "predictions",
            check::at_least_one("the number of rows", observed.len())?,
            predicted.len(),
        )?;
        check::values(observed.insert_axis(Axis(1)))?;
        check::values(predicted.insert_axis(Axis(1)))?;
        // In units of the largest value, so that squares neither overflow nor vanish.
        let unit = observed.fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        let (observed, predicted) = (&observed / unit, &predicted / unit);
        let (n, p, residuals) = (observed.len() as f64, parameters as f64, &observed - &predicted);
        let mean_square = residuals.dot(&residuals) / n;
        let see = if n > p { (n * mean_square / (n - p)).sqrt() } else { f64::NAN };
        let aic = n * ((TAU * mean_square).ln() + 2.0 * unit.ln() + 1.0) + 2.0 * p;
        let varies = !is_exact(&(&observed - mean(&observed)), &observed);
        let finite = |value: f64| value.is_finite().then_some(value);
        Ok(Self {
            aic: finite(aic).filter(|_| !is_exact(&residuals, &observed)),
            see: finite(see * unit),
            ccc: finite(concordance(&observed, &predicted)).filter(|_| varies),
            r2: finite(1.0 - mean_square / observed.var(0.0)).filter(|_| varies),
            mpe: finite(200.0 * see / (mean(&observed) * n.sqrt())),
            mpse: finite(100.0 * mean(&(residuals / predicted).abs())),
        })
    }

    /// The grade of the concordance.
    pub fn grade(&self) -> Option<Grade> {
        self.ccc.map(|ccc| match ccc {
            ..0.90 => Grade::Poor,
            ..0.95 => Grade::Moderate,
            ..0.99 => Grade::Good,
            _ => Grade::Excellent,
        })
    }
}

/// `2 cov / (var a + var b + (mean a - mean b)²)`, with divisor n.
pub(crate) fn concordance(a: &Array1<f64>, b: &Array1<f64>) -> f64 {
    let (mean_a, mean_b) = (mean(a), mean(b));
    let (a, b) = (a - mean_a, b - mean_b);
    2.0 * a.dot(&b) / (a.dot(&a) + b.dot(&b) + a.len() as f64 * (mean_a - mean_b).powi(2))
}

/// McBride's (2005) grades of concordance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// Below 0.90.
    Poor,
    /// From 0.90.
    Moderate,
    /// From 0.95.
    Good,
    /// From 0.99.
    Excellent,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
