use std::fmt;

use gloaming_sets::internal::Real;
use gloaming_sets::{Hedge, Hedged, IntervalSet, Membership};

use crate::{Defuzzification, Operators};

/// What a variable stands for: a column of numbers, or one level of a column of text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Name {
    /// The column's name.
    pub column: String,
    /// For an indicator, the level at which it is 1. It is 0 at the column's other levels.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub level: Option<String>,
}

impl Name {
    /// Whether both are indicators of the same column.
    pub fn shares_column_with(&self, other: &Self) -> bool {
        self.level.is_some() && other.level.is_some() && self.column == other.column
    }
}

impl From<&str> for Name {
    fn from(column: &str) -> Self {
        column.to_owned().into()
    }
}

impl From<String> for Name {
    fn from(column: String) -> Self {
        Self { column, level: None }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.level {
            Some(level) => write!(f, "{} is {level}", self.column),
            None => f.write_str(&self.column),
        }
    }
}

/// A named fuzzy set of one variable, such as "warm".
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Term {
    /// The word that rules use.
    pub name: String,
    /// The set that it means; for a type-2 set, the upper function.
    pub set: Membership,
    /// The lower function of a type-2 set.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub lower: Option<Membership>,
}

/// One of the two functions of a type-2 set. In a type-1 set they are the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Bound {
    Lower,
    Upper,
}

impl Bound {
    pub(crate) fn other(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }
}

impl Term {
    /// A type-1 term.
    pub fn new(name: impl Into<String>, set: Membership) -> Self {
        Self { name: name.into(), set, lower: None }
    }

    pub(crate) fn hedged(&self, hedges: &[Hedge], bound: Bound) -> Hedged {
        // A complement turns the set upside down.
        let swapped = hedges.iter().filter(|&&hedge| hedge == Hedge::Not).count() % 2 == 1;
        let lower = self.lower.as_ref().filter(|_| (bound == Bound::Lower) != swapped);
        Hedged { hedges: hedges.to_vec(), set: lower.unwrap_or(&self.set).clone() }
    }
}

/// An input or output of a rule system.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Variable {
    /// What it stands for.
    pub name: Name,
    /// The lowest and highest values that the system was made for. Other inputs are evaluated too,
    /// and an output's terms are cut off here.
    pub range: [f64; 2],
    /// The sets that rules refer to, by position.
    pub terms: Vec<Term>,
    /// Whether an input is held within the range before it is used, or an output's answer is.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub clamp: bool,
    /// An output's answer where no rule gives it one.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub default: Option<f64>,
    /// How an output's answer is made, if not as the system's operators say.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub defuzzification: Option<Defuzzification>,
}

impl Variable {
    /// A variable with no terms yet.
    pub fn new(name: impl Into<Name>, low: f64, high: f64) -> Self {
        Self {
            name: name.into(),
            range: [low, high],
            terms: Vec::new(),
            clamp: false,
            default: None,
            defuzzification: None,
        }
    }

    /// The same under another name.
    #[must_use]
    pub fn renamed(self, name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The same, held within its range.
    #[must_use]
    pub fn clamped(self) -> Self {
        Self { clamp: true, ..self }
    }

    /// The same output, with an answer for where no rule fires.
    #[must_use]
    pub fn with_default(self, default: f64) -> Self {
        Self { default: Some(default), ..self }
    }

    /// The same output, made crisp in its own way: that of some [`Operators`].
    #[must_use]
    pub fn defuzzified_as(self, method: impl Into<Defuzzification>) -> Self {
        Self { defuzzification: Some(method.into()), ..self }
    }

    /// Those of its system, with any that this output has for itself.
    pub(crate) fn operators(&self, shared: Operators) -> Operators {
        self.defuzzification.map_or(shared, |method| shared.with_defuzzification(method))
    }

    /// `value`, or the nearest end of the range if the variable is clamped.
    #[inline(always)]
    pub(crate) fn held<T: Real>(&self, value: T) -> T {
        if self.clamp { value.within(self.range[0], self.range[1]) } else { value }
    }

    /// Adds a term.
    #[must_use]
    pub fn term(mut self, name: impl Into<String>, set: Membership) -> Self {
        self.terms.push(Term::new(name, set));
        self
    }

    /// Adds an interval type-2 term.
    #[must_use]
    pub fn interval_term(mut self, name: impl Into<String>, set: IntervalSet) -> Self {
        let lower = Some(set.lower().clone());
        self.terms.push(Term { lower, ..Term::new(name, set.upper().clone()) });
        self
    }

    /// Whether `x` lies outside the range by over a tenth of it, which makes an answer an extrapolation.
    #[inline]
    pub fn is_far(&self, x: f64) -> bool {
        !self.clamp && (x - self.range[0].midpoint(self.range[1])).abs() > 0.6 * self.span()
    }

    /// The width of the range.
    #[inline]
    pub fn span(&self) -> f64 {
        self.range[1] - self.range[0]
    }
}
