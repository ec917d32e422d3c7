//! The report of a learned model.

use gloaming::inference::{RuleSystem, Variable, readable, readable_within};
use gloaming::models::{self, AtCenter, HeldOut, Learned, Metrics};
use gloaming::{Fit, Lags, NamedRegression, Notice};
use serde_json::{Value, json};

use crate::document::{Body, Describe, Document, Grid, Key, RuleCard, Section, counted};
use crate::plot::{MAX_POINTS, Mark, Plot, color, drawn_rows, extent, sampling_note};
use crate::{granules, rules};

impl Describe for Fit {
    fn document(&self) -> Document {
        document(&self.named, Some(self))
    }

    fn fields(&self) -> Value {
        let mut fields = fields(&self.named);
        if !self.comparison.is_empty() {
            let entry = |(name, outcome): &(&str, Result<Metrics, models::Error>)| match outcome {
                Ok(metrics) => json!({"model": name, "cv": metrics}),
                Err(refusal) => json!({"model": name, "error": refusal.to_string()}),
            };
            fields["comparison"] = self.comparison.iter().map(entry).collect();
        }
        fields
    }

    fn notices(&self) -> &[Notice] {
        &self.notices
    }
}

pub(crate) fn document(regression: &NamedRegression, fit: Option<&Fit>) -> Document {
    let model = &regression.model;
    let (target, cards) = (model.target().name.to_string(), model.wording());
    let count = cards.len();
    let cards = cards.into_iter().map(|(wording, share)| RuleCard { wording, share });
    let help = "A prediction blends the rules' answers, each by how well the row meets its \
                conditions compared with the other rules'. The number after a term is its centre.";

    let mut sections = fit.map(comparison).unwrap_or_default();
    sections.push(errors(regression));
    sections.extend(
        fit.and_then(|fit| fit.held_out.as_ref()).map(|held_out| predictions(held_out, &target)),
    );
    if let Learned::Granules(model) = model {
        sections.extend(granules::sections(
            model,
            regression.validation.as_ref().and_then(|own| own.granularity),
        ));
    }
    sections.push(Section::new("Rules", help, Body::Rules(cards.collect())));
    if let Learned::Rules(model) = model {
        sections.extend(model.at_centers().map(|all| centers(model.rules(), &all)));
        sections.extend(rules::terms(model.rules()));
    }
    Document {
        title: format!("{} for {target}", counted(count, "rule")),
        lead: lead(&regression.learner, regression.rows, model.inputs()),
        sections,
    }
}

pub(crate) fn lead(learner: &str, rows: usize, inputs: &[Variable]) -> String {
    let columns = inputs.chunk_by(|a, b| a.name.shares_column_with(&b.name)).count();
    let (rows, columns) = (counted(rows, "row"), counted(columns, "input"));
    format!("Learned by the {learner} learner from {rows} and {columns}.")
}

pub(crate) fn held_out_label(folds: usize, held_out: usize, rows: usize, lags: &Lags) -> String {
    if !lags.is_empty() {
        format!("forecasting (the last {})", counted(held_out, "row"))
    } else if held_out < rows {
        format!("held out ({})", counted(held_out, "row"))
    } else {
        format!("held out ({folds} folds)")
    }
}

fn error_row(label: String, metrics: Metrics) -> Vec<String> {
    let r2 = metrics
        .r2
        .map_or("-".into(), |r2| if r2 > -1e3 { format!("{r2:.3}") } else { readable(r2, 3) });
    vec![label, readable(metrics.rmse, 4), readable(metrics.mae, 4), r2]
}

fn error_table(rows: Vec<Vec<String>>) -> Body {
    Body::Table(Grid::plain(&["", "RMSE", "MAE", "R²"], rows))
}

fn comparison(fit: &Fit) -> Vec<Section> {
    let (mut rows, mut refusals) = (Vec::new(), Vec::new());
    for (name, outcome) in &fit.comparison {
        match outcome {
            Ok(metrics) => rows.push(error_row(format!("{name}, held out"), *metrics)),
            Err(refusal) => refusals.push(format!("{name}: {refusal}")),
        }
    }
    let help = "Every learner was judged on the same folds, and the best is shown below. Being the \
                best of several, its error is a little flattering.";
    let table = (!rows.is_empty()).then(|| Section::new("Learners", help, error_table(rows)));
    let list = (!refusals.is_empty()).then(|| Section::new("Left out", "", Body::List(refusals)));
    table.into_iter().chain(list).collect()
}

