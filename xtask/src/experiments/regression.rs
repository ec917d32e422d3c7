//! The learners' held-out errors.

use std::path::Path;

use anyhow::{Result, ensure};
use gloaming::models::{Anfis, CrossValidation, Dataset, Learn, Metrics, Outcomes, Scorecard, Tsk};
use gloaming::{Fit, FitSettings, Learner, Progress};
use ndarray::{Array1, Array2, Axis};

use super::{Effort, TUNED_VALUE};
use crate::data::{REGRESSION_SETS, read, split};
use crate::markdown::table;
use crate::synthetic::PROBLEMS;
use crate::{Values, geometric_mean};

const HEADER: &str = "Data | Rows × inputs | `linear` | `anfis` | `tsk` | `scorecard`";

/// A row of the table, and the error of `tsk` as a share of the baseline's.
fn compare(
    name: &str,
    (x, y): &(Array2<f64>, Array1<f64>),
    effort: Effort,
    values: &mut Values,
) -> Result<(String, f64)> {
    let (data, shuffles) = (Dataset::of_arrays(x.view(), y.view())?, effort.pick(3, 1));
    let anfis = Learner::Anfis(Anfis::new().epochs(effort.pick(100, 3)));
    let mut errors = Vec::new();
    for learner in
        [Learner::Linear, anfis, Learner::Tsk(Tsk::new()), Learner::Scorecard(Scorecard::new())]
    {
        let rmse = |seed| {
            Ok(CrossValidation::new(5)
                .seed(seed)
                .run(&learner, &data, Progress::NONE)?
                .metrics()?
                .rmse)
        };
        let error = (0..shuffles).map(rmse).sum::<Result<f64>>()? / shuffles as f64;
        record(values, &format!("{name}, RMSE"), &learner, error);
        errors.push(error);
    }
    let size = format!("{} × {}", x.nrows(), x.ncols());
    values.exact(&format!("{name}, size"), &size);
    let cells: Vec<_> = errors.iter().map(|error| format!("{error:.2}")).collect();
    Ok((format!("{name} | {size} | {}", cells.join(" | ")), errors[2] / errors[0]))
}

/// Records a learner's error, which for a line no optimiser has touched.
pub(super) fn record(values: &mut Values, name: &str, learner: &Learner, error: f64) {
    let name = format!("{name}, {}", learner.name());
    if *learner == Learner::Linear {
        values.untuned(&name, error);
    } else {
        values.tuned(&name, error, TUNED_VALUE);
    }
}

pub(super) fn shipped(effort: Effort, values: &mut Values) -> Result<String> {
    let mut rows = Vec::new();
    for set in &REGRESSION_SETS {
        let (row, share) = compare(set.name, &set.load()?, effort, values)?;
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
         Boston without `chas`, and abalone without `sex`. The design of `tsk` was prototyped on these four \
         tables, so they may flatter it. `anfis` has no guard against overfitting, and shows it. \
         [Performance](../performance.md) sets `tsk` beside a random forest and boosting.\n\n{}\n\
         ## Small and noisy tables\n\n\
         The RMSE of `tsk`, and then of `scorecard`, on 3,000 new rows as a share of linear regression's, on \
         simulated problems: the geometric mean over repeated draws. Each heading gives the training rows, and \
         the noise as a multiple of the signal's deviation.\n\n{}\n\
         ## Prediction intervals\n\n\
         The percentage of unseen rows inside a 90% interval. A fifth of the rows is set aside in turn; the \
         model and its interval come from the rest alone, as in `gloaming fit`.\n\n{}",
        table(HEADER, &rows),
        simulated(effort, values)?,
        intervals(effort, values)?
    ))
}

