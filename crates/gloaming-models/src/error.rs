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
         conditions is past the limit of {:.0}; raise the frequency, use fewer conditions, or ask \
         for the combinations only",
        crate::causal::Qca::MAX_WORK
    )]
    TruthTableTooLarge { cases: usize, combinations: usize, conditions: usize },
    #[error("minimisation takes at most {limit} conditions, but there are {conditions}; use fewer")]
    TooManyToMinimize { conditions: usize, limit: usize },
    #[error(
        "the table is too large to minimise exactly; use fewer conditions or a higher frequency"
    )]
    TooHardToMinimize,
    #[error("in the validation rows, {0}")]
    Validation(Box<Error>),
    #[error(
        "the model would have {} coefficients, and the limit is {limit}; use fewer \
         inputs, fewer terms or a larger radius",
        if *coefficients < 1e15 { format!("{coefficients:.0}") } else { "over 10¹⁵".into() }
    )]
    TooManyCoefficients { coefficients: f64, limit: usize },
    #[error("{folds} folds need at least {needed} {what}, but there are {found}")]
    TooFewForFolds { what: &'static str, found: usize, folds: usize, needed: usize },
    #[error("the weight of row {row} is {value}; weights must be finite and not negative")]
    Weight { row: usize, value: f64 },
    #[error("every weight is zero")]
    ZeroWeights,
    #[error("two inputs are called `{0}`; rename one of them")]
    RepeatedInput(String),
    #[error("the model needs the input `{0}`")]
    AbsentInput(String),
    #[error("the model takes `{input}` as {}", if *is_text { "text" } else { "numbers" })]
    OtherKind { input: String, is_text: bool },
    #[error(
        "`{target}` holds classes, and {learner} predicts numbers; scorecard and vsr tell classes apart"
    )]
    NeedsNumbers { learner: &'static str, target: String },
    #[error("no row has a known input, so none was answered")]
    NoAnswers,
    #[error("the scorecard refers to {0}")]
    Card(String),
    #[error("the prediction for row {row} is too large to represent")]
    Overflow { row: usize },
    #[error(
        "errors from {rows} held-out rows cannot give an interval at level {level}; the highest \
         level that they support is {highest:.3}"
    )]
    IntervalLevel { level: f64, rows: usize, highest: f64 },
    #[error(
        "there are {classes} classes, and the limit is {limit}; merge the rarest, or fit the target as numbers"
    )]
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

impl From<gloaming_kernel::SettingError> for Error {
    fn from(error: gloaming_kernel::SettingError) -> Self {
        Self::Input(error.into())
    }
}
