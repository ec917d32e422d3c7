//! The search for the number of clusters, and the verdict on whether clusters are clear.
//!
//! Validity indices rank the ways of dividing the rows, but rank those of one cloud as readily, and
//! merge clusters that lie nearer to each other than to the rest. So the choice goes first by whether
//! valleys of density part the clusters.

mod groups;
mod merging;
mod sample;
mod separation;
mod survey;
mod trials;
mod valley;

use std::ops::RangeInclusive;

use gloaming_kernel::{Progress, Scaling};

use self::sample::Sample;
use self::separation::Valleys;
use self::survey::{Survey, unstretched};
use self::trials::Trials;
pub use self::valley::Valley;
use crate::data::Data;
use crate::far_rows::FarRows;
use crate::fit::{self, Plan};
use crate::variants::Geometry;
use crate::{ClusterSettings, Clusters, Error, Notice, Validity};

/// The default search always tries these numbers, and then those that the rows suggest.
const ALWAYS_TRIED: RangeInclusive<usize> = 2..=10;
const ALL_COUNTS: RangeInclusive<usize> = 2..=ClusterSettings::MAX_SEARCHED;
/// On fewer rows, a given number of clusters gets no verdict.
const MIN_JUDGED_ROWS: usize = 20;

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
    /// Whether each column was divided by its deviation within the groups, because that over all rows
    /// would have stretched them.
    pub rescaled: bool,
}

/// One number of clusters, as fitted by fuzzy c-means, Gustafson-Kessel or type-1 regression.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The number of clusters.
    pub clusters: usize,
    /// Their indices.
    pub validity: Validity,
    /// The least depth and the least significance of the valleys between neighbours.
    pub valley: Valley,
    /// The pairs of neighbours that no valley parts.
    pub touching: usize,
    /// Whether two of them nearly coincide.
    pub coincident: bool,
    is_clear: bool,
}

impl Candidate {
    /// Whether valleys part all neighbours, but for at most one pair in seven clusters.
    pub fn is_clear(&self) -> bool {
        self.is_clear
    }

    fn score(&self) -> f64 {
        self.validity.silhouette.unwrap_or(self.validity.partition_coefficient)
    }
}

/// How far valleys of density part some clusters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Separation {
    /// The verdict.
    pub verdict: Verdict,
    /// The pairs of neighbouring clusters that no valley parts. Over 100 clusters are not examined.
    pub touching: Vec<[usize; 2]>,
}

/// Whether clusters are clear, and if not, whether the rows have any that are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Valleys part them, but for at most one pair in seven clusters.
    Clear,
    /// They are not clear, but the default search finds so many that are.
    SearchFinds(usize),
    /// They are not clear, but the rows do fall into separate groups, which are not round.
    OtherShape,
    /// Valleys part some of these lines from the rest.
    Partly,
    /// Nothing shows that the rows are more than one cloud.
    NoClearClusters,
}

/// What a search has found on a sample.
struct Choice {
    plan: Plan,
    /// Of the sample.
    clusters: Clusters,
    search: Search,
    /// The groups that valleys part, whatever their number and shape.
    groups: usize,
    /// Whether round clusters can keep those.
    are_round: bool,
}

impl Choice {
    /// The verdict on some clusters that are not clear.
    fn verdict_on_others(&self, allowed: &RangeInclusive<usize>) -> Verdict {
        match self.groups {
            _ if self.search.clear => Verdict::SearchFinds(self.plan.clusters),
            groups @ 2.. if !allowed.contains(&groups) => Verdict::SearchFinds(groups),
            2.. if !self.are_round => Verdict::OtherShape,
            _ => Verdict::NoClearClusters,
        }
    }
}

/// Among `counts`, or else as far as the rows ask.
pub(crate) fn fit(
    settings: &ClusterSettings,
    counts: Option<RangeInclusive<usize>>,
    data: &Data,
    progress: Progress,
) -> Result<Clusters, Error> {
    let far = FarRows::find(settings, data)?;
    let kept = data.without(&far.lone);
    let sample = Sample::new(settings, &kept, &far.grouped_among_kept())?;
    let choice = choose(settings, counts.clone(), &sample, progress.between(0.0, 0.6))?;
    let mut clusters = fit::fit(settings, &choice.plan, &kept, progress.between(0.6, 1.0))?;
    clusters.set_far_rows(data, &far.lone);

    let allowed = counts.unwrap_or(ALL_COUNTS);
    let count = clusters.count();
    let verdict =
        if choice.search.clear { Verdict::Clear } else { choice.verdict_on_others(&allowed) };
    if choice.groups > *allowed.end()
        || choice.search.clear && count == *allowed.end() && choice.groups != count
    {
        clusters.notices.push(Notice::SearchAtLimit { clusters: *allowed.end() });
    }
    let touching = Valleys::new(&clusters, sample.x.view(), sample.smooth.view())?.touching();
    clusters.set_separation(Separation { verdict, touching });
    clusters.search = Some(choice.search);
    Ok(clusters)
}

