use gloaming_kernel::SettingError;

use crate::Method;

/// Why rows cannot be clustered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] gloaming_kernel::Error),
    #[error(transparent)]
    Solve(#[from] gloaming_solve::Error),
    #[error(
        "{clusters} clusters need at least {clusters} distinct rows, but the data has {distinct}"
    )]
    TooFewDistinctRows { distinct: usize, clusters: usize },
    #[error("the data has only 1 distinct row, so there is nothing to cluster")]
    AllRowsEqual,
    #[error("the context degree of row {row} is {value}, and must be from 0 to 1")]
    ContextDegree { row: usize, value: f64 },
    #[error("no row has a degree above 0 in the context")]
    EmptyContext,
    #[error("the weight of row {row} is {value}, and must be from 0 to 1e300")]
    Weight { row: usize, value: f64 },
    #[error("every weight is zero, so there is nothing to cluster")]
    NoWeight,
    #[error("the target is constant, so there are no regressions to tell apart")]
    ConstantTarget,
    #[error("in the starting centres, {0}")]
    Start(gloaming_kernel::Error),
    #[error("`{0}` is not a method; choose from {names}",
        names = Method::ALL.iter().map(|method| method.name()).collect::<Vec<_>>().join(", "))]
    UnknownMethod(String),
    #[error("{what} is no part of {method}")]
    Stray { what: &'static str, method: Method },
    #[error("{method} needs {what}")]
    Missing { what: &'static str, method: Method },
    #[error("there are {found} {what}, and the limit is {limit}; use fewer")]
    TooMany { what: &'static str, found: usize, limit: usize },
    #[error(
        "with over 3 columns or a very small radius, subtractive clustering compares every pair of \
         rows, and {rows} rows are past its limit of {limit}; use fuzzy c-means, or a sample of the rows"
    )]
    TooManyRows { rows: usize, limit: usize },
    #[error(
        "a grid of {points} points along each of {columns} columns is past the limit of {limit} \
         points in all; use subtractive clustering, which needs no grid"
    )]
    GridTooLarge { points: usize, columns: usize, limit: usize },
    #[error("no point of the grid is near any row; use a finer grid or a larger radius")]
    GridTooCoarse,
}

impl From<SettingError> for Error {
    fn from(error: SettingError) -> Self {
        Self::Input(error.into())
    }
}

pub(crate) fn at_most(what: &'static str, found: usize, limit: usize) -> Result<(), Error> {
    if found <= limit { Ok(()) } else { Err(Error::TooMany { what, found, limit }) }
}
