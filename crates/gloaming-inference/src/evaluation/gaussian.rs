//! Batches of the TSK rules that are learned from data, in logarithms so that nothing underflows.

use gloaming_kernel::{Strip, Tile, blend, gaussian_shares, linear_forms, scaled_distances};
use gloaming_sets::{Defuzzifier, Shape, TNorm};

use crate::evaluation::batch::Far;
use crate::{Antecedent, Connective, RuleSystem};

/// A row further than this many widths from every rule is an extrapolation.
const FAR_WIDTHS: f64 = 20.0;

/// Rules whose strengths are products of plain Gaussians, laid out for the kernels.
pub(crate) struct GaussianRules(Vec<OutputRules>);

#[derive(Default)]
struct OutputRules {
    terms: Vec<[f64; 2]>,
    constants: Vec<f64>,
    slopes: Vec<f64>,
}

impl GaussianRules {
    /// Nothing for any other kind of system.
    pub(crate) fn new(system: &RuleSystem) -> Option<Self> {
        /// The term of an input that a rule leaves out: one of infinite width.
        const ANY: [f64; 2] = [0.0, 0.0];
        let operators = system.operators();
        let is_averaged = operators.defuzzifier == Defuzzifier::WeightedAverage;
        let has_edges = system.inputs().iter().chain(system.outputs()).any(|variable| {
            variable.clamp || variable.default.is_some() || variable.defuzzification.is_some()
        });
        if !is_averaged || operators.and != TNorm::Product || system.is_type_2() || has_edges {
            return None;
        }

        let mut outputs: Vec<_> = system.outputs().iter().map(|_| OutputRules::default()).collect();
        for rule in system.rules() {
            if rule.when.connective() != Connective::And || rule.weight != 1.0 {
                return None;
            }
            let mut terms = vec![ANY; system.inputs().len()];
            for part in rule.when.parts() {
                let Antecedent::Is(when) = part else { return None };
                let set = &system.inputs()[when.input].terms[when.term].set;
                let Shape::Gaussian { center, width } = *set.shape() else { return None };
                let is_plain = when.hedges.is_empty() && set.scale() == 1.0;
                if !is_plain || terms[when.input] != ANY {
                    return None;
                }
                terms[when.input] = [center, width.recip()];
            }
            for then in &rule.then {
                let (output, linear) = (&mut outputs[then.output], then.linear()?);
                output.terms.extend(&terms);
                output.constants.push(linear.constant);
                output.slopes.extend(&linear.slopes);
            }
        }
        Some(Self(outputs))
    }

    /// The strips that [`answer`](Self::answer) works in.
    pub(crate) fn scratch(&self) -> usize {
        2 * self.0.iter().map(|rules| rules.constants.len()).max().unwrap_or(0)
    }

    pub(crate) fn answer(
        &self,
        tile: Tile,
        answers: &mut [Strip],
        scratch: &mut [Strip],
        far: &mut Far,
    ) {
        for (rules, answer) in self.0.iter().zip(answers) {
            let count = rules.constants.len();
            let (shares, values) = scratch[..2 * count].split_at_mut(count);
            scaled_distances(tile.columns, &rules.terms, shares);
            let nearest = gaussian_shares(shares, 0.5);
            linear_forms(tile.columns, &rules.constants, &rules.slopes, values);
            *answer = blend(shares, values);
            for ((answer, far), nearest) in answer.iter_mut().zip(&mut *far).zip(nearest.iter()) {
                *answer = if count > 0 && answer.is_finite() { *answer } else { f64::NAN };
                *far |= *nearest > FAR_WIDTHS * FAR_WIDTHS;
            }
        }
    }
}
