use crate::{Desk, column, csv, numbers, scatter};

#[test]
fn a_saved_model_repeats_its_training_error_and_its_rules() {
    let desk = Desk::new();
    let fit = desk.json("fit @auto_mpg.csv --target MPG --model tsk --save m.json --report m.html");
    assert_eq!((fit["rows"].as_u64(), fit["inputs"].as_array().unwrap().len()), (Some(392), 7));
    assert!(fit["notices"][0].as_str().unwrap().contains("`name`"));
    assert!(
        fit["cv"]["rmse"].as_f64().unwrap() < 0.9 * fit["cv"]["linear"]["rmse"].as_f64().unwrap()
    );
    assert_eq!(desk.json("show m.json")["rules"], fit["rules"]);
    assert!(desk.read("m.html").matches("<svg").count() >= 2 + 7);

    let csv = desk.ok("predict m.json @auto_mpg.csv --interval 0.9").out;
    assert!(
        csv.starts_with("mpg,")
            && csv.contains(",name,predicted_mpg,lower_mpg,upper_mpg,missing_inputs\n")
    );
    let squares = numbers(&csv, "mpg")
        .into_iter()
        .zip(numbers(&csv, "predicted_mpg"))
        .map(|(observed, predicted)| (observed - predicted).powi(2));
    assert!(
        ((squares.sum::<f64>() / 392.0).sqrt() - fit["train"]["rmse"].as_f64().unwrap()).abs()
            < 1e-12
    );
}

#[test]
fn linear_regression_prints_for_a_person() {
    insta::assert_snapshot!(
        Desk::new().ok("fit @auto_mpg.csv --target mpg --inputs weight,year --model linear").out
    );
}

#[test]
fn levels_are_remembered_and_read_as_words() {
    let row = |i: i32| {
        if i % 2 == 0 { format!("F,{i},{}\n", 2 * i) } else { format!("M,{i},{}\n", 100 - i) }
    };
    let desk = Desk::with(
        "d.csv",
        format!("sex,age,size\n{}", (0..60).map(row).collect::<Vec<_>>().concat()),
    );
    let rules = desk.ok("fit d.csv --target size --model tsk --save m.json").out;
    assert!(rules.contains("if   sex is F") && rules.contains("if   sex is M"), "{rules}");

    desk.write("new.csv", "Age,sex\n10,M\n,M\n10,X\n500,M\nNA,X\n");
    let run = desk.ok("predict m.json new.csv");
    let answers = numbers(&run.out, "predicted_size");
    assert!((answers[0] - 90.0).abs() < 0.1 && (answers[1] - 71.0).abs() < 0.1, "{answers:?}");
    assert!(answers[2].is_finite() && answers[4].is_nan());
    assert_eq!(column(&run.out, "missing_inputs"), ["", "age", "sex", "", ""]);
    for notice in [
        "no row where sex is X",
        "answered 2 rows (lines 3, 4) with stand-ins",
        "no answer for 1 row (line 6)",
        "extrapolated for 1 row",
    ] {
        assert!(run.err.contains(notice), "{}", run.err);
    }
}

#[test]
fn rows_without_a_target_or_any_input_are_left_out_and_noticed() {
    let desk = Desk::with("d.csv", ",x,same,y\n1,1,5,3\n2,NA,NA,0\n3,2,5,5\n4,3,5,\n5,4,5,9\n");
    let fit = desk.json("fit d.csv --target y --model linear");
    assert_eq!((&fit["rows"], &fit["skipped_rows"]), (&3.into(), &2.into()));
    assert_eq!(fit["rules"][0]["text"], "always y = 1 + 2·x");
    assert_eq!(
        fit["notices"][1],
        "skipped 2 rows (lines 3, 5) with a missing value, most often in `y`"
    );
    assert_eq!(fit["notices"][2], "`same` is constant, so it plays no part");
}

#[test]
fn anfis_takes_a_grid() {
    let line =
        "fit @auto_mpg.csv --target mpg --inputs weight,year --model anfis --terms 2,3 --epochs 5";
    assert_eq!(Desk::new().json(line)["rules"].as_array().unwrap().len(), 6);
}

#[test]
fn names_stay_text_in_the_page() {
    let desk = Desk::with("d.csv", "<script>x,$y$\n1,2\n2,4\n3,7\n4,8\n");
    desk.ok("fit d.csv --target $y$ --report p.html");
    let page = desk.read("p.html");
    assert!(
        page.contains("&lt;script&gt;x")
            && page.contains("observed $y$")
            && !page.contains("<script>x")
    );
}

