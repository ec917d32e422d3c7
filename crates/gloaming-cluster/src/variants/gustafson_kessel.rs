//! Gustafson and Kessel (1979): each cluster has its own norm, `D = (x - v)ᵀ A (x - v)`, where
//! `A = det(F)^(1/p) F⁻¹` for its weighted covariance `F`. All clusters thus have the same volume.

use gloaming_kernel::{Progress, Strip, linear_forms, squared_distances};
use gloaming_solve::principal_axes;
use ndarray::{Array2, Axis};

use super::{Beginning, Engine, Formula, Geometry, Recipe, Setup, metric};
use crate::cmeans::driver::{Findings, Run};
use crate::cmeans::moments::{Scatter, subtract, update_centers};
use crate::cmeans::pass::{Metric, Pass, Powers};
use crate::cmeans::prototypes::{Prototypes, Shape};
use crate::cmeans::rows::Rows;
use crate::cmeans::starts::spread;
use crate::{Error, defaults};

/// No axis of a cluster has less than this share of the largest variance (Babuška et al. 2002).
const THINNEST: f64 = 1e-10;
/// Ellipsoids from seeds must come under this share of the objective of those from round clusters. A
/// smaller gain tends to come from a flat cluster through tied values or outliers.
const DECISIVE: f64 = 0.7;

pub(crate) const GUSTAFSON_KESSEL: Recipe =
    Recipe { geometry: Geometry::Ellipsoids, ..Recipe::new(Engine::CMeans(begin)) };

/// From round clusters, and from seeds, since round clusters tend to cut across long ones.
fn begin(setup: &Setup, progress: Progress) -> Result<Beginning, Error> {
    let shrinkage =
        setup.settings.shrinkage.unwrap_or(setup.rows.tiles.width().pow(2) as f64 / 4.0);
    let formula: Formula = Box::new(move |m, rows, before, next| {
        let pass = Pass { rows, metric: &*metric(before)?, weights: &Powers(m.middle()) };
        Ok(update(&pass, next, shrinkage))
    });
    if let Some(centers) = &setup.given {
        return Ok(Beginning {
            run: Run::from(spheres(centers.clone())),
            formula,
            typicality: None,
        });
    }
    let mut contest = setup.contest(defaults::STARTS);
    let round = contest.round(setup.m(), progress.between(0.0, 0.5))?.prototypes;
    let update =
        |rows: &Rows, before: &_, next: &mut _| formula(setup.fuzzifier, rows, before, next);
    let run = contest.best(&update, DECISIVE, progress.between(0.5, 1.0), |rows, index, rng| {
        Ok(spheres(if index == 0 { round.clone() } else { spread(rows, setup.clusters, rng) }))
    })?;
    Ok(Beginning { run, formula, typicality: None })
}

pub(crate) struct Norms<'a> {
    centers: &'a [f64],
    /// Each cluster's `W`, row after row, where `A = WᵀW`.
    roots: Vec<Vec<f64>>,
    zeros: Vec<f64>,
}

impl<'a> Norms<'a> {
    pub(crate) fn new(centers: &'a [f64], covariances: &[Vec<f64>]) -> Result<Self, Error> {
        let width = centers.len() / covariances.len();
        let root = |covariance: &Vec<f64>| {
            let matrix = Array2::from_shape_fn((width, width), |(j, l)| covariance[j * width + l]);
            let (variances, axes) = principal_axes(matrix.view())?;
            let logs =
                variances.mapv(|variance| variance.max(THINNEST * variances[0]).max(1e-24).ln());
            let stretches = (logs.sum() / width as f64 - &logs).mapv(|log| (log / 2.0).exp());
            Ok((axes * stretches.insert_axis(Axis(1))).iter().copied().collect())
        };
        let roots = covariances.iter().map(root).collect::<Result<_, Error>>()?;
        Ok(Self { centers, roots, zeros: vec![0.0; width] })
    }
}

impl Metric for Norms<'_> {
    fn count(&self) -> usize {
        self.roots.len()
    }

    fn scratch(&self) -> usize {
        2 * self.zeros.len()
    }

    fn effort(&self) -> usize {
        self.centers.len()
    }

    fn measure(&self, columns: &[Strip], out: &mut [Strip], scratch: &mut [Strip]) {
        let (offsets, along_axes) = scratch.split_at_mut(columns.len());
        let clusters = self.centers.chunks(columns.len()).zip(&self.roots);
        for ((center, root), out) in clusters.zip(out.chunks_mut(1)) {
            subtract(columns, center, offsets);
            linear_forms(offsets, &self.zeros, root, along_axes);
            squared_distances(along_axes, &self.zeros, out);
        }
    }
}

/// Spheres at the same centres.
fn spheres(round: Prototypes) -> Prototypes {
    let identity = Array2::<f64>::eye(round.width).into_iter().collect();
    Prototypes { shape: Shape::Ellipsoids { covariances: vec![identity; round.count()] }, ..round }
}

/// Each covariance is pooled with `shrinkage` rows of a sphere of the same total variance. Few
/// rows in many columns would otherwise be fitted by a flat ellipsoid through any of them.
fn update(pass: &Pass, next: &mut Prototypes, shrinkage: f64) -> Findings {
    let width = next.width as f64;
    let (scatters, findings) = update_centers(pass, next);
    for Scatter { cluster, total, covariance } in scatters {
        let kept = total / (total + shrinkage);
        let sphere = Array2::<f64>::eye(next.width) * (covariance.diag().sum() / width);
        let pooled = covariance * kept + sphere * (1.0 - kept);
        next.shape.parameters_mut()[cluster] = pooled.into_iter().collect();
    }
    findings
}
