//! How well classes are told apart.

use serde::{Deserialize, Serialize};

use crate::Outcomes;

/// Probabilities are held this far from 0 and 1, so that one row cannot make the log loss infinite.
const LEAST_PROBABILITY: f64 = 1e-15;

/// How often each class was predicted for each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Confusion {
    /// A row for each actual class, and in it a count for each predicted class.
    pub counts: Vec<Vec<usize>>,
}

impl Confusion {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.counts.iter().flatten().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// How many rows of an actual class were given a predicted one.
    pub fn count(&self, actual: usize, predicted: usize) -> usize {
        self.counts.get(actual).and_then(|row| row.get(predicted)).copied().unwrap_or(0)
    }

    fn actual(&self, class: usize) -> f64 {
        (0..self.counts.len()).map(|predicted| self.count(class, predicted) as f64).sum()
    }

    /// The share of rows that were given their own class.
    pub fn accuracy(&self) -> f64 {
        let correct = (0..self.counts.len()).map(|class| self.count(class, class) as f64);
        correct.sum::<f64>() / self.rows().max(1) as f64
    }

    /// The accuracy of always answering the commonest class.
    pub fn baseline(&self) -> f64 {
        let commonest = (0..self.counts.len()).map(|class| self.actual(class)).fold(0.0, f64::max);
        commonest / self.rows().max(1) as f64
    }

    /// The share of a class's rows that were found; none if it has no rows.
    pub fn recall(&self, class: usize) -> Option<f64> {
        Some(self.count(class, class) as f64 / self.actual(class)).filter(|share| share.is_finite())
    }

    /// The share of the rows that were given a class that belong to it; none if it was never predicted.
    pub fn precision(&self, class: usize) -> Option<f64> {
        let predicted: f64 =
            (0..self.counts.len()).map(|actual| self.count(actual, class) as f64).sum();
        Some(self.count(class, class) as f64 / predicted).filter(|share| share.is_finite())
    }
}

/// How well a classifier's answers agree with the truth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClassMetrics {
    /// The counts of rows, whatever their weights.
    pub confusion: Confusion,
    /// The mean of `-ln` of the actual class's probability, if the model gives probabilities.
    pub log_loss: Option<f64>,
    /// The log loss of always answering the classes' shares.
    pub baseline_log_loss: Option<f64>,
    /// The chance that a row of a class scores higher for it than a row of another: 0.5 by guessing, and
    /// 1 at best. With more than two classes it is the mean over them.
    pub auc: Option<f64>,
}

impl ClassMetrics {
    pub(super) fn new(outcomes: &Outcomes) -> Self {
        let Outcomes { observed, predictions, weights, .. } = outcomes;
        let highest = observed.iter().chain(&predictions.values).copied().fold(0.0, f64::max);
        let highest = (highest as usize).min(crate::Dataset::MAX_CLASSES - 1);
        let classes =
            predictions.scores.as_ref().map_or(0, ndarray::ArrayBase::ncols).max(highest + 1);
        let class = |value: f64| (value as usize).min(classes - 1);
        let weight = |row: usize| weights.as_ref().map_or(1.0, |weights| weights[row]);

        let mut counts = vec![vec![0; classes]; classes];
        let mut sizes = vec![0.0; classes];
        for (row, (&actual, &predicted)) in observed.iter().zip(&predictions.values).enumerate() {
            counts[class(actual)][class(predicted)] += 1;
            sizes[class(actual)] += weight(row);
        }
        let total: f64 = sizes.iter().sum();
        let mean_loss = |probability: &dyn Fn(usize, usize) -> f64| {
            let loss =
                |row: usize| -probability(row, class(observed[row])).max(LEAST_PROBABILITY).ln();
            (0..observed.len()).map(|row| weight(row) / total * loss(row)).sum::<f64>()
        };

        let scores = predictions.scores.as_ref().filter(|scores| scores.ncols() == classes);
        let probabilities = scores.filter(|_| predictions.are_probabilities);
        let areas: Vec<_> =
            (scores.into_iter().flat_map(|scores| scores.columns().into_iter().enumerate()))
                .filter_map(|(k, scores)| {
                    area_under_curve(
                        (0..observed.len())
                            .map(|row| (scores[row], class(observed[row]) == k, weight(row)))
                            .collect(),
                    )
                })
                .collect();
        Self {
            confusion: Confusion { counts },
            log_loss: probabilities
                .map(|probabilities| mean_loss(&|row, k| probabilities[[row, k]])),
            baseline_log_loss: probabilities.map(|_| mean_loss(&|_, k| sizes[k] / total)),
            auc: (!areas.is_empty()).then(|| areas.iter().sum::<f64>() / areas.len() as f64),
        }
    }
}

/// From each row's score, whether it is of the class, and its weight. Ties count half.
fn area_under_curve(mut rows: Vec<(f64, bool, f64)>) -> Option<f64> {
    rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let [mut area, mut members, mut others] = [0.0; 3];
    for tied in rows.chunk_by(|a, b| a.0 == b.0) {
        let [inside, outside] = [true, false].map(|is_member| {
            tied.iter().filter(|row| row.1 == is_member).map(|row| row.2).sum::<f64>()
        });
        area += inside * (others + outside / 2.0);
        members += inside;
        others += outside;
    }
    Some(area / (members * others)).filter(|area| area.is_finite())
}
