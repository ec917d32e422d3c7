//! The best lines among a pool of them, by adding, dropping and exchanging one at a time.
//!
//! All of it happens in the pool's matrix of products, with the sweep operator, and needs no pass over the rows.

use gloaming_kernel::{Strip, WeightedSums, vectorized};
use ndarray::{Array1, Array2};

use super::draft::{Draft, Fired, Line, Part, dot};
use super::prices::Prices;
use super::problem::{Moments, Problem, Working};

/// A move must lower the cost by this much, which rounding cannot.
const MIN_GAIN: f64 = 1e-3;
/// A line with less than this share of its curvature outside the others says what they say.
const MIN_NOVELTY: f64 = 1e-5;

/// A pool of lines, of which some are chosen.
pub(super) struct Selection<'a> {
    problem: &'a Problem<'a>,
    pool: Vec<Line>,
    /// The penalised products of the pool, and last of the target, swept on the chosen lines. The last column
    /// then holds their points, and its last entry the penalised loss.
    swept: Array2<f64>,
    chosen: Vec<usize>,
    facts: Vec<Facts>,
    prices: Prices<'a>,
    dispersion: f64,
}

#[derive(Clone, Copy)]
struct Facts {
    curvature: f64,
    support: f64,
    covariance: f64,
}

/// How a line that is not chosen stands to those that are.
struct Outsider<'a> {
    line: &'a Line,
    facts: Facts,
    /// Its coefficient on each chosen line, and what they leave of its curvature and of its product with the target.
    coefficients: &'a [f64],
    curvature: f64,
    product: f64,
}

#[derive(Clone, Copy, PartialEq)]
struct Move {
    add: Option<usize>,
    drop: Option<usize>,
}

impl<'a> Selection<'a> {
    /// The lines of one total, all chosen, and some `others`, in the order of their `moments`.
    pub(super) fn new(
        problem: &'a Problem,
        draft: &'a Draft,
        total: usize,
        others: &[Line],
        moments: &Moments,
    ) -> Self {
        let Part { lines, points } = &draft.parts[total];
        let (pool, dispersion) = ([lines, others].concat(), problem.dispersion(moments.loss));
        let size = pool.len();
        let mut swept = Array2::zeros((size + 1, size + 1));
        swept[[size, size]] = moments.loss;
        for a in 0..size {
            (0..size).for_each(|b| swept[[a, b]] = moments.gram(a, b));
            let product = moments.gradient(a)
                + points.iter().enumerate().map(|(b, points)| swept[[a, b]] * points).sum::<f64>();
            (swept[[a, size]], swept[[size, a]]) = (product, product);
            swept[[size, size]] +=
                points.get(a).map_or(0.0, |points| points * (product + moments.gradient(a)));
            swept[[a, a]] += dispersion * problem.precision(&pool[a]);
        }
        let facts = |a| Facts {
            curvature: moments.gram(a, a),
            support: moments.support(a),
            covariance: moments.covariance(a),
        };
        let elsewhere = draft
            .parts
            .iter()
            .enumerate()
            .filter(|part| part.0 != total)
            .flat_map(|part| &part.1.lines);
        let prices = Prices::new(problem, &draft.terms, elsewhere);
        let mut selection = Self {
            problem,
            pool,
            swept,
            chosen: Vec::new(),
            facts: (0..size).map(facts).collect(),
            prices,
            dispersion,
        };
        for line in 0..lines.len() {
            if line == 0
                || selection.swept[[line, line]]
                    > 1e-3 * MIN_NOVELTY * selection.facts[line].curvature
            {
                selection.toggle(line);
            }
        }
        selection
    }

