//! Fuzzy c-regression (Hathaway and Bezdek 1993): each cluster is a linear model of the last column,
//! its distance is the squared residual, and its update is weighted least squares.

use gloaming_kernel::{GROUPS, Progress, Strip, linear_forms, vectorized};
use gloaming_solve::principal_axes;
use ndarray::{Array1, Array2, Axis};
use rand_chacha::ChaCha8Rng;

use super::interval::fuzzy_weights;
use super::{Beginning, Engine, Formula, Geometry, Recipe, Setup, metric};
use crate::cmeans::driver::{Findings, Run};
use crate::cmeans::moments::{Scatter, update_centers};
use crate::cmeans::pass::{Euclidean, Metric, Pass, Powers};
use crate::cmeans::prototypes::{Prototypes, Shape};
use crate::cmeans::rows::Rows;
use crate::{Error, defaults};

/// A direction in which the standardised inputs have less variance than this gets no slope.
const MIN_VARIANCE: f64 = 1e-12;

pub(crate) const FCRM: Recipe =
    Recipe { geometry: Geometry::Lines, ..Recipe::new(Engine::CMeans(begin)) };
pub(crate) const IT2_FCRM: Recipe = Recipe { exponent_values: 2, ..FCRM };

/// From round clusters, which suit lines that follow one another, and from random lines.
fn begin(setup: &Setup, progress: Progress) -> Result<Beginning, Error> {
    let m = setup.m();
    let formula: Formula = Box::new(|m, rows, before, next| {
        update(&Pass { rows, metric: &*metric(before)?, weights: &*fuzzy_weights(m) }, next)
    });
    let run = if let Some(centers) = &setup.given {
        Run::from(lines_around(setup.rows, centers, m)?)
    } else {
        let mut contest = setup.contest(defaults::REGRESSION_STARTS);
        let round = contest.round(m, progress.between(0.0, 0.5))?.prototypes;
        let type_1 = |rows: &Rows, before: &_, next: &mut _| formula(m.into(), rows, before, next);
        contest.best(&type_1, 1.0, progress.between(0.5, 1.0), |rows, index, rng| match index {
            0 => lines_around(rows, &round, m),
            _ => random_lines(rows, setup.clusters, rng),
        })?
    };
    let run = if setup.settings.method.has_bounds() { Run::from(run.prototypes) } else { run };
    Ok(Beginning { run, formula, typicality: None })
}

/// The linear forms `y - f(x)`.
pub(crate) struct Residuals {
    constants: Vec<f64>,
    coefficients: Vec<f64>,
}

impl Residuals {
    pub(crate) fn new(centers: &[f64], slopes: &[Vec<f64>]) -> Self {
        let coefficients: Vec<_> =
            slopes.iter().flat_map(|a| a.iter().map(|a| -a).chain([1.0])).collect();
        let width = centers.len() / slopes.len();
        let at_center =
            |(v, a): (&[f64], &[f64])| -v.iter().zip(a).map(|(v, a)| v * a).sum::<f64>();
        let constants =
            centers.chunks(width).zip(coefficients.chunks(width)).map(at_center).collect();
        Self { constants, coefficients }
    }

    pub(crate) fn signed(&self, columns: &[Strip], out: &mut [Strip]) {
        linear_forms(columns, &self.constants, &self.coefficients, out);
    }
}

impl Metric for Residuals {
    fn count(&self) -> usize {
        self.constants.len()
    }

    fn effort(&self) -> usize {
        self.coefficients.len()
    }

    fn measure(&self, columns: &[Strip], out: &mut [Strip], _: &mut [Strip]) {
        self.signed(columns, out);
        vectorized!(simd => for strip in out {
            for group in 0..GROUPS {
                let residual = strip.load(simd, group);
                strip.store(group, residual * residual);
            }
        });
    }
}

fn update(pass: &Pass, next: &mut Prototypes) -> Result<Findings, Error> {
    let (scatters, findings) = update_centers(pass, next);
    for Scatter { cluster, covariance, .. } in scatters {
        next.shape.parameters_mut()[cluster] = slopes(&covariance)?;
    }
    Ok(findings)
}

/// The shortest `a` that solves `cov(x, x) a = cov(x, y)`.
fn slopes(covariance: &Array2<f64>) -> Result<Vec<f64>, Error> {
    let inputs = covariance.nrows() - 1;
    let mut slopes = Array1::zeros(inputs);
    if inputs > 0 {
        let (of_inputs, with_target) =
            covariance.view().split_at(Axis(0), inputs).0.split_at(Axis(1), inputs);
        let (variances, axes) = principal_axes(of_inputs)?;
        for (&variance, axis) in variances.iter().zip(axes.rows()) {
            if variance > MIN_VARIANCE * variances[0].max(1.0) {
                slopes.scaled_add(axis.dot(&with_target.column(0)) / variance, &axis);
            }
        }
    }
    Ok(slopes.to_vec())
}

/// A line through the rows around each of some centres.
fn lines_around(rows: &Rows, round: &Prototypes, m: f64) -> Result<Prototypes, Error> {
    let slopes = vec![vec![0.0; round.width - 1]; round.count()];
    let mut lines = Prototypes { shape: Shape::Lines { slopes }, ..round.clone() };
    update(&Pass { rows, metric: &Euclidean::new(round), weights: &Powers(m) }, &mut lines)?;
    Ok(lines)
}

/// Lines through as few random rows as fix them.
fn random_lines(rows: &Rows, count: usize, rng: &mut ChaCha8Rng) -> Result<Prototypes, Error> {
    let width = rows.tiles.width();
    let (mut centers, mut slopes) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let few = rows.sample(width.min(rows.tiles.rows()), rng);
        let line = lines_around(&few, &Prototypes::round(few.tiles.row(0).collect(), width), 2.0)?;
        slopes.extend_from_slice(line.shape.parameters());
        centers.extend(line.centers);
    }
    Ok(Prototypes { shape: Shape::Lines { slopes }, ..Prototypes::round(centers, width) })
}
