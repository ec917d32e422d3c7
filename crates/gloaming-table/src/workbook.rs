//! A sheet of an Excel or OpenDocument workbook becomes text, which is then read like any other.

mod appearance;
mod binary;
mod book;
mod merged;
mod ods;
mod package;
mod text;
mod xlsx;

use std::fmt::Display;
use std::io::Read;

use calamine::{Reader, SheetType, SheetVisible};

use self::book::Book;
use self::merged::Filler;
use self::text::SheetText;
use crate::error::{excerpt, listed};
use crate::layout::names::folded;
use crate::limits::LARGEST_WORKBOOK;
use crate::sheet::Sheet;
use crate::{Error, Notice};

/// A table shows numbers within this many rows.
const GLANCE: u32 = 1000;

fn damaged(error: impl Display) -> Error {
    Error::Workbook(error.to_string())
}

/// The sheet that is asked for, or else the one visible sheet that holds a table.
pub(crate) fn read(
    input: impl Read,
    wanted: Option<&str>,
    notices: &mut Vec<Notice>,
) -> Result<(String, Sheet), Error> {
    let mut bytes = Vec::new();
    if input.take(LARGEST_WORKBOOK as u64 + 1).read_to_end(&mut bytes)? > LARGEST_WORKBOOK {
        return Err(Error::LargeWorkbook);
    }
    let mut book = Book::open(&bytes)?;
    let name = match wanted {
        Some(wanted) => find(book.sheets.sheets_metadata(), wanted, notices)?,
        None => choose(&mut book, notices)?,
    };

    let appearance = book.appearance(&name)?;
    let mut filler = Filler::new(SheetText::new(&name), &appearance.merges);
    let uncalculated =
        book.read(&name, |position, value| filler.push(position, value).map(|()| true))?;
    filler.end_row()?;
    let SheetText { text, filled_rows, .. } = filler.sheet;
    let line = |row| u64::from(row) + 1;
    let hidden_columns = appearance.hidden_columns.iter();
    let sheet = Sheet {
        hidden_lines: filled_rows
            .into_iter()
            .filter(|&row| appearance.hides_row(row))
            .map(line)
            .collect(),
        hidden_columns: hidden_columns
            .map(|range| range.start as usize..range.end as usize)
            .collect(),
        uncalculated: uncalculated.into_iter().map(|(row, column)| (line(row), column)).collect(),
    };
    Ok((text, sheet))
}

fn is_visible(sheet: &calamine::Sheet) -> bool {
    sheet.visible == SheetVisible::Visible
}

fn has_cells(sheet: &calamine::Sheet) -> bool {
    sheet.typ == SheetType::WorkSheet
}

/// A number counts the tabs that the user sees, charts too. A hidden sheet is found by name alone.
fn find(
    sheets: &[calamine::Sheet],
    wanted: &str,
    notices: &mut Vec<Notice>,
) -> Result<String, Error> {
    let tabs = || sheets.iter().filter(|sheet| is_visible(sheet));
    let is_named = |sheet: &&calamine::Sheet| folded(&sheet.name) == folded(wanted);
    let numbered = || tabs().nth(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    let found = tabs().find(is_named).or_else(numbered).or_else(|| sheets.iter().find(is_named));
    let sheet = found.filter(|sheet| has_cells(sheet)).ok_or_else(|| Error::UnknownSheet {
        name: excerpt(wanted),
        sheets: listed(tabs().filter(|sheet| has_cells(sheet)).map(|sheet| &*sheet.name)),
    })?;
    if !is_visible(sheet) {
        notices.push(Notice::HiddenSheet(excerpt(&sheet.name)));
    } else if !is_named(&sheet) {
        notices.push(Notice::Sheet(excerpt(&sheet.name)));
    }
    Ok(sheet.name.clone())
}

fn choose(book: &mut Book, notices: &mut Vec<Notice>) -> Result<String, Error> {
    let sheets =
        book.sheets.sheets_metadata().iter().filter(|sheet| is_visible(sheet) && has_cells(sheet));
    let names: Vec<_> = sheets.map(|sheet| sheet.name.clone()).collect();
    let mut filled = Vec::new();
    let mut tables = Vec::new();
    for name in names.iter().filter(|_| names.len() > 1) {
        let mut start = SheetText::new(name);
        book.read(name, |position, value| {
            if position.0 >= GLANCE {
                return Ok(false);
            }
            start.push(position, value).map(|()| true)
        })?;
        filled.extend((!start.text.is_empty()).then_some(&**name));
        tables.extend((start.rows_with_numbers > 1).then_some(&**name));
    }
    let name = match (&tables[..], &filled[..]) {
        (&[only], _) | ([], &[only]) => only,
        ([], []) => names.first().ok_or(Error::Empty)?,
        ([], several) | (several, _) => {
            return Err(Error::SeveralSheets { sheets: listed(several.iter().copied()) });
        }
    };
    notices.extend((filled.len() > 1).then(|| Notice::Sheet(excerpt(name))));
    Ok(name.into())
}
