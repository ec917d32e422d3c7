//! The few rows that lie so far from the rest that they would take over the scaling, or a centre.
//!
//! They play no part in a fit, and get memberships and typicalities like any new row.

use std::collections::BTreeSet;

use gloaming_kernel::{Progress, Scale};
use ndarray::{ArrayView1, ArrayView2, Axis};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::data::Data;
use crate::fit::{self, Plan};
use crate::{ClusterSettings, Clusters, Error, search};

/// At most this share of the rows, or of their weight, is far. It is also what a column's middle leaves
/// out at each end.
const MAX_SHARE: f64 = 0.05;
/// A far value lies beyond a column's middle by this many times the middle's range: over 8 deviations
/// from the mean of a Gaussian.
const FENCE: f64 = 2.0;
/// Middles and the sizes of clusters are measured on so many rows.
const SAMPLED_ROWS: usize = 4000;
/// Far rows are a group if so many lie together.
const MIN_GROUP: usize = 10;
/// They do if they are within this many ranges in every column, or a fifth of their way out.
const TOGETHER: f64 = 1.5;
/// Beyond so many ranges lie codes for missing values, and no group.
const CODE: f64 = 1e6;
/// They are compared with at most so many of each other.
const MAX_COMPARED: usize = 300;
/// A cluster is suspected of holding strays if it has under this share of the rows, and under this
/// share of a cluster's average.
const STRAY_SHARES: [f64; 2] = [0.02, 0.2];
/// How often a fit is repeated without its strays.
const MAX_ROUNDS: usize = 5;

/// Rows beyond the fences, ascending.
#[derive(Default)]
pub(crate) struct FarRows {
    pub lone: Vec<usize>,
    /// Those with company enough to be a small group.
    grouped: Vec<usize>,
}

/// The middle of one column.
#[derive(Clone, Copy)]
struct Middle {
    ends: [f64; 2],
    /// What distances from it are measured in; 0 for a column that is mostly one value.
    range: f64,
}

impl Middle {
    fn of(values: ArrayView1<f64>) -> Self {
        let mut values = values.to_vec();
        let outside = (MAX_SHARE * values.len() as f64) as usize;
        let ranks = [outside, values.len() - 1 - outside];
        let ends = ranks.map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1);
        Self { ends, range: ends[1] - ends[0] }
    }

    fn in_ranges(self, distance: f64) -> f64 {
        if self.range > 0.0 { distance / self.range } else { 0.0 }
    }

    fn excess(self, x: f64) -> f64 {
        self.in_ranges((self.ends[0] - x).max(x - self.ends[1]))
    }
}

fn sampled(x: ArrayView2<f64>) -> ndarray::Array2<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let rows = rand::seq::index::sample(&mut rng, x.nrows(), x.nrows().min(SAMPLED_ROWS));
    x.select(Axis(0), &rows.into_vec())
}

impl FarRows {
    pub(crate) fn find(settings: &ClusterSettings, data: &Data) -> Result<Self, Error> {
        let x = data.x.view();
        let summaries = data.unweighted_summaries()?;
        if settings.keep_outliers {
            return Ok(Self::default());
        }
        let mut middles: Vec<_> = sampled(x).columns().into_iter().map(Middle::of).collect();
        if settings.scale == Some(Scale::None) {
            let widest = middles.iter().map(|middle| middle.range).fold(0.0, f64::max);
            middles.iter_mut().for_each(|middle| middle.range = widest);
        }
        let reaches_out = |&j: &usize| {
            middles[j].excess(summaries[j].min).max(middles[j].excess(summaries[j].max)) > FENCE
        };
        let columns: Vec<_> = (0..x.ncols()).filter(reaches_out).collect();
        if columns.is_empty() {
            return Ok(Self::default());
        }
        let excess = |row: usize| {
            columns.iter().map(|&j| middles[j].excess(x[[row, j]])).fold(0.0, f64::max)
        };
        let mut far: Vec<_> = (0..x.nrows())
            .map(|row| (excess(row), row))
            .filter(|far| far.0 > FENCE / 2.0)
            .collect();
        // A group may lie across a fence, so rows short of it count as company.
        let compared: Vec<_> =
            far.iter().copied().step_by(far.len().div_ceil(MAX_COMPARED).max(1)).collect();
        far.retain(|far| far.0 > FENCE);
        far.sort_by(|a, b| b.0.total_cmp(&a.0));
        let rows: Vec<_> = far.iter().map(|far| far.1).collect();
        far.truncate(data.count_within(&rows, MAX_SHARE));
        far.sort_unstable_by_key(|far| far.1);

        let has_company = |&(excess, row): &(f64, usize)| {
            let reach = (excess / 5.0).max(TOGETHER);
            let is_near = |other: usize| {
                middles.iter().enumerate().all(|(j, middle)| {
                    middle.in_ranges((x[[row, j]] - x[[other, j]]).abs()) < reach
                })
            };
            let company = compared.iter().filter(|other| is_near(other.1)).count();
            excess < CODE && company >= MIN_GROUP.max(compared.len() / 10)
        };
        let (grouped, lone): (Vec<_>, Vec<_>) = far.iter().partition(|far| has_company(far));
        let [grouped, lone] =
            [grouped, lone].map(|far: Vec<&(f64, usize)>| far.iter().map(|far| far.1).collect());
        Ok(Self { lone, grouped })
    }

