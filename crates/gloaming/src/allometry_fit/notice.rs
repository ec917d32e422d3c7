//! What the user of an allometric analysis should know, and the settings that would settle it.

use std::fmt;

use gloaming_allometry::{self as allometry, Exclusion, Row, SharedResiduals, Study};
use gloaming_table::Table;

use crate::{Notice, Places, Remedy};

/// How many groups a notice names, and how many different notices the groups may give.
const LISTED: usize = 8;
/// A column with fewer levels is more likely a sex or a site than an animal.
const MIN_SUBJECTS: usize = 7;

/// Something about an allometric analysis that its user should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum AllometryNotice {
    /// These groups have too few rows, sizes or subjects to be fitted on their own.
    SmallGroups(Vec<String>),
    /// These groups have too little data for the test of a break.
    UntestedGroups(Vec<String>),
    /// These rows were set aside as gross errors.
    Outliers(Places),
    /// These rows were set aside, since the trait is too small there for the step of its scale.
    CoarseRows(Places),
    /// The levels of another column share their residuals.
    SharedResiduals(SharedResiduals),
    /// This column was read as logarithms, though only the names of the `others` say so.
    PerhapsNotLogged { column: String, others: Vec<String> },
    /// These rows of an inventory are not in its total.
    Uncounted(Places),
    /// From the analyses of these groups, or of all rows if there are none.
    Analysis { groups: Vec<String>, notice: allometry::Notice },
}

pub(crate) fn remedies(error: &allometry::Error) -> Vec<Remedy> {
    match error {
        allometry::Error::LooksLogged { .. } => vec![
            Remedy::new("for base 10", "logged").value("10"),
            Remedy::new("for natural logarithms", "logged").value("e"),
            Remedy::new("if they are as measured", "logged").value("none"),
        ],
        _ => Vec::new(),
    }
}

pub(super) fn of_study(
    study: &Study,
    rows: &[Row],
    positions: &[usize],
    table: &Table,
) -> Vec<Notice> {
    let excluded = |why| {
        let rows = rows.iter().zip(positions).filter(|(row, _)| row.excluded == Some(why));
        Places::of(table, &rows.map(|(_, &position)| position).collect::<Vec<_>>())
    };
    let mut notices = Vec::new();
    notices.extend(excluded(Exclusion::Outlier).map(AllometryNotice::Outliers));
    notices.extend(excluded(Exclusion::Rounding).map(AllometryNotice::CoarseRows));
    notices.extend(study.shared_residuals.clone().map(AllometryNotice::SharedResiduals));
    if !study.small_groups.is_empty() {
        notices.push(AllometryNotice::SmallGroups(study.small_groups.clone()));
    }

    let mut untested = Vec::new();
    let mut merged = Vec::<(&allometry::Notice, Vec<String>)>::new();
    for (group, analysis) in study.parts() {
        for notice in &analysis.notices {
            use allometry::Notice::{TooFewSubjects, TooLittleToTest};
            if group.is_some() && matches!(notice, TooLittleToTest { .. } | TooFewSubjects { .. }) {
                untested.extend(group.clone());
            } else if let Some((_, groups)) = merged.iter_mut().find(|entry| entry.0 == notice) {
                groups.extend(group.clone());
            } else {
                merged.push((notice, Vec::from_iter(group.clone())));
            }
        }
    }
    if !untested.is_empty() {
        notices.push(AllometryNotice::UntestedGroups(untested));
    }
    let merged = merged.into_iter().take(2 * LISTED);
    notices.extend(
        merged.map(|(notice, groups)| AllometryNotice::Analysis { groups, notice: notice.clone() }),
    );
    notices.into_iter().map(Notice::Allometry).collect()
}

impl AllometryNotice {
    pub(crate) fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::SmallGroups(_) => vec![Remedy::new("to group the rows otherwise", "group")],
            Self::Outliers(_) | Self::CoarseRows(_) => {
                vec![Remedy::new("to fit every row", "keep_outliers")]
            }
            Self::SharedResiduals(SharedResiduals { name, levels, .. }) => {
                let subject =
                    Remedy::new("if each level is an animal, a plant or a species", "subject");
                let subject = (*levels >= MIN_SUBJECTS).then(|| subject.value(name));
                subject
                    .into_iter()
                    .chain([Remedy::new("to compare its levels", "group").value(name)])
                    .collect()
            }
            Self::PerhapsNotLogged { others, .. } => {
                vec![Remedy::new("if it is as measured", "logged_columns").value(others.join(","))]
            }
            Self::UntestedGroups(_) | Self::Uncounted(_) | Self::Analysis { .. } => Vec::new(),
        }
    }
}

/// "group `a`", or "20 groups (`a`, `b`, …)".
fn listed(groups: &[String]) -> String {
    if let [only] = groups {
        return format!("group `{only}`");
    }
    let more = if groups.len() > LISTED { ", …" } else { "" };
    format!("{} groups (`{}`{more})", groups.len(), groups[..groups.len().min(LISTED)].join("`, `"))
}

impl fmt::Display for AllometryNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SmallGroups(groups) => {
                write!(
                    f,
                    "there are too few rows, sizes or subjects for a power law in {}",
                    listed(groups)
                )
            }
            Self::UntestedGroups(groups) => {
                write!(f, "there is too little data to test for a break in {}", listed(groups))
            }
            Self::Outliers(places) => {
                write!(f, "set aside {places}, far from the others' curve; check for typing errors")
            }
            Self::CoarseRows(places) => write!(
                f,
                "set aside {places}, at sizes where the trait is under four of the steps in which it was recorded"
            ),
            Self::SharedResiduals(shared) => {
                write!(
                    f,
                    "rows with the same `{}` share their residuals, so they are not independent",
                    shared.name
                )
            }
            Self::PerhapsNotLogged { column, .. } => {
                write!(f, "`{column}` was read as logarithms too, though its name does not say so")
            }
            Self::Uncounted(places) => {
                write!(
                    f,
                    "the total leaves out {places}, where a value is missing or a group is unknown"
                )
            }
            Self::Analysis { groups, notice } if groups.is_empty() => notice.fmt(f),
            Self::Analysis { groups, notice } => write!(f, "in {}, {notice}", listed(groups)),
        }
    }
}
