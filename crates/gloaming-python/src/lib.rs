//! The native part of the Python package. It converts arguments and results, and holds no
//! mathematics and no defaults.

mod allometry;
mod arrays;
mod causal;
mod clustering;
mod files;
mod learning;
mod model;
mod rules;
mod settings;
mod work;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<model::Model>()?;
    allometry::register(module)?;
    causal::register(module)?;
    clustering::register(module)?;
    files::register(module)?;
    learning::register(module)?;
    rules::register(module)
}

fn refusal(reason: impl ToString) -> PyErr {
    PyValueError::new_err(reason.to_string())
}

fn texts(all: &[impl ToString]) -> Vec<String> {
    all.iter().map(ToString::to_string).collect()
}
