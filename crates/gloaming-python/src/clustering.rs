//! Fitting clusters.

use gloaming::cluster::Fuzzifier;
use gloaming::{ClusterCount, ClusterSettings, FuzzifierChoice, NamedClusters};
use pyo3::prelude::*;

use crate::arrays::{MatrixIn, Vector, VectorIn, indices};
use crate::model::Model;
use crate::options::{Options, Several};
use crate::{refusal, texts, work};

/// The model, each row's cluster, and the notices.
#[pyfunction]
pub(crate) fn cluster<'py>(
    py: Python<'py>,
    method: &str,
    x: MatrixIn,
    context: Option<VectorIn>,
    names: Vec<String>,
    options: Options,
) -> PyResult<(Model, Vector<'py, isize>, Vec<String>)> {
    let settings = settings(method, &options)?;
    let (x, context) = (x.as_array(), context.as_ref().map(|degrees| degrees.as_array()));
    let (named, labels) = work::run(py, |progress| {
        let clusters = settings.fit(x, context, progress)?;
        let labels = clusters.labels(x)?;
        Ok((
            NamedClusters::new(clusters, names.into_iter().map(Into::into).collect(), &labels)?,
            labels,
        ))
    })?;
    let notices = texts(&named.notices());
    Ok((gloaming::Model::Clusters(named).into(), indices(py, labels), notices))
}

fn settings(method: &str, options: &Options) -> PyResult<ClusterSettings> {
    let is_estimated =
        options.get::<String>("m").is_ok_and(|m| m.is_some_and(|m| m == "histogram"));
    Ok(ClusterSettings {
        method: method.parse().map_err(refusal)?,
        scale: options.named("scale")?,
        seed: options.get("random_state")?.unwrap_or_default(),
        clusters: count(options)?,
        fuzzifier: if is_estimated {
            Some(FuzzifierChoice::Histogram)
        } else {
            exponent(options, "m")?.map(FuzzifierChoice::Given)
        },
        starts: options.get("n_init")?,
        max_iterations: options.get("max_iter")?,
        tolerance: options.get("tol")?,
        typicality_exponent: exponent(options, "eta")?,
        typicality_scale: options.get("typicality_scale")?,
        membership_weight: options.get("membership_weight")?,
        typicality_weight: options.get("typicality_weight")?,
        kernel_widths: options.get("kernel_widths")?.map(|Several(widths)| widths),
        learn_kernel_weights: options.flag("learn_kernel_weights")?,
        shrinkage: options.get("shrinkage")?,
        radius: options.get("radius")?,
        grid: options.get("grid")?,
    })
}

fn count(options: &Options) -> PyResult<Option<ClusterCount>> {
    let counts = options.get("n_clusters")?.map(|Several::<usize>(counts)| counts);
    let centers = options.given("init").map(|init| init.extract::<MatrixIn>()).transpose()?;
    Ok(match (counts.as_deref(), centers.as_ref().map(|centers| centers.as_array())) {
        (None, None) => None,
        (Some(&[count]), None) => Some(ClusterCount::Exactly(count)),
        (Some(&[first, last]), None) => Some(ClusterCount::Search(first..=last)),
        (Some(_), None) => {
            return Err(refusal("n_clusters must be a number, or a first and a last"));
        }
        (Some(counts), Some(centers)) if counts != [centers.nrows()] => {
            return Err(refusal(format!(
                "init has {} centres, which is not n_clusters",
                centers.nrows()
            )));
        }
        (_, Some(centers)) => Some(ClusterCount::FromCenters(centers.to_owned())),
    })
}

fn exponent(options: &Options, name: &str) -> PyResult<Option<Fuzzifier>> {
    let read = |Several::<f64>(values)| {
        Fuzzifier::of_values(&values)
            .ok_or_else(|| refusal(format!("{name} must be one, two or three numbers")))
    };
    options.get(name)?.map(read).transpose()
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(cluster, module)?)
}
