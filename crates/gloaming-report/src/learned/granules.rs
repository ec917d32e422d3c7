//! The parts of a report that are particular to a granular model.

use gloaming::models::{GranularModel, Granularity};
use serde_json::{Value, json};

use crate::document::{Body, Grid, Section, percent};
use crate::plot::{Mark, Plot, color};

pub(super) fn coverage(Granularity { coverage, specificity }: Granularity) -> Section {
    let text = format!(
        "Each answer is a triangular fuzzy number. On held-out rows, its feet cover {} of the \
         observations, with a specificity of {specificity:.2}.",
        percent(coverage)
    );
    let help = "Specificity is 1 for a crisp answer, and 0 for one as wide as the target's range. \
                The feet promise no level of coverage; a prediction interval does.";
    Section::new("Fuzzy answers", help, Body::Paragraph(text))
}

pub(super) fn sections(model: &GranularModel) -> Vec<Section> {
    let mut sections = Vec::new();
    if model.granules().len() > 1 {
        sections.extend([triangles(model), weights(model)]);
    }
    sections.extend(model.line_wording().map(|line| {
        let text = line.conclusions.concat().concat();
        Section::new("Linear part", "The rules add to this.", Body::Paragraph(text))
    }));
    sections
}

fn triangles(model: &GranularModel) -> Section {
    let name = &model.target().name;
    let label = if model.line().is_some() { format!("added to {name}") } else { name.to_string() };
    let triangle = |(rule, granule): (usize, &gloaming::models::Granule)| {
        let [left, peak, right] = granule.answer;
        Mark::Curve { points: vec![[left, 0.0], [peak, 1.0], [right, 0.0]], color: color(rule) }
    };
    let plot =
        Plot::new(label, "degree").with(model.granules().iter().enumerate().rev().map(triangle));
    Section::new(
        "The rules' answers",
        "A triangle has the colour of its rule.",
        Body::Plots(vec![plot]),
    )
}

fn weights(model: &GranularModel) -> Section {
    let mut weights: Vec<_> = model.inputs().iter().zip(model.weights()).collect();
    weights.sort_by(|a, b| b.1.total_cmp(a.1));
    let rows =
        weights.into_iter().map(|(input, &weight)| vec![input.name.to_string(), percent(weight)]);
    let grid = Grid::plain(&["input", "weight"], rows.collect());
    let help = "How much each input counts in a row's distance from a rule's centre. The slightest \
                are left out of the printed conditions.";
    Section::new("Weights", help, Body::Table(grid))
}

/// Centres, weights and slopes are in the order of the inputs.
pub(super) fn add_fields(model: &GranularModel, fields: &mut Value) {
    let rules = model.granules().iter().zip(model.wording()).map(|(granule, wording)| {
        json!({ "text": wording.to_string(), "share": granule.share, "center": granule.center, "answer": granule.answer })
    });
    fields["rules"] = rules.collect();
    fields["weights"] = json!(model.weights());
    fields["line"] = json!(model.line());
}
