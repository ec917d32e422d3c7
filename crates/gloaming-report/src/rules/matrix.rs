//! A rule base of two inputs as a table: one input's terms down, and the other's across.

use gloaming::inference::{Conclusion, Connective, Consequent, Rule, RuleSystem, readable_within};

use crate::document::{Body, Grid, Key, Section};

const MAX_SIDE: usize = 15;
const MAX_OUTPUTS: usize = 4;

/// One for each output, if every rule is a plain "and" of the two inputs and the rules fill half the cells.
pub(super) fn sections(system: &RuleSystem) -> Vec<Section> {
    let [down, across] = system.inputs() else { return Vec::new() };
    let is_plain = |rule: &Rule| {
        rule.when.is_flat()
            && rule.when.connective() == Connective::And
            && rule.when.iter().all(|when| when.hedges.is_empty())
            && rule.when.iter().is_sorted_by(|a, b| a.input != b.input)
            && rule.when.parts().len() <= 2
    };
    let fits = [down, across].iter().all(|input| (2..=MAX_SIDE).contains(&input.terms.len()));
    if !fits || !system.rules().iter().all(is_plain) {
        return Vec::new();
    }
    let table = |output: usize| {
        let cell = |terms: [usize; 2]| {
            let rules = system
                .rules()
                .iter()
                .filter(|rule| rule.when.iter().all(|when| when.term == terms[when.input]));
            let mut words: Vec<_> = rules
                .filter_map(|rule| Some(word(system, rule, rule.conclusion(output)?)))
                .collect();
            words.dedup();
            words.join(", ")
        };
        let rows = down.terms.iter().enumerate().map(|(row, term)| {
            [term.name.clone()]
                .into_iter()
                .chain((0..across.terms.len()).map(|column| cell([row, column])))
                .collect()
        });
        let rows: Vec<Vec<_>> = rows.collect();
        let filled = rows.iter().flat_map(|row| &row[1..]).filter(|cell| !cell.is_empty()).count();
        let corner =
            format!("{}, by {} \\ {}", system.outputs()[output].name, down.name, across.name);
        let header =
            [corner].into_iter().chain(across.terms.iter().map(|term| term.name.clone())).collect();
        let help = format!(
            "What the rules conclude, with the terms of {} down and those of {} across.",
            down.name, across.name
        );
        (2 * filled >= down.terms.len() * across.terms.len()).then(|| {
            Section::new("Rule table", help, Body::Table(Grid { header, rows, key: Key::None }))
        })
    };
    (0..system.outputs().len().min(MAX_OUTPUTS)).filter_map(table).collect()
}

/// A term, a constant, or else the number of the rule that has the function.
fn word(system: &RuleSystem, rule: &Rule, then: &Conclusion) -> String {
    let output = &system.outputs()[then.output];
    let word = match &then.consequent {
        Consequent::Set { term, hedges } => {
            let words: Vec<_> = hedges
                .iter()
                .map(|hedge| hedge.word())
                .chain([&*output.terms[*term].name])
                .collect();
            words.join(" ")
        }
        Consequent::Linear(f) if f.slopes.iter().all(|&slope| slope == 0.0) => {
            readable_within(f.constant, output.span(), 4)
        }
        _ => format!(
            "rule {}",
            system.rules().iter().take_while(|other| !std::ptr::eq(*other, rule)).count() + 1
        ),
    };
    if rule.weight == 1.0 { word } else { format!("{word} ({})", rule.weight) }
}
