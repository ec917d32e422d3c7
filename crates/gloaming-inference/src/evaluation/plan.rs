//! A system laid out once for evaluation.

use gloaming_sets::internal::{ClosedForm, Real};
use gloaming_sets::{Aggregation, Defuzzifier, Hedge, Hedged, Implication, Universe};

use crate::distinct::Distinct;
use crate::evaluation::firing::Premises;
use crate::evaluation::matlab::Grid;
use crate::system::Parts;
use crate::variable::Bound;
use crate::{Consequent, Error, Linear, Operators, Variable};

#[derive(Debug)]
pub(crate) struct Plan {
    pub operators: Operators,
    pub upper: Premises,
    /// In a type-2 system.
    pub lower: Option<Premises>,
    pub outputs: Vec<Output>,
    /// For each output, whether faint strengths are taken again in logarithms.
    pub rescales: Vec<bool>,
}

#[derive(Debug)]
pub(crate) enum Output {
    Weighted(Weighted),
    Joined(Box<Joined>),
}

/// An output that weighs a value from each rule.
#[derive(Debug)]
pub(crate) struct Weighted {
    /// A constant has no slopes here.
    pub rules: Vec<(usize, Linear)>,
    pub averaged: bool,
}

/// An output that joins a set from each rule.
#[derive(Debug)]
pub(crate) struct Joined {
    /// Each rule, and its set in the universes.
    pub rules: Vec<(usize, usize)>,
    pub sets: usize,
    pub upper: Universe,
    pub lower: Option<Universe>,
    pub closed_form: Option<ClosedForm>,
    pub grid: Grid,
    /// Of each set, where they are scaled and summed.
    pub areas: Option<Vec<f64>>,
    pub operators: Operators,
}

impl Plan {
    pub(crate) fn new(parts: &Parts) -> Result<Self, Error> {
        let (operators, is_type_2) = (parts.operators(), parts.is_type_2());
        let mut consequents = vec![Vec::new(); parts.outputs.len()];
        for (index, rule) in parts.rules.iter().enumerate() {
            rule.then
                .iter()
                .for_each(|then| consequents[then.output].push((index, &then.consequent)));
        }
        let outputs = parts.outputs.iter().zip(consequents).map(|(variable, consequents)| {
            let operators = variable.operators(operators);
            let output = if operators.defuzzifier.is_weighted() {
                Weighted::new(variable, &consequents, operators).map(Output::Weighted)
            } else {
                Joined::new(variable, &consequents, operators, is_type_2)
                    .map(Box::new)
                    .map(Output::Joined)
            };
            output.map_err(|cause| Error::Terms { variable: variable.name.to_string(), cause })
        });
        let premises = |bound| Premises::new(&parts.inputs, &parts.rules, operators, bound);
        let upper = premises(Bound::Upper);
        let has_logs = upper.has_logs();
        let rescales = |output: &Variable| has_logs && output.operators(operators).ignores_scale();
        Ok(Self {
            operators,
            upper,
            lower: is_type_2.then(|| premises(Bound::Lower)),
            outputs: outputs.collect::<Result<_, _>>()?,
            rescales: parts.outputs.iter().map(rescales).collect(),
        })
    }

    /// How many numbers the evaluation of a row works in.
    pub(crate) fn scratch(&self) -> usize {
        let outputs = self.outputs.iter().map(|output| match output {
            Output::Weighted(weighted) => weighted.rules.len(),
            Output::Joined(joined) => {
                2 * joined.sets + joined.closed_form.as_ref().map_or(0, ClosedForm::scratch)
            }
        });
        outputs.fold(self.upper.slots(), usize::max)
    }
}

impl Output {
    /// The rules that bear on it.
    pub(crate) fn rules(&self) -> Vec<usize> {
        match self {
            Self::Weighted(weighted) => weighted.rules.iter().map(|&(rule, _)| rule).collect(),
            Self::Joined(joined) => joined.rules.iter().map(|&(rule, _)| rule).collect(),
        }
    }

