//! The iteration that the c-means family shares: distances, weights, weighted sums, new centres.
//!
//! A variant supplies the [`Update`].

use gloaming_kernel::{Progress, WeightedSums};

use super::pass::{Euclidean, Pass, Powers};
use super::prototypes::Prototypes;
use super::rows::Rows;
use crate::Error;

/// A run that has not converged after this many iterations begins to leap ahead.
const PLAIN_ITERATIONS: usize = 30;
/// The furthest that a leap moves any value, in the data's spread.
const LONGEST_LEAP: f64 = 0.05;

/// When to stop iterating.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The root of the data's total variance, in scaled units.
    pub spread: f64,
    /// No value moves by this share of the spread.
    pub tolerance: f64,
    pub iterations: usize,
}

impl Limits {
    pub(crate) fn movement(self) -> f64 {
        self.tolerance * self.spread
    }

    /// For a run whose result is only compared, or carried further.
    pub(crate) fn rough(self) -> Self {
        Self {
            tolerance: (1000.0 * self.tolerance).min(self.tolerance.max(1e-3 / self.spread)),
            ..self
        }
    }
}

/// One iteration: from some prototypes, it moves a copy of them on.
pub(crate) trait Update:
    Fn(&Rows, &Prototypes, &mut Prototypes) -> Result<Findings, Error>
{
}

impl<F: Fn(&Rows, &Prototypes, &mut Prototypes) -> Result<Findings, Error>> Update for F {}

/// The update of fuzzy c-means, with which every variant begins.
pub(crate) fn fcm_update(m: f64) -> impl Update {
    move |rows: &Rows, before: &Prototypes, next: &mut Prototypes| {
        Ok(update_means(&Pass { rows, metric: &Euclidean::new(before), weights: &Powers(m) }, next))
    }
}

/// What an update found, beside the new prototypes.
#[derive(Clone, Debug)]
pub(crate) struct Findings {
    /// `Σ u^m D` before the move; 0 for methods whose starts are never compared.
    pub objective: f64,
    /// The clusters that had no weight, and did not move.
    pub empty: Vec<usize>,
}

/// `v = Σ w x / Σ w`.
pub(crate) fn update_means(pass: &Pass, next: &mut Prototypes) -> Findings {
    let (sums, objective) = pass.sum(
        || WeightedSums::new(next.count(), next.width),
        |sums, tile, weights, scratch| {
            pass.metric.apply_slopes(scratch, weights);
            sums.add(weights, tile.columns);
        },
        WeightedSums::finish,
    );
    let mut empty = Vec::new();
    for (cluster, center) in next.centers.chunks_mut(next.width).enumerate() {
        let total = sums[[cluster, 0]];
        if total < f64::MIN_POSITIVE {
            empty.push(cluster);
            continue;
        }
        for (column, coordinate) in center.iter_mut().enumerate() {
            *coordinate = sums[[cluster, 1 + column]] / total;
        }
    }
    Findings { objective, empty }
}

/// Prototypes on their way to convergence.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub prototypes: Prototypes,
    pub iterations: usize,
    /// The largest move of a value in the last iteration.
    pub movement: f64,
    pub last: Findings,
}

impl Run {
    pub(crate) fn from(prototypes: Prototypes) -> Self {
        let last = Findings { objective: f64::INFINITY, empty: Vec::new() };
        Self { prototypes, iterations: 0, movement: f64::INFINITY, last }
    }

    /// Iterates on from where the run stands.
    pub(crate) fn advance(
        mut self,
        rows: &Rows,
        update: &dyn Update,
        limits: Limits,
        progress: Progress,
    ) -> Result<Self, Error> {
        let mut trail = Vec::new();
        while self.iterations < limits.iterations && self.movement >= limits.movement() {
            if let [_, first, second] = &trail[..] {
                leap(first, second, &mut self.prototypes, LONGEST_LEAP * limits.spread);
                trail.clear();
            }
            let before = self.step(rows, update)?;
            if self.iterations >= PLAIN_ITERATIONS && limits.tolerance > 0.0 {
                trail.push(before);
            }
            // Convergence is geometric, so the logarithm of the movement falls steadily.
            let converging = (self.movement.ln() / limits.movement().ln()).min(1.0);
            progress.report(converging.max(self.iterations as f64 / limits.iterations as f64))?;
        }
        Ok(self)
    }

    /// Makes one iteration, and returns the prototypes that it left behind.
    fn step(&mut self, rows: &Rows, update: &dyn Update) -> Result<Prototypes, Error> {
        let before = self.prototypes.clone();
        self.last = update(rows, &before, &mut self.prototypes)?;
        let moves =
            before.values().zip(self.prototypes.values()).map(|(old, new)| (new - old).abs());
        self.movement = moves.fold(0.0, f64::max);
        self.iterations += 1;
        Ok(before)
    }
}

/// Carries three successive iterates on along their curve, by squared extrapolation (Varadhan and
/// Roland 2008). Where clusters overlap much, plain iteration crawls for thousands of steps.
fn leap(first: &Prototypes, second: &Prototypes, third: &mut Prototypes, longest: f64) {
    let steps = first.values().zip(second.values()).zip(third.values());
    let steps: Vec<_> = steps.map(|((a, b), c)| (a, b - a, (c - b) - (b - a))).collect();
    let speed: f64 = steps.iter().map(|(_, r, _)| r * r).sum();
    let bend: f64 = steps.iter().map(|(_, _, v)| v * v).sum();
    let fastest = steps.iter().map(|(_, r, _)| r.abs()).fold(0.0, f64::max);
    let alpha = f64::sqrt(speed / bend).min(longest / (2.0 * fastest));
    if alpha > 1.0 && alpha.is_finite() {
        for (value, (start, r, v)) in third.values_mut().zip(steps) {
            *value = start + 2.0 * alpha * r + alpha * alpha * v;
        }
    }
}
