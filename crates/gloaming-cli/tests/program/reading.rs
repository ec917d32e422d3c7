//! Every command gives the same numbers for a file as people save it, or says what is in doubt.

mod cells;
mod controllers;
mod live;
mod workbooks;

use std::fs;

use serde_json::Value;

use crate::{Desk, FIXTURES, last_column};

fn clean() -> String {
    fs::read_to_string(format!("{FIXTURES}/workbooks/crabs.csv")).unwrap()
}

/// Rewrites each line, given its number from 0.
fn by_line(rewrite: impl Fn(usize, &str) -> String) -> String {
    clean().lines().enumerate().map(|(index, line)| rewrite(index, line) + "\n").collect()
}

/// Rewrites each cell.
fn by_cell(delimiter: &str, rewrite: impl Fn(&str) -> String) -> String {
    by_line(|_, line| line.split(',').map(&rewrite).collect::<Vec<_>>().join(delimiter))
}

/// A number with a mark before its last three whole digits.
fn grouped(cell: &str, thousands: &str, decimal: &str) -> String {
    let Some((whole, fraction)) = cell.split_once('.') else { return cell.into() };
    let (high, low) = whole.split_at(whole.len().saturating_sub(3));
    format!("{high}{}{low}{decimal}{fraction}", if high.is_empty() { "" } else { thousands })
}

/// A line as R's `write.table` has it: parted by spaces, with a row name that has no heading.
fn r_line(index: usize, line: &str, quote: &str, decimal: &str) -> String {
    let quoted = |text: &str| format!("{quote}{text}{quote}");
    let cell = |cell: &str| {
        if cell.parse::<f64>().is_ok() { cell.replace('.', decimal) } else { quoted(cell) }
    };
    let name = (index > 0).then(|| quoted(&index.to_string()));
    name.into_iter().chain(line.split(',').map(cell)).collect::<Vec<_>>().join(" ")
}

fn utf16(to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", clean().replace(',', "\t")).encode_utf16().flat_map(to_bytes).collect()
}

/// A row of the columns' sums, each divided by `count`.
fn summary(text: &str, count: f64) -> String {
    let sum = |place| {
        last_column(text, place)[1..].iter().map(|cell| cell.parse::<f64>().unwrap()).sum::<f64>()
    };
    format!(",{:.2},{:.2},{:.2}\n", sum(2) / count, sum(1) / count, sum(0) / count)
}

fn workbook(name: &str) -> Vec<u8> {
    fs::read(format!("{FIXTURES}/workbooks/{name}")).unwrap()
}

/// What each command makes of a file, without its words.
fn numbers(bytes: impl AsRef<[u8]>, [length, mass, claw]: [&str; 3]) -> Vec<Value> {
    let desk = Desk::with("d", bytes);
    let fit = desk.json(&format!("fit d --target {claw} --model linear --save m.json"));
    let causal = desk.json(&format!("causal d --outcome {claw}"));
    let table = causal["truth_table"].as_array().unwrap().iter();
    vec![
        fit["cv"].clone(),
        last_column(&desk.ok("predict m.json d").out, 0)[1..].into(),
        desk.json("cluster d --clusters 2")["centers"].clone(),
        desk.json(&format!("allometry d --x {length} --y {mass}"))["phases"].clone(),
        table.map(|row| row["consistency"].clone()).collect(),
    ]
}

const NAMES: [&str; 3] = ["länge", "mass", "claw"];

macro_rules! same_as_clean {
    ($($form:ident: $bytes:expr,)*) => {$(
        #[test]
        fn $form() {
            assert_eq!(numbers($bytes, NAMES), numbers(clean(), NAMES));
        }
    )*};
}

