use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gloaming_kernel::{Progress, SettingError};
use rayon::prelude::*;

use crate::sampling::{SEARCHED_ROWS, shuffled};
use crate::{Dataset, Error, Learn, Outcomes};

/// The rows to learn from, and the rows to hold out.
pub type Split = (Vec<usize>, Vec<usize>);

/// Seeded k-fold cross-validation of any [`Learn`], yours too.
///
/// A subject's rows, and rows that are copies of each other, stay on one side of every split. A series is
/// cut into one more block than there are folds, and each block after the first is predicted from the
/// rows before it.
///
/// ```
/// use gloaming_models::ndarray::{Array1, Array2};
/// use gloaming_models::{CrossValidation, Dataset, Error, Inputs, LinearRegression, Predict, Predictions, Progress};
///
/// struct Mean(f64);
///
/// impl Predict for Mean {
///     fn predict_inputs(&self, inputs: &Inputs) -> Result<Predictions, Error> {
///         Ok(Predictions::of_numbers(Array1::from_elem(inputs.rows(), self.0)))
///     }
/// }
///
/// let x = Array2::from_shape_fn((20, 1), |(row, _)| row as f64);
/// let y = x.column(0).mapv(|x| 2.0 * x + 1.0);
/// let (data, folds) = (Dataset::of_arrays(x.view(), y.view())?, CrossValidation::new(5));
/// let mean = |data: &Dataset| Ok(Mean(data.target().sum() / data.rows() as f64));
/// assert!(folds.run(&mean, &data, Progress::NONE)?.metrics()?.rmse > 10.0);
/// assert!(folds.run(&LinearRegression, &data, Progress::NONE)?.metrics()?.rmse < 1e-12);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct CrossValidation {
    folds: usize,
    first_fold_only: bool,
    seed: u64,
    given: Option<Vec<Split>>,
}

/// A model, and the rows that were kept from it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fold<M> {
    /// What the other rows gave.
    pub model: M,
    /// The held-out rows.
    pub held_out: Vec<usize>,
}

impl CrossValidation {
    /// Shuffles the rows into this many folds of nearly equal size.
    pub fn new(folds: usize) -> Self {
        Self { folds, first_fold_only: false, seed: 0, given: None }
    }

    /// Takes your own splits as they are.
    pub fn of_splits(splits: Vec<Split>) -> Self {
        Self { given: Some(splits), ..Self::new(0) }
    }

    /// Holds out one fold alone, which is enough on a large table.
    pub fn first_fold_only(self) -> Self {
        Self { first_fold_only: true, ..self }
    }

    /// The seed of the shuffle; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The number of folds that the rows are dealt into.
    pub fn folds(&self) -> usize {
        self.given.as_ref().map_or(self.folds, Vec::len)
    }

    /// The training rows and the held-out rows of each fold, both ascending.
    ///
    /// # Errors
    /// If there are fewer than 2 folds, or too few rows or subjects for them; or a given split is empty or
    /// names a row that does not exist.
    pub fn splits(&self, data: &Dataset) -> Result<Vec<Split>, Error> {
        if let Some(splits) = &self.given {
            let is_valid =
                |rows: &[usize]| !rows.is_empty() && rows.iter().all(|&row| row < data.rows());
            let are_valid = !splits.is_empty()
                && splits.iter().all(|split| is_valid(&split.0) && is_valid(&split.1));
            SettingError::unless(are_valid, "folds", "splits of the table's rows", "not")?;
            return Ok(splits.clone());
        }
        SettingError::at_least("folds", self.folds, 2)?;
        let count = if self.first_fold_only { 1 } else { self.folds };
        if let Some(series) = data.series() {
            self.check_enough(data.rows(), series.horizon, "rows")?;
            return Ok((0..count)
                .map(|fold| self.forwards(data.rows(), series.horizon, fold))
                .collect());
        }
        let folds = if let Some(groups) = data.groups() {
            self.deal_groups(&groups)?
        } else {
            self.check_enough(data.rows(), 0, "rows")?;
            shuffled(data.rows(), self.seed).into_iter().map(|place| place % self.folds).collect()
        };
        Ok((0..count).map(|fold| (0..data.rows()).partition(|&row| folds[row] != fold)).collect())
    }

