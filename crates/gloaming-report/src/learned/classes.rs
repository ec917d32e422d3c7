//! The report of a classifier.

use gloaming::models::{ClassMetrics, Confusion, Outcomes};
use gloaming::{Classification, NamedClassifier, Notice};
use serde_json::{Value, json};

use super::held_out_label;
use crate::document::{Body, Describe, Document, Grid, Section};
use crate::plot::{Dot, Mark, Plot, color};

/// A point of a calibration curve needs this many rows, and a curve has at most this many points.
const ROWS_PER_POINT: usize = 25;
const MAX_POINTS: usize = 12;
const MAX_CURVES: usize = 8;

impl Describe for Classification {
    fn document(&self) -> Document {
        document(&self.named, Some(self))
    }

    fn fields(&self) -> Value {
        let mut fields = fields(&self.named);
        super::add_comparison(
            &self.comparison,
            |metrics| metric_fields(metrics, self.named.classes().len()),
            &mut fields,
        );
        fields
    }

    fn notices(&self) -> &[Notice] {
        &self.notices
    }
}

pub(crate) fn document(named: &NamedClassifier, fit: Option<&Classification>) -> Document {
    let mut sections = fit.map_or_else(Vec::new, |fit| {
        super::comparison(&fit.comparison, |rows| {
            accuracy_table(
                rows.into_iter().map(|(label, metrics)| accuracy_row(label, metrics)).collect(),
            )
        })
    });
    sections.extend([accuracy(named), confusion(named)]);
    sections.extend(fit.and_then(|fit| calibration(fit.held_out.as_ref()?, &named.classes())));
    let verdict = named.validation.as_ref().map_or(String::new(), |validation| {
        let confusion = &validation.metrics.confusion;
        format!(
            " It gives the correct class for {} of rows that it has not seen, where always answering the commonest gives {}.",
            share(Some(confusion.accuracy())),
            share(Some(confusion.baseline()))
        )
    });
    super::document(&named.model, &named.learner, named.rows, &verdict, sections)
}

fn share(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

fn decimals(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.3}"))
}

fn accuracy_row(label: String, metrics: &ClassMetrics) -> Vec<String> {
    vec![
        label,
        share(Some(metrics.confusion.accuracy())),
        decimals(metrics.log_loss),
        decimals(metrics.auc),
    ]
}

fn accuracy_table(rows: Vec<Vec<String>>) -> Body {
    Body::Table(Grid::plain(&["", "accuracy", "log loss", "AUC"], rows))
}

fn accuracy(named: &NamedClassifier) -> Section {
    let mut rows = Vec::new();
    if let Some(validation) = &named.validation {
        let (metrics, confusion) = (&validation.metrics, &validation.metrics.confusion);
        let held_out = held_out_label(validation.folds, confusion.rows(), named.rows, &named.lags);
        rows.push(accuracy_row(format!("this model, {held_out}"), metrics));
        let label = "always the commonest class".into();
        rows.push(vec![
            label,
            share(Some(confusion.baseline())),
            decimals(metrics.baseline_log_loss),
            decimals(metrics.auc.and(Some(0.5))),
        ]);
    }
    rows.push(accuracy_row("this model, training rows".into(), &named.train));
    let help = "Log loss judges the probabilities, and lower is better. AUC is the chance that a row of a class is ranked \
                above a row of another: 0.5 by guessing, and 1 at best.";
    Section::new("Accuracy", help, accuracy_table(rows))
}

fn confusion(named: &NamedClassifier) -> Section {
    let heading = if named.validation.is_some() {
        "Held-out answers"
    } else {
        "Answers for the training rows"
    };
    let (classes, confusion) = (named.classes(), &named.metrics().confusion);
    let row = |(class, counts): (usize, Vec<usize>)| {
        let shares = [confusion.recall(class), confusion.precision(class)].map(share);
        [classes[class].to_owned()]
            .into_iter()
            .chain(counts.iter().map(usize::to_string))
            .chain(shares)
            .collect()
    };
    let rows = counts(confusion, classes.len()).into_iter().enumerate().map(row).collect();
    let header = [&["actual \\ predicted"], &classes[..], &["recall", "precision"]].concat();
    let help = "Recall is the share of a class's rows that are found. Precision is the share of the rows given a class that belong to it.";
    Section::new(heading, help, Body::Table(Grid::plain(&header, rows)))
}

/// With a row and a column for every class, even one that the held-out rows lack.
fn counts(confusion: &Confusion, classes: usize) -> Vec<Vec<usize>> {
    (0..classes)
        .map(|actual| (0..classes).map(|predicted| confusion.count(actual, predicted)).collect())
        .collect()
}

fn calibration(held_out: &Outcomes, classes: &[&str]) -> Option<Section> {
    let drawn = (usize::from(classes.len() == 2)..classes.len()).take(MAX_CURVES);
    let points = (held_out.rows.len() / ROWS_PER_POINT).clamp(2, MAX_POINTS);
    let curves: Vec<_> =
        drawn.clone().map(|class| held_out.calibration(class, points)).collect::<Option<_>>()?;
    let marks = curves.into_iter().enumerate().flat_map(|(index, points)| {
        let dots = points.iter().map(|&at| Dot { at, color: color(index), opacity: 1.0 }).collect();
        [Mark::Curve { points, color: color(index) }, Mark::Dots(dots)]
    });
    let legend =
        drawn.enumerate().map(|(index, class)| (classes[class].to_owned(), color(index))).collect();
    let plot = Plot::new("predicted probability", "share of such rows in the class").legend(legend);
    let help = "Held-out rows in groups of like probability. If the probabilities can be taken at face value, the points lie on the dashed line.";
    Some(Section::new(
        "Calibration",
        help,
        Body::Plots(vec![plot.with([Mark::Guide([[0.0; 2], [1.0; 2]])]).with(marks)]),
    ))
}

fn metric_fields(metrics: &ClassMetrics, classes: usize) -> Value {
    let confusion = &metrics.confusion;
    json!({
        "accuracy": confusion.accuracy(),
        "log_loss": metrics.log_loss,
        "auc": metrics.auc,
        "recall": (0..classes).map(|class| confusion.recall(class)).collect::<Vec<_>>(),
        "precision": (0..classes).map(|class| confusion.precision(class)).collect::<Vec<_>>(),
        "confusion": counts(confusion, classes),
    })
}

pub(crate) fn fields(named: &NamedClassifier) -> Value {
    let classes = named.classes();
    let cv = named.validation.as_ref().map(|validation| {
        let mut cv = metric_fields(&validation.metrics, classes.len());
        cv["folds"] = validation.folds.into();
        cv["rows"] = validation.metrics.confusion.rows().into();
        cv["baseline"] = validation.metrics.confusion.baseline().into();
        cv["baseline_log_loss"] = validation.metrics.baseline_log_loss.into();
        cv
    });
    let mut fields = json!({
        "model": named.learner,
        "target": named.target(),
        "classes": classes,
        "inputs": super::input_names(&named.model),
        "rows": named.rows,
        "skipped_rows": named.skipped_rows,
        "train": metric_fields(&named.train, classes.len()),
        "cv": cv,
    });
    super::add_fields(&named.model, &mut fields);
    fields
}
