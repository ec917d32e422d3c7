//! From a table to the measurements of a study.

use std::collections::HashSet;

use gloaming_allometry::{self as allometry, Logarithm, MAX_GROUPS, Measurements};
use gloaming_table::{Content, Table};
use ndarray::Array1;

use super::{AllometryNotice, AllometrySettings};
use crate::columns::Values;
use crate::dataset::{Column, Selection};
use crate::{Error, Lags, Notice, SettingError};

/// How many of a table's other columns are searched for levels that share their residuals.
const MAX_LABELS: usize = 50;

/// The size, the trait or a covariate, over the complete rows.
pub(super) struct Measured {
    pub name: String,
    pub base: Logarithm,
    values: Array1<f64>,
}

pub(super) struct Levelled {
    pub name: String,
    position: usize,
    levels: Vec<Option<String>>,
}

pub(super) struct StudyColumns<'a> {
    table: &'a Table,
    /// The complete rows.
    pub rows: Vec<usize>,
    /// The size, the trait, then the covariates.
    pub measured: Vec<Measured>,
    pub groups: Vec<Levelled>,
    pub subject: Option<Levelled>,
    /// The positions of the columns that have a role.
    used: Vec<usize>,
}

impl<'a> StudyColumns<'a> {
    pub(super) fn read(
        table: &'a Table,
        x: &str,
        y: &str,
        settings: &AllometrySettings,
    ) -> Result<(Self, Vec<Notice>), Error> {
        let used = positions_of_roles(table, x, y, settings)?;
        let (numbers, texts) = used.split_at(2 + settings.covariates.len());
        let levelled = |&position: &usize| {
            Ok(Levelled {
                name: table.name(position).into(),
                position,
                levels: table.texts(position)?,
            })
        };
        let mut groups: Vec<_> = texts.iter().map(levelled).collect::<Result<_, Error>>()?;
        let (rows, mut notices) = complete_rows(table, numbers, &groups)?;
        let subject = groups.split_off(settings.group.len()).pop();

        let mut logged = Vec::new();
        for name in &settings.logged_columns {
            logged.push(table.find(name)?);
            let is_measured = logged.last().is_some_and(|position| numbers.contains(position));
            SettingError::unless(
                is_measured,
                "logged_columns",
                "the size, the trait or covariates",
                name,
            )?;
        }
        let mut measured = Vec::new();
        for &position in numbers {
            let name = table.name(position).to_owned();
            let is_logged = logged.is_empty() || logged.contains(&position);
            let base = settings.logged.filter(|_| is_logged).unwrap_or(Logarithm::None);
            if settings.logged.is_none() {
                check_not_logged(&name, table.numbers(position)?, &rows)?;
            }
            measured.push(Measured { name, base, values: positive(table, position, base, &rows)? });
        }
        let (marked, plain): (Vec<_>, Vec<_>) = (measured.iter())
            .filter(|column| column.base != Logarithm::None)
            .map(|column| column.name.clone())
            .partition(|name| names_a_logarithm(name));
        if let (true, Some(plain), false) = (logged.is_empty(), plain.first(), marked.is_empty()) {
            notices.push(Notice::Allometry(AllometryNotice::PerhapsNotLogged {
                column: plain.clone(),
                others: marked,
            }));
        }
        Ok((Self { table, rows, measured, groups, subject, used }, notices))
    }

    pub(super) fn measurements(&self) -> Result<Measurements<'_>, Error> {
        let mut data =
            Measurements::new(self.measured[0].values.view(), self.measured[1].values.view());
        for covariate in &self.measured[2..] {
            data = data.covariate(&covariate.name, covariate.values.view());
        }
        for column in &self.groups {
            let levels = self.levels(column).collect::<HashSet<_>>().len();
            if levels > MAX_GROUPS {
                return Err(Error::TooManyLevels {
                    column: column.name.clone(),
                    levels,
                    limit: MAX_GROUPS,
                });
            }
            data = data.group(self.levels(column));
        }
        match &self.subject {
            Some(column) => Ok(data.subject(self.levels(column))),
            None => self.with_labels(data),
        }
    }

    fn levels<'b>(&'b self, column: &'b Levelled) -> impl Iterator<Item = &'b str> {
        self.rows.iter().filter_map(|&row| column.levels[row].as_deref())
    }

    /// Adds the other columns that could name something: those of text or of whole numbers.
    fn with_labels<'b>(&self, mut data: Measurements<'b>) -> Result<Measurements<'b>, Error> {
        let table = self.table;
        let whole_numbers = |position| {
            let is_whole = |value: &f64| value.is_nan() || value.fract() == 0.0;
            table.numbers(position).ok().filter(|values| values.iter().all(is_whole))
        };
        let others = (0..table.names().len()).filter(|position| !self.used.contains(position));
        let others =
            others.filter(|&j| table.content(j) == Content::Text || whole_numbers(j).is_some());
        for position in others.take(MAX_LABELS) {
            let name = table.name(position);
            data = if table.content(position) == Content::Text {
                let texts = table.texts(position)?;
                data.label(name, self.rows.iter().map(|&row| texts[row].as_deref()))
            } else {
                let values = table.numbers(position)?;
                data.label(
                    name,
                    self.rows
                        .iter()
                        .map(|&row| (!values[row].is_nan()).then(|| values[row].to_bits())),
                )
            };
        }
        Ok(data)
    }
}

