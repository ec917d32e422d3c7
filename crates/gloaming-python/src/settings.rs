//! Keyword arguments on their way to the library, and its messages on their way back.

use std::fmt::Write;

use gloaming::{GivenSettings, Notice, Remedy};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};
use serde_json::{Map, Value};

use crate::refusal;

/// The keywords that follow scikit-learn or the papers, with the keys of their settings.
const KEYWORDS: [(&str, &str); 11] = [
    ("cv", "folds"),
    ("eta", "typicality_exponent"),
    ("m", "fuzzifier"),
    ("max_iter", "max_iterations"),
    ("n_clusters", "clusters"),
    ("n_contexts", "contexts"),
    ("n_init", "starts"),
    ("n_rules", "rules"),
    ("random_state", "seed"),
    ("sample_weight", "weights"),
    ("tol", "tolerance"),
];

fn keyword(setting: &str) -> String {
    KEYWORDS.iter().find(|pair| pair.1 == setting).map_or(setting, |pair| pair.0).into()
}

/// The keywords that are neither `None` nor `False`, under the library's keys.
pub(crate) fn given(keywords: &Bound<PyDict>) -> PyResult<GivenSettings> {
    let mut settings = Map::new();
    for (keyword, value) in keywords {
        let keyword: String = keyword.extract()?;
        let key = KEYWORDS.iter().find(|pair| pair.0 == keyword).map_or(&*keyword, |pair| pair.1);
        settings.insert(key.into(), plain(&value)?);
    }
    Ok(GivenSettings::of(&settings))
}

/// What is no finite number, list or mapping becomes its text, which the library then refuses by name.
fn plain(value: &Bound<PyAny>) -> PyResult<Value> {
    let value = &value.call_method0("tolist").unwrap_or_else(|_| value.clone());
    Ok(if value.is_none() {
        Value::Null
    } else if value.is_instance_of::<PyBool>() {
        value.is_truthy()?.into()
    } else if let Ok(whole) = value.extract::<u64>() {
        whole.into()
    } else if let Ok(whole) = value.extract::<i64>() {
        whole.into()
    } else if let Some(number) = value.extract::<f64>().ok().filter(|number| number.is_finite()) {
        number.into()
    } else if let Ok(mapping) = value.cast::<PyDict>() {
        let entry = |(key, item): (Bound<PyAny>, _)| Ok((key.to_string(), plain(&item)?));
        mapping.iter().map(entry).collect::<PyResult<Map<_, _>>>()?.into()
    } else if let (false, Ok(items)) = (value.is_instance_of::<PyString>(), value.try_iter()) {
        items.map(|item| plain(&item?)).collect::<PyResult<_>>()?
    } else {
        value.to_string().into()
    })
}

fn with_remedies(mut message: String, remedies: Vec<Remedy>) -> String {
    for Remedy { purpose, setting, value, .. } in remedies {
        let _ = write!(message, "; {purpose}, set {}", keyword(setting));
        message.extend(value.map(|value| format!(" to {value}")));
    }
    message
}

/// A `ValueError` that names settings by their keywords.
pub(crate) fn failure(error: impl Into<gloaming::Error>) -> PyErr {
    let error = error.into();
    refusal(match error.setting() {
        Some(setting) => setting.worded(keyword),
        None => with_remedies(error.to_string(), error.remedies()),
    })
}

/// The texts of the warnings to give.
pub(crate) fn warnings(notices: &[Notice]) -> Vec<String> {
    notices.iter().map(|notice| with_remedies(notice.to_string(), notice.remedies())).collect()
}
