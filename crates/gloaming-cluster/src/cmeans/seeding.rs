//! Starting centres by greedy k-means++ (Arthur and Vassilvitskii 2007), and their repair.

use gloaming_kernel::{Strip, TILE_ROWS, Tile, reduce, squared_distances};
use ndarray::Array1;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::rows::Rows;

/// Tiles that one thread takes at a time, at least.
const TILES_PER_TASK: usize = 256;

/// `count` rows, spread over the data.
pub(crate) fn spread_centers(rows: &Rows, count: usize, rng: &mut ChaCha8Rng) -> Vec<f64> {
    let all = 0..rows.tiles.rows();
    let first = match rows.weights() {
        Some(weights) => draw(&all.map(|row| weights.get(row, 0)).collect::<Vec<_>>(), rng),
        None => rng.random_range(all),
    };
    let mut seeds = Seeds::new(rows, rows.tiles.row(first).collect());
    for _ in 1..count {
        seeds.add_best_of(2 + (count as f64).ln() as usize, rng);
    }
    seeds.centers
}

/// The centres, with the least missed one moved to where it is most needed.
///
/// Iteration cannot do this when two centres share one group of rows while two groups share a
/// centre.
pub(crate) fn move_spare_center(rows: &Rows, centers: &[f64], rng: &mut ChaCha8Rng) -> Vec<f64> {
    const TRIALS: usize = 24;
    let spare = cheapest(&removal_costs(rows, centers));
    let width = rows.tiles.width();
    let mut kept = centers.to_vec();
    kept.drain(spare * width..(spare + 1) * width);
    let mut seeds = Seeds::new(rows, kept);
    seeds.add_best_of(TRIALS, rng);
    seeds.centers
}

/// For each centre, the growth in squared distance if its rows went to their second nearest.
fn removal_costs(rows: &Rows, centers: &[f64]) -> Array1<f64> {
    total_over_tiles(rows, centers, |_, distances, costs| {
        let [mut first, mut second] = [[f64::INFINITY; TILE_ROWS]; 2];
        for distance in &*distances {
            for row in 0..TILE_ROWS {
                second[row] = second[row].min(first[row].max(distance[row]));
                first[row] = first[row].min(distance[row]);
            }
        }
        for (distance, cost) in distances.iter_mut().zip(costs) {
            for row in 0..TILE_ROWS {
                distance[row] = (second[row] - distance[row]).max(0.0);
            }
            *cost += distance.sum();
        }
    })
}

/// One total for each centre, to which `add` adds from each tile's weighted squared distances.
fn total_over_tiles(
    rows: &Rows,
    centers: &[f64],
    add: impl Fn(Tile, &mut [Strip], &mut [f64]) + Sync,
) -> Array1<f64> {
    let tiles = &rows.tiles;
    let count = centers.len() / tiles.width();
    let summarize = |chunk| {
        let (mut distances, mut totals) = (vec![Strip::ZERO; count], vec![0.0; count]);
        for tile in tiles.range(chunk) {
            squared_distances(tile.columns, centers, &mut distances);
            rows.discount(tile, &mut distances);
            add(tile, &mut distances, &mut totals);
        }
        Array1::from(totals)
    };
    reduce(tiles.count(), tiles.cost(count), summarize, |left, right| left + right)
}

fn cheapest(costs: &Array1<f64>) -> usize {
    (1..costs.len()).fold(0, |best, i| if costs[i] < costs[best] { i } else { best })
}

/// The centres so far, and each row's squared distance to the nearest of them.
struct Seeds<'a> {
    rows: &'a Rows,
    centers: Vec<f64>,
    nearest: Vec<Strip>,
}

impl<'a> Seeds<'a> {
    fn new(rows: &'a Rows, centers: Vec<f64>) -> Self {
        let nearest = vec![Strip([f64::INFINITY; TILE_ROWS]); rows.tiles.count()];
        let mut seeds = Self { rows, centers: Vec::new(), nearest };
        seeds.add(centers);
        seeds
    }

    fn add(&mut self, centers: Vec<f64>) {
        let (rows, tiles) = (self.rows, &self.rows.tiles);
        let update = |(task, nearest): (usize, &mut [Strip])| {
            let mut distances = vec![Strip::ZERO; centers.len() / tiles.width()];
            for (index, nearest) in (task * TILES_PER_TASK..).zip(nearest) {
                let tile = tiles.tile(index);
                squared_distances(tile.columns, &centers, &mut distances);
                rows.discount(tile, &mut distances);
                for distance in &distances {
                    nearest.lower_to(distance);
                }
            }
        };
        if tiles.count() <= TILES_PER_TASK {
            update((0, &mut self.nearest));
        } else {
            self.nearest.par_chunks_mut(TILES_PER_TASK).enumerate().for_each(update);
        }
        self.centers.extend(centers);
    }

    /// Draws rows with chances in proportion to their squared distances, and adds the one that
    /// leaves the smallest sum of them.
    fn add_best_of(&mut self, trials: usize, rng: &mut ChaCha8Rng) {
        let tile_totals: Vec<_> = self.nearest.iter().map(Strip::sum).collect();
        let mut draw_row = || {
            let tile = draw(&tile_totals, rng);
            tile * TILE_ROWS + draw(&self.nearest[tile][..], rng)
        };
        let candidates: Vec<_> =
            (0..trials).flat_map(|_| self.rows.tiles.row(draw_row())).collect();
        let costs = total_over_tiles(self.rows, &candidates, |tile, distances, costs| {
            for (distance, cost) in distances.iter_mut().zip(costs) {
                distance.lower_to(&self.nearest[tile.first_row / TILE_ROWS]);
                *cost += distance.sum();
            }
        });
        let width = self.rows.tiles.width();
        self.add(candidates[cheapest(&costs) * width..][..width].to_vec());
    }
}

/// An index drawn in proportion to `weights`; 0 if all are zero.
fn draw(weights: &[f64], rng: &mut ChaCha8Rng) -> usize {
    let mut left = rng.random::<f64>() * weights.iter().sum::<f64>();
    let mut drawn = 0;
    for (index, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
        (drawn, left) = (index, left - weight);
        if left < 0.0 {
            break;
        }
    }
    drawn
}
