//! The parts of a union that its crisp answer rests on.

use crate::numerics::{NODES, WEIGHTS, ascending};
use crate::{Aggregation, Defuzzifier, Union};

/// Degrees this close to the highest, as a share of it, are at the top.
const NEAR_TOP: f64 = 1e-9;

impl Union<'_> {
    /// Points `[x, weight]` that stand for the area, or for the maxima that `method` takes.
    #[doc(hidden)]
    pub fn sources(&mut self, method: Defuzzifier) -> Vec<[f64; 2]> {
        let at = |x: Option<f64>| Vec::from_iter(x.map(|x| [x, 1.0]));
        match method {
            Defuzzifier::SmallestOfMaxima
            | Defuzzifier::MeanOfFirstMaxima
            | Defuzzifier::LargestOfMaxima => at(self.defuzzify(method)),
            Defuzzifier::MeanOfMaxima => self.tops(),
            _ => self.quadrature(),
        }
    }

    fn quadrature(&mut self) -> Vec<[f64; 2]> {
        let mut points = Vec::new();
        self.for_each_piece(|piece| {
            let width = piece.to - piece.from;
            let share = width / piece.universe.span();
            for ((node, weight), degree) in NODES.into_iter().zip(WEIGHTS).zip(piece.samples()) {
                points.push([piece.from + node * width, weight * degree * share]);
            }
        });
        points.retain(|&[_, weight]| weight > 0.0);
        if points.is_empty() { self.spikes().collect() } else { points }
    }

    fn tops(&mut self) -> Vec<[f64; 2]> {
        let Some(maxima) = self.maxima() else { return Vec::new() };
        let floor = maxima.top * (1.0 - NEAR_TOP);
        let mut plateaus = Vec::new();
        let mut peaks = [&[maxima.smallest, maxima.largest], &self.universe.spikes[..]].concat();
        self.for_each_piece(|piece| {
            if piece.samples().iter().all(|&degree| degree >= floor) {
                plateaus.push([piece.from.midpoint(piece.to), piece.to - piece.from]);
            }
            peaks.extend([piece.from, piece.to]);
        });
        if !plateaus.is_empty() {
            return plateaus;
        }
        let peaks = ascending(peaks).into_iter().filter(|&x| self.degree(x) >= floor);
        peaks.map(|x| [x, 1.0]).collect()
    }

    /// Ascending values of the range, between which the union is smooth: the ends of the range,
    /// both sides of each kink, and along curves at least `resolution` to the range.
    #[doc(hidden)]
    pub fn outline(&mut self, resolution: f64) -> Vec<f64> {
        let [low, high] = self.universe.range;
        let mut places = [&[low, high], &self.universe.spikes[..]].concat();
        let mut inner = Vec::new();
        self.for_each_piece(|piece| {
            places.extend([piece.from, piece.to]);
            let width = piece.to - piece.from;
            if !piece.universe.is_linear
                || piece.universe.aggregation == Aggregation::ProbabilisticOr
            {
                let steps = (resolution * width / (high - low)).ceil().max(8.0);
                inner.extend(
                    (1..steps as usize).map(|step| piece.from + width * step as f64 / steps),
                );
            }
        });
        let top = places.iter().map(|&x| self.degree(x)).fold(0.0, f64::max);
        for x in places {
            let is_edge =
                |&beside: &f64| (self.degree(beside) - self.degree(x)).abs() > NEAR_TOP * top;
            inner.extend([x.next_down(), x.next_up()].into_iter().filter(is_edge).chain([x]));
        }
        inner.retain(|x| (low..=high).contains(x));
        ascending(inner)
    }
}
