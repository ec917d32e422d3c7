mod anchors;
mod candidate;
mod search;

use gloaming_kernel::{Progress, Scale, SettingError};
use ndarray::{ArrayView1, ArrayView2};
use serde::Deserialize;

use crate::fitting::change::as_change;
use crate::fitting::training::Training;
use crate::{Dataset, Error, Learn, RuleModel};

/// A first-order TSK model that guards itself against overfitting.
///
/// Rules start at fuzzy c-means clusters of the inputs and target. Their linear functions are
/// shrunk towards one global line, and their terms are tuned by L-BFGS. The number of rules and the
/// length of the tuning are chosen on held-out parts of the training rows; of nearly equal choices,
/// the simpler wins. Data without structure gets a single rule.
///
/// ```
/// use gloaming_models::{Tsk, ndarray::Array2};
///
/// let x = Array2::from_shape_fn((50, 1), |(row, _)| row as f64);
/// let y = x.column(0).mapv(|x| 2.0 * x + 1.0);
/// let model = Tsk::new().seed(7).fit(x.view(), y.view())?.named(["age"], "height")?;
/// assert_eq!(model.rules().to_string(), "always height = 1 + 2·age\n");
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Tsk {
    max_rules: usize,
    seed: u64,
}

impl Default for Tsk {
    fn default() -> Self {
        Self { max_rules: Self::DEFAULT_MAX_RULES, seed: 0 }
    }
}

impl Tsk {
    /// The most rules, unless another number is given.
    pub const DEFAULT_MAX_RULES: usize = 12;

    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most rules that the learner may choose.
    pub fn max_rules(self, max_rules: usize) -> Self {
        Self { max_rules, ..self }
    }

    /// The seed of the clustering and of the held-out parts; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range, or two exclude each other.
    pub fn check(&self) -> Result<(), SettingError> {
        SettingError::at_least("max_rules", self.max_rules, 1)
    }

    /// Learns to predict `y` from the rows of `x`, where NaN is a gap. [`Learn`] takes text and weights too.
    ///
    /// # Errors
    /// Those of [`Dataset::of_arrays`] and of [`Learn::learn`].
    pub fn fit(&self, x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<RuleModel, Error> {
        self.learn(&Dataset::of_arrays(x.view(), y.view())?, Progress::NONE)
    }
}

impl Learn for Tsk {
    type Model = RuleModel;

    fn learn(&self, data: &Dataset, progress: Progress) -> Result<RuleModel, Error> {
        self.check()?;
        data.refuse_classes("tsk")?;
        as_change(&data.distinct(), |data| {
            let training = Training::new(data, Some(Scale::Standard))?;
            if training.has_nothing_to_learn() {
                return RuleModel::mean(&training);
            }
            let best = search::best_candidate(&training, self.max_rules, self.seed, progress)?;
            RuleModel::from_scaled(&training, &best.premises, &best.consequents)
        })
    }
}
