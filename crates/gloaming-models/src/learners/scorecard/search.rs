//! The search for a card of low deviance and price.
//!
//! Each round proposes rules from histograms, shortlists them by their exact gains, selects among those and
//! the present lines, and tunes the corners. A full card is then grown past its limit and cut back, for as
//! long as that finds a better one.

mod draft;
mod features;
mod finish;
mod prices;
mod problem;
mod screen;
mod select;
mod tune;

use gloaming_kernel::{Axis, Progress, Strip, TILE_ROWS};

use self::draft::{Draft, Line, Part};
use self::features::Rows;
use self::problem::Problem;
use self::select::{Selection, shortlist};
use self::tune::{movable, tune};
use super::Scorecard;
use super::card::{Card, totals};
use crate::fitting::training::{relative, weighted_summary};
use crate::sampling::sample;
use crate::{Dataset, Error, Notice};

/// A larger table is searched on a sample: a sixteenth of it, within these bounds.
const SEARCHED_ROWS: [usize; 2] = [8192, 49_152];
/// The most rounds, besides one for every two lines.
const ROUNDS: usize = 11;
/// The rules that a round proposes, and those that it shortlists.
const PROPOSED: usize = 96;
const SHORTLISTED: usize = 24;
/// How often a settled card is grown and cut back, if each time finds a better one.
const REGROWTHS: usize = 3;
/// It grows by this share of its limit, at this share of the prices.
const REGROWTH: f64 = 0.4;
/// The weakest rules that a settled card is tried without.
const PRUNED: usize = 2;
/// Solving for more slopes than this together would take longer than the search.
const MAX_SLOPES_AT_ONCE: usize = 100;

pub(super) fn learn(
    settings: &Scorecard,
    all: &Dataset,
    progress: Progress,
) -> Result<(Card, Vec<Notice>), Error> {
    let data = &*all.distinct();
    let searched = data.select(&searched_rows(data, settings.seed));
    let (descriptions, features) = features::describe(&searched)?;
    let target = weighted_summary(data.target(), data.weights())?;
    let axis = Axis { offset: target.mean, unit: target.deviation };

    let start = Part { lines: vec![Line::Base], points: vec![0.0] };
    let mut draft =
        Draft { terms: Vec::new(), parts: vec![start; totals(data.classes().map(<[_]>::len))] };
    let rows = Rows::pack(&features, searched.inputs(), None);
    let mut targets = Targets::new(&searched, &rows, axis, &draft);
    targets.solve(&mut draft)?;
    if !features.is_empty() && !target.is_constant() {
        draft = search(settings, &mut targets, draft, progress)?;
    }

    let used = finish::used_features(&draft);
    let all_rows =
        (searched.rows() < data.rows()).then(|| Rows::pack(&features, data.inputs(), Some(&used)));
    if let Some(rows) = &all_rows {
        targets = Targets::new(data, rows, axis, &draft);
        targets.solve(&mut draft)?;
    }
    progress.report(1.0)?;
    let mut notices: Vec<_> = (0..descriptions.len())
        .filter(|&column| features.iter().all(|feature| feature.input != column))
        .map(|column| Notice::ConstantColumn { column })
        .collect();
    notices.extend(target.is_constant().then_some(Notice::ConstantTarget));
    Ok((finish::card(all, &descriptions, &mut targets, draft)?, notices))
}

/// All rows, or a sample in which a rare class is kept whole. That shifts only the bases, which all rows correct.
fn searched_rows(data: &Dataset, seed: u64) -> Vec<usize> {
    let most = (data.rows() / 16).clamp(SEARCHED_ROWS[0], SEARCHED_ROWS[1]);
    let Some(classes) = data.classes().filter(|_| data.rows() > most) else {
        return sample(data.rows(), most, seed);
    };
    let mut members = vec![Vec::new(); classes.len()];
    data.target().iter().enumerate().for_each(|(row, &class)| members[class as usize].push(row));
    members.sort_by_key(Vec::len);
    let mut rows = Vec::new();
    for (place, class) in members.iter().enumerate() {
        let share = (most - rows.len()) / (members.len() - place);
        rows.extend(sample(class.len(), share, seed).into_iter().map(|member| class[member]));
    }
    rows.sort_unstable();
    rows
}

/// What the totals are fitted to.
struct Targets<'a> {
    rows: &'a Rows<'a>,
    /// The target as it is in the data set.
    y: Vec<Strip>,
    axis: Axis,
    classes: Option<usize>,
    roots: Vec<Strip>,
    size: f64,
    /// With more than two classes, each one's total in every row.
    totals: Vec<Vec<Strip>>,
}

fn strips(values: impl Iterator<Item = f64>) -> Vec<Strip> {
    let mut strips = Vec::new();
    for (row, value) in values.enumerate() {
        strips.resize(1 + row / TILE_ROWS, Strip::ZERO);
        strips[row / TILE_ROWS][row % TILE_ROWS] = value;
    }
    strips
}

