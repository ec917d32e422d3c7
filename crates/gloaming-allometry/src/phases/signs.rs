//! The random signs of the wild bootstrap.
//!
//! Beyond [`MAX_CLASSES`] units, every so-manyth unit shares a sign. Each class is then a fair
//! sample of the whole range, the bootstrap is as valid as before, and its cost stops growing.

use gloaming_kernel::{GROUPS, Strip, TILE_ROWS, linear_forms, vectorized};
use ndarray::{Array1, Array2, ArrayView1};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::series::Series;
use crate::units::Units;

pub(super) const REPLICATES: usize = 499;
const CLASS_STRIPS: usize = 4;
const MAX_CLASSES: usize = CLASS_STRIPS * TILE_ROWS;

/// Which rows share a sign.
pub(super) struct Classes<'a> {
    pub units: &'a Units,
    pub of_row: Vec<u8>,
    pub count: usize,
}

impl<'a> Classes<'a> {
    pub(super) fn new(units: &'a Units) -> Self {
        let of_row = units.of_row.iter().map(|unit| (unit % MAX_CLASSES) as u8).collect();
        Self { units, of_row, count: units.count().min(MAX_CLASSES) }
    }

    /// As if each row were a unit. This serves for scores, and not for p-values.
    pub(super) fn by_row(self) -> Self {
        /// Enough to compare scores, and faster than the most.
        const CLASSES: usize = 128;
        let rows = self.of_row.len();
        let of_row = (0..rows).map(|row| (row % CLASSES) as u8).collect();
        Self { of_row, count: rows.min(CLASSES), ..self }
    }

    /// `Σ a b` within each class.
    pub(super) fn sums(&self, a: &Series, b: &Series) -> Array1<f64> {
        let mut sums = [0.0; MAX_CLASSES];
        for ((a, b), &class) in a.values().iter().zip(b.values()).zip(&self.of_row) {
            sums[usize::from(class)] += a * b;
        }
        sums[..self.count].to_vec().into()
    }

    /// How many passes over the rows are worth a thread.
    pub(super) fn min_job(&self) -> usize {
        1 + 2000 / self.of_row.len()
    }
}

pub(super) struct Signs {
    /// For each tile of replicates, a strip for each class.
    strips: Vec<Strip>,
    classes: usize,
}

impl Signs {
    pub(super) fn new(units: usize, seed: u64) -> Self {
        let (classes, mut rng) = (units.min(MAX_CLASSES), ChaCha8Rng::seed_from_u64(seed));
        let strip = |_| {
            let bits: u64 = rng.random();
            Strip(std::array::from_fn(|i| if bits >> i & 1 == 1 { 1.0 } else { -1.0 }))
        };
        Self { strips: (0..classes * REPLICATES.div_ceil(TILE_ROWS)).map(strip).collect(), classes }
    }

    /// `Σ a b` within each class, if each point is a unit.
    pub(super) fn by_class(&self, a: &Series, b: &Series) -> Array1<f64> {
        let mut sums = [Strip::ZERO; CLASS_STRIPS];
        vectorized!(simd => for (index, (a, b)) in a.0.iter().zip(&b.0).enumerate() {
            let sum = &mut sums[index % CLASS_STRIPS];
            for group in 0..GROUPS {
                sum.store(group, a.load(simd, group).mul_add(b.load(simd, group), sum.load(simd, group)));
            }
        });
        Strip::flatten(&sums)[..self.classes].to_vec().into()
    }

    /// `Σ sign × term` over the classes: a row for each list of terms, a column for each replicate.
    pub(super) fn sums<'a>(
        &self,
        terms: impl IntoIterator<Item = ArrayView1<'a, f64>>,
    ) -> Array2<f64> {
        let mut slopes = Vec::new();
        for terms in terms {
            match terms.as_slice() {
                Some(terms) => slopes.extend_from_slice(terms),
                None => slopes.extend(terms),
            }
        }
        let count = slopes.len() / self.classes;
        let (zeros, mut strips) = (vec![0.0; count], vec![Strip::ZERO; count]);
        let mut sums = vec![0.0; count * REPLICATES];
        for (tile, signs) in self.strips.chunks(self.classes).enumerate() {
            linear_forms(signs, &zeros, &slopes, &mut strips);
            for (row, strip) in sums.chunks_mut(REPLICATES).zip(&strips) {
                row[tile * TILE_ROWS..]
                    .iter_mut()
                    .zip(strip.iter())
                    .for_each(|(sum, value)| *sum = *value);
            }
        }
        Array2::from_shape_vec((count, REPLICATES), sums).expect("the shape is that of the sums")
    }
}
