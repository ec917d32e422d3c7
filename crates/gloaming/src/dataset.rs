//! From a table's named columns to an array of its complete rows.

use std::collections::BTreeSet;

use gloaming_inference::Name;
use gloaming_table::Table;
use ndarray::{Array2, ShapeBuilder};
use rayon::prelude::*;

use crate::columns::{Values, twin_levels, wild_value};
use crate::limits::MAX_VALUES;
use crate::series::Lags;
use crate::{Columns, Error, Notice, Places};

/// If missing values leave fewer rows than this, it is they that the user must hear of.
const MIN_ROWS: usize = 3;
pub(crate) const LISTED_SUSPECTS: usize = 5;

/// A column that a model uses.
pub(crate) struct Column<'a> {
    /// In the table.
    pub position: usize,
    pub name: String,
    pub values: Values<'a>,
}

impl<'a> Column<'a> {
    pub(crate) fn read(
        table: &'a Table,
        columns: &Columns,
        position: usize,
    ) -> Result<Self, Error> {
        let (name, values) = (table.name(position).into(), columns.values(table, position)?);
        Ok(Self { position, name, values })
    }
}

/// The columns that a model uses, and the rows that have a value in all of them.
pub(crate) struct Selection<'a> {
    /// The inputs, then the target if there is one.
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<usize>,
    pub notices: Vec<Notice>,
}

impl<'a> Selection<'a> {
    /// A target of text is read as levels.
    pub(crate) fn new(
        table: &'a Table,
        columns: &Columns,
        target: Option<&str>,
    ) -> Result<Self, Error> {
        let (target, mut notices) =
            (target.map(|name| table.find(name)).transpose()?, Notice::of_table(table));
        let positions = columns.positions(table, target, &mut notices)?.into_iter().chain(target);
        let columns = positions.map(|column| Column::read(table, columns, column));
        table.check_room(2 * columns.size_hint().0 + 8)?;
        Self::complete(table, columns.collect::<Result<_, _>>()?, Lags::new(), notices)
    }

    pub(crate) fn complete(
        table: &Table,
        columns: Vec<Column<'a>>,
        _: Lags,
        mut notices: Vec<Notice>,
    ) -> Result<Self, Error> {
        let is_complete =
            |&row: &usize| columns.iter().all(|column| !column.values.is_missing(row));
        let (rows, skipped): (Vec<_>, Vec<_>) = (0..table.rows()).partition(is_complete);
        let gaps = columns.iter().map(|column| {
            (
                column.name.as_str(),
                skipped.iter().filter(|&&row| column.values.is_missing(row)).count(),
            )
        });
        notices.extend(skipped_rows(table, rows.len(), &skipped, gaps)?);
        let suspect = |Column { name, values, .. }: &Column| match values {
            Values::Numbers(numbers) => wild_value(table, name, numbers, rows.iter().copied()),
            Values::Levels(texts) => {
                twin_levels(name, texts.iter().flatten().collect::<BTreeSet<_>>())
            }
        };
        let suspects: Vec<_> = columns.par_iter().filter_map(suspect).collect();
        notices.extend(suspects.into_iter().take(LISTED_SUSPECTS));
        Ok(Self { columns, rows, notices })
    }

    /// The names and the values of some of the columns, with an indicator for each level.
    pub(crate) fn array(&self, columns: &[Column]) -> Result<(Vec<Name>, Array2<f64>), Error> {
        let mut inputs = Vec::new();
        for Column { name, values, .. } in columns {
            inputs.extend(values.names(name, &self.rows)?.into_iter().map(|name| (name, values)));
        }
        let x = by_columns(&self.rows, &inputs, |(name, values), row| values.get(row, name))?;
        Ok((inputs.into_iter().map(|(name, _)| name).collect(), x))
    }
}

/// The notice of some skipped rows, given how many of them each column lacks; or an error if they leave too few.
pub(crate) fn skipped_rows<'a>(
    table: &Table,
    kept: usize,
    skipped: &[usize],
    gaps: impl Iterator<Item = (&'a str, usize)>,
) -> Result<Option<Notice>, Error> {
    let Some(places) = Places::of(table, skipped) else { return Ok(None) };
    let (column, missing) = gaps.max_by_key(|column| column.1).unwrap_or_default();
    if kept < MIN_ROWS.min(skipped.len()) {
        return Err(Error::FewCompleteRows { column: column.into(), missing, rows: table.rows() });
    }
    Ok(Some(Notice::SkippedRows { places, column: column.into() }))
}

/// An array of the `cell` for each of some rows and each column, made on all threads.
pub(crate) fn by_columns<C: Sync>(
    rows: &[usize],
    columns: &[C],
    cell: impl Fn(&C, usize) -> f64 + Sync,
) -> Result<Array2<f64>, Error> {
    check_size(rows.len(), columns.len())?;
    let mut x = Array2::zeros((rows.len(), columns.len()).f());
    let pairs: Vec<_> = x.columns_mut().into_iter().zip(columns).collect();
    pairs.into_par_iter().with_min_len(1 + 10_000 / rows.len().max(1)).for_each(
        |(mut out, column)| {
            out.iter_mut().zip(rows).for_each(|(out, &row)| *out = cell(column, row));
        },
    );
    Ok(x)
}

pub(crate) fn check_size(rows: usize, width: usize) -> Result<(), Error> {
    if rows.saturating_mul(width) > MAX_VALUES {
        return Err(Error::TooManyValues { rows, width });
    }
    Ok(())
}