/// Each row's prediction, and whether its 90% interval holds it, from a fit that has not seen it.
pub(super) fn coverage(learner: &Learner, data: &Dataset) -> Result<Vec<(f64, bool)>> {
    let mut rows = Vec::new();
    for (train, test) in CrossValidation::new(5).seed(1).splits(data)? {
        let fit = Fit::of_dataset(
            &data.select(&train),
            std::slice::from_ref(learner),
            &FitSettings::default(),
            Progress::NONE,
        )?;
        let (band, unseen) =
            (fit.named.band(0.9)?, Outcomes::of_model(&fit.named.model, &data.select(&test))?);
        for (&prediction, &observed) in unseen.predictions.values.iter().zip(&unseen.observed) {
            let [lower, upper] = band.around(prediction);
            rows.push((prediction, lower <= observed && observed <= upper));
        }
    }
    Ok(rows)
}

pub(super) fn percent_covered(rows: &[(f64, bool)]) -> f64 {
    100.0 * rows.iter().filter(|row| row.1).count() as f64 / rows.len() as f64
}

fn intervals(effort: Effort, values: &mut Values) -> Result<String> {
    let mut learners = Learner::all(0);
    learners.retain(|learner| effort == Effort::Full || learner.name() == "igm");
    let mut rows = Vec::new();
    for set in effort.pick(&REGRESSION_SETS[..], &REGRESSION_SETS[..1]) {
        let (x, y) = set.load()?;
        let mut row = vec![set.name.to_owned()];
        for learner in &learners {
            let percent =
                percent_covered(&coverage(learner, &Dataset::of_arrays(x.view(), y.view())?)?);
            ensure!(
                (87.0..=95.0).contains(&percent),
                "{} covers {percent}% of {}",
                learner.name(),
                set.name
            );
            record(values, &format!("{}, covered", set.name), learner, percent);
            row.push(format!("{percent:.0}"));
        }
        rows.push(row.join(" | "));
    }
    let names: Vec<_> = learners.iter().map(Learner::name).collect();
    Ok(table(&format!("Data | `{}`", names.join("` | `")), &rows))
}

fn simulated(effort: Effort, values: &mut Values) -> Result<String> {
    let cells = effort.pick(
        &[(30, 0.3), (30, 1.2), (100, 0.3), (100, 1.2), (500, 0.3), (500, 1.2)][..],
        &[(100, 0.3)],
    );
    let mut rows = Vec::new();
    for problem in &PROBLEMS {
        let mut row = vec![problem.name.to_owned()];
        for &(n, noise) in cells {
            let mut cell = Vec::new();
            for learner in [Learner::Tsk(Tsk::new()), Learner::Scorecard(Scorecard::new())] {
                let share = |seed| {
                    let (x, y) = problem.draw(n + 3000, noise, seed);
                    let ((x, new_x), (y, new_y)) =
                        (x.view().split_at(Axis(0), n), y.view().split_at(Axis(0), n));
                    let rmse = |learner: &Learner| {
                        let model = learner.learn(&Dataset::of_arrays(x, y)?, Progress::NONE)?;
                        anyhow::Ok(Metrics::new(new_y, model.predict(new_x)?.values.view())?.rmse)
                    };
                    Ok(rmse(&learner)? / rmse(&Learner::Linear)?)
                };
                let share = geometric_mean(
                    &(0..effort.pick(10, 2)).map(share).collect::<Result<Vec<_>>>()?,
                );
                record(
                    values,
                    &format!("{}, {n} rows, share of the line's RMSE", problem.name),
                    &learner,
                    share,
                );
                cell.push(format!("{share:.2}"));
            }
            row.push(cell.join(", "));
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
    let row = |target: &&str| {
        Ok(compare(target, &split(&slump, target, outputs)?, Effort::Full, &mut Values::default())?
            .0)
    };
    let rows: Vec<_> = outputs.iter().map(row).collect::<Result<_>>()?;
    Ok(format!(
        "# Regression on a small real table\n\n\
         Five-fold RMSE with default settings, as a mean over three shuffles, for each output of the \
         concrete slump data (Yeh 2007) from its seven ingredients.\n\n{}",
        table(HEADER, &rows)
    ))
}
