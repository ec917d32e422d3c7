//! Where to cut an output's range, so that between the cuts its sets are as good as straight.

use gloaming_sets::Hedged;

use super::code::Language;

/// The corners, and for curves enough cuts more. Maxima need more than areas do, since their errors
/// do not cancel.
pub(super) fn cuts(
    sets: &[Hedged],
    range: [f64; 2],
    seeks_maxima: bool,
    language: Language,
) -> Vec<f64> {
    /// Degrees below this weigh nothing in a float.
    const NOTHING: f64 = 1e-30;
    let [low, high] = range;
    let fineness =
        if seeks_maxima { 4.0 } else { 1.0 } * if language == Language::C { 1.0 } else { 8.0 };
    let tolerance = 0.01 / (fineness * fineness);
    // A weak rule clips its set far down a tail, so the error that counts is relative, for as long as
    // a cell is wide enough to move the answer.
    let is_bent = |set: &Hedged, [a, b]: [f64; 2]| {
        let at = |share: f64| set.degree(a + share * (b - a));
        let [left, right] = [a.next_up(), b.next_down()].map(|y| set.degree(y));
        let errors =
            [0.25, 0.5, 0.75].map(|share| (at(share) - left - share * (right - left)).abs());
        let error = errors.into_iter().fold(0.0, f64::max);
        let is_wide = b - a > (high - low) / (256.0 * fineness);
        error > 0.2 * tolerance
            || (is_wide && error > tolerance * left.max(right) && error > NOTHING)
    };

    let corners = sets.iter().flat_map(|hedged| hedged.set.shape().landmarks());
    let mut cuts: Vec<_> = corners.chain(range).map(|y| y.clamp(low, high)).collect();
    cuts.sort_unstable_by(f64::total_cmp);
    let mut open: Vec<[f64; 2]> = cuts.array_windows().copied().collect();
    while let Some([a, b]) = open.pop() {
        let middle = a.midpoint(b);
        let can_halve = b - a > 1e-6 * (high - low) && a < middle && middle < b;
        if can_halve && sets.iter().any(|set| !set.is_linear() && is_bent(set, [a, b])) {
            cuts.push(middle);
            open.extend([[a, middle], [middle, b]]);
        }
    }
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.dedup();
    cuts
}
