//! The choice of how many rules to have and how long to tune them, on held-out rows.

use gloaming_kernel::{Progress, Tiles};
use ndarray::Array1;
use rayon::prelude::*;

use super::candidate::Candidate;
use crate::fitting::training::{MAX_COEFFICIENTS, Training, Weighted};
use crate::sampling::{SEARCHED_ROWS, sample};
use crate::{CrossValidation, Error, Split};

const FOLDS: usize = 5;
/// Further folds are added until this many rows have been held out, or there are ten.
const ENOUGH_HELD_OUT: usize = 1600;
/// The iterations of each stage of tuning. Held-out error is measured between stages.
const STAGES: [usize; 6] = [3, 6, 12, 20, 30, 40];
const ROWS_PER_RULE: usize = 5;
/// The search sees values rounded to this share of a deviation.
const GRAIN: f64 = 1.0 / (1 << 20) as f64;

struct Fold {
    train: Weighted,
    test: Weighted,
    line: Candidate,
}

/// One number of rules after one length of tuning.
struct Choice {
    /// The model of each fold.
    candidates: Vec<Candidate>,
    iterations: usize,
    /// The squared error of each held-out row.
    errors: Array1<f64>,
    mean_error: f64,
}

pub(super) fn best_candidate(
    training: &Training,
    max_rules: usize,
    seed: u64,
    progress: Progress,
) -> Result<Candidate, Error> {
    let tiles = &training.tiles;
    let counts = rule_counts(tiles, max_rules);
    let folds = if counts.is_empty() { Vec::new() } else { folds(training, seed)? };
    if folds.is_empty() {
        return Candidate::line(tiles);
    }
    let searching = 1.0 / (1.0 + tiles.rows() as f64 / (10 * SEARCHED_ROWS) as f64);
    let mut choices = vec![Choice::new(&folds, 0, |_, fold| Ok(fold.line.clone()))?];
    let work = |counts: &[usize]| counts.iter().map(|count| count.pow(2)).sum::<usize>() as f64;
    for (index, &rules) in counts.iter().enumerate() {
        let [from, to] =
            [index, index + 1].map(|end| searching * work(&counts[..end]) / work(&counts));
        choices.extend(tuning_path(&folds, rules, seed, progress.between(from, to))?);
    }

    let choice = simplest_near_best(&choices);
    let progress = progress.between(searching, 1.0);
    // The folds' rules are tuned already, so the final model carries on from the best of them.
    let solved = choice.candidates.par_iter().map(|candidate| candidate.tuned(tiles, 0, progress));
    let solved: Vec<_> = solved.collect::<Result<_, _>>()?;
    let best = solved.iter().reduce(|a, b| if b.loss < a.loss * (1.0 - 1e-9) { b } else { a });
    best.unwrap_or(&solved[0]).tuned(tiles, choice.iterations.div_ceil(FOLDS - 1), progress)
}

/// The numbers of rules to try beyond one: the most that the table supports, and a falling series.
fn rule_counts(tiles: &Tiles, max_rules: usize) -> Vec<usize> {
    // Wide tables get fewer rules by default, because time grows with the coefficients' square.
    let coefficients = (50 * max_rules.min(MAX_COEFFICIENTS)).clamp(600, MAX_COEFFICIENTS);
    let most = max_rules.min(tiles.rows() / ROWS_PER_RULE).min(coefficients / tiles.width());
    let series = std::iter::successors(Some(most), |&count| Some(count * 2 / 3));
    let mut counts: Vec<_> = series.take_while(|&count| count > 1).collect();
    counts.reverse();
    counts
}

