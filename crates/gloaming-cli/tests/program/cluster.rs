use gloaming::cluster::Method;

use crate::{Desk, assert_near};

/// Two noisy lines, with a degree and a label that one row each lacks.
fn two_lines() -> Desk {
    let row = |i: i32| {
        let (x, noise) = (f64::from(i) / 20.0, 0.1 * f64::from(i * i).sin());
        let (y, label) = if i % 2 == 0 { (2.0 * x + 20.0, "up") } else { (-x, "down") };
        let degree = if i == 5 { String::new() } else { (f64::from(i % 5) / 4.0).to_string() };
        format!("{},{degree},{x},{}\n", y + noise, if i == 8 { "" } else { label })
    };
    Desk::with("d.csv", format!("y,degree,x,kind\n{}", (0..100).map(row).collect::<String>()))
}

#[test]
fn iris_prints_for_a_person() {
    let out = Desk::new().ok("cluster @iris.csv --clusters 3 --scale none --labels species").out;
    insta::assert_snapshot!(out);
}

#[test]
fn iris_has_its_published_indices() {
    let result = Desk::new().json("cluster @iris.csv --clusters 3 --scale none --labels species");
    assert_near(&result["validity"]["xie_beni"], 0.1369, 5e-5);
    assert_near(&result["validity"]["partition_coefficient"], 0.7834, 5e-5);
    assert_near(&result["agreement"]["accuracy"], 134.0 / 150.0, 1e-12);
}

#[test]
fn the_defaults_find_wines_cultivars_without_seeing_them() {
    let result = Desk::new().json("cluster @wine.csv --labels target");
    assert_eq!(result["columns"].as_array().unwrap().len(), 13);
    assert_eq!(
        (&result["search"]["clear"], result["sizes"].as_array().unwrap().len()),
        (&true.into(), 3)
    );
    assert_near(&result["agreement"]["adjusted_rand"], 0.9, 0.01);
}

#[test]
fn noise_is_called_unclear() {
    let run = Desk::new().ok("cluster @synthetic/friedman.csv --inputs x1,x2 --clusters 2..6");
    assert!(run.out.starts_with("No clear clusters in 1,000 rows"));
    assert!(run.err.contains("no clear clusters were found"));
}

#[test]
fn every_method_saves_what_it_outputs_and_draws_a_page() {
    let desk = two_lines();
    for &method in Method::ALL {
        let options = match method {
            Method::Subtractive | Method::Mountain => "--inputs x,y",
            Method::ContextFcm => "--clusters 2 --context degree",
            _ => "--clusters 2 --inputs x,y",
        };
        let files = "--output o.csv --save m.json --report p.html";
        let result =
            desk.json(&format!("cluster d.csv --method {method} {options} --labels kind {files}"));
        let (csv, page) = (desk.read("o.csv"), desk.read("p.html"));
        assert_eq!(csv, desk.ok("predict m.json d.csv").out);
        assert!(csv.starts_with("y,degree,x,kind,cluster,membership_1,membership_2"));
        assert_eq!(csv.contains("lower_membership_2,upper_membership_1"), method.has_bounds());
        assert_eq!(csv.contains("typicality_2,typicality\n"), method.is_possibilistic());
        assert!(page.contains("<svg") && !page.contains("NaN"), "{method}");
        for (key, value) in desk.json("show m.json").as_object().unwrap() {
            assert!(key == "notices" || &result[key] == value, "{method}: {key}");
        }
    }
}

#[test]
fn lines_come_in_the_datas_units_and_rows_keep_their_labels() {
    let result = two_lines().json("cluster d.csv --method it2-fcrm --target y --labels kind");
    let mut lines = result["lines"].as_array().unwrap().clone();
    lines.sort_by_key(|line| line["intercept"].as_f64() > Some(10.0));
    assert_eq!(
        (&result["columns"][1], &result["skipped_rows"], lines.len()),
        (&"x".into(), &1.into(), 2)
    );
    for (line, [intercept, slope]) in lines.iter().zip([[0.0, -1.0], [20.0, 2.0]]) {
        assert_near(&line["intercept"], intercept, 0.1);
        assert_near(&line["slopes"][1], slope, 0.03);
    }
    assert_eq!(result["agreement"]["accuracy"], 1.0);
}

#[test]
fn an_outlier_is_named_by_its_line() {
    let desk = Desk::with("d.csv", "x\n1\n2\nNA\n3\n21\n22\n12\n23\n");
    let result = desk.json("cluster d.csv --clusters 2 --method pfcm");
    assert_eq!(result["least_typical"][0]["line"], 8);
}