    /// Sweeps a line in, or out again.
    fn toggle(&mut self, line: usize) {
        let place = self.chosen.iter().position(|&chosen| chosen == line);
        let (pivot, row) = (self.swept[[line, line]], self.swept.row(line).to_vec());
        let cells = self.swept.as_slice_mut().unwrap_or_default();
        vectorized!(_ => for (other, &entry) in cells.chunks_exact_mut(row.len()).zip(&row) {
            let factor = entry / pivot;
            other.iter_mut().zip(&row).for_each(|(cell, entry)| *cell -= factor * entry);
        });
        let edge = Array1::from(row) / pivot.abs();
        self.swept.row_mut(line).assign(&edge);
        self.swept.column_mut(line).assign(&edge);
        self.swept[[line, line]] = -pivot.recip();
        if let Some(place) = place {
            self.chosen.remove(place);
            self.prices.remove(&self.pool[line]);
        } else {
            self.chosen.push(line);
            self.prices.add(&self.pool[line]);
        }
    }

    fn points(&self, line: usize) -> f64 {
        self.swept[[line, self.pool.len()]]
    }

    fn loss(&self) -> f64 {
        self.points(self.pool.len())
    }

    /// The deviance and the price together.
    pub(super) fn cost(&self) -> f64 {
        self.problem.deviance(self.loss()) + self.prices.total()
    }

    pub(super) fn part(&self) -> Part {
        let lines = self.chosen.iter().map(|&line| self.pool[line].clone()).collect();
        Part { lines, points: self.chosen.iter().map(|&line| self.points(line)).collect() }
    }

    /// A rule needs rows inside it and outside, and points with the sign of its plain covariance with the
    /// target, so that none exists only to cancel another.
    fn is_sound(&self, line: &Line, facts: Facts, points: f64, leeway: f64) -> bool {
        let size = self.problem.size;
        let needed = leeway * (0.25 * size.sqrt()).max(2.0).min(size / 4.0);
        !matches!(line, Line::Rule(_))
            || (points * facts.covariance > 0.0
                && facts.support.min(size - facts.support) >= needed)
    }

    /// Tuning may have taken some of a rule's rows, which is forgiven up to a half.
    fn unsound(&self) -> impl Iterator<Item = usize> {
        self.chosen.iter().copied().filter(|&line| {
            !self.is_sound(&self.pool[line], self.facts[line], self.points(line), 0.5)
        })
    }

    fn cost_without(&mut self, line: usize) -> f64 {
        self.prices.remove(&self.pool[line]);
        let cost = self
            .problem
            .deviance(self.loss() - self.points(line).powi(2) / self.swept[[line, line]])
            + self.prices.total();
        self.prices.add(&self.pool[line]);
        cost
    }

    /// The chosen rules, from the one that would be missed least.
    pub(super) fn weakest_rules(&mut self) -> Vec<usize> {
        let mut rules = self.chosen.clone();
        rules.retain(|&line| matches!(self.pool[line], Line::Rule(_)));
        let mut costs: Vec<_> =
            rules.into_iter().map(|line| (self.cost_without(line), line)).collect();
        costs.sort_by(|a, b| a.0.total_cmp(&b.0));
        costs.into_iter().map(|(_, line)| line).collect()
    }

    /// Calls `offer` with the cost of adding a line, if `has_room`, and of putting it in each other's place.
    fn moves_of(
        &mut self,
        outsider: &Outsider,
        has_room: bool,
        mut offer: impl FnMut(f64, Option<usize>),
    ) {
        let Outsider { line, facts, coefficients, curvature, product } = *outsider;
        let ridge = self.dispersion * self.problem.precision(line);
        let is_new = |curvature: f64| curvature - ridge > MIN_NOVELTY * facts.curvature;
        self.prices.add(line);
        if has_room && is_new(curvature) && self.is_sound(line, facts, product, 1.0) {
            offer(
                self.problem.deviance(self.loss() - product * product / curvature)
                    + self.prices.total(),
                None,
            );
        }
        for (&other, coefficient) in self.chosen.iter().zip(coefficients).skip(1) {
            let (points, variance) = (self.points(other), -self.swept[[other, other]]);
            let curvature = curvature + coefficient * coefficient / variance;
            let product = product + coefficient * points / variance;
            let change = points * points / variance - product * product / curvature;
            // No saving in price makes up for more than this.
            if change < 60.0 * self.dispersion
                && is_new(curvature)
                && self.is_sound(line, facts, product, 1.0)
            {
                self.prices.remove(&self.pool[other]);
                offer(
                    self.problem.deviance(self.loss() + change) + self.prices.total(),
                    Some(other),
                );
                self.prices.add(&self.pool[other]);
            }
        }
        self.prices.remove(line);
    }

