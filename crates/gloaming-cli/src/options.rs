//! Options that several commands share, and the checks of their values.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use gloaming::Notice;
use gloaming::models::causal::Frequency;
use gloaming_report::Report;

use crate::files;
use crate::messages::{print_notices, printable};

/// Options that do not go together. The program then exits with status 2.
#[derive(Debug)]
pub(crate) struct Usage(pub String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Refuses an option that the chosen method would ignore. Each is `(name, is given, applies)`.
pub(crate) fn check_applies(
    flag: &str,
    method: &impl ValueEnum,
    options: &[(&str, bool, bool)],
) -> Result<(), Usage> {
    let Some((option, ..)) = options.iter().find(|&&(_, given, applies)| given && !applies) else {
        return Ok(());
    };
    let method = method.to_possible_value().map(|value| value.get_name().to_owned());
    Err(Usage(format!("{option} does not apply to {flag} {}", method.unwrap_or_default())))
}

/// A parser of finite numbers for which `holds` is true.
pub(crate) fn number(
    expected: &'static str,
    holds: fn(f64) -> bool,
) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|&value: &f64| value.is_finite() && holds(value));
        value.ok_or(format!("it must be a number {expected}"))
    }
}

/// A finite number. Its range is for the library to judge.
pub(crate) fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or("it must be a number")
}

/// A parser of counts.
pub(crate) fn at_least(least: usize) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|&value| value >= least);
        value.ok_or(format!("it must be a whole number, at least {least}"))
    }
}

/// Parses a count of cases, or a share of them.
pub(crate) fn frequency(text: &str) -> Result<Frequency, &'static str> {
    let percent = text.strip_suffix('%').map(str::parse::<f64>);
    let frequency = match percent {
        Some(percent) => {
            percent.ok().filter(|p| 0.0 < *p && *p <= 100.0).map(|p| Frequency::Share(p / 100.0))
        }
        None => text.parse().ok().and_then(Frequency::of_number),
    };
    frequency.ok_or("it must be a whole number of cases, or a share such as 0.8 or 80%")
}

#[derive(Args)]
#[command(next_help_heading = "Results")]
pub(crate) struct Presentation {
    /// Write a self-contained page with plots
    #[arg(long, value_name = "PAGE.html")]
    pub report: Option<PathBuf>,
    /// Print one JSON object, for a program to read
    #[arg(long)]
    json: bool,
}

impl Presentation {
    pub(crate) fn present(&self, result: &impl Report, notices: &[Notice]) -> Result<()> {
        print_notices(notices);
        files::save_text(self.report.as_deref(), || result.html())?;
        let text = if self.json {
            escaped(&format!("{:#}\n", result.json()))
        } else {
            printable(&result.text())
        };
        files::write(None, |out| Ok(out.write_all(text.as_bytes())?))
    }
}

/// JSON with escapes for the control characters that it allows within strings.
fn escaped(json: &str) -> String {
    ('\u{7f}'..='\u{9f}').fold(json.into(), |json, control| {
        json.replace(control, &format!("\\u{:04x}", u32::from(control)))
    })
}
