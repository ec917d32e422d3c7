mod contexts;
mod fitting;
mod layout;
mod model;
mod wording;

use gloaming_kernel::{Progress, Scale, SettingError};
use ndarray::{ArrayView1, ArrayView2};
use serde::Deserialize;

pub use self::contexts::Contexts;
pub use self::model::{GranularModel, Granule};
use crate::fitting::training::{Training, check_size};
use crate::sampling::{SEARCHED_ROWS, sample};
use crate::{CrossValidation, Dataset, Error, Learn, LinearRegression};

/// The numbers of contexts, and of clusters in each, that cross-validation tries.
const SIZES: [usize; 4] = [2, 4, 6, 8];
const FOLDS: usize = 5;
/// With fewer rows than this, one far row can claim a granule, so the granules must prove themselves.
const ROWS_PER_INPUT: usize = 15;

/// How a [`Granular`] model is fitted once it has its contexts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Recipe {
    /// Learns how much each input counts in the distances, and fits the line and the granules together.
    /// Given enough rows, centres and answers may depart from their clusters and contexts.
    #[default]
    Weighted,
    /// As published: every input counts alike within its range, and each granule answers its context.
    Published,
    /// As published, and then with the published 20 rounds of moving the contexts by gradient steps and
    /// clustering again.
    Refined,
}

/// Granular models, whose answers are triangular fuzzy numbers.
///
/// What is to be explained is divided into triangular *contexts*, and the rows of each context are
/// clustered by context fuzzy c-means. Each cluster is a rule: near this centre, answer about that.
///
/// ```
/// use gloaming_models::{Granular, ndarray::Array2};
///
/// let x = Array2::from_shape_fn((200, 1), |(row, _)| row as f64 / 20.0);
/// let y = x.column(0).mapv(|x| x + x.sin());
/// let answers = Granular::incremental().fit(x.view(), y.view())?.predict(x.view())?;
/// let [left, right] = answers.feet.unwrap()[30];
/// assert!((answers.values[30] - y[30]).abs() < 0.2 && left < y[30] && y[30] < right);
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
#[allow(clippy::struct_excessive_bools, reason = "each is a setting")]
pub struct Granular {
    contexts: Option<usize>,
    even: bool,
    peaks: Option<Vec<f64>>,
    clusters: Option<usize>,
    choose_size: bool,
    recipe: Option<Recipe>,
    /// Short for that recipe.
    published: bool,
    /// Likewise.
    refine: bool,
    seed: u64,
    #[serde(skip)]
    is_linguistic: bool,
}

impl Granular {
    /// The contexts, and the clusters in each, unless other numbers are given.
    pub const DEFAULT_SIZE: usize = 6;

    /// The incremental granular model: a linear regression, plus granules that explain its residuals.
    pub fn incremental() -> Self {
        Self::default()
    }

    /// The linguistic model: granules that explain the target itself.
    pub fn linguistic() -> Self {
        Self::default().without_line()
    }

    /// The linguistic model with these settings.
    pub fn without_line(self) -> Self {
        Self { is_linguistic: true, ..self }
    }

    /// Whether the granules add to a linear regression.
    pub fn is_incremental(&self) -> bool {
        !self.is_linguistic
    }

    /// The recipe.
    pub fn recipe(self, recipe: Recipe) -> Self {
        Self { recipe: Some(recipe), published: false, refine: false, ..self }
    }

    /// The contexts.
    pub fn contexts(self, contexts: Contexts) -> Self {
        let unset = Self { contexts: None, even: false, peaks: None, ..self };
        match contexts {
            Contexts::Quantiles(count) => Self { contexts: Some(count), ..unset },
            Contexts::Even(count) => Self { contexts: Some(count), even: true, ..unset },
            Contexts::Peaks(peaks) => Self { peaks: Some(peaks), ..unset },
        }
    }

    /// The number of clusters in each context. A context with few rows gets fewer.
    pub fn clusters(self, clusters: usize) -> Self {
        Self { clusters: Some(clusters), ..self }
    }

    /// Chooses the numbers of contexts and of clusters, each from 2, 4, 6 and 8, by five-fold
    /// cross-validation on the training rows. Given peaks are kept.
    pub fn choose_size(self) -> Self {
        Self { choose_size: true, ..self }
    }