    /// The greatest strength of those rules.
    #[inline(always)]
    pub(crate) fn strongest<T: Real>(&self, strengths: &[T], zero: T) -> T {
        let mut top = zero;
        match self {
            Self::Weighted(weighted) => {
                for (rule, _) in &weighted.rules {
                    top = top.max(strengths[*rule]);
                }
            }
            Self::Joined(joined) => {
                for (rule, _) in &joined.rules {
                    top = top.max(strengths[*rule]);
                }
            }
        }
        top
    }
}

impl Weighted {
    fn new(
        variable: &Variable,
        consequents: &[(usize, &Consequent)],
        operators: Operators,
    ) -> Result<Self, gloaming_sets::Error> {
        let (sets, uses) = distinct_sets(consequents);
        let universe = universe(variable, &sets, operators, Bound::Upper)?;
        let mut union = universe.union(1);
        let centroids = (0..sets.len()).map(|set| {
            union.set([(set, 1.0)]);
            union.defuzzify(Defuzzifier::Centroid)
        });
        let centroids: Vec<_> = centroids.collect();

        let constant = |constant| Linear { constant, slopes: Vec::new() };
        let of_sets =
            uses.iter().filter_map(|&(rule, set)| Some((rule, constant(centroids[set]?))));
        let of_functions = consequents.iter().filter_map(|&(rule, consequent)| match consequent {
            Consequent::Linear(f) if f.is_constant() => Some((rule, constant(f.constant))),
            Consequent::Linear(f) => Some((rule, f.clone())),
            Consequent::Set { .. } => None,
        });
        let averaged = operators.defuzzifier == Defuzzifier::WeightedAverage;
        Ok(Self { rules: of_functions.chain(of_sets).collect(), averaged })
    }

    /// NaN if no rule fires.
    #[inline(always)]
    pub(crate) fn answer<T: Real>(&self, x: &[T], strengths: &[T]) -> T {
        let zero = x[0].filled(0.0);
        let mut total = zero;
        for (rule, _) in &self.rules {
            total = total + strengths[*rule];
        }
        // Strengths become shares first, since a weak one times a small value could underflow.
        let scale = if self.averaged { zero.filled(1.0) / total } else { zero.filled(1.0) };
        let mut sum = zero;
        for (rule, function) in &self.rules {
            sum = sum + strengths[*rule] * scale * function.at(x);
        }
        total.if_at_most(zero, zero.filled(f64::NAN), sum)
    }

    /// The middle of the type-reduced interval, by Karnik and Mendel's iteration across rows unless
    /// `reducer` is Nie and Tan's. NaN if no rule fires, or if a value is not finite.
    #[cfg(feature = "batch")]
    #[inline(always)]
    pub(crate) fn reduced<T: Real>(
        &self,
        reducer: crate::TypeReducer,
        x: &[T],
        [lower, upper]: [&[T]; 2],
        values: &mut [T],
    ) -> T {
        let zero = x[0].filled(0.0);
        let [mut moment, mut total] = [zero; 2];
        for ((rule, function), value) in self.rules.iter().zip(&mut *values) {
            *value = function.at(x);
            let weight = lower[*rule].min(upper[*rule]) + upper[*rule];
            (moment, total) = (moment + *value * weight, total + weight);
        }
        let [mut left, mut right] = [moment / total; 2];
        // Each end moves outwards, giving upper weights to the values beyond it, until it stays put.
        let mut is_moving = reducer != crate::TypeReducer::NieTan;
        while is_moving {
            let [mut left_moment, mut left_total, mut right_moment, mut right_total] = [zero; 4];
            for ((rule, _), &value) in self.rules.iter().zip(&*values) {
                let (least, most) = (lower[*rule].min(upper[*rule]), upper[*rule]);
                let weight = left.if_at_most(value, least, most);
                (left_moment, left_total) =
                    (left_moment + (value - left) * weight, left_total + weight);
                let weight = value.if_at_most(right, least, most);
                (right_moment, right_total) =
                    (right_moment + (value - right) * weight, right_total + weight);
            }
            let next = [left + left_moment / left_total, right + right_moment / right_total];
            let next = [
                next[0].if_at_most(left, next[0], left),
                right.if_at_most(next[1], next[1], right),
            ];
            let change = (left - next[0]) + (next[1] - right);
            is_moving = change.if_at_most(zero.filled(f64::MAX), change, zero).largest() > 0.0;
            [left, right] = next;
        }
        (left + right) * 0.5
    }
}

