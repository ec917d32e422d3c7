//! The data sets in `fixtures/`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gloaming::Table;
use ndarray::{Array1, Array2, Axis};
use sha2::{Digest, Sha256};

use crate::generated::write_or_check;
use crate::growth::{LIKENESSES, guide_sets};
use crate::in_root;
use crate::synthetic::{blobs, friedman, mackey_glass};

/// A shipped regression set, with the columns that the literature leaves out.
pub(crate) struct RegressionSet {
    pub name: &'static str,
    pub file: &'static str,
    pub target: &'static str,
    pub ignore: &'static [&'static str],
}

pub(crate) const CONCRETE: RegressionSet = RegressionSet {
    name: "Concrete",
    file: "concrete_strength.csv",
    target: "compressive_strength",
    ignore: &[],
};

pub(crate) const REGRESSION_SETS: [RegressionSet; 4] = [
    RegressionSet {
        name: "Auto MPG",
        file: "auto_mpg.csv",
        target: "mpg",
        ignore: &["origin", "name"],
    },
    RegressionSet { name: "Boston", file: "boston_housing.csv", target: "medv", ignore: &["chas"] },
    CONCRETE,
    RegressionSet { name: "Abalone", file: "abalone.csv", target: "rings", ignore: &["sex"] },
];

impl RegressionSet {
    pub(crate) fn load(&self) -> Result<(Array2<f64>, Array1<f64>)> {
        split(&fixture(self.file)?, self.target, self.ignore)
    }
}

pub(crate) fn read(path: &Path) -> Result<Table> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Table::from_bytes(bytes)?)
}

pub(crate) fn fixture(file: &str) -> Result<Table> {
    read(&in_root("fixtures").join(file))
}

/// All columns but those named.
pub(crate) fn columns_without(table: &Table, names: &[&str]) -> Result<Array2<f64>> {
    let kept = table.names().enumerate().filter(|(_, name)| !names.contains(name));
    let columns: Vec<_> =
        kept.map(|(column, _)| table.numbers(column)).collect::<Result<_, _>>()?;
    Ok(Array2::from_shape_fn((table.rows(), columns.len()), |(row, column)| columns[column][row]))
}

pub(crate) fn column(table: &Table, name: &str) -> Result<Array1<f64>> {
    Ok(table.numbers(table.find(name)?)?.to_vec().into())
}

pub(crate) fn split(
    table: &Table,
    target: &str,
    ignore: &[&str],
) -> Result<(Array2<f64>, Array1<f64>)> {
    Ok((columns_without(table, &[ignore, &[target]].concat())?, column(table, target)?))
}

/// Verifies the real sets, and rewrites or checks the synthetic ones.
pub fn regenerate(check: bool) -> Result<()> {
    verify_checksums()?;
    let blobs = |rows, columns, count, reach| {
        let labels = Array1::from_shape_fn(rows, |row| (1 + row % count) as f64);
        csv(&blobs(rows, columns, count, reach, 1), "blob", &labels)
    };
    let (x, y) = friedman(1000, 8, 1);
    let sets = [
        ("blobs_5_in_50d", blobs(200, 50, 5, 2.0)),
        ("blobs_25_in_8d", blobs(1000, 8, 25, 10.0)),
        ("friedman", csv(&x, "y", &y)),
        ("mackey_glass", csv(&Array2::zeros((1024, 0)), "y", &mackey_glass(1024))),
    ];
    let grown = LIKENESSES.iter().map(|set| {
        let (x, y) = set.draw();
        (set.file, csv(&x.insert_axis(Axis(1)), "y", &y))
    });
    for (name, text) in sets.into_iter().chain(grown).chain(guide_sets()) {
        write_or_check(&format!("fixtures/synthetic/{name}.csv"), &text, check, 0.0)?;
    }
    Ok(())
}

fn csv(x: &Array2<f64>, name: &str, last: &Array1<f64>) -> String {
    let header: Vec<_> = (1..=x.ncols()).map(|j| format!("x{j}")).chain([name.into()]).collect();
    let rows = x.axis_iter(Axis(0)).zip(last).map(|(row, last)| {
        row.iter().chain([last]).map(f64::to_string).collect::<Vec<_>>().join(",") + "\n"
    });
    header.join(",") + "\n" + &rows.collect::<String>()
}

fn verify_checksums() -> Result<()> {
    let sums = fs::read_to_string(in_root("fixtures/SHA256SUMS"))?;
    let listed: Vec<_> = sums.lines().filter_map(|line| line.split_once("  ")).collect();
    for &(expected, file) in &listed {
        let bytes = fs::read(in_root("fixtures").join(file))
            .with_context(|| format!("cannot read {file}"))?;
        ensure!(
            format!("{:x}", Sha256::digest(bytes)) == expected,
            "fixtures/{file} has been changed"
        );
    }
    for entry in fs::read_dir(in_root("fixtures"))? {
        let path = entry?.path();
        let is_listed = listed.iter().any(|(_, file)| path.ends_with(file));
        ensure!(
            is_listed || path.extension().is_none_or(|e| e != "csv"),
            "{} has no checksum",
            path.display()
        );
    }
    eprintln!("{} real data sets match their checksums", listed.len());
    Ok(())
}
