//! How a learner does on rows that it has not seen.

pub(crate) mod classes;
pub(crate) mod folds;
pub(crate) mod intervals;
pub(crate) mod metrics;

use ndarray::{Array1, Axis};

use crate::{ClassMetrics, Dataset, Error, Granularity, Metrics, Predict, Predictions};

/// Rows with their targets and a model's answers: held out by [`CrossValidation`](crate::CrossValidation),
/// or not. Rows that got no answer are left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcomes {
    /// The rows' positions in their data set.
    pub rows: Vec<usize>,
    /// Their targets.
    pub observed: Array1<f64>,
    /// The answers.
    pub predictions: Predictions,
    /// Their weights, unless all count alike.
    pub weights: Option<Vec<f64>>,
}

impl Outcomes {
    /// A model's answers for every row of `data`.
    ///
    /// # Errors
    /// Those of the model, or if it answers no row.
    pub fn of_model(model: &impl Predict, data: &Dataset) -> Result<Self, Error> {
        Self::new(data, (0..data.rows()).collect(), model.predict_inputs(data.inputs())?)
    }

    /// Each fold's answers for the rows that it held out.
    ///
    /// # Errors
    /// Those of the models, or if they answer no row.
    pub fn of_folds<M: Predict>(folds: &[crate::Fold<M>], data: &Dataset) -> Result<Self, Error> {
        let answers = folds
            .iter()
            .map(|fold| fold.model.predict_inputs(&data.inputs().select(&fold.held_out)));
        let answers =
            answers.collect::<Result<Vec<_>, _>>()?.into_iter().reduce(Predictions::followed_by);
        let rows = folds.iter().flat_map(|fold| &fold.held_out).copied().collect();
        Self::new(data, rows, answers.unwrap_or_default())
    }

    fn new(
        data: &Dataset,
        mut rows: Vec<usize>,
        mut predictions: Predictions,
    ) -> Result<Self, Error> {
        gloaming_kernel::check::count("answers", rows.len(), predictions.values.len())?;
        let counts =
            |&place: &usize| !predictions.values[place].is_nan() && data.weight(rows[place]) > 0.0;
        if !(0..rows.len()).all(|place| counts(&place)) {
            let kept: Vec<_> = (0..rows.len()).filter(counts).collect();
            rows = kept.iter().map(|&place| rows[place]).collect();
            predictions = predictions.select(&kept);
        }
        if rows.is_empty() {
            return Err(Error::NoAnswers);
        }
        let weights = data.weights().map(|weights| rows.iter().map(|&row| weights[row]).collect());
        Ok(Self { observed: data.target().select(Axis(0), &rows), rows, predictions, weights })
    }

    /// The errors of answers that are numbers.
    ///
    /// # Errors
    /// If an answer is infinite.
    pub fn metrics(&self) -> Result<Metrics, Error> {
        Metrics::weighted(
            self.observed.view(),
            self.predictions.values.view(),
            self.weights.as_deref(),
        )
    }

    /// How well answers that are classes agree with the truth.
    pub fn class_metrics(&self) -> ClassMetrics {
        ClassMetrics::new(self)
    }

    /// The rows in so many groups of like probability of a class: each group's mean probability, and the share
    /// of it that is in the class. None unless the answers are probabilities.
    pub fn calibration(&self, class: usize, groups: usize) -> Option<Vec<[f64; 2]>> {
        let scores = self
            .predictions
            .scores
            .as_ref()
            .filter(|scores| self.predictions.are_probabilities && class < scores.ncols())?;
        let weight = |row: usize| self.weights.as_ref().map_or(1.0, |weights| weights[row]);
        let mut rows: Vec<_> = (0..self.rows.len()).collect();
        rows.sort_by(|&a, &b| scores[[a, class]].total_cmp(&scores[[b, class]]));
        let point = |rows: &[usize]| {
            let sum = |value: &dyn Fn(usize) -> f64| {
                rows.iter().map(|&row| weight(row) * value(row)).sum::<f64>()
            };
            [
                sum(&|row| scores[[row, class]]),
                sum(&|row| f64::from(self.observed[row] == class as f64)),
            ]
            .map(|part| part / sum(&|_| 1.0))
        };
        Some(rows.chunks(rows.len().div_ceil(groups.max(1))).map(point).collect())
    }

    /// How well a granular model's fuzzy answers hold the targets.
    pub fn granularity(&self) -> Option<Granularity> {
        Granularity::new(self.observed.view(), self.predictions.feet.as_ref()?).ok()
    }
}
