//! What lies behind the last answer of an evaluator. All of this allocates.

use gloaming_sets::{Aggregation, Interval, Universe};

use super::evaluator::{Evaluator, Strengths};
use super::plan::{Joined, Output};

/// A rule's part in an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reason {
    /// The position of the rule in the system.
    pub rule: usize,
    /// How strongly it fired, weight included. In a type-2 system, the middle of the interval.
    pub strength: f64,
    /// Its share of what the answer rests on: of the output set's area, or of its maxima; of the
    /// strength, in a weighted average; and of the points, by magnitude, in a weighted sum.
    pub share: f64,
}

impl Evaluator {
    /// The rules that made the last answer for an output, the largest share first. A rule that fired
    /// but adds nothing is left out, such as one that a stronger rule covers.
    pub fn explain(&mut self, output: usize) -> Vec<Reason> {
        if self.intervals().get(output).is_none_or(Option::is_none) || self.is_default(output) {
            return Vec::new();
        }
        let weights = if self.rescale(output) { &self.relative } else { &self.strengths };
        let plan = &self.system.plan.outputs[output];
        let credits = match plan {
            Output::Weighted(weighted) => {
                let credits = weighted.rules.iter().map(|(rule, function)| {
                    let size = if weighted.averaged { 1.0 } else { function.at(&self.x).abs() };
                    weights.of(*rule).middle() * size
                });
                credits.collect()
            }
            Output::Joined(joined) => joined.credits(weights),
        };
        let total: f64 = credits.iter().sum();
        let credited = plan.rules().into_iter().zip(credits).filter(|&(_, credit)| credit > 0.0);
        let reason = |(rule, credit)| Reason {
            rule,
            strength: self.strengths.of(rule).middle(),
            share: credit / total,
        };
        let mut reasons: Vec<_> = credited.map(reason).collect();
        reasons.sort_by(|a, b| b.share.total_cmp(&a.share));
        reasons
    }

    /// The degree of an input's last value in each of its terms. In a type-1 system an interval has
    /// no width.
    pub fn degrees(&self, input: usize) -> Vec<Interval> {
        let Some(variable) = self.system.inputs().get(input).filter(|_| self.has_row) else {
            return Vec::new();
        };
        let degrees = variable.terms.iter().map(|term| Interval {
            lower: term.lower.as_ref().unwrap_or(&term.set).degree(self.x[input]),
            upper: term.set.degree(self.x[input]),
        });
        degrees.collect()
    }

    /// How strongly each rule fired for the last row, weight included.
    pub fn strengths(&self) -> Vec<Interval> {
        let rules = if self.has_row { self.system.rules().len() } else { 0 };
        (0..rules).map(|rule| self.strengths.of(rule)).collect()
    }

    /// The fuzzy set that an output's last answer was taken from, as values in ascending order with
    /// their degrees. Straight lines join them, exactly so where the terms are straight.
    ///
    /// Of a weighted average or sum, it is the value and strength of each rule that fired.
    pub fn output_set(&self, output: usize) -> Vec<(f64, Interval)> {
        const RESOLUTION: f64 = 200.0;
        let strengths = &self.strengths;
        let mut points: Vec<_> = match self.system.plan.outputs.get(output).filter(|_| self.has_row)
        {
            None => Vec::new(),
            Some(Output::Weighted(weighted)) => {
                let fired = weighted.rules.iter().filter(|(rule, _)| strengths.upper[*rule] > 0.0);
                fired.map(|(rule, f)| (f.at(&self.x), strengths.of(*rule))).collect()
            }
            Some(Output::Joined(joined)) => {
                let mut unions: Vec<_> = (joined.bounds(strengths))
                    .map(|(universe, strengths)| {
                        let mut union = universe.union(joined.rules.len());
                        union.set(joined.conclusions(strengths));
                        union
                    })
                    .collect();
                let places: Vec<_> =
                    unions.iter_mut().flat_map(|union| union.outline(RESOLUTION)).collect();
                let (lower, upper) = (&unions[0], &unions[unions.len() - 1]);
                let point = |y| (y, Interval { lower: lower.degree(y), upper: upper.degree(y) });
                places.into_iter().map(point).collect()
            }
        };
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }
}

impl Joined {
    /// The lower universe with its strengths, if there is one, and then the upper.
    fn bounds<'a>(
        &'a self,
        strengths: &'a Strengths,
    ) -> impl Iterator<Item = (&'a Universe, &'a [f64])> {
        let lower = self.lower.as_ref().map(|universe| (universe, &strengths.lower[..]));
        lower.into_iter().chain([(&self.upper, &strengths.upper[..])])
    }

    /// For each of its rules, how much of the area or the maxima is that rule's.
    fn credits(&self, strengths: &Strengths) -> Vec<f64> {
        if let (Some(areas), None) = (&self.areas, &self.lower) {
            return self
                .conclusions(&strengths.upper)
                .map(|(set, strength)| strength * areas[set])
                .collect();
        }
        let mut credits = vec![0.0; self.rules.len()];
        for (universe, strengths) in self.bounds(strengths) {
            let mut union = universe.union(self.rules.len());
            union.set(self.conclusions(strengths));
            let fired = self.contributors(strengths);
            let mut heights = vec![0.0; fired.len()];
            for [y, weight] in union.sources(self.operators.defuzzifier) {
                for (height, &(_, set, strength)) in heights.iter_mut().zip(&fired) {
                    *height =
                        self.operators.implication.apply(strength, universe.sets()[set].degree(y));
                }
                if self.operators.aggregation == Aggregation::Maximum {
                    let top = heights.iter().copied().fold(0.0, f64::max);
                    heights
                        .iter_mut()
                        .filter(|height| **height < top)
                        .for_each(|height| *height = 0.0);
                }
                let total = heights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
                for (height, &(place, ..)) in heights.iter().zip(&fired) {
                    credits[place] += weight * (height / total);
                }
            }
        }
        credits
    }

    /// The place, set and strength of each rule that fires, unless the maximum hides it behind a
    /// stronger rule with the same set.
    fn contributors(&self, strengths: &[f64]) -> Vec<(usize, usize, f64)> {
        let mut floors = vec![f64::MIN_POSITIVE; self.sets];
        if self.operators.aggregation == Aggregation::Maximum {
            for (set, strength) in self.conclusions(strengths) {
                floors[set] = floors[set].max(strength);
            }
        }
        let rules = self.conclusions(strengths).enumerate();
        let rules = rules.map(|(place, (set, strength))| (place, set, strength));
        rules.filter(|&(_, set, strength)| strength >= floors[set]).collect()
    }
}
