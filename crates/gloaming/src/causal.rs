//! Causal combinations among a table's named columns.

mod cases;
mod conditions;
mod settings;

use std::fmt;

use gloaming_kernel::Progress;
use gloaming_models::causal::{Combinations, Necessity, Row, Solutions, TruthTable};
use gloaming_table::{Place, Table};
use ndarray::{Array1, Array2};

pub use self::cases::CaseKind;
pub use self::conditions::{Calibration, Condition};
pub use self::settings::{CausalSettings, CausalStep, Expectation};
use crate::dataset::{Selection, by_columns};
use crate::{Columns, Error, Notice, Places, Remedy, SettingError};

/// The most conditions that an error lists.
const LISTED_CONDITIONS: usize = 20;

/// The combinations of conditions that a table shows, and which of them are enough for an outcome.
///
/// ```
/// use gloaming::{Causal, CausalSettings, Columns, Progress, Table};
///
/// let table = Table::from_bytes(b"rain,sun,crop\n9,8,70\n8,2,10\n1,9,12\n2,1,9\n")?;
/// let causal = Causal::new(&table, "crop", &Columns::default(), &CausalSettings::default(), Progress::NONE)?;
/// let path = &causal.complex.as_ref().unwrap().shortest[0].paths[0];
/// assert_eq!(causal.phrases(&path.literals), ["rain is high", "sun is high"]);
/// # Ok::<(), gloaming::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Causal {
    /// In the order of a combination's digits.
    pub conditions: Vec<Condition>,
    /// What is explained.
    pub outcome: Condition,
    /// Each complete row's membership in each condition.
    pub x: Array2<f64>,
    /// Each complete row's membership in the outcome.
    pub y: Array1<f64>,
    /// Each complete row's name, if the first column is text that plays no other part.
    pub names: Option<Vec<String>>,
    /// The rows that were left out for a missing value.
    pub skipped_rows: usize,
    /// Each complete row's index in the table.
    rows: Vec<usize>,
    places: Vec<Place>,
    /// Of each condition and its complement, unless only the combinations were asked for.
    pub necessity: Option<Vec<Necessity>>,
    /// The surviving combinations.
    pub combinations: Combinations,
    /// One for each combination, unless only those were asked for.
    pub truth_table: Option<Vec<Row>>,
    /// The summary of the sufficient combinations alone. A notice tells if it was refused.
    pub complex: Option<Solutions>,
    /// The summary that may also cover combinations without cases, likewise.
    pub parsimonious: Option<Solutions>,
    /// The conditions of which something is expected, each with whether that is its presence.
    pub expected: Vec<(usize, bool)>,
    /// The summary between those two, if anything is expected. It starts from the first of each, which
    /// has the highest coverage.
    pub intermediate: Option<Solutions>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// Something about causal combinations that their user should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CausalNotice {
    /// These rows have a membership of exactly 0.5.
    Ties(Places),
    /// Columns that all lie from 0 to 1 were given terms.
    MayBeMemberships,
    /// This solution was refused, for this reason.
    Unsolved(&'static str, gloaming_models::Error),
}

impl CausalNotice {
    /// The settings that would overrule it.
    pub fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::MayBeMemberships => vec![Remedy::new("to take them as they are", "memberships")],
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for CausalNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ties(lines) => {
                write!(
                    f,
                    "in {lines} a condition is exactly 0.5; such a case belongs to no combination, but counts in every sum"
                )
            }
            Self::MayBeMemberships => {
                f.write_str("every value is from 0 to 1, and was calibrated again")
            }
            Self::Unsolved(kind, reason) => write!(f, "there is no {kind} solution: {reason}"),
        }
    }
}

