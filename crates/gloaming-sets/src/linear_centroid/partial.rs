//! The defuzzifiers that need the moments to the left of a place, with no branch on the data.
//!
//! Each row's place lies in another cell, so that cell's lines are first selected into its lane.

use super::{Cell, LinearCentroid};
use crate::Real;

/// The most sets that may overlap anywhere.
const MAX_DEPTH: usize = 4;
/// A share of the area, or an area, below which rounding could show in the answer.
const FAINT: f64 = 1e-6;

/// One set within a cell, from the cell's left end.
#[derive(Clone, Copy)]
struct Line<T> {
    start: T,
    slope: T,
    inverse_slope: T,
    /// The greatest strength of this set and those above it.
    level: T,
}

/// For each row, one cell.
#[derive(Clone, Copy)]
struct Located<T> {
    from: T,
    to: T,
    /// The area and moment of the cells before it.
    before: [T; 2],
    lines: [Line<T>; MAX_DEPTH],
    depth: usize,
}

/// A union whose moments have been summed up to each cell.
struct Summed<'a, T> {
    layout: &'a LinearCentroid,
    strengths: &'a [T],
    before: &'a [[T; 2]],
    total: [T; 2],
}

impl LinearCentroid {
    /// Whether it has the formulas of this module.
    pub(crate) fn is_shallow(&self) -> bool {
        self.depth <= MAX_DEPTH
    }

    /// How many numbers they work in.
    pub(crate) fn scratch(&self) -> usize {
        2 * self.cells.len()
    }

    #[inline(always)]
    fn summed<'a, T: Real>(&'a self, strengths: &'a [T], scratch: &'a mut [T]) -> Summed<'a, T> {
        let before = scratch.as_chunks_mut().0;
        let mut total = [strengths[0].filled(0.0); 2];
        for (cell, before) in self.cells.iter().zip(&mut *before) {
            *before = total;
            total = cell.added_to(total, strengths);
        }
        Summed { layout: self, strengths, before, total }
    }

    /// NaN if the union is faint, or if an empty stretch halves it.
    #[inline(always)]
    pub(crate) fn bisector<T: Real>(&self, strengths: &[T], scratch: &mut [T]) -> T {
        const ROUNDING: f64 = 1e-12;
        let union = self.summed(strengths, scratch);
        let half = union.total[0] * 0.5;
        let (zero, nan) = (half.filled(0.0), half.filled(f64::NAN));
        let mut flaw = half.if_at_most(zero.filled(FAINT), nan, zero);
        for [[start, _], [end, _]] in union.before[..self.cells.len()].array_windows() {
            let distance = (*start - half).abs().max((*end - half).abs());
            flaw = distance.if_at_most(half * ROUNDING, nan, flaw);
        }

        // Between neighbouring kinks the union is straight, so its area is a quadratic.
        let cell = union.locate(half, true);
        let target = half - cell.before[0];
        let width = cell.to - cell.from;
        let (mut low, mut high, mut below) = (zero, width, zero);
        for (depth, line) in cell.lines[..cell.depth].iter().enumerate() {
            for clip in &cell.lines[depth.saturating_sub(1)..=depth] {
                let kink = ((clip.level - line.start) * line.inverse_slope).max(zero).min(width);
                let [area, _] = cell.moments_within(kink);
                low = area.if_at_most(target, low.max(kink), low);
                below = area.if_at_most(target, below.max(area), below);
                high = area.if_at_most(target, high, high.min(kink));
            }
        }
        let tiny = zero.filled(f64::MIN_POSITIVE);
        let (left, right) = (cell.degree(low), cell.degree(high));
        let rest = target - below;
        let growth = (right - left) * rest * 2.0 / (high - low).max(tiny);
        let step = rest * 2.0 / (left + (left * left + growth).max(zero).sqrt()).max(tiny);
        cell.from + (low + step).min(high.max(low)) + flaw
    }

    /// The centroids between this lower union and an upper one, by Karnik and Mendel's iteration;
    /// NaN if the lower is faint. Each has its strengths and its scratch.
    #[inline(always)]
    pub(crate) fn centroids_up_to<T: Real>(
        &self,
        upper: &Self,
        strengths: [&[T]; 2],
        scratch: &mut [T],
    ) -> [T; 2] {
        const MAX_STEPS: usize = 100;
        /// The steps shrink quadratically, so after one this short the rest do not matter.
        const SETTLED: f64 = 1e-7;
        let (first, second) = scratch.split_at_mut(self.scratch());
        let unions = [self.summed(strengths[0], first), upper.summed(strengths[1], second)];
        let [least, most] = [unions[0].total, unions[1].total];
        let zero = least[0].filled(0.0);
        let (one, nan) = (zero.filled(1.0), zero.filled(f64::NAN));
        let flaw = least[0].if_at_most(most[0] * FAINT, nan, zero);

        let middle = (least[1] + most[1]) / (least[0] + most[0]);
        let first_cells = [unions[0].locate(middle, false), unions[1].locate(middle, false)];
        let first =
            [first_cells[0].moments_left_of(middle), first_cells[1].moments_left_of(middle)];
        let mut ends = [middle; 2];
        for (side, place) in ends.iter_mut().enumerate() {
            let right = &unions[side];
            let mut cells = first_cells;
            let mut moments = first;
            let mut is_moving = flaw.if_at_most(zero, one, zero);
            for _ in 0..MAX_STEPS {
                let (kept, dropped) = (moments[1 - side], moments[side]);
                let area = kept[0] + (right.total[0] - dropped[0]);
                let moment = kept[1] + (right.total[1] - dropped[1]);
                let step = is_moving.if_at_most(zero, zero, moment / area - *place);
                *place = *place + step;
                is_moving = zero.filled(SETTLED).if_at_most(step.abs(), one, zero);
                if is_moving.largest() == 0.0 {
                    break;
                }
                for ((union, cell), moments) in unions.iter().zip(&mut cells).zip(&mut moments) {
                    // The last steps are short, and seldom leave their cells.
                    let is_before = cell.from.if_at_most(*place, zero, is_moving);
                    if cell.to.if_at_most(*place, is_moving, is_before).largest() > 0.0 {
                        *cell = union.locate(*place, false);
                    }
                    *moments = cell.moments_left_of(*place);
                }
            }
        }
        [ends[0].min(ends[1]) + flaw, ends[1] + flaw]
    }
}