impl Joined {
    fn new(
        variable: &Variable,
        consequents: &[(usize, &Consequent)],
        operators: Operators,
        is_type_2: bool,
    ) -> Result<Self, gloaming_sets::Error> {
        let (sets, rules) = distinct_sets(consequents);
        let upper = universe(variable, &sets, operators, Bound::Upper)?;
        let lower = is_type_2.then(|| universe(variable, &sets, operators, Bound::Lower));
        let lower = lower.transpose()?;
        let is_summed = operators.implication == Implication::Product
            && operators.aggregation == Aggregation::Sum
            && operators.defuzzifier == Defuzzifier::Centroid
            && upper.spikes().is_empty();
        Ok(Self {
            rules,
            sets: sets.len(),
            closed_form: match &lower {
                Some(lower) => ClosedForm::of_type_2([lower, &upper], operators.type_reducer),
                None => ClosedForm::new(&upper, operators.defuzzifier),
            },
            grid: Grid::new(variable.range, upper.sets()),
            areas: is_summed.then(|| upper.areas()),
            operators,
            upper,
            lower,
        })
    }

    /// The ends of the answer in closed form, from the lower and upper strength of each rule; NaN
    /// where the formula does not settle them.
    #[inline(always)]
    pub(crate) fn ends<T: Real>(
        &self,
        formula: &ClosedForm,
        [lower, upper]: [&[T]; 2],
        scratch: &mut [T],
    ) -> [T; 2] {
        let (least, scratch) = scratch.split_at_mut(self.sets);
        let (most, scratch) = scratch.split_at_mut(self.sets);
        self.by_set(upper, most);
        if !lower.is_empty() {
            self.by_set(lower, least);
        }
        formula.ends([least, most], scratch)
    }

    #[inline(always)]
    fn by_set<T: Real>(&self, strengths: &[T], by_set: &mut [T]) {
        by_set.fill(strengths[0].filled(0.0));
        for &(rule, set) in &self.rules {
            by_set[set] = self.operators.aggregation.at(by_set[set], strengths[rule]);
        }
    }

    /// What a union is set to.
    pub(crate) fn conclusions(&self, strengths: &[f64]) -> impl Iterator<Item = (usize, f64)> {
        self.rules.iter().map(|&(rule, set)| (set, strengths[rule]))
    }
}

/// A term and its hedges.
type Set<'a> = (usize, &'a [Hedge]);

/// The different sets that are concluded, and which of them each rule concludes.
fn distinct_sets<'a>(
    consequents: &[(usize, &'a Consequent)],
) -> (Vec<Set<'a>>, Vec<(usize, usize)>) {
    let mut sets = Distinct::default();
    let uses = consequents.iter().filter_map(|&(rule, consequent)| match consequent {
        Consequent::Set { term, hedges } => Some((rule, sets.place((*term, hedges.as_slice())))),
        Consequent::Linear(_) => None,
    });
    let uses = uses.collect();
    (sets.items, uses)
}

fn universe(
    variable: &Variable,
    sets: &[Set],
    operators: Operators,
    bound: Bound,
) -> Result<Universe, gloaming_sets::Error> {
    let sets = sets.iter().map(|&(term, hedges)| variable.terms[term].hedged(hedges, bound));
    let sets: Vec<Hedged> = sets.collect();
    Universe::new(variable.range, sets, operators.implication, operators.aggregation)
}