    /// Makes the best move while any pays, up to `max_lines` lines besides the base and `max_added` more than
    /// now. Tells whether it made any.
    pub(super) fn improve(&mut self, max_lines: usize, max_added: usize) -> bool {
        let before = self.chosen.clone();
        loop {
            let mut droppable: Vec<_> = self.unsound().collect();
            if droppable.is_empty()
                && (self.chosen.len() > 1 + max_lines || self.cost().is_infinite())
            {
                droppable = self.chosen[1..].to_vec();
            }
            let costs: Vec<_> =
                droppable.into_iter().map(|line| (self.cost_without(line), line)).collect();
            let Some((_, line)) = costs.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
                break;
            };
            self.toggle(line);
        }
        let limit = max_lines.min(before.len() - 1 + max_added);
        for _ in 0..4 * self.pool.len() {
            if !self.make_best_move(self.chosen.len() <= limit) {
                break;
            }
        }
        self.chosen != before
    }

    fn make_best_move(&mut self, has_room: bool) -> bool {
        let (to_beat, mut moves) = (self.cost() - MIN_GAIN, Vec::new());
        for line in 1..self.pool.len() {
            if self.chosen.contains(&line) {
                moves.push((self.cost_without(line), Move { add: None, drop: Some(line) }));
                continue;
            }
            let coefficients: Vec<_> =
                self.chosen.iter().map(|&chosen| self.swept[[line, chosen]]).collect();
            let outsider = Outsider {
                line: &self.pool[line].clone(),
                facts: self.facts[line],
                coefficients: &coefficients,
                curvature: self.swept[[line, line]],
                product: self.points(line),
            };
            self.moves_of(&outsider, has_room, |cost, drop| {
                moves.push((cost, Move { add: Some(line), drop }));
            });
        }
        moves.retain(|found| found.0 < to_beat);
        moves.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A move may turn another rule's points against its covariance.
        for (_, Move { add, drop }) in moves.into_iter().take(12) {
            let (swept, chosen, prices) =
                (self.swept.clone(), self.chosen.clone(), self.prices.clone());
            drop.into_iter().chain(add).for_each(|line| self.toggle(line));
            while let Some(line) = self.unsound().min() {
                self.toggle(line);
            }
            if self.cost() < to_beat {
                return true;
            }
            (self.swept, self.chosen, self.prices) = (swept, chosen, prices);
        }
        false
    }

    /// Replaces each line's points by `round(line, points, standard error)`, letting the later ones make up for
    /// the earlier. The base is last, and is left as they make it.
    pub(super) fn round(mut self, mut round: impl FnMut(&Line, f64, f64) -> f64) -> Part {
        let (mut part, target) = (self.part(), self.pool.len());
        for place in (1..part.lines.len()).rev() {
            let line = self.chosen[place];
            let error = (-self.swept[[line, line]] * self.dispersion).sqrt();
            part.points[place] = round(&self.pool[line], self.points(line), error);
            self.toggle(line);
            for &other in &self.chosen {
                self.swept[[other, target]] -= self.swept[[other, line]] * part.points[place];
            }
        }
        part.points[0] = self.points(0);
        part
    }
}

