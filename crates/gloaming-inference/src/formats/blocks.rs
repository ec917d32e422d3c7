//! What FLL and FCL share: variables, and blocks of rules that each bring their own operators.

use std::collections::{HashMap, HashSet};

use gloaming_sets::{Aggregation, Defuzzifier, Implication, TConorm, TNorm};

use super::text::{Cursor, Dialect, Function, Parsed, Vocabulary};
use super::{FileNotice, check_coefficients, shapes};
use crate::system::Parts;
use crate::validity::check_variable;
use crate::{Antecedent, Consequent, Error, Linear, Operators, Rule, RuleSystem, Variable};

/// A variable as a file declares it.
pub(super) struct Declared<'a> {
    /// At its name.
    pub place: Cursor<'a>,
    pub variable: Variable,
    pub has_range: bool,
    /// An output has these or terms.
    pub functions: Vec<Function>,
    pub implication: Option<Implication>,
    pub aggregation: Option<Aggregation>,
    pub defuzzifier: Option<Defuzzifier>,
}

/// The operators of a block of rules, as far as it gives them.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    pub and: Option<TNorm>,
    pub or: Option<TConorm>,
    pub implication: Option<Implication>,
    pub aggregation: Option<Aggregation>,
}

/// A system in the making.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub name: String,
    pub inputs: Vec<Declared<'a>>,
    pub outputs: Vec<Declared<'a>>,
    pub rules: Vec<Rule>,
    pub and: Option<TNorm>,
    pub or: Option<TConorm>,
    pub notices: Vec<FileNotice>,
    /// The functions that rules have concluded so far.
    copies: usize,
}

impl<'a> Declared<'a> {
    pub(super) fn new(name: &str, place: Cursor<'a>) -> Self {
        Self {
            place,
            variable: Variable::new(name, 0.0, 1.0),
            has_range: false,
            functions: Vec::new(),
            implication: None,
            aggregation: None,
            defuzzifier: None,
        }
    }

    pub(super) fn set_range(&mut self, range: [f64; 2], place: Cursor) -> Result<(), Error> {
        self.variable.range = range;
        self.has_range = true;
        check_variable(&self.variable).map_err(|cause| place.error(cause))
    }

    pub(super) fn is_weighted(&self) -> bool {
        self.defuzzifier.is_some_and(Defuzzifier::is_weighted)
    }

    /// Widens the range, or makes one, to hold its terms and the values of its functions.
    pub(super) fn cover(&mut self, inputs: &[Declared]) {
        let extremes = |f: &Linear| {
            let end = |pick: fn(f64, f64) -> f64| {
                let parts = f.slopes.iter().zip(inputs).map(|(slope, input)| {
                    let [low, high] = input.variable.range;
                    pick(slope * low, slope * high)
                });
                f.constant + parts.sum::<f64>()
            };
            [end(f64::min), end(f64::max)]
        };
        let given = self.has_range.then_some(self.variable.range).into_iter().flatten();
        let values = self.functions.iter().flat_map(|(_, f)| extremes(f));
        let ends = shapes::reach(&self.variable.terms).chain(values).chain(given);
        let range = ends.map(|x| [x, x]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        self.variable.range = range.unwrap_or(self.variable.range);
    }

    fn operators(&self, shared: Operators) -> Operators {
        let usual = if self.is_weighted() { Operators::TSK } else { Operators::MAMDANI };
        let given = (!self.is_weighted()).then_some(self);
        Operators {
            implication: given.and_then(|output| output.implication).unwrap_or(usual.implication),
            aggregation: given.and_then(|output| output.aggregation).unwrap_or(usual.aggregation),
            defuzzifier: self.defuzzifier.unwrap_or(usual.defuzzifier),
            ..shared
        }
    }
}

impl Draft<'_> {
    /// fuzzylite takes a name to mean the first term that has it, so later ones get other names.
    pub(super) fn rename_twin_terms(&mut self) {
        for declared in self.inputs.iter_mut().chain(&mut self.outputs) {
            let terms = declared.variable.terms.iter_mut().map(|term| &mut term.name);
            let mut names = HashSet::new();
            let mut twin = None;
            for (name, number) in
                terms.chain(declared.functions.iter_mut().map(|(label, _)| label)).zip(1..)
            {
                if !names.insert(name.clone()) {
                    twin.get_or_insert_with(|| name.clone());
                    *name = format!("{name} ({number})");
                }
            }
            let variable = declared.variable.name.to_string();
            self.notices.extend(twin.map(|term| FileNotice::TwinTerms { variable, term }));
        }
    }

