//! An output's range, cut once into cells in which its sets are simple.

use crate::error::check_ascending;
use crate::integral_tables::IntegralTables;
use crate::moments::Moments;
use crate::numerics::{INSET, ascending, mean, subdivided, turning_points_of};
use crate::{Aggregation, Error, Hedge, Hedged, Implication, Union};

/// The relative error of the quadrature in a cell. It is relative so that the tails are right too,
/// for they decide the answer when every rule fires weakly.
const TOLERANCE: f64 = 1e-9;
/// At a cusp the relative error never falls, but a cell this much smaller no longer matters.
const MAX_HALVINGS: usize = 20;
/// Halving stops here, should rounding keep the error from falling.
const MAX_CELLS: usize = 8192;
const MAX_STRAIGHT_SETS: usize = 1000;
const MAX_CURVED_SETS: usize = 250;

/// The sets of one output, prepared so that any [`Union`] of them is defuzzified without a grid.
///
/// Within a cell, every set is smooth and monotone, and so is the ratio of any two. Two sets thus
/// cross at most once there, however they are scaled, and the crossing shows at the cell's ends.
#[derive(Clone, Debug)]
pub struct Universe {
    pub(crate) range: [f64; 2],
    pub(crate) sets: Vec<Hedged>,
    pub(crate) implication: Implication,
    pub(crate) aggregation: Aggregation,
    pub(crate) is_linear: bool,
    stops: Vec<f64>,
    /// For each cell and set, the degrees just inside the cell's ends.
    ends: Vec<[f64; 2]>,
    /// Where a set is above 0 at one point alone.
    pub(crate) spikes: Vec<f64>,
    pub(crate) integral_tables: Option<IntegralTables>,
}

impl Universe {
    /// Prepares the parts of `sets` that lie within `range`.
    ///
    /// # Errors
    /// Unless the range is finite and in order, and there are at most 1,000 sets, or 250 if any is
    /// curved. Preparing them takes time that grows faster than the square of their number.
    pub fn new(
        range: [f64; 2],
        sets: Vec<Hedged>,
        implication: Implication,
        aggregation: Aggregation,
    ) -> Result<Self, Error> {
        check_ascending("the ends of a range", &range)?;
        let is_linear = sets.iter().all(Hedged::is_linear);
        let limit = if is_linear { MAX_STRAIGHT_SETS } else { MAX_CURVED_SETS };
        if sets.len() > limit {
            return Err(Error::TooManySets { count: sets.len(), limit });
        }
        let [low, high] = range;
        let landmarks = sets.iter().flat_map(|hedged| hedged.set.shape().landmarks());
        let mut stops = ascending(landmarks.chain(range).map(|x| x.clamp(low, high)).collect());
        let is_spike = |x: f64, set: &Hedged| {
            let is_empty = |beside| !(low..=high).contains(&beside) || set.degree(beside) == 0.0;
            set.degree(x) > 0.0 && is_empty(x.next_down()) && is_empty(x.next_up())
        };
        let spikes = stops.iter().copied().filter(|&x| sets.iter().any(|set| is_spike(x, set)));
        let spikes = spikes.collect();

        if !is_linear {
            stops = refined(stops, &sets);
            let turns = turns(&subdivided(&stops), &sets, aggregation == Aggregation::Maximum);
            stops = ascending([stops, turns].concat());
            stops = ascending([beside_shared_feet(&stops, &sets), stops].concat());
        }
        let ends = stops
            .array_windows()
            .flat_map(|&cell| sets.iter().map(move |set| set.just_inside(cell)));
        let ends = ends.collect();
        let mut universe = Self {
            range,
            sets,
            implication,
            aggregation,
            is_linear,
            stops,
            ends,
            spikes,
            integral_tables: None,
        };
        if implication == Implication::Minimum && aggregation != Aggregation::ProbabilisticOr {
            universe.integral_tables = IntegralTables::new(&universe);
        }
        Ok(universe)
    }

    /// The sets, to which unions refer by position.
    pub fn sets(&self) -> &[Hedged] {
        &self.sets
    }

    /// Where a set is above 0 at one point alone.
    #[doc(hidden)]
    pub fn spikes(&self) -> &[f64] {
        &self.spikes
    }

    /// The area of each set at full strength, with the range taken as 1 wide.
    #[doc(hidden)]
    pub fn areas(&self) -> Vec<f64> {
        self.moments_of_sets().iter().map(|moments| moments.area).collect()
    }

    pub(crate) fn moments_of_sets(&self) -> Vec<Moments> {
        let mut union = self.union(1);
        let of_set = |set| {
            union.set([(set, 1.0)]);
            union.weigh()
        };
        (0..self.sets.len()).map(of_set).collect()
    }

