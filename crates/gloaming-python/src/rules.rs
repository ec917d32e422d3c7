//! Rule systems that a person writes. Sets and variables come as JSON, in the form in which they are
//! saved.

use gloaming::inference::{
    Hedge, Interval, Membership, OperatorSettings, Operators, RuleSystem, TypeReducer,
};
use ndarray::{Array2, ArrayView2};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::arrays::{Matrix, MatrixIn, Vector, VectorIn};
use crate::model::Model;
use crate::settings::{failure, given};
use crate::{refusal, work};

/// Without a position in the JSON, which the user never saw.
fn parsed<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(refusal)
}

/// A set, or sets joined by the usual "and", "or" and "not".
#[derive(serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Joined {
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Not(Box<Self>),
    Set(Membership),
}

impl Joined {
    fn degree(&self, x: f64) -> f64 {
        let Operators { and, or, .. } = Operators::MAMDANI;
        match self {
            _ if x.is_nan() => x,
            Self::And(sets) => and.apply(sets[0].degree(x), sets[1].degree(x)),
            Self::Or(sets) => or.apply(sets[0].degree(x), sets[1].degree(x)),
            Self::Not(set) => Hedge::Not.apply(set.degree(x)),
            Self::Set(set) => set.degree(x),
        }
    }

    fn as_one(&self) -> Option<Membership> {
        match self {
            Self::And(sets) => sets[0].as_one()?.intersection(&sets[1].as_one()?),
            Self::Or(sets) => sets[0].as_one()?.union(&sets[1].as_one()?),
            Self::Not(set) => set.as_one()?.complement(),
            Self::Set(set) => Some(set.clone()),
        }
    }
}

#[pyfunction]
pub(crate) fn degrees<'py>(py: Python<'py>, set: &str, x: VectorIn) -> PyResult<Vector<'py>> {
    let set: Joined = parsed(set)?;
    Ok(x.as_array().mapv(|x| set.degree(x)).into_pyarray(py))
}

/// Joined sets as one, unless any is curved.
#[pyfunction]
pub(crate) fn single_set(set: &str) -> PyResult<Option<String>> {
    Ok(parsed::<Joined>(set)?.as_one().map(|set| json!(set).to_string()))
}

/// All that lies behind one row's answers, as JSON. Each degree is a lower and an upper one.
#[pyfunction]
pub(crate) fn trace(model: &Model, x: Vec<f64>) -> PyResult<String> {
    let system = model.model.rules().map_err(failure)?;
    let mut evaluator = system.evaluator();
    let answers = evaluator.evaluate(&x).map_err(failure)?.to_vec();
    let ends = |interval: &Interval| json!([interval.lower, interval.upper]);
    let inputs = system.inputs().iter().enumerate().map(|(index, input)| {
        let terms = input.terms.iter().zip(evaluator.degrees(index));
        (
            input.name.to_string(),
            terms.map(|(term, degree)| (term.name.clone(), ends(&degree))).collect::<Value>(),
        )
    });
    let degrees: Value = inputs.collect();
    let outputs = system.outputs().iter().enumerate().map(|(index, output)| {
        let mut shares = vec![0.0; system.rules().len()];
        evaluator.explain(index).iter().for_each(|reason| shares[reason.rule] = reason.share);
        let set = evaluator
            .output_set(index)
            .into_iter()
            .map(|(y, degree)| json!([y, degree.lower, degree.upper]));
        let fields = json!({
            "answer": answers[index],
            "interval": evaluator.intervals()[index].as_ref().map(ends),
            "shares": shares,
            "set": set.collect::<Value>(),
        });
        (output.name.to_string(), fields)
    });
    let outputs: Value = outputs.collect();
    let strengths: Value = evaluator.strengths().iter().map(ends).collect();
    Ok(json!({"is_type_2": system.is_type_2(), "degrees": degrees, "strengths": strengths, "outputs": outputs}).to_string())
}

#[pyfunction]
pub(crate) fn rule_system(
    py: Python,
    inputs: &str,
    outputs: &str,
    rules: &str,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let (inputs, outputs) = (parsed(inputs)?, parsed(outputs)?);
    let settings: OperatorSettings = given(options)?.read("a rule system").map_err(failure)?;
    let system = work::run(py, |_| Ok(RuleSystem::parse(inputs, outputs, rules)?))?;
    let system = py.detach(|| settings.apply(system)).map_err(failure)?;
    Ok(gloaming::Model::Rules(system).into())
}

/// The two ends for each row, or NaN where all its weights are 0.
#[pyfunction]
pub(crate) fn reduce_type<'py>(
    py: Python<'py>,
    arrays: [MatrixIn; 3],
    options: &Bound<PyDict>,
) -> PyResult<Matrix<'py>> {
    /// Fewer rows are done sooner than another thread wakes.
    const TASK: usize = 128;
    let reducer: Option<TypeReducer> = given(options)?.take("type_reducer").map_err(failure)?;
    let reducer = reducer.unwrap_or(Operators::MAMDANI.type_reducer);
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
    module.add_function(wrap_pyfunction!(single_set, module)?)?;
    module.add_function(wrap_pyfunction!(trace, module)?)?;
    module.add_function(wrap_pyfunction!(reduce_type, module)?)?;
    module.add_function(wrap_pyfunction!(rule_system, module)?)
}
