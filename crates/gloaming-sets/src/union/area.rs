//! The defuzzifiers that weigh a union's area.

use super::Piece;
use crate::moments::Moments;
use crate::numerics::{EXACTLY, root};
use crate::{Aggregation, Interval, Reduction, TypeReducer, Union};

impl Piece<'_> {
    fn moments(&self) -> Moments {
        Moments::of_samples(self.universe, [self.from, self.to], self.samples())
    }
}

impl Union<'_> {
    /// Finds the moments of each cell, and returns their sum.
    pub(crate) fn weigh(&mut self) -> Moments {
        self.buffers.cell_moments.clear();
        for (cell, ends) in self.universe.cells() {
            let mut moments = Moments::default();
            self.for_each_piece_in(cell, ends, |piece| moments = moments + piece.moments());
            self.buffers.cell_moments.push(moments);
        }
        self.buffers.cell_moments.iter().copied().sum()
    }

    /// Of a union that has been weighed.
    fn moments_between(&mut self, low: f64, high: f64) -> Moments {
        let mut moments = Moments::default();
        for (index, ([a, b], ends)) in self.universe.cells().enumerate() {
            if low <= a && b <= high {
                moments = moments + self.buffers.cell_moments[index];
            } else if low < b && a < high {
                self.for_each_piece_in([a, b], ends, |piece| {
                    let (from, to) = (piece.from.max(low), piece.to.min(high));
                    if from < to {
                        moments = moments + Piece { from, to, ..piece }.moments();
                    }
                });
            }
        }
        moments
    }

    pub(super) fn centroid(&mut self) -> Option<f64> {
        let universe = self.universe;
        let moments = match (&universe.integral_tables, universe.aggregation) {
            (Some(tables), Aggregation::Maximum) => {
                tables.maximum(universe, &self.buffers.strengths)
            }
            (Some(tables), _) => self
                .buffers
                .parts
                .iter()
                .map(|part| tables.clipped(universe, part.set, part.strength))
                .sum(),
            (None, _) => self.weigh(),
        };
        moments.center().map(|place| universe.value(place))
    }

    /// If an empty stretch halves the area, its middle.
    pub(super) fn bisector(&mut self) -> Option<f64> {
        const ROUNDING: f64 = 1e-13;
        let half = self.weigh().area / 2.0;
        let (mut below, mut first, mut last) = (0.0, None, None);
        for (index, (cell, ends)) in self.universe.cells().enumerate() {
            if below + self.buffers.cell_moments[index].area < half * (1.0 - 2.0 * ROUNDING) {
                below += self.buffers.cell_moments[index].area;
                continue;
            }
            self.for_each_piece_in(cell, ends, |piece| {
                if last.is_some() {
                    return;
                }
                let (short, over) = (below - half, below + piece.moments().area - half);
                if short < -ROUNDING * half && over > ROUNDING * half {
                    let excess = |to| short + Piece { to, ..piece }.moments().area;
                    last = Some(root([piece.from, short], [piece.to, over], EXACTLY, excess));
                } else if over > ROUNDING * half {
                    last = Some(piece.from);
                } else if over >= -ROUNDING * half {
                    first = first.or(Some(piece.to));
                }
                below = over + half;
            });
            if let Some(last) = last {
                return Some(first.unwrap_or(last).midpoint(last));
            }
        }
        None
    }

    fn support(&mut self) -> Option<Interval> {
        let mut support = None::<Interval>;
        self.for_each_piece(|piece| {
            support.get_or_insert(piece.from.into()).upper = piece.to;
        });
        support
    }
}

impl TypeReducer {
    /// The centroids of all sets between two unions over one range, unless `upper` is empty.
    ///
    /// Both exact reducers take the continuous form of Karnik and Mendel's iteration, since there
    /// are no points to sort. Singletons, which count only where nothing has area, go in `room`.
    #[doc(hidden)]
    pub fn centroid(
        self,
        lower: &mut Union,
        upper: &mut Union,
        room: &mut Reduction,
    ) -> Option<Interval> {
        const MAX_STEPS: usize = 1000;
        /// The steps shrink quadratically, so after one this short the rest do not matter.
        const SETTLED: f64 = 1e-9;
        let (universe, least) = (upper.universe, lower.weigh());
        let Some(middle) = (least + upper.weigh()).center() else {
            let weights = |[x, upper]: [f64; 2]| (x, Interval { lower: lower.degree(x), upper });
            return room.reduce(self, upper.spikes().map(weights));
        };
        if self == Self::NieTan {
            return Some(universe.value(middle).into());
        }
        if least.area == 0.0 {
            return upper.support();
        }
        let end = |left: &mut Union, right: &mut Union, outwards: f64| {
            let mut place = middle;
            for _ in 0..MAX_STEPS {
                let switch = universe.value(place);
                let moments = left.moments_between(f64::MIN, switch)
                    + right.moments_between(switch, f64::MAX);
                let step = moments.center().unwrap_or(place) - place;
                place += step;
                if step * outwards <= SETTLED {
                    break;
                }
            }
            universe.value(place)
        };
        let (left, right) = (end(upper, lower, -1.0), end(lower, upper, 1.0));
        Some(Interval { lower: left.min(right), upper: right })
    }
}