/// The `count` candidates with which the best move costs least, given all of a total's lines.
pub(super) fn shortlist(
    problem: &Problem,
    draft: &Draft,
    total: usize,
    candidates: Vec<Line>,
    has_room: bool,
    count: usize,
) -> Vec<Line> {
    let model = (&draft.terms[..], &draft.parts[total]);
    let mut selection =
        Selection::new(problem, draft, total, &[], &problem.moments_with(model, &[]));
    let (products, curvatures) = products(problem, draft, total, &candidates);
    let (Part { points, .. }, lines) = (model.1, model.1.lines.len());
    let mut ranked = Vec::new();
    for ((line, products), curvature) in candidates.into_iter().zip(products.rows()).zip(curvatures)
    {
        let (chosen, products) = (&selection.chosen, products.to_vec());
        let (with_lines, [gradient, support, covariance]) =
            (&products[1..=lines], [1, 2, 3].map(|place| products[lines + place]));
        let coefficient = |&a: &usize| {
            -chosen.iter().map(|&b| selection.swept[[a, b]] * with_lines[b]).sum::<f64>()
        };
        let coefficients: Vec<_> = chosen.iter().map(coefficient).collect();
        let explained: f64 = chosen
            .iter()
            .zip(&coefficients)
            .map(|(&a, coefficient)| coefficient * with_lines[a])
            .sum();
        let now: f64 =
            points.iter().zip(with_lines).map(|(points, product)| points * product).sum();
        let solved: f64 = chosen.iter().map(|&a| selection.points(a) * with_lines[a]).sum();
        let outsider = Outsider {
            line: &line,
            facts: Facts { curvature, support, covariance },
            coefficients: &coefficients,
            curvature: curvature + selection.dispersion * problem.precision(&line) - explained,
            product: gradient + now - solved,
        };
        let mut lowest = f64::INFINITY;
        selection.moves_of(&outsider, has_room, |cost, _| lowest = lowest.min(cost));
        ranked.extend(lowest.is_finite().then_some((lowest, line)));
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().take(count).map(|(_, line)| line).collect()
}

/// For each candidate, its sum, its product with each of a total's lines, and its gradient, support and
/// covariance; and its product with itself.
fn products(
    problem: &Problem,
    draft: &Draft,
    total: usize,
    candidates: &[Line],
) -> (Array2<f64>, Array1<f64>) {
    type State = (WeightedSums, Array1<f64>, Vec<Strip>);
    let part = &draft.parts[total];
    let width = part.lines.len() + 3;
    let empty = || {
        (
            WeightedSums::new(candidates.len(), width),
            Array1::zeros(candidates.len()),
            vec![Strip::ZERO; width + candidates.len()],
        )
    };
    let add = |(sums, curvatures, strips): &mut State, fired: &Fired, working: &Working| {
        let (columns, others) = strips.split_at_mut(width);
        vectorized!(simd => {
            for (line, column) in part.lines.iter().zip(&mut *columns) {
                fired.column(simd, line, &working.root, column);
            }
            columns[width - 3..].copy_from_slice(&[working.residual, working.unit, problem.centered(simd, fired.tile, working)]);
            for ((line, column), curvature) in candidates.iter().zip(&mut *others).zip(&mut *curvatures) {
                fired.column(simd, line, &working.root, column);
                *curvature += dot(simd, column, column);
            }
        });
        sums.add(others, columns);
    };
    // Sums are taken across their lanes before they are merged.
    let finish = |mut state: State| {
        (std::mem::replace(&mut state.0, WeightedSums::new(0, 0)).finish(), state.1)
    };
    let all = problem.pass(
        (&draft.terms, part),
        2 * width * candidates.len() + 200,
        || vec![empty()],
        |states, fired, working| add(&mut states[0], fired, working),
        |mut a, b| {
            a.extend(b);
            a
        },
    );
    all.into_iter().map(finish).reduce(|a, b| (a.0 + b.0, a.1 + b.1)).unwrap_or_default()
}
