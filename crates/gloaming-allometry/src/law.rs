mod total;

use gloaming_kernel::check;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

pub use self::total::{Tally, Total};
use crate::curve::{Covariate, Form};
use crate::estimate::t_multiplier;
use crate::sample::check_positive;
use crate::units::{add_scaled, dot};
use crate::{Curve, Error, Estimate, Spread};

/// A fitted curve with all that it takes to predict in the original units.
///
/// Its functions take `covariates` with a column for each of the law's, or hold them at their
/// [typical values](Self::typical_covariates) if they take none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Law(pub(crate) Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parts {
    pub curve: Curve,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covariates: Vec<Covariate>,
    /// The factor δ from the exponential of a mean logarithm to a mean; 1 on the raw scale.
    pub correction: f64,
    pub spread: Spread,
    /// The rows' mean variance about the curve, which is where δ applies as it stands.
    pub mean_variance: f64,
    /// Of the parameters in the form's gradient, row by row.
    pub covariance: Vec<f64>,
    pub df: f64,
}

impl Parts {
    pub(crate) fn form(&self) -> Form<'_> {
        Form { curve: &self.curve, covariates: &self.covariates }
    }
}

impl TryFrom<Parts> for Law {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Error> {
        let Parts { curve, spread, .. } = &parts;
        let not_negative =
            |what, value: f64| check::parameter(what, value, "0 or more", value >= 0.0);
        match curve {
            Curve::Phases { hinges, .. } => {
                for hinge in hinges {
                    not_negative("a break's width", hinge.width)?;
                }
            }
            Curve::Power { .. } => {}
            Curve::Pla { rules } | Curve::Mpca { rules } => {
                check::at_least_one("the number of rules", rules.len())?;
                for rule in rules {
                    check::positive("a rule's width", rule.width)?;
                }
            }
        }
        check::count("covariances", parts.form().width().pow(2), parts.covariance.len())?;
        check::positive("the correction factor", parts.correction)?;
        check::positive("the degrees of freedom", parts.df)?;
        check::positive("the range of sizes", spread.ends[1] - spread.ends[0])?;
        for deviation in [spread.unit, spread.at_ends[0], spread.at_ends[1], parts.mean_variance] {
            not_negative("a spread", deviation)?;
        }
        Ok(Self(parts))
    }
}

fn check_level(level: f64) -> Result<(), Error> {
    check::parameter("the level", level, "between 0 and 1", 0.0 < level && level < 1.0)?;
    Ok(())
}

impl Law {
    /// The curve, at the typical covariates.
    pub fn curve(&self) -> &Curve {
        &self.0.curve
    }

    /// The scatter of rows about the curve.
    pub fn spread(&self) -> &Spread {
        &self.0.spread
    }

    /// The factor that predictions are multiplied by, to undo the bias of back-transforming. Where
    /// the spread changes with size, the factor's logarithm follows the variance, as a lognormal's does.
    pub fn correction(&self) -> f64 {
        self.0.correction
    }

    /// The smallest and largest size that it was fitted to.
    pub fn sizes(&self) -> [f64; 2] {
        self.0.spread.ends.map(f64::exp)
    }

    /// The exponent of each covariate, which all phases share.
    pub fn covariate_exponents(&self) -> Vec<Estimate> {
        let first = self.width() - self.0.covariates.len();
        let exponent =
            |(j, covariate): (usize, &Covariate)| self.parameter(first + j, covariate.exponent);
        self.0.covariates.iter().enumerate().map(exponent).collect()
    }

    /// The geometric mean of each covariate.
    pub fn typical_covariates(&self) -> Vec<f64> {
        self.0.covariates.iter().map(|covariate| covariate.origin.exp()).collect()
    }

    fn typical(&self, rows: usize) -> Array2<f64> {
        let typical = self.typical_covariates();
        Array2::from_shape_fn((rows, typical.len()), |(_, j)| typical[j])
    }

    /// The mean trait at each size, in the original units and corrected for bias. One that
    /// overflows is infinite.
    ///
    /// # Errors
    /// If a size is not positive.
    pub fn predict(&self, x: ArrayView1<f64>) -> Result<Array1<f64>, Error> {
        self.predict_with(x, self.typical(x.len()).view())
    }

    /// [`predict`](Self::predict), at these covariates.
    ///
    /// # Errors
    /// If a value is not positive, or the shapes disagree.
    pub fn predict_with(
        &self,
        x: ArrayView1<f64>,
        covariates: ArrayView2<f64>,
    ) -> Result<Array1<f64>, Error> {
        let (u, w) = self.logarithms(x, covariates)?;
        Ok(u.iter().zip(w.rows()).map(|(&u, w)| self.mean(u, w)).collect())
    }

    /// The curve's own value at each size, with no correction for bias: for a fit to logarithms, the
    /// geometric mean of the trait.
    ///
    /// # Errors
    /// As [`predict_with`](Self::predict_with).
    pub fn fitted(
        &self,
        x: ArrayView1<f64>,
        covariates: ArrayView2<f64>,
    ) -> Result<Array1<f64>, Error> {
        let (u, w) = self.logarithms(x, covariates)?;
        Ok(u.iter().zip(w.rows()).map(|(&u, w)| self.fitted_at(u, w)).collect())
    }

    /// For each size, the bounds that should hold a share `level` of new individuals.
    ///
    /// # Errors
    /// If a size is not positive, or the level is not between 0 and 1.
    pub fn prediction_intervals(
        &self,
        x: ArrayView1<f64>,
        level: f64,
    ) -> Result<Vec<[f64; 2]>, Error> {
        self.prediction_intervals_with(x, self.typical(x.len()).view(), level)
    }

