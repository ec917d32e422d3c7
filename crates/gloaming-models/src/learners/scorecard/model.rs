//! A card as a rule system, which answers rows.

use std::ops::Range;

use gloaming_inference::{
    self as inference, Antecedent, Conclusion, Defuzzifier, Linear, Membership, Name, Operators,
    RuleSystem, Shape, Term, Variable,
};
use gloaming_kernel::{check, reduce};
use ndarray::{Array2, ArrayView2, Axis, ShapeBuilder};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::card::{Card, Cell, Condition, Kind, Test, check_threshold, contains};
use crate::{Error, InputError, Inputs, Notice, Predict, Predictions, Source, Values};

/// Rows that are read and answered at a time, while they are in the cache.
const BLOCK_ROWS: usize = 1024;

/// A fitted [`Scorecard`](crate::Scorecard).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Card", into = "Card")]
pub struct ScorecardModel {
    card: Card,
    system: RuleSystem,
    /// For each of the system's inputs: a column, and the crisp test of it, unless it is the number itself.
    feeds: Vec<(usize, Option<Test>)>,
    notices: Vec<Notice>,
}

/// One of the card's columns among some [`Inputs`].
enum Found<'a> {
    Absent,
    Numbers(ndarray::ArrayView1<'a, f64>),
    /// Each row's code, and the cell of each code; the last is that of a gap.
    Levels(&'a [u32], Vec<Cell<'a>>),
}

impl<'a> Found<'a> {
    #[inline]
    fn cell(&self, row: usize) -> Cell<'a> {
        match self {
            Self::Numbers(numbers) if !numbers[row].is_nan() => Cell::Number(numbers[row]),
            Self::Levels(codes, cells) => cells[(codes[row] as usize).min(cells.len() - 1)],
            _ => Cell::Missing,
        }
    }
}

impl ScorecardModel {
    pub(super) fn with_notices(card: Card, notices: Vec<Notice>) -> Result<Self, Error> {
        card.check()?;
        let (system, feeds) = lay_out(&card)?;
        Ok(Self { card, system, feeds, notices })
    }

    /// The model as plain data.
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// The totals as a weighted sum of TSK rules: first each total's base and slopes, then the card's rules.
    pub fn rules(&self) -> &RuleSystem {
        &self.system
    }

    /// For each input of [`rules`](Self::rules), its position among the card's inputs, and the test of levels
    /// or of a gap whose degree it is. Without a test it is the number, or its stand-in.
    pub fn feeds(&self) -> &[(usize, Option<Test>)] {
        &self.feeds
    }

    /// What the fit has to tell. Notices are not saved.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The columns that it was learned from.
    pub fn sources(&self) -> Vec<Source> {
        let source = |(position, input): (usize, &super::card::Input)| Source {
            name: input.name.clone(),
            levels: if let Kind::Text { levels, .. } = &input.kind {
                Some(levels.clone())
            } else {
                None
            },
            is_used: self.card.uses(position),
        };
        self.card.inputs.iter().enumerate().map(source).collect()
    }

    /// The same model, which answers the second of two classes from this probability on.
    ///
    /// # Errors
    /// Unless it has two classes, and the threshold is between 0 and 1.
    pub fn with_threshold(mut self, threshold: f64) -> Result<Self, Error> {
        check_threshold(threshold, self.card.classes.as_ref().map(Vec::len))?;
        self.card.threshold = Some(threshold);
        Ok(self)
    }

    /// Answers each row of an array, which has a column for each input and NaN for a gap.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or an infinite value where the card looks.
    pub fn predict(&self, x: ArrayView2<f64>) -> Result<Predictions, Error> {
        self.predict_inputs(&x.into())
    }

    /// Each row's points: a column for each slope and then for each rule. With its base, the columns of a
    /// total add up to it.
    ///
    /// # Errors
    /// As [`Predict::predict_inputs`].
    pub fn points(&self, inputs: &Inputs) -> Result<Array2<f64>, Error> {
        let (card, columns) = (&self.card, self.find(inputs)?);
        Ok(Array2::from_shape_fn(
            (inputs.rows(), card.slopes.len() + card.rules.len()),
            |(row, line)| {
                let cell = |input: usize| columns[input].cell(inputs.stored_row(row));
                if let Some(slope) = card.slopes.get(line) {
                    return slope.points * card.number(slope.input, cell(slope.input));
                }
                let rule = &card.rules[line - card.slopes.len()];
                let degrees = rule
                    .conditions
                    .iter()
                    .map(|condition| card.degree(condition, cell(condition.input)));
                rule.points * degrees.product::<f64>()
            },
        ))
    }

