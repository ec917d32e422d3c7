//! The scorecard on real tables as they come, beside simpler and stronger learners.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gloaming::inference::readable;
use gloaming::models::{Column, Dataset, Inputs, Learned, Outcomes, Scorecard, Split};
use gloaming::table::Content;
use gloaming::{AnyFit, FitRequest, GivenSettings, Learner, Progress, Table};
use ndarray::{Array1, Array2};
use serde_json::json;

use super::regression::{coverage, percent_covered};
use super::{Effort, TUNED_VALUE};
use crate::data::{fixture, read};
use crate::markdown::table;
use crate::synthetic::Draws;
use crate::{Values, geometric_mean};

/// The folder of whole tables with their `peers.tsv`: `external` itself, or `tables` within or beside it.
pub(crate) fn tables_folder(external: &Path) -> Result<PathBuf> {
    let folders = [external.into(), external.join("tables"), external.join("../tables")];
    folders
        .into_iter()
        .find(|folder| folder.join("peers.tsv").is_file())
        .context("no folder of tables with a peers.tsv (see fixtures/README.md)")
}

/// Every column of a table but the `ignored`, with the last as the target unless another is named.
pub(crate) fn dataset<'a>(
    table: &'a Table,
    target: Option<&str>,
    ignored: &[&str],
    are_classes: bool,
) -> Result<Dataset<'a>> {
    let target = target.map_or(Ok(table.names().len() - 1), |name| table.find(name))?;
    let column = |position: usize| {
        if table.content(position) == Content::Text || (are_classes && position == target) {
            return anyhow::Ok(Column::texts(table.name(position), table.texts(position)?));
        }
        Ok(Column::numbers(table.name(position), table.numbers(position)?))
    };
    let inputs = (0..table.names().len())
        .filter(|&position| position != target && !ignored.contains(&table.name(position)));
    Ok(Dataset::new(Inputs::new(inputs.map(column).collect::<Result<_>>()?)?, column(target)?)?)
}

/// The RMSE, or the log loss with probabilities held within 0.001 and 0.999; the accuracy of classes; and the lines.
fn judge(data: &Dataset, model: &str) -> Result<(f64, Option<f64>, usize)> {
    let splits: Vec<Split> =
        (0..5).map(|fold| (0..data.rows()).partition(|row| row % 5 != fold)).collect();
    let request = FitRequest::read(GivenSettings::of(&json!({"model": model, "splits": splits})))?;
    let fit = AnyFit::of_dataset(data, &request, Progress::NONE)?;
    let lines = match fit.model().learned() {
        Some(Learned::Scorecard(model)) => model.card().slopes.len() + model.card().rules.len(),
        _ => 0,
    };
    let held_out = |held_out: Option<Outcomes>| held_out.context("nothing was held out");
    Ok(match fit {
        AnyFit::Numbers(fit) => (held_out(fit.held_out)?.metrics()?.rmse, None, lines),
        AnyFit::Classes(fit) => {
            let held_out = held_out(fit.held_out)?;
            let probabilities = held_out.predictions.scores.as_ref().context("no probabilities")?;
            let loss = |(row, &class): (usize, &f64)| {
                -probabilities[[row, class as usize]].clamp(0.001, 0.999).ln()
            };
            let loss = held_out.observed.iter().enumerate().map(loss).sum::<f64>()
                / held_out.rows.len() as f64;
            (loss, Some(held_out.class_metrics().confusion.accuracy()), lines)
        }
    })
}

/// Each with the accuracy of scikit-learn 1.9's logistic regression, on standardised columns and the same folds.
const CLASSES: [(&str, &str, f64); 4] = [
    ("Iris", "iris.csv", 0.953),
    ("Wine", "wine.csv", 0.983),
    ("Breast cancer", "breast_cancer_wdbc.csv", 0.977),
    ("Pima", "pima.csv", 0.772),
];

