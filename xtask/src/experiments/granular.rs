//! The granular paper's tables of Auto MPG and Boston.

use anyhow::{Result, ensure};
use gloaming::models::{Contexts, CrossValidation, Dataset, Granular, Metrics, Recipe, Split};
use gloaming::{Learner, Progress};
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::{Effort, TUNED_VALUE};
use crate::Values;
use crate::data::REGRESSION_SETS;
use crate::markdown::table;

pub(crate) const SPLITS: u64 = 20;

pub(crate) fn random_halves(rows: usize, seed: u64) -> Result<Split> {
    let numbers = Array2::from_shape_fn((rows, 1), |(row, _)| row as f64);
    Ok(CrossValidation::new(2)
        .seed(seed)
        .splits(&Dataset::of_arrays(numbers.view(), numbers.column(0))?)?
        .swap_remove(0))
}

/// The RMSE on the training rows, and on the test rows.
pub(crate) fn errors(
    learner: &Learner,
    (x, y): &(Array2<f64>, Array1<f64>),
    (train, test): &Split,
) -> Result<[f64; 2]> {
    let [train, test] =
        [train, test].map(|rows| (x.select(Axis(0), rows), y.select(Axis(0), rows)));
    let model = learner.fit(train.0.view(), train.1.view(), Progress::NONE)?;
    let rmse = |(x, y): &(Array2<f64>, Array1<f64>)| {
        anyhow::Ok(Metrics::new(y.view(), model.predict(x.view())?.values.view())?.rmse)
    };
    Ok([rmse(&train)?, rmse(&test)?])
}

/// A model's name and settings, and the paper's training and test errors on the two sets.
type Row = (&'static str, Option<Granular>, [&'static str; 2]);

fn rows() -> [Row; 8] {
    let refined = |size| {
        Some(
            Granular::incremental()
                .recipe(Recipe::Refined)
                .contexts(Contexts::Quantiles(size))
                .clusters(size),
        )
    };
    [
        ("Linear regression", None, [" | "; 2]),
        (
            "Linguistic model",
            Some(Granular::linguistic().recipe(Recipe::Published)),
            ["2.788 | 3.337", "4.790 | 4.878"],
        ),
        (
            "IGM",
            Some(Granular::incremental().recipe(Recipe::Published)),
            ["2.418 | 3.175", "3.371 | 3.649"],
        ),
        ("Refined IGM, 6 × 6", refined(6), ["2.274 | 3.041", " | "]),
        ("Refined IGM, 7 × 7", refined(7), ["2.206 | 2.984", "3.106 | 3.273"]),
        ("Refined IGM, 8 × 8", refined(8), ["2.138 | 2.862", " | "]),
        ("Default `linguistic`", Some(Granular::linguistic()), [" | "; 2]),
        ("**Default `igm`**", Some(Granular::incremental()), [" | "; 2]),
    ]
}

fn compare(set: usize, target: f64, effort: Effort, values: &mut Values) -> Result<String> {
    let data = REGRESSION_SETS[set].load()?;
    let odd_even = (0..data.1.len()).partition(|row| row % 2 == 0);
    let (mut lines, mut last) = (Vec::new(), 0.0);
    for (name, settings, paper) in rows() {
        let run = |seed| {
            let learner = settings
                .clone()
                .map_or(Learner::Linear, |settings| Learner::Granular(settings.seed(seed)));
            let [train, test] = errors(&learner, &data, &odd_even)?;
            Ok([train, test, errors(&learner, &data, &random_halves(data.1.len(), seed)?)?[1]])
        };
        let runs: Vec<_> =
            (0..effort.pick(SPLITS, 2)).into_par_iter().map(run).collect::<Result<_>>()?;
        let runs = Array2::from(runs);
        let means = runs.sum_axis(Axis(0)) / runs.nrows() as f64;
        let [train, test, random, spread] = [means[0], means[1], means[2], runs.column(2).std(1.0)]
            .map(|error| format!("{error:.2}"));
        lines.push(format!("{name} | {} | {train} | {test} | {random} ± {spread}", paper[set]));
        let name = format!("{}, {name}", REGRESSION_SETS[set].name);
        values.exact(&format!("{name}, as published"), format!("[{}]", paper[set]));
        for (part, &error) in ["training", "test", "random halves"].iter().zip(&means) {
            if settings.is_some() {
                values.tuned(&format!("{name}, {part}"), error, TUNED_VALUE);
            } else {
                values.untuned(&format!("{name}, {part}"), error);
            }
        }
        last = means[2];
    }
    let table = table(
        "Model | Paper: training | Paper: test | Odd/even: training | Odd/even: test | Random halves: test",
        &lines,
    );
    ensure!(effort == Effort::Quick || last <= target, "the default misses {target}:\n{table}");
    Ok(table)
}

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    Ok(format!(
        "# The granular paper's tables\n\n\
         RMSE with 6 contexts of 6 clusters, unless a size is given. The paper does not say how it halved \
         the rows. We train on the odd ones, a reading that we chose because it matches the paper's errors; it is a \
         lucky half, as the random halves show. Those figures are means over {SPLITS} seeds. The last column is the mean and deviation over \
         {SPLITS} random halves. [Performance](../performance.md) sets the default beside a random forest.\n\n\
         ## Auto MPG\n\n392 rows of 6 inputs.\n\n{}\n\
         ## Boston\n\n506 rows of 12 inputs, without `chas`.\n\n{}\n\
         ## What does not reproduce\n\n\
         The linguistic model and IGM come near the paper's figures. **Its gains from refinement do not \
         reproduce**: at equal size, refinement changes the test error by a few hundredths, and its best \
         figures, 2.862 and 3.273, are not reached. The paper chose those sizes by trial and error. Its \
         water-plant data is not public.\n",
        compare(0, 3.0, effort, values)?,
        compare(1, 4.1, effort, values)?
    ))
}
