use std::collections::HashSet;
use std::fmt::Debug;

use gloaming_sets::{Hedge, Membership};

use super::shapes::{self, EVERYWHERE};
use super::words;
use crate::distinct::Distinct;
use crate::formats::{Words, word_for};
use crate::number::exact;
use crate::{Conclusion, Connective, Consequent, Error, Linear, Rule, RuleSystem, Variable};

/// Labels that fuzzylite would take for nothing, a hedge or a function, and so answer wrongly.
const RESERVED: [&str; 17] = [
    "",
    "and",
    "or",
    "then",
    "not",
    "any",
    "very",
    "extremely",
    "somewhat",
    "seldom",
    "min",
    "max",
    "eq",
    "lt",
    "le",
    "gt",
    "ge",
];

/// A label, and what follows it on its line.
type Entry = (String, String);

impl RuleSystem {
    /// The text of a MATLAB `.fis` file that gives the same answers, with every digit kept.
    ///
    /// A label gets a number appended if other readers would confuse it with another, or with a word
    /// of their own.
    ///
    /// # Errors
    /// Words the first thing that the format cannot hold, such as a type-2 set or a hedge.
    pub fn to_fis(&self) -> Result<String, Error> {
        let operators = self.operators();
        let is_sugeno = operators.defuzzifier.is_weighted();
        let mut inputs: Vec<_> = self.inputs().iter().map(terms).collect::<Result<_, _>>()?;
        // A rule must have a condition, so one that has none gets this.
        if self.rules().iter().any(|rule| rule.when.is_empty()) {
            inputs[0].push(("anything".into(), shape(&EVERYWHERE.try_into()?).map_err(beyond)?));
        }
        let mut functions: Vec<_> = self.outputs().iter().map(|_| Distinct::default()).collect();
        // MATLAB's training wants all functions to be of one order.
        let conclusions = self.rules().iter().flat_map(|rule| &rule.then);
        let is_zero_order = conclusions.filter_map(Conclusion::linear).all(Linear::is_constant);
        let rules = self.rules().iter().zip(1..).map(|(rule, number)| {
            self.rule_line(rule, inputs[0].len(), is_zero_order, &mut functions)
                .map_err(|what| beyond(format!("{what}, as in rule {number}")))
        });
        let rules: Vec<_> = rules.collect::<Result<_, _>>()?;
        let outputs = if is_sugeno {
            functions.into_iter().map(|functions| functions.items).collect()
        } else {
            self.outputs().iter().map(terms).collect::<Result<Vec<_>, _>>()?
        };

        let defuzzifiers =
            if is_sugeno { words::SUGENO_DEFUZZIFIER } else { words::MAMDANI_DEFUZZIFIER };
        let mut lines = vec![
            "[System]".into(),
            format!("Name={}", quoted(if self.name().is_empty() { "fis" } else { self.name() })?),
            choice("Type", words::TYPE, is_sugeno)?,
            "Version=2.0".into(),
            format!("NumInputs={}", inputs.len()),
            format!("NumOutputs={}", outputs.len()),
            format!("NumRules={}", rules.len()),
            choice("AndMethod", words::AND, operators.and)?,
            choice("OrMethod", words::OR, operators.or)?,
            choice("ImpMethod", words::IMPLICATION, operators.implication)?,
            choice("AggMethod", words::AGGREGATION, operators.aggregation)?,
            choice("DefuzzMethod", defuzzifiers, operators.defuzzifier)?,
        ];
        lines.extend(sections("Input", self.inputs(), inputs)?);
        lines.extend(sections("Output", self.outputs(), outputs)?);
        lines.extend([String::new(), "[Rules]".into()].into_iter().chain(rules));
        Ok(lines.join("\n") + "\n")
    }

    fn rule_line(
        &self,
        rule: &Rule,
        anything: usize,
        is_zero_order: bool,
        functions: &mut [Distinct<Entry>],
    ) -> Result<String, String> {
        if !rule.when.is_flat() {
            return Err("conditions in brackets, or `and` mixed with `or`".into());
        }
        let mut left = vec![0; self.inputs().len()];
        if rule.when.is_empty() {
            left[0] = index(anything - 1, &[])?;
        }
        for when in &rule.when {
            if std::mem::replace(&mut left[when.input], index(when.term, &when.hedges)?) != 0 {
                return Err(format!("two conditions on `{}`", self.inputs()[when.input].name));
            }
        }
        let mut right = vec![0; self.outputs().len()];
        for Conclusion { output, consequent, label } in &rule.then {
            right[*output] = match consequent {
                Consequent::Set { .. } if self.operators().defuzzifier.is_weighted() => {
                    return Err("a weighted average or sum of terms".into());
                }
                Consequent::Set { term, hedges } => index(*term, hedges)?,
                Consequent::Linear(f) => {
                    let (kind, slopes) = if is_zero_order {
                        ("constant", &[][..])
                    } else {
                        ("linear", &f.slopes[..])
                    };
                    let function =
                        format!("'{kind}',{}", vector(&[slopes, &[f.constant]].concat()));
                    let label = label.clone().unwrap_or_default();
                    index(functions[*output].place((label, function)), &[])?
                }
            };
        }
        let [left, right] = [left, right]
            .map(|side| side.iter().map(isize::to_string).collect::<Vec<_>>().join(" "));
        let connective = if rule.when.connective() == Connective::And { 1 } else { 2 };
        Ok(format!("{left}, {right} ({}) : {connective}", rule.weight))
    }
}

