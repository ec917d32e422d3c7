//! A table and its answers as CSV.

use std::io::{self, Write};

use crate::column::cell::{self, Cell};
use crate::column::{Column, Content};
use crate::layout::names::folded;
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
        let mark = |column: &Column| {
            let is_settled = column.content() == Content::Numbers;
            column.style.as_ref().filter(|_| is_settled).map_or(Mark::Point, |style| style.mark)
        };
        let marks: Vec<_> = self.columns.iter().map(mark).collect();
        let is_settled: Vec<_> = (self.columns.iter())
            .map(|column| {
                column.content() == Content::Numbers
                    && (column.style.is_some() || column.mistake.is_none())
            })
            .collect();
        let add_row = |part: &mut String, row: usize, fields: &[Field]| {
            for (j, &field) in fields.iter().enumerate() {
                let is_stored = self.layout.dialect.is_sheet && !field.is_quoted;
                if is_settled[j] && !self.columns[j].values[row].is_nan() {
                    push_plain(
                        part,
                        field.trimmed(),
                        if is_stored { Mark::Point } else { marks[j] },
                    );
                } else {
                    push_text(part, &field.text());
                }
            }
            numbers.iter().for_each(|column| push_number(part, column.values[row]));
            texts.iter().for_each(|column| push_text(part, &column.values[row]));
            end_row(part);
        };
        match self.map_rows(add_row, |part| Ok(out.write_all(part.as_bytes())?)) {
            Ok(()) => out.flush(),
            Err(Error::Io(error)) => Err(error),
            Err(other) => Err(io::Error::other(other)),
        }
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
    if text.contains([',', '"', '\r', '\n', ';', '\t']) {
        row.extend(["\"", apostrophe, &text.replace('"', "\"\""), "\","]);
    } else {
        row.extend([apostrophe, text, ","]);
    }
}
