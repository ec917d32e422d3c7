//! MATLAB's `.fis` text format, for type-1 systems.

mod names;
mod read;
mod rules;
mod sections;
mod shapes;
mod write;

use std::fmt;

use crate::Error;

/// Something in a `.fis` file that was passed over or put right. Lines are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum FisNotice {
    /// The shapes on these lines have more parameters than they take. The last are ignored.
    SurplusParameters { lines: Vec<usize> },
    /// The file holds more than the count on this line declares. All are read.
    MoreThanDeclared { line: usize, declared: usize, found: usize },
    /// This key means nothing to MATLAB, and is ignored.
    UnknownKey { line: usize, key: String },
    /// The variable that starts here has the name of an earlier one, and is given this name.
    Renamed { line: usize, name: String },
    /// This term of an output is 0 over the whole range, which is likely a slip.
    OutsideRange { output: String, term: String },
    /// The system takes the smallest or largest of maxima of an output that can be negative. They go
    /// by value, and in MATLAB by magnitude.
    SignedMaxima { line: usize },
}

impl fmt::Display for FisNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SurplusParameters { lines } => {
                let s = if lines.len() == 1 { "" } else { "s" };
                let lines: Vec<_> = lines.iter().map(usize::to_string).collect();
                write!(f, "line{s} {}: ignored the surplus parameters of a shape", lines.join(", "))
            }
            Self::MoreThanDeclared { line, declared, found } => {
                write!(f, "line {line} declares {declared}, but there are {found}; all are used")
            }
            Self::UnknownKey { line, key } => write!(f, "line {line}: ignored the key `{key}`"),
            Self::Renamed { line, name } => {
                write!(f, "line {line}: an earlier variable has this one's name, so it is `{name}`")
            }
            Self::OutsideRange { output, term } => write!(
                f,
                "the term `{term}` lies outside the range of `{output}`, so rules that conclude it add nothing"
            ),
            Self::SignedMaxima { line } => write!(
                f,
                "line {line}: the smallest and largest of maxima go by value, but MATLAB's go by \
                 magnitude, and an output can be negative"
            ),
        }
    }
}

/// Whether a text is meant as a `.fis` file, and so is for
/// [`RuleSystem::from_fis`](crate::RuleSystem::from_fis) to read or refuse.
pub fn is_fis(text: &str) -> bool {
    is_binary(text)
        || sections::lines(text)
            .any(|line| line.title().is_some_and(|title| key(title) == "system"))
}

/// A key or a title as it is compared.
fn key(text: &str) -> String {
    text.replace(char::is_whitespace, "").to_lowercase()
}

fn is_binary(text: &str) -> bool {
    text.starts_with("MATLAB ") && text.contains("MAT-file")
}

fn error(line: usize, problem: impl fmt::Display) -> Error {
    Error::Fis { line, problem: problem.to_string() }
}
