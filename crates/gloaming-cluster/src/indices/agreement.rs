use std::collections::HashMap;
use std::hash::Hash;

use gloaming_kernel::check;
use ndarray::{Array2, ArrayView2, Axis};

use crate::Error;
use crate::error::at_most;

/// How far clusters agree with labels that were known beforehand.
///
/// ```
/// use gloaming_cluster::Agreement;
///
/// let agreement = Agreement::new(&[1, 1, 0, 0, 0], &["a", "a", "b", "b", "a"])?;
/// assert_eq!(agreement.accuracy, 0.8);
/// assert_eq!(agreement.matches, [Some(1), Some(0)]);
/// # Ok::<(), gloaming_cluster::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agreement<Label> {
    /// The distinct labels, in order of first appearance.
    pub labels: Vec<Label>,
    /// The number of rows in each cluster (down) that have each label (across).
    pub counts: Array2<usize>,
    /// The position of each cluster's label, in the one-to-one matching that gets most rows right.
    pub matches: Vec<Option<usize>>,
    /// The share of rows that this matching gets right.
    pub accuracy: f64,
    /// The adjusted Rand index (Hubert and Arabie 1985): 1 for the same groups, about 0 by chance.
    pub adjusted_rand: f64,
}

impl<Label: Clone + Eq + Hash> Agreement<Label> {
    /// The most distinct labels.
    pub const MAX_LABELS: usize = 1000;

    /// Compares each row's cluster, counted from 0, with its label.
    ///
    /// # Errors
    /// If there are no rows, the lengths differ, or there are too many distinct labels or clusters.
    pub fn new(clusters: &[usize], known: &[Label]) -> Result<Self, Error> {
        check::count("labels", clusters.len(), known.len())?;
        let rows = check::at_least_one("the number of rows with a label", known.len())?;
        let (mut positions, mut labels) = (HashMap::new(), Vec::new());
        let position = |label| {
            *positions.entry(label).or_insert_with(|| {
                labels.push(Label::clone(label));
                labels.len() - 1
            })
        };
        let known: Vec<_> = known.iter().map(position).collect();
        let count = clusters.iter().max().map_or(0, |last| last.saturating_add(1));
        at_most("distinct labels", labels.len(), Self::MAX_LABELS)?;
        at_most("pairs of a cluster and a label", count.saturating_mul(labels.len()), 100_000_000)?;
        let mut counts = Array2::zeros((count, labels.len()));
        for (&cluster, label) in clusters.iter().zip(known) {
            counts[[cluster, label]] += 1;
        }

        let matches = if count >= labels.len() {
            best_matching(counts.t())
        } else {
            let owners = best_matching(counts.view());
            (0..count)
                .map(|cluster| owners.iter().position(|&owner| owner == Some(cluster)))
                .collect()
        };
        let right =
            matches.iter().zip(counts.rows()).filter_map(|(label, counts)| Some(counts[(*label)?]));
        let accuracy = right.sum::<usize>() as f64 / rows as f64;
        Ok(Self { labels, adjusted_rand: adjusted_rand(&counts), counts, matches, accuracy })
    }
}

fn adjusted_rand(counts: &Array2<usize>) -> f64 {
    let pairs = |&rows: &usize| rows as f64 * (rows as f64 - 1.0) / 2.0;
    let [a, b] = [0, 1].map(|axis| counts.sum_axis(Axis(axis)).iter().map(pairs).sum::<f64>());
    let together: f64 = counts.iter().map(pairs).sum();
    if together == a && together == b {
        return 1.0;
    }
    let by_chance = a * b / pairs(&counts.sum());
    (together - by_chance) / (a.midpoint(b) - by_chance)
}

/// Each column's row in the matching of every row that has the largest total, by the Hungarian method.
/// There must be no more rows than columns.
fn best_matching(gains: ArrayView2<usize>) -> Vec<Option<usize>> {
    let (rows, columns) = gains.dim();
    // One more column holds the row that is looking for a place.
    let (mut row_prices, mut column_prices) = (vec![0.0; rows], vec![0.0; columns + 1]);
    let mut owners = vec![None; columns + 1];
    for newcomer in 0..rows {
        let (mut slack, mut came_from) = (vec![f64::INFINITY; columns], vec![columns; columns]);
        let (mut reached, mut column) = (vec![false; columns + 1], columns);
        owners[column] = Some(newcomer);
        while let Some(row) = owners[column] {
            reached[column] = true;
            let (mut least, mut next) = (f64::INFINITY, column);
            for j in (0..columns).filter(|&j| !reached[j]) {
                let cost = -(gains[[row, j]] as f64) - row_prices[row] - column_prices[j];
                if cost < slack[j] {
                    (slack[j], came_from[j]) = (cost, column);
                }
                if slack[j] < least {
                    (least, next) = (slack[j], j);
                }
            }
            for j in 0..=columns {
                if let Some(owner) = owners[j].filter(|_| reached[j]) {
                    row_prices[owner] += least;
                    column_prices[j] -= least;
                } else {
                    slack[j] -= least;
                }
            }
            column = next;
        }
        while column != columns {
            owners[column] = owners[came_from[column]];
            column = came_from[column];
        }
    }
    owners.truncate(columns);
    owners
}