impl<T: Real> Summed<'_, T> {
    /// The last cell that starts at or before a place, or else an area.
    #[inline(always)]
    fn locate(&self, key: T, is_area: bool) -> Located<T> {
        let zero = key.filled(0.0);
        let depth = self.layout.depth.min(MAX_DEPTH);
        let none = Line { start: zero, slope: zero, inverse_slope: zero, level: zero };
        let mut found =
            Located { from: zero, to: zero, before: [zero; 2], lines: [none; MAX_DEPTH], depth };
        for (Cell { bounds, slopes }, before) in self.layout.cells.iter().zip(self.before) {
            let start = if is_area { before[0] } else { zero.filled(bounds[0]) };
            found.from = start.if_at_most(key, zero.filled(bounds[0]), found.from);
            found.to = start.if_at_most(key, zero.filled(bounds[1]), found.to);
            found.before[0] = start.if_at_most(key, before[0], found.before[0]);
            found.before[1] = start.if_at_most(key, before[1], found.before[1]);
            for (index, line) in found.lines.iter_mut().enumerate() {
                if index < depth {
                    let ([height, slope], level) = match slopes.get(index) {
                        Some(slope) => (slope.line, self.strengths[slope.set]),
                        None => ([0.0; 2], zero),
                    };
                    line.start = start.if_at_most(key, zero.filled(height), line.start);
                    line.slope = start.if_at_most(key, zero.filled(slope), line.slope);
                    line.level = start.if_at_most(key, level, line.level);
                }
            }
        }
        let mut reached = zero;
        for line in &mut found.lines[..depth] {
            let is_level = zero.filled(f64::MIN_POSITIVE);
            let inverse = zero.filled(1.0) / line.slope;
            line.inverse_slope = line.slope.abs().if_at_most(is_level, zero, inverse);
            reached = reached.max(line.level);
            line.level = reached;
        }
        found
    }
}

impl<T: Real> Located<T> {
    /// Of the whole union, up to a place within the cell.
    #[inline(always)]
    fn moments_left_of(&self, place: T) -> [T; 2] {
        let [area, moment] = self.moments_within(place - self.from);
        [self.before[0] + area, self.before[1] + moment + area * self.from]
    }

    #[inline(always)]
    fn degree(&self, offset: T) -> T {
        let mut degree = offset.filled(0.0);
        for line in &self.lines[..self.depth] {
            degree = degree.max(line.level.min(line.start + line.slope * offset));
        }
        degree
    }

    /// Of the first `width` of the cell, about its left end.
    #[inline(always)]
    fn moments_within(&self, width: T) -> [T; 2] {
        let mut sum = [width.filled(0.0); 2];
        for (depth, line) in self.lines[..self.depth].iter().enumerate() {
            let clipped = line.clipped_at(line.level, width);
            sum = [sum[0] + clipped[0], sum[1] + clipped[1]];
            if depth > 0 {
                let covered = line.clipped_at(self.lines[depth - 1].level, width);
                sum = [sum[0] - covered[0], sum[1] - covered[1]];
            }
        }
        sum
    }
}

impl<T: Real> Line<T> {
    /// A rectangle, less the triangle above the part that slopes.
    #[inline(always)]
    fn clipped_at(&self, level: T, width: T) -> [T; 2] {
        let left = self.start.min(level);
        let right = (self.start + self.slope * width).max(width.filled(0.0)).min(level);
        let run = ((right - left) * self.inverse_slope).min(width);
        let rectangle = left.max(right) * width;
        let triangle = (right - left).abs() * run * 0.5;
        let lever = left.if_at_most(right, run * (1.0 / 3.0), width - run * (1.0 / 3.0));
        [rectangle - triangle, rectangle * width * 0.5 - triangle * lever]
    }
}
