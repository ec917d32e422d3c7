//! Proposes rules, each a parent rule with one more condition.
//!
//! One pass sums the gradient and the curvature in each bin of each feature, under every parent at once.
//! From those sums every ramp and set of levels is scored, roughly, since other lines are not allowed for.

use gloaming_kernel::{LANES, Lanes, Simd, Strip, TILE_ROWS, vectorized};
use rayon::prelude::*;

use super::draft::{Draft, Fired, Line, Literal, Set, Term};
use super::features::{Feature, Form};
use super::prices::{Prices, ramp_price, set_price};
use super::problem::{Problem, Working};

/// While there are fewer parents than this, halves of the features are added, so that an effect is found
/// even if each of its two inputs has none alone.
const MIN_PARENTS: usize = 24;
/// A histogram understates a gain, since the other lines stay as they are, so only this share of a price counts.
const PRICE_SHARE: f64 = 0.5;

/// `Σ g p` for each of [`LANES`] parents, and then `Σ h p²`. Single precision is enough for a ranking.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sums([f32; 2 * LANES]);

impl Sums {
    const ZERO: Self = Self([0.0; 2 * LANES]);

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for (sum, term) in self.0.iter_mut().zip(other.0) {
            *sum += term;
        }
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S) -> [Lanes<S>; 2] {
        let [mut g, mut h] = [[0.0; LANES]; 2];
        for lane in 0..LANES {
            (g[lane], h[lane]) = (self.0[lane].into(), self.0[LANES + lane].into());
        }
        [Lanes::new(simd, g), Lanes::new(simd, h)]
    }
}

struct Proposal {
    /// The gain in deviance, less the price.
    value: f64,
    parent: usize,
    term: Term,
    is_negated: bool,
}

/// What scoring needs to know besides one feature's sums.
struct Scoring<'a> {
    terms: &'a [Term],
    parents: &'a [Vec<Literal>],
    prices: &'a Prices<'a>,
    /// For each parent, the reciprocal of the curvature of the line that its children are measured against:
    /// the parent if the card has it, and otherwise the base.
    centering: Vec<f64>,
    /// `Σ g p` and `Σ h p²` over all rows.
    totals: Vec<Sums>,
    dispersion: f64,
    ridge: f64,
}

/// The `count` most promising new rules for a total. Their terms are added to the draft.
pub(super) fn propose(
    problem: &Problem,
    draft: &mut Draft,
    total: usize,
    max_conditions: usize,
    round: usize,
    count: usize,
) -> Vec<Line> {
    let features = problem.rows.features;
    let parents = parents(features, draft, total, max_conditions, round);
    let (histograms, loss) = histograms(problem, draft, total, &parents);
    let groups = parents.len().div_ceil(LANES);
    let mut totals = vec![Sums::ZERO; groups];
    histograms[0].iter().enumerate().for_each(|(place, sums)| totals[place % groups].add(sums));

    let lines = &draft.parts[total].lines;
    let centering = |place: usize| {
        let is_present =
            parents.get(place).is_some_and(|parent| lines.contains(&Line::rule(parent.clone())));
        let against = if is_present { place } else { 0 };
        f64::from(totals[against / LANES].0[LANES + against % LANES]).max(1e-30).recip()
    };
    let prices = Prices::new(problem, &draft.terms, draft.lines());
    let dispersion = problem.dispersion(loss);
    let scoring = Scoring {
        terms: &draft.terms,
        parents: &parents,
        prices: &prices,
        centering: (0..groups * LANES).map(centering).collect(),
        // The floor is above the sums' own rounding.
        ridge: (dispersion * problem.precision(&Line::Rule(Vec::new())))
            .max(1e-5 * f64::from(totals[0].0[LANES])),
        totals,
        dispersion,
    };
    let of_feature = |(index, sums): (usize, &Vec<Sums>)| {
        scoring.proposals(index, &features[index], sums, count)
    };
    let mut proposals: Vec<_> =
        histograms.par_iter().enumerate().with_min_len(4).flat_map_iter(of_feature).collect();
    proposals.sort_by(|a, b| b.value.total_cmp(&a.value));

    let mut rules = Vec::new();
    for Proposal { parent, term, is_negated, .. } in proposals {
        let literal = Literal { term: draft.place(term), is_negated };
        let rule = Line::rule([&parents[parent][..], &[literal]].concat());
        if !rules.contains(&rule) && !draft.parts[total].lines.contains(&rule) {
            rules.push(rule);
        }
        if rules.len() == count {
            break;
        }
    }
    rules
}

