//! New rows' clusters and degrees.

use gloaming_kernel::{GROUPS, Lanes, Strip, Tile, check, gaussian_shares, map_rows, vectorized};
use ndarray::{Array2, ArrayView2, Axis};

use super::Saved;
use crate::cmeans::membership::memberships;
use crate::cmeans::pass::{midpoints, nearest_cluster};
use crate::fuzzifier::Plane;
use crate::peaks::sharpness;
use crate::variants::interval::membership_bounds;
use crate::variants::metric;
use crate::{Clusters, Error, Fuzzifier};

/// How memberships follow from squared distances.
pub(crate) enum Sharing {
    Ratios(f64),
    Bounds(Vec<Plane>),
    Gaussian(f64),
}

impl Sharing {
    pub(crate) fn new(saved: &Saved) -> Result<Self, Error> {
        Ok(match (saved.fuzzifier, saved.radius) {
            (Some(Fuzzifier::Fixed(m)), _) => Self::Ratios(m),
            (Some(uncertain), _) => Self::Bounds(uncertain.planes()),
            (_, Some(radius)) => Self::Gaussian(sharpness(radius.scaled(&saved.scaling)?)),
            (None, None) => {
                return Err(Error::Missing { what: "a fuzzifier", method: saved.method });
            }
        })
    }

    /// The scratch strips that [`share`](Self::share) needs for each cluster.
    pub(crate) fn scratch(&self) -> usize {
        if let Self::Bounds(_) = self { 4 } else { 0 }
    }

    /// Replaces squared distances by memberships.
    pub(crate) fn share(&self, strips: &mut [Strip], scratch: &mut [Strip]) {
        match self {
            Self::Ratios(m) => memberships(strips, *m),
            Self::Gaussian(k) => _ = gaussian_shares(strips, *k),
            Self::Bounds(planes) => {
                let (bounds, scratch) = scratch.split_at_mut(2 * strips.len());
                membership_bounds(strips, planes, bounds, scratch);
                strips.copy_from_slice(midpoints(bounds, strips.len()));
            }
        }
    }
}

impl Clusters {
    /// The degree to which each row belongs to each cluster. A row's degrees sum to 1. For a method
    /// with bounds, they are the middle of those.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or a value that is not finite.
    pub fn memberships(&self, x: ArrayView2<f64>) -> Result<Array2<f64>, Error> {
        let (sharing, count) = (Sharing::new(&self.saved)?, self.count());
        self.map_distances(
            x,
            true,
            [count, sharing.scratch() * count],
            &|distances, out, scratch| {
                out.copy_from_slice(distances);
                sharing.share(out, scratch);
            },
        )
    }

    /// The lower and upper memberships, for a method that [has bounds](crate::Method::has_bounds).
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn membership_bounds(&self, x: ArrayView2<f64>) -> Result<Option<[Array2<f64>; 2]>, Error> {
        let Sharing::Bounds(planes) = Sharing::new(&self.saved)? else { return Ok(None) };
        let both =
            self.map_distances(x, true, [2 * self.count(); 2], &|distances, out, scratch| {
                membership_bounds(distances, &planes, out, scratch);
            })?;
        let (lower, upper) = both.view().split_at(Axis(1), self.count());
        Ok(Some([lower.to_owned(), upper.to_owned()]))
    }

    /// How typical each row is of each cluster, from 0 to 1, for a
    /// [possibilistic](crate::Method::is_possibilistic) method. An outlier is typical of none.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn typicalities(&self, x: ArrayView2<f64>) -> Result<Option<Array2<f64>>, Error> {
        let Some(typicality) = &self.saved.typicality else { return Ok(None) };
        let degrees = self.map_distances(x, true, [self.count(), 0], &|distances, out, _| {
            out.copy_from_slice(distances);
            typicality.degrees(out);
        });
        degrees.map(Some)
    }

    /// The nearest cluster to each row, counted from 0.
    ///
    /// # Errors
    /// As [`memberships`](Self::memberships).
    pub fn labels(&self, x: ArrayView2<f64>) -> Result<Vec<usize>, Error> {
        let nearest = |distances: &[Strip], out: &mut [Strip], _: &mut [Strip]| {
            out[0] = nearest_cluster(distances);
        };
        let labels = self.map_distances(x, false, [1, 0], &nearest)?;
        Ok(labels.iter().map(|&label| label as usize).collect())
    }

    pub(crate) fn check_rows(&self, x: ArrayView2<f64>) -> Result<(), Error> {
        check::count("columns", self.saved.scaling.axes().len(), x.ncols())?;
        Ok(check::values(x)?)
    }

    /// What `compute(distances, outputs, scratch)` makes of each row's squared distances.
    pub(crate) fn map_distances(
        &self,
        x: ArrayView2<f64>,
        through_kernels: bool,
        [outputs, scratch]: [usize; 2],
        compute: &Compute,
    ) -> Result<Array2<f64>, Error> {
        self.check_rows(x)?;
        let prototypes = self.saved.prototypes();
        let metric = metric(&prototypes)?;
        let of_tile = |tile: Tile, out: &mut [Strip], strips: &mut [Strip]| {
            let (distances, rest) = strips.split_at_mut(metric.count());
            let (for_metric, scratch) = rest.split_at_mut(metric.scratch());
            if through_kernels {
                metric.measure(tile.columns, distances, for_metric);
            } else {
                metric.measure_plainly(tile.columns, distances, for_metric);
            }
            cap(distances);
            compute(distances, out, scratch);
            0
        };
        let strips = metric.count() + metric.scratch() + scratch;
        Ok(map_rows(x, &self.saved.scaling, outputs, strips, of_tile).0)
    }
}

type Compute<'a> = dyn Fn(&[Strip], &mut [Strip], &mut [Strip]) + Sync + 'a;

/// A row so far out that its distances overflow, or come to NaN, is equally far from all clusters.
pub(crate) fn cap(distances: &mut [Strip]) {
    vectorized!(simd => for strip in distances {
        let furthest = Lanes::splat(simd, f64::MAX);
        for group in 0..GROUPS {
            let distance = strip.load(simd, group);
            strip.store(group, distance.at_most(furthest).select(distance, furthest));
        }
    });
}
