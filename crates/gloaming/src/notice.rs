use std::fmt;

use gloaming_inference::{FileNotice, Name, readable};
use gloaming_models::Learned;
use gloaming_table::{Place, Remedy, Table};

use crate::Exclusion;
use crate::rows::LISTED_LEVELS;

const LISTED_COLUMNS: usize = 20;

/// Something about a result that its user should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Notice {
    /// These columns are not inputs, since they were not named as such.
    Excluded { columns: Vec<String>, reason: Exclusion },
    /// This input holds one value, so it played no part.
    ConstantColumn(Name),
    /// This many rows are copies of others, and were kept with them in every split.
    Copies(usize),
    /// Every held-out row had only levels that the other rows lack.
    NothingHeldOut,
    /// The model leans on a column with so many levels.
    ManyLevels { column: String, levels: usize },
    /// So few of a class's rows were found; and a threshold at which more would be.
    MissedClass { class: String, found: usize, rows: usize, threshold: Option<f64> },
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
    /// These rows were answered with stand-ins for their gaps.
    FilledGaps(Places),
    /// No rule fires for this many rows, so they got a default.
    Defaulted(usize),
    /// Errors were measured only this many steps ahead, so later forecasts have no bounds.
    UnmeasuredSteps(usize),
    /// The model has not seen this level, so it is a gap.
    UnknownLevel(Name),
    /// This many rows lie far from what the model was made for.
    Extrapolated(usize),
    /// From an allometric analysis.
    Allometry(crate::AllometryNotice),
    /// From the search for causal combinations.
    Causal(crate::CausalNotice),
    /// From the reader of a table.
    Table(gloaming_table::Notice),
    /// From the reader of a controller's file.
    Fis(FileNotice),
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
            Self::Causal(notice) => notice.remedies(),
            Self::Cluster(notice) => crate::clustering::remedies(notice),
            Self::MissedClass { threshold: Some(threshold), .. } => {
                vec![
                    Remedy::new("to find more at the cost of false alarms", "threshold")
                        .value(readable(*threshold, 2)),
                ]
            }
            Self::ManyLevels { column, .. } => {
                vec![Remedy::new("to measure the error on new ones", "subject").value(column)]
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn of_table(table: &Table) -> Vec<Self> {
        table.notices().iter().cloned().map(Self::Table).collect()
    }

    pub(crate) fn of_learner(model: &Learned) -> Vec<Self> {
        let inputs = crate::model::learned_inputs(model);
        let named = model.notices().iter().map(|notice| match notice {
            gloaming_models::Notice::ConstantColumn { column } => {
                Self::ConstantColumn(inputs[*column].column.as_str().into())
            }
            other => Self::Learn(other.clone()),
        });
        named.collect()
    }

    /// Adds a column to the notice of those that are excluded for the same reason.
    pub(crate) fn exclude(column: &str, reason: Exclusion, notices: &mut Vec<Self>) {
        for notice in &mut *notices {
            if let Self::Excluded { columns, reason: other } = notice
                && *other == reason
            {
                return columns.push(column.into());
            }
        }
        notices.push(Self::Excluded { columns: vec![column.into()], reason });
    }

    /// Joins a batch's notice with those of the batches before it.
    pub(crate) fn add_to(self, earlier: &mut Vec<Self>) {
        let mut levels = 0;
        for other in &mut *earlier {
            match (other, &self) {
                (Self::Extrapolated(total), Self::Extrapolated(rows))
                | (Self::Defaulted(total), Self::Defaulted(rows)) => return *total += rows,
                (Self::UnansweredRows(all), Self::UnansweredRows(lines))
                | (Self::FilledGaps(all), Self::FilledGaps(lines)) => {
                    return all.extend(lines);
                }
                (other, this) if other == this => return,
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
        Self::placed(rows, |row| table.place(row))
    }

    pub(crate) fn of_array(rows: &[usize]) -> Option<Self> {
        Self::placed(rows, Place::Row)
    }

    fn placed(rows: &[usize], place: impl Fn(usize) -> Place) -> Option<Self> {
        let first = rows.iter().copied().take(Self::LISTED).map(place).collect();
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
            Self::Excluded { columns, reason } => {
                let more = columns.len().saturating_sub(LISTED_COLUMNS);
                write!(f, "`{}`", columns[..columns.len() - more].join("`, `"))?;
                if more > 0 {
                    write!(f, " and {more} more")?;
                }
                write!(f, " {}", reason.words(columns.len() > 1))
            }
            Self::ConstantColumn(name) => write!(f, "`{name}` is constant, so it plays no part"),
            Self::NothingHeldOut => {
                f.write_str("there is no held-out error, since no held-out row has a level that the others have")
            }
            Self::Copies(rows) => write!(
                f,
                "{rows} row{} repeat{} an earlier one; copies count as one piece of evidence, and are held out together",
                plural(*rows),
                if *rows == 1 { "s" } else { "" }
            ),
            Self::ManyLevels { column, levels } => write!(
                f,
                "the model leans on `{column}`, so its error holds for those {levels} levels alone, and will be larger for new ones"
            ),
            Self::MissedClass { class, found, rows, .. } => write!(
                f,
                "the model finds {} of the {rows} row{} of the class `{class}`, so its accuracy says little",
                if *found == 0 { "none".into() } else { format!("only {found}") },
                plural(*rows)
            ),
            Self::WildValue { place, column, value } => write!(
                f,
                "{place}, column `{column}`: {} is very far from all other values; check it for a \
                 typing error, or a code for a missing value",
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
            Self::FilledGaps(places) => {
                write!(f, "answered {places} with stand-ins for missing or unknown inputs")
            }
            Self::Defaulted(rows) => write!(
                f,
                "no rule fires for {rows} row{}, so the answer there is the output's default, or as in MATLAB the middle of its range",
                plural(*rows)
            ),
            Self::UnmeasuredSteps(steps) => write!(
                f,
                "errors were measured {steps} step{} ahead, so later forecasts have no bounds",
                plural(*steps)
            ),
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
