//! A table and its answers as CSV.

use std::io::{self, Write};

use crate::column::cell::{self, Cell};
use crate::column::{Column, Content};
use crate::layout::names::folded;
use crate::simd::vectorized;
use crate::table::Source;
use crate::text::chunks::Chunk;
use crate::text::records::Field;
use crate::{Error, Mark, Table};

/// A column of results.
#[derive(Clone, Debug, PartialEq)]
pub struct NewColumn<Value = f64> {
    /// Its heading.
    pub name: String,
    /// One for each row of the table. NaN is written as an empty cell.
    pub values: Vec<Value>,
}

impl Table {
    /// Writes the columns' names as a line of CSV, and after them those of new columns. A column that
    /// has the name of a new one is headed `<name>_input`.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_header(
        &self,
        numbers: &[NewColumn],
        texts: &[NewColumn<String>],
        mut out: impl Write,
    ) -> io::Result<()> {
        let new = numbers.iter().map(|column| &column.name).chain(texts.iter().map(|c| &c.name));
        let taken: Vec<_> = new.clone().map(|name| folded(name)).collect();
        let mut line = String::new();
        for column in 0..self.columns.len() {
            let mut name = if self.is_unnamed(column) { "" } else { self.name(column) }.to_owned();
            if taken.contains(&folded(&name)) {
                name += "_input";
                while self.contains(&name) {
                    name += "_input";
                }
            }
            push_text(&mut line, &name);
        }
        new.for_each(|name| push_text(&mut line, name));
        end_row(&mut line);
        out.write_all(line.as_bytes())
    }

    /// Writes every row as CSV with commas and decimal points, followed by new columns. Text that a
    /// spreadsheet would run as a formula gets a leading apostrophe.
    ///
    /// # Errors
    /// Those of `out` and of [`texts`](Self::texts), or if a new column has the wrong length.
    pub fn write_rows(
        &self,
        numbers: &[NewColumn],
        texts: &[NewColumn<String>],
        mut out: impl Write,
    ) -> io::Result<()> {
        let mut lengths = numbers
            .iter()
            .map(|column| column.values.len())
            .chain(texts.iter().map(|column| column.values.len()));
        if lengths.any(|length| length != self.rows()) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "a new column needs a value for each row",
            ));
        }
        let writer = RowWriter::new(self, numbers, texts);
        if let Source::Memory(cells) = &self.source {
            let mut part = String::new();
            self.for_each_row_in_memory(cells, |row, fields| {
                writer.push_row(&mut part, row, fields);
            });
            out.write_all(part.as_bytes())?;
        }
        match self
            .map_chunks(|chunk| writer.rows(chunk), |part| Ok(out.write_all(part.as_bytes())?))
        {
            Ok(()) => out.flush(),
            Err(Error::Io(error)) => Err(error),
            Err(other) => Err(io::Error::other(other)),
        }
    }
}

struct RowWriter<'a> {
    table: &'a Table,
    numbers: &'a [NewColumn],
    texts: &'a [NewColumn<String>],
    /// The decimal mark of each column whose numbers can be respelt without doubt.
    marks: Vec<Option<Mark>>,
    /// Whether the input is CSV with nothing but numbers and gaps, and points for its marks.
    is_plain: bool,
}

impl<'a> RowWriter<'a> {
    fn new(table: &'a Table, numbers: &'a [NewColumn], texts: &'a [NewColumn<String>]) -> Self {
        let mark = |column: &Column| {
            let mark = column.mark().or(column.mistake.is_none().then_some(Mark::Point));
            mark.filter(|_| column.content() == Content::Numbers)
        };
        let is_plain =
            |column: &Column| column.mistake.is_none() && column.mark() != Some(Mark::Comma);
        Self {
            table,
            numbers,
            texts,
            marks: table.columns.iter().map(mark).collect(),
            is_plain: table.layout.dialect.delimiter == b',' && table.columns.iter().all(is_plain),
        }
    }

