//! Sliders for a model's inputs, and all that follows from them.
//!
//! The script that evaluates the model comes from the generator of its C, and holds no name. Names
//! stand in the markup alone, which escapes them.

use gloaming::Model;
use gloaming::inference::internal::{Feed, Field, Link, Program};
use gloaming::inference::{Defuzzifier, Term, Variable, Wording, readable_within};
use gloaming::models::Learned;
use maud::{Markup, PreEscaped, html};

use super::{MAX_TERMS, places};
use crate::document::{Body, Section};
use crate::plot::color;

/// Beyond these, a page would be large and no one could follow it.
const MAX_FIELDS: usize = 100;
const MAX_RULES: usize = 1000;
const MAX_COEFFICIENTS: usize = 20_000;

/// The viewer of a learned model, unless it is granular.
pub(crate) fn of_learned(model: &Learned) -> Option<Section> {
    let labels: Vec<_> = if let Learned::Scorecard(model) = model {
        let card = model.card();
        let of_class =
            |total, text: String| match card.class_of(total).filter(|_| card.base.len() > 1) {
                Some(class) => format!("for {class}: {text}"),
                None => text,
            };
        let start = if card.slopes.is_empty() { "the base" } else { "the base and the slopes" };
        let rules = card.rules.iter().map(|rule| of_class(rule.total, card.rule_text(rule)));
        (0..card.base.len()).map(|total| of_class(total, start.into())).chain(rules).collect()
    } else {
        // The formulas are long, and the viewer gives their values.
        let conditions = |(rule, _): (Wording, f64)| match &rule.conditions[..] {
            [] => "always".into(),
            conditions => format!("if {}", conditions.join(" and ")),
        };
        model.wording().into_iter().map(conditions).collect()
    };
    section(&Model::program_of(model)?, &labels)
}

/// The viewer of a model whose rules read as `labels`; nothing for a vast or a type-2 one.
pub(super) fn section(program: &Program, labels: &[String]) -> Option<Section> {
    let system = program.system;
    let conclusions: usize = system.rules().iter().map(|rule| rule.then.len()).sum();
    let is_vast = program.fields.len() > MAX_FIELDS
        || system.rules().len() > MAX_RULES
        || conclusions * system.inputs().len() > MAX_COEFFICIENTS;
    if is_vast {
        return None;
    }
    let script = program.to_javascript().ok()?;
    let adds_points = system.operators().defuzzifier == Defuzzifier::WeightedSum;
    let is_used = |field: usize| program.feeds.iter().any(|feed| feed.field() == field);
    let html = html! {
        div #viewer {
            div.inputs {
                @for (index, field) in program.fields.iter().enumerate() {
                    div.field hidden[!is_used(index)] { (control(program, index, field)) }
                }
            }
            div.results {
                @for (index, name) in program.answers.iter().enumerate() {
                    div.answer { (answer(program, index, name)) }
                }
                ol.firing.points[adds_points] {
                    @for label in labels {
                        li { span.text { (label) } span.bar { span {} } span.strength {} span.value {} }
                    }
                }
            }
        }
        script { "{\n" (PreEscaped(script)) (PreEscaped(include_str!("viewer.js"))) "}" }
    };
    let parts = if adds_points {
        "how well the row meets each rule, and its points"
    } else {
        "each rule's strength"
    };
    let mut help = format!(
        "Move a slider, or type a value, to see the terms' degrees, {parts}, and the answer."
    );
    if program.fields.iter().any(|field| field.is_optional) {
        help += " An empty box is a missing value.";
    }
    Some(Section::new("Try it", help, Body::Custom { text: String::new(), html }))
}

fn control(program: &Program, index: usize, field: &Field) -> Markup {
    let id = format!("field-{index}");
    if !field.levels.is_empty() {
        return html! {
            label for=(id) { (field.name) }
            select.entry id=(id) {
                @for (code, level) in field.levels.iter().enumerate() { option value=(code) { (level) } }
                @if field.is_optional { option value="" { "(missing)" } }
            }
        };
    }
    let [low, high] = field.range;
    let middle = readable_within(low.midpoint(high), high - low, 3);
    let is_number = |feed: &Feed| matches!(*feed, Feed::Number { field, .. } if field == index);
    let input = program
        .feeds
        .iter()
        .position(is_number)
        .map(|input| (input, &program.system.inputs()[input]));
    let input = input.filter(|(_, variable)| !variable.terms.is_empty());
    html! {
        label for=(id) { (field.name) }
        input.entry id=(id) type="number" step="any" value=(middle);
        @if let Some((_, variable)) = input { (curves(variable, field.range, false)) }
        input.slider type="range" min=(low) max=(high) step="any" value=(middle) aria-label=(field.name);
        @if let Some((input, variable)) = input {
            div.degrees data-input=(input) {
                @for (place, term) in variable.terms.iter().enumerate().take(MAX_TERMS) {
                    span { i.swatch style={ "background:" (color(place)) } {} (term.name) " " b {} }
                }
            }
        }
    }
}

fn answer(program: &Program, index: usize, name: &str) -> Markup {
    let is_probability = matches!(program.link, Link::Logistic | Link::Softmax);
    let variable = program.system.outputs().get(index).filter(|_| !is_probability);
    let has_set = variable.is_some()
        && program.system.operators_of(index).defuzzifier != Defuzzifier::WeightedSum;
    let [low, high] = variable.map_or([0.0, 1.0], |variable| variable.range);
    html! {
        p { span { (name) } output data-low=(low) data-high=(high) {} }
        @if let Some(variable) = variable.filter(|_| has_set) {
            (curves(variable, variable.range, true))
            div.ends { @for end in variable.range { span { (readable_within(end, variable.span(), 3)) } } }
        }
    }
}

/// A variable's terms in a box from 0 to 1, with a mark for its value and room for an output's set.
fn curves(variable: &Variable, [low, high]: [f64; 2], is_output: bool) -> Markup {
    let points = |term: &Term| {
        let point =
            |x: f64| format!("{:.4},{:.3}", (x - low) / (high - low), 1.0 - term.set.degree(x));
        let mut points: Vec<_> = places(term, [low, high]).into_iter().map(point).collect();
        points.dedup();
        points.join(" ")
    };
    html! {
        svg.curves.faint[is_output] viewBox="0 -0.04 1 1.08" preserveAspectRatio="none" aria-hidden="true" {
            @for (place, term) in variable.terms.iter().enumerate().take(MAX_TERMS).filter(|_| low < high) {
                polyline points=(points(term)) stroke=(color(place)) {}
            }
            @if is_output { path.set {} path.stems {} }
            path.mark {}
        }
    }
}
