//! What a designer should look at again.

use std::collections::{HashMap, HashSet};

use super::gaps::Coverage;
use crate::evaluation::plan::Output;
use crate::{
    Antecedent, Conclusion, Consequent, Defuzzifier, RuleSystem, Variable, readable_within,
};

/// Something in a system's design that is likely a mistake. Rules, variables and terms are given by
/// position, from 0.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(tag = "kind", rename_all = "snake_case")
)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Finding {
    /// The two rules have the same conditions, and say different things of this output.
    Contradiction { rules: [usize; 2], output: usize },
    /// The second rule has the conditions and the conclusions of the first.
    Repeat { rules: [usize; 2] },
    /// The rule's strength is 0 for all inputs within their ranges.
    NeverFires { rule: usize },
    /// The rule concludes nothing, or only terms that lie outside their outputs' ranges.
    NoEffect { rule: usize },
    /// No rule uses this input.
    UnusedInput { input: usize },
    /// No rule uses this term of an input.
    UnusedInputTerm { input: usize, term: usize },
    /// No rule concludes this term of an output.
    UnusedOutputTerm { output: usize, term: usize },
    /// As this input rises past its value in the row `at`, the output leaps `from` one value `to`
    /// another. It is the largest such jump that was found for this input and output.
    Jump { output: usize, input: usize, at: Vec<f64>, from: f64, to: f64 },
}

impl RuleSystem {
    /// Rules that contradict each other, repeat or never fire; terms that no rule uses; and jumps in
    /// the answer of over a fiftieth of its range. Holes are in [`gaps`](Self::gaps).
    ///
    /// Every finding is real. Jumps are sought along a sample of lines, so a small one may be missed.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = self.twins();
        if let Some(coverage) = Coverage::new(self) {
            findings.extend(
                coverage.silent_rules().into_iter().map(|rule| Finding::NeverFires { rule }),
            );
        }
        let is_void = |then: &Conclusion| match &then.consequent {
            Consequent::Set { term, hedges } => {
                let output = &self.outputs()[then.output];
                hedges.is_empty() && output.terms[*term].lies_outside(output.range)
            }
            Consequent::Linear(_) => false,
        };
        let rules =
            self.rules().iter().enumerate().filter(|(_, rule)| rule.then.iter().all(is_void));
        findings.extend(rules.map(|(rule, _)| Finding::NoEffect { rule }));
        findings.extend(self.unused());
        findings.extend(self.jumps());
        findings
    }

    /// Each rule is set against the first with its conditions that concludes about the same output.
    fn twins(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut first_of_output = HashMap::new();
        let mut first_alike = HashMap::new();
        for (index, rule) in self.rules().iter().enumerate().filter(|(_, rule)| rule.weight > 0.0) {
            let when = sorted(&rule.when);
            let mut then: Vec<_> = rule
                .then
                .iter()
                .map(|then| format!("{} {:?}", then.output, then.consequent))
                .collect();
            then.sort_unstable();
            let first = *first_alike.entry((when.clone(), then)).or_insert(index);
            if first != index {
                findings.push(Finding::Repeat { rules: [first, index] });
                continue;
            }
            for Conclusion { output, consequent, .. } in &rule.then {
                let (first, said) =
                    *first_of_output.entry((when.clone(), *output)).or_insert((index, consequent));
                // The rules of a weighted sum add up, so they cannot disagree.
                if said != consequent
                    && self.operators_of(*output).defuzzifier != Defuzzifier::WeightedSum
                {
                    findings
                        .push(Finding::Contradiction { rules: [first, index], output: *output });
                }
            }
        }
        findings
    }

    fn unused(&self) -> Vec<Finding> {
        let conditions = self.rules().iter().flat_map(|rule| &rule.when);
        let tested: HashSet<_> = conditions.map(|when| (when.input, when.term)).collect();
        let mut read: HashSet<_> = tested.iter().map(|&(input, _)| input).collect();
        let mut concluded = HashSet::new();
        for then in self.rules().iter().flat_map(|rule| &rule.then) {
            match &then.consequent {
                Consequent::Set { term, .. } => _ = concluded.insert((then.output, *term)),
                Consequent::Linear(f) => {
                    read.extend((0..f.slopes.len()).filter(|&input| f.slopes[input] != 0.0));
                }
            }
        }
        let mut findings = Vec::new();
        for (input, variable) in self.inputs().iter().enumerate() {
            if !read.contains(&input) {
                findings.push(Finding::UnusedInput { input });
                continue;
            }
            let terms = (0..variable.terms.len()).filter(|&term| !tested.contains(&(input, term)));
            findings.extend(terms.map(|term| Finding::UnusedInputTerm { input, term }));
        }
        let outputs =
            self.outputs().iter().zip(self.plan.outputs.iter().map(Output::rules)).enumerate();
        // An output with no rule at all is one gap, and not a finding for each term.
        for (output, (variable, _)) in outputs.filter(|(_, (_, rules))| !rules.is_empty()) {
            let terms =
                (0..variable.terms.len()).filter(|&term| !concluded.contains(&(output, term)));
            findings.extend(terms.map(|term| Finding::UnusedOutputTerm { output, term }));
        }
        findings
    }
}

