//! Mountain clustering (Yager and Filev 1994), in which the points of a grid are the candidates.

use std::f64::consts::LOG2_E;

use gloaming_kernel::{
    GROUPS, Progress, Strip, TILE_ROWS, Tiles, WeightedSums, check, reduce, vectorized,
};
use ndarray::{Array2, ArrayView2};

use super::{Peaks, Radius, Space, sharpness};
use crate::variants::{Engine, Recipe};
use crate::{ClusterSettings, Clusters, Error, Method, Notice};

/// The default grid has this many steps to a radius, if that stays within [`USUAL_POINTS`].
const STEPS_PER_RADIUS: f64 = 20.0;
const USUAL_POINTS: f64 = 50_000.0;
/// With fewer steps to a radius than this, a cluster can fall between the points.
const MIN_STEPS: f64 = 2.0;
const MAX_POINTS: usize = 1_000_000;

pub(crate) const MOUNTAIN: Recipe = Recipe::new(Engine::Peaks(fit));

fn fit(
    settings: &ClusterSettings,
    x: ArrayView2<f64>,
    progress: Progress,
) -> Result<Clusters, Error> {
    let given = Radius::of(settings);
    let Space { scaling, radius, spans } = given.space(x)?;
    let radii = spans.iter().map(|[low, high]| (high - low) / radius).fold(0.0, f64::max);
    // Less a little, so that rounding in the units cannot add a point.
    let points_for = |steps: f64| 1.0 + (steps * radii * (1.0 - 1e-6)).ceil();
    let affordable = USUAL_POINTS.powf(1.0 / spans.len() as f64).floor();
    let usual = points_for(STEPS_PER_RADIUS).min(affordable).max(points_for(MIN_STEPS));
    let (points, columns) = (settings.grid.unwrap_or(usual as usize), spans.len());
    check::parameter(
        "the points along a column",
        points as f64,
        "from 2 to 50,000",
        (2..=USUAL_POINTS as usize).contains(&points),
    )?;
    let total = (0..columns).fold(1, |total: usize, _| total.saturating_mul(points));
    if total > MAX_POINTS {
        return Err(Error::GridTooLarge { points, columns, limit: MAX_POINTS });
    }

    let axis = |&[low, high]: &[f64; 2]| {
        (0..points).map(|i| low + (high - low) * i as f64 / (points - 1) as f64).collect()
    };
    let axes: Vec<Vec<f64>> = spans.iter().map(axis).collect();
    let strides: Vec<_> = (0..columns as u32).rev().map(|later| points.pow(later)).collect();
    let grid = Tiles::from_fn(total, columns, |point, j| axes[j][point / strides[j] % points]);
    let heights = heights(&scaling.pack(x), &axes, radius, progress.between(0.0, 0.9))?;
    let peaks = Peaks::new(&grid, heights, radius).take_all(progress.between(0.9, 1.0))?;
    if peaks.is_empty() {
        return Err(Error::GridTooCoarse);
    }

    let centers = peaks
        .into_iter()
        .map(|point| scaling.restore(&grid.row(point).collect::<Vec<_>>()))
        .collect();
    let mut clusters = given.clusters(Method::Mountain, scaling, centers);
    clusters
        .notices
        .extend(((points as f64) < points_for(MIN_STEPS)).then_some(Notice::CoarseGrid));
    Ok(clusters)
}

/// The mountain function at every point of the grid, with the last column changing fastest.
///
/// The kernel is a product over the columns. Its products over the first half of the columns and over
/// the second make two matrices, whose product sums over the rows.
fn heights(
    tiles: &Tiles,
    axes: &[Vec<f64>],
    radius: f64,
    progress: Progress,
) -> Result<Vec<Strip>, Error> {
    let (half, exponent) = (axes.len() / 2, -sharpness(radius) * LOG2_E);
    let size = |axes: &[Vec<f64>]| axes.iter().map(Vec::len).product::<usize>();
    let sizes = [size(&axes[..half]), size(&axes[half..])];
    let summarize = |chunk: std::ops::Range<usize>| {
        let mut sums = WeightedSums::new(sizes[0], sizes[1]);
        let [mut first, mut second] = sizes.map(|size| vec![Strip::ZERO; size]);
        for tile in tiles.range(chunk) {
            kernel_products(&tile.columns[..half], &axes[..half], exponent, &mut first);
            kernel_products(&tile.columns[half..], &axes[half..], exponent, &mut second);
            tile.clear_padding(&mut first);
            sums.add(&first, &second);
            progress.report(tile.first_row as f64 / tiles.rows() as f64)?;
        }
        Ok(sums.finish())
    };
    let cost = TILE_ROWS * (sizes[0] + 16) * sizes[1];
    let sums: Array2<f64> =
        reduce(tiles.count(), cost, summarize, |left: Result<_, Error>, right| Ok(left? + right?))?;
    let grid = Tiles::from_fn(sizes[0] * sizes[1], 1, |point, _| {
        sums[[point / sizes[1], 1 + point % sizes[1]]]
    });
    Ok(grid.range(0..grid.count()).map(|tile| tile.columns[0]).collect())
}

/// Each row's kernel to every combination of the axes' points.
fn kernel_products(columns: &[Strip], axes: &[Vec<f64>], exponent: f64, out: &mut [Strip]) {
    out[0].fill(1.0);
    let mut filled = 1;
    for (column, axis) in columns.iter().zip(axes).rev() {
        // Backwards, so that the products so far are overwritten last.
        vectorized!(simd => for (index, &point) in axis.iter().enumerate().rev() {
            for group in 0..GROUPS {
                let offset = column.load(simd, group) - point;
                let kernel = (offset * offset * exponent).exp2();
                for earlier in 0..filled {
                    let product = out[earlier].load(simd, group) * kernel;
                    out[index * filled + earlier].store(group, product);
                }
            }
        });
        filled *= axis.len();
    }
}
