//! Two morphs that overlap in size, and the size at which half belong to each.

use std::f64::consts::TAU;

use gloaming_cluster::{Clusters, FuzzyCMeans, Method};
use gloaming_kernel::Progress;
use ndarray::{Array1, Array2, ArrayView2, Axis, stack};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Part, Study};
use crate::lines::Plane;
use crate::sample::{Sample, mean, median};
use crate::screening::Screened;
use crate::{Allometry, Error, Measurements};

const MIN_ROWS: usize = 20;
const REPLICATES: usize = 199;
/// A replicate of a larger sample draws only about this many rows, and its spread is scaled.
const REPLICATE_ROWS: usize = 1000;

/// The logistic curve of the larger morph's share on size, as in Somerton (1980). The morphs are the
/// two Gustafson-Kessel clusters of the logarithms.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Maturity {
    /// The size at which half belong to the larger morph.
    pub size: f64,
    /// Its interval, from clustering and fitting 199 resamples of the rows or subjects.
    pub interval: [f64; 2],
    /// The gain in size that multiplies the odds by e; 0 if the morphs do not overlap.
    pub width: f64,
    /// How far the BIC of the two morphs lies below that of one power law. Clustering divides any
    /// rows in two, so unless this is positive, the data do not show two morphs.
    pub evidence: f64,
}

impl Maturity {
    /// The share of the larger morph at a size.
    pub fn share(&self, x: f64) -> f64 {
        Ogive { size: self.size, width: self.width }.share(x)
    }
}

#[derive(Clone, Copy)]
struct Ogive {
    size: f64,
    width: f64,
}

impl Ogive {
    fn share(self, x: f64) -> f64 {
        if self.width == 0.0 {
            f64::from(x > self.size)
        } else {
            1.0 / (1.0 + ((self.size - x) / self.width).exp())
        }
    }

    /// By maximum likelihood, from each row's size and whether it is of the larger morph. None unless
    /// the share rises with size.
    fn fit(rows: &[(f64, bool)]) -> Option<Self> {
        let sizes = |larger: bool| rows.iter().filter(move |row| row.1 == larger).map(|row| row.0);
        let (last, first) = (sizes(false).reduce(f64::max)?, sizes(true).reduce(f64::min)?);
        if last <= first {
            return Some(Self { size: last.midpoint(first), width: 0.0 });
        }
        let x = Array1::from_iter(rows.iter().map(|row| row.0 / last));
        let (center, unit) = (mean(&x), x.std(0.0));
        let z = (x - center) / unit;
        // Newton's method on the log-odds a + b z.
        let [mut a, mut b] = [0.0; 2];
        for _ in 0..100 {
            let [by_a, by_b, aa, ab, bb] = z.iter().zip(rows).fold([0.0; 5], |sums, (&z, row)| {
                let p = 1.0 / (1.0 + f64::exp(-a - b * z));
                let (gap, weight) = (f64::from(row.1) - p, p * (1.0 - p));
                let terms = [gap, gap * z, weight, weight * z, weight * z * z];
                std::array::from_fn(|i| sums[i] + terms[i])
            });
            let step = [bb * by_a - ab * by_b, aa * by_b - ab * by_a]
                .map(|term| term / (aa * bb - ab * ab));
            a += step[0];
            b += step[1];
            if step[0].hypot(step[1]) < 1e-10 {
                break;
            }
        }
        (b > 0.0 && b.is_finite())
            .then(|| Self { size: last * (center - unit * a / b), width: last * unit / b })
    }
}

pub(super) struct Morphs {
    clusters: Clusters,
    /// Of the larger morph, for each row in order of size.
    memberships: Array1<f64>,
    positions: Vec<usize>,
}

fn logarithms(sample: &Sample) -> Array2<f64> {
    stack![Axis(1), sample.u, sample.v]
}

fn memberships_of_larger(clusters: &Clusters, rows: ArrayView2<f64>) -> Result<Array1<f64>, Error> {
    let centers = clusters.centers();
    let larger = usize::from(centers[[1, 0]] > centers[[0, 0]]);
    Ok(clusters.memberships(rows)?.column(larger).to_owned())
}

impl Morphs {
    pub(super) fn find(
        settings: &Allometry,
        data: &Measurements,
        all: &Sample,
    ) -> Result<Self, Error> {
        if all.rows() < MIN_ROWS {
            return Err(Error::TooFewRows { rows: all.rows(), needed: MIN_ROWS });
        }
        // A gross error could take a cluster for itself. It is far from the curve, and not from the centres.
        let screened = Screened::without_outliers(settings, data, all.clone());
        let method =
            FuzzyCMeans::new(2).method(Method::GustafsonKessel).keep_outliers().seed(settings.seed);
        let clusters = method.fit(logarithms(screened.kept()).view())?;
        let memberships = memberships_of_larger(&clusters, logarithms(all).view())?;
        Ok(Self { clusters, memberships, positions: all.positions.clone() })
    }

