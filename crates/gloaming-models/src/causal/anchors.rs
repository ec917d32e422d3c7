use gloaming_kernel::check;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The odds of membership at the anchor that is fully in, 0.95 to 0.05.
const ODDS: f64 = 19.0;

/// Ragin's direct calibration: a logistic curve through three values that the analyst chooses.
///
/// ```
/// let rich = gloaming_models::causal::Anchors::new([400.0, 550.0, 900.0])?;
/// assert_eq!(rich.membership(550.0), 0.5);
/// assert!((rich.membership(900.0) - 0.95).abs() < 1e-12);
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 3]")]
pub struct Anchors([f64; 3]);

impl Anchors {
    /// From the values whose memberships are 0.05, 0.5 and 0.95. If they fall, the set is of low
    /// values.
    ///
    /// # Errors
    /// Unless they are finite, and the second lies strictly between the others.
    pub fn new(values: [f64; 3]) -> Result<Self, Error> {
        for value in values {
            check::parameter("an anchor", value, "within ±1e300", check::is_usable(value))?;
        }
        let [out, middle, full] = values;
        let is_between = out.min(full) < middle && middle < out.max(full);
        check::parameter("the middle anchor", middle, "between the other two", is_between)?;
        Ok(Self(values))
    }

    /// The three values, as given.
    pub fn values(self) -> [f64; 3] {
        self.0
    }

    /// The membership of `x`.
    pub fn membership(self, x: f64) -> f64 {
        let [out, middle, full] = self.0;
        let is_inside = (x > middle) == (full > middle);
        let reach = if is_inside { full - middle } else { middle - out };
        1.0 / (1.0 + (ODDS.ln() * (middle - x) / reach).exp())
    }
}

impl TryFrom<[f64; 3]> for Anchors {
    type Error = Error;

    fn try_from(values: [f64; 3]) -> Result<Self, Error> {
        Self::new(values)
    }
}