pub(super) fn shipped(effort: Effort, values: &mut Values) -> Result<String> {
    let mut rows = Vec::new();
    for &(name, file, logistic) in effort.pick(&CLASSES[..], &CLASSES[2..]) {
        let table = fixture(file)?;
        let (loss, accuracy, lines) = judge(&dataset(&table, None, &[], true)?, "scorecard")?;
        let accuracy = accuracy.context("no classes")?;
        values.tuned(&format!("{name}, log loss"), loss, TUNED_VALUE);
        values.exact(
            &format!("{name}, lines and logistic regression's accuracy"),
            format!("{lines} {logistic}"),
        );
        rows.push(format!(
            "{name} | {} | {logistic:.3} | {accuracy:.3} | {loss:.3} | {lines}",
            table.rows()
        ));
    }

    let mut draws = Draws::new(5);
    let x = Array2::from_shape_simple_fn((effort.pick(4000, 1500), 3), || draws.normal());
    let y: Array1<f64> = x
        .rows()
        .into_iter()
        .map(|x| (x[0] + 0.5 * x[1].abs() + 0.4 * draws.normal()).exp())
        .collect();
    let fifths = coverage_by_fifth(&Dataset::of_arrays(x.view(), y.view())?)?;
    values.tuned("Log-normal, covered in the dearest fifth", fifths[4], TUNED_VALUE);
    Ok(format!(
        "# The scorecard\n\n## Classes\n\n\
         Row i is held out in fold i mod 5. Logistic regression is scikit-learn's, on standardised columns. \
         [Thirteen larger tables](scorecard-external.md) set the scorecard beside boosting.\n\n{}\n\
         ## Intervals\n\n{COVERAGE}\n\n{}",
        table("Data | Rows | Logistic regression's accuracy | Accuracy | Log loss | Lines", &rows),
        table(FIFTHS, &[fifths_row("A simulated log-normal target", &fifths)])
    ))
}

const COVERAGE: &str = "The percentage of unseen rows inside a 90% interval, in each fifth of the rows by their prediction.";
const FIFTHS: &str = "Data | Lowest | Second | Third | Fourth | Highest";

fn coverage_by_fifth(data: &Dataset) -> Result<Vec<f64>> {
    let mut rows = coverage(&Learner::Scorecard(Scorecard::new()), data)?;
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let fifths: Vec<_> = rows.chunks(rows.len().div_ceil(5)).map(percent_covered).collect();
    ensure!(
        fifths.iter().all(|percent| (85.0..=95.0).contains(percent)),
        "the intervals cover {fifths:?}"
    );
    Ok(fifths)
}

fn fifths_row(name: &str, fifths: &[f64]) -> String {
    format!(
        "{name} | {}",
        fifths.iter().map(|percent| format!("{percent:.0}")).collect::<Vec<_>>().join(" | ")
    )
}

pub(super) fn external(external: &Path) -> Result<String> {
    let folder = tables_folder(external)?;
    let peers = read(&folder.join("peers.tsv"))?;
    let losses =
        ["linear", "forest", "ebm", "lightgbm"].map(|peer| peers.numbers(peers.find(peer)?));
    let losses: Vec<_> = losses.into_iter().collect::<Result<_, _>>()?;
    let (mut kinds, mut covered) = ([Vec::new(), Vec::new()], Vec::new());
    for (row, name) in peers.texts(0)?.into_iter().flatten().enumerate() {
        let table = read(&folder.join(format!("{name}.csv")))?;
        let data = dataset(&table, None, &[], false)?;
        let (ours, accuracy, lines) = judge(&data, "scorecard")?;
        if ["ames", "diamonds"].contains(&name.as_str()) {
            covered.push(fifths_row(&name, &coverage_by_fifth(&data)?));
        }
        let losses: Vec<_> = losses.iter().map(|losses| losses[row]).chain([ours]).collect();
        kinds[usize::from(accuracy.is_some())].push((
            format!("{name} | {} × {} | {lines}", data.rows(), data.inputs().names().len()),
            losses,
        ));
    }
    let [numbers, classes] = kinds.map(|kind| {
        let cells = |losses: &[f64]| losses.iter().map(|&loss| readable(loss, 3)).collect::<Vec<_>>().join(" | ");
        let mut rows: Vec<_> = kind.iter().map(|(start, losses)| format!("{start} | {}", cells(losses))).collect();
        let share = |peer: usize| format!("**{:.2}**", geometric_mean(&kind.iter().map(|row| row.1[peer] / row.1[3]).collect::<Vec<_>>()));
        rows.push(format!("Geometric mean, over LightGBM's | | | {}", (0..5).map(share).collect::<Vec<_>>().join(" | ")));
        table("Data | Rows × inputs | Lines | Linear or logistic | Forest | EBM | LightGBM | Scorecard", &rows)
    });
    Ok(format!(
        "# The scorecard beside boosting\n\n\
         Real tables with their text and gaps, and default settings. Row i is held out in fold i mod 5. The peers' losses on \
         the same folds are read from the `peers.tsv` that comes with the tables: a forest of 100 trees, an explainable boosting \
         machine, and LightGBM with 15 leaves, a rate of 0.05 and its number of trees chosen by inner cross-validation.\n\n\
         ## Numbers\n\nRMSE.\n\n{numbers}\n## Classes\n\nLog loss, with probabilities held within 0.001 and 0.999.\n\n{classes}\n\
         ## Intervals\n\n{COVERAGE}\n\n{}",
        table(FIFTHS, &covered)
    ))
}
