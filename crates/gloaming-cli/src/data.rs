//! The options that say how to read a table, and which of its columns to use.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gloaming::table::{Header, Mark, Options, Reader};
use gloaming::{Columns, Table};

use crate::files::{self, cannot_read};
use crate::options::Usage;

#[derive(Args)]
pub(crate) struct Data {
    /// A CSV or TSV file, a workbook, or - for standard input
    #[arg(value_name = "DATA")]
    pub path: PathBuf,
    /// The sheet of a workbook, by name or by the number of its tab
    #[arg(long, value_name = "NAME", help_heading = READING, display_order = LAST)]
    sheet: Option<String>,
    /// The line that names the columns, or `none`
    #[arg(long, value_name = "LINE", help_heading = READING, display_order = LAST)]
    header: Option<Header>,
    /// The character between cells, or `tab` or `space`
    #[arg(long, value_name = "CHAR", value_parser = delimiter, help_heading = READING, display_order = LAST)]
    delimiter: Option<u8>,
    /// The decimal mark: `point`, as in 1,234.5, or `comma`, as in 1.234,5
    #[arg(long, value_name = "MARK", help_heading = READING, display_order = LAST)]
    decimal: Option<Mark>,
    /// The encoding of text, such as windows-1250
    #[arg(long, value_name = "NAME", help_heading = READING, display_order = LAST)]
    encoding: Option<String>,
    /// Leave out these lines
    #[arg(long, value_name = "N,N..M", value_delimiter = ',', value_parser = lines, help_heading = READING, display_order = LAST)]
    skip_lines: Vec<RangeInclusive<u64>>,
    /// Leave out the rows that a sheet hides, as a filter does
    #[arg(long, help_heading = READING, display_order = LAST)]
    skip_hidden: bool,
    /// Read the last rows as data, even if they look like totals or notes
    #[arg(long, help_heading = READING, display_order = LAST)]
    keep_footer: bool,
}

const READING: &str = "Reading DATA, where the file leaves a doubt";
const LAST: usize = 900;

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.to_lowercase().as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[only] => Ok(only),
        _ => Err("it must be one ASCII character, `tab` or `space`"),
    }
}

fn lines(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let number = |text: &str| {
        text.trim().parse().map_err(|_| "it must be a line such as 7, or lines such as 7..12")
    };
    Ok(number(first)?..=number(last)?)
}

impl Data {
    pub(crate) fn read(&self) -> Result<Table> {
        let options = self.options()?;
        let table = if files::is_standard_stream(&self.path) {
            Table::read(std::io::stdin().lock(), &options)
        } else {
            Table::open(&self.path, &options)
        };
        table.with_context(|| cannot_read(&self.path))
    }

    /// The table in batches, which take constant memory. From a pipe or a terminal, each line is given
    /// out as it comes.
    pub(crate) fn stream(&self) -> Result<impl Iterator<Item = Result<Table>>> {
        let options = self.options()?;
        let input = files::open(&self.path)?;
        let reader = if files::is_regular(&self.path) {
            Reader::new(input, &options)
        } else {
            Reader::live(input, &options)
        };
        let batches = reader.with_context(|| cannot_read(&self.path))?;
        Ok(batches.map(|batch| batch.with_context(|| cannot_read(&self.path))))
    }

    fn options(&self) -> Result<Options, Usage> {
        let mut options = Options::default();
        options.sheet.clone_from(&self.sheet);
        options.encoding.clone_from(&self.encoding);
        options.delimiter = self.delimiter;
        options.decimal = self.decimal;
        options.header = self.header;
        options.skip_lines.clone_from(&self.skip_lines);
        options.skip_hidden = self.skip_hidden;
        options.keep_footer = self.keep_footer;
        options.check().map_err(|why| Usage(why.to_string()))?;
        Ok(options)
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
    let pieces = list.split(',').collect::<Vec<_>>();
    let mut names = Vec::new();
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
