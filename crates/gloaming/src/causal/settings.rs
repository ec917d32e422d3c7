//! The settings of a causal analysis, with their ranges and conflicts.

use gloaming_models::causal::{Anchors, Frequency, Qca};
use serde::{Deserialize, Serialize};

use crate::SettingError;

/// The steps of the analysis, each of which costs more than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CausalStep {
    /// The surviving combinations, which take linear time.
    Combinations,
    /// Their consistency, coverage and PRI, and the necessity of each condition.
    TruthTable,
    /// The shortest summaries.
    #[default]
    Solutions,
}

/// Which side of a condition theory expects to bring the outcome that is explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expectation {
    /// The condition, such as "is high".
    Present,
    /// Its complement.
    Absent,
}

/// How to look for causal combinations. A setting that is `None` has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CausalSettings {
    /// How many terms fuzzy c-means finds in a column without anchors. Two make one condition and its
    /// complement; of more, each is a condition. The outcome always has two.
    pub terms: Option<usize>,
    /// Gives terms the memberships of plain fuzzy c-means, which fade towards the extremes.
    pub plain_fcm: bool,
    /// The columns without anchors are memberships already.
    pub memberships: bool,
    /// Columns by name, which may include the outcome, with their anchors.
    pub anchors: Vec<(String, Anchors)>,
    /// Explains the absence of the outcome.
    pub negate: bool,
    /// How many cases a combination needs.
    pub frequency: Option<Frequency>,
    /// The consistency from which a combination is sufficient.
    pub consistency: Option<f64>,
    /// The PRI that a sufficient combination needs too.
    pub pri: Option<f64>,
    /// Conditions by [name](crate::Causal::name), with what is expected of them. With any, there is an
    /// intermediate solution.
    pub expect: Vec<(String, Expectation)>,
    /// Where to stop.
    pub last_step: CausalStep,
}

impl CausalSettings {
    /// The usual number of terms.
    pub const DEFAULT_TERMS: usize = 2;
    /// The most terms of a column.
    pub const MAX_TERMS: usize = 15;

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range, or conflicts with another.
    pub fn check(&self) -> Result<(), SettingError> {
        let terms = self.terms.unwrap_or(Self::DEFAULT_TERMS);
        let expected = format!("from 2 to {}", Self::MAX_TERMS);
        SettingError::unless((2..=Self::MAX_TERMS).contains(&terms), "terms", &expected, terms)?;
        let memberships = ("memberships", self.memberships);
        let no_truth_table = ("last_step", self.last_step == CausalStep::Combinations);
        let no_solutions = ("last_step", self.last_step != CausalStep::Solutions);
        for conflict in [
            [memberships, ("terms", self.terms.is_some())],
            [memberships, ("plain_fcm", self.plain_fcm)],
            [no_truth_table, ("consistency", self.consistency.is_some())],
            [no_truth_table, ("pri", self.pri.is_some())],
            [no_solutions, ("expect", !self.expect.is_empty())],
        ] {
            SettingError::at_most_one(&conflict)?;
        }
        self.qca().check()
    }

    pub(super) fn qca(&self) -> Qca {
        Qca::new()
            .frequency(self.frequency.unwrap_or_default())
            .consistency(self.consistency.unwrap_or(Qca::CONSISTENCY))
            .pri(self.pri.unwrap_or(Qca::PRI))
    }
}
