use serde_json::{Value, json};

use crate::{Desk, assert_near};

/// Small enough to work by hand.
const TOWNS: &str = "town,road,rail,growth\n\
    Ash,0.9,0.8,0.9\nBay,0.8,0.3,0.7\nCove,0.2,0.6,0.1\nDale,0.7,0.9,0.8\nElm,NA,0.2,0.3\n";

fn each(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn memberships_give_the_table_that_is_worked_by_hand() {
    let found = Desk::with("t.csv", TOWNS).json("causal t.csv --outcome growth --memberships");
    let table = &found["truth_table"];
    assert_eq!((&found["rows"], &found["skipped_rows"]), (&json!(4), &json!(1)));
    assert_eq!(each(table, "combination"), json!(["01", "10", "11"]));
    assert_eq!(each(table, "names"), json!([["Cove"], ["Bay"], ["Ash", "Dale"]]));
    // Not road and rail: X = 0.1, 0.2, 0.6, 0.3.
    assert_near(&table[0]["consistency"], 0.7 / 1.2, 1e-12);
    assert_near(&table[0]["coverage"], 0.7 / 2.5, 1e-12);
    assert_near(&table[0]["pri"], 0.1 / 0.6, 1e-12);
    assert_eq!(found["solutions"]["complex"]["text"], "road");
    assert_near(&found["solutions"]["complex"]["consistency"], 2.4 / 2.6, 1e-12);
}

#[test]
fn the_thresholds_and_the_negation_are_obeyed() {
    let desk = Desk::with("t.csv", TOWNS);
    let solution = |options: &str| {
        let found = desk.json(&format!("causal t.csv --outcome growth --memberships {options}"));
        each(&found["solutions"]["complex"]["paths"], "combination")
    };
    assert_eq!(solution("--frequency 2"), json!(["11"]));
    assert_eq!(solution("--frequency 50%"), json!(["11"]));
    assert_eq!(solution("--frequency 0.6"), json!(["1-"]));
    assert_eq!(solution("--consistency 0.5"), json!(["1-", "-1"]));
    assert_eq!(solution("--consistency 0.5 --pri 0.5"), json!(["1-"]));
    assert_eq!(solution("--consistency 1"), json!([]));
    assert_eq!(solution("--negate"), json!(["01"]));
}

#[test]
fn anchors_and_terms_find_the_same_plain_cause() {
    let rows = (0..40).map(|i| {
        let (dose, age) = (f64::from(i % 2 * 90 + i % 7), 20 + i / 2 % 2 * 50 + i % 5);
        format!("{dose},{age},{}\n", if dose > 50.0 { "no" } else { "yes" })
    });
    let desk = Desk::with("t.csv", format!("dose,age,ill\n{}", rows.collect::<String>()));
    for options in ["--terms 2", "--plain-fcm", "--anchors DOSE=5,50,90 --anchors age=70,45,20"] {
        let found = desk.json(&format!("causal t.csv --outcome ill {options}"));
        assert_eq!(found["outcome"]["present"], "ill is yes");
        assert_eq!(found["solutions"]["parsimonious"]["text"], "dose is low", "{options}");
    }
}

#[test]
fn each_of_three_terms_is_a_condition() {
    let desk = Desk::with("t.csv", "x,y\n0,1\n1,1\n10,9\n11,9\n20,1\n21,1\n");
    let found = desk.json("causal t.csv --outcome y --terms 3");
    assert_eq!(each(&found["truth_table"], "combination"), json!(["001", "010", "100"]));
    assert_eq!(found["solutions"]["complex"]["text"], "x is medium");
}

#[test]
fn ties_and_rival_solutions_are_told() {
    let desk = Desk::with("t.csv", "a,b,y\n1,1,1\n0,0,0\n0.5,0,0\n");
    let run = desk.ok("causal t.csv --outcome y --memberships");
    assert!(run.err.contains("in 1 row (line 4) a condition is exactly 0.5"), "{}", run.err);
    assert!(run.out.contains("in place of path 1: a"), "{}", run.out);
    assert!(desk.ok("causal t.csv --outcome y").err.contains("was calibrated again"));
}

#[test]
fn a_refused_summary_leaves_the_truth_table() {
    let line = |cell: &dyn Fn(usize) -> String| (0..71).map(cell).collect::<Vec<_>>().join(",");
    let rows = [line(&|j| format!("c{j}")), line(&|_| "1".into()), line(&|_| "0".into())];
    let found = Desk::with("t.csv", rows.join("\n")).json("causal t.csv --outcome c0");
    assert_eq!(each(&found["truth_table"], "consistency"), json!([0.0, 1.0]));
    assert_eq!(found["solutions"]["complex"], Value::Null);
    assert!(found["notices"][0].as_str().unwrap().contains("at most 64 conditions"));
}

#[test]
fn bad_input_is_named() {
    let desk = Desk::with("t.csv", "a,b,k,y\n0.2,1,1,0\n0.7,3,1,1\n");
    let refusals = [
        ("--outcome y --memberships", 1, "line 3, column `b`: a membership must be from 0 to 1"),
        ("--outcome k", 1, "the outcome `k` never varies"),
        ("--outcome y --frequency 9", 1, "no combination has 9 cases"),
        ("--outcome y --ignore b --anchors b=1,2,3", 1, "`b` cannot be both anchored and left out"),
        ("--outcome y --anchors b=1,5,3", 2, "between the other two"),
        ("--outcome y --frequency 1.5", 2, "a whole number of cases"),
        ("--outcome y --memberships --terms 3", 2, "either --memberships or --terms"),
        (
            "--outcome y --expect c=present",
            2,
            "--expect names `c`, but the conditions are `a`, `b`",
        ),
        ("--outcome y --expect a=present,A=absent", 2, "names `a` twice"),
        ("--outcome y --expect a=high", 2, "`present` or `absent`"),
    ];
    for (options, status, message) in refusals {
        desk.refuses(&format!("causal t.csv {options}"), status, message);
    }
}

#[test]
fn a_case_at_one_half_belongs_to_no_row_but_counts_in_the_sums() {
    // Counted as absent, the second case would make 10 sufficient, and so `a` alone.
    let desk = Desk::with("t.csv", "a,b,y\n0.9,0.9,0.9\n0.9,0.5,0.9\n0.1,0.8,0.1\n0.2,0.1,0.1\n");
    let found = desk.json("causal t.csv --outcome y --memberships");
    assert_eq!(each(&found["truth_table"], "combination"), json!(["00", "01", "11"]));
    assert_eq!(each(&found["truth_table"], "cases"), json!([1, 1, 1]));
    assert_near(&found["truth_table"][2]["coverage"], 1.6 / 2.0, 1e-12);
    assert_eq!(found["solutions"]["complex"]["text"], "a and b");
    desk.write("all.csv", "a,y\n0.5,1\n0.5,0\n");
    desk.refuses("causal all.csv --outcome y --memberships", 1, "no condition at exactly 0.5");
}

#[test]
fn the_middle_of_a_scale_is_calibrated_off_one_half() {
    for (points, options) in
        [(3, "--terms 2"), (5, "--terms 2"), (3, "--plain-fcm"), (7, "--plain-fcm")]
    {
        let rows: Vec<_> = (0..4 * points).map(|i| format!("{0},{0}\n", 1 + i % points)).collect();
        let desk = Desk::with("t.csv", format!("x,y\n{}", rows.concat()));
        let found = desk.json(&format!("causal t.csv --outcome y {options} --output m.csv"));
        assert_eq!(each(&found["truth_table"], "cases"), json!([2 * points + 2, 2 * points - 2]));
        let middle = desk.read("m.csv").lines().nth(1 + points / 2).unwrap().to_owned();
        assert!(middle.split(',').all(|cell| cell.parse::<f64>().unwrap() < 0.45), "{middle}");
    }
}

#[test]
fn necessity_is_as_worked_by_hand() {
    let found = Desk::with("t.csv", TOWNS).json("causal t.csv --outcome growth --memberships");
    let all = &found["necessity"];
    assert_eq!(each(all, "condition"), json!(["road", "road", "rail", "rail"]));
    assert_eq!(each(all, "present"), json!([true, false, true, false]));
    // Σ X and Σ min(X, Y) of road, and of its complement; Σ Y is 2.5.
    for (index, [set, inside]) in [[2.6, 2.4], [1.4, 0.7]].into_iter().enumerate() {
        assert_near(&all[index]["consistency"], inside / 2.5, 1e-12);
        assert_near(&all[index]["coverage"], inside / set, 1e-12);
        assert_near(&all[index]["relevance"], (4.0 - set) / (4.0 - inside), 1e-12);
    }
}

#[test]
fn expectations_give_the_intermediate_solution_and_its_chart() {
    let desk = Desk::with("t.csv", "case,a,b,c,y\nAsh,1,1,0,1\nBay,0,1,0,0\nCove,0,0,0,0\n");
    let command = "causal t.csv --outcome y --memberships";
    let path = |expected: &str| {
        desk.json(&format!("{command} --expect {expected}"))["solutions"]["intermediate"]["paths"]
            [0]
        .clone()
    };
    assert_eq!(desk.json(command)["solutions"]["intermediate"], Value::Null);
    assert_eq!(path("a=absent")["text"], "a and b and not c");
    assert_eq!(path("b=absent,c=present")["text"], "a");
    let all_present = path("a=present,b=present,c=present");
    assert_eq!((&all_present["core"], &all_present["peripheral"]), (&json!(["a"]), &json!(["b"])));

    let out = desk.ok(&format!("{command} --expect b=present --report p.html")).out;
    let chart = out.split("Core and peripheral conditions").nth(1).unwrap().split_whitespace();
    assert_eq!(chart.take(8).collect::<Vec<_>>(), ["path", "1", "a", "⬤", "b", "•", "c", "×"]);
    assert!(desk.read("p.html").contains(">Ash</text>"));
}

#[test]
fn written_memberships_give_the_same_analysis_again() {
    let desk = Desk::with("t.csv", TOWNS);
    let first = desk
        .json("causal t.csv --outcome growth --anchors rail=0.2,0.7,0.9 --negate --output m.csv");
    let written = desk.read("m.csv");
    assert!(
        written.starts_with("town,road,rail,growth\nAsh,") && written.ends_with("Elm,,,\n"),
        "{written}"
    );
    let again = desk.json("causal m.csv --outcome growth --memberships --negate");
    assert_eq!(each(&again["truth_table"], "names"), each(&first["truth_table"], "names"));
    for index in 0..4 {
        let expected = first["necessity"][index]["consistency"].as_f64().unwrap();
        assert_near(&again["necessity"][index]["consistency"], expected, 1e-12);
    }
}
