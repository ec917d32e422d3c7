//! The moments of clipped sets of any shape, from tables of running integrals.

use crate::moments::Moments;
use crate::numerics::{EXACTLY, ascending, relative_gap, root};
use crate::{Hedged, Universe};

/// Every pair may cross, so with more sets than this the tables would cost more than they save.
const MAX_SETS: usize = 32;
/// A cut this far from the level spoils the area by only its square.
const ROUGHLY: f64 = 1e-5;

/// The range in stretches, over each of which every set is monotone and no two cross.
///
/// Only the cell in which a set passes its clipping level is integrated anew. The maximum of clipped
/// sets is then taken layer by layer, as in [`LinearCentroid`](crate::linear_centroid::LinearCentroid).
#[derive(Clone, Debug)]
pub(crate) struct IntegralTables(Vec<Stretch>);

#[derive(Clone, Debug)]
struct Stretch {
    /// The sets, from the highest down.
    order: Vec<usize>,
    /// One for each set.
    tables: Vec<Table>,
}

/// One set over one stretch, from its low end to its high end.
#[derive(Clone, Debug)]
struct Table(Vec<Step>);

#[derive(Clone, Copy, Debug)]
struct Step {
    x: f64,
    degree: f64,
    /// From the low end to here.
    moments: Moments,
}

/// Part of a stretch, with each set's degrees just inside its ends.
struct Cell {
    bounds: [f64; 2],
    ends: Vec<[f64; 2]>,
    order: Vec<usize>,
}

impl IntegralTables {
    pub(crate) fn new(universe: &Universe) -> Option<Self> {
        if universe.sets.len() > MAX_SETS {
            return None;
        }
        let cells = universe.cells().flat_map(|(cell, ends)| uncrossed(&universe.sets, cell, ends));
        let cells: Vec<_> = cells.collect();
        let stretch = |cells: &[Cell]| Stretch {
            order: cells[0].order.clone(),
            tables: (0..universe.sets.len()).map(|set| Table::new(universe, cells, set)).collect(),
        };
        Some(Self(cells.chunk_by(Cell::leads_to).map(stretch).collect()))
    }

    /// Of one set, clipped at `level`.
    pub(crate) fn clipped(&self, universe: &Universe, set: usize, level: f64) -> Moments {
        self.0.iter().map(|stretch| stretch.tables[set].clipped(universe, set, level)).sum()
    }

    /// Of the maximum of the sets, each clipped at its strength.
    pub(crate) fn maximum(&self, universe: &Universe, strengths: &[f64]) -> Moments {
        let mut moments = Moments::default();
        for Stretch { order, tables } in &self.0 {
            let mut reached = 0.0;
            for &set in order {
                if reached >= tables[set].top().degree {
                    break;
                }
                if strengths[set] > reached {
                    let clipped = |level| tables[set].clipped(universe, set, level);
                    moments = moments + (clipped(strengths[set]) - clipped(reached));
                    reached = strengths[set];
                }
            }
        }
        moments
    }
}

impl Table {
    fn new(universe: &Universe, cells: &[Cell], set: usize) -> Self {
        let point = |cell: &Cell, end: usize| (cell.bounds[end], cell.ends[set][end]);
        let mut points = vec![point(&cells[0], 0)];
        points.extend(cells.iter().map(|cell| point(cell, 1)));
        if points[0].1 > points[cells.len()].1 {
            points.reverse();
        }
        let steps = points.iter().scan(
            (points[0].0, Moments::default()),
            |(from, moments), &(x, degree)| {
                (*moments, *from) = (*moments + Moments::of_set(universe, set, [*from, x]), x);
                Some(Step { x, degree, moments: *moments })
            },
        );
        Self(steps.collect())
    }

    fn top(&self) -> Step {
        self.0[self.0.len() - 1]
    }

    fn clipped(&self, universe: &Universe, set: usize, level: f64) -> Moments {
        let (foot, top) = (self.0[0], self.top());
        if level >= top.degree {
            return top.moments;
        }
        if level <= foot.degree {
            return Moments::rectangle(universe, [foot.x, top.x], level);
        }
        let above = self.0.partition_point(|step| step.degree <= level).clamp(1, self.0.len() - 1);
        let (low, high, curve) = (self.0[above - 1], self.0[above], &universe.sets[set]);
        let gap =
            |degree| if curve.is_linear() { degree - level } else { relative_gap(degree, level) };
        let [a, b] = [low, high].map(|step| [step.x, gap(step.degree)]);
        let cut = root(a, b, ROUGHLY, |x| gap(curve.degree(x)));
        low.moments
            + Moments::of_set(universe, set, [low.x, cut])
            + Moments::rectangle(universe, [cut, top.x], level)
    }
}

impl Cell {
    fn new(sets: &[Hedged], bounds: [f64; 2]) -> Self {
        let ends = sets.iter().map(|set| set.just_inside(bounds)).collect();
        let middles: Vec<_> =
            sets.iter().map(|set| set.degree(bounds[0].midpoint(bounds[1]))).collect();
        let mut order: Vec<_> = (0..sets.len()).collect();
        order.sort_by(|&f, &g| middles[g].total_cmp(&middles[f]));
        Self { bounds, ends, order }
    }

    /// Whether every set keeps its place and its direction into the next cell, with no jump.
    fn leads_to(&self, next: &Self) -> bool {
        const ROUNDING: f64 = 1e-9;
        let carries_on = |(&[a, b], &[c, d]): (&[f64; 2], &[f64; 2])| {
            a.total_cmp(&b) == c.total_cmp(&d) && (b - c).abs() <= ROUNDING * b
        };
        self.order == next.order && self.ends.iter().zip(&next.ends).all(carries_on)
    }
}

/// Cuts a cell of the universe where its sets cross.
fn uncrossed(sets: &[Hedged], [a, b]: [f64; 2], ends: &[[f64; 2]]) -> Vec<Cell> {
    let mut cuts = vec![a, b];
    for (f, f_ends) in sets.iter().zip(ends) {
        for (g, g_ends) in sets.iter().zip(ends) {
            let [left, right] = [0, 1].map(|end| relative_gap(f_ends[end], g_ends[end]));
            if left < 0.0 && right > 0.0 {
                let gap = |x| relative_gap(f.degree(x), g.degree(x));
                cuts.push(root([a, left], [b, right], EXACTLY, gap));
            }
        }
    }
    ascending(cuts).array_windows().map(|&bounds| Cell::new(sets, bounds)).collect()
}
