//! Allometry.

use gloaming::allometry::{self as growth, Allometry, Curve, Method};
use gloaming::{AllometryFit, AllometrySettings, Given};
use pyo3::prelude::*;

use crate::arrays::{NamedColumns, VectorIn, table};
use crate::model::Model;
use crate::options::Options;
use crate::{refusal, texts, work};

/// The columns are the size, the trait, and any groups.
#[pyfunction]
pub(crate) fn allometry(
    py: Python,
    columns: NamedColumns,
    options: Options,
) -> PyResult<(Model, Vec<String>)> {
    let table = table(columns)?;
    let names: Vec<_> = table.names().collect();
    let [x, y, group @ ..] = &names[..] else { return Err(refusal("give a size and a trait")) };
    let settings = AllometrySettings {
        allometry: Allometry::new()
            .given(method(&options)?, Allometry::method)
            .given(options.named("correction")?, Allometry::correction)
            .given(options.get("max_phases")?, Allometry::max_phases)
            .given(options.get("parameters")?, Allometry::parameters)
            .given(options.get("random_state")?, Allometry::seed),
        group: group.first().map(ToString::to_string),
        isometry: options.get("isometry")?,
        sweep: options.flag("sweep")?,
    };
    let growth = work::run(py, |progress| AllometryFit::new(&table, x, y, &settings, progress))?;
    let (model, notices) =
        (gloaming::Model::Allometry(growth.named.clone()), texts(&growth.notices));
    Ok((Model::with_report(model, growth), notices))
}

fn method(options: &Options) -> PyResult<Option<Method>> {
    let radius = options.get("radius")?.unwrap_or(Method::DEFAULT_RADIUS);
    let consequents = options.named("consequents")?.unwrap_or_default();
    let method = match options.get::<String>("method")?.as_deref() {
        None => None,
        Some("auto") => Some(Method::Auto),
        Some("tama") => Some(Method::Tama),
        Some("huxley") => Some(Method::Huxley),
        Some("pla") => Some(Method::Pla { radius, consequents }),
        Some("mpca") => Some(Method::Mpca { radius, consequents }),
        Some(other) => {
            return Err(refusal(format!(
                "method must be auto, tama, huxley, pla or mpca, but is `{other}`"
            )));
        }
    };
    let chosen = method.unwrap_or_default();
    let is_recipe = chosen.radius().is_some();
    let applies = [
        ("radius", is_recipe),
        ("consequents", is_recipe),
        ("parameters", is_recipe),
        ("sweep", is_recipe || !options.flag("sweep")?),
        ("max_phases", chosen == Method::Auto),
        ("correction", !matches!(chosen, Method::Huxley | Method::Mpca { .. })),
    ];
    match applies.into_iter().find(|&(name, applies)| !applies && options.given(name).is_some()) {
        Some((name, _)) => Err(refusal(format!("{name} does not apply to {}", chosen.name()))),
        None => Ok(method),
    }
}

/// The sizes at which the best curve of two phases breaks.
#[pyfunction]
pub(crate) fn broken_line(py: Python, x: VectorIn, y: VectorIn) -> PyResult<Vec<f64>> {
    let (x, y) = (x.as_array(), y.as_array());
    Ok(match work::run(py, |_| Ok(growth::broken_line(x, y)?))? {
        Curve::Phases { hinges, .. } => hinges.iter().map(|hinge| hinge.at.exp()).collect(),
        _ => Vec::new(),
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(allometry, module)?)?;
    module.add_function(wrap_pyfunction!(broken_line, module)?)
}