    /// Closes the list of variables, and gives the names that rules may use.
    pub(super) fn vocabulary(&mut self, dialect: Dialect) -> Result<Vocabulary, Error> {
        for side in [&self.inputs, &self.outputs] {
            let mut names = HashSet::new();
            if let Some(twin) = side.iter().find(|side| !names.insert(&side.variable.name)) {
                return Err(twin.place.error("an earlier variable has this name"));
            }
        }
        self.inputs.iter_mut().filter(|input| !input.has_range).for_each(|input| input.cover(&[]));
        for output in self.outputs.iter_mut().filter(|output| !output.has_range) {
            output.cover(&self.inputs);
        }
        let functions = self
            .outputs
            .iter()
            .map(|output| output.is_weighted().then(|| output.functions.clone()));
        let [inputs, outputs] = [&self.inputs, &self.outputs].map(|side| variables(side));
        Ok(Vocabulary::new(&inputs, &outputs, functions.collect(), dialect))
    }

    /// Takes a rule, which starts at `place`, and those operators of its block that it uses.
    pub(super) fn add(&mut self, parsed: Parsed, block: Block, place: Cursor) -> Result<(), Error> {
        let Parsed { rule, uses_and, uses_or, .. } = parsed;
        if uses_and {
            agree(&mut self.and, block.and, "conjunction", place)?;
        }
        if uses_or {
            agree(&mut self.or, block.or, "disjunction", place)?;
        }
        for then in &rule.then {
            let output = &mut self.outputs[then.output];
            if output.is_weighted() {
                self.copies += 1;
            } else {
                agree(&mut output.implication, block.implication, "implication", place)?;
            }
            if block.aggregation.is_some() {
                agree(&mut output.aggregation, block.aggregation, "accumulation", place)?;
            }
        }
        check_coefficients(self.copies, self.inputs.len()).map_err(|cause| place.error(cause))?;
        self.rules.push(rule);
        Ok(())
    }

    /// The first output's way of making its answer is the system's, and the others have their own
    /// where they differ.
    pub(super) fn finish(self, start: Cursor) -> Result<(RuleSystem, Vec<FileNotice>), Error> {
        let is_weighted = self.outputs.first().is_some_and(Declared::is_weighted);
        let usual = if is_weighted { Operators::TSK } else { Operators::MAMDANI };
        let shared =
            usual.with_and(self.and.unwrap_or(usual.and)).with_or(self.or.unwrap_or(usual.or));
        let shared = self.outputs.first().map_or(shared, |first| first.operators(shared));
        let outputs = self.outputs.iter().map(|output| match output.operators(shared) {
            same if same == shared => output.variable.clone(),
            other => output.variable.clone().defuzzified_as(other),
        });
        let parts = Parts {
            name: self.name,
            inputs: variables(&self.inputs),
            outputs: outputs.collect(),
            rules: self.rules,
            operators: Some(shared),
        };
        let system = RuleSystem::try_from(parts).map_err(|cause| start.error(cause))?;
        let mut notices = self.notices;
        notices.extend(FileNotice::of_outputs(system.outputs()));
        Ok((system, notices))
    }
}

fn variables(side: &[Declared]) -> Vec<Variable> {
    side.iter().map(|declared| declared.variable.clone()).collect()
}

/// Keeps an operator that a rule needs, unless earlier rules gave it another meaning.
pub(super) fn agree<T: Copy + PartialEq>(
    kept: &mut Option<T>,
    given: Option<T>,
    what: &str,
    place: Cursor,
) -> Result<(), Error> {
    let Some(given) = given else {
        return Err(place.error(format!("this rule needs its block to give the `{what}`")));
    };
    if *kept.get_or_insert(given) != given {
        return Err(place.error(format!(
            "this rule's {what} differs from that of earlier rules, which is not supported"
        )));
    }
    Ok(())
}

/// Joins with "or" the rules that conclude one thing of a `pooled` output. If "or" is the maximum,
/// a weighted average then counts each conclusion once, at its greatest strength.
///
/// Nothing if two such rules differ in weight.
pub(super) fn pooled(rules: &[Rule], is_pooled: impl Fn(usize) -> bool) -> Option<Vec<Rule>> {
    let mut joined = Vec::<(Vec<Antecedent>, Rule)>::new();
    let mut places = HashMap::new();
    for rule in rules {
        let (shared, rest): (Vec<_>, Vec<_>) =
            rule.then.iter().cloned().partition(|then| is_pooled(then.output));
        if !rest.is_empty() {
            joined.push((
                vec![rule.when.clone()],
                Rule::new(Antecedent::ALWAYS, rest).weighted(rule.weight),
            ));
        }
        for then in shared {
            let term = if let Consequent::Set { term, .. } = then.consequent { term } else { 0 };
            let place =
                *places.entry((then.output, term, then.label.clone())).or_insert(joined.len());
            if place == joined.len() {
                joined.push((
                    Vec::new(),
                    Rule::new(Antecedent::ALWAYS, vec![then]).weighted(rule.weight),
                ));
            }
            if joined[place].1.weight != rule.weight {
                return None;
            }
            joined[place].0.push(rule.when.clone());
        }
    }
    Some(
        joined
            .into_iter()
            .map(|(parts, rule)| Rule { when: Antecedent::any(parts), ..rule })
            .collect(),
    )
}
