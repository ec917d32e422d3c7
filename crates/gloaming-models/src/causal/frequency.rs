//! How many cases a combination needs.

use std::str::FromStr;

use gloaming_kernel::SettingError;
use serde::{Deserialize, Serialize};

use crate::Error;

const EXPECTED: &str = "it must be a whole number of cases, or a share such as 0.8 or 80%";

/// How many cases a combination needs in order to survive.
///
/// As text or as data it is a whole number of cases, or a share such as `0.8` or `80%`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub enum Frequency {
    /// At least this many.
    Cases(usize),
    /// The highest number at which the survivors still hold this share of the cases.
    Share(f64),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "it must be a number")]
enum Written {
    Number(f64),
    Text(String),
}

impl Default for Frequency {
    fn default() -> Self {
        Self::Cases(1)
    }
}

impl Frequency {
    /// A whole number is a count of cases, and one between 0 and 1 is a share.
    pub fn of_number(number: f64) -> Option<Self> {
        if number >= 1.0 && number.fract() == 0.0 {
            return Some(Self::Cases(number as usize));
        }
        (0.0 < number && number < 1.0).then_some(Self::Share(number))
    }

    /// Checks its range.
    ///
    /// # Errors
    /// Unless it is at least one case, or a share above 0 and up to 1.
    pub fn check(self) -> Result<(), SettingError> {
        match self {
            Self::Cases(cases) => SettingError::at_least("frequency", cases, 1),
            Self::Share(share) => {
                let holds = 0.0 < share && share <= 1.0;
                SettingError::unless(holds, "frequency", "a share above 0 and at most 1", share)
            }
        }
    }

    /// The number of cases needed, given how many each combination has.
    pub(super) fn threshold(self, mut sizes: Vec<usize>) -> Result<usize, Error> {
        self.check().map_err(gloaming_kernel::Error::from)?;
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        Ok(match self {
            Self::Cases(cases) => cases.min(sizes[0]),
            Self::Share(share) => {
                let total = sizes.iter().sum::<usize>() as f64;
                let mut held = 0;
                let is_enough = |size: &usize| {
                    held += size;
                    held as f64 / total >= share
                };
                sizes.into_iter().find(is_enough).unwrap_or(1)
            }
        })
    }
}

impl FromStr for Frequency {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let frequency = match text.strip_suffix('%') {
            Some(percent) => percent.parse().ok().map(|percent: f64| Self::Share(percent / 100.0)),
            None => text.parse().ok().and_then(Self::of_number),
        };
        frequency.filter(|frequency| frequency.check().is_ok()).ok_or(EXPECTED)
    }
}

impl TryFrom<Written> for Frequency {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Number(number) => Self::of_number(number).ok_or(EXPECTED),
            Written::Text(text) => text.parse(),
        }
    }
}

impl From<Frequency> for Written {
    fn from(frequency: Frequency) -> Self {
        match frequency {
            Frequency::Cases(cases) => Self::Number(cases as f64),
            Frequency::Share(share) if share < 1.0 => Self::Number(share),
            Frequency::Share(share) => Self::Text(format!("{}%", 100.0 * share)),
        }
    }
}
