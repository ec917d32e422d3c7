use crate::{Desk, assert_near, column, csv, last_column, numbers, scatter};

/// A sine obeys y[t] = 2 cos(ω) y[t-1] - y[t-2] exactly.
fn wave(t: i32) -> f64 {
    (0.3 * f64::from(t)).sin()
}

fn series(rows: i32, cell: impl Fn(i32) -> String) -> Desk {
    let lines: Vec<_> = (0..rows).map(|t| format!("{},{}\n", 1990 + t, cell(t))).collect();
    Desk::with("d.csv", format!("year,y\n{}", lines.concat()))
}

const FIT: &str = "fit d.csv --target y --lags 2,1 --model linear --save m.json";

#[test]
fn a_gap_shifts_no_lag_and_time_is_no_input() {
    let fit = series(60, |t| if t == 30 { "NA".into() } else { wave(t).to_string() }).json(FIT);
    assert_eq!(fit["inputs"], serde_json::json!(["y[t-1]", "y[t-2]"]));
    assert_eq!((&fit["rows"], &fit["skipped_rows"]), (&55.into(), &5.into()));
    assert!(fit["cv"]["rmse"].as_f64().unwrap() < 1e-12);
    assert_near(&fit["rules"][0]["slopes"][0], 2.0 * 0.3f64.cos(), 1e-12);
}

#[test]
fn predict_carries_the_past_across_batches_and_forecasts_one_step() {
    let desk = series(100_001, |t| if t < 100_000 { wave(t).to_string() } else { String::new() });
    desk.ok(FIT);
    let csv = desk.ok("predict m.json d.csv").out;
    let answers = last_column(&csv, 0);
    assert_eq!((answers.len(), &answers[..3]), (100_002, &["predicted_y", "", ""][..]));
    for (t, answer) in (2..).zip(&answers[3..]) {
        assert!((answer.parse::<f64>().unwrap() - wave(t)).abs() < 1e-8, "at {t}");
    }
}

#[test]
fn the_held_out_error_owes_nothing_to_the_future() {
    // Only a fold that had seen the later rows could know that the series starts to alternate.
    let cell = |t| if t < 50 { wave(t) } else { f64::from(t % 2) }.to_string();
    let fit = series(60, cell).json(FIT);
    assert_eq!(fit["cv"]["rows"], 49);
    let one_step = |t| {
        2.0 * 0.3f64.cos() * cell(t - 1).parse::<f64>().unwrap()
            - cell(t - 2).parse::<f64>().unwrap()
    };
    let squares: f64 = (50..60).map(|t| (one_step(t) - f64::from(t % 2)).powi(2)).sum();
    assert_near(&fit["cv"]["rmse"], (squares / 49.0).sqrt(), 1e-9);
}

#[test]
fn other_columns_are_lagged_too_and_at_lag_0_alone() {
    let row = |t| format!("{},{}\n", wave(t * t), 3.0 * wave((t - 1) * (t - 1)));
    let desk = Desk::with("d.csv", format!("u,y\n{}", (0..40).map(row).collect::<String>()));
    let fit = desk.json("fit d.csv --target y --lags 0,1 --model linear");
    assert_eq!(fit["inputs"], serde_json::json!(["y[t-1]", "u", "u[t-1]"]));
    assert_near(&fit["rules"][0]["slopes"][2], 3.0, 1e-12);
}

#[test]
fn an_empty_line_within_a_series_is_not_guessed_at() {
    let desk = Desk::with("d.csv", "y\n1\n4\n\n2\n8\n5\n7\n1\n4\n2\n\n");
    desk.refuses("fit d.csv --target y --lags 1", 1, "line 4 is empty");
    desk.refuses("fit d.csv --target y --lags 9 --skip-lines 4", 1, "leaves none of the 9 rows");
    assert_eq!(desk.json("fit d.csv --target y --lags 1 --skip-lines 4")["rows"], 8);
}

