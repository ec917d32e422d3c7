//! Causal combinations.

use std::collections::BTreeMap;

use gloaming::models::causal::{Anchors, Qca};
use gloaming::{CausalSettings, Columns, Given, Granulation};
use gloaming_report::Report;
use pyo3::prelude::*;

use crate::arrays::{NamedColumns, table};
use crate::options::Options;
use crate::{refusal, texts, work};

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
}

/// The last column is the outcome.
#[pyfunction]
pub(crate) fn causal(
    py: Python,
    columns: NamedColumns,
    anchors: BTreeMap<String, [f64; 3]>,
    options: Options,
) -> PyResult<(Causal, Vec<String>)> {
    let table = table(columns)?;
    let mut inputs: Vec<_> = table.names().map(String::from).collect();
    let outcome = inputs.pop().unwrap_or_default();
    let anchors = anchors
        .into_iter()
        .map(|(name, values)| Ok((name, Anchors::new(values).map_err(refusal)?)));
    let terms = options.get("terms")?.unwrap_or(Granulation::DEFAULT_TERMS);
    let settings = CausalSettings {
        granulation: match (options.flag("memberships")?, options.flag("plain_fcm")?) {
            (true, _) => Granulation::Memberships,
            (_, true) => Granulation::Plain(terms),
            _ => Granulation::Modified(terms),
        },
        anchors: anchors.collect::<PyResult<_>>()?,
        negate: options.flag("negate")?,
        last_step: options.named("last_step")?.unwrap_or_default(),
        qca: Qca::new()
            .given(options.get("frequency")?, Qca::frequency)
            .given(options.get("consistency")?, Qca::consistency)
            .given(options.get("pri")?, Qca::pri),
    };
    let columns = Columns { inputs, ..Columns::default() };
    let causal = work::run(py, |_| gloaming::Causal::new(&table, &outcome, &columns, &settings))?;
    let notices = texts(&causal.notices);
    Ok((Causal(causal), notices))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Causal>()?;
    module.add_function(wrap_pyfunction!(causal, module)?)
}
