//! One column's cells, as a model reads them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use gloaming_inference::Name;
use gloaming_kernel::check;
use gloaming_table::{Content, Table};
use ndarray::{Array1, CowArray, Ix1};

use crate::Error;
use crate::limits::MAX_LEVELS;

pub(crate) enum Values<'a> {
    Numbers(Cow<'a, [f64]>),
    Levels(Vec<Option<String>>),
}

impl Values<'_> {
    pub(crate) fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers[row].is_nan(),
            Self::Levels(levels) => levels[row].is_none(),
        }
    }

    /// The number in a row, or the indicator of `name`'s level.
    #[inline]
    pub(crate) fn get(&self, row: usize, name: &Name) -> f64 {
        match self {
            Self::Numbers(numbers) => numbers[row],
            Self::Levels(levels) => f64::from(levels[row] == name.level),
        }
    }

    /// The column's own name, or those of its indicators.
    pub(crate) fn names(&self, column: &str, rows: &[usize]) -> Result<Vec<Name>, Error> {
        let Self::Levels(texts) = self else { return Ok(vec![column.into()]) };
        let name = |level| Name { column: column.into(), level: Some(level) };
        Ok(levels(column, texts, rows, MAX_LEVELS)?.into_iter().map(name).collect())
    }
}

/// A column's numbers, with NaN in its gaps.
pub(crate) fn numbers(table: &Table, column: usize) -> Result<&[f64], Error> {
    let numbers = table.numbers(column)?;
    match numbers.iter().position(|value| value.abs() > check::LARGEST) {
        Some(row) => Err(Error::TooLarge {
            place: table.place(row),
            column: table.name(column).into(),
            value: numbers[row],
        }),
        None => Ok(numbers),
    }
}

/// The same, where for a model that has learned from 1 and 0, `TRUE` and `FALSE` are those.
pub(crate) fn numbers_or_truths(
    table: &Table,
    column: usize,
) -> Result<CowArray<'_, f64, Ix1>, Error> {
    if table.content(column) == Content::Text {
        let texts = table.texts(column)?;
        let truths = texts.iter().map(|text| text.as_deref().map_or(Some(f64::NAN), as_number));
        if let Some(truths) = truths.collect::<Option<Array1<_>>>() {
            return Ok(truths.into());
        }
    }
    Ok(numbers(table, column)?.into())
}

/// The different texts in some rows of a column, in order.
pub(crate) fn levels(
    column: &str,
    texts: &[Option<String>],
    rows: &[usize],
    limit: usize,
) -> Result<Vec<String>, Error> {
    let levels: BTreeSet<_> = rows.iter().flat_map(|&row| &texts[row]).collect();
    if levels.len() > limit {
        return Err(Error::TooManyLevels { column: column.into(), levels: levels.len(), limit });
    }
    Ok(levels.into_iter().cloned().collect())
}

/// The number that a text spells, where `TRUE` is 1 and `FALSE` is 0.
pub(crate) fn as_number(text: &str) -> Option<f64> {
    let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text));
    truth.map(|truth| truth as f64).or_else(|| text.parse().ok().filter(|&x| check::is_usable(x)))
}
