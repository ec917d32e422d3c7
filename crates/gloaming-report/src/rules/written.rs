//! The report of a rule system that stands alone, with no data behind it.

use gloaming::inference::internal::Program;
use gloaming::inference::{Finding, Gap, Gaps, RuleSystem, Variable, Wording, readable_within};
use serde_json::{Value, json};

use super::{matrix, named_terms, names, rule_fields, surface, term_fields, viewer};
use crate::document::{Body, Document, Grid, Section, counted};

const LISTED_GAPS: usize = 12;
const LISTED_FINDINGS: usize = 30;
const LISTED_OUTPUTS: usize = 4;

pub(crate) fn document(system: &RuleSystem) -> Document {
    let rules: Vec<_> = system.rounded_wording().iter().map(Wording::to_string).collect();
    let mut sections = vec![variables(system)];
    sections.extend(viewer::section(&Program::from(system), &rules));
    sections.extend(surface::section(system));
    sections.extend(named_terms(system));
    if !system.rules().is_empty() {
        sections.push(Section::new("Rules", "", Body::List(rules)));
    }
    sections.extend(matrix::sections(system));
    sections.extend(gaps(system));
    sections.push(findings(system));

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
    let is_weighted = |output| system.operators_of(output).defuzzifier.is_weighted();
    if (1..system.outputs().len()).any(|output| is_weighted(output) != is_weighted(0)) {
        return "hybrid";
    }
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
        let number = |value| readable_within(value, variable.span(), 4);
        let [low, high] = variable.range.map(number);
        let method = variable.defuzzification.map(|method| {
            let parts = if method.defuzzifier.is_weighted() {
                &["defuzzifier"][..]
            } else {
                &["defuzzifier", "implication", "aggregation"]
            };
            let method = json!(method);
            let part = |key: &&str| {
                format!("{key}: {}", method[key].as_str().unwrap_or_default()).replace('_', " ")
            };
            parts.iter().map(part).collect::<Vec<_>>().join("; ")
        });
        let default = variable.default.map(|default| format!("default {}", number(default)));
        let notes: Vec<_> = [variable.clamp.then(|| "clamped".into()), default, method]
            .into_iter()
            .flatten()
            .collect();
        vec![
            variable.name.to_string(),
            role.into(),
            low,
            high,
            variable.terms.len().to_string(),
            notes.join("; "),
        ]
    };
    let inputs = system.inputs().iter().map(|input| row("input", input));
    let mut rows: Vec<_> =
        inputs.chain(system.outputs().iter().map(|output| row("output", output))).collect();
    let header = ["name", "role", "from", "to", "terms", "notes"];
    let width = header.len() - usize::from(rows.iter().all(|row| row[header.len() - 1].is_empty()));
    rows.iter_mut().for_each(|row| row.truncate(width));
    Section::new("Variables", "", Body::Table(Grid::plain(&header[..width], rows)))
}

fn findings(system: &RuleSystem) -> Section {
    let found = system.findings();
    if found.is_empty() {
        let text = "No rule was found to contradict or repeat another or never to fire, no term is unused, and \
                    no jump was found in the answer.";
        return Section::new("Findings", "", Body::Paragraph(text.into()));
    }
    let mut list: Vec<_> =
        found.iter().take(LISTED_FINDINGS).map(|finding| finding.worded(system)).collect();
    list.extend(
        (found.len() > LISTED_FINDINGS)
            .then(|| format!("and {} more, which the JSON lists", found.len() - LISTED_FINDINGS)),
    );
    Section::new("Findings", "What may be a mistake in the design.", Body::List(list))
}

/// With names in place of positions, and rules counted from 1.
fn finding_fields(system: &RuleSystem, finding: &Finding) -> Value {
    let mut fields = json!(finding);
    let position = |value: &Value| value.as_u64().map(|position| position as usize);
    for (role, variables) in [("input", system.inputs()), ("output", system.outputs())] {
        let Some(variable) = position(&fields[role]).map(|position| &variables[position]) else {
            continue;
        };
        fields[role] = variable.name.to_string().into();
        if let Some(term) = position(&fields["term"]) {
            fields["term"] = variable.terms[term].name.clone().into();
        }
    }
    let rules = fields["rules"].as_array().into_iter().flatten().chain([&fields["rule"]]);
    fields["rules"] = rules.filter_map(position).map(|rule| rule + 1).collect();
    fields.as_object_mut().map(|fields| fields.shift_remove("rule"));
    fields["text"] = finding.worded(system).into();
    fields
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
            "Within the inputs' ranges, no rule fires in {}{}, so {} there.{}",
            if complete { "" } else { "at least " },
            counted(count, "region"),
            match found.iter().filter(|gap| system.outputs()[gap.output].default.is_some()).count()
            {
                0 => "there is no answer",
                defaults if defaults == count => "the default answers",
                _ => "only outputs with a default are answered",
            },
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
    let variable = |v: &Variable| json!({"name": v.name.to_string(), "range": v.range, "clamp": v.clamp, "default": v.default, "defuzzification": v.defuzzification, "terms": v.terms.iter().map(term_fields).collect::<Value>()});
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
        "findings": system.findings().iter().map(|finding| finding_fields(system, finding)).collect::<Value>(),
    })
}
