//! The eight sets of the paper on causal combinations, and four sets of classes.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use gloaming::inference::readable;
use gloaming::models::causal::{Combinations, Frequency, Terms};
use gloaming::models::{CrossValidation, Dataset, Vsr};
use gloaming::{Learner, Progress};
use ndarray::{Array1, Array2};

use super::Effort;
use super::regression::record;
use crate::Values;
use crate::data::{CONCRETE, REGRESSION_SETS, columns_without, fixture, read, split};
use crate::markdown::table;

/// A regression problem with its five folds.
pub(crate) struct Problem {
    pub name: &'static str,
    pub x: Array2<f64>,
    pub y: Array1<f64>,
    /// For a series, how many steps ahead it is forecast.
    pub horizon: Option<usize>,
}

impl Problem {
    fn shuffled(name: &'static str, (x, y): (Array2<f64>, Array1<f64>)) -> Self {
        Self { name, x, y, horizon: None }
    }

    /// The last signal from these lags of every signal, validated forwards in time.
    fn series(name: &'static str, signals: Array2<f64>, lags: &[usize]) -> Self {
        let first = lags[lags.len() - 1];
        let shape = (signals.nrows() - first, signals.ncols() * lags.len());
        let x = Array2::from_shape_fn(shape, |(row, j)| {
            signals[[first + row - lags[j % lags.len()], j / lags.len()]]
        });
        let y = signals.column(signals.ncols() - 1).into_iter().skip(first).copied().collect();
        Self { name, x, y, horizon: Some(lags[0]) }
    }

    pub(crate) fn data(&self) -> Result<Dataset<'_>> {
        let data = Dataset::of_arrays(self.x.view(), self.y.view())?;
        Ok(if let Some(horizon) = self.horizon { data.into_series(horizon, &[]) } else { data })
    }

    pub(crate) fn error(&self, learner: &Learner) -> Result<f64> {
        Ok(CrossValidation::new(5).run(learner, &self.data()?, Progress::NONE)?.metrics()?.rmse)
    }

    fn surviving(&self, terms: usize) -> Result<usize> {
        let terms = self.x.columns().into_iter().map(|column| Terms::fit(column, terms));
        let terms: Vec<_> = terms.collect::<Result<_, _>>()?;
        let cuts = terms
            .iter()
            .enumerate()
            .flat_map(|(input, terms)| terms.cuts().map(move |cut| (input, cut)));
        let cuts: Vec<_> = cuts.collect();
        let is_above = |row, j: usize| self.x[[row, cuts[j].0]] > cuts[j].1;
        Ok(Combinations::from_fn(self.y.len(), cuts.len(), Frequency::default(), is_above)?.count())
    }
}

pub(crate) fn shipped_problems() -> Result<Vec<Problem>> {
    let mackey_glass = columns_without(&fixture("synthetic/mackey_glass.csv")?, &[])?;
    Ok(vec![
        Problem::shuffled("Abalone", REGRESSION_SETS[3].load()?),
        Problem::shuffled("Concrete", CONCRETE.load()?),
        Problem::series("Mackey-Glass", mackey_glass, &[6, 12, 18, 24]),
    ])
}

pub(crate) fn external_problems(folder: &Path) -> Result<Vec<Problem>> {
    let slump = split(&read(&folder.join("concrete_slump.csv"))?, "strength_mpa", &[])?;
    let mut problems = vec![Problem::shuffled("Slump", slump)];
    for (name, file) in [
        ("Wave force", "wave_force.csv"),
        ("Concentration", "bj_series_a_concentration.csv"),
        ("Temperature", "bj_series_c_temperature.csv"),
        ("Gas furnace", "bj_series_j_gas_furnace.csv"),
    ] {
        problems.push(Problem::series(
            name,
            columns_without(&read(&folder.join(file))?, &[])?,
            &[1, 2, 3],
        ));
    }
    Ok(problems)
}

