//! Allometry.

use gloaming::allometry::Curve;
use gloaming::table::Cells;
use gloaming::{AllometryFit, AllometrySettings, Inventory};
use gloaming_report::Report;
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{NamedColumns, VectorIn, table};
use crate::model::Model;
use crate::settings::{failure, given, warnings};
use crate::{refusal, work};

type Columns<'py> = Vec<(String, Bound<'py, PyAny>)>;

fn to_python(
    py: Python<'_>,
    columns: impl IntoIterator<Item = (String, Cells)>,
) -> PyResult<Columns<'_>> {
    let column = |(name, cells)| match cells {
        Cells::Numbers(numbers) => Ok((name, PyArray1::from_vec(py, numbers).into_any())),
        Cells::Texts(texts) => Ok((name, texts.into_bound_py_any(py)?)),
    };
    columns.into_iter().map(column).collect()
}

/// The model, the results of each row, and the warnings.
#[pyfunction]
fn allometry<'py>(
    py: Python<'py>,
    columns: NamedColumns,
    x: &str,
    y: &str,
    keywords: &Bound<PyDict>,
) -> PyResult<(Model, Columns<'py>, Vec<String>)> {
    let settings = AllometrySettings::from_given(given(keywords)?).map_err(failure)?;
    let table = table(columns)?;
    let fit = work::run(py, |progress| AllometryFit::new(&table, x, y, &settings, progress))?;
    let results = fit.row_results();
    let numbers =
        results.numbers.into_iter().map(|column| (column.name, Cells::Numbers(column.values)));
    let texts = results.texts.into_iter().map(|column| {
        let cells =
            column.values.into_iter().map(|text| Some(text).filter(|text| !text.is_empty()));
        (column.name, Cells::Texts(cells.collect()))
    });
    let rows = to_python(py, numbers.chain(texts))?;
    let notices = warnings(&fit.notices);
    Ok((Model::with_report(gloaming::Model::Allometry(fit.named.clone()), fit), rows, notices))
}

#[pyfunction]
fn allometry_table<'py>(py: Python<'py>, model: &Model) -> PyResult<Columns<'py>> {
    let gloaming::Model::Allometry(named) = &model.model else {
        return Err(refusal("this model is not of allometry"));
    };
    to_python(py, named.phase_table())
}

/// The total of an inventory as JSON, and the warnings.
#[pyfunction]
fn allometry_total(
    py: Python,
    model: &Model,
    columns: NamedColumns,
    counts: Option<&str>,
    level: Option<f64>,
) -> PyResult<(String, Vec<String>)> {
    let table = table(columns)?;
    let total = work::run(py, |_| {
        let mut inventory = Inventory::new(&model.model, counts)?;
        inventory.add(&table)?;
        inventory.total(level)
    })?;
    Ok((total.json().to_string(), warnings(&total.notices)))
}

/// The sizes at which the best curve of two phases breaks.
#[pyfunction]
fn broken_line(py: Python, x: VectorIn, y: VectorIn) -> PyResult<Vec<f64>> {
    let (x, y) = (x.as_array(), y.as_array());
    Ok(match work::run(py, |_| Ok(gloaming::allometry::broken_line(x, y)?))? {
        Curve::Phases { hinges, .. } => hinges.iter().map(|hinge| hinge.at.exp()).collect(),
        _ => Vec::new(),
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(allometry, module)?)?;
    module.add_function(wrap_pyfunction!(allometry_table, module)?)?;
    module.add_function(wrap_pyfunction!(allometry_total, module)?)?;
    module.add_function(wrap_pyfunction!(broken_line, module)?)
}
