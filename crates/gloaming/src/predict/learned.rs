//! A learned model's answers, with all that can go with them.

use std::fmt::Write;

use gloaming_inference::readable;
use gloaming_models::{Band, Column, Inputs, Learned, Predict, Predictions, ScorecardModel};
use gloaming_table::NewColumn;
use ndarray::ArrayView1;
use rayon::prelude::*;

use super::{Answers, MISSING_INPUTS};
use crate::explain::explanations;
use crate::{Error, Rows};

/// The digits of each of an explanation's points, so that they add up to the answer as far as anyone reads it.
const DIGITS: usize = 7;

/// A learned model's answers for every row.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LearnedAnswers {
    /// The numbers or classes, with any scores and feet; NaN in a row without an answer.
    pub predictions: Predictions,
    /// Each row's lower and upper bound, if an interval was asked for.
    pub bounds: Option<Vec<[f64; 2]>>,
    /// Each row's explanation, if that was asked for.
    pub explanations: Option<Vec<String>>,
    /// From a table, for a model that fills gaps: each row that had any, with the inputs that were missing.
    pub gaps: Option<Vec<(usize, String)>>,
}

impl LearnedAnswers {
    /// The answers for the rows at some `positions`, or for all.
    pub(super) fn new(
        model: &Learned,
        inputs: &Inputs,
        positions: Option<&[usize]>,
        explain: bool,
    ) -> Result<Self, Error> {
        let predictions = match positions.filter(|positions| positions.len() < inputs.rows()) {
            Some(positions) => {
                model.predict_inputs(&inputs.select(positions))?.placed(positions, inputs.rows())
            }
            None => model.predict_inputs(inputs)?,
        };
        let explanations =
            explain.then(|| explain_rows(model, inputs, &predictions)).transpose()?;
        Ok(Self { predictions, explanations, ..Self::default() })
    }

    /// `widening` gives the factor of a row's errors.
    pub(super) fn add_bounds(&mut self, band: &Band, widening: impl Fn(usize) -> f64) {
        let values = self.predictions.values.iter().enumerate();
        self.bounds =
            Some(values.map(|(row, &value)| band.widened(value, widening(row))).collect());
    }

    /// Notes which of the used columns each answered row lacks.
    pub(super) fn add_gaps(&mut self, used: &[&Column]) {
        let mut gaps = Vec::new();
        for column in used {
            for row in
                (0..self.predictions.values.len()).filter(|&row| column.values.is_missing(row))
            {
                gaps.resize(self.predictions.values.len(), String::new());
                let separator = if gaps[row].is_empty() { "" } else { "; " };
                let _ = write!(gaps[row], "{separator}{}", column.name);
            }
        }
        let is_answered = |(row, names): &(usize, String)| {
            !names.is_empty() && !self.predictions.values[*row].is_nan()
        };
        self.gaps = Some(gaps.into_iter().enumerate().filter(is_answered).collect());
    }

    pub(super) fn into_columns(self, model: &Learned) -> Answers {
        let (target, rows) = (model.target(), self.predictions.values.len());
        let mut answers = Answers::default();
        let numbers = |name: String, values| NewColumn { name, values };
        let sides = |names: [&str; 2], pairs: Vec<[f64; 2]>| {
            [0, 1].map(|side| {
                numbers(
                    format!("{}_{target}", names[side]),
                    pairs.iter().map(|pair| pair[side]).collect(),
                )
            })
        };
        if let Some(classes) = model.classes() {
            let names = self
                .predictions
                .classes()
                .map(|class| class.map_or(String::new(), |class| classes[class].into()));
            answers
                .texts
                .push(NewColumn { name: format!("predicted_{target}"), values: names.collect() });
            let probabilities =
                self.predictions.scores.iter().filter(|_| self.predictions.are_probabilities);
            let columns = classes.iter().zip(probabilities.flat_map(|scores| scores.columns()));
            answers.numbers.extend(
                columns.map(|(class, column)| {
                    numbers(format!("probability_{class}"), column.to_vec())
                }),
            );
        } else {
            answers
                .numbers
                .push(numbers(format!("predicted_{target}"), self.predictions.values.to_vec()));
        }
        answers
            .numbers
            .extend(self.bounds.into_iter().flat_map(|bounds| sides(["lower", "upper"], bounds)));
        answers.numbers.extend(
            self.predictions
                .feet
                .into_iter()
                .flat_map(|feet| sides(["left_foot", "right_foot"], feet)),
        );
        answers.texts.extend(
            self.explanations.map(|values| NewColumn { name: format!("rules_{target}"), values }),
        );
        if let Some(gaps) = self.gaps {
            let mut values = vec![String::new(); rows];
            gaps.into_iter().for_each(|(row, names)| values[row] = names);
            answers.texts.push(NewColumn { name: MISSING_INPUTS.into(), values });
        }
        answers
    }
}

fn explain_rows(
    model: &Learned,
    inputs: &Inputs,
    predictions: &Predictions,
) -> Result<Vec<String>, Error> {
    let is_answered = |&row: &usize| !predictions.values[row].is_nan();
    if let Learned::Scorecard(model) = model {
        let points = model.points(inputs)?;
        let explain =
            |row| if is_answered(&row) { in_points(model, points.row(row)) } else { String::new() };
        return Ok((0..inputs.rows()).into_par_iter().with_min_len(256).map(explain).collect());
    }
    let (system, encoding) = model.blended_rules().zip(model.encoding()).ok_or(Error::NotRules)?;
    let rows = Rows::new(&encoding, inputs, (0..inputs.rows()).filter(is_answered).collect())?;
    Ok(explanations(system, &rows)?.swap_remove(0).values)
}

/// Such as "base 23.4; weight -2.15; rule 3 +1.2". With classes, each total follows the name of its class.
fn in_points(model: &ScorecardModel, points: ArrayView1<f64>) -> String {
    let card = model.card();
    let signed = |points: f64| {
        format!("{}{}", if points < 0.0 { "" } else { "+" }, readable(points, DIGITS))
    };
    let of_total = |(total, &base): (usize, &f64)| {
        let slopes =
            card.slopes.iter().map(|slope| (slope.total, card.inputs[slope.input].name.clone()));
        let rules =
            card.rules.iter().zip(1..).map(|(rule, number)| (rule.total, format!("rule {number}")));
        let mut text = card.class_of(total).map_or(String::new(), |class| format!("for {class}: "));
        let mut sum = base;
        let _ = write!(text, "base {}", signed(base));
        for ((_, name), &points) in slopes
            .chain(rules)
            .zip(&points)
            .filter(|(line, points)| line.0 == total && **points != 0.0)
        {
            sum += points;
            let _ = write!(text, "; {name} {}", signed(points));
        }
        if card.has_floor && sum < 0.0 {
            let _ = write!(text, "; floor at zero {}", signed(-sum));
        }
        text
    };
    card.base.iter().enumerate().map(of_total).collect::<Vec<_>>().join(" | ")
}
