//! Potentials in linear time, for one to three columns.
//!
//! A Gaussian is the convolution of two narrower ones: `exp(-k (x - y)²)` is in proportion to
//! `∫ exp(-2k (x - g)²) exp(-2k (y - g)²) dg`. On an even grid the integral becomes a sum, whose error
//! falls exponentially with the density of the grid. So each row is spread over a window of nearby
//! nodes, and then gathers its potential from the same window.
//!
//! With `a = k h²` for a step `h`, and windows of `W` nodes, the sum errs by `exp(-π² / 4a)` and the
//! window by `exp(-a W² / 2)`. At `a = π / (W √2)` both are `exp(-π W / √8)`.

use std::f64::consts::{LOG2_E, PI, SQRT_2};
use std::sync::atomic::{AtomicUsize, Ordering};

use gloaming_kernel::{LANES, Lanes, Progress, Simd, Strip, TILE_ROWS, Tiles, vectorized};
use rayon::prelude::*;

use crate::Error;
use crate::peaks::sharpness;

const MAX_NODES: f64 = (1 << 25) as f64;
/// A grid of more nodes than this is visited in order, since it does not stay in the cache.
const CACHED_NODES: usize = 1 << 17;
/// Rows between reports of progress.
const BATCH: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Accuracy {
    /// No potential is too low, and none is too high by more than 6e-7 for each row of the table.
    UpperBound,
    /// As good as the exact sums.
    Rounding,
}

pub(super) struct Grid {
    accuracy: Accuracy,
    window: usize,
    /// `k h²`.
    a: f64,
    step: f64,
    origins: Vec<f64>,
    /// The distance in the list of nodes between neighbours along each column.
    strides: Vec<usize>,
    nodes: usize,
}

/// A row's place in the grid: its first node, and its weights along three axes. Those of the axes
/// that the table lacks come first, and are not used.
struct Window<const V: usize> {
    first: usize,
    weights: [[[f64; LANES]; V]; 3],
}

impl Grid {
    /// A grid over the columns' ranges, if there are few enough columns and nodes.
    pub(super) fn new(spans: &[[f64; 2]], radius: f64, accuracy: Accuracy) -> Option<Self> {
        let window = if accuracy == Accuracy::UpperBound { 2 * LANES } else { 4 * LANES };
        let a = PI / (window as f64 * SQRT_2);
        let step = (a / sharpness(radius)).sqrt();
        let sizes: Vec<_> = spans
            .iter()
            .map(|[low, high]| ((high - low) / step).floor() + (window + 1) as f64)
            .collect();
        let nodes = |from: usize| sizes[from..].iter().product::<f64>();
        (spans.len() <= 3 && nodes(0) <= MAX_NODES).then(|| Self {
            accuracy,
            window,
            a,
            step,
            origins: spans.iter().map(|span| span[0]).collect(),
            strides: (1..=spans.len()).map(|next| nodes(next) as usize).collect(),
            nodes: nodes(0) as usize,
        })
    }

    /// Whether it is quicker than comparing every pair of rows.
    pub(super) fn pays_for(&self, rows: usize) -> bool {
        let least = if self.origins.len() < 3 { 1000 } else { 4000 };
        rows > least && 16 * self.nodes / rows < rows
    }

    pub(super) fn potentials(
        &self,
        tiles: &Tiles,
        progress: Progress,
    ) -> Result<Vec<Strip>, Error> {
        match self.accuracy {
            Accuracy::UpperBound => {
                let error = (-PI * self.window as f64 / 8f64.sqrt()).exp();
                self.convolve::<2>(
                    tiles,
                    5.0 * error * (tiles.width() * tiles.rows()) as f64,
                    progress,
                )
            }
            Accuracy::Rounding => self.convolve::<4>(tiles, 0.0, progress),
        }
    }

    fn convolve<const V: usize>(
        &self,
        tiles: &Tiles,
        margin: f64,
        progress: Progress,
    ) -> Result<Vec<Strip>, Error> {
        let mut order: Vec<_> = (0..tiles.rows()).collect();
        if self.nodes > CACHED_NODES {
            order.par_sort_by_cached_key(|&row| self.first_node(tiles, row));
        }
        let done = AtomicUsize::new(0);
        let report = |rows: &[usize]| {
            let done = done.fetch_add(rows.len(), Ordering::Relaxed);
            progress.report(done as f64 / (2 * order.len()) as f64)
        };

        // The parts depend on the sizes alone, and are added in order, whatever the threads.
        let parts = ((1 << 23) / self.nodes).clamp(1, 8);
        let spread = |rows: &[usize]| {
            let mut nodes = vec![0.0; self.nodes];
            for rows in rows.chunks(BATCH) {
                vectorized!(simd => for &row in rows {
                    self.spread(simd, &self.window::<_, V>(simd, tiles, row), &mut nodes);
                });
                report(rows)?;
            }
            Ok(nodes)
        };
        let mut grids: Vec<_> = order
            .par_chunks(order.len().div_ceil(parts))
            .map(spread)
            .collect::<Result<_, Error>>()?;
        let mut nodes = grids.swap_remove(0);
        for part in grids {
            nodes.iter_mut().zip(part).for_each(|(sum, term)| *sum += term);
        }

        let factor = (4.0 * self.a / PI).sqrt().powi(tiles.width().try_into().unwrap_or(3));
        let mut sums = vec![0.0; order.len()];
        sums.par_chunks_mut(BATCH).zip(order.par_chunks(BATCH)).try_for_each(|(sums, rows)| {
            vectorized!(simd => for (sum, &row) in sums.iter_mut().zip(rows) {
                *sum = self.gather(simd, &self.window::<_, V>(simd, tiles, row), &nodes);
            });
            report(rows)
        })?;
        let mut potentials = vec![Strip::ZERO; tiles.count()];
        for (row, sum) in order.into_iter().zip(sums) {
            potentials[row / TILE_ROWS][row % TILE_ROWS] = factor * sum + margin;
        }
        Ok(potentials)
    }

