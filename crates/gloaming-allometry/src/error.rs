use gloaming_kernel::SettingError;

use crate::MAX_GROUPS;

/// Why sizes and traits cannot be analysed. Rows are array indices, counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] gloaming_kernel::Error),
    /// The variable is `x`, `y` or the name of a covariate.
    #[error("{variable} in row {row} is {value:e}; allometry needs values from 1e-150 to 1e150")]
    NotPositive { row: usize, variable: String, value: f64 },
    #[error("`{column}` seems to hold logarithms, since {evidence}; they would be logged again")]
    LooksLogged { column: String, evidence: &'static str },
    #[error("the count in row {row} is {value}, but must be 0 or more")]
    NegativeCount { row: usize, value: f64 },
    #[error("allometry needs at least {needed} rows, but there are {rows}")]
    TooFewRows { rows: usize, needed: usize },
    #[error("an interval needs at least {needed} subjects, but there are {subjects}")]
    TooFewSubjects { subjects: usize, needed: usize },
    #[error("every row has the same size, so there is no exponent to estimate")]
    ConstantSize,
    #[error(
        "the covariate `{0}` is constant, or follows exactly from size and the other covariates"
    )]
    DependentCovariate(String),
    #[error(
        "there are {0} groups, and there may be at most {MAX_GROUPS}; merge some, or group by fewer columns"
    )]
    TooManyGroups(usize),
    #[error("the rows do not divide into two morphs that each have a power law")]
    NoMorphs,
    #[error("there are too few rows or distinct sizes to place a break")]
    NoRoomForBreak,
    #[error(transparent)]
    Cluster(gloaming_cluster::Error),
    #[error(transparent)]
    Learn(gloaming_models::Error),
    #[error(transparent)]
    Solve(#[from] gloaming_solve::Error),
}

impl Error {
    /// Whether some rows are too few or too alike for a power law of their own.
    pub(crate) fn is_too_little(&self) -> bool {
        matches!(
            self,
            Self::TooFewRows { .. }
                | Self::TooFewSubjects { .. }
                | Self::ConstantSize
                | Self::DependentCovariate(_)
        )
    }
}

impl From<SettingError> for Error {
    fn from(error: SettingError) -> Self {
        Self::Input(error.into())
    }
}

// These two unwrap `Input`, so that a cancellation is the same error from every method.
impl From<gloaming_models::Error> for Error {
    fn from(error: gloaming_models::Error) -> Self {
        match error {
            gloaming_models::Error::Input(error) => Self::Input(error),
            other => Self::Learn(other),
        }
    }
}

impl From<gloaming_cluster::Error> for Error {
    fn from(error: gloaming_cluster::Error) -> Self {
        match error {
            gloaming_cluster::Error::Input(error) => Self::Input(error),
            other => Self::Cluster(other),
        }
    }
}
