use std::collections::HashMap;

use gloaming_inference::{
    Aggregation, Implication, Linear, Membership, Operators, Rule, RuleSystem, TNorm, Variable,
    readable_within,
};
use gloaming_kernel::{Axis, Tiles};
use ndarray::ArrayView2;

use crate::Error;
use crate::fitting::training::Training;

const OUTPUT_TERMS: usize = 9;
/// As a share of their spacing, such that neighbouring terms cross at a half.
const WIDTH: f64 = 0.424_660_900_144_009_5;
/// A value this close to halfway between two terms takes the upper, whatever its units.
const ROUNDING: f64 = 1e-6;

/// With equal triangles, this is Wang and Mendel's average of the terms' centres.
const OPERATORS: Operators = Operators::MAMDANI
    .with_and(TNorm::Product)
    .with_implication(Implication::Product)
    .with_aggregation(Aggregation::Sum);

/// Evenly spaced terms over one scaled column of the training rows.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub input: usize,
    pub terms: usize,
    pub range: [f64; 2],
}

/// The cells that hold rows, the fullest first.
pub(super) struct Grid {
    sides: Vec<Side>,
    cells: Vec<(Vec<u8>, Cell)>,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    rows: usize,
    weight: f64,
    /// Of the target, with each row weighted by how well it fits the cell.
    mean: f64,
}

impl Side {
    fn step(self) -> f64 {
        (self.range[1] - self.range[0]) / (self.terms - 1) as f64
    }

    /// The term that fits best, and the distance from its centre in steps.
    fn nearest(self, value: f64) -> (usize, f64) {
        let place = (value - self.range[0]) / self.step();
        let term = ((place + 0.5 + ROUNDING) as usize).min(self.terms - 1);
        (term, place - term as f64)
    }

    /// Adds the terms to a variable in the units of `axis`. `set` takes a centre and the spacing.
    fn with_terms(
        self,
        variable: Variable,
        axis: Axis,
        set: fn(f64, f64) -> Result<Membership, gloaming_inference::sets::Error>,
    ) -> Result<Variable, Error> {
        (0..self.terms).try_fold(variable, |variable, term| {
            let (center, step) =
                (axis.restore(self.range[0] + term as f64 * self.step()), self.step() * axis.unit);
            // Rounding must not show in the name of a term at 0.
            let shown = if center.abs() < ROUNDING * step { 0.0 } else { center };
            let name =
                format!("{} (~{})", word(term, self.terms), readable_within(shown, 4.0 * step, 2));
            Ok(variable.term(name, set(center, step)?))
        })
    }
}

fn word(term: usize, terms: usize) -> String {
    let from_the_end = term.min(terms - 1 - term);
    let degrees: &[_] = match terms / 2 {
        1 => &[""],
        2 => &["very ", ""],
        3 => &["very ", "", "fairly "],
        _ => &["extremely ", "very ", "", "fairly "],
    };
    match degrees.get(from_the_end * degrees.len() / (terms / 2)) {
        Some(degree) => format!("{degree}{}", if term == from_the_end { "low" } else { "high" }),
        None => "medium".into(),
    }
}

fn bell(center: f64, step: f64) -> Result<Membership, gloaming_inference::sets::Error> {
    Membership::gaussian(center, WIDTH * step)
}

impl Grid {
    pub(super) fn new(sides: Vec<Side>, tiles: &Tiles, rows: impl Iterator<Item = usize>) -> Self {
        let target = tiles.width() - 1;
        let (mut cells, mut key) = (HashMap::<Vec<u8>, Cell>::new(), vec![0; sides.len()]);
        for row in rows {
            let mut squared_distance = 0.0;
            for (side, key) in sides.iter().zip(&mut key) {
                let (term, distance) = side.nearest(tiles.get(row, side.input));
                (*key, squared_distance) = (term as u8, squared_distance + distance * distance);
            }
            let weight = (-0.5 * squared_distance / (WIDTH * WIDTH)).exp().max(f64::MIN_POSITIVE);
            let add = |cell: &mut Cell| {
                (cell.rows, cell.weight) = (cell.rows + 1, cell.weight + weight);
                cell.mean += (tiles.get(row, target) - cell.mean) * (weight / cell.weight);
            };
            match cells.get_mut(&key) {
                Some(cell) => add(cell),
                None => add(cells.entry(key.clone()).or_default()),
            }
        }
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable_by(|a, b| b.1.rows.cmp(&a.1.rows).then_with(|| a.0.cmp(&b.0)));
        Self { sides, cells }
    }

    pub(super) fn rules(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn keep(&mut self, rules: usize) {
        self.cells.truncate(rules);
    }

    /// The scaled answers for scaled rows that have a column for each side, before the cells' means
    /// are rounded to terms. Rounding would reward any input that merely splits a cell in two.
    pub(super) fn predict(&self, x: ArrayView2<f64>) -> Result<Vec<f64>, Error> {
        if self.sides.is_empty() {
            return Ok(vec![self.cells[0].1.mean; x.nrows()]);
        }
        let unnamed = || Variable::new("", 0.0, 1.0);
        let inputs = self.sides.iter().map(|side| side.with_terms(unnamed(), Axis::IDENTITY, bell));
        let rules = self.cells.iter().map(|(key, cell)| {
            let when = key.iter().map(|&term| usize::from(term)).enumerate();
            Rule::tsk(when, Linear { constant: cell.mean, slopes: vec![0.0; key.len()] })
        });
        let system =
            RuleSystem::new(inputs.collect::<Result<_, _>>()?, vec![unnamed()], rules.collect())?;
        Ok(system.predict(x)?.values.into_iter().collect())
    }

    /// The rules in the data's own units.
    pub(super) fn system(&self, training: &Training) -> Result<RuleSystem, Error> {
        let mut inputs = training.variables();
        for side in &self.sides {
            let (column, axis) = training.inputs[side.input];
            inputs[column] = side.with_terms(inputs[column].clone(), axis, bell)?;
        }
        let means = || self.cells.iter().map(|(_, cell)| cell.mean);
        let (low, high) = (means().fold(f64::MAX, f64::min), means().fold(f64::MIN, f64::max));
        // The target's range is 1, and rules that all agree conclude the middle term.
        let range = if high - low > ROUNDING { [low, high] } else { [low - 0.5, low + 0.5] };
        let side = Side { input: training.inputs.len(), terms: OUTPUT_TERMS, range };
        // The range holds the outer triangles whole, so that their centroids are their peaks.
        let [low, high] = [range[0] - side.step(), range[1] + side.step()]
            .map(|end| training.target.restore(end));
        let triangle = |peak, step| Membership::triangle(peak - step, peak, peak + step);
        let output = side.with_terms(
            Variable::new(training.data.target_name(), low, high),
            training.target,
            triangle,
        )?;

        let rules = self.cells.iter().map(|(key, cell)| {
            let columns = self.sides.iter().map(|side| training.inputs[side.input].0);
            Rule::mamdani(
                columns.zip(key.iter().map(|&term| term.into())),
                side.nearest(cell.mean).0,
            )
        });
        Ok(RuleSystem::with_operators(inputs, vec![output], rules.collect(), OPERATORS)?)
    }
}
