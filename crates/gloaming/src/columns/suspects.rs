//! Cells that are legal, and more likely a typing error.

use std::collections::BTreeMap;

use gloaming_table::Table;

use crate::Notice;

/// A value is wild if it lies this many times the range of all other values beyond them.
const WILD: f64 = 5.0;
/// Fewer rows say too little about that range.
const MIN_ROWS: usize = 20;

/// A misplaced decimal mark, or a code such as -999 for a missing value.
pub(crate) fn wild_value(
    table: &Table,
    name: &str,
    values: &[f64],
    rows: impl Iterator<Item = usize> + Clone,
) -> Option<Notice> {
    let range = |[above, below]: [f64; 2]| {
        let kept = rows.clone().map(|row| values[row]).filter(|&x| above < x && x < below);
        kept.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
    };
    let [lowest, highest] = range([f64::NEG_INFINITY, f64::INFINITY]);
    let [low, high] = range([lowest, highest]);
    let value = match () {
        () if rows.clone().filter(|&row| !values[row].is_nan()).nth(MIN_ROWS - 1).is_none()
            || low >= high =>
        {
            return None;
        }
        () if highest - high > WILD * (high - lowest) => highest,
        () if low - lowest > WILD * (highest - low) => lowest,
        () => return None,
    };
    let place = table.place(rows.clone().find(|&row| values[row] == value)?);
    Some(Notice::WildValue { place, column: name.into(), value })
}

/// Two levels that differ in letter case alone. They are kept apart, as genotypes must be.
pub(crate) fn twin_levels<'a>(
    name: &str,
    levels: impl IntoIterator<Item = &'a String>,
) -> Option<Notice> {
    let mut seen = BTreeMap::new();
    let levels = levels
        .into_iter()
        .find_map(|level| Some([seen.insert(level.to_lowercase(), level)?, level]))?;
    Some(Notice::TwinLevels { column: name.into(), levels: levels.map(Clone::clone) })
}
