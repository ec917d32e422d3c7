//! The library's errors and notices, with its settings under the names of their flags.

use std::fmt::Write as _;
use std::io::{self, Write};

use clap::CommandFactory;
use gloaming::{Notice, Remedy, SettingError};

use crate::options::Usage;

/// The flag of a setting. An argument's field is named after the setting's key.
fn flag(setting: &str) -> String {
    let program = crate::Arguments::command();
    let command = std::env::args_os().nth(1).and_then(|name| program.find_subcommand(name));
    let mut arguments = command.into_iter().flat_map(clap::Command::get_arguments);
    let long =
        arguments.find(|argument| argument.get_id() == setting).and_then(clap::Arg::get_long);
    format!("--{}", long.unwrap_or(setting).replace('_', "-"))
}

fn with_remedies(mut message: String, remedies: Vec<Remedy>) -> String {
    for Remedy { purpose, setting, value, .. } in remedies {
        let needs_quotes =
            |value: &str| value.contains(|c: char| c.is_whitespace() || "()&;|<>*?$#".contains(c));
        let value = match value {
            Some(value) if needs_quotes(&value) => format!(" '{value}'"),
            Some(value) => format!(" {value}"),
            None => String::new(),
        };
        let _ = write!(message, "; {purpose}, give {}{value}", flag(setting));
    }
    message
}

/// Prints an error, and returns the exit status: 2 for a wrong use of the options, and otherwise 1.
pub(crate) fn print_error(error: &anyhow::Error) -> u8 {
    let library = error.downcast_ref::<gloaming::Error>();
    let setting = error.downcast_ref::<SettingError>().or_else(|| library?.setting());
    let remedies = library.map(gloaming::Error::remedies);
    let remedies = remedies.or(error.downcast_ref().map(gloaming::table::Error::remedies));
    let message = match setting {
        Some(setting) => setting.worded(flag),
        None => with_remedies(format!("{error:#}"), remedies.unwrap_or_default()),
    };
    let _ = writeln!(io::stderr(), "error: {message}");
    if setting.is_some() || error.is::<Usage>() { 2 } else { 1 }
}

pub(crate) fn print_notices(notices: &[Notice]) {
    for notice in notices {
        let message = with_remedies(notice.to_string(), notice.remedies());
        let _ = writeln!(io::stderr(), "note: {message}");
    }
}
