//! The learners' held-out errors.

use std::path::Path;

use anyhow::{Result, ensure};
use gloaming::inference::readable;
use gloaming::models::{
    Anfis, CrossValidation, ErrorQuantiles, LinearRegression, Metrics, RuleModel, Tsk,
};
use gloaming::{Learner, Progress};
use ndarray::{Array1, Array2, Axis};

use super::Effort;
use crate::data::{REGRESSION_SETS, read, split};
use crate::geometric_mean;
use crate::markdown::table;
use crate::synthetic::PROBLEMS;

const HEADER: &str = "Data | Rows × inputs | `linear` | `anfis` | `tsk`";

/// A row of the table, and the default learner's error as a share of the baseline's.
fn compare(
    name: &str,
    (x, y): &(Array2<f64>, Array1<f64>),
    effort: Effort,
) -> Result<(String, f64)> {
    let shuffles = effort.pick(3, 1);
    let error = |learner: Learner| {
        let rmse = |seed| {
            let fit = |x: ndarray::ArrayView2<f64>, y: ndarray::ArrayView1<f64>| {
                learner.fit(x, y, Progress::NONE)
            };
            Ok(CrossValidation::new(5).seed(seed).run(x.view(), y.view(), fit)?.metrics.rmse)
        };
        (0..shuffles).map(rmse).sum::<Result<f64>>().map(|sum| sum / shuffles as f64)
    };
    let anfis = Learner::Anfis(Anfis::new().epochs(effort.pick(100, 3)));
    let errors = [error(Learner::Linear)?, error(anfis)?, error(Learner::default())?];
    let cells = errors
        .map(
            |error| if effort == Effort::Full { format!("{error:.2}") } else { readable(error, 2) },
        )
        .join(" | ");
    Ok((format!("{name} | {} × {} | {cells}", x.nrows(), x.ncols()), errors[2] / errors[0]))
}

pub(super) fn shipped(effort: Effort, _values: &mut crate::Values) -> Result<String> {
    let mut rows = Vec::new();
    for set in &REGRESSION_SETS {
        let (row, share) = compare(set.name, &set.load()?, effort)?;
        ensure!(
            effort == Effort::Quick || share <= 1.02,
            "tsk is worse than linear regression on {}",
            set.name
        );
        rows.push(row);
    }
    Ok(format!(
        "# Regression\n\n## Real data\n\n\
         Five-fold RMSE with default settings, as a mean over shuffles. Auto MPG is without `origin`, \
         Boston without `chas`, and abalone without `sex`. `anfis` has no guard against overfitting, \
         and shows it. One abalone's height is 24 deviations out, and in a shuffle that also holds out \
         the next tallest, that row alone makes `tsk` worse than the line. [Performance](../performance.md) sets `tsk` beside a random forest.\n\n{}\n\
         ## Small and noisy tables\n\n\
         The RMSE of `tsk` on 3,000 new rows as a share of linear regression's, on simulated \
         problems: the geometric mean over repeated draws. Each heading gives the training rows, and \
         the noise as a multiple of the signal's deviation.\n\n{}\n\
         ## Prediction intervals\n\n\
         The percentage of unseen rows inside a 90% interval. A fifth of the rows is set aside in turn; the \
         model and its interval come from the rest alone, as in `gloaming fit`.\n\n{}",
        table(HEADER, &rows),
        simulated(effort)?,
        intervals(effort)?
    ))
}

fn intervals(effort: Effort) -> Result<String> {
    let learners: Vec<_> = Learner::all(0)
        .into_iter()
        .filter(|learner| effort == Effort::Full || learner.name() == "igm")
        .collect();
    let mut rows = Vec::new();
    for set in effort.pick(&REGRESSION_SETS[..], &REGRESSION_SETS[..1]) {
        let (x, y) = set.load()?;
        let mut row = vec![set.name.to_owned()];
        for learner in &learners {
            let mut covered = 0;
            for (train, test) in CrossValidation::new(5).seed(1).splits(y.len())? {
                let [(x, y), (new_x, new_y)] =
                    [train, test].map(|rows| (x.select(Axis(0), &rows), y.select(Axis(0), &rows)));
                let held = CrossValidation::new(5)
                    .run(x.view(), y.view(), |x, y| learner.fit(x, y, Progress::NONE))?;
                let half = ErrorQuantiles::new(held.observed.view(), held.predicted.view())?
                    .half_width(0.9)?;
                let predicted =
                    learner.fit(x.view(), y.view(), Progress::NONE)?.predict(new_x.view())?.values;
                covered += (predicted - new_y).iter().filter(|error| error.abs() <= half).count();
            }
            let percent = 100.0 * covered as f64 / y.len() as f64;
            ensure!(
                (87.0..=95.0).contains(&percent),
                "{} covers {percent}% of {}",
                learner.name(),
                set.name
            );
            row.push(format!("{percent:.0}"));
        }
        rows.push(row.join(" | "));
    }
    let names: Vec<_> = learners.iter().map(Learner::name).collect();
    Ok(table(&format!("Data | `{}`", names.join("` | `")), &rows))
}

fn simulated(effort: Effort) -> Result<String> {
    let cells = effort.pick(
        &[(30, 0.3), (30, 1.2), (100, 0.3), (100, 1.2), (500, 0.3), (500, 1.2)][..],
        &[(100, 0.3)],
    );
    let mut rows = Vec::new();
    for problem in &PROBLEMS {
        let mut row = vec![problem.name.to_owned()];
        for &(n, noise) in cells {
            let share = |seed| {
                let (x, y) = problem.draw(n + 3000, noise, seed);
                let ((x, new_x), (y, new_y)) =
                    (x.view().split_at(Axis(0), n), y.view().split_at(Axis(0), n));
                let rmse = |model: RuleModel| {
                    Ok::<_, anyhow::Error>(
                        Metrics::new(new_y, model.predict(new_x)?.values.view())?.rmse,
                    )
                };
                Ok(rmse(Tsk::new().fit(x, y)?)? / rmse(LinearRegression.fit(x, y)?)?)
            };
            let shares: Vec<_> = (0..effort.pick(10, 2)).map(share).collect::<Result<_>>()?;
            row.push(format!("{:.*}", effort.pick(2, 1), geometric_mean(&shares)));
        }
        rows.push(row.join(" | "));
    }
    let header: Vec<_> = cells.iter().map(|(n, noise)| format!("{n}, {noise}")).collect();
    Ok(table(&format!("Problem | {}", header.join(" | ")), &rows))
}

pub(super) fn external(folder: &Path) -> Result<String> {
    let slump = read(&folder.join("concrete_slump.csv"))?;
    let names: Vec<_> = slump.names().collect();
    let outputs = &names[names.len().saturating_sub(3)..];
    let row =
        |target: &&str| Ok(compare(target, &split(&slump, target, outputs)?, Effort::Full)?.0);
    let rows: Vec<_> = outputs.iter().map(row).collect::<Result<_>>()?;
    Ok(format!(
        "# Regression on a small real table\n\n\
         Five-fold RMSE with default settings, as a mean over three shuffles, for each output of the \
         concrete slump data (Yeh 2007) from its seven ingredients.\n\n{}",
        table(HEADER, &rows)
    ))
}
