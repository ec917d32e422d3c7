//! What `.xls` and `.xlsb` files hide, from the records that [MS-XLS] and [MS-XLSB] describe.

use std::io::{Cursor, Read};

use encoding_rs::UTF_16LE;

use super::appearance::Appearance;
use super::damaged;
use super::package::Package;
use crate::Error;

/// The little-endian number in some bytes of a record, which reads as zeros past its end.
fn number(record: &[u8], at: usize, bytes: usize) -> u32 {
    record.iter().skip(at).take(bytes).rfold(0, |number, &byte| number << 8 | u32::from(byte))
}

/// `position` is the sheet's, among all of the workbook's.
pub(super) fn xls(bytes: &[u8], position: usize) -> Result<Appearance, Error> {
    const END: u32 = 0x0a;
    const COLUMNS: u32 = 0x7d;
    const SHEET: u32 = 0x85;
    const ROW: u32 = 0x208;

    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    let mut stream = Vec::new();
    let name = if file.is_stream("Workbook") { "Workbook" } else { "Book" };
    file.open_stream(name).and_then(|mut book| book.read_to_end(&mut stream)).map_err(damaged)?;
    let records = |mut at: usize| {
        let stream = &stream;
        let records = std::iter::from_fn(move || {
            let kind = number(stream, at, 2);
            let record = stream.get(at + 4..)?.get(..number(stream, at + 2, 2) as usize)?;
            at += 4 + record.len();
            Some((kind, record))
        });
        records.take_while(|(kind, _)| *kind != END)
    };
    let sheet = records(0).filter(|(kind, _)| *kind == SHEET).nth(position);
    let start = sheet.map_or(stream.len(), |(_, record)| number(record, 0, 4) as usize);

    let mut appearance = Appearance::default();
    for (kind, record) in records(start) {
        let word = |at| number(record, at, 2);
        match kind {
            ROW if word(12) & 0x20 != 0 => appearance.hide_rows(word(0), 1),
            COLUMNS if word(8) & 1 != 0 || word(4) == 0 => {
                appearance.hide_columns(word(0), word(2));
            }
            _ => {}
        }
    }
    appearance.hidden_rows.sort_unstable_by_key(|rows| rows.start);
    Ok(appearance)
}

pub(super) fn xlsb(package: &mut Package, sheet: &str) -> Result<Appearance, Error> {
    const ROW: u32 = 0;
    const COLUMNS: u32 = 60;
    const SHEET: u32 = 156;

    let workbook = package.workbook()?;
    let mut id = String::new();
    for_each_record(package.part(&workbook)?, |kind, record| {
        if kind == SHEET
            && let Some((its_id, rest)) = record.get(8..).and_then(wide_text)
            && wide_text(rest).is_some_and(|(name, _)| name == sheet)
        {
            id = its_id;
        }
    })?;
    let path = package.sheet(&workbook, &id)?;

    let mut appearance = Appearance::default();
    for_each_record(package.part(&path)?, |kind, record| {
        let long = |at| number(record, at, 4);
        match kind {
            ROW if number(record, 10, 2) & 0x1000 != 0 => appearance.hide_rows(long(0), 1),
            COLUMNS if long(16) & 1 != 0 || long(8) == 0 => {
                appearance.hide_columns(long(0), long(4));
            }
            _ => {}
        }
    })?;
    Ok(appearance)
}

/// A record of an `.xlsb` part starts with its kind and its length, each in groups of seven bits.
fn for_each_record(part: impl Read, mut visit: impl FnMut(u32, &[u8])) -> Result<(), Error> {
    let mut part = std::io::BufReader::new(part);
    let mut record = Vec::new();
    loop {
        let mut varying = || {
            let mut number = 0;
            for (byte, shift) in
                part.by_ref().bytes().map_while(Result::ok).take(4).zip([0, 7, 14, 21])
            {
                number |= u32::from(byte & 0x7f) << shift;
                if byte < 0x80 {
                    return Some(number);
                }
            }
            None
        };
        let Some((kind, length)) = varying().zip(varying()) else { return Ok(()) };
        record.clear();
        part.by_ref().take(length.into()).read_to_end(&mut record).map_err(damaged)?;
        visit(kind, &record);
    }
}

/// A text with its length before it, and what follows it.
fn wide_text(bytes: &[u8]) -> Option<(String, &[u8])> {
    let length = (number(bytes, 0, 4) as usize).checked_mul(2)?;
    let (text, rest) = bytes.get(4..)?.split_at_checked(length)?;
    Some((UTF_16LE.decode_without_bom_handling(text).0.into(), rest))
}
