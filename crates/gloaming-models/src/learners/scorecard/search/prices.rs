//! What a card's size costs, in deviance. A price is about twice what a search among so many
//! alternatives would gain from pure noise.

use super::draft::{Line, Set, Term};
use super::features::Feature;
use super::problem::Problem;

/// The most ramps of one input, which its rules share.
const MAX_RAMPS: usize = 3;
/// The further price of a ramp that spans only one bin, which more often fits noise.
const NARROW: f64 = 6.0;

/// The price of some lines, kept up to date as they come and go.
#[derive(Clone)]
pub(super) struct Prices<'a> {
    terms: &'a [Term],
    of_terms: Vec<f64>,
    /// How many rules have each term.
    uses: Vec<u16>,
    /// How many ramps each feature has in use.
    ramps: Vec<usize>,
    excess_ramps: usize,
    /// The price of the first slope of a total, of the second, and so on.
    of_slopes: Vec<f64>,
    slopes: usize,
    per_condition: f64,
    sum: f64,
    /// The free parameters of the total that is being searched.
    parameters: f64,
    size: f64,
    share: f64,
}

impl<'a> Prices<'a> {
    /// Counts the terms of the other totals' lines as paid for.
    pub(super) fn new<'b>(
        problem: &Problem,
        terms: &'a [Term],
        others: impl Iterator<Item = &'b Line>,
    ) -> Self {
        let features = problem.rows.features;
        let numbers = features.iter().filter(|feature| feature.number().is_some()).count();
        // The choice of k among d inputs costs ln (d choose k), so that all of them are cheap.
        let slope_price = |k: usize| {
            let choice = ((numbers - k) as f64 / (k + 1) as f64).ln().max(-1.0);
            // A class tells less than a number, so weak slopes are hard to prove, yet together they predict.
            let share = if problem.is_class() { 0.4 } else { 1.0 };
            share * (2.0 + (problem.size / 100.0).ln().max(0.0) + choice)
        };
        let mut prices = Self {
            terms,
            of_terms: terms.iter().map(|term| term_price(features, term)).collect(),
            uses: vec![0; terms.len()],
            ramps: vec![0; features.len()],
            excess_ramps: 0,
            of_slopes: (0..numbers).map(slope_price).chain([0.0]).collect(),
            slopes: 0,
            per_condition: 1.0 + 1.5 * (features.len().max(1) as f64).ln(),
            sum: 0.0,
            parameters: 0.0,
            size: problem.size,
            share: problem.price_share,
        };
        others.filter(|line| matches!(line, Line::Rule(_))).for_each(|line| prices.add(line));
        Self { sum: 0.0, parameters: 0.0, ..prices }
    }

    /// The price, which rises as the parameters use up the rows; infinite if a limit is passed.
    pub(super) fn total(&self) -> f64 {
        let spare = self.size - 1.0 - self.parameters;
        if self.excess_ramps > 0 || (spare <= 0.0 && self.parameters > 0.0) {
            return f64::INFINITY;
        }
        self.share * self.sum * self.size / spare.max(0.5)
    }

    pub(super) fn has_room_for_a_ramp(&self, feature: usize) -> bool {
        self.ramps[feature] < MAX_RAMPS
    }

    pub(super) fn is_used(&self, term: usize) -> bool {
        self.uses[term] > 0
    }

    /// The price of a term that no rule has yet, and otherwise 0.
    pub(super) fn of_term(&self, term: usize) -> f64 {
        if self.is_used(term) { 0.0 } else { self.of_terms[term] }
    }

    /// The price of a rule, without that of its terms.
    pub(super) fn of_rule(&self, conditions: usize) -> f64 {
        2.0 + self.per_condition * conditions as f64 + 2.0 * (conditions - 1) as f64
    }

    pub(super) fn add(&mut self, line: &Line) {
        self.count(line, true);
    }

    pub(super) fn remove(&mut self, line: &Line) {
        self.count(line, false);
    }

    fn count(&mut self, line: &Line, is_added: bool) {
        let (sign, step) = if is_added { (1.0, 1) } else { (-1.0, -1) };
        match line {
            Line::Base => return,
            Line::Slope(_) => {
                let before = self.slopes;
                self.slopes = before.saturating_add_signed(step);
                self.sum += sign * self.of_slopes[before.min(self.slopes)];
            }
            Line::Rule(literals) => self.sum += sign * self.of_rule(literals.len()),
        }
        self.parameters += sign;
        for literal in line.literals() {
            let before = self.uses[literal.term];
            self.uses[literal.term] = before.saturating_add_signed(step as i16);
            if before.min(self.uses[literal.term]) > 0 {
                continue;
            }
            self.sum += sign * self.of_terms[literal.term];
            if let Term { feature, set: Set::Ramp(_) } = self.terms[literal.term] {
                let before = self.ramps[feature];
                self.ramps[feature] = before.saturating_add_signed(step);
                if before.max(self.ramps[feature]) > MAX_RAMPS {
                    self.excess_ramps = self.excess_ramps.saturating_add_signed(step);
                }
                self.parameters += sign * f64::from(self.of_terms[literal.term] > 0.0);
            }
        }
    }
}

fn term_price(features: &[Feature], term: &Term) -> f64 {
    match &term.set {
        Set::Ramp([from, to]) => {
            let feature = &features[term.feature];
            let spanned = feature.number().filter(|number| !number.has_few_values()).map_or(
                f64::INFINITY,
                |number| {
                    number.centers.iter().filter(|center| (from..=to).contains(center)).count()
                        as f64
                },
            );
            ramp_price(feature.bins()) + NARROW / spanned.max(1.0)
        }
        Set::Bins(members) => set_price(members.len(), members.iter().sum::<f64>() as usize),
    }
}

/// For the choice of two corners among this many bins.
pub(super) fn ramp_price(bins: usize) -> f64 {
    ((bins * (bins - 1) / 2).max(1) as f64).ln()
}

/// For the choice of some members among this many bins: `ln (bins choose members)`, by Stirling's formula.
pub(super) fn set_price(bins: usize, members: usize) -> f64 {
    let (n, k) = (bins as f64, members.clamp(1, bins - 1) as f64);
    let entropy = k * (n / k).ln() + (n - k) * (n / (n - k)).ln();
    let choices = entropy - 0.5 * (std::f64::consts::TAU * k * (n - k) / n).ln() - 2f64.ln();
    if bins > 2 { 1.5 * choices.max(0.0) } else { 0.0 }
}