    /// Where the grouped rows are once the lone ones are gone.
    pub(crate) fn grouped_among_kept(&self) -> Vec<usize> {
        self.grouped
            .iter()
            .map(|&row| row - self.lone.partition_point(|&lone| lone < row))
            .collect()
    }
}

/// A given number of clusters, fitted without lone far rows.
///
/// A small, distant group may be real. It loses its centre only if that parts two other groups clearly,
/// or if the method is one for outliers and the group is tiny.
pub(crate) fn fit(
    settings: &ClusterSettings,
    count: usize,
    data: &Data,
    progress: Progress,
) -> Result<Clusters, Error> {
    let FarRows { mut lone, mut grouped } = FarRows::find(settings, data)?;
    if settings.method.is_possibilistic()
        && data.count_within(&grouped, STRAY_SHARES[0]) == grouped.len()
    {
        lone.append(&mut grouped);
        lone.sort_unstable();
    }
    let plan = Plan::of_count(count);
    let without = |rows: &[usize], progress| {
        let kept = data.without(rows);
        let mut clusters = match fit::fit(settings, &plan, &kept, progress) {
            Err(Error::TooFewDistinctRows { .. } | Error::AllRowsEqual | Error::ConstantTarget)
                if !rows.is_empty() =>
            {
                return Ok(None);
            }
            clusters => clusters?,
        };
        clusters.set_far_rows(data, rows);
        Ok::<_, Error>(Some((clusters, kept)))
    };
    let Some((first, kept)) = without(&lone, progress)? else {
        return fit::fit(settings, &plan, data, progress);
    };
    if settings.keep_outliers {
        return Ok(first);
    }

    let mut suspects: BTreeSet<_> = lone.iter().chain(&grouped).copied().collect();
    suspects.extend(strays(&first, &kept, data)?);
    if suspects.len() == lone.len() {
        return Ok(first);
    }
    drop(kept);
    for _ in 0..MAX_ROUNDS {
        let rows: Vec<_> = suspects.iter().copied().collect();
        if data.count_within(&rows, MAX_SHARE) < rows.len() {
            break;
        }
        let Some((rival, kept)) = without(&rows, progress.between(1.0, 1.0))? else { break };
        suspects.extend(strays(&rival, &kept, data)?);
        if suspects.len() == rows.len() {
            return Ok(if search::are_clear(settings, &rival, &kept)? { rival } else { first });
        }
    }
    Ok(first)
}

/// The rows of tiny clusters among those `kept`, by their places among `all`.
fn strays(clusters: &Clusters, kept: &Data, all: &Data) -> Result<Vec<usize>, Error> {
    if clusters.method().is_regression() || clusters.method().seeks_modes() {
        return Ok(Vec::new());
    }
    let limit = STRAY_SHARES[0].min(STRAY_SHARES[1] / clusters.count() as f64);
    let are_tiny = |labels: &[usize]| {
        let mut shares = vec![0.0; clusters.count()];
        labels.iter().for_each(|&label| shares[label] += 1.0 / labels.len() as f64);
        shares.into_iter().map(|share| share < limit).collect::<Vec<_>>()
    };
    if kept.x.nrows() > SAMPLED_ROWS
        && !are_tiny(&clusters.labels(sampled(kept.x.view()).view())?).contains(&true)
    {
        return Ok(Vec::new());
    }
    let labels = clusters.labels(kept.x.view())?;
    let is_tiny = are_tiny(&labels);
    Ok((0..labels.len())
        .filter(|&row| is_tiny[labels[row]])
        .map(|row| all.place_of(kept.origin(row)))
        .collect())
}
