//! The report of a model that predicts a number.

use gloaming::inference::readable;
use gloaming::models::{Metrics, Outcomes};
use gloaming::{Fit, NamedRegression, Notice};
use serde_json::{Value, json};

use super::{granules, held_out_label};
use crate::document::{Body, Describe, Document, Grid, Section};
use crate::plot::{MAX_POINTS, Mark, Plot, color, drawn_rows, extent, sampling_note};

impl Describe for Fit {
    fn document(&self) -> Document {
        document(&self.named, Some(self))
    }

    fn fields(&self) -> Value {
        let mut fields = fields(&self.named);
        super::add_comparison(&self.comparison, |metrics| json!(metrics), &mut fields);
        fields
    }

    fn notices(&self) -> &[Notice] {
        &self.notices
    }
}

pub(crate) fn document(regression: &NamedRegression, fit: Option<&Fit>) -> Document {
    let (model, validation) = (&regression.model, regression.validation.as_ref());
    let mut sections = fit.map_or_else(Vec::new, |fit| {
        super::comparison(&fit.comparison, |rows| {
            error_table(
                rows.into_iter().map(|(label, metrics)| error_row(label, *metrics)).collect(),
            )
        })
    });
    sections.push(errors(regression));
    sections.extend(
        fit.and_then(|fit| fit.held_out.as_ref())
            .map(|held_out| predictions(held_out, model.target())),
    );
    sections
        .extend(validation.and_then(|validation| validation.granularity).map(granules::coverage));
    let verdict =
        validation.filter(|_| regression.learner != "linear").map_or(String::new(), |validation| {
            let line = validation.linear.map_or(String::new(), |line| {
                format!(", and linear regression by {}", readable(line.mae, 3))
            });
            format!(
                " On rows that it has not seen it misses by {} on average{line}.",
                readable(validation.metrics.mae, 3)
            )
        });
    super::document(model, &regression.learner, regression.rows, &verdict, sections)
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

fn errors(regression: &NamedRegression) -> Section {
    let mut rows = Vec::new();
    if let Some(validation) = &regression.validation {
        let held_out =
            held_out_label(validation.folds, validation.rows, regression.rows, &regression.lags);
        let linear = validation.linear.filter(|_| regression.learner != "linear");
        let all = [
            ("this model", Some(validation.metrics)),
            ("linear regression", linear),
            ("the latest value (naive)", validation.naive),
        ];
        rows.extend(all.into_iter().filter_map(|(name, metrics)| {
            Some(error_row(format!("{name}, {held_out}"), metrics?))
        }));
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

fn predictions(held_out: &Outcomes, target: &str) -> Section {
    let rows = || {
        drawn_rows(held_out.rows.len(), MAX_POINTS)
            .map(|row| (held_out.observed[row], held_out.predictions.values[row]))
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
        cv["folds"] = validation.folds.into();
        cv["rows"] = validation.rows.into();
        cv["linear"] = json!(validation.linear);
        if !regression.lags.is_empty() {
            cv["naive"] = json!(validation.naive);
        }
        if let Some(granularity) = validation.granularity {
            cv["coverage"] = granularity.coverage.into();
            cv["specificity"] = granularity.specificity.into();
        }
        cv
    });
    let mut fields = json!({
        "model": regression.learner,
        "target": model.target(),
        "inputs": super::input_names(model),
        "rows": regression.rows,
        "skipped_rows": regression.skipped_rows,
        "train": regression.train,
        "cv": cv,
    });
    super::add_fields(model, &mut fields);
    fields
}
