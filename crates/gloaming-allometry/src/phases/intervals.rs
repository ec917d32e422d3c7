//! Intervals for breaks and exponents, by repeating the search on bootstrap replicates.

use std::ops::Range;

use gloaming_kernel::{Error, Progress};
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::points::Points;
use super::search::{Knot, room_of, search};
use super::series::Series;
use super::signs::{Classes, REPLICATES, Signs};
use crate::estimate::t_multiplier;
use crate::{Break, Estimate, Notice};

pub(super) struct Description {
    pub exponents: Vec<Estimate>,
    pub breaks: Vec<Break>,
    /// The first row after each break.
    pub splits: Vec<usize>,
    pub notices: Vec<Notice>,
}

/// Replicates are `fitted ± errors`.
struct Bootstrap<'a> {
    points: &'a Points<'a>,
    knots: &'a [Knot],
    signs: Signs,
    classes: Option<Classes<'a>>,
    fitted: Series,
    errors: Series,
}

struct Replicates {
    /// Where each replicate put the break, ascending.
    places: Vec<f64>,
    /// Each replicate's exponents before and after its own break.
    slopes: Array2<f64>,
    /// Its exponents over the rows of the two phases that were found.
    slopes_in_place: Array2<f64>,
    step: f64,
    /// Where the search may place the break.
    limits: [f64; 2],
    /// The last sizes that still leave a line on both sides.
    outermost: [f64; 2],
}

pub(super) fn describe(
    points: &Points,
    knots: &[Knot],
    seed: u64,
    progress: Progress,
) -> Result<Description, Error> {
    let residuals = points.basis(knots, false).residual(points.response.clone());
    let mut fitted = points.response.clone();
    fitted.add_scaled(-1.0, &residuals);
    let mut curve = fitted.clone();
    for (covariate, dual) in points.covariate_duals(knots, false) {
        curve.add_scaled(-dual.dot(&points.response), covariate);
    }
    let df = points.unit_count().saturating_sub(points.parameters(knots.len())).max(1) as f64;
    let exponent = |phase| Estimate { value: points.slope_over(phase)(&curve), error: 0.0, df };
    let mut exponents: Vec<_> = points.places.phases(knots).map(exponent).collect();

    // The errors' own size is uncertain. Student's t allows for that in the exponents' intervals, and
    // this factor in the breaks'.
    let caution = t_multiplier(0.95, df) / t_multiplier(0.95, f64::INFINITY);
    let inflation = |leverage: f64| caution / (1.0 - leverage.min(0.9));
    let errors = points.basis(knots, true).inflated(&residuals, points.units, inflation);
    let signs = Signs::new(points.unit_count(), seed);
    let bootstrap =
        Bootstrap { points, knots, signs, classes: points.units.map(Classes::new), fitted, errors };

    let mut breaks = Vec::new();
    let mut notices = Vec::new();
    for (index, knot) in knots.iter().enumerate() {
        progress.report(index as f64 / knots.len() as f64)?;
        let replicates = bootstrap.replicate(index);
        let error = |of: fn(&Array2<f64>) -> Array1<f64>| {
            central_deviation(of(&replicates.slopes)).max(of(&replicates.slopes_in_place).std(1.0))
                / caution
        };
        // A phase between two breaks takes the larger of their two errors.
        exponents[index].error =
            exponents[index].error.max(error(|slopes| slopes.column(0).to_owned()));
        exponents[index + 1].error = error(|slopes| slopes.column(1).to_owned());
        let change = Estimate {
            value: exponents[index + 1].value - exponents[index].value,
            error: error(|slopes| &slopes.column(1) - &slopes.column(0)),
            df,
        };
        let (interval, reaches_limit) = replicates.interval(knot.at);
        if reaches_limit {
            notices.push(Notice::BreakNearEdge { index });
        }
        let size = |u: f64| (points.places.origin + u).exp();
        breaks.push(Break {
            x: size(knot.at),
            interval: Some(interval.map(size)),
            change: Some(change),
            least_change: None,
        });
    }
    let splits = knots.iter().map(|knot| points.places.rows_before[knot.split]).collect();
    Ok(Description { exponents, breaks, splits, notices })
}

/// The deviation of a normal distribution with the same central 80%. A few replicates put the
/// break at the edge, where a phase of five rows has any slope, and those would decide a variance.
fn central_deviation(values: Array1<f64>) -> f64 {
    const CENTRAL: f64 = 0.8;
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    let tail = (REPLICATES as f64 * (1.0 - CENTRAL) / 2.0) as usize;
    (values[REPLICATES - 1 - tail] - values[tail]) / 2.0 / t_multiplier(CENTRAL, f64::INFINITY)
}

