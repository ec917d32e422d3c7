//! Choosing centres among points of known potential, for subtractive and mountain clustering.

pub(crate) mod mountain;
pub(crate) mod subtractive;

use std::f64::consts::LOG2_E;

use gloaming_kernel::{
    GROUPS, Lanes, Progress, Scale, Scaling, Simd, Strip, Summary, TILE_ROWS, Tiles, check,
    squared_distances, summarize, vectorized,
};
use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::clusters::Saved;
use crate::cmeans::prototypes::{Shape, squared_gap};
use crate::{ClusterSettings, Clusters, Error, Method, Notice, defaults};

/// A centre lowers potentials over this multiple of the radius.
const SQUASH: f64 = 1.25;
/// A point above this share of the first centre's potential is always a centre.
const ACCEPT: f64 = 0.5;
/// A point at or below this share never is.
const REJECT: f64 = 0.15;
/// Of potentials equal to within this share, the first wins, whatever the units.
const TIE: f64 = 1e-12;
/// Tiles that one thread takes at a time.
const TILES_PER_TASK: usize = 512;

/// How far a cluster reaches, and what that is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Radius {
    pub value: f64,
    pub scale: Scale,
}

/// A table's scaling, and the radius and the columns' spans in its units.
pub(crate) struct Space {
    pub scaling: Scaling,
    pub radius: f64,
    pub spans: Vec<[f64; 2]>,
}

impl Radius {
    fn of(settings: &ClusterSettings) -> Self {
        let value = settings.radius.unwrap_or(defaults::RADIUS);
        Self { value, scale: settings.scale.unwrap_or(Scale::Range) }
    }

    pub(crate) fn space(self, x: ArrayView2<f64>) -> Result<Space, Error> {
        let summaries = summarize(x)?;
        let scaling = Scaling::new(&summaries, self.scale);
        Ok(Space { radius: self.scaled(&scaling)?, spans: spans(&summaries, &scaling), scaling })
    }

    /// In the units of the scaled rows.
    pub(crate) fn scaled(self, scaling: &Scaling) -> Result<f64, Error> {
        check::positive("the radius", self.value)?;
        let (_, axis) = scaling.varying().next().ok_or(Error::AllRowsEqual)?;
        let scaled = if self.scale == Scale::None { self.value / axis.unit } else { self.value };
        let expected = "between 1e-100 and 1e100 times the data's spread";
        check::parameter("the radius", self.value, expected, (1e-100..=1e100).contains(&scaled))?;
        Ok(scaled)
    }

    pub(crate) fn clusters(
        self,
        method: Method,
        scaling: Scaling,
        centers: Vec<Vec<f64>>,
    ) -> Clusters {
        let notices = scaling.constant().map(|column| Notice::ConstantColumn { column }).collect();
        let saved = Saved {
            method,
            fuzzifier: None,
            radius: Some(self),
            scaling,
            centers,
            center_intervals: None,
            shape: Shape::Round,
            typicality: None,
            iterations: 0,
            converged: true,
            unclear: false,
        };
        Clusters { notices, ..Clusters::new(saved) }
    }
}

/// The smallest and largest scaled value of each column that varies.
fn spans(summaries: &[Summary], scaling: &Scaling) -> Vec<[f64; 2]> {
    scaling
        .varying()
        .map(|(j, axis)| [axis.apply(summaries[j].min), axis.apply(summaries[j].max)])
        .collect()
}

/// The `k` of the kernel `exp(-k d²)`.
pub(crate) fn sharpness(radius: f64) -> f64 {
    4.0 / (radius * radius)
}

/// The centres so far, and what is left of each point's potential.
///
/// Potentials and distances to the nearest centre only fall, so a point that fails the test once
/// fails it for good. Its potential becomes 0, and the next centre is simply the highest point.
pub(crate) struct Peaks<'a> {
    points: &'a Tiles,
    radius: f64,
    states: Vec<State>,
    /// Each tile's highest potential.
    tops: Vec<f64>,
    /// Each centre's point, and its potential when it was taken.
    centers: Vec<(usize, f64)>,
}

struct State {
    potential: Strip,
    nearest: Strip,
}

#[derive(Clone, Copy)]
enum Change {
    /// A new centre, of this potential.
    Lower(f64),
    /// The true potential of one point, and so of all equal points.
    Correct(f64),
}

