use std::fmt;

use gloaming_inference::{FisNotice, Name, readable};
use gloaming_table::{Place, Remedy, Table};

use crate::rows::LISTED_LEVELS;

/// Something about a result that its user should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Notice {
    /// These columns hold text, so they are not inputs.
    TextColumns(Vec<String>),
    /// This column holds no values.
    EmptyColumn(String),
    /// This column numbers the rows, so it is not an input.
    RowNumbers(String),
    /// This input holds one value, so it played no part.
    ConstantColumn(Name),
    /// These columns are a model's answers, so they are not inputs.
    AnswerColumns(Vec<String>),
    /// This column lacks a value in so many of the rows that it is not an input.
    SparseColumn { column: String, missing: usize, rows: usize },
    /// This value lies very far from all others of its column.
    WildValue { place: Place, column: String, value: f64 },
    /// These two levels of a column differ in letter case alone.
    TwinLevels { column: String, levels: [String; 2] },
    /// From this row on, the time in this column does not rise by even steps.
    UnevenSteps { column: String, place: Place },
    /// These rows lack a value, most often in this column, and were left out of the fit.
    SkippedRows { places: Places, column: String },
    /// Rows with nothing in them, from this line on, were not written.
    EmptyRows(u64),
    /// The table has no header, so its columns were taken as these inputs.
    ByPosition(Vec<String>),
    /// This many rows at the start of a series lack the earlier values that the lags need.
    NoPast(usize),
    /// These rows got no answer.
    UnansweredRows(Places),
    /// The model has not seen this level, so its rows get no answer.
    UnknownLevel(Name),
    /// This many rows lie far from what the model was made for.
    Extrapolated(usize),
    /// From an allometric analysis.
    Allometry(crate::AllometryNotice),
    /// From the search for causal combinations.
    Causal(crate::CausalNotice),
    /// From the reader of a table.
    Table(gloaming_table::Notice),
    /// From the reader of a `.fis` file.
    Fis(FisNotice),
    /// From the clustering.
    Cluster(gloaming_cluster::Notice),
    /// From the learner.
    Learn(gloaming_models::Notice),
}

impl Notice {
    /// The settings that would overrule it.
    pub fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::Table(notice) => notice.remedies(),
            Self::Allometry(notice) => notice.remedies(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn of_table(table: &Table) -> Vec<Self> {
        table.notices().iter().cloned().map(Self::Table).collect()
    }

    pub(crate) fn of_learner(notices: &[gloaming_models::Notice], inputs: &[Name]) -> Vec<Self> {
        let has_levels = inputs.iter().any(|name| name.level.is_some());
        let named = notices.iter().filter_map(|notice| match notice {
            gloaming_models::Notice::ConstantColumn { column } => {
                Some(Self::ConstantColumn(inputs[*column].clone()))
            }
            // A column's indicators always sum to 1, and the printed rules allow for it.
            gloaming_models::Notice::DependentInputs if has_levels => None,
            other => Some(Self::Learn(other.clone())),
        });
        named.collect()
    }

    /// Joins a batch's notice with those of the batches before it.
    pub(crate) fn add_to(self, earlier: &mut Vec<Self>) {
        let mut levels = 0;
        for other in &mut *earlier {
            match (other, &self) {
                (Self::Extrapolated(total), Self::Extrapolated(rows)) => return *total += rows,
                (Self::UnansweredRows(all), Self::UnansweredRows(lines)) => {
                    return all.extend(lines);
                }
                (other, own) if other == own => return,
                (Self::UnknownLevel(_), Self::UnknownLevel(_)) => levels += 1,
                _ => {}
            }
        }
        earlier.extend((levels < LISTED_LEVELS).then_some(self));
    }
}

/// Some rows of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Places {
    /// How many there are.
    pub count: usize,
    /// Where the first few are.
    pub first: Vec<Place>,
}

impl Places {
    const LISTED: usize = 8;

    pub(crate) fn of(table: &Table, rows: &[usize]) -> Option<Self> {
        let first = rows.iter().take(Self::LISTED).map(|&row| table.place(row)).collect();
        (!rows.is_empty()).then_some(Self { count: rows.len(), first })
    }

    fn extend(&mut self, later: &Self) {
        self.count += later.count;
        self.first.extend(&later.first);
        self.first.truncate(Self::LISTED);
    }
}

impl fmt::Display for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.first.iter().map(|place| place.number().to_string()).collect();
        let noun = self.first.first().map_or("line", |place| place.noun());
        let (s, more) = (plural(self.count), if self.count > lines.len() { ", …" } else { "" });
        write!(f, "{} row{s} ({noun}{s} {}{more})", self.count, lines.join(", "))
    }
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TextColumns(names) => write!(
                f,
                "columns of text are not inputs unless named as such: `{}`",
                names.join("`, `")
            ),
            Self::EmptyColumn(name) => write!(f, "`{name}` holds no values, so it is not an input"),
            Self::RowNumbers(name) => {
                write!(f, "`{name}` numbers the rows, so it is not an input unless named as such")
            }
            Self::ConstantColumn(name) => write!(f, "`{name}` is constant, so it plays no part"),
            Self::AnswerColumns(names) => {
                write!(
                    f,
                    "a model's answers are not inputs unless named as such: `{}`",
                    names.join("`, `")
                )
            }
            Self::SparseColumn { column, missing, rows } => write!(
                f,
                "`{column}` lacks a value in {missing} of {rows} rows, so it is not an input unless \
                 named as such"
            ),
            Self::WildValue { place, column, value } => write!(
                f,
                "{place}, column `{column}`: {} is very far from all other values; check that it is \
                 no slip, and no code for a missing value",
                readable(*value, 15)
            ),
            Self::TwinLevels { column, levels: [first, second] } => write!(
                f,
                "in `{column}`, `{first}` and `{second}` count as different; if they are the same, \
                 spell them alike"
            ),
            Self::UnevenSteps { column, place } => write!(
                f,
                "`{column}` does not rise by even steps, first at {place}, but lags count rows; give \
                 each step one row, with NA where a value is missing"
            ),
            Self::SkippedRows { places, column } => {
                write!(f, "skipped {places} with a missing value, most often in `{column}`")
            }
            Self::EmptyRows(line) => write!(f, "left out the empty rows, from line {line} on"),
            Self::ByPosition(names) => {
                write!(f, "took the columns in order, as `{}`", names.join("`, `"))
            }
            Self::NoPast(1) => f.write_str("the first row serves only as the past of the next"),
            Self::NoPast(rows) => {
                write!(f, "the first {rows} rows serve only as the past of later ones")
            }
            Self::UnansweredRows(lines) => {
                write!(
                    f,
                    "no answer for {lines}, where an input is missing or unknown, or no rule fires"
                )
            }
            Self::UnknownLevel(name) => write!(f, "the model has seen no row where {name}"),
            Self::Extrapolated(rows) => write!(
                f,
                "extrapolated for {rows} row{}, far from the data that the model was made for",
                plural(*rows)
            ),
            Self::Allometry(notice) => notice.fmt(f),
            Self::Causal(notice) => notice.fmt(f),
            Self::Table(notice) => notice.fmt(f),
            Self::Fis(notice) => notice.fmt(f),
            Self::Cluster(notice) => notice.fmt(f),
            Self::Learn(notice) => notice.fmt(f),
        }
    }
}
