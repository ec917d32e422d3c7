//! Allometry on a table's named columns, whole or group by group.

use std::collections::BTreeMap;
use std::fmt;

use gloaming_allometry::{
    self as allometry, Allometry, Analysis, Estimate, Method, SharedExponent,
};
use gloaming_inference::Name;
use gloaming_kernel::{Progress, check};
use gloaming_table::{NewColumn, Table};
use ndarray::{Array1, aview1};
use serde::{Deserialize, Serialize};

use crate::columns::Values;
use crate::dataset::{Column, Selection};
use crate::limits::MAX_GROUPS;
use crate::rows::known_levels;
use crate::{Error, Lags, Notice, Remedy};

/// How to analyse a trait against size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AllometrySettings {
    /// The method and its settings.
    pub allometry: Allometry,
    /// A column whose levels are analysed apart, and compared.
    pub group: Option<String>,
    /// The exponent to test against, such as 3 for mass on length; 1 by default.
    pub isometry: Option<f64>,
    /// Whether to fit the paper's method at each of [`Method::RADII`] too.
    pub sweep: bool,
}

/// Analyses with their columns' names: all that is saved of a [`AllometryFit`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NamedAllometry {
    /// The column of sizes.
    pub x: String,
    /// The column of the trait.
    pub y: String,
    /// The column of groups.
    pub group: Option<String>,
    /// The rows that were left out.
    pub skipped_rows: usize,
    /// The exponent that is tested against.
    pub isometry: f64,
    /// The analysis of all rows together.
    pub whole: Analysis,
    /// The analysis of each group. If there are any, it is they that predict.
    pub groups: BTreeMap<String, Analysis>,
}

/// Sizes and their traits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measurements {
    /// The sizes.
    pub x: Vec<f64>,
    /// The traits.
    pub y: Vec<f64>,
}

/// The outcome of analysing a trait against size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AllometryFit {
    /// The analyses.
    pub named: NamedAllometry,
    /// The rows behind each of their [`parts`](NamedAllometry::parts).
    pub measurements: Vec<Measurements>,
    /// The analyses of all rows at other radii, if they were asked for.
    pub sweep: Vec<Analysis>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl AllometryFit {
    /// Analyses the column `y` against the column `x`, over the complete rows.
    ///
    /// # Errors
    /// If a column is unknown, a value is not a positive number, or the rows are too few.
    pub fn new(
        table: &Table,
        x: &str,
        y: &str,
        settings: &AllometrySettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        let isometry =
            check::finite("the exponent to test against", settings.isometry.unwrap_or(1.0))?;
        let (x, y) = (table.find(x)?, table.find(y)?);
        let group = settings.group.as_deref().map(|name| table.find(name)).transpose()?;
        if x == y {
            return Err(Error::TwoRoles {
                column: table.name(x).into(),
                first: "the size",
                second: "the trait",
            });
        }
        let (sizes, traits) = (table.numbers(x)?, table.numbers(y)?);
        let levels = group.map(|column| table.texts(column)).transpose()?;
        let level = |row: usize| levels.as_ref().map(|levels| levels[row].as_deref());
        let numbers = [(x, sizes), (y, traits)].map(|(j, own)| (j, Values::Numbers(own.into())));
        let used = numbers.into_iter().chain(group.zip(levels.clone().map(Values::Levels)));
        let used = used.map(|(position, values)| Column {
            position,
            name: table.name(position).into(),
            values,
        });
        let Selection { rows, mut notices, .. } =
            Selection::complete(table, used.collect(), Lags::new(), Notice::of_table(table))?;

        let measure = |rows: &[usize]| Measurements {
            x: rows.iter().map(|&row| sizes[row]).collect(),
            y: rows.iter().map(|&row| traits[row]).collect(),
        };
        let fit = |rows: &Measurements, progress| {
            settings.allometry.fit_with_progress(aview1(&rows.x), aview1(&rows.y), progress)
        };
        let stages = 1 + usize::from(group.is_some()) + usize::from(settings.sweep);
        let all = measure(&rows);
        let whole = fit(&all, progress.part(0, stages)).map_err(|error| match error {
            allometry::Error::NotPositive { row, variable, value } => {
                let column = table.name(if variable == "x" { x } else { y }).into();
                Error::NotPositive { place: table.place(rows[row]), column, value }
            }
            other => other.into(),
        })?;
        let radii = if settings.sweep { &Method::RADII[..] } else { &[] };
        let sweep = settings.allometry.sweep_with_progress(
            aview1(&all.x),
            aview1(&all.y),
            radii,
            progress.part(1, stages),
        )?;

        let mut members = BTreeMap::<&str, Vec<usize>>::new();
        for (row, level) in rows.iter().filter_map(|&row| Some((row, level(row)??))) {
            members.entry(level).or_default().push(row);
        }
        let (group, count) = (group.map(|column| table.name(column).to_owned()), members.len());
        if count > MAX_GROUPS {
            return Err(Error::TooManyLevels {
                column: group.unwrap_or_default(),
                levels: count,
                limit: MAX_GROUPS,
            });
        }
        let (mut groups, mut measurements, mut too_small) =
            (BTreeMap::new(), Vec::new(), Vec::new());
        for (index, (level, rows)) in members.into_iter().enumerate() {
            let rows = measure(&rows);
            match fit(&rows, progress.part(stages - 1, stages).part(index, count)) {
                Err(allometry::Error::TooFewRows(_) | allometry::Error::ConstantSize) => {
                    too_small.push(level.to_owned());
                }
                analysis => {
                    groups.insert(level.to_owned(), analysis?);
                    measurements.push(rows);
                }
            }
        }
        notices.extend(
            (!too_small.is_empty())
                .then_some(Notice::Allometry(AllometryNotice::SmallGroups(too_small))),
        );
        if groups.is_empty() {
            measurements = vec![all];
        }

        let (x, y) = (table.name(x).into(), table.name(y).into());
        let named = NamedAllometry {
            x,
            y,
            group,
            skipped_rows: table.rows() - rows.len(),
            isometry,
            whole,
            groups,
        };
        for (level, analysis) in named.parts() {
            let group = level.map(String::from);
            notices.extend(analysis.notices.iter().map(|notice| {
                Notice::Allometry(AllometryNotice::Analysis {
                    group: group.clone(),
                    notice: notice.clone(),
                })
            }));
        }
        Ok(Self { named, measurements, sweep, notices })
    }
}

