//! Subtractive clustering (Chiu 1994), in which the rows are the candidates for centres.

mod grid;
mod pairs;

use std::collections::HashSet;

use gloaming_kernel::{Progress, Tiles};
use ndarray::ArrayView2;

use self::grid::{Accuracy, Grid};
use super::{Peaks, Radius, Space};
use crate::variants::{Engine, Recipe};
use crate::{ClusterSettings, Clusters, Error, Method};

/// Exact sums that one centre may take before a finer grid is the cheaper way.
const MAX_CORRECTIONS: usize = 48;
/// The most rows that are accepted where time grows with their square.
const MAX_ROWS: usize = 500_000;

pub(crate) const SUBTRACTIVE: Recipe = Recipe::new(Engine::Peaks(fit));

fn fit(
    settings: &ClusterSettings,
    x: ArrayView2<f64>,
    progress: Progress,
) -> Result<Clusters, Error> {
    let given = Radius::of(settings);
    let Space { scaling, radius, spans } = given.space(x)?;
    let fine =
        Grid::new(&spans, radius, Accuracy::Rounding).filter(|grid| grid.pays_for(x.nrows()));
    if fine.is_none() && x.nrows() > MAX_ROWS {
        return Err(Error::TooManyRows { rows: x.nrows(), limit: MAX_ROWS });
    }

    let (tiles, [summing, picking]) =
        (scaling.pack(x), [progress.between(0.0, 0.8), progress.between(0.8, 1.0)]);
    // Along one column, so many rows lie near each peak that bounds would not part them.
    let coarse = Grid::new(&spans, radius, Accuracy::UpperBound)
        .filter(|_| fine.is_some() && spans.len() > 1);
    let mut rows = None;
    if let Some(grid) = coarse {
        let peaks = Peaks::new(&tiles, grid.potentials(&tiles, summing)?, radius);
        rows = centers_from_bounds(&tiles, peaks, radius, picking)?;
    }
    let rows = if let Some(rows) = rows {
        rows
    } else {
        let potentials = match fine {
            Some(grid) => grid.potentials(&tiles, summing)?,
            None => pairs::potentials(&tiles, radius, summing)?,
        };
        Peaks::new(&tiles, potentials, radius).take_all(picking)?
    };
    let centers = rows.into_iter().map(|row| x.row(row).to_vec()).collect();
    Ok(given.clusters(Method::Subtractive, scaling, centers))
}

/// The centres, from upper bounds on the potentials, unless too many rows are too close to call.
///
/// The highest row gets its exact sum. If it is still the highest, no other can beat it.
fn centers_from_bounds(
    tiles: &Tiles,
    mut peaks: Peaks,
    radius: f64,
    progress: Progress,
) -> Result<Option<Vec<usize>>, Error> {
    let (mut exact, mut allowed) = (HashSet::new(), MAX_CORRECTIONS);
    while let Some(row) = peaks.highest() {
        if !exact.insert(row) {
            peaks.take(row, progress)?;
            allowed = MAX_CORRECTIONS;
        } else if allowed == 0 {
            return Ok(None);
        } else {
            peaks.correct(row, pairs::potential(tiles, row, radius));
            allowed -= 1;
        }
    }
    Ok(Some(peaks.centers()))
}
