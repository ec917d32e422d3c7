//! Fitting regressions and classifiers.

use gloaming::models::{
    Anfis, Contexts, CrossValidation, Granular, Order, Start, Tsk, Vsr, WangMendel,
};
use gloaming::{Classification, Examples, Fit, Given, Learner};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::arrays::{MatrixIn, VectorIn};
use crate::model::Model;
use crate::options::{Options, Several};
use crate::{refusal, texts, work};

/// The names of the inputs and of the target.
type Names = (Vec<String>, String);

#[pyfunction]
pub(crate) fn regress(
    py: Python,
    learner: &str,
    x: MatrixIn,
    y: VectorIn,
    names: Names,
    options: Options,
) -> PyResult<(Model, Vec<String>)> {
    let (learners, validation) = ([self::learner(learner, &options)?], validation(&options)?);
    let (inputs, target) = (names.0.into_iter().map(Into::into).collect(), names.1);
    let examples = Examples { x: x.as_array(), y: y.as_array(), inputs, target };
    let fit =
        work::run(py, |progress| Fit::of_examples(examples, &learners, validation, progress))?;
    let (model, notices) = (gloaming::Model::Regression(fit.named.clone()), texts(&fit.notices));
    Ok((Model::with_report(model, fit), notices))
}

#[pyfunction]
pub(crate) fn classify(
    py: Python,
    x: MatrixIn,
    y: PyReadonlyArray1<usize>,
    names: Names,
    classes: Vec<String>,
    options: Options,
) -> PyResult<(Model, Vec<String>)> {
    let (learner, validation) = (vsr(&options)?, validation(&options)?);
    let (inputs, target) = (names.0.into_iter().map(Into::into).collect(), names.1);
    let examples = Examples { x: x.as_array(), y: y.as_array(), inputs, target };
    let fit = work::run(py, |progress| {
        Classification::of_examples(examples, classes, &learner, validation, progress)
    })?;
    let (model, notices) = (gloaming::Model::Classifier(fit.named.clone()), texts(&fit.notices));
    Ok((Model::with_report(model, fit), notices))
}

fn validation(options: &Options) -> PyResult<Option<CrossValidation>> {
    let seed = options.get("random_state")?;
    Ok(options
        .get("cv")?
        .map(|folds| CrossValidation::new(folds).given(seed, CrossValidation::seed)))
}

fn learner(name: &str, options: &Options) -> PyResult<Learner> {
    let (seed, max_rules) = (options.get("random_state")?, options.get("max_rules")?);
    Ok(match name {
        "tsk" => Learner::Tsk(Tsk::new().given(seed, Tsk::seed).given(max_rules, Tsk::max_rules)),
        "anfis" => Learner::Anfis(anfis(options)?.given(seed, Anfis::seed)),
        "mamdani" => Learner::Mamdani(
            WangMendel::new()
                .given(seed, WangMendel::seed)
                .given(max_rules, WangMendel::max_rules)
                .given(terms(options)?, WangMendel::terms),
        ),
        "igm" => Learner::Granular(granular(Granular::incremental(), options)?),
        "linguistic" => Learner::Granular(granular(Granular::linguistic(), options)?),
        "vsr" => Learner::Vsr(vsr(options)?),
        "linear" => Learner::Linear,
        _ => return Err(refusal(format!("there is no learner `{name}`"))),
    })
}

fn terms(options: &Options) -> PyResult<Option<Vec<usize>>> {
    Ok(options.get("terms_per_input")?.map(|Several(counts)| counts))
}

fn anfis(options: &Options) -> PyResult<Anfis> {
    options.at_most_one(&["terms_per_input", "radius", "n_rules"])?;
    let start = (terms(options)?.map(Start::Grid))
        .or(options.get("radius")?.map(|radius| Start::Subtractive { radius }))
        .or(options.get("n_rules")?.map(|rules| Start::Fcm { rules }));
    Ok(Anfis::new()
        .given(start, Anfis::start)
        .given(options.get("epochs")?, Anfis::epochs)
        .given(options.flag("zero_order")?.then_some(Order::Zero), Anfis::order))
}

fn granular(settings: Granular, options: &Options) -> PyResult<Granular> {
    options.at_most_one(&["n_contexts", "peaks"])?;
    let count = options.get("n_contexts")?.unwrap_or(Contexts::DEFAULT_COUNT);
    let contexts = match options.get("peaks")? {
        Some(_) if options.flag("even")? => {
            return Err(refusal("give either even or peaks, not both"));
        }
        Some(peaks) => Contexts::Peaks(peaks),
        None if options.flag("even")? => Contexts::Even(count),
        None => Contexts::Quantiles(count),
    };
    Ok(settings
        .contexts(contexts)
        .given(options.get("n_clusters")?, Granular::clusters)
        .given(options.named("recipe")?, Granular::recipe)
        .given(options.get("random_state")?, Granular::seed)
        .when(options.flag("choose_size")?, Granular::choose_size))
}

fn vsr(options: &Options) -> PyResult<Vsr> {
    Ok(Vsr::new()
        .when(options.flag("published")?, Vsr::published)
        .given(options.get("terms_per_input")?, Vsr::terms)
        .given(options.get("frequency")?, Vsr::frequency)
        .given(options.get("max_rules")?, Vsr::max_rules)
        .given(options.get("random_state")?, Vsr::seed))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(classify, module)?)?;
    module.add_function(wrap_pyfunction!(regress, module)?)
}
