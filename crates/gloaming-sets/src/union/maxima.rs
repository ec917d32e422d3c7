//! Where a union is highest.

use super::Piece;
use crate::defuzzifier::TIE;
use crate::numerics::{NODES, peak};
use crate::{Aggregation, Hedge, Implication, Shape, Union, Universe};

/// Maxima closer together than this share of the range are one peak.
pub(crate) const SAME_PEAK: f64 = 1e-7;

/// The highest stretches and points so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Maxima {
    pub smallest: f64,
    pub largest: f64,
    /// Where the stretch that starts at the smallest ends.
    pub first_end: f64,
    pub top: f64,
    latest: Option<f64>,
    plateaus: Mean,
    peaks: Mean,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    weight: f64,
    value: f64,
}

impl Mean {
    fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        self.value += (value - self.value) * (weight / self.weight);
    }
}

impl Maxima {
    /// Plateaus count by their length, so peaks count only if there is no plateau.
    pub(super) fn mean(&self) -> f64 {
        if self.plateaus.weight > 0.0 { self.plateaus.value } else { self.peaks.value }
    }

    fn offer(&mut self, [from, to]: [f64; 2], degree: f64, resolution: f64) {
        if degree > self.top * (1.0 + TIE) {
            *self =
                Self { top: degree, smallest: from, largest: to, first_end: to, ..Self::default() };
        }
        if degree < self.top * (1.0 - TIE) {
            return;
        }
        if to < self.smallest - resolution {
            self.first_end = to;
        } else if from <= self.first_end + resolution {
            self.first_end = self.first_end.max(to);
        }
        (self.smallest, self.largest) = (self.smallest.min(from), self.largest.max(to));
        if to - from > resolution {
            self.plateaus.add(from.midpoint(to), to - from);
        } else if self.latest.is_none_or(|latest| (from - latest).abs() > resolution) {
            self.peaks.add(from.midpoint(to), 1.0);
        }
        self.latest = Some(to);
    }
}

impl Union<'_> {
    pub(super) fn maxima(&mut self) -> Option<Maxima> {
        let (mut maxima, resolution) = (Maxima::default(), SAME_PEAK * self.universe.span());
        self.for_each_piece(|piece| {
            if let Some(center) = piece.rounded_top() {
                if piece.from == center || piece.to == center {
                    maxima.offer([center; 2], piece.degree(center), resolution);
                }
                return;
            }
            let samples = piece.samples();
            if samples.iter().all(|degree| (degree - samples[0]).abs() <= TIE * samples[0]) {
                return maxima.offer([piece.from, piece.to], samples[0], resolution);
            }
            // At a vertical edge, it is the degree just inside that belongs to this piece.
            let end = |x: f64, inside| (x, piece.degree(x).max(piece.degree(inside)));
            let ends = [end(piece.from, piece.from.next_up()), end(piece.to, piece.to.next_down())];
            let floor = ends[0].1.max(ends[1].1) * (1.0 + TIE);
            let inner = piece.inner_peak(&samples).filter(|&(_, degree)| degree > floor);
            for (x, degree) in ends.into_iter().chain(inner) {
                maxima.offer([x, x], degree, resolution);
            }
        });
        self.spikes().for_each(|[x, degree]| maxima.offer([x, x], degree, resolution));
        if maxima.top == 0.0 {
            maxima = Maxima::default();
            maxima.offer(self.universe.range, 1.0, 0.0);
        }
        (!self.buffers.parts.is_empty()).then_some(maxima)
    }
}

impl Piece<'_> {
    /// The centre of the bell or Gaussian that the piece follows. Rounding would make its top look
    /// like a plateau.
    fn rounded_top(&self) -> Option<f64> {
        let Universe { implication, aggregation, range: [low, high], ref sets, .. } =
            *self.universe;
        if aggregation != Aggregation::Maximum && self.parts.len() > 1 {
            return None;
        }
        let middle = self.from.midpoint(self.to);
        self.parts.iter().find_map(|part| {
            let hedged = &sets[part.set];
            let center = match *hedged.set.shape() {
                Shape::Gaussian { center, .. } | Shape::Cosine { center, .. } => center,
                Shape::Bell { center, slope, .. } if slope > 0.0 => center,
                _ => return None,
            };
            let is_whole = implication == Implication::Product || part.strength >= 1.0;
            (is_whole
                && !hedged.hedges.contains(&Hedge::Not)
                && (low..=high).contains(&center)
                && implication.apply(part.strength, hedged.degree(middle)) >= self.degree(middle))
            .then_some(center)
        })
    }

    /// Only where monotone parts add up can a piece peak between its ends.
    fn inner_peak(&self, samples: &[f64]) -> Option<(f64, f64)> {
        if self.universe.aggregation == Aggregation::Maximum || self.parts.len() < 2 {
            return None;
        }
        let best = (0..samples.len()).max_by(|&i, &j| samples[i].total_cmp(&samples[j]))?;
        let before = best.checked_sub(1).map_or(0.0, |node| NODES[node]);
        let [a, b] = [before, *NODES.get(best + 1).unwrap_or(&1.0)]
            .map(|node| self.from + node * (self.to - self.from));
        let x = peak(a, b, |x| self.degree(x));
        Some((x, self.degree(x)))
    }
}
