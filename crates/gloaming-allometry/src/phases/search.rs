//! Breaks by least squares over ever finer grids, which needs no starting values.

use gloaming_kernel::{Error, Lanes, Progress, vectorized};
use rayon::prelude::*;

use super::places::Room;
use super::points::Points;
use super::series::{Basis, Series, VANISHING, hinge, products};

/// The widths tried, as shares of the shorter of the two phases beside a break.
const SMOOTHNESS: [f64; 5] = [0.0, 1.0 / 16.0, 1.0 / 8.0, 3.0 / 16.0, 1.0 / 4.0];
const COARSE: usize = 50;
const FINE: usize = 100;
/// A finer grid spans the places whose `n ln(RSS / least RSS)` is below this.
const PLAUSIBLE: f64 = 40.0;
/// Enough to bring an exact fit's residuals down to rounding error.
const MAX_GRIDS: usize = 8;
const MAX_ROUNDS: usize = 8;

/// A break, before its change of slope is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Knot {
    pub at: f64,
    pub width: f64,
    /// The first size after it.
    pub split: usize,
}

/// The last grid of a search for one break.
pub(super) struct Grid {
    pub knots: Vec<Knot>,
    pub step: f64,
    pub best: Knot,
    /// The best knot's residual sum of squares.
    pub loss: f64,
}

/// `count` evenly spaced places, at each smoothness.
fn spread_over(points: &Points, room: &Room, count: usize) -> Vec<Knot> {
    let u = &points.places.u;
    let [low, high] = room.ends;
    let mut knots = Vec::new();
    for at in (0..count).map(|step| low + (high - low) * step as f64 / (count - 1) as f64) {
        let shorter = (at - u[room.phase.start]).min(u[room.phase.end - 1] - at);
        // The margin keeps a break that falls on a size on the same side of it in any units.
        let split = u.partition_point(|&u| u <= at + 1e-12).clamp(room.splits[0], room.splits[1]);
        knots.extend(SMOOTHNESS.map(|share| Knot { at, width: share * shorter, split }));
    }
    knots
}

/// The knots with one more at its best place, and then each moved in turn until the fit stalls; none
/// if there is no room.
pub(super) fn add_knot(
    points: &Points,
    knots: &[Knot],
    progress: Progress,
) -> Result<Option<Vec<Knot>>, Error> {
    // The others may move a little, since they were placed without the new one.
    let basis = points.basis(knots, true);
    let grids = points.places.room(knots).into_iter().map(|room| search(points, &basis, &room));
    let Some(grid) = grids.min_by(|a, b| a.loss.total_cmp(&b.loss)) else { return Ok(None) };
    let mut knots = [knots, &[grid.best]].concat();
    knots.sort_by_key(|knot| knot.split);

    let mut loss = f64::INFINITY;
    for round in 0..if knots.len() > 1 { MAX_ROUNDS } else { 0 } {
        let before = loss;
        for index in 0..knots.len() {
            progress.report(round as f64 / MAX_ROUNDS as f64)?;
            let (others, room) = room_of(points, &knots, index);
            // Moving one break at a time zigzags, unless the others are first allowed to follow.
            let grid = search(points, &points.basis(&others, round < 2), &room);
            (knots[index], loss) = (grid.best, if round < 2 { f64::INFINITY } else { grid.loss });
        }
        if round > 2 && points.unit_count() as f64 * (before / loss).ln() < 0.01 {
            break;
        }
    }
    Ok(Some(knots))
}

/// The other knots, and the room that they leave for this one.
pub(super) fn room_of(points: &Points, knots: &[Knot], index: usize) -> (Vec<Knot>, Room) {
    let others = [&knots[..index], &knots[index + 1..]].concat();
    let room = points
        .places
        .room(&others)
        .into_iter()
        .find(|room| room.phase.contains(&knots[index].split));
    (others, room.expect("a knot leaves enough data on both its sides"))
}

/// The best place for a break that is added to `basis`.
pub(super) fn search(points: &Points, basis: &Basis, whole: &Room) -> Grid {
    let residuals = basis.residual(points.response.clone());
    let unexplained = residuals.dot(&residuals);
    let (mut room, mut count, mut grids) = (whole.clone(), COARSE, 1);
    loop {
        let knots = spread_over(points, &room, count);
        let loss = |&knot: &Knot| {
            (unexplained - gain(points, basis, &residuals, knot)).max(1e-14 * unexplained)
        };
        let losses: Vec<_> = knots.par_iter().map(loss).collect();
        // Of knots that fit alike up to rounding, the first wins whatever the units.
        let best = (1..knots.len())
            .fold(0, |best, i| if losses[i] < losses[best] * (1.0 - 1e-10) { i } else { best });

        let step = (room.ends[1] - room.ends[0]) / (count - 1) as f64;
        let limit = losses[best] * (PLAUSIBLE / points.unit_count() as f64).exp();
        let plausible =
            knots.iter().zip(&losses).filter(|&(_, &loss)| loss <= limit).map(|(knot, _)| knot.at);
        let [first, last] =
            plausible.fold([knots[best].at; 2], |[low, high], at| [low.min(at), high.max(at)]);
        if grids == MAX_GRIDS || (count == FINE && last - first > 10.5 * step) {
            return Grid { best: knots[best], loss: losses[best], knots, step };
        }
        room.ends = [(first - step).max(whole.ends[0]), (last + step).min(whole.ends[1])];
        (count, grids) = (FINE, grids + 1);
    }
}

/// The fall in the residual sum of squares when a knot's hinge joins the basis, in one pass.
fn gain(points: &Points, basis: &Basis, residuals: &Series, knot: Knot) -> f64 {
    vectorized!(simd => {
        let [mut square, mut score] = [Lanes::splat(simd, 0.0); 2];
        let mut overlaps = vec![Lanes::splat(simd, 0.0); basis.0.len()];
        for (index, (u, root)) in points.u.0.iter().zip(&points.root.0).enumerate() {
            let z = hinge(simd, u, root, knot.at, knot.width);
            square += products(simd, &z, &z);
            score += products(simd, &z, &residuals.0[index]);
            for (overlap, column) in overlaps.iter_mut().zip(&basis.0) {
                *overlap += products(simd, &z, &column.0[index]);
            }
        }
        let mut outside = square.sum();
        for overlap in overlaps {
            outside -= overlap.sum().powi(2);
        }
        if outside > VANISHING * square.sum() { score.sum().powi(2) / outside } else { 0.0 }
    })
}
