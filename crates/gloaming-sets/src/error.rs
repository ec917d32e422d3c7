/// Why a set cannot be made, or an operation has no meaning.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] gloaming_kernel::Error),
    #[error("{what} must ascend within ±1e300, but {found:?} do not")]
    Order { what: &'static str, found: Vec<f64> },
    #[error("the lower function must not exceed the upper, but at {x} it is {lower} to {upper}")]
    LowerAboveUpper { x: f64, lower: f64, upper: f64 },
    #[error(
        "entry {index} (counting from 0) has value {value} and weights {lower} to {upper}; all \
         must be finite, with 0 ≤ lower ≤ upper ≤ 1"
    )]
    Weights { index: usize, value: f64, lower: f64, upper: f64 },
    #[error(
        "{count} different sets share one output, and the limit is {limit}; merge terms that are alike"
    )]
    TooManySets { count: usize, limit: usize },
    #[error("cannot divide by a fuzzy number that spans 0, from {low} to {high}")]
    DivisionByZero { low: f64, high: f64 },
}

/// Checks that no value is below the one before it.
pub(crate) fn check_ascending(what: &'static str, values: &[f64]) -> Result<(), Error> {
    if values.is_sorted() && values.iter().all(|&x| gloaming_kernel::check::is_usable(x)) {
        Ok(())
    } else {
        Err(Error::Order { what, found: values.to_vec() })
    }
}
