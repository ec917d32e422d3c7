//! A sheet's cells as text: a line for each row, with all but stored numbers in quotation marks.

use calamine::Data;

use crate::Error;
use crate::column::cell::Cell;
use crate::error::excerpt;
use crate::limits::{LARGEST_WORKBOOK, MAX_SHEET_CELLS};
use crate::sheet::{DELIMITER, address};

/// The last row and column with a value so far, each counted from 1.
#[derive(Default)]
pub(super) struct Reach {
    rows: u64,
    columns: u64,
}

impl Reach {
    /// Takes in one more cell, unless the sheet would then be larger than `room`.
    pub(super) fn extend(
        &mut self,
        row: u64,
        column: u64,
        sheet: &str,
        room: u64,
    ) -> Result<(), Error> {
        (self.rows, self.columns) = (self.rows.max(row), self.columns.max(column));
        if self.cells() <= room {
            return Ok(());
        }
        let cell = address(self.rows, self.columns - 1);
        Err(Error::LargeSheet { sheet: excerpt(sheet), cell })
    }

    pub(super) fn cells(&self) -> u64 {
        self.rows.saturating_mul(self.columns)
    }
}

#[derive(Default)]
pub(super) struct SheetText {
    pub text: String,
    pub rows_with_numbers: usize,
    /// The rows that hold anything, in order.
    pub filled_rows: Vec<u32>,
    name: String,
    reach: Reach,
    /// The last cell written, and the last row with a number.
    last: Option<(u32, u32)>,
    last_numbered: Option<u32>,
}

impl SheetText {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds the next cell, counted from 0.
    pub(super) fn push(&mut self, (row, column): (u32, u32), value: &Data) -> Result<(), Error> {
        if matches!(value, Data::Empty)
            || matches!(value, Data::String(text) if text.trim().is_empty())
        {
            return Ok(());
        }
        self.reach.extend(
            u64::from(row) + 1,
            u64::from(column) + 1,
            &self.name,
            MAX_SHEET_CELLS as u64,
        )?;
        if self.text.len() > LARGEST_WORKBOOK {
            return Err(Error::LargeWorkbook);
        }
        if self.last >= Some((row, column)) {
            return Err(Error::Workbook(format!("the cells of row {} are out of order", row + 1)));
        }
        let (last_row, last_column) = self.last.replace((row, column)).unwrap_or_default();
        let gap = if row == last_row { column - last_column } else { column };
        self.text.extend(std::iter::repeat_n('\n', (row - last_row) as usize));
        self.text.extend(std::iter::repeat_n(char::from(DELIMITER), gap as usize));

        if self.filled_rows.last() != Some(&row) {
            self.filled_rows.push(row);
        }
        let is_number = self.push_value(value);
        if is_number && self.last_numbered.replace(row) != Some(row) {
            self.rows_with_numbers += 1;
        }
        Ok(())
    }

    /// Returns whether it is a number, stored as one or not.
    fn push_value(&mut self, value: &Data) -> bool {
        let mut buffer = zmij::Buffer::new();
        let text = match value {
            Data::Float(number) => {
                let digits = buffer.format(*number);
                self.text.push_str(digits.strip_suffix(".0").unwrap_or(digits));
                return true;
            }
            Data::Int(number) => {
                self.text.push_str(&number.to_string());
                return true;
            }
            Data::Bool(is_true) => if *is_true { "TRUE" } else { "FALSE" }.into(),
            Data::DateTime(moment) => moment_text(moment),
            Data::DurationIso(text) => iso_seconds(text).map_or_else(|| text.clone(), clock_text),
            other => other.to_string(),
        };
        self.text.extend(["\"", &text.replace('"', "\"\""), "\""]);
        Cell::read(text.trim()).is_number()
    }
}

/// As a CSV file would have it, and never as the count of days that is stored.
fn moment_text(moment: &calamine::ExcelDateTime) -> String {
    /// The day after 9999-12-31.
    const END: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if moment.is_duration() || !(1.0..END).contains(&days) {
        return clock_text(days * 86_400.0);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let time = match (hour, minute, second, milli) {
        (0, 0, 0, 0) => String::new(),
        (.., 0) => format!(" {hour:02}:{minute:02}:{second:02}"),
        _ => format!(" {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    };
    format!("{year:04}-{month:02}-{day:02}{time}")
}

/// A time of day or a duration, to the millisecond that spreadsheets keep.
fn clock_text(seconds: f64) -> String {
    let sign = if seconds < 0.0 { "-" } else { "" };
    let millis = (seconds.abs() * 1000.0).round() as u64;
    let whole = millis / 1000;
    let text = format!(
        "{sign}{:02}:{:02}:{:02}.{:03}",
        whole / 3600,
        whole / 60 % 60,
        whole % 60,
        millis % 1000
    );
    text.strip_suffix(".000").unwrap_or(&text).into()
}

/// The seconds of a duration as OpenDocument has it: `PT09H30M00.25S`.
fn iso_seconds(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let (hours, rest) = text.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let total = [hours, minutes, seconds]
        .iter()
        .try_fold(0.0, |total, part| Some(60.0 * total + part.parse::<f64>().ok()?));
    Some(sign * total?)
}
