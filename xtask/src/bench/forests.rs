//! The granular and variable structure learners beside a random forest and boosting.

use anyhow::Result;
use gloaming::inference::readable;
use gloaming::models::{CrossValidation, Granular, Split, Vsr};
use gloaming::{Learner, Progress};
use ndarray::{Array1, Array2};

use super::{Peers, RACE_HEADER, race, time};
use crate::data::REGRESSION_SETS;
use crate::experiments::granular::{SPLITS, errors, random_halves};
use crate::experiments::variable_structure::{external_problems, shipped_problems};
use crate::geometric_mean;
use crate::markdown::table;
use crate::synthetic::friedman;

pub(super) fn section(peers: &Peers) -> Result<String> {
    let (x, y) = friedman(100_000, 8, 3);
    peers.share("x", x.view())?;
    peers.share("y", y.view())?;
    let forest = peers.python("learning.py", "forest_fit", &[])?;
    let mut races = Vec::new();
    for learner in [Learner::Granular(Granular::incremental()), Learner::Vsr(Vsr::new())] {
        let (ours, _) = time(|| learner.fit(x.view(), y.view(), Progress::NONE))?;
        let work = format!("Default `{}` fit, 100,000 × 8", learner.name());
        races.push(race(&work, ours, Some(&forest), 1.0, Some(1.0)));
    }
    Ok(format!(
        "{}\nMean test RMSE over the {SPLITS} random halves of [the granular tables](experiments/granular.md).\n\n{}\n\
         RMSE on the folds of [the variable structure tables](experiments/variable-structure.md). Trees cannot follow a \
         series beyond the range that they learned from, so there the line is the one to beat.{}\n\n{}",
        table(RACE_HEADER, &races),
        granular(peers)?,
        if peers.external.is_some() { " The last five sets need `--external DIR`." } else { "" },
        variable_structure(peers)?
    ))
}

/// The peers that errors are set beside.
pub(super) const PEERS: &str = "100-tree forest | LightGBM";

/// For the forest and for boosting, the RMSE on the test rows of each split.
fn peer_errors(
    peers: &Peers,
    x: &Array2<f64>,
    y: &Array1<f64>,
    splits: &[Split],
) -> Result<[Array1<f64>; 2]> {
    let mut roles = Array2::zeros((y.len(), splits.len()));
    for (mut roles, (train, test)) in roles.columns_mut().into_iter().zip(splits) {
        train.iter().for_each(|&row| roles[row] = 1.0);
        test.iter().for_each(|&row| roles[row] = -1.0);
    }
    peers.share("x", x.view())?;
    peers.share("y", y.view())?;
    peers.share("roles", roles.view())?;
    let errors = peers.python("learning.py", "peer_errors", &[])?.output;
    Ok(<[_; 2]>::from(errors.split_at(splits.len())).map(|errors| errors.to_vec().into()))
}

/// Their RMSE over the test rows of all splits together.
pub(super) fn pooled_errors(
    peers: &Peers,
    x: &Array2<f64>,
    y: &Array1<f64>,
    splits: &[Split],
) -> Result<[f64; 2]> {
    let sizes: Array1<f64> = splits.iter().map(|(_, test)| test.len() as f64).collect();
    Ok(peer_errors(peers, x, y, splits)?
        .map(|errors| (errors.pow2().dot(&sizes) / sizes.sum()).sqrt()))
}

/// Rows of the errors of the line, the forest, boosting and our learner, and their means as shares of boosting's.
pub(super) fn error_rows(errors: &[(&str, [f64; 4])], label: &str) -> Vec<String> {
    let row = |(name, errors): &(&str, [f64; 4])| {
        format!("{name} | {}", errors.map(|error| readable(error, 3)).join(" | "))
    };
    let share = |column: usize| {
        format!(
            "**{:.2}**",
            geometric_mean(&errors.iter().map(|row| row.1[column] / row.1[2]).collect::<Vec<_>>())
        )
    };
    let means = (!errors.is_empty())
        .then(|| format!("{label}, over LightGBM's | {}", [0, 1, 2, 3].map(share).join(" | ")));
    errors.iter().map(row).chain(means).collect()
}

fn granular(peers: &Peers) -> Result<String> {
    let mut rows = Vec::new();
    for set in &REGRESSION_SETS[..2] {
        let data = set.load()?;
        let splits: Vec<_> =
            (0..SPLITS).map(|seed| random_halves(data.1.len(), seed)).collect::<Result<_>>()?;
        let [forest, boosting] =
            peer_errors(peers, &data.0, &data.1, &splits)?.map(|errors| errors.sum());
        let sum = |learner: fn(u64) -> Learner| {
            splits
                .iter()
                .zip(0..)
                .map(|(split, seed)| Ok(errors(&learner(seed), &data, split)?[1]))
                .sum::<Result<f64>>()
        };
        let (line, ours) = (
            sum(|_| Learner::Linear)?,
            sum(|seed| Learner::Granular(Granular::incremental().seed(seed)))?,
        );
        rows.push((set.name, [line, forest, boosting, ours].map(|sum| sum / SPLITS as f64)));
    }
    Ok(table(&format!("Data | Linear | {PEERS} | `igm`"), &error_rows(&rows, "Geometric mean")))
}

fn variable_structure(peers: &Peers) -> Result<String> {
    let external = peers.external.as_deref().map(external_problems).transpose()?;
    let (mut tables, mut series) = (Vec::new(), Vec::new());
    for problem in shipped_problems()?.into_iter().chain(external.into_iter().flatten()) {
        let splits = CrossValidation::new(5).splits(&problem.data()?)?;
        let [forest, boosting] = pooled_errors(peers, &problem.x, &problem.y, &splits)?;
        let errors = [
            problem.error(&Learner::Linear)?,
            forest,
            boosting,
            problem.error(&Learner::Vsr(Vsr::new()))?,
        ];
        if problem.horizon.is_some() { &mut series } else { &mut tables }
            .push((problem.name, errors));
    }
    let rows = [error_rows(&tables, "The tables"), error_rows(&series, "The series")].concat();
    Ok(table(&format!("Data | Linear | {PEERS} | `vsr`"), &rows))
}
