//! What a test for a break takes as given, as columns that are made a strip at a time.

use gloaming_kernel::{Lanes, Strip, vectorized};
use gloaming_solve::pseudo_inverse;
use ndarray::{Array1, Array2};

use super::search::Knot;
use super::series::{Series, hinge, products};
use crate::Error;
use crate::units::add_scaled;

/// The curve that a break is tested against.
#[derive(Clone)]
pub(super) enum Null {
    Line,
    /// A quadratic.
    Curve,
    /// Phases, whose knots may move a little.
    Knots(Vec<Knot>),
}

/// The columns 1, `t`, the covariates, and then `t²` or each knot's hinge and its derivative.
#[derive(Clone, Copy)]
pub(super) struct Design<'a> {
    pub null: &'a Null,
    /// Zero where the series are padded.
    pub ones: &'a Series,
    /// What is taken for the logarithm of size.
    pub t: &'a Series,
    pub covariates: &'a [Series],
    /// A tiny part of the range of `t`, for derivatives.
    pub nudge: f64,
}

impl Design<'_> {
    pub(super) fn width(self) -> usize {
        let bends = match self.null {
            Null::Line => 0,
            Null::Curve => 1,
            Null::Knots(knots) => 2 * knots.len(),
        };
        2 + self.covariates.len() + bends
    }

    /// Gives `visit` the position of each strip of rows, and its columns.
    pub(super) fn for_each_strip(self, mut visit: impl FnMut(usize, &[Strip])) {
        let mut columns = Vec::with_capacity(self.width());
        for (index, (ones, t)) in self.ones.0.iter().zip(&self.t.0).enumerate() {
            columns.clear();
            columns.extend([*ones, *t]);
            columns.extend(self.covariates.iter().map(|covariate| covariate.0[index]));
            match self.null {
                Null::Line => {}
                Null::Curve => columns.push(Strip(t.0.map(|t| t * t))),
                Null::Knots(knots) => vectorized!(simd => for knot in knots {
                    let at = hinge(simd, t, ones, knot.at, knot.width);
                    let mut rise = hinge(simd, t, ones, knot.at - self.nudge, knot.width);
                    for (rise, at) in rise.iter_mut().zip(at.iter()) {
                        *rise = (*rise - at) * self.nudge.recip();
                    }
                    columns.extend([at, rise]);
                }),
            }
            visit(index, &columns);
        }
    }

    /// The least-squares coefficients of a response, and `(XᵀX)⁻¹`.
    pub(super) fn fit(self, response: &Series) -> Result<(Array1<f64>, Array2<f64>), Error> {
        let width = self.width();
        let mut sums = Array2::<f64>::zeros((width, width + 1));
        self.for_each_strip(|index, columns| {
            vectorized!(simd => for (i, first) in columns.iter().enumerate() {
                for (j, second) in columns.iter().chain([&response.0[index]]).enumerate().skip(i) {
                    sums[[i, j]] += Lanes::sum(products(simd, first, second));
                }
            });
        });
        let gram = Array2::from_shape_fn((width, width), |(i, j)| sums[[i.min(j), i.max(j)]]);
        let inverse = pseudo_inverse(gram.view())?;
        Ok((inverse.dot(&sums.column(width)), inverse))
    }

    /// The slope of the fitted curve at each row of a strip.
    pub(super) fn slopes(self, coefficients: &Array1<f64>, columns: &[Strip]) -> Strip {
        let first_bend = 2 + self.covariates.len();
        let mut slopes = Strip::ZERO;
        let mut add = |factor, column: &Strip| add_scaled(&mut slopes.0, factor, &column.0);
        add(coefficients[1], &columns[0]);
        if let Null::Curve = self.null {
            add(2.0 * coefficients[first_bend], &columns[1]);
        } else {
            (first_bend..columns.len())
                .step_by(2)
                .for_each(|j| add(coefficients[j], &columns[j + 1]));
        }
        slopes
    }
}

/// A strip of the response, less its fit.
pub(super) fn residuals(response: &Strip, coefficients: &Array1<f64>, columns: &[Strip]) -> Strip {
    let mut rest = *response;
    for (column, coefficient) in columns.iter().zip(coefficients) {
        add_scaled(&mut rest.0, -coefficient, &column.0);
    }
    rest
}
