//! Options that several commands share, and the checks of their values.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloaming::Notice;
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

/// A finite number. Its range is for the library to judge.
pub(crate) fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or("it must be a number")
}

#[derive(Args)]
#[command(next_help_heading = "Results")]
pub(crate) struct Presentation {
    /// Write a self-contained page with plots
    #[arg(long, value_name = "PAGE.html")]
    pub report: Option<PathBuf>,
    /// Print one JSON object, for a program to read
    #[arg(long)]
    pub json: bool,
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
