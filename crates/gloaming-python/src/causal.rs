//! Causal combinations.

use gloaming::{CausalSettings, Columns};
use gloaming_report::Report;
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{NamedColumns, Vector, table};
use crate::settings::{failure, given, warnings};
use crate::work;

#[pyclass(frozen, module = "gloaming._native")]
pub(crate) struct Causal(gloaming::Causal);

#[pymethods]
impl Causal {
    fn text(&self) -> String {
        self.0.text()
    }

    fn html(&self, py: Python) -> PyResult<String> {
        work::run(py, |_| Ok(self.0.html()))
    }

    fn json(&self) -> String {
        self.0.json().to_string()
    }

    fn memberships<'py>(&self, py: Python<'py>) -> Vec<(String, Vector<'py>)> {
        let array = |(name, memberships)| (name, PyArray1::from_vec(py, memberships));
        self.0.memberships().into_iter().map(array).collect()
    }
}

/// The last column is the outcome.
#[pyfunction]
pub(crate) fn causal(
    py: Python,
    columns: NamedColumns,
    options: Bound<PyDict>,
) -> PyResult<(Causal, Vec<String>)> {
    let settings: CausalSettings = given(&options)?.read("causal").map_err(failure)?;
    let table = table(columns)?;
    let mut columns = Columns::default();
    columns.inputs.extend(table.names().map(String::from));
    let outcome = columns.inputs.pop().unwrap_or_default();
    let causal = work::run(py, |progress| {
        gloaming::Causal::new(&table, &outcome, &columns, &settings, progress)
    })?;
    let notices = warnings(&causal.notices);
    Ok((Causal(causal), notices))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Causal>()?;
    module.add_function(wrap_pyfunction!(causal, module)?)
}
