//! The linguistic summary of a truth table: its sufficient combinations, said as shortly as can be.

use std::ops::Range;

use gloaming_kernel::{GROUPS, Lanes, Progress, Simd, Strip, vectorized};
use ndarray::ArrayView1;

use super::budget::Budget;
use super::chart::Chart;
use super::primes::{self, Implicant};
use super::support::{Outcome, Sums, both_ways, sum_over_tiles};
use super::{Combination, Support, TruthTable, cover};
use crate::Error;

/// The shortest summaries of a truth table: those with the fewest paths, and then the fewest
/// conditions in all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solutions {
    /// Up to eight of equal length, the highest coverage first. There is none if no combination is
    /// sufficient.
    pub shortest: Vec<Solution>,
    /// Whether it is certain that no other is as short.
    pub complete: bool,
}

/// Paths, any one of which is enough for the outcome.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The highest coverage first.
    pub paths: Vec<Path>,
    /// Of the paths' union, by the maximum.
    pub support: Support,
}

/// A conjunction of some of the conditions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Each condition that matters, and whether it is present. With none, the path always holds.
    pub literals: Vec<(usize, bool)>,
    /// In an intermediate solution, those of its conditions that the parsimonious solution has too.
    /// The others are peripheral.
    pub core: Option<Vec<usize>>,
    /// The cases of the sufficient combinations that it covers.
    pub cases: usize,
    /// Of the path alone.
    pub support: Support,
    /// The coverage that the solution would lose without it.
    pub unique_coverage: f64,
}

impl Solution {
    /// The membership of a case, given its memberships in the conditions.
    pub fn membership(&self, case: ArrayView1<f64>) -> f64 {
        let degree = |&(j, present): &(usize, bool)| if present { case[j] } else { 1.0 - case[j] };
        let strength = |path: &Path| path.literals.iter().map(degree).fold(1.0, f64::min);
        self.paths.iter().map(strength).fold(0.0, f64::max)
    }
}

impl TruthTable<'_> {
    /// The most conditions of a table that can be summarised.
    pub const MAX_MINIMIZED: usize = u64::BITS as usize;

    /// The summary that covers the sufficient combinations and no other.
    ///
    /// # Errors
    /// If there are more than [`MAX_MINIMIZED`](Self::MAX_MINIMIZED) conditions, or a fixed number
    /// of steps, under a second's work, does not prove a summary shortest.
    pub fn complex(&self) -> Result<Solutions, Error> {
        self.minimize(|wanted, budget| {
            primes::within(wanted, u64::MAX << (Self::MAX_MINIMIZED - self.x.ncols()), budget)
        })
    }

    /// The summary that may also cover combinations which did not survive, the logical remainders.
    ///
    /// # Errors
    /// As [`complex`](Self::complex).
    pub fn parsimonious(&self) -> Result<Solutions, Error> {
        let unwanted: Vec<_> = self.judged(false).map(Combination::first_word).collect();
        self.minimize(|wanted, budget| primes::avoiding(wanted, &unwanted, budget))
    }

    pub(super) fn judged(&self, sufficient: bool) -> impl Iterator<Item = Combination<'_>> {
        let rows = self.combinations.iter().zip(&self.rows);
        rows.filter(move |(_, row)| row.sufficient == sufficient)
            .map(|(combination, _)| combination)
    }

    pub(super) fn minimize(
        &self,
        primes: impl FnOnce(&[u64], &mut Budget) -> Result<Vec<Implicant>, Error>,
    ) -> Result<Solutions, Error> {
        let wanted: Vec<_> = self.judged(true).map(Combination::first_word).collect();
        if wanted.is_empty() {
            return Ok(Solutions { shortest: Vec::new(), complete: true });
        }
        if self.x.ncols() > Self::MAX_MINIMIZED {
            let (conditions, limit) = (self.x.ncols(), Self::MAX_MINIMIZED);
            return Err(Error::TooManyToMinimize { conditions, limit });
        }
        let budget = &mut Budget::new();
        let chart = Chart::new(primes(&wanted, budget)?, &wanted, budget)?;
        let (covers, complete) = cover::shortest(chart, budget)?;
        let mut shortest: Vec<_> =
            covers.iter().map(|cover| self.measure(cover)).collect::<Result<_, _>>()?;
        shortest.sort_by_key(|solution| falling(solution.support.coverage));
        Ok(Solutions { shortest, complete })
    }

    fn measure(&self, cover: &[Implicant]) -> Result<Solution, Error> {
        let literals: Vec<_> = cover.iter().map(|prime| prime.literals()).collect();
        let (cases, width, count) = (self.x.nrows(), self.x.ncols(), cover.len());
        let add_tile = |rows: Range<usize>, strips: &mut [Strip], sums: &mut [Sums]| {
            let (conditions, paths) = strips.split_at_mut(2 * width);
            let conditions = conditions.as_chunks_mut::<2>().0;
            for (strips, column) in conditions.iter_mut().zip(self.x.columns()) {
                *strips = both_ways(column, rows.clone());
            }
            for (path, literals) in paths.iter_mut().zip(&literals) {
                *path = Strip::ZERO;
                path[..rows.len()].fill(1.0);
                for &(condition, present) in literals {
                    path.lower_to(&conditions[condition][usize::from(!present)]);
                }
            }
            let outcome = Outcome::new(self.y, rows);
            vectorized!(simd => add_paths(simd, paths, &outcome, sums));
        };
        let sums = sum_over_tiles(
            cases,
            2 * count + 1,
            2 * width + count,
            count * width,
            Progress::NONE,
            add_tile,
        )?;

        let total = self.y.sum();
        let support = sums[2 * count].support(total);
        let wanted: Vec<_> = self.judged(true).map(|row| (row.first_word(), row.cases())).collect();
        let path = |(index, literals): (usize, _)| Path {
            literals,
            core: None,
            cases: wanted.iter().filter(|row| cover[index].covers(row.0)).map(|row| row.1).sum(),
            support: sums[2 * index].support(total),
            unique_coverage: support.coverage - sums[2 * index + 1].support(total).coverage,
        };
        let mut paths: Vec<_> = literals.into_iter().enumerate().map(path).collect();
        paths.sort_by_key(|path| falling(path.support.coverage));
        Ok(Solution { paths, support })
    }
}

/// A key that puts high coverage first, and that rounding does not sway.
fn falling(coverage: f64) -> i64 {
    -(coverage * 1e9).round() as i64
}

/// Adds the sums of each path and of the union of all the others, and lastly of the whole union.
#[inline(always)]
fn add_paths<S: Simd>(simd: S, paths: &[Strip], outcome: &Outcome, sums: &mut [Sums]) {
    let [mut best, mut second, mut x, mut others] = [[Lanes::splat(simd, 0.0); GROUPS]; 4];
    for path in paths {
        for group in 0..GROUPS {
            let x = path.load(simd, group);
            second[group] = second[group].max(x.min(best[group]));
            best[group] = best[group].max(x);
        }
    }
    let (pairs, union) = sums.as_chunks_mut::<2>();
    for (path, [alone, without]) in paths.iter().zip(pairs) {
        for group in 0..GROUPS {
            x[group] = path.load(simd, group);
            others[group] = best[group].at_most(x[group]).select(second[group], best[group]);
        }
        *alone = *alone + Sums::of(simd, &x, outcome);
        *without = *without + Sums::of(simd, &others, outcome);
    }
    union[0] = union[0] + Sums::of(simd, &best, outcome);
}
