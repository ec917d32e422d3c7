//! Earlier rows of a series as inputs.

mod clock;

use std::collections::{BTreeMap, BTreeSet};

use gloaming_table::Table;
use serde::{Deserialize, Serialize};

pub(crate) use self::clock::{Clock, check_order};
use crate::columns::Values;
use crate::dataset::{Column, check_size};
use crate::limits::MAX_LAG;
use crate::{Columns, Error};

/// Where an input such as `y[t-6]` is read from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lag {
    /// The column of the table.
    pub column: String,
    /// How many rows above.
    pub steps: usize,
}

/// A model's lagged inputs, by name.
pub type Lags = BTreeMap<String, Lag>;

pub(crate) fn check_lag(steps: usize) -> Result<(), Error> {
    if steps > MAX_LAG { Err(Error::LongLag(steps)) } else { Ok(()) }
}

/// A row without values would shift every lag across it, if it stood for a step.
pub(crate) fn check_steps(table: &Table) -> Result<(), Error> {
    table.empty_line().map_or(Ok(()), |line| Err(Error::EmptyStep { line }))
}

/// Every lag of the target and of the others; lag 0 of the others alone.
pub(crate) fn lagged_columns<'a>(
    table: &'a Table,
    chosen: &Columns,
    target: usize,
    others: &[usize],
    steps: &[usize],
) -> Result<(Vec<Column<'a>>, Lags), Error> {
    let steps: BTreeSet<_> = steps.iter().copied().collect();
    let longest = steps.last().copied().unwrap_or(0);
    check_steps(table)?;
    check_lag(longest)?;
    check_size(table.rows(), steps.len() * (1 + others.len()))?;
    if longest >= table.rows() {
        return Err(Error::ShortSeries { steps: longest, rows: table.rows() });
    }
    let (mut columns, mut lags) = (Vec::new(), Lags::new());
    for &position in [&target].into_iter().chain(others) {
        let Column { name: column, values, .. } = Column::read(table, chosen, position)?;
        for &steps in steps.iter().filter(|&&steps| steps > 0 || position != target) {
            let name = if steps == 0 { column.clone() } else { format!("{column}[t-{steps}]") };
            lags.insert(name.clone(), Lag { column: column.clone(), steps });
            columns.push(Column { position, name, values: Past::default().delay(&values, steps) });
        }
    }
    if columns.is_empty() { Err(Error::NoInputs) } else { Ok((columns, lags)) }
}

/// The last values of a column in the batches so far, which a lag has yet to give out.
#[derive(Debug, Default)]
pub(crate) struct Past {
    numbers: Vec<f64>,
    levels: Vec<Option<String>>,
}

impl Past {
    /// The next batch's values, each moved down by `steps` rows.
    pub(crate) fn delay(&mut self, values: &Values, steps: usize) -> Values<'static> {
        fn delay<T: Clone>(past: &mut Vec<T>, values: &[T], steps: usize, missing: T) -> Vec<T> {
            past.resize(steps, missing);
            past.extend_from_slice(values);
            let rest = past.split_off(values.len());
            std::mem::replace(past, rest)
        }
        match values {
            Values::Numbers(new) => {
                Values::Numbers(delay(&mut self.numbers, new, steps, f64::NAN).into())
            }
            Values::Levels(new) => Values::Levels(delay(&mut self.levels, new, steps, None)),
        }
    }
}
