//! Granules in the space of the scaled inputs, and the passes over rows that they take part in.
//!
//! A row belongs to granule i by `U_i = D_i⁻¹ / Σ D⁻¹`, as in fuzzy c-means with m = 2, where
//! `D_i = Σ_j exp(θ_j) (z_j - v_ij)²`.

use gloaming_cluster::FuzzyCMeans;
use gloaming_kernel::{
    GROUPS, Lanes, Scale, Strip, Tile, Tiles, WeightedSums, linear_forms, reduce, scaled_distances,
    vectorized,
};
use ndarray::{Array1, Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::contexts::Peaks;
use crate::Error;
use crate::fitting::network::target;

/// Added to distances, so that a row on a centre divides by no zero.
const NEAREST: f64 = 1e-12;

/// Fills the memberships `U` from pairs `[v_ij, exp(θ_j / 2)]`, and returns `Σ D⁻¹`.
pub(super) fn memberships(columns: &[Strip], terms: &[[f64; 2]], strips: &mut [Strip]) -> Strip {
    scaled_distances(columns, terms, strips);
    let mut totals = Strip::ZERO;
    vectorized!(simd => for group in 0..GROUPS {
        let (one, mut total) = (Lanes::splat(simd, 1.0), Lanes::splat(simd, 0.0));
        for strip in &mut *strips {
            let nearness = one / (strip.load(simd, group) + NEAREST).min(Lanes::splat(simd, 1e300));
            strip.store(group, nearness);
            total += nearness;
        }
        totals.store(group, total);
        let inverse = one / total;
        for strip in &mut *strips {
            strip.store(group, strip.load(simd, group) * inverse);
        }
    });
    totals
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// A row for each granule.
    pub centers: Array2<f64>,
    /// Each granule's context, ascending.
    pub contexts: Vec<usize>,
    /// θ.
    pub log_weights: Array1<f64>,
}

/// Parameters that are tuned together.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Weights,
    Centers,
}

/// What is clustered: the scaled inputs, and the values that the contexts divide.
pub(super) struct Rows<'a> {
    pub z: ArrayView2<'a, f64>,
    pub values: &'a Array1<f64>,
    /// A context gets a cluster for this many of its rows at most.
    pub per_cluster: usize,
    pub clusters: usize,
    pub seed: u64,
}

impl Layout {
    /// No granules yet, and equal weights.
    pub(super) fn empty(inputs: usize) -> Self {
        Self {
            centers: Array2::zeros((0, inputs)),
            contexts: Vec::new(),
            log_weights: Array1::zeros(inputs),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.contexts.len()
    }

    pub(super) fn get(&self, part: Part) -> Vec<f64> {
        match part {
            Part::Weights => self.log_weights.to_vec(),
            Part::Centers => self.centers.iter().copied().collect(),
        }
    }

    pub(super) fn with(&self, part: Part, values: &[f64]) -> Self {
        let mut layout = self.clone();
        match part {
            // A line search may try absurd weights, and they must stay finite.
            Part::Weights => {
                layout.log_weights = values.iter().map(|log| log.clamp(-30.0, 30.0)).collect();
            }
            Part::Centers => {
                layout.centers.iter_mut().zip(values).for_each(|(old, new)| *old = *new);
            }
        }
        layout
    }

    /// Clusters every context under the present weights, from its present centres if it has any.
    pub(super) fn clustered(&self, rows: &Rows, peaks: &Peaks) -> Result<Self, Error> {
        let stretch = (&self.log_weights / 2.0).exp();
        let (z, centers) = (&rows.z * &stretch, &self.centers * &stretch);
        let cluster = |context: usize| {
            let degrees = rows.values.mapv(|value| peaks.degree(context, value));
            let own: Vec<_> = (0..self.count()).filter(|&i| self.contexts[i] == context).collect();
            let members = degrees.iter().filter(|&&degree| degree > 0.0).count();
            let start = if own.is_empty() {
                FuzzyCMeans::new(rows.clusters.min(members / rows.per_cluster).max(1))
                    .keep_outliers()
            } else {
                FuzzyCMeans::from_centers(centers.select(Axis(0), &own))
            };
            context_centers(start, z.view(), &degrees, rows.seed.wrapping_add(context as u64))
        };
        let found: Vec<_> =
            (0..peaks.0.len()).into_par_iter().map(cluster).collect::<Result<_, _>>()?;
        let mut layout = Self { log_weights: self.log_weights.clone(), ..Self::empty(z.ncols()) };
        for (context, centers) in found.iter().enumerate() {
            for center in centers.rows() {
                layout
                    .centers
                    .push_row((&center / &stretch).view())
                    .expect("centres are as wide as rows");
                layout.contexts.push(context);
            }
        }
        Ok(layout)
    }

    fn terms(&self) -> Vec<[f64; 2]> {
        let stretch = (&self.log_weights / 2.0).exp();
        self.centers.indexed_iter().map(|((_, input), &center)| [center, stretch[input]]).collect()
    }

    /// Summarises the rows. `add` is given each tile, its memberships (0 in padding rows) and `Σ D⁻¹`.
    pub(super) fn pass<T: Send>(
        &self,
        tiles: &Tiles,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, Tile, &mut [Strip], &Strip) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let terms = self.terms();
        let summarize = |chunk| {
            let (mut summary, mut strips) = (empty(), vec![Strip::ZERO; self.count()]);
            for tile in tiles.range(chunk) {
                let totals =
                    memberships(&tile.columns[..self.centers.ncols()], &terms, &mut strips);
                tile.clear_padding(&mut strips);
                add(&mut summary, tile, &mut strips, &totals);
            }
            summary
        };
        reduce(tiles.count(), tiles.cost(2 * self.count()), summarize, merge)
    }

