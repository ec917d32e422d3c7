//! The fuzzifier's interval, estimated from the clusters' own histograms.
//!
//! Each cluster's histogram along each column is bounded by a lower and an upper bell. A row's mean
//! degrees in those bells are taken as targets for its membership, and the fuzzifiers that would give
//! them are averaged over the rows. The clusters are then refitted, until the interval settles.

mod footprint;
mod roots;

use gloaming_kernel::{Scaling, Strip, TILE_ROWS, Tile, reduce, squared_distances};

use self::footprint::BINS;
pub use self::footprint::{Bell, Footprint};
use crate::Error;
use crate::cmeans::collapse::safe_fuzzifier;
use crate::cmeans::pass::nearest_cluster;
use crate::cmeans::rows::Rows;

/// The change δ in membership that the bounds on the fuzzifier allow.
const DELTA: f64 = 0.1;
/// The relative error in a distance for the lower bound, and the ratio of distances for the upper.
const SMALL: f64 = 0.01;
/// A cluster with fewer rows has no histograms.
const MIN_ROWS: f64 = 10.0;
const MAX_ROUNDS: i32 = 20;

/// The working of the histogram estimator.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FuzzifierEstimate {
    /// The interval at the start and after each round. The last is the estimate.
    pub trail: Vec<[f64; 2]>,
    /// Why the rounds ended.
    pub stop: EstimateStop,
    /// The smallest and largest fuzzifier that a row could get.
    pub bounds: [f64; 2],
    /// The share of the last round's fuzzifiers that were held at a bound.
    pub clamped: f64,
    /// The last round's histograms, by cluster and then column.
    pub footprints: Vec<Footprint>,
}

/// Why the estimator ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EstimateStop {
    /// Both ends moved by less than 0.01.
    Settled,
    /// The interval came back to an earlier one.
    Cycle,
    /// Twenty rounds had passed.
    RoundLimit,
    /// There was nothing to estimate from, so the interval stayed as it was.
    NoHistograms,
}

impl FuzzifierEstimate {
    pub(crate) fn fuzzifier(&self) -> [f64; 2] {
        self.trail[self.trail.len() - 1]
    }

    /// Puts the footprints in the data's units and columns, and the clusters' final order.
    pub(crate) fn restore(&mut self, scaling: &Scaling, order: &[usize]) {
        let varying: Vec<_> = scaling.varying().collect();
        for footprint in &mut self.footprints {
            let (column, axis) = varying[footprint.column];
            footprint.cluster =
                order.iter().position(|&old| old == footprint.cluster).unwrap_or_default();
            footprint.column = column;
            footprint.map(axis);
        }
        self.footprints.sort_by_key(|footprint| (footprint.cluster, footprint.column));
    }
}

/// Below the lower bound, a small error in a distance changes a membership by more than δ. Above the
/// upper, a row very near a centre has a membership under `1 - δ`, or the centres may collapse.
pub(crate) fn bounds(rows: &Rows, clusters: usize) -> [f64; 2] {
    let c = clusters.max(2) as f64;
    let low = 1.0 + 2.0 * SMALL * (c - 1.0) / (c * DELTA);
    let high =
        safe_fuzzifier(rows, 1.0 + 2.0 * SMALL.ln() / (DELTA / ((1.0 - DELTA) * (c - 1.0))).ln());
    [low.min(high), high]
}

