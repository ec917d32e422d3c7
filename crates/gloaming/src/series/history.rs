//! A series that comes batch by batch, and is continued by the model's own answers.

use std::collections::BTreeMap;
use std::ops::Range;

use gloaming_models::{Column, Inputs, Learned, Predict, Source};

use super::{Lags, coded, decoded};
use crate::Error;

/// The latest values of each column that a series model reads.
#[derive(Debug)]
pub(crate) struct History<'a> {
    model: &'a Learned,
    lags: &'a Lags,
    /// The model's inputs.
    inputs: Vec<Source>,
    /// For each column, as many earlier values as the longest lag needs, and then those of this batch.
    columns: BTreeMap<String, (Vec<f64>, Option<Vec<String>>)>,
    longest: usize,
    /// How many rows have been forecast since the target's last known value.
    steps_ahead: usize,
}

impl<'a> History<'a> {
    pub(crate) fn new(model: &'a Learned, lags: &'a Lags) -> Self {
        let longest = lags.values().map(|lag| lag.steps).max().unwrap_or(0);
        Self {
            model,
            lags,
            inputs: model.sources(),
            columns: BTreeMap::new(),
            longest,
            steps_ahead: 0,
        }
    }

    fn column_of<'b>(&'b self, input: &'b Source) -> (&'b str, usize) {
        self.lags.get(&input.name).map_or((&input.name, 0), |lag| (&lag.column, lag.steps))
    }

    /// The table's columns that the inputs are read from, with every level that any of their lags knows.
    pub(crate) fn sources(&self) -> Vec<Source> {
        let mut sources: Vec<Source> = Vec::new();
        for input in &self.inputs {
            let mut source = input.clone();
            self.column_of(input).0.clone_into(&mut source.name);
            source.is_used = true;
            match sources.iter_mut().find(|other| other.name == source.name) {
                Some(other) => other
                    .levels
                    .iter_mut()
                    .for_each(|levels| levels.extend(source.levels.iter().flatten().cloned())),
                None => sources.push(source),
            }
        }
        for source in &mut sources {
            let classes = self
                .model
                .classes()
                .filter(|_| source.name == self.model.target())
                .unwrap_or_default();
            if let Some(levels) = &mut source.levels {
                levels.extend(classes.into_iter().map(String::from));
                levels.sort_unstable();
                levels.dedup();
            }
        }
        sources
    }

    /// The inputs of the next batch, from its [`sources`](Self::sources), and how many steps ahead each row is.
    /// If the series ends with no further known target, the blank rows at the end get the model's answers.
    pub(crate) fn advance(
        &mut self,
        batch: Vec<Column>,
        rows: usize,
        is_open_ended: bool,
    ) -> Result<(Vec<Column<'static>>, Vec<usize>), Error> {
        for column in batch {
            let (values, levels) = coded(&column.values);
            let (past, _) =
                self.columns.entry(column.name).or_insert((vec![f64::NAN; self.longest], levels));
            past.drain(..past.len() - self.longest);
            past.extend(values);
        }
        let mut steps = vec![1; rows];
        if let Some((target, _)) = self.columns.get(self.model.target()) {
            let known = target[self.longest..]
                .iter()
                .rposition(|value| !value.is_nan())
                .map_or(0, |row| row + 1);
            if known > 0 {
                self.steps_ahead = 0;
            }
            for row in (known..rows).filter(|_| is_open_ended) {
                self.steps_ahead += 1;
                steps[row] = self.steps_ahead;
                self.forecast(row)?;
            }
        }
        Ok((self.inputs_of(0..rows)?, steps))
    }

    /// Puts the model's answer in a row's target, unless one of its inputs is missing.
    fn forecast(&mut self, row: usize) -> Result<(), Error> {
        let inputs = self.inputs_of(row..row + 1)?;
        if inputs.iter().any(|input| input.values.is_missing(0)) {
            return Ok(());
        }
        let answer = self.model.predict_inputs(&Inputs::new(inputs)?)?.values[0];
        if let Some((target, levels)) = self.columns.get_mut(self.model.target()) {
            let class =
                self.model.classes().and_then(|classes| classes.get(answer as usize).copied());
            let code = class
                .zip(levels.as_ref())
                .and_then(|(class, levels)| levels.iter().position(|level| level == class));
            // Classes that are numbers were once lagged as such.
            let number = class.map_or(Ok(answer), str::parse).unwrap_or(f64::NAN);
            target[self.longest + row] = code.map_or(number, |code| code as f64);
        }
        Ok(())
    }

    fn inputs_of(&self, rows: Range<usize>) -> Result<Vec<Column<'static>>, Error> {
        let input = |input: &Source| {
            let (column, steps) = self.column_of(input);
            let (values, levels) = &self.columns[column];
            let is_unknown = |code: f64| {
                let level = levels.as_ref().and_then(|levels| levels.get(code as usize));
                level
                    .zip(input.levels.as_ref())
                    .is_some_and(|(level, known)| !known.contains(level))
            };
            let values = values[self.longest - steps..][rows.clone()]
                .iter()
                .map(|&value| if is_unknown(value) { f64::NAN } else { value });
            decoded(&input.name, values.collect(), levels.as_deref())
        };
        self.inputs.iter().map(input).collect()
    }
}
