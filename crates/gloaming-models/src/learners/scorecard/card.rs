//! A scorecard as plain data, in the columns' own names and units.

mod sql;
mod text;

use gloaming_kernel::{SettingError, check};
use serde::{Deserialize, Serialize};

use crate::Error;

/// `total = base + Σ points · input + Σ points · Π degree`. It displays with a line for each part.
///
/// A number has one total. Two classes have one, the log-odds of the second. More classes have one each,
/// and softmax turns them into probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Card {
    /// The name of what is predicted.
    pub target: String,
    /// The classes' names; none for a number.
    pub classes: Option<Vec<String>>,
    /// The lowest and highest target of the training rows, or of the classes' positions.
    pub range: [f64; 2],
    /// The number of training rows.
    pub rows: usize,
    /// Every column that it was learned from, used or not.
    pub inputs: Vec<Input>,
    /// Where each total starts.
    pub base: Vec<f64>,
    /// The inputs that add points for each of their units.
    pub slopes: Vec<Slope>,
    /// The rules, grouped by their first input.
    pub rules: Vec<Rule>,
    /// Whether answers stop at 0.
    pub has_floor: bool,
    /// Of two classes, the probability from which the second is answered, unless that is 0.5.
    pub threshold: Option<f64>,
}

/// A column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Input {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub kind: Kind,
    /// By how many points a training row's totals change, on average, if all that depends on this input is
    /// replaced by its mean.
    pub importance: f64,
}

/// What a column holds, and what counts in its gaps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Kind {
    /// Numbers that were within `range`. A gap counts as `stand_in`, their median.
    Number { range: [f64; 2], stand_in: f64 },
    /// Text, in which any but these sorted `levels` is a gap. A gap counts as the commonest level,
    /// `stand_in`, unless the training rows had enough gaps to make them a level of their own.
    Text { levels: Vec<String>, stand_in: Option<String> },
}

/// Points for each unit of an input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Slope {
    /// The position of the total that it adds to.
    pub total: usize,
    /// The position of the input.
    pub input: usize,
    /// Other things equal.
    pub points: f64,
}

/// Points, times the product of its conditions' degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rule {
    /// The position of the total that it adds to.
    pub total: usize,
    /// What a row that fully meets it gets.
    pub points: f64,
    /// All must hold.
    pub conditions: Vec<Condition>,
    /// How many training rows meet it at all.
    pub rows: usize,
}

/// A test of one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Condition {
    /// The position of the input.
    pub input: usize,
    /// What is asked of it.
    pub test: Test,
    /// The mean degree, over the training rows, of the rule's conditions on other inputs.
    pub others: f64,
}

/// What a condition asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Test {
    /// The degree is `(x - from) / (to - from)`, held within 0 and 1. Among an input's ramps, a `word` has
    /// one meaning.
    Ramp { word: String, from: f64, to: f64 },
    /// The text is one of these sorted `levels`. In a gap the condition holds `if_missing`.
    Levels { levels: Vec<String>, if_missing: bool },
    /// The number is missing or, with `false`, known.
    Missing(bool),
}

/// One row's value of one input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// A number.
    Number(f64),
    /// A level that the card knows.
    Level(&'a str),
    /// A gap.
    Missing,
}

impl Card {
    /// How well a value meets a condition, from 0 to 1.
    pub fn degree(&self, condition: &Condition, cell: Cell) -> f64 {
        match (&condition.test, cell) {
            (Test::Ramp { from, to, .. }, _) => {
                ((self.number(condition.input, cell) - from) / (to - from)).clamp(0.0, 1.0)
            }
            (Test::Levels { levels, .. }, Cell::Level(level)) => f64::from(contains(levels, level)),
            (Test::Levels { if_missing, .. }, _) => f64::from(*if_missing),
            (Test::Missing(is_missing), _) => f64::from(*is_missing == (cell == Cell::Missing)),
        }
    }

    /// A value of an input of numbers, or its stand-in.
    pub fn number(&self, input: usize, cell: Cell) -> f64 {
        match (cell, &self.inputs[input].kind) {
            (Cell::Number(x), _) | (_, &Kind::Number { stand_in: x, .. }) => x,
            (_, Kind::Text { .. }) => f64::NAN,
        }
    }

