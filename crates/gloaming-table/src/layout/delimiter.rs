//! Which character parts the cells, and how a quotation mark within one is written.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::Options;
use crate::column::cell::Cell;
use crate::limits::MAX_COLUMNS;
use crate::text::records::{Dialect, Field, Records, Sample, are_counted};

/// The records that a delimiter is judged on.
const SAMPLE: usize = 200;
/// The last of equals wins, since a comma inside cells is likelier than the others.
const CANDIDATES: [u8; 4] = [b',', b'|', b';', b'\t'];
/// A file of one column is read with this, which leaves a decimal comma in its cell.
const UNUSED: u8 = b'\t';

/// The delimiter that a first line such as `sep=;` tells Excel of, and the length of that line.
pub(crate) fn declared(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] =
        *line.trim_matches('"').as_bytes()
    else {
        return None;
    };
    is_possible(delimiter).then_some((delimiter, line.len()))
}

pub(crate) fn is_possible(delimiter: u8) -> bool {
    delimiter != b'"' && (delimiter.is_ascii_punctuation() || b" \t".contains(&delimiter))
}

/// The dialect of a text, with the delimiter that is given or else fits best.
pub(crate) fn dialect(head: &str, delimiter: Option<u8>, options: &Options) -> Dialect {
    let with = |delimiter| {
        let plain = Dialect::of_text(delimiter);
        let escaped = Dialect { has_escapes: true, ..plain };
        let has_escapes = if head.contains("\\\"") {
            stray_quotes(head, escaped) < stray_quotes(head, plain)
        } else {
            // Quotations between spaces are R's, and one further down may hold a mark.
            delimiter == b' ' && head.contains('"')
        };
        if has_escapes { escaped } else { plain }
    };
    let sample = |delimiter| {
        let mut records = Records::new(head, 1, with(delimiter));
        let samples = std::iter::from_fn(|| records.sample(|line| options.skips(line)).ok()?);
        samples.take(SAMPLE).collect()
    };
    with(delimiter.unwrap_or_else(|| detect(head, sample)))
}

/// The cells with a quotation mark out of place.
fn stray_quotes(head: &str, dialect: Dialect) -> usize {
    let mut records = Records::new(head, 1, dialect);
    let mut fields = Vec::new();
    let mut count = 0;
    loop {
        match records.read(&mut fields) {
            Ok(Some(_)) => {
                count += fields.iter().filter(|f| !f.is_quoted && f.raw.contains('"')).count();
            }
            Ok(None) => return count,
            Err(_) => return count + head[records.offset..].matches('"').count(),
        }
    }
}

/// The delimiter that splits the most records into the same number of cells.
fn detect<'a>(head: &str, sample: impl Fn(u8) -> Vec<Sample<'a>>) -> u8 {
    let present = CANDIDATES.into_iter().filter(|&delimiter| head.contains(char::from(delimiter)));
    let scored = present.filter_map(|delimiter| Some((agreement(&sample(delimiter))?, delimiter)));
    let best = scored.max_by_key(|&(agreeing, _)| agreeing).map(|(_, delimiter)| delimiter);
    let whole = sample(UNUSED);
    // Spaces also stand within names and numbers, so they must bring out more digits than their
    // rival, and leave it nowhere but in numbers and quotations.
    let spaces_beat = |rival: u8| {
        let split = sample(b' ');
        let holds_rival = |field: &Field| {
            !field.is_quoted
                && field.raw.contains(char::from(rival))
                && !Cell::read(field.trimmed()).is_number()
        };
        // "12 345" is one number or two. It is two if every line is parted alike.
        let is_table = || agreement(&split) == Some(split.len()) || are_counted(&split[1..]);
        agreement(&split).is_some()
            && !split.iter().flat_map(|record| &record.fields).any(holds_rival)
            && match digits(&split).cmp(&digits(&sample(rival))) {
                Ordering::Equal => rival == UNUSED && digits(&whole) > 0 && is_table(),
                order => order.is_gt(),
            }
    };
    match best {
        Some(b'\t') => b'\t',
        _ if spaces_beat(best.unwrap_or(UNUSED)) => b' ',
        Some(b',') if is_named_column_of_numbers(&whole) => UNUSED,
        Some(delimiter) => delimiter,
        // A row too wide to sample must not pass for one cell.
        None if whole.first().is_some_and(|first| first.cell(0).len() > MAX_COLUMNS) => b',',
        None => UNUSED,
    }
}

/// How many records have the commonest width above one, if enough do.
fn agreement(records: &[Sample]) -> Option<usize> {
    let widths = records.iter().map(|record| record.fields.len()).filter(|&width| width > 1);
    let (_, agreeing) = commonest(widths)?;
    let is_padded_column = records.iter().all(|record| record.extent() < 2);
    (agreeing >= 10 || 4 * agreeing >= records.len() || is_padded_column).then_some(agreeing)
}

/// The commonest value, the largest of equals, and its count.
pub(crate) fn commonest(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count)
}

/// Whether the lines are a name without a comma, and then numbers, some with a decimal comma.
fn is_named_column_of_numbers(lines: &[Sample]) -> bool {
    let is_text = |line: &Sample| Cell::read(line.cell(0)) == Cell::Text;
    let (above, body) = lines.split_at(lines.iter().take_while(|line| is_text(line)).count());
    let is_name = |line: &Sample| !line.cell(0).contains(',') && !line.cell(0).starts_with('#');
    above.last().is_some_and(is_name)
        && body.first().is_some_and(|first| !first.follows_blank)
        && 10 * body.iter().filter(|line| is_text(line)).count() <= body.len()
}

fn digits(records: &[Sample]) -> usize {
    let cells = records.iter().flat_map(|record| &record.fields).map(|field| field.trimmed());
    let numbers = cells.filter(|cell| Cell::read(cell).is_number());
    numbers.flat_map(str::bytes).filter(u8::is_ascii_digit).count()
}
