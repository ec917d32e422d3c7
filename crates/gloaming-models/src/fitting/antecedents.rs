//! Learned conditions in the data's own units, on their way into a rule system.

use std::collections::hash_map::{Entry, HashMap};

use gloaming_inference::{
    Antecedent, Conclusion, Membership, Operators, Rule, RuleSystem, TNorm, Term, Variable,
};
use gloaming_kernel::Axis;
use ndarray::Array1;

use crate::Error;
use crate::fitting::network::{Consequents, Premises};
use crate::fitting::training::Training;
use crate::fitting::words;

pub(crate) struct Antecedents {
    inputs: Vec<Variable>,
    /// Each rule's position in the learner and its conditions; those of the largest share first.
    rules: Vec<(usize, Vec<(usize, usize)>)>,
    shares: Array1<f64>,
    and: TNorm,
}

impl Antecedents {
    /// From each rule's terms, numbered across all inputs. `term` gives one's input and set.
    pub(crate) fn new<I: IntoIterator<Item = usize>>(
        training: &Training,
        shares: Array1<f64>,
        and: TNorm,
        terms_of: impl Fn(usize) -> I,
        term: impl Fn(usize) -> Result<(usize, Term), Error>,
    ) -> Result<Self, Error> {
        let (mut inputs, mut placed, mut rules) = (training.variables(), HashMap::new(), vec![]);
        for rule in largest_first(shares.iter().copied()) {
            let mut when = Vec::new();
            // A lone rule has all the weight, whatever its conditions.
            for number in terms_of(rule).into_iter().filter(|_| shares.len() > 1) {
                if let Entry::Vacant(entry) = placed.entry(number) {
                    let (input, term) = term(number)?;
                    let column = training.inputs[input].0;
                    entry.insert((column, inputs[column].terms.len()));
                    inputs[column].terms.push(term);
                }
                when.push(placed[&number]);
            }
            rules.push((rule, when));
        }
        Ok(Self { inputs, rules, shares, and })
    }

    pub(crate) fn gaussian(training: &Training, premises: &Premises) -> Result<Self, Error> {
        let inputs: HashMap<_, _> =
            premises.rules.indexed_iter().map(|((_, input), &term)| (term, input)).collect();
        let term = |number: usize| {
            let (input, scaled) = (inputs[&number], premises.terms[number]);
            let axis = training.inputs[input].1;
            let set = Membership::gaussian(axis.restore(scaled.center), scaled.width * axis.unit)?;
            Ok((input, Term::new(words::name(training, input, scaled.center), set)))
        };
        let shares = premises.mean_shares(&training.tiles);
        Self::new(training, shares, TNorm::Product, |rule| premises.rules.row(rule).to_vec(), term)
    }

    /// The learner's position of each rule of the system.
    pub(crate) fn order(&self) -> Vec<usize> {
        self.rules.iter().map(|&(rule, _)| rule).collect()
    }

    /// The system whose rules conclude scaled functions for these outputs, and its rules' shares.
    pub(crate) fn into_system(
        self,
        training: &Training,
        outputs: &[(Variable, Axis, &Consequents)],
    ) -> Result<(RuleSystem, Vec<f64>), Error> {
        let shares = self.rules.iter().map(|&(rule, _)| self.shares[rule]).collect();
        let rule = |(rule, when): (usize, Vec<_>)| {
            let then = outputs.iter().enumerate().map(|(output, (_, axis, scaled))| {
                let linear =
                    training.unscaled(*axis, scaled.constants[rule], scaled.slopes_of(rule));
                Conclusion::function(output, linear)
            });
            Rule::new(Antecedent::all(when), then.collect())
        };
        let variables = outputs.iter().map(|(variable, ..)| variable.clone()).collect();
        let (rules, operators) =
            (self.rules.into_iter().map(rule), Operators::TSK.with_and(self.and));
        Ok((
            RuleSystem::with_operators(self.inputs, variables, rules.collect(), operators)?,
            shares,
        ))
    }
}

/// The positions of some shares, from the largest down.
pub(crate) fn largest_first(shares: impl Iterator<Item = f64>) -> Vec<usize> {
    // Rounded, so that equal shares keep their order in any units.
    let mut keys: Vec<_> = shares.map(|share| (-share * 1e9).round() as i64).zip(0..).collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, position)| position).collect()
}
