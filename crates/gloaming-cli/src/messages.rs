//! The library's errors and notices, with its settings under the names of their flags.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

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

/// A flag's value, as it is typed after the flag in a shell.
fn as_argument(value: &str) -> String {
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    if !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "_-+.,:=/@%".contains(c)) {
        return format!("{joint}{value}");
    }
    format!("{joint}'{}'", value.replace('\'', r"'\''"))
}

/// A text with a visible sign for each control character that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
    const PICTURES: u32 = 0x2400;
    let shown = |c: char| match c {
        '\n' | '\t' => c,
        ..' ' => char::from_u32(PICTURES + u32::from(c)).unwrap_or_default(),
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

fn with_remedies(mut message: String, remedies: Vec<Remedy>) -> String {
    for Remedy { purpose, setting, value, .. } in remedies {
        let value = value.as_deref().map(as_argument).unwrap_or_default();
        let _ = write!(message, "; {purpose}, give {}{value}", flag(setting));
    }
    message
}

/// Whether an error has been printed that the command went on from.
static HAS_FAILED: AtomicBool = AtomicBool::new(false);
/// Whether a reader such as `head` has seen all that it wants.
static IS_UNHEARD: AtomicBool = AtomicBool::new(false);

/// Prints a command's error, if it has one, and returns the program's exit status.
pub(crate) fn exit_status(outcome: anyhow::Result<()>) -> ExitCode {
    outcome.map_or_else(|error| print_error(&error), |()| HAS_FAILED.load(Relaxed).into()).into()
}

/// Tells of an output that failed, and leaves the command to write its others.
pub(crate) fn note_failed_output(name: &str, error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        IS_UNHEARD.store(true, Relaxed);
    } else {
        print_error(&anyhow::anyhow!("cannot write {name}: {error}"));
        HAS_FAILED.store(true, Relaxed);
    }
}

/// Prints an error, and returns the exit status: 2 for a wrong use of the options, and otherwise 1.
fn print_error(error: &anyhow::Error) -> u8 {
    let library = error.downcast_ref::<gloaming::Error>();
    let setting = error.downcast_ref::<SettingError>().or_else(|| library?.setting());
    let remedies = library.map(gloaming::Error::remedies);
    let remedies = remedies.or(error.downcast_ref().map(gloaming::table::Error::remedies));
    let message = match setting {
        Some(setting) => setting.worded(flag),
        None => with_remedies(format!("{error:#}"), remedies.unwrap_or_default()),
    };
    let _ = writeln!(io::stderr(), "error: {}", printable(&message));
    if setting.is_some() || error.is::<Usage>() { 2 } else { 1 }
}

pub(crate) fn print_notices(notices: &[Notice]) {
    for notice in notices.iter().filter(|_| !IS_UNHEARD.load(Relaxed)) {
        let message = with_remedies(notice.to_string(), notice.remedies());
        let _ = writeln!(io::stderr(), "note: {}", printable(&message));
    }
}
