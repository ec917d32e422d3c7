//! MATLAB's `.fis` text format, for type-1 systems.

mod read;
mod rules;
mod sections;
mod shapes;
mod words;
mod write;

use std::fmt;

use crate::Error;

/// Whether a line is the title `[System]`.
pub(super) fn opens(line: &str) -> bool {
    sections::lines(line).any(|line| line.title().is_some_and(|title| key(title) == "system"))
}

/// A key or a title as it is compared.
fn key(text: &str) -> String {
    text.replace(char::is_whitespace, "").to_lowercase()
}

pub(super) fn is_binary(text: &str) -> bool {
    text.starts_with("MATLAB ") && text.contains("MAT-file")
}

fn error(line: usize, problem: impl fmt::Display) -> Error {
    Error::Line { line, problem: problem.to_string() }
}
