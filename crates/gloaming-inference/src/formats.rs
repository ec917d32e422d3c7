//! Systems and rules as text: MATLAB's `.fis`, fuzzylite's FLL, and FCL of IEC 61131-7.

mod blocks;
mod fcl;
mod fis;
mod fll;
mod notice;
mod shapes;
mod text;

pub use notice::FileNotice;

use crate::{Error, RuleSystem};

/// Each rule has its own copy of its functions and their labels, so these bound the memory that a
/// short file can ask for.
const MAX_COEFFICIENTS: usize = 20_000_000;
const MAX_NAME_LENGTH: usize = 500;

/// The words of a format, each with its meaning. Of two with one meaning, the first is written.
type Words<T> = &'static [(&'static str, T)];

/// A text format for whole systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// MATLAB's `.fis`.
    Fis,
    /// The fuzzylite language.
    Fll,
    /// The Fuzzy Control Language of IEC 61131-7, with the shapes of jFuzzyLogic.
    Fcl,
}

impl Format {
    /// The format that a text is meant to be in, going by its content.
    pub fn of(text: &str) -> Option<Self> {
        if fis::is_binary(text) {
            return Some(Self::Fis);
        }
        lines(text).find_map(|(_, line)| match line {
            _ if fis::opens(line) => Some(Self::Fis),
            _ if fll::opens(line) => Some(Self::Fll),
            _ => fcl::opens(line).then_some(Self::Fcl),
        })
    }

    /// Reads a system, with notices of what was passed over or assumed.
    ///
    /// # Errors
    /// Names the line of anything that is malformed, missing or not supported.
    pub fn read(self, text: &str) -> Result<(RuleSystem, Vec<FileNotice>), Error> {
        match self {
            Self::Fis => RuleSystem::from_fis(text),
            Self::Fll => RuleSystem::from_fll(text),
            Self::Fcl => RuleSystem::from_fcl(text),
        }
    }
}

/// Each line with its number, however lines end.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // DOS editors end a file with a control character, and old Macintosh ones end lines with a
    // carriage return alone.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

fn word_for<T: PartialEq>(words: Words<T>, meaning: T) -> Option<&'static str> {
    words.iter().find(|(_, other)| *other == meaning).map(|&(word, _)| word)
}

fn check_name(name: &str) -> Result<&str, String> {
    if name.chars().nth(MAX_NAME_LENGTH).is_some() {
        return Err(format!("a name may have at most {MAX_NAME_LENGTH} characters; shorten it"));
    }
    Ok(name)
}

/// Refuses so many functions of so many inputs, if they are past the limit.
fn check_coefficients(functions: usize, inputs: usize) -> Result<(), String> {
    let count = functions.saturating_mul(inputs + 1);
    if count > MAX_COEFFICIENTS {
        return Err(format!(
            "the rules have {count} coefficients, and the limit is {MAX_COEFFICIENTS}; use fewer rules or inputs"
        ));
    }
    Ok(())
}
