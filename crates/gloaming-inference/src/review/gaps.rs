//! The inputs for which no rule fires.

use gloaming_sets::{Hedge, Hedged, TConorm, TNorm};

use crate::evaluation::firing::{List, Premises};
use crate::variable::Bound;
use crate::{Connective, Rule, RuleSystem};

/// The search stops after looking at this many rules, a matter of a second.
const BUDGET: usize = 20_000_000;
/// It lists no more gaps than this for each output.
const MAX_GAPS: usize = 100;
/// It goes one call deeper for each input.
const MAX_INPUTS: usize = 500;
/// Its memory grows with the square of their number.
const MAX_CONDITIONS: usize = 3000;

/// A box of inputs in which no rule gives an output a value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The position of the output.
    pub output: usize,
    /// The lowest and highest value of each input. A rule may fire on the box's very edge.
    pub bounds: Vec<[f64; 2]>,
}

/// The gaps within the inputs' ranges.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gaps {
    /// Those that were found.
    pub found: Vec<Gap>,
    /// Whether there are no others. The search gives up on vast systems, and does not see where the
    /// Łukasiewicz, drastic or nilpotent "and" makes 0 of degrees above 0.
    pub complete: bool,
}

impl RuleSystem {
    /// Finds where no rule fires, from the terms' corners and so without a grid.
    pub fn gaps(&self) -> Gaps {
        let Some(coverage) = Coverage::new(self) else {
            return Gaps { found: Vec::new(), complete: false };
        };
        let mut gaps = Gaps { found: Vec::new(), complete: coverage.is_exact };
        for (output, plan) in self.plan.outputs.iter().enumerate() {
            let rules = plan.rules().into_iter().map(|rule| &coverage.premises.rules[rule]);
            let rules: Vec<_> =
                rules.filter(|rule| rule.weight > 0.0).map(|rule| &rule.list).collect();
            let mut search = coverage.search(BUDGET / self.outputs().len());
            let boxes = search.boxes(0, &rules);
            gaps.complete &= search.budget > 0;
            gaps.found.extend(boxes.into_iter().map(|bounds| Gap { output, bounds }));
        }
        gaps
    }
}

/// Where in the inputs' ranges each condition is above 0.
pub(super) struct Coverage {
    /// With every "not" on a condition, so that a list fires if all or any of its slots do.
    premises: Premises,
    ranges: Vec<[f64; 2]>,
    zones: Vec<Vec<Zone>>,
    /// Whether a rule fires wherever its conditions allow.
    is_exact: bool,
}

impl Coverage {
    /// Nothing for a vast system.
    pub(super) fn new(system: &RuleSystem) -> Option<Self> {
        let positive = |rule: &Rule| {
            Rule::new(rule.when.with_negation_inside(false), Vec::new()).weighted(rule.weight)
        };
        let rules: Vec<_> = system.rules().iter().map(positive).collect();
        let operators = system.operators();
        let premises = Premises::new(system.inputs(), &rules, operators, Bound::Upper);
        let bounded = premises.conditions.iter().filter(|(_, set)| !never_zero(set));
        if system.inputs().len() > MAX_INPUTS || bounded.count() > MAX_CONDITIONS {
            return None;
        }
        let ranges: Vec<_> = system.inputs().iter().map(|input| input.range).collect();
        let zones = ranges.iter().enumerate().map(|(input, &range)| zones(&premises, input, range));
        let and_vanishes =
            matches!(operators.and, TNorm::Lukasiewicz | TNorm::Drastic | TNorm::Nilpotent);
        let or_saturates =
            matches!(operators.or, TConorm::Lukasiewicz | TConorm::Drastic | TConorm::Nilpotent);
        let is_negated = system.rules().iter().any(|rule| rule.when.negates_brackets());
        let is_exact = !(and_vanishes || (or_saturates && is_negated));
        Some(Self { zones: zones.collect(), premises, ranges, is_exact })
    }

    /// The rules that certainly fire nowhere.
    pub(super) fn silent_rules(&self) -> Vec<usize> {
        let rules = &self.premises.rules;
        let mut search = self.search(0);
        let is_silent = |&rule: &usize| {
            search.budget = BUDGET / rules.len();
            let mut inputs = Vec::new();
            self.add_inputs(&rules[rule].list, &mut inputs);
            inputs.sort_unstable();
            inputs.dedup();
            rules[rule].weight == 0.0 || !search.may_fire(&rules[rule].list, &inputs)
        };
        (0..rules.len()).filter(is_silent).collect()
    }

    fn add_inputs(&self, list: &List, inputs: &mut Vec<usize>) {
        for &slot in &list.slots {
            match slot.checked_sub(self.premises.conditions.len()) {
                Some(bracket) => self.add_inputs(&self.premises.brackets[bracket].list, inputs),
                None => inputs.push(self.premises.conditions[slot].0),
            }
        }
    }