    pub(super) fn parts(
        &self,
        settings: &Allometry,
        data: &Measurements,
        all: &Sample,
    ) -> Result<Vec<Part>, Error> {
        let part = |(name, larger): (&str, bool)| {
            let sample = all
                .only(data, |row| (self.memberships[row] > 0.5) == larger)
                .ok_or(Error::NoMorphs)?;
            Ok(Part {
                levels: vec![name.into()],
                screened: Screened::without_outliers(settings, data, sample),
            })
        };
        [("smaller", false), ("larger", true)].into_iter().map(part).collect()
    }

    /// Also gives the study's rows their memberships.
    pub(super) fn maturity(
        &self,
        study: &mut Study,
        kept: &Sample,
        seed: u64,
        progress: Progress,
    ) -> Result<Maturity, Error> {
        for (&position, &membership) in self.positions.iter().zip(&self.memberships) {
            study.rows[position].membership = Some(membership);
        }
        let rows = kept.positions.iter().map(|&position| &study.rows[position]);
        let ogive = Ogive::fit(&rows.map(|row| (row.x, row.group == Some(1))).collect::<Vec<_>>());
        let ogive = ogive.ok_or(Error::NoMorphs)?;
        Ok(Maturity {
            size: ogive.size,
            interval: self.interval(kept, ogive.size, seed, progress)?,
            width: ogive.width,
            evidence: evidence(study, kept, ogive)?,
        })
    }

    fn interval(
        &self,
        sample: &Sample,
        size: f64,
        seed: u64,
        progress: Progress,
    ) -> Result<[f64; 2], Error> {
        let rows: Vec<_> = (0..sample.rows()).collect();
        let units: Vec<_> = if sample.has_subjects {
            sample.units.iter().collect()
        } else {
            rows.chunks(1).collect()
        };
        let drawn = (units.len() * REPLICATE_ROWS / sample.rows()).max(30).min(units.len());
        let logs = logarithms(sample);
        let replicate = |index: usize| {
            progress.report(index as f64 / REPLICATES as f64)?;
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(index as u64);
            let rows: Vec<_> =
                (0..drawn).flat_map(|_| units[rng.random_range(0..units.len())]).copied().collect();
            let logs = logs.select(Axis(0), &rows);
            let method = FuzzyCMeans::from_centers(self.clusters.centers())
                .method(Method::GustafsonKessel)
                .keep_outliers();
            let Ok(clusters) = method.fit(logs.view()) else { return Ok(None) };
            let larger = memberships_of_larger(&clusters, logs.view())?;
            let rows: Vec<_> = rows
                .iter()
                .zip(larger)
                .map(|(&row, degree)| (sample.x[row], degree > 0.5))
                .collect();
            Ok(Ogive::fit(&rows).map(|ogive| ogive.size))
        };
        let sizes: Vec<_> =
            (0..REPLICATES).into_par_iter().map(replicate).collect::<Result<_, Error>>()?;
        let mut sizes: Vec<_> = sizes.into_iter().flatten().collect();
        if sizes.len() < REPLICATES / 2 {
            return Err(Error::NoMorphs);
        }
        let middle = median(&mut sizes);
        sizes.sort_unstable_by(f64::total_cmp);
        let tail = (sizes.len() + 1) / 40 - 1;
        let scale = (drawn as f64 / units.len() as f64).sqrt();
        let [low, high] =
            [sizes[tail], sizes[sizes.len() - 1 - tail]].map(|end| size + scale * (end - middle));
        Ok([low.max(0.0), high])
    }
}

fn evidence(study: &Study, sample: &Sample, ogive: Ogive) -> Result<f64, Error> {
    /// A second line, its deviation, and the logistic curve.
    const MORE_PARAMETERS: f64 = 5.0;
    let density = |residual: f64, deviation: f64| {
        let deviation = deviation.max(1e-9);
        (-(residual / deviation).powi(2) / 2.0).exp() / (deviation * TAU.sqrt())
    };
    let residuals = Plane::new(sample)?.residuals;
    let deviation = mean(&residuals.pow2()).sqrt();
    let gain = |row: usize| {
        let (u, share) = (sample.u[row], ogive.share(sample.x[row]));
        let morphs = study.groups.iter().zip([1.0 - share, share]).map(|(morph, share)| {
            let law = &morph.analysis.law;
            share * density(sample.v[row] - law.curve().value(u), law.spread().at(u))
        });
        morphs.sum::<f64>().max(1e-300).ln() - density(residuals[row], deviation).max(1e-300).ln()
    };
    Ok(2.0 * (0..sample.rows()).map(gain).sum::<f64>()
        - MORE_PARAMETERS * (sample.rows() as f64).ln())
}
