//! Earlier rows of a series as inputs.

mod clock;
mod errors;
mod history;

use std::collections::{BTreeMap, BTreeSet};

use gloaming_models::{Column, Dataset, Levels, Values};
use gloaming_table::Table;
use serde::{Deserialize, Serialize};

use self::clock::{Clock, check_order};
pub(crate) use self::errors::{naive_error, widening};
pub(crate) use self::history::History;
use crate::columns::find_all;
use crate::dataset::check_size;
use crate::{Columns, Error, Exclusion, FitSettings, Notice};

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

/// A row without values would shift every lag across it, if it stood for a step.
fn check_steps(table: &Table) -> Result<(), Error> {
    table.empty_line().map_or(Ok(()), |line| Err(Error::EmptyStep { line }))
}

/// Refuses rows to predict that have an empty line or run backwards.
pub(crate) fn check_rows(table: &Table, lags: &Lags) -> Result<(), Error> {
    check_steps(table)?;
    let is_other = |&j: &usize| lags.values().all(|lag| lag.column != table.name(j));
    let clocks = (0..table.names().len()).filter(is_other).filter_map(|j| Clock::of(table, j));
    // A table may hold any other column, so only its order is judged.
    check_order(table, &clocks.collect::<Vec<_>>()).map(drop)
}

/// The positions of the columns that go with the target of a series, which has the first of the `roles`.
pub(crate) fn other_columns(
    table: &Table,
    columns: &Columns,
    settings: &FitSettings,
    roles: &[(usize, &'static str)],
    notices: &mut Vec<Notice>,
) -> Result<Vec<usize>, Error> {
    check_steps(table)?;
    let target = roles[0].0;
    // The target's own past is an input whether or not it is named as one.
    let roles = if columns.inputs.is_empty() { roles } else { &roles[1..] };
    let mut inputs = columns.candidates(table, roles, settings.keep_numbers, notices)?;
    let lagged = find_all(table, &settings.column_lags.keys().cloned().collect::<Vec<_>>())?;
    let ignored = find_all(table, &columns.ignore)?;
    let others = (0..table.names().len())
        .filter(|j| *j != target && !ignored.contains(j) && !lagged.contains(j));
    let clocks: Vec<_> = others.filter_map(|column| Clock::of(table, column)).collect();
    notices.extend(check_order(table, &clocks)?);
    if columns.inputs.is_empty() {
        for column in
            inputs.extract_if(.., |column| clocks.iter().any(|clock| clock.column == *column))
        {
            Notice::exclude(table.name(column), Exclusion::RowNumbers, notices);
        }
    }
    inputs.retain(|column| !lagged.contains(column) && !settings.lags.is_empty());
    inputs.extend(lagged);
    inputs.retain(|&column| column != target);
    inputs.sort_by_key(|column| if columns.inputs.is_empty() { *column } else { 0 });
    Ok(inputs)
}

/// Every lag of the target and of the others; lag 0 of the others alone.
pub(crate) fn lagged_columns(
    table: &Table,
    settings: &FitSettings,
    target: &Column,
    others: Vec<Column>,
) -> Result<(Vec<Column<'static>>, Lags), Error> {
    let mut particular = BTreeMap::new();
    for (name, steps) in &settings.column_lags {
        particular.insert(table.name(table.find(name)?), steps);
    }
    let steps_of = |column: &Column| {
        let steps = particular.get(column.name.as_str()).copied().unwrap_or(&settings.lags);
        steps
            .iter()
            .copied()
            .filter(|&steps| steps > 0 || column.name != target.name)
            .collect::<BTreeSet<_>>()
    };
    let sources = || {
        [target.values.view()]
            .into_iter()
            .zip([&target.name])
            .chain(others.iter().map(|column| (column.values.view(), &column.name)))
    };
    let all_steps: Vec<_> =
        [steps_of(target)].into_iter().chain(others.iter().map(steps_of)).collect();
    check_size(table.rows(), all_steps.iter().map(BTreeSet::len).sum())?;
    if let Some(&steps) = all_steps.iter().flatten().max().filter(|&&steps| steps >= table.rows()) {
        return Err(Error::ShortSeries { steps, rows: table.rows() });
    }

    let (mut columns, mut lags) = (Vec::new(), Lags::new());
    for ((values, column), all_steps) in sources().zip(all_steps) {
        let (codes, levels) = coded(&values);
        for steps in all_steps {
            let name = if steps == 0 { column.clone() } else { format!("{column}[t-{steps}]") };
            let delayed = [&vec![f64::NAN; steps][..], &codes[..codes.len() - steps]].concat();
            columns.push(decoded(&name, delayed, levels.as_deref())?);
            lags.insert(name, Lag { column: column.clone(), steps });
        }
    }
    Ok((columns, lags))
}

/// The steps and the name of each input that holds an earlier value of the target, the latest first.
fn past<'a>(lags: &'a Lags, target: &str) -> Vec<(usize, &'a str)> {
    let of_target = lags.iter().filter(|(_, lag)| lag.column == target);
    let mut past: Vec<_> = of_target.map(|(name, lag)| (lag.steps, name.as_str())).collect();
    past.sort_unstable();
    past
}

pub(crate) fn as_series<'a>(data: Dataset<'a>, lags: &Lags) -> Dataset<'a> {
    let (steps, names): (Vec<_>, Vec<_>) = past(lags, data.target_name()).into_iter().unzip();
    data.into_series(steps.first().copied().unwrap_or(1), &names)
}

/// A column as numbers, with NaN in its gaps. Text becomes positions among its levels.
fn coded(values: &Values) -> (Vec<f64>, Option<Vec<String>>) {
    match values {
        Values::Numbers(numbers) => (numbers.to_vec(), None),
        Values::Levels(levels) => {
            let code = |row| levels.get(row).map_or(f64::NAN, |code| code as f64);
            ((0..levels.rows()).map(code).collect(), Some(levels.names().to_vec()))
        }
    }
}

fn decoded(
    name: &str,
    values: Vec<f64>,
    levels: Option<&[String]>,
) -> Result<Column<'static>, Error> {
    let Some(levels) = levels else {
        return Ok(Column::numbers(name, ndarray::Array1::from(values)));
    };
    let codes =
        values.iter().map(|&code| if code.is_nan() { Levels::MISSING } else { code as u32 });
    Ok(Column::levels(name, Levels::new(levels.to_vec(), codes.collect())?))
}
