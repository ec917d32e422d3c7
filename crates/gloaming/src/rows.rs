//! A table's rows, arranged for a model that knows its inputs by name.

use std::collections::HashMap;

use gloaming_inference::Name;
use gloaming_models::{Column, Encoding, Inputs, Levels, Source};
use gloaming_table::{NewColumn, Table};
use ndarray::Array2;

use crate::columns::{as_number, numbers_or_truths};
use crate::{Error, Notice};

/// The most unknown levels that are named in notices.
pub(crate) const LISTED_LEVELS: usize = 5;

/// The rows of a table that a model can answer, as plain numbers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rows {
    /// A column for each of the model's [`inputs`](crate::Model::inputs).
    pub x: Array2<f64>,
    /// The table's position of each row of `x`.
    pub positions: Vec<usize>,
    total: usize,
}

impl Rows {
    /// The rows at some positions among all of `inputs`.
    pub(crate) fn new(
        encoding: &Encoding,
        inputs: &Inputs,
        positions: Vec<usize>,
    ) -> Result<Self, Error> {
        let chosen = if positions.len() == inputs.rows() {
            inputs.clone()
        } else {
            inputs.select(&positions)
        };
        Ok(Self { x: encoding.apply(&chosen)?.0.into_owned(), positions, total: inputs.rows() })
    }

    /// The rows that have every one of these inputs.
    pub(crate) fn matching(
        table: &Table,
        names: Vec<Name>,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, Error> {
        let encoding = Encoding::of_names(names);
        let columns = read(table, &encoding.sources(), notices)?;
        let positions = complete_rows(&columns, table.rows());
        Self::new(&encoding, &Inputs::new(columns)?, positions)
    }

    /// Puts these rows' numbers in their places in the table.
    pub(crate) fn column(&self, name: String, answers: impl IntoIterator<Item = f64>) -> NewColumn {
        self.placed(name, answers, f64::NAN)
    }

    /// Likewise their texts.
    pub(crate) fn texts(
        &self,
        name: String,
        answers: impl IntoIterator<Item = String>,
    ) -> NewColumn<String> {
        self.placed(name, answers, String::new())
    }

    fn placed<T: Clone>(
        &self,
        name: String,
        answers: impl IntoIterator<Item = T>,
        nothing: T,
    ) -> NewColumn<T> {
        let mut values = vec![nothing; self.total];
        for (&row, answer) in self.positions.iter().zip(answers) {
            values[row] = answer;
        }
        NewColumn { name, values }
    }
}

pub(crate) fn complete_rows(columns: &[Column], rows: usize) -> Vec<usize> {
    let mut is_complete = vec![true; rows];
    for column in columns {
        is_complete
            .iter_mut()
            .enumerate()
            .for_each(|(row, is_complete)| *is_complete &= !column.values.is_missing(row));
    }
    (0..rows).filter(|&row| is_complete[row]).collect()
}

/// A table's columns under the names of a model's sources, with each level that it does not know as a gap. A
/// source that is not used is left out if it is absent or unreadable.
pub(crate) fn read<'a>(
    table: &'a Table,
    sources: &[Source],
    notices: &mut Vec<Notice>,
) -> Result<Vec<Column<'a>>, Error> {
    let by_position = !table.has_header()
        && table.names().len() == sources.len()
        && sources.iter().all(|source| !table.contains(&source.name));
    notices.extend(
        by_position.then(|| {
            Notice::ByPosition(sources.iter().map(|source| source.name.clone()).collect())
        }),
    );
    let mut found = Vec::new();
    for (position, source) in sources.iter().enumerate() {
        match if by_position { Ok(position) } else { table.find(&source.name) } {
            Ok(position) if found.iter().all(|&(_, other): &(&Source, _)| other != position) => {
                found.push((source, position));
            }
            Err(error) if source.is_used => return Err(error.into()),
            _ => {}
        }
    }
    let texts: Vec<_> =
        found.iter().filter(|(source, _)| source.levels.is_some()).map(|found| found.1).collect();
    let (mut texts, mut columns) = (table.levels(&texts)?.into_iter(), Vec::new());
    for (source, position) in found {
        if let Some(levels) = source.levels.as_ref().and_then(|_| texts.next()) {
            columns.push(Column::levels(
                &source.name,
                known(source, &levels.names, levels.codes, notices)?,
            ));
            continue;
        }
        match numbers_or_truths(table, position) {
            Ok(numbers) => columns.push(Column::numbers(&source.name, numbers)),
            Err(error) if source.is_used => return Err(error),
            Err(_) => {}
        }
    }
    Ok(columns)
}

/// The same texts, coded by the source's levels. One that it lacks is a gap, unless it spells the same number as
/// one that it has.
fn known(
    source: &Source,
    names: &[String],
    mut codes: Vec<u32>,
    notices: &mut Vec<Notice>,
) -> Result<Levels, Error> {
    let known = source.levels.clone().unwrap_or_default();
    let positions: HashMap<_, _> = known.iter().zip(0..).collect();
    let twin = |text: &str| {
        let number = as_number(text)?;
        let mut twins = known.iter().zip(0..).filter(|level| as_number(level.0) == Some(number));
        twins.next().filter(|_| twins.next().is_none()).map(|level| level.1)
    };
    let recoded: Vec<_> =
        names.iter().map(|name| positions.get(name).copied().or_else(|| twin(name))).collect();
    let unknown = names.iter().zip(&recoded).filter(|level| source.is_used && level.1.is_none());
    let name =
        |(level, _): (&String, _)| Name { column: source.name.clone(), level: Some(level.clone()) };
    notices.extend(unknown.take(LISTED_LEVELS).map(name).map(Notice::UnknownLevel));
    for code in &mut codes {
        *code = recoded.get(*code as usize).copied().flatten().unwrap_or(Levels::MISSING);
    }
    Ok(Levels::new(known, codes)?)
}

/// Makes missing the levels that have no indicator, unless they spell the same number as one that has.
pub(crate) fn known_levels(
    texts: Vec<Option<String>>,
    indicators: &[Name],
    notices: &mut Vec<Notice>,
) -> Vec<Option<String>> {
    let found = Levels::of_texts(texts);
    let codes = (0..found.rows())
        .map(|row| found.get(row).map_or(Levels::MISSING, |code| code as u32))
        .collect();
    let source = Encoding::of_names(indicators.to_vec()).sources().pop();
    let levels = source.and_then(|source| known(&source, found.names(), codes, notices).ok());
    (0..found.rows())
        .map(|row| {
            levels.as_ref().and_then(|levels| Some(levels.names()[levels.get(row)?].clone()))
        })
        .collect()
}
