//! The paper's recipe: subtractive clustering and hybrid training.

use gloaming_kernel::Progress;
use gloaming_models::{Anfis, Start};
use gloaming_solve::least_squares;
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use crate::sample::{Sample, is_exact};
use crate::{Curve, Error, Estimate, Law, Rule, Spread};

/// How the lines of the paper's rules are estimated, once their terms are trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consequents {
    /// By recursive least squares, as in training.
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
pub struct Asymptote {
    /// The position of the widest rule, which wins in the end.
    pub rule: usize,
    /// The logarithm of the coefficient, with the correction for bias.
    pub log_coefficient: f64,
    /// The exponent.
    pub exponent: f64,
}

pub(crate) fn train(
    sample: &Sample,
    radius: f64,
    logarithmic: bool,
    seed: u64,
    progress: Progress,
) -> Result<Curve, Error> {
    let anfis = Anfis::new().start(Start::Subtractive { radius }).unscaled().seed(seed);
    let mut rules: Vec<_> = if logarithmic {
        let model = anfis.fit_with_progress(
            sample.u.view().insert_axis(Axis(1)),
            sample.v.view(),
            progress,
        )?;
        let (system, [low, high]) = (model.rules(), sample.ends());
        let rule = |rule: &gloaming_inference::Rule| {
            // A lone rule has no condition, and any term will do.
            let (center, width) =
                match rule.when.first().map(|when| system.inputs()[0].terms[when.term].set.shape())
                {
                    Some(&gloaming_inference::Shape::Gaussian { center, width }) => (center, width),
                    _ => (low.midpoint(high), high - low),
                };
            let line = rule.then[0].linear().expect("ANFIS concludes functions");
            Rule { center, width, intercept: line.constant, slope: line.slopes[0] }
        };
        system.rules().iter().map(rule).collect()
    } else {
        let rules = anfis.fit_log_normal(sample.x.view(), sample.y.view(), progress)?;
        rules
            .rows()
            .into_iter()
            .map(|r| Rule { center: r[0], width: r[1], intercept: r[2], slope: r[3] })
            .collect()
    };
    rules.sort_by(|a, b| a.center.total_cmp(&b.center));
    Ok(if logarithmic { Curve::Pla { rules } } else { Curve::Mpca { rules } })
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

/// Where, inside the data, two rules are equally strong and no other is stronger; ascending.
pub(crate) fn crossings(rules: &[Rule], [low, high]: [f64; 2]) -> Vec<f64> {
    let mut crossings = Vec::new();
    for (i, a) in rules.iter().enumerate() {
        for b in &rules[..i] {
            let roots = [1.0, -1.0]
                .map(|s| (a.center * b.width + s * b.center * a.width) / (b.width + s * a.width));
            let on_top = |u: f64| {
                rules.iter().all(|other| other.distance(u) >= a.distance(u) * (1.0 - 1e-9))
            };
            crossings.extend(roots.into_iter().filter(|&u| low < u && u < high && on_top(u)));
        }
    }
    crossings.sort_by(f64::total_cmp);
    crossings.dedup();
    crossings
}

pub(crate) fn rule_estimates(law: &Law) -> Vec<RuleEstimate> {
    let rules = law.curve().rules();
    let estimate = |value, parameter| {
        let gradient: Vec<_> =
            (0..2 * rules.len()).map(|other| f64::from(other == parameter)).collect();
        law.estimate(value, &gradient)
    };
    let rule = |(index, rule): (usize, &Rule)| RuleEstimate {
        center: rule.center.exp(),
        width: rule.width,
        intercept: estimate(rule.intercept, 2 * index),
        slope: estimate(rule.slope, 2 * index + 1),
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
