use std::ops::RangeInclusive;

use gloaming_kernel::SettingError;
use serde::{Deserialize, Serialize};

use crate::Method;

/// The levels α at which a triangular fuzzifier is cut.
const LEVELS: [f64; 5] = [0.2, 0.4, 0.6, 0.8, 1.0];

/// An exponent above 1, which may be uncertain: the m of memberships, or the η of typicalities.
///
/// `2.0` and `1.5..=2.5` convert into it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an exponent is one, two or three numbers")]
pub enum Fuzzifier {
    /// One value.
    Fixed(f64),
    /// Any value between two, for the interval type-2 methods.
    Interval([f64; 2]),
    /// The feet and peak of a triangular fuzzy number, ascending, for general type-2.
    Triangle([f64; 3]),
}

/// Where the fuzzifier comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    rename_all = "snake_case",
    expecting = "it must be one, two or three numbers, or `histogram`"
)]
#[non_exhaustive]
pub enum FuzzifierChoice {
    /// IT2-FCM and IT2-PFCM estimate its interval from the clusters' histograms, and keep the working
    /// in [`Clusters::estimate`](crate::Clusters::estimate). It loses accuracy when sizes differ much.
    Histogram,
    /// It is given.
    #[serde(untagged)]
    Given(Fuzzifier),
}

/// An interval of exponents, and its share in the result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub ends: [f64; 2],
    pub share: f64,
}

impl From<f64> for Fuzzifier {
    fn from(m: f64) -> Self {
        Self::Fixed(m)
    }
}

impl From<RangeInclusive<f64>> for Fuzzifier {
    fn from(range: RangeInclusive<f64>) -> Self {
        Self::Interval(range.into_inner().into())
    }
}

impl Fuzzifier {
    /// The form that has this many values, if there is one.
    pub fn of_values(values: &[f64]) -> Option<Self> {
        match *values {
            [m] => Some(Self::Fixed(m)),
            [low, high] => Some(Self::Interval([low, high])),
            [low, peak, high] => Some(Self::Triangle([low, peak, high])),
            _ => None,
        }
    }

    /// Its one, two or three numbers.
    pub fn values(&self) -> &[f64] {
        match self {
            Self::Fixed(m) => std::slice::from_ref(m),
            Self::Interval(ends) => ends,
            Self::Triangle(corners) => corners,
        }
    }

    /// The smallest and largest value.
    pub fn ends(self) -> [f64; 2] {
        match self {
            Self::Fixed(m) => [m, m],
            Self::Interval([low, high]) | Self::Triangle([low, _, high]) => [low, high],
        }
    }

    /// The one value that stands for it: an interval's midpoint, or a triangle's peak.
    pub fn middle(self) -> f64 {
        match self {
            Self::Fixed(m) | Self::Triangle([_, m, _]) => m,
            Self::Interval([low, high]) => low.midpoint(high),
        }
    }

    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::Fixed(m) => Self::Fixed(change(m)),
            Self::Interval(ends) => Self::Interval(ends.map(change)),
            Self::Triangle(corners) => Self::Triangle(corners.map(change)),
        }
    }

    /// The intervals that it is made of; none for one value.
    pub(crate) fn planes(self) -> Vec<Plane> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Interval(ends) => vec![Plane { ends, share: 1.0 }],
            Self::Triangle([low, peak, high]) => Vec::from(LEVELS.map(|alpha| Plane {
                ends: [low, high].map(|foot| foot + alpha * (peak - foot)),
                share: alpha / LEVELS.iter().sum::<f64>(),
            })),
        }
    }

    /// Checks it, and widens it to the form that `method` works with.
    pub(crate) fn suited_to(self, method: Method, setting: &str) -> Result<Self, SettingError> {
        let values = self.values();
        for &value in values {
            SettingError::unless(
                value > 1.0 && value.is_finite(),
                setting,
                "a finite number above 1",
                value,
            )?;
        }
        let invalid = |reason| Err(SettingError::Invalid { setting: setting.into(), reason });
        if !values.is_sorted() {
            return invalid(format!("must ascend, but is {values:?}"));
        }
        let [low, high] = self.ends();
        match method.recipe().exponent_values {
            taken if taken < values.len() => {
                let other = match self {
                    Self::Triangle(_) => Method::Gt2Fcm,
                    _ if method.is_regression() => Method::It2Fcrm,
                    _ if method.is_possibilistic() => Method::It2Pfcm,
                    _ => Method::It2Fcm,
                };
                invalid(format!(
                    "has {} values, which {method} cannot take; {other} can",
                    values.len()
                ))
            }
            1 => Ok(self),
            2 => Ok(Self::Interval([low, high])),
            _ => Ok(Self::Triangle([low, self.middle(), high])),
        }
    }
}
