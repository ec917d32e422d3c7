//! Fitting clusters.

use gloaming::{ClusterSettings, NamedClusters};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{MatrixIn, Vector, VectorIn, indices};
use crate::model::Model;
use crate::settings::{failure, given, warnings};
use crate::work;

/// The model, each row's cluster, and the notices.
#[pyfunction]
pub(crate) fn cluster<'py>(
    py: Python<'py>,
    method: &str,
    x: MatrixIn,
    by_row: (Option<VectorIn>, Option<VectorIn>),
    names: Vec<String>,
    options: Bound<PyDict>,
) -> PyResult<(Model, Vector<'py, isize>, Vec<String>)> {
    let mut settings: ClusterSettings = given(&options)?.read(method).map_err(failure)?;
    settings.method = method.parse().map_err(failure)?;
    let x = x.as_array();
    let [context, weights] = [&by_row.0, &by_row.1].map(|by| by.as_ref().map(|by| by.as_array()));
    let (named, labels) = work::run(py, |progress| {
        // A run from given centres, or by a radius, is a step of the user's own work, and gets no verdict.
        let clusters = if settings.clusters.is_some() && settings.init.is_none() {
            settings.fit_and_judge(x, context, weights, progress)?
        } else {
            settings.fit_weighted(x, context, weights, progress)?
        };
        let labels = clusters.labels(x)?;
        let names = names.into_iter().map(Into::into).collect();
        Ok((NamedClusters::new(clusters, names, &labels)?, labels))
    })?;
    let notices = warnings(&named.notices());
    Ok((gloaming::Model::Clusters(named).into(), indices(py, labels), notices))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(cluster, module)?)
}