impl Replicates {
    /// The break's interval, and whether it reaches a limit of the search. Nothing speaks against the
    /// sizes beyond such a limit, so it then holds them too.
    fn interval(&self, found: f64) -> ([f64; 2], bool) {
        let tail = (REPLICATES + 1) / 40 - 1;
        let low = self.places[tail].min(found) - self.step / 2.0;
        let high = self.places[REPLICATES - 1 - tail].max(found) + self.step / 2.0;
        let is_open = [low <= self.limits[0], high >= self.limits[1]];
        let interval =
            [0, 1].map(|end| if is_open[end] { self.outermost[end] } else { [low, high][end] });
        (interval, is_open.contains(&true))
    }
}

impl Bootstrap<'_> {
    /// Each replicate's coordinate along some unit directions: the fit's, plus a signed sum.
    fn coordinates(&self, directions: impl IndexedParallelIterator<Item = Series>) -> Array2<f64> {
        let parts = |direction: Series| {
            let terms = match &self.classes {
                Some(classes) => classes.sums(&direction, &self.errors),
                None => self.signs.by_class(&direction, &self.errors),
            };
            (direction.dot(&self.fitted), terms)
        };
        let (of_fit, terms): (Vec<_>, Vec<_>) = directions.map(parts).unzip();
        self.signs.sums(terms.iter().map(|terms| terms.view()))
            + Array1::from(of_fit).insert_axis(Axis(1))
    }

    /// Searches again for one break, with the other breaks free to move a little.
    fn replicate(&self, index: usize) -> Replicates {
        let points = self.points;
        let (others, room) = room_of(points, self.knots, index);
        let basis = points.basis(&others, true);
        let duals = points.covariate_duals(&others, true);
        let grid = search(points, &basis, &room);
        let direction =
            |knot| basis.direction(points.hinge(knot)).unwrap_or_else(|| points.u.zeros());
        let shared = self.coordinates(basis.0.par_iter().cloned());
        let scores = self.coordinates(grid.knots.par_iter().map(|&knot| direction(knot)));

        let mut winners = [(0.0, 0); REPLICATES];
        for (candidate, scores) in scores.rows().into_iter().enumerate() {
            for (winner, score) in winners.iter_mut().zip(scores) {
                if score.abs() > winner.0 * (1.0 + 1e-12) {
                    *winner = (score.abs(), candidate);
                }
            }
        }
        let mut won: Vec<_> = winners.iter().map(|winner| winner.1).zip(0..).collect();
        won.sort_unstable();

        // A direction's part in the curve is what is left of it without the covariates.
        let curve_of = |direction: &Series, weight: &dyn Fn(&Series) -> f64| {
            let mut curve = direction.clone();
            duals.iter().for_each(|(covariate, dual)| curve.add_scaled(-weight(dual), covariate));
            curve
        };
        let curves: Vec<_> =
            basis.0.iter().map(|column| curve_of(column, &|dual| dual.dot(column))).collect();
        let side = |sizes: Range<usize>| {
            let slope = points.slope_over(sizes);
            (curves.iter().map(&slope).collect::<Array1<f64>>(), slope)
        };
        let sides = |split| [room.phase.start..split, split..room.phase.end].map(side);
        let in_place = sides(self.knots[index].split);
        let slopes_of_one_winner = |won: &[(usize, usize)]| {
            let knot = grid.knots[won[0].0];
            let (hinge, direction) = (points.hinge(knot), direction(knot));
            let length = direction.dot(&hinge).max(f64::MIN_POSITIVE);
            let curve = curve_of(&direction, &|dual| -dual.dot(&hinge) / length);
            let moved = sides(knot.split);
            let sides = [&moved[0], &moved[1], &in_place[0], &in_place[1]];
            let sides = sides.map(|(of_basis, slope)| (of_basis, slope(&curve)));
            let slopes = |&(winner, replicate): &(usize, usize)| {
                sides.map(|(of_basis, of_hinge)| {
                    of_basis.dot(&shared.column(replicate)) + of_hinge * scores[[winner, replicate]]
                })
            };
            won.iter().map(slopes).collect::<Vec<_>>()
        };
        let slopes: Vec<_> =
            won.par_chunk_by(|a, b| a.0 == b.0).flat_map_iter(slopes_of_one_winner).collect();
        let slopes = Array2::from(slopes);
        Replicates {
            places: won.iter().map(|&(winner, _)| grid.knots[winner].at).collect(),
            slopes_in_place: slopes.select(Axis(1), &[2, 3]),
            slopes,
            step: grid.step,
            limits: room.ends,
            outermost: [room.phase.start + 1, room.phase.end - 2].map(|size| points.places.u[size]),
        }
    }
}
