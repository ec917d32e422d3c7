//! A study with its columns' names, and its answers for new rows.

use std::collections::{BTreeMap, HashMap};

use gloaming_allometry::{Analysis, Logarithm, Study};
use gloaming_inference::Name;
use gloaming_table::{NewColumn, Table};
use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::columns::positive;
use crate::rows::known_levels;
use crate::{Error, Notice};

/// A study with its columns' names: all that is saved of an [`AllometryFit`](super::AllometryFit).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NamedAllometry {
    /// The column of sizes.
    pub x: String,
    /// The column of the trait.
    pub y: String,
    /// The columns of groups.
    pub group: Vec<String>,
    /// The columns of covariates.
    #[serde(default)]
    pub covariates: Vec<String>,
    /// The column of subjects.
    #[serde(default)]
    pub subject: Option<String>,
    /// The columns that hold logarithms. The study is of the measurements behind them.
    #[serde(default)]
    pub logged: BTreeMap<String, Logarithm>,
    /// The titles of the axes of size and of the trait, where they were given.
    #[serde(default)]
    pub labels: [Option<String>; 2],
    /// The rows that lacked a value.
    pub skipped_rows: usize,
    /// For the [row](gloaming_allometry::Outlier::row) of each outlier, its line in the file.
    #[serde(default)]
    pub outlier_lines: BTreeMap<usize, u64>,
    /// Whether the table came from no file, so that those lines are its rows, counted from 0.
    #[serde(default)]
    pub in_memory: bool,
    /// The study. If it has groups, it is they that predict; with morphs, all rows together do.
    pub study: Study,
}

/// The rows of a table that one analysis answers, as they were measured.
pub(super) struct Batch {
    pub rows: Vec<usize>,
    pub x: Array1<f64>,
    pub covariates: Array2<f64>,
}

impl NamedAllometry {
    pub(crate) fn inputs(&self) -> Vec<Name> {
        [&self.x].into_iter().chain(&self.covariates).map(|name| name.clone().into()).collect()
    }

    /// The columns that a table needs for an answer.
    pub(crate) fn columns(&self) -> Vec<String> {
        [&self.x].into_iter().chain(&self.covariates).chain(self.group_columns()).cloned().collect()
    }

    fn group_columns(&self) -> &[String] {
        if self.study.groups.is_empty() { &[] } else { &self.group }
    }

    /// How a column was recorded.
    pub fn base(&self, column: &str) -> Logarithm {
        self.logged.get(column).copied().unwrap_or(Logarithm::None)
    }

    /// The analyses that predict, each with its group's name.
    pub(super) fn predictors(&self) -> Vec<(Option<String>, &Analysis)> {
        if self.group_columns().is_empty() {
            vec![(None, &self.study.whole)]
        } else {
            self.study.parts().collect()
        }
    }

