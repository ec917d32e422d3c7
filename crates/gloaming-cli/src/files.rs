//! Reading and writing, with the file's name in every error.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gloaming::Model;
use gloaming::table::replace_file;
use same_file::Handle;

use crate::messages::{note_failed_output, print_notices, printable};
use crate::options::Usage;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn cannot_read(path: &Path) -> String {
    if is_standard_stream(path) {
        "cannot read standard input".into()
    } else {
        format!("cannot read {}", path.display())
    }
}

/// Whether an input is a file on disk, and not a pipe or a terminal.
pub(crate) fn is_regular(path: &Path) -> bool {
    input_file(path).is_some()
}

pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_standard_stream(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| cannot_read(path))?))
}

pub(crate) fn read_model(path: &Path) -> Result<Model> {
    let (model, notices) = Model::read(open(path)?).with_context(|| cannot_read(path))?;
    print_notices(&notices);
    Ok(model)
}

/// Writes a file whole or not at all, or else writes to standard output.
///
/// A bare [`io::Error`] from `write` is taken to be the output's. It is printed at once and sets the
/// exit status, but is not returned: finished work must still reach the command's other outputs.
pub(crate) fn write(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let path = path.filter(|path| !is_standard_output(path));
    let outcome = if let Some(path) = path {
        replace_file(path, write)
    } else {
        let mut out = BufWriter::new(io::stdout().lock());
        let written =
            if io::stdout().is_terminal() { write(&mut Screen(&mut out)) } else { write(&mut out) };
        written.and_then(|()| Ok(out.flush()?))
    };
    let Err(error) = outcome else { return Ok(()) };
    let Some(cause) = error.chain().next().and_then(|top| top.downcast_ref::<io::Error>()) else {
        return Err(error);
    };
    let name = path.map_or("to standard output".into(), |path| path.display().to_string());
    note_failed_output(&name, cause);
    Ok(())
}

/// Whether an output is `-`, or another name for where standard output goes.
fn is_standard_output(path: &Path) -> bool {
    is_standard_stream(path)
        || path == Path::new("/dev/stdout")
        || existing(path).is_some_and(|file| Some(file) == regular(Handle::stdout()))
}

/// A terminal, which must not take the user's text for commands. It is given whole characters.
struct Screen<W>(W);

impl<W: Write> Write for Screen<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes a text to a file, if one was asked for.
pub(crate) fn save_text(path: Option<&Path>, text: impl FnOnce() -> String) -> Result<()> {
    path.map_or(Ok(()), |path| write(Some(path), |out| Ok(out.write_all(text().as_bytes())?)))
}

/// Refuses, before any long work, outputs that have no folder or would replace an input or each
/// other.
pub(crate) fn check_outputs(inputs: &[&Path], outputs: &[&Option<PathBuf>]) -> Result<()> {
    let streams = inputs.iter().filter(|path| is_standard_stream(path)).count();
    ensure!(streams < 2, Usage("only one input can be standard input".into()));
    let read: Vec<_> = inputs.iter().filter_map(|path| input_file(path)).collect();
    let mut written = Vec::new();
    let is_read = |file: Option<Handle>| file.is_some_and(|file| read.contains(&file));
    ensure!(!is_read(regular(Handle::stdout())), Usage("standard output goes to an input".into()));

    for output in outputs.iter().copied().flatten().filter(|path| !is_standard_stream(path)) {
        let cannot_write = || format!("cannot write {}", output.display());
        ensure!(!output.is_dir(), "{}: it is a folder", cannot_write());
        let is_workbook = |end: &OsStr| {
            ["xlsx", "xlsb", "xls", "ods"].iter().any(|kind| end.eq_ignore_ascii_case(kind))
        };
        let no_workbook = || {
            Usage(format!(
                "{}: tables are written as .csv, which spreadsheets open",
                cannot_write()
            ))
        };
        ensure!(!output.extension().is_some_and(is_workbook), no_workbook());
        let path = std::path::absolute(output).with_context(cannot_write)?;
        let folder = path.parent().unwrap_or(&path).canonicalize().with_context(cannot_write)?;
        let path = path.canonicalize().unwrap_or(folder.join(path.file_name().unwrap_or_default()));
        let clash =
            || Usage(format!("{}: this command reads or writes it already", cannot_write()));
        ensure!(!is_read(existing(&path)) && !written.contains(&path), clash());
        written.extend((path.is_file() || !path.exists()).then_some(path));
    }
    Ok(())
}

fn input_file(path: &Path) -> Option<Handle> {
    if is_standard_stream(path) { regular(Handle::stdin()) } else { existing(path) }
}

/// Only a regular file is opened, since opening a pipe would wait for its other end.
fn existing(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}

fn regular(stream: io::Result<Handle>) -> Option<Handle> {
    stream.ok().filter(|stream| stream.as_file().metadata().is_ok_and(|about| about.is_file()))
}
