//! The `fuzzylite` program.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ndarray::{Array2, ArrayView2};

use crate::in_root;

pub(crate) struct Fuzzylite {
    folder: PathBuf,
}

impl Fuzzylite {
    /// Nothing if it is not installed.
    pub(crate) fn find() -> Option<Self> {
        let folder = in_root("target/fuzzylite");
        Command::new("fuzzylite").output().ok().map(|_| Self { folder })
    }

    /// A `.fis` file as fuzzylite understands it, in its own language.
    pub(crate) fn fll_of_fis(&self, fis: &str) -> Result<String> {
        fs::create_dir_all(&self.folder)?;
        fs::write(self.folder.join("system.fis"), fis)?;
        self.run("-i system.fis -if fis -of fll -decimals 25")
    }

    /// Hands over a system, to be defuzzified on so many cells, and some rows.
    pub(crate) fn load(&self, fll: &str, cells: usize, x: ArrayView2<f64>) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let refined =
            fll.lines().map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["defuzzifier:", method, ..] if !method.starts_with("Weighted") => {
                    format!("  defuzzifier: {method} {cells}")
                }
                _ => line.to_owned(),
            });
        fs::write(self.folder.join("system.fll"), refined.collect::<Vec<_>>().join("\n"))?;
        let rows = x
            .rows()
            .into_iter()
            .map(|row| row.iter().map(f64::to_string).collect::<Vec<_>>().join(" "));
        let lines: Vec<_> = ["inputs".into()].into_iter().chain(rows).collect();
        Ok(fs::write(self.folder.join("rows.fld"), lines.join("\n"))?)
    }

    /// A row of answers for each row, with NaN where there is none.
    pub(crate) fn answers(&self, outputs: usize) -> Result<Array2<f64>> {
        let text = self.run(
            "-i system.fll -if fll -of fld -d rows.fld -decimals 17 -dheader false -dinputs false",
        )?;
        let values: Result<Vec<f64>, _> = text.split_whitespace().map(str::parse).collect();
        let values = values.with_context(|| format!("fuzzylite says: {text}"))?;
        Ok(Array2::from_shape_vec((values.len() / outputs, outputs), values)?)
    }

    /// Its name and version, and its best time in seconds by its own clock, which leaves out files.
    pub(crate) fn time(&self) -> Result<(String, f64)> {
        const RUNS: usize = 5;
        let text = self.run(&format!("benchmark system.fll rows.fld {RUNS}"))?;
        let fields: Vec<_> = text.lines().last().unwrap_or_default().split('\t').collect();
        ensure!(fields.contains(&"nanoseconds"), "fuzzylite says: {text}");
        let times = fields.iter().rev().take(RUNS).map(|field| field.parse::<f64>());
        let times: Vec<_> = times.collect::<Result<_, _>>()?;
        Ok((fields[0].into(), 1e-9 * times.into_iter().fold(f64::INFINITY, f64::min)))
    }

    fn run(&self, arguments: &str) -> Result<String> {
        let output = Command::new("fuzzylite")
            .current_dir(&self.folder)
            .args(arguments.split(' '))
            .output()?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        ensure!(output.status.success(), "fuzzylite {arguments} failed: {text}");
        Ok(text)
    }
}