impl<'a> Targets<'a> {
    fn new(data: &Dataset, rows: &'a Rows, axis: Axis, draft: &Draft) -> Self {
        let size = data.effective_rows();
        let weights = data.weights().map(relative);
        let root = |row| {
            (size / data.rows() as f64 * weights.as_ref().map_or(1.0, |weights| weights[row]))
                .sqrt()
        };
        let classes = data.classes().map(<[_]>::len);
        let several = if draft.parts.len() > 1 { draft.parts.len() } else { 0 };
        let mut targets = Self {
            rows,
            y: strips(data.target().iter().copied()),
            axis,
            classes,
            roots: strips((0..data.rows()).map(root)),
            size,
            totals: vec![vec![Strip::ZERO; rows.tiles()]; several],
        };
        (0..several).for_each(|total| targets.update(draft, total));
        targets
    }

    fn problem(&self, total: usize) -> Problem<'_> {
        let class = (total + usize::from(self.classes == Some(2))) as f64;
        let target = |y: f64| {
            if self.classes.is_some() { f64::from(y == class) } else { self.axis.apply(y) }
        };
        let y: Vec<_> = self.y.iter().map(|strip| Strip(strip.0.map(target))).collect();
        let weighted = y.iter().zip(&self.roots).flat_map(|(y, roots)| y.iter().zip(roots.iter()));
        let mean = weighted.map(|(y, root)| y * root * root).sum::<f64>() / self.size;
        let rivals = |tile: usize| {
            let others = || {
                self.totals
                    .iter()
                    .enumerate()
                    .filter(|other| other.0 != total)
                    .map(|other| &other.1[tile])
            };
            Strip(std::array::from_fn(|row| {
                let Some(highest) = others().map(|totals| totals[row]).reduce(f64::max) else {
                    return 0.0;
                };
                highest + others().map(|totals| (totals[row] - highest).exp()).sum::<f64>().ln()
            }))
        };
        let rivals = self.classes.map(|_| (0..self.rows.tiles()).map(rivals).collect());
        Problem {
            rows: self.rows,
            y,
            mean,
            roots: &self.roots,
            size: self.size,
            rivals,
            price_share: 1.0,
        }
    }

    /// Takes note of a total's new lines.
    fn update(&mut self, draft: &Draft, total: usize) {
        if !self.totals.is_empty() {
            self.totals[total] = self.rows.totals(&draft.terms, &draft.parts[total]);
        }
    }

    /// Solves for the points, for one total after another.
    fn solve(&mut self, draft: &mut Draft) -> Result<(), Error> {
        let cycles = if self.totals.is_empty() { 1 } else { 3 };
        for total in (0..draft.parts.len()).cycle().take(cycles * draft.parts.len()) {
            tune(&self.problem(total), draft, total, &[], 12, 1e-3)?;
            self.update(draft, total);
        }
        Ok(())
    }
}

/// How one round goes.
#[derive(Clone, Copy)]
struct Round {
    number: usize,
    max_lines: usize,
    max_conditions: usize,
}

fn search(
    settings: &Scorecard,
    targets: &mut Targets,
    mut draft: Draft,
    progress: Progress,
) -> Result<Draft, Error> {
    let totals = draft.parts.len();
    let usual = if totals == 1 {
        Scorecard::DEFAULT_MAX_RULES
    } else {
        totals * Scorecard::DEFAULT_MAX_RULES / 2
    };
    let all_lines = settings.max_rules.unwrap_or(usual);
    let max_lines = |total: usize| (all_lines + totals - 1 - total) / totals;
    let max_rounds = ROUNDS + max_lines(0) / 2;
    let round =
        |number, max_lines| Round { number, max_lines, max_conditions: settings.max_conditions };

    let mut is_settled = vec![false; totals];
    for number in 1..=max_rounds {
        for (total, is_settled) in is_settled.iter_mut().enumerate().filter(|total| !*total.1) {
            progress.report(0.6 * number as f64 / max_rounds as f64)?;
            *is_settled =
                !play(&targets.problem(total), &mut draft, total, round(number, max_lines(total)))?;
            targets.update(&draft, total);
        }
    }

    for total in 0..totals {
        let (mut problem, max_lines) = (targets.problem(total), max_lines(total));
        let grown = (max_lines + (max_lines as f64 * REGROWTH).ceil() as usize, REGROWTH);
        let mut lowest = prune(&problem, &mut draft, total, max_lines)?;
        for mut trial in with_all_slopes(&problem, &draft, total) {
            let cost = settle(&problem, &mut trial, total, max_lines)?;
            if cost < lowest {
                (draft, lowest) = (trial, cost);
            }
        }
        for attempt in 0..REGROWTHS {
            progress.report(
                0.6 + 0.4 * (total * REGROWTHS + attempt) as f64 / (totals * REGROWTHS) as f64,
            )?;
            let mut trial = draft.clone();
            let stages = [grown, grown, (max_lines, 1.0), (max_lines, 1.0)];
            for (number, (max_lines, price_share)) in (1 + max_rounds + 5 * attempt..).zip(stages) {
                problem.price_share = price_share;
                play(&problem, &mut trial, total, round(number, max_lines))?;
            }
            let cost = prune(&problem, &mut trial, total, max_lines)?;
            if cost >= lowest - 1.0 {
                break;
            }
            (draft, lowest) = (trial, cost);
        }
        targets.update(&draft, total);
    }
    Ok(draft)
}

