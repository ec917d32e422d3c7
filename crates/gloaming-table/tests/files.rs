//! Files as people save them.

use gloaming_table::{Cells, Content, NewColumn, Options, Place, Reader, Table, replace_file};
use proptest::prelude::*;

fn read(bytes: impl AsRef<[u8]>) -> Table {
    Table::from_bytes(bytes).unwrap()
}

fn written(table: &Table, name: &str, values: Vec<f64>) -> String {
    let (mut out, new) = (Vec::new(), [NewColumn { name: name.into(), values }]);
    table.write_header(&new, &[], &mut out).unwrap();
    table.write_rows(&new, &[], &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn refusal(text: &str) -> String {
    let numbers =
        Table::from_bytes(text).and_then(|table| table.numbers(table.find("b")?).map(drop));
    numbers.unwrap_err().to_string()
}

#[test]
fn a_file_without_a_header_keeps_its_first_row() {
    let table = read("1,2\n3,4\n");
    assert_eq!(table.numbers(table.find("column_2").unwrap()).unwrap(), [2.0, 4.0]);
}

#[test]
fn missing_values_do_not_make_a_column_text() {
    let table = read("a,b\n1,NA\n2,n/a\n3,\n4,NaN\n5,6\n");
    assert_eq!(table.content(1), Content::Numbers);
    assert_eq!(table.numbers(1).unwrap().iter().filter(|value| value.is_nan()).count(), 4);
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (text, message) in [
        ("a,b\r\n1,2\r\n\r\n3,4x\r\n", "line 4, column `b`: `4x` is not a finite number"),
        ("a,b\n1,inf\n", "line 2, column `b`: `inf` is not a finite number"),
        ("a,b\n1,5%\n2,7%\n", "line 2, column `b`: `5%` is not a plain number"),
        ("a;b\n1,5;2,5\n3,5;1.25\n", "line 3, column `b`: `1.25` has another decimal mark"),
        ("a,b\n1,2\n3\n4,5\n", "line 3 has 1 cell, but line 1 has 2"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "line 2 has 4 cells, but line 1 has 2"),
        ("b,a\n1,\"x\n2,y\n3,z\n", "a quotation mark on line 2 is not closed"),
        ("b,b\n1,2\n", "columns 1 and 2 are both called `b`"),
        ("a,b\n", "there are no rows of data"),
        ("[{\"b\": 1}]", "the file is JSON"),
    ] {
        assert!(refusal(text).starts_with(message), "{}", refusal(text));
    }
}

#[test]
fn other_cells_settle_whether_a_mark_parts_thousands() {
    for (text, expected) in [
        ("a;b\n1;1.234\n2;2,5\n", [1234.0, 2.5]),
        ("a;b\n1;1,234\n2;2,5\n", [1.234, 2.5]),
        ("a;b\n0,5;1.234\n2;25\n", [1234.0, 25.0]),
        ("a,b\n0.5,\"1,234\"\n2,25\n", [1234.0, 25.0]),
        ("a,b\n1,1.234\n2,2.345\n", [1.234, 2.345]),
    ] {
        assert_eq!(read(text).numbers(1).unwrap(), expected, "{text}");
    }
}

#[test]
fn written_text_stays_text_and_numbers_stay_numbers() {
    let out = written(&read("=a;y\n=1+1;-1,5\nx,z;+2\n"), "y", vec![1e-200, f64::NAN]);
    assert_eq!(out, "'=a,y_input,y\n'=1+1,-1.5,1e-200\n\"x,z\",+2,\n");
}

#[test]
fn columns_in_memory_make_a_table() {
    let texts = Cells::Texts(vec![Some("1".into()), None]);
    let table = Table::from_columns(vec![
        ("x".into(), Cells::Numbers(vec![0.5, f64::NAN])),
        ("t".into(), texts),
    ])
    .unwrap();
    assert_eq!((table.content(1), table.place(1)), (Content::Text, Place::Row(1)));
    assert!(table.numbers(1).is_err());
    assert_eq!(written(&table, "new", vec![1.0, 2.0]), "x,t,new\n0.5,1,1\n,,2\n");
}

#[test]
fn a_large_file_reads_alike_whole_in_batches_and_a_second_time() {
    let row = |i: u32| {
        format!(
            "{i},5;\"two\r\nlines; \"\"{i}\"\"\"\r\n{}",
            if i.is_multiple_of(1000) { "\r\n" } else { "" }
        )
    };
    let text = format!("x;note\r\n{}", (0..200_000).map(row).collect::<String>());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    let whole = Table::open(file.path(), &Options::default()).unwrap();
    let (notes, mut row) = (whole.texts(1).unwrap(), 0);
    for batch in Reader::new(text.as_bytes(), &Options::default()).unwrap().map(Result::unwrap) {
        for (in_batch, &x) in batch.numbers(0).unwrap().iter().enumerate() {
            assert_eq!([x, whole.numbers(0).unwrap()[row]], [row as f64 + 0.5; 2]);
            assert_eq!(
                [batch.line(in_batch), whole.line(row)],
                [(2 + 2 * row + row.div_ceil(1000)) as u64; 2]
            );
            assert_eq!(notes[row], Some(format!("two\r\nlines; \"{row}\"")));
            row += 1;
        }
    }
    assert_eq!([row, whole.rows()], [200_000; 2]);
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    replace_file(&path, |out| out.write_all(b"old")).unwrap();
    let failing =
        replace_file(&path, |out| out.write_all(b"new").and(Err(std::io::Error::other("full"))));
    assert!(failing.is_err());
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]
    #[test]
    fn whatever_is_read_can_be_written_and_read_again(text in "[0-3aé,;.\"\t\r\n =#-]{0,60}") {
        if let Ok(table) = Table::from_bytes(text) {
            let out = written(&table, "new", vec![7.0; table.rows()]);
            prop_assert!(table.line(table.rows() - 1) as usize >= table.rows());
            let records: Result<Vec<_>, _> = csv::Reader::from_reader(out.as_bytes()).records().collect();
            prop_assert_eq!(records.unwrap().len(), table.rows());
        }
    }

    #[test]
    fn what_the_csv_crate_writes_is_read_to_the_last_bit(
        rows in prop::collection::vec((prop::num::f64::NORMAL, "q[a,;\t\" \n]{0,6}z", -1e4..1e4), 1..30),
        delimiter in prop::sample::select(b",;\t"),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(["x", "note", "y"]).unwrap();
        for (x, note, y) in &rows {
            writer.write_record([&format!("{x:e}"), note, &f64::to_string(y)]).unwrap();
        }
        let mut options = Options::default();
        options.delimiter = Some(delimiter);
        let table = Table::read(&writer.into_inner().unwrap()[..], &options).unwrap();
        let (x, notes, y) = (table.numbers(0).unwrap(), table.texts(1).unwrap(), table.numbers(2).unwrap());
        let found: Vec<_> = (0..table.rows()).map(|i| (x[i], notes[i].clone().unwrap(), y[i])).collect();
        prop_assert_eq!(found, rows);
    }
}

proptest! {
    #[test]
    fn a_table_of_numbers_alone_is_read_as_the_standard_library_reads_them(
        cells in prop::collection::vec("-?[0-9]{1,18}|-?[0-9]{0,9}\\.[0-9]{1,12}|[0-9]\\.[0-9]{0,2}[eE]-?[0-9]{1,2}", 60),
        (delimiter, mark) in prop::sample::select(&[(",", "."), (";", ","), ("\t", ".")][..]),
        end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let rows = cells.chunks(2).map(|row| row.join("|") + end);
        let text = format!("a|b{end}0.5|0.5{end}{}", rows.collect::<String>());
        let mut options = Options::default();
        options.header = Some(gloaming_table::Header::Line(1));
        options.keep_footer = true;
        let table = Table::read(text.replace('.', mark).replace('|', delimiter).as_bytes(), &options).unwrap();
        for (index, cell) in cells.iter().enumerate() {
            let found = table.numbers(index % 2).unwrap()[1 + index / 2];
            prop_assert_eq!(found.to_bits(), cell.parse::<f64>().unwrap().to_bits(), "{}", cell);
        }
    }
}

#[test]
fn levels_are_sorted_and_coded_alike_in_every_chunk() {
    let site = |row: usize| ["pond", "NA", "\"a \"\"b\"\"\""][row * row % 7 % 3];
    let rows =
        (0..60_000).map(|row| format!("{},{row},k{}\n", site(row + row / 9), 9 - row / 7000));
    let table = Table::from_bytes(format!("site,n,kind\n{}", rows.collect::<String>())).unwrap();
    let [kinds, sites] = &table.levels(&[2, 0]).unwrap()[..] else { panic!("two were asked for") };
    assert_eq!(sites.names, ["a \"b\"", "pond"]);
    for row in 0..60_000 {
        assert_eq!(kinds.codes[row] as usize, 8 - row / 7000);
        let expected = match site(row + row / 9) {
            "pond" => 1,
            "NA" => gloaming_table::Levels::MISSING,
            _ => 0,
        };
        assert_eq!(sites.codes[row], expected);
    }
}

#[test]
fn words_among_numbers_are_mistakes_unless_all_are_codes() {
    let content = |cells: &[&str], times: usize| {
        let rows: String = cells.repeat(times).iter().flat_map(|cell| ["0;", cell, "\n"]).collect();
        read(format!("a;b\n{rows}")).content(1)
    };
    assert_eq!(content(&["3 beds", "4 beds"], 9), Content::Text);
    assert_eq!(content(&["0", "1", "2", "3+"], 9), Content::Text);
    assert_eq!(content(&["0", "1", "2", "3+"], 1), Content::Numbers);
    assert_eq!(content(&[&["4", "6"].repeat(9)[..], &["rotary"]].concat(), 9), Content::Numbers);

    let measured: Vec<_> = (1..20).map(|value| value.to_string()).collect();
    let censored: Vec<_> = measured.iter().flat_map(|value| [value, "<1", "<1"]).collect();
    assert_eq!(content(&censored, 3), Content::Numbers);
}

#[test]
fn evenly_spaced_numbers_above_others_are_in_doubt() {
    let rows = "391,455,402,388\n420,398,461,407\n444,415,390,432\n";
    assert!(refusal(&format!("400,410,420,430\n{rows}")).contains("could be the names"));
    assert_eq!(read(format!("400,410,425,430\n{rows}")).rows(), 4);
}

#[test]
fn a_decimal_comma_beside_columns_with_points_is_told_of() {
    let table = read("a,b\n0.5,11\n1.5,\"20,22\"\n");
    assert!(table.notices()[0].to_string().contains("read `20,22` as 20.22"));
}

#[test]
fn rows_that_are_copied_come_out_as_those_that_are_rewritten() {
    let rows =
        (0..9000).map(|row| format!("{row},-{row}.50,{}\r\n", ["", "NA", "+1e3", "-"][row % 4]));
    let text = format!("a,b,c\r\n{}", rows.collect::<String>());
    let answers: Vec<_> = (0..9000).map(f64::from).collect();
    let [copied, rewritten] = [",", "\t"]
        .map(|delimiter| written(&read(text.replace(',', delimiter)), "y", answers.clone()));
    assert!(copied == rewritten && copied.ends_with("\n8999,-8999.50,-,8999\n"));
}

#[test]
fn a_copy_that_cannot_fit_in_memory_is_refused() {
    let table = read("a\n1\n2\n");
    table.check_room(1000).unwrap();
    assert!(
        table.check_room(usize::MAX / 64).unwrap_err().to_string().contains("not enough memory")
    );
}

#[test]
fn row_labels_do_not_hide_the_header() {
    for (text, name) in [
        (",kind,site\n0,wren,fen\n1,tit,bay\n2,wren,bay\n", "kind"),
        ("mass\n1 9.5\n2 7\n3 8\n", "mass"),
        ("warm cold\n1 244 225\n2 255 247\n3 253 249\n", "warm"),
    ] {
        let table = read(text);
        assert_eq!((table.rows(), table.is_unnamed(0), table.name(1)), (3, true, name));
    }
}

#[test]
fn spaces_part_thousands_unless_they_part_every_line_alike() {
    assert_eq!(read("people\n12 345\n950\n").numbers(0).unwrap(), [12_345.0, 950.0]);
    assert_eq!(read("x y\n12 345\n14 950\n").numbers(1).unwrap(), [345.0, 950.0]);
}
