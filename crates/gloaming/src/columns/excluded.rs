//! Columns that are not inputs unless they are named as such.

use std::collections::HashSet;

use gloaming_table::{Content, Table};

/// Names that say beyond doubt that a column identifies rows or individuals, as does any that ends in `id`.
const IDENTIFIERS: [&str; 6] = ["#", "rowid", "rownames", "patient", "subject", "participant"];
/// Last words of a name that means no more than a count of the rows, if that is what its column holds.
const COUNTERS: [&str; 14] = [
    "idx",
    "row",
    "no",
    "nr",
    "num",
    "number",
    "obs",
    "observation",
    "rank",
    "case",
    "record",
    "sample",
    "specimen",
    "key",
];
/// Fewer rows than this may rise by one through chance.
const TELLING_ROWS: usize = 8;

/// Why a column is no input, unless it is named as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Exclusion {
    /// It holds no values.
    Empty,
    /// The workbook hides it.
    Hidden,
    /// It numbers the rows, or tells the time of a series.
    RowNumbers,
    /// Its name says that it identifies rows or individuals.
    Identifier,
    /// It holds a model's answers.
    Answers,
    /// It holds text, and the method takes numbers.
    Text,
    /// It lacks a value in so many of the rows that the method cannot use it.
    Sparse { missing: usize, rows: usize },
    /// Most of its texts stand in one row only.
    Unique,
    /// It holds dates.
    Dates,
    /// Its texts only restate the target.
    Restatement,
}

impl Exclusion {
    /// What follows the columns' names in a notice.
    pub(crate) fn words(self, is_plural: bool) -> String {
        let (s, its, is, input) = if is_plural {
            ("", "their", "they are", "inputs")
        } else {
            ("s", "its", "it is", "an input")
        };
        let reason = match self {
            Self::Empty => format!("hold{s} no values"),
            Self::Hidden => {
                format!("{} hidden in the workbook", if is_plural { "are" } else { "is" })
            }
            Self::RowNumbers => format!("number{s} the rows"),
            Self::Identifier => format!("name{s} rows or individuals, to judge by {its} heading"),
            Self::Answers => format!("hold{s} a model's answers"),
            Self::Text => format!("hold{s} text"),
            Self::Sparse { missing, rows } => {
                format!("lack{s} a value in {missing} of {rows} rows")
            }
            Self::Unique => format!("hold{s} mostly unique texts, which new rows will not repeat"),
            Self::Dates => format!("hold{s} dates, which new rows will not repeat"),
            Self::Restatement => format!("restate{s} the target"),
        };
        let unless = if self == Self::Empty { "" } else { " unless named as such" };
        format!("{reason}, so {is} not {input}{unless}")
    }
}

/// What a column's name and numbers tell against it.
pub(super) fn exclusion(table: &Table, column: usize) -> Option<Exclusion> {
    let name = table.name(column);
    if table.content(column) == Content::Nothing {
        Some(Exclusion::Empty)
    } else if table.is_hidden(column) {
        Some(Exclusion::Hidden)
    } else if is_an_answer(table, name) {
        Some(Exclusion::Answers)
    } else if (column == 0 && table.is_unnamed(column)) || name.starts_with("Unnamed: ") {
        // The row labels that R and pandas write.
        Some(Exclusion::RowNumbers)
    } else if rises_by_one(table, column) && (is_identifier(name) || is_counter(table, name)) {
        Some(Exclusion::RowNumbers)
    } else {
        (is_identifier(name) && could_identify(table, column)).then_some(Exclusion::Identifier)
    }
}

fn is_identifier(name: &str) -> bool {
    let lower = name.to_lowercase();
    let is_joined =
        |end| name.strip_suffix(end).is_some_and(|start| start.ends_with(char::is_lowercase));
    IDENTIFIERS.contains(&lower.as_str())
        || words(&lower).last() == Some("id")
        || is_joined("ID")
        || is_joined("Id")
}

/// An inner diameter is no whole number, and a flag for patients has two values.
fn could_identify(table: &Table, column: usize) -> bool {
    let Ok(values) = table.numbers(column) else { return true };
    let mut known = values.iter().filter(|value| !value.is_nan());
    let mut seen = HashSet::new();
    known.clone().all(|value| value.fract() == 0.0)
        && known.any(|value| seen.insert(value.to_bits()) && seen.len() > 2)
}

fn is_counter(table: &Table, name: &str) -> bool {
    // R calls the row labels of a file that it has read `X`.
    let is_from_r = name == "X" && table.names().all(|other| other != "Y");
    let is_joined =
        |end| name.strip_suffix(end).is_some_and(|start| start.ends_with(char::is_lowercase));
    is_from_r
        || ["index", "rowindex"].contains(&words(&name.to_lowercase()).collect::<String>().as_str())
        || is_joined("No")
        || is_joined("Nr")
        || words(&name.to_lowercase()).last().is_some_and(|word| COUNTERS.contains(&word))
}

fn rises_by_one(table: &Table, column: usize) -> bool {
    let rises =
        |values: &[f64]| values.len() > 2 && values.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
    table.numbers(column).is_ok_and(rises)
}

/// Whether a column counts the rows, from 0 or from 1.
pub(crate) fn counts_rows(table: &Table, column: usize) -> bool {
    table.rows() >= TELLING_ROWS
        && rises_by_one(table, column)
        && table.numbers(column).is_ok_and(|values| [0.0, 1.0].contains(&values[0]))
}

/// Whether a column is one of those that a model's answers added to the table.
fn is_an_answer(table: &Table, name: &str) -> bool {
    let is_predicted =
        |output: &str| table.contains(output) && table.contains(&format!("predicted_{output}"));
    let output = ["predicted_", "lower_", "upper_", "left_foot_", "right_foot_", "rules_"]
        .into_iter()
        .find_map(|start| name.strip_prefix(start));
    let goes_with_any = name.starts_with("probability_") || name == crate::predict::MISSING_INPUTS;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let of_clusters =
        ["cluster", "membership", "lower_membership", "upper_membership", "typicality"];
    output.is_some_and(is_predicted)
        || (goes_with_any && table.names().any(|other| other.starts_with("predicted_")))
        || (of_clusters.contains(&stem)
            && table.contains("cluster")
            && table.contains("membership_1"))
}

pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
