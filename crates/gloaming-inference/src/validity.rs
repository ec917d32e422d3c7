//! What makes the parts of a rule system fit together.

use std::collections::HashSet;

use gloaming_kernel::check;
use gloaming_sets::{Defuzzifier, IntervalSet};

use crate::system::Parts;
use crate::{Conclusion, Consequent, Error, Linear, MAX_NESTING, Rule, Variable};

pub(crate) fn check(parts: &Parts) -> Result<(), Error> {
    check::at_least_one("the number of inputs", parts.inputs.len())?;
    check::at_least_one("the number of outputs", parts.outputs.len())?;
    parts.inputs.iter().chain(&parts.outputs).try_for_each(check_variable)?;
    let is_misplaced =
        |input: &&Variable| input.default.is_some() || input.defuzzification.is_some();
    if let Some(input) = parts.inputs.iter().find(is_misplaced) {
        return Err(Error::NotAnOutput { variable: input.name.to_string() });
    }
    let operators = parts.operators();
    let is_type_2 = parts.is_type_2();
    for (rule, number) in parts.rules.iter().zip(1..) {
        if !rule.when.nests_within(MAX_NESTING) {
            return Err(Error::Nesting { rule: number });
        }
        check_references(number, rule, parts)?;
        check_numbers(rule, parts.inputs.len())
            .map_err(|cause| Error::Rule { rule: number, cause })?;
        for then in &rule.then {
            let defuzzifier = parts.outputs[then.output].operators(operators).defuzzifier;
            let (suits, suits_type_2) = match then.consequent {
                Consequent::Linear(_) => (defuzzifier.is_weighted(), Defuzzifier::WeightedAverage),
                Consequent::Set { .. } => (true, Defuzzifier::Centroid),
            };
            if !suits {
                return Err(Error::FunctionInMamdani { rule: number });
            }
            if defuzzifier != suits_type_2 && is_type_2 {
                return Err(Error::Type2Defuzzifier);
            }
        }
    }
    Ok(())
}

pub(crate) fn check_variable(variable: &Variable) -> Result<(), Error> {
    let [low, high] = variable.range;
    if !(low <= high && check::is_usable(low) && check::is_usable(high)) {
        return Err(Error::Range { variable: variable.name.to_string(), low, high });
    }
    variable.default.map(|default| check::finite("a default", default)).transpose()?;
    for term in &variable.terms {
        if let Some(lower) = &term.lower {
            IntervalSet::new(lower.clone(), term.set.clone())
                .map_err(|cause| Error::Terms { variable: variable.name.to_string(), cause })?;
        }
    }
    Ok(())
}

fn check_references(number: usize, rule: &Rule, parts: &Parts) -> Result<(), Error> {
    let exists = |what, index, count| {
        if index < count {
            Ok(())
        } else {
            Err(Error::Reference { rule: number, what, index, count })
        }
    };
    for when in &rule.when {
        exists("input", when.input, parts.inputs.len())?;
        exists("term", when.term, parts.inputs[when.input].terms.len())?;
    }
    let mut concluded = HashSet::new();
    for then in &rule.then {
        exists("output", then.output, parts.outputs.len())?;
        let output = &parts.outputs[then.output];
        if let Consequent::Set { term, .. } = then.consequent {
            exists("term", term, output.terms.len())?;
        }
        if !concluded.insert(then.output) {
            return Err(Error::Repeated { rule: number, variable: output.name.to_string() });
        }
    }
    Ok(())
}

fn check_numbers(rule: &Rule, inputs: usize) -> Result<(), gloaming_kernel::Error> {
    check_weight(rule.weight)?;
    rule.then.iter().filter_map(Conclusion::linear).try_for_each(|f| check_linear(f, inputs))
}

pub(crate) fn check_weight(weight: f64) -> Result<f64, gloaming_kernel::Error> {
    check::parameter("a weight", weight, "from 0 to 1", (0.0..=1.0).contains(&weight))
}

pub(crate) fn check_linear(linear: &Linear, inputs: usize) -> Result<(), gloaming_kernel::Error> {
    check::count("slopes", inputs, linear.slopes.len())?;
    check::finite("the constant", linear.constant)?;
    linear.slopes.iter().try_for_each(|&slope| check::finite("a slope", slope).map(drop))
}
