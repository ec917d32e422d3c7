//! Names for learned terms.

use gloaming_inference::readable_within;
use gloaming_kernel::Tiles;

use crate::fitting::training::Training;

/// Enough rows to tell thirds apart.
const SAMPLE: usize = 2000;

/// Names a term of one input by where its scaled centre falls among that input's values, as in
/// "low (~2130)". The number tells apart terms that share a word.
pub(crate) fn name(training: &Training, input: usize, center: f64) -> String {
    let (column, axis) = training.inputs[input];
    let [low, high] = training.scaled_range(input);
    // Beyond the data a term only rises or falls, and holds best at the end of the range.
    let center = center.clamp(low, high);
    let summary = training.summaries[column];
    let rank = |z| soft_rank(&training.tiles, input, z, 0.25 * summary.deviation / axis.unit);
    let [lowest, highest] = [low, high].map(rank);
    let span = summary.max - summary.min;
    // Mostly by rank; the place within the range settles centres that sit on a pile of equal values.
    let place = 0.7 * (rank(center) - lowest) / (highest - lowest)
        + 0.3 * (axis.restore(center) - summary.min) / span;
    let word = match 3.0 * place {
        ..1.0 => "low",
        ..2.0 => "medium",
        _ => "high",
    };
    format!("{word} (~{})", readable_within(axis.restore(center), span, 2))
}

/// How many rows lie below `z`, counting those within `blur` of it in part, so that a centre just
/// above a pile of equal values is not called high.
fn soft_rank(tiles: &Tiles, input: usize, z: f64, blur: f64) -> f64 {
    let rows = (0..tiles.rows()).step_by(tiles.rows().div_ceil(SAMPLE));
    let gaps = rows.map(|row| (z - tiles.get(row, input)) / blur);
    gaps.map(|gap| gap / (1.0 + gap * gap).sqrt()).sum()
}