    /// A batch for each of the [`predictors`](Self::predictors). A row that lacks a value is in none.
    pub(super) fn batches(
        &self,
        table: &Table,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<Batch>, Error> {
        let names: Vec<_> = [&self.x].into_iter().chain(&self.covariates).collect();
        let positions: Vec<_> =
            names.iter().map(|name| table.find(name)).collect::<Result<_, _>>()?;
        let numbers: Vec<_> =
            positions.iter().map(|&j| table.numbers(j)).collect::<Result<_, _>>()?;
        let mut levels = Vec::new();
        for (index, column) in self.group_columns().iter().enumerate() {
            let known = self.study.groups.iter().map(|group| group.levels.get(index).cloned());
            let mut known: Vec<_> =
                known.map(|level| Name { column: column.clone(), level }).collect();
            known.sort_by(|a, b| a.level.cmp(&b.level));
            known.dedup();
            levels.push(known_levels(table.texts(table.find(column)?)?, &known, notices));
        }
        let keys = self
            .study
            .groups
            .iter()
            .map(|group| group.levels.iter().map(|level| Some(level.as_str())).collect());
        let groups: HashMap<Vec<_>, usize> = keys.zip(0..).collect();

        let predictors = self.predictors();
        let mut members = vec![Vec::new(); predictors.len()];
        for row in
            (0..table.rows()).filter(|&row| numbers.iter().all(|values| !values[row].is_nan()))
        {
            let key: Vec<_> = levels.iter().map(|column| column[row].as_deref()).collect();
            if let Some(&part) = if key.is_empty() { Some(&0) } else { groups.get(&key) } {
                members[part].push(row);
            }
        }
        let mut extrapolated = 0;
        let mut batches = Vec::new();
        for (rows, (_, analysis)) in members.into_iter().zip(predictors) {
            let measured = |(name, &position): (&&String, _)| {
                positive(table, position, self.base(name), &rows)
            };
            let mut columns: Vec<_> =
                names.iter().zip(&positions).map(measured).collect::<Result<_, _>>()?;
            let x = columns.remove(0);
            let covariates =
                Array2::from_shape_fn((x.len(), columns.len()), |(row, j)| columns[j][row]);
            let [low, high] = analysis.law.sizes();
            let margin = (high / low).powf(0.1);
            extrapolated += x.iter().filter(|&&x| x < low / margin || x > high * margin).count();
            batches.push(Batch { rows, x, covariates });
        }
        notices.extend((extrapolated > 0).then_some(Notice::Extrapolated(extrapolated)));
        Ok(batches)
    }

    /// A trait that was logged is predicted as a logarithm, which needs no correction for bias.
    pub(crate) fn answer(
        &self,
        table: &Table,
        level: Option<f64>,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<NewColumn>, Error> {
        let column = |name: String| NewColumn { name, values: vec![f64::NAN; table.rows()] };
        let [mut predicted, mut lower, mut upper] =
            ["predicted", "lower", "upper"].map(|prefix| column(format!("{prefix}_{}", self.y)));
        let mut mature = column("share_of_larger_morph".into());
        let base = self.base(&self.y);
        let recorded =
            |value| Some(base.record(value)).filter(|value| value.is_finite()).unwrap_or(f64::NAN);
        for (batch, (_, Analysis { law, .. })) in
            self.batches(table, notices)?.iter().zip(self.predictors())
        {
            let (x, covariates) = (batch.x.view(), batch.covariates.view());
            let values = if base == Logarithm::None {
                law.predict_with(x, covariates)?
            } else {
                law.fitted(x, covariates)?
            };
            let bounds = level
                .map(|level| law.prediction_intervals_with(x, covariates, level))
                .transpose()?;
            for (index, &row) in batch.rows.iter().enumerate() {
                predicted.values[row] = recorded(values[index]);
                if let Some(bounds) = &bounds {
                    [lower.values[row], upper.values[row]] = bounds[index].map(recorded);
                }
                if let Some(maturity) = self.study.maturity {
                    mature.values[row] = maturity.share(x[index]);
                }
            }
        }
        let mut columns = vec![predicted];
        columns.extend([lower, upper].into_iter().filter(|_| level.is_some()));
        columns.extend(self.study.maturity.map(|_| mature));
        Ok(columns)
    }
}

/// Format 1 had one column of groups, kept the analyses beside the names, and a TSK method's settings
/// within the method. What is damaged is left for the reader to refuse.
pub(crate) fn migrate_from_format_1(saved: &mut Value) {
    fn with_plain_method(mut analysis: Value) -> Value {
        if let Some(Value::Object(mut method)) = analysis.get("method").cloned() {
            analysis["method"] = method.shift_remove("name").unwrap_or_default();
            if !method.is_empty() {
                analysis["recipe"] = method.into();
            }
        }
        analysis
    }
    let Value::Object(fields) = saved else { return };
    let [group, isometry, whole, groups] = ["group", "isometry", "whole", "groups"]
        .map(|key| fields.shift_remove(key).unwrap_or_default());
    let groups = match groups {
        Value::Object(groups) => (groups.into_iter())
            .map(|(level, analysis)| json!({"levels": [level], "analysis": with_plain_method(analysis)}))
            .collect(),
        damaged => damaged,
    };
    saved["group"] = if group.is_null() { json!([]) } else { json!([group]) };
    saved["study"] =
        json!({"isometry": isometry, "whole": with_plain_method(whole), "groups": groups});
}
