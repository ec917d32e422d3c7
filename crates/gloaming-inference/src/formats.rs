//! Systems and rules as text.

pub(crate) mod fis;
pub(crate) mod text;
