//! How a file lays out its table, judged once from its first lines.

pub(crate) mod delimiter;
pub(crate) mod footer;
mod header;
pub(crate) mod names;

use std::collections::HashSet;

use crate::column::cell::Cell;
use crate::layout::delimiter::commonest;
use crate::layout::header::Opening;
use crate::layout::names::Names;
use crate::sheet::{self, Sheet};
use crate::text::records::{Dialect, Field, Records, Sample, is_blank};
use crate::{Error, Header, Notice, Options};

/// The most records, and cells, that a layout is judged on.
const SAMPLE: usize = 400;
const SAMPLE_CELLS: usize = 2_000_000;

#[derive(Debug)]
pub(crate) struct Layout {
    pub dialect: Dialect,
    pub options: Options,
    pub names: Names,
    pub has_header: bool,
    pub sheet: Sheet,
    pub start: Start,
    /// The header's line, or else that of the first row.
    pub first_line: u64,
    /// How many cells that line and most rows have, with any empty ones at their ends.
    usual_lengths: [usize; 2],
    /// The columns up to the last that every row must reach.
    needed: usize,
    /// Whether the last column has gaps. A surplus empty cell could then be that gap, pushed along
    /// by a stray delimiter.
    ends_in_gaps: bool,
    /// Whether each column holds a number in most of the first rows.
    numeric: Vec<bool>,
}

/// Where the first row of data is.
#[derive(Debug, Default)]
pub(crate) struct Start {
    pub offset: usize,
    pub line: u64,
}

impl Layout {
    /// `head` is whole lines, though it may end within a quotation.
    pub(crate) fn detect(
        head: &str,
        is_sheet: bool,
        options: &Options,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, Error> {
        if is_sheet {
            let dialect = Dialect { is_sheet, ..Dialect::of_text(sheet::DELIMITER) };
            return Self::in_dialect(head, dialect, options, notices);
        }
        check_format(head)?;
        let (declared, passed) = delimiter::declared(head).unzip();
        let passed = passed.unwrap_or(0);
        let dialect = delimiter::dialect(&head[passed..], options.delimiter.or(declared), options);
        let mut layout = Self::in_dialect(&head[passed..], dialect, options, notices)?;
        layout.start.offset += passed;
        Ok(layout)
    }

    fn in_dialect(
        head: &str,
        dialect: Dialect,
        options: &Options,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, Error> {
        let records = sample(head, dialect, options)?;
        let Opening { header, units, body } = match options.header {
            None => header::find(&records)?,
            Some(Header::None) => Opening { header: None, units: None, body: 0 },
            Some(Header::Line(line)) if records[0].line == line => {
                Opening { header: Some(0), units: None, body: 1 }
            }
            Some(Header::Line(line)) => return Err(Error::NoHeaderThere { line }),
        };
        let top = header.unwrap_or(body);
        let rows = &records[body..];
        let first_row = rows.first().ok_or(Error::Empty)?;
        let first_line = records[top].line;
        notices.extend((top > 0).then_some(Notice::Title { line: first_line }));
        notices.extend(
            (header.is_none() && options.header.is_none())
                .then_some(Notice::NoHeader { line: first_line }),
        );
        notices
            .extend(units.map(|at| Notice::Units { line: records[at].line, header: first_line }));

        let usual = commonest(rows.iter().map(|row| row.fields.len())).unwrap_or_default().0;
        let mut names = header.map_or(vec![], |at| names(&records[at], rows, dialect));
        let first_length = if header.is_some() { names.len() } else { first_row.fields.len() };
        let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let reached = rows.iter().map(Sample::extent).max().unwrap_or(0);
        // A sheet has no stray delimiters, so a cell beyond the names is in a column of its own.
        let width =
            named.max(if dialect.is_sheet { reached } else { reached.min(first_length) }).max(1);
        names.resize(width, String::new());

        let mut numbers = vec![0; width];
        for row in rows {
            let cells = numbers.iter_mut().zip(&row.fields);
            cells.for_each(|(n, field)| *n += usize::from(Cell::read(field.trimmed()).is_number()));
        }
        Ok(Self {
            dialect,
            options: options.clone(),
            names: Names::new(names),
            has_header: header.is_some(),
            sheet: Sheet::default(),
            start: Start { offset: first_row.offset, line: first_row.line },
            first_line,
            usual_lengths: [first_length, usual],
            needed: if header.is_some() { named } else { width },
            ends_in_gaps: rows
                .iter()
                .any(|r| r.fields.len() >= width && r.cell(width - 1).is_empty()),
            numeric: numbers.into_iter().map(|count| 2 * count > rows.len()).collect(),
        })
    }

    /// For columns that come from no text.
    pub(crate) fn of_names(names: Vec<String>) -> Self {
        let width = names.len();
        Self {
            dialect: Dialect::of_text(b','),
            options: Options::default(),
            names: Names::new(names),
            has_header: true,
            sheet: Sheet::default(),
            start: Start::default(),
            first_line: 0,
            usual_lengths: [width; 2],
            needed: width,
            ends_in_gaps: false,
            numeric: Vec::new(),
        }
    }

    pub(crate) fn width(&self) -> usize {
        self.names.all.len()
    }

    pub(crate) fn is_numeric(&self, column: usize) -> bool {
        self.numeric.get(column) == Some(&true)
    }

    pub(crate) fn has_numbers(&self) -> bool {
        self.numeric.contains(&true)
    }

    /// Whether no row can lack cells at its end.
    pub(crate) fn is_rigid(&self) -> bool {
        !self.dialect.is_sheet && self.needed == self.width()
    }

    /// Whether most rows are as long as the first line.
    pub(crate) fn is_even(&self) -> bool {
        self.usual_lengths[0] == self.usual_lengths[1]
    }

    /// Reads the next row of data into one field for each column, and returns its line. The first line
    /// on the way that has a place for each cell and nothing in them goes in `empty_line`.
    #[inline]
    pub(crate) fn next_row<'a>(
        &self,
        records: &mut Records<'a>,
        fields: &mut Vec<Field<'a>>,
        empty_line: &mut Option<u64>,
    ) -> Result<Option<u64>, Error> {
        while let Some(line) = records.read(fields)? {
            if self.options.skips(line) {
                continue;
            }
            if is_blank(fields) {
                let is_whole = self.dialect.is_sheet || fields.len() >= self.width();
                *empty_line = empty_line.or(is_whole.then_some(line));
                continue;
            }
            if fields.len() != self.width() {
                if matches!(fields[..], [only] if only.is_empty() || only.raw.starts_with("# ")) {
                    continue;
                }
                self.fit(fields, line)?;
            }
            return Ok(Some(line));
        }
        Ok(None)
    }

    /// Adds or drops empty cells at the end of a row, where that cannot hide a shifted cell.
    fn fit(&self, fields: &mut Vec<Field>, line: u64) -> Result<(), Error> {
        let found = fields.len();
        let is_sheet = self.dialect.is_sheet;
        let fits = match fields.get(self.width()..) {
            None => found >= self.needed || is_sheet,
            Some(surplus) => {
                surplus.iter().all(|field| field.is_empty())
                    && (is_sheet || !self.ends_in_gaps || self.usual_lengths.contains(&found))
            }
        };
        fields.resize(self.width(), Field::default());
        let first = self.first_line;
        let expected = self.width();
        if fits { Ok(()) } else { Err(Error::Ragged { line, found, first, expected }) }
    }
}

/// Refuses what is often saved under a table's name.
fn check_format(head: &str) -> Result<(), Error> {
    let start = head.trim_start().chars().take(40).filter(|c| !c.is_whitespace());
    let start = start.collect::<String>().to_lowercase();
    let formats: [(_, &[&str]); 3] = [
        ("a web page or XML", &["<!doctype", "<html", "<?xml", "<table>", "<tableborder"]),
        ("JSON", &["{\"", "[{", "[["]),
        ("a PDF", &["%pdf-"]),
    ];
    let found = formats.into_iter().find(|(_, signs)| signs.iter().any(|s| start.starts_with(s)));
    found.map_or(Ok(()), |(format, _)| Err(Error::OtherFormat(format)))
}

/// The first records from the header's line on, if that is given. There is at least one.
fn sample<'a>(
    head: &'a str,
    dialect: Dialect,
    options: &Options,
) -> Result<Vec<Sample<'a>>, Error> {
    let first = if let Some(Header::Line(line)) = options.header { line } else { 0 };
    let mut records = Records::new(head, 1, dialect);
    let mut samples = Vec::new();
    let mut cells = 0;
    while samples.len() < SAMPLE && cells < SAMPLE_CELLS {
        match records.sample(|line| line < first || options.skips(line)) {
            Ok(Some(sample)) => {
                cells += sample.fields.len();
                samples.push(sample);
            }
            // Further down, the error may only be the end of the head. If not, it is met again.
            Err(error) if samples.len() < 2 => return Err(error),
            Ok(None) | Err(_) => break,
        }
    }
    match options.header {
        _ if !samples.is_empty() => Ok(samples),
        Some(Header::Line(line)) => Err(Error::NoHeaderThere { line }),
        _ => Err(Error::Empty),
    }
}

