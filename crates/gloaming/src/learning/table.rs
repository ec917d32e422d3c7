//! From a table's named columns to a data set.

use gloaming_models::{Column, Dataset, Inputs, Levels, Values};
use gloaming_table::Table;
use rayon::prelude::*;

use crate::columns::{counts_rows, numbers, text_exclusion, twin_levels, wild_value};
use crate::dataset::{LISTED_SUSPECTS, check_size, skipped_rows};
use crate::series::{self, Lags};
use crate::{Columns, Error, Exclusion, FitSettings, Notice};

const HANDFUL: usize = 3;

/// A data set, and where in the table it comes from.
pub(super) struct Prepared<'a> {
    pub data: Dataset<'a>,
    /// The table's position of each of its rows.
    pub rows: Vec<usize>,
    pub lags: Lags,
    pub notices: Vec<Notice>,
    /// The same settings, with any given splits in the data set's rows.
    pub settings: FitSettings,
}

impl<'a> Prepared<'a> {
    pub(super) fn new(
        table: &'a Table,
        target: &str,
        columns: &Columns,
        settings: &FitSettings,
        are_classes: bool,
    ) -> Result<Self, Error> {
        settings.check()?;
        let mut notices = Notice::of_table(table);
        let find = |name: &Option<String>| name.as_deref().map(|name| table.find(name)).transpose();
        let (position, weights, subject) =
            (table.find(target)?, find(&settings.weights)?, find(&settings.subject)?);
        let roles = roles(
            table,
            [(Some(position), "the target"), (weights, "the weights"), (subject, "the subject")],
        )?;
        let target = read_target(table, columns, position, are_classes)?;

        let mut inputs = if settings.is_series() {
            let positions = series::other_columns(table, columns, settings, &roles, &mut notices)?;
            read_inputs(table, columns, &positions, &target, &mut notices)?
        } else {
            let positions =
                columns.candidates(table, &roles, settings.keep_numbers, &mut notices)?;
            let inputs = read_inputs(table, columns, &positions, &target, &mut notices)?;
            if columns.inputs.is_empty() && !settings.keep_numbers && inputs.len() > 1 {
                refuse_a_counter(table, &positions, &target)?;
            }
            inputs
        };
        let suspects = suspects(table, &inputs, &target);
        let mut lags = Lags::new();
        if settings.is_series() {
            (inputs, lags) = series::lagged_columns(table, settings, &target, inputs)?;
        }
        if inputs.is_empty() {
            return Err(without_inputs(&notices));
        }
        check_size(table.rows(), inputs.len())?;
        table.check_room(inputs.len() + 12)?;

        let weights = weights.map(|column| read_weights(table, column)).transpose()?;
        let needed = [&target]
            .into_iter()
            .chain(&weights)
            .chain(inputs.iter().filter(|_| settings.is_series()));
        let rows = usable_rows(table, &needed.collect::<Vec<_>>(), &inputs, &lags, &mut notices)?;
        notices.extend(suspects);

        let inputs = Inputs::new(inputs)?;
        let is_whole = rows.len() == table.rows();
        let target = if is_whole { target } else { target.select(&rows) };
        let mut data = Dataset::new(
            if is_whole { inputs } else { inputs.select(&rows) },
            with_present_classes(target)?,
        )?;
        if let Some(Column { values: Values::Numbers(weights), .. }) = weights {
            data = data.with_weights(rows.iter().map(|&row| weights[row]).collect())?;
        }
        if let Some(Column { values: Values::Levels(subjects), .. }) =
            read_levels(table, subject.as_slice())?.pop().map(|column| column.select(&rows))
        {
            data = data.with_subjects(subjects)?;
        }
        if settings.is_series() {
            data = series::as_series(data, &lags);
        }
        let mut settings = settings.clone();
        for part in
            settings.splits.iter_mut().flatten().flat_map(|split| [&mut split.0, &mut split.1])
        {
            let is_in_table = part.iter().all(|&row| row < table.rows());
            *part = part
                .iter()
                .filter(|_| is_in_table)
                .filter_map(|row| rows.binary_search(row).ok())
                .collect();
        }
        Ok(Self { data, rows, lags, notices, settings })
    }
}

