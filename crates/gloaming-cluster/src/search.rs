//! The search for the number of clusters.
//!
//! Validity indices rank the ways of dividing the rows, but rank those of one cloud as readily, and
//! merge clusters that lie nearer to each other than to the rest. So the choice goes first by whether
//! a valley of density parts every two clusters.

mod valley;

use std::ops::RangeInclusive;

use gloaming_kernel::{Progress, summarize};
use ndarray::{Array2, ArrayView2, Axis};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

pub use self::valley::Valley;
use crate::data::Data;
use crate::fit::{self, Plan};
use crate::{ClusterSettings, Clusters, Error, FuzzifierChoice, Method, Notice, Validity};

/// Counts are compared on this many rows, or 500 for each cluster if that is more.
const SEARCHED_ROWS: usize = 10_000;
/// Counts are compared at this tolerance.
const ROUGH: f64 = 1e-4;
/// A valley among up to three clusters is this deep. With very many rows, slighter dips would pass for real.
const DEEP: f64 = 0.25;
/// Standard errors that make one valley sure.
const SURE: f64 = 2.0;
/// Standard errors that are enough where three or more clusters must all be parted.
const LIKELY: f64 = 1.5;
/// The gain in silhouette that is worth more clusters, where none are clear.
const WORTHWHILE: f64 = 0.05;

/// The evidence for a number of clusters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Search {
    /// Every count that was tried, ascending.
    pub candidates: Vec<Candidate>,
    /// The rows on which they were compared.
    pub rows: usize,
    /// Whether valleys part the clusters that were chosen. If not, they have the best silhouette.
    pub clear: bool,
}

/// One number of clusters, as fitted by fuzzy c-means, Gustafson-Kessel or type-1 regression.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The number of clusters.
    pub clusters: usize,
    /// Their indices.
    pub validity: Validity,
    /// The least depth and the least significance of the valleys between any two of them.
    pub valley: Valley,
    /// Whether two of them nearly coincide.
    pub coincident: bool,
}

impl Candidate {
    /// Whether a valley parts every two clusters.
    pub fn is_clear(&self) -> bool {
        let needed = if self.clusters == 2 { SURE } else { LIKELY };
        // The more cells one cloud is cut into, the more each holds just the rows that lean its way.
        let deep = 1.0 - (1.0 - DEEP) * (3.0 / self.clusters.max(3) as f64).powf(0.25);
        self.valley.depth >= deep && self.valley.significance >= needed
    }

    fn score(&self) -> f64 {
        self.validity.silhouette.unwrap_or(self.validity.partition_coefficient)
    }
}

pub(crate) fn fit(
    settings: &ClusterSettings,
    counts: RangeInclusive<usize>,
    data: &Data,
    progress: Progress,
) -> Result<Clusters, Error> {
    summarize(data.x.view())?;
    let within = data.x.view();
    let weights = data.weights_at(1.0);
    let size = SEARCHED_ROWS.max(500 * counts.end());
    let trying = progress.between(0.0, 0.5);
    let sample = sample(within, weights.as_ref().and_then(|w| w.as_slice()), size, settings.seed);
    let (candidates, rows) = match candidates(settings, counts.clone(), sample.view(), trying) {
        // The few rows that differ were not drawn.
        Err(Error::AllRowsEqual | Error::TooFewDistinctRows { .. } | Error::ConstantTarget) => {
            (candidates(settings, counts.clone(), within.view(), trying)?, within.nrows())
        }
        candidates => (candidates?, sample.nrows()),
    };

    let clear = largest_clear(&candidates);
    let count = clear.unwrap_or_else(|| best_of_unclear(&candidates));
    let mut clusters =
        fit::fit(settings, &Plan::of_count(count), data, progress.between(0.5, 1.0))?;
    if clear.is_none() {
        clusters.notices.push(Notice::NoClearClusters);
    } else if count == *counts.end() {
        clusters.notices.push(Notice::SearchAtLimit { clusters: count });
    }
    clusters.search = Some(Search { candidates, rows, clear: clear.is_some() });
    Ok(clusters)
}

/// Up to `size` rows, each with a chance in proportion to its degree in any context.
fn sample(x: ArrayView2<f64>, context: Option<&[f64]>, size: usize, seed: u64) -> Array2<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut rows: Vec<_> = (0..x.nrows()).collect();
    if let Some(degrees) = context {
        let largest = degrees.iter().copied().fold(0.0, f64::max);
        rows.retain(|&row| rng.random::<f64>() < degrees[row] / largest);
    }
    if rows.len() > size {
        rows = rand::seq::index::sample(&mut rng, rows.len(), size)
            .iter()
            .map(|drawn| rows[drawn])
            .collect();
    }
    x.select(Axis(0), &rows)
}

/// Each count for which there are enough distinct rows, of which the first must be one.
fn candidates(
    settings: &ClusterSettings,
    counts: RangeInclusive<usize>,
    x: ArrayView2<f64>,
    progress: Progress,
) -> Result<Vec<Candidate>, Error> {
    let method = match settings.method {
        Method::GustafsonKessel => Method::GustafsonKessel,
        method if method.is_regression() => Method::Fcrm,
        _ => Method::Fcm,
    };
    let candidate = |count: usize| {
        let fuzzifier = match settings.fuzzifier {
            Some(FuzzifierChoice::Given(m)) => Some(FuzzifierChoice::Given(m.middle().into())),
            _ => None,
        };
        let trial = ClusterSettings {
            method,
            fuzzifier,
            tolerance: Some(ROUGH),
            max_iterations: None,
            ..settings.clone()
        };
        let progress = progress.part(count - counts.start(), 1 + counts.end() - counts.start());
        let clusters = fit::fit(&trial, &Plan::of_count(count), &Data::plain(x), progress)?;
        Ok(Candidate {
            clusters: count,
            validity: clusters.validity(x)?,
            valley: valley::weakest(&clusters, x)?,
            coincident: clusters
                .notices
                .iter()
                .any(|notice| matches!(notice, Notice::CoincidentCenters { .. })),
        })
    };
    let all: Vec<_> = counts.clone().into_par_iter().map(candidate).collect();
    let possible = |(index, candidate): &(usize, Result<_, _>)| {
        *index == 0 || !matches!(candidate, Err(Error::TooFewDistinctRows { .. }))
    };
    all.into_iter().enumerate().filter(possible).map(|(_, candidate)| candidate).collect()
}

/// More clusters win if their valleys are sure, or else if their silhouette is better.
fn largest_clear(candidates: &[Candidate]) -> Option<usize> {
    let better = |best: &'_ Candidate, next: &'_ Candidate| {
        next.valley.significance >= SURE || next.score() > best.score()
    };
    let clear = candidates.iter().filter(|candidate| candidate.is_clear());
    clear
        .reduce(|best, next| if better(best, next) { next } else { best })
        .map(|best| best.clusters)
}

fn best_of_unclear(candidates: &[Candidate]) -> usize {
    let better = |best: &Candidate, next: &Candidate| {
        !next.coincident && next.score() > best.score() + WORTHWHILE
    };
    candidates[1..]
        .iter()
        .fold(&candidates[0], |best, next| if better(best, next) { next } else { best })
        .clusters
}
