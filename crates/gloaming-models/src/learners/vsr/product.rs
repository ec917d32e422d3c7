//! The default: Gaussian terms, joined by the product.
//!
//! Two Gaussians of width `gap / √k`, as shares of their sum, are `logistic(±k (z - cut) / gap)`. So
//! these rules are the published complementary terms made smooth, and also an ordinary TSK model.

use gloaming_kernel::Progress;
use ndarray::Array2;
use rayon::prelude::*;

use super::Vsr;
use super::structure::Structure;
use crate::fitting::network::{Consequents, Gaussian, Premises};
use crate::fitting::shrinkage::{Shrinkage, Shrunk};
use crate::fitting::training::{Training, Weighted};
use crate::sampling::searched;
use crate::{Error, Notice, Order};

const TERMS: [usize; 2] = [2, 3];
/// The values of k, from much overlap to little.
const SHARPNESS: [f64; 3] = [0.4, 1.2, 3.5];
/// Rules must lower the line's deviance by this much, the usual mark of strong evidence. The line is
/// the safest far from the data.
const STRONG: f64 = 6.0;

/// The most likely rules, and their consequents for each of the targets that follow the inputs.
pub(super) fn best(
    settings: &Vsr,
    training: &Training,
    tiles: &Weighted,
    progress: Progress,
) -> Result<(Premises, Vec<Consequents>, Option<Notice>), Error> {
    let inputs = training.inputs.len();
    let solve = |premises: &Premises, shrinkage: Shrinkage, tiles: &Weighted| {
        let equations = premises.normal_equations(tiles, Order::First, tiles.width() - inputs);
        shrinkage.with_rules(premises.count()).most_likely(&equations, tiles.rows())
    };
    let sample = searched(tiles, settings.seed);
    let line = solve(&Premises::single(inputs), Shrinkage::of_line(inputs), &sample)?;

    let terms = if settings.terms.is_some() { settings.terms.as_slice() } else { &TERMS };
    let structures = terms.iter().map(|&terms| Structure::new(settings, training, terms));
    let structures: Vec<_> = structures.collect::<Result<_, _>>()?;
    // At the widest overlap a condition says so little that it is not printed, yet it may decide a class.
    let sharpness = &SHARPNESS[usize::from(training.data.classes().is_some())..];
    let choices: Vec<_> = structures
        .iter()
        .flat_map(|structure| sharpness.iter().map(move |&k| (structure, k)))
        .collect();
    let judge = |(index, &(structure, k)): (usize, &(&Structure, f64))| {
        progress.report(0.7 * index as f64 / choices.len() as f64)?;
        let premises = premises(structure, k);
        Ok((solve(&premises, line.shrinkage, &sample)?, premises, structure.crowding()))
    };
    let judged: Vec<_> = choices.par_iter().enumerate().map(judge).collect::<Result<_, Error>>()?;
    // Rows of one subject repeat their evidence. A classifier always gets rules, since one rule that holds
    // everywhere could name only one of its classes.
    let repetition =
        sample.rows() as f64 / training.data.effective_rows().min(sample.rows() as f64);
    let margin = STRONG * repetition + (repetition - 1.0) * (inputs as f64 + 1.0);
    let mut to_beat =
        if training.data.classes().is_some() { f64::INFINITY } else { line.deviance - margin };
    let mut best = (line, Premises::single(inputs), Some(Notice::OnlyALine));
    for choice in judged {
        // Of choices that are alike up to rounding, the first wins whatever the units.
        if choice.0.deviance < to_beat {
            (to_beat, best) = (choice.0.deviance - 1e-3, choice);
        }
    }
    let (Shrunk { shrinkage, mut ridge, .. }, premises, notice) = best;

    if sample.rows() < tiles.rows() {
        progress.report(0.7)?;
        ridge = solve(&premises, shrinkage, tiles)?.ridge;
    }
    let by_target = ridge.coefficients.exact_chunks(premises.count() * (1 + inputs)).into_iter();
    let consequents =
        by_target.map(|coefficients| Consequents::new(coefficients, premises.count())).collect();
    Ok((premises, consequents, notice))
}

fn premises(structure: &Structure, k: f64) -> Premises {
    let (mut terms, mut firsts) = (Vec::new(), Vec::new());
    for centers in &structure.centers {
        let gap = (centers[centers.len() - 1] - centers[0]) / (centers.len() - 1) as f64;
        firsts.push(terms.len());
        terms.extend(centers.iter().map(|&center| Gaussian { center, width: gap / k.sqrt() }));
    }
    let mut rules =
        Array2::from_shape_fn((structure.rules(), firsts.len()), |(_, input)| firsts[input]);
    for (rule, mut terms) in rules.rows_mut().into_iter().enumerate() {
        for (index, cut) in structure.cuts.iter().enumerate() {
            terms[cut.input] += usize::from(structure.is_above(rule, index));
        }
    }
    Premises { terms, rules }
}
