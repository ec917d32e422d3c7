//! The defuzzifiers that weigh a union's area.

use super::Piece;
use crate::mass::Mass;
use crate::numerics::{EXACTLY, root};
use crate::{Aggregation, Interval, Reduction, TypeReducer, Union};

impl Piece<'_> {
    fn mass(&self) -> Mass {
        Mass::of_samples(self.universe, [self.from, self.to], self.samples())
    }
}

impl Union<'_> {
    /// Finds the mass of each cell, and returns their sum.
    pub(crate) fn weigh(&mut self) -> Mass {
        self.masses.clear();
        for (cell, ends) in self.universe.cells() {
            let mut mass = Mass::default();
            self.for_each_piece_in(cell, ends, |piece| mass = mass + piece.mass());
            self.masses.push(mass);
        }
        self.masses.iter().copied().sum()
    }

    /// Of a union that has been weighed.
    fn mass_between(&mut self, low: f64, high: f64) -> Mass {
        let mut mass = Mass::default();
        for (index, ([a, b], ends)) in self.universe.cells().enumerate() {
            if low <= a && b <= high {
                mass = mass + self.masses[index];
            } else if low < b && a < high {
                self.for_each_piece_in([a, b], ends, |piece| {
                    let (from, to) = (piece.from.max(low), piece.to.min(high));
                    if from < to {
                        mass = mass + Piece { from, to, ..piece }.mass();
                    }
                });
            }
        }
        mass
    }

    pub(super) fn centroid(&mut self) -> Option<f64> {
        let universe = self.universe;
        let mass = match (&universe.flanks, universe.aggregation) {
            (Some(flanks), Aggregation::Maximum) => flanks.maximum(universe, &self.strengths),
            (Some(flanks), _) => self
                .parts
                .iter()
                .map(|part| flanks.clipped(universe, part.set, part.strength))
                .sum(),
            (None, _) => self.weigh(),
        };
        mass.center().map(|place| universe.value(place))
    }

    /// If an empty stretch halves the area, its middle.
    pub(super) fn bisector(&mut self) -> Option<f64> {
        const ROUNDING: f64 = 1e-13;
        let half = self.weigh().area / 2.0;
        let (mut below, mut first, mut last) = (0.0, None, None);
        for (index, (cell, ends)) in self.universe.cells().enumerate() {
            if below + self.masses[index].area < half * (1.0 - 2.0 * ROUNDING) {
                below += self.masses[index].area;
                continue;
            }
            self.for_each_piece_in(cell, ends, |piece| {
                if last.is_some() {
                    return;
                }
                let (short, over) = (below - half, below + piece.mass().area - half);
                if short < -ROUNDING * half && over > ROUNDING * half {
                    let excess = |to| short + Piece { to, ..piece }.mass().area;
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
                let mass =
                    left.mass_between(f64::MIN, switch) + right.mass_between(switch, f64::MAX);
                let step = mass.center().unwrap_or(place) - place;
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
