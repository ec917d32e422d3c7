//! The four formats behind one face.

use std::collections::{BTreeSet, HashSet};
use std::io::Cursor;

use calamine::{Data, Ods, Range, Reader, Sheets, Xls, XlsOptions, Xlsb, Xlsx};
use zip::ZipArchive;

use super::appearance::Appearance;
use super::package::Package;
use super::{binary, damaged, ods, xlsx};
use crate::Error;
use crate::limits::{LARGEST_WORKBOOK, MAX_SHEET_CELLS};
use crate::sheet::COMPOUND_FILE;

/// A row and a column, counted from 0.
pub(super) type Position = (u32, u32);

pub(super) struct Book<'a> {
    pub sheets: Sheets<Cursor<&'a [u8]>>,
    bytes: &'a [u8],
    /// The appearance of each sheet, where that is learned on opening.
    surveyed: Vec<(String, Appearance)>,
}

fn package(bytes: &[u8]) -> Result<Package<'_>, Error> {
    ZipArchive::new(Cursor::new(bytes)).map(Package).map_err(damaged)
}

impl<'a> Book<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let input = Cursor::new(bytes);
        let book = |sheets| Self { sheets, bytes, surveyed: Vec::new() };
        if bytes.starts_with(COMPOUND_FILE) {
            // An encrypted .xlsx comes in the container of the older format.
            if let Err(locked @ calamine::XlsxError::Password) = Xlsx::new(input.clone()) {
                return Err(damaged(locked));
            }
            let mut options = XlsOptions::default();
            options.max_cells = MAX_SHEET_CELLS;
            return Ok(book(Sheets::Xls(Xls::new_with_options(input, options).map_err(damaged)?)));
        }
        let mut package = package(bytes)?;
        if package.0.decompressed_size().is_some_and(|size| size > LARGEST_WORKBOOK as u128) {
            return Err(Error::LargeWorkbook);
        }
        if package.part(ods::CONTENT).is_ok() {
            let surveyed = ods::survey(&mut package)?;
            Ok(Self { surveyed, ..book(Sheets::Ods(Ods::new(input).map_err(damaged)?)) })
        } else if package.part("xl/workbook.bin").is_ok() {
            Ok(book(Sheets::Xlsb(Xlsb::new(input).map_err(damaged)?)))
        } else if package.part("[Content_Types].xml").is_ok() {
            Ok(book(Sheets::Xlsx(Xlsx::new(input).map_err(damaged)?)))
        } else {
            Err(Error::OtherFormat("a zip archive"))
        }
    }

    pub(super) fn appearance(&mut self, name: &str) -> Result<Appearance, Error> {
        match &mut self.sheets {
            Sheets::Xlsx(_) => xlsx::appearance(&mut package(self.bytes)?, name),
            Sheets::Xlsb(book) => Ok(Appearance {
                merges: book.merge_cells_by_sheet_name(name).map_err(damaged)?,
                ..binary::xlsb(&mut package(self.bytes)?, name)?
            }),
            Sheets::Xls(book) => {
                let position = book.sheets_metadata().iter().position(|sheet| sheet.name == name);
                Ok(Appearance {
                    merges: book.merge_cells_by_sheet_name(name).map_err(damaged)?,
                    ..binary::xls(self.bytes, position.unwrap_or_default())?
                })
            }
            Sheets::Ods(_) => {
                let sheet = self.surveyed.iter().find(|sheet| sheet.0 == name);
                Ok(sheet.map(|sheet| sheet.1.clone()).unwrap_or_default())
            }
        }
    }

    /// Passes on a sheet's cells in order, for as long as `push` wants them, and returns the positions
    /// of the formulas that have not been calculated. These are passed on as 0.
    ///
    /// Excel's newer formats are read cell by cell, so that the space between cells is never allocated.
    pub(super) fn read(
        &mut self,
        name: &str,
        mut push: impl FnMut(Position, &Data) -> Result<bool, Error>,
    ) -> Result<Vec<Position>, Error> {
        match &mut self.sheets {
            Sheets::Xlsx(book) => {
                let awaits_calculation = xlsx::awaits_calculation(&mut package(self.bytes)?)?;
                read_xlsx(book, name, awaits_calculation, push)
            }
            Sheets::Xlsb(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell().map_err(damaged)?
                    && push(cell.get_position(), &cell.get_value().clone().into())?
                {
                }
                Ok(Vec::new())
            }
            Sheets::Xls(_) | Sheets::Ods(_) => {
                let values = self.sheets.worksheet_range(name).map_err(damaged)?;
                let formulas = self.sheets.worksheet_formula(name).map_err(damaged)?;
                read_ranges(&values, &formulas, push)
            }
        }
    }
}

/// A program that cannot calculate stores no result, or else 0 all down the column.
fn read_xlsx(
    book: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    awaits_calculation: bool,
    mut push: impl FnMut(Position, &Data) -> Result<bool, Error>,
) -> Result<Vec<Position>, Error> {
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut uncalculated = Vec::new();
    let mut zeros = Vec::new();
    let mut calculated_columns = HashSet::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let mut value = Data::from(cell.value);
        match value {
            _ if cell.formula.is_none() => {}
            Data::Empty => {
                uncalculated.push(cell.pos);
                value = Data::Int(0);
            }
            _ if !awaits_calculation => {}
            Data::Float(0.0) => zeros.push(cell.pos),
            Data::DateTime(moment) if moment.as_f64() == 0.0 => zeros.push(cell.pos),
            _ => _ = calculated_columns.insert(cell.pos.1),
        }
        if !push(cell.pos, &value)? {
            break;
        }
    }
    uncalculated
        .extend(zeros.into_iter().filter(|(_, column)| !calculated_columns.contains(column)));
    uncalculated.sort_unstable();
    Ok(uncalculated)
}

/// These formats store a missing result as they store an empty text. So a sheet counts as
/// uncalculated if none of its formulas has a result, and none could give an empty text by design.
fn read_ranges(
    values: &Range<Data>,
    formulas: &Range<String>,
    mut push: impl FnMut(Position, &Data) -> Result<bool, Error>,
) -> Result<Vec<Position>, Error> {
    let lacks_result = |(position, formula): (Position, &String)| {
        !formula.contains("\"\"")
            && values.get_value(position).is_none_or(|value| value.to_string().is_empty())
    };
    let mut uncalculated = BTreeSet::new();
    if used(formulas).all(lacks_result) {
        uncalculated.extend(used(formulas).map(|(position, _)| position));
    }
    let zero = Data::Int(0);
    let mut zeros = uncalculated.iter().map(|&position| (position, &zero)).peekable();
    let mut stored =
        used(values).filter(|(position, _)| !uncalculated.contains(position)).peekable();
    while let Some((position, value)) = zeros
        .next_if(|zero| stored.peek().is_none_or(|next| zero.0 < next.0))
        .or_else(|| stored.next())
        && push(position, value)?
    {}
    Ok(uncalculated.iter().copied().collect())
}

fn used<T: calamine::CellType>(range: &Range<T>) -> impl Iterator<Item = (Position, &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .map(move |(row, column, cell)| ((top + row as u32, left + column as u32), cell))
}