/// Searches under the scaling of the settings; and again under another, if that has stretched the groups.
fn choose(
    settings: &ClusterSettings,
    counts: Option<RangeInclusive<usize>>,
    sample: &Sample,
    progress: Progress,
) -> Result<Choice, Error> {
    let allowed = counts.clone().unwrap_or(ALL_COUNTS);
    let first = choose_under(
        settings,
        None,
        counts.unwrap_or(ALWAYS_TRIED),
        &allowed,
        sample,
        progress.between(0.0, 0.7),
    )?;
    if settings.scale.is_some() || !is_round(settings) {
        return Ok(first);
    }
    let count = first.plan.clusters;
    let labels = if first.search.clear {
        first.clusters.labels(sample.x.view())?
    } else {
        vec![0; sample.x.nrows()]
    };
    let Some(scaling) = unstretched(sample, &labels, progress.between(0.7, 0.7))? else {
        return Ok(first);
    };
    let again = if first.search.clear {
        count..=count
    } else {
        *allowed.start()..=*allowed.start().max(ALWAYS_TRIED.end()).min(allowed.end())
    };
    let mut second = choose_under(
        settings,
        Some(&scaling),
        again,
        &allowed,
        sample,
        progress.between(0.7, 1.0),
    )?;
    if !second.search.clear || first.search.clear && second.plan.clusters <= count {
        return Ok(first);
    }
    let candidates = &mut second.search.candidates;
    let mut earlier = first.search.candidates;
    earlier.retain(|old| candidates.iter().all(|new| new.clusters != old.clusters));
    candidates.append(&mut earlier);
    candidates.sort_by_key(|candidate| candidate.clusters);
    Ok(second)
}

fn is_round(settings: &ClusterSettings) -> bool {
    !matches!(settings.method.recipe().geometry, Geometry::Lines | Geometry::Ellipsoids)
}

/// Tries some `counts`, those `allowed` that a survey suggests, and then one more for as long as that wins.
fn choose_under(
    settings: &ClusterSettings,
    scaling: Option<&Scaling>,
    counts: RangeInclusive<usize>,
    allowed: &RangeInclusive<usize>,
    sample: &Sample,
    progress: Progress,
) -> Result<Choice, Error> {
    let survey = || {
        Survey::new(
            sample,
            scaling.unwrap_or(&sample.scaling),
            *counts.end(),
            progress.between(0.0, 0.3),
        )
    };
    let survey = is_round(settings).then(survey).transpose()?;
    let groupings = || survey.iter().flat_map(Survey::groupings);
    let found = groupings().map(|grouping| grouping.groups.len());
    let suggested =
        survey.iter().filter_map(|survey| survey.outstanding(*counts.end())).chain(found);
    let mut tried: Vec<_> =
        suggested.filter(|count| allowed.contains(count)).chain(counts.clone()).collect();
    tried.sort_unstable();
    tried.dedup();

    let mut trials = Trials::new(settings, sample, survey.as_ref(), scaling);
    trials.run(&tried, progress.between(0.3, 0.9))?;
    let progress = progress.between(0.9, 1.0);
    let mut are_round = false;
    for grouping in groupings() {
        are_round |=
            !allowed.contains(&grouping.groups.len()) || trials.run_surveyed(grouping, progress)?;
    }
    loop {
        let best = trials.best().ok_or(Error::AllRowsEqual)?;
        let count = best.candidate.clusters;
        let is_new = |other: &usize| allowed.contains(other) && !tried.contains(other);
        let beside: Vec<_> = [count - 1, count + 1].into_iter().filter(is_new).collect();
        if !beside.is_empty() && (best.candidate.is_clear || count > *ALWAYS_TRIED.end()) {
            trials.run(&beside, progress)?;
            tried.extend(beside);
            continue;
        }
        let search = Search {
            candidates: trials.by_count.values().map(|trial| trial.candidate).collect(),
            rows: sample.x.nrows(),
            clear: best.candidate.is_clear,
            rescaled: best.plan.scaling.is_some(),
        };
        let groups = groupings().next().map_or(1, |sure| sure.groups.len());
        return Ok(Choice {
            plan: best.plan.clone(),
            clusters: best.clusters.clone(),
            search,
            groups,
            are_round,
        });
    }
}

/// Whether valleys part clusters that were fitted to these rows.
pub(crate) fn are_clear(
    settings: &ClusterSettings,
    clusters: &Clusters,
    data: &Data,
) -> Result<bool, Error> {
    let sample = Sample::new(settings, data, &[])?;
    Ok(valleys(clusters, &sample)?.is_some_and(|valleys| valleys.touching().is_empty()))
}

fn valleys(clusters: &Clusters, sample: &Sample) -> Result<Option<Valleys>, Error> {
    let examine = || Valleys::new(clusters, sample.x.view(), sample.smooth.view());
    (clusters.count() <= ClusterSettings::MAX_SEARCHED).then(examine).transpose()
}

/// The verdict on clusters whose number was not searched for. If they are not clear, the default search
/// tells whether any are.
pub(crate) fn judge(
    settings: &ClusterSettings,
    clusters: &Clusters,
    data: &Data,
    progress: Progress,
) -> Result<Option<Separation>, Error> {
    if clusters.count() < 2 || data.x.nrows() < MIN_JUDGED_ROWS {
        return Ok(None);
    }
    let plain = ClusterSettings {
        scale: settings.scale,
        seed: settings.seed,
        keep_outliers: settings.keep_outliers,
        ..Default::default()
    };
    let far = FarRows::find(&plain, data)?;
    let set_aside: Vec<_> = clusters.far_rows().iter().map(|&row| data.place_of(row)).collect();
    let sample = if set_aside.len() > far.lone.len() {
        Sample::new(&plain, &data.without(&set_aside), &[])?
    } else {
        Sample::new(&plain, &data.without(&far.lone), &far.grouped_among_kept())?
    };
    let valleys = valleys(clusters, &sample)?;
    let verdict = match &valleys {
        Some(valleys) if valleys.are_clear() => Verdict::Clear,
        Some(valleys) if settings.method.is_regression() && valleys.are_all_linked() => {
            Verdict::NoClearClusters
        }
        _ if settings.method.is_regression() => Verdict::Partly,
        _ => {
            let choice = choose(&plain, None, &sample, progress)?;
            choice.verdict_on_others(&ALL_COUNTS)
        }
    };
    Ok(Some(Separation {
        verdict,
        touching: valleys.map(|valleys| valleys.touching()).unwrap_or_default(),
    }))
}
