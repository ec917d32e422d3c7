//! The sets that rules conclude, clipped or scaled, and joined.

mod area;
mod maxima;
mod sources;

pub(crate) use maxima::SAME_PEAK;

use gloaming_kernel::{LANES, Lanes, vectorized};

use crate::moments::Moments;
use crate::numerics::{EXACTLY, NODES, relative_gap, root};
use crate::{Aggregation, Defuzzifier, Implication, Real, Universe};

/// The fuzzy answer of a Mamdani system. Once made, it is set and defuzzified without allocating.
///
/// It is cut at every kink into smooth pieces, on which Gauss's quadrature is exact for straight
/// lines and good to about eight digits for curves.
///
/// ```
/// use gloaming_sets::{Aggregation, Defuzzifier, Implication, Membership, Universe};
///
/// let sets = [Membership::triangle(0.0, 2.0, 4.0)?, Membership::triangle(4.0, 6.0, 8.0)?];
/// let sets = sets.map(Into::into).to_vec();
/// let universe = Universe::new([0.0, 8.0], sets, Implication::Minimum, Aggregation::Maximum)?;
/// let mut union = universe.union(2);
/// union.set([(0, 0.25), (1, 0.5)]);
/// assert!((union.defuzzify(Defuzzifier::LargestOfMaxima).unwrap() - 7.0).abs() < 1e-12);
/// # Ok::<(), gloaming_sets::Error>(())
/// ```
#[derive(Debug)]
pub struct Union<'a> {
    universe: &'a Universe,
    buffers: UnionBuffers,
}

/// The memory of a [`Union`], which can be kept without borrowing its universe.
#[derive(Debug, Default)]
pub struct UnionBuffers {
    parts: Vec<Part>,
    /// The parts that show in the cell at hand.
    live: Vec<Part>,
    kinks: Vec<f64>,
    /// Where rules that share a set act as one rule, the strength of each set.
    strengths: Vec<f64>,
    /// Of each cell, once the union has been weighed.
    cell_moments: Vec<Moments>,
}

/// A set under the strength of its rule.
#[derive(Clone, Copy, Debug)]
struct Part {
    set: usize,
    strength: f64,
}

/// A stretch of a union that has no kink.
#[derive(Clone, Copy)]
struct Piece<'a> {
    universe: &'a Universe,
    parts: &'a [Part],
    from: f64,
    to: f64,
}

impl<'a> Union<'a> {
    pub(crate) fn new(universe: &'a Universe, rules: usize) -> Self {
        let sets = universe.sets.len();
        let parts = rules.max(sets);
        let pairs = if universe.aggregation == Aggregation::Maximum { sets * sets } else { 0 };
        let buffers = UnionBuffers {
            parts: Vec::with_capacity(parts),
            live: Vec::with_capacity(parts),
            kinks: Vec::with_capacity(2 * parts + pairs),
            strengths: vec![0.0; sets],
            cell_moments: Vec::with_capacity(universe.cells().len()),
        };
        Self { universe, buffers }
    }

    /// Takes up the memory of an earlier union of the same universe.
    #[doc(hidden)]
    pub fn with_buffers(universe: &'a Universe, buffers: UnionBuffers) -> Self {
        Self { universe, buffers }
    }

    #[doc(hidden)]
    pub fn into_buffers(self) -> UnionBuffers {
        self.buffers
    }

    /// Makes it the union of these `(set, strength)`, one for each rule. Strengths are from 0 to 1.
    ///
    /// # Panics
    /// This or a later call panics if the universe has no such set.
    pub fn set(&mut self, conclusions: impl IntoIterator<Item = (usize, f64)>) {
        let Universe { implication, aggregation, .. } = *self.universe;
        let fired = conclusions.into_iter().filter(|&(_, strength)| strength > 0.0);
        self.buffers.parts.clear();
        match (implication, aggregation) {
            (_, Aggregation::Maximum) | (Implication::Product, Aggregation::Sum) => {
                self.buffers.strengths.fill(0.0);
                for (set, strength) in fired {
                    self.buffers.strengths[set] =
                        aggregation.apply(self.buffers.strengths[set], strength);
                }
                let parts = self
                    .buffers
                    .strengths
                    .iter()
                    .zip(0..)
                    .map(|(&strength, set)| Part { set, strength });
                self.buffers.parts.extend(parts.filter(|part| part.strength > 0.0));
            }
            _ => self.buffers.parts.extend(fired.map(|(set, strength)| Part { set, strength })),
        }
    }

    /// The degree of a finite `x`.
    pub fn degree(&self, x: f64) -> f64 {
        degree(self.universe, &self.buffers.parts, x)
    }

    /// The crisp answer, unless the union is empty. Singletons count only where nothing has area,
    /// or as maxima. The weighted methods, which need no union, give its centroid.
    ///
    /// If rules fire but their sets all lie outside the range, every value is a maximum.
    pub fn defuzzify(&mut self, method: Defuzzifier) -> Option<f64> {
        match method {
            Defuzzifier::MeanOfMaxima => self.maxima().map(|maxima| maxima.mean()),
            Defuzzifier::MeanOfFirstMaxima => {
                self.maxima().map(|maxima| maxima.smallest.midpoint(maxima.first_end))
            }
            Defuzzifier::SmallestOfMaxima => self.maxima().map(|maxima| maxima.smallest),
            Defuzzifier::LargestOfMaxima => self.maxima().map(|maxima| maxima.largest),
            Defuzzifier::Bisector => self.bisector().or_else(|| method.of_points(self.spikes())),
            Defuzzifier::Centroid | Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum => {
                self.centroid().or_else(|| Defuzzifier::Centroid.of_points(self.spikes()))
            }
        }
    }