    /// The seed of the clustering; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range, or two exclude each other.
    pub fn check(&self) -> Result<(), SettingError> {
        SettingError::at_least("contexts", self.contexts, 2)?;
        SettingError::at_least("clusters", self.clusters, 1)?;
        if let Some(peaks) = &self.peaks {
            let are_valid = peaks.len() >= 2
                && peaks.iter().all(|peak| peak.is_finite())
                && peaks.is_sorted_by(|a, b| a < b);
            SettingError::unless(
                are_valid,
                "peaks",
                "two or more rising numbers",
                format!("{peaks:?}"),
            )?;
        }
        let (contexts, peaks) =
            (("contexts", self.contexts.is_some()), ("peaks", self.peaks.is_some()));
        let (choose_size, recipe) =
            (("choose_size", self.choose_size), ("recipe", self.recipe.is_some()));
        let conflicts = [
            [contexts, peaks],
            [("even", self.even), peaks],
            [contexts, choose_size],
            [("clusters", self.clusters.is_some()), choose_size],
            [recipe, ("published", self.published)],
            [recipe, ("refine", self.refine)],
        ];
        conflicts.iter().try_for_each(|pair| SettingError::at_most_one(pair))
    }

    /// Learns to predict `y` from the rows of `x`, where NaN is a gap. [`Learn`] takes text too.
    ///
    /// # Errors
    /// Those of [`Dataset::of_arrays`] and of [`Learn::learn`].
    pub fn fit(&self, x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<GranularModel, Error> {
        self.learn(&Dataset::of_arrays(x.view(), y.view())?, Progress::NONE)
    }

    fn chosen_recipe(&self) -> Recipe {
        match self.recipe {
            Some(recipe) => recipe,
            None if self.refine => Recipe::Refined,
            None if self.published => Recipe::Published,
            None => Recipe::Weighted,
        }
    }

    fn chosen_contexts(&self) -> Contexts {
        let count = self.contexts.unwrap_or(Self::DEFAULT_SIZE);
        match &self.peaks {
            Some(peaks) => Contexts::Peaks(peaks.clone()),
            None if self.even => Contexts::Even(count),
            None => Contexts::Quantiles(count),
        }
    }

    fn chosen_clusters(&self) -> usize {
        self.clusters.unwrap_or(Self::DEFAULT_SIZE)
    }

    fn beats_its_line(&self, data: &Dataset, progress: Progress) -> Result<bool, Error> {
        let Some(folds) = CrossValidation::new(FOLDS).seed(self.seed).fitted_to(data) else {
            return Ok(false);
        };
        let granules = |data: &Dataset| {
            fitting::fit(
                self,
                &Training::new(data, Some(Scale::Standard))?,
                progress.between(0.0, 0.0),
            )
        };
        let errors = [
            folds.run(&granules, data, Progress::NONE),
            folds.run(&LinearRegression, data, Progress::NONE),
        ];
        match errors {
            [Err(Error::NoAnswers), _] => Ok(false),
            [granules, line] => Ok(granules?.metrics()?.rmse < line?.metrics()?.rmse),
        }
    }

    fn of_best_size(&self, data: &Dataset, progress: Progress) -> Result<Self, Error> {
        let data = data.select(&sample(data.rows(), SEARCHED_ROWS, self.seed));
        let plain = Self { choose_size: false, ..self.clone() };
        let Some(folds) = CrossValidation::new(FOLDS).seed(self.seed).fitted_to(&data) else {
            return Ok(plain);
        };
        let contexts = if self.peaks.is_some() { vec![None] } else { SIZES.map(Some).to_vec() };
        let count = contexts.len() * SIZES.len();
        let mut best = (f64::INFINITY, plain.clone());
        for index in 0..count {
            let (contexts, clusters) =
                (contexts[index / SIZES.len()], Some(SIZES[index % SIZES.len()]));
            let settings = Self { contexts, clusters, ..plain.clone() };
            let error = folds.run(&settings, &data, progress.part(index, count))?.metrics()?.rmse;
            // Smaller models come first, and give way only to a real gain.
            if error < 0.99 * best.0 {
                best = (error, settings);
            }
        }
        Ok(best.1)
    }
}

impl Learn for Granular {
    type Model = GranularModel;

    fn learn(&self, data: &Dataset, progress: Progress) -> Result<GranularModel, Error> {
        let name = if self.is_linguistic { "linguistic" } else { "igm" };
        self.check()?;
        data.refuse_classes(name)?;
        data.refuse_weights(name)?;
        if self.choose_size {
            let chosen = self.of_best_size(data, progress.between(0.0, 0.95))?;
            return chosen.learn(data, progress.between(0.95, 1.0));
        }
        check_size(self.chosen_contexts().count() as f64 * self.chosen_clusters() as f64)?;
        let is_weighted = self.chosen_recipe() == Recipe::Weighted;
        let training =
            Training::new(data, Some(if is_weighted { Scale::Standard } else { Scale::Range }))?;
        let is_scant = data.rows() < ROWS_PER_INPUT * training.inputs.len();
        if is_weighted
            && self.is_incremental()
            && is_scant
            && !self.beats_its_line(data, progress)?
        {
            return fitting::line_alone(&training);
        }
        fitting::fit(self, &training, progress)
    }
}