    /// [`prediction_intervals`](Self::prediction_intervals), at these covariates.
    ///
    /// # Errors
    /// As that, and as [`predict_with`](Self::predict_with).
    pub fn prediction_intervals_with(
        &self,
        x: ArrayView1<f64>,
        covariates: ArrayView2<f64>,
        level: f64,
    ) -> Result<Vec<[f64; 2]>, Error> {
        self.bounds(x, covariates, level, |u| self.0.spread.at(u))
    }

    /// For each size, the confidence interval of the curve itself, with no correction for bias.
    ///
    /// # Errors
    /// As [`prediction_intervals`](Self::prediction_intervals).
    pub fn confidence_intervals(
        &self,
        x: ArrayView1<f64>,
        level: f64,
    ) -> Result<Vec<[f64; 2]>, Error> {
        self.bounds(x, self.typical(x.len()).view(), level, |_| 0.0)
    }

    fn bounds(
        &self,
        x: ArrayView1<f64>,
        covariates: ArrayView2<f64>,
        level: f64,
        scatter: impl Fn(f64) -> f64,
    ) -> Result<Vec<[f64; 2]>, Error> {
        check_level(level)?;
        let (u, w) = self.logarithms(x, covariates)?;
        let multiplier = t_multiplier(level, self.0.df);
        let mut gradient = Vec::new();
        let bounds = |(&u, w)| {
            self.0.form().gradient(u, w, &mut gradient);
            let half = multiplier * self.estimate(0.0, &gradient).error.hypot(scatter(u));
            let value = self.0.form().value(u, w);
            [-half, half].map(|shift| self.restored(value + shift))
        };
        Ok(u.iter().zip(w.rows()).map(bounds).collect())
    }

    fn logarithms(
        &self,
        x: ArrayView1<f64>,
        covariates: ArrayView2<f64>,
    ) -> Result<(Array1<f64>, Array2<f64>), Error> {
        check::count("rows of covariates", x.len(), covariates.nrows())?;
        check::count("covariates", self.0.covariates.len(), covariates.ncols())?;
        check_positive("x", x)?;
        for (column, number) in covariates.columns().into_iter().zip(1..) {
            check_positive(&format!("covariate {number}"), column)?;
        }
        Ok((x.ln(), covariates.ln()))
    }

    pub(crate) fn fitted_at(&self, u: f64, w: ArrayView1<f64>) -> f64 {
        self.restored(self.0.form().value(u, w))
    }

    pub(crate) fn mean(&self, u: f64, w: ArrayView1<f64>) -> f64 {
        let Parts { correction, spread, mean_variance, .. } = &self.0;
        let factor = if spread.varies() {
            correction.powf(spread.at(u).powi(2) / mean_variance)
        } else {
            *correction
        };
        factor * self.fitted_at(u, w)
    }

    fn restored(&self, value: f64) -> f64 {
        if self.0.curve.is_logarithmic() { value.exp() } else { value }
    }

    /// The number of parameters whose errors are estimated.
    fn width(&self) -> usize {
        self.0.covariance.len().isqrt()
    }

    /// A function of the parameters, with the error that follows from its gradient.
    pub(crate) fn estimate(&self, value: f64, gradient: &[f64]) -> Estimate {
        let rows = self.0.covariance.chunks(gradient.len()).zip(gradient);
        let variance: f64 = rows.map(|(row, g)| g * dot(row, gradient)).sum();
        Estimate { value, error: variance.max(0.0).sqrt(), df: self.0.df }
    }

    pub(crate) fn parameter(&self, index: usize, value: f64) -> Estimate {
        let gradient: Vec<_> = (0..self.width()).map(|other| f64::from(other == index)).collect();
        self.estimate(value, &gradient)
    }

    /// The exponent and `ln β` of the least-squares line through the curve's logarithm at some values
    /// of `u`; none if the curve is positive at fewer than two. A `known` exponent has a better error
    /// than the law's, and `ln β` takes it over.
    pub(crate) fn line_over(&self, us: &[f64], known: Option<Estimate>) -> Option<[Estimate; 2]> {
        let curve = &self.0.curve;
        let points = us.iter().map(|&u| [u, curve.log_value(u)]);
        let points: Vec<_> = points.filter(|[_, v]| v.is_finite()).collect();
        let count = points.len() as f64;
        let [mean_u, mean_v] = [0, 1].map(|j| points.iter().map(|p| p[j]).sum::<f64>() / count);
        let scatter: f64 = points.iter().map(|[u, _]| (u - mean_u).powi(2)).sum();

        let [mut of_slope, mut of_level, mut gradient] = [(); 3].map(|()| vec![0.0; self.width()]);
        let mut slope = 0.0;
        for &[u, v] in &points {
            let weight = (u - mean_u) / scatter;
            let to_logarithm = if curve.is_logarithmic() { 1.0 } else { (-v).exp() };
            curve.gradient(u, &mut gradient);
            slope += weight * (v - mean_v);
            add_scaled(&mut of_slope, weight * to_logarithm, &gradient);
            add_scaled(&mut of_level, to_logarithm / count, &gradient);
        }
        if points.len() < 2 || !slope.is_finite() {
            return None;
        }
        let by_law = self.estimate(slope, &of_slope);
        let exponent = known.unwrap_or(by_law);
        let ratio = if by_law.error > 0.0 { exponent.error / by_law.error } else { 1.0 };
        add_scaled(&mut of_level, -mean_u * ratio, &of_slope);
        let mut level = mean_v - exponent.value * mean_u;
        for (by_covariate, covariate) in
            of_level.iter_mut().rev().zip(self.0.covariates.iter().rev())
        {
            *by_covariate = -covariate.origin;
            level -= covariate.exponent * covariate.origin;
        }
        Some([exponent, Estimate { df: exponent.df, ..self.estimate(level, &of_level) }])
    }
}
