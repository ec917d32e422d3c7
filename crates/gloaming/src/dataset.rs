//! From a table's named columns to an array.

use gloaming_inference::Name;
use gloaming_table::Table;
use ndarray::{Array2, ShapeBuilder};
use rayon::prelude::*;

use crate::columns::{Values, twin_levels, wild_value};
use crate::limits::MAX_VALUES;
use crate::series::{Lags, lagged_columns};
use crate::{Columns, Error, Notice, Places};

/// If missing values leave fewer rows than this, it is they that the user must hear of.
const MIN_ROWS: usize = 3;
const LISTED_SUSPECTS: usize = 5;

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
    pub lags: Lags,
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
        Self::complete(table, columns.collect::<Result<_, _>>()?, Lags::new(), notices)
    }

    /// As `new`, but with any `lags` the inputs are earlier values of the target and the others.
    pub(crate) fn lagged(
        table: &'a Table,
        columns: &Columns,
        target: &str,
        lags: &[usize],
    ) -> Result<Self, Error> {
        if lags.is_empty() {
            return Self::new(table, columns, Some(target));
        }
        let (target, mut notices) = (table.find(target)?, Notice::of_table(table));
        let others = columns.positions_in_series(table, target, &mut notices)?;
        let (mut lagged, lags) = lagged_columns(table, columns, target, &others, lags)?;
        lagged.push(Column::read(table, columns, target)?);
        Self::complete(table, lagged, lags, notices)
    }

    pub(crate) fn complete(
        table: &Table,
        columns: Vec<Column<'a>>,
        lags: Lags,
        mut notices: Vec<Notice>,
    ) -> Result<Self, Error> {
        let (rows, mut skipped) = complete_rows(table, columns.iter().map(|own| &own.values));
        let without_past = lags.values().map(|lag| lag.steps).max().unwrap_or(0);
        notices.extend((without_past > 0).then_some(Notice::NoPast(without_past)));
        skipped.retain(|&row| row >= without_past);
        if let Some(places) = Places::of(table, &skipped) {
            let missing =
                |own: &Column| skipped.iter().filter(|&&r| own.values.is_missing(r)).count();
            let worst = columns.iter().map(|own| (missing(own), own.name.clone())).max();
            let (missing, column) = worst.unwrap_or_default();
            if rows.len() < MIN_ROWS.min(skipped.len()) {
                return Err(Error::FewCompleteRows { column, missing, rows: table.rows() });
            }
            notices.push(Notice::SkippedRows { places, column });
        }
        let suspect = |Column { name, values, .. }: &Column| match values {
            _ if lags.get(name).is_some_and(|lag| lag.steps > 0) => None,
            Values::Numbers(numbers) => wild_value(table, name, numbers, &rows),
            Values::Levels(texts) => twin_levels(name, texts),
        };
        let suspects: Vec<_> = columns.par_iter().filter_map(suspect).collect();
        notices.extend(suspects.into_iter().take(LISTED_SUSPECTS));
        Ok(Self { columns, lags, rows, notices })
    }

    /// The names and the values of some of the columns, with an indicator for each level.
    pub(crate) fn array(&self, columns: &[Column]) -> Result<(Vec<Name>, Array2<f64>), Error> {
        let mut inputs = Vec::new();
        for Column { name, values, .. } in columns {
            inputs.extend(values.names(name, &self.rows)?.into_iter().map(|name| (name, values)));
        }
        let x = gather(&inputs, &self.rows)?;
        Ok((inputs.into_iter().map(|(name, _)| name).collect(), x))
    }
}

/// The rows that have a value in all of these columns, and the others.
pub(crate) fn complete_rows<'a>(
    table: &Table,
    columns: impl Iterator<Item = &'a Values<'a>>,
) -> (Vec<usize>, Vec<usize>) {
    let mut is_complete = vec![true; table.rows()];
    for values in columns {
        is_complete.iter_mut().enumerate().for_each(|(row, is)| *is &= !values.is_missing(row));
    }
    (0..table.rows()).partition(|&row| is_complete[row])
}

/// Some rows of some inputs, column after column as they are in the table.
pub(crate) fn gather(inputs: &[(Name, &Values)], rows: &[usize]) -> Result<Array2<f64>, Error> {
    by_columns(rows, inputs, |(name, values), row| values.get(row, name))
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
        |(mut out, own)| {
            out.iter_mut().zip(rows).for_each(|(out, &row)| *out = cell(own, row));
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
