//! Finds the groups in a file of comma-separated numbers with a header, and its least typical rows.
//!
//! `cargo run --release --example segments -- DATA.csv`. Columns that are not numbers are left out.

use std::error::Error;

use gloaming_cluster::ndarray::{Array2, Axis};
use gloaming_cluster::{FuzzyCMeans, Method};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a CSV file")?;
    let text = std::fs::read_to_string(path)?;
    let lines: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
    let (header, rows) = lines.split_first().ok_or("the file is empty")?;
    let number = |row: &[&str], column: usize| row.get(column)?.trim().parse::<f64>().ok();
    let is_numeric = |&column: &usize| rows.iter().all(|row| number(row, column).is_some());
    let columns: Vec<_> = (0..header.len()).filter(is_numeric).collect();
    let x = Array2::from_shape_fn((rows.len(), columns.len()), |(row, j)| {
        number(&rows[row], columns[j]).unwrap_or(f64::NAN)
    });

    let clusters = FuzzyCMeans::default().method(Method::Pfcm).fit(x.view())?;
    clusters.notices().iter().for_each(|notice| eprintln!("note: {notice}"));
    let labels = clusters.labels(x.view())?;
    for (cluster, center) in clusters.centers().rows().into_iter().enumerate() {
        let size = labels.iter().filter(|&&label| label == cluster).count();
        println!("cluster {} has {size} rows", cluster + 1);
        for (&column, value) in columns.iter().zip(center) {
            println!("  {:<24} {value:.4}", header[column]);
        }
    }

    let typicalities = clusters.typicalities(x.view())?.ok_or("the method has no typicalities")?;
    let largest = typicalities.fold_axis(Axis(1), 0.0, |a, b| b.max(*a));
    let mut order: Vec<_> = (0..x.nrows()).collect();
    order.sort_by(|&a, &b| largest[a].total_cmp(&largest[b]));
    for &row in order.iter().take(5) {
        println!("line {} has a typicality of {:.4}", row + 2, largest[row]);
    }
    Ok(())
}
