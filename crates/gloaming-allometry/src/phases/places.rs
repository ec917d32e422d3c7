//! The distinct sizes, and where among them a break may lie.

use std::ops::Range;

use super::search::Knot;
use crate::sample::{Sample, mean};

/// Among more sizes than twice `MIN_PARTS`, neighbours are merged in fours, or into about `MAX_PARTS`
/// runs if that is fewer. No run is wider than twice its share of the range. A break lies where two lines
/// meet, so it is still placed more finely than the runs.
const MIN_PARTS: usize = 2048;
const MAX_PARTS: usize = 8192;

/// The rows of each size, or of each run of sizes.
fn merged(sample: &Sample) -> Vec<Range<usize>> {
    if sample.sizes.len() <= 2 * MIN_PARTS {
        return sample.sizes.clone();
    }
    let parts = (sample.sizes.len() / 4).clamp(MIN_PARTS, MAX_PARTS);
    let widest = (sample.u[sample.rows() - 1] - sample.u[0]) / parts as f64 * 2.0;
    let mut runs = Vec::new();
    for mut part in sample.sizes.chunks(sample.sizes.len() / parts) {
        while let Some(first) = part.first() {
            let count =
                part.partition_point(|size| sample.u[size.start] - sample.u[first.start] <= widest);
            runs.push(first.start..part[count - 1].end);
            part = &part[count..];
        }
    }
    runs
}

pub(super) struct Places {
    /// The mean that `u` is measured from.
    pub origin: f64,
    pub u: Vec<f64>,
    /// How many rows come before each size, and then the total.
    pub rows_before: Vec<usize>,
}

/// Where a break may lie within one phase, leaving enough data on both sides.
#[derive(Clone, Debug)]
pub(super) struct Room {
    /// The phase's sizes.
    pub phase: Range<usize>,
    /// The earliest and the latest size that may be the first after the break.
    pub splits: [usize; 2],
    /// The smallest and largest `u` of the break.
    pub ends: [f64; 2],
}

impl Places {
    pub(super) fn new(sample: &Sample) -> Self {
        let origin = mean(&sample.u);
        let sizes = merged(sample);
        let u = |rows: &Range<usize>| {
            let past: f64 = rows.clone().map(|row| sample.u[row] - sample.u[rows.start]).sum();
            sample.u[rows.start] - origin + past / rows.len() as f64
        };
        let rows_before = sizes.iter().map(|rows| rows.start).chain([sample.rows()]).collect();
        Self { origin, u: sizes.iter().map(u).collect(), rows_before }
    }

    pub(super) fn rows(&self) -> usize {
        self.rows_before[self.u.len()]
    }

    /// The room for one more break in each phase that has any. A phase needs two sizes, five rows
    /// and a twentieth of all n rows, though never more than √(5n): a large sample can place a break
    /// far into its tail.
    pub(super) fn room(&self, knots: &[Knot]) -> Vec<Room> {
        let min_rows = self.rows().div_ceil(20).min((5 * self.rows()).isqrt()).max(5);
        let room = |phase: Range<usize>| {
            let [before, after] = [phase.start, phase.end].map(|size| self.rows_before[size]);
            let earliest = self.rows_before.partition_point(|&rows| rows < before + min_rows);
            let earliest = earliest.max(phase.start + 2);
            let latest = self.rows_before.partition_point(|&rows| rows + min_rows <= after);
            let latest = latest.checked_sub(1)?.min(phase.end.checked_sub(2)?);
            let ends = || [self.u[earliest - 1], self.u[latest]];
            (earliest <= latest).then(|| Room { phase, splits: [earliest, latest], ends: ends() })
        };
        self.phases(knots).filter_map(room).collect()
    }

    /// The sizes of each phase.
    pub(super) fn phases(&self, knots: &[Knot]) -> impl Iterator<Item = Range<usize>> {
        let ends = knots.iter().map(|knot| knot.split).chain([self.u.len()]);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
    }
}
