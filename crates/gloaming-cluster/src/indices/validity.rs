//! How well clusters fit rows, judged without labels.

use gloaming_kernel::{
    GROUPS, Lanes, Scaling, Strip, Tile, Tiles, blend, linear_forms, reduce, squared_distances,
    summarize, vectorized,
};
use ndarray::{Array1, ArrayView2, Axis};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::clusters::{Sharing, cap};
use crate::cmeans::membership::power;
use crate::cmeans::prototypes::{Prototypes, Shape};
use crate::fit::spread;
use crate::variants::metric;
use crate::variants::regression::Residuals;
use crate::{Clusters, Error, Fuzzifier, strongest};

/// The silhouette compares every pair of rows, so it takes a sample of this many.
const SILHOUETTE_ROWS: usize = 3000;

/// Indices of how well some clusters fit some rows. Distances are between scaled rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validity {
    /// The mean of a row's `Σ u²`: 1 for crisp clusters, and `1 / c` where all rows are shared evenly.
    pub partition_coefficient: f64,
    /// The mean of a row's `-Σ u ln u`: 0 for crisp clusters.
    pub partition_entropy: f64,
    /// The mean of a row's `Σ u² |x - v|²`, over the smallest squared gap between centres (Xie and
    /// Beni 1991). Lower is better. It needs two distinct centres, and regressions have none.
    pub xie_beni: Option<f64>,
    /// The mean silhouette, each row weighted by the gap between its two largest memberships
    /// (Campello and Hruschka 2006). Higher is better, up to 1. It is taken on at most 3,000 rows. It
    /// needs two clusters, and regressions have none.
    pub silhouette: Option<f64>,
    /// The root mean squared distance, in the data's own units, from a row to `Σ u^m v / Σ u^m`, which
    /// rebuilds it from the centres. A regression rebuilds the target alone, from its lines.
    pub rmse: f64,
    /// The distance between the two closest centres, as a share of the root of the total variance.
    pub smallest_gap: Option<f64>,
}

impl Clusters {
    /// How well these clusters fit the rows of `x`.
    ///
    /// # Errors
    /// If `x` is empty, has the wrong number of columns, or has a value that is not finite.
    pub fn validity(&self, x: ArrayView2<f64>) -> Result<Validity, Error> {
        self.check_rows(x)?;
        let (summaries, scaling) = (summarize(x)?, &self.saved.scaling);
        let (prototypes, rows) = (self.saved.prototypes(), x.nrows() as f64);
        let means = self.totals(&scaling.pack(x), &prototypes)? / rows;
        let (indices, squares) = means.view().split_at(Axis(0), 3);

        let errors =
            scaling.varying().zip(squares).map(|((_, axis), square)| axis.unit * square.sqrt());
        let gap = prototypes.closest_pair().map(|pair| pair.2);
        let spread = spread(&summaries, scaling);
        let round = Prototypes::round(prototypes.centers, prototypes.width);
        let has_centers = !self.method().is_regression();
        Ok(Validity {
            partition_coefficient: indices[0],
            partition_entropy: indices[1].max(0.0),
            xie_beni: round
                .closest_pair()
                .map(|pair| indices[2] / pair.2.powi(2))
                .filter(|index| has_centers && index.is_finite()),
            silhouette: if has_centers { self.silhouette(x, scaling)? } else { None },
            rmse: errors.fold(0.0, f64::hypot),
            smallest_gap: gap.map(|gap| gap / spread).filter(|gap| gap.is_finite()),
        })
    }

    /// Sums over the rows of `Σ u²`, `-Σ u ln u` and `Σ u² D`, then of each column's squared error.
    fn totals(&self, tiles: &Tiles, prototypes: &Prototypes) -> Result<Array1<f64>, Error> {
        let (metric, sharing) = (metric(prototypes)?, Sharing::new(&self.saved)?);
        let (count, width, m) =
            (metric.count(), tiles.width(), self.fuzzifier().map_or(1.0, Fuzzifier::middle));
        let rebuilder = Rebuilder::new(prototypes);
        let summarize = |chunk| {
            let [mut u, mut other, mut for_metric, mut scratch, mut errors, mut sums] =
                [count, count, metric.scratch(), sharing.scratch() * count, width, 3 + width]
                    .map(|strips| vec![Strip::ZERO; strips]);
            for tile in tiles.range(chunk) {
                metric.measure(tile.columns, &mut u, &mut for_metric);
                cap(&mut u);
                sharing.share(&mut u, &mut scratch);
                squared_distances(tile.columns, &prototypes.centers, &mut other);
                let mut indices = indices_and_shares(&mut u, &other, m);
                rebuilder.errors(tile, &u, &mut other, &mut errors);
                tile.clear_padding(&mut indices);
                tile.clear_padding(&mut errors);
                sums.iter_mut().zip(indices).for_each(|(sum, term)| *sum += &term);
                sums[3..]
                    .iter_mut()
                    .zip(errors.chunks(1))
                    .for_each(|(sum, error)| *sum += &blend(error, error));
            }
            sums.iter().map(Strip::sum).collect::<Array1<_>>()
        };
        Ok(reduce(tiles.count(), tiles.cost(4 * metric.effort()), summarize, |left, right| {
            left + right
        }))
    }