/// The size, the trait, the covariates, the groups, and the subject.
fn positions_of_roles(
    table: &Table,
    x: &str,
    y: &str,
    settings: &AllometrySettings,
) -> Result<Vec<usize>, Error> {
    let mut roles = vec![(x, "the size"), (y, "the trait")];
    roles.extend(settings.covariates.iter().map(|name| (name.as_str(), "a covariate")));
    roles.extend(settings.group.iter().map(|name| (name.as_str(), "a group")));
    roles.extend(settings.subject.iter().map(|name| (name.as_str(), "the subject")));
    let mut positions = Vec::new();
    for &(name, second) in &roles {
        let position = table.find(name)?;
        if let Some(earlier) = positions.iter().position(|&other| other == position) {
            return Err(Error::TwoRoles {
                column: table.name(position).into(),
                first: roles[earlier].1,
                second,
            });
        }
        positions.push(position);
    }
    Ok(positions)
}

fn complete_rows(
    table: &Table,
    numbers: &[usize],
    texts: &[Levelled],
) -> Result<(Vec<usize>, Vec<Notice>), Error> {
    let column = |position, values| Column { position, name: table.name(position).into(), values };
    let mut columns = Vec::new();
    for &position in numbers {
        columns.push(column(position, Values::Numbers(table.numbers(position)?.into())));
    }
    columns.extend(
        texts.iter().map(|text| column(text.position, Values::Levels(text.levels.clone()))),
    );
    let selection = Selection::complete(table, columns, Lags::new(), Notice::of_table(table))?;
    Ok((selection.rows, selection.notices))
}

/// Some rows of a column as they were measured.
pub(super) fn positive(
    table: &Table,
    position: usize,
    base: Logarithm,
    rows: &[usize],
) -> Result<Array1<f64>, Error> {
    let recorded = table.numbers(position)?;
    let values: Array1<f64> = rows.iter().map(|&row| base.restore(recorded[row])).collect();
    match values.iter().position(|value| !Measurements::RANGE.contains(value)) {
        Some(row) => Err(Error::NotPositive {
            place: table.place(rows[row]),
            column: table.name(position).into(),
            value: values[row],
        }),
        None => Ok(values),
    }
}

fn check_not_logged(name: &str, values: &[f64], rows: &[usize]) -> Result<(), allometry::Error> {
    // A code for a missing value, such as -999, is one value however often it stands there.
    let negatives = rows.iter().map(|&row| values[row]).filter(|&value| value < 0.0);
    let are_small = || rows.iter().all(|&row| values[row].abs() < 50.0);
    let evidence = if names_a_logarithm(name) {
        "its name says so"
    } else if negatives.map(f64::to_bits).collect::<HashSet<_>>().len() > 2 && are_small() {
        "several of its values are negative"
    } else {
        return Ok(());
    };
    Err(allometry::Error::LooksLogged { column: name.into(), evidence })
}

/// Whether a word of the name is `log`, `ln` or `lg`, as in `log10_length`, `LogMass` and `ln(W)`.
fn names_a_logarithm(name: &str) -> bool {
    let mut words = String::new();
    let mut after_lower_case = false;
    for letter in name.chars() {
        if after_lower_case && letter.is_uppercase() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase());
        after_lower_case = letter.is_lowercase();
    }
    let words: Vec<_> = words
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let is_prefixed = |word: &str| {
        let measures = ["mass", "weight", "wt", "length", "len", "size", "body", "brain", "area"];
        ["log", "ln"]
            .iter()
            .any(|prefix| word.strip_prefix(prefix).is_some_and(|rest| measures.contains(&rest)))
    };
    words.iter().any(|word| is_prefixed(word) || ["log", "loge"].contains(word))
        || (words.len() > 1 && words.iter().any(|word| ["ln", "lg"].contains(word)))
}

#[test]
fn logarithms_are_known_by_a_whole_word() {
    for name in ["log10_length", "LogMass", "ln(W)", "lnW", "mass.log", "logweight", "LOG BMR"] {
        assert!(names_a_logarithm(name), "{name}");
    }
    for name in ["length", "logger", "Catalog", "LN", "ecology", "kiln_mass", "LNG"] {
        assert!(!names_a_logarithm(name), "{name}");
    }
}
