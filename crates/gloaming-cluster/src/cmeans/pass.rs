//! One pass over the rows: distances, weights, and sums of them. A variant supplies the first two.

use gloaming_kernel::{Centers, GROUPS, Lanes, Strip, Tile, reduce, vectorized};
use ndarray::Array2;

use super::membership::fcm_weights;
use super::prototypes::Prototypes;
use super::rows::Rows;

/// A squared distance that is rounding error. A cluster of equal rows gets this size, and not 0.
pub(crate) const SMALLEST_DISTANCE: f64 = 1e-20;

/// Prototypes, prepared for the squared distances of a whole pass.
pub(crate) trait Metric: Sync {
    /// The number of clusters.
    fn count(&self) -> usize;

    /// Sets the squared distances from a tile's rows to each cluster.
    fn measure(&self, columns: &[Strip], out: &mut [Strip], scratch: &mut [Strip]);

    /// The scratch strips that [`measure`](Self::measure) needs.
    fn scratch(&self) -> usize {
        0
    }

    /// As many Euclidean distances as take the same time.
    fn effort(&self) -> usize {
        self.count()
    }

    /// Leaves out any ceiling, under which all distant rows are equally far.
    fn measure_plainly(&self, columns: &[Strip], out: &mut [Strip], scratch: &mut [Strip]) {
        self.measure(columns, out, scratch);
    }

    /// Multiplies weights by the slope of the distance, from what `measure` left in its scratch.
    fn apply_slopes(&self, _scratch: &[Strip], _weights: &mut [Strip]) {}
}

pub(crate) struct Euclidean<'a> {
    count: usize,
    centers: Centers<'a>,
}

impl<'a> Euclidean<'a> {
    pub(crate) fn new(prototypes: &'a Prototypes) -> Self {
        let centers = Centers::new(&prototypes.centers, prototypes.width);
        Self { count: prototypes.count(), centers }
    }
}

impl Metric for Euclidean<'_> {
    fn count(&self) -> usize {
        self.count
    }

    fn measure(&self, columns: &[Strip], out: &mut [Strip], _: &mut [Strip]) {
        self.centers.distances(columns, out);
    }
}

/// How much each row pulls on each centre.
pub(crate) trait Weights: Sync {
    /// Fills every band of `strips` with weights, from the squared distances in the first. Returns
    /// each row's `Σ u^m D`, where that comes free.
    fn weigh(&self, strips: &mut [Strip], scratch: &mut [Strip]) -> Strip;

    /// The weights that each cluster has for a row: one, or pairs of a lower and an upper one.
    fn bands(&self) -> usize {
        1
    }

    /// The scratch strips that [`weigh`](Self::weigh) needs for each cluster.
    fn scratch(&self) -> usize {
        0
    }
}

/// The weights `u^m`, for this m.
pub(crate) struct Powers(pub f64);

impl Weights for Powers {
    fn weigh(&self, strips: &mut [Strip], _: &mut [Strip]) -> Strip {
        fcm_weights(strips, self.0)
    }
}

/// One pass over the rows, as far as their weights.
pub(crate) struct Pass<'a> {
    pub rows: &'a Rows,
    pub metric: &'a dyn Metric,
    pub weights: &'a dyn Weights,
}

impl Pass<'_> {
    /// The total of sums to which `add` adds from each tile, its weights and the metric's scratch;
    /// and the objective.
    pub(crate) fn sum<S>(
        &self,
        start: impl Fn() -> S + Sync,
        add: impl Fn(&mut S, Tile, &mut [Strip], &mut [Strip]) + Sync,
        finish: impl Fn(S) -> Array2<f64> + Sync,
    ) -> (Array2<f64>, f64) {
        let Self { rows, metric, weights } = *self;
        let count = metric.count();
        let bands = weights.bands();
        let summarize = |chunk| {
            let mut strips =
                vec![Strip::ZERO; (bands + weights.scratch()) * count + metric.scratch()];
            let (weighed, rest) = strips.split_at_mut(bands * count);
            let (scratch, spare) = rest.split_at_mut(metric.scratch());
            let (mut sums, mut objective) = (start(), 0.0);
            for tile in rows.tiles.range(chunk) {
                metric.measure(tile.columns, &mut weighed[..count], scratch);
                let mut parts = [weights.weigh(weighed, spare)];
                rows.discount(tile, weighed);
                rows.discount(tile, &mut parts);
                add(&mut sums, tile, weighed, scratch);
                objective += parts[0].sum();
            }
            (finish(sums), objective)
        };
        let cost = rows.tiles.cost(bands * metric.effort());
        reduce(rows.tiles.count(), cost, summarize, |left, right| {
            (left.0 + right.0, left.1 + right.1)
        })
    }
}

/// Each cluster's mean squared distance, `Σ u^m D / Σ u^m`.
pub(crate) fn mean_distances(rows: &Rows, metric: &dyn Metric, m: f64) -> Vec<f64> {
    let (sums, _) = Pass { rows, metric, weights: &Powers(m) }.sum(
        || (vec![Strip::ZERO; metric.count()], vec![[Strip::ZERO; 2]; metric.count()]),
        |(distances, sums), tile, weights, scratch| {
            metric.measure(tile.columns, distances, scratch);
            vectorized!(simd => for ((w, d), [total, moment]) in weights.iter().zip(&*distances).zip(sums) {
                *total += w;
                for group in 0..GROUPS {
                    let sum = w.load(simd, group).mul_add(d.load(simd, group), moment.load(simd, group));
                    moment.store(group, sum);
                }
            });
        },
        |(_, sums)| Array2::from_shape_fn((sums.len(), 2), |(cluster, sum)| sums[cluster][sum].sum()),
    );
    let mean = |cluster| sums[[cluster, 1]] / sums[[cluster, 0]].max(f64::MIN_POSITIVE);
    (0..metric.count()).map(|cluster| mean(cluster).max(SMALLEST_DISTANCE)).collect()
}

/// One weight for each of `count` clusters: that of type-1, or the middle of an interval.
pub(crate) fn midpoints(bands: &mut [Strip], count: usize) -> &mut [Strip] {
    let (lower, upper) = bands.split_at_mut(count);
    vectorized!(simd => for (lower, upper) in lower.iter_mut().zip(&*upper) {
        for group in 0..GROUPS {
            lower.store(group, (lower.load(simd, group) + upper.load(simd, group)) * 0.5);
        }
    });
    lower
}

/// The position of each row's smallest distance; the first, in a tie.
pub(crate) fn nearest_cluster(distances: &[Strip]) -> Strip {
    let mut labels = Strip::ZERO;
    vectorized!(simd => for group in 0..GROUPS {
        let (mut nearest, mut label) = (distances[0].load(simd, group), Lanes::splat(simd, 0.0));
        for (cluster, distance) in distances.iter().enumerate().skip(1) {
            let distance = distance.load(simd, group);
            label = nearest.at_most(distance).select(label, Lanes::splat(simd, cluster as f64));
            nearest = nearest.min(distance);
        }
        labels.store(group, label);
    });
    labels
}
