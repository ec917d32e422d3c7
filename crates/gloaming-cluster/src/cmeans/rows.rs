//! The rows that a fit works on.

use std::collections::HashSet;

use gloaming_kernel::{Strip, TILE_ROWS, Tile, Tiles, vectorized};
use ndarray::Array1;
use rand_chacha::ChaCha8Rng;

use crate::Error;

/// Scaled rows, each of which may count for more or less than one.
#[derive(Clone)]
pub(crate) struct Rows {
    pub tiles: Tiles,
    /// One column, if the rows have weights.
    weights: Option<Tiles>,
}

impl Rows {
    pub(crate) fn new(tiles: Tiles) -> Self {
        Self { tiles, weights: None }
    }

    pub(crate) fn set_weights(&mut self, weights: Option<Array1<f64>>) {
        self.weights =
            weights.map(|weights| Tiles::from_fn(weights.len(), 1, |row, _| weights[row]));
    }

    /// The weights of a tile's rows. Those of its padding mean nothing.
    pub(crate) fn weights_of(&self, tile: Tile) -> &Strip {
        match &self.weights {
            Some(weights) => &weights.tile(tile.first_row / TILE_ROWS).columns[0],
            None => &Strip([1.0; TILE_ROWS]),
        }
    }

    pub(crate) fn weights(&self) -> Option<&Tiles> {
        self.weights.as_ref()
    }

    /// Multiplies per-row results by the rows' weights, which are 0 in the padding.
    #[inline]
    pub(crate) fn discount(&self, tile: Tile, strips: &mut [Strip]) {
        tile.clear_padding(strips);
        if self.weights.is_some() {
            let weight = self.weights_of(tile);
            vectorized!(_ => for strip in strips {
                strip.iter_mut().zip(weight.iter()).for_each(|(value, weight)| *value *= weight);
            });
        }
    }

    /// `size` of the rows, at random.
    pub(crate) fn sample(&self, size: usize, rng: &mut ChaCha8Rng) -> Self {
        let rows = rand::seq::index::sample(rng, self.tiles.rows(), size).into_vec();
        let weights = self.weights.as_ref().map(|weights| weights.select(&rows));
        Self { tiles: self.tiles.select(&rows), weights }
    }

    pub(crate) fn check_distinct(&self, clusters: usize) -> Result<(), Error> {
        if self.tiles.width() == 0 {
            return Err(Error::AllRowsEqual);
        }
        let (mut seen, mut bits) = (HashSet::new(), Vec::new());
        for row in 0..self.tiles.rows() {
            bits.clear();
            bits.extend(self.tiles.row(row).map(|value| (value + 0.0).to_bits()));
            if !seen.contains(&bits) && seen.insert(bits.clone()) && seen.len() == clusters {
                return Ok(());
            }
        }
        Err(Error::TooFewDistinctRows { distinct: seen.len(), clusters })
    }
}