    fn check_enough(&self, found: usize, spare: usize, what: &'static str) -> Result<(), Error> {
        let needed = self.folds.saturating_add(spare);
        if found < needed {
            return Err(Error::TooFewForFolds { what, found, folds: self.folds, needed });
        }
        Ok(())
    }

    /// The latest block is the first fold, since it is the one most like what comes next.
    fn forwards(&self, rows: usize, horizon: usize, fold: usize) -> Split {
        let gap = horizon - 1;
        let edge = |block: usize| (rows - gap) * block / (self.folds + 1);
        let (start, end) = (edge(self.folds - fold), edge(self.folds - fold + 1));
        ((0..start).collect(), (start + gap..end + gap).collect())
    }

    /// Each row's fold, where each group, from the largest down, joins the fold that has the fewest rows.
    fn deal_groups(&self, groups: &[usize]) -> Result<Vec<usize>, Error> {
        let mut sizes = vec![0; groups.len()];
        groups.iter().for_each(|&group| sizes[group] += 1);
        let mut order = shuffled(groups.len(), self.seed);
        order.retain(|&group| sizes[group] > 0);
        self.check_enough(order.len(), 0, "subjects or distinct rows")?;
        order.sort_by_key(|&group| Reverse(sizes[group]));

        let mut emptiest: BinaryHeap<_> = (0..self.folds).map(|fold| Reverse((0, fold))).collect();
        let mut folds = vec![0; groups.len()];
        for group in order {
            if let Some(mut top) = emptiest.peek_mut() {
                let Reverse((rows, fold)) = &mut *top;
                *rows += sizes[group];
                folds[group] = *fold;
            }
        }
        Ok(groups.iter().map(|&group| folds[group]).collect())
    }

    /// The same, but with no more folds than `data` can fill; none if it cannot fill two.
    pub fn fitted_to(self, data: &Dataset) -> Option<Self> {
        let units = match (data.series(), data.groups()) {
            (Some(series), _) => data.rows().saturating_sub(series.horizon),
            (None, Some(groups)) => {
                groups.iter().enumerate().filter(|(row, first)| row == *first).count()
            }
            (None, None) => data.rows(),
        };
        (units >= 2).then(|| Self { folds: self.folds.min(units), ..self })
    }

    /// Learns a model from each fold's training rows.
    ///
    /// # Errors
    /// As [`splits`](Self::splits), or those of the learner.
    pub fn learn<L: Learn>(
        &self,
        learner: &L,
        data: &Dataset,
        progress: Progress,
    ) -> Result<Vec<Fold<L::Model>>, Error> {
        let splits = self.splits(data)?;
        let count = splits.len();
        let learn = |(fold, (training, held_out)): (usize, Split)| {
            let model = learner.learn(&data.select(&training), progress.part(fold, count))?;
            Ok(Fold { model, held_out })
        };
        // One fit of a large table keeps every thread busy, and several at once would multiply its memory.
        let at_a_time = if data.rows() > SEARCHED_ROWS { count } else { 1 };
        let folds: Vec<_> =
            splits.into_par_iter().enumerate().with_min_len(at_a_time).map(learn).collect();
        folds.into_iter().collect()
    }

    /// Predicts each fold by a model that is learned from the others.
    ///
    /// # Errors
    /// As [`learn`](Self::learn), or those of the models.
    pub fn run(
        &self,
        learner: &impl Learn,
        data: &Dataset,
        progress: Progress,
    ) -> Result<Outcomes, Error> {
        Outcomes::of_folds(&self.learn(learner, data, progress)?, data)
    }
}
