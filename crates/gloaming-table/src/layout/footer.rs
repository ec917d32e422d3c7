//! Totals and notes below a table, which would pass for rows of data.

use std::collections::VecDeque;

use crate::Table;
use crate::column::cell::{self, Cell};
use crate::layout::Layout;
use crate::text::chunks::Chunk;
use crate::text::records::{Records, Sample};

/// The most records of a footer.
const LONGEST: usize = 20;
/// Labels that only a summary has.
const TOTALS: [&str; 22] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "mean",
    "average",
    "avg",
    "overall",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "mittelwert",
    "total général",
    "moyenne",
    "totale",
    "totaal",
    "suma",
    "итого",
    "合计",
    "合計",
    "합계",
];
/// Labels that could name a case, and are a summary only beside one of those.
const STATISTICS: [&str; 14] = [
    "min", "max", "minimum", "maximum", "median", "sd", "se", "sem", "std", "stdev", "std dev",
    "variance", "count", "n",
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Total,
    Statistic,
    Note,
    /// Words alone in a row, which could also be a case whose values are all missing.
    Words,
    Data,
}

/// The offset and the line at which the last chunk's footer starts, if it has one.
pub(crate) fn find(chunk: &Chunk, layout: &Layout) -> Option<(usize, u64)> {
    let mut records = Records::new(&chunk.text, chunk.line, layout.dialect);
    let mut last = VecDeque::new();
    let mut summaries = 0;
    while let Some(record) = records.sample(|line| layout.options.skips(line)).ok()? {
        let kind = kind(&record, layout);
        summaries += usize::from(kind == Kind::Total);
        last.push_back((kind, record));
        if last.len() > LONGEST {
            last.pop_front();
        }
    }
    let start = match last.iter().rposition(|(kind, _)| *kind == Kind::Data) {
        Some(data) => data + 1,
        // A live input's rows may all be in earlier chunks.
        None if chunk.line > layout.start.line && last.len() < LONGEST => 0,
        None => return None,
    };
    let tail = || last.range(start..);
    let totals = tail().filter(|(kind, _)| *kind == Kind::Total).count();
    // Where such labels stand among the rows too, the last is no different from those.
    let is_summary = totals > 0 && totals == summaries;
    let opens = |(kind, _): &&(Kind, Sample)| match kind {
        Kind::Total | Kind::Statistic => is_summary,
        Kind::Note => is_summary || totals == 0,
        Kind::Words | Kind::Data => false,
    };
    tail().find(opens).map(|(_, record)| (record.offset, record.line))
}

fn kind(record: &Sample, layout: &Layout) -> Kind {
    let cells = || (0..record.fields.len()).map(|column| record.cell(column));
    let Some((column, first)) = cells().enumerate().find(|(_, cell)| !cell.is_empty()) else {
        return Kind::Data;
    };
    if layout.width() == 1 || Cell::read(first) != Cell::Text {
        return if first == "```" { Kind::Note } else { Kind::Data };
    }
    let label = first.trim_end_matches([':', '.']).to_lowercase();
    // As in "Mean length" and "Totals (all sites)".
    let starts_with_one_of = |labels: &[&str]| {
        let word = label.split([' ', '(', ':']).next().unwrap_or_default();
        labels.contains(&&*label) || (labels.contains(&word) && word.len() > 3)
    };
    let has_number = cells().any(|cell| Cell::read(cell).is_number());
    let is_short = record.fields.len() < layout.width() && !layout.dialect.is_sheet;
    let is_prose = first.starts_with(['#', '*', '`']) || first.contains(": ");
    match () {
        () if starts_with_one_of(&TOTALS) && has_number => Kind::Total,
        () if starts_with_one_of(&STATISTICS) && has_number => Kind::Statistic,
        () if has_number || (record.filled() > 1 && !(is_short && is_prose)) => Kind::Data,
        () if record.follows_blank || is_prose => Kind::Note,
        // One word alone could be the start of a row that was cut short, or a mistyped number.
        () if first.contains(' ') && (is_short || layout.is_numeric(column)) => Kind::Note,
        () => Kind::Words,
    }
}

/// Whether a cell calls its row a sum of others.
#[inline]
pub(crate) fn is_total(text: &str) -> bool {
    cell::is_one_of(text, &const { cell::keys(["total", "subtotal", "sum", "summe"]) })
}

/// The first of the last few rows that gives the sums of all above it or, after a blank line, their
/// means. That tells a summary whatever its label.
pub(crate) fn start_of_summary(table: &Table) -> Option<usize> {
    const LAST_ROWS: usize = 5;
    let rows = table.rows();
    let is_set_off = |row| table.line(row) > table.line(row - 1) + 1;
    let is_mean = |figure: f64, above: &[f64]| {
        let count = present(above).count() as f64;
        let mean = present(above).sum::<f64>() / count;
        (figure - mean).abs()
            <= 0.01 * present(above).map(|x| (x - mean).abs()).sum::<f64>() / count
    };
    (rows.saturating_sub(LAST_ROWS).max(1)..rows).find(|&row| {
        let may_be_sum = row + 1 == rows || is_set_off(row);
        (may_be_sum && is_sum(table, row)) || (is_set_off(row) && summarizes(table, row, is_mean))
    })
}

/// Whether a row gives the sums of all above it.
pub(crate) fn is_sum(table: &Table, row: usize) -> bool {
    summarizes(table, row, |figure, above| {
        let (sum, size) =
            present(above).fold((0.0, 0.0), |(sum, size), x| (sum + x, size + x.abs()));
        (sum - figure).abs() <= 1e-9 * size
    })
}

fn present(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().copied().filter(|x| !x.is_nan())
}

/// Whether `holds` in every column that has a number in the row, of which two at least vary above it.
fn summarizes(table: &Table, row: usize, holds: impl Fn(f64, &[f64]) -> bool) -> bool {
    const MIN_ROWS: usize = 5;
    let mut telling = 0;
    for values in
        table.columns.iter().map(|column| &column.values).filter(|values| !values[row].is_nan())
    {
        let above = &values[..row];
        if !holds(values[row], above) {
            return false;
        }
        let is_full = present(above).filter(|&x| x != 0.0).count() >= MIN_ROWS;
        let varies = present(above).zip(present(above).skip(1)).any(|(x, next)| x != next);
        telling += usize::from(values[row] != 0.0 && is_full && varies);
    }
    telling > 1
}
