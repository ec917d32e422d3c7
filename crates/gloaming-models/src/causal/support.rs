//! How far the cases bear out that a set lies within the outcome.

use std::ops::{Add, Range};
use std::sync::atomic::{AtomicUsize, Ordering};

use gloaming_kernel::{GROUPS, Lanes, Progress, Simd, Strip, TILE_ROWS, reduce, vectorized};
use ndarray::{ArrayView1, ArrayView2};

use super::Combinations;
use crate::Error;

/// Conditions are taken this many at a time, and every minimum over such a block is tabulated once
/// for a tile. A combination then costs one look-up for each block.
const BLOCK: usize = 4;
const PATTERNS: usize = 1 << BLOCK;

/// The measures of a set X as a sufficient condition for an outcome Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// How much of X lies in Y: `Σ min(X, Y) / Σ X`.
    pub consistency: f64,
    /// How much of Y lies in X: `Σ min(X, Y) / Σ Y`.
    pub coverage: f64,
    /// The proportional reduction in inconsistency: consistency, leaving out the part of X that
    /// lies both in Y and in its complement. It has no value if that is all of X.
    pub pri: Option<f64>,
}

/// Sums over cases of X, of min(X, Y) and of min(X, Y, 1 − Y).
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    pub set: f64,
    pub inside: f64,
    both: f64,
}

impl Add for Sums {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (set, inside) = (self.set + other.set, self.inside + other.inside);
        Self { set, inside, both: self.both + other.both }
    }
}

impl Sums {
    /// Of one tile, given X for each group of its rows.
    #[inline(always)]
    pub(super) fn of<S: Simd>(simd: S, x: &[Lanes<S>; GROUPS], outcome: &Outcome) -> Self {
        let [mut set, mut inside, mut both] = [Lanes::splat(simd, 0.0); 3];
        for (group, &x) in x.iter().enumerate() {
            set += x;
            inside += x.min(outcome.y.load(simd, group));
            both += x.min(outcome.doubt.load(simd, group));
        }
        Self { set: set.sum(), inside: inside.sum(), both: both.sum() }
    }

    pub(super) fn support(self, outcome_total: f64) -> Support {
        let Self { set, inside, both } = self;
        Support {
            consistency: inside / set,
            coverage: (inside / outcome_total).min(1.0),
            pri: (set > both).then(|| (inside - both) / (set - both)),
        }
    }
}

/// The outcome in one tile.
pub(super) struct Outcome {
    pub y: Strip,
    /// min(Y, 1 − Y).
    doubt: Strip,
}

impl Outcome {
    pub(super) fn new(y: ArrayView1<f64>, rows: Range<usize>) -> Self {
        let [y, not_y] = both_ways(y, rows);
        let mut doubt = y;
        doubt.lower_to(&not_y);
        Self { y, doubt }
    }
}

/// A tile's memberships in a set and in its complement. Padding is in neither.
pub(super) fn both_ways(column: ArrayView1<f64>, rows: Range<usize>) -> [Strip; 2] {
    let [mut present, mut absent] = [Strip::ZERO; 2];
    for (place, row) in rows.enumerate() {
        (present[place], absent[place]) = (column[row], 1.0 - column[row]);
    }
    [present, absent]
}

/// Adds up `count` values over the tiles of `cases` rows, on all threads and in a fixed order.
pub(super) fn sum_over_tiles<T: Add<Output = T> + Copy + Default + Send>(
    cases: usize,
    count: usize,
    strips: usize,
    cost_per_case: usize,
    progress: Progress,
    add_tile: impl Fn(Range<usize>, &mut [Strip], &mut [T]) + Sync,
) -> Result<Vec<T>, Error> {
    let done = AtomicUsize::new(0);
    let summarize = |tiles: Range<usize>| {
        let (mut scratch, mut sums) = (vec![Strip::ZERO; strips], vec![T::default(); count]);
        for first in tiles.map(|tile| tile * TILE_ROWS) {
            add_tile(first..cases.min(first + TILE_ROWS), &mut scratch, &mut sums);
            progress.report(done.fetch_add(TILE_ROWS, Ordering::Relaxed) as f64 / cases as f64)?;
        }
        Ok(sums)
    };
    let merge = |a: Result<Vec<T>, Error>, b: Result<Vec<T>, Error>| {
        Ok(a?.into_iter().zip(b?).map(|(a, b)| a + b).collect())
    };
    reduce(cases.div_ceil(TILE_ROWS), cost_per_case * TILE_ROWS, summarize, merge)
}

/// The sums of every combination.
pub(super) fn of_combinations(
    x: ArrayView2<f64>,
    y: ArrayView1<f64>,
    combinations: &Combinations,
    progress: Progress,
) -> Result<Vec<Sums>, Error> {
    let blocks = x.ncols().div_ceil(BLOCK);
    let block = |index: usize| index * BLOCK..x.ncols().min((index + 1) * BLOCK);
    let patterns: Vec<u8> = (combinations.iter())
        .flat_map(|combination| {
            let pattern = move |bits, j| bits | u8::from(combination.has(j)) << (j % BLOCK);
            (0..blocks).map(move |index| block(index).fold(0, pattern))
        })
        .collect();

    let add_tile = |rows: Range<usize>, minima: &mut [Strip], sums: &mut [Sums]| {
        let minima = minima.as_chunks_mut::<PATTERNS>().0;
        for (index, minima) in minima.iter_mut().enumerate() {
            minima[0].fill(1.0);
            for (bit, condition) in block(index).enumerate() {
                let [present, absent] = both_ways(x.column(condition), rows.clone());
                for pattern in 0..1 << bit {
                    minima[pattern | 1 << bit] = minima[pattern];
                    minima[pattern | 1 << bit].lower_to(&present);
                    minima[pattern].lower_to(&absent);
                }
            }
        }
        let outcome = Outcome::new(y, rows);
        vectorized!(simd => look_up(simd, minima, &patterns, &outcome, sums));
    };
    let cost = patterns.len() + blocks * 2 * PATTERNS;
    sum_over_tiles(x.nrows(), combinations.count(), blocks * PATTERNS, cost, progress, add_tile)
}

#[inline(always)]
fn look_up<S: Simd>(
    simd: S,
    minima: &[[Strip; PATTERNS]],
    patterns: &[u8],
    outcome: &Outcome,
    sums: &mut [Sums],
) {
    for (patterns, sums) in patterns.chunks_exact(minima.len()).zip(sums) {
        let mut x = [Lanes::splat(simd, 1.0); GROUPS];
        for (&pattern, minima) in patterns.iter().zip(minima) {
            let minimum = &minima[usize::from(pattern) % PATTERNS];
            for (group, x) in x.iter_mut().enumerate() {
                *x = x.min(minimum.load(simd, group));
            }
        }
        *sums = *sums + Sums::of(simd, &x, outcome);
    }
}