#[test]
fn bad_data_exits_with_1_and_bad_usage_with_2() {
    let desk = Desk::with("d.csv", "x,y\n1,2\n2x,3\n3,4\n");
    desk.refuses("fit d.csv --target y", 1, "line 3, column `x`: `2x`");
    desk.refuses("fit none.csv --target y", 1, "cannot read none.csv");
    desk.refuses(
        "fit @iris.csv --target species --model tsk",
        1,
        "scorecard and vsr tell classes apart",
    );
    desk.refuses("fit @auto_mpg.csv --target mpg --inputs mpg", 1, "both an input and the target");
    desk.refuses("fit d.csv", 2, "--target");
    desk.refuses("fit d.csv --target y --epochs 3", 2, "--epochs does not apply to scorecard");
    desk.refuses("fit d.csv --target y --report ./d.csv", 2, "reads or writes it already");
}

#[test]
fn a_text_target_is_classified_and_its_saved_model_repeats_its_accuracy() {
    let desk = Desk::new();
    let fit = desk.json("fit @iris.csv --target species --model vsr --save m.json --report p.html");
    assert!(fit["cv"]["accuracy"].as_f64().unwrap() > 0.93);
    assert_eq!(desk.json("show m.json")["rules"], fit["rules"]);

    let csv = desk.ok("predict m.json @iris.csv --explain").out;
    assert!(csv.contains("species,predicted_species,rules_species,missing_inputs\n"));
    let pairs = column(&csv, "species").into_iter().zip(column(&csv, "predicted_species"));
    let right = pairs.filter(|(observed, predicted)| observed == predicted).count();
    assert_eq!(fit["train"]["accuracy"], right as f64 / 150.0);
    desk.refuses("predict m.json @iris.csv --interval 0.9", 1, "no intervals");
}

#[test]
fn numbers_are_classes_however_they_are_spelt() {
    let desk = Desk::with("d.csv", "x,y\n1,10\n2,10.0\n3,1e1\n11,2\n12,2.0\n13,02\n");
    assert_eq!(
        desk.json("fit d.csv --target y --classify")["classes"],
        serde_json::json!(["2", "10"])
    );
    desk.refuses("fit d.csv --target x --classify", 1, "holds no classes");
    desk.refuses(
        "fit d.csv --target y --classify --model tsk",
        2,
        "--classify does not apply to tsk",
    );
}

#[test]
fn all_learners_meet_on_the_same_folds_and_the_best_is_kept() {
    let (desk, line) = (Desk::new(), "fit @auto_mpg.csv --target mpg --inputs weight,year --cv 3");
    let all = desk.json(&format!("{line} --model all"));
    let comparison = all["comparison"].as_array().unwrap();
    assert_eq!((comparison.len(), &comparison[0]["model"]), (8, &all["model"]));
    for entry in comparison {
        let alone = desk.json(&format!("{line} --model {}", entry["model"].as_str().unwrap()));
        assert_eq!(alone["cv"]["rmse"], entry["cv"]["rmse"]);
        assert!(all["cv"]["rmse"].as_f64() <= entry["cv"]["rmse"].as_f64());
    }
}

#[test]
fn a_granular_answer_has_feet_on_either_side() {
    let desk = Desk::new();
    let fit = desk.json("fit @auto_mpg.csv --target mpg --model igm --save m.json --report p.html");
    assert!(fit["cv"]["coverage"].is_f64() && fit["cv"]["specificity"].is_f64());
    let csv = desk.ok("predict m.json @auto_mpg.csv --interval 0.9").out;
    assert!(csv.contains(",predicted_mpg,lower_mpg,upper_mpg,left_foot_mpg,right_foot_mpg,"));
    let first =
        ["left_foot_mpg", "predicted_mpg", "right_foot_mpg"].map(|name| numbers(&csv, name)[0]);
    assert!(first.is_sorted(), "{first:?}");
}

#[test]
fn the_slopes_at_the_rules_centres_are_those_of_the_truth() {
    let row = |i: i32| format!("{},{}\n", f64::from(i) / 50.0, (f64::from(i) / 50.0).sin());
    let desk =
        Desk::with("d.csv", format!("x,y\n{}", (0..300).map(row).collect::<Vec<_>>().concat()));
    for rule in
        desk.json("fit d.csv --target y --model tsk --max-rules 3")["rules"].as_array().unwrap()
    {
        let [x, slope] =
            ["inputs", "slopes"].map(|key| rule["at_center"][key][0].as_f64().unwrap());
        assert!((slope - x.cos()).abs() < 0.1, "{slope} at {x}");
    }
}