#[test]
fn a_column_of_dates_shows_the_order_of_the_rows() {
    let table = |months: &mut dyn Iterator<Item = i32>| {
        let row = |t: i32| format!("{}-{:02}-01,{}\n", 2010 + t / 12, 1 + t % 12, wave(t));
        Desk::with("d.csv", format!("when,y\n{}", months.map(row).collect::<Vec<_>>().concat()))
    };
    assert!(!table(&mut (0..40)).ok(FIT).err.contains("even steps"));
    assert!(table(&mut (0..20).chain(22..40)).ok(FIT).err.contains("even steps, first at line 22"));
    table(&mut (0..40).rev()).refuses(FIT, 1, "`when` shows that the newest row is first");
}

#[test]
fn blank_rows_at_the_end_are_forecast_one_after_another_but_a_gap_is_not() {
    // Both stretches of blank rows are long enough to span batches.
    let is_blank = |t| (20_000..120_000).contains(&t) || t >= 140_000;
    let desk = series(240_000, |t| if is_blank(t) { String::new() } else { wave(t).to_string() });
    desk.ok(FIT);
    for (t, answer) in
        (0..).zip(numbers(&desk.ok("predict m.json d.csv").out, "predicted_y")).skip(2)
    {
        assert_eq!(answer.is_nan(), (20_001..120_002).contains(&t), "at {t}");
        assert!(answer.is_nan() || (answer - wave(t)).abs() < 1e-6, "at {t}");
    }
}

#[test]
fn a_plant_is_simulated_from_its_logged_inputs_with_lags_of_their_own() {
    let mut y = vec![0.0; 4];
    (4..80).for_each(|t| y.push(0.7 * y[t - 1] + 2.0 * scatter(t - 4, 0)));
    let cell = |value: f64, is_known: bool| if is_known { value.to_string() } else { "NA".into() };
    let desk = Desk::with(
        "d.csv",
        csv("u,idle,y", 80, |t| {
            format!("{},{},{}", cell(scatter(t, 0), t != 70), scatter(t, 1), cell(y[t], t < 50))
        }),
    );
    let fit = desk.json("fit d.csv --target y --lags y=1 --lags u=4 --save m.json");
    assert_eq!(fit["inputs"], serde_json::json!(["y[t-1]", "u[t-4]"]));
    let answers = numbers(&desk.ok("predict m.json d.csv").out, "predicted_y");
    assert!((50..74).all(|t| (answers[t] - y[t]).abs() < 1e-4));
    assert!(answers[74..].iter().all(|answer| answer.is_nan()), "a missing input is never guessed");
}

#[test]
fn a_random_walk_is_forecast_no_worse_than_naively_with_bounds_that_widen() {
    let mut y = vec![100.0];
    (1..300).for_each(|t| y.push(y[t - 1] + scatter(t, 0) - 0.5));
    let desk = Desk::with("d.csv", csv("y", 320, |t| y.get(t).map_or("NA".into(), f64::to_string)));
    let cv = &desk.json("fit d.csv --target y --lags 1,2,3,4 --save m.json")["cv"];
    let errors = y[y.len() - 1 - cv["rows"].as_u64().unwrap() as usize..]
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).powi(2));
    let naive = (errors.sum::<f64>() / cv["rows"].as_f64().unwrap()).sqrt();
    assert_near(&cv["naive"]["rmse"], naive, 1e-12);
    assert!(cv["rmse"].as_f64().unwrap() < 1.02 * naive, "{cv}");

    let answers = desk.ok("predict m.json d.csv --interval 0.9").out;
    let width = |row: usize| numbers(&answers, "upper_y")[row] - numbers(&answers, "lower_y")[row];
    assert!(
        (2.5..7.0).contains(&(width(315) / width(300))),
        "sixteen steps are about four times as wide"
    );
}

#[test]
fn a_series_of_classes_is_continued_too() {
    let class = |t: usize| ["sun", "cloud", "rain"][t % 3];
    let desk = Desk::with("d.csv", csv("y", 66, |t| if t < 60 { class(t) } else { "NA" }.into()));
    desk.ok("fit d.csv --target y --lags 1 --save m.json");
    assert_eq!(
        column(&desk.ok("predict m.json d.csv").out, "predicted_y")[60..],
        (60..66).map(class).collect::<Vec<_>>()
    );
}
