//! A look at the rows on a fine scale, which tells the search what numbers are worth trying.

use gloaming_kernel::{Axis, Progress, Scaling};
use ndarray::{Array1, Array2};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::groups::{Group, Points};
use super::merging::{Level, cells, hierarchy, parted_groups};
use super::sample::Sample;
use crate::{ClusterSettings, Error};

/// The most cells: two for each group that can be found.
const MAX_CELLS: usize = 2 * ClusterSettings::MAX_SEARCHED;
const ROWS_PER_CELL: usize = 5;
/// Standard errors that keep two groups apart. Many pairs are tried, so only the second is sure.
const LIKELY: f64 = 1.75;
const SURE: f64 = 3.0;
/// What is sure along one column, of which there may be many.
const SURE_IN_A_COLUMN: f64 = 4.5;
/// Columns are looked at alone on so many rows, in so many cells, and if there are at most so many.
const COLUMN_ROWS: usize = 2000;
const COLUMN_CELLS: usize = 40;
const MAX_COLUMNS: usize = 30;
/// A column shows groups by itself if they have under this share of its deviation. The two humps of a
/// ring have more.
const NARROW: f64 = 0.35;
/// Groups count as stretched if they are this many times as wide in one column as in another.
const STRETCHED: f64 = 1.4;
/// A number stands out if one group fewer costs this many times what the step to it did.
const JUMP: f64 = 1.5;

pub(super) struct Survey {
    scaling: Scaling,
    levels: Vec<Level>,
    /// The groups that valleys surely part. One cloud is one group.
    pub sure: Grouping,
    /// Those that valleys are likely to part, if they are three or more, and more than the sure ones.
    pub likely: Option<Grouping>,
}

pub(super) struct Grouping {
    /// The rows of each group.
    pub groups: Vec<Vec<usize>>,
    /// A scaling under which the groups are, on average, as wide in every column.
    pub within: Scaling,
}

impl Survey {
    /// With levels for up to `max_count` groups at least, if the rows allow.
    pub(super) fn new(
        sample: &Sample,
        scaling: &Scaling,
        max_count: usize,
        progress: Progress,
    ) -> Result<Self, Error> {
        let rows = sample.x.nrows();
        let count = (rows / ROWS_PER_CELL).clamp(2 * max_count, MAX_CELLS).min(rows);
        let points = Points::new(sample.smooth.view(), scaling);
        let fine = cells(&points, count, &mut sample.rng.clone());
        let grouping = |groups: &[Group]| {
            let within = rescale(scaling, &deviations(&points, groups))?;
            Ok::<_, Error>(Grouping {
                groups: groups.iter().map(|group| group.rows.clone()).collect(),
                within,
            })
        };
        let (likely, levels) =
            rayon::join(|| parted_groups(&points, &fine, LIKELY, progress), || hierarchy(&fine));
        let likely = likely?;
        let sure = parted_groups(&points, &likely, SURE, progress.between(1.0, 1.0))?;
        let likely = (likely.len() > sure.len().max(2)).then(|| grouping(&likely)).transpose()?;
        Ok(Self { scaling: scaling.clone(), levels, sure: grouping(&sure)?, likely })
    }

    pub(super) fn groupings(&self) -> impl Iterator<Item = &Grouping> {
        [&self.sure].into_iter().chain(&self.likely)
    }

    /// Centres for so many clusters to start from, in the data's units.
    pub(super) fn start(&self, count: usize) -> Option<Array2<f64>> {
        let means = &self.levels.get(count - 2)?.means;
        let centers: Vec<_> =
            means.chunks(means.len() / count).map(|mean| self.scaling.restore(mean)).collect();
        Some(crate::clusters::matrix(&centers))
    }

    /// The number above `min_count` that stands out most in the hierarchy, if any does.
    pub(super) fn outstanding(&self, min_count: usize) -> Option<usize> {
        let jumps = self.levels.windows(2).map(|pair| pair[0].cost / pair[1].cost).zip(2..);
        let allowed = min_count + 1..=ClusterSettings::MAX_SEARCHED.min(self.levels.len() / 2 + 1);
        let jumps = jumps.filter(|(jump, count)| *jump >= JUMP && allowed.contains(count));
        jumps.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, count)| count)
    }
}

/// A scaling that makes the groups round, if the sample's own has stretched them.
///
/// A column's deviation over all rows takes in the distance between groups. So scaling by it narrows
/// them along just the columns that tell them apart. The groups are those of the `labels`, or those that
/// a column shows by itself if they are narrower.
pub(super) fn unstretched(
    sample: &Sample,
    labels: &[usize],
    progress: Progress,
) -> Result<Option<Scaling>, Error> {
    let points = Points::new(sample.smooth.view(), &sample.scaling);
    if points.width < 2 {
        return Ok(None);
    }
    let count = labels.iter().max().map_or(1, |last| last + 1);
    let mut widths = deviations(&points, &points.groups(labels, count));
    if points.width <= MAX_COLUMNS {
        widths.par_iter_mut().enumerate().try_for_each(|(column, width)| {
            let alone = deviation_alone(&points, column, sample.rng.clone(), progress)?;
            if alone < NARROW {
                *width = width.min(alone);
            }
            Ok::<_, Error>(())
        })?;
    }
    let [narrowest, widest] =
        [f64::min, f64::max].map(|pick| widths.iter().copied().fold(widths[0], pick));
    (widest > STRETCHED * narrowest).then(|| rescale(&sample.scaling, &widths)).transpose()
}

/// Each column's deviation within the groups.
fn deviations(points: &Points, groups: &[Group]) -> Vec<f64> {
    let add = |sums: Array1<f64>, group: &Group| sums + ndarray::aview1(group.squares(points));
    let squares = groups.iter().fold(Array1::zeros(points.width), add);
    squares.iter().map(|sum| (sum / points.len() as f64).sqrt().max(1e-6)).collect()
}

/// A column's deviation within the groups that it shows by itself.
fn deviation_alone(
    points: &Points,
    column: usize,
    mut rng: ChaCha8Rng,
    progress: Progress,
) -> Result<f64, Error> {
    let rows = rand::seq::index::sample(&mut rng, points.len(), points.len().min(COLUMN_ROWS));
    let alone =
        Points { values: rows.iter().map(|row| points.row(row)[column]).collect(), width: 1 };
    let fine = cells(&alone, COLUMN_CELLS.min(alone.len().div_ceil(ROWS_PER_CELL)), &mut rng);
    Ok(deviations(&alone, &parted_groups(&alone, &fine, SURE_IN_A_COLUMN, progress)?)[0])
}

/// The scaling under which these scaled widths become 1.
fn rescale(scaling: &Scaling, widths: &[f64]) -> Result<Scaling, Error> {
    let mut axes = scaling.axes().to_vec();
    for ((column, axis), width) in scaling.varying().zip(widths) {
        axes[column] = Axis { unit: (axis.unit * width).max(f64::MIN_POSITIVE), ..axis };
    }
    Ok(axes.try_into()?)
}
