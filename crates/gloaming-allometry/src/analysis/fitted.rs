//! A curve and what it leaves unexplained, from which follow its errors and its metrics.

use gloaming_solve::least_squares;
use ndarray::{Array1, Array2};

use crate::curve::{Covariate, Form};
use crate::law::Parts;
use crate::lines::Plane;
use crate::sample::{Sample, is_exact, mean};
use crate::units::inverse_gram;
use crate::{
    Allometry, Candidate, Correction, Corrections, Curve, Diagnostics, Error, Law, Method, Metrics,
    Spread, huxley,
};

/// Below this p-value of Breusch and Pagan's test, the default's prediction intervals follow size.
const UNEVEN: f64 = 0.05;

pub(super) struct Fitted<'a> {
    sample: &'a Sample,
    pub curve: Curve,
    covariates: Vec<Covariate>,
    pub parameters: usize,
    observed: &'a Array1<f64>,
    pub residuals: Array1<f64>,
}

/// A law, and what was found on the way to it.
pub(super) struct Judged {
    pub law: Law,
    pub diagnostics: Diagnostics,
    pub corrections: Option<Corrections>,
    pub correction: Correction,
}

impl<'a> Fitted<'a> {
    pub(super) fn new(sample: &'a Sample, curve: Curve, covariates: Vec<Covariate>) -> Self {
        let observed = if curve.is_logarithmic() { &sample.v } else { &sample.y };
        let of_curve = match &curve {
            Curve::Phases { hinges, .. } => 2 + 3 * hinges.len(),
            Curve::Pla { rules } | Curve::Mpca { rules } if rules.len() > 1 => 4 * rules.len(),
            _ => 2,
        };
        let form = Form { curve: &curve, covariates: &covariates };
        let residual = |row| observed[row] - form.value(sample.u[row], sample.w.row(row));
        let residuals = Array1::from_shape_fn(sample.rows(), residual);
        Self {
            sample,
            parameters: of_curve + covariates.len(),
            curve,
            covariates,
            observed,
            residuals,
        }
    }

    pub(super) fn straight(sample: &'a Sample, plane: &Plane) -> Self {
        let (origin, slope) = (plane.means[0], plane.slopes[0]);
        let curve = Curve::Phases { origin, level: mean(&sample.v), slope, hinges: Vec::new() };
        let terms = plane.means.iter().zip(&plane.slopes).skip(1);
        let covariates = terms.map(|(&origin, &exponent)| Covariate { origin, exponent });
        Self::new(sample, curve, covariates.collect())
    }

    fn df(&self) -> f64 {
        self.sample.rows().saturating_sub(self.parameters).max(1) as f64
    }

    pub(super) fn metrics(&self) -> Result<Metrics, Error> {
        let fitted = self.observed - &self.residuals;
        Metrics::new(self.observed.view(), fitted.view(), self.parameters)
    }

    /// `likelihood` is the spread, if that was fitted with the curve.
    pub(super) fn judge(
        &self,
        settings: &Allometry,
        likelihood: Option<Spread>,
    ) -> Result<Judged, Error> {
        let Self { sample, curve, residuals, .. } = self;
        let diagnostics = if is_exact(residuals, self.observed) {
            Diagnostics::default()
        } else {
            Diagnostics::new(&sample.u, residuals)
        };
        let corrections =
            curve.is_logarithmic().then(|| Corrections::new(sample, residuals, self.df()));
        let correction = corrections
            .map_or(Correction::None, |factors| settings.correction.unwrap_or(factors.safest()));

        let is_auto = settings.method == Method::Auto;
        let deviation = (residuals.dot(residuals) / self.df()).sqrt();
        let mut spread =
            likelihood.unwrap_or(Spread::constant(sample, deviation, curve.is_logarithmic()));
        let (covariance, df) = self.covariance(&spread, is_auto || sample.has_subjects)?;
        if is_auto && diagnostics.breusch_pagan.is_some_and(|test| test.p < UNEVEN) {
            let unbiased = residuals * (sample.rows() as f64 / self.df()).sqrt();
            spread = spread.fitted(&sample.u, &unbiased)?;
        }
        let parts = Parts {
            curve: curve.clone(),
            covariates: self.covariates.clone(),
            correction: corrections.map_or(1.0, |factors| factors.factor(correction)),
            spread,
            mean_variance: mean(&sample.u.mapv(|u| spread.at(u).powi(2))),
            covariance: covariance.into_iter().collect(),
            df,
        };
        Ok(Judged { law: parts.try_into()?, diagnostics, corrections, correction })
    }