same_as_clean! {
    semicolons: clean().replace(',', ";"),
    tabs: clean().replace(',', "\t"),
    decimal_commas: clean().replace(',', ";").replace('.', ","),
    quoted_decimal_commas: by_cell(",", |cell| format!("\"{}\"", cell.replace('.', ","))),
    thousands_by_commas: by_cell(",", |cell| format!("\"{}\"", grouped(cell, ",", "."))),
    thousands_by_points: by_cell(";", |cell| grouped(cell, ".", ",")),
    thousands_by_spaces: by_cell(";", |cell| grouped(cell, "\u{202f}", ",")),
    byte_order_mark: format!("\u{feff}{}", clean()),
    utf_16_little_endian: utf16(u16::to_le_bytes),
    utf_16_big_endian: utf16(u16::to_be_bytes),
    windows_code_page: clean().chars().map(|c| c as u8).collect::<Vec<_>>(),
    windows_line_ends: clean().replace('\n', "\r\n"),
    old_mac_line_ends: clean().replace('\n', "\r"),
    no_last_line_end: clean().trim_end(),
    quotes: by_cell(",", |cell| format!("\"{cell}\"")),
    spaces_round_cells: by_cell(",", |cell| format!("  {cell} ")),
    other_letter_case: by_line(|index, line| if index == 0 { line.to_uppercase() } else { line.into() }),
    title: format!("Shore crabs, 2024\n\n{}", clean()),
    padded_title: format!("Shore crabs,,,\n,,,\n{}", clean()),
    metadata_above_the_table: format!("Project,crabs,,\nDepth,12,14,3\n\n{}", clean()),
    excel_s_separator_line: format!("sep=;\n{}", clean().replace(',', ";")),
    row_of_units: clean().replacen('\n', "\n,mm,mg,g\n", 1),
    empty_rows: by_line(|index, line| format!("{line}{}", ["", "\n", "\n,,,"][index % 3])),
    trailing_empty_columns: by_line(|_, line| format!("{line},,")),
    totals_and_notes: clean() + "Total,1,2,3\n\nMeasured in spring\n",
    labelled_means: clean() + "Mean (mm),1,2,3\nStdev,1,2,3\n",
    unlabelled_means: clean() + "\n" + &summary(&clean(), 24.0) + ",1,2,3\n",
    joined_identifier: by_line(|index, line| if index == 0 { format!("CrabID,{line}") } else { format!("{},{line}", 1000 + 3 * index) }),
    sparse_side_column: by_line(|index, line| format!("{line},{}", ["aside", "7", "9"].get(index).unwrap_or(&""))),
    r_s_row_names: by_line(|index, line| if index == 0 { format!("\"\",{line}") } else { format!("\"{index}\",{line}") }),
    r_s_row_names_without_a_header_cell: by_line(|index, line| if index == 0 { line.into() } else { format!("\"{index}\",{line}") }),
    row_numbers: by_line(|index, line| if index == 0 { format!("Obs,{line}") } else { format!("{index},{line}") }),
    shuffled_identifiers: by_line(|index, line| if index == 0 { format!("{line},crab id") } else { format!("{line},{}", index * 7 % 31) }),

    r_s_table: by_line(|index, line| r_line(index, line, "\"", ".")),
    r_s_table_with_decimal_commas: by_line(|index, line| r_line(index, line, "\"", ",")),
    r_s_table_without_quotes: by_line(|index, line| r_line(index, line, "", ".")),
    r_s_table_with_commas_and_without_quotes: by_line(|index, line| r_line(index, line, "", ".").replace(' ', ",")),

    calculated_formulas: workbook("calculated.xlsx"),
    calculated_formulas_in_old_excel: workbook("calculated.xls"),
    calculated_formulas_in_open_document: workbook("calculated.ods"),
    uncalculated_totals: workbook("uncalculated_totals.xlsx"),
    excel: workbook("crabs.xlsx"),
    old_excel: workbook("crabs.xls"),
    open_document: workbook("crabs.ods"),
}

#[test]
fn no_header() {
    let rows = clean().split_once('\n').unwrap().1.to_owned();
    assert_eq!(numbers(rows, ["column_2", "column_3", "column_4"]), numbers(clean(), NAMES));
}

#[test]
fn each_doubt_names_the_option_that_settles_it() {
    let two_sheets = workbook("two_sheets.xlsx");
    let cases: [(&[u8], _, _, usize); 5] = [
        (&two_sheets, "`Spring`, `Autumn`; to choose one, give --sheet", "--sheet autumn", 24),
        (
            b"a;b\n1,234;1\n2,500;2\n7,250;4\n",
            "line 2, column `a`: `1,234` could have",
            "--decimal comma",
            3,
        ),
        (b"a,b\n1,2\n3,4,5\n6,7\n9,9\n", "--skip-lines 3", "--skip-lines 3", 3),
        (
            b"400,500\n0.5,0.25\n0.75,0.5\n0.1,0.3\n",
            "give --header 1; if it is data, give --header none",
            "--header 1",
            3,
        ),
        (
            b"a\0,\0b\0\n\x001\0,\x002\0\n\x005\0,\x003\0",
            "--encoding utf-16le",
            "--encoding utf-16le",
            2,
        ),
    ];
    for (bytes, message, option, rows) in cases {
        let desk = Desk::with("d", bytes);
        desk.refuses("cluster d --clusters 2", 1, message);
        assert_eq!(desk.json(&format!("cluster d --clusters 2 {option}"))["rows"], rows);
    }
}

#[test]
fn a_stray_text_among_numbers_is_an_error_in_every_command() {
    let desk = Desk::with("clean", clean());
    desk.ok("fit clean --target claw --model linear --save m.json");
    desk.write("d", &(clean().replace(',', ";") + "north;12,3x;5;6\nnorth;9;5;6\n"));
    for command in [
        "fit d --target claw",
        "cluster d",
        "allometry d --x länge --y claw",
        "causal d --outcome claw",
        "predict m.json d",
    ] {
        desk.refuses(command, 1, "line 26, column `länge`: `12,3x`");
    }
}

