//! The program, run as a user runs it.

mod allometry;
mod causal;
mod cluster;
mod columns;
mod docs;
mod fit;
mod models;
mod reading;
mod rules;
mod scorecard;
mod series;
mod writing;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");

/// A scratch folder to run in.
struct Desk(TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(file: &str, bytes: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        std::fs::write(desk.0.path().join(file), bytes).unwrap();
        desk
    }

    fn write(&self, file: &str, text: &str) {
        std::fs::write(self.0.path().join(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    /// A word that starts with `@` is a path among the fixtures.
    fn command(&self, line: &str) -> Command {
        let path = |word: &str| {
            word.strip_prefix('@').map_or(word.into(), |file| Path::new(FIXTURES).join(file))
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_gloaming"));
        command.current_dir(self.0.path()).args(line.split(' ').map(path));
        command
    }

    fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.status, 0, "{}", run.err);
        run
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json")).out).unwrap()
    }

    #[track_caller]
    fn refuses(&self, line: &str, status: i32, message: &str) {
        let run = self.run(line);
        assert!(run.status == status && run.err.contains(message), "{}: {}", run.status, run.err);
        assert_eq!(run.out, "");
    }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < tolerance, "{found} is not {expected}");
}

/// The cells below a name, in a CSV text.
#[track_caller]
fn column(csv: &str, name: &str) -> Vec<String> {
    let table = gloaming::Table::from_bytes(csv).unwrap();
    table
        .texts(table.find(name).unwrap())
        .unwrap()
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect()
}

/// The same as numbers, with NaN for an empty cell.
#[track_caller]
fn numbers(csv: &str, name: &str) -> Vec<f64> {
    column(csv, name).iter().map(|cell| cell.parse().unwrap_or(f64::NAN)).collect()
}

/// A CSV text of a header and so many rows.
fn csv(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    [header.to_owned()].into_iter().chain((0..rows).map(row)).map(|line| line + "\n").collect()
}

/// A number from 0 to 1 that looks random, and is the same for the same two keys.
fn scatter(row: usize, column: usize) -> f64 {
    let key = (row as u64 * 131 + column as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let key = (key ^ (key >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((key ^ (key >> 29)) % 10_000) as f64 / 10_000.0
}

/// One column of a CSV text without quotes, counted from the right without `missing_inputs`.
fn last_column(csv: &str, from_right: usize) -> Vec<&str> {
    let from_right = from_right + usize::from(csv.contains(",missing_inputs\n"));
    csv.lines().map(|line| line.rsplit(',').nth(from_right).unwrap()).collect()
}
