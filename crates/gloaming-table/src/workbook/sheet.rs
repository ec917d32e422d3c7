//! A sheet's cells as text: a line for each row, with all but stored numbers in quotation marks.

use calamine::Data;

use crate::Error;
use crate::cell::Cell;
use crate::error::excerpt;
use crate::limits::{LARGEST_WORKBOOK, MAX_SHEET_CELLS};

pub(crate) const DELIMITER: u8 = b',';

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
        let places = std::iter::successors(Some(self.columns), |rest| {
            Some((rest - 1) / 26).filter(|&r| r > 0)
        });
        let letters: Vec<_> =
            places.map(|rest| char::from(b'A' + ((rest - 1) % 26) as u8)).collect();
        let cell = format!("{}{}", letters.iter().rev().collect::<String>(), self.rows);
        Err(Error::LargeSheet { sheet: excerpt(sheet), cell })
    }

    pub(super) fn cells(&self) -> u64 {
        self.rows.saturating_mul(self.columns)
    }
}

pub(super) struct SheetText {
    pub text: String,
    pub rows_with_numbers: usize,
    name: String,
    most_rows: u32,
    reach: Reach,
    /// The last cell written, and the last row with a number.
    last: Option<(u32, u32)>,
    last_numbered: Option<u32>,
}

impl SheetText {
    pub(super) fn new(name: &str, most_rows: u32) -> Self {
        let (text, name, reach) = (String::new(), name.into(), Reach::default());
        Self { text, rows_with_numbers: 0, name, most_rows, reach, last: None, last_numbered: None }
    }

    /// Adds the next cell, counted from 0, and returns whether more are wanted.
    pub(super) fn push(&mut self, (row, column): (u32, u32), value: &Data) -> Result<bool, Error> {
        if row >= self.most_rows {
            return Ok(false);
        }
        if matches!(value, Data::Empty)
            || matches!(value, Data::String(text) if text.trim().is_empty())
        {
            return Ok(true);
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

        let is_number = self.push_value(value);
        if is_number && self.last_numbered.replace(row) != Some(row) {
            self.rows_with_numbers += 1;
        }
        Ok(true)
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
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let time = match (hour, minute, second, milli) {
        (0, 0, 0, 0) => String::new(),
        (.., 0) => format!(" {hour:02}:{minute:02}:{second:02}"),
        _ => format!(" {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    };
    format!("{year:04}-{month:02}-{day:02}{time}")
}
