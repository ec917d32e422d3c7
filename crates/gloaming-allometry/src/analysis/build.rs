//! From a sample to an analysis: the method's own part, then what all methods share.

use gloaming_kernel::Progress;
use ndarray::Array1;

use super::fitted::{Fitted, Judged};
use crate::lines::Plane;
use crate::phases::{self, Finding};
use crate::sample::{Sample, slice};
use crate::screening::Screened;
use crate::{
    Allometry, Analysis, Break, Consequents, Correction, Curve, Error, Law, Line, Method, Metrics,
    Notice, Phase, Recipe, SetAside, Spread, huxley, recipe,
};

/// How one of a study's analyses is to be made.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub settings: &'a Allometry,
    /// How many analyses of the study test for a break. If none, this one fits a single power law.
    pub tested: usize,
    /// For each of the measurements, a label whose rows share their residuals.
    pub related: Option<&'a [usize]>,
}

/// What a method gives.
struct Outcome<'a> {
    fitted: Fitted<'a>,
    finding: Finding,
    /// The spread, if it was fitted with the curve.
    likelihood: Option<Spread>,
    on_logarithms: Option<Law>,
}

impl Analysis {
    pub(crate) fn new(plan: Plan, screened: &Screened, progress: Progress) -> Result<Self, Error> {
        let (settings, sample) = (plan.settings, screened.kept());
        let plane = Plane::new(sample)?;
        let Outcome { mut fitted, mut finding, likelihood, on_logarithms } =
            fit_method(plan, screened, &plane, progress.between(0.0, 0.9))?;
        fitted.parameters = settings.parameters.unwrap_or(fitted.parameters);
        let Judged { law, diagnostics, corrections, correction } =
            fitted.judge(settings, likelihood)?;

        let mut metrics = fitted.metrics()?;
        if let Some(spread) = likelihood.filter(Spread::varies) {
            let penalty = 2.0 * (fitted.parameters + 1) as f64;
            metrics.aic = Some(spread.deviance(&sample.u, &fitted.residuals) + penalty);
        }
        let means =
            Array1::from_shape_fn(sample.rows(), |row| law.mean(sample.u[row], sample.w.row(row)));
        let raw = Metrics::new(sample.y.view(), means.view(), fitted.parameters)?;
        metrics.mpe = raw.mpe;
        metrics.mpse = raw.mpse;

        let asymptote = recipe::asymptote(&law);
        let last = law.curve().strengths(sample.ends()[1]);
        if asymptote.is_some_and(|limit| last.iter().any(|&strength| strength > last[limit.rule])) {
            finding.notices.push(Notice::DistantAsymptote);
        }
        if fitted.parameters >= sample.rows() {
            let (parameters, rows) = (fitted.parameters, sample.rows());
            finding.notices.push(Notice::TooManyParameters { parameters, rows });
        }
        if settings.correction.is_none() && correction == Correction::Lognormal {
            finding
                .notices
                .extend(corrections.map(|all| Notice::WildSmearing { factor: all.smearing }));
        }
        if !sample.has_subjects && sample.units.count() > sample.sizes.len() {
            finding.notices.push(Notice::FewSizes);
        }
        finding.notices.extend(screened.notice.clone());
        Ok(Self {
            method: settings.method,
            recipe: settings.recipe(),
            rows: sample.rows(),
            distinct_sizes: sample.sizes.len(),
            subjects: sample.has_subjects.then(|| sample.units.count()),
            set_aside: set_aside(settings, screened, law.curve())?,
            phases: phases_of(&law, sample, &finding, &plane.line),
            verdict: finding.verdict,
            tests: finding.tests,
            breaks: finding.breaks,
            candidates: fitted.candidates(metrics.aic, &plane)?,
            line: plane.line,
            rules: recipe::rule_estimates(&law),
            on_logarithms,
            asymptote,
            law,
            metrics,
            correction,
            corrections,
            diagnostics,
            notices: finding.notices,
        })
    }
}

