//! The rows that a learner sees.

mod copies;
pub(crate) mod encoding;
mod inputs;

use std::borrow::Cow;
use std::sync::OnceLock;

use gloaming_kernel::{SettingError, check};
use ndarray::{Array1, ArrayView1, ArrayView2};

pub use self::inputs::{Column, Inputs, Levels, Source, Values};
use crate::Error;

/// Named columns of numbers and text, with gaps, and the target that is to be learned from them.
///
/// It borrows its numbers, so a bare array becomes one without a copy.
///
/// ```
/// use gloaming_models::{Column, Dataset, Inputs, Learn, LinearRegression, Predict, Progress};
///
/// let age = [1.0, 2.0, 3.0, f64::NAN, 1.0, 3.0];
/// let sex = ["F", "F", "F", "M", "M", "M"].map(Some);
/// let inputs = Inputs::new(vec![Column::numbers("age", &age), Column::texts("sex", sex)])?;
/// let data = Dataset::new(inputs, Column::numbers("size", &[2.0, 4.0, 6.0, 14.0, 12.0, 16.0]))?;
///
/// let model = LinearRegression.learn(&data, Progress::NONE)?;
/// assert!(model.rules().to_string().ends_with(" + 2·age + 10·(sex is M)\n"));
/// assert!((model.predict_inputs(data.inputs())?.values[3] - 14.0).abs() < 1e-9);
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    inputs: Inputs<'a>,
    has_gaps: bool,
    target_name: String,
    /// Each row's number, or its position among the classes.
    target: inputs::Numbers<'a>,
    classes: Option<Vec<String>>,
    weights: Option<Vec<f64>>,
    subjects: Option<Vec<u32>>,
    series: Option<Series>,
    /// For each row, the first row that it is a copy of; none if no row is a copy.
    originals: OnceLock<Option<Vec<usize>>>,
}

/// What a learner needs to know of rows that are the steps of a series, oldest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Series {
    /// How many steps ahead each row forecasts.
    pub horizon: usize,
    /// The inputs that hold the target's earlier values, the latest first.
    pub past: Vec<usize>,
}

impl<'a> Dataset<'a> {
    /// The most classes of a target.
    pub const MAX_CLASSES: usize = 100;

    /// Joins inputs with a target: of numbers to predict, or of text, whose levels are classes.
    ///
    /// # Errors
    /// If there are no rows, the lengths differ, an input is infinite, a target is missing or infinite, or
    /// there are more than [`MAX_CLASSES`](Self::MAX_CLASSES).
    pub fn new(inputs: Inputs<'a>, target: Column<'a>) -> Result<Self, Error> {
        let has_gaps = inputs.check()?;
        let (values, classes) = match target.values {
            Values::Numbers(numbers) => (numbers, None),
            Values::Levels(levels) => {
                let position = |row| levels.get(row).map_or(f64::NAN, |code| code as f64);
                (Array1::from_shape_fn(levels.codes.len(), position).into(), Some(levels.names))
            }
        };
        check_target(inputs.rows(), values.view())?;
        check_classes(classes.as_ref().map_or(0, Vec::len))?;
        Ok(Self {
            inputs,
            has_gaps,
            target_name: target.name,
            target: values,
            classes,
            weights: None,
            subjects: None,
            series: None,
            originals: OnceLock::new(),
        })
    }

