/// Why a rule system cannot be built, read, written or evaluated. Rules, lines and columns are
/// counted from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] gloaming_kernel::Error),
    #[error(transparent)]
    Set(#[from] gloaming_sets::Error),
    #[error("the range of `{variable}` must be finite and ascending, but is {low} to {high}")]
    Range { variable: String, low: f64, high: f64 },
    #[error("in the terms of `{variable}`, {cause}")]
    Terms { variable: String, cause: gloaming_sets::Error },
    #[error("rule {rule} refers to {what} {index} (counting from 0), but there are {count}")]
    Reference { rule: usize, what: &'static str, index: usize, count: usize },
    #[error(
        "rule {rule} has empty brackets, or nests its conditions more than {} deep; simplify it",
        crate::MAX_NESTING
    )]
    Nesting { rule: usize },
    #[error("`{variable}` is an input, so it has no default and no defuzzifier")]
    NotAnOutput { variable: String },
    #[error("rule {rule} concludes about `{variable}` twice")]
    Repeated { rule: usize, variable: String },
    #[error("in rule {rule}, {cause}")]
    Rule { rule: usize, cause: gloaming_kernel::Error },
    #[error("rule {rule} concludes a function, which needs a weighted average or sum to defuzzify")]
    FunctionInMamdani { rule: usize },
    #[error("a type-2 system takes the centroid of terms, or the weighted average of functions")]
    Type2Defuzzifier,
    #[error("MATLAB's values are known for type-1 systems only")]
    Type2InMatlab,
    #[error(
        "line {line}, column {column}: {problem}\n    {text}\n    {}{}",
        " ".repeat(*indent),
        "^".repeat(*width)
    )]
    Text { line: usize, column: usize, indent: usize, width: usize, text: String, problem: String },
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: String },
    #[error("a {format} file cannot hold {what}")]
    Unwritable { format: &'static str, what: String },
}

/// A user's text, cut to a length that suits a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}