    /// The points that the lines of an input add to a total when it has this value, on average over the
    /// training rows' other inputs.
    pub fn effect(&self, input: usize, total: usize, cell: Cell) -> f64 {
        let slopes =
            self.slopes.iter().filter(|slope| (slope.input, slope.total) == (input, total));
        let of_rule = |rule: &Rule| {
            let conditions = || rule.conditions.iter().filter(|condition| condition.input == input);
            let others = conditions().next().map_or(0.0, |condition| condition.others);
            rule.points
                * others
                * conditions().map(|condition| self.degree(condition, cell)).product::<f64>()
        };
        let rules = self.rules.iter().filter(|rule| rule.total == total);
        slopes.map(|slope| slope.points * self.number(input, cell)).chain(rules.map(of_rule)).sum()
    }

    /// Every rule's conditions on an input.
    pub fn conditions_on(&self, input: usize) -> impl Iterator<Item = &Condition> {
        self.rules
            .iter()
            .flat_map(|rule| &rule.conditions)
            .filter(move |condition| condition.input == input)
    }

    /// Whether any slope or rule names an input.
    pub fn uses(&self, input: usize) -> bool {
        self.slopes.iter().any(|slope| slope.input == input)
            || self.conditions_on(input).next().is_some()
    }

    /// The class whose log-odds or softmax score a total is.
    pub fn class_of(&self, total: usize) -> Option<&str> {
        let classes = self.classes.as_ref()?;
        classes.get(total + usize::from(classes.len() == 2)).map(String::as_str)
    }

    /// What a loaded card must satisfy, beyond what its rule system checks.
    pub(super) fn check(&self) -> Result<(), Error> {
        let classes = self.classes.as_ref().map(Vec::len);
        check::at_least_one("the number of classes", classes.unwrap_or(1))?;
        check::count("bases", totals(classes), self.base.len())?;
        self.threshold.map_or(Ok(()), |threshold| check_threshold(threshold, classes))?;
        for input in &self.inputs {
            let is_valid = match &input.kind {
                Kind::Number { range, stand_in } => {
                    range.is_sorted()
                        && range.iter().chain([stand_in]).all(|&x| check::is_usable(x))
                }
                Kind::Text { levels, .. } => levels.is_sorted(),
            };
            require(is_valid, || {
                format!("`{}`, whose range or levels are out of order", input.name)
            })?;
        }
        let kind = |input: usize| self.inputs.get(input).map(|input| &input.kind);
        for (number, slope) in (1..).zip(&self.slopes) {
            let is_valid = slope.total < self.base.len()
                && matches!(kind(slope.input), Some(Kind::Number { .. }));
            require(is_valid, || {
                format!("a total or an input of numbers that it lacks, in slope {number}")
            })?;
        }
        for (number, rule) in (1..).zip(&self.rules) {
            let suits = |condition: &Condition| match (&condition.test, kind(condition.input)) {
                (Test::Ramp { from, to, .. }, Some(Kind::Number { .. })) => from != to,
                (Test::Missing(_), Some(Kind::Number { .. })) => true,
                (Test::Levels { levels, .. }, Some(Kind::Text { levels: known, .. })) => {
                    levels.is_sorted() && levels.iter().all(|level| contains(known, level))
                }
                _ => false,
            };
            let is_valid = rule.total < self.base.len()
                && !rule.conditions.is_empty()
                && rule.conditions.iter().all(suits);
            require(is_valid, || {
                format!("a total, an input or a level that it lacks, in rule {number}")
            })?;
        }
        Ok(())
    }
}

fn require(holds: bool, what: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Card(what())) }
}

pub(super) fn contains(sorted: &[String], level: &str) -> bool {
    sorted.binary_search_by(|other| other.as_str().cmp(level)).is_ok()
}

/// The number of totals for this many classes, or for a number.
pub(super) fn totals(classes: Option<usize>) -> usize {
    classes.filter(|&classes| classes != 2).unwrap_or(1)
}

pub(super) fn check_threshold(threshold: f64, classes: Option<usize>) -> Result<(), SettingError> {
    SettingError::unless(
        0.0 < threshold && threshold < 1.0,
        "threshold",
        "between 0 and 1",
        threshold,
    )?;
    let method = match classes {
        Some(2) => return Ok(()),
        Some(_) => "any but two classes",
        None => "a target of numbers",
    };
    Err(SettingError::Inapplicable { setting: "threshold".into(), method: method.into() })
}
