use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloaming::inference::Mode;
use gloaming::{Answers, Inventory, PredictSettings, Predictor, Table};

use crate::data::Data;
use crate::files;
use crate::messages::print_notices;
use crate::options::{Presentation, finite};

#[derive(Args)]
#[allow(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Arguments {
    /// A model saved with --save, or a controller: .fis, .fll or .fcl
    model: PathBuf,
    #[command(flatten)]
    data: Data,
    /// Write the rows and their answers here [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add bounds that should hold this share of new values, such as 0.9
    #[arg(long, value_name = "LEVEL", value_parser = finite)]
    interval: Option<f64>,
    /// Of two classes in sorted order, answer the second from this probability on
    #[arg(long, value_name = "P", value_parser = finite)]
    threshold: Option<f64>,
    /// Add what made each answer: a scorecard's points, or the rules with their shares
    #[arg(long)]
    explain: bool,
    /// Answer as MATLAB does: from 101 points of the output's range, or its middle if no rule fires
    #[arg(long)]
    matlab: bool,
    /// Print the total of an allometric model's predictions, with its interval, in place of the rows
    #[arg(long, conflicts_with_all = ["output", "explain", "matlab", "threshold"])]
    total: bool,
    /// With --total: the column that says how many individuals a row stands for
    #[arg(long, value_name = "COL", requires = "total")]
    counts: Option<String>,
    /// With --total: print one JSON object
    #[arg(long, requires = "total")]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        files::check_outputs(&[&self.model, &self.data.path], &[&self.output])?;
        let model = files::read_model(&self.model)?;
        if self.total {
            let mut inventory = Inventory::new(&model, self.counts.as_deref())?;
            for batch in self.data.stream()? {
                inventory.add(&batch?)?;
            }
            let total = inventory.total(self.interval)?;
            return Presentation { report: None, json: self.json }.present(&total, &total.notices);
        }
        let mode = if self.matlab { Mode::Matlab } else { Mode::Exact };
        let settings = PredictSettings {
            interval: self.interval,
            explain: self.explain,
            mode,
            threshold: self.threshold,
        };
        let mut predictor = Predictor::new(&model, settings)?;
        let batches = self.data.stream()?;
        files::write(self.output.as_deref(), |out| {
            let mut is_first = true;
            predictor.answer_all(batches, |table, answers| {
                write(table, answers, std::mem::take(&mut is_first), out)
            })
        })?;
        print_notices(predictor.notices());
        Ok(())
    }
}

pub(crate) fn write_answers(
    predictor: &mut Predictor,
    table: &Table,
    with_header: bool,
    out: &mut dyn Write,
) -> Result<()> {
    write(table, &predictor.answer(table)?, with_header, out)
}

fn write(table: &Table, answers: &Answers, with_header: bool, out: &mut dyn Write) -> Result<()> {
    if with_header {
        table.write_header(&answers.numbers, &answers.texts, &mut *out)?;
    }
    Ok(table.write_rows(&answers.numbers, &answers.texts, out)?)
}
