//! What is printed, saved and exported of a scorecard is the model.

use std::collections::HashMap;

use serde_json::Value;

use crate::{Desk, column, csv, numbers, scatter};

const HEADER: &str = "hours,age,plan,region,amount,left,kind";
const REGIONS: [&str; 6] =
    ["north", "south, far", "east or west", "o'hara", "missing", "say \"x\""];

/// A row with gaps, and with levels that the training rows lack if it `is_new`.
fn row(row: usize, is_new: bool) -> String {
    let [hours, age, luck] = [0, 1, 2].map(|column| 100.0 * scatter(row, column));
    let (plan, region) = (usize::from(scatter(row, 3) < 0.3), (scatter(row, 4) * 6.0) as usize);
    let [lacks_hours, lacks_age, lacks_plan, lacks_region] =
        [5, 6, 7, 8].map(|column| scatter(row, column) < 0.1 && (is_new || column % 3 != 1));
    let signal = 0.3 * age + 40.0 * plan as f64 * ((hours - 40.0) / 20.0).clamp(0.0, 1.0)
        - 25.0 * f64::from(region < 3 || lacks_region)
        + 15.0 * f64::from(lacks_hours);
    let amount = (signal + 0.05 * luck).max(0.0);
    let cell = |text: String, is_missing: bool| if is_missing { String::new() } else { text };
    let region = if is_new && row.is_multiple_of(7) { "moon" } else { REGIONS[region] };
    [
        cell(hours.to_string(), lacks_hours),
        cell(age.to_string(), lacks_age),
        cell(
            if is_new && row.is_multiple_of(5) { "gold" } else { ["basic", "extra"][plan] }.into(),
            lacks_plan,
        ),
        cell(format!("\"{}\"", region.replace('"', "\"\"")), lacks_region),
        amount.to_string(),
        ["no", "yes"][usize::from(signal + 0.3 * luck > 25.0)].into(),
        ["a", "b", "c"][((signal + 0.2 * luck + 10.0) / 20.0).clamp(0.0, 2.0) as usize].into(),
    ]
    .join(",")
}

fn desk() -> Desk {
    let desk = Desk::with("d.csv", csv(HEADER, 1500, |number| row(number, false)));
    desk.write("new.csv", &csv(HEADER, 300, |number| row(2000 + number, true)));
    desk
}

fn fit(target: &str) -> String {
    format!("fit d.csv --target {target} --inputs hours,age,plan,region --save m.json")
}

/// Each new row's cells by name, without the empty ones.
fn cells(desk: &Desk) -> Vec<HashMap<&'static str, String>> {
    let columns =
        ["hours", "age", "plan", "region"].map(|name| (name, column(&desk.read("new.csv"), name)));
    (0..300)
        .map(|row| {
            columns
                .iter()
                .map(|(name, cells)| (*name, cells[row].clone()))
                .filter(|cell| !cell.1.is_empty())
                .collect()
        })
        .collect()
}

/// Holds each row's `totals` against the program's answers.
fn check(
    desk: &Desk,
    target: &str,
    has_floor: bool,
    totals: impl Fn(&HashMap<&str, String>) -> Vec<f64>,
) {
    let answers = desk.ok("predict m.json new.csv").out;
    let name = match target {
        "amount" => "predicted_amount",
        "left" => "probability_yes",
        _ => "probability_a",
    };
    for (cells, found) in cells(desk).iter().zip(numbers(&answers, name)) {
        let totals = totals(cells);
        let expected = match target {
            "amount" => totals[0].max(if has_floor { 0.0 } else { f64::MIN }),
            "left" => 1.0 / (1.0 + (-totals[0]).exp()),
            _ => totals[0].exp() / totals.iter().map(|total| total.exp()).sum::<f64>(),
        };
        assert!((found - expected).abs() < 1e-10, "{found}, and not {expected}, for {cells:?}");
    }
}