    fn rows(&self, chunk: &Chunk) -> Result<String, Error> {
        const LONGEST_NUMBER: usize = 25;
        let rows = self.table.rows_in(chunk);
        let mut part = String::with_capacity(
            chunk.text.len() + rows.len() * self.numbers.len() * LONGEST_NUMBER,
        );
        if self.can_copy(chunk, rows.len()) {
            for (row, line) in rows.zip(chunk.text.lines()) {
                part.extend([line, ","]);
                self.push_answers(&mut part, row);
            }
        } else {
            self.table.for_each_row(chunk, |row, fields| self.push_row(&mut part, row, fields))?;
        }
        Ok(part)
    }

    /// Whether each line is a row, and is written already as it would be.
    fn can_copy(&self, chunk: &Chunk, rows: usize) -> bool {
        let bytes = chunk.text.as_bytes();
        let count = |byte| memchr::memchr_iter(byte, bytes).count();
        let is_bare =
            |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'+'..=b'.' | b'\r' | b'\n');
        self.is_plain
            && [chunk.lines as usize, count(b'\n')] == [rows; 2]
            && bytes.ends_with(b"\n")
            && vectorized!(_simd => bytes.iter().fold(true, |all, &byte| all & is_bare(byte)))
            && self.table.layout.is_rigid()
            && count(b',') == rows * (self.marks.len() - 1)
    }

    fn push_row(&self, part: &mut String, row: usize, fields: &[Field]) {
        for ((field, mark), column) in fields.iter().zip(&self.marks).zip(&self.table.columns) {
            let is_stored = self.table.layout.dialect.is_sheet && !field.is_quoted;
            match mark.filter(|_| !column.values[row].is_nan()) {
                Some(_) if is_stored => push_plain(part, field.trimmed(), Mark::Point),
                Some(mark) => push_plain(part, field.trimmed(), mark),
                None => push_text(part, &field.text()),
            }
        }
        self.push_answers(part, row);
    }

    fn push_answers(&self, part: &mut String, row: usize) {
        self.numbers.iter().for_each(|column| push_number(part, column.values[row]));
        self.texts.iter().for_each(|column| push_text(part, &column.values[row]));
        end_row(part);
    }
}

/// Turns the comma after the last cell into a line end.
fn end_row(text: &mut String) {
    text.pop();
    text.push('\n');
}

/// A number of the input, with its own digits.
fn push_plain(row: &mut String, text: &str, mark: Mark) {
    let is_plain = |byte: u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'e' | b'E');
    if !text.bytes().all(|byte| is_plain(byte) || char::from(byte) == mark.symbol()) {
        row.push_str(&cell::plain(text, mark).unwrap_or_default());
    } else if mark == Mark::Point {
        row.push_str(text);
    } else {
        row.extend(text.chars().map(|c| if c == ',' { '.' } else { c }));
    }
    row.push(',');
}

/// The shortest text that reads back as the same number.
fn push_number(row: &mut String, value: f64) {
    if !value.is_nan() {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format(value);
        row.push_str(text.strip_suffix(".0").unwrap_or(text));
    }
    row.push(',');
}

fn push_text(row: &mut String, text: &str) {
    let is_amount = || text.chars().all(|c| c.is_ascii_digit() || "-+.,%$€£ ".contains(c));
    let could_run = text.trim_start().starts_with(['=', '+', '-', '@'])
        && Cell::read(text) == Cell::Text
        && !(cell::is_decorated(text) && is_amount());
    let apostrophe = if could_run { "'" } else { "" };
    // Semicolons and tabs too, or a spreadsheet that splits at them would find a cell to run.
    if text.bytes().any(|byte| b",\"\r\n;\t".contains(&byte)) {
        row.extend(["\"", apostrophe, &text.replace('"', "\"\""), "\","]);
    } else {
        row.extend([apostrophe, text, ","]);
    }
}
