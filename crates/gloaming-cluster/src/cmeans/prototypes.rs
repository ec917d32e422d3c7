//! What a fit moves: each cluster's centre, and whatever else its distance depends on.

use serde::{Deserialize, Serialize};

/// What distances are measured in, with a list of parameters for each cluster, in scaled units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Shape {
    #[default]
    Round,
    /// Each covariance matrix is given row after row.
    Ellipsoids { covariances: Vec<Vec<f64>> },
    /// The kernels' deviations σ, and each cluster's weights ω for them.
    Kernels { widths: Vec<f64>, weights: Vec<Vec<f64>> },
    /// Each line passes through its centre, and gives the last column from the others.
    Lines { slopes: Vec<Vec<f64>> },
}

impl Shape {
    pub(crate) fn is_round(&self) -> bool {
        *self == Self::Round
    }

    pub(crate) fn parameters(&self) -> &[Vec<f64>] {
        match self {
            Self::Round => &[],
            Self::Ellipsoids { covariances: all }
            | Self::Kernels { weights: all, .. }
            | Self::Lines { slopes: all } => all,
        }
    }

    pub(crate) fn parameters_mut(&mut self) -> &mut [Vec<f64>] {
        match self {
            Self::Round => &mut [],
            Self::Ellipsoids { covariances: all }
            | Self::Kernels { weights: all, .. }
            | Self::Lines { slopes: all } => all,
        }
    }
}

/// Clusters in scaled units. Every list holds one cluster after another.
#[derive(Clone, Debug)]
pub(crate) struct Prototypes {
    pub width: usize,
    pub centers: Vec<f64>,
    pub shape: Shape,
    /// For each plane of the fuzzifier and each column, the ends of the centre's interval.
    pub ends: Vec<[f64; 2]>,
}

impl Prototypes {
    pub(crate) fn round(centers: Vec<f64>, width: usize) -> Self {
        Self { width, centers, shape: Shape::Round, ends: Vec::new() }
    }

    pub(crate) fn count(&self) -> usize {
        self.centers.len() / self.width
    }

    pub(crate) fn center(&self, cluster: usize) -> &[f64] {
        &self.centers[cluster * self.width..][..self.width]
    }

    /// Gives each centre an interval of no width in each of `planes`.
    pub(crate) fn open_intervals(&mut self, planes: usize) {
        let centers = self.centers.chunks(self.width).flat_map(|center| center.repeat(planes));
        self.ends = centers.map(|v| [v, v]).collect();
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = f64> {
        let shape = self.shape.parameters().iter().flatten();
        self.centers.iter().chain(shape).chain(self.ends.as_flattened()).copied()
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        let shape = self.shape.parameters_mut().iter_mut().flatten();
        self.centers.iter_mut().chain(shape).chain(self.ends.as_flattened_mut())
    }

    pub(crate) fn reorder(&mut self, order: &[usize]) {
        reorder(&mut self.centers, order);
        reorder(self.shape.parameters_mut(), order);
        reorder(&mut self.ends, order);
    }

    /// The two clusters that are closest, and their distance. Lines or ellipsoids that cross at
    /// their centres are apart by their slopes or covariances.
    pub(crate) fn closest_pair(&self) -> Option<(usize, usize, f64)> {
        let shape = |cluster: usize| match &self.shape {
            Shape::Ellipsoids { covariances: all } | Shape::Lines { slopes: all } => {
                &all[cluster][..]
            }
            Shape::Round | Shape::Kernels { .. } => &[],
        };
        let gap = |i, j| {
            let squares =
                squared_gap(self.center(i), self.center(j)) + squared_gap(shape(i), shape(j));
            (i, j, squares.sqrt())
        };
        let pairs = (0..self.count()).flat_map(|j| (0..j).map(move |i| gap(i, j)));
        pairs.min_by(|a, b| a.2.total_cmp(&b.2))
    }
}

pub(crate) fn squared_gap(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

/// Puts equal runs of values, one for each cluster, in a new order.
pub(crate) fn reorder<T: Clone>(values: &mut [T], order: &[usize]) {
    let (old, run) = (values.to_vec(), values.len() / order.len());
    for (place, &cluster) in order.iter().enumerate() {
        values[place * run..][..run].clone_from_slice(&old[cluster * run..][..run]);
    }
}
