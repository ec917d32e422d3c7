//! Forecasts of simulated series: their errors beside the simplest forecasts, and their intervals many steps ahead.

use anyhow::{Context, Result, ensure};
use gloaming::table::Cells;
use gloaming::{
    AnyFit, Columns, FitRequest, GivenSettings, PredictSettings, Predictor, Progress, Table,
};
use rayon::prelude::*;
use serde_json::json;

use super::{Effort, TUNED_VALUE};
use crate::markdown::table;
use crate::synthetic::Draws;
use crate::{Values, geometric_mean};

const ROWS: usize = 200;
const STEPS: [usize; 3] = [1, 6, 12];

/// A name, the lags to learn from, and the next value given the earlier ones, latest first, and a normal draw.
type Process = (&'static str, &'static [usize], fn(&[f64], f64) -> f64);
const PROCESSES: [Process; 5] = [
    ("A random walk", &[1, 2, 3], |y, noise| y[0] + noise),
    ("A walk that drifts", &[1, 2, 3], |y, noise| y[0] + 0.5 + noise),
    ("An autoregression", &[1, 2, 3], |y, noise| 0.9 * y[0] - 0.3 * y[1] + noise),
    ("Seasons on a trend", &[1, 12], |y, noise| 0.3 * y[0] + 0.7 * y[11] + 1.0 + noise),
    (
        "A threshold",
        &[1, 2],
        |y, noise| if y[0] > 0.0 { 1.0 - 0.9 * y[0] } else { 2.0 + 0.5 * y[0] } + 0.5 * noise,
    ),
];

/// The held-out errors as shares of the line's and of the naive forecast's, and whether each step's interval holds the truth.
fn forecast(&(_, lags, next): &Process, seed: u64) -> Result<([f64; 2], [bool; 3])> {
    let mut draws = Draws::new(seed);
    let mut y: Vec<f64> = (0..12).map(|month| 5.0 * (f64::from(month) / 2.0).sin()).collect();
    for _ in 0..ROWS + STEPS[2] {
        y.insert(0, next(&y, draws.normal()));
    }
    let truth: Vec<_> = y.into_iter().rev().skip(12).collect();
    let known = |rows: usize| {
        let values = (0..rows).map(|row| if row < ROWS { truth[row] } else { f64::NAN });
        Table::from_columns(vec![("y".into(), Cells::Numbers(values.collect()))])
    };
    let request = FitRequest::read(GivenSettings::of(&json!({ "lags": lags })))?;
    let fit = AnyFit::new(&known(ROWS)?, "y", &Columns::default(), &request, Progress::NONE)?;
    let AnyFit::Numbers(numbers) = &fit else { anyhow::bail!("a series of numbers gave classes") };
    let validation = numbers.named.validation.as_ref().context("nothing was held out")?;
    let (linear, naive) = validation.linear.zip(validation.naive).context("no baselines")?;

    let (model, settings) =
        (fit.model(), PredictSettings { interval: Some(0.9), ..PredictSettings::default() });
    let bounds = Predictor::new(&model, settings)?
        .answer_learned(&known(truth.len())?)?
        .bounds
        .context("no bounds")?;
    let holds = |step: usize| {
        (bounds[ROWS + step - 1][0]..=bounds[ROWS + step - 1][1]).contains(&truth[ROWS + step - 1])
    };
    Ok(([linear, naive].map(|baseline| validation.metrics.rmse / baseline.rmse), STEPS.map(holds)))
}

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    let series = effort.pick(200, 4);
    let mut rows = Vec::new();
    for process in &PROCESSES {
        let outcomes: Vec<_> = (0..series)
            .into_par_iter()
            .map(|seed| forecast(process, seed))
            .collect::<Result<_>>()?;
        let [of_line, of_naive] = [0, 1].map(|baseline| {
            geometric_mean(&outcomes.iter().map(|outcome| outcome.0[baseline]).collect::<Vec<_>>())
        });
        let covered = [0, 1, 2].map(|step| {
            100.0 * outcomes.iter().filter(|outcome| outcome.1[step]).count() as f64 / series as f64
        });
        ensure!(
            effort == Effort::Quick || covered.iter().all(|&percent| percent >= 80.0),
            "{}: the intervals cover {covered:?}",
            process.0
        );
        values.tuned(&format!("{}, share of the naive error", process.0), of_naive, TUNED_VALUE);
        values.exact(&format!("{}, covered", process.0), format!("{covered:?}"));
        rows.push(format!(
            "{} | {of_line:.2} | {of_naive:.2} | {}",
            process.0,
            covered.map(|percent| format!("{percent:.0}")).join(" | ")
        ));
    }
    Ok(format!(
        "# Forecasts\n\n\
         The default learner on {series} simulated series of each kind, of {ROWS} rows. Its held-out RMSE one step ahead is given as a \
         share of linear regression's and of the naive forecast's, in the geometric mean. Then `predict` continues each series, and \
         the last columns give the percentage of them whose 90% interval holds the truth at that step.\n\n{}",
        table(
            "Series | Of the line's error | Of the naive error | Step 1 | Step 6 | Step 12",
            &rows
        )
    ))
}