/// Says why each column was left out, since the notices go with the result that there will not be.
fn without_inputs(notices: &[Notice]) -> Error {
    let (mut reasons, mut names, mut has_time) = (Vec::new(), Vec::new(), false);
    for notice in notices {
        if let Notice::Excluded { columns, reason } = notice
            && *reason != Exclusion::Empty
        {
            reasons.push(notice.to_string());
            names.extend_from_slice(columns);
            has_time |= matches!(reason, Exclusion::Dates | Exclusion::RowNumbers);
        }
    }
    if names.is_empty() {
        return Error::NoInputs;
    }
    Error::AllExcluded { reasons: reasons.join("; "), columns: names.join(","), has_time }
}

/// The columns that have a role, each of which may have only one.
fn roles(
    table: &Table,
    wanted: [(Option<usize>, &'static str); 3],
) -> Result<Vec<(usize, &'static str)>, Error> {
    let mut roles: Vec<(usize, &str)> = Vec::new();
    for (column, second) in wanted.into_iter().filter_map(|(column, role)| Some((column?, role))) {
        if let Some(&(_, first)) = roles.iter().find(|role| role.0 == column) {
            return Err(Error::TwoRoles { column: table.name(column).into(), first, second });
        }
        roles.push((column, second));
    }
    Ok(roles)
}

fn read_levels(table: &Table, positions: &[usize]) -> Result<Vec<Column<'static>>, Error> {
    let column = |(&position, levels): (&usize, gloaming_table::Levels)| {
        Ok(Column::levels(table.name(position), Levels::new(levels.names, levels.codes)?))
    };
    positions.iter().zip(table.levels(positions)?).map(column).collect()
}

fn read_target<'a>(
    table: &'a Table,
    columns: &Columns,
    position: usize,
    are_classes: bool,
) -> Result<Column<'a>, Error> {
    if are_classes && columns.is_text(table, position)? {
        return read_levels(table, &[position])?.pop().ok_or(Error::NoInputs);
    }
    let (name, values) = (table.name(position), numbers(table, position)?);
    if !are_classes {
        return Ok(Column::numbers(name, values));
    }
    // Adding 0 makes one class of 0 and -0.
    let mut classes: Vec<_> =
        values.iter().filter(|value| !value.is_nan()).map(|value| value + 0.0).collect();
    classes.sort_unstable_by(f64::total_cmp);
    classes.dedup();
    let code = |&value: &f64| {
        if value.is_nan() {
            Levels::MISSING
        } else {
            classes.partition_point(|&class| class < value) as u32
        }
    };
    Ok(Column::levels(
        name,
        Levels::new(
            classes.iter().map(f64::to_string).collect(),
            values.iter().map(code).collect(),
        )?,
    ))
}

/// The same target without the classes that no row has.
fn with_present_classes(target: Column) -> Result<Column, Error> {
    let Values::Levels(levels) = &target.values else { return Ok(target) };
    let (column, levels) = (target.name.clone(), levels.compacted());
    let (classes, rows) = (levels.names().len(), levels.rows());
    if classes == rows && rows > 2 {
        return Err(Error::NoClasses(column));
    }
    if classes > Dataset::MAX_CLASSES {
        return Err(Error::TooManyLevels { column, levels: classes, limit: Dataset::MAX_CLASSES });
    }
    Ok(Column::levels(column, levels))
}

/// The columns at some positions, but for those that the user has not named and that are excluded.
fn read_inputs<'a>(
    table: &'a Table,
    columns: &Columns,
    positions: &[usize],
    target: &Column,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Column<'a>>, Error> {
    let mut texts = Vec::new();
    for &position in positions {
        texts.extend(columns.is_text(table, position)?.then_some(position));
    }
    let (mut levels, mut inputs) = (read_levels(table, &texts)?.into_iter(), Vec::new());
    for &position in positions {
        let column = match texts.contains(&position).then(|| levels.next()).flatten() {
            Some(column) => column,
            None => Column::numbers(table.name(position), numbers(table, position)?),
        };
        let is_named = !columns.inputs.is_empty() || columns.names_as_text(table, position)?;
        match exclusion(&column.values, &target.values, table.rows()).filter(|_| !is_named) {
            Some(reason) => Notice::exclude(&column.name, reason, notices),
            None => inputs.push(column),
        }
    }
    Ok(inputs)
}