    /// The columns of `x`, called `x1`, `x2`, … and with NaN for a gap, and the numbers `y`.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_arrays(x: ArrayView2<'a, f64>, y: ArrayView1<'a, f64>) -> Result<Self, Error> {
        Self::new(x.into(), Column::numbers("y", y))
    }

    /// The same for classes, which are numbered from 0.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_classes(x: ArrayView2<'a, f64>, classes: ArrayView1<usize>) -> Result<Self, Error> {
        let count = classes.iter().max().map_or(0, |highest| highest.saturating_add(1));
        check_classes(count)?;
        let names = (0..count).map(|class| class.to_string()).collect();
        let levels = Levels::new(names, classes.iter().map(|&class| class as u32).collect())?;
        Self::new(x.into(), Column::levels("y", levels))
    }

    /// Lets each row count in proportion to its weight. Only the weights' ratios matter.
    ///
    /// # Errors
    /// Unless there is one for each row, each is finite and not negative, and some are above 0.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self, Error> {
        check::count("weights", self.rows(), weights.len())?;
        if let Some(row) = weights.iter().position(|&w| !(w >= 0.0 && check::is_usable(w))) {
            return Err(Error::Weight { row, value: weights[row] });
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::ZeroWeights);
        }
        Ok(Self { weights: Some(weights), ..self })
    }

    /// Tells which rows come from one patient, machine or site. They stay on one side of every split, and
    /// together count as less evidence than so many separate rows. A row without a subject is its own.
    ///
    /// # Errors
    /// Unless there is one for each row.
    pub fn with_subjects(self, subjects: Levels) -> Result<Self, Error> {
        check::count("subjects", self.rows(), subjects.codes.len())?;
        let subject = |row| subjects.get(row).unwrap_or(subjects.names.len() + row) as u32;
        Ok(Self { subjects: Some((0..self.rows()).map(subject).collect()), ..self })
    }

    /// Takes the rows as the steps of a series, oldest first, each forecast from `horizon` steps before.
    /// No split then learns from its future. `past` names the target's own lags, the latest first.
    #[must_use]
    pub fn into_series(self, horizon: usize, past: &[&str]) -> Self {
        let past = past.iter().filter_map(|name| self.inputs.position(name)).collect();
        let series = Some(Series { horizon: horizon.max(1), past });
        // A series may well repeat itself.
        Self { series, originals: OnceLock::from(None), ..self }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.inputs.rows()
    }

    /// The inputs.
    pub fn inputs(&self) -> &Inputs<'a> {
        &self.inputs
    }

    /// The name of what is predicted.
    pub fn target_name(&self) -> &str {
        &self.target_name
    }

    /// Each row's number, or its position among the [`classes`](Self::classes).
    pub fn target(&self) -> ArrayView1<'_, f64> {
        self.target.view()
    }

    /// The names of the classes; none if the target is a number.
    pub fn classes(&self) -> Option<&[String]> {
        self.classes.as_deref()
    }

    /// Each row's weight; none if all count alike.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// Some of the rows. Their inputs are not copied.
    ///
    /// # Panics
    /// If a row does not exist.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        // Whether repeats are copies is judged best on all the rows.
        let originals = match self.originals.get() {
            Some(Some(originals)) => Some(copies::firsts(&pick(originals, rows))).into(),
            Some(None) => None.into(),
            None => OnceLock::new(),
        };
        Self {
            inputs: self.inputs.select(rows),
            has_gaps: self.has_gaps,
            target_name: self.target_name.clone(),
            target: rows.iter().map(|&row| self.target[row]).collect::<Array1<_>>().into(),
            classes: self.classes.clone(),
            weights: self.weights.as_deref().map(|weights| pick(weights, rows)),
            subjects: self.subjects.as_deref().map(|subjects| pick(subjects, rows)),
            series: self.series.clone(),
            originals,
        }
    }

    /// How many rows are copies of an earlier one. Rows of a few discrete columns that repeat by chance
    /// are not.
    pub fn copies(&self) -> usize {
        let originals = self.originals().unwrap_or_default();
        originals.iter().enumerate().filter(|&(row, &original)| row != original).count()
    }

    fn originals(&self) -> Option<&[usize]> {
        self.originals.get_or_init(|| copies::originals(self)).as_deref()
    }

    /// For each row, the first row of its subject or of its copies; none if every row stands alone.
    pub(crate) fn groups(&self) -> Option<Vec<usize>> {
        match (&self.subjects, self.originals()) {
            (Some(subjects), Some(originals)) => Some(copies::joined(subjects, originals)),
            (Some(subjects), None) => Some(copies::firsts(subjects)),
            (None, originals) => originals.map(<[_]>::to_vec),
        }
    }

    /// The rows that count, with copies merged into one row of their joint weight, so that a learner does
    /// not take them for further evidence.
    pub(crate) fn distinct(&self) -> Cow<'_, Self> {
        let has_zero = self.weights().is_some_and(|weights| weights.contains(&0.0));
        if self.originals().is_none() && !has_zero {
            return Cow::Borrowed(self);
        }
        let mut weights = vec![0.0; self.rows()];
        for row in 0..self.rows() {
            weights[self.originals().map_or(row, |originals| originals[row])] += self.weight(row);
        }
        let rows: Vec<_> = (0..self.rows()).filter(|&row| weights[row] > 0.0).collect();
        weights.retain(|&weight| weight > 0.0);
        let weights = weights.iter().any(|&weight| weight != weights[0]).then_some(weights);
        Cow::Owned(Self { weights, originals: None.into(), ..self.select(&rows) })
    }

    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights().map_or(1.0, |weights| weights[row])
    }

    /// How many independent rows of equal weight would tell as much: Kish's effective size, over the
    /// design effect of the subjects.
    pub(crate) fn effective_rows(&self) -> f64 {
        let rows = self.weights().map_or(self.rows() as f64, |weights| {
            let largest = weights.iter().copied().fold(0.0, f64::max);
            let sum =
                |power| weights.iter().map(|weight| (weight / largest).powi(power)).sum::<f64>();
            sum(1).powi(2) / sum(2)
        });
        let effect = |subjects| copies::design_effect(subjects, self.target());
        (rows / self.subjects.as_deref().map_or(1.0, effect)).max(1.0)
    }

    /// The inputs, if they are a whole array that needs no encoding.
    pub(crate) fn complete_array(&self) -> Option<ArrayView2<'a, f64>> {
        self.inputs.as_array().filter(|_| !self.has_gaps)
    }

    pub(crate) fn series(&self) -> Option<&Series> {
        self.series.as_ref()
    }

    /// The same rows with other inputs.
    ///
    /// # Errors
    /// If their number differs, or an input is infinite.
    pub fn with_inputs<'b>(&'b self, inputs: Inputs<'b>) -> Result<Dataset<'b>, Error> {
        check::count("rows", self.rows(), inputs.rows())?;
        Ok(Dataset {
            has_gaps: inputs.check()?,
            inputs,
            originals: OnceLock::new(),
            ..self.clone()
        })
    }

    /// The same rows with other numbers to predict.
    pub(crate) fn with_target(&self, target: Array1<f64>) -> Self {
        Self { target: target.into(), classes: None, ..self.clone() }
    }

    pub(crate) fn refuse_weights(&self, learner: &str) -> Result<(), Error> {
        if self.weights.is_none() {
            return Ok(());
        }
        Err(SettingError::Inapplicable { setting: "weights".into(), method: learner.into() }.into())
    }

    pub(crate) fn refuse_classes(&self, learner: &'static str) -> Result<(), Error> {
        if self.classes.is_none() {
            return Ok(());
        }
        Err(Error::NeedsNumbers { learner, target: self.target_name.clone() })
    }
}

/// Checks that there is a finite target for each of `rows` rows.
pub(crate) fn check_target(rows: usize, y: ArrayView1<f64>) -> Result<(), Error> {
    check::count("target values", rows, y.len())?;
    match y.iter().position(|&value| !check::is_usable(value)) {
        Some(row) => Err(Error::Target { row, value: y[row] }),
        None => Ok(()),
    }
}

fn check_classes(classes: usize) -> Result<(), Error> {
    if classes > Dataset::MAX_CLASSES {
        return Err(Error::TooManyClasses { classes, limit: Dataset::MAX_CLASSES });
    }
    Ok(())
}
