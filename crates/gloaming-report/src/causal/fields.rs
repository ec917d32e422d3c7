//! Causal combinations as JSON.

use gloaming::models::causal::{Necessity, Path, Solution, Solutions, Support};
use gloaming::{Calibration, Causal, Condition};
use serde_json::{Value, json};

use super::{names_by_combination, path_text, solution_text};

pub(super) fn of(causal: &Causal) -> Value {
    let names = names_by_combination(causal);
    let rows = causal.combinations.iter().enumerate().map(|(index, combination)| {
        let mut row = json!({"combination": combination.to_string(), "cases": combination.cases()});
        if let Some(rows) = &causal.truth_table {
            row = with_support(row, rows[index].support);
            row["sufficient"] = rows[index].sufficient.into();
        }
        if let Some(names) = &names {
            row["names"] = json!(names[index]);
        }
        row
    });
    let mut fields = json!({
        "outcome": condition(&causal.outcome),
        "conditions": causal.conditions.iter().map(condition).collect::<Value>(),
        "rows": causal.y.len(),
        "skipped_rows": causal.skipped_rows,
        "frequency": causal.combinations.threshold(),
    });
    // Not within `json!`, which would copy them.
    fields["truth_table"] = rows.collect();
    let each = |all: &Vec<_>| all.iter().map(|one| necessity(causal, one)).collect::<Value>();
    fields["necessity"] = causal.necessity.as_ref().map(each).into();
    for (kind, found) in [
        ("complex", &causal.complex),
        ("parsimonious", &causal.parsimonious),
        ("intermediate", &causal.intermediate),
    ] {
        fields["solutions"][kind] = found.as_ref().map(|found| solutions(causal, found)).into();
    }
    fields
}

fn necessity(causal: &Causal, necessity: &Necessity) -> Value {
    json!({
        "condition": causal.name(necessity.condition),
        "present": necessity.present,
        "text": causal.conditions[necessity.condition].phrase(necessity.present),
        "consistency": necessity.consistency,
        "coverage": necessity.coverage,
        "relevance": necessity.relevance,
    })
}

fn condition(condition: &Condition) -> Value {
    let mut fields = json!({
        "column": condition.column,
        "present": condition.phrase(true),
        "absent": condition.phrase(false),
    });
    match &condition.calibration {
        Calibration::Anchors(anchors) => fields["anchors"] = json!(anchors.values()),
        Calibration::Term { terms, .. } => fields["centers"] = json!(terms.centers()),
        Calibration::Given | Calibration::Level { .. } => {}
    }
    fields
}

fn with_support(mut fields: Value, support: Support) -> Value {
    fields["consistency"] = support.consistency.into();
    fields["pri"] = support.pri.into();
    fields["coverage"] = support.coverage.into();
    fields
}

fn solutions(causal: &Causal, solutions: &Solutions) -> Value {
    let path = |path: &Path| {
        let mut digits = vec!['-'; causal.conditions.len()];
        for &(condition, present) in &path.literals {
            digits[condition] = if present { '1' } else { '0' };
        }
        let mut fields = json!({
            "combination": String::from_iter(digits),
            "text": path_text(causal, path),
            "cases": path.cases,
            "unique_coverage": path.unique_coverage,
        });
        if let Some(core) = &path.core {
            let named = path.literals.iter().map(|&(condition, _)| condition);
            let peripheral = named.filter(|condition| !core.contains(condition));
            fields["core"] = core.iter().map(|&condition| causal.name(condition)).collect();
            fields["peripheral"] = peripheral.map(|condition| causal.name(condition)).collect();
        }
        with_support(fields, path.support)
    };
    let solution = |solution: &Solution| {
        let paths: Value = solution.paths.iter().map(path).collect();
        let fields = json!({"text": solution_text(causal, solution), "paths": paths});
        with_support(fields, solution.support)
    };
    let mut shortest = solutions.shortest.iter().map(solution);
    let mut fields = shortest.next().unwrap_or_else(|| json!({"text": "", "paths": []}));
    fields["alternatives"] = shortest.collect();
    fields["all_alternatives"] = solutions.complete.into();
    fields
}
