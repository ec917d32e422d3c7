//! Learning a column of classes.

use gloaming_kernel::{Progress, check};
use gloaming_models::{Classifier, Confusion, CrossValidation, Vsr};
use gloaming_table::Table;
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::columns::{Values, levels};
use crate::dataset::{Column, Selection};
use crate::{Columns, Error, Examples, FitSettings, Lags, Notice};

/// A classifier with its accuracy: all that is saved of a [`Classification`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NamedClassifier {
    /// The rows that it learned from.
    pub rows: usize,
    /// The rows that were left out for a missing value.
    pub skipped_rows: usize,
    /// The inputs that are read from earlier rows.
    #[serde(default, skip_serializing_if = "Lags::is_empty")]
    pub lags: Lags,
    /// The rules, in the columns' own names and units.
    pub model: Classifier,
    /// Its answers for the rows that it learned from.
    pub train: Confusion,
    /// The number of folds, and the answers for rows that it had not seen, if that was measured.
    pub validation: Option<(usize, Confusion)>,
}

impl NamedClassifier {
    /// The name of what is predicted.
    pub fn target(&self) -> &str {
        self.model.rules().outputs().first().map_or("", |output| &output.name.column)
    }

    /// The classes' names, in the order of their numbers.
    pub fn classes(&self) -> Vec<&str> {
        let outputs = self.model.rules().outputs().iter();
        outputs.map(|output| output.name.level.as_deref().unwrap_or_default()).collect()
    }
}

/// The outcome of learning to tell the classes in one column of a table from the others.
///
/// ```
/// use gloaming::{Classification, Columns, FitSettings, Progress, Table, models::Vsr};
///
/// let table = Table::from_bytes(b"mass,bird\n9,wren\n10,wren\n8,wren\n90,thrush\n80,thrush\n85,thrush\n")?;
/// let (columns, settings) = (Columns::default(), FitSettings::default());
/// let fit = Classification::new(&table, "bird", &columns, &Vsr::new(), &settings, Progress::NONE)?;
/// assert_eq!(fit.named.classes(), ["thrush", "wren"]);
/// assert_eq!(fit.named.train.accuracy(), 1.0);
/// # Ok::<(), gloaming::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Classification {
    /// The classifier, learned from all complete rows.
    pub named: NamedClassifier,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl Classification {
    /// Learns `target` from the complete rows, and cross-validates the learner. Each text, or each
    /// number, in that column is a class.
    ///
    /// # Errors
    /// If a column is unknown or unusable, there are too few rows or too many classes, or the learner
    /// fails.
    pub fn new(
        table: &Table,
        target: &str,
        columns: &Columns,
        learner: &Vsr,
        settings: &FitSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        let selection = Selection::lagged(table, columns, target, &settings.lags)?;
        let (target, inputs) = selection.columns.split_last().ok_or(Error::NoInputs)?;
        let (inputs, x) = selection.array(inputs)?;
        let (classes, y) = numbered(target, &selection.rows)?;
        if classes.len() == y.len() && y.len() > 2 {
            return Err(Error::NoClasses(target.name.clone()));
        }
        let examples = Examples { x: x.view(), y: y.view(), inputs, target: target.name.clone() };

        let validation = Some(settings.validation(y.len()));
        let mut fit = Self::of_examples(examples, classes, learner, validation, progress)?;
        fit.named.skipped_rows = table.rows() - y.len();
        fit.named.lags = selection.lags;
        fit.notices.splice(..0, selection.notices);
        Ok(fit)
    }

    /// As [`new`](Self::new), from arrays whose targets are positions among `classes`.
    ///
    /// # Errors
    /// If the arrays are mismatched or not finite, or the learner fails.
    pub fn of_examples(
        Examples { x, y, inputs, target }: Examples<usize>,
        classes: Vec<String>,
        learner: &Vsr,
        validation: Option<CrossValidation>,
        progress: Progress,
    ) -> Result<Self, Error> {
        check::count("classes", x.nrows(), y.len())?;
        let folds = validation.map(|folds| folds.splits(x.nrows())).transpose()?;
        let own_part = 1.0 / (1 + folds.map_or(0, |folds| folds.len())) as f64;
        let model = learner.fit_classes_with_progress(x, y, progress.between(0.0, own_part))?;
        let validate = |folds: CrossValidation| {
            let confusion = folds.run_classes_with_progress(
                x,
                y,
                progress.between(own_part, 1.0),
                |x, y, own| learner.fit_classes_with_progress(x, y, own),
            );
            confusion.map(|confusion| (folds.folds(), confusion))
        };
        let named = NamedClassifier {
            rows: x.nrows(),
            skipped_rows: 0,
            lags: Lags::new(),
            train: Confusion::new(y, model.predict(x)?.classes.view())?,
            validation: validation.map(validate).transpose()?,
            model: model.named(inputs.clone(), &target, classes)?,
        };
        Ok(Self { notices: Notice::of_learner(named.model.notices(), &inputs), named })
    }
}

/// The classes in order, and each row's position among them.
fn numbered(target: &Column, rows: &[usize]) -> Result<(Vec<String>, Array1<usize>), Error> {
    match &target.values {
        Values::Levels(texts) => {
            let classes = levels(&target.name, texts, rows, Vsr::MAX_CLASSES)?;
            let number = |text: &String| classes.partition_point(|class| class < text);
            let y = rows.iter().flat_map(|&row| &texts[row]).map(number).collect();
            Ok((classes, y))
        }
        Values::Numbers(numbers) => {
            // Adding 0 makes one class of 0 and -0.
            let mut classes: Vec<_> = rows.iter().map(|&row| numbers[row] + 0.0).collect();
            classes.sort_unstable_by(f64::total_cmp);
            classes.dedup();
            let (levels, limit) = (classes.len(), Vsr::MAX_CLASSES);
            if levels > limit {
                return Err(Error::TooManyLevels { column: target.name.clone(), levels, limit });
            }
            let y = rows.iter().map(|&row| classes.partition_point(|&own| own < numbers[row]));
            Ok((classes.iter().map(f64::to_string).collect(), y.collect()))
        }
    }
}
