//! The report of a rule system that stands alone, with no data behind it.

use gloaming::inference::{Gap, Gaps, RuleSystem, Variable, Wording, readable_within};
use serde_json::{Value, json};

use super::{named_terms, names, rule_fields, surface, term_fields};
use crate::document::{Body, Document, Grid, Section, counted};

const LISTED_GAPS: usize = 12;
const LISTED_OUTPUTS: usize = 4;

pub(crate) fn document(system: &RuleSystem) -> Document {
    let rules = system.rounded_wording().iter().map(Wording::to_string).collect();
    let mut sections = vec![variables(system)];
    sections.extend(surface::section(system));
    sections.extend(named_terms(system));
    if !system.rules().is_empty() {
        sections.push(Section::new("Rules", "", Body::List(rules)));
    }
    sections.extend(gaps(system));

    let outputs = match system.outputs() {
        few if few.len() <= LISTED_OUTPUTS => names(few).join(", "),
        many => counted(many.len(), "output"),
    };
    Document {
        title: format!("{} for {outputs}", counted(system.rules().len(), "rule")),
        lead: lead(system),
        sections,
    }
}

fn kind(system: &RuleSystem) -> &'static str {
    let has_terms = system.outputs().iter().any(|output| !output.terms.is_empty());
    if system.is_tsk() || !has_terms { "TSK" } else { "Mamdani" }
}

fn lead(system: &RuleSystem) -> String {
    let applies = |key: &&str| match *key {
        "implication" | "aggregation" => !system.operators().defuzzifier.is_weighted(),
        "type_reducer" => system.is_type_2(),
        _ => true,
    };
    let operators = json!(system.operators());
    let keys = ["and", "or", "implication", "aggregation", "defuzzifier", "type_reducer"];
    let meaning =
        |key| format!("{key}: {}", operators[key].as_str().unwrap_or_default()).replace('_', " ");
    let meanings: Vec<_> = keys.into_iter().filter(applies).map(meaning).collect();
    let name =
        if system.name().is_empty() { String::new() } else { format!(" named {}", system.name()) };
    let type_2 = if system.is_type_2() { "n interval type-2" } else { "" };
    format!("A{type_2} {} system{name} ({}).", kind(system), meanings.join("; "))
}

fn variables(system: &RuleSystem) -> Section {
    let row = |role: &str, variable: &Variable| {
        let [low, high] = variable.range.map(|end| readable_within(end, variable.span(), 4));
        vec![variable.name.to_string(), role.into(), low, high, variable.terms.len().to_string()]
    };
    let inputs = system.inputs().iter().map(|input| row("input", input));
    let rows = inputs.chain(system.outputs().iter().map(|output| row("output", output))).collect();
    Section::new(
        "Variables",
        "",
        Body::Table(Grid::plain(&["name", "role", "from", "to", "terms"], rows)),
    )
}

fn gaps(system: &RuleSystem) -> Vec<Section> {
    let Gaps { mut found, complete, .. } = system.gaps();
    let volume = |gap: &Gap| -> f64 {
        let sides = gap.bounds.iter().zip(system.inputs()).filter(|(_, input)| input.span() > 0.0);
        sides.map(|([low, high], input)| (high - low) / input.span()).product()
    };
    found.sort_by(|a, b| volume(b).total_cmp(&volume(a)));
    let summary = match (found.len(), complete) {
        (0, true) => "Everywhere within the inputs' ranges, at least one rule fires.".into(),
        (0, false) => "No input was found for which no rule fires, but there may be some.".into(),
        (count, _) => format!(
            "Within the inputs' ranges, no rule fires in {}{}, so there is no answer there.{}",
            if complete { "" } else { "at least " },
            counted(count, "region"),
            if count > LISTED_GAPS {
                format!(" The {LISTED_GAPS} largest follow.")
            } else {
                String::new()
            }
        ),
    };
    let list: Vec<_> = found.iter().take(LISTED_GAPS).map(|gap| in_words(system, gap)).collect();
    let list =
        (!list.is_empty()).then(|| Section::new("Where no rule fires", "", Body::List(list)));
    [Section::new("Coverage", "", Body::Paragraph(summary))].into_iter().chain(list).collect()
}

fn in_words(system: &RuleSystem, gap: &Gap) -> String {
    let sides =
        system.inputs().iter().zip(&gap.bounds).filter(|(input, bounds)| input.range != **bounds);
    let sides = sides.map(|(input, bounds)| {
        match bounds.map(|end| readable_within(end, input.span(), 4)) {
            [low, high] if low == high => format!("{} is {low}", input.name),
            [low, high] => format!("{} is from {low} to {high}", input.name),
        }
    });
    let place = sides.collect::<Vec<_>>().join(" and ");
    let place = if place.is_empty() { "everywhere".into() } else { place };
    match system.outputs() {
        [_] => place,
        outputs => format!("for {}: {place}", outputs[gap.output].name),
    }
}

pub(crate) fn fields(system: &RuleSystem) -> Value {
    let variable = |v: &Variable| json!({"name": v.name.to_string(), "range": v.range, "terms": v.terms.iter().map(term_fields).collect::<Value>()});
    let rules = system.rules().iter().zip(system.full_wording());
    let gaps = system.gaps();
    let gap = |gap: &Gap| json!({"output": system.outputs()[gap.output].name.to_string(), "bounds": gap.bounds});
    json!({
        "model": kind(system).to_lowercase(),
        "name": system.name(),
        "rows": 0,
        "skipped_rows": 0,
        "inputs": names(system.inputs()),
        "outputs": names(system.outputs()),
        "variables": system.inputs().iter().chain(system.outputs()).map(variable).collect::<Value>(),
        "operators": system.operators(),
        "rules": rules.map(|(rule, wording)| rule_fields(system, rule, &wording)).collect::<Value>(),
        "gaps": gaps.found.iter().map(gap).collect::<Value>(),
        "gaps_complete": gaps.complete,
    })
}
