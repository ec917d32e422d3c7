use anyhow::{Context, Result, bail, ensure};
use gloaming::inference::{RuleSystem, Shape};
use gloaming::models::{
    Anfis, CrossValidation, Dataset, LinearRegression, Metrics, Progress, RuleModel, Start, Tsk,
};
use ndarray::Array2;

use super::forests::{PEERS, error_rows, pooled_errors};
use super::{Peers, RACE_HEADER, race, time};
use crate::data::{CONCRETE, REGRESSION_SETS};
use crate::markdown::table;
use crate::synthetic::friedman;

/// The predictions that are compared with the peer's.
const CHECKED_ROWS: usize = 1000;
const SHUFFLES: u64 = 3;

pub(super) fn section(peers: &Peers) -> Result<String> {
    let (anfis_row, model) = anfis(peers)?;
    let mut rows = vec![anfis_row, prediction(peers, &model)?];
    for (work, (x, y), target) in [
        ("Default `tsk` fit, concrete", CONCRETE.load()?, 1.0 / 3.0),
        ("Default `tsk` fit, 100,000 × 8", friedman(100_000, 8, 3), 5.0),
    ] {
        peers.share("x", x.view())?;
        peers.share("y", y.view())?;
        let (ours, _) = time(|| Tsk::new().fit(x.view(), y.view()))?;
        rows.push(race(
            work,
            ours,
            Some(&peers.python("learning.py", "forest_and_tsk", &[])?),
            1.0,
            Some(target),
        ));
    }
    Ok(format!(
        "The simulated rows are Friedman's first problem. The two ANFIS trainers take different steps, \
         so the check there is that our training error is at most 2% above the peer's.\n\n{}\n\
         Five-fold RMSE on the same columns and folds, as a mean over {SHUFFLES} shuffles. The design of `tsk` was \
         prototyped on these four tables. LightGBM has its defaults.\n\n{}",
        table(RACE_HEADER, &rows),
        accuracy(peers)?
    ))
}

fn anfis(peers: &Peers) -> Result<(String, RuleModel)> {
    let (x, y) = friedman(10_000, 4, 1);
    peers.share("x", x.view())?;
    peers.share("y", y.view())?;
    let anfis = Anfis::new().start(Start::Grid(vec![2])).epochs(20);
    let (ours, model) = time(|| anfis.fit(x.view(), y.view()))?;
    let peer = peers.python("learning.py", "anfis_fit", &[2.0, 20.0])?;
    let rmse = Metrics::new(y.view(), model.predict(x.view())?.values.view())?.rmse;
    ensure!(rmse <= 1.02 * peer.output[0], "our RMSE is {rmse}, and the peer's {}", peer.output[0]);
    Ok((race("ANFIS, 10,000 × 4, 16 rules, 20 epochs", ours, Some(&peer), 1.0, Some(100.0)), model))
}

fn prediction(peers: &Peers, model: &RuleModel) -> Result<String> {
    let (x, _) = friedman(1_000_000, 4, 2);
    peers.share("x", x.view())?;
    peers.share("rules", rule_matrix(model.rules())?.view())?;
    std::fs::write(peers.path("system.fis"), model.rules().to_fis()?)?;
    let (ours, prediction) = time(|| model.predict(x.view()))?;
    let peer = peers.python("learning.py", "tsk_predict", &[CHECKED_ROWS as f64])?;
    peer.check(prediction.values.into_iter().take(CHECKED_ROWS), 1e-8)?;
    Ok(race("TSK prediction, 1,000,000 × 4, 16 rules", ours, Some(&peer), 1.0, Some(30.0)))
}

/// A row for each rule: its constant, then each input's centre, width and slope.
fn rule_matrix(system: &RuleSystem) -> Result<Array2<f64>> {
    let mut cells = Vec::new();
    for rule in system.rules() {
        let linear = rule.then[0].linear().context("the peer takes functions")?;
        cells.push(linear.constant);
        for condition in &rule.when {
            let term = &system.inputs()[condition.input].terms[condition.term];
            let Shape::Gaussian { center, width } = *term.set.shape() else {
                bail!("the peer takes Gaussians")
            };
            cells.extend([center, width, linear.slopes[condition.input]]);
        }
    }
    Ok(Array2::from_shape_vec((system.rules().len(), 1 + 3 * system.inputs().len()), cells)?)
}

fn accuracy(peers: &Peers) -> Result<String> {
    let mut rows = Vec::new();
    for set in &REGRESSION_SETS {
        let (x, y) = set.load()?;
        let data = Dataset::of_arrays(x.view(), y.view())?;
        let mut means = [0.0; 4];
        for seed in 0..SHUFFLES {
            let validation = CrossValidation::new(5).seed(seed);
            let [forest, boosting] = pooled_errors(peers, &x, &y, &validation.splits(&data)?)?;
            let line = validation.run(&LinearRegression, &data, Progress::NONE)?.metrics()?.rmse;
            let tsk = validation.run(&Tsk::new(), &data, Progress::NONE)?.metrics()?.rmse;
            means
                .iter_mut()
                .zip([line, forest, boosting, tsk])
                .for_each(|(mean, error)| *mean += error / SHUFFLES as f64);
        }
        rows.push((set.name, means));
    }
    Ok(table(&format!("Data | Linear | {PEERS} | `tsk`"), &error_rows(&rows, "Geometric mean")))
}
