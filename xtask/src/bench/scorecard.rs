//! The scorecard's fit and prediction beside `LightGBM` and the explainable boosting machine.

use std::fs;

use anyhow::{Result, ensure};
use gloaming::models::{Learn, Metrics, Progress, Scorecard};
use ndarray::{Array1, Array2};

use super::{Peers, RACE_HEADER, duration, race, time, verdict};
use crate::data::read;
use crate::experiments::scorecard::{dataset, tables_folder};
use crate::geometric_mean;
use crate::markdown::table;
use crate::synthetic::Draws;

const COLUMNS: usize = 20;
const NOISE: f64 = 1.0;
const CHECKED_ROWS: usize = 1000;

/// Rows whose truth is a card of ten lines.
fn simulated(rows: usize, seed: u64) -> (Array2<f64>, Array1<f64>) {
    let mut draws = Draws::new(seed);
    let x = Array2::from_shape_simple_fn((rows, COLUMNS), || draws.uniform(0.0, 10.0));
    let ramp = |x: f64, from: f64, to: f64| ((x - from) / (to - from)).clamp(0.0, 1.0);
    let truth = |x: ndarray::ArrayView1<f64>| {
        let slopes = 0.8 * x[0] - 0.5 * x[1] + 0.2 * x[2] + 0.1 * x[3];
        let lone =
            4.0 * ramp(x[4], 3.0, 6.0) - 3.0 * ramp(x[5], 8.0, 9.0) + 2.0 * ramp(x[0], 2.0, 1.0);
        let pairs = 5.0 * ramp(x[6], 5.0, 7.0) * ramp(x[7], 4.0, 2.0)
            - 4.0 * ramp(x[4], 3.0, 6.0) * ramp(x[8], 6.5, 7.5);
        slopes
            + lone
            + pairs
            + 6.0 * ramp(x[9], 4.0, 6.0) * ramp(x[10], 5.0, 3.0) * ramp(x[11], 3.0, 4.0)
    };
    let y = x.rows().into_iter().map(|x| truth(x) + NOISE * draws.normal()).collect();
    (x, y)
}

pub(super) fn section(peers: &Peers) -> Result<String> {
    let (new_x, new_y) = simulated(100_000, 2);
    let (mut races, mut errors) = (Vec::new(), Vec::new());
    for (rows, label) in [(100_000, "100,000"), (1_000_000, "1,000,000")] {
        let (x, y) = simulated(rows, 1);
        peers.share("x", x.view())?;
        peers.share("y", y.view())?;
        let (ours, model) = time(|| Scorecard::new().fit(x.view(), y.view()))?;
        let error =
            Metrics::new(new_y.view(), model.predict(new_x.view())?.values.view())?.rmse / NOISE;
        ensure!(error <= 1.05, "the error is {error} times the noise");
        errors.push(format!("{error:.3}"));
        races.push(race(
            &format!("Fit, {label} × {COLUMNS}"),
            ours,
            Some(&peers.python("learning.py", "scorecard_fit", &[])?),
            1.0,
            Some(2.0),
        ));
        if rows == 1_000_000 {
            let (ours, answers) = time(|| model.predict(x.view()))?;
            let mut peer =
                peers.python("learning.py", "scorecard_predict", &[CHECKED_ROWS as f64])?;
            peer.python.iter().try_for_each(|python| {
                python.check(answers.values.iter().copied().take(CHECKED_ROWS), 1e-9)
            })?;
            peer.output.clear();
            races.push(race(
                &format!("Prediction, {label} × {COLUMNS}"),
                ours,
                Some(&peer),
                1.0,
                Some(50.0),
            ));
        }
    }
    Ok(format!(
        "The simulated target is a card of ten lines, plus noise. On new rows the scorecard's RMSE is {} times that noise. \
         LightGBM has its defaults, of 100 trees. [The errors on real tables](experiments/scorecard-external.md) are beside a tuned one's.\n\n{}{}",
        errors.join(" and "),
        table(RACE_HEADER, &races),
        real_tables(peers)?
    ))
}

fn real_tables(peers: &Peers) -> Result<String> {
    let Some(folder) = peers.external.as_deref().map(tables_folder).transpose()? else {
        return Ok(String::new());
    };
    let (mut rows, mut ratios) = (Vec::new(), [const { Vec::new() }; 4]);
    for name in read(&folder.join("peers.tsv"))?.texts(0)?.into_iter().flatten() {
        let path = folder.join(format!("{name}.csv"));
        // A copy would keep the original's permissions, which may forbid the next one.
        fs::write(peers.path("table.csv"), fs::read(&path)?)?;
        let table = read(&path)?;
        let data = dataset(&table, None, &[], false)?;
        // A fresh selection, so that no repeat finds the copies of rows already told.
        let all: Vec<_> = (0..data.rows()).collect();
        let (ours, _) = time(|| Scorecard::new().learn(&data.select(&all), Progress::NONE))?;
        let (boosting, ebm) = (
            peers.python("learning.py", "table_fit", &[])?,
            peers.python("learning.py", "table_fit_ebm", &[])?,
        );
        let python = boosting.python.as_ref().map_or(f64::NAN, |python| python.seconds);
        let found = [
            boosting.seconds / ours,
            boosting.seconds / python,
            ebm.seconds / ours,
            ebm.seconds / python,
        ];
        ratios.iter_mut().zip(found).for_each(|(ratios, ratio)| ratios.push(ratio));
        rows.push(format!(
            "{name} | {}",
            [ours, python, boosting.seconds, ebm.seconds].map(duration).join(" | ")
        ));
    }
    let [boosting, boosting_python, ebm, ebm_python] = ratios.map(|ratios| geometric_mean(&ratios));
    Ok(format!(
        "\nOn real tables with text and gaps (`--external DIR`), from the columns to the model. The explainable boosting machine (EBM) has its \
         defaults too. In the geometric mean the scorecard is **{boosting:.2}×** as fast as LightGBM ({boosting_python:.2}× from Python; target 1×, {}), \
         and **{ebm:.0}×** as fast as EBM ({ebm_python:.0}× from Python; target 100×, {}).\n\n{}",
        verdict(boosting.min(boosting_python) >= 1.0),
        verdict(ebm.min(ebm_python) >= 100.0),
        table("Data | Crate | From Python | LightGBM | EBM", &rows)
    ))
}
