//! Peak memory while fitting, as Linux reports it.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gloaming::cluster::FuzzyCMeans;
use gloaming::models::{Anfis, Granular, LinearRegression, Scorecard, Start, Tsk, Vsr};
use gloaming::table::{Options, Table};
use ndarray::{ArrayView1, ArrayView2};

use super::{Peers, verdict};
use crate::markdown::table;
use crate::synthetic::friedman;

const ROWS: usize = 2_000_000;
const COLUMNS: usize = 8;

type Work = (&'static str, fn(ArrayView2<f64>, ArrayView1<f64>) -> Result<()>);
const WORKS: &[Work] = &[
    ("Fuzzy c-means, 8 clusters", |x, _| {
        Ok(FuzzyCMeans::new(8).max_iterations(20).fit(x).map(drop)?)
    }),
    ("`scorecard`", |x, y| Ok(Scorecard::new().fit(x, y).map(drop)?)),
    ("`tsk`", |x, y| Ok(Tsk::new().fit(x, y).map(drop)?)),
    ("`anfis`, 8 rules", |x, y| {
        Ok(Anfis::new().start(Start::Fcm { rules: 8 }).epochs(3).fit(x, y).map(drop)?)
    }),
    ("`igm`", |x, y| Ok(Granular::incremental().fit(x, y).map(drop)?)),
    ("`vsr`", |x, y| Ok(Vsr::new().fit(x, y).map(drop)?)),
    ("`linear`", |x, y| Ok(LinearRegression.fit(x, y).map(drop)?)),
];

pub(super) fn section(_: &Peers) -> Result<String> {
    if !cfg!(target_os = "linux") {
        return Ok("Skipped, because it is measured on Linux alone.\n".into());
    }
    let input = (ROWS * (COLUMNS + 1) * size_of::<f64>()) as f64 / 1e6;
    let row = |(work, _): &Work| {
        let extra = extra_megabytes(work)?;
        let verdict = verdict(extra < 2.0 * input);
        Ok(format!("{work} | {extra:.0} MB | **{:.2}×** | under 2×, {verdict}", extra / input))
    };
    let rows: Vec<_> = WORKS.iter().map(row).collect::<Result<_>>()?;
    Ok(format!(
        "The peak resident memory that a fit adds to its input of 2,000,000 × 8 values and a target \
         ({input:.0} MB). Nearly all of it is one packed, scaled copy of the input.\n\n{}",
        table("Fit | Added | Of the input | Target", &rows)
    ))
}

pub(super) fn extra_megabytes(work: &str) -> Result<f64> {
    let output = Command::new(std::env::current_exe()?).args(["memory", work]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

/// Prints the megabytes by which one fit raises this process's peak.
pub fn print_peak_memory(work: &str) -> Result<()> {
    if work == super::allometry::MEMORY_WORK {
        super::allometry::analyse_a_million_rows()?;
        println!("{}", megabytes("self", "VmHWM:")?);
        return Ok(());
    }
    if let Some(path) = work.strip_prefix(super::tables::MEMORY_WORK) {
        let before = megabytes("self", "VmRSS:")?;
        Table::open(path.as_ref(), &Options::default())?;
        println!("{}", megabytes("self", "VmHWM:")? - before);
        return Ok(());
    }
    let (_, fit) = WORKS.iter().find(|(name, _)| *name == work).context("unknown work")?;
    let (x, y) = friedman(ROWS, COLUMNS, 1);
    let before = megabytes("self", "VmRSS:")?;
    fit(x.view(), y.view())?;
    println!("{}", megabytes("self", "VmHWM:")? - before);
    Ok(())
}

pub(super) fn megabytes(process: &str, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
    Ok(kibibytes.context("no such field")?.trim().parse::<f64>()? * 1024.0 / 1e6)
}