#[test]
fn the_json_alone_gives_every_answer() {
    let desk = desk();
    for target in ["amount", "left", "kind"] {
        let card = desk.json(&fit(target));
        assert!(
            card["rules"].as_array().unwrap().len() > 2
                && (target == "amount") == (card["floor"] == 0)
        );
        let number = |value: &Value| value.as_f64().unwrap();
        check(&desk, target, card["floor"] == 0, |cells| {
            let cell = |line: &Value| {
                let (input, has) =
                    (line["input"].as_str().unwrap(), |levels: &Vec<Value>, cell: &str| {
                        levels.contains(&cell.into())
                    });
                cells.get(input).filter(|cell| {
                    card["levels"][input].as_array().is_none_or(|levels| has(levels, cell))
                })
            };
            let degree = |when: &Value| match (
                cell(when),
                when["missing"].as_bool(),
                when["levels"].as_array(),
            ) {
                (cell, Some(is_missing), _) => f64::from(cell.is_none() == is_missing),
                (None, ..) => number(&when["if_missing"]),
                (Some(cell), _, Some(levels)) => f64::from(levels.contains(&cell.as_str().into())),
                (Some(cell), ..) => ((cell.parse::<f64>().unwrap() - number(&when["from"]))
                    / (number(&when["to"]) - number(&when["from"])))
                .clamp(0.0, 1.0),
            };
            let mut totals: Vec<f64> = card["base"].as_array().map_or_else(
                || vec![number(&card["base"])],
                |bases| bases.iter().map(number).collect(),
            );
            for line in
                card["slopes"].as_array().unwrap().iter().chain(card["rules"].as_array().unwrap())
            {
                let total = card["classes"]
                    .as_array()
                    .and_then(|classes| classes.iter().position(|class| *class == line["class"]));
                totals[total.unwrap_or(0)] += number(&line["points"])
                    * match line["conditions"].as_array() {
                        Some(conditions) => conditions.iter().map(degree).product(),
                        None => cell(line)
                            .map_or(number(&line["if_missing"]), |cell| cell.parse().unwrap()),
                    };
            }
            totals
        });
    }
}

/// Splits at a separator, but not within quotation marks.
fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let is_outside =
        |&(place, _): &(usize, &str)| text[..place].matches('"').count().is_multiple_of(2);
    let mut start = 0;
    let ends =
        text.match_indices(separator).filter(is_outside).map(|found| found.0).chain([text.len()]);
    ends.map(|end| &text[std::mem::replace(&mut start, end + separator.len())..end]).collect()
}

/// The levels of "a, b or c", where a gap is `None`.
fn listed(text: &str) -> Vec<Option<String>> {
    let level = |word: &str| match word.strip_prefix('"').and_then(|word| word.strip_suffix('"')) {
        Some(quoted) => Some(quoted.replace("\"\"", "\"")),
        None => (word != "missing").then(|| word.into()),
    };
    split(text, " or ").into_iter().flat_map(|part| split(part, ", ")).map(level).collect()
}

/// A cell as the section on gaps says to read it.
fn as_printed(text: &str, input: &str, cell: Option<&String>) -> Option<String> {
    let line = |start: String| {
        text.lines().find_map(|line| line.trim().strip_prefix(&start).map(String::from))
    };
    let is_known = |others: &str| {
        cell.is_some_and(|cell| {
            others
                .strip_prefix("any but ")
                .is_none_or(|known| listed(known).contains(&Some(cell.clone())))
        })
    };
    if let Some(others) = line(format!("{input} counts as missing if it is ")) {
        return cell.filter(|_| is_known(&others)).cloned();
    }
    let rest = line(format!("a missing {input}")).unwrap();
    let (others, stand_in) = rest.rsplit_once(" counts as ").unwrap();
    let others = others.trim_start_matches(", or ").trim_end_matches(',');
    cell.filter(|_| is_known(others)).cloned().or(listed(stand_in).remove(0))
}

#[test]
fn the_printed_text_alone_gives_every_answer() {
    let desk = desk();
    for target in ["amount", "left", "kind"] {
        let text = desk.ok(&fit(target)).out;
        check(
            &desk,
            target,
            text.replace('\n', " ").contains("A total below 0 gives the answer 0"),
            |cells| {
                let value = |input: &str| as_printed(&text, input, cells.get(input));
                let number = |input: &str| value(input).unwrap().parse::<f64>().unwrap();
                let degree = |condition: &str| {
                    let (input, words) = condition.split_once(" is ").unwrap();
                    if let Some((_, corners)) = words.split_once(" (from ") {
                        let corners: Vec<f64> = corners
                            .split([' ', ')'])
                            .filter_map(|word| word.parse().ok())
                            .collect();
                        return ((number(input) - corners[0]) / (corners[1] - corners[0]))
                            .clamp(0.0, 1.0);
                    }
                    let cell = if ["hours", "age"].contains(&input) {
                        cells.get(input).cloned()
                    } else {
                        value(input)
                    };
                    f64::from(
                        listed(words.trim_start_matches("not ")).contains(&cell)
                            != words.starts_with("not "),
                    )
                };
                let mut totals = Vec::new();
                for line in
                    text.split("\nCard\n").nth(1).unwrap().split("\n\n").next().unwrap().lines()
                {
                    let Some((points, rest)) =
                        line.find(['+', '-']).and_then(|sign| line[sign..].split_once(' '))
                    else {
                        continue;
                    };
                    let factor = match rest.split_once(' ') {
                        Some(("per", input)) => number(input),
                        Some((_, conditions)) => {
                            split(conditions, " and ").into_iter().map(degree).product()
                        }
                        None => {
                            totals.push(0.0);
                            1.0
                        }
                    };
                    *totals.last_mut().unwrap() += factor * points.parse::<f64>().unwrap();
                }
                totals
            },
        );
    }
}

