//! The TSK methods of Echavarría-Heras and others (2020): subtractive clustering and hybrid training.

mod rules;

use gloaming_kernel::Progress;
use gloaming_models::{Anfis, Dataset, Learn, Start};
use gloaming_solve::least_squares;
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

pub use self::rules::Rule;
pub(crate) use self::rules::{Term, crossings, strengths};
use crate::sample::{Sample, is_exact};
use crate::{Curve, Error, Estimate, Law, Spread};

/// The settings with which a TSK method was fitted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// The radius of the subtractive clustering.
    pub radius: f64,
    /// How the rules' lines were estimated.
    pub consequents: Consequents,
}

/// How the lines of the rules are estimated, once their terms are trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Consequents {
    /// By least squares, which is where the recursive least squares of training ends.
    #[default]
    Recursive,
    /// By maximum likelihood, with constant variance.
    Likelihood,
    /// By maximum likelihood, with a [`Spread`] that changes with size.
    Heteroscedastic,
}

/// A rule with the errors of its line, given its term.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RuleEstimate {
    /// The size at the centre of its term.
    pub center: f64,
    /// The width of its term, in units of `ln x`.
    pub width: f64,
    /// The constant of its line.
    pub intercept: Estimate,
    /// The slope of its line.
    pub slope: Estimate,
}

/// The power law `y = coefficient x^exponent` that TSK-PLA tends to as size grows without limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Asymptote {
    /// The position of the widest rule, which wins in the end.
    pub rule: usize,
    /// The logarithm of the coefficient, with the correction for bias.
    pub log_coefficient: f64,
    /// The exponent.
    pub exponent: f64,
}

/// The rules of TSK-PLA. TSK-MPCA takes their terms: terms that are tuned on the raw scale follow the
/// few largest rows, and their lines mean nothing.
pub(crate) fn train(
    sample: &Sample,
    radius: f64,
    seed: u64,
    progress: Progress,
) -> Result<Vec<Rule>, Error> {
    let anfis = Anfis::new().start(Start::Subtractive { radius }).unscaled().seed(seed);
    let u = sample.u.view().insert_axis(Axis(1));
    let model = anfis.learn(&Dataset::of_arrays(u, sample.v.view())?, progress)?;
    let system = model.rules();
    let [low, high] = sample.ends();
    let rule = |rule: &gloaming_inference::Rule| {
        // A lone rule has no condition, and any term will do.
        let term = rule.when.first().map(|when| system.inputs()[0].terms[when.term].set.shape());
        let (center, width) = match term {
            Some(&gloaming_inference::Shape::Gaussian { center, width }) => (center, width),
            _ => (low.midpoint(high), high - low),
        };
        let line = rule.then[0].linear().expect("ANFIS concludes functions");
        Rule { center, width, intercept: line.constant, slope: line.slopes[0] }
    };
    let mut rules: Vec<_> = system.rules().iter().map(rule).collect();
    rules.sort_by(|a, b| a.center.total_cmp(&b.center));
    Ok(rules)
}

/// Estimates the lines again by maximum likelihood, with the terms held still, and gives the spread.
pub(crate) fn maximize_likelihood(
    curve: &mut Curve,
    sample: &Sample,
    varying: bool,
) -> Result<Spread, Error> {
    const MAX_ROUNDS: usize = 50;
    let (logarithmic, mut gradient) = (curve.is_logarithmic(), Vec::new());
    let observed = if logarithmic { &sample.v } else { &sample.y };
    let mut design = Array2::zeros((sample.rows(), 2 * curve.rules().len()));
    for (mut row, &u) in design.rows_mut().into_iter().zip(&sample.u) {
        curve.gradient(u, &mut gradient);
        row.assign(&ndarray::aview1(&gradient));
    }
    let lengths =
        design.map_axis(Axis(0), |column| column.dot(&column).sqrt().max(f64::MIN_POSITIVE));
    design /= &lengths;
    let solve = |weights: Array1<f64>| {
        let weighted = &design * &weights.view().insert_axis(Axis(1));
        let coefficients =
            least_squares(weighted.view(), (observed * weights).view())?.coefficients;
        Ok::<_, Error>((observed - design.dot(&coefficients), coefficients))
    };

    let (mut residuals, mut coefficients) = solve(Array1::ones(sample.rows()))?;
    let deviation = (residuals.dot(&residuals) / sample.rows() as f64).sqrt();
    let mut spread = Spread::constant(sample, deviation, logarithmic);
    for _ in 0..if varying && !is_exact(&residuals, observed) { MAX_ROUNDS } else { 0 } {
        let before = spread.deviance(&sample.u, &residuals);
        spread = spread.fitted(&sample.u, &residuals)?;
        (residuals, coefficients) = solve(sample.u.mapv(|u| deviation / spread.at(u)))?;
        if before - spread.deviance(&sample.u, &residuals) < 1e-8 {
            break;
        }
    }
    if let Curve::Pla { rules } | Curve::Mpca { rules } = curve {
        for (rule, line) in rules.iter_mut().zip((coefficients / lengths).exact_chunks(2)) {
            (rule.intercept, rule.slope) = (line[0], line[1]);
        }
    }
    Ok(spread)
}

pub(crate) fn rule_estimates(law: &Law) -> Vec<RuleEstimate> {
    let rules = law.curve().rules();
    let rule = |(index, rule): (usize, &Rule)| RuleEstimate {
        center: rule.center.exp(),
        width: rule.width,
        intercept: law.parameter(2 * index, rule.intercept),
        slope: law.parameter(2 * index + 1, rule.slope),
    };
    rules.iter().enumerate().map(rule).collect()
}

pub(crate) fn asymptote(law: &Law) -> Option<Asymptote> {
    let Curve::Pla { rules } = law.curve() else { return None };
    // Of equal widths the last wins, which has the largest centre.
    let (rule, widest) = rules.iter().enumerate().max_by(|a, b| a.1.width.total_cmp(&b.1.width))?;
    Some(Asymptote {
        rule,
        log_coefficient: widest.intercept + law.correction().ln(),
        exponent: widest.slope,
    })
}
