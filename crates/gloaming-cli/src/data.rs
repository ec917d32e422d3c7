//! The options that say how to read a table, and which of its columns to use.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use gloaming::table::{Header, Mark, Options, Reader};
use gloaming::{Columns, Table};

use crate::files::{self, cannot_read};
use crate::options::at_least;

#[derive(Clone, Copy, ValueEnum)]
enum Decimal {
    /// As in 1,234.5
    Point,
    /// As in 1.234,5
    Comma,
}

#[derive(Args)]
pub(crate) struct Data {
    /// A CSV or TSV file, a workbook, or - for standard input
    #[arg(value_name = "DATA")]
    pub path: PathBuf,
    /// The sheet of a workbook, by name or number
    #[arg(long, value_name = "NAME", help_heading = READING, display_order = LAST)]
    sheet: Option<String>,
    /// The line that names the columns, or `none`
    #[arg(long, value_name = "LINE", value_parser = header, help_heading = READING, display_order = LAST)]
    header: Option<Header>,
    /// The character between cells, or `tab` or `space`
    #[arg(long, value_name = "CHAR", value_parser = delimiter, help_heading = READING, display_order = LAST)]
    delimiter: Option<u8>,
    /// The decimal mark
    #[arg(long, value_enum, value_name = "MARK", help_heading = READING, display_order = LAST)]
    decimal: Option<Decimal>,
    /// The encoding of text, such as windows-1250
    #[arg(long, value_name = "NAME", help_heading = READING, display_order = LAST)]
    encoding: Option<String>,
    /// Leave out these lines
    #[arg(long, value_name = "N,N..M", value_delimiter = ',', value_parser = lines, help_heading = READING, display_order = LAST)]
    skip_lines: Vec<RangeInclusive<u64>>,
    /// Read the last rows as data, even if they look like totals or notes
    #[arg(long, help_heading = READING, display_order = LAST)]
    keep_footer: bool,
}

const READING: &str = "Reading DATA, where the file leaves a doubt";
const LAST: usize = 900;

fn header(text: &str) -> Result<Header, String> {
    if text == "none" {
        return Ok(Header::None);
    }
    Ok(Header::Line(at_least(1)(text).map_err(|reason| reason + ", or `none`")? as u64))
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[only] => Ok(only),
        _ => Err("it must be one ASCII character, `tab` or `space`"),
    }
}

fn lines(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first = at_least(1)(first)?;
    Ok(first as u64..=at_least(first)(last)? as u64)
}

impl Data {
    pub(crate) fn read(&self) -> Result<Table> {
        let table = if files::is_standard_stream(&self.path) {
            Table::read(std::io::stdin().lock(), &self.options())
        } else {
            Table::open(&self.path, &self.options())
        };
        table.with_context(|| cannot_read(&self.path))
    }

    /// The table in batches, which take constant memory.
    pub(crate) fn stream(&self) -> Result<impl Iterator<Item = Result<Table>>> {
        let reader = Reader::new(files::open(&self.path)?, &self.options());
        let batches = reader.with_context(|| cannot_read(&self.path))?;
        Ok(batches.map(|batch| batch.with_context(|| cannot_read(&self.path))))
    }

    fn options(&self) -> Options {
        Options {
            sheet: self.sheet.clone(),
            encoding: self.encoding.clone(),
            delimiter: self.delimiter,
            decimal: self.decimal.map(|decimal| match decimal {
                Decimal::Point => Mark::Point,
                Decimal::Comma => Mark::Comma,
            }),
            header: self.header,
            skip_lines: self.skip_lines.clone(),
            keep_footer: self.keep_footer,
        }
    }
}

#[derive(Args)]
pub(crate) struct ColumnChoice {
    /// Use these columns; one of text enters by its levels [default: every column of numbers]
    #[arg(long, value_name = "A,B")]
    inputs: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "A,B")]
    ignore: Vec<String>,
    /// Read these columns as text, even if they look like numbers, as the codes 1, 2 and 3a do
    #[arg(long, value_name = "A,B")]
    levels: Vec<String>,
}

impl ColumnChoice {
    pub(crate) fn of(&self, table: &Table) -> Columns {
        let names = |lists: &[String]| lists.iter().flat_map(|list| split(list, table)).collect();
        Columns {
            inputs: names(&self.inputs),
            ignore: names(&self.ignore),
            levels: names(&self.levels),
        }
    }
}

/// Parts a list at its commas, except those within a column's name, as in `Mass, g`.
fn split(list: &str, table: &Table) -> Vec<String> {
    const MAX_PIECES: usize = 5;
    let (pieces, mut names) = (list.split(',').collect::<Vec<_>>(), Vec::new());
    let mut rest = &pieces[..];
    while !rest.is_empty() {
        let is_name = |&count: &usize| table.contains(&rest[..count].join(","));
        let (name, later) =
            rest.split_at((2..=rest.len().min(MAX_PIECES)).rfind(is_name).unwrap_or(1));
        names.push(name.join(","));
        rest = later;
    }
    names
}
