pub mod card;
mod model;
mod search;

use gloaming_kernel::{Progress, SettingError};
use ndarray::{ArrayView1, ArrayView2};
use serde::Deserialize;

pub use self::model::ScorecardModel;
use crate::{Dataset, Error, Learn};

const MAX_LINES: usize = 200;
const MAX_CONDITIONS: usize = 6;

/// The default learner: a base, a few slopes, and short fuzzy rules whose points add up.
///
/// ```text
/// total = base + Σ points · input + Σ points · (how well the row meets the rule)
/// ```
///
/// For classes the total is log-odds. Text, gaps and row weights are taken as they are. A line must lower
/// the deviance by more than its price, so noise gets none. The numbers are rounded to the digits that the
/// data can tell, and the rounded [`card`] is the model.
///
/// ```
/// use gloaming_models::{Scorecard, ndarray::Array2};
///
/// let x = Array2::from_shape_fn((210, 2), |(row, j)| [row % 21, row / 21][j] as f64);
/// let y = x.rows().into_iter().map(|x| 2.0 * x[1] + (x[0] - 10.0).clamp(0.0, 5.0)).collect::<Vec<_>>();
/// let model = Scorecard::new().fit(x.view(), y.as_slice().into())?;
/// assert_eq!(model.card().to_string(), "0 base\n+2 per x2\n+5 if x1 is high (from 10 up to 15)\n");
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Scorecard {
    max_rules: Option<usize>,
    max_conditions: usize,
    no_floor: bool,
    threshold: Option<f64>,
    seed: u64,
}

impl Default for Scorecard {
    fn default() -> Self {
        Self {
            max_rules: None,
            max_conditions: Self::DEFAULT_MAX_CONDITIONS,
            no_floor: false,
            threshold: None,
            seed: 0,
        }
    }
}

impl Scorecard {
    /// The most slopes and rules together, unless another number is given. With more than two classes it is
    /// half as many for each.
    pub const DEFAULT_MAX_RULES: usize = 20;
    /// The most conditions in a rule, unless another number is given.
    pub const DEFAULT_MAX_CONDITIONS: usize = 3;

    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most slopes and rules together, from 1 to 200.
    pub fn max_rules(self, max_rules: usize) -> Self {
        Self { max_rules: Some(max_rules), ..self }
    }

    /// The most conditions in a rule, from 1 to 6. With 1, no input's effect depends on another.
    pub fn max_conditions(self, max_conditions: usize) -> Self {
        Self { max_conditions, ..self }
    }

    /// Lets answers fall below 0 even though the target never does.
    pub fn no_floor(self) -> Self {
        Self { no_floor: true, ..self }
    }

    /// Of two classes, answers the second from this probability on, and not from 0.5.
    pub fn threshold(self, threshold: f64) -> Self {
        Self { threshold: Some(threshold), ..self }
    }

    /// The seed of the sample on which a large table is searched; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range, or two exclude each other.
    pub fn check(&self) -> Result<(), SettingError> {
        let (lines, conditions) = (self.max_rules.unwrap_or(1), self.max_conditions);
        SettingError::unless(
            (1..=MAX_LINES).contains(&lines),
            "max_rules",
            "from 1 to 200",
            lines,
        )?;
        SettingError::unless(
            (1..=MAX_CONDITIONS).contains(&conditions),
            "max_conditions",
            "from 1 to 6",
            conditions,
        )?;
        SettingError::at_most_one(&[
            ("no_floor", self.no_floor),
            ("threshold", self.threshold.is_some()),
        ])?;
        self.threshold.map_or(Ok(()), |threshold| card::check_threshold(threshold, Some(2)))
    }

    /// Learns to predict `y` from the rows of `x`, where NaN is a gap. [`Learn`] takes text and weights too.
    ///
    /// # Errors
    /// Those of [`Dataset::of_arrays`] and of [`Learn::learn`].
    pub fn fit(&self, x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<ScorecardModel, Error> {
        self.learn(&Dataset::of_arrays(x.view(), y.view())?, Progress::NONE)
    }

    /// Learns to tell classes apart. They are numbered from 0.
    ///
    /// # Errors
    /// Those of [`Dataset::of_classes`] and of [`Learn::learn`].
    pub fn fit_classes(
        &self,
        x: ArrayView2<f64>,
        classes: ArrayView1<usize>,
    ) -> Result<ScorecardModel, Error> {
        self.learn(&Dataset::of_classes(x.view(), classes)?, Progress::NONE)
    }
}

impl Learn for Scorecard {
    type Model = ScorecardModel;

    fn learn(&self, data: &Dataset, progress: Progress) -> Result<ScorecardModel, Error> {
        self.check()?;
        let classes = data.classes().map(<[_]>::len);
        self.threshold.map_or(Ok(()), |threshold| card::check_threshold(threshold, classes))?;
        if self.no_floor && classes.is_some() {
            return Err(SettingError::Inapplicable {
                setting: "no_floor".into(),
                method: "classes".into(),
            }
            .into());
        }
        let (mut card, notices) = search::learn(self, data, progress)?;
        card.threshold = self.threshold;
        card.has_floor &= !self.no_floor;
        ScorecardModel::with_notices(card, notices)
    }
}