/// No conditions; each rule; each rule less one condition; and the complement of each lone condition.
fn parents(
    features: &[Feature],
    draft: &mut Draft,
    total: usize,
    max_conditions: usize,
    round: usize,
) -> Vec<Vec<Literal>> {
    let mut parents = vec![Vec::new()];
    for literals in draft.parts[total].lines.iter().map(Line::literals) {
        parents.push(literals.to_vec());
        parents.extend(
            (0..literals.len())
                .map(|left_out| [&literals[..left_out], &literals[left_out + 1..]].concat()),
        );
        if let [lone] = *literals {
            parents.push(vec![Literal { is_negated: true, ..lone }]);
        }
    }
    parents.retain(|parent| parent.len() < max_conditions);
    parents.sort_unstable();
    parents.dedup();

    let spare = if max_conditions > 1 {
        (parents.len().max(MIN_PARENTS).next_multiple_of(LANES) - parents.len()) / 2
    } else {
        0
    };
    for place in 0..spare.min(features.len()) {
        let feature = (round * MIN_PARENTS / 2 + place) % features.len();
        let set = match features[feature].number().map(|number| &number.centers) {
            Some(centers) => Set::Ramp([
                centers[(centers.len() - 1) / 3],
                centers[centers.len() - 1 - (centers.len() - 1) / 3],
            ]),
            None => {
                Set::Bins((0..features[feature].bins()).map(|bin| f64::from(bin > 0)).collect())
            }
        };
        let term = draft.place(Term { feature, set });
        parents.extend([false, true].map(|is_negated| vec![Literal { term, is_negated }]));
    }
    parents
}

/// For each feature, the sums of each group of parents in one bin after another; and the loss.
fn histograms(
    problem: &Problem,
    draft: &Draft,
    total: usize,
    parents: &[Vec<Literal>],
) -> (Vec<Vec<Sums>>, f64) {
    type State = (Vec<Vec<Sums>>, f64, Vec<Sums>);
    let (features, groups) = (problem.rows.features, parents.len().div_ceil(LANES));
    let empty = || {
        let histograms =
            features.iter().map(|feature| vec![Sums::ZERO; feature.bins() * groups]).collect();
        (histograms, 0.0, vec![Sums::ZERO; TILE_ROWS * groups])
    };
    let add = |(histograms, loss, by_row): &mut State, fired: &Fired, working: &Working| {
        *loss += working.loss;
        vectorized!(simd => {
            let mut strengths = Strip::ZERO;
            for (place, parent) in parents.iter().enumerate() {
                fired.product(simd, parent.iter().copied(), &working.root, &mut strengths);
                let rows = by_row.chunks_exact_mut(groups).zip(strengths.iter().zip(working.residual.iter()));
                for (row, (strength, residual)) in rows {
                    row[place / LANES].0[place % LANES] = (strength * residual) as f32;
                    row[place / LANES].0[LANES + place % LANES] = (strength * strength) as f32;
                }
            }
            for (feature, histogram) in histograms.iter_mut().enumerate() {
                for (&bin, row) in fired.rows.bins(fired.tile, feature).iter().zip(by_row.chunks_exact(groups)) {
                    for (sums, row) in histogram[usize::from(bin) * groups..][..groups].iter_mut().zip(row) {
                        sums.add(row);
                    }
                }
            }
        });
    };
    let merge = |mut a: State, b: State| {
        a.0.iter_mut().flatten().zip(b.0.iter().flatten()).for_each(|(sums, more)| sums.add(more));
        (a.0, a.1 + b.1, a.2)
    };
    let cost = 2 * parents.len() * (features.len() + 8);
    let (histograms, loss, _) =
        problem.pass((&draft.terms, &draft.parts[total]), cost, empty, add, merge);
    (histograms, loss)
}

