//! Rule systems that a person writes. Sets and variables come as JSON, in the form in which they are
//! saved.

use gloaming::inference::{Membership, Operators, RuleSystem, TypeReducer};
use ndarray::{Array2, ArrayView2};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::arrays::{Matrix, MatrixIn, Vector, VectorIn};
use crate::model::Model;
use crate::options::Options;
use crate::{refusal, work};

/// Without a position in the JSON, which the user never saw.
fn parsed<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(refusal)
}

#[pyfunction]
pub(crate) fn degrees<'py>(py: Python<'py>, set: &str, x: VectorIn) -> PyResult<Vector<'py>> {
    let set: Membership = parsed(set)?;
    Ok(x.as_array().mapv(|x| set.degree(x)).into_pyarray(py))
}

#[pyfunction]
pub(crate) fn rule_system(
    py: Python,
    inputs: &str,
    outputs: &str,
    rules: &str,
    options: Options,
) -> PyResult<Model> {
    let (inputs, outputs) = (parsed(inputs)?, parsed(outputs)?);
    let system = work::run(py, |_| Ok(RuleSystem::parse(inputs, outputs, rules)?))?;
    let usual = system.operators();
    let operators = Operators {
        and: options.named("t_norm")?.unwrap_or(usual.and),
        or: options.named("t_conorm")?.unwrap_or(usual.or),
        implication: options.named("implication")?.unwrap_or(usual.implication),
        aggregation: options.named("aggregation")?.unwrap_or(usual.aggregation),
        defuzzifier: options.named("defuzzifier")?.unwrap_or(usual.defuzzifier),
        type_reducer: options.named("type_reducer")?.unwrap_or(usual.type_reducer),
    };
    work::run(py, |_| Ok(gloaming::Model::Rules(system.using(operators)?).into()))
}

/// The two ends for each row, or NaN where all its weights are 0.
#[pyfunction]
pub(crate) fn reduce_type<'py>(
    py: Python<'py>,
    arrays: [MatrixIn; 3],
    options: Options,
) -> PyResult<Matrix<'py>> {
    /// Fewer rows are done sooner than another thread wakes.
    const TASK: usize = 128;
    let reducer: TypeReducer =
        options.named("type_reducer")?.unwrap_or(Operators::MAMDANI.type_reducer);
    let arrays: [ArrayView2<f64>; 3] = arrays.each_ref().map(|array| array.as_array());
    if arrays.iter().any(|array| array.dim() != arrays[0].dim()) {
        return Err(refusal("the values and both weights must have one shape"));
    }
    let arrays = arrays.each_ref().map(|array| array.as_standard_layout());
    let reduce = |row| {
        let [values, lower, upper] =
            arrays.each_ref().map(|all| all.row(row).to_slice().unwrap_or_default());
        let ends =
            reducer.reduce(values, lower, upper).map_err(gloaming::inference::Error::from)?;
        Ok(ends.map_or([f64::NAN; 2], |ends| [ends.lower, ends.upper]))
    };
    let rows = 0..arrays[0].nrows();
    let ends: Vec<_> =
        work::run(py, |_| rows.into_par_iter().with_min_len(TASK).map(reduce).collect())?;
    Ok(Array2::from(ends).into_pyarray(py))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(degrees, module)?)?;
    module.add_function(wrap_pyfunction!(reduce_type, module)?)?;
    module.add_function(wrap_pyfunction!(rule_system, module)?)
}
