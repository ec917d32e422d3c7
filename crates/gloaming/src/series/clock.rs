//! The column that tells the time of a series, which shows whether its rows are in order.

use gloaming_table::{Content, Table};

use crate::columns::words;
use crate::{Error, Notice};

const TIMES: [&str; 13] = [
    "t",
    "time",
    "timestamp",
    "date",
    "datetime",
    "year",
    "quarter",
    "month",
    "week",
    "day",
    "hour",
    "step",
    "period",
];
/// A step may be this many times the usual one, as months are, and still be even.
const EVEN: f64 = 1.15;

pub(crate) struct Clock {
    pub column: usize,
    times: Vec<f64>,
}

impl Clock {
    /// Dates; numbers that never turn back, under a name for time; or any that rise evenly.
    pub(crate) fn of(table: &Table, column: usize) -> Option<Self> {
        let name = table.name(column).to_lowercase();
        let (times, is_time) = if table.content(column) == Content::Text {
            let texts = table.texts(column).ok()?;
            (texts.iter().map(|text| days(text.as_deref()?)).collect::<Option<_>>()?, true)
        } else {
            let numbers = table.numbers(column).ok()?;
            let dates = numbers.iter().map(|&x| compact_date(x)).collect::<Option<Vec<_>>>();
            (
                dates.unwrap_or_else(|| numbers.to_vec()),
                words(&name).any(|word| TIMES.contains(&word.trim_end_matches(char::is_numeric))),
            )
        };
        let clock = Self { column, times };
        let is_one_way = clock.times.is_sorted() || clock.times.iter().rev().is_sorted();
        let moves = clock.times.first() != clock.times.last();
        let is_even = || clock.times.is_sorted() && clock.uneven_row().is_none();
        let is_dates = table.content(column) == Content::Text;
        (moves && (is_dates || is_time && is_one_way || is_even())).then_some(clock)
    }

    /// The first row that does not follow the one above by the usual step.
    fn uneven_row(&self) -> Option<usize> {
        let steps = || self.times.windows(2).map(|pair| pair[1] - pair[0]);
        let mut sorted: Vec<_> = steps().collect();
        let middle = sorted.len() / 2;
        let usual = *sorted.select_nth_unstable_by(middle, f64::total_cmp).1;
        steps().position(|step| !(step < EVEN * usual && usual < EVEN * step)).map(|step| step + 1)
    }
}

/// Refuses a series that runs backwards, and tells of one that no clock shows to be even.
pub(crate) fn check_order(table: &Table, clocks: &[Clock]) -> Result<Option<Notice>, Error> {
    let column = |clock: &Clock| table.name(clock.column).to_owned();
    if let Some(clock) = clocks.iter().find(|clock| clock.times.iter().rev().is_sorted()) {
        return Err(Error::NewestFirst(column(clock)));
    }
    let uneven: Option<Vec<_>> = clocks.iter().map(Clock::uneven_row).collect();
    let first = uneven.and_then(|rows| Some((clocks.first()?, rows[0])));
    Ok(first
        .map(|(clock, row)| Notice::UnevenSteps { column: column(clock), place: table.place(row) }))
}

/// A date such as 2024-03-31 14:00, 2024-03 or 31.03.2024. Those with slashes and the year last could
/// be read two ways.
fn days(text: &str) -> Option<f64> {
    let pieces = text.split(|c: char| !c.is_ascii_digit()).filter(|piece| !piece.is_empty());
    let mut parts: Vec<f64> =
        pieces.take(6).map(|piece| piece.parse().ok()).collect::<Option<_>>()?;
    if parts.len() > 2 && parts[2] > 999.0 && text.matches('.').count() > 1 {
        parts.swap(0, 2);
    }
    let part = |index: usize| parts.get(index).copied();
    let seconds = [3, 4, 5].iter().fold(0.0, |sum, &index| 60.0 * sum + part(index).unwrap_or(0.0));
    let date = day_number(part(0)?, part(1)?, part(2).unwrap_or(1.0))?;
    text.starts_with(|c: char| c.is_ascii_digit()).then_some(date + seconds / 86_400.0)
}

/// A number such as 20240331.
fn compact_date(x: f64) -> Option<f64> {
    day_number((x / 1e4).floor(), (x / 100.0).floor() % 100.0, x % 100.0)
        .filter(|_| x.fract() == 0.0)
}

/// Days from a fixed date. The year is taken from March, so that a leap day is its last.
fn day_number(year: f64, month: f64, day: f64) -> Option<f64> {
    let is_date = (1600.0..2400.0).contains(&year)
        && (1.0..=12.0).contains(&month)
        && (1.0..=31.0).contains(&day);
    let (year, month) = if month < 3.0 { (year - 1.0, month + 9.0) } else { (year, month - 3.0) };
    let leap_days = (year / 4.0).floor() - (year / 100.0).floor() + (year / 400.0).floor();
    is_date.then(|| 365.0 * year + leap_days + ((153.0 * month + 2.0) / 5.0).floor() + day)
}

#[test]
fn days_are_those_of_the_calendar() {
    let unix = |text| days(text).unwrap() - days("1970-01-01").unwrap();
    assert_eq!(
        [unix("2000-03-01"), unix("29.02.2024"), unix("1970-01-02T12:00")],
        [11_017.0, 19_782.0, 1.5]
    );
    assert_eq!([days("03/04/2024"), days("site 2020-1")], [None; 2]);
}
