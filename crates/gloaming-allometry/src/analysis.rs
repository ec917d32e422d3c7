//! The result of an analysis.

mod build;
mod fitted;

use serde::{Deserialize, Serialize};

pub(crate) use self::build::Plan;
use crate::{
    Asymptote, Correction, Corrections, Diagnostics, Estimate, Law, Line, Method, Metrics, Notice,
    Recipe, RuleEstimate, SetAside,
};

/// Whether growth changes phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// No break was detected, or none that survives every innocent reading.
    Line,
    /// The exponent changes, but a smooth curve fits as well as a break. The two phases only
    /// describe the bend.
    Bend,
    /// The exponent changes more abruptly than a smooth curve can follow.
    Threshold,
    /// No claim is made about phases: the data cannot bear a test, the method has none, or one phase
    /// was asked of data that bend.
    Untested,
}

impl Verdict {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Bend => "bend",
            Self::Threshold => "threshold",
            Self::Untested => "untested",
        }
    }
}

/// An innocent reading of the data, under which an apparent break is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Explanation {
    /// Size is measured with error, which flattens a line at the ends of the data.
    SizeError,
    /// Sizes were rounded down or up.
    RoundedSize,
    /// The trait was rounded, which distorts its smallest values.
    RoundedTrait,
    /// A few rows are gross errors.
    Outliers,
    /// Rows with one [label](crate::SharedResiduals) share their residuals.
    SharedResiduals,
    /// Among so many groups, one may seem to break by chance.
    ManyGroups,
}

/// A stretch of sizes between breaks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Phase {
    /// Its smallest and largest size.
    pub sizes: [f64; 2],
    /// Its number of rows.
    pub rows: usize,
    /// The least-squares slope of the fitted curve over those rows, on log-log axes.
    pub exponent: Estimate,
    /// `ln β` of the power law `y = β x^exponent` that goes with that slope, with no correction.
    pub log_coefficient: f64,
    /// Its standard error. Models saved in format 1 have none.
    #[serde(default)]
    pub log_coefficient_error: Option<f64>,
}

impl Phase {
    /// `β`, unless it is too large or too small for a number. Its logarithm never is.
    pub fn coefficient(&self) -> Option<f64> {
        Some(self.log_coefficient.exp()).filter(|coefficient| coefficient.is_normal())
    }

    /// The interval of `β`, likewise.
    pub fn coefficient_interval(&self) -> Option<[f64; 2]> {
        let interval = self.log_coefficient_interval()?.map(f64::exp);
        interval.iter().all(|end| end.is_normal()).then_some(interval)
    }

    /// The interval of `ln β`.
    pub fn log_coefficient_interval(&self) -> Option<[f64; 2]> {
        let error = self.log_coefficient_error?;
        Some(Estimate { value: self.log_coefficient, error, df: self.exponent.df }.interval())
    }
}

/// Where one phase gives way to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Break {
    /// The size.
    pub x: f64,
    /// Its interval, which stays inside the data. The TSK methods give none.
    pub interval: Option<[f64; 2]>,
    /// The next phase's exponent less this one's. The TSK methods give none.
    pub change: Option<Estimate>,
    /// The bound on the change that the test sets, where that estimate's own interval holds zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub least_change: Option<f64>,
}

impl Break {
    /// The interval of the change, which agrees with the test that found the break.
    pub fn change_interval(&self) -> Option<[f64; 2]> {
        let change = self.change?;
        let mut interval = change.interval();
        if let Some(least) = self.least_change {
            interval[usize::from(change.value < 0.0)] = least;
        }
        Some(interval)
    }
}

/// The p-values behind a verdict; `None` for a test that was not made. Each is the largest over the
/// innocent readings that were tried, which stop at the first that is not significant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BreakTests {
    /// Of a break, against one straight line.
    pub against_line: Option<f64>,
    /// Of a break, against a smooth (quadratic) curve.
    pub against_curve: Option<f64>,
    /// Of each further break, against the phases before it.
    pub further: Vec<f64>,
    /// Of a break against a line, with all rows taken as they were recorded.
    #[serde(default)]
    pub as_recorded: Option<f64>,
    /// Why no break is reported, although the rows as recorded seem to have one.
    #[serde(default)]
    pub explained_by: Option<Explanation>,
}

/// One of the models that an analysis compares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Candidate {
    /// What it is.
    pub name: String,
    /// Its number of parameters.
    pub parameters: usize,
    /// Its AIC as a model of `y` itself. A fit to logarithms has the Jacobian `2 Σ ln y` added, so that
    /// all are on one scale. An exact fit has none.
    pub aic: Option<f64>,
}

/// All that was found about a trait against size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Analysis {
    /// The method.
    pub method: Method,
    /// Its settings, if it is a TSK method.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<Recipe>,
    /// The number of rows that were fitted.
    pub rows: usize,
    /// The number of distinct sizes among them.
    pub distinct_sizes: usize,
    /// The number of subjects among them, if subjects were given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subjects: Option<usize>,
    /// The other rows, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<SetAside>,
    /// Whether growth changes phase.
    pub verdict: Verdict,
    /// The tests behind the verdict.
    pub tests: BreakTests,
    /// The phases, in order of size.
    pub phases: Vec<Phase>,
    /// The breaks between them.
    pub breaks: Vec<Break>,
    /// One power law through all rows, whatever the verdict.
    pub line: Line,
    /// The fitted curve, which predicts.
    pub law: Law,
    /// The rules of the TSK methods.
    pub rules: Vec<RuleEstimate>,
    /// For TSK-MPCA, the TSK-PLA fit whose terms it shares.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_logarithms: Option<Law>,
    /// The limit of TSK-PLA.
    pub asymptote: Option<Asymptote>,
    /// MPE and MPSE are those of the predictions in original units, since on logarithms they would
    /// change with the units. The others are in the scale of the fit.
    pub metrics: Metrics,
    /// The correction that the predictions use, if the fit is to logarithms.
    pub correction: Correction,
    /// All the correction factors, for a fit to logarithms.
    pub corrections: Option<Corrections>,
    /// Tests of the residuals, in the scale of the fit.
    pub diagnostics: Diagnostics,
    /// The fitted model first, then the simple alternatives.
    pub candidates: Vec<Candidate>,
    /// What the user should know. Notices are not saved.
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl Analysis {
    /// The number of rows that were not fitted.
    pub fn rows_set_aside(&self) -> usize {
        self.set_aside.as_ref().map_or(0, SetAside::rows)
    }
}
