use std::fmt;

use gloaming_inference::readable;

/// Something about an analysis that its user should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Notice {
    /// There is too little data for the test of a break to reject.
    TooLittleToTest { rows: usize, sizes: usize },
    /// There are too few subjects for that test.
    TooFewSubjects { subjects: usize },
    /// The trait is recorded in steps so coarse that an apparent break cannot be told from rounding.
    CoarseTrait { step: f64 },
    /// More rows lie far from the curve than gross errors would explain, so all were kept.
    ManyFarRows { rows: usize },
    /// A few rows decide the smearing factor, so the lognormal factor was used.
    WildSmearing { factor: f64 },
    /// With so few distinct sizes, rows had to be taken as independent.
    FewSizes,
    /// The interval of this break, counted from 0, reaches as far as a break can be placed.
    BreakNearEdge { index: usize },
    /// The test finds a further break, but no more phases are allowed.
    MorePhases { allowed: usize },
    /// The method's breaks are crossings of rules, which no test supports.
    UntestedBreaks,
    /// The rule that wins in the limit is not the strongest at the largest size in the data.
    DistantAsymptote,
    /// The model has at least as many parameters as there are rows.
    TooManyParameters { parameters: usize, rows: usize },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLittleToTest { rows, sizes } => {
                write!(f, "{rows} rows of {sizes} distinct sizes are too few to test for a break")
            }
            Self::TooFewSubjects { subjects } => {
                write!(f, "{subjects} subjects are too few to test for a break")
            }
            Self::CoarseTrait { step } => write!(
                f,
                "the trait is recorded in steps of {}, and too few rows lie above four steps to tell a \
                 break from rounding",
                readable(*step, 3)
            ),
            Self::ManyFarRows { rows } => write!(
                f,
                "{rows} rows lie far from the others' curve, which is too many for gross errors, so all \
                 were kept; they may be a group or a morph of their own"
            ),
            Self::WildSmearing { factor } => write!(
                f,
                "a few far rows raise the smearing factor to {}, so predictions use the lognormal factor",
                readable(*factor, 3)
            ),
            Self::FewSizes => f.write_str(
                "with so few distinct sizes, the intervals assume that rows of one size share no error",
            ),
            Self::BreakNearEdge { index } => write!(
                f,
                "the interval of break {} reaches the limit of where a break can be placed, so the \
                 true break may lie beyond it",
                index + 1
            ),
            Self::MorePhases { allowed: 1 } => f.write_str("the data bend, so one power law is only a summary"),
            Self::MorePhases { allowed } => {
                write!(f, "the data bend further than the {allowed} phases allowed can follow")
            }
            Self::UntestedBreaks => f.write_str(
                "this method's breaks are untested: it follows clumps of points, and reports breaks \
                 even on straight lines",
            ),
            Self::DistantAsymptote => f.write_str(
                "the asymptote comes from a rule that does not govern the largest sizes measured, so \
                 it says nothing about them",
            ),
            Self::TooManyParameters { parameters, rows } => {
                write!(f, "{parameters} parameters were fitted to {rows} rows, so SEE and MPE are undefined")
            }
        }
    }
}