    fn find<'a>(&self, inputs: &'a Inputs) -> Result<Vec<Found<'a>>, Error> {
        if inputs.is_positional() {
            check::count("columns", self.card.inputs.len(), inputs.width())?;
        }
        let positions: std::collections::HashMap<_, _> = inputs.names().zip(0..).collect();
        let find = |(place, input): (usize, &super::card::Input)| {
            let position = if inputs.is_positional() {
                Some(place)
            } else {
                positions.get(input.name.as_str()).copied()
            };
            match (position.map(|position| &inputs.stored(position).values), &input.kind) {
                (Some(Values::Numbers(numbers)), Kind::Number { .. }) => {
                    Ok(Found::Numbers(numbers.view()))
                }
                (Some(Values::Levels(found)), Kind::Text { levels, .. }) => {
                    let cell = |name: &'a String| {
                        if contains(levels, name) { Cell::Level(name) } else { Cell::Missing }
                    };
                    Ok(Found::Levels(
                        &found.codes,
                        found.names.iter().map(cell).chain([Cell::Missing]).collect(),
                    ))
                }
                _ if !self.card.uses(place) => Ok(Found::Absent),
                (None, _) => Err(Error::AbsentInput(input.name.clone())),
                (_, kind) => Err(Error::OtherKind {
                    input: input.name.clone(),
                    is_text: matches!(kind, Kind::Text { .. }),
                }),
            }
        };
        self.card.inputs.iter().enumerate().map(find).collect()
    }

    /// A column for each total, and how many rows are extrapolated.
    fn totals(&self, inputs: &Inputs, columns: &[Found]) -> Result<(Array2<f64>, usize), Error> {
        // What each feed is at each code of a column of text.
        let table = |(input, test): &(usize, Option<Test>)| match (&columns[*input], test) {
            (Found::Levels(_, cells), Some(test)) => {
                let condition = Condition { input: *input, test: test.clone(), others: 1.0 };
                cells.iter().map(|&cell| self.card.degree(&condition, cell)).collect()
            }
            _ => Vec::new(),
        };
        let tables: Vec<Vec<f64>> = self.feeds.iter().map(table).collect();
        let answer = |(block, totals): (usize, &mut [f64])| {
            let rows = totals.len() / self.card.base.len();
            let mut x = Array2::zeros((rows, self.system.inputs().len()).f());
            for ((mut column, (input, test)), table) in
                x.columns_mut().into_iter().zip(&self.feeds).zip(&tables)
            {
                let cells =
                    column.iter_mut().zip((block * BLOCK_ROWS..).map(|row| inputs.stored_row(row)));
                let stand_in = self.card.number(*input, Cell::Missing);
                match (&columns[*input], test) {
                    (Found::Levels(codes, _), _) => cells.for_each(|(x, row)| {
                        *x = table[(codes[row] as usize).min(table.len() - 1)];
                    }),
                    (Found::Numbers(numbers), Some(Test::Missing(is_missing))) => {
                        cells.for_each(|(x, row)| {
                            *x = f64::from(numbers[row].is_nan() == *is_missing);
                        });
                    }
                    (Found::Numbers(numbers), _) => cells.for_each(|(x, row)| {
                        *x = if numbers[row].is_nan() { stand_in } else { numbers[row] }
                    }),
                    (Found::Absent, _) => {}
                }
            }
            let answers = self.system.predict(x.view())?;
            totals.iter_mut().zip(&answers.values).for_each(|(total, answer)| *total = *answer);
            Ok::<_, Error>(answers.extrapolated)
        };
        let mut totals = vec![0.0; inputs.rows() * self.card.base.len()];
        let blocks = totals.par_chunks_mut(BLOCK_ROWS * self.card.base.len()).enumerate();
        let extrapolated = blocks.with_min_len(4).map(answer).sum::<Result<usize, Error>>()?;
        if let Some(place) = totals.iter().position(|total| total.is_nan()) {
            inputs.check()?;
            return Err(Error::Overflow { row: place / self.card.base.len() });
        }
        let shape = (inputs.rows(), self.card.base.len());
        Ok((
            Array2::from_shape_vec(shape, totals)
                .map_err(|_| InputError::Empty { rows: shape.0, columns: shape.1 })?,
            extrapolated,
        ))
    }
}

