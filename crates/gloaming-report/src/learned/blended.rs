//! The parts of a report that describe learned rules which are blended.

use gloaming::inference::{RuleSystem, Shape, readable, readable_within};
use gloaming::models::{AtCenter, Learned};
use serde_json::{Value, json};

use super::granules;
use crate::document::{Body, Grid, Key, RuleCard, Section};
use crate::rules;

pub(super) fn sections(model: &Learned) -> Vec<Section> {
    let cards = model.wording().into_iter().map(|(wording, share)| RuleCard { wording, share });
    let centers = at_centers(model);
    let help = match (model, &centers) {
        (Learned::Classifier(_), _) => {
            "Each class gets a score from the rules, and the highest wins. A rule is shown with the class that the \
             model gives at its centre. The number after a term is that centre, and a rule's share is its mean part \
             in the answers."
        }
        (_, Some(_)) => {
            "A rule is shown as what the whole model does at its centre: its answer there, and its strongest slopes. \
             The number after a term is that centre, and a rule's share is its mean part in the answers."
        }
        _ => {
            "A prediction blends the rules' answers, each by how well the row meets its conditions compared with the \
             other rules'. The number after a term is its centre."
        }
    };
    let mut sections =
        if let Learned::Granules(model) = model { granules::sections(model) } else { Vec::new() };
    sections.push(Section::new("Rules", help, Body::Rules(cards.collect())));
    if let Some(system) = model.blended_rules() {
        sections.extend(
            centers
                .iter()
                .flat_map(|centers| [at_each_center(system, centers), coefficients(system)]),
        );
        sections.extend(rules::terms(system));
    }
    sections
}

fn at_centers(model: &Learned) -> Option<Vec<AtCenter>> {
    match model {
        Learned::Rules(model) => model.at_centers(),
        Learned::Classifier(model) => model.at_centers(),
        _ => None,
    }
}

fn table(labels: impl Iterator<Item = String>, rows: impl Iterator<Item = Vec<String>>) -> Body {
    let rows =
        rows.zip(1..).map(|(cells, number): (_, usize)| [vec![number.to_string()], cells].concat());
    Body::Table(
        Grid {
            header: ["rule".into()].into_iter().chain(labels).collect(),
            rows: rows.collect(),
            key: Key::Rows,
        }
        .upright(),
    )
}

fn at_each_center(system: &RuleSystem, all: &[AtCenter]) -> Section {
    let (inputs, target) = (system.inputs(), &system.outputs()[0]);
    let positions: Vec<_> = (0..inputs.len()).collect();
    let columns =
        || positions.chunk_by(|&a, &b| inputs[a].name.shares_column_with(&inputs[b].name));
    let sloped = || {
        positions.iter().filter(|&&j| inputs[j].name.level.is_none() && target.name.level.is_none())
    };
    let row = |at: &AtCenter| {
        let place = |column: &[usize]| match column
            .iter()
            .find(|&&j| at.inputs[j] == 1.0)
            .and_then(|&j| inputs[j].name.level.clone())
        {
            Some(level) => level,
            None => readable_within(at.inputs[column[0]], inputs[column[0]].span(), 3),
        };
        let answer = system.outputs()[at.class]
            .name
            .level
            .clone()
            .unwrap_or_else(|| readable_within(at.value, target.span(), 3));
        columns()
            .map(place)
            .chain([answer])
            .chain(sloped().map(|&j| readable(at.slopes[j], 2)))
            .collect()
    };
    let labels = columns().map(|column| format!("at {}", inputs[column[0]].name.column));
    let labels = labels
        .chain([target.name.column.clone()])
        .chain(sloped().map(|&j| format!("per {}", inputs[j].name)));
    let help = "Where each rule's centre lies, and what the model does there. Between the centres it passes smoothly from one to the next.";
    Section::new("The model at each rule's centre", help, table(labels, all.iter().map(row)))
}

fn coefficients(system: &RuleSystem) -> Section {
    let (inputs, outputs) = (system.inputs(), system.outputs());
    let has_slopes = system
        .rules()
        .iter()
        .flat_map(|rule| &rule.then)
        .filter_map(|then| then.linear())
        .any(|line| line.slopes.iter().any(|&slope| slope != 0.0));
    let sloped = if has_slopes { inputs } else { &[] };
    let mut labels = Vec::new();
    for output in outputs {
        let of = output.name.level.as_ref().map_or(String::new(), |class| format!("{class}: "));
        labels.push(format!("{of}constant"));
        labels.extend(sloped.iter().map(|input| format!("{of}× {}", input.name)));
    }
    labels.extend(inputs.iter().map(|input| format!("term of {}", input.name)));
    let row = |rule: &gloaming::inference::Rule| {
        let lines = rule.then.iter().filter_map(|then| then.linear());
        let numbers =
            lines.flat_map(|line| [&line.constant].into_iter().chain(&line.slopes[..sloped.len()]));
        let mut terms = vec![Vec::new(); inputs.len()];
        for when in &rule.when {
            let span = inputs[when.input].span();
            terms[when.input].push(match *inputs[when.input].terms[when.term].set.shape() {
                Shape::Gaussian { center, width } => {
                    format!("{} ± {}", readable_within(center, span, 4), readable(width, 4))
                }
                Shape::Sigmoid { center, slope } => {
                    format!("{} slope {}", readable_within(center, span, 4), readable(slope, 4))
                }
                _ => inputs[when.input].terms[when.term].name.clone(),
            });
        }
        numbers
            .map(|&number| readable(number, 5))
            .chain(terms.into_iter().map(|terms| terms.join(", ")))
            .collect()
    };
    let help = "For recomputing an answer: each rule's formula counts by its strength over the sum of all strengths. A term \
                c ± w has the degree exp(−(x − c)² / 2w²), and a rule's strength is the product of its degrees; one with a \
                slope is a logistic curve, and the strength is the least. A formula also corrects its neighbours, so these \
                are not the inputs' effects.";
    Section::new(
        "Coefficients that are blended, and are not effects",
        help,
        table(labels.into_iter(), system.rules().iter().map(row)),
    )
}

pub(super) fn add_fields(model: &Learned, fields: &mut Value) {
    let (Some(system), (wording, shares)) =
        (model.blended_rules(), model.wording().into_iter().unzip::<_, _, Vec<_>, Vec<_>>())
    else {
        return;
    };
    fields["rules"] = rules::fields(system, &shares);
    for (rule, wording) in wording.iter().enumerate() {
        fields["rules"][rule]["text"] = wording.to_string().into();
    }
    for (rule, at) in at_centers(model).into_iter().flatten().enumerate() {
        fields["rules"][rule]["at_center"] =
            json!({"inputs": at.inputs, "value": at.value, "slopes": at.slopes});
        if let Some(class) = &system.outputs()[at.class].name.level {
            fields["rules"][rule]["class"] = class.as_str().into();
        }
    }
}