impl NamedAllometry {
    pub(crate) fn inputs(&self) -> Vec<Name> {
        vec![self.x.clone().into()]
    }

    /// The columns that a table needs for an answer.
    pub(crate) fn columns(&self) -> Vec<String> {
        let group = self.group.clone().filter(|_| !self.groups.is_empty());
        [self.x.clone()].into_iter().chain(group).collect()
    }

    /// Each group's level and analysis or, with no groups, the whole.
    pub fn parts(&self) -> Vec<(Option<&str>, &Analysis)> {
        let groups = self.groups.iter().map(|(level, analysis)| (Some(level.as_str()), analysis));
        groups.chain(self.groups.is_empty().then_some((None, &self.whole))).collect()
    }

    /// The test of whether the groups' single power laws share an exponent; none without two groups.
    pub fn shared_exponent(&self) -> Option<SharedExponent> {
        let exponents: Vec<Estimate> =
            self.groups.values().map(|group| group.line.exponent).collect();
        SharedExponent::test(&exponents)
    }

    pub(crate) fn answer(
        &self,
        table: &Table,
        level: Option<f64>,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<NewColumn>, Error> {
        let sizes = table.numbers(table.find(&self.x)?)?;
        let mut levels = None;
        if let Some(column) = self.group.as_ref().filter(|_| !self.groups.is_empty()) {
            let name = |level: &String| Name { column: column.clone(), level: Some(level.clone()) };
            let known: Vec<_> = self.groups.keys().map(name).collect();
            levels = Some(known_levels(table.texts(table.find(column)?)?, &known, notices));
        }
        let mut members = BTreeMap::<Option<&str>, Vec<usize>>::new();
        for row in (0..table.rows()).filter(|&row| !sizes[row].is_nan()) {
            members
                .entry(levels.as_ref().and_then(|levels| levels[row].as_deref()))
                .or_default()
                .push(row);
        }

        let (mut columns, mut extrapolated) = ([(); 3].map(|()| vec![f64::NAN; table.rows()]), 0);
        for (group, analysis) in self.parts() {
            let rows = members.remove(&group).unwrap_or_default();
            let x: Array1<f64> = rows.iter().map(|&row| sizes[row]).collect();
            let predicted = analysis.law.predict(x.view()).map_err(|error| match error {
                allometry::Error::NotPositive { row, value, .. } => Error::NotPositive {
                    place: table.place(rows[row]),
                    column: self.x.clone(),
                    value,
                },
                other => other.into(),
            })?;
            let bounds = level
                .map(|level| analysis.law.prediction_intervals(x.view(), level))
                .transpose()?;
            for (index, &row) in rows.iter().enumerate() {
                let [lower, upper] = bounds.as_ref().map_or([f64::NAN; 2], |bounds| bounds[index]);
                for (column, value) in columns.iter_mut().zip([predicted[index], lower, upper]) {
                    column[row] = if value.is_finite() { value } else { f64::NAN };
                }
            }
            let [low, high] = analysis.law.sizes();
            let margin = (high / low).powf(0.1);
            extrapolated += x.iter().filter(|&&x| x < low / margin || x > high * margin).count();
        }
        notices.extend((extrapolated > 0).then_some(Notice::Extrapolated(extrapolated)));
        let named = ["predicted", "lower", "upper"]
            .into_iter()
            .zip(columns)
            .take(if level.is_some() { 3 } else { 1 });
        Ok(named
            .map(|(prefix, values)| NewColumn { name: format!("{prefix}_{}", self.y), values })
            .collect())
    }
}

/// Brings a model that was saved in format 1 to the present format.
pub(crate) fn migrate_from_format_1(_saved: &mut serde_json::Value) {}

pub(crate) fn remedies(_error: &allometry::Error) -> Vec<Remedy> {
    Vec::new()
}

/// Something about an allometric analysis that its user should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum AllometryNotice {
    /// These groups have too few rows or sizes to be fitted on their own.
    SmallGroups(Vec<String>),
    /// From one analysis, with the level of its group if it has one.
    Analysis { group: Option<String>, notice: allometry::Notice },
}

impl AllometryNotice {
    pub(crate) fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::SmallGroups(_) => vec![Remedy::new("to group the rows otherwise", "group")],
            Self::Analysis { .. } => Vec::new(),
        }
    }
}

impl fmt::Display for AllometryNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SmallGroups(levels) => write!(
                f,
                "a group needs 3 rows and 2 sizes, so these have no fit of their own: `{}`",
                levels.join("`, `")
            ),
            Self::Analysis { group: Some(group), notice } => {
                write!(f, "in group `{group}`, {notice}")
            }
            Self::Analysis { group: None, notice } => notice.fmt(f),
        }
    }
}
