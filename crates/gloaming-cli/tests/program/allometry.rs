use serde_json::json;

use crate::{Desk, assert_near, last_column};

const MAMMALS: &str = "allometry @mammals_brain_body.csv --x body_kg --y brain_g";

#[test]
fn mammals_print_for_a_person() {
    insta::assert_snapshot!(Desk::new().ok(&format!("{MAMMALS} --isometry 0.75")).out);
}

#[test]
fn every_method_saves_shows_predicts_and_reports() {
    for method in ["auto", "tama", "huxley", "pla --consequents heteroscedastic --sweep", "mpca"] {
        let desk = Desk::new();
        let fit = desk.json(&format!("{MAMMALS} --method {method} --save m.json --report p.html"));
        assert_eq!(fit["verdict"] == "untested", method != "auto");
        assert_eq!(desk.json("show m.json --report q.html")["phases"], fit["phases"]);
        assert!(!desk.read("p.html").contains("NaN") && !desk.read("q.html").contains("NaN"));

        let csv = desk.ok("predict m.json @mammals_brain_body.csv --interval 0.9").out;
        let numbers = |place| {
            last_column(&csv, place)[1..]
                .iter()
                .map(|cell| cell.parse().unwrap())
                .collect::<Vec<f64>>()
        };
        let (observed, lower, upper) = (numbers(3), numbers(1), numbers(0));
        let held = (0..62)
            .filter(|&row| lower[row] <= observed[row] && observed[row] <= upper[row])
            .count();
        assert!(held >= 52, "{method} holds {held}");
    }
}

#[test]
fn groups_are_compared_and_predict_apart() {
    let desk = Desk::with("new.csv", "CL,sex\n40,F\n40,M\n40,J\n");
    let fit =
        desk.json("allometry @leptograpsus_crabs.csv --x CL --y RW --group sex --save m.json");
    assert_eq!((&fit["groups"][0]["group"], &fit["groups"][1]["rows"]), (&"F".into(), &100.into()));
    assert!(fit["shared_exponent"]["p"].as_f64().unwrap() < 1e-6);

    let run = desk.ok("predict m.json new.csv");
    let answers = last_column(&run.out, 0);
    assert!(answers[1].parse::<f64>().unwrap() > 1.1 * answers[2].parse::<f64>().unwrap());
    assert!(answers[3].is_empty() && run.err.contains("sex is J"));
}

#[test]
fn bad_rows_are_named_by_their_line() {
    let desk = Desk::with("d.csv", "x,y,same\n1,2,5\nNA,1,5\n2,0,5\n3,4,5\n");
    desk.refuses("allometry d.csv --x x --y y", 1, "line 4, column `y`");
    desk.refuses("allometry d.csv --x same --y x", 1, "the same size");
}

#[test]
fn settings_that_do_not_go_together_are_refused_before_the_file_is_read() {
    let refusals = [
        ("--radius 0.5", "--radius does not apply to the method auto"),
        ("--method tama --keep-outliers", "--keep-outliers does not apply"),
        ("--morphs --group g", "either --morphs or --group"),
        ("--max-phases 0", "--max-phases must be at least 1"),
        ("--method line", "expected one of `auto`"),
        ("--logged 2", "expected 10, e or none"),
    ];
    for (options, message) in refusals {
        Desk::new().refuses(&format!("allometry absent.csv --x x --y y {options}"), 2, message);
    }
}

const TREES: &str =
    "allometry @synthetic/felled_trees.csv --x diameter_cm --y mass_kg --covariates height_m";

#[test]
fn a_mistyped_row_is_named_everywhere_and_can_be_kept() {
    let desk = Desk::new();
    let run = desk.ok(&format!("{TREES} --output rows.csv --save m.json --report p.html"));
    assert!(run.err.contains("line 18") && run.err.contains("--keep-outliers"), "{}", run.err);
    assert!(desk.read("p.html").contains(">line 18</text>"));
    assert_eq!(desk.json("show m.json")["outliers"][0]["line"], 18);

    let rows = desk.read("rows.csv");
    assert!(rows.starts_with(
        "diameter_cm,height_m,mass_kg,fitted_mass_kg,residual,condition,phase,set_aside\n"
    ));
    assert_eq!(last_column(&rows, 0).iter().position(|&why| why == "outlier"), Some(17));
    assert!((6.0..15.0).contains(&last_column(&rows, 2)[17].parse::<f64>().unwrap()));

    let kept = desk.json(&format!("{TREES} --keep-outliers"));
    assert_eq!((&kept["rows"], &kept["outliers"]), (&60.into(), &json!([])));
    let both_ways = &desk.json(TREES)["set_aside"]["exponent_with_all_rows"]["value"];
    assert_eq!(both_ways, &kept["phases"][0]["exponent"]);
}

