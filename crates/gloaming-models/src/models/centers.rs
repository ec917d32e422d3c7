//! What blended rules together do where each of them holds best.
//!
//! A rule's own formula also corrects its neighbours, so it need not hold anywhere. The model's answer and
//! slopes at the rule's centre do.

use gloaming_cluster::strongest;
use gloaming_inference::{Rule, RuleSystem, Shape, Variable, Wording, readable, readable_within};
use ndarray::{Array2, aview1};

use crate::fitting::training::MAX_COEFFICIENTS;
use crate::{Classifier, RuleModel};

/// A slope is taken over this share of an input's range on each side.
const REACH: f64 = 1e-4;
/// A rule in words gives at most this many slopes, and none that moves the answer over its input's range
/// by less than this share of the target's.
const PRINTED_SLOPES: usize = 3;
const SLIGHT: f64 = 0.01;
/// The points along an input among which a term without a centre is placed.
const STEPS: u8 = 64;

/// The whole model at one rule's centre.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtCenter {
    /// The centres of the rule's terms, within the inputs' ranges, at its most likely levels.
    pub inputs: Vec<f64>,
    /// The class that a classifier gives there; otherwise 0.
    pub class: usize,
    /// The prediction there, or that class's score.
    pub value: f64,
    /// Its slope along each input; 0 for a level or a constant input.
    pub slopes: Vec<f64>,
}

impl RuleModel {
    /// The model at each rule's centre; nothing unless it blends several TSK rules.
    pub fn at_centers(&self) -> Option<Vec<AtCenter>> {
        at_centers(self.rules()).filter(|all| all.len() > 1)
    }

    /// Each rule in words. One of several TSK rules is given by where it applies, the model's answer at
    /// its centre, and the model's strongest slopes there.
    pub fn wording(&self) -> Vec<Wording> {
        let (system, target) = (self.rules(), &self.rules().outputs()[0]);
        let mut wording = system.wording();
        for (rule, at) in wording.iter_mut().zip(self.at_centers().unwrap_or_default()) {
            let answer =
                format!("{} is about {}", target.name, readable_within(at.value, target.span(), 3));
            let effect = |&input: &usize| (at.slopes[input] * system.inputs()[input].span()).abs();
            let mut inputs: Vec<_> = (0..at.slopes.len()).collect();
            inputs.retain(|input| effect(input) > SLIGHT * target.span());
            inputs.sort_by(|a, b| effect(b).total_cmp(&effect(a)));
            let slope = |&input: &usize| {
                let sign = if at.slopes[input] < 0.0 { "" } else { "+" };
                format!(
                    ", {sign}{} per {}",
                    readable(at.slopes[input], 3),
                    system.inputs()[input].name
                )
            };
            let slopes = inputs.iter().take(PRINTED_SLOPES).map(slope);
            rule.conclusions = vec![[answer].into_iter().chain(slopes).collect()];
        }
        wording
    }
}

impl Classifier {
    /// The model at each rule's centre.
    pub fn at_centers(&self) -> Option<Vec<AtCenter>> {
        at_centers(self.rules())
    }

    /// Each rule's conditions, with the class that the model gives at its centre.
    pub fn wording(&self) -> Vec<Wording> {
        let mut wording = self.rules().wording();
        for (rule, at) in wording.iter_mut().zip(self.at_centers().unwrap_or_default()) {
            rule.conclusions = vec![vec![self.rules().outputs()[at.class].name.to_string()]];
        }
        wording
    }
}

fn at_centers(system: &RuleSystem) -> Option<Vec<AtCenter>> {
    let inputs = system.inputs();
    if !system.is_tsk() || inputs.len() > MAX_COEFFICIENTS {
        return None;
    }
    let sloped: Vec<_> = (0..inputs.len()).filter(|&j| inputs[j].name.level.is_none()).collect();
    let at_center = |rule| {
        let center = center(rule, inputs);
        let mut x = Array2::from_shape_fn((1 + 2 * sloped.len(), inputs.len()), |(_, j)| center[j]);
        for (k, &j) in sloped.iter().enumerate() {
            x[[2 * k + 1, j]] -= REACH * inputs[j].span();
            x[[2 * k + 2, j]] += REACH * inputs[j].span();
        }
        let y = system.predict(x.view()).ok()?.values;
        let class = strongest(y.row(0));
        let mut slopes = vec![0.0; inputs.len()];
        for (k, &j) in sloped.iter().enumerate() {
            let run = (x[[2 * k + 2, j]] - x[[2 * k + 1, j]]).max(f64::MIN_POSITIVE);
            slopes[j] = (y[[2 * k + 2, class]] - y[[2 * k + 1, class]]) / run;
        }
        Some(AtCenter { inputs: center, class, value: y[[0, class]], slopes })
    };
    system.rules().iter().map(at_center).collect()
}

fn center(rule: &Rule, inputs: &[Variable]) -> Vec<f64> {
    let mut sets = vec![Vec::new(); inputs.len()];
    for when in &rule.when {
        sets[when.input].push(&inputs[when.input].terms[when.term].set);
    }
    let place = |(input, sets): (&Variable, Vec<&gloaming_inference::Membership>)| {
        let [low, high] = input.range;
        if let [set] = sets[..]
            && let Shape::Gaussian { center, .. } = *set.shape()
        {
            return center.clamp(low, high);
        }
        let points =
            (0..=STEPS).map(|step| low + input.span() * (f64::from(step) / f64::from(STEPS)));
        let degree = |x: f64| sets.iter().map(|set| set.degree(x)).fold(1.0, f64::min);
        let total = points.clone().map(degree).sum::<f64>().max(f64::MIN_POSITIVE);
        points.map(|x| x * (degree(x) / total)).sum::<f64>().clamp(low, high)
    };
    let mut point: Vec<_> = inputs.iter().zip(sets).map(place).collect();
    let mut first = 0;
    for column in inputs.chunk_by(|a, b| a.name.shares_column_with(&b.name)) {
        let indicators = &mut point[first..][..column.len()];
        first += column.len();
        if column[0].name.level.is_some() {
            let likeliest = strongest(aview1(indicators));
            indicators
                .iter_mut()
                .enumerate()
                .for_each(|(level, x)| *x = f64::from(level == likeliest));
        }
    }
    point
}
