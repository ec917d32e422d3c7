//! Checks of a system's design.

pub(crate) mod gaps;
