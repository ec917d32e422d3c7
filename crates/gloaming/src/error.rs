use gloaming_inference::readable;
use gloaming_table::Place;

use crate::limits::{MAX_LAG, MAX_MODEL_BYTES, MAX_VALUES};
use crate::{InputError, Remedy, SettingError, allometry_fit};

/// Why a table gives no model, or a model cannot be loaded or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] gloaming_kernel::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Table(#[from] gloaming_table::Error),
    #[error(transparent)]
    Cluster(#[from] gloaming_cluster::Error),
    #[error(transparent)]
    Learn(#[from] gloaming_models::Error),
    #[error(transparent)]
    Rules(#[from] gloaming_inference::Error),
    #[error(transparent)]
    Allometry(#[from] gloaming_allometry::Error),
    #[error(
        "{place}, column `{column}`: allometry takes logarithms, so it needs positive values \
         (1e-150 to 1e150), but this is {}", readable(*value, 6)
    )]
    NotPositive { place: Place, column: String, value: f64 },
    #[error(
        "{place}, column `{column}`: a membership must be from 0 to 1, but this is {}",
        readable(*value, 15)
    )]
    NotAMembership { place: Place, column: String, value: f64 },
    #[error(
        "{place}, column `{column}`: {value:e} is beyond the limit of ±1e300; use larger units"
    )]
    TooLarge { place: Place, column: String, value: f64 },
    #[error("{place}, column `{column}`: a weight cannot be negative, but this is {}", readable(*value, 15))]
    NegativeWeight { place: Place, column: String, value: f64 },
    #[error("{cause}")]
    UnnamedColumn { columns: String, cause: gloaming_table::Error },
    #[error(
        "`{column}` counts the rows, and they are sorted by `{target}`, so it is either the cause or a leak"
    )]
    CauseOrLeak { column: String, target: String, inputs: String },
    #[error("`{target}` must hold {expected} for this kind of fit")]
    OtherTarget { target: String, expected: &'static str },
    #[error("this model was not learned to predict a column")]
    NotLearned,
    #[error("this scorecard {0}, which a system of rules alone cannot hold; export it as SQL or C")]
    CardBeyondRules(&'static str),
    #[error("no column is left to use as an input")]
    NoInputs,
    #[error("no column is left to use as an input: {reasons}")]
    AllExcluded { reasons: String, columns: String, has_time: bool },
    #[error("no learner was given")]
    NoLearner,
    #[error("`{column}` cannot be both {first} and {second}")]
    TwoRoles { column: String, first: &'static str, second: &'static str },
    #[error(
        "`{column}` holds {levels} different values, and may have at most {limit}; merge the rarest, or choose another column"
    )]
    TooManyLevels { column: String, levels: usize, limit: usize },
    #[error("`{0}` is different in every row, so it holds no classes")]
    NoClasses(String),
    #[error(
        "too few rows are complete; `{column}` alone lacks a value in {missing} of {rows} rows"
    )]
    FewCompleteRows { column: String, missing: usize, rows: usize },
    #[error("the outcome `{0}` never varies, so there is nothing to explain")]
    ConstantOutcome(String),
    #[error("{rows} rows × {width} inputs are past the limit of {MAX_VALUES}; use fewer of either")]
    TooManyValues { rows: usize, width: usize },
    #[error("a lag of {0} is past the limit of {MAX_LAG}; thin the series out, and fit it again")]
    LongLag(usize),
    #[error("a lag of {steps} leaves none of the {rows} rows to learn from")]
    ShortSeries { steps: usize, rows: usize },
    #[error(
        "line {line} is empty, which in a series could be a missing step or nothing; write NA \
         there if it is a step"
    )]
    EmptyStep { line: u64 },
    #[error(
        "`{0}` shows that the newest row is first, but a series must start with its oldest; sort it"
    )]
    NewestFirst(String),
    #[error("this model gives no intervals")]
    NoIntervals,
    #[error(
        "intervals come from held-out errors, and this model was fitted without cross-validation"
    )]
    NotValidated,
    #[error(
        "this model is not a system of rules of the Mamdani or TSK kind, as the learners tsk, anfis, \
         mamdani, vsr and linear give"
    )]
    NotRules,
    #[error("the file is past the limit of {} MB for a model; check that it is the model, and not the data", MAX_MODEL_BYTES >> 20)]
    LargeModel,
    #[error("this is not a saved gloaming model: {0}")]
    NotAModel(String),
    #[error("the model is in format {found}, and this release reads formats 1 to {newest}")]
    Version { found: u64, newest: u64 },
    #[error("the model is damaged: {0}")]
    Damaged(String),
}

impl From<SettingError> for Error {
    fn from(error: SettingError) -> Self {
        Self::Input(error.into())
    }
}

impl Error {
    /// Whether the fit was stopped through its [`Progress`](crate::Progress).
    pub fn is_cancelled(&self) -> bool {
        self.input() == Some(&InputError::Cancelled)
    }

    /// The refused setting, if that is the cause.
    pub fn setting(&self) -> Option<&SettingError> {
        match self.input()? {
            InputError::Setting(error) => Some(error),
            _ => None,
        }
    }

    /// The settings that would settle it.
    pub fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::Table(error) => error.remedies(),
            Self::Allometry(error) => allometry_fit::remedies(error),
            Self::UnnamedColumn { columns, cause } => {
                let ours = [
                    Remedy::new("to read it as text", "levels"),
                    Remedy::new("to leave it out", "ignore"),
                ];
                cause
                    .remedies()
                    .into_iter()
                    .chain(ours.map(|remedy| remedy.value(columns)))
                    .collect()
            }
            Self::CauseOrLeak { column, inputs, .. } => vec![
                Remedy::new("if it is a cause", "inputs").value(inputs),
                Remedy::new("if it only numbers them", "ignore").value(column),
            ],
            Self::AllExcluded { columns, has_time, .. } => {
                let lags = Remedy::new("to forecast the target from its own past", "lags").value(1);
                let inputs = Remedy::new("to use them all the same", "inputs").value(columns);
                has_time.then_some(lags).into_iter().chain([inputs]).collect()
            }
            Self::NoInputs => {
                vec![Remedy::new("to use columns that are left out by default", "inputs")]
            }
            Self::NotValidated => vec![Remedy::new("when you fit it", "folds").value(5)],
            Self::FewCompleteRows { column, .. } => {
                vec![Remedy::new("if it is an input", "ignore").value(column)]
            }
            Self::EmptyStep { line } => {
                vec![Remedy::new("to leave it out", "skip_lines").value(line)]
            }
            _ => Vec::new(),
        }
    }

    /// What every crate reports in the same way.
    fn input(&self) -> Option<&InputError> {
        match self {
            Self::Input(error)
            | Self::Cluster(gloaming_cluster::Error::Input(error))
            | Self::Learn(gloaming_models::Error::Input(error))
            | Self::Rules(gloaming_inference::Error::Input(error))
            | Self::Allometry(gloaming_allometry::Error::Input(error)) => Some(error),
            _ => None,
        }
    }
}