/// The header's cells, each above its own column.
fn names(header: &Sample, rows: &[Sample], dialect: Dialect) -> Vec<String> {
    let mut names: Vec<_> = header.fields.iter().map(|field| field.text().into_owned()).collect();
    // NumPy writes the header as a comment.
    let is_one_short = |length: usize| rows.iter().all(|row| row.fields.len() == length + 1);
    if dialect.delimiter == b' ' && names[0] == "#" && is_one_short(names.len().saturating_sub(2)) {
        names.remove(0);
    } else if let Some(name) = names[0].strip_prefix("# ").filter(|name| !name.starts_with("of ")) {
        names[0] = name.trim_start().into();
    }

    // R's `write.table` gives the row names no cell in the header. Where the delimiter also stands
    // within cells, that is told from a cell split in two by quotation marks, or by the rows' numbers
    // where these cannot be the whole part of a decimal.
    let mut labels = HashSet::new();
    let are_numbered = || {
        let numbers: Option<Vec<u64>> = rows.iter().map(|row| row.cell(0).parse().ok()).collect();
        let has_point =
            |field: &Field| field.raw.contains('.') && Cell::read(field.raw).is_number();
        numbers.is_some_and(|numbers| numbers.len() > 2 && numbers.is_sorted())
            && (dialect.delimiter == b' ' || rows.iter().flat_map(|row| &row.fields).any(has_point))
    };
    let has_row_names = !dialect.is_sheet
        && is_one_short(names.len())
        && rows.iter().any(|row| row.extent() > names.len())
        && rows.iter().all(|row| labels.insert(row.cell(0)))
        && (!b", ".contains(&dialect.delimiter)
            || rows.iter().all(|row| row.fields[0].is_quoted)
            || are_numbered());
    if has_row_names {
        names.insert(0, String::new());
    }
    names
}