#[test]
fn names_are_suggested_may_hold_commas_and_may_repeat_if_unused() {
    let desk = Desk::with("d", "\"mass,g\",b,b,weight\n1,2,3,4\n2,3,1,9\n4,1,1,7\n");
    desk.refuses("fit d --target wieght", 1, "did you mean `weight`?");
    desk.refuses("fit d --target weight", 1, "columns 2 and 3 are both called `b`");
    assert_eq!(desk.json("cluster d --clusters 2 --inputs mass,g,weight")["columns"][0], "mass,g");
}

#[test]
fn a_count_stays_unless_its_name_means_no_more() {
    for (header, inputs) in [("day,z,y", 2), ("obs,z,y", 1), ("fish,site,y", 2)] {
        let other =
            |row: i32| if header.contains("site") { "bay".into() } else { (row % 3).to_string() };
        let rows: Vec<_> =
            (1..=12).map(|row| format!("{row},{},{}\n", other(row), (row - 4).pow(2))).collect();
        let fit = Desk::with("d", format!("{header}\n{}", rows.concat()))
            .json("fit d --target y --model linear");
        assert_eq!(fit["inputs"].as_array().unwrap().len(), inputs, "{header}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_with_what_to_do() {
    let wide = |row: usize| {
        (0..31).map(|j| ((row * 7 + j) * (j + 3) % 11).to_string()).collect::<Vec<_>>().join(",")
            + "\n"
    };
    let desk = Desk::with("wide", (0..20).map(wide).collect::<String>());
    desk.write("long", &"1,".repeat(300_000));
    for (line, message) in [
        ("cluster @workbooks/far_cell.xlsx", "reaches to cell XFD1048576"),
        ("cluster @workbooks/far_cell.ods", "delete any stray cell"),
        ("cluster long", "more cells than the limit"),
        ("cluster wide --header none --method mountain", "use subtractive clustering"),
        ("fit wide --header none --target column_1 --model anfis --terms 2", "use fewer inputs"),
    ] {
        desk.refuses(line, 1, message);
    }
    desk.refuses("fit wide --header none --target column_1 --lags 999999999", 2, "past the limit");
}

#[test]
fn rows_with_missing_values_are_skipped_and_named_by_their_line() {
    let desk = Desk::with(
        "d",
        clean().replacen('\n', "\n\n", 1) + "north,NA,1,2\nnorth,1,n/a,\nsüd,NaN,#N/A,-\n",
    );
    desk.write("clean", &clean());
    let [gaps, clean] =
        ["d", "clean"].map(|file| desk.json(&format!("cluster {file} --clusters 2")));
    assert_eq!((&gaps["centers"], &gaps["skipped_rows"]), (&clean["centers"], &3.into()));
    assert_eq!(
        gaps["notices"][1],
        "skipped 3 rows (lines 27, 28, 29) with a missing value, most often in `claw`"
    );
}

#[test]
fn subtotals_are_refused_and_likely_slips_are_pointed_out() {
    let rows = clean().split_once('\n').unwrap().1.to_owned();
    let desk = Desk::with("d", format!("{}Total{}{rows}", clean(), summary(&clean(), 1.0)));
    desk.refuses("allometry d --x länge --y mass", 1, "to leave them out, give --skip-lines 26");

    desk.write("d", &(clean() + "North,-999,300,4\n"));
    let notices = desk.ok("fit d --target claw --inputs site,länge --model linear").err;
    assert!(notices.contains("line 26, column `länge`: -999 is very far"), "{notices}");
    assert!(notices.contains("`North` and `north` count as different"), "{notices}");
}

#[test]
fn a_model_s_own_answers_are_not_inputs() {
    let desk = Desk::with("d", clean());
    desk.ok("cluster d --clusters 2 --output clustered");
    let fit = desk.json("fit clustered --target claw --model linear --save m.json");
    desk.ok("predict m.json clustered --interval 0.8 --output predicted");
    assert_eq!(fit["inputs"], serde_json::json!(["site is north", "site is süd", "länge", "mass"]));
    assert_eq!(desk.json("fit predicted --target claw --model linear")["cv"], fit["cv"]);
    desk.refuses("predict m.json d --output out.xlsx", 2, "written as .csv");
}

#[test]
fn codes_can_be_levels_and_match_however_a_number_is_spelt() {
    let desk = Desk::with("d", "site,y\n1a,5\n2,7\n3,1\n1a,5\n2,7\n3,1\n");
    desk.ok("fit d --target y --inputs site --levels site --model linear --save m.json");
    desk.write("new", "site\n2.0\n");
    let answer: f64 = last_column(&desk.ok("predict m.json new").out, 0)[1].parse().unwrap();
    assert!((answer - 7.0).abs() < 1e-9);
}

#[test]
fn a_bare_matrix_is_taken_in_order() {
    let run = Desk::with("d", "36,60\n40,10\n").ok("predict @fan.fis d");
    assert!(
        run.err.contains("as `room`, `humidity`") && run.out.ends_with("40,10,85\n"),
        "{}",
        run.out
    );
}