/// `fit(interval, round)` gives the centres for an interval.
pub(crate) fn estimate(
    rows: &Rows,
    bounds: [f64; 2],
    start: [f64; 2],
    mut fit: impl FnMut([f64; 2], i32) -> Result<Vec<f64>, Error>,
) -> Result<FuzzifierEstimate, Error> {
    let mut estimate = FuzzifierEstimate {
        trail: vec![start],
        stop: EstimateStop::RoundLimit,
        bounds,
        clamped: 0.0,
        footprints: Vec::new(),
    };
    for round in 0..MAX_ROUNDS {
        let centers = fit(estimate.fuzzifier(), round)?;
        estimate.footprints = footprints(rows, &centers);
        let Some((next, clamped)) =
            roots::mean_fuzzifiers(rows, &centers, &estimate.footprints, bounds)
        else {
            return Ok(FuzzifierEstimate { stop: EstimateStop::NoHistograms, ..estimate });
        };
        let within = |gap: f64, earlier: &[f64; 2]| {
            (next[0] - earlier[0]).abs().max((next[1] - earlier[1]).abs()) < gap
        };
        let settled = within(0.01, &estimate.fuzzifier());
        let cycled = estimate.trail.iter().any(|earlier| within(0.001, earlier));
        estimate.trail.push(next);
        estimate.clamped = clamped;
        if settled || cycled {
            return Ok(FuzzifierEstimate {
                stop: if settled { EstimateStop::Settled } else { EstimateStop::Cycle },
                ..estimate
            });
        }
    }
    Ok(estimate)
}

fn footprints(rows: &Rows, centers: &[f64]) -> Vec<Footprint> {
    let width = rows.tiles.width();
    if centers.len() == width {
        return Vec::new();
    }
    let widen =
        |span: &mut [f64; 2], [low, high]: [f64; 2]| *span = [span[0].min(low), span[1].max(high)];
    let empty = [f64::INFINITY, f64::NEG_INFINITY];
    let spans = fold_members(rows, centers, empty, |span, _, x, _| widen(span, [x, x]), widen);
    let scales: Vec<_> =
        spans.iter().map(|[low, high]| (low, BINS as f64 / (high - low))).collect();
    let count = |counts: &mut [f64; BINS], cell: usize, x: f64, weight: f64| {
        // Measurements often fall on the edge of a bin, where rounding must not decide.
        counts[(((x - scales[cell].0) * scales[cell].1 + 1e-6) as usize).min(BINS - 1)] += weight;
    };
    let add = |sums: &mut [f64; BINS], terms: [f64; BINS]| {
        *sums = std::array::from_fn(|bin| sums[bin] + terms[bin]);
    };
    let counts = fold_members(rows, centers, [0.0; BINS], count, add);

    let usable = |&cell: &usize| {
        spans[cell][1] - spans[cell][0] > 1e-12 && counts[cell].iter().sum::<f64>() >= MIN_ROWS
    };
    let fitted =
        |cell: usize| Footprint::fit(cell / width, cell % width, spans[cell], &counts[cell]);
    (0..centers.len()).filter(usable).map(fitted).collect()
}

/// A summary for each cluster and column, to which `add(summary, its index, value, weight)` adds the values
/// of the rows nearest to that cluster.
fn fold_members<T: Copy + Send + Sync>(
    rows: &Rows,
    centers: &[f64],
    empty: T,
    add: impl Fn(&mut T, usize, f64, f64) + Sync,
    merge: impl Fn(&mut T, T) + Sync,
) -> Vec<T> {
    let (tiles, width) = (&rows.tiles, rows.tiles.width());
    let summarize = |chunk| {
        let (mut summaries, mut distances) =
            (vec![empty; centers.len()], vec![Strip::ZERO; centers.len() / width]);
        for tile in tiles.range(chunk) {
            for (row, &cluster) in
                label(tile, centers, &mut distances)[..tile.rows].iter().enumerate()
            {
                for (cell, column) in (cluster * width..).zip(tile.columns) {
                    add(&mut summaries[cell], cell, column[row], rows.weights_of(tile)[row]);
                }
            }
        }
        summaries
    };
    reduce(tiles.count(), tiles.cost(centers.len() / width + 8), summarize, |mut left, right| {
        left.iter_mut().zip(right).for_each(|(left, right)| merge(left, right));
        left
    })
}

/// Sets a tile's squared distances, and returns each row's nearest cluster.
fn label(tile: Tile, centers: &[f64], distances: &mut [Strip]) -> [usize; TILE_ROWS] {
    squared_distances(tile.columns, centers, distances);
    nearest_cluster(distances).map(|cluster| cluster as usize)
}
