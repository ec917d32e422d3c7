use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloaming::models::causal::{Frequency, Qca};
use gloaming::{Causal, CausalSettings, GivenSettings};
use serde::Serialize;

use crate::data::{ColumnChoice, Data};
use crate::files;
use crate::options::{Presentation, finite};
use crate::progress::with_bar;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    data: Data,
    /// The column to explain
    #[arg(long, value_name = "COL")]
    outcome: String,
    #[command(flatten)]
    columns: ColumnChoice,
    #[command(flatten)]
    options: CausalOptions,
    /// Write each row's memberships in the conditions and the outcome, as CSV
    #[arg(long, value_name = "MEMBERSHIPS.csv", help_heading = "Results")]
    output: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Args, Serialize)]
struct CausalOptions {
    /// Explain the absence of the outcome
    #[arg(long)]
    negate: bool,
    /// Which side of each condition should bring what is explained; gives the intermediate solution
    #[arg(long, value_name = "A=present,B=absent", value_delimiter = ',', value_parser = expectation)]
    expect: Vec<(String, String)>,
    #[command(flatten)]
    #[serde(flatten)]
    calibration: Calibration,
    #[command(flatten)]
    #[serde(flatten)]
    thresholds: Thresholds,
    /// Stop at the surviving combinations, for a table too large for a truth table
    #[arg(
        long = "combinations-only",
        num_args = 0,
        default_missing_value = "combinations",
        help_heading = "Results"
    )]
    last_step: Option<String>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "From values to memberships")]
struct Calibration {
    #[arg(long, value_name = "N", help = format!(
        "The terms of each condition, found by fuzzy c-means [default: {}]", CausalSettings::DEFAULT_TERMS
    ))]
    terms: Option<usize>,
    /// Use plain fuzzy c-means, whose terms fade towards the extremes
    #[arg(long)]
    plain_fcm: bool,
    /// The columns without anchors are memberships already, from 0 to 1
    #[arg(long)]
    memberships: bool,
    /// The values at which a column's membership is 0.05, 0.5 and 0.95; give it once for each column
    #[arg(long, value_name = "COL=LOW,MID,HIGH", value_parser = anchors)]
    anchors: Vec<(String, [f64; 3])>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Thresholds")]
struct Thresholds {
    /// The cases that a combination needs; or the share of cases to keep, as 0.8 or 80% [default: any case]
    #[arg(long, value_name = "F")]
    frequency: Option<Frequency>,
    #[arg(long, value_name = "C", value_parser = finite, help = format!(
        "The consistency from which a combination is sufficient [default: {}]", Qca::CONSISTENCY
    ))]
    consistency: Option<f64>,
    #[arg(long, value_name = "P", value_parser = finite, help = format!(
        "The PRI that a sufficient combination needs too [default: {}]", Qca::PRI
    ))]
    pri: Option<f64>,
}

fn anchors(text: &str) -> Result<(String, [f64; 3]), &'static str> {
    let parts = text.rsplit_once('=').and_then(|(column, values)| {
        let values: Option<Vec<f64>> = values.split(',').map(|v| finite(v.trim()).ok()).collect();
        Some((column.into(), values?.try_into().ok()?))
    });
    parts.ok_or("it must be a column and three numbers, as age=20,40,65")
}

fn expectation(text: &str) -> Result<(String, String), &'static str> {
    let (condition, side) =
        text.rsplit_once('=').ok_or("it must be as in wealth=present,war=absent")?;
    Ok((condition.trim().into(), side.trim().to_lowercase()))
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        let settings: CausalSettings = GivenSettings::of(&self.options).read("causal")?;
        settings.check()?;
        files::check_outputs(&[&self.data.path], &[&self.output, &self.presentation.report])?;
        let table = self.data.read()?;
        let columns = self.columns.of(&table);
        let causal = with_bar("comparing", |progress| {
            Causal::new(&table, &self.outcome, &columns, &settings, progress)
        })?;
        if let Some(path) = &self.output {
            let memberships = causal.membership_table(&table)?;
            files::write(Some(path), |out| {
                memberships.write_header(&[], &[], &mut *out)?;
                Ok(memberships.write_rows(&[], &[], out)?)
            })?;
        }
        self.presentation.present(&causal, &causal.notices)
    }
}
