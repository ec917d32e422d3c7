//! Rows that are not independent: copies of each other, or from one subject.

use std::collections::HashMap;
use std::hash::Hash;

use ndarray::ArrayView1;
use rayon::prelude::*;

use super::{Dataset, Values};
use crate::sampling::shuffled;

/// Rows are copies if over this many times as many have a twin as when each column is shuffled.
const BEYOND_CHANCE: usize = 2;
/// A target is coarse if two rows share its value more often than this.
const COARSE: f64 = 0.05;
/// Under a coarse target, copies' equal inputs must mean equal targets this far beyond chance.
const MIN_AGREEMENT: f64 = 0.8;

/// For each row, the first row that it is a copy of; none if there are no copies.
///
/// Rows are told apart by a 64-bit hash. A collision, at one in 2⁶⁴ for each pair, would join two rows.
pub(super) fn originals(data: &Dataset) -> Option<Vec<usize>> {
    let inputs = input_hashes(data, |_| None);
    let targets: Vec<_> = data.target().iter().map(|&y| bits(y)).collect();
    let rows: Vec<_> = inputs.iter().zip(&targets).map(|(&hash, &y)| mixed(hash, y)).collect();
    let repeats = Repeats::of(&rows);
    if repeats.rows == 0 {
        return None;
    }

    let shuffle = |column: usize| Some(shuffled(data.rows(), column as u64));
    let by_chance = input_hashes(data, shuffle).into_iter().zip(&targets);
    let by_chance: Vec<_> = by_chance.map(|(hash, &y)| mixed(hash, y)).collect();
    if repeats.rows <= BEYOND_CHANCE * Repeats::of(&by_chance).rows {
        return None;
    }
    // Inputs that depend on each other repeat beyond chance too, but then draw their targets afresh.
    let chance = Repeats::of(&targets).pairs / pairs(data.rows());
    let agreement = repeats.pairs / Repeats::of(&inputs).pairs;
    if chance > COARSE && agreement - chance < MIN_AGREEMENT * (1.0 - chance) {
        return None;
    }
    Some(firsts(&rows))
}

/// A hash of each row's inputs, with each column in the order that `order` gives for it.
fn input_hashes(data: &Dataset, order: impl Fn(usize) -> Option<Vec<usize>>) -> Vec<u64> {
    const ROWS_PER_TASK: usize = 1 << 14;
    let inputs = data.inputs();
    let mut hashes = vec![0; data.rows()];
    for column in 0..inputs.width() {
        let (values, order) = (&inputs.stored(column).values, order(column));
        let add = |(row, hash): (usize, &mut u64)| {
            let row = inputs.stored_row(order.as_ref().map_or(row, |order| order[row]));
            let cell = match values {
                Values::Numbers(numbers) => bits(numbers[row]),
                Values::Levels(levels) => levels.codes[row].into(),
            };
            *hash = mixed(*hash, cell);
        };
        hashes.par_iter_mut().enumerate().with_min_len(ROWS_PER_TASK).for_each(add);
    }
    hashes
}

/// The same for 0 and -0, and for every NaN.
fn bits(x: f64) -> u64 {
    if x.is_nan() { u64::MAX } else { (x + 0.0).to_bits() }
}

/// The finaliser of splitmix64, on the hash so far and one more cell.
fn mixed(hash: u64, cell: u64) -> u64 {
    let z = (hash ^ cell).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

struct Repeats {
    /// The rows that have a twin.
    rows: usize,
    /// The pairs of equal rows.
    pairs: f64,
}

impl Repeats {
    fn of(keys: &[u64]) -> Self {
        let mut keys = keys.to_vec();
        keys.par_sort_unstable();
        let runs = || keys.chunk_by(u64::eq).map(<[_]>::len).filter(|&rows| rows > 1);
        Self { rows: runs().sum(), pairs: runs().map(pairs).sum() }
    }
}

fn pairs(rows: usize) -> f64 {
    rows as f64 * (rows as f64 - 1.0) / 2.0
}

/// For each key, the position where it first stands.
pub(super) fn firsts<K: Copy + Eq + Hash>(keys: &[K]) -> Vec<usize> {
    let mut seen = HashMap::new();
    keys.iter().enumerate().map(|(row, &key)| *seen.entry(key).or_insert(row)).collect()
}

/// For each row, the first row that a chain of shared subjects and copies leads to.
pub(super) fn joined(subjects: &[u32], originals: &[usize]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut row: usize) -> usize {
        while parents[row] != row {
            parents[row] = parents[parents[row]];
            row = parents[row];
        }
        row
    }
    let mut parents = firsts(subjects);
    for (row, &original) in originals.iter().enumerate() {
        let (a, b) = (root(&mut parents, row), root(&mut parents, original));
        parents[a.max(b)] = a.min(b);
    }
    (0..parents.len()).map(|row| root(&mut parents, row)).collect()
}

/// How many times the variance of the target's mean exceeds that from as many independent rows.
pub(super) fn design_effect(subjects: &[u32], y: ArrayView1<f64>) -> f64 {
    let mean = y.mean().unwrap_or(0.0);
    let unit = y.fold(f64::MIN_POSITIVE, |largest, y| largest.max((y - mean).abs()));
    let deviations = y.mapv(|y| (y - mean) / unit);
    let mut sums = vec![0.0; y.len()];
    for (first, deviation) in firsts(subjects).into_iter().zip(&deviations) {
        sums[first] += deviation;
    }
    let between: f64 = sums.iter().map(|sum| sum * sum).sum();
    (between / deviations.dot(&deviations).max(f64::MIN_POSITIVE)).max(1.0)
}
