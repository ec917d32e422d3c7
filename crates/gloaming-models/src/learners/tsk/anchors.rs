//! Imagined rows beyond the data, which keep a model sane where the next outlier will fall.
//!
//! Far out, the widest rule wins, and tuning is free to give that rule a steep slope that matters to
//! the training rows elsewhere. On skewed inputs, one new row could then miss by thirty deviations.

use gloaming_kernel::{TILE_ROWS, Tiles};

use crate::fitting::training::Weighted;

/// The length of a tail is the distance from its last value to the one this many before.
const TAIL_ROWS: usize = 4;
/// A tail shorter than this, in deviations, has an end that new rows will hardly pass.
const SHORTEST_TAIL: f64 = 0.25;
/// Anchors lie this many tail lengths beyond the last value.
const REACH: f64 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct Anchors {
    /// Real rows, each with one input moved out along a tail and its target moved along the line.
    /// Where the tail's own rows flatten, they go on from those and lie further out, since a curve that had to
    /// climb back to the line would overshoot it.
    pub tiles: Weighted,
    tails: usize,
}

impl Anchors {
    /// None if no input has a tail.
    pub(super) fn new(tiles: &Tiles, slopes: &[f64]) -> Option<Self> {
        let rows = tiles.rows();
        let residual = |row| {
            let line =
                slopes.iter().enumerate().map(|(input, slope)| slope * tiles.get(row, input));
            tiles.get(row, slopes.len()) - line.sum::<f64>()
        };
        let mut tails = Vec::new();
        for (input, slope) in slopes.iter().enumerate() {
            for side in [-1.0, 1.0] {
                let mut values: Vec<_> =
                    (0..rows).map(|row| (side * tiles.get(row, input), row)).collect();
                let order =
                    |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
                let (_, &mut (inner, _), outer) =
                    values.select_nth_unstable_by(rows.saturating_sub(TAIL_ROWS + 1), order);
                let last = outer.iter().map(|value| value.0).fold(inner, f64::max);
                if last - inner > SHORTEST_TAIL {
                    let offset = outer.iter().map(|value| residual(value.1)).sum::<f64>()
                        / outer.len() as f64;
                    let flattens = (0.15..1.0).contains(&(-offset / (slope * side * last)));
                    let (reach, offset) =
                        if flattens { (2.0 * REACH, offset) } else { (REACH, 0.0) };
                    tails.push((input, side * (last + reach * (last - inner)), offset));
                }
            }
        }
        let count = (4 * tails.len()).next_multiple_of(TILE_ROWS);
        let value = |anchor: usize, column: usize| {
            let (row, (input, far, offset)) = (anchor * rows / count, tails[anchor % tails.len()]);
            let step = far - tiles.get(row, input);
            let change = if column == slopes.len() {
                slopes[input] * step + offset
            } else {
                f64::from(column == input) * step
            };
            tiles.get(row, column) + change
        };
        (count > 0).then(|| Self {
            tiles: Tiles::from_fn(count, tiles.width(), value).into(),
            tails: tails.len(),
        })
    }

    /// An anchor's weight beside a real row's, given the variance of a real row's noise. Each tail
    /// counts as one row whose target is known only to within the target's own deviation.
    pub(super) fn weight(&self, noise: f64) -> f64 {
        noise * self.tails as f64 / self.tiles.rows() as f64
    }
}
