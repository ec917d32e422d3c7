/// Why a model cannot be learned or used. Rows and columns are array indices, counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] gloaming_kernel::Error),
    #[error("the target in row {row} is {value:e}; values must be finite and within ±1e300")]
    Target { row: usize, value: f64 },
    #[error("row {row}, column {column} is {value}; a membership must be from 0 to 1")]
    Membership { row: usize, column: usize, value: f64 },
    #[error("no combination has {needed} cases; the most frequent has {most}")]
    NoCombination { needed: usize, most: usize },
    #[error(
        "a truth table of {cases} cases × {combinations} surviving combinations × {conditions} \
         conditions is past the limit of {:e}; raise the frequency, use fewer conditions, or ask \
         for the combinations only",
        crate::causal::Qca::MAX_WORK
    )]
    TruthTableTooLarge { cases: usize, combinations: usize, conditions: usize },
    #[error("minimisation takes at most {limit} conditions, but there are {conditions}")]
    TooManyToMinimize { conditions: usize, limit: usize },
    #[error(
        "the table is too large to minimise exactly; use fewer conditions or a higher frequency"
    )]
    TooHardToMinimize,
    #[error("in the validation rows, {0}")]
    Validation(Box<Error>),
    #[error(
        "the model would have {coefficients:.3e} coefficients, and the limit is {limit}; use fewer \
         inputs, fewer terms or a larger radius"
    )]
    TooManyCoefficients { coefficients: f64, limit: usize },
    #[error("{folds} folds need at least {needed} rows, but there are {rows}")]
    TooFewRows { rows: usize, folds: usize, needed: usize },
    #[error("the prediction for row {row} is too large to represent")]
    Overflow { row: usize },
    #[error(
        "errors from {rows} held-out rows cannot give an interval at level {level}; the highest \
         level that they support is {highest:.3}"
    )]
    IntervalLevel { level: f64, rows: usize, highest: f64 },
    #[error("there are {classes} classes, and the limit is {limit}")]
    TooManyClasses { classes: usize, limit: usize },
    #[error(transparent)]
    Cluster(gloaming_cluster::Error),
    #[error(transparent)]
    Solve(#[from] gloaming_solve::Error),
    #[error(transparent)]
    Set(#[from] gloaming_inference::sets::Error),
    #[error(transparent)]
    Rules(#[from] gloaming_inference::Error),
}

impl From<gloaming_cluster::Error> for Error {
    fn from(error: gloaming_cluster::Error) -> Self {
        match error {
            // So that a cancellation is the same error from every stage of a fit.
            gloaming_cluster::Error::Input(error) => Self::Input(error),
            other => Self::Cluster(other),
        }
    }
}
