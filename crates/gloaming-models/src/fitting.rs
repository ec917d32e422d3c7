//! What the learners of blended rules share: scaled rows, the passes over them, shrinkage and tuning.

pub(crate) mod antecedents;
pub(crate) mod change;
pub(crate) mod network;
pub(crate) mod shrinkage;
pub(crate) mod training;
pub(crate) mod tuning;
pub(crate) mod words;