    /// A value's distance from the grid's origin, in steps.
    #[inline(always)]
    fn position(&self, tiles: &Tiles, row: usize, column: usize) -> f64 {
        (tiles.get(row, column) - self.origins[column]) / self.step
    }

    #[inline(always)]
    fn first_node(&self, tiles: &Tiles, row: usize) -> usize {
        let along = |(column, stride)| self.position(tiles, row, column) as usize * stride;
        self.strides.iter().enumerate().map(along).sum()
    }

    #[inline(always)]
    fn window<S: Simd, const V: usize>(&self, simd: S, tiles: &Tiles, row: usize) -> Window<V> {
        let counting = Lanes::new(simd, std::array::from_fn(|lane| lane as f64));
        let mut weights = [[[1.0; LANES]; V]; 3];
        for (column, weights) in weights[3 - tiles.width()..].iter_mut().enumerate() {
            let middle = self.position(tiles, row, column).fract() + (V * LANES / 2 - 1) as f64;
            for (part, weights) in weights.iter_mut().enumerate() {
                let offsets = counting + ((part * LANES) as f64 - middle);
                *weights = (offsets * offsets * (-2.0 * self.a * LOG2_E)).exp2().to_array();
            }
        }
        Window { first: self.first_node(tiles, row), weights }
    }

    /// The window's extent and the stride along the two outer axes.
    #[inline(always)]
    fn outer_axes(&self) -> [(usize, usize); 2] {
        match self.strides[..] {
            [first, second, _] => [(self.window, first), (self.window, second)],
            [first, _] => [(1, 0), (self.window, first)],
            _ => [(1, 0); 2],
        }
    }

    #[inline(always)]
    fn spread<S: Simd, const V: usize>(&self, simd: S, window: &Window<V>, nodes: &mut [f64]) {
        let ([(planes, across), (lines, down)], [outer, middle, inner]) =
            (self.outer_axes(), &window.weights);
        for (i, outer) in outer.as_flattened()[..planes].iter().enumerate() {
            for (j, middle) in middle.as_flattened()[..lines].iter().enumerate() {
                let line = &mut nodes[window.first + i * across + j * down..][..V * LANES];
                let weight = Lanes::splat(simd, outer * middle);
                for (cells, &inner) in line.as_chunks_mut().0.iter_mut().zip(inner) {
                    *cells = Lanes::new(simd, inner)
                        .mul_add(weight, Lanes::new(simd, *cells))
                        .to_array();
                }
            }
        }
    }

    #[inline(always)]
    fn gather<S: Simd, const V: usize>(&self, simd: S, window: &Window<V>, nodes: &[f64]) -> f64 {
        let ([(planes, across), (lines, down)], [outer, middle, inner]) =
            (self.outer_axes(), &window.weights);
        let mut total = Lanes::splat(simd, 0.0);
        for (i, &outer) in outer.as_flattened()[..planes].iter().enumerate() {
            let mut sums = [Lanes::splat(simd, 0.0); V];
            for (j, &middle) in middle.as_flattened()[..lines].iter().enumerate() {
                let line = &nodes[window.first + i * across + j * down..][..V * LANES];
                for (sum, &cells) in sums.iter_mut().zip(line.as_chunks().0) {
                    *sum = Lanes::new(simd, cells).mul_add(Lanes::splat(simd, middle), *sum);
                }
            }
            for (sum, &inner) in sums.into_iter().zip(inner) {
                total += sum * Lanes::new(simd, inner) * outer;
            }
        }
        total.sum()
    }
}

#[test]
fn grids_bound_and_equal_the_exact_potentials() {
    for (columns, radius) in [(1, 0.5), (1, 0.003), (2, 3.0), (2, 0.01), (3, 0.5), (3, 0.15)] {
        let rows = 700;
        let tiles = Tiles::from_fn(rows, columns, |i, j| ((i * (j + 2)) as f64).sin().powi(4));
        let exact = super::pairs::potentials(&tiles, radius, Progress::NONE).unwrap();
        let errors = |accuracy| {
            let grid = Grid::new(&vec![[0.0, 1.0]; columns], radius, accuracy).unwrap();
            let found = grid.potentials(&tiles, Progress::NONE).unwrap();
            let pairs = Strip::flatten(&found).iter().zip(Strip::flatten(&exact)).take(rows);
            pairs.map(|(found, exact)| (found - exact) / rows as f64).collect::<Vec<_>>()
        };
        assert!(errors(Accuracy::UpperBound).iter().all(|error| (0.0..6e-7).contains(error)));
        assert!(errors(Accuracy::Rounding).iter().all(|error| error.abs() < 1e-14));
    }
}
