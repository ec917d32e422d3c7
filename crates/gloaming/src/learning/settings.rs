//! How the rows of a table are learned from and held out.

use std::collections::BTreeMap;

use gloaming_models::{CrossValidation, Dataset, Split};

use crate::limits::MAX_LAG;
use crate::{GivenSettings, Learner, SettingError};

/// From this many rows on, one held-out fifth measures the error well enough.
const LARGE_TABLE: usize = 20_000;

/// How the rows of a table are learned from and held out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FitSettings {
    /// The folds of cross-validation. By default five, of which a large table uses only one.
    pub folds: Option<usize>,
    /// Your own splits of the rows, in place of folds.
    pub splits: Option<Vec<Split>>,
    /// Holds nothing out, and so gives no held-out error and no intervals.
    pub no_validation: bool,
    /// The seed of the folds.
    pub seed: u64,
    /// The column that says how much each row counts.
    pub weights: Option<String>,
    /// The column that says which patient, machine or site each row comes from.
    pub subject: Option<String>,
    /// If there are any, the rows are a series, oldest first. The inputs are then the values so many rows
    /// above, of the target and of the other inputs, and no fold learns from its future.
    pub lags: Vec<usize>,
    /// The lags of particular columns, in place of those.
    pub column_lags: BTreeMap<String, Vec<usize>>,
    /// Takes each number in the target as a class, in a [`FitRequest`].
    pub classify: bool,
    /// Takes every column of numbers as an input, even one that looks like an identifier.
    pub keep_numbers: bool,
}

impl FitSettings {
    /// The folds, unless another number is given.
    pub const DEFAULT_FOLDS: usize = 5;

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range, or two exclude each other.
    pub fn check(&self) -> Result<(), SettingError> {
        SettingError::at_least("folds", self.folds, 2)?;
        SettingError::at_most_one(&[
            ("folds", self.folds.is_some()),
            ("splits", self.splits.is_some()),
            ("no_validation", self.no_validation),
        ])?;
        SettingError::at_most_one(&[
            ("lags", self.is_series()),
            ("subject", self.subject.is_some()),
        ])?;
        let longest =
            self.lags.iter().chain(self.column_lags.values().flatten()).max().unwrap_or(&0);
        if *longest > MAX_LAG {
            let reason =
                format!("has {longest}, which is past the limit of {MAX_LAG}; thin the series out");
            return Err(SettingError::Invalid { setting: "lags".into(), reason });
        }
        Ok(())
    }

    pub(crate) fn is_series(&self) -> bool {
        !self.lags.is_empty() || !self.column_lags.is_empty()
    }

    /// None if nothing is to be held out, or by default if the rows cannot be split.
    pub(crate) fn validation(&self, data: &Dataset) -> Option<CrossValidation> {
        let folds = CrossValidation::new(self.folds.unwrap_or(Self::DEFAULT_FOLDS)).seed(self.seed);
        match &self.splits {
            Some(splits) => Some(CrossValidation::of_splits(splits.clone())),
            None if self.no_validation => None,
            None if self.folds.is_some() => Some(folds),
            None if data.rows() >= LARGE_TABLE && self.subject.is_none() => {
                folds.first_fold_only().fitted_to(data)
            }
            None => folds.fitted_to(data),
        }
    }
}

/// All that a user has asked of a fit, by the settings' keys: those of [`FitSettings`], the learner's name as
/// `model`, and that learner's own.
///
/// ```
/// use gloaming::{FitRequest, GivenSettings};
///
/// let read = |given| FitRequest::read(GivenSettings::of(&given));
/// assert!(read(serde_json::json!({"model": "anfis", "epochs": 20, "folds": 3})).is_ok());
/// let refusal = read(serde_json::json!({"epochs": 20})).unwrap_err();
/// assert_eq!(refusal.to_string(), "epochs does not apply to scorecard");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FitRequest {
    /// What does not depend on the learner.
    pub settings: FitSettings,
    model: Option<String>,
    options: GivenSettings,
}

impl FitRequest {
    /// The name under which every learner is compared on the same folds, and the best kept.
    pub const ALL: &str = "all";

    /// Reads the settings, and checks all that can be checked without the data.
    ///
    /// # Errors
    /// If one is unknown, of the wrong type or out of range, does not apply to the learner, or excludes another.
    pub fn read(mut given: GivenSettings) -> Result<Self, SettingError> {
        let settings = FitSettings {
            folds: given.take("folds")?,
            splits: given.take("splits")?,
            no_validation: given.take("no_validation")?.unwrap_or_default(),
            seed: given.clone().take("seed")?.unwrap_or_default(),
            weights: given.take("weights")?,
            subject: given.take("subject")?,
            lags: given.take("lags")?.unwrap_or_default(),
            column_lags: given.take("column_lags")?.unwrap_or_default(),
            classify: given.take("classify")?.unwrap_or_default(),
            keep_numbers: given.take("keep_numbers")?.unwrap_or_default(),
        };
        settings.check()?;
        let request = Self { settings, model: given.take("model")?, options: given };
        // Whether the target holds text is not known yet.
        let learners = request
            .learners(request.settings.classify)
            .or_else(|error| request.learners(true).map_err(|_| error))?;
        if let [learner] = &learners[..] {
            let refusal = |setting: &str| {
                Err(SettingError::Inapplicable {
                    setting: setting.into(),
                    method: learner.name().into(),
                })
            };
            if request.settings.classify
                && !matches!(learner, Learner::Scorecard(_) | Learner::Vsr(_))
            {
                return refusal("classify");
            }
        }
        Ok(request)
    }

    /// The named learner, or all of them; otherwise the scorecard or, for a series, `tsk` or `vsr`.
    pub(crate) fn learners(&self, are_classes: bool) -> Result<Vec<Learner>, SettingError> {
        let name = match self.model.as_deref() {
            Some(Self::ALL) => {
                Learner::read("linear", &self.options).map_err(|error| match error {
                    SettingError::Inapplicable { setting, .. } => SettingError::Inapplicable {
                        setting,
                        method: "a comparison of all learners".into(),
                    },
                    other => other,
                })?;
                let mut all = Learner::all(self.settings.seed);
                all.retain(|learner| {
                    !are_classes || matches!(learner, Learner::Scorecard(_) | Learner::Vsr(_))
                });
                return Ok(all);
            }
            Some(name) => name,
            None if !self.settings.is_series() => "scorecard",
            None if are_classes => "vsr",
            None => "tsk",
        };
        Ok(vec![Learner::read(name, &self.options)?])
    }
}
