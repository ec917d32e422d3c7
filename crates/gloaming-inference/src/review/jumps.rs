//! Where the answer leaps, found by halving each steep step along lines through the inputs.

use super::findings::Finding;
use super::scattered;
use crate::{Evaluator, RuleSystem, Variable, readable_within};

/// The share of an output's range that counts as a jump.
const MIN_JUMP: f64 = 0.02;
/// It must happen within this share of the input's range.
const MAX_WIDTH: f64 = 1e-9;
const MAX_LINES: usize = 32;
const EVEN_STOPS: u8 = 32;
/// The search stops after evaluating about this many conditions and slopes, a matter of a second.
const BUDGET: usize = 200_000_000;
/// What it costs to make one output crisp, in those units.
const OUTPUT_COST: usize = 500;

struct Search {
    evaluator: Evaluator,
    row: Vec<f64>,
    /// The rows that may still be evaluated.
    budget: usize,
}

impl RuleSystem {
    pub(super) fn jumps(&self) -> Vec<Finding> {
        let inputs = self.inputs();
        let rule_cost =
            |rule: &crate::Rule| rule.when.iter().len() + rule.then.len() * inputs.len();
        let cost = self.rules().iter().map(rule_cost).sum::<usize>()
            + self.outputs().len() * OUTPUT_COST
            + inputs.len();
        let ranges: Vec<_> = inputs.iter().map(Variable::active_range).collect();
        let mut search = Search { evaluator: self.evaluator(), row: Vec::new(), budget: 0 };
        let mut findings = Vec::new();
        for (input, variable) in inputs.iter().enumerate() {
            search.budget = BUDGET / cost / inputs.len();
            let stops = stops(variable, ranges[input]);
            let mut largest: Vec<Option<(f64, Finding)>> = vec![None; self.outputs().len()];
            for line in 0..if inputs.len() == 1 { 1 } else { MAX_LINES } {
                if search.budget < stops.len() {
                    break;
                }
                let short = |(other, &[low, high]): (usize, &[f64; 2])| {
                    let x = low + scattered(line, other) * (high - low);
                    readable_within(x, high - low, 3).parse().unwrap_or(x).clamp(low, high)
                };
                search.row = ranges.iter().enumerate().map(short).collect();
                let answers: Vec<_> =
                    stops.iter().map(|&x| (x, search.answers(input, x).to_vec())).collect();
                let outputs = 0..self.outputs().len();
                // The answers of functions may span far more than their output's range says.
                let span = |output: usize| {
                    let values = || answers.iter().filter_map(|(_, row)| row[output]);
                    let swing =
                        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min);
                    self.outputs()[output].span().max(swing)
                };
                let spans: Vec<_> = outputs.clone().map(span).collect();
                let steps = outputs
                    .flat_map(|output| answers.array_windows().map(move |step| (output, step)));
                for (output, [(a, left), (b, right)]) in steps {
                    let (Some(from), Some(to)) = (left[output], right[output]) else { continue };
                    let least = largest[output]
                        .as_ref()
                        .map_or(MIN_JUMP * spans[output], |known| known.0 * (1.0 + 1e-6));
                    let width = MAX_WIDTH * (ranges[input][1] - ranges[input][0]);
                    if let Some([[_, from], [x, to]]) =
                        search.narrow((input, output), [[*a, from], [*b, to]], least, width)
                    {
                        search.row[input] = x;
                        largest[output] = Some((
                            (to - from).abs(),
                            Finding::Jump { output, input, at: search.row.clone(), from, to },
                        ));
                    }
                }
            }
            findings.extend(largest.into_iter().flatten().map(|(_, finding)| finding));
        }
        findings
    }
}

/// The terms' corners, where most jumps are, and even steps between them.
fn stops(variable: &Variable, [start, end]: [f64; 2]) -> Vec<f64> {
    let [low, high] = variable.range;
    let corners = variable.terms.iter().flat_map(|term| term.set.shape().landmarks());
    let even = (0..=EVEN_STOPS)
        .map(|step| start + (end - start) * f64::from(step) / f64::from(EVEN_STOPS));
    let mut stops: Vec<_> =
        corners.chain(even).chain([low, high]).map(|x| x.clamp(low, high)).collect();
    stops.sort_unstable_by(f64::total_cmp);
    stops.dedup();
    stops
}

impl Search {
    fn answers(&mut self, input: usize, x: f64) -> &[Option<f64>] {
        self.budget = self.budget.saturating_sub(1);
        self.row[input] = x;
        self.evaluator.evaluate(&self.row).expect("rows within the ranges are finite")
    }

    /// Follows the steeper half of a step between points `[x, answer]`, for as long as it is higher
    /// than `least`.
    fn narrow(
        &mut self,
        (input, output): (usize, usize),
        [mut a, mut b]: [[f64; 2]; 2],
        least: f64,
        width: f64,
    ) -> Option<[[f64; 2]; 2]> {
        while (b[1] - a[1]).abs() > least && self.budget > 0 {
            let x = a[0].midpoint(b[0]);
            if b[0] - a[0] <= width || x <= a[0] || b[0] <= x {
                return Some([a, b]);
            }
            let middle = [x, self.answers(input, x)[output]?];
            if (middle[1] - a[1]).abs() > (b[1] - middle[1]).abs() {
                b = middle;
            } else {
                a = middle;
            }
        }
        None
    }
}
