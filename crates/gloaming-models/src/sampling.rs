//! Seeded draws of rows, and quantiles.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::fitting::training::Weighted;

/// `0..rows` in a seeded random order.
pub(crate) fn shuffled(rows: usize, seed: u64) -> Vec<usize> {
    let mut order = (0..rows).collect::<Vec<_>>();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    order
}

/// All of `0..rows`, or a seeded sample of `most` of them; ascending.
pub(crate) fn sample(rows: usize, most: usize, seed: u64) -> Vec<usize> {
    if rows <= most {
        return (0..rows).collect();
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut sample = rand::seq::index::sample(&mut rng, rows, most).into_vec();
    sample.sort_unstable();
    sample
}

/// A large table is searched and tuned on a sample of this many rows.
pub(crate) const SEARCHED_ROWS: usize = 20_000;

/// All the rows, or a seeded sample of [`SEARCHED_ROWS`] of them.
pub(crate) fn searched(tiles: &Weighted, seed: u64) -> Weighted {
    tiles.select(&sample(tiles.rows(), SEARCHED_ROWS, seed))
}

/// The value at a place among sorted values, which may lie between two of them.
pub(crate) fn at_place(sorted: &[f64], place: f64) -> f64 {
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + place.fract() * (above - below)
}

/// The value that has a `share` of some sorted values below it.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    at_place(sorted, share * (sorted.len() - 1) as f64)
}
