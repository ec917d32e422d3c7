//! The data as the search for breaks sees them: phases and covariates are columns of one design.
//!
//! Without subjects or covariates, each size is one point. Its mean `v` and its row of the design
//! are multiplied by the root of its count, after which least squares on the points equals least
//! squares on the rows. Otherwise each row is a point.

use std::ops::Range;

use gloaming_kernel::vectorized;
use ndarray::aview1;

use super::places::Places;
use super::search::Knot;
use super::series::{Basis, Series, hinge};
use crate::curve::Covariate;
use crate::sample::{Sample, mean};
use crate::units::Units;
use crate::{Curve, Hinge};

pub(super) struct Points<'a> {
    pub places: Places,
    pub u: Series,
    /// The root of each point's count of rows.
    pub root: Series,
    pub response: Series,
    /// Which points share an error, if each is a row.
    pub units: Option<&'a Units>,
    root_u: Series,
    mean_v: f64,
    /// Each with the mean that it is measured from.
    covariates: Vec<(Series, f64)>,
    /// A sum of squares below this comes from rounding or merging alone.
    exact: f64,
}

impl<'a> Points<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        let places = Places::new(sample);
        let mean_v = mean(&sample.v);
        let by_row = sample.has_subjects || sample.covariates() > 0;
        let sizes = || places.rows_before.windows(2).map(|ends| ends[0]..ends[1]);
        let [u, root, response]: [Series; 3] = if by_row {
            [
                sample.u.iter().map(|u| u - places.origin).collect(),
                sample.u.iter().map(|_| 1.0).collect(),
                sample.v.iter().map(|v| v - mean_v).collect(),
            ]
        } else {
            let root = |rows: Range<usize>| (rows.len() as f64).sqrt();
            let sum = |rows: Range<usize>| rows.map(|row| sample.v[row] - mean_v).sum::<f64>();
            [
                places.u.iter().copied().collect(),
                sizes().map(root).collect(),
                sizes().map(|rows| sum(rows.clone()) / root(rows)).collect(),
            ]
        };
        // A sharp break is blurred within the one merged size that holds it.
        let blur = |rows: Range<usize>| {
            rows.len() as f64 * (sample.u[rows.end - 1] - sample.u[rows.start]).powi(2)
        };
        let squared_slope = sample.v.var(0.0) / sample.u.var(0.0);
        let rounding = 1e-20 * response.dot(&response) + 1e-28 * sample.v.dot(&sample.v);
        Self {
            root_u: u.values().iter().zip(root.values()).map(|(u, root)| u * root).collect(),
            exact: rounding + squared_slope * sizes().map(blur).fold(0.0, f64::max),
            units: by_row.then_some(&sample.units),
            covariates: sample.w.columns().into_iter().map(Series::centred).collect(),
            places,
            u,
            root,
            response,
            mean_v,
        }
    }

    /// How many independent errors there are.
    pub(super) fn unit_count(&self) -> usize {
        self.units.map_or(self.places.u.len(), Units::count)
    }

    pub(super) fn parameters(&self, breaks: usize) -> usize {
        2 + 3 * breaks + self.covariates.len()
    }

    pub(super) fn fits_exactly(&self, knots: &[Knot]) -> bool {
        let residuals = self.basis(knots, true).residual(self.response.clone());
        residuals.dot(&residuals) <= self.exact
    }

    pub(super) fn hinge(&self, knot: Knot) -> Series {
        let mut strips = Vec::with_capacity(self.u.0.len());
        vectorized!(simd => for (u, root) in self.u.0.iter().zip(&self.root.0) {
            strips.push(hinge(simd, u, root, knot.at, knot.width));
        });
        Series(strips)
    }

    /// The line, each knot's hinge, each covariate and, if they are `movable`, small moves of the knots.
    fn columns(&self, knots: &[Knot], movable: bool) -> Vec<Series> {
        let mut columns = vec![self.root.clone(), self.root_u.clone()];
        columns.extend(knots.iter().map(|&knot| self.hinge(knot)));
        columns.extend(self.covariates.iter().map(|covariate| covariate.0.clone()));
        for &Knot { at, width, .. } in knots.iter().filter(|_| movable) {
            let points = self.u.values().iter().zip(self.root.values());
            columns.push(
                points.map(|(&u, root)| root * Hinge { at, width, change: 1.0 }.rise(u)).collect(),
            );
        }
        columns
    }

    pub(super) fn basis(&self, knots: &[Knot], movable: bool) -> Basis {
        Basis::new(self.columns(knots, movable))
    }

    /// Each covariate, with the series whose product with any other gives its coefficient there.
    pub(super) fn covariate_duals(&self, knots: &[Knot], movable: bool) -> Vec<(&Series, Series)> {
        let with_dual = |index: usize| {
            (
                &self.covariates[index].0,
                dual(&self.columns(knots, movable), 2 + knots.len() + index),
            )
        };
        (0..self.covariates.len()).map(with_dual).collect()
    }

    /// The least-squares slope on `u`, over the rows of some sizes, of what a series stands for.
    pub(super) fn slope_over(&self, sizes: Range<usize>) -> impl Fn(&Series) -> f64 {
        let [start, end] = [sizes.start, sizes.end]
            .map(|size| if self.units.is_some() { self.places.rows_before[size] } else { size });
        let dot = move |a: &Series, b: &Series| {
            aview1(&a.values()[start..end]).dot(&aview1(&b.values()[start..end]))
        };
        let total = dot(&self.root, &self.root);
        let sum = dot(&self.root, &self.root_u);
        let scatter = dot(&self.root_u, &self.root_u) - sum * sum / total;
        move |series| (dot(&self.root_u, series) - sum / total * dot(&self.root, series)) / scatter
    }

    /// The least-squares curve with these knots.
    pub(super) fn curve(&self, knots: &[Knot]) -> (Curve, Vec<Covariate>) {
        let columns = self.columns(knots, false);
        let coefficient = |index| dual(&columns, index).dot(&self.response);
        let origin = self.places.origin;
        let hinge = |(knot, index): (&Knot, _)| Hinge {
            at: origin + knot.at,
            width: knot.width,
            change: coefficient(index),
        };
        let hinges = knots.iter().zip(2..).map(hinge).collect();
        let covariates = (self.covariates.iter().zip(2 + knots.len()..))
            .map(|(&(_, origin), index)| Covariate { origin, exponent: coefficient(index) });
        let level = self.mean_v + coefficient(0);
        (Curve::Phases { origin, level, slope: coefficient(1), hinges }, covariates.collect())
    }
}

/// A column's coefficient is that of its part outside all the others; 0 if it has none.
fn dual(columns: &[Series], index: usize) -> Series {
    let others = Basis::new(columns[..index].iter().chain(&columns[index + 1..]).cloned());
    let mut dual = columns[index].zeros();
    if let Some(part) = others.direction(columns[index].clone()) {
        dual.add_scaled(part.dot(&columns[index]).recip(), &part);
    }
    dual
}