    fn search(&self, budget: usize) -> Search<'_> {
        Search { coverage: self, holds: vec![None; self.premises.conditions.len()], budget }
    }
}

/// A stretch of one input, and whether each of that input's conditions is above 0 there.
struct Zone {
    bounds: [f64; 2],
    holds: Vec<(usize, bool)>,
}

fn never_zero(hedged: &Hedged) -> bool {
    hedged.set.shape().has_tails() && !hedged.hedges.contains(&Hedge::Not)
}

fn zones(premises: &Premises, input: usize, [low, high]: [f64; 2]) -> Vec<Zone> {
    let conditions = premises.conditions.iter().enumerate().filter(|(_, (of, _))| *of == input);
    let conditions: Vec<_> = conditions.map(|(index, (_, set))| (index, set)).collect();
    let bounded = conditions.iter().filter(|(_, set)| !never_zero(set));
    let corners = bounded.flat_map(|(_, set)| set.set.shape().landmarks());
    let mut stops: Vec<_> = corners.chain([low, high]).map(|x| x.clamp(low, high)).collect();
    stops.sort_unstable_by(f64::total_cmp);
    stops.dedup();

    let mut zones = Vec::<Zone>::new();
    let stretches = stops.array_windows().flat_map(|&[a, b]| [[a, a], [a, b]]);
    for [a, b] in stretches.chain([[high, high]]) {
        let holds = |set: &Hedged| never_zero(set) || set.degree(a.midpoint(b)) > 0.0;
        let holds = conditions.iter().map(|&(index, set)| (index, holds(set))).collect();
        match zones.last_mut() {
            Some(last) if last.holds == holds => last.bounds[1] = b,
            _ => zones.push(Zone { bounds: [a, b], holds }),
        }
    }
    zones
}

struct Search<'a> {
    coverage: &'a Coverage,
    /// For each condition, unless its input is yet to be placed.
    holds: Vec<Option<bool>>,
    budget: usize,
}

type Bounds = Vec<[f64; 2]>;

impl Search<'_> {
    /// The gaps among the inputs from `input` on, where only `rules` could still fire.
    fn boxes(&mut self, input: usize, rules: &[&List]) -> Vec<Bounds> {
        self.budget = self.budget.saturating_sub(rules.len() + 1);
        if self.budget == 0 || rules.iter().any(|rule| self.fires(rule) == Some(true)) {
            return Vec::new();
        }
        let open: Vec<_> =
            rules.iter().copied().filter(|rule| self.fires(rule).is_none()).collect();
        if open.is_empty() {
            return vec![self.coverage.ranges[input..].to_vec()];
        }
        let mut boxes = Vec::<Bounds>::new();
        for Zone { bounds, holds } in &self.coverage.zones[input] {
            self.budget = self.budget.saturating_sub(holds.len());
            if self.budget == 0 {
                break;
            }
            for &(condition, holds) in holds {
                self.holds[condition] = Some(holds);
            }
            for rest in self.boxes(input + 1, &open) {
                let full = boxes.len() >= MAX_GAPS;
                match boxes.iter_mut().find(|other| other[0][1] == bounds[0] && other[1..] == rest)
                {
                    Some(adjoining) => adjoining[0][1] = bounds[1],
                    None if full => self.budget = 0,
                    None => boxes.push([vec![*bounds], rest].concat()),
                }
            }
            for &(condition, _) in holds {
                self.holds[condition] = None;
            }
        }
        boxes
    }

    /// Whether a rule fires for some values of the `inputs` yet to be placed, or the search gives up.
    fn may_fire(&mut self, rule: &List, inputs: &[usize]) -> bool {
        let (None, [input, rest @ ..]) = (self.fires(rule), inputs) else {
            return self.fires(rule) != Some(false);
        };
        self.coverage.zones[*input].iter().any(|Zone { holds, .. }| {
            self.budget = self.budget.saturating_sub(holds.len() + rule.slots.len());
            holds.iter().for_each(|&(condition, holds)| self.holds[condition] = Some(holds));
            let may_fire = self.budget == 0 || self.may_fire(rule, rest);
            holds.iter().for_each(|&(condition, _)| self.holds[condition] = None);
            may_fire
        })
    }

    /// Nothing if that depends on inputs yet to be placed.
    fn fires(&self, rule: &List) -> Option<bool> {
        let decisive = rule.connective == Connective::Or;
        let mut outcome = Some(!decisive);
        for &slot in &rule.slots {
            let holds = match slot.checked_sub(self.holds.len()) {
                Some(bracket) => self.fires(&self.coverage.premises.brackets[bracket].list),
                None => self.holds[slot],
            };
            match holds {
                Some(holds) if holds == decisive => return Some(decisive),
                Some(_) => {}
                None => outcome = None,
            }
        }
        outcome
    }
}
