//! Learning a column of numbers.

use gloaming_kernel::Progress;
use gloaming_models::{
    self as models, Band, Dataset, Granularity, Intervals, Learned, LinearRegression, Metrics,
    Outcomes,
};
use gloaming_table::Table;
use serde::{Deserialize, Serialize};

use super::table::Prepared;
use super::trial::{Trial, Validated};
use crate::{Columns, Error, FitSettings, Lags, Learner, Notice, series};

/// A learned model with its errors: all that is saved of a [`Fit`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NamedRegression {
    /// The [`Learner::name`].
    pub learner: String,
    /// The rows that it learned from.
    pub rows: usize,
    /// The rows that were left out for a missing value.
    pub skipped_rows: usize,
    /// The inputs that are read from earlier rows.
    #[serde(default, skip_serializing_if = "Lags::is_empty")]
    pub lags: Lags,
    /// The rules, in the columns' own names and units.
    pub model: Learned,
    /// The error on the rows that it learned from.
    pub train: Metrics,
    /// The error on rows that it had not seen, if that was measured.
    pub validation: Option<Validation>,
}

impl NamedRegression {
    /// The bounds that should hold a share `level` of new values.
    ///
    /// # Errors
    /// If no rows were held out, or too few for that level.
    pub fn band(&self, level: f64) -> Result<Band, Error> {
        Ok(self.validation.as_ref().ok_or(Error::NotValidated)?.intervals.at_level(level)?)
    }
}

/// What cross-validation found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Validation {
    /// The number of folds that the rows were dealt into.
    pub folds: usize,
    /// The number of rows that were held out and predicted.
    pub rows: usize,
    /// The learner's error on them.
    pub metrics: Metrics,
    /// Linear regression's error on the same folds, unless the table is too wide for it.
    pub linear: Option<Metrics>,
    /// For a series, the error of repeating the target's latest known value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub naive: Option<Metrics>,
    /// What intervals are made from.
    pub intervals: Intervals,
    /// For a series, how many times as large as at the first step errors were at the second, the third, ….
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub widening: Vec<f64>,
    /// For a granular model, how well its fuzzy answers held those rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub granularity: Option<Granularity>,
}

/// The outcome of learning one column of a table from others.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The model, learned from all rows.
    pub named: NamedRegression,
    /// The predictions behind its held-out error.
    pub held_out: Option<Outcomes>,
    /// If several learners were compared: each one's name, and its held-out error or why it refused
    /// the data. The best is first.
    pub comparison: Vec<(&'static str, Result<Metrics, models::Error>)>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl Fit {
    /// Cross-validates each learner on the same folds, and lets the best learn `target` from all rows that
    /// have it.
    ///
    /// # Errors
    /// If a column is unknown or unusable, there are too few rows, or every learner fails.
    pub fn new(
        table: &Table,
        target: &str,
        columns: &Columns,
        learners: &[Learner],
        settings: &FitSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        let Prepared { data, rows, lags, notices, settings } =
            Prepared::new(table, target, columns, settings, false)?;
        let mut fit = Self::of_series(&data, (&rows, lags), learners, &settings, progress)?;
        fit.named.skipped_rows = table.rows() - data.rows();
        fit.notices.splice(..0, notices);
        Ok(fit)
    }

    /// As [`new`](Self::new), from a data set. Of the settings, only those of validation apply.
    ///
    /// # Errors
    /// If there is no learner, the target holds classes, or every learner fails.
    pub fn of_dataset(
        data: &Dataset,
        learners: &[Learner],
        settings: &FitSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        Self::of_series(data, (&[], Lags::new()), learners, settings, progress)
    }

    /// With any lags, `times` holds each row's step.
    fn of_series(
        data: &Dataset,
        (times, lags): (&[usize], Lags),
        learners: &[Learner],
        settings: &FitSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        if data.classes().is_some() {
            return Err(Error::OtherTarget {
                target: data.target_name().into(),
                expected: "numbers",
            });
        }
        let Trial { learner, model, validated, comparison, notices } =
            Trial::run(data, learners, settings, progress)?;
        let validate = |Validated { validation, folds, held_out }: &Validated| {
            let metrics = held_out.metrics()?;
            let intervals =
                Intervals::new(held_out.observed.view(), held_out.predictions.values.view())?;
            let linear = match learner {
                Learner::Linear => Ok(metrics),
                _ => validation
                    .run(&LinearRegression, data, Progress::NONE)
                    .and_then(|line| line.metrics()),
            };
            Ok::<_, Error>(Validation {
                folds: validation.folds(),
                rows: held_out.rows.len(),
                metrics,
                linear: linear.ok(),
                naive: series::naive_error(data, &lags, held_out)?,
                widening: series::widening(data, times, &lags, folds, &intervals),
                intervals,
                granularity: held_out.granularity(),
            })
        };
        let named = NamedRegression {
            learner: learner.name().into(),
            rows: data.rows(),
            skipped_rows: 0,
            train: Outcomes::of_model(&model, data)?.metrics()?,
            validation: validated.as_ref().map(validate).transpose()?,
            lags,
            model,
        };
        let comparison = comparison
            .into_iter()
            .map(|(name, outcome)| (name, outcome.and_then(|held_out| held_out.metrics())));
        Ok(Self {
            named,
            held_out: validated.map(|validated| validated.held_out),
            comparison: comparison.collect(),
            notices,
        })
    }
}