/// A total with every slope, both with its rules and without. Inputs that tell something only together, such as
/// the two sides of a difference, are never added one at a time.
fn with_all_slopes(problem: &Problem, draft: &Draft, total: usize) -> Vec<Draft> {
    let features = problem.rows.features;
    let numbers = (0..features.len()).filter(|&feature| features[feature].number().is_some());
    let slopes: Vec<_> = numbers.map(Line::Slope).collect();
    if slopes.len() > MAX_SLOPES_AT_ONCE {
        return Vec::new();
    }
    let trial = |kept: usize| {
        let mut trial = draft.clone();
        let Part { lines, points } = &mut trial.parts[total];
        lines.truncate(kept);
        points.truncate(kept);
        lines.extend(
            slopes.iter().filter(|slope| !lines.contains(slope)).cloned().collect::<Vec<_>>(),
        );
        points.resize(lines.len(), 0.0);
        trial.compact(&mut []);
        trial
    };
    vec![trial(usize::MAX), trial(1)]
}

/// One round for one total. Tells whether its lines changed.
fn play(problem: &Problem, draft: &mut Draft, total: usize, round: Round) -> Result<bool, Error> {
    let mut candidates =
        screen::propose(problem, draft, total, round.max_conditions, round.number, PROPOSED);
    let (features, lines) = (problem.rows.features, &draft.parts[total].lines);
    let mut simpler: Vec<_> = (0..features.len())
        .filter(|&feature| features[feature].number().is_some())
        .map(Line::Slope)
        .collect();
    for literals in lines.iter().map(Line::literals).filter(|literals| literals.len() > 1) {
        simpler.extend((0..literals.len()).map(|left_out| {
            Line::rule([&literals[..left_out], &literals[left_out + 1..]].concat())
        }));
    }
    candidates.extend(simpler);
    candidates.sort_unstable();
    candidates.dedup();
    candidates.retain(|line| !lines.contains(line));

    let has_room = lines.len() <= round.max_lines;
    let max_added = 2 + lines.len() / 4;
    let mut others = shortlist(problem, draft, total, candidates, has_room, SHORTLISTED);
    draft.compact(&mut others);
    let moments = problem.moments_with((&draft.terms, &draft.parts[total]), &others);
    let mut selection = Selection::new(problem, draft, total, &others, &moments);
    let has_moved = selection.improve(round.max_lines, max_added);
    draft.parts[total] = selection.part();
    draft.compact(&mut []);
    if has_moved {
        let ramps = movable(problem, draft, total);
        tune(problem, draft, total, &ramps, 3, 1.0)?;
    }
    Ok(has_moved)
}

/// Settles, and drops the rules that only patch a misplaced corner, which shows once the corners have moved again.
/// Gives the cost.
fn prune(
    problem: &Problem,
    draft: &mut Draft,
    total: usize,
    max_lines: usize,
) -> Result<f64, Error> {
    let mut lowest = settle(problem, draft, total, max_lines)?;
    'pruning: loop {
        let moments = problem.moments_with((&draft.terms, &draft.parts[total]), &[]);
        let weakest = Selection::new(problem, draft, total, &[], &moments).weakest_rules();
        for line in weakest.into_iter().take(PRUNED) {
            let mut trial = draft.clone();
            trial.parts[total].lines.remove(line);
            trial.parts[total].points.remove(line);
            trial.compact(&mut []);
            let ramps = movable(problem, &trial, total);
            tune(problem, &mut trial, total, &ramps, 4, 1.0)?;
            let cost = settle(problem, &mut trial, total, max_lines)?;
            if cost < lowest {
                (*draft, lowest) = (trial, cost);
                continue 'pruning;
            }
        }
        return Ok(lowest);
    }
}

/// Solves for the points and drops the lines that are unsound or do not pay, until none is. Gives the cost.
fn settle(
    problem: &Problem,
    draft: &mut Draft,
    total: usize,
    max_lines: usize,
) -> Result<f64, Error> {
    loop {
        tune(problem, draft, total, &[], 12, 1e-3)?;
        let moments = problem.moments_with((&draft.terms, &draft.parts[total]), &[]);
        let mut selection = Selection::new(problem, draft, total, &[], &moments);
        selection.improve(max_lines, 0);
        let (cost, part) = (selection.cost(), selection.part());
        if part.lines.len() == draft.parts[total].lines.len() {
            return Ok(cost);
        }
        draft.parts[total] = part;
        draft.compact(&mut []);
    }
}
