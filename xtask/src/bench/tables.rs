//! Reading files, and the program from file to report.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gloaming::table::{Options, Table};

use super::memory::{extra_megabytes, megabytes};
use super::{Peers, RACE_HEADER, duration, race, time, verdict};
use crate::in_root;
use crate::markdown::table;
use crate::synthetic::Draws;

/// Followed by the file's path.
pub(super) const MEMORY_WORK: &str = "read ";

/// Positive inputs `x1`, … in three groups, and a bent function `y` of the first and the last.
fn write_table(path: &Path, rows: usize, inputs: usize) -> Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    let mut draws = Draws::new(1);
    (1..=inputs).try_for_each(|j| write!(out, "x{j},"))?;
    writeln!(out, "y")?;
    for row in 0..rows {
        let x: Vec<_> =
            (0..inputs).map(|j| ((row + j) % 3) as f64 + 0.2 * draws.normal()).collect();
        x.iter().try_for_each(|x| write!(out, "{:.6},", x.exp()))?;
        let y = x[0] - 0.4 * (x[0] - 1.0).abs() + 0.1 * (x[inputs - 1] + draws.normal());
        writeln!(out, "{:.6}", y.exp())?;
    }
    Ok(out.flush()?)
}

fn build_program() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(in_root("")).args(["build", "--quiet", "--release", "--bin", "gloaming"]);
    ensure!(cargo.status()?.success(), "the program does not build");
    Ok(std::env::current_exe()?.with_file_name("gloaming"))
}

/// The seconds that a command takes, and its peak memory in megabytes.
fn run(program: &Path, peers: &Peers, line: &str) -> Result<(f64, f64)> {
    let mut command = Command::new(program);
    command
        .current_dir(peers.path(""))
        .args(line.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let began = Instant::now();
    let mut child = command.spawn()?;
    let mut peak = 0.0;
    loop {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "gloaming {line} failed");
            return Ok((began.elapsed().as_secs_f64(), peak));
        }
        peak = megabytes(&child.id().to_string(), "VmHWM:").unwrap_or(peak);
        std::thread::sleep((began.elapsed() / 100).min(Duration::from_millis(10)));
    }
}

/// `table.csv` with a line's answers added, from file to file.
fn predict_race(program: &Path, peers: &Peers) -> Result<String> {
    const CHECKED_ROWS: usize = 1000;
    run(program, peers, "fit table.csv --target y --model linear --save line.json")?;
    let (ours, _) = time(|| run(program, peers, "predict line.json table.csv --output ours.csv"))?;
    let written = Table::open(&peers.path("ours.csv"), &Options::default())?;
    let answers = written.numbers(written.find("predicted_y")?)?;
    let polars = peers.python("tables.py", "polars_predict", &[CHECKED_ROWS as f64])?;
    polars.check(answers[answers.len() - CHECKED_ROWS..].iter().copied(), 1e-6)?;
    Ok(race("`predict`, from that file to a file", ours, Some(&polars), 1.0, Some(1.0)))
}

pub(super) fn section(peers: &Peers) -> Result<String> {
    if !cfg!(target_os = "linux") {
        return Ok("Skipped, because memory is measured on Linux alone.\n".into());
    }
    let path = peers.path("table.csv");
    let program = build_program()?;
    write_table(&path, 1_000_000, 9)?;
    let (ours, read) = time(|| Table::open(&path, &Options::default()))?;
    let polars = peers.python("tables.py", "polars_read", &[])?;
    let mut pandas = peers.python("tables.py", "pandas_read", &[])?;
    let theirs = pandas.output.pop().context("no memory figure")?;
    let last_row = (0..10).map(|column| Ok(read.numbers(column)?[read.rows() - 1]));
    let last_row: Vec<_> = last_row.collect::<Result<_>>()?;
    pandas.check(last_row.clone(), 1e-12)?;
    polars.check(last_row, 0.0)?;
    let memory = extra_megabytes(&format!("{MEMORY_WORK}{}", path.display()))?;

    let predicting = predict_race(&program, peers)?;

    run(&program, peers, "fit table.csv --target y --save model.json")?;
    let with_default =
        time(|| run(&program, peers, "predict model.json table.csv --output ours.csv"))?.0;
    write_table(&path, 10_000_000, 9)?;
    let (seconds, peak) = run(&program, peers, "predict model.json table.csv")?;
    for file in ["table.csv", "ours.csv", "theirs.csv"] {
        std::fs::remove_file(peers.path(file))?;
    }
    let reading = "Reading 1,000,000 × 10 numbers from CSV";
    Ok(format!(
        "{}\n`predict` is the whole program with a linear model, and waits until its file is on the \
         disk; polars scans, adds the same line as a column and sinks, in a running process. With the \
         default model, `predict` takes {}.\n\n\
         The reading adds {memory:.0} MB to the process, and pandas' {theirs:.0} MB (less, {}). \
         `gloaming predict` takes {} for 10,000,000 such rows, and peaks at {peak:.0} MB (under 200, {}).\n",
        table(
            RACE_HEADER,
            &[
                race(reading, ours, Some(&polars), 1.0, Some(1.0)),
                race(reading, ours, Some(&pandas), 1.0, Some(2.0)),
                predicting,
            ]
        ),
        duration(with_default),
        verdict(memory < theirs),
        duration(seconds),
        verdict(peak < 200.0)
    ))
}

pub(super) fn commands(peers: &Peers) -> Result<String> {
    const SHAPES: [(usize, usize); 5] =
        [(30, 13), (3000, 200), (300_000, 13), (300_000, 1), (3_000_000, 1)];
    const COMMANDS: [&str; 9] = [
        "fit --target y",
        "fit --target y --model vsr",
        "fit --target y --model igm",
        "fit --target y --model mamdani",
        "fit --target y --model anfis",
        "cluster",
        "cluster --method it2-pfcm",
        "allometry --x x1 --y y",
        "causal --outcome y",
    ];
    let program = build_program()?;
    let mut rows = COMMANDS.map(|command| format!("`{command}`"));
    let mut largest = 0;
    for (count, inputs) in SHAPES {
        write_table(&peers.path("table.csv"), count, inputs)?;
        for (row, command) in rows.iter_mut().zip(COMMANDS) {
            // Its published start makes nearly every row of a wide table a rule.
            if command.ends_with("anfis") && inputs > 100 {
                *row = format!("{row} | past its limit");
                continue;
            }
            let (seconds, _) =
                run(&program, peers, &format!("{command} table.csv --report page.html"))?;
            *row = format!("{row} | {}", duration(seconds));
            largest = largest.max(peers.path("page.html").metadata()?.len());
        }
    }
    let shapes = SHAPES.map(|(count, inputs)| format!("{count} × {inputs}")).join(" | ");
    Ok(format!(
        "The program with default settings, run once from a CSV file to a report. `fit` includes its \
         validation, and `cluster` its search. The largest page is {:.1} MB.\n\n{}",
        largest as f64 / 1e6,
        table(&format!("Rows × inputs | {shapes}"), &rows)
    ))
}
