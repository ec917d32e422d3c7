//! The centroid of clipped straight-sided sets in closed form, with no branch on the data.

mod maxima;
mod partial;

use crate::numerics::ascending;
use crate::{Real, Universe};

/// Beyond this many, it is quicker to look at only the sets that fire.
const MAX_SLOPES: usize = 4096;

/// The classic Mamdani output (minimum, maximum, straight-sided sets), laid out so that vector lanes
/// can run across rows.
///
/// The range is cut wherever sets bend or cross, so that in each cell they lie one above another.
/// Going down them, let `W_j` be the greatest strength of the first `j`. Between the heights
/// `W_(j-1)` and `W_j` the union is as wide as set `j`, so its area is `Σ A_j(W_j) - A_j(W_(j-1))`,
/// where `A_j(w)` is the area of set `j` clipped at `w`. The same holds for the moment.
#[derive(Clone, Debug)]
pub(crate) struct LinearCentroid {
    cells: Vec<Cell>,
    /// The most sets in one cell.
    depth: usize,
    /// The highest degree of each set.
    peaks: Vec<f64>,
}

#[derive(Clone, Debug)]
struct Cell {
    bounds: [f64; 2],
    /// From the highest down.
    slopes: Vec<Slope>,
}

/// One set within one cell, with the range taken as 0 to 1.
#[derive(Clone, Copy, Debug)]
struct Slope {
    set: usize,
    foot: f64,
    rise: f64,
    inverse_rise: f64,
    width: f64,
    high_end: f64,
    /// From the high end to the low end.
    run: f64,
    /// The degree at the left end, and its change per unit.
    line: [f64; 2],
}

impl LinearCentroid {
    /// Lays out straight-sided sets, unless they overlap too much.
    pub(crate) fn new(universe: &Universe) -> Option<Self> {
        let (mut cells, mut slopes) = (Vec::new(), 0);
        for (cell, ends) in universe.cells() {
            for part in uncrossed(cell.map(|x| universe.place(x)), ends) {
                slopes += part.slopes.len();
                if slopes > MAX_SLOPES {
                    return None;
                }
                cells.push(part);
            }
        }
        let mut peaks = vec![0.0; universe.sets.len()];
        for slope in cells.iter().flat_map(|cell| &cell.slopes) {
            peaks[slope.set] = f64::max(peaks[slope.set], slope.foot + slope.rise);
        }
        let depth = cells.iter().map(|cell| cell.slopes.len()).max().unwrap_or(0);
        Some(Self { cells, depth, peaks })
    }

    /// The area and moment, given the greatest strength of each set.
    #[inline(always)]
    pub(crate) fn moments<T: Real>(&self, strengths: &[T]) -> [T; 2] {
        let mut total = [strengths[0].filled(0.0); 2];
        for cell in &self.cells {
            total = cell.added_to(total, strengths);
        }
        total
    }
}

impl Cell {
    #[inline(always)]
    fn added_to<T: Real>(&self, [mut area, mut moment]: [T; 2], strengths: &[T]) -> [T; 2] {
        let mut reached = area.filled(0.0);
        for (depth, slope) in self.slopes.iter().enumerate() {
            let height = reached.max(strengths[slope.set]);
            let (mut a, mut m) = slope.clipped_at(height);
            if depth > 0 {
                let covered = slope.clipped_at(reached);
                (a, m) = (a - covered.0, m - covered.1);
            }
            (area, moment, reached) = (area + a, moment + m, height);
        }
        [area, moment]
    }
}

impl Slope {
    fn new(set: usize, [a, b]: [f64; 2], [left, right]: [f64; 2]) -> Self {
        let (high_end, run) = if left > right { (a, b - a) } else { (b, a - b) };
        let (foot, rise) = (left.min(right), (left - right).abs());
        let inverse_rise = rise.max(f64::MIN_POSITIVE).recip();
        let line = [left, if a < b { (right - left) / (b - a) } else { 0.0 }];
        Self { set, foot, rise, inverse_rise, width: b - a, high_end, run, line }
    }

    /// The area and moment below a height: a rectangle up to the foot, and a trapezium above it.
    #[inline(always)]
    fn clipped_at<T: Real>(&self, height: T) -> (T, T) {
        let base = height.min(height.filled(self.foot));
        let above = (height - base).min(height.filled(self.rise));
        let share = above * self.inverse_rise;
        let area = (base + above * (share * 0.5).complement()) * self.width;
        let lever = base + above * (share * (share * (1.0 / 3.0)).complement()).complement();
        (area, area * self.high_end + lever * (0.5 * self.width * self.run))
    }
}

/// Cuts a cell where its lines cross, and lists those of each part from the highest down.
fn uncrossed([a, b]: [f64; 2], ends: &[[f64; 2]]) -> impl Iterator<Item = Cell> {
    let lines = ends.iter().copied().enumerate().filter(|(_, [left, right])| left + right > 0.0);
    let lines: Vec<_> = lines.collect();
    let crossings = lines.iter().flat_map(|(_, f)| {
        let gaps = lines.iter().map(move |(_, g)| [f[0] - g[0], g[1] - f[1]]);
        gaps.filter(|&[left, right]| left > 0.0 && right > 0.0).map(|[l, r]| l / (l + r))
    });
    let cuts = ascending(crossings.chain([0.0, 1.0]).collect());
    (1..cuts.len()).map(move |part| {
        let cut = [cuts[part - 1], cuts[part]];
        let along = |[from, to]: [f64; 2]| cut.map(|t| (1.0 - t) * from + t * to);
        let slopes = lines.iter().map(|&(set, line)| Slope::new(set, along([a, b]), along(line)));
        let mut slopes: Vec<_> = slopes.collect();
        slopes.sort_by(|f, g| (g.foot + g.rise / 2.0).total_cmp(&(f.foot + f.rise / 2.0)));
        Cell { bounds: along([a, b]), slopes }
    })
}