impl<'a> Peaks<'a> {
    pub(crate) fn new(points: &'a Tiles, potentials: Vec<Strip>, radius: f64) -> Self {
        let state = |(index, potential)| {
            let mut potential = [potential];
            points.tile(index).clear_padding(&mut potential);
            State { potential: potential[0], nearest: Strip([f64::MAX; TILE_ROWS]) }
        };
        let states: Vec<_> = potentials.into_iter().enumerate().map(state).collect();
        let tops = states
            .iter()
            .map(|state| state.potential.iter().copied().fold(0.0, f64::max))
            .collect();
        Self { points, radius, states, tops, centers: Vec::new() }
    }

    /// Takes centres until no point is fit to be one.
    pub(crate) fn take_all(mut self, progress: Progress) -> Result<Vec<usize>, Error> {
        while let Some(point) = self.highest() {
            self.take(point, progress)?;
        }
        Ok(self.centers())
    }

    pub(crate) fn centers(&self) -> Vec<usize> {
        self.centers.iter().map(|&(point, _)| point).collect()
    }

    pub(crate) fn highest(&self) -> Option<usize> {
        let level = self.tops.iter().copied().fold(0.0, f64::max) * (1.0 - TIE);
        let tile = self.tops.iter().position(|&top| top > level)?;
        Some(
            tile * TILE_ROWS
                + self.states[tile].potential.iter().position(|&potential| potential > level)?,
        )
    }

    pub(crate) fn take(&mut self, point: usize, progress: Progress) -> Result<(), Error> {
        let potential = self.states[point / TILE_ROWS].potential[point % TILE_ROWS];
        self.centers.push((point, potential));
        self.apply(point, Change::Lower(potential));
        Ok(progress.report(1.0 - potential / self.centers[0].1)?)
    }

    /// Puts right a point's potential, given what it was before any centre was taken.
    pub(crate) fn correct(&mut self, point: usize, potential: f64) {
        let (k, at) =
            (sharpness(SQUASH * self.radius), |point| self.points.row(point).collect::<Vec<_>>());
        let lower = |left, &(center, height): &(usize, f64)| {
            left - height * (-k * squared_gap(&at(point), &at(center))).exp()
        };
        self.apply(point, Change::Correct(self.centers.iter().fold(potential, lower)));
    }

    fn apply(&mut self, point: usize, change: Change) {
        let (points, radius, at) =
            (self.points, self.radius, self.points.row(point).collect::<Vec<_>>());
        let first = self.centers.first().map_or(0.0, |&(_, potential)| potential);
        let update = |(task, (states, tops)): (usize, (&mut [State], &mut [f64]))| {
            let mut distances = [Strip::ZERO];
            for ((index, state), top) in (task * TILES_PER_TASK..).zip(states).zip(tops) {
                if *top > 0.0 {
                    squared_distances(points.tile(index).columns, &at, &mut distances);
                    *top = vectorized!(simd => state.apply(simd, &distances[0], change, radius, first));
                }
            }
        };
        if points.count() <= TILES_PER_TASK {
            update((0, (&mut self.states, &mut self.tops)));
        } else {
            let tasks = self
                .states
                .par_chunks_mut(TILES_PER_TASK)
                .zip(self.tops.par_chunks_mut(TILES_PER_TASK));
            tasks.enumerate().for_each(update);
        }
    }
}

impl State {
    /// Makes the change, drops the points that now fail the test, and returns the highest potential.
    #[inline(always)]
    fn apply<S: Simd>(
        &mut self,
        simd: S,
        distances: &Strip,
        change: Change,
        radius: f64,
        first: f64,
    ) -> f64 {
        let (zero, exponent) = (Lanes::splat(simd, 0.0), -sharpness(SQUASH * radius) * LOG2_E);
        let mut top = zero;
        for group in 0..GROUPS {
            let distance = distances.load(simd, group);
            let (mut potential, mut nearest) =
                (self.potential.load(simd, group), self.nearest.load(simd, group));
            match change {
                Change::Lower(height) => {
                    potential = potential - (distance * exponent).exp2() * height;
                    nearest = nearest.min(distance);
                }
                Change::Correct(value) => {
                    potential = distance.at_most(zero).select(Lanes::splat(simd, value), potential);
                }
            }
            // Between the two shares, a point needs `share + distance / radius ≥ 1`.
            let reach = (-potential + first) * (radius / first);
            let doubtful = (reach * reach).at_most(nearest).select(potential, zero);
            let kept =
                potential.at_most(Lanes::splat(simd, ACCEPT * first)).select(doubtful, potential);
            let kept = potential.at_most(Lanes::splat(simd, REJECT * first)).select(zero, kept);
            self.potential.store(group, kept);
            self.nearest.store(group, nearest);
            top = top.max(kept);
        }
        top.largest()
    }
}
