//! Labels whose rows share their residuals, which the analysis would take for independent.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::Row;
use crate::Measurements;

/// Sharing is plain if it has this much of the variance, and a p-value below `LEVEL` over all labels.
const MIN_CORRELATION: f64 = 0.25;
const LEVEL: f64 = 0.001;

/// A label whose rows share much of their residuals, by a one-way analysis of variance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SharedResiduals {
    /// The label's name.
    pub name: String,
    /// Its number of values.
    pub levels: usize,
    /// The intraclass correlation: the share of the residual variance that lies between its values.
    pub correlation: f64,
}

/// The label that shares the most, and its number for each row.
pub(super) fn find<'a>(
    data: &'a Measurements,
    rows: &[Row],
) -> Option<(SharedResiduals, &'a [usize])> {
    if data.labels.is_empty() {
        return None;
    }
    let mut kept: Vec<_> = (0..rows.len())
        .filter(|&row| rows[row].excluded.is_none() && rows[row].fitted > 0.0)
        .collect();
    // So that the order of the rows changes no digit.
    kept.sort_unstable_by_key(|&row| (rows[row].x.to_bits(), rows[row].y.to_bits()));
    let kept: Vec<_> =
        kept.into_iter().map(|row| (row, rows[row].x, rows[row].residual())).collect();
    let judged = data.labels.iter().filter_map(|(name, labels)| {
        let (levels, correlation, p) = analyse_variance(labels, &kept)?;
        let is_plain = correlation >= MIN_CORRELATION && p * data.labels.len() as f64 <= LEVEL;
        is_plain.then(|| (SharedResiduals { name: name.clone(), levels, correlation }, &labels[..]))
    });
    judged.max_by(|a, b| a.0.correlation.total_cmp(&b.0.correlation))
}

/// The number of levels, the intraclass correlation and the p-value, from each row's position, size
/// and residual.
fn analyse_variance(labels: &[usize], rows: &[(usize, f64, f64)]) -> Option<(usize, f64, f64)> {
    #[derive(Clone, Copy, Default)]
    struct Level {
        rows: f64,
        sum: f64,
        size: f64,
    }
    let mut levels = vec![Level::default(); labels.iter().max()? + 1];
    let mut spans_sizes = false;
    for &(row, size, residual) in rows {
        let level = &mut levels[labels[row]];
        spans_sizes |= level.rows > 0.0 && level.size != size;
        *level = Level { rows: level.rows + 1.0, sum: level.sum + residual, size };
    }
    levels.retain(|level| level.rows > 0.0);
    let n = rows.len() as f64;
    let df = [levels.len() as f64 - 1.0, n - levels.len() as f64];
    let sum = |term: fn(&Level) -> f64| levels.iter().map(term).sum::<f64>();
    let explained = sum(|level| level.sum.powi(2) / level.rows);
    let squares: f64 = rows.iter().map(|row| row.2.powi(2)).sum();
    // Rows of one size are allowed to share an error already, and an exact fit has none to share.
    if !spans_sizes || squares <= 1e-20 * n {
        return None;
    }
    let between = (explained - sum(|level| level.sum).powi(2) / n) / df[0];
    let within = (squares - explained).max(1e-12 * squares) / df[1];
    let typical_rows = (n - sum(|level| level.rows.powi(2)) / n) / df[0];
    let p = FisherSnedecor::new(df[0], df[1]).ok()?.sf((between / within).max(0.0));
    Some((levels.len(), (between - within) / (between + (typical_rows - 1.0) * within), p))
}
