//! Which of some fitted clusters a valley parts.

use gloaming_kernel::{Strip, Tile, map_rows};
use ndarray::{Array2, ArrayView2};

use super::groups::{Points, are_neighbours, valley};
use super::valley::{MIN_DEPTH, Profile, Valley};
use crate::cmeans::prototypes::Shape;
use crate::variants::regression::Residuals;
use crate::{Clusters, Error};

/// Standard errors that make one valley sure.
const SURE: f64 = 2.0;
/// Standard errors that are enough where three or more clusters must all be parted.
const LIKELY: f64 = 1.5;
/// Clear clusters may have one touching pair for so many of them.
const CLUSTERS_PER_TOUCH: usize = 7;
/// In more columns than this, rows have too little company to show whether they thin out.
const FEW_COLUMNS: usize = 3;

/// The valleys between neighbouring clusters.
pub(super) struct Valleys {
    count: usize,
    min_depth: f64,
    pairs: Vec<([usize; 2], Valley)>,
}

impl Valleys {
    /// Among the rows `x`, whose tied values are spread out in `smooth`.
    pub(super) fn new(
        clusters: &Clusters,
        x: ArrayView2<f64>,
        smooth: ArrayView2<f64>,
    ) -> Result<Self, Error> {
        let count = clusters.count();
        let points = Points::new(smooth, &clusters.saved.scaling);
        let groups = points.groups(&clusters.labels(x)?, count);
        // The more cells one cloud is cut into, the more each holds just the rows that lean its way.
        let for_count = 1.0 - (1.0 - MIN_DEPTH) * (3.0 / count.max(3) as f64).powf(0.25);
        let all = (0..count).flat_map(|j| (0..j).map(move |i| [i, j]));
        let Some(scores) = scores(clusters, smooth)? else {
            let between = |ends: [usize; 2]| {
                let pair = ends.map(|cluster| &groups[cluster]);
                let others =
                    (0..count).filter(|other| !ends.contains(other)).map(|other| &groups[other]);
                are_neighbours(pair, others.clone()).then(|| (ends, valley(&points, pair, others)))
            };
            let min_depth = if points.width > FEW_COLUMNS { for_count } else { MIN_DEPTH };
            return Ok(Self { count, min_depth, pairs: all.filter_map(between).collect() });
        };

        let position = |a: f64, b: f64| match clusters.saved.shape {
            // Where lines cross, every row is on both.
            Shape::Lines { .. } if a == b => 0.5,
            Shape::Lines { .. } => (a / (a - b)).clamp(-10.0, 10.0),
            _ => a - b,
        };
        let between = |[i, j]: [usize; 2]| {
            let side = |cluster: usize| {
                groups[cluster]
                    .rows
                    .iter()
                    .map(|&row| position(scores[[row, i]], scores[[row, j]]))
                    .collect()
            };
            (
                [i, j],
                Profile::new([side(i), side(j)]).map_or(Valley::NONE, |profile| profile.valley()),
            )
        };
        Ok(Self { count, min_depth: for_count, pairs: all.map(between).collect() })
    }

    pub(super) fn weakest(&self) -> Valley {
        self.pairs.iter().map(|pair| pair.1).reduce(Valley::weaker).unwrap_or(Valley::NONE)
    }

    /// The neighbours that no valley parts.
    pub(super) fn touching(&self) -> Vec<[usize; 2]> {
        let needed = if self.count == 2 { SURE } else { LIKELY };
        self.pairs
            .iter()
            .filter(|pair| !pair.1.reaches(needed) || pair.1.depth < self.min_depth)
            .map(|pair| pair.0)
            .collect()
    }

    /// Two clusters with a ridge between them do not touch: they cut one group in two.
    pub(super) fn are_clear(&self) -> bool {
        self.weakest().depth >= 0.0 && self.touching().len() <= self.count / CLUSTERS_PER_TOUCH
    }

    /// Whether touching pairs link all the clusters into one.
    pub(super) fn are_all_linked(&self) -> bool {
        let mut component: Vec<_> = (0..self.count).collect();
        for [i, j] in self.touching() {
            let [kept, lost] = [component[i], component[j]];
            component.iter_mut().filter(|name| **name == lost).for_each(|name| *name = kept);
        }
        component.iter().all(|&name| name == component[0])
    }
}

/// Lines and ellipsoids may cross, so their rows are placed by signed residuals, or by the clusters' own
/// distances. Other clusters have no such scores.
fn scores(clusters: &Clusters, x: ArrayView2<f64>) -> Result<Option<Array2<f64>>, Error> {
    let saved = &clusters.saved;
    Ok(match &saved.shape {
        Shape::Lines { slopes } => {
            let residuals = Residuals::new(&saved.prototypes().centers, slopes);
            let signed = |tile: Tile, out: &mut [Strip], _: &mut [Strip]| {
                residuals.signed(tile.columns, out);
                0
            };
            Some(map_rows(x, &saved.scaling, clusters.count(), 0, signed).0)
        }
        Shape::Ellipsoids { .. } => {
            let copy = |distances: &[Strip], out: &mut [Strip], _: &mut [Strip]| {
                out.copy_from_slice(distances);
            };
            Some(clusters.map_distances(x, false, [clusters.count(), 0], &copy)?)
        }
        Shape::Round | Shape::Kernels { .. } => None,
    })
}