/// None if the rows cannot be split.
fn folds(training: &Training, seed: u64) -> Result<Vec<Fold>, Error> {
    let tiles = &training.tiles;
    let rows = sample(tiles.rows(), SEARCHED_ROWS, seed);
    let data = training.data.select(&rows);
    let wanted = (FOLDS * ENOUGH_HELD_OUT).div_ceil(rows.len()).clamp(2, 2 * FOLDS);
    // A series has only one order.
    let shuffles = if data.series().is_some() { 1 } else { wanted.div_ceil(FOLDS) };
    let mut splits = Vec::new();
    for shuffle in 0..shuffles {
        let validation = CrossValidation::new(FOLDS).seed(seed.wrapping_add(1 + shuffle as u64));
        if let Some(validation) = validation.fitted_to(&data) {
            splits.extend(validation.splits(&data)?);
        }
    }
    splits.truncate(wanted);
    // Long tuning magnifies differences in the last digit, which a change of units would bring.
    let rounded = |row, column| (tiles.get(row, column) / GRAIN).round() * GRAIN;
    let pack = |part: &[usize]| {
        let part: Vec<_> = part.iter().map(|&i| rows[i]).collect();
        Weighted {
            tiles: Tiles::from_fn(part.len(), tiles.width(), |i, column| rounded(part[i], column)),
            roots: tiles.roots.as_ref().map(|roots| roots.select(&part)),
        }
    };
    let fold = |(train, test): &Split| {
        let train = pack(train);
        Ok(Fold { line: Candidate::line(&train)?, train, test: pack(test) })
    };
    splits.par_iter().map(fold).collect()
}

/// The choices along the tuning of one number of rules, until two stages have brought no gain.
fn tuning_path(
    folds: &[Fold],
    rules: usize,
    seed: u64,
    progress: Progress,
) -> Result<Vec<Choice>, Error> {
    let start = |index: usize, fold: &Fold| {
        fold.line.with_rules(&fold.train, rules, seed.wrapping_add(index as u64))
    };
    let mut path = vec![Choice::new(folds, 0, start)?];
    let (mut lowest, mut stalled) = (path[0].mean_error, 0);
    for (stage, iterations) in STAGES.into_iter().enumerate() {
        let (last, progress) = (&path[stage], progress.part(stage, STAGES.len()));
        let tune = |index: usize, fold: &Fold| {
            last.candidates[index].tuned(&fold.train, iterations, progress)
        };
        let next = Choice::new(folds, last.iterations + iterations, tune)?;
        stalled = if next.mean_error < 0.995 * lowest { 0 } else { stalled + 1 };
        lowest = lowest.min(next.mean_error);
        path.push(next);
        if stalled == 2 {
            break;
        }
    }
    Ok(path)
}

impl Choice {
    fn new(
        folds: &[Fold],
        iterations: usize,
        candidate: impl Fn(usize, &Fold) -> Result<Candidate, Error> + Sync,
    ) -> Result<Self, Error> {
        let candidates = folds.par_iter().enumerate().map(|(index, fold)| candidate(index, fold));
        let candidates: Vec<_> = candidates.collect::<Result<_, _>>()?;
        let errors: Array1<f64> = (candidates.iter().zip(folds))
            .flat_map(|(model, fold)| model.premises.squared_errors(&fold.test, &model.consequents))
            .collect();
        Ok(Self { candidates, iterations, mean_error: errors.sum() / errors.len() as f64, errors })
    }
}

/// The first choice whose error is within chance of the lowest. Choices come simplest first.
fn simplest_near_best(choices: &[Choice]) -> &Choice {
    let lower = |a: &'_ &Choice, b: &'_ &Choice| a.mean_error.total_cmp(&b.mean_error);
    let best = choices.iter().min_by(lower).unwrap_or(&choices[0]);
    let standard_error = |choice: &Choice| {
        (&choice.errors - &best.errors).std(1.0) / (best.errors.len() as f64).sqrt()
    };
    let near = |choice: &&Choice| {
        // The line gets more benefit of the doubt, since it is the safest far from the data.
        let k = if choice.candidates[0].premises.count() == 1 { 1.0 } else { 0.5 };
        choice.mean_error <= best.mean_error * 1.01 + k * standard_error(choice) + 1e-9
    };
    choices.iter().find(near).unwrap_or(best)
}
