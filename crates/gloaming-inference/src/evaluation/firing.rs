//! From inputs to the strengths of rules.

use gloaming_sets::internal::Real;
use gloaming_sets::{Hedged, TConorm, TNorm};

use crate::distinct::Distinct;
use crate::variable::Bound;
use crate::{Antecedent, Condition, Connective, Operators, Rule, Variable};

/// The "if" parts of all rules, with each different condition evaluated once.
///
/// Each condition has a slot for its degree, and after them each bracket has one. A rule is then a
/// flat list of slots, however deeply it nests.
#[derive(Debug)]
pub(crate) struct Premises {
    /// Each with its input.
    pub conditions: Vec<(usize, Hedged)>,
    /// The inner before the outer.
    pub brackets: Vec<Bracket>,
    pub rules: Vec<Premise>,
    and: TNorm,
    or: TConorm,
}

#[derive(Debug)]
pub(crate) struct Premise {
    pub list: List,
    pub weight: f64,
}

#[derive(Debug)]
pub(crate) struct Bracket {
    pub list: List,
    is_negated: bool,
}

#[derive(Debug)]
pub(crate) struct List {
    pub slots: Vec<usize>,
    pub connective: Connective,
}

#[derive(Default)]
struct Layout<'a> {
    conditions: Distinct<(&'a Condition, Bound)>,
    brackets: Vec<Bracket>,
}

impl<'a> Layout<'a> {
    /// The upper degree of "not a" comes from the lower degree of "a".
    fn place_conditions(&mut self, antecedent: &'a Antecedent, bound: Bound) {
        match antecedent {
            Antecedent::Is(condition) => _ = self.conditions.place((condition, bound)),
            Antecedent::Not(inner) => self.place_conditions(inner, bound.other()),
            list => list.parts().iter().for_each(|part| self.place_conditions(part, bound)),
        }
    }

    fn list(&mut self, antecedent: &'a Antecedent, bound: Bound) -> List {
        let slots = antecedent.parts().iter().map(|part| self.slot(part, bound)).collect();
        List { slots, connective: antecedent.connective() }
    }

    fn slot(&mut self, antecedent: &'a Antecedent, bound: Bound) -> usize {
        let bracket = match antecedent {
            Antecedent::Is(condition) => return self.conditions.place((condition, bound)),
            Antecedent::Not(inner) => {
                Bracket { list: self.list(inner, bound.other()), is_negated: true }
            }
            list => Bracket { list: self.list(list, bound), is_negated: false },
        };
        self.brackets.push(bracket);
        self.conditions.items.len() + self.brackets.len() - 1
    }
}

impl Premises {
    pub(crate) fn new(
        inputs: &[Variable],
        rules: &[Rule],
        operators: Operators,
        bound: Bound,
    ) -> Self {
        let mut layout = Layout::default();
        rules.iter().for_each(|rule| layout.place_conditions(&rule.when, bound));
        let rules = rules
            .iter()
            .map(|rule| Premise { list: layout.list(&rule.when, bound), weight: rule.weight });
        let rules = rules.collect();
        let hedged = |(Condition { input, term, hedges }, bound): (&Condition, Bound)| {
            (*input, inputs[*input].terms[*term].hedged(hedges, bound))
        };
        let conditions = layout.conditions.items.into_iter().map(hedged).collect();
        Self { conditions, brackets: layout.brackets, rules, and: operators.and, or: operators.or }
    }

    /// How many degrees [`fire`](Self::fire) works in.
    pub(crate) fn slots(&self) -> usize {
        self.conditions.len() + self.brackets.len()
    }

    /// Fills a degree for each slot and a strength for each rule.
    #[inline(always)]
    pub(crate) fn fire<T: Real>(&self, x: &[T], degrees: &mut [T], strengths: &mut [T]) {
        let one = x[0].filled(1.0);
        for ((input, set), degree) in self.conditions.iter().zip(&mut *degrees) {
            *degree = set.at(x[*input]);
        }
        for (bracket, slot) in self.brackets.iter().zip(self.conditions.len()..) {
            let degree = self.join(&bracket.list, self.and, one, degrees);
            degrees[slot] = if bracket.is_negated { degree.complement() } else { degree };
        }
        // The common norms get loops of their own, with no choice to make inside.
        match self.and {
            TNorm::Minimum => self.join_rules(TNorm::Minimum, one, degrees, strengths),
            TNorm::Product => self.join_rules(TNorm::Product, one, degrees, strengths),
            and => self.join_rules(and, one, degrees, strengths),
        }
    }

    #[inline(always)]
    fn join_rules<T: Real>(&self, and: TNorm, one: T, degrees: &[T], strengths: &mut [T]) {
        for (rule, strength) in self.rules.iter().zip(strengths) {
            *strength = self.join(&rule.list, and, one, degrees) * rule.weight;
        }
    }

    #[inline(always)]
    fn join<T: Real>(&self, list: &List, and: TNorm, one: T, degrees: &[T]) -> T {
        let mut joined = one;
        if list.connective == Connective::And {
            for &slot in &list.slots {
                joined = and.at(joined, degrees[slot]);
            }
        } else {
            joined = one.filled(0.0);
            for &slot in &list.slots {
                joined = self.or.at(joined, degrees[slot]);
            }
        }
        joined
    }

    /// Whether [`fire_in_logs`](Self::fire_in_logs) can tell apart strengths that underflow.
    pub(crate) fn has_logs(&self) -> bool {
        matches!(self.and, TNorm::Minimum | TNorm::Product)
            && self.conditions.iter().any(|(_, hedged)| hedged.set.shape().has_tails())
    }

    /// As [`fire`](Self::fire), in natural logarithms.
    pub(crate) fn fire_in_logs(&self, x: &[f64], degrees: &mut [f64], strengths: &mut [f64]) {
        for ((input, set), degree) in self.conditions.iter().zip(&mut *degrees) {
            *degree = set.ln_degree(x[*input]);
        }
        for (bracket, slot) in self.brackets.iter().zip(self.conditions.len()..) {
            let log = self.join_logs(&bracket.list, degrees);
            degrees[slot] = if bracket.is_negated { (-log.exp_m1()).ln() } else { log };
        }
        for (rule, strength) in self.rules.iter().zip(strengths) {
            *strength = self.join_logs(&rule.list, degrees) + rule.weight.ln();
        }
    }

    fn join_logs(&self, list: &List, degrees: &[f64]) -> f64 {
        /// Of degrees whose logarithms are below this, "or" is the sum or the largest.
        const TINY: f64 = -40.0;
        let logs = list.slots.iter().map(|&slot| degrees[slot]);
        let top = logs.clone().fold(f64::NEG_INFINITY, f64::max);
        match (list.connective, self.and, self.or) {
            (Connective::And, TNorm::Minimum, _) => logs.fold(0.0, f64::min),
            (Connective::And, ..) => logs.sum(),
            (Connective::Or, _, or) if top > TINY => {
                logs.fold(0.0, |joined, log| or.apply(joined, log.exp())).ln()
            }
            (Connective::Or, _, TConorm::Maximum | TConorm::Nilpotent) => top,
            (Connective::Or, ..) if top == f64::NEG_INFINITY => top,
            (Connective::Or, ..) => top + logs.map(|log| (log - top).exp()).sum::<f64>().ln(),
        }
    }
}
