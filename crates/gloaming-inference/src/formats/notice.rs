use std::fmt;

use crate::{Term, Variable};

/// Something in a system's file that was passed over, assumed or put right. Lines are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum FileNotice {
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
    /// Several terms of this variable have this name. Rules get the first, as in fuzzylite.
    TwinTerms { variable: String, term: String },
    /// This block of rules is switched off, and is left out.
    DisabledBlock { line: usize },
    /// This rule has `AND` after `OR` without brackets, which jFuzzyLogic reads from left to right.
    Precedence { line: usize },
    /// No `ACCU` is given for this output, so its terms are summed, as in jFuzzyLogic.
    NoAccumulation { output: String },
    /// The rules that share a function of this output have been joined by "or".
    PooledRules { output: String },
}

impl FileNotice {
    /// One for each term that lies outside its output's range.
    pub(super) fn of_outputs(outputs: &[Variable]) -> impl Iterator<Item = Self> {
        outputs.iter().flat_map(|output| {
            let terms = output.terms.iter().filter(|term| term.lies_outside(output.range));
            terms.map(|term: &Term| Self::OutsideRange {
                output: output.name.to_string(),
                term: term.name.clone(),
            })
        })
    }
}

impl fmt::Display for FileNotice {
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
            Self::TwinTerms { variable, term } => write!(
                f,
                "several terms of `{variable}` are named `{term}`; rules get the first, as in fuzzylite"
            ),
            Self::DisabledBlock { line } => {
                write!(f, "line {line}: this block is not enabled, so its rules are left out")
            }
            Self::Precedence { line } => write!(
                f,
                "line {line}: `AND` binds before `OR`, as the standard says, but jFuzzyLogic reads \
                 from left to right; add brackets to be sure"
            ),
            Self::NoAccumulation { output } => {
                write!(f, "no `ACCU` is given for `{output}`, so it is `SUM`, as in jFuzzyLogic")
            }
            Self::PooledRules { output } => write!(
                f,
                "`ACCU : MAX` counts each function of `{output}` once, so the rules that share one are \
                 joined by `or`, and numbered anew"
            ),
            Self::SignedMaxima { line } => write!(
                f,
                "line {line}: the smallest and largest of maxima go by value, but MATLAB's go by \
                 magnitude, and an output can be negative"
            ),
        }
    }
}
