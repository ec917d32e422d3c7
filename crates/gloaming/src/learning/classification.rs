//! Learning a column of classes.

use gloaming_kernel::Progress;
use gloaming_models::{self as models, ClassMetrics, Dataset, Learned, Outcomes};
use gloaming_table::Table;
use serde::{Deserialize, Serialize};

use super::table::Prepared;
use super::trial::Trial;
use crate::{Columns, Error, FitSettings, Lags, Learner, Notice};

/// A class is as good as never found if its recall is below this.
const LOW_RECALL: f64 = 0.2;
/// A notice names at most this many such classes.
const LISTED_CLASSES: usize = 3;

/// A classifier with its accuracy: all that is saved of a [`Classification`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NamedClassifier {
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
    /// What the classes' names stand for, if they came from a program and not from a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label_type: Option<LabelType>,
    /// How it does on the rows that it learned from.
    pub train: ClassMetrics,
    /// How it does on rows that it had not seen, if that was measured.
    pub validation: Option<ClassValidation>,
}

/// The type of the labels that a classifier was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LabelType {
    /// Text, even if it spells a number.
    Text,
    /// Whole numbers.
    Integer,
    /// Floating-point numbers.
    Float,
    /// True and false.
    Boolean,
}

/// What cross-validation found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClassValidation {
    /// The number of folds that the rows were dealt into.
    pub folds: usize,
    /// How the held-out rows were answered.
    pub metrics: ClassMetrics,
}

impl NamedClassifier {
    /// The name of what is predicted.
    pub fn target(&self) -> &str {
        self.model.target()
    }

    /// The classes' names, in the order of their numbers.
    pub fn classes(&self) -> Vec<&str> {
        self.model.classes().unwrap_or_default()
    }

    /// The held-out metrics, or else those of the training rows.
    pub fn metrics(&self) -> &ClassMetrics {
        self.validation.as_ref().map_or(&self.train, |validation| &validation.metrics)
    }

    /// The classes that are seldom or never found.
    fn missed_classes(&self) -> Vec<Notice> {
        let (classes, confusion) = (self.classes(), &self.metrics().confusion);
        let rows = |class| {
            (0..classes.len()).map(|predicted| confusion.count(class, predicted)).sum::<usize>()
        };
        let missed = |(class, name): (usize, &&str)| {
            confusion.recall(class).filter(|&recall| recall < LOW_RECALL)?;
            // At the second class's share, both classes are found about equally often.
            let threshold = (matches!(self.model, Learned::Scorecard(_)) && classes.len() == 2)
                .then(|| rows(1) as f64 / confusion.rows() as f64);
            Some(Notice::MissedClass {
                class: (*name).into(),
                found: confusion.count(class, class),
                rows: rows(class),
                threshold,
            })
        };
        classes.iter().enumerate().filter_map(missed).take(LISTED_CLASSES).collect()
    }
}

/// The outcome of learning to tell the classes in one column of a table from the others.
///
/// ```
/// use gloaming::{Classification, Columns, FitSettings, Learner, Progress, Table};
///
/// let table = Table::from_bytes(b"mass,bird\n9,wren\n10,wren\n8,wren\n7,wren\n90,thrush\n80,thrush\n85,thrush\n95,thrush\n")?;
/// let (columns, settings) = (Columns::default(), FitSettings::default());
/// let fit = Classification::new(&table, "bird", &columns, &[Learner::default()], &settings, Progress::NONE)?;
/// assert_eq!(fit.named.classes(), ["thrush", "wren"]);
/// assert_eq!(fit.named.train.confusion.accuracy(), 1.0);
/// # Ok::<(), gloaming::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Classification {
    /// The classifier, learned from all rows.
    pub named: NamedClassifier,
    /// The answers behind its held-out metrics.
    pub held_out: Option<Outcomes>,
    /// If several learners were compared: each one's name, and its held-out metrics or why it refused the
    /// data. The most accurate is first.
    pub comparison: Vec<(&'static str, Result<ClassMetrics, models::Error>)>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl Classification {
    /// Cross-validates each learner on the same folds, and lets the most accurate learn `target` from all rows
    /// that have it. Each text, or each number, in that column is a class.
    ///
    /// # Errors
    /// If a column is unknown or unusable, there are too few rows or too many classes, or every learner fails.
    pub fn new(
        table: &Table,
        target: &str,
        columns: &Columns,
        learners: &[Learner],
        settings: &FitSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        let Prepared { data, lags, notices, settings, .. } =
            Prepared::new(table, target, columns, settings, true)?;
        let mut fit = Self::of_dataset(&data, learners, &settings, progress)?;
        fit.named.skipped_rows = table.rows() - data.rows();
        fit.named.lags = lags;
        fit.notices.splice(..0, notices);
        Ok(fit)
    }

    /// As [`new`](Self::new), from a data set. Of the settings, only those of validation apply.
    ///
    /// # Errors
    /// If there is no learner, the target holds numbers, or every learner fails.
    pub fn of_dataset(
        data: &Dataset,
        learners: &[Learner],
        settings: &FitSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        if data.classes().is_none() {
            return Err(Error::OtherTarget {
                target: data.target_name().into(),
                expected: "classes",
            });
        }
        let Trial { learner, model, validated, comparison, mut notices } =
            Trial::run(data, learners, settings, progress)?;
        let named = NamedClassifier {
            learner: learner.name().into(),
            rows: data.rows(),
            skipped_rows: 0,
            lags: Lags::new(),
            label_type: None,
            train: Outcomes::of_model(&model, data)?.class_metrics(),
            validation: validated.as_ref().map(|found| ClassValidation {
                folds: found.validation.folds(),
                metrics: found.held_out.class_metrics(),
            }),
            model,
        };
        notices.extend(named.missed_classes());
        let comparison = comparison
            .into_iter()
            .map(|(name, outcome)| (name, outcome.map(|held_out| held_out.class_metrics())));
        Ok(Self {
            named,
            held_out: validated.map(|found| found.held_out),
            comparison: comparison.collect(),
            notices,
        })
    }
}
