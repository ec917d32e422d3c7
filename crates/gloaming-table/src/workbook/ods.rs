//! What calamine does not tell of an OpenDocument workbook.
//!
//! It also fills in every sheet's whole rectangle on opening, up to 3 GB for one stray cell, so the
//! rectangles are measured here first.

use calamine::Dimensions;

use super::appearance::Appearance;
use super::package::Package;
use super::text::Reach;
use crate::Error;
use crate::limits::MAX_SHEET_CELLS;

pub(super) const CONTENT: &str = "content.xml";

/// Each sheet's name and appearance, unless together they have too many cells.
pub(super) fn survey(package: &mut Package) -> Result<Vec<(String, Appearance)>, Error> {
    let mut sheets: Vec<(String, Appearance)> = Vec::new();
    let mut reach = Reach::default();
    let mut room = MAX_SHEET_CELLS as u64;
    // How many have been passed.
    let mut rows = 0u32;
    let mut columns = 0u32;
    package.for_each_element(CONTENT, |element| {
        if element.name() == "table" {
            room -= std::mem::take(&mut reach).cells();
            sheets.push((element.get("name").unwrap_or_default().into(), Appearance::default()));
            (rows, columns) = (0, 0);
        }
        let Some((name, appearance)) = sheets.last_mut() else { return Ok(()) };
        let count = |key| element.number(key).unwrap_or(1).max(1);
        let is_hidden = || element.get("visibility").is_some_and(|shown| shown != "visible");
        match element.name() {
            "table-column" => {
                let first = columns;
                columns = columns.saturating_add(count("number-columns-repeated"));
                if is_hidden() {
                    appearance.hide_columns(first, columns - 1);
                }
            }
            "table-row" => {
                if is_hidden() {
                    appearance.hide_rows(rows, count("number-rows-repeated"));
                }
                rows = rows.saturating_add(count("number-rows-repeated"));
                columns = 0;
            }
            "table-cell" | "covered-table-cell" => {
                let start = (rows.saturating_sub(1), columns);
                let end = (
                    start.0.saturating_add(count("number-rows-spanned") - 1),
                    start.1.saturating_add(count("number-columns-spanned") - 1),
                );
                appearance.merges.extend((end != start).then(|| Dimensions::new(start, end)));
                columns = columns.saturating_add(count("number-columns-repeated"));
                if element.has_value() {
                    reach.extend(rows.into(), columns.into(), name, room)?;
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(sheets)
}
