mod learners;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};
use gloaming::{AnyFit, FitRequest, FitSettings, GivenSettings, Learner};
use serde::{Serialize, Serializer};

use crate::data::{ColumnChoice, Data};
use crate::files::{self, save_text};
use crate::options::Presentation;
use crate::progress::with_bar;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The column to predict
    #[arg(long, value_name = "COL")]
    target: String,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    columns: ColumnChoice,
    #[command(flatten)]
    settings: Box<Settings>,

    /// Save the model, for `predict` and `show`
    #[arg(long, value_name = "MODEL.json", help_heading = "Results")]
    save: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Args, Serialize)]
struct Settings {
    /// The learner [default: scorecard; with --lags, tsk or for classes vsr]
    #[arg(long, value_parser = models())]
    model: Option<String>,
    /// Take each number in the target as a class, as each text always is
    #[arg(long)]
    classify: bool,
    /// Let each row count in proportion to this column (scorecard, tsk, linear)
    #[arg(long, value_name = "COL")]
    weights: Option<String>,
    /// Hold out together the rows of each patient, machine or site in this column
    #[arg(long, value_name = "COL")]
    subject: Option<String>,
    /// Forecast a series, oldest row first, from the values so many rows above. COL=4,5 gives one column lags of
    /// its own; repeat the option for each
    #[arg(long, value_name = "1,2,3", value_parser = lags)]
    #[serde(flatten, serialize_with = "by_column")]
    lags: Vec<Vec<Lag>>,
    #[arg(long = "cv", value_name = "K", help = format!(
        "Folds for the held-out error [default: {}; on a large table, only the first]", FitSettings::DEFAULT_FOLDS
    ))]
    folds: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    options: learners::Options,
}

fn models() -> PossibleValuesParser {
    let all = (FitRequest::ALL, "Compares them all on the same folds, and keeps the best");
    let names = Learner::NAMES.into_iter().chain([all]);
    PossibleValuesParser::new(names.map(|(name, purpose)| PossibleValue::new(name).help(purpose)))
}

/// A number of rows, for one column or for all.
type Lag = (Option<String>, usize);

/// Reads `1,2`, `u=4,5` or `1,2,u=4`. A number belongs to the last column before it.
fn lags(text: &str) -> Result<Vec<Lag>, &'static str> {
    let mut column = None;
    let lag = |piece: &str| {
        let (name, steps) =
            piece.rsplit_once('=').map_or((None, piece), |(name, steps)| (Some(name), steps));
        column = name.map(String::from).or(column.take());
        let steps =
            steps.trim().parse().map_err(|_| "it must be whole numbers, as in 1,2 or COL=4")?;
        Ok((column.clone(), steps))
    };
    text.split(',').map(lag).collect()
}

fn by_column<S: Serializer>(given: &[Vec<Lag>], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Default, Serialize)]
    struct Lags<'a> {
        lags: Vec<usize>,
        column_lags: BTreeMap<&'a str, Vec<usize>>,
    }
    let mut all = Lags::default();
    for (column, steps) in given.iter().flatten() {
        column
            .as_deref()
            .map_or(&mut all.lags, |column| all.column_lags.entry(column).or_default())
            .push(*steps);
    }
    all.serialize(serializer)
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        let request = FitRequest::read(GivenSettings::of(&self.settings))?;
        files::check_outputs(&[&self.data.path], &[&self.save, &self.presentation.report])?;
        let table = self.data.read()?;
        let columns = self.columns.of(&table);
        let fit =
            with_bar("fitting", |bar| AnyFit::new(&table, &self.target, &columns, &request, bar))?;
        save_text(self.save.as_deref(), || fit.model().to_json())?;
        self.presentation.present(&fit, fit.notices())
    }
}