    /// An empty union, with room for the conclusions of so many `rules`.
    pub fn union(&self, rules: usize) -> Union<'_> {
        Union::new(self, rules)
    }

    /// The union of every set at full strength.
    pub(crate) fn whole(&self) -> Union<'_> {
        let mut union = self.union(self.sets.len());
        union.set((0..self.sets.len()).map(|set| (set, 1.0)));
        union
    }

    /// Each cell, with each set's degrees at its ends.
    pub(crate) fn cells(&self) -> impl ExactSizeIterator<Item = ([f64; 2], &[[f64; 2]])> {
        self.stops.array_windows().copied().zip(self.ends.chunks(self.sets.len().max(1)))
    }

    /// Where `x` lies in the range, from 0 to 1. Areas are in these units, so that none overflows.
    pub(crate) fn place(&self, x: f64) -> f64 {
        (x - self.range[0]) / self.span()
    }

    /// The inverse of [`place`](Self::place).
    pub(crate) fn value(&self, place: f64) -> f64 {
        (self.range[0] + place * self.span()).clamp(self.range[0], self.range[1])
    }

    pub(crate) fn span(&self) -> f64 {
        self.range[1] - self.range[0]
    }
}

/// Halves cells until the quadrature is right for every set.
fn refined(mut stops: Vec<f64>, sets: &[Hedged]) -> Vec<f64> {
    let mut open: Vec<[f64; 2]> = stops.array_windows().copied().collect();
    for _ in 0..MAX_HALVINGS {
        open.retain(|&[a, b]| sets.iter().any(|set| !is_resolved(set, a, b)));
        open.truncate(MAX_CELLS.saturating_sub(stops.len()));
        stops.extend(open.iter().map(|&[a, b]| a.midpoint(b)));
        open = open.iter().flat_map(|&[a, b]| [[a, a.midpoint(b)], [a.midpoint(b), b]]).collect();
    }
    ascending(stops)
}

fn is_resolved(set: &Hedged, a: f64, b: f64) -> bool {
    let (f, middle) = (|x| set.degree(x), a.midpoint(b));
    // Unequal parts, since the errors of equal ones cancel on a symmetric curve.
    let cut = a.midpoint(middle).midpoint(b);
    let (whole, parts) = (mean(a, b, f), 0.625 * mean(a, cut, f) + 0.375 * mean(cut, b, f));
    let rounded_degree = if set.hedges.contains(&Hedge::Not) { 1e-15 } else { 1e-280 };
    let rounded_x = 8.0 * f64::EPSILON * a.abs().max(b.abs()) / (b - a) * (f(b) - f(a)).abs();
    set.is_linear()
        || b <= a
        || (whole - parts).abs() <= TOLERANCE * parts + rounded_degree + rounded_x
}

/// Where two sets leave 0 together, their degrees do not show which starts higher. Those at a stop
/// just inside the cell do.
fn beside_shared_feet(stops: &[f64], sets: &[Hedged]) -> Vec<f64> {
    let ends =
        stops.array_windows().flat_map(|&[a, b]| [(a, a.next_up(), b), (b, b.next_down(), a)]);
    let shared = ends.filter(|&(end, inside, other)| {
        let has_foot = |set: &&Hedged| set.degree(inside) < INSET * set.degree(end.midpoint(other));
        sets.iter().filter(has_foot).count() > 1
    });
    shared.map(|(end, _, other)| end + INSET * (other - end)).collect()
}

/// Where any set turns, or if `ratios` matter, the ratio of any two.
fn turns(grid: &[f64], sets: &[Hedged], ratios: bool) -> Vec<f64> {
    let sample = |set: &Hedged| grid.iter().map(|&x| set.degree(x)).collect();
    let samples: Vec<Vec<f64>> = sets.iter().map(sample).collect();
    let support = |values: &Vec<f64>| {
        let is_empty = |&&degree: &&f64| degree == 0.0;
        let [before, after] = [
            values.iter().take_while(is_empty).count(),
            values.iter().rev().take_while(is_empty).count(),
        ];
        before.saturating_sub(1)..values.len() - after.saturating_sub(1)
    };
    let supports: Vec<_> = samples.iter().map(support).collect();
    let mut turns = Vec::new();
    for (i, f) in sets.iter().enumerate() {
        turns.extend(turning_points_of(grid, samples[i].iter().copied(), |x| f.degree(x)));
        for (j, g) in sets.iter().enumerate().take(if ratios { i } else { 0 }) {
            let shared =
                supports[i].start.max(supports[j].start)..supports[i].end.min(supports[j].end);
            let Some(grid) = grid.get(shared.clone()) else { continue };
            let values = shared.map(|k| samples[i][k] / samples[j][k]);
            turns.extend(turning_points_of(grid, values, |x| f.degree(x) / g.degree(x)));
        }
    }
    turns
}