    /// The parameters' covariance and its degrees of freedom, for rows weighted by `spread`. Unless
    /// it is `robust`, rows are independent and scatter as that says.
    fn covariance(&self, spread: &Spread, robust: bool) -> Result<(Array2<f64>, f64), Error> {
        let sample = self.sample;
        let form = Form { curve: &self.curve, covariates: &self.covariates };
        // Weights are relative to one deviation, which in an exact fit is 0.
        let reference = spread.at(sample.u[0]);
        let fill = |row: usize, gradient: &mut Vec<f64>| {
            let u = sample.u[row];
            let weight = if spread.varies() { reference / spread.at(u) } else { 1.0 };
            form.gradient(u, sample.w.row(row), gradient);
            gradient.iter_mut().for_each(|g| *g *= weight);
            weight * self.residuals[row]
        };
        if robust {
            let df = sample.units.count().saturating_sub(self.parameters).max(1);
            return Ok((sample.units.jackknife(form.width(), fill)?, df as f64));
        }
        let inverse = inverse_gram(sample.rows(), form.width(), |row, g| _ = fill(row, g))?;
        Ok((inverse * reference * reference, self.df()))
    }

    /// This model, whose AIC is given, and then the simple alternatives.
    pub(super) fn candidates(
        &self,
        aic: Option<f64>,
        plane: &Plane,
    ) -> Result<Vec<Candidate>, Error> {
        let sample = self.sample;
        let jacobian = 2.0 * sample.v.sum();
        let candidate = |fitted: &Fitted, aic: Option<f64>| Candidate {
            name: match &fitted.curve {
                Curve::Phases { hinges, .. } if hinges.is_empty() => {
                    "one power law, on logarithms".into()
                }
                Curve::Phases { hinges, .. } => {
                    format!("{} phases, on logarithms", hinges.len() + 1)
                }
                Curve::Power { .. } => "one power law, on the raw scale".into(),
                Curve::Pla { .. } => "TSK-PLA, on logarithms".into(),
                Curve::Mpca { .. } => "TSK-MPCA, on the raw scale".into(),
            },
            parameters: fitted.parameters,
            aic: aic.map(|aic| if fitted.curve.is_logarithmic() { aic + jacobian } else { aic }),
        };
        let mut candidates = vec![candidate(self, aic)];
        let mut rivals = vec![Fitted::straight(sample, plane)];
        if sample.covariates() == 0 {
            rivals.push(Fitted::new(
                sample,
                huxley::power_law(sample, plane.slopes[0])?,
                Vec::new(),
            ));
        }
        for rival in rivals {
            let rival = candidate(&rival, rival.metrics()?.aic);
            if rival.name != candidates[0].name {
                candidates.push(rival);
            }
        }
        let parameters = 3 + sample.covariates();
        if sample.sizes.len() > parameters {
            let z = (&sample.u - plane.means[0]) / sample.u.std(0.0);
            let design = Array2::from_shape_fn((z.len(), parameters), |(row, j)| match j {
                0..3 => [1.0, z[row], z[row] * z[row]][j],
                _ => sample.w[[row, j - 3]] - plane.means[j - 2],
            });
            let curve = design.dot(&least_squares(design.view(), sample.v.view())?.coefficients);
            let aic = Metrics::new(sample.v.view(), curve.view(), parameters)?.aic;
            let name = "smooth (quadratic) curve, on logarithms".into();
            candidates.push(Candidate { name, parameters, aic: aic.map(|aic| aic + jacobian) });
        }
        Ok(candidates)
    }
}
