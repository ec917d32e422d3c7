use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use crate::tiles::{rows_of_tile, tile_cost};
use crate::{Scaling, Strip, TILE_ROWS, Tile};

/// Work below this many operations is done sooner than another thread wakes.
const SMALLEST_TASK: usize = 1 << 20;
/// A chunk holds enough items to repay the making and merging of its summary.
const SMALLEST_CHUNK: usize = 16;
/// Enough chunks to balance any machine's threads.
const MAX_CHUNKS: usize = 128;

fn chunk_len(items: usize, cost_per_item: usize) -> usize {
    (SMALLEST_TASK / cost_per_item.max(1)).max(SMALLEST_CHUNK).max(items / MAX_CHUNKS)
}

/// Summarises `0..items` chunk by chunk, on all threads, and merges the summaries left to right
/// in a balanced tree.
///
/// The tree depends on `items` and `cost_per_item` (a rough count of operations) alone, so the
/// result is bit-identical for any number of threads. Small jobs never touch the thread pool.
pub fn reduce<T: Send>(
    items: usize,
    cost_per_item: usize,
    summarize: impl Fn(Range<usize>) -> T + Sync,
    merge: impl Fn(T, T) -> T + Sync,
) -> T {
    fn tree<T: Send>(
        items: Range<usize>,
        chunk: usize,
        summarize: &(dyn Fn(Range<usize>) -> T + Sync),
        merge: &(dyn Fn(T, T) -> T + Sync),
    ) -> T {
        if items.len() < 2 * chunk {
            return summarize(items);
        }
        let middle = items.start.midpoint(items.end);
        let (left, right) = rayon::join(
            || tree(items.start..middle, chunk, summarize, merge),
            || tree(middle..items.end, chunk, summarize, merge),
        );
        merge(left, right)
    }
    tree(0..items, chunk_len(items, cost_per_item), &summarize, &merge)
}

/// Computes `outputs` values for every row of `x`, tile by tile on all threads, without packing
/// the whole table.
///
/// `compute` is given a scaled tile, `outputs` strips to fill and `scratch` strips of its own. It
/// returns a count, such as of the rows that it flags, and the total comes back with the values.
pub fn map_rows(
    x: ArrayView2<f64>,
    scaling: &Scaling,
    outputs: usize,
    scratch: usize,
    compute: impl Fn(Tile, &mut [Strip], &mut [Strip]) -> usize + Sync,
) -> (Array2<f64>, usize) {
    let varying: Vec<_> = scaling.varying().collect();
    let map_chunk = |x: ArrayView2<f64>, first_row: usize, result: &mut [f64]| {
        let mut strips = vec![Strip::ZERO; varying.len() + outputs + scratch];
        let (columns, rest) = strips.split_at_mut(varying.len());
        let (values, scratch) = rest.split_at_mut(outputs);
        let mut count = 0;
        for (index, result) in result.chunks_mut(TILE_ROWS * outputs).enumerate() {
            let rows = rows_of_tile(index, x.nrows());
            for (strip, &(column, axis)) in columns.iter_mut().zip(&varying) {
                *strip = axis.scaled_strip(x.column(column), rows.clone());
            }
            let tile = Tile { columns, first_row: first_row + rows.start, rows: rows.len() };
            count += compute(tile, values, scratch);
            for (output, strip) in values.iter().enumerate() {
                for (row, value) in result.chunks_exact_mut(outputs).zip(strip.iter()) {
                    row[output] = *value;
                }
            }
        }
        count
    };

    let mut result = Array2::zeros((x.nrows(), outputs));
    let Some(cells) = result.as_slice_mut().filter(|cells| !cells.is_empty()) else {
        return (result, 0);
    };
    let cost = tile_cost(varying.len(), outputs + scratch);
    let rows = chunk_len(x.nrows().div_ceil(TILE_ROWS), cost) * TILE_ROWS;
    let count = if x.nrows() < 2 * rows {
        map_chunk(x, 0, cells)
    } else {
        let chunks: Vec<_> = x.axis_chunks_iter(Axis(0), rows).collect();
        (cells.par_chunks_mut(rows * outputs).zip(chunks).enumerate())
            .map(|(index, (cells, x))| map_chunk(x, index * rows, cells))
            .sum()
    };
    (result, count)
}
