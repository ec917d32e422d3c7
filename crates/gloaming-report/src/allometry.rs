//! The report of an allometric analysis.

mod fields;
mod plots;
mod prose;
mod tables;

use gloaming::allometry::{Analysis, Estimate};
use gloaming::inference::readable;
use gloaming::{AllometryFit, NamedAllometry, Notice};
use serde_json::Value;

pub(crate) use self::fields::fields;
use crate::document::{Body, Describe, Document, Section};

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

pub(crate) fn document(model: &NamedAllometry, growth: Option<&AllometryFit>) -> Document {
    let measurements = growth.map_or(&[][..], |growth| &growth.measurements);
    let sweep: &[Analysis] = growth.map_or(&[], |growth| &growth.sweep);
    let sections = [
        Some(plots::fits(model, measurements)),
        tables::phases(model),
        tables::breaks(model),
        tables::lines(model),
        tables::rules(model),
        tables::sweep(sweep),
        plots::phases(model),
        plots::residuals(model, measurements),
        tables::quality(model),
        tables::candidates(model),
        Some(Section::new("Methods", "", Body::Paragraph(prose::methods(model)))),
    ];
    let by = model.group.as_ref().map(|group| format!(", by {group}")).unwrap_or_default();
    Document {
        title: format!("{} against {}{by}", model.y, model.x),
        lead: prose::finding(model),
        sections: sections.into_iter().flatten().collect(),
    }
}

/// "0.752 (0.695 to 0.809)", to as many decimals as the interval needs.
fn with_interval(estimate: Estimate) -> String {
    let (value, [low, high]) = (estimate.value, estimate.interval());
    if !(1e-6..1e6).contains(&estimate.error) {
        return format!("{} ({} to {})", readable(value, 4), readable(low, 4), readable(high, 4));
    }
    let decimals = (1.0 - estimate.error.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$} ({low:.decimals$} to {high:.decimals$})")
}

fn p_value(p: f64) -> String {
    if p < 1e-4 { "< 0.0001".into() } else { readable(p, 2) }
}

/// "p = 0.03" or "p < 0.0001".
fn p_is(p: f64) -> String {
    format!("p {}{}", if p < 1e-4 { "" } else { "= " }, p_value(p))
}

fn verdict(analysis: &Analysis) -> String {
    format!("{:?}", analysis.verdict).to_lowercase()
}
