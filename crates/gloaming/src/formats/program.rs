//! A learned model as the generator of source code takes it: rules, with a stage before and after.

use gloaming_inference::Variable;
use gloaming_inference::internal::{Feed, Field, Link, Program};
use gloaming_models::card::{Kind, Test};
use gloaming_models::{Column, Inputs, Learned, Predict, ScorecardModel};
use ndarray::arr1;

use crate::{Error, Model};

impl Model {
    pub(super) fn to_c(&self, name: &str) -> Result<String, Error> {
        let Some(learned) = self.learned() else { return Ok(self.rules()?.to_c(name)?) };
        let program = Self::program_of(learned).ok_or(Error::NotRules)?;
        let mut oracle = |row: &[f64]| {
            let answers = answers(learned, &program.fields, row).ok();
            let answers = answers.filter(|answers| answers.len() == program.answers.len());
            answers.unwrap_or_else(|| vec![f64::NAN; program.answers.len()])
        };
        Ok(program.to_c(name, &mut oracle)?)
    }

    /// For the report's viewer. There is none of a granular model.
    #[doc(hidden)]
    pub fn program_of(learned: &Learned) -> Option<Program<'_>> {
        if let Learned::Scorecard(model) = learned {
            return Some(of_scorecard(model));
        }
        let encoding = learned.encoding()?;
        let mut program = Program::from(learned.blended_rules()?);
        program.fields.clear();
        program.feeds.clear();
        let together = |a: &Variable, b: &Variable| a.name.shares_column_with(&b.name);
        let columns = program.system.inputs().chunk_by(together).zip(encoding.sources());
        for (field, (inputs, source)) in columns.enumerate() {
            let levels = source.levels.unwrap_or_default();
            for input in inputs {
                let stand_in = encoding.stand_ins().map(|stand_ins| stand_ins[program.feeds.len()]);
                let named = encoding.levels_of(&input.name);
                let values = levels.iter().map(|level| f64::from(named.contains(level))).collect();
                program.feeds.push(if levels.is_empty() {
                    Feed::Number { field, stand_in }
                } else {
                    Feed::Levels { field, values, stand_in }
                });
            }
            let is_optional = encoding.stand_ins().is_some();
            program.fields.push(Field {
                name: source.name,
                range: inputs[0].range,
                levels,
                is_optional,
            });
        }
        Some(program)
    }
}

fn of_scorecard(model: &ScorecardModel) -> Program<'_> {
    let card = model.card();
    let fields = card.inputs.iter().map(|input| {
        let (range, levels) = match &input.kind {
            Kind::Number { range, .. } => (*range, Vec::new()),
            Kind::Text { levels, .. } => ([0.0, 1.0], levels.clone()),
        };
        Field { name: input.name.clone(), range, levels, is_optional: true }
    });
    let feeds =
        model.feeds().iter().map(|&(field, ref test)| match (test, &card.inputs[field].kind) {
            (Some(Test::Levels { levels: named, if_missing }), Kind::Text { levels, .. }) => {
                Feed::Levels {
                    field,
                    values: levels.iter().map(|level| f64::from(named.contains(level))).collect(),
                    stand_in: Some(f64::from(*if_missing)),
                }
            }
            (&Some(Test::Missing(is_missing)), Kind::Text { levels, .. }) => Feed::Levels {
                field,
                values: vec![f64::from(!is_missing); levels.len()],
                stand_in: Some(f64::from(is_missing)),
            },
            (&Some(Test::Missing(is_missing)), _) => Feed::Missing { field, is_missing },
            (_, &Kind::Number { stand_in, .. }) => Feed::Number { field, stand_in: Some(stand_in) },
            (_, Kind::Text { .. }) => Feed::Number { field, stand_in: None },
        });
    let probabilities = |classes: &[String]| {
        classes.iter().map(|class| format!("probability that {} is {class}", card.target)).collect()
    };
    let (link, answers) = match card.classes.as_deref() {
        None => {
            (if card.has_floor { Link::Floor } else { Link::Identity }, vec![card.target.clone()])
        }
        Some(classes @ [_, _]) => (Link::Logistic, probabilities(classes)),
        Some(classes) => (Link::Softmax, probabilities(classes)),
    };
    Program {
        system: model.rules(),
        fields: fields.collect(),
        feeds: feeds.collect(),
        link,
        answers,
    }
}

/// The model's own answer for a row of numbers and codes, or the score of each of its classes.
fn answers(
    learned: &Learned,
    fields: &[Field],
    row: &[f64],
) -> Result<Vec<f64>, gloaming_models::Error> {
    let column = |(field, &value): (&Field, &f64)| {
        if field.levels.is_empty() {
            return Column::numbers(&field.name, arr1(&[value]));
        }
        Column::texts(&field.name, [field.levels.get(value as usize).filter(|_| !value.is_nan())])
    };
    let predictions =
        learned.predict_inputs(&Inputs::new(fields.iter().zip(row).map(column).collect())?)?;
    Ok(predictions
        .scores
        .map_or_else(|| predictions.values.to_vec(), |scores| scores.row(0).to_vec()))
}