    fn spikes(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        self.universe.spikes.iter().map(|&x| [x, self.degree(x)])
    }

    /// Visits, from left to right, the pieces that are not empty.
    fn for_each_piece(&mut self, mut visit: impl FnMut(Piece)) {
        for (cell, ends) in self.universe.cells() {
            self.for_each_piece_in(cell, ends, &mut visit);
        }
    }

    fn for_each_piece_in(
        &mut self,
        cell: [f64; 2],
        ends: &[[f64; 2]],
        mut visit: impl FnMut(Piece),
    ) {
        self.find_live(ends);
        if self.buffers.live.is_empty() {
            return;
        }
        self.find_kinks(cell, ends);
        self.divide_products(cell);
        self.buffers.kinks.sort_unstable_by(f64::total_cmp);
        let mut from = cell[0];
        for &to in self.buffers.kinks.iter().chain(&cell[1..]) {
            if from < to {
                visit(Piece { universe: self.universe, parts: &self.buffers.live, from, to });
            }
            from = to;
        }
    }

    fn find_live(&mut self, ends: &[[f64; 2]]) {
        let Universe { implication, aggregation, .. } = *self.universe;
        let height = |part: &Part, pick: fn(f64, f64) -> f64| {
            let [left, right] = ends[part.set];
            implication.apply(part.strength, pick(left, right))
        };
        let floor = match aggregation {
            Aggregation::Maximum => {
                self.buffers.parts.iter().map(|part| height(part, Real::min)).fold(0.0, Real::max)
            }
            _ => 0.0,
        };
        let floor = floor.max(f64::MIN_POSITIVE);
        self.buffers.live.clear();
        self.buffers
            .live
            .extend(self.buffers.parts.iter().filter(|part| height(part, Real::max) >= floor));
    }

    fn find_kinks(&mut self, [a, b]: [f64; 2], ends: &[[f64; 2]]) {
        let Universe { implication, aggregation, ref sets, is_linear, .. } = *self.universe;
        self.buffers.kinks.clear();
        let gap = |p: f64, q: f64| if is_linear { p - q } else { relative_gap(p, q) };
        // Where `s f(x) = t g(x) + level`.
        let mut cross = |(s, f): (f64, usize), (t, g): (f64, usize), level: f64| {
            let [(p, q), (u, v)] = [0, 1].map(|end| (s * ends[f][end], t * ends[g][end] + level));
            if (p < q && u > v) || (p > q && u < v) {
                let other = |x| if t == 0.0 { level } else { t * sets[g].degree(x) + level };
                self.buffers.kinks.push(root([a, gap(p, q)], [b, gap(u, v)], EXACTLY, |x| {
                    gap(s * sets[f].degree(x), other(x))
                }));
            }
        };
        for (index, p) in self.buffers.live.iter().enumerate() {
            if implication == Implication::Minimum {
                cross((1.0, p.set), (0.0, p.set), p.strength);
            }
            let rivals = if aggregation == Aggregation::Maximum { index } else { 0 };
            for q in &self.buffers.live[..rivals] {
                if implication == Implication::Minimum {
                    let (weak, strong) = if p.strength < q.strength { (p, q) } else { (q, p) };
                    cross((1.0, strong.set), (0.0, weak.set), weak.strength);
                    cross((1.0, p.set), (1.0, q.set), 0.0);
                } else {
                    cross((p.strength, p.set), (q.strength, q.set), 0.0);
                }
            }
        }
    }

    /// The probabilistic or multiplies its parts, and a product of many bends more sharply than any
    /// one of them, for which the cell was sized.
    fn divide_products(&mut self, [a, b]: [f64; 2]) {
        let exact_factors = if self.universe.is_linear { 2 * LANES - 2 } else { 1 };
        if self.universe.aggregation == Aggregation::ProbabilisticOr
            && self.buffers.live.len() > exact_factors
        {
            let steps = self.buffers.live.iter().map(|part| part.strength).sum::<f64>().ceil();
            let cuts = (1..steps as usize).map(|step| a + (b - a) * (step as f64 / steps));
            self.buffers.kinks.extend(cuts);
        }
    }
}

impl Piece<'_> {
    fn degree(&self, x: f64) -> f64 {
        degree(self.universe, self.parts, x)
    }

    /// The degrees at the nodes of the quadrature.
    fn samples(&self) -> [f64; LANES] {
        vectorized!(simd => {
            let x = Lanes::new(simd, NODES) * (self.to - self.from) + self.from;
            degree(self.universe, self.parts, x).to_array()
        })
    }
}

#[inline(always)]
fn degree<T: Real>(universe: &Universe, parts: &[Part], x: T) -> T {
    let mut joined = x.filled(0.0);
    for part in parts {
        let degree = universe.sets[part.set].at(x);
        let shaped = universe.implication.at(x.filled(part.strength), degree);
        joined = universe.aggregation.at(joined, shaped);
    }
    joined
}
