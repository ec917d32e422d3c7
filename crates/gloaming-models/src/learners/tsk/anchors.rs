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
/// Anchors lie this many tail lengths beyond the last value. With the near one alone, a curve that flattens
/// would climb to it and overshoot the line beyond.
const REACHES: [f64; 2] = [2.0, 10.0];

#[derive(Clone, Debug)]
pub(super) struct Anchors {
    /// Real rows, each with one input moved out along a tail and its target moved along the line.
    pub tiles: Weighted,
    places: usize,
}

impl Anchors {
    /// None if no input has a tail.
    pub(super) fn new(tiles: &Tiles, slopes: &[f64]) -> Option<Self> {
        let rows = tiles.rows();
        let mut tails = Vec::new();
        for input in 0..slopes.len() {
            for side in [-1.0, 1.0] {
                let mut values: Vec<_> =
                    (0..rows).map(|row| side * tiles.get(row, input)).collect();
                let (_, &mut inner, outer) = values
                    .select_nth_unstable_by(rows.saturating_sub(TAIL_ROWS + 1), f64::total_cmp);
                let last = outer.iter().copied().fold(inner, f64::max);
                if last - inner > SHORTEST_TAIL {
                    tails.extend(
                        REACHES.map(|reach| (input, side * (last + reach * (last - inner)))),
                    );
                }
            }
        }
        let count = (4 * tails.len()).next_multiple_of(TILE_ROWS);
        let value = |anchor: usize, column: usize| {
            let (row, (input, far)) = (anchor * rows / count, tails[anchor % tails.len()]);
            let gain =
                if column == slopes.len() { slopes[input] } else { f64::from(column == input) };
            tiles.get(row, column) + gain * (far - tiles.get(row, input))
        };
        (count > 0).then(|| Self {
            tiles: Tiles::from_fn(count, tiles.width(), value).into(),
            places: tails.len(),
        })
    }

    /// An anchor's weight beside a real row's, given the variance of a real row's noise. Each place on
    /// a tail counts as one row whose target is known only to within the target's own deviation.
    pub(super) fn weight(&self, noise: f64) -> f64 {
        noise * self.places as f64 / self.tiles.rows() as f64
    }
}
