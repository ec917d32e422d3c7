//! Fits of the sample, one for each number of clusters that is tried.

use std::collections::BTreeMap;

use gloaming_kernel::{Progress, Scaling};
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::sample::Sample;
use super::separation::Valleys;
use super::survey::{Grouping, Survey};
use super::{Candidate, Valley};
use crate::data::Data;
use crate::fit::{self, Plan};
use crate::variants::Geometry;
use crate::{ClusterSettings, Clusters, Error, FuzzifierChoice, Method, Notice};

/// Trials are run to this tolerance, or for so many iterations if their start is surveyed.
const ROUGH: f64 = 1e-4;
const MAX_ITERATIONS: usize = 40;
/// Standard errors in every valley by which more clusters win, whatever their silhouette.
const DECISIVE: f64 = 2.75;
/// Short of that, the silhouette that each standard error more in the weakest valley is worth.
const PER_STANDARD_ERROR: f64 = 0.02;
/// The gain in silhouette that is worth more clusters where none are clear: if the density rises by at
/// most so much between any two of them, and otherwise.
const LEVEL: f64 = 0.1;
const WORTHWHILE: [f64; 2] = [0.005, 0.05];
/// The shares of the default m - 1 that are tried, so that a large group does not draw in the centres
/// of small ones.
const SOFTNESS: [f64; 3] = [1.0, 0.5, 0.25];
/// A fit keeps a group if they have this share of their rows in common.
const KEPT: f64 = 0.5;
/// The gain in that share, on average, that is worth a departure from the usual settings.
const WORTH_DEPARTING: f64 = 0.02;

pub(super) struct Trial {
    pub candidate: Candidate,
    /// From where the trial ended.
    pub plan: Plan,
    pub clusters: Clusters,
}

pub(super) struct Trials<'a> {
    settings: ClusterSettings,
    sample: &'a Sample,
    /// For round clusters.
    survey: Option<&'a Survey>,
    /// In place of that of the settings.
    scaling: Option<&'a Scaling>,
    pub by_count: BTreeMap<usize, Trial>,
}

impl<'a> Trials<'a> {
    /// Trials are by the type-1 method that has the same shape of cluster.
    pub(super) fn new(
        settings: &ClusterSettings,
        sample: &'a Sample,
        survey: Option<&'a Survey>,
        scaling: Option<&'a Scaling>,
    ) -> Self {
        let settings = ClusterSettings {
            method: match settings.method.recipe().geometry {
                Geometry::Ellipsoids => Method::GustafsonKessel,
                Geometry::Lines => Method::Fcrm,
                Geometry::Round | Geometry::Kernel | Geometry::MultipleKernels => Method::Fcm,
            },
            fuzzifier: match settings.fuzzifier {
                Some(FuzzifierChoice::Given(m)) => Some(FuzzifierChoice::Given(m.middle().into())),
                _ => None,
            },
            tolerance: Some(ROUGH),
            max_iterations: survey.map(|_| MAX_ITERATIONS),
            ..settings.clone()
        };
        Self { settings, sample, survey, scaling, by_count: BTreeMap::new() }
    }

    fn fit(&self, plan: &Plan, progress: Progress) -> Result<Clusters, Error> {
        fit::fit(&self.settings, plan, &Data::plain(self.sample.x.view()), progress)
    }

    fn judge(&self, plan: Plan, clusters: Clusters) -> Result<Trial, Error> {
        let valleys = Valleys::new(&clusters, self.sample.x.view(), self.sample.smooth.view())?;
        let coincide = |notice: &Notice| matches!(notice, Notice::CoincidentCenters { .. });
        let mut validity = clusters.validity(self.sample.x.view())?;
        if plan.scaling.as_ref() != self.scaling {
            // A scaling that is made for these clusters flatters them.
            validity.silhouette = clusters
                .silhouette(self.sample.x.view(), self.scaling.unwrap_or(&self.sample.scaling))?;
        }
        let candidate = Candidate {
            clusters: plan.clusters,
            validity,
            valley: valleys.weakest(),
            touching: valleys.touching().len(),
            coincident: clusters.notices.iter().any(coincide),
            is_clear: valleys.are_clear(),
        };
        let centers = plan.centers.as_ref().map(|_| clusters.centers());
        Ok(Trial { candidate, plan: Plan { centers, ..plan }, clusters })
    }

