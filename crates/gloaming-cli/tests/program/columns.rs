//! Which columns become inputs.

use crate::{Desk, csv, scatter};

fn inputs(desk: &Desk, options: &str) -> Vec<String> {
    serde_json::from_value(desk.json(&format!("fit d.csv --target y{options}"))["inputs"].clone())
        .unwrap()
}

#[test]
fn text_is_an_input_unless_it_would_leak_or_cannot_recur() {
    let row = |row: usize| {
        let y = 10.0 * scatter(row, 0);
        let band = ["low", "middle", "high"][(y / 3.4) as usize];
        format!(
            "{},n{row},2024-03-{:02},p{},{band},{y}",
            ["F", "M"][row % 2],
            1 + row % 9,
            row % 20
        )
    };
    let desk = Desk::with("d.csv", csv("sex,name,when,patient,band,y", 120, row));
    assert_eq!(inputs(&desk, ""), ["sex"]);
    let notices = desk.ok("fit d.csv --target y").err;
    for notice in [
        "`name` holds mostly unique",
        "`when` holds dates",
        "`patient` names rows or individuals",
        "`band` restates the target",
    ] {
        assert!(notices.contains(notice), "{notices}");
    }
    assert_eq!(inputs(&desk, " --inputs band,when"), ["band", "when"]);
}

#[test]
fn a_strong_effect_is_no_restatement_but_a_code_for_the_class_is() {
    let row = |row: usize| {
        format!(
            "{},{},{}",
            ["a", "b"][row % 2],
            scatter(row, 0),
            5.0 * (row % 2) as f64 + scatter(row, 1)
        )
    };
    assert_eq!(inputs(&Desk::with("d.csv", csv("kind,x,y", 60, row)), ""), ["kind", "x"]);
    let row = |row: usize| {
        format!("{},{},{}", ["W", "T"][row % 2], scatter(row, 0), ["wren", "thrush"][row % 2])
    };
    assert_eq!(inputs(&Desk::with("d.csv", csv("code,x,y", 60, row)), ""), ["x"]);
}

#[test]
fn our_own_answers_are_no_inputs() {
    let desk = Desk::new();
    desk.ok("fit @iris.csv --target species --save m.json");
    desk.ok("predict m.json @iris.csv --explain --output d.csv");
    assert_eq!(desk.json("fit d.csv --target species")["inputs"].as_array().unwrap().len(), 4);
}

#[test]
fn a_measurement_is_never_taken_for_a_row_number() {
    for name in ["NO", "NO2", "price_index", "load", "voltage", "ID"] {
        let value = |row: usize| (row * 37 % 101) as f64 + if name == "ID" { 0.5 } else { 0.0 };
        let desk = Desk::with(
            "d.csv",
            csv(&format!("{name},x,y"), 30, |row| {
                format!("{},{},{}", value(row), scatter(row, 0), value(row) / 2.0)
            }),
        );
        assert_eq!(inputs(&desk, ""), [name, "x"]);
    }
    for name in ["X", "obs", "rank", "Fish no.", "sampleID"] {
        let desk = Desk::with(
            "d.csv",
            csv(&format!("{name},x,y"), 30, |row| {
                format!("{},{},{row}.5", row + 1, scatter(row, 0))
            }),
        );
        assert_eq!(inputs(&desk, ""), ["x"], "{name}");
    }
}

#[test]
fn a_count_of_rows_that_are_sorted_by_the_target_is_for_the_user_to_judge() {
    let table = |y: fn(usize) -> f64| {
        Desk::with(
            "d.csv",
            csv("pH,temp,y", 12, |row| format!("{},{},{}", row + 1, scatter(row, 0), y(row))),
        )
    };
    let sorted = table(|row| 2.0 * row as f64 + scatter(row, 1));
    sorted.refuses(
        "fit d.csv --target y",
        1,
        "give --inputs pH,temp; if it only numbers them, give --ignore pH",
    );
    assert_eq!(inputs(&sorted, " --inputs pH,temp"), ["pH", "temp"]);
    assert_eq!(inputs(&table(|row| scatter(row, 1)), ""), ["pH", "temp"]);
}

#[test]
fn a_column_that_nobody_named_comes_with_the_options_that_settle_it() {
    let row = |row: usize| {
        format!(
            "{},{},{}",
            if row == 7 { "rotary".into() } else { (4 + row % 3).to_string() },
            scatter(row, 0),
            scatter(row, 1)
        )
    };
    let desk = Desk::with("d.csv", csv("cylinders,x,y", 40, row));
    desk.refuses(
        "fit d.csv --target y",
        1,
        "give --levels cylinders; to leave it out, give --ignore cylinders",
    );
    assert_eq!(inputs(&desk, " --levels cylinders"), ["cylinders", "x"]);
}

#[test]
fn a_series_of_text_is_its_own_input_without_a_word() {
    let desk = Desk::with("d.csv", csv("y", 60, |row| ["sun", "cloud", "rain"][row % 3].into()));
    let fit = desk.json("fit d.csv --target y --lags 1");
    assert!(!fit["notices"].to_string().contains("not an input") && fit["cv"]["accuracy"] == 1.0);
}
