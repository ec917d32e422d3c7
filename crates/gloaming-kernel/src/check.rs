//! Checks of input, made once at each public boundary. All of them refuse NaN.

use crate::Error;

/// The largest magnitude accepted in data, which leaves room to subtract and average.
pub const LARGEST: f64 = 1e300;

/// Passes on a parameter for which `holds` is true.
///
/// # Errors
/// Otherwise, or if the value is not finite, saying that `name` must be `expected`.
pub fn parameter(
    name: &'static str,
    value: f64,
    expected: &'static str,
    holds: bool,
) -> Result<f64, Error> {
    if holds && value.is_finite() {
        Ok(value)
    } else {
        Err(Error::Parameter { name, expected, value })
    }
}

/// Passes on a finite parameter.
///
/// # Errors
/// On NaN or an infinity.
pub fn finite(name: &'static str, value: f64) -> Result<f64, Error> {
    parameter(name, value, "a finite number", true)
}

/// Passes on a positive parameter whose reciprocal is finite too.
///
/// # Errors
/// On any other.
pub fn positive(name: &'static str, value: f64) -> Result<f64, Error> {
    parameter(name, value, "a finite number above 0", value >= f64::MIN_POSITIVE)
}

/// Passes on a count of one or more.
///
/// # Errors
/// On zero.
pub fn at_least_one(name: &'static str, count: usize) -> Result<usize, Error> {
    parameter(name, count as f64, "at least 1", count >= 1).map(|_| count)
}

/// Checks that there are as many of `what` as expected.
///
/// # Errors
/// If the two counts differ.
pub fn count(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Count { what, expected, found }) }
}

/// Whether a value may stand in data.
pub fn is_usable(value: f64) -> bool {
    value.abs() <= LARGEST
}

/// Checks every value of a table.
///
/// # Errors
/// Names the first value that is NaN, infinite or beyond [`LARGEST`].
#[cfg(feature = "batch")]
pub fn values(x: ndarray::ArrayView2<f64>) -> Result<(), Error> {
    // Without an early exit, the usual case runs on vector instructions.
    let are_usable = |rows: std::ops::Range<usize>| {
        x.slice_axis(ndarray::Axis(0), rows.into()).fold(true, |all, &value| all & is_usable(value))
    };
    if crate::reduce(x.nrows(), 4 * x.ncols(), are_usable, |above, below| above & below) {
        return Ok(());
    }
    match x.indexed_iter().find(|&(_, &value)| !is_usable(value)) {
        Some(((row, column), &value)) => Err(Error::NotFinite { row, column, value }),
        None => Ok(()),
    }
}
