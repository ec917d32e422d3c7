//! What a workbook hides, or does not really hold.

use super::{clean, workbook};
use crate::Desk;

const HIDING: [&str; 4] = ["hidden.xlsx", "hidden.xlsb", "hidden.xls", "hidden.ods"];

#[test]
fn a_formula_that_was_never_calculated_is_an_error() {
    for file in
        ["uncalculated.xlsx", "uncalculated_zeros.xlsx", "uncalculated.xls", "uncalculated.ods"]
    {
        Desk::with("d", workbook(file)).refuses(
            "fit d --target mass",
            1,
            "cell D2 holds a formula that has never been calculated; open the workbook",
        );
    }
}

#[test]
fn hidden_rows_are_told_of_and_can_be_left_out() {
    let line = "cluster d --clusters 2 --inputs länge,mass,claw";
    let expected = Desk::with("d", clean()).json(line);
    for file in HIDING {
        let desk = Desk::with("d", workbook(file));
        let notices = desk.ok(line).err;
        let told = "read 3 rows that the sheet hides, the first on line 5; to read only what it shows, give --skip-hidden";
        assert!(notices.contains(told), "{file}: {notices}");
        assert_eq!(desk.json(line)["rows"], 27);

        let shown = desk.json(&format!("{line} --skip-hidden"));
        assert_eq!(shown["centers"], expected["centers"], "{file}");
        assert!(!shown["notices"].to_string().contains("hides"));
    }
}

#[test]
fn a_hidden_column_is_no_input_unless_it_is_named() {
    for file in HIDING {
        let desk = Desk::with("d", workbook(file));
        let fit = desk.json("fit d --target claw --model linear");
        assert!(!fit["inputs"].to_string().contains("helper"), "{file}");
        assert!(fit["notices"].to_string().contains("`helper` is hidden"), "{file}");
        assert_eq!(
            desk.json("fit d --target claw --model linear --inputs helper")["inputs"][0],
            "helper"
        );
    }
}

#[test]
fn a_sheet_s_number_counts_the_tabs_that_show() {
    for file in HIDING {
        let desk = Desk::with("d", workbook(file));
        assert_eq!(desk.json("cluster d --clusters 2 --sheet 2")["rows"], 27, "{file}");
        desk.refuses("cluster d --sheet 3", 1, "no sheet `3`; the sheets are `Notes`, `Crabs`");
        let named = desk.json("cluster d --clusters 2 --sheet draft");
        assert_eq!(named["rows"], 9);
        assert_eq!(named["notices"][0], "read sheet `Draft`, which is hidden");
    }
}

#[test]
fn times_keep_their_fractions_of_a_second() {
    for file in ["times.xlsx", "times.xls", "times.ods"] {
        let csv = Desk::with("d", workbook(file)).ok("predict @fan.fis d").out.replace('T', " ");
        let starts = [
            "09:00:00,00:00:58.130,2024-05-06 07:08:09,20,40,",
            "09:00:00.250,13:00:58.130,2024-05-06 07:08:09.1",
            "09:00:00.500,26:00:58.130,2024-05-06 07:08:09.25",
        ];
        assert!(starts.iter().all(|start| csv.contains(&format!("\n{start}"))), "{file}: {csv}");
    }
}

#[test]
fn a_cell_merged_down_a_column_is_in_each_of_its_rows() {
    let line = |file| format!("allometry @workbooks/{file} --x länge --y mass --group site");
    let plain = Desk::new().json(&line("crabs.csv"));
    for file in ["merged.xlsx", "merged.xls", "merged.ods"] {
        assert_eq!(Desk::new().json(&line(file)), plain, "{file}");
    }
}

#[test]
fn an_option_that_the_file_would_ignore_is_refused() {
    for (rest, status, message) in [
        ("crabs.xlsx --delimiter ;", 1, "is a workbook, so it has no delimiter"),
        ("crabs.xlsx --encoding utf-8", 1, "is a workbook, so it has no encoding"),
        ("crabs.csv --sheet 1", 1, "is not a workbook, so it has no sheets"),
        ("crabs.csv --skip-hidden", 1, "is not a workbook, so it has no hidden rows"),
        ("crabs.csv --encoding klingon", 2, "`klingon` is not an encoding"),
        ("crabs.csv --delimiter a", 2, "a delimiter must be"),
        ("crabs.csv --header 0", 2, "lines count from 1"),
        ("crabs.csv --skip-lines 9..3", 2, "cannot end before it starts"),
    ] {
        Desk::new().refuses(&format!("cluster @workbooks/{rest}"), status, message);
    }
}
