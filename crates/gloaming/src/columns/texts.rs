//! Columns of text that would leak the target, or that new rows cannot repeat.

use gloaming_models::{Levels, Values};

use super::Exclusion;

/// With fewer rows than this, a column may match the target by chance, and fewer levels are never too many.
const TELLING_ROWS: usize = 20;
const FEW_LEVELS: usize = 4;
/// Bands that were cut from the target lie no further apart than this many of its usual steps.
const BAND_STEPS: f64 = 5.0;
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// What a column's texts tell against it.
pub(crate) fn text_exclusion(levels: &Levels, target: &Values, rows: usize) -> Option<Exclusion> {
    let (names, known) =
        (levels.names(), (0..rows).filter(|&row| levels.get(row).is_some()).count());
    if names.len() > 1 && names.iter().all(|name| is_date(name)) {
        Some(Exclusion::Dates)
    } else if 2 * names.len() > known && names.len() > FEW_LEVELS {
        Some(Exclusion::Unique)
    } else {
        (known >= TELLING_ROWS && restates(levels, target, rows)).then_some(Exclusion::Restatement)
    }
}

/// Such as 2024-03-31 14:00, 31/3/24, 2002 Jan or 1990 Q3.
fn is_date(text: &str) -> bool {
    let text = text.to_lowercase();
    let numbers: Vec<_> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_month = |word: &&str| MONTHS.iter().any(|month| word.starts_with(month));
    let are_words_of_time = words.iter().all(|word| {
        is_month(word) || ["q", "w", "t", "z", "am", "pm", "utc", "gmt"].contains(word)
    });
    let years = numbers
        .iter()
        .take(3)
        .filter(|digits| digits.len() == 4 && ("1600".."2200").contains(*digits))
        .count();
    let parts = numbers.len() + words.iter().copied().filter(is_month).count();
    let is_short = parts >= 3
        && numbers.iter().take(3).all(|digits| digits.len() <= 2)
        && text.matches(['/', '-']).count() >= 2;
    are_words_of_time && ((years == 1 && parts >= 2) || is_short)
}

/// Whether the levels are other names for the target's values, or bands that were cut from them. Levels that
/// lie well apart are an effect, however strong.
fn restates(levels: &Levels, target: &Values, rows: usize) -> bool {
    let value = |row| match target {
        Values::Numbers(numbers) => Some(numbers[row]).filter(|y| !y.is_nan()),
        Values::Levels(classes) => classes.get(row).map(|class| class as f64),
    };
    let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; levels.names().len()];
    for (level, y) in (0..rows).filter_map(|row| levels.get(row).zip(value(row))) {
        ranges[level] = [ranges[level][0].min(y), ranges[level][1].max(y)];
    }
    ranges.retain(|range| range[0] <= range[1]);
    ranges.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut gaps: Vec<_> = ranges.windows(2).map(|pair| pair[1][0] - pair[0][1]).collect();
    if gaps.is_empty() || gaps.iter().any(|&gap| gap <= 0.0) {
        return false;
    }
    if ranges.iter().all(|range| range[0] == range[1]) {
        return true;
    }
    let mut values: Vec<_> = (0..rows).filter_map(value).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    gaps.sort_unstable_by(f64::total_cmp);
    let step = (values[values.len() - 1] - values[0] - gaps.iter().sum::<f64>())
        / (values.len() - ranges.len()) as f64;
    matches!(target, Values::Numbers(_)) && gaps[(gaps.len() - 1) / 2] <= BAND_STEPS * step
}

#[test]
fn dates_are_told_from_bands_and_codes() {
    for date in [
        "2024-03-31T14:00:00Z",
        "31/3/24",
        "2002 Jan",
        "1990 Q3",
        "March 3, 1999",
        "31.03.2024",
        "3-Mar-99",
    ] {
        assert!(is_date(date), "{date}");
    }
    for other in ["Jan", "1960-1970", "2000+", "10-19", "1.2.3", "site 2020-1", "Q1"] {
        assert!(!is_date(other), "{other}");
    }
}
