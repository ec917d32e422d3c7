//! A scorecard for a program: all that it takes to recompute an answer.

use gloaming::models::card::{Card, Cell, Condition, Kind, Test};
use serde_json::{Map, Value, json};

pub(crate) fn add_fields(card: &Card, fields: &mut Value) {
    let name = |input: usize| &card.inputs[input].name;
    let with_class = |mut line: Value, total: usize| {
        if card.classes.as_ref().is_some_and(|classes| classes.len() != 2) {
            line["class"] = card.class_of(total).into();
        }
        line
    };
    let slopes = card.slopes.iter().map(|slope| {
        let if_missing = card.number(slope.input, Cell::Missing);
        with_class(json!({"text": card.slope_text(slope), "input": name(slope.input), "points": slope.points, "if_missing": if_missing}), slope.total)
    });
    let condition = |condition: &Condition| {
        let (input, if_missing) =
            (name(condition.input), card.degree(condition, Cell::Missing) + 0.0);
        match &condition.test {
            Test::Ramp { word, from, to } => {
                json!({"input": input, "term": word, "from": from, "to": to, "if_missing": if_missing})
            }
            Test::Levels { levels, .. } => {
                json!({"input": input, "levels": levels, "if_missing": if_missing})
            }
            Test::Missing(is_missing) => json!({"input": input, "missing": is_missing}),
        }
    };
    let rules = card.rules.iter().map(|rule| {
        let conditions: Value = rule.conditions.iter().map(condition).collect();
        let share = rule.rows as f64 / card.rows.max(1) as f64;
        with_class(json!({"text": card.rule_text(rule), "points": rule.points, "conditions": conditions, "rows": rule.rows, "share": share}), rule.total)
    });
    let levels = card.inputs.iter().filter_map(|input| match &input.kind {
        Kind::Text { levels, .. } => Some((input.name.clone(), json!(levels))),
        Kind::Number { .. } => None,
    });
    let is_one_total = card.classes.as_ref().is_none_or(|classes| classes.len() == 2);
    fields["base"] = if is_one_total { json!(card.base[0]) } else { json!(card.base) };
    fields["slopes"] = slopes.collect();
    fields["rules"] = rules.collect();
    fields["levels"] = levels.collect::<Map<_, _>>().into();
    fields["floor"] = card.has_floor.then_some(0).into();
    fields["threshold"] = card.threshold.into();
    fields["importance"] = card
        .inputs
        .iter()
        .map(|input| (input.name.clone(), json!(input.importance)))
        .collect::<Map<_, _>>()
        .into();
}
