//! Fitting regressions and classifiers, and their answers.

use gloaming::models::{self, Dataset, Inputs, Levels};
use gloaming::{
    AnyFit, Columns, FitRequest, LabelType, LearnedAnswers, PredictSettings, Predictor,
};
use ndarray::Array2;
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{MatrixIn, NamedColumns, VectorIn, table};
use crate::model::{Model, Noticed};
use crate::settings::{failure, given, warnings};
use crate::work;

/// The names of some levels, and each row's position among them.
type Coded<'py> = (Vec<String>, PyReadonlyArray1<'py, u32>);

#[derive(FromPyObject)]
enum Target<'py> {
    Numbers(VectorIn<'py>),
    Classes(Coded<'py>),
}

#[derive(FromPyObject)]
enum Rows<'py> {
    Array(MatrixIn<'py>),
    Table(NamedColumns<'py>),
}

fn levels((names, codes): &Coded) -> PyResult<Levels> {
    Levels::new(names.clone(), codes.as_array().to_vec()).map_err(failure)
}

fn finished(mut fit: AnyFit, label_type: Option<LabelType>) -> (Model, Vec<String>) {
    if let AnyFit::Classes(fit) = &mut fit {
        fit.named.label_type = label_type;
    }
    let notices = warnings(fit.notices());
    (Model::with_report(fit.model(), fit), notices)
}

/// `names` are those of the inputs and of the target, and `by_row` has any weights and subjects.
#[pyfunction]
fn fit_array(
    py: Python,
    x: MatrixIn,
    y: Target,
    names: (Vec<String>, String),
    by_row: (Option<VectorIn>, Option<Coded>),
    options: &Bound<PyDict>,
) -> Noticed<Model> {
    let mut given = given(options)?;
    let label_type = given.take("label_type").map_err(failure)?;
    let request = FitRequest::read(given).map_err(failure)?;
    let target = match &y {
        Target::Numbers(numbers) => models::Column::numbers(names.1, numbers.as_array()),
        Target::Classes(classes) => models::Column::levels(names.1, levels(classes)?),
    };
    let (x, weights) = (x.as_array(), by_row.0.map(|weights| weights.as_array().to_vec()));
    let subjects = by_row.1.as_ref().map(levels).transpose()?;
    let fit = work::run(py, |progress| {
        let mut data = Dataset::new(Inputs::from(x).named(names.0)?, target)?;
        if let Some(weights) = weights {
            data = data.with_weights(weights)?;
        }
        if let Some(subjects) = subjects {
            data = data.with_subjects(subjects)?;
        }
        AnyFit::of_dataset(&data, &request, progress)
    })?;
    Ok(finished(fit, label_type))
}

#[pyfunction]
fn fit_table(
    py: Python,
    columns: NamedColumns,
    target: &str,
    options: &Bound<PyDict>,
) -> Noticed<Model> {
    let mut given = given(options)?;
    let label_type = given.take("label_type").map_err(failure)?;
    let mut choice = Columns::default();
    for (key, names) in [
        ("inputs", &mut choice.inputs),
        ("ignore", &mut choice.ignore),
        ("levels", &mut choice.levels),
    ] {
        *names = given.take(key).map_err(failure)?.unwrap_or_default();
    }
    let (request, table) = (FitRequest::read(given).map_err(failure)?, table(columns)?);
    let fit = work::run(py, |progress| AnyFit::new(&table, target, &choice, &request, progress))?;
    Ok(finished(fit, label_type))
}

/// A learned model's `values`, and whichever of `scores`, `probabilities`, `feet`, `bounds` and `explanations` it gives.
#[pyfunction]
#[pyo3(signature = (model, rows, interval=None, explain=false, threshold=None))]
fn answers<'py>(
    py: Python<'py>,
    model: &Model,
    rows: Rows,
    interval: Option<f64>,
    explain: bool,
    threshold: Option<f64>,
) -> Noticed<Bound<'py, PyDict>> {
    let settings = PredictSettings { interval, explain, threshold, ..PredictSettings::default() };
    let mut predictor = Predictor::new(&model.model, settings).map_err(failure)?;
    let LearnedAnswers { predictions, bounds, explanations, .. } = match rows {
        Rows::Array(x) => {
            let x = x.as_array();
            work::run(py, |_| predictor.answer_array(x))?
        }
        Rows::Table(columns) => {
            let table = table(columns)?;
            work::run(py, |_| predictor.answer_learned(&table))?
        }
    };
    let found = PyDict::new(py);
    found.set_item("values", predictions.values.into_pyarray(py))?;
    let scores = if predictions.are_probabilities { "probabilities" } else { "scores" };
    for (key, array) in [
        (scores, predictions.scores),
        ("feet", predictions.feet.map(Array2::from)),
        ("bounds", bounds.map(Array2::from)),
    ] {
        array.map_or(Ok(()), |array| found.set_item(key, array.into_pyarray(py)))?;
    }
    found.set_item("explanations", explanations)?;
    Ok((found, warnings(predictor.notices())))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(fit_array, module)?)?;
    module.add_function(wrap_pyfunction!(fit_table, module)?)?;
    module.add_function(wrap_pyfunction!(answers, module)?)
}
