//! Ordinary tables that invite a wrong guess.

use std::fmt::Write;

use serde_json::json;

use crate::Desk;

/// A table of forty rows, each written from its number and a value that is in no order.
fn table(header: &str, row: impl Fn(usize, usize) -> String) -> Desk {
    let mut text = format!("{header}\n");
    (0..40).for_each(|index| writeln!(text, "{}", row(index, index * 17 % 41)).unwrap());
    Desk::with("d", text)
}

#[test]
fn a_column_without_a_plain_number_is_text() {
    let months =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let desk = table("month,size,y", |index, value| {
        let beds = value % 3 + 1;
        format!(
            "{} {},{beds} beds,{}",
            2002 + index / 12,
            months[index % 12],
            10 * beds + index % 2
        )
    });
    let fit = desk.json("fit d --target y --inputs size --model linear");
    assert!(fit["cv"]["r2"].as_f64().unwrap() > 0.99, "{fit}");
    assert_eq!(desk.json("fit d --target y --lags 1,2 --model linear")["rows"], 38);
}

#[test]
fn a_measurement_is_an_input_whatever_its_name() {
    for name in ["NO", "NO2", "pH", "price_index", "load", "voltage"] {
        let counted = table(&format!("{name},other,y"), |index, value| {
            format!("{},{value},{}", index + 1, 3 * value + index)
        });
        let scattered = table(&format!("{name},other,y"), |index, value| {
            format!("{},{},{value}", 100 + value, index % 3)
        });
        // A count of the rows under `NO` is their number.
        for desk in [counted, scattered].into_iter().skip(usize::from(name == "NO")) {
            assert_eq!(
                desk.json("fit d --target y --model linear")["inputs"],
                json!([name, "other"])
            );
        }
    }
}

#[test]
fn a_count_by_which_the_target_is_sorted_is_asked_about() {
    let desk =
        table("pH,heat,rate", |index, value| format!("{},{value},{}", index + 1, index * index));
    let line = "fit d --target rate --model linear";
    for (option, inputs) in
        [("--inputs pH,heat", json!(["pH", "heat"])), ("--ignore pH", json!(["heat"]))]
    {
        desk.refuses(line, 1, option);
        assert_eq!(desk.json(&format!("{line} {option}"))["inputs"], inputs);
    }
}

#[test]
fn a_word_among_numbers_that_nobody_named_stops_the_run_with_the_options_that_settle_it() {
    let desk = table("cylinders,power,price", |index, value| {
        format!(
            "{},{value},{}",
            if index == 9 { "rotary" } else { ["4", "6", "8"][index % 3] },
            value + index
        )
    });
    let line = "fit d --target price --model linear";
    desk.refuses(line, 1, "line 11, column `cylinders`: `rotary`");
    for (option, is_used) in [("--levels cylinders", true), ("--ignore cylinders", false)] {
        desk.refuses(line, 1, option);
        let fit = desk.json(&format!("{line} {option}"));
        assert_eq!(fit["inputs"].to_string().contains("cylinders"), is_used);
    }
}

#[test]
fn years_in_a_header_are_names() {
    let rows = "A,total,41625.0,42025.0,42194.0\nA,growth,1.66,0.96,0.4\nB,total,7.1e6,7.2e6,7.4e6\nB,growth,3,4,5\n";
    let clusters =
        Desk::with("d", format!("land,kind,2000,2001,2002\n{rows}")).json("cluster d --clusters 2");
    assert_eq!(
        (&clusters["rows"], &clusters["columns"]),
        (&json!(4), &json!(["2000", "2001", "2002"]))
    );

    let lives = Desk::with("d", "ash,1901,1975\nelm,1888,1950\noak,1920,2001\n");
    assert_eq!(lives.json("cluster d --clusters 2")["rows"], 3);
}

#[test]
fn a_note_may_start_and_end_with_a_line_break() {
    let desk = Desk::with(
        "d",
        "x,note,y\n1.5,ok,2\n2.5,\"\npale, thin, dry\n\",4\n3.5,ok,6\n4.5,ok,8\n5.5,ok,9\n",
    );
    assert_eq!(desk.json("cluster d --clusters 2")["rows"], 5);
    desk.write("d", "x,note,y\n1.5,ok,2\n2.5,\",4\n3.5,\",6\n4.5,ok,8\n");
    desk.refuses("cluster d --clusters 2", 1, "a quotation mark on line 3 is not closed");
}

#[test]
fn r_s_escaped_quotation_marks_are_text_and_so_is_a_last_backslash() {
    for delimiter in [" ", "\t", ","] {
        let text =
            [r#""room"|"humidity"|"note""#, r#""1"|40|10|"5\" pipe""#, r#""2"|40|10|"a \"b\"""#];
        let csv =
            Desk::with("d", text.join("\n").replace('|', delimiter)).ok("predict @fan.fis d").out;
        assert!(
            csv.contains(r#"1,40,10,"5"" pipe",85"#) && csv.contains(r#"2,40,10,"a ""b""",85"#),
            "{csv}"
        );
    }
    let desk = Desk::with("d", "path,room,humidity\n\"C:\\a\\\",40,10\n\"C:\\b\\\",40,10\n");
    assert!(desk.ok("predict @fan.fis d").out.contains("\nC:\\b\\,40,10,85"));
}

#[test]
fn a_guessed_code_page_is_named() {
    let table = |name: &[u8]| Desk::with("d", [name, b",b\n0.8,1\n1.4,3\n2.5,9\n"].concat());
    let line = "cluster d --clusters 2";
    let polish = table(b"D\xb3ugo\x9c\xe6");
    assert_eq!(polish.json(line)["columns"][0], "Długość");
    assert!(polish.ok(line).err.contains("its encoding was guessed as windows-1250"));

    // One symbol is too little to go by.
    let micro = table(b"Length (\xb5m)");
    assert!(micro.ok(line).err.contains("give --encoding windows-1252"));
    let given = micro.json(&format!("{line} --encoding windows-1252"));
    assert_eq!((&given["columns"][0], &given["notices"]), (&json!("Length (µm)"), &json!([])));
}
