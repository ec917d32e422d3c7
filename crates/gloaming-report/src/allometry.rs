//! The report of an allometric study.

mod comparison;
mod fields;
mod finding;
mod inventory;
mod methods;
mod plots;
mod rule_plots;
mod tables;

use gloaming::allometry::{Analysis, Estimate, Logarithm, Phase, Row};
use gloaming::inference::{readable, readable_within};
use gloaming::{AllometryFit, NamedAllometry, Notice};
use serde_json::Value;

pub(crate) use self::fields::fields;
use crate::document::{Body, Describe, Document, Section};

/// The level at which a difference is put into words.
const LEVEL: f64 = 0.05;
/// As many groups as there are colours. Of more, the text gives only the phases.
const MAX_SHOWN_GROUPS: usize = 12;

impl Describe for AllometryFit {
    fn document(&self) -> Document {
        document(&self.named, Some(self))
    }

    fn fields(&self) -> Value {
        fields(&self.named, &self.sweep)
    }

    fn notices(&self) -> &[Notice] {
        &self.notices
    }
}

pub(crate) fn document(model: &NamedAllometry, fit: Option<&AllometryFit>) -> Document {
    let rows: &[Row] = fit.map_or(&[], |fit| &fit.rows);
    let sweep: &[Analysis] = fit.map_or(&[], |fit| &fit.sweep);
    let has_few_groups = model.study.groups.len() <= MAX_SHOWN_GROUPS;
    let sections = [
        Some(plots::fits(model, rows)),
        plots::maturity(model, rows),
        comparison::tests(model),
        comparison::pairs(model),
        tables::phases(model),
        tables::equations(model).filter(|_| has_few_groups),
        tables::covariates(model),
        tables::breaks(model),
        tables::outliers(model),
        tables::lines(model).filter(|_| has_few_groups),
        tables::rules(model),
        tables::sweep(sweep),
        rule_plots::change_with_size(model),
        rule_plots::rules(model, rows),
        plots::residuals(model, rows),
        tables::quality(model).filter(|_| has_few_groups),
        tables::candidates(model).filter(|_| has_few_groups),
        Some(Section::new("Methods", "", Body::Paragraph(methods::paragraph(model)))),
    ];
    let [x, y] = names(model);
    let by = if model.group.is_empty() {
        String::new()
    } else {
        format!(", by {}", model.group.join(" and "))
    };
    Document {
        title: format!("{y} against {x}{by}"),
        lead: finding::paragraph(model),
        sections: sections.into_iter().flatten().collect(),
    }
}

/// The name of the measurement behind a column.
fn measurement(column: &str, base: Logarithm) -> String {
    match base {
        Logarithm::Ten => format!("10^{column}"),
        Logarithm::Natural => format!("exp({column})"),
        _ => column.into(),
    }
}

/// Of the size and the trait.
fn names(model: &NamedAllometry) -> [String; 2] {
    [&model.x, &model.y].map(|column| measurement(column, model.base(column)))
}

/// "line 34", or "row 32" of a table that came from no file.
fn place_of_outlier(model: &NamedAllometry, row: usize) -> String {
    let line = model.outlier_lines.get(&row).map_or("?".into(), u64::to_string);
    format!("{} {line}", if model.in_memory { "row" } else { "line" })
}

/// A coefficient far from 1 is useless beside a rounded exponent.
fn has_plain_coefficient(phase: &Phase) -> bool {
    phase.log_coefficient.abs() < 25.0
}

/// "mass = 0.0112 × length^3.021", for one phase; or else that law about a size within the phase.
fn equation(model: &NamedAllometry, analysis: &Analysis, phase: usize) -> String {
    equation_in(names(model), model, analysis, phase)
}

fn equation_in(
    [x, y]: [String; 2],
    model: &NamedAllometry,
    analysis: &Analysis,
    phase: usize,
) -> String {
    let base =
        |name: &str| if name.contains(['^', ' ']) { format!("({name})") } else { name.into() };
    let phase = &analysis.phases[phase];
    let exponent = phase.exponent.value;
    let covariates =
        model.covariates.iter().zip(analysis.law.covariate_exponents()).map(|(name, exponent)| {
            format!(
                " × {}^{}",
                base(&measurement(name, model.base(name))),
                readable(exponent.value, 5)
            )
        });
    let (covariates, power) = (covariates.collect::<String>(), readable(exponent, 5));
    if has_plain_coefficient(phase) {
        return format!(
            "{y} = {} × {}^{power}{covariates}",
            readable(phase.log_coefficient.exp(), 5),
            base(&x)
        );
    }
    let [low, high] = phase.sizes;
    let middle = size(analysis, low.sqrt() * high.sqrt());
    let level = phase.log_coefficient + exponent * middle.parse().map_or(f64::NAN, f64::ln);
    format!("{y} = {} × ({x} / {middle})^{power}{covariates}", readable(level.exp(), 5))
}

/// A size, with enough digits to place it among the analysis's own.
fn size(analysis: &Analysis, x: f64) -> String {
    let [low, high] = analysis.law.sizes();
    if high < 1.1 * low { readable_within(x, high - low, 3) } else { readable(x, 4) }
}

/// "0.752 (0.695 to 0.809)", to as many decimals as the interval needs.
fn with_interval(estimate: Estimate) -> String {
    with_bounds(estimate.value, estimate.error, estimate.interval())
}

fn with_bounds(value: f64, error: f64, [low, high]: [f64; 2]) -> String {
    if !(1e-6..1e6).contains(&error) {
        return format!("{} ({} to {})", readable(value, 4), readable(low, 4), readable(high, 4));
    }
    let decimals = (1.0 - error.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$} ({low:.decimals$} to {high:.decimals$})")
}

fn span([low, high]: [f64; 2]) -> String {
    format!("{} to {}", readable(low, 4), readable(high, 4))
}

fn p_value(p: f64) -> String {
    // A p-value just above the level must not read as the level itself.
    let digits = if (LEVEL..LEVEL + 0.0005).contains(&p) { 4 } else { 2 };
    if p < 1e-4 { "< 0.0001".into() } else { readable(p, digits) }
}

/// "p = 0.03" or "p < 0.0001".
fn p_is(p: f64) -> String {
    format!("p {}{}", if p < 1e-4 { "" } else { "= " }, p_value(p))
}
