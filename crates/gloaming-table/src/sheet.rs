//! What a workbook's sheet holds beyond the text of its cells.

use std::io::{self, Read};
use std::ops::{Range, RangeInclusive};

use crate::{Error, Notice, Options, Table};

pub(crate) const DELIMITER: u8 = b',';
pub(crate) const ZIP: &[u8] = b"PK\x03\x04";
pub(crate) const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

/// Reads no more of an input than shows whether it is a workbook, whatever its name.
pub(crate) fn read_signature(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    while [ZIP, COMPOUND_FILE]
        .iter()
        .any(|sign| sign.len() > start.len() && sign.starts_with(&start))
        && input.by_ref().take(1).read_to_end(&mut start)? == 1
    {}
    Ok(start)
}

/// Lines are rows of the sheet, counted from 1.
#[derive(Debug, Default)]
pub(crate) struct Sheet {
    /// The hidden lines that hold anything, in order.
    pub hidden_lines: Vec<u64>,
    pub hidden_columns: Vec<Range<usize>>,
    /// The line and column of each formula without a result, in order. The text has 0 for it.
    pub uncalculated: Vec<(u64, u32)>,
}

impl Sheet {
    pub(crate) fn lines_to_skip(&self, options: &Options) -> Vec<RangeInclusive<u64>> {
        self.hidden_lines.iter().filter(|_| options.skip_hidden).map(|&line| line..=line).collect()
    }

    /// Tells of the hidden rows that are read, when the data starts on line `start`.
    pub(crate) fn hidden_rows(&self, start: u64, options: &Options) -> Option<Notice> {
        let mut read =
            self.hidden_lines.iter().filter(|&&line| line >= start && !options.skips(line));
        let first = *read.next()?;
        Some(Notice::HiddenRows { first, rows: 1 + read.count() })
    }

    /// Refuses a formula without a result in a table's header or rows. In a title or a footer it does
    /// no harm.
    pub(crate) fn check_formulas(&self, table: &Table) -> Result<(), Error> {
        match self
            .uncalculated
            .iter()
            .find(|(line, _)| *line == table.layout.first_line || table.has_row_on(*line))
        {
            Some(&(line, column)) => {
                Err(Error::Uncalculated { cell: address(line, column.into()) })
            }
            None => Ok(()),
        }
    }
}

/// A cell's name, such as `B7`. Columns count from 0.
pub(crate) fn address(line: u64, column: u64) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<_> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    format!("{}{line}", letters.iter().rev().collect::<String>())
}
