use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloaming::inference::Mode;
use gloaming::{PredictSettings, Predictor, Table};

use crate::data::Data;
use crate::files;
use crate::messages::print_notices;
use crate::options::number;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A model saved with --save, or a MATLAB .fis file
    model: PathBuf,
    #[command(flatten)]
    data: Data,
    /// Write the rows and their answers here [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add bounds that should hold this share of new values, such as 0.9
    #[arg(long, value_name = "LEVEL", value_parser = number("between 0 and 1", |p| 0.0 < p && p < 1.0))]
    interval: Option<f64>,
    /// Add the rules behind each answer, with their shares
    #[arg(long)]
    explain: bool,
    /// Answer as MATLAB does: from 101 points of the output's range, or its middle if no rule fires
    #[arg(long)]
    matlab: bool,
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        files::check_outputs(&[&self.model, &self.data.path], &[&self.output])?;
        let model = files::read_model(&self.model)?;
        let mode = if self.matlab { Mode::Matlab } else { Mode::Exact };
        let settings = PredictSettings { interval: self.interval, explain: self.explain, mode };
        let mut predictor = Predictor::new(&model, settings)?;
        let batches = self.data.stream()?;
        files::write(self.output.as_deref(), |out| {
            batches.enumerate().try_for_each(|(index, batch)| {
                write_answers(&mut predictor, &batch?, index == 0, out)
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
    let answers = predictor.answer(table)?;
    if with_header {
        table.write_header(&answers.numbers, &answers.texts, &mut *out)?;
    }
    Ok(table.write_rows(&answers.numbers, &answers.texts, out)?)
}
