//! Cells that are legal, and more likely a slip.

use std::collections::{BTreeMap, BTreeSet};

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
    rows: &[usize],
) -> Option<Notice> {
    let range = |is_kept: &dyn Fn(f64) -> bool| {
        let kept = rows.iter().map(|&row| values[row]).filter(|&x| is_kept(x));
        kept.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
    };
    let [lowest, highest] = range(&|_| true);
    let [low, high] = range(&|x| lowest < x && x < highest);
    let value = match () {
        () if rows.len() < MIN_ROWS || low >= high => return None,
        () if highest - high > WILD * (high - lowest) => highest,
        () if low - lowest > WILD * (highest - low) => lowest,
        () => return None,
    };
    let place = table.place(*rows.iter().find(|&&row| values[row] == value)?);
    Some(Notice::WildValue { place, column: name.into(), value })
}

/// Two levels that differ in letter case alone. They are kept apart, as genotypes must be.
pub(crate) fn twin_levels(name: &str, texts: &[Option<String>]) -> Option<Notice> {
    let (levels, mut seen) = (texts.iter().flatten().collect::<BTreeSet<_>>(), BTreeMap::new());
    let levels =
        levels.into_iter().find_map(|own| Some([seen.insert(own.to_lowercase(), own)?, own]))?;
    Some(Notice::TwinLevels { column: name.into(), levels: levels.map(Clone::clone) })
}
