//! Which of a file's first records names the columns, and where its data starts.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::Error;
use crate::column::cell::{Cell, is_missing};
use crate::text::records::{Sample, are_counted};

/// Positions among the sampled records.
pub(crate) struct Opening {
    pub header: Option<usize>,
    pub units: Option<usize>,
    pub body: usize,
}

/// Finds the first full row of numbers, and takes the fullest row of names above it as the header.
pub(crate) fn find(records: &[Sample]) -> Result<Opening, Error> {
    let head = Head::new(records);
    if let Some(header) = head.below_metadata() {
        return Ok(Opening { header: Some(header), units: None, body: header + 1 });
    }
    let numbers = records.iter().position(|record| head.is_row_of_numbers(record));
    let above = &records[..numbers.unwrap_or(records.len().min(head.max_titles()))];
    if let Some(header) = head.best_names(above) {
        let units = Some(header + 1).filter(|&next| head.is_units(next));
        return Ok(Opening { header: Some(header), units, body: units.unwrap_or(header) + 1 });
    }
    let Some(first) = numbers else { return Ok(Opening { header: Some(0), units: None, body: 1 }) };
    if head.is_header_with_numbers(first)? {
        return Ok(Opening { header: Some(first), units: None, body: first + 1 });
    }
    // Sparse rows of data may stand above the first full one.
    let has_number = |record: &Sample| head.count(record, Cell::is_number) > 0;
    let is_data = |record: &Sample| has_number(record) && head.count(record, is_text) == 0;
    let body = above.iter().rposition(|record| !is_data(record)).map_or(0, |title| title + 1);
    // Words right above rows with more cells are a header that they do not fit, as when a decimal
    // comma splits each number. That must be an error, and not a title.
    let misfit = body.checked_sub(1).filter(|&last| {
        let words = &records[last];
        let row = &records[body];
        (2..row.fields.len()).contains(&words.fields.len())
            && !row.follows_blank
            && !is_comment(words)
    });
    Ok(Opening { header: misfit, units: None, body })
}

fn is_text(cell: Cell) -> bool {
    cell == Cell::Text
}

fn is_comment(record: &Sample) -> bool {
    record.cell(0).len() > 1 && record.cell(0).starts_with(['#', '%'])
}

fn value(text: &str) -> Option<f64> {
    match Cell::read(text) {
        Cell::Number(value, _) | Cell::Doubtful(value, _) => Some(value),
        Cell::Missing | Cell::Text => None,
    }
}

struct Head<'a> {
    records: &'a [Sample<'a>],
    /// The columns that hold mostly numbers in the later records.
    numeric: Vec<usize>,
    /// The most cells, and the most filled cells, of those records.
    widest: usize,
    fullest: usize,
}

