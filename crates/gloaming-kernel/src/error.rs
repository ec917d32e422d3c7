/// Input that no method accepts, or a fit that the caller stopped.
///
/// Rows and columns are array indices, counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("{name} must be {expected}, but is {value}")]
    Parameter { name: &'static str, expected: &'static str, value: f64 },
    #[error("row {row}, column {column} is {value:e}; values must be finite and within ±1e300")]
    NotFinite { row: usize, column: usize, value: f64 },
    #[error("the data has {rows} rows and {columns} columns; it needs at least one of each")]
    Empty { rows: usize, columns: usize },
    #[error("expected {expected} {what}, but found {found}")]
    Count { what: &'static str, expected: usize, found: usize },
    #[error(transparent)]
    Setting(#[from] crate::SettingError),
    #[error("the fit was cancelled")]
    Cancelled,
}
