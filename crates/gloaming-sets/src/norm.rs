//! The meanings of "and", "or", "then" and "also".

use crate::Real;

/// A meaning of "and", for degrees `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum TNorm {
    /// `min(a, b)`.
    Minimum,
    /// `ab`.
    Product,
    /// `max(0, a + b - 1)`.
    Lukasiewicz,
    /// The smaller if the larger is 1, and otherwise 0.
    Drastic,
    /// `ab / (2 - (a + b - ab))`.
    Einstein,
    /// `ab / (a + b - ab)`, and 0 where both are.
    Hamacher,
    /// `min(a, b)` if `a + b > 1`, and otherwise 0.
    Nilpotent,
}

/// A meaning of "or". Each is `1 - T(1 - a, 1 - b)` for the [`TNorm`] in the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum TConorm {
    /// `max(a, b)`.
    Maximum,
    /// `a + b - ab`.
    ProbabilisticOr,
    /// `min(1, a + b)`.
    Lukasiewicz,
    /// The larger if the smaller is 0, and otherwise 1.
    Drastic,
    /// `(a + b) / (1 + ab)`.
    Einstein,
    /// `(a + b - 2ab) / (1 - ab)`, and 1 where both are.
    Hamacher,
    /// `max(a, b)` if `a + b < 1`, and otherwise 1.
    Nilpotent,
}

/// How a rule's strength shapes the set that it concludes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Implication {
    /// The set is clipped.
    Minimum,
    /// The set is scaled.
    Product,
}

/// How the sets that rules conclude are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Aggregation {
    /// `max(a, b)`.
    Maximum,
    /// `a + b`, which may exceed 1.
    Sum,
    /// `a + b - ab`.
    ProbabilisticOr,
}

impl TNorm {
    /// The degree of "`a` and `b`".
    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        self.at(a, b)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn at<T: Real>(self, a: T, b: T) -> T {
        let (zero, one) = (a.filled(0.0), a.filled(1.0));
        match self {
            Self::Minimum => a.min(b),
            Self::Product => a * b,
            Self::Lukasiewicz => (a.min(b) - a.max(b).complement()).max(zero),
            Self::Drastic => one.if_at_most(a.max(b), a.min(b), zero),
            Self::Einstein => a * b / (a.complement() * b.complement() + 1.0),
            Self::Hamacher => (a + b).if_at_most(zero, zero, a * (b / probabilistic_or(a, b))),
            Self::Nilpotent => a.min(b).if_at_most(a.max(b).complement(), zero, a.min(b)),
        }
    }
}

impl TConorm {
    /// The degree of "`a` or `b`".
    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        self.at(a, b)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn at<T: Real>(self, a: T, b: T) -> T {
        let (zero, one) = (a.filled(0.0), a.filled(1.0));
        match self {
            Self::Maximum => a.max(b),
            Self::ProbabilisticOr => probabilistic_or(a, b),
            Self::Lukasiewicz => (a + b).min(one),
            Self::Drastic => a.min(b).if_at_most(zero, a.max(b), one),
            Self::Einstein => ((a + b) / (a * b + 1.0)).min(one),
            Self::Hamacher => {
                let either = a * b.complement() + b * a.complement();
                let neither = a.complement() * b.complement();
                one.if_at_most(a.max(b), one, either / (either + neither))
            }
            Self::Nilpotent => a.max(b).complement().if_at_most(a.min(b), one, a.max(b)),
        }
    }
}

impl Implication {
    /// The degree that is left of `degree` under a rule of this `strength`.
    #[inline]
    pub fn apply(self, strength: f64, degree: f64) -> f64 {
        self.at(strength, degree)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn at<T: Real>(self, strength: T, degree: T) -> T {
        match self {
            Self::Minimum => strength.min(degree),
            Self::Product => strength * degree,
        }
    }
}

impl Aggregation {
    /// The two degrees joined.
    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        self.at(a, b)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn at<T: Real>(self, a: T, b: T) -> T {
        match self {
            Self::Maximum => a.max(b),
            Self::Sum => a + b,
            Self::ProbabilisticOr => probabilistic_or(a, b),
        }
    }
}

#[inline(always)]
fn probabilistic_or<T: Real>(a: T, b: T) -> T {
    a + b * a.complement()
}
