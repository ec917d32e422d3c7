//! From columns to the fuzzy sets that they stand for.

use gloaming_inference::readable_within;
use gloaming_kernel::Progress;
use gloaming_models::causal::{Anchors, Terms};
use gloaming_table::Table;
use ndarray::Array1;
use rayon::prelude::*;

use super::{CausalNotice, CausalSettings};
use crate::columns::{Values, levels};
use crate::dataset::{Column, Selection};
use crate::limits::MAX_LEVELS;
use crate::{Error, Notice};

/// A fuzzy set over one column.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// The column's name.
    pub column: String,
    /// How a value gives a membership.
    pub calibration: Calibration,
    /// Whether this is the complement of that set.
    pub negated: bool,
}

/// How a column's values give memberships.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Calibration {
    /// They are memberships.
    Given,
    /// By the user's anchors.
    Anchors(Anchors),
    /// This one of the terms, in its plain or its linguistically modified form.
    Term { terms: Terms, term: usize, modified: bool },
    /// One level of a column of text, and the other if there are but two.
    Level { level: String, other: Option<String> },
}

impl Condition {
    /// The condition or its complement in words, such as "age is high".
    pub fn phrase(&self, present: bool) -> String {
        let (column, present) = (&self.column, present != self.negated);
        let side = |is_high| if is_high { "high" } else { "low" }.to_owned();
        let not = if present { "" } else { "not " };
        let words = match &self.calibration {
            Calibration::Given => return format!("{not}{column}"),
            Calibration::Anchors(anchors) => side(present == anchors.values().is_sorted()),
            Calibration::Term { terms, .. } if terms.centers().len() == 2 => side(present),
            Calibration::Term { terms, term, .. } => format!("{not}{}", word(terms, *term)),
            Calibration::Level { other: Some(other), .. } if !present => other.clone(),
            Calibration::Level { level, .. } => format!("{not}{level}"),
        };
        format!("{column} is {words}")
    }

    /// The membership of a number. For a level, that is its indicator.
    #[inline]
    pub fn membership(&self, x: f64) -> f64 {
        let membership = match &self.calibration {
            Calibration::Given | Calibration::Level { .. } => x,
            Calibration::Anchors(anchors) => anchors.membership(x),
            Calibration::Term { terms, term, modified: true } => terms.modified(*term, x),
            Calibration::Term { terms, term, modified: false } => terms.plain(*term, x),
        };
        if self.negated { 1.0 - membership } else { membership }
    }

    #[inline]
    pub(super) fn of(&self, values: &Values, row: usize) -> f64 {
        self.membership(match values {
            Values::Numbers(numbers) => numbers[row],
            Values::Levels(levels) => f64::from(matches!(
                &self.calibration,
                Calibration::Level { level, .. } if levels[row].as_ref() == Some(level)
            )),
        })
    }
}

fn word(terms: &Terms, term: usize) -> String {
    let centers = terms.centers();
    match centers.len() {
        3 => ["low", "medium", "high"][term].into(),
        4 => ["very low", "low", "high", "very high"][term].into(),
        5 => ["very low", "low", "medium", "high", "very high"][term].into(),
        n => format!("near {}", readable_within(centers[term], centers[n - 1] - centers[0], 3)),
    }
}

/// A condition, and the column that it reads.
type Sourced<'a> = (Condition, &'a Values<'a>);