fn beyond(what: impl Into<String>) -> Error {
    Error::Unwritable { format: ".fis", what: what.into() }
}

fn choice<T: PartialEq + Copy + Debug>(
    key: &str,
    names: Words<T>,
    meaning: T,
) -> Result<String, Error> {
    let name =
        word_for(names, meaning).ok_or_else(|| beyond(format!("{meaning:?} as its {key}")))?;
    Ok(format!("{key}='{name}'"))
}

fn index(place: usize, hedges: &[Hedge]) -> Result<isize, String> {
    hedges.iter().try_fold(place.cast_signed() + 1, |index, &hedge| match hedge {
        Hedge::Not => Ok(-index),
        _ => Err(format!("the hedge `{}`", hedge.word())),
    })
}

fn terms(variable: &Variable) -> Result<Vec<Entry>, Error> {
    let entries = variable.terms.iter().map(|term| {
        let written = match term.lower {
            Some(_) => Err("a type-2 set"),
            None => shape(&term.set),
        };
        let refusal =
            |what| beyond(format!("{what}, such as `{}` of `{}`", term.name, variable.name));
        Ok((term.name.clone(), written.map_err(refusal)?))
    });
    entries.collect()
}

fn shape(set: &Membership) -> Result<String, &'static str> {
    shapes::written(set).map(|(kind, parameters)| format!("'{kind}',{}", vector(&parameters)))
}

fn sections(
    role: &str,
    variables: &[Variable],
    entries: Vec<Vec<Entry>>,
) -> Result<Vec<String>, Error> {
    let (mut lines, mut names) = (Vec::new(), HashSet::new());
    for ((variable, entries), number) in variables.iter().zip(entries).zip(1..) {
        let Variable { name, range, .. } = variable;
        let edges = [
            (variable.clamp, "clamping to a range"),
            (variable.default.is_some(), "a default answer"),
            (variable.defuzzification.is_some(), "a defuzzifier for one output alone"),
        ];
        if let Some((_, what)) = edges.iter().find(|(is_used, _)| *is_used) {
            return Err(beyond(format!("{what}, as `{name}` has")));
        }
        if name.level.is_some() {
            return Err(beyond(format!("a column of text, such as `{}`", name.column)));
        }
        if !names.insert(name.column.trim()) {
            return Err(beyond(format!("two variables named `{name}`")));
        }
        lines.extend([
            format!("\n[{role}{number}]"),
            format!("Name={}", quoted(&name.column)?),
            format!("Range={}", vector(range)),
            format!("NumMFs={}", entries.len()),
        ]);
        let mut taken = RESERVED.map(String::from).into();
        for ((label, rest), number) in entries.into_iter().zip(1..) {
            lines
                .push(format!("MF{number}={}:{rest}", quoted(&unique(label, number, &mut taken))?));
        }
    }
    Ok(lines)
}

/// fuzzylite finds terms by the ASCII letters, digits, dots and underscores of their labels.
fn unique(mut label: String, number: usize, taken: &mut HashSet<String>) -> String {
    if label.is_empty() {
        label = format!("mf{number}");
    }
    loop {
        let key = label.replace(|c: char| !(c.is_ascii_alphanumeric() || "._".contains(c)), "");
        if taken.insert(key) {
            return label;
        }
        label = format!("{label}_{number}");
    }
}

fn quoted(name: &str) -> Result<String, Error> {
    if name.contains(|c: char| c == '\'' || c.is_control()) {
        return Err(beyond(format!(
            "an apostrophe or a control character in a name, such as {name:?}"
        )));
    }
    Ok(format!("'{name}'"))
}

/// Each number in the shortest text that reads back the same.
fn vector(numbers: &[f64]) -> String {
    format!("[{}]", numbers.iter().copied().map(exact).collect::<Vec<_>>().join(" "))
}