fn fit_method<'a>(
    plan: Plan,
    screened: &'a Screened,
    plane: &Plane,
    progress: Progress,
) -> Result<Outcome<'a>, Error> {
    let sample = screened.kept();
    if let Some(recipe) = plan.settings.recipe() {
        return fit_rules(plan.settings, recipe, sample, progress);
    }
    let mut finding = Finding::untested();
    let mut fitted = Fitted::straight(sample, plane);
    if plan.settings.method == Method::Huxley {
        fitted = Fitted::new(sample, huxley::power_law(sample, plane.slopes[0])?, Vec::new());
    } else if plan.settings.method == Method::Auto {
        finding.exponents = vec![plane.line.exponent];
        if let Some((curve, covariates)) = phases::find(screened, plan, &mut finding, progress)? {
            fitted = Fitted::new(sample, curve, covariates);
        }
    }
    Ok(Outcome { fitted, finding, likelihood: None, on_logarithms: None })
}

fn fit_rules<'a>(
    settings: &Allometry,
    Recipe { radius, consequents }: Recipe,
    sample: &'a Sample,
    progress: Progress,
) -> Result<Outcome<'a>, Error> {
    let rules = recipe::train(sample, radius, settings.seed, progress)?;
    let mut finding = Finding::untested();
    let crossings = recipe::crossings(&rules, sample.ends()).into_iter();
    finding.breaks = crossings
        .map(|u| Break { x: u.exp(), interval: None, change: None, least_change: None })
        .collect();
    finding.notices.push(Notice::UntestedBreaks);

    let mut curve = Curve::Pla { rules: rules.clone() };
    let mut on_logarithms = None;
    if settings.method == Method::Mpca {
        on_logarithms = Some(Fitted::new(sample, curve, Vec::new()).judge(settings, None)?.law);
        curve = Curve::Mpca { rules };
    }
    let by_likelihood = consequents != Consequents::Recursive;
    let mut likelihood = None;
    if by_likelihood || settings.method == Method::Mpca {
        let varying = consequents == Consequents::Heteroscedastic;
        let spread = recipe::maximize_likelihood(&mut curve, sample, varying)?;
        likelihood = by_likelihood.then_some(spread);
    }
    Ok(Outcome {
        fitted: Fitted::new(sample, curve, Vec::new()),
        finding,
        likelihood,
        on_logarithms,
    })
}

/// The rows that were not fitted, and what the same phases would be with them.
fn set_aside(
    settings: &Allometry,
    screened: &Screened,
    curve: &Curve,
) -> Result<Option<SetAside>, Error> {
    let all = &screened.all;
    if screened.kept().rows() == all.rows() {
        return Ok(None);
    }
    let (curve, covariates) = phases::refit(all, curve);
    Ok(Some(SetAside {
        outliers: screened.outliers(),
        coarse: screened.coarse_rows(),
        exponent: Plane::new(all)?.line.exponent,
        law: Fitted::new(all, curve, covariates).judge(settings, None)?.law,
    }))
}

fn phases_of(law: &Law, sample: &Sample, finding: &Finding, line: &Line) -> Vec<Phase> {
    let us = slice(&sample.u);
    let [first, last] = [0, sample.rows() - 1].map(|row| sample.x[row]);
    let edges: Vec<_> =
        [first].into_iter().chain(finding.breaks.iter().map(|at| at.x)).chain([last]).collect();
    let splits = finding.splits.clone().unwrap_or_else(|| {
        finding.breaks.iter().map(|at| us.partition_point(|&u| u <= at.x.ln())).collect()
    });
    let starts: Vec<_> = [0].into_iter().chain(splits).chain([us.len()]).collect();
    let phase = |index: usize| {
        let rows = &us[starts[index]..starts[index + 1]];
        let sizes = [edges[index], edges[index + 1]];
        let ends = sizes.map(f64::ln);
        let over = if rows.first() == rows.last() { &ends[..] } else { rows };
        // A raw-scale curve has no exponent where it is negative, so the whole line's stands in.
        let [exponent, level] = (law.line_over(over, finding.exponents.get(index).copied()))
            .unwrap_or([line.exponent, line.intercept]);
        Phase {
            sizes,
            rows: rows.len(),
            exponent,
            log_coefficient: level.value,
            log_coefficient_error: Some(level.error),
        }
    };
    (0..edges.len() - 1).map(phase).collect()
}