/// With its parts in one order, so that the order of writing does not hide a twin.
fn sorted(when: &Antecedent) -> Antecedent {
    match when {
        Antecedent::Is(_) => when.clone(),
        Antecedent::Not(inner) => !sorted(inner),
        list => {
            let mut parts: Vec<_> = list.parts().iter().map(sorted).collect();
            parts.sort_unstable();
            list.connective().join(parts)
        }
    }
}

impl Finding {
    /// In the names of the system that it was found in, with rules counted from 1.
    ///
    /// # Panics
    /// It may, given another system.
    pub fn worded(&self, system: &RuleSystem) -> String {
        /// The other inputs' values are given if there are at most this many.
        const MAX_LISTED: usize = 6;
        let (inputs, outputs) = (system.inputs(), system.outputs());
        let unused = |variable: &Variable, term: usize| {
            format!("the term `{}` of `{}` is unused", variable.terms[term].name, variable.name)
        };
        let value = |variable: &Variable, x: f64| {
            let [low, high] = variable.active_range();
            readable_within(if x.abs() < 1e-6 * (high - low) { 0.0 } else { x }, high - low, 4)
        };
        match *self {
            Self::Contradiction { rules: [a, b], output } => format!(
                "rules {} and {} contradict each other: they have the same conditions, and differ on `{}`",
                a + 1,
                b + 1,
                outputs[output].name
            ),
            Self::Repeat { rules: [a, b] } => format!("rule {} repeats rule {}", b + 1, a + 1),
            Self::NeverFires { rule } => {
                format!("rule {} never fires within the inputs' ranges", rule + 1)
            }
            Self::NoEffect { rule } => format!(
                "rule {} adds nothing: it concludes no term within an output's range",
                rule + 1
            ),
            Self::UnusedInput { input } => format!("the input `{}` is unused", inputs[input].name),
            Self::UnusedInputTerm { input, term } => unused(&inputs[input], term),
            Self::UnusedOutputTerm { output, term } => unused(&outputs[output], term),
            Self::Jump { output, input, ref at, from, to } => {
                let others = inputs.iter().zip(at).enumerate().filter(|&(other, _)| other != input);
                let others: Vec<_> = others
                    .map(|(_, (other, &x))| format!("`{}` is {}", other.name, value(other, x)))
                    .collect();
                let place = if (1..=MAX_LISTED).contains(&others.len()) {
                    format!(", where {}", others.join(" and "))
                } else {
                    String::new()
                };
                let (input, x, output) = (&inputs[input], at[input], &outputs[output]);
                let [from, to] = [from, to].map(|y| value(output, y));
                format!(
                    "`{}` jumps from {from} to {to} as `{}` passes {}{place}",
                    output.name,
                    input.name,
                    value(input, x)
                )
            }
        }
    }
}
