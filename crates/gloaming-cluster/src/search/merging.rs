//! Many small cells, joined closest first: into every number of groups, or as far as valleys allow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gloaming_kernel::{Progress, Strip, Tiles, reduce};
use rand_chacha::ChaCha8Rng;

use super::groups::{Group, Points, are_neighbours, valley};
use crate::Error;
use crate::cmeans::pass::{Euclidean, Metric, nearest_cluster};
use crate::cmeans::prototypes::Prototypes;
use crate::cmeans::rows::Rows;
use crate::cmeans::seeding::spread_centers;

/// Steps of hard k-means that shape the cells.
const STEPS: usize = 3;
/// Fewer rows are no group, however far they lie.
const MIN_ROWS: usize = 5;

/// About `count` cells of hard k-means, none of them empty.
pub(super) fn cells(points: &Points, count: usize, rng: &mut ChaCha8Rng) -> Vec<Group> {
    let rows = Rows::new(Tiles::from_fn(points.len(), points.width, |row, j| points.row(row)[j]));
    let mut centers = spread_centers(&rows, count, rng);
    let mut cells = Vec::new();
    for _ in 0..STEPS {
        let prototypes = Prototypes::round(centers, points.width);
        cells =
            points.groups(&labels(&rows.tiles, &Euclidean::new(&prototypes)), prototypes.count());
        cells.retain(|cell| !cell.rows.is_empty());
        centers = cells.iter().flat_map(|cell| &cell.mean).copied().collect();
    }
    cells
}

fn labels(tiles: &Tiles, metric: &Euclidean) -> Vec<usize> {
    let summarize = |chunk| {
        let mut distances = vec![Strip::ZERO; metric.count()];
        let mut labels = Vec::new();
        for tile in tiles.range(chunk) {
            metric.measure(tile.columns, &mut distances, &mut []);
            labels.extend(
                nearest_cluster(&distances)[..tile.rows].iter().map(|&label| label as usize),
            );
        }
        labels
    };
    reduce(tiles.count(), tiles.cost(metric.count()), summarize, |left, right| {
        [left, right].concat()
    })
}

/// Groups, and their pairs that are still to be looked at.
struct Merging {
    /// A group that has joined another leaves a gap, and the two get a new place.
    groups: Vec<Option<Group>>,
    /// The bits of a cost ascend as it does.
    pairs: BinaryHeap<Reverse<(u64, [usize; 2])>>,
}

impl Merging {
    fn new(cells: &[Group]) -> Self {
        let mut merging = Self { groups: Vec::new(), pairs: BinaryHeap::new() };
        cells.iter().for_each(|cell| merging.add(cell.clone()));
        merging
    }

    fn add(&mut self, group: Group) {
        let place = self.groups.len();
        let pair = |(index, other): (usize, &Option<Group>)| {
            Some(Reverse((group.joining_cost(other.as_ref()?).to_bits(), [index, place])))
        };
        self.pairs.extend(self.groups.iter().enumerate().filter_map(pair));
        self.groups.push(Some(group));
    }

    /// Joins the cheapest pair that `joins(pair, other groups)` accepts, and returns its cost.
    fn join_next(&mut self, joins: impl Fn([&Group; 2], &[&Group]) -> bool) -> Option<f64> {
        loop {
            let Reverse((cost, [i, j])) = self.pairs.pop()?;
            let (Some(a), Some(b)) = (&self.groups[i], &self.groups[j]) else { continue };
            let others =
                self.groups.iter().enumerate().filter(|&(index, _)| index != i && index != j);
            if joins([a, b], &others.filter_map(|(_, group)| group.as_ref()).collect::<Vec<_>>()) {
                let joined = a.joined(b);
                self.groups[i] = None;
                self.groups[j] = None;
                self.add(joined);
                return Some(f64::from_bits(cost));
            }
        }
    }
}

/// One number of groups in Ward's hierarchy.
pub(super) struct Level {
    /// The groups' means, one after another.
    pub means: Vec<f64>,
    /// The cost of going on to one group fewer.
    pub cost: f64,
}

/// The levels of two groups, three, and so on up to the cells themselves.
pub(super) fn hierarchy(cells: &[Group]) -> Vec<Level> {
    let mut merging = Merging::new(cells);
    let mut levels = Vec::new();
    loop {
        let means =
            merging.groups.iter().flatten().flat_map(|group| &group.mean).copied().collect();
        let Some(cost) = merging.join_next(|_, _| true) else { break };
        levels.push(Level { means, cost });
    }
    levels.reverse();
    levels
}

/// The groups that are left once all neighbours are joined whose valley is short of `significance`.
/// No size or shape is assumed, beyond that a plane parts each two.
pub(super) fn parted_groups(
    points: &Points,
    cells: &[Group],
    significance: f64,
    progress: Progress,
) -> Result<Vec<Group>, Error> {
    let joins = |pair: [&Group; 2], others: &[&Group]| {
        let others = others.iter().copied();
        are_neighbours(pair, others.clone())
            && (pair.iter().any(|group| group.rows.len() < MIN_ROWS)
                || !valley(points, pair, others).reaches(significance))
    };
    let mut merging = Merging::new(cells);
    while merging.join_next(joins).is_some() {
        progress.report(merging.groups.len() as f64 / cells.len() as f64 - 1.0)?;
    }
    Ok(merging.groups.into_iter().flatten().collect())
}