#[test]
fn the_estimator_reports_its_interval_and_histograms() {
    let desk = Desk::new();
    let result = desk.json(
        "cluster @wine.csv --ignore target --clusters 3 --fuzzifier histogram --report p.html",
    );
    // From an independent implementation in NumPy.
    assert_near(&result["fuzzifier"][0], 1.678, 2e-3);
    assert_near(&result["fuzzifier"][1], 1.818, 2e-3);
    assert!(desk.read("p.html").contains("<h2>Histograms</h2>"));
}

#[test]
fn a_page_stays_small_however_many_rows_there_are() {
    let row = |i: i32| format!("{},{},{},{},{}\n", i % 2, i % 7, i % 11, i % 13, i % 17);
    let desk = Desk::with(
        "d.csv",
        format!("a,b,c,d,e\n{}", (0..50_000).map(row).collect::<Vec<_>>().concat()),
    );
    desk.ok("cluster d.csv --clusters 2 --max-iter 3 --report p.html");
    assert!(desk.read("p.html").len() < 1_500_000);
}

#[test]
fn bad_settings_are_refused() {
    let desk = Desk::with("d.csv", "x,f\n1,0\n2,1\n2,1\n3,7\n");
    for (options, status, message) in [
        ("--clusters 14", 1, "the data has 3"),
        ("--clusters 5..3", 2, "--clusters must be a rising range"),
        ("--fuzzifier 1", 2, "above 1"),
        ("--fuzzifier NaN", 2, "must be a number"),
        ("--fuzzifier 3..2", 2, "must ascend"),
        ("--method fcm --fuzzifier 1.5..2", 2, "it2-fcm can"),
        (
            "--method gk --fuzzifier histogram",
            2,
            "--fuzzifier must be a number, since only it2-fcm",
        ),
        ("--radius 0.3", 2, "--radius does not apply to fcm"),
        ("--method mountain --clusters 2", 2, "--clusters does not apply"),
        ("--target x", 2, "--target does not apply"),
        ("--method context-fcm", 2, "context-fcm needs --context"),
        ("--context f", 1, "line 5, column `f`: a membership must be from 0 to 1"),
        ("--inputs x,f --labels f", 1, "both an input and the labels"),
    ] {
        desk.refuses(&format!("cluster d.csv {options}"), status, message);
    }
}

#[test]
fn weights_are_never_an_input_and_count_as_repeated_rows() {
    let desk = Desk::with("d.csv", "x,n\n1,3\n2,1\n8,1\n9,2\n50,0\n4,\n");
    desk.write("repeated.csv", "x\n1\n1\n1\n2\n8\n9\n9\n");
    let weighted = desk.json("cluster d.csv --clusters 2 --weights n");
    let repeated = desk.json("cluster repeated.csv --clusters 2");
    assert_eq!(
        (&weighted["columns"], &weighted["skipped_rows"]),
        (&repeated["columns"], &1.into())
    );
    for cluster in 0..2 {
        assert_near(
            &weighted["centers"][cluster][0],
            repeated["centers"][cluster][0].as_f64().unwrap(),
            1e-5,
        );
    }
    desk.refuses("cluster d.csv --inputs x,n --weights n", 1, "both an input and the weights");
    desk.write("negative.csv", "x,n\n1,3\n2,-1\n8,1\n");
    desk.refuses("cluster negative.csv --weights n", 2, "line 3, column `n` is -1");
}

#[test]
fn the_headline_doubts_noise_whoever_chose_the_number() {
    let desk = Desk::new();
    let run = desk
        .ok("cluster @synthetic/friedman.csv --inputs x1,x2,x3,x4,x5 --clusters 16 --save m.json");
    assert!(run.out.starts_with("No clear clusters in 1,000 rows"), "{}", run.out);
    assert!(desk.ok("show m.json").out.starts_with("No clear clusters"));
    let iris = desk.json("cluster @iris.csv --clusters 3");
    assert_eq!(
        iris["separation"],
        serde_json::json!({"clear": false, "touching": [[2, 3]], "clear_count": 2})
    );
}

#[test]
fn a_far_row_is_named_and_costs_no_group() {
    let row = |i: i32| {
        format!(
            "{},{},{}\n",
            f64::from(i % 3 * 9) + f64::from(i).sin(),
            f64::from(i % 3 % 2 * 9) + f64::from(i * i).cos(),
            i % 3
        )
    };
    let desk =
        Desk::with("d.csv", format!("x,y,g\n900,900,\n{}", (0..150).map(row).collect::<String>()));
    for method in ["fcm", "pfcm", "kpfcm", "mkpfcm"] {
        let found = desk.json(&format!("cluster d.csv --clusters 3 --labels g --method {method}"));
        assert_eq!(
            (&found["agreement"]["adjusted_rand"], &found["far_rows"][0]["line"]),
            (&1.0.into(), &2.into())
        );
    }
    let kept = desk.json("cluster d.csv --clusters 3 --labels g --keep-outliers");
    assert!(kept["agreement"]["adjusted_rand"].as_f64() < Some(0.6));
}