/// The conditions, and the outcome, which is the last of the selected columns.
pub(super) fn choose<'a>(
    table: &Table,
    selection: &'a Selection,
    settings: &CausalSettings,
    notices: &mut Vec<Notice>,
    progress: Progress,
) -> Result<(Vec<Sourced<'a>>, Sourced<'a>), Error> {
    let anchors = anchors_by_place(table, selection, settings)?;
    let last = selection.columns.len() - 1;
    let calibrate = |(place, column): (usize, &Column)| {
        progress.report(place as f64 / last as f64)?;
        let terms =
            settings.terms.filter(|_| place < last).unwrap_or(CausalSettings::DEFAULT_TERMS);
        match anchors[place] {
            Some(anchors) => Ok(vec![Calibration::Anchors(anchors)]),
            None => calibrations(table, column, &selection.rows, settings, terms),
        }
    };
    let all: Vec<_> = selection.columns.par_iter().enumerate().map(calibrate).collect();

    let mut conditions = Vec::new();
    for (place, (Column { name, values, .. }, sets)) in
        selection.columns.iter().zip(all).enumerate()
    {
        let (column, sets) = (name.clone(), sets?);
        match sets.len() {
            0 if place == last => return Err(Error::ConstantOutcome(column)),
            0 => notices.push(Notice::ConstantColumn(column.clone().into())),
            levels @ 2.. if place == last => {
                return Err(Error::TooManyLevels { column, levels, limit: 2 });
            }
            _ => {}
        }
        let negated = settings.negate && place == last;
        let condition = |calibration| Condition { column: column.clone(), calibration, negated };
        conditions.extend(sets.into_iter().map(|set| (condition(set), values)));
    }
    if may_be_memberships(&conditions, &selection.rows) {
        notices.push(Notice::Causal(CausalNotice::MayBeMemberships));
    }
    let outcome = conditions.pop().filter(|_| !conditions.is_empty()).ok_or(Error::NoInputs)?;
    Ok((conditions, outcome))
}

fn anchors_by_place(
    table: &Table,
    selection: &Selection,
    settings: &CausalSettings,
) -> Result<Vec<Option<Anchors>>, Error> {
    let mut by_place = vec![None; selection.columns.len()];
    for (name, anchors) in &settings.anchors {
        let column = table.find(name)?;
        table.numbers(column)?;
        let clash = |second| Error::TwoRoles { column: name.clone(), first: "anchored", second };
        let place = selection.columns.iter().position(|used| used.position == column);
        if by_place[place.ok_or_else(|| clash("left out"))?].replace(*anchors).is_some() {
            return Err(clash("anchored again"));
        }
    }
    Ok(by_place)
}

/// The sets of one column without anchors. A constant column has none.
fn calibrations(
    table: &Table,
    Column { name, values, .. }: &Column,
    rows: &[usize],
    settings: &CausalSettings,
    count: usize,
) -> Result<Vec<Calibration>, Error> {
    // Of two complementary sets, the second says all.
    let telling = |count: usize| usize::from(count <= 2)..count;
    match values {
        Values::Levels(texts) => {
            let levels = levels(name, texts, rows, MAX_LEVELS)?;
            let other = (levels.len() == 2).then(|| levels[0].clone());
            let set = |level| Calibration::Level { level, other: other.clone() };
            Ok(levels[telling(levels.len())].iter().cloned().map(set).collect())
        }
        Values::Numbers(numbers) if settings.memberships => {
            match rows.iter().find(|&&row| !(0.0..=1.0).contains(&numbers[row])) {
                None => Ok(vec![Calibration::Given]),
                Some(&row) => Err(Error::NotAMembership {
                    place: table.place(row),
                    column: name.clone(),
                    value: numbers[row],
                }),
            }
        }
        Values::Numbers(numbers) => {
            let complete: Array1<_> = rows.iter().map(|&row| numbers[row]).collect();
            let terms = Terms::fit(complete.view(), count)?.clear_of(complete.view());
            let modified = !settings.plain_fcm;
            let set = |term| Calibration::Term { terms: terms.clone(), term, modified };
            Ok(telling(terms.centers().len()).map(set).collect())
        }
    }
}

/// Whether all the columns that were given terms lie from 0 to 1, and the terms changed some value.
fn may_be_memberships(conditions: &[Sourced], rows: &[usize]) -> bool {
    let numbers = || {
        let termed = conditions.iter().filter_map(|(condition, values)| match values {
            Values::Numbers(numbers)
                if matches!(condition.calibration, Calibration::Term { .. }) =>
            {
                Some(numbers)
            }
            _ => None,
        });
        termed.flat_map(|numbers| rows.iter().map(|&row| numbers[row]))
    };
    numbers().all(|x| (0.0..=1.0).contains(&x)) && numbers().any(|x| x.fract() != 0.0)
}
