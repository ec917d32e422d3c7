//! How far the cases bear out that the outcome lies within a condition.

use std::ops::Range;

use gloaming_kernel::{GROUPS, Lanes, Progress, Strip, vectorized};
use ndarray::{ArrayView1, ArrayView2};

use super::combinations::check_memberships;
use super::support::{Outcome, Sums, both_ways, sum_over_tiles};
use super::truth_table::outcome_total;
use crate::Error;

/// The measures of a condition or its complement, X, as necessary for an outcome Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Necessity {
    /// The condition's column.
    pub condition: usize,
    /// Whether X is the condition, and not its complement.
    pub present: bool,
    /// How much of Y lies in X: `Σ min(X, Y) / Σ Y`.
    pub consistency: f64,
    /// How much of X lies in Y: `Σ min(X, Y) / Σ X`. It has no value if X is empty.
    pub coverage: Option<f64>,
    /// `Σ (1 − X) / Σ (1 − min(X, Y))` (Schneider and Wagemann 2012). It is near 0 if X is necessary
    /// only because it nearly always holds, and has no value if X and Y both always do.
    pub relevance: Option<f64>,
}

impl Necessity {
    /// The consistency from which a condition is usually called necessary.
    pub const CONSISTENCY: f64 = 0.9;
    /// The relevance below which that is usually called trivial.
    pub const RELEVANCE: f64 = 0.5;

    /// Of each condition and then its complement, from the memberships of each case (row) in the
    /// conditions `x` and the outcome `y`.
    ///
    /// # Errors
    /// If a membership is not from 0 to 1, no case is in the outcome at all, or it is cancelled.
    pub fn of_each(
        x: ArrayView2<f64>,
        y: ArrayView1<f64>,
        progress: Progress,
    ) -> Result<Vec<Self>, Error> {
        let total = outcome_total(x, y)?;
        check_memberships(x, 0)?;
        let add_tile = |rows: Range<usize>, _: &mut [Strip], sums: &mut [Sums]| {
            let outcome = Outcome::new(y, rows.clone());
            let sets = x.columns().into_iter().flat_map(|column| both_ways(column, rows.clone()));
            for (set, sums) in sets.zip(sums) {
                *sums = *sums
                    + vectorized!(simd => {
                        let mut groups = [Lanes::splat(simd, 0.0); GROUPS];
                        for (group, lanes) in groups.iter_mut().enumerate() {
                            *lanes = set.load(simd, group);
                        }
                        Sums::of(simd, &groups, &outcome)
                    });
            }
        };
        let sums = sum_over_tiles(x.nrows(), 2 * x.ncols(), 0, 8 * x.ncols(), progress, add_tile)?;
        let cases = x.nrows() as f64;
        let share = |part: f64, whole: f64| (whole > 0.0).then(|| (part / whole).clamp(0.0, 1.0));
        let measures = |(index, Sums { set, inside, .. }): (usize, Sums)| Self {
            condition: index / 2,
            present: index % 2 == 0,
            consistency: (inside / total).min(1.0),
            coverage: share(inside, set),
            relevance: share(cases - set, cases - inside),
        };
        Ok(sums.into_iter().enumerate().map(measures).collect())
    }

    /// Whether it reaches the usual [consistency](Self::CONSISTENCY).
    pub fn is_necessary(&self) -> bool {
        self.consistency + super::truth_table::ROUNDING >= Self::CONSISTENCY
    }

    /// Whether it falls short of the usual [relevance](Self::RELEVANCE).
    pub fn is_trivial(&self) -> bool {
        self.relevance.unwrap_or(0.0) < Self::RELEVANCE
    }
}