impl Scoring<'_> {
    fn proposals(
        &self,
        index: usize,
        feature: &Feature,
        sums: &[Sums],
        count: usize,
    ) -> Vec<Proposal> {
        // Each with the position of its set, since only the best are worth a copy of that.
        let mut found: Vec<(f64, usize, usize, bool)> = Vec::new();
        let mut sets = Vec::new();
        let mut offer = |parent: usize, set: usize, is_negated: bool, gain: f64, price: f64| {
            let Some(literals) = self.parents.get(parent) else { return };
            // A second condition on a number can only bound it from the other side.
            let clashes = |literal: &Literal| {
                self.terms[literal.term].feature == index
                    && (feature.number().is_none() || literal.is_negated == is_negated)
            };
            let inherited: f64 =
                literals.iter().map(|literal| self.prices.of_term(literal.term)).sum();
            if gain > 0.0 && !literals.iter().any(clashes) {
                let price = price + inherited + self.prices.of_rule(literals.len() + 1);
                found.push((gain / self.dispersion - PRICE_SHARE * price, parent, set, is_negated));
            }
        };
        for group in 0..self.totals.len() {
            let parents = || (group * LANES..).zip(0..LANES);
            for (term, Term { set, .. }) in
                self.terms.iter().enumerate().filter(|(_, term)| term.feature == index)
            {
                let degrees = match (set, &feature.form) {
                    _ if !self.prices.is_used(term) => continue,
                    (&Set::Ramp([from, to]), Form::Number(number)) => number
                        .centers
                        .iter()
                        .map(|z| ((z - from) / (to - from)).clamp(0.0, 1.0))
                        .collect(),
                    (Set::Bins(members), _) => members.clone(),
                    _ => continue,
                };
                let gains = vectorized!(simd => self.gains_of_degrees(simd, group, sums, &degrees));
                for (parent, lane) in parents().filter(|&(parent, _)| {
                    self.parents
                        .get(parent)
                        .is_some_and(|literals| literals.iter().all(|literal| literal.term != term))
                }) {
                    for (side, gains) in gains.iter().enumerate() {
                        offer(parent, sets.len(), side == 1, gains[lane], 0.0);
                    }
                }
                sets.push(set.clone());
            }
            match feature.number() {
                Some(number) if self.prices.has_room_for_a_ramp(index) => {
                    let best =
                        vectorized!(simd => self.best_ramps(simd, group, sums, &number.centers));
                    for ((parent, lane), (side, [gains, from, to])) in parents()
                        .flat_map(|lane| best.iter().enumerate().map(move |side| (lane, side)))
                    {
                        offer(
                            parent,
                            sets.len(),
                            side == 1,
                            gains[lane],
                            ramp_price(feature.bins()),
                        );
                        sets.push(Set::Ramp([from[lane], to[lane]]));
                    }
                }
                Some(_) => {}
                None => {
                    let set_prices: Vec<_> = (0..feature.bins())
                        .map(|members| set_price(feature.bins(), members))
                        .collect();
                    for (parent, _) in
                        parents().take_while(|&(parent, _)| parent < self.parents.len())
                    {
                        for (mut members, gain, price) in self.best_sets(parent, sums, &set_prices)
                        {
                            let is_negated = members[0] == 1.0;
                            members
                                .iter_mut()
                                .filter(|_| is_negated)
                                .for_each(|member| *member = 1.0 - *member);
                            offer(parent, sets.len(), is_negated, gain, price);
                            sets.push(Set::Bins(members));
                        }
                    }
                }
            }
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        // No one feature may crowd out the others.
        found.truncate(count / 4);
        let proposal = |(value, parent, set, is_negated): (f64, usize, usize, bool)| Proposal {
            value,
            parent,
            term: Term { feature: index, set: sets[set].clone() },
            is_negated,
        };
        found.into_iter().map(proposal).collect()
    }

    /// The gains of a condition and of its complement, from `Σ g p r`, `Σ h p² r` and `Σ h p² r²`.
    #[inline(always)]
    fn gains<S: Simd>(&self, simd: S, group: usize, [g, h, hh]: [Lanes<S>; 3]) -> [Lanes<S>; 2] {
        let [all_g, all_h] = self.totals[group].lanes(simd);
        let centering = Lanes::new(simd, self.centering.as_chunks().0[group]);
        let (rest_g, rest_h, rest_hh) = (all_g - g, all_h - h, all_h - h * 2.0 + hh);
        let zero = Lanes::splat(simd, 0.0);
        [
            g * g / ((hh - h * h * centering).max(zero) + self.ridge),
            rest_g * rest_g / ((rest_hh - rest_h * rest_h * centering).max(zero) + self.ridge),
        ]
    }

    #[inline(always)]
    fn gains_of_degrees<S: Simd>(
        &self,
        simd: S,
        group: usize,
        sums: &[Sums],
        degrees: &[f64],
    ) -> [[f64; LANES]; 2] {
        let mut moments = [Lanes::splat(simd, 0.0); 3];
        for (bin, &degree) in degrees.iter().enumerate() {
            let [g, h] = sums[bin * self.totals.len() + group].lanes(simd);
            moments = [
                moments[0] + g * degree,
                moments[1] + h * degree,
                moments[2] + h * (degree * degree),
            ];
        }
        let [inside, outside] = self.gains(simd, group, moments);
        [inside.to_array(), outside.to_array()]
    }

    /// For each parent, the gain and the corners of the best rising ramp, and then of the best falling one.
    #[inline(always)]
    fn best_ramps<S: Simd>(
        &self,
        simd: S,
        group: usize,
        sums: &[Sums],
        centers: &[f64],
    ) -> [[[f64; LANES]; 3]; 2] {
        let zero = Lanes::splat(simd, 0.0);
        let mut best = [[zero; 3]; 2];
        let mut above_first = self.totals[group].lanes(simd);
        for (first, &from) in centers.iter().enumerate() {
            let [g, h] = sums[first * self.totals.len() + group].lanes(simd);
            above_first = [above_first[0] - g, above_first[1] - h];
            // The sums from the second corner on, and the moments about the first of the bins between them.
            let (mut above, mut between) = (above_first, [zero; 3]);
            for (second, &to) in centers.iter().enumerate().skip(first + 1) {
                let (rise, steepness) = (to - from, (to - from).recip());
                let moments = [
                    between[0] * steepness + above[0],
                    between[1] * steepness + above[1],
                    between[2] * (steepness * steepness) + above[1],
                ];
                // A narrow ramp more often fits noise.
                let trust = 1.0 - 1.0 / (1 + second - first) as f64;
                for (best, gain) in best.iter_mut().zip(self.gains(simd, group, moments)) {
                    let gain = gain * trust;
                    let is_no_better = gain.at_most(best[0]);
                    *best = [
                        is_no_better.select(best[0], gain),
                        is_no_better.select(best[1], zero + from),
                        is_no_better.select(best[2], zero + to),
                    ];
                }
                let [g, h] = sums[second * self.totals.len() + group].lanes(simd);
                above = [above[0] - g, above[1] - h];
                between =
                    [between[0] + g * rise, between[1] + h * rise, between[2] + h * (rise * rise)];
            }
        }
        let mut arrays = [[[0.0; LANES]; 3]; 2];
        for (array, lanes) in arrays.as_flattened_mut().iter_mut().zip(best.as_flattened()) {
            *array = lanes.to_array();
        }
        arrays
    }

    /// The best set of the levels with the lowest residuals, and of those with the highest, if they could
    /// pay: each with its gain and its price.
    fn best_sets(&self, parent: usize, sums: &[Sums], prices: &[f64]) -> Vec<(Vec<f64>, f64, f64)> {
        let level = |(bin, sums): (usize, &Sums)| {
            let [g, h] = [0, LANES].map(|half| f64::from(sums.0[half + parent % LANES]));
            (g / (h + self.ridge * 4.0), g, h, bin)
        };
        let mut levels: Vec<_> = sums[parent / LANES..]
            .iter()
            .step_by(self.totals.len())
            .enumerate()
            .map(level)
            .collect();
        levels.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.3.cmp(&b.3)));
        let mut sets = Vec::new();
        for _ in 0..2 {
            let (mut g, mut h, mut best) = (0.0, 0.0, (0.0, 0.0, 0));
            for (members, level) in (1..levels.len()).zip(&levels) {
                (g, h) = (g + level.1, h + level.2);
                let gain = g * g / ((h - h * h * self.centering[parent]).max(0.0) + self.ridge);
                let value = gain - PRICE_SHARE * prices[members] * self.dispersion;
                if value > best.0 {
                    best = (value, gain, members);
                }
            }
            if best.0 > self.dispersion {
                let mut members = vec![0.0; levels.len()];
                levels[..best.2].iter().for_each(|level| members[level.3] = 1.0);
                sets.push((members, best.1, prices[best.2]));
            }
            levels.reverse();
        }
        sets
    }
}
