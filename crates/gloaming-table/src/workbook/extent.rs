//! How far the sheets of an OpenDocument workbook reach.
//!
//! calamine fills in every sheet's whole rectangle on opening, up to 3 GB for one stray cell, so the
//! rectangles are measured first.

use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};

use super::damaged;
use super::sheet::Reach;
use crate::Error;
use crate::limits::MAX_SHEET_CELLS;

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}

fn repeats(element: &BytesStart, name: &str) -> u64 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// Refuses a `content.xml` whose sheets together have too many cells.
pub(super) fn check(content: impl Read) -> Result<(), Error> {
    let (mut xml, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut sheet, mut reach, mut room) =
        (String::new(), Reach::default(), MAX_SHEET_CELLS as u64);
    let (mut row, mut column) = (0u64, 0u64);
    loop {
        buffer.clear();
        let element = match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) | Event::Empty(element) => element,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match element.name().0 {
            "table:table" => {
                room -= std::mem::take(&mut reach).cells();
                (sheet, row) = (attribute(&element, "table:name").unwrap_or_default(), 0);
            }
            "table:table-row" => {
                (row, column) =
                    (row.saturating_add(repeats(&element, "table:number-rows-repeated")), 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                column = column.saturating_add(repeats(&element, "table:number-columns-repeated"));
                let is_value = |key: &str| key.starts_with("office:") || key == "table:formula";
                if element.attributes().with_checks(false).flatten().any(|a| is_value(a.key.0)) {
                    reach.extend(row, column, &sheet, room)?;
                }
            }
            _ => {}
        }
    }
}
