use gloaming_solve::minimize;
use ndarray::{Array1, Zip};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::sample::Sample;

/// The standard deviation of a row about the curve, in the scale of the fit.
///
/// It is `unit ln(σ + k u)`, as in Echavarría-Heras and others (2020), but
/// held by its values at the two ends of the data, so
/// that it is positive between them. Beyond them it keeps the value at the nearer end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spread {
    /// The smallest and largest `u`.
    pub ends: [f64; 2],
    /// `ln(σ + k u)` at those ends.
    pub at_ends: [f64; 2],
    /// 1 for a fit to logarithms. On the raw scale, a typical residual.
    pub unit: f64,
}

impl Spread {
    pub(crate) fn constant(sample: &Sample, deviation: f64, logarithmic: bool) -> Self {
        let (level, unit) = if logarithmic { (deviation, 1.0) } else { (1.0, deviation) };
        Self { ends: sample.ends(), at_ends: [level; 2], unit }
    }

    /// Whether it changes with size.
    pub fn varies(&self) -> bool {
        self.at_ends[0] != self.at_ends[1]
    }

    /// Its `σ` and `k`.
    pub fn sigma_and_k(&self) -> (f64, f64) {
        let [first, last] = self.at_ends.map(f64::exp);
        let k = (last - first) / (self.ends[1] - self.ends[0]);
        (first - k * self.ends[0], k)
    }

    /// The standard deviation at `u`.
    pub fn at(&self, u: f64) -> f64 {
        self.unit * self.level(self.at_ends.map(f64::exp_m1), u).0
    }

    /// `ln(σ + k u)` from `σ + k u - 1` at the ends, and its derivatives by those.
    fn level(&self, excess: [f64; 2], u: f64) -> (f64, [f64; 2]) {
        let t = ((u - self.ends[0]) / (self.ends[1] - self.ends[0])).clamp(0.0, 1.0);
        let between = (1.0 - t) * excess[0] + t * excess[1];
        (between.ln_1p(), [1.0 - t, t].map(|weight| weight / (1.0 + between)))
    }

    /// The spread of highest normal likelihood for these residuals, starting from this one.
    pub(crate) fn fitted(self, u: &Array1<f64>, residuals: &Array1<f64>) -> Result<Self, Error> {
        // An end's spread could otherwise shrink to nothing on a row that the curve happens to hit.
        let typical = (residuals.dot(residuals) / u.len() as f64).sqrt() / self.unit;
        let levels = |logs: &[f64]| {
            [0, 1].map(|end| logs[end].exp().clamp(typical / 100.0, 100.0_f64.max(typical)))
        };
        let objective = |logs: &[f64]| {
            let levels = levels(logs);
            let (excess, mut value, mut slopes) = (levels.map(f64::exp_m1), 0.0, [0.0; 2]);
            Zip::from(u).and(residuals).for_each(|&u, residual| {
                let (level, by_excess) = self.level(excess, u);
                let square = (residual / (self.unit * level)).powi(2);
                value += level.ln() + square / 2.0;
                slopes = [0, 1].map(|end| slopes[end] + (1.0 - square) / level * by_excess[end]);
            });
            let slope =
                |end: usize| slopes[end] * (1.0 + excess[end]) * levels[end] / u.len() as f64;
            Ok::<_, Error>((value / u.len() as f64, vec![slope(0), slope(1)]))
        };
        let best = minimize(self.at_ends.map(f64::ln).to_vec(), 30, &objective)?;
        Ok(Self { at_ends: levels(&best), ..self })
    }

    /// `-2 ln L` of normal residuals.
    pub(crate) fn deviance(&self, u: &Array1<f64>, residuals: &Array1<f64>) -> f64 {
        Zip::from(u).and(residuals).fold(0.0, |sum, &u, residual| {
            let deviation = self.at(u);
            sum + std::f64::consts::TAU.ln() + 2.0 * deviation.ln() + (residual / deviation).powi(2)
        })
    }
}