#[test]
fn every_classifier_names_the_input_that_decides() {
    let row = |row: usize| {
        format!("{},{},{}", row % 2, 20.0 + 40.0 * scatter(row, 0), ["no", "yes"][row % 2])
    };
    let desk = Desk::with("d.csv", csv("member,age,buys", 200, row));
    for model in ["scorecard", "vsr", "vsr --published"] {
        let fit = desk.json(&format!("fit d.csv --target buys --model {model}"));
        let lines = ["slopes", "rules"].iter().filter_map(|key| fit[key].as_array()).flatten();
        let texts: Vec<_> = lines.map(|line| line["text"].as_str().unwrap()).collect();
        assert!(!texts.is_empty() && texts.iter().all(|text| text.contains("member")), "{texts:?}");
        assert!(
            model == "scorecard"
                || ["buys is yes", "buys is no"]
                    .iter()
                    .all(|class| texts.iter().any(|text| text.ends_with(class)))
        );
        assert_eq!(fit["cv"]["accuracy"], 1.0);
    }
}

#[test]
fn copies_and_subjects_are_held_out_together() {
    let row = |jitter: f64| {
        move |row: usize| {
            let cells: Vec<_> = (0..4)
                .map(|column| {
                    (scatter(row % 40, column) + jitter * scatter(row, 9 + column)).to_string()
                })
                .collect();
            format!("{},m{}", cells.join(","), row % 40)
        }
    };
    let desk = Desk::with("copies.csv", csv("a,b,c,y,machine", 200, row(0.0)));
    desk.write("near.csv", &csv("a,b,c,y,machine", 200, row(0.01)));
    let r2 = |line: &str| {
        desk.json(&format!("fit {line} --target y --model tsk"))["cv"]["r2"].as_f64().unwrap()
    };
    assert!(r2("copies.csv --ignore machine") < 0.15 && r2("near.csv --subject machine") < 0.15);
    assert!(
        desk.ok("fit copies.csv --target y --ignore machine")
            .err
            .contains("160 rows repeat an earlier one")
    );
    assert!(r2("near.csv") > 0.9);
    assert!(
        desk.ok("fit near.csv --target y --model linear")
            .err
            .contains("holds for those 40 levels alone")
    );
}

#[test]
fn weights_are_no_input_and_count_where_they_apply() {
    let desk = Desk::with("d.csv", "x,w,y\n0,3,0\n0,1,4\n1,1,2\n1,0,50\n1,NA,70\n1,1,4\n");
    let fit = desk.json("fit d.csv --target y --weights w --model linear");
    assert_eq!(
        (&fit["rules"][0]["text"], &fit["skipped_rows"]),
        (&"always y = 1 + 2·x".into(), &1.into())
    );
    desk.refuses(
        "fit d.csv --target y --weights w --model igm",
        2,
        "--weights does not apply to igm",
    );
    desk.refuses("fit d.csv --target y --weights y", 1, "both the target and the weights");
    Desk::with("d.csv", "x,w,y\n0,3,0\n1,-1,4\n").refuses(
        "fit d.csv --target y --weights w",
        1,
        "line 3, column `w`: a weight cannot be negative",
    );
}

/// Python's tests read the same list.
#[test]
fn the_crate_and_the_program_refuse_the_same_settings() {
    use gloaming::{AnyFit, Columns, FitRequest, GivenSettings, Progress, Table};

    let rows = (0..30).map(|row| format!("{},{},{}\n", row * 7 % 11, 1 + row % 4, row % 5));
    let text = format!("mpg,weight,year\n{}", rows.collect::<String>());
    let (desk, table) =
        (Desk::with("cars.csv", &text), Table::from_bytes(text.as_bytes()).unwrap());
    for case in include_str!("../../../../fixtures/refused_settings.tsv").lines().skip(1) {
        let [models, settings, options, reason] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}");
        };
        for model in models.split(' ') {
            let mut settings: serde_json::Value = serde_json::from_str(settings).unwrap();
            settings["model"] = model.into();
            let fit = FitRequest::read(GivenSettings::of(&settings)).map_err(Into::into).and_then(
                |request| AnyFit::new(&table, "mpg", &Columns::default(), &request, Progress::NONE),
            );
            assert!(fit.is_err_and(|error| error.to_string().contains(reason)), "{model}: {case}");
            let run = desk.run(&format!("fit cars.csv --target mpg --model {model} {options}"));
            assert!(run.status == 2 && run.err.contains(reason), "{model} {options}: {}", run.err);
        }
    }
}