impl Causal {
    /// Analyses the complete rows.
    ///
    /// # Errors
    /// If a setting is refused, a column is unknown or unusable, the outcome never varies, the truth
    /// table is past its limit, or the work is cancelled.
    pub fn new(
        table: &Table,
        outcome: &str,
        columns: &Columns,
        settings: &CausalSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        settings.check()?;
        let selection = Selection::new(table, columns, Some(outcome))?;
        let mut notices = selection.notices.clone();
        let (sourced, (outcome, outcome_values)) = conditions::choose(
            table,
            &selection,
            settings,
            &mut notices,
            progress.between(0.0, 0.3),
        )?;
        let rows = selection.rows.clone();
        let x = by_columns(&rows, &sourced, |(condition, values), row| condition.of(values, row))?;
        let y: Array1<_> = rows.iter().map(|&row| outcome.of(outcome_values, row)).collect();
        if y.sum() == 0.0 {
            return Err(Error::ConstantOutcome(outcome.column));
        }
        let conditions: Vec<_> = sourced.into_iter().map(|(condition, _)| condition).collect();
        let expected = expectations(table, &conditions, settings)?;
        let tied: Vec<_> =
            Combinations::tied_cases(x.view()).into_iter().map(|case| rows[case]).collect();
        notices.extend(Places::of(table, &tied).map(CausalNotice::Ties).map(Notice::Causal));

        let mut necessity = None;
        let mut truth_table = None;
        let mut solutions = [None, None, None];
        let combinations = if settings.last_step == CausalStep::Combinations {
            settings.qca().combinations(x.view())?
        } else {
            necessity = Some(Necessity::of_each(x.view(), y.view(), progress.between(0.3, 0.35))?);
            let table = settings.qca().fit_with_progress(
                x.view(),
                y.view(),
                progress.between(0.35, 0.8),
            )?;
            if settings.last_step == CausalStep::Solutions {
                solutions = solve(&table, &expected, &mut notices, progress.between(0.8, 1.0))?;
            }
            truth_table = Some(table.rows);
            table.combinations
        };
        let [complex, parsimonious, intermediate] = solutions;
        Ok(Self {
            conditions,
            outcome,
            x,
            y,
            names: cases::names(table, &selection)?,
            skipped_rows: table.rows() - rows.len(),
            places: rows.iter().map(|&row| table.place(row)).collect(),
            rows,
            necessity,
            combinations,
            truth_table,
            complex,
            parsimonious,
            expected,
            intermediate,
            notices,
        })
    }

    /// A condition's column; or, if that gives several conditions, its phrase, such as "age is medium".
    pub fn name(&self, condition: usize) -> String {
        name(&self.conditions, condition)
    }

    /// A path in words. That a column is one term implies that it is not the others, so those are
    /// left unsaid.
    pub fn phrases(&self, literals: &[(usize, bool)]) -> Vec<String> {
        let column = |condition: usize| &self.conditions[condition].column;
        let is_said = |&&(condition, present): &&(usize, bool)| {
            present
                || !literals.iter().any(|&(other, has)| has && column(other) == column(condition))
        };
        literals.iter().filter(is_said).map(|&(j, has)| self.conditions[j].phrase(has)).collect()
    }
}

fn name(conditions: &[Condition], condition: usize) -> String {
    let column = &conditions[condition].column;
    let neighbours = [condition.wrapping_sub(1), condition + 1].map(|other| conditions.get(other));
    if neighbours.into_iter().flatten().any(|other| other.column == *column) {
        return conditions[condition].phrase(true);
    }
    column.clone()
}

/// The conditions that the user has named, each with whether it is expected present.
fn expectations(
    table: &Table,
    conditions: &[Condition],
    settings: &CausalSettings,
) -> Result<Vec<(usize, bool)>, SettingError> {
    let names: Vec<_> =
        (0..conditions.len()).map(|condition| name(conditions, condition)).collect();
    let invalid = |reason| SettingError::Invalid { setting: "expect".into(), reason };
    let mut expected = Vec::new();
    for (given, side) in &settings.expect {
        let given = table.find(given).map_or(given.as_str(), |column| table.name(column));
        let Some(condition) = names.iter().position(|name| name == given) else {
            let more = if names.len() > LISTED_CONDITIONS { ", …" } else { "" };
            let listed = names[..names.len().min(LISTED_CONDITIONS)].join("`, `");
            return Err(invalid(format!(
                "names `{given}`, but the conditions are `{listed}`{more}"
            )));
        };
        if expected.iter().any(|&(earlier, _)| earlier == condition) {
            return Err(invalid(format!("names `{given}` twice")));
        }
        expected.push((condition, *side == Expectation::Present));
    }
    Ok(expected)
}

/// The complex, the parsimonious and the intermediate solutions. A notice tells of each refusal.
fn solve(
    table: &TruthTable,
    expected: &[(usize, bool)],
    notices: &mut Vec<Notice>,
    progress: Progress,
) -> Result<[Option<Solutions>; 3], Error> {
    let (complex, parsimonious) = rayon::join(|| table.complex(), || table.parsimonious());
    progress.report(0.5)?;
    let intermediate = (!expected.is_empty()).then(|| {
        let (complex, parsimonious) = (complex.clone()?, parsimonious.clone()?);
        match complex.shortest.first().zip(parsimonious.shortest.first()) {
            Some((complex, parsimonious)) => table.intermediate(complex, parsimonious, expected),
            None => Ok(complex),
        }
    });
    let all = [
        ("complex", Some(complex)),
        ("parsimonious", Some(parsimonious)),
        ("intermediate", intermediate),
    ];
    Ok(all.map(|(kind, solved)| {
        let refusal = |why| notices.push(Notice::Causal(CausalNotice::Unsolved(kind, why)));
        solved?.map_err(refusal).ok()
    }))
}
