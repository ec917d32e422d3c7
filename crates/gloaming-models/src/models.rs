//! What the learners give.

pub(crate) mod centers;
pub(crate) mod classifier;
pub(crate) mod learned;
pub(crate) mod predictions;
pub(crate) mod rule_model;
