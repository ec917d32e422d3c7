//! The results of an experiment as plain values, which the snapshot tests compare.

use std::fmt::{self, Write};

/// The share by which a result may differ between processors, if no optimiser has tuned it.
const UNTUNED: f64 = 1e-9;

/// Named results, a line each. A snapshot holds these and no prose, each with its own tolerance.
#[derive(Default)]
pub struct Values(String);

impl Values {
    /// A count, a verdict or a quoted figure, which may not change at all.
    pub(crate) fn exact(&mut self, name: &str, value: impl fmt::Display) {
        let _ = writeln!(self.0, "{name} = {value}");
    }

    /// A result that differs between processors by rounding alone.
    pub(crate) fn untuned(&mut self, name: &str, value: f64) {
        self.tuned(name, value, UNTUNED);
    }

    /// A result whose rounding an optimiser magnifies. `tolerance` is a share of it, a few times the
    /// difference that was measured between instruction sets and back ends.
    pub(crate) fn tuned(&mut self, name: &str, value: f64, tolerance: f64) {
        let _ = writeln!(self.0, "{name} = {value:.11e} within {tolerance:e}");
    }

    /// Whether two such listings have the same names, with values within their tolerances.
    pub fn agree(old: &str, new: &str) -> bool {
        fn parts(line: &str) -> Option<(&str, f64, f64)> {
            let (name, rest) = line.rsplit_once(" = ")?;
            let (value, tolerance) = rest.split_once(" within ")?;
            Some((name, value.parse().ok()?, tolerance.parse().ok()?))
        }
        let is_close = |old, new| {
            let (Some(old), Some(new)) = (parts(old), parts(new)) else { return false };
            (old.0, old.2) == (new.0, new.2) && (old.1 - new.1).abs() <= old.2 * old.1.abs()
        };
        old.lines().count() == new.lines().count()
            && old.lines().zip(new.lines()).all(|(old, new)| old == new || is_close(old, new))
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[test]
fn only_values_within_their_own_tolerance_agree() {
    let listing = |rows: usize, slope: f64, error: f64| {
        let mut values = Values::default();
        values.exact("rows", rows);
        values.untuned("slope", slope);
        values.tuned("error", error, 0.01);
        values.to_string()
    };
    let old = listing(392, 1.5, 2.78);
    assert!(Values::agree(&old, &listing(392, 1.5 + 1e-10, 2.8)));
    for new in [listing(391, 1.5, 2.78), listing(392, 1.500_001, 2.78), listing(392, 1.5, 2.87)] {
        assert!(!Values::agree(&old, &new));
    }
}
