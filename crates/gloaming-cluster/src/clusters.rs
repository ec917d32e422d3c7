//! Fitted clusters, of any method.

mod assign;
mod saved;

use ndarray::{Array1, Array2, ArrayView1, Axis};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(crate) use self::assign::{Sharing, cap};
pub(crate) use self::saved::{Saved, matrix};
use crate::cmeans::prototypes::Shape;
use crate::data::Data;
use crate::{Fuzzifier, FuzzifierEstimate, Method, Notice, Search, Separation, Verdict};

/// Fitted clusters, of any method. What only some methods have is an `Option`.
///
/// All that assigns new rows is saved by serde, and checked on load. The notices, the far rows, the
/// search, the separation and the estimate are not.
#[derive(Clone, Debug, PartialEq)]
pub struct Clusters {
    pub(crate) saved: Saved,
    pub(crate) notices: Vec<Notice>,
    pub(crate) estimate: Option<FuzzifierEstimate>,
    pub(crate) search: Option<Search>,
    pub(crate) separation: Option<Separation>,
    pub(crate) far_rows: Vec<usize>,
}

impl Serialize for Clusters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Clusters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        saved.check().map_err(de::Error::custom)?;
        Ok(Self::new(saved))
    }
}

impl Clusters {
    pub(crate) fn new(saved: Saved) -> Self {
        Self {
            saved,
            notices: Vec::new(),
            estimate: None,
            search: None,
            separation: None,
            far_rows: Vec::new(),
        }
    }

    pub(crate) fn set_far_rows(&mut self, data: &Data, rows: &[usize]) {
        self.far_rows = rows.iter().map(|&row| data.origin(row)).collect();
        if !rows.is_empty() {
            self.notices.push(Notice::FarRows { count: rows.len() });
        }
    }

    pub(crate) fn set_separation(&mut self, separation: Separation) {
        self.saved.unclear = match separation.verdict {
            Verdict::NoClearClusters => true,
            Verdict::OtherShape => self.covariances().is_none(),
            _ => false,
        };
        if self.saved.unclear {
            self.notices.push(Notice::NoClearClusters);
        }
        self.separation = Some(separation);
    }

    /// The method that found them.
    pub fn method(&self) -> Method {
        self.saved.method
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.saved.centers.len()
    }

    /// A row for each cluster, in the data's own units. A regression's centre is its weighted mean.
    pub fn centers(&self) -> Array2<f64> {
        matrix(&self.saved.centers)
    }

    /// The left and right ends of each coordinate of the [`centers`](Self::centers), for a method
    /// with bounds other than the regression.
    pub fn center_intervals(&self) -> Option<[Array2<f64>; 2]> {
        self.saved.center_intervals.as_ref().map(|[left, right]| [matrix(left), matrix(right)])
    }

    /// The fuzzifier m that was given, chosen or estimated, for the c-means family.
    pub fn fuzzifier(&self) -> Option<Fuzzifier> {
        self.saved.fuzzifier
    }

    /// The exponent η, for a possibilistic method.
    pub fn typicality_exponent(&self) -> Option<Fuzzifier> {
        self.saved.typicality.as_ref().map(|typicality| typicality.exponent)
    }

    /// The radius, for subtractive and mountain clustering.
    pub fn radius(&self) -> Option<f64> {
        self.saved.radius.map(|radius| radius.value)
    }

    /// Each cluster's covariance in the data's units, for Gustafson-Kessel.
    pub fn covariances(&self) -> Option<Vec<Array2<f64>>> {
        let Shape::Ellipsoids { covariances } = &self.saved.shape else { return None };
        let (columns, varying) = (self.saved.scaling.axes().len(), || self.saved.scaling.varying());
        let restore = |scaled: &Vec<f64>| {
            let mut covariance = Array2::zeros((columns, columns));
            let cells = varying().flat_map(|row| varying().map(move |column| (row, column)));
            for (((j, first), (l, second)), value) in cells.zip(scaled) {
                covariance[[j, l]] = value * first.unit * second.unit;
            }
            covariance
        };
        Some(covariances.iter().map(restore).collect())
    }

    /// For a regression, each cluster's intercept, and a row of its slopes on all columns but the
    /// last, in the data's units.
    pub fn lines(&self) -> Option<(Array1<f64>, Array2<f64>)> {
        let Shape::Lines { slopes: scaled } = &self.saved.shape else { return None };
        let (target, inputs) = self.saved.scaling.axes().split_last()?;
        let mut slopes = Array2::zeros((self.count(), inputs.len()));
        for (mut row, scaled) in slopes.rows_mut().into_iter().zip(scaled) {
            for ((column, axis), slope) in self.saved.scaling.varying().zip(scaled) {
                row[column] = slope * (target.unit / axis.unit);
            }
        }
        let centers = self.centers();
        let (x, y) = centers.view().split_at(Axis(1), inputs.len());
        Some((&y.column(0) - (&x * &slopes).sum_axis(Axis(1)), slopes))
    }

    /// For a kernel method, the kernels' deviations in scaled units, and a row of each cluster's
    /// weights for them.
    pub fn kernels(&self) -> Option<(&[f64], Array2<f64>)> {
        let Shape::Kernels { widths, weights } = &self.saved.shape else { return None };
        Some((widths, matrix(weights)))
    }

    /// The iterations that the winning run took, after any start by fuzzy c-means; 0 for a method
    /// that does not iterate.
    pub fn iterations(&self) -> usize {
        self.saved.iterations
    }

    /// Whether the centres had stopped moving.
    pub fn converged(&self) -> bool {
        self.saved.converged
    }

    /// What the fit has to tell.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The evidence for the number of clusters, if it was searched for.
    pub fn search(&self) -> Option<&Search> {
        self.search.as_ref()
    }

    /// How far valleys part the clusters, if their number was searched for or they were
    /// [judged](crate::ClusterSettings::fit_and_judge).
    pub fn separation(&self) -> Option<&Separation> {
        self.separation.as_ref()
    }

    /// Whether the [`Verdict`] was that the rows have no clear clusters of this method's shape. This is saved.
    pub fn is_unclear(&self) -> bool {
        self.saved.unclear
    }

    /// The rows that lay so far from the rest that they played no part in the fit, ascending.
    pub fn far_rows(&self) -> &[usize] {
        &self.far_rows
    }

    /// The working of the histogram estimator, if it chose the fuzzifier.
    pub fn estimate(&self) -> Option<&FuzzifierEstimate> {
        self.estimate.as_ref()
    }
}

/// The position of the largest of one row's memberships; the first, in a tie.
pub fn strongest(memberships: ArrayView1<f64>) -> usize {
    let better = |best: usize, i| if memberships[i] > memberships[best] { i } else { best };
    (1..memberships.len()).fold(0, better)
}
