//! The normal equations of a few rules, at half the usual work.
//!
//! The entry for the columns `φ_r z_j` and `φ_s z_k` is `Σ (φ_r φ_s)(z_j z_k)`. Swapping either pair
//! changes nothing, so a quarter of the matrix holds all of it.

use std::ops::Range;

use gloaming_kernel::{GROUPS, Simd, Strip, TILE_ROWS, Tile, Tiles, WeightedSums, vectorized};
use gloaming_solve::NormalEquations;

/// More sums than this leave the cache, and the plain product of the design is quicker.
const MAX_SUMS: usize = 8192;

fn pairs(count: usize) -> usize {
    count * (count + 1) / 2
}

fn place_of_pair(a: usize, b: usize) -> usize {
    pairs(a.max(b)) + a.min(b)
}

pub(super) fn pays(rules: usize, inputs: usize) -> bool {
    rules > 1 && pairs(rules) * pairs(1 + inputs) <= MAX_SUMS
}

/// For first-order rules and one target, which is the last column.
pub(super) fn normal_equations(
    tiles: &Tiles,
    chunk: Range<usize>,
    rules: usize,
    fill_shares: &impl Fn(Tile, &mut [Strip]),
) -> NormalEquations {
    let per_rule = tiles.width();
    let (mut shares, mut share_pairs) = (vec![Strip::ZERO; rules], vec![Strip::ZERO; pairs(rules)]);
    let mut values = vec![Strip([1.0; TILE_ROWS]); 1 + per_rule];
    let mut value_pairs = vec![Strip::ZERO; pairs(1 + per_rule)];
    // The first product is 1, whose sums come free; the last ones are those with the target.
    let mut gram = WeightedSums::new(pairs(rules), pairs(per_rule) - 1);
    let (mut moments, mut squares) = (WeightedSums::new(rules, per_rule), Strip::ZERO);
    for tile in tiles.range(chunk) {
        fill_shares(tile, &mut shares);
        values[1..].copy_from_slice(tile.columns);
        vectorized!(simd => {
            multiply_pairs(simd, &shares, &mut share_pairs);
            multiply_pairs(simd, &values, &mut value_pairs);
        });
        let (of_inputs, with_target) = value_pairs.split_at(pairs(per_rule));
        gram.add(&share_pairs, &of_inputs[1..]);
        moments.add(&shares, &with_target[..per_rule]);
        squares += &with_target[per_rule];
    }

    let (gram, moments) = (gram.finish(), moments.finish());
    let columns: Vec<_> = (0..rules).flat_map(|r| (0..per_rule).map(move |j| (r, j))).collect();
    NormalEquations::from_products(columns.len(), |a, b| match (columns.get(a), columns.get(b)) {
        (Some(&(r, j)), Some(&(s, k))) => gram[[place_of_pair(r, s), place_of_pair(j, k)]],
        (Some(&(r, j)), None) | (None, Some(&(r, j))) => moments[[r, 1 + j]],
        (None, None) => squares.sum(),
    })
}

#[inline(always)]
fn multiply_pairs<S: Simd>(simd: S, strips: &[Strip], out: &mut [Strip]) {
    for (a, first) in strips.iter().enumerate() {
        for (product, second) in out[pairs(a)..].iter_mut().zip(&strips[..=a]) {
            for group in 0..GROUPS {
                product.store(group, first.load(simd, group) * second.load(simd, group));
            }
        }
    }
}