/// What a column's values tell against it. One with a handful of them is a note beside the table.
fn exclusion(values: &Values, target: &Values, rows: usize) -> Option<Exclusion> {
    let known = (0..rows).filter(|&row| !values.is_missing(row)).take(HANDFUL + 1).count();
    match values {
        _ if known <= HANDFUL && 4 * known < rows => {
            Some(Exclusion::Sparse { missing: rows - known, rows })
        }
        Values::Levels(levels) => text_exclusion(levels, target, rows),
        Values::Numbers(_) => None,
    }
}

/// A column that counts rows which are sorted by the target is either its cause or a leak.
fn refuse_a_counter(table: &Table, positions: &[usize], target: &Column) -> Result<(), Error> {
    let Some(&counter) = positions.iter().find(|&&column| counts_rows(table, column)) else {
        return Ok(());
    };
    let is_sorted = match &target.values {
        Values::Numbers(numbers) => {
            let known: Vec<_> = numbers.iter().filter(|y| !y.is_nan()).collect();
            known.first() != known.last() && (known.is_sorted() || known.iter().rev().is_sorted())
        }
        Values::Levels(classes) => {
            let mut runs: Vec<_> = (0..table.rows()).filter_map(|row| classes.get(row)).collect();
            runs.dedup();
            runs.len() > 1 && runs.len() == classes.names().len()
        }
    };
    if !is_sorted {
        return Ok(());
    }
    let inputs = positions.iter().map(|&column| table.name(column)).collect::<Vec<_>>().join(",");
    Err(Error::CauseOrLeak {
        column: table.name(counter).into(),
        target: target.name.clone(),
        inputs,
    })
}

fn read_weights(table: &Table, column: usize) -> Result<Column<'_>, Error> {
    let (name, weights) = (table.name(column), numbers(table, column)?);
    match weights.iter().position(|&weight| weight < 0.0) {
        Some(row) => Err(Error::NegativeWeight {
            place: table.place(row),
            column: name.into(),
            value: weights[row],
        }),
        None => Ok(Column::numbers(name, weights)),
    }
}

fn suspects(table: &Table, inputs: &[Column], target: &Column) -> Vec<Notice> {
    let suspect = |column: &Column| match &column.values {
        Values::Numbers(numbers) => {
            wild_value(table, &column.name, numbers.as_slice()?, 0..table.rows())
        }
        Values::Levels(levels) => twin_levels(&column.name, levels.names()),
    };
    let mut suspects: Vec<_> = inputs.par_iter().filter_map(suspect).collect();
    suspects.extend(suspect(target));
    suspects.truncate(LISTED_SUSPECTS);
    suspects
}

/// The rows that have every `needed` column and at least one input.
fn usable_rows(
    table: &Table,
    needed: &[&Column],
    inputs: &[Column],
    lags: &Lags,
    notices: &mut Vec<Notice>,
) -> Result<Vec<usize>, Error> {
    let is_usable = |&row: &usize| {
        needed.iter().all(|column| !column.values.is_missing(row))
            && inputs.iter().any(|column| !column.values.is_missing(row))
    };
    let (rows, mut skipped): (Vec<_>, Vec<_>) = (0..table.rows()).partition(is_usable);
    let without_past = lags.values().map(|lag| lag.steps).max().unwrap_or(0);
    notices.extend((without_past > 0).then_some(Notice::NoPast(without_past)));
    skipped.retain(|&row| row >= without_past);
    // Of columns that lack equally many, the last counts, and that should be a needed one.
    let gaps = inputs.iter().chain(needed.iter().copied()).map(|column| {
        (column.name.as_str(), skipped.iter().filter(|&&row| column.values.is_missing(row)).count())
    });
    notices.extend(skipped_rows(table, rows.len(), &skipped, gaps)?);
    Ok(rows)
}
