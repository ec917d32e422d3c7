//! What calamine does not tell of an `.xlsx` file (ECMA-376, part 1, section 18).

use super::appearance::Appearance;
use super::package::{Element, Package};
use crate::Error;

/// Whether the workbook asks to be calculated when it is opened. Programs that write formulas and
/// cannot calculate them set this, and spreadsheets clear it.
pub(super) fn awaits_calculation(package: &mut Package) -> Result<bool, Error> {
    let workbook = package.workbook()?;
    let mut awaits = false;
    package.for_each_element(&workbook, |element| {
        awaits |= element.name() == "calcPr" && element.is("fullCalcOnLoad");
        Ok(())
    })?;
    Ok(awaits)
}

pub(super) fn appearance(package: &mut Package, sheet: &str) -> Result<Appearance, Error> {
    let workbook = package.workbook()?;
    let mut id = String::new();
    package.for_each_element(&workbook, |element| {
        if element.name() == "sheet" && element.get("name").as_deref() == Some(sheet) {
            id = element.get("id").unwrap_or_default().into();
        }
        Ok(())
    })?;
    let path = package.sheet(&workbook, &id)?;

    let is_hidden = |element: &Element, size| {
        element.is("hidden") || element.get(size).is_some_and(|size| size.parse() == Ok(0.0))
    };
    let mut appearance = Appearance::default();
    let mut line = 0u32;
    package.for_each_element(&path, |element| {
        let index = |key| element.number(key).unwrap_or(1).saturating_sub(1);
        match element.name() {
            "row" => {
                line = element.number("r").unwrap_or(line.saturating_add(1));
                if is_hidden(element, "ht") {
                    appearance.hide_rows(line.saturating_sub(1), 1);
                }
            }
            "col" if is_hidden(element, "width") => {
                appearance.hide_columns(index("min"), index("max"));
            }
            "mergeCell" => {
                let corners = element.get("ref").unwrap_or_default();
                let merge = corners
                    .split_once(':')
                    .and_then(|(start, end)| position(start).zip(position(end)));
                appearance
                    .merges
                    .extend(merge.map(|(start, end)| calamine::Dimensions::new(start, end)));
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(appearance)
}

/// The row and column, from 0, of an address such as `B7`.
fn position(address: &str) -> Option<(u32, u32)> {
    let (letters, line) = address.split_at(address.find(|c: char| c.is_ascii_digit())?);
    let column = letters.chars().try_fold(0u32, |column, letter| {
        column.checked_mul(26)?.checked_add(letter.to_digit(36)? - 9)
    })?;
    Some((line.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}
