//! A sheet of an Excel or OpenDocument workbook becomes text, which is then read like any other.

mod extent;
mod merged;
mod sheet;

use std::fmt::Display;
use std::io::Cursor;

use calamine::{Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsb, Xlsx};
use zip::ZipArchive;

use self::merged::Filler;
pub(crate) use self::sheet::DELIMITER;
use self::sheet::SheetText;
use crate::error::{excerpt, listed};
use crate::limits::{LARGEST_WORKBOOK, MAX_SHEET_CELLS};
use crate::names::folded;
use crate::{Error, Notice};

/// A table shows numbers within this many rows.
const GLANCE: u32 = 1000;
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// Whether a file that starts so is a workbook, whatever its name.
pub(crate) fn is_one(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(COMPOUND_FILE)
}

fn damaged(error: impl Display) -> Error {
    Error::Workbook(error.to_string())
}

/// The sheet that is asked for, or else the one visible sheet that holds a table.
pub(crate) fn as_text(
    bytes: &[u8],
    wanted: Option<&str>,
    notices: &mut Vec<Notice>,
) -> Result<String, Error> {
    let mut book = open(bytes)?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(wanted) = wanted {
        let named = sheets.iter().find(|sheet| folded(&sheet.name) == folded(wanted));
        let numbered = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let sheet = named.or_else(numbered).ok_or_else(|| Error::UnknownSheet {
            name: excerpt(wanted),
            sheets: listed(sheets.iter().map(|sheet| &*sheet.name)),
        })?;
        return Ok(read(&mut book, &sheet.name, u32::MAX)?.text);
    }

    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    let (mut filled, mut tables) = (Vec::new(), Vec::new());
    for sheet in sheets.iter().filter(|_| sheets.len() > 1) {
        let start = read(&mut book, &sheet.name, GLANCE)?;
        filled.extend((!start.text.is_empty()).then_some(&*sheet.name));
        tables.extend((start.rows_with_numbers > 1).then_some(&*sheet.name));
    }
    let name = match (&tables[..], &filled[..], sheets.first()) {
        (&[only], ..) | ([], &[only], _) => only,
        ([], [], first) => &first.ok_or(Error::Empty)?.name,
        ([], several, _) | (several, ..) => {
            return Err(Error::SeveralSheets { sheets: listed(several.iter().copied()) });
        }
    };
    notices.extend((filled.len() > 1).then(|| Notice::Sheet(excerpt(name))));
    Ok(read(&mut book, name, u32::MAX)?.text)
}

fn open(bytes: &[u8]) -> Result<Book<'_>, Error> {
    let input = Cursor::new(bytes);
    if bytes.len() > LARGEST_WORKBOOK {
        return Err(Error::LargeWorkbook);
    }
    if bytes.starts_with(COMPOUND_FILE) {
        // An encrypted .xlsx comes in the container of the older format.
        if let Err(locked @ calamine::XlsxError::Password) = Xlsx::new(input.clone()) {
            return Err(damaged(locked));
        }
        let mut options = XlsOptions::default();
        options.max_cells = MAX_SHEET_CELLS;
        return Xls::new_with_options(input, options).map(Sheets::Xls).map_err(damaged);
    }
    let mut archive = ZipArchive::new(input.clone()).map_err(damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > LARGEST_WORKBOOK as u128) {
        return Err(Error::LargeWorkbook);
    }
    if let Ok(content) = archive.by_name("content.xml") {
        extent::check(content)?;
        return Ods::new(input).map(Sheets::Ods).map_err(damaged);
    }
    if archive.index_for_name("xl/workbook.bin").is_some() {
        Xlsb::new(input).map(Sheets::Xlsb).map_err(damaged)
    } else if archive.index_for_name("[Content_Types].xml").is_some() {
        Xlsx::new(input).map(Sheets::Xlsx).map_err(damaged)
    } else {
        Err(Error::OtherFormat("a zip archive"))
    }
}

/// The first rows of a sheet. Excel's newer formats are read cell by cell, so that the space
/// between cells is never allocated.
fn read(book: &mut Book, name: &str, rows: u32) -> Result<SheetText, Error> {
    let merges = match book {
        // A glance at the first rows can do without them.
        _ if rows < u32::MAX => Vec::new(),
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(name).map_err(damaged)?,
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(name).map_err(damaged)?,
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).map_err(damaged)?,
        Sheets::Ods(_) => Vec::new(),
    };
    let mut text = Filler::new(SheetText::new(name, rows), &merges);
    match book {
        Sheets::Xlsx(book) => {
            let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)?
                && text.push(cell.get_position(), &cell.get_value().clone().into())?
            {}
        }
        Sheets::Xlsb(book) => {
            let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)?
                && text.push(cell.get_position(), &cell.get_value().clone().into())?
            {}
        }
        Sheets::Xls(_) | Sheets::Ods(_) => {
            let range = book.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                if !text.push((top + row as u32, left + column as u32), value)? {
                    break;
                }
            }
        }
    }
    text.end_row()?;
    Ok(text.sheet)
}
