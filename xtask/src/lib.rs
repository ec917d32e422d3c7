//! The tasks behind `cargo xtask`, as a library so that the regression tests run the same code.
//!
//! ```
//! let (x, y) = xtask::synthetic::friedman(100, 8, 1);
//! assert_eq!((x.dim(), y.len()), ((100, 8), 100));
//! ```
#![allow(clippy::missing_errors_doc, clippy::missing_panics_doc, reason = "not published")]

pub mod bench;
pub mod data;
pub mod experiments;
pub mod fis;
mod fuzzylite;
mod generated;
mod growth;
mod markdown;
pub mod synthetic;
mod values;

pub use values::Values;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// A path within the checkout.
fn in_root(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Those of `all` that `names` asks for, or all of them if it is empty.
fn chosen<'a, T>(all: &'a [T], name: fn(&T) -> &str, names: &[String]) -> Result<Vec<&'a T>> {
    let known: Vec<_> = all.iter().map(name).collect();
    for name in names {
        ensure!(known.contains(&name.as_str()), "`{name}` is not one of {}", known.join(", "));
    }
    Ok(all
        .iter()
        .filter(|item| names.is_empty() || names.iter().any(|n| n == name(item)))
        .collect())
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
