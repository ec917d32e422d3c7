//! Saved models and pages.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use gloaming::table::replace_file;
use pyo3::prelude::*;

use crate::model::{Model, Noticed};
use crate::{texts, work};

#[pyfunction]
pub(crate) fn load(py: Python, bytes: &[u8]) -> Noticed<Model> {
    read(py, bytes)
}

#[pyfunction]
pub(crate) fn open(py: Python, path: PathBuf) -> Noticed<Model> {
    read(py, File::open(&path).map_err(naming("read", &path))?)
}

fn read(py: Python, input: impl io::Read + Send) -> Noticed<Model> {
    let (model, notices) = work::run(py, |_| gloaming::Model::read(input))?;
    Ok((model.into(), texts(&notices)))
}

/// Writes a model in the format that the file's name asks for.
#[pyfunction]
pub(crate) fn save(py: Python, model: &Model, path: PathBuf) -> PyResult<()> {
    let text = work::run(py, |_| model.model.to_text(&path))?;
    Ok(write_file(path, &text)?)
}

/// Writes a file whole or not at all.
#[pyfunction]
pub(crate) fn write_file(path: PathBuf, text: &str) -> io::Result<()> {
    replace_file(&path, |out| out.write_all(text.as_bytes())).map_err(naming("write", &path))
}

fn naming(verb: &str, path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |why| io::Error::new(why.kind(), format!("cannot {verb} {}: {why}", path.display()))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(load, module)?)?;
    module.add_function(wrap_pyfunction!(open, module)?)?;
    module.add_function(wrap_pyfunction!(save, module)?)?;
    module.add_function(wrap_pyfunction!(write_file, module)?)
}