impl<'a> Head<'a> {
    fn new(records: &'a [Sample<'a>]) -> Self {
        let mut later: Vec<_> = records[records.len() / 2..].iter().collect();
        // Notes below a short table must not outvote it.
        if records.iter().filter(|record| record.filled() > 1).count() > 1 {
            let full: Vec<_> = records.iter().filter(|record| record.filled() > 1).collect();
            later.extend(&full[full.len() / 2..]);
        }
        let widest = later.iter().map(|record| record.fields.len()).max().unwrap_or(0);
        let fullest = later.iter().map(|record| record.filled()).max().unwrap_or(0);
        let mut counts = vec![[0usize; 2]; widest];
        for record in later.iter().filter(|record| record.filled() > 1 || fullest < 3) {
            for ([numbers, texts], field) in counts.iter_mut().zip(&record.fields) {
                let cell = Cell::read(field.trimmed());
                *numbers += usize::from(cell.is_number());
                *texts += usize::from(is_text(cell));
            }
        }
        let numeric = (0..widest).filter(|&j| counts[j][0] >= counts[j][1].max(1)).collect();
        Self { records, numeric, widest, fullest }
    }

    /// A header after a blank line, below a short block that has numbers too, such as "Year, 2024".
    fn below_metadata(&self) -> Option<usize> {
        const LONGEST_BLOCK: usize = 20;
        let names = |record: &'a Sample| {
            self.numeric.iter().map(|&j| record.cell(j)).collect::<HashSet<_>>()
        };
        (1..LONGEST_BLOCK.min(self.records.len() / 3)).find(|&index| {
            let above = &self.records[..index];
            let record = &self.records[index];
            record.follows_blank
                && self.numeric.len() > 1
                && [self.count(record, is_text), names(record).len()] == [self.numeric.len(); 2]
                && self.is_row_of_numbers(&self.records[index + 1])
                && above.iter().any(|other| self.is_row_of_numbers(other))
                && above.iter().all(|other| names(other) != names(record))
        })
    }

    /// Where no row of numbers marks the start of the data, the header is among so many records.
    fn max_titles(&self) -> usize {
        let is_sparse = |record: &&Sample| 2 * record.filled() <= self.fullest;
        1 + self.records.iter().take_while(is_sparse).count()
    }

    /// The cells of one kind in a record's numeric columns.
    fn count(&self, record: &Sample, is_kind: fn(Cell) -> bool) -> usize {
        let present = self.numeric.iter().take_while(|&&column| column < record.fields.len());
        present.filter(|&&column| is_kind(Cell::read(record.cell(column)))).count()
    }

    /// Whether a record is more than a title, or a label with its value, could be.
    fn is_row_of_numbers(&self, record: &Sample) -> bool {
        let numbers = self.count(record, Cell::is_number);
        let texts = self.count(record, is_text);
        let is_full = record.filled() >= self.fullest.min(3) || numbers > 1;
        let is_labelled_value = record.filled() == 2 && texts == 1 && self.numeric[0] == 0;
        let is_remark = is_comment(record) && is_text(Cell::read(record.cell(0))) && texts > 0;
        numbers > 0 && is_full && !is_labelled_value && !is_remark && numbers >= texts
    }

    /// The record with the most different names, if it has enough to be a header.
    fn best_names(&self, above: &[Sample]) -> Option<usize> {
        let mut block = 0;
        let ranked = above.iter().enumerate().filter_map(|(index, record)| {
            block += usize::from(record.follows_blank);
            let cells = (0..record.fields.len()).map(|column| record.cell(column));
            let names: HashSet<_> = cells.filter(|cell| !is_missing(cell)).collect();
            // R and pandas leave the column of row names unnamed.
            let covered =
                record.filled() + usize::from(self.widest == 2 && record.cell(0).is_empty());
            let names_numbers = self.numeric.is_empty()
                || self.numeric == [0] && record.cell(0).is_empty()
                || self.count(record, is_text) > self.count(record, Cell::is_number)
                || record.fields.len() + 1 == self.widest
                    && self.count(record, Cell::is_number) == 0;
            let is_prose = record.fields.len() == 1 && is_comment(record);
            let is_enough = 2 * covered > self.fullest || self.is_over_row_names(index);
            let fits = record.extent() <= self.widest;
            let rank = (fits, names.len(), !is_comment(record), block, Reverse(index));
            let is_short_comment = is_comment(record) && record.fields.len() < self.widest;
            let is_header = names_numbers && is_enough && !is_prose && !is_short_comment;
            (is_header && (fits || !is_comment(record))).then_some((rank, index))
        });
        ranked.max().map(|(_, index)| index)
    }

    /// Whether a record is one name, as R writes it above a row name and a value.
    fn is_over_row_names(&self, index: usize) -> bool {
        let is_quoted = |record: &Sample| record.fields[0].is_quoted;
        self.widest == 2
            && self.records[index].fields.len() == 1
            && (self.records[index..].iter().all(is_quoted)
                || are_counted(&self.records[index + 1..]))
    }

    /// Whether a record has, in place of numbers, only words that no later one repeats.
    fn is_units(&self, index: usize) -> bool {
        let Some((record, later)) = self.records[index..].split_first() else { return false };
        let words: Vec<_> =
            self.numeric.iter().filter(|&&j| is_text(Cell::read(record.cell(j)))).collect();
        let is_bracketed = |&&column: &&usize| record.cell(column).starts_with(['(', '[']);
        let is_unit = |&&column: &&usize| {
            let word = record.cell(column);
            let bare = word.trim_start_matches(['(', '[', '<', '>', '-', '$', '€', '£', ' ']);
            (!bare.starts_with(|c: char| c.is_ascii_digit()) || bare.starts_with("1/"))
                && !word.starts_with('#')
                && later.iter().all(|other| other.cell(column) != word)
        };
        let is_labelled = (0..record.fields.len())
            .any(|j| self.numeric.binary_search(&j).is_err() && !record.cell(j).is_empty());
        let are_alike = words.windows(2).all(|pair| record.cell(*pair[0]) == record.cell(*pair[1]));
        // "wren, n.d., n.d." is a case that was not measured.
        self.count(record, Cell::is_number) == 0
            && words.iter().all(is_unit)
            && (words.len() > 1 && !(is_labelled && are_alike)
                || !words.is_empty() && words.iter().all(is_bracketed))
    }

    /// Whether the first row of numbers names the columns, as years and wavelengths do.
    fn is_header_with_numbers(&self, index: usize) -> Result<bool, Error> {
        let record = &self.records[index];
        let later = &self.records[index + 1..];
        let numbered = self.numeric.iter().filter_map(|&j| Some((j, value(record.cell(j))?)));
        let (columns, values): (Vec<_>, Vec<_>) = numbered.unzip();
        let is_word = |&column: &usize| {
            let cell = record.cell(column);
            is_text(Cell::read(cell)) && !cell.starts_with(|c: char| c.is_ascii_digit() || c == '#')
        };
        let has_word = self.numeric.iter().any(is_word);
        let is_ordered = values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b);
        let counts_columns =
            values.len() > 1 && values.iter().zip(0..).all(|(&v, j)| v == f64::from(j));
        let unlike =
            columns.iter().zip(&values).filter(|(j, v)| is_unlike(**v, **j, later)).count();
        let stands_out = is_ordered && values.len() > 1 && 2 * unlike > values.len();
        let has_corner =
            record.cell(0).is_empty() && later.iter().all(|row| !row.cell(0).is_empty());
        let is_year = |value: &f64| (1800.0..2200.0).contains(value) && value.fract() == 0.0;
        let are_years = values.len() > 1 && is_ordered && values.iter().all(is_year);
        let holds_years = |&column: &usize| {
            later.iter().filter_map(|row| value(row.cell(column))).all(|value| is_year(&value))
        };
        let is_even = |row: &Sample| {
            let values: Vec<_> = columns.iter().filter_map(|&j| value(row.cell(j))).collect();
            values.len() > 3 && values.windows(3).all(|v| v[1] - v[0] == v[2] - v[1])
        };
        // Wavelengths or doses, within the range of the values below them.
        let is_a_scale =
            is_ordered && is_even(record) && later.len() > 2 && !later.iter().any(is_even);

        if (has_word && is_ordered)
            || (has_corner && !later.is_empty() && (counts_columns || stands_out))
            || (are_years && (stands_out || !columns.iter().any(holds_years)))
            || (stands_out && counts_columns && values.len() > 2)
        {
            Ok(true)
        } else if has_word || stands_out || is_a_scale || (counts_columns && values.len() > 3) {
            Err(Error::DoubtfulHeader { line: record.line })
        } else {
            Ok(false)
        }
    }
}

/// Whether a value is far outside the rest of its column, or is whole where none of them is.
fn is_unlike(first: f64, column: usize, later: &[Sample]) -> bool {
    let others: Vec<_> = later.iter().filter_map(|record| value(record.cell(column))).collect();
    let (low, high) = others.iter().fold((f64::MAX, f64::MIN), |(l, h), &v| (l.min(v), h.max(v)));
    let reach =
        (high - low).max(low.abs().max(high.abs())) * if others.len() < 3 { 9.0 } else { 1.0 };
    let is_far = first < low - reach || first > high + reach;
    let is_alone_whole = first.fract() == 0.0 && others.iter().all(|other| other.fract() != 0.0);
    !others.is_empty() && is_far || others.len() > 2 && is_alone_whole
}