    /// Each granule's mean membership.
    pub(super) fn shares(&self, tiles: &Tiles) -> Array1<f64> {
        let add = |sums: &mut Array1<f64>, _: Tile, strips: &mut [Strip], _: &Strip| {
            sums.iter_mut().zip(strips).for_each(|(sum, strip)| *sum += strip.sum());
        };
        self.pass(tiles, || Array1::zeros(self.count()), add, |a, b| a + b) / tiles.rows() as f64
    }

    /// The derivatives of the squared error of `ŷ = constant + slopes · z + Σ U_i β_i`, in the places of
    /// the parameters. They follow from each row's pull on a distance, `2 (y - ŷ) U_i (β_i - Σ U β) / D_i`.
    pub(super) fn gradient(
        &self,
        tiles: &Tiles,
        constant: f64,
        slopes: &[f64],
        betas: &[f64],
    ) -> Self {
        let inputs = self.centers.ncols();
        let empty =
            || (vec![WeightedSums::new(self.count(), 2 * inputs)], vec![Strip::ZERO; 2 * inputs]);
        let add = |(moments, powers): &mut (Vec<WeightedSums>, Vec<Strip>),
                   tile: Tile,
                   pulls: &mut [Strip],
                   totals: &Strip| {
            let (mut line, mut blended) = ([Strip::ZERO], [Strip::ZERO]);
            linear_forms(&tile.columns[..slopes.len()], &[constant], slopes, &mut line);
            linear_forms(pulls, &[0.0], betas, &mut blended);
            vectorized!(simd => for group in 0..GROUPS {
                let blended = blended[0].load(simd, group);
                let error = line[0].load(simd, group) + blended - target(tile).load(simd, group);
                let factor = error * totals.load(simd, group) * 2.0;
                for (pull, &beta) in pulls.iter_mut().zip(betas) {
                    let membership = pull.load(simd, group);
                    pull.store(group, factor * membership * membership * (blended - beta));
                }
                for ([first, second], z) in powers.as_chunks_mut().0.iter_mut().zip(tile.columns) {
                    let z = z.load(simd, group);
                    first.store(group, z);
                    second.store(group, z * z);
                }
            });
            moments[0].add(pulls, powers);
        };
        let (chunks, _) = self.pass(tiles, empty, add, |a, b| ([a.0, b.0].concat(), a.1));
        let mut gradient =
            Self { centers: Array2::zeros(self.centers.dim()), ..Self::empty(inputs) };
        for moments in chunks.into_iter().map(WeightedSums::finish) {
            for ((i, j), &v) in self.centers.indexed_iter() {
                let [p, pz, pzz] = [0, 1 + 2 * j, 2 + 2 * j].map(|column| moments[[i, column]]);
                gradient.log_weights[j] +=
                    self.log_weights[j].exp() * (pzz - 2.0 * v * pz + v * v * p);
                gradient.centers[[i, j]] += 2.0 * self.log_weights[j].exp() * (v * p - pz);
            }
        }
        gradient
    }
}

/// The centres of one context: fewer if it has too few distinct rows, and none if it has no rows.
fn context_centers(
    start: FuzzyCMeans,
    z: ArrayView2<f64>,
    degrees: &Array1<f64>,
    seed: u64,
) -> Result<Array2<f64>, Error> {
    use gloaming_cluster::Error::{AllRowsEqual, EmptyContext, TooFewDistinctRows};

    let fcm = start.context(degrees.clone()).scale(Scale::None).fuzzifier(2.0).starts(1).seed(seed);
    match fcm.tolerance(1e-4).max_iterations(100).fit(z) {
        Err(TooFewDistinctRows { distinct, .. }) => {
            context_centers(FuzzyCMeans::new(distinct).keep_outliers(), z, degrees, seed)
        }
        Err(AllRowsEqual | EmptyContext) => {
            Ok(z.select(Axis(0), degrees.iter().position(|&degree| degree > 0.0).as_slice()))
        }
        clusters => Ok(clusters?.centers()),
    }
}
