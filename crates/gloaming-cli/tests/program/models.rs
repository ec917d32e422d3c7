use std::collections::HashMap;
use std::fs;

use gloaming::{Model, PredictSettings, Predictor, Table};
use gloaming_report::Report;
use proptest::prelude::*;
use serde_json::Value;

use crate::{Desk, FIXTURES};

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("{FIXTURES}/{name}")).unwrap()
}

/// Each saved model's name, the table that it is applied to, and the last line of its answers when it
/// was saved.
fn saved() -> Vec<[String; 3]> {
    let lines = files("tsv").into_iter().map(|index| fixture(&format!("models/{index}")));
    let lines = lines.collect::<String>();
    lines
        .lines()
        .map(|line| line.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap())
        .collect()
}

fn files(extension: &str) -> Vec<String> {
    let folder = fs::read_dir(format!("{FIXTURES}/models")).unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.ends_with(extension)).collect();
    names.sort();
    names
}

/// Every number, text and truth in a value, with how often it stands there.
fn count_leaves(value: &Value, counts: &mut HashMap<String, usize>) {
    match value {
        Value::Array(all) => all.iter().for_each(|item| count_leaves(item, counts)),
        Value::Object(all) => all.values().for_each(|item| count_leaves(item, counts)),
        Value::Null => {}
        leaf => *counts.entry(leaf.to_string()).or_default() += 1,
    }
}

/// A migration may move what an older file holds, but loses none of it.
fn assert_opens_whole(name: &str) {
    let text = fixture(&format!("models/{name}"));
    let saved_again = Model::from_json(&text).unwrap().to_json();
    let [old, new] = [&text, &saved_again].map(|json| serde_json::from_str::<Value>(json).unwrap());
    if old["gloaming_format"] == new["gloaming_format"] {
        assert_eq!(saved_again, text, "{name} opens whole");
    }
    let (mut then, mut now) = (HashMap::new(), HashMap::new());
    count_leaves(&old["model"], &mut then);
    count_leaves(&new["model"], &mut now);
    for (leaf, count) in then {
        assert!(now.get(&leaf) >= Some(&count), "{name} loses {leaf}");
    }
}

#[test]
fn models_saved_by_earlier_releases_still_answer() {
    assert_eq!(files("json").len(), saved().len());
    for [model, data, expected] in saved() {
        let csv = Desk::new().ok(&format!("predict @models/{model} @{data}")).out;
        for (now, then) in csv.trim_end().rsplit(',').zip(expected.rsplit(',')) {
            let is_same = match (now.parse::<f64>(), then.parse::<f64>()) {
                (Ok(now), Ok(then)) => (now - then).abs() <= 1e-9 * then.abs(),
                _ => now == then,
            };
            assert!(is_same, "{model}: {now}, and not {then}");
        }
        assert_opens_whole(&model);
    }
}

#[test]
fn a_damaged_or_newer_model_is_refused_with_the_reason() {
    let damages = [
        ("v1_tsk.json", "\"gloaming_format\": 1", "\"gloaming_format\": 99", "format 99"),
        ("v1_tsk.json", "\"width\": ", "\"width\": -", "width must be"),
        ("v1_tsk.json", "\"term\": 0", "\"term\": 40", "refers to term 40"),
        ("v1_tsk.json", "\"slopes\": [", "\"slopes\": [1,", "slopes"),
        ("v1_tsk.json", "\"shares\"", "\"sharse\"", "unknown field `sharse`"),
        ("v1_series.json", "\"steps\": 6", "\"steps\": 6000000000", "past the limit"),
        ("v1_fcm.json", "\"fuzzifier\": 2.0", "\"fuzzifier\": 1.0", "above 1"),
        ("v1_fcm.json", "\"sizes\": [", "\"sizes\": [1,", "cluster sizes"),
        ("v1_fcm.json", "{", "", "not a saved gloaming model"),
    ];
    for (model, old, new, reason) in damages {
        let text = fixture(&format!("models/{model}")).replacen(old, new, 1);
        Desk::with("m.json", text).refuses("show m.json", 1, reason);
    }
}

/// Walks down from `value` by each choice in turn, and edits what it reaches.
fn damage(value: &mut Value, path: &[usize], edit: usize) {
    let child = match (&mut *value, path) {
        (Value::Array(all), [at, ..]) if !all.is_empty() => {
            let at = at % all.len();
            all.get_mut(at)
        }
        (Value::Object(all), [at, ..]) if !all.is_empty() => {
            let at = at % all.len();
            all.values_mut().nth(at)
        }
        _ => None,
    };
    if let Some(child) = child {
        return damage(child, &path[1..], edit);
    }
    match (&mut *value, edit % 3) {
        (Value::Array(all), 0) => all.clear(),
        (Value::Array(all), 1) => _ = all.pop(),
        (Value::Array(all), _) => all.extend(all.last().cloned()),
        _ => {
            let edits = [
                "0",
                "1",
                "-1",
                "7",
                "1e308",
                "-1e308",
                "5e-324",
                "18446744073709551615",
                "null",
                "\"\"",
            ];
            *value = serde_json::from_str(edits[edit % edits.len()]).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1500))]
    #[test]
    fn an_edited_model_is_refused_or_works(
        [model, data, _] in prop::sample::select(saved()),
        edits in prop::collection::vec((prop::collection::vec(any::<usize>(), 2..12), any::<usize>()), 1..3),
    ) {
        let mut file: Value = serde_json::from_str(&fixture(&format!("models/{model}"))).unwrap();
        for (path, edit) in edits {
            damage(&mut file["model"], &path, edit);
        }
        let Ok(model) = Model::from_json(&file.to_string()) else { return Ok(()) };
        prop_assert_eq!(&Model::from_json(&model.to_json()).unwrap(), &model);
        prop_assert!(!model.text().is_empty() && !model.html().is_empty() && model.json().is_object());

        let table = Table::from_bytes(fixture(&data).lines().take(30).collect::<Vec<_>>().join("\n")).unwrap();
        for interval in [None, Some(0.8)] {
            let predictor = Predictor::new(&model, PredictSettings { interval, ..PredictSettings::default() });
            if let Ok(answers) = predictor.and_then(|mut predictor| predictor.answer(&table)) {
                prop_assert!(answers.numbers.iter().all(|column| column.values.len() == table.rows()));
            }
        }
    }
}
