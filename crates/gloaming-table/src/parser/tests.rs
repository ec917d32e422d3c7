//! The quick reading of regular chunks against the general one. For a long run, set `PROPTEST_CASES`.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Mark;
use crate::text::records::{Field, line_ends};

/// Numbers of every length round the limits of the quick reading, and near misses.
fn cell() -> impl Strategy<Value = String> {
    let digits = |max: usize| {
        let digits = prop::collection::vec(b'0'..=b'9', 0..=max);
        digits.prop_map(|digits| String::from_utf8(digits).unwrap())
    };
    let sign = select(&["", "", "", "", "-", "-", "+", "−", " "][..]);
    let mark = select(&[".", ".", ".", ".", ".", "", "", "", ",", "/", ":", "e", "-", "é"][..]);
    let number = (sign, prop_oneof![digits(3), digits(17)], mark, digits(9));
    let number = number.prop_map(|(sign, whole, mark, rest)| [sign, &whole, mark, &rest].concat());
    let words = ["", "NA", "-", ".", "-.", "1.2.3", "1.234", "inf", "a b", "Total", "\"\"", "# x"];
    let faults =
        ["\"", "5\" x", "\"a\"\"b\"", " \"1\"", "\"1\" ", "\"\n\"", "\r", "\n", "\t", "\0"];
    prop_oneof![
        320 => number.clone(),
        10 => number.prop_map(|number| format!("\"{number}\"")),
        20 => select(words.to_vec()).prop_map(String::from),
        2 => select(faults.to_vec()).prop_map(String::from),
    ]
}

fn parser(width: usize, delimiter: u8, decimal: Option<Mark>) -> Parser {
    let mut layout = Layout::of_names(vec!["x".into(); width]);
    layout.dialect.delimiter = delimiter;
    layout.options.decimal = decimal;
    Parser::new(layout)
}

fn chunk(text: String) -> Chunk {
    Chunk { line: 2, lines: line_ends(text.as_bytes()), text }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.max(3000),
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]
    #[test]
    fn a_grid_reads_as_its_records_do(
        cells in prop_oneof![Just(12), Just(60)].prop_flat_map(|count| prop::collection::vec(cell(), count)),
        width in select(&[1, 2, 3, 4, 6][..]),
        delimiter in select(&b";;\t\t|,, .-"[..]),
        decimal in select(&[None, Some(Mark::Point), Some(Mark::Comma)][..]),
        swaps_marks: bool,
        end in select(&["\n", "\r\n"][..]),
    ) {
        let swapped = |cell: &String| if swaps_marks { cell.replace('.', ",") } else { cell.clone() };
        let cells: Vec<_> = cells.iter().map(swapped).collect();
        let rows = cells.chunks(width).map(|row| row.join(&char::from(delimiter).to_string()) + end);
        let chunk = chunk(rows.collect());
        let parser = parser(width, delimiter, decimal);
        if let Some(grid) = Grid::of(&chunk, &parser.layout) {
            let general = parser.parse_records(&chunk).unwrap();
            // Printed numbers tell -0 from 0, and NaN equals NaN.
            prop_assert_eq!(format!("{:?}", parser.parse_grid(&grid, 2)), format!("{general:?}"));

            let mut records = Records::new(&chunk.text, 2, parser.layout.dialect);
            let mut fields = Vec::new();
            for row in 0..grid.rows() {
                records.read(&mut fields).unwrap();
                prop_assert!(grid.row(row).map(Field::text).eq(fields.iter().map(|field| field.text())));
            }
        }
    }
}

#[test]
fn ordinary_text_is_read_as_a_grid() {
    let parser = parser(3, b',', None);
    for row in ["1.5,-2,3e4\n", "\"7\",\"a, b\",\r\n", ",süd,NA\n"] {
        let chunk = chunk(row.repeat(50));
        assert_eq!(Grid::of(&chunk, &parser.layout).map(|grid| grid.rows()), Some(50), "{row}");
    }
}
