//! From inputs to answers, one row at a time or in batches.

#[cfg(feature = "batch")]
pub(crate) mod batch;
pub(crate) mod evaluator;
pub(crate) mod explanation;
pub(crate) mod firing;
#[cfg(feature = "batch")]
mod gaussian;
mod matlab;
pub(crate) mod plan;
