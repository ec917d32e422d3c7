mod source;

use std::fs;

use crate::{Desk, FIXTURES, last_column};

const ROOMS: &str = "Humidity,room\n10,12\n90,12\n,12\n10,40\n10,28\n";

fn fan() -> String {
    fs::read_to_string(format!("{FIXTURES}/fan.fis")).unwrap()
}

fn numbers(csv: &str, from_right: usize) -> Vec<Option<f64>> {
    let rounded = |cell: &&str| cell.parse().ok().map(|x: f64| (x * 1e6).round() / 1e6);
    last_column(csv, from_right)[1..].iter().map(rounded).collect()
}

#[test]
fn a_fis_file_answers_exactly_or_not_at_all() {
    let run = Desk::with("rooms.csv", ROOMS).ok("predict @fan.fis rooms.csv");
    assert_eq!(last_column(&run.out, 0)[0], "predicted_speed");
    // A right-angled triangle has its centroid a third of the way along.
    assert_eq!(numbers(&run.out, 0)[..4], [Some(15.0), None, None, Some(85.0)]);
    assert!(run.err.contains("no answer for 2 rows (lines 3, 4)"), "{}", run.err);
}

#[test]
fn matlab_s_answers_come_from_101_points_or_the_middle() {
    let csv = Desk::with("rooms.csv", ROOMS).ok("predict @fan.fis rooms.csv --matlab").out;
    // Σ x (45 - x) / Σ (45 - x) over the whole numbers to 45 is 44 / 3.
    assert_eq!(numbers(&csv, 0)[..4], [Some(14.666_667), Some(50.0), None, Some(85.333_333)]);
}

#[test]
fn an_explanation_names_the_rules_and_their_shares() {
    let csv = Desk::with("rooms.csv", ROOMS).ok("predict @fan.fis rooms.csv --explain").out;
    // At 28, the room is a third warm and a quarter hot, which leaves areas of 13.9 and 8.3 to their rules.
    let expected =
        ["rules_speed", "rule 1 (100%)", "", "", "rule 4 (100%)", "\"rule 2 (63%); rule 4 (37%)\""];
    assert_eq!(last_column(&csv, 0), expected);
}

#[test]
fn show_prints_the_rules_and_where_none_fires() {
    let desk = Desk::new();
    let text = desk.ok("show @fan.fis --report fan.html").out;
    assert!(
        text.contains("3. if room is warm and humidity is damp then speed is fast with 0.5"),
        "{text}"
    );
    assert!(text.contains("room is from 10 to 18 and humidity is from 70 to 100"), "{text}");
    assert_eq!(
        desk.read("fan.html").matches("<figure").count(),
        4,
        "a surface, and three variables"
    );
    let gaps = serde_json::json!([{"output": "speed", "bounds": [[10.0, 18.0], [70.0, 100.0]]}]);
    assert_eq!(desk.json("show @fan.fis")["gaps"], gaps);
}

#[test]
fn show_checks_the_design_and_tabulates_two_inputs() {
    let desk = Desk::with("m.fis", fan().replace("2 2, 3 (0.5)", "1 1, 3 (1)"));
    let text = desk.ok("show m.fis").out;
    assert!(text.contains("1. rules 1 and 3 contradict each other"), "{text}");
    let cells = |start: &str| {
        text.lines()
            .find(|line| line.trim().starts_with(start))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (cells("cool"), cells("hot")),
        (vec!["cool", "slow,", "fast"], vec!["hot", "fast", "fast"])
    );
    let findings = &desk.json("show m.fis")["findings"];
    assert_eq!(
        (&findings[0]["kind"], &findings[0]["rules"]),
        (&"contradiction".into(), &serde_json::json!([1, 3]))
    );
    assert_eq!((&findings[1]["input"], &findings[1]["term"]), (&"humidity".into(), &"damp".into()));
}

#[test]
fn formats_are_told_apart_by_content_in_any_encoding() {
    for name in ["heater.fll", "kiln.fcl"] {
        let text = fs::read_to_string(format!("{FIXTURES}/controllers/{name}"))
            .unwrap()
            .replace("low", "löw");
        let clean = Desk::with("m.json", &text).ok("show m.json").out;
        let utf_16 =
            "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
        let windows = text.replace('\n', "\r\n").chars().map(|character| character as u8).collect();
        for bytes in [utf_16.collect::<Vec<_>>(), windows] {
            assert_eq!(Desk::with("m.txt", bytes).ok("show m.txt").out, clean, "{name}");
        }
    }
}

#[test]
fn rows_that_get_a_default_are_counted() {
    let run = Desk::with("rooms.csv", ROOMS).ok("predict @fan.fis rooms.csv --matlab");
    assert!(run.err.contains("no rule fires for 1 row"), "{}", run.err);
}

#[test]
fn names_stay_text_in_a_page() {
    let desk = Desk::with("m.fis", fan().replace("'speed'", "'<s>'").replace("'cool'", "'<s>'"));
    desk.ok("show m.fis --report m.html");
    assert!(!desk.read("m.html").contains("<s>") && desk.read("m.html").contains("&lt;s&gt;"));
}

#[test]
fn converting_both_ways_changes_nothing() {
    let desk = Desk::new();
    desk.ok("convert @fan.fis fan.json");
    desk.ok("convert fan.json fan.FIS");
    assert_eq!(desk.read("fan.FIS"), fan());
}

#[test]
fn learned_rules_predict_the_same_from_a_fis_file() {
    for learner in ["tsk --max-rules 2", "mamdani", "linear"] {
        let desk = Desk::new();
        desk.ok(&format!(
            "fit @iris.csv --target petal_width --ignore species --model {learner} --cv 2 --save m.json"
        ));
        desk.ok("convert m.json m.fis");
        let [saved, exported] =
            ["m.json", "m.fis"].map(|m| desk.ok(&format!("predict {m} @iris.csv")).out);
        assert_eq!(numbers(&saved, 0), numbers(&exported, 0), "{learner}");
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_the_reason() {
    let desk = Desk::with("short.fis", fan().replace("NumRules=4", "NumRules=31"));
    for (line, status, reason) in [
        ("show short.fis", 1, "short.fis: line 7: the file declares 31 rules but holds 4"),
        ("convert @fan.fis fan.txt", 2, "must end in one of .json, .fis, .fll, .c, .sql"),
        ("convert short.fis short.fis", 2, "reads or writes it already"),
        ("convert @models/v1_fcm.json m.fis", 1, "not a system of rules"),
        ("convert @models/v1_tsk.json m.fis", 1, "a column of text, such as `sex`"),
        ("convert @models/v1_type_2.json m.c", 1, "a type-2 set"),
        ("convert @controllers/heater.fll m.fis", 1, "cannot hold"),
        ("convert @fan.fis m.sql", 1, "but a scorecard"),
        ("show @rooms.tsv", 1, "`Engine:` as in .fll"),
        ("convert @models/v1_type_2.json m.fis", 1, "a type-2 set"),
        ("predict @models/v1_type_2.json @iris.csv --matlab", 1, "type-1 systems only"),
        ("predict @models/v1_fcm.json @iris.csv --explain", 1, "not a system of rules"),
        ("predict @fan.fis @iris.csv --interval 0.9", 1, "no intervals"),
    ] {
        desk.refuses(line, status, reason);
    }
}
