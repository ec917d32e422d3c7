//! The saved form of clusters, and its checks.

use gloaming_kernel::{Scaling, check};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::cmeans::prototypes::{Prototypes, Shape};
use crate::peaks::Radius;
use crate::variants::typicality::Typicality;
use crate::variants::{Geometry, TypicalityUse};
use crate::{Error, Fuzzifier, Method};

/// Centres are in the data's units; shapes and typicalities are in scaled ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Saved {
    pub method: Method,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuzzifier: Option<Fuzzifier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<Radius>,
    pub scaling: Scaling,
    pub centers: Vec<Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub center_intervals: Option<[Vec<Vec<f64>>; 2]>,
    #[serde(default, skip_serializing_if = "Shape::is_round")]
    pub shape: Shape,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub typicality: Option<Typicality>,
    pub iterations: usize,
    pub converged: bool,
    /// Whether the rows were judged to have no clear clusters.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unclear: bool,
}

pub(crate) fn matrix(rows: &[Vec<f64>]) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), rows.first().map_or(0, Vec::len)), |(i, j)| rows[i][j])
}

impl Saved {
    pub(crate) fn prototypes(&self) -> Prototypes {
        let centers = self.scaling.apply(matrix(&self.centers).view());
        let round = Prototypes::round(centers, self.scaling.varying().count());
        Prototypes { shape: self.shape.clone(), ..round }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.check_parts()?;
        let (method, columns) = (self.method, self.scaling.axes().len());
        let count = check::at_least_one("the number of centres", self.centers.len())?;
        let width =
            check::at_least_one("the number of varying columns", self.scaling.varying().count())?;
        let table = |what, rows: &[Vec<f64>], length| {
            check::count("clusters", count, rows.len())?;
            rows.iter().try_for_each(|row| check::count(what, length, row.len()))?;
            check::values(matrix(rows).view())
        };
        for points in self.center_intervals.iter().flatten().chain([&self.centers]) {
            table("coordinates in a centre", points, columns)?;
        }

        let exponent = |exponent: Fuzzifier, name| {
            let expected = exponent.suited_to(method, name)?.values().len();
            Ok::<_, Error>(check::count(
                "values in an exponent",
                expected,
                exponent.values().len(),
            )?)
        };
        self.fuzzifier.map(|m| exponent(m, "fuzzifier")).transpose()?;
        self.radius.map(|radius| radius.scaled(&self.scaling)).transpose()?;
        if let Some(Typicality { exponent: eta, weight, scales, .. }) = &self.typicality {
            exponent(*eta, "typicality_exponent")?;
            check::parameter("the typicality weight", *weight, "0 or more", *weight >= 0.0)?;
            check::count("typicality scales", count, scales.len())?;
            scales
                .iter()
                .try_for_each(|&scale| check::positive("a typicality scale", scale).map(drop))?;
        }

        match &self.shape {
            Shape::Round => {}
            Shape::Ellipsoids { covariances } => {
                table("entries in a covariance", covariances, width * width)?;
            }
            Shape::Lines { .. } if self.scaling.constant().any(|j| j + 1 == columns) => {
                return Err(Error::ConstantTarget);
            }
            Shape::Lines { slopes } => table("slopes", slopes, width - 1)?,
            Shape::Kernels { widths, weights } => {
                table("kernel weights", weights, widths.len())?;
                for &width in widths {
                    let holds = (1e-50..=1e50).contains(&width);
                    check::parameter("a kernel's width", width, "from 1e-50 to 1e50", holds)?;
                }
                for omega in weights {
                    let total: f64 = omega.iter().map(|weight| weight.abs()).sum();
                    let holds =
                        (total - 1.0).abs() < 1e-6 && omega.iter().all(|&weight| weight >= 0.0);
                    check::parameter(
                        "the sum of kernel weights",
                        total,
                        "1, with none negative",
                        holds,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Each part must be there just if the method has it.
    fn check_parts(&self) -> Result<(), Error> {
        let (method, shape) = (self.method, &self.shape);
        let shared = self.typicality.as_ref().is_some_and(|typicality| typicality.shared);
        let parts = [
            ("a fuzzifier", self.fuzzifier.is_some(), method.is_c_means()),
            ("a radius", self.radius.is_some(), !method.is_c_means()),
            (
                "an interval of centres",
                self.center_intervals.is_some(),
                method.has_bounds() && !method.is_regression(),
            ),
            ("typicality", self.typicality.is_some(), method.is_possibilistic()),
            (
                "shared typicality",
                shared,
                method.recipe().typicality == Some(TypicalityUse::Shared),
            ),
            (
                "a shape of ellipsoids",
                matches!(shape, Shape::Ellipsoids { .. }),
                method.recipe().geometry == Geometry::Ellipsoids,
            ),
            ("a shape of kernels", matches!(shape, Shape::Kernels { .. }), method.has_kernels()),
            ("a shape of lines", matches!(shape, Shape::Lines { .. }), method.is_regression()),
        ];
        match parts.into_iter().find(|(_, present, needed)| present != needed) {
            Some((what, true, _)) => Err(Error::Stray { what, method }),
            Some((what, false, _)) => Err(Error::Missing { what, method }),
            None => Ok(()),
        }
    }
}
