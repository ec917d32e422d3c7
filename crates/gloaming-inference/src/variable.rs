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
#[non_exhaustive]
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

    /// Whether it is 0 over the whole of a range.
    pub(crate) fn lies_outside(&self, range: [f64; 2]) -> bool {
        let meets = |[a, b]: [f64; 2]| a < range[1] && range[0] < b;
        let touches = range.iter().any(|&end| self.set.degree(end) > 0.0);
        !(touches || self.set.support().is_some_and(meets))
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
#[non_exhaustive]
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

    /// The part of the range in which its terms change, with a margin; or the whole, unless that is
    /// over twice as wide. Files often give a range far beyond their last term's shoulder.
    pub fn active_range(&self) -> [f64; 2] {
        const CHANGE: f64 = 0.01;
        const MARGIN: f64 = 0.15;
        let [low, high] = self.range;
        let changes = self.terms.iter().flat_map(|term| {
            let mut stops = [term.set.shape().landmarks(), self.range.to_vec()].concat();
            stops.retain(|x| (low..=high).contains(x));
            stops.sort_unstable_by(f64::total_cmp);
            stops.dedup();
            let is_edge = |x: f64| {
                low < x
                    && x < high
                    && [x.next_down(), x.next_up()].iter().any(|&beside| {
                        (term.set.degree(beside) - term.set.degree(x)).abs() > CHANGE
                    })
            };
            let slopes = stops.array_windows().filter(|[a, b]| {
                (term.set.degree(a.next_up()) - term.set.degree(b.next_down())).abs() > CHANGE
            });
            slopes
                .flatten()
                .copied()
                .chain(stops.iter().copied().filter(|&x| is_edge(x)))
                .collect::<Vec<_>>()
        });
        let [first, last] =
            changes.fold([high, low], |[first, last], x| [first.min(x), last.max(x)]);
        let margin = MARGIN * (last - first);
        // An end of the range that is near is a natural place for an axis to end.
        let start = if first - low < last - first { low } else { first - margin };
        let end = if high - last < last - first { high } else { last + margin };
        if first < last && end - start < 0.5 * self.span() { [start, end] } else { self.range }
    }

    /// The width of the range.
    #[inline]
    pub fn span(&self) -> f64 {
        self.range[1] - self.range[0]
    }
}
