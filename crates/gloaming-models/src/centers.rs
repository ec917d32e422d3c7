//! What the rules together do where each of them holds best.

use gloaming_inference::{Rule, Shape, Variable};
use ndarray::Array2;

use crate::RuleModel;

/// A slope is taken over this share of an input's range on each side.
const REACH: f64 = 0.05;
/// A learned model with more inputs has too many coefficients for a second rule.
const MAX_INPUTS: usize = crate::training::MAX_COEFFICIENTS / 2;

/// The whole model at one rule's centre. Where rules overlap, a rule's own formula also corrects its
/// neighbours, so these slopes can differ from the rule's, even in sign.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtCenter {
    /// The centres of the rule's terms, within the inputs' ranges, at its most likely levels.
    pub inputs: Vec<f64>,
    /// The prediction there.
    pub value: f64,
    /// Its slope along each input; 0 for a level or a constant input.
    pub slopes: Vec<f64>,
}

impl RuleModel {
    /// The model at each rule's centre; nothing unless it has several TSK rules with Gaussian terms.
    pub fn at_centers(&self) -> Option<Vec<AtCenter>> {
        let (system, inputs) = (self.rules(), self.rules().inputs());
        let step =
            |input: &Variable| if input.name.level.is_some() { 0.0 } else { REACH * input.span() };
        let at_center = |rule| {
            let center = center(rule, inputs)?;
            let side =
                |row: usize, j: usize| f64::from(row == 2 * j + 2) - f64::from(row == 2 * j + 1);
            let moved = |(row, j): (usize, usize)| center[j] + side(row, j) * step(&inputs[j]);
            let x = Array2::from_shape_fn((1 + 2 * inputs.len(), inputs.len()), moved);
            let y = self.predict(x.view()).ok()?.values;
            let slope = |(j, input): (usize, _)| {
                (y[2 * j + 2] - y[2 * j + 1]) / (2.0 * step(input)).max(f64::MIN_POSITIVE)
            };
            let slopes = inputs.iter().enumerate().map(slope).collect();
            Some(AtCenter { inputs: center, value: y[0], slopes })
        };
        let applies = system.is_tsk() && system.rules().len() > 1 && inputs.len() <= MAX_INPUTS;
        applies.then(|| system.rules().iter().map(at_center).collect())?
    }
}

fn center(rule: &Rule, inputs: &[Variable]) -> Option<Vec<f64>> {
    let mut point: Vec<_> =
        inputs.iter().map(|input| input.range[0].midpoint(input.range[1])).collect();
    for when in &rule.when {
        let Variable { range: [low, high], terms, .. } = &inputs[when.input];
        let Shape::Gaussian { center, .. } = *terms[when.term].set.shape() else { return None };
        point[when.input] = center.clamp(*low, *high);
    }
    let mut rest = &mut point[..];
    for column in inputs.chunk_by(|a, b| a.name.shares_column_with(&b.name)) {
        let own = rest.split_off_mut(..column.len())?;
        if column[0].name.level.is_some() {
            let likeliest = gloaming_cluster::strongest(ndarray::aview1(own));
            own.iter_mut().enumerate().for_each(|(level, x)| *x = f64::from(level == likeliest));
        }
    }
    Some(point)
}
