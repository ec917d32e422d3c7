//! Whether the density of rows dips between two clusters.
//!
//! The rows of both are placed along the way from one to the other, with the clusters' medians at 0
//! and 1, and counted through Gaussian windows at the medians and between them.

use gloaming_kernel::{Strip, Tile, map_rows, squared_distances};
use ndarray::{Array2, ArrayView2};

use crate::cmeans::prototypes::Shape;
use crate::variants::regression::Residuals;
use crate::{Clusters, Error};

/// The deviation of a window. At a tight cluster it narrows, by up to eight times.
const WINDOW: f64 = 1.0 / 6.0;
/// Where a valley is looked for. Beside a tight cluster it is not in the middle.
const PLACES: [f64; 3] = [1.0 / 3.0, 0.5, 2.0 / 3.0];

/// A dip in the density of rows between two clusters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Valley {
    /// The share by which the density falls below that at the sparser cluster: 1 for an empty gap, and
    /// 0 or less for none.
    pub depth: f64,
    /// The dip in standard errors, as the signed root of a likelihood ratio against an even density.
    pub significance: f64,
}

impl Valley {
    const NONE: Self = Self { depth: 0.0, significance: 0.0 };
}

pub(super) fn weakest(clusters: &Clusters, x: ArrayView2<f64>) -> Result<Valley, Error> {
    let mut members = vec![Vec::new(); clusters.count()];
    for (row, label) in clusters.labels(x)?.into_iter().enumerate() {
        members[label].push(row);
    }
    if members.iter().any(|rows| rows.len() < 2) {
        return Ok(Valley::NONE);
    }
    let (saved, count) = (&clusters.saved, clusters.count());
    let scores = match &saved.shape {
        Shape::Lines { slopes } => {
            let residuals = Residuals::new(&saved.prototypes().centers, slopes);
            let signed = |tile: Tile, out: &mut [Strip], _: &mut [Strip]| {
                residuals.signed(tile.columns, out);
                0
            };
            map_rows(x, &saved.scaling, count, 0, signed).0
        }
        Shape::Ellipsoids { .. } => {
            clusters.map_distances(x, false, [count, 0], &|distances, out, _| {
                out.copy_from_slice(distances);
            })?
        }
        Shape::Round | Shape::Kernels { .. } => held_out_distances(clusters, x, &members),
    };
    let position = |a: f64, b: f64| match saved.shape {
        // Where lines cross, every row is on both.
        Shape::Lines { .. } if a == b => 0.5,
        Shape::Lines { .. } => (a / (a - b)).clamp(-10.0, 10.0),
        _ => a - b,
    };
    let pair = |i: usize, j: usize| {
        between([i, j].map(|own| {
            members[own].iter().map(|&row| position(scores[[row, i]], scores[[row, j]])).collect()
        }))
    };
    let weaker = |a: Valley, b: Valley| Valley {
        depth: a.depth.min(b.depth),
        significance: a.significance.min(b.significance),
    };
    Ok((0..count)
        .flat_map(|j| (0..j).map(move |i| pair(i, j)))
        .reduce(weaker)
        .unwrap_or(Valley::NONE))
}

/// Squared distances to the clusters' means, free of each row's own pull and of the noise in the means.
/// With many columns and few rows, those alone would open a gap.
fn held_out_distances(
    clusters: &Clusters,
    x: ArrayView2<f64>,
    members: &[Vec<usize>],
) -> Array2<f64> {
    let (scaling, tiles) = (&clusters.saved.scaling, &clusters.saved.scaling.pack(x));
    let mean = |rows: &[usize], j| {
        rows.iter().map(|&row| tiles.get(row, j)).sum::<f64>() / rows.len() as f64
    };
    let means: Vec<_> =
        members.iter().flat_map(|rows| (0..tiles.width()).map(|j| mean(rows, j))).collect();
    let measure = |tile: Tile, out: &mut [Strip], _: &mut [Strip]| {
        squared_distances(tile.columns, &means, out);
        0
    };
    let mut distances = map_rows(x, scaling, members.len(), 0, measure).0;
    for (mut distances, rows) in distances.columns_mut().into_iter().zip(members) {
        let n = rows.len() as f64;
        let variance = rows.iter().map(|&row| distances[row]).sum::<f64>() / (n - 1.0);
        for &row in rows {
            distances[row] =
                distances[row] * (n / (n - 1.0)).powi(2) - variance / (n - 1.0) + variance / n;
        }
        distances -= variance / n;
    }
    distances
}

fn between(mut sides: [Vec<f64>; 2]) -> Valley {
    let [from, to] = sides.each_mut().map(|side| {
        side.sort_unstable_by(f64::total_cmp);
        side[(side.len() - 1) / 2].midpoint(side[side.len() / 2])
    });
    if to - from < 1e-12 {
        return Valley::NONE;
    }
    sides.iter_mut().flatten().for_each(|position| *position = (*position - from) / (to - from));
    let mut all = sides.concat();
    all.sort_by(f64::total_cmp);
    // The gaps between whole numbers are no valleys, unless two values are all that there is.
    let steps: Vec<_> =
        all.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 1e-9).collect();
    let resolution =
        if steps.len() > 1 { steps.iter().copied().fold(f64::INFINITY, f64::min) } else { 0.0 };
    let window = WINDOW.max(resolution / 2.0);

    // Scaled so that its variance equals its mean, as that of a count does.
    let count = |at: f64, window: f64| {
        2f64.sqrt() * all.iter().map(|t| (-0.5 * ((t - at) / window).powi(2)).exp()).sum::<f64>()
    };
    let floor = PLACES.map(|at| count(at, window)).into_iter().fold(f64::INFINITY, f64::min);
    let against = |at: f64, side: &[f64]| {
        let narrow = (1.5 * ndarray::aview1(side).std(0.0)).clamp(window / 8.0, window);
        let peak = count(at, narrow);
        let expected = (peak + floor) * narrow / (narrow + window);
        let term = |found: f64, expected: f64| {
            if found > 0.0 { found * (found / expected).ln() } else { 0.0 }
        };
        let deviance = 2.0 * (term(peak, expected) + term(floor, peak + floor - expected));
        deviance.max(0.0).sqrt().copysign(peak - expected)
    };
    Valley {
        depth: (1.0 - floor / count(0.0, window).min(count(1.0, window))).max(-1.0),
        significance: against(0.0, &sides[0]).min(against(1.0, &sides[1])),
    }
}
