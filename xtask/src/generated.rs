//! Files that a task writes, or only checks.

use std::fs;

use anyhow::{Context, Result, bail};

use crate::in_root;

/// Writes a file or, with `check`, fails unless it says the same already.
///
/// Numbers may differ by the share `tolerance`, for results that an optimiser makes sensitive to the
/// processor's rounding.
pub(crate) fn write_or_check(path: &str, text: &str, check: bool, tolerance: f64) -> Result<()> {
    let file = in_root(path);
    if !check {
        fs::create_dir_all(file.parent().context("no folder")?)?;
        fs::write(file, text)?;
        eprintln!("wrote {path}");
        return Ok(());
    }
    let old = fs::read_to_string(file).with_context(|| format!("cannot read {path}"))?;
    let (mut old_lines, mut new_lines) = (old.lines(), text.lines());
    loop {
        match (old_lines.next(), new_lines.next()) {
            (None, None) => return Ok(()),
            (Some(old), Some(new)) if agree(old, new, tolerance) => {}
            (old, new) => bail!(
                "{path} is stale; rerun without --check\n  it has:    {}\n  should be: {}",
                old.unwrap_or_default(),
                new.unwrap_or_default()
            ),
        }
    }
}

/// Whether two lines differ in nothing but numbers, each by at most the share `tolerance`. With any
/// tolerance, the last decimal may round the other way too.
fn agree(old: &str, new: &str, tolerance: f64) -> bool {
    let close = |(a, b): (&str, &str)| {
        let digits = [a, b].map(|word| word.trim_matches(['*', '(', ')', ',', '%']));
        let [Ok(x), Ok(y)] = digits.map(str::parse::<f64>) else { return a == b };
        let decimals = digits.map(|own| own.split_once('.').map_or(0, |(_, own)| own.len()));
        let rounding = match decimals[0].max(decimals[1]) {
            decimals @ 1.. if tolerance > 0.0 => 1.01 * 0.1f64.powf(decimals as f64),
            _ => 0.0,
        };
        (x - y).abs() <= (tolerance * x.abs()).max(rounding)
    };
    old.split(' ').count() == new.split(' ').count()
        && old.split(' ').zip(new.split(' ')).all(close)
}

#[test]
fn only_numbers_within_the_tolerance_agree() {
    assert!(agree("| iris | 2.00 | 0.3 |", "| iris | 2.01 | 0.2 |", 0.01));
    assert!(!agree("| iris | 2.00 |", "| iris | 2.03 |", 0.01));
    assert!(!agree("| iris | 2.00 |", "| iris | 2.01 |", 0.0));
    assert!(!agree("| iris | 2.00 |", "| wine | 2.00 |", 0.01));
    assert!(!agree("| iris |", "| iris | 2.00 |", 0.01));
}