#[test]
fn an_explanations_points_add_up_to_the_answer_even_at_the_floor() {
    let desk = desk();
    desk.ok(&fit("amount"));
    let answers = desk.ok("predict m.json new.csv --explain").out;
    for (explanation, answer) in
        column(&answers, "rules_amount").iter().zip(numbers(&answers, "predicted_amount"))
    {
        let points = explanation
            .split("; ")
            .map(|part| part.rsplit(' ').next().unwrap().parse::<f64>().unwrap());
        assert!((points.sum::<f64>() - answer).abs() < 1e-4, "{explanation}");
    }
    assert!(answers.contains("floor at zero +"));
    assert!(desk.json(&(fit("amount") + " --no-floor"))["floor"].is_null());
    assert!(
        numbers(&desk.ok("predict m.json new.csv").out, "predicted_amount")
            .iter()
            .any(|&answer| answer < 0.0)
    );
}

#[test]
fn a_rare_class_that_is_never_found_is_no_success() {
    let row = |row: usize| {
        format!(
            "{},{}",
            scatter(row, 0),
            ["no", "yes"][usize::from(scatter(row, 1) < 0.25 * scatter(row, 0).powi(3))]
        )
    };
    let desk = Desk::with("d.csv", csv("x,fraud", 2000, row));
    let run = desk.ok("fit d.csv --target fraud --save m.json");
    assert!(
        run.err.contains("finds none of the") && run.err.contains("give --threshold 0.0"),
        "{}",
        run.err
    );
    let recall = |options: &str| {
        desk.json(&format!("fit d.csv --target fraud{options}"))["cv"]["recall"][1]
            .as_f64()
            .unwrap()
    };
    assert!(recall("") == 0.0 && recall(" --threshold 0.06") > 0.6);

    let answers = desk.ok("predict m.json d.csv --threshold 0.1").out;
    for (class, probability) in
        column(&answers, "predicted_fraud").iter().zip(numbers(&answers, "probability_yes"))
    {
        assert_eq!(class == "yes", probability >= 0.1);
    }
    desk.refuses(
        "fit @iris.csv --target species --threshold 0.3",
        2,
        "--threshold does not apply to any but two classes",
    );
}

#[test]
fn a_card_of_numbers_answers_the_same_from_a_fis_file() {
    let desk = Desk::new();
    desk.ok("fit @auto_mpg.csv --target mpg --save m.json");
    desk.ok("convert m.json m.fis");
    let [saved, converted] = ["json", "fis"].map(|format| {
        numbers(&desk.ok(&format!("predict m.{format} @auto_mpg.csv")).out, "predicted_mpg")
    });
    assert!(
        saved.iter().zip(converted).all(|(saved, converted)| (saved - converted).abs() < 1e-10)
    );
    desk.ok("fit @iris.csv --target species --save m.json");
    desk.refuses("convert m.json m.fis", 1, "gives probabilities");
}

#[test]
fn a_column_that_the_card_does_not_use_may_be_absent() {
    let desk = Desk::with(
        "d.csv",
        csv("x,idle,y", 50, |row| {
            format!("{},{},{}", scatter(row, 0), scatter(row, 1), 3.0 * scatter(row, 0))
        }),
    );
    desk.ok("fit d.csv --target y --save m.json");
    desk.write("new.csv", "x\n0.5\n");
    assert_eq!(desk.ok("predict m.json new.csv").out, "x,predicted_y,missing_inputs\n0.5,1.5,\n");
}
