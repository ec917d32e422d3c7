//! A granular model in words.

use std::fmt;

use gloaming_inference::{Connective, Rule, RuleSystem, Variable, Wording, readable_within};

use super::{GranularModel, Granule};

/// An input that counts less than this share of the heaviest is left out of the printed conditions.
const SLIGHT: f64 = 0.05;

impl GranularModel {
    /// Every granule in words, in the variables' own names and units.
    pub fn wording(&self) -> Vec<Wording> {
        let target = self.target();
        let number = |value| readable_within(value, target.range[1] - target.range[0], 3);
        let word = |granule: &Granule| {
            let [left, peak, right] = granule.answer.map(number);
            let answer = match self.line() {
                Some(_) => format!("add about {peak}"),
                None => format!("{} is about {peak}", target.name),
            };
            Wording {
                conditions: self.conditions(granule),
                conclusions: vec![vec![answer, format!(" ({left} to {right})")]],
                connective: Connective::And,
                weight: 1.0,
            }
        };
        self.granules().iter().map(word).collect()
    }

    /// The linear part of an incremental model, as a rule that always fires.
    pub fn line_wording(&self) -> Option<Wording> {
        let rule = Rule::tsk([], self.line()?.clone());
        let system =
            RuleSystem::new(self.inputs().to_vec(), vec![self.target().clone()], vec![rule]);
        system.ok()?.wording().pop()
    }

    fn conditions(&self, granule: &Granule) -> Vec<String> {
        let least = SLIGHT * self.weights().iter().copied().fold(0.0, f64::max);
        let counts = |j: usize| self.weights()[j] > least && self.granules().len() > 1;
        let inputs: Vec<(usize, &Variable)> = self.inputs().iter().enumerate().collect();
        let condition = |column: &[(usize, &Variable)]| {
            // Of the indicators of a column of text, the centre is nearest to the largest.
            let &(j, input) =
                column.iter().max_by(|a, b| granule.center[a.0].total_cmp(&granule.center[b.0]))?;
            column.iter().any(|&(j, _)| counts(j)).then(|| match input.name.level {
                Some(_) => input.name.to_string(),
                None => format!("{} is {}", input.name, granule.terms[j]),
            })
        };
        inputs
            .chunk_by(|a, b| a.1.name.shares_column_with(&b.1.name))
            .filter_map(condition)
            .collect()
    }
}

impl fmt::Display for GranularModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line_wording()
            .into_iter()
            .chain(self.wording())
            .try_for_each(|rule| writeln!(f, "{rule}"))
    }
}
