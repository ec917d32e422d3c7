//! Potentials as exact sums over the rows.

use std::f64::consts::LOG2_E;

use gloaming_kernel::{
    GROUPS, Lanes, Progress, Simd, Strip, TILE_ROWS, Tiles, reduce, squared_distances, vectorized,
};

use crate::Error;
use crate::peaks::sharpness;

/// Every row's potential, a strip for each tile.
///
/// The kernel is symmetric, so each pair of tiles is visited once and credits both. Each tile takes
/// the half of the others that follow it round a circle, which makes all tiles equal work.
pub(super) fn potentials(
    tiles: &Tiles,
    radius: f64,
    progress: Progress,
) -> Result<Vec<Strip>, Error> {
    /// Rows compared with a tile at a time, so that their distances stay in the fastest cache.
    const BATCH: usize = 16;
    let (count, width) = (tiles.count(), tiles.width());
    let done = std::sync::atomic::AtomicUsize::new(0);
    let summarize = |chunk| {
        let mut potentials = vec![Strip::ZERO; count];
        let mut distances = [Strip::ZERO; BATCH];
        for own in chunk {
            let tile = tiles.tile(own);
            let rows: Vec<_> = (0..tile.rows).flat_map(|i| tiles.row(tile.first_row + i)).collect();
            // With an even count, opposite tiles would otherwise meet twice.
            let reach = if count % 2 == 0 && own >= count / 2 { count / 2 - 1 } else { count / 2 };
            let mut own_potentials = Strip::ZERO;
            for other in (own..=own + reach).map(|other| other % count) {
                let mut present = [Strip([1.0; TILE_ROWS])];
                tiles.tile(other).clear_padding(&mut present);
                let mut other_potentials = Strip::ZERO;
                for (rows, sums) in rows.chunks(BATCH * width).zip(own_potentials.chunks_mut(BATCH))
                {
                    let distances = &mut distances[..rows.len() / width];
                    squared_distances(tiles.tile(other).columns, rows, distances);
                    vectorized!(simd => add_kernels(
                        simd, distances, sharpness(radius), &present[0], sums, &mut other_potentials
                    ));
                }
                if other != own {
                    potentials[other] += &other_potentials;
                }
            }
            potentials[own] += &own_potentials;
            let done = 1 + done.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            progress.report(done as f64 / count as f64)?;
        }
        Ok(potentials)
    };
    reduce(count, tiles.cost(tiles.rows() / 2), summarize, |left: Result<_, Error>, right| {
        let mut left: Vec<Strip> = left?;
        left.iter_mut().zip(&right?).for_each(|(sum, term)| *sum += term);
        Ok(left)
    })
}

/// Adds `exp(-k D)` to the sum for each strip, and to the sum for each of the tile's rows.
#[inline(always)]
fn add_kernels<S: Simd>(
    simd: S,
    distances: &[Strip],
    k: f64,
    present: &Strip,
    strip_sums: &mut [f64],
    row_sums: &mut Strip,
) {
    for (distance, strip_sum) in distances.iter().zip(strip_sums) {
        let mut sum = Lanes::splat(simd, 0.0);
        for group in 0..GROUPS {
            let kernel = (distance.load(simd, group) * (-k * LOG2_E)).exp2();
            sum = kernel.mul_add(present.load(simd, group), sum);
            row_sums.store(group, row_sums.load(simd, group) + kernel);
        }
        *strip_sum += sum.sum();
    }
}

/// One row's potential.
pub(super) fn potential(tiles: &Tiles, row: usize, radius: f64) -> f64 {
    let at: Vec<_> = tiles.row(row).collect();
    let summarize = |chunk| {
        let (mut distances, mut sums) = ([Strip::ZERO], Strip::ZERO);
        for tile in tiles.range(chunk) {
            squared_distances(tile.columns, &at, &mut distances);
            distances[0][tile.rows..].fill(f64::INFINITY);
            vectorized!(simd => add_kernels(simd, &distances, sharpness(radius), &Strip::ZERO, &mut [0.0], &mut sums));
        }
        sums.sum()
    };
    reduce(tiles.count(), tiles.cost(1), summarize, |left, right| left + right)
}