#[test]
fn several_columns_make_groups_that_are_tabulated_and_predict() {
    let desk = Desk::with("new.csv", "CL,sex,sp\n40,F,O\n40,M,B\n");
    let fit = desk.json("allometry @leptograpsus_crabs.csv --x CL --y RW --group sp,sex --table t.csv --save m.json");
    assert_eq!(fit["pairs"].as_array().unwrap().len(), 6);
    let table = desk.read("t.csv");
    assert!(
        table.starts_with("sp,sex,phase,rows,size_from,size_to,exponent,")
            && table.contains("\nO,M,1,50,"),
        "{table}"
    );

    let csv = desk.ok("predict m.json new.csv").out;
    for (answer, group) in last_column(&csv, 0)[1..].iter().zip([2, 1]) {
        let group = &fit["groups"][group];
        let [coefficient, exponent] =
            ["coefficient", "exponent"].map(|key| group["phases"][0][key].as_f64().unwrap());
        assert_near(
            &answer.parse::<f64>().unwrap().into(),
            coefficient * 40f64.powf(exponent),
            0.05,
        );
    }
}

#[test]
fn logarithms_are_not_logged_again() {
    let row = |n: u32| {
        let (x, y) = (f64::from(n), f64::from(n).powi(3) * (1.0 + 0.1 * f64::from(n * n).sin()));
        format!("{x},{y},{},{}\n", x.log10(), y.log10())
    };
    let desk = Desk::with(
        "d.csv",
        "x,y,log10_x,log10_y\n".to_owned() + &(2..40).map(row).collect::<String>(),
    );
    desk.refuses("allometry d.csv --x log10_x --y log10_y", 1, "--logged 10");
    let plain = desk.json("allometry d.csv --x x --y y");
    let expected = plain["phases"][0]["coefficient"].as_f64().unwrap();
    for columns in
        ["--x x --y log10_y --logged-columns log10_y", "--x log10_x --y log10_y --save m.json"]
    {
        let logged = desk.json(&format!("allometry d.csv {columns} --logged 10"));
        assert_near(&logged["phases"][0]["coefficient"], expected, 1e-9);
    }
    let csv = desk.ok("predict m.json d.csv").out;
    assert_near(&last_column(&csv, 0)[9].parse::<f64>().unwrap().into(), 3.0, 0.03);
    assert!(
        desk.ok("allometry d.csv --x x --y log10_y --logged 10")
            .err
            .contains("--logged-columns log10_y")
    );
}

#[test]
fn a_column_whose_levels_share_their_residuals_is_named() {
    let row = |row: u32| {
        let (animal, x) = (row % 12, 10.0 + f64::from(row) / 7.0);
        let error = 0.3 * f64::from(animal * animal).sin() + 0.05 * f64::from(row * row).sin();
        format!("{x},{},{animal}\n", x.powi(3) * error.exp())
    };
    let desk = Desk::with("d.csv", "x,y,tag\n".to_owned() + &(0..120).map(row).collect::<String>());
    let run = desk.ok("allometry d.csv --x x --y y");
    assert!(
        run.out.replace('\n', " ").contains("Rows with the same tag")
            && run.err.contains("--subject tag")
    );
    let fit = desk.json("allometry d.csv --x x --y y --subject tag");
    assert!(fit["subjects"] == 12 && fit["shared_residuals"].is_null());
}

#[test]
fn a_coefficient_beyond_any_number_is_written_about_a_typical_size() {
    let row = |n: u32| {
        format!("{},{}\n", 50_000 + n, (f64::from(n) / 100.0 + 0.01 * f64::from(n * n).sin()).exp())
    };
    let desk = Desk::with("d.csv", "x,y\n".to_owned() + &(0..=100).map(row).collect::<String>());
    let phase = &desk.json("allometry d.csv --x x --y y")["phases"][0];
    let equation = phase["equation"].as_str().unwrap();
    assert!(
        phase["coefficient"].is_null()
            && equation.starts_with("y = 1.6")
            && equation.contains("(x / 50050)^"),
        "{equation}"
    );
}

#[test]
fn a_saved_fit_says_what_was_done() {
    let desk = Desk::new();
    desk.ok(&format!("{MAMMALS} --method huxley --isometry 3 --x-label Body<kg> --save m.json"));
    let shown = desk.ok("show m.json --report p.html").out;
    assert!(shown.contains("p against 3") && !(shown + &desk.read("m.json")).contains("smearing"));
    assert!(desk.read("p.html").contains("Body&lt;kg&gt;"));
}