impl Predict for ScorecardModel {
    fn predict_inputs(&self, inputs: &Inputs) -> Result<Predictions, Error> {
        let columns = self.find(inputs)?;
        let (mut totals, extrapolated) = self.totals(inputs, &columns)?;
        let mut predictions = match self.card.classes.as_deref() {
            None if self.card.has_floor => Predictions::of_numbers(
                totals.remove_axis(Axis(1)).mapv_into(|total| total.max(0.0)),
            ),
            None => Predictions::of_numbers(totals.remove_axis(Axis(1))),
            Some([_, _]) => {
                let probability = |(row, class): (usize, usize)| {
                    1.0 / (1.0 + ([1.0, -1.0][class] * totals[[row, 0]]).exp())
                };
                Predictions::of_probabilities(Array2::from_shape_fn(
                    (inputs.rows(), 2),
                    probability,
                ))
            }
            Some(_) => {
                for mut row in totals.rows_mut() {
                    let highest = row.fold(f64::MIN, |highest, &total| total.max(highest));
                    row.mapv_inplace(|total| (total - highest).exp());
                    row /= row.sum();
                }
                Predictions::of_probabilities(totals)
            }
        };
        if let (Some(threshold), Some(probabilities)) = (self.card.threshold, &predictions.scores) {
            predictions.values =
                probabilities.column(1).mapv(|probability| f64::from(probability >= threshold));
        }
        let blank_rows = |rows: Range<usize>| {
            rows.filter(|&row| {
                columns.iter().all(|column| column.cell(inputs.stored_row(row)) == Cell::Missing)
            })
            .collect()
        };
        let blank: Vec<_> =
            reduce(inputs.rows(), 16, blank_rows, |above: Vec<_>, below| [above, below].concat());
        Ok(Predictions { extrapolated, ..predictions }.without(&blank))
    }
}

#[allow(clippy::type_complexity, reason = "two of the model's fields")]
fn lay_out(card: &Card) -> Result<(RuleSystem, Vec<(usize, Option<Test>)>), Error> {
    let feed = |condition: &Condition| {
        (
            condition.input,
            Some(condition.test.clone()).filter(|test| !matches!(test, Test::Ramp { .. })),
        )
    };
    let mut feeds = Vec::new();
    let slopes = card.slopes.iter().map(|slope| (slope.input, None));
    for feed in slopes.chain(card.rules.iter().flat_map(|rule| &rule.conditions).map(feed)) {
        if !feeds.contains(&feed) {
            feeds.push(feed);
        }
    }
    feeds.sort_by_key(|feed| feed.0);
    let place = |feed| feeds.iter().position(|other| *other == feed).unwrap_or_default();
    let variable = |(input, test): &(usize, Option<Test>)| match (&card.inputs[*input], test) {
        (super::card::Input { name, kind: Kind::Number { range, .. }, .. }, None) => {
            Variable::new(name.as_str(), range[0], range[1])
        }
        (input, _) => Variable::new(input.name.as_str(), 0.0, 1.0),
    };
    let mut inputs: Vec<_> = feeds.iter().map(variable).collect();
    // A rule system has at least one input, even if a card of a base alone reads none.
    inputs.extend(feeds.is_empty().then(|| Variable::new("unused", 0.0, 1.0)));

    let width = inputs.len();
    let constant = |constant| Linear { constant, slopes: vec![0.0; width] };
    let mut lines: Vec<_> = card.base.iter().copied().map(constant).collect();
    for slope in &card.slopes {
        lines[slope.total].slopes[place((slope.input, None))] += slope.points;
    }
    let rule = |when: Vec<(usize, usize)>, total, line| {
        inference::Rule::new(Antecedent::all(when), vec![Conclusion::function(total, line)])
    };
    let mut rules: Vec<_> =
        lines.into_iter().enumerate().map(|(total, line)| rule(Vec::new(), total, line)).collect();
    for source in &card.rules {
        let mut when = Vec::new();
        for condition in &source.conditions {
            let (input, term) = (place(feed(condition)), term(&condition.test)?);
            let terms = &mut inputs[input].terms;
            when.push((
                input,
                terms.iter().position(|other| *other == term).unwrap_or(terms.len()),
            ));
            terms.extend((!terms.contains(&term)).then_some(term));
        }
        rules.push(rule(when, source.total, constant(source.points)));
    }
    let output = |total| {
        let name =
            Name { column: card.target.clone(), level: card.class_of(total).map(String::from) };
        Variable::new(name, card.range[0], card.range[1])
    };
    let (outputs, operators) = (
        (0..card.base.len()).map(output).collect(),
        Operators::TSK.with_defuzzifier(Defuzzifier::WeightedSum),
    );
    Ok((RuleSystem::with_operators(inputs, outputs, rules, operators)?, feeds))
}

fn term(test: &Test) -> Result<Term, Error> {
    let (word, shape) = match *test {
        Test::Ramp { ref word, from, to } if from < to => {
            (word.as_str(), Shape::RampUp { corners: [from, to] })
        }
        Test::Ramp { ref word, from, to } => {
            (word.as_str(), Shape::RampDown { corners: [to, from] })
        }
        Test::Levels { .. } | Test::Missing(_) => ("true", Shape::RampUp { corners: [0.0, 1.0] }),
    };
    Ok(Term::new(word, Membership::try_from(shape)?))
}

impl TryFrom<Card> for ScorecardModel {
    type Error = Error;

    fn try_from(card: Card) -> Result<Self, Error> {
        Self::with_notices(card, Vec::new())
    }
}

impl From<ScorecardModel> for Card {
    fn from(model: ScorecardModel) -> Self {
        model.card
    }
}