    /// Tries each of the numbers for which there are enough distinct rows, and keeps the better trial of
    /// one that was tried before.
    pub(super) fn run(&mut self, counts: &[usize], progress: Progress) -> Result<(), Error> {
        let trial = |(index, &count): (usize, &usize)| {
            let centers = self.survey.and_then(|survey| survey.start(count));
            let plan = Plan { centers, scaling: self.scaling.cloned(), ..Plan::of_count(count) };
            let clusters = self.fit(&plan, progress.part(index, counts.len()))?;
            self.judge(plan, clusters)
        };
        let trials: Vec<_> = counts.par_iter().enumerate().map(trial).collect();
        for trial in trials {
            match trial {
                Err(Error::TooFewDistinctRows { .. }) if !self.by_count.is_empty() => {}
                trial => self.keep(trial?),
            }
        }
        Ok(())
    }

    fn keep(&mut self, trial: Trial) {
        let new = &trial.candidate;
        let is_better = |old: &Trial| {
            let old = &old.candidate;
            new.touching < old.touching
                || new.touching == old.touching && new.score() > old.score() + WORTH_DEPARTING
        };
        if self.by_count.get(&new.clusters).is_none_or(is_better) {
            self.by_count.insert(new.clusters, trial);
        }
    }

    /// Tries some groups of the survey, under the most usual settings that keep them. Returns whether any do.
    pub(super) fn run_surveyed(
        &mut self,
        grouping: &Grouping,
        progress: Progress,
    ) -> Result<bool, Error> {
        let groups = &grouping.groups;
        let mut centers = Array2::zeros((groups.len(), self.sample.x.ncols()));
        for (mut center, rows) in centers.rows_mut().into_iter().zip(groups) {
            center.assign(
                &(self.sample.x.select(Axis(0), rows) / rows.len() as f64).sum_axis(Axis(0)),
            );
        }
        let softness =
            &SOFTNESS[..if self.settings.fuzzifier.is_some() { 1 } else { SOFTNESS.len() }];
        let within = self.settings.scale.is_none().then(|| Some(grouping.within.clone()));
        let scalings = [self.scaling.cloned()].into_iter().chain(within);
        let plans = scalings
            .flat_map(|scaling| softness.iter().map(move |&softness| (scaling.clone(), softness)));

        let mut best: Option<(f64, Plan, Clusters)> = None;
        for (scaling, softness) in plans {
            let needed = best.as_ref().map_or(0.0, |best| best.0 + WORTH_DEPARTING);
            if needed >= 1.0 {
                break;
            }
            let plan = Plan {
                centers: Some(centers.clone()),
                scaling,
                softness,
                ..Plan::of_count(groups.len())
            };
            let clusters = match self.fit(&plan, progress) {
                Err(Error::TooFewDistinctRows { .. }) => return Ok(true),
                clusters => clusters?,
            };
            let shares = common_shares(groups, &clusters.labels(self.sample.x.view())?);
            let mean = shares.iter().sum::<f64>() / groups.len() as f64;
            if mean > needed && shares.iter().all(|&share| share > KEPT) {
                best = Some((mean, plan, clusters));
            }
        }
        let Some((_, plan, clusters)) = best else { return Ok(false) };
        self.keep(self.judge(plan, clusters)?);
        Ok(true)
    }

    /// Of clear numbers, a larger one wins if its valleys are decisive or its silhouette is better. If
    /// none is clear, the silhouette decides.
    pub(super) fn best(&self) -> Option<&Trial> {
        let trials = self.by_count.values();
        let any_clear = trials.clone().any(|trial| trial.candidate.is_clear);
        let wins = |next: &Candidate, best: &Candidate| {
            if any_clear {
                let evidence = (next.valley.significance - best.valley.significance).max(0.0);
                return next.valley.reaches(DECISIVE)
                    || next.score() + PER_STANDARD_ERROR * evidence > best.score();
            }
            let gain = WORTHWHILE[usize::from(next.valley.depth < -LEVEL)];
            !next.coincident
                && next.valley.depth > Valley::NONE.depth
                && next.score() > best.score() + gain
        };
        let rivals = trials.filter(|trial| trial.candidate.is_clear == any_clear);
        rivals.reduce(|best, next| if wins(&next.candidate, &best.candidate) { next } else { best })
    }
}

/// For each group, the rows that it has in common with its best cluster, as a share of those in either.
fn common_shares(groups: &[Vec<usize>], labels: &[usize]) -> Vec<f64> {
    let sizes = |rows: &mut dyn Iterator<Item = usize>| {
        let mut sizes = vec![0.0; groups.len()];
        rows.for_each(|row| sizes[labels[row]] += 1.0);
        sizes
    };
    let of_clusters = sizes(&mut (0..labels.len()));
    let share = |rows: &Vec<usize>| {
        let common = sizes(&mut rows.iter().copied()).into_iter().zip(&of_clusters);
        common
            .map(|(common, size)| common / (size + rows.len() as f64 - common))
            .fold(0.0, f64::max)
    };
    groups.iter().map(share).collect()
}
