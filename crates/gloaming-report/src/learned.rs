//! The reports of learned models.

mod blended;
pub(crate) mod classes;
mod granules;
pub(crate) mod regression;
mod scorecard;

use gloaming::models::{self, Learned};
use gloaming::{AnyFit, Lags, Notice};
use serde_json::Value;

use crate::document::{Body, Describe, Document, Section, counted};
use crate::rules::viewer;

impl Describe for AnyFit {
    fn document(&self) -> Document {
        match self {
            Self::Numbers(fit) => fit.document(),
            Self::Classes(fit) => fit.document(),
        }
    }

    fn fields(&self) -> Value {
        match self {
            Self::Numbers(fit) => fit.fields(),
            Self::Classes(fit) => fit.fields(),
        }
    }

    fn notices(&self) -> &[Notice] {
        self.notices()
    }
}

/// A scorecard comes before its `errors`, since it is short enough to be read whole. Other rules follow them.
fn document(
    model: &Learned,
    learner: &str,
    rows: usize,
    verdict: &str,
    errors: Vec<Section>,
) -> Document {
    let inputs = counted(model.sources().len(), "input");
    let lead = format!(
        "Learned by the {learner} learner from {} and {inputs}.{verdict}",
        counted(rows, "row")
    );
    let viewer = viewer::of_learned(model);
    if let Learned::Scorecard(model) = model {
        let sections =
            scorecard::sections(model.card()).into_iter().chain(viewer).chain(errors).collect();
        return Document {
            title: format!("A scorecard for {}", model.card().target),
            lead,
            sections,
        };
    }
    let title = format!("{} for {}", counted(model.wording().len(), "rule"), model.target());
    Document {
        title,
        lead,
        sections: errors.into_iter().chain(blended::sections(model)).chain(viewer).collect(),
    }
}

/// Adds the model itself to the fields of its fit.
fn add_fields(model: &Learned, fields: &mut Value) {
    match model {
        Learned::Scorecard(model) => scorecard::add_fields(model.card(), fields),
        Learned::Granules(model) => granules::add_fields(model, fields),
        _ => blended::add_fields(model, fields),
    }
    if let Some(stand_ins) = model.encoding().as_ref().and_then(models::Encoding::stand_ins) {
        fields["if_missing"] = stand_ins.into();
    }
}

fn input_names(model: &Learned) -> Vec<String> {
    match model.encoding() {
        Some(encoding) => encoding.names().iter().map(ToString::to_string).collect(),
        None => model.sources().into_iter().map(|source| source.name).collect(),
    }
}

fn held_out_label(folds: usize, held_out: usize, rows: usize, lags: &Lags) -> String {
    if !lags.is_empty() {
        format!("forecasting (the last {})", counted(held_out, "row"))
    } else if held_out < rows {
        format!("held out ({})", counted(held_out, "row"))
    } else {
        format!("held out ({folds} folds)")
    }
}

/// A table of the compared learners, which `table` makes of their labels and metrics, and a list of those that refused.
fn comparison<M>(
    compared: &[(&str, Result<M, models::Error>)],
    table: impl Fn(Vec<(String, &M)>) -> Body,
) -> Vec<Section> {
    let (mut rows, mut refusals) = (Vec::new(), Vec::new());
    for (name, outcome) in compared {
        match outcome {
            Ok(metrics) => rows.push((format!("{name}, held out"), metrics)),
            Err(refusal) => refusals.push(format!("{name}: {refusal}")),
        }
    }
    let help = "Every learner was judged on the same folds, and the best is the one shown. Being the best of \
                several, its error is a little flattering.";
    let table = (!rows.is_empty()).then(|| Section::new("Learners", help, table(rows)));
    let list = (!refusals.is_empty()).then(|| Section::new("Left out", "", Body::List(refusals)));
    table.into_iter().chain(list).collect()
}

fn add_comparison<M>(
    compared: &[(&str, Result<M, models::Error>)],
    cv: impl Fn(&M) -> Value,
    fields: &mut Value,
) {
    let entry = |(name, outcome): &(&str, Result<M, models::Error>)| match outcome {
        Ok(metrics) => serde_json::json!({"model": name, "cv": cv(metrics)}),
        Err(refusal) => serde_json::json!({"model": name, "error": refusal.to_string()}),
    };
    if !compared.is_empty() {
        fields["comparison"] = compared.iter().map(entry).collect();
    }
}