fn errors(regression: &NamedRegression) -> Section {
    let mut rows = Vec::new();
    if let Some(own) = &regression.validation {
        let held_out = held_out_label(own.folds, own.rows, regression.rows, &regression.lags);
        rows.push(error_row(format!("this model, {held_out}"), own.metrics));
        if regression.learner != "linear" {
            rows.push(error_row(format!("linear regression, {held_out}"), own.linear));
        }
    }
    let help = if rows.is_empty() {
        "No rows were held out, so the error on new rows is unknown, and likely to be higher."
    } else {
        "Held-out error is measured on rows that the learner had not seen, so it is the error to \
         expect on new rows like them."
    };
    rows.push(error_row("this model, training rows".into(), regression.train));
    Section::new("Error", help, error_table(rows))
}

fn centers(system: &RuleSystem, all: &[AtCenter]) -> Section {
    let target = &system.outputs()[0];
    let sloped = || system.inputs().iter().enumerate().filter(|(_, own)| own.name.level.is_none());
    let labels = sloped().map(|(_, input)| format!("per {}", input.name));
    let row = |(at, number): (&AtCenter, usize)| {
        let slopes = sloped().map(|(j, _)| readable(at.slopes[j], 2));
        [number.to_string(), readable_within(at.value, target.span(), 3)]
            .into_iter()
            .chain(slopes)
            .collect()
    };
    let header = ["rule".into(), target.name.to_string()].into_iter().chain(labels).collect();
    let grid = Grid { header, rows: all.iter().zip(1..).map(row).collect(), key: Key::Rows };
    let help = "Read an input's effect here. Rules overlap, so one rule's formula also corrects its \
                neighbours, and its slopes can differ from the model's, even in sign.";
    Section::new(
        "All rules together, at each one's centre: the answer and its slopes",
        help,
        Body::Table(grid.upright()),
    )
}

fn predictions(held_out: &HeldOut, target: &str) -> Section {
    let rows = || {
        drawn_rows(held_out.rows.len(), MAX_POINTS)
            .map(|row| (held_out.observed[row], held_out.predicted[row]))
    };
    let [low, high] = extent(rows().flat_map(<[f64; 2]>::from));
    let agreement = Plot::new(format!("observed {target}"), format!("predicted {target}")).with([
        Mark::Guide([[low, low], [high, high]]),
        Mark::cloud(rows().map(Into::into).collect(), color(0)),
    ]);
    let [low, high] = extent(rows().map(|(_, predicted)| predicted));
    let residuals = Plot::new(format!("predicted {target}"), "residual (observed − predicted)")
        .with([
            Mark::Guide([[low, 0.0], [high, 0.0]]),
            Mark::cloud(
                rows().map(|(observed, predicted)| [predicted, observed - predicted]).collect(),
                color(0),
            ),
        ]);
    let help = format!(
        "Each point is a row predicted by a model that had not seen it. Perfect predictions would \
         lie on the dashed lines.{}",
        sampling_note(held_out.rows.len())
    );
    Section::new("Predictions", help, Body::Plots(vec![agreement, residuals]))
}

pub(crate) fn fields(regression: &NamedRegression) -> Value {
    let model = &regression.model;
    let cv = regression.validation.as_ref().map(|validation| {
        let mut cv = json!(validation.metrics);
        (cv["folds"], cv["rows"]) = (validation.folds.into(), validation.rows.into());
        cv["linear"] = json!(validation.linear);
        if let Some(own) = validation.granularity {
            (cv["coverage"], cv["specificity"]) = (own.coverage.into(), own.specificity.into());
        }
        cv
    });
    let mut fields = json!({
        "model": regression.learner,
        "target": model.target().name.to_string(),
        "inputs": rules::names(model.inputs()),
        "rows": regression.rows,
        "skipped_rows": regression.skipped_rows,
        "train": regression.train,
        "cv": cv,
    });
    match model {
        Learned::Rules(model) => {
            fields["rules"] = rules::fields(model.rules(), model.shares());
            for (rule, at) in model.at_centers().into_iter().flatten().enumerate() {
                fields["rules"][rule]["at_center"] =
                    json!({"inputs": at.inputs, "value": at.value, "slopes": at.slopes});
            }
        }
        Learned::Granules(model) => granules::add_fields(model, &mut fields),
    }
    fields
}