fn compare(problems: &[Problem], values: &mut Values) -> Result<String> {
    let row = |problem: &Problem| {
        let learners =
            [Learner::Linear, Learner::Vsr(Vsr::new().published()), Learner::Vsr(Vsr::new())];
        let errors: Vec<_> =
            learners.iter().map(|learner| problem.error(learner)).collect::<Result<_>>()?;
        ensure!(
            errors[2] <= 1.05 * errors[0],
            "VSR is worse than linear regression on {}: {errors:?}",
            problem.name
        );
        for ((learner, &error), recipe) in
            learners.iter().zip(&errors).zip(["", ", reconstructed", ""])
        {
            record(values, &format!("{}{recipe}", problem.name), learner, error);
        }
        let errors: Vec<_> = errors.iter().map(|&error| readable(error, 3)).collect();
        let (rows, inputs) = problem.x.dim();
        let (of_two, of_three) = (problem.surviving(2)?, problem.surviving(3)?);
        values.exact(
            &format!("{}, rows, inputs and rules", problem.name),
            format!("{rows} {inputs} {of_two} {of_three}"),
        );
        Ok(format!(
            "{} | {rows} × {inputs} | {of_two} | {of_three} | {}",
            problem.name,
            errors.join(" | ")
        ))
    };
    let rows: Vec<_> = problems.iter().map(row).collect::<Result<_>>()?;
    Ok(table(
        "Data | Rows × inputs | Rules, 2 terms | Rules, 3 terms | Linear | Our reconstruction (`--published`) | Default VSR",
        &rows,
    ))
}

fn classes(effort: Effort, values: &mut Values) -> Result<String> {
    let sets = [
        ("Iris", "iris.csv"),
        ("Wine", "wine.csv"),
        ("Pima", "pima.csv"),
        ("Breast cancer", "breast_cancer_wdbc.csv"),
    ];
    let mut rows = Vec::new();
    for &(name, file) in effort.pick(&sets[..], &sets[..1]) {
        let data = fixture(file)?;
        let target = data.names().count() - 1;
        let (x, labels) = (columns_without(&data, &[data.name(target)])?, data.texts(target)?);
        let levels: BTreeSet<_> = labels.iter().collect();
        let classes: Array1<usize> =
            labels.iter().map(|label| levels.range::<&_, _>(..label).count()).collect();
        let data = Dataset::of_classes(x.view(), classes.view())?;
        let confusion = |vsr: Vsr| {
            anyhow::Ok(
                CrossValidation::new(5).run(&vsr, &data, Progress::NONE)?.class_metrics().confusion,
            )
        };
        let (published, default) = (confusion(Vsr::new().published())?, confusion(Vsr::new())?);
        values.exact(
            &format!("{name}, held-out answers"),
            format!("{:?} {:?}", published.counts, default.counts),
        );
        let shares = [default.baseline(), published.accuracy(), default.accuracy()]
            .map(|share| format!("{share:.3}"));
        rows.push(format!("{name} | {} × {} | {}", x.nrows(), x.ncols(), shares.join(" | ")));
    }
    Ok(table(
        "Data | Rows × inputs | Commonest class | Our reconstruction (`--published`) | Default VSR",
        &rows,
    ))
}

pub(super) fn shipped(effort: Effort, values: &mut Values) -> Result<String> {
    let problems = shipped_problems()?;
    Ok(format!(
        "# Variable structure regression\n\n\
         Three of the paper's eight sets; [the other five](variable-structure-external.md) may not be shipped. \
         Rules are the surviving combinations of all rows. Errors are five-fold RMSE. The simulated Mackey-Glass \
         series (τ = 17) is predicted six steps ahead from lags 6, 12, 18 and 24, and validated forwards in \
         time. [Performance](../performance.md) sets the default beside a random forest and boosting. The paper's equations \
         were not available to us, so where our reconstruction loses to a line, the fault may well be ours.\n\n{}\n\
         ## Classes\n\nFive-fold accuracy.\n\n{}",
        compare(effort.pick(&problems[..], &problems[2..]), values)?,
        classes(effort, values)?
    ))
}

pub(super) fn external(folder: &Path) -> Result<String> {
    Ok(format!(
        "# Variable structure regression on the paper's other sets\n\n\
         As for [the shipped sets](variable-structure.md). Slump predicts strength from the other nine columns. \
         The series are predicted from three lags (of both signals, for the furnace), and validated forwards in \
         time.\n\n{}\n\
         The paper's table of rule counts and its errors were not available to us. Its text agrees that four of \
         the eight sets have at least 25 rules, and that those with three inputs have all 8 combinations or \
         nearly. **Its 97 rules for slump with three terms do not reproduce**, and its claim of first place \
         among six methods cannot be checked.\n",
        compare(&external_problems(folder)?, &mut Values::default())?
    ))
}
