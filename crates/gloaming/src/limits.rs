//! The sizes past which a table or a saved model is refused. Those of files are in
//! [`gloaming_table::limits`].

/// The levels of a column of text that is clustered, or is a causal condition.
pub const MAX_LEVELS: usize = 30;
pub use gloaming_allometry::MAX_GROUPS;
/// The rows × inputs of a fit, with levels and lags counted out: 4 GB of numbers.
pub const MAX_VALUES: usize = 500_000_000;
/// The steps of a lag.
pub const MAX_LAG: usize = 100_000;
/// The bytes of a saved model or a `.fis` file.
pub const MAX_MODEL_BYTES: usize = 128 << 20;