    /// With distances under `scaling`, which need not be the clusters' own.
    pub(crate) fn silhouette(
        &self,
        x: ArrayView2<f64>,
        scaling: &Scaling,
    ) -> Result<Option<f64>, Error> {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let x = x.select(
            Axis(0),
            &rand::seq::index::sample(&mut rng, x.nrows(), x.nrows().min(SILHOUETTE_ROWS))
                .into_vec(),
        );
        let (memberships, tiles) = (self.memberships(x.view())?, scaling.pack(x.view()));
        let labels: Vec<_> = memberships.rows().into_iter().map(strongest).collect();
        let margin = |row: usize| {
            let others = memberships
                .row(row)
                .into_iter()
                .enumerate()
                .filter(|&(cluster, _)| cluster != labels[row]);
            memberships[[row, labels[row]]] - others.fold(0.0, |second, (_, u)| u.max(second))
        };
        let widths = silhouettes(&tiles, &labels, self.count());
        let sum = |term: &dyn Fn(usize) -> f64| {
            (0..labels.len()).map(|row| margin(row) * term(row)).sum::<f64>()
        };
        Ok(Some(sum(&|row| widths[row]) / sum(&|_| 1.0)).filter(|mean| mean.is_finite()))
    }
}

/// Returns each row's `Σ u²`, `-Σ u ln u` and `Σ u² D`, and replaces `u` by `u^m / Σ u^m`.
fn indices_and_shares(memberships: &mut [Strip], distances: &[Strip], m: f64) -> [Strip; 3] {
    let mut indices = [Strip::ZERO; 3];
    vectorized!(simd => for group in 0..GROUPS {
        let [mut squares, mut entropy, mut scatter, mut largest, mut total] = [Lanes::splat(simd, 0.0); 5];
        for (u, distance) in memberships.iter().zip(distances) {
            let u = u.load(simd, group);
            squares += u * u;
            entropy += u * u.max(Lanes::splat(simd, 1e-300)).log2() * -std::f64::consts::LN_2;
            scatter += u * u * distance.load(simd, group);
            largest = largest.max(u);
        }
        for (index, sum) in indices.iter_mut().zip([squares, entropy, scatter]) {
            index.store(group, sum);
        }
        for u in &mut *memberships {
            let weight = power(u.load(simd, group) / largest, m);
            u.store(group, weight);
            total += weight;
        }
        for u in &mut *memberships {
            u.store(group, u.load(simd, group) / total);
        }
    });
    indices
}

/// How rows are rebuilt from their shares in the clusters.
enum Rebuilder {
    /// The centres, one column after another, and no constants.
    Centers(Vec<f64>, Vec<f64>),
    Lines(Residuals),
}

impl Rebuilder {
    fn new(prototypes: &Prototypes) -> Self {
        let Prototypes { centers, width, .. } = prototypes;
        if let Shape::Lines { slopes } = &prototypes.shape {
            return Self::Lines(Residuals::new(centers, slopes));
        }
        let by_column = (0..*width).flat_map(|j| centers[j..].iter().step_by(*width).copied());
        Self::Centers(by_column.collect(), vec![0.0; *width])
    }

    fn errors(&self, tile: Tile, shares: &[Strip], scratch: &mut [Strip], errors: &mut [Strip]) {
        match self {
            Self::Centers(centers, zeros) => {
                linear_forms(shares, zeros, centers, errors);
                for (error, column) in errors.iter_mut().zip(tile.columns) {
                    *error = Strip(std::array::from_fn(|row| error[row] - column[row]));
                }
            }
            Self::Lines(residuals) => {
                residuals.signed(tile.columns, scratch);
                errors[tile.columns.len() - 1] = blend(shares, scratch);
            }
        }
    }
}

/// Each row's `(b - a) / max(a, b)`, from its mean distances to its own cluster and to the nearest
/// other; 0 for a row that is alone, and NaN if there is no other cluster.
fn silhouettes(tiles: &Tiles, labels: &[usize], count: usize) -> Vec<f64> {
    /// Rows compared with a tile at a time, so that their distances stay in the fastest cache.
    const BATCH: usize = 16;
    let mut sizes = vec![0.0; count];
    for &label in labels {
        sizes[label] += 1.0;
    }
    let points: Vec<_> = (0..tiles.rows()).flat_map(|row| tiles.row(row)).collect();
    let summarize = |chunk| {
        let (mut distances, mut widths) = ([Strip::ZERO; BATCH], Vec::new());
        for tile in tiles.range(chunk) {
            let mut sums = vec![Strip::ZERO; count];
            for (points, labels) in points.chunks(BATCH * tiles.width()).zip(labels.chunks(BATCH)) {
                squared_distances(tile.columns, points, &mut distances[..labels.len()]);
                vectorized!(simd => for (distance, &label) in distances.iter().zip(labels) {
                    let sum = &mut sums[label];
                    for group in 0..GROUPS {
                        sum.store(group, sum.load(simd, group) + distance.load(simd, group).sqrt());
                    }
                });
            }
            widths.extend(labels[tile.first_row..][..tile.rows].iter().enumerate().map(
                |(row, &label)| {
                    let others =
                        (0..count).filter(|&cluster| cluster != label && sizes[cluster] > 0.0);
                    let b = others
                        .map(|cluster| sums[cluster][row] / sizes[cluster])
                        .fold(f64::INFINITY, f64::min);
                    let a = sums[label][row] / (sizes[label] - 1.0);
                    if sizes[label] > 1.0 || b.is_infinite() { (b - a) / a.max(b) } else { 0.0 }
                },
            ));
        }
        widths
    };
    reduce(tiles.count(), tiles.cost(tiles.rows()), summarize, |left, right| [left, right].concat())
}
