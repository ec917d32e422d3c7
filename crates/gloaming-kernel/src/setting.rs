//! Settings that a method refuses.

use std::fmt;

/// A setting that is out of range, or does not go with the method or with another setting.
///
/// Settings are named by their keys in the library. An interface that knows them by other names, such
/// as flags, gets the same message in those from [`worded`](Self::worded).
///
/// ```
/// use gloaming_kernel::SettingError;
///
/// let error = SettingError::at_least("max_rules", 0, 1).unwrap_err();
/// assert_eq!(error.to_string(), "max_rules must be at least 1, but is 0");
/// assert_eq!(error.worded(|_| "--max-rules".into()), "--max-rules must be at least 1, but is 0");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum SettingError {
    /// The value cannot be used, for a `reason` that follows the setting's name.
    Invalid { setting: String, reason: String },
    /// The two exclude each other.
    Conflict { first: String, second: String },
    /// The method has no such setting.
    Inapplicable { setting: String, method: String },
    /// The method cannot do without it.
    Missing { setting: String, method: String },
}

impl SettingError {
    /// Checks a value for which `holds` should be true.
    ///
    /// # Errors
    /// Otherwise, saying that the setting must be `expected`.
    pub fn unless(
        holds: bool,
        setting: &str,
        expected: &str,
        value: impl fmt::Display,
    ) -> Result<(), Self> {
        if holds {
            return Ok(());
        }
        let reason = format!("must be {expected}, but is {value}");
        Err(Self::Invalid { setting: setting.into(), reason })
    }

    /// Checks a count, if one is given.
    ///
    /// # Errors
    /// If it is below `min`.
    pub fn at_least(
        setting: &str,
        count: impl Into<Option<usize>>,
        min: usize,
    ) -> Result<(), Self> {
        let count = count.into().unwrap_or(min);
        Self::unless(count >= min, setting, &format!("at least {min}"), count)
    }

    /// Checks settings that exclude each other, each with whether it is given.
    ///
    /// # Errors
    /// If two are given.
    pub fn at_most_one(settings: &[(&str, bool)]) -> Result<(), Self> {
        let mut given = settings.iter().filter(|setting| setting.1).map(|setting| setting.0.into());
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => Err(Self::Conflict { first, second }),
            _ => Ok(()),
        }
    }

    /// The message, with each setting under the name that `spell` gives for its key.
    pub fn worded(&self, spell: impl Fn(&str) -> String) -> String {
        match self {
            Self::Invalid { setting, reason } => format!("{} {reason}", spell(setting)),
            Self::Conflict { first, second } => {
                format!("give either {} or {}, not both", spell(first), spell(second))
            }
            Self::Inapplicable { setting, method } => {
                format!("{} does not apply to {method}", spell(setting))
            }
            Self::Missing { setting, method } => format!("{method} needs {}", spell(setting)),
        }
    }
}

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(str::to_owned))
    }
}

impl std::error::Error for SettingError {}
