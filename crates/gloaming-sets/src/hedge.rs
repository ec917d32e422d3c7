use std::f64::consts::LN_2;

use crate::shape::ease;
use crate::{Membership, Real};

/// A word that changes a degree `μ`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Hedge {
    /// The complement, `1 - μ`.
    Not,
    /// `√μ`.
    Somewhat,
    /// `μ²`.
    Very,
    /// `μ³`.
    Extremely,
    /// Zadeh's intensification of contrast: `2μ²` up to a half, and `1 - 2(1 - μ)²` above it.
    /// fuzzylite calls this `extremely`.
    Indeed,
    /// The inverse of that: `√(μ / 2)` up to a half, and `1 - √((1 - μ) / 2)` above it.
    Seldom,
}

impl Hedge {
    /// Every hedge.
    pub const ALL: &[Self] =
        &[Self::Not, Self::Somewhat, Self::Very, Self::Extremely, Self::Indeed, Self::Seldom];

    /// The word, as rules spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Not => "not",
            Self::Somewhat => "somewhat",
            Self::Very => "very",
            Self::Extremely => "extremely",
            Self::Indeed => "indeed",
            Self::Seldom => "seldom",
        }
    }

    /// The changed degree.
    #[inline]
    pub fn apply(self, degree: f64) -> f64 {
        self.at(degree)
    }

    #[inline(always)]
    fn at<T: Real>(self, degree: T) -> T {
        match self {
            Self::Not => degree.complement(),
            Self::Somewhat => degree.sqrt(),
            Self::Very => degree * degree,
            Self::Extremely => degree * degree * degree,
            Self::Indeed => ease(degree),
            Self::Seldom => {
                let rest = degree.complement();
                let root = (degree.min(rest) * 0.5).sqrt();
                degree.if_at_most(rest, root, root.complement())
            }
        }
    }
}

/// A set under hedges, such as "not very warm".
#[derive(Clone, Debug, PartialEq)]
pub struct Hedged {
    /// In the order in which they are spoken, so the last applies first.
    pub hedges: Vec<Hedge>,
    /// The set.
    pub set: Membership,
}

impl Hedged {
    /// The degree of a finite `x`.
    #[inline]
    pub fn degree(&self, x: f64) -> f64 {
        self.at(x)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn at<T: Real>(&self, x: T) -> T {
        let mut degree = self.set.at(x);
        for hedge in self.hedges.iter().rev() {
            degree = hedge.at(degree);
        }
        degree
    }

    /// The degrees just inside a stretch, where a vertical edge at an end does not show.
    pub(crate) fn just_inside(&self, [a, b]: [f64; 2]) -> [f64; 2] {
        // Subnormal arithmetic is a hundred times slower on some processors.
        let flushed = |degree: f64| if degree.is_normal() { degree } else { 0.0 };
        [a.next_up(), b.next_down()].map(|x| flushed(self.degree(x)))
    }

    /// The natural logarithm of the degree of a finite `x`, even where the degree underflows.
    pub fn ln_degree(&self, x: f64) -> f64 {
        let plain = self.set.shape().ln_at(x) + self.set.scale().ln();
        self.hedges.iter().rev().fold(plain, |ln, hedge| match hedge {
            Hedge::Not => (-ln.exp_m1()).ln(),
            Hedge::Somewhat => ln / 2.0,
            Hedge::Very => ln * 2.0,
            Hedge::Extremely => ln * 3.0,
            Hedge::Indeed if ln < -LN_2 => ln * 2.0 + LN_2,
            Hedge::Seldom if ln < -LN_2 => (ln - LN_2) / 2.0,
            Hedge::Indeed | Hedge::Seldom => hedge.apply(ln.exp()).ln(),
        })
    }

    /// Whether it is made of straight lines.
    pub fn is_linear(&self) -> bool {
        self.set.shape().is_linear() && self.hedges.iter().all(|&hedge| hedge == Hedge::Not)
    }
}

impl From<Membership> for Hedged {
    fn from(set: Membership) -> Self {
        Self { hedges: Vec::new(), set }
    }
}
