//! Columns that play a part in a clustering other than as inputs.

use gloaming_cluster::{ClusterSettings, Fuzzifier, FuzzifierChoice, Method};
use gloaming_table::Table;
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::dataset::Selection;
use crate::{Columns, Error, GivenSettings, Notice, Places, SettingError};

/// Columns that play a part in a clustering other than as inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ClusterRoles {
    /// Known groups, to compare the clusters with.
    pub labels: Option<String>,
    /// Each row's degree in the context, for context FCM.
    pub context: Option<String>,
    /// What the regressions predict; the last input by default.
    pub target: Option<String>,
    /// How many rows each row counts as, for the c-means family.
    pub weights: Option<String>,
}

impl ClusterRoles {
    /// Reads and checks the roles and the settings that a user gave.
    ///
    /// With no method named, a setting that fuzzy c-means lacks chooses its nearest relative.
    ///
    /// # Errors
    /// If a setting is unknown, out of range, in conflict, or does not apply to the method.
    pub fn with_settings(mut given: GivenSettings) -> Result<(Self, ClusterSettings), Error> {
        let roles = Self {
            labels: given.take("labels")?,
            context: given.take("context")?,
            target: given.take("target")?,
            weights: given.take("weights")?,
        };
        let method: Option<Method> = given.take("method")?;
        let mut settings: ClusterSettings = given.read(method.unwrap_or_default().name())?;
        settings.method = method.unwrap_or(match settings.fuzzifier {
            _ if roles.context.is_some() => Method::ContextFcm,
            Some(FuzzifierChoice::Histogram | FuzzifierChoice::Given(Fuzzifier::Interval(_))) => {
                Method::It2Fcm
            }
            _ => Method::Fcm,
        });
        settings.check()?;
        roles.check(settings.method)?;
        Ok((roles, settings))
    }

    /// Checks the roles without any data.
    ///
    /// # Errors
    /// If one does not apply to the method, or the method needs one that is missing.
    pub fn check(&self, method: Method) -> Result<(), SettingError> {
        if self.target.is_some() {
            method.check_takes("target")?;
        }
        method.check_roles(self.context.is_some(), self.weights.is_some())
    }

    /// The choice of inputs, without the labels and the weights.
    pub(super) fn inputs(&self, table: &Table, columns: &Columns) -> Result<Columns, Error> {
        let mut taken: Vec<_> = columns.inputs.iter().map(|name| (name, "an input")).collect();
        taken.extend(self.target.iter().map(|name| (name, "the target")));
        let mut inputs = columns.clone();
        for (name, second) in [(&self.labels, "the labels"), (&self.weights, "the weights")] {
            let Some(name) = name else { continue };
            let position = table.find(name)?;
            for &(other, first) in &taken {
                if table.find(other)? == position {
                    let column = table.name(position).into();
                    return Err(Error::TwoRoles { column, first, second });
                }
            }
            taken.push((name, second));
            inputs.ignore.push(name.clone());
        }
        Ok(inputs)
    }

    /// The weights of the selected rows. Rows that lack one leave the selection.
    pub(super) fn row_weights(
        &self,
        table: &Table,
        selection: &mut Selection,
    ) -> Result<Option<Array1<f64>>, Error> {
        let Some(name) = &self.weights else { return Ok(None) };
        let position = table.find(name)?;
        let column = table.name(position);
        let weights = table.numbers(position)?;
        let lacking: Vec<_> = selection.rows.extract_if(.., |row| weights[*row].is_nan()).collect();
        let skipped = |places| Notice::SkippedRows { places, column: column.into() };
        selection.notices.extend(Places::of(table, &lacking).map(skipped));
        if let Some(&row) = selection.rows.iter().find(|&&row| weights[row] < 0.0) {
            let place = table.place(row);
            let reason =
                format!("must be 0 or more, but {place}, column `{column}` is {}", weights[row]);
            return Err(SettingError::Invalid { setting: "weights".into(), reason }.into());
        }
        Ok(Some(selection.rows.iter().map(|&row| weights[row]).collect()))
    }

    /// The degrees of some rows in the context.
    pub(super) fn degrees(
        &self,
        table: &Table,
        rows: &[usize],
    ) -> Result<Option<Array1<f64>>, Error> {
        let Some(name) = &self.context else { return Ok(None) };
        let column = table.find(name)?;
        let degrees = table.numbers(column)?;
        match rows.iter().find(|&&row| !(0.0..=1.0).contains(&degrees[row])) {
            None => Ok(Some(rows.iter().map(|&row| degrees[row]).collect())),
            Some(&row) => Err(Error::NotAMembership {
                place: table.place(row),
                column: table.name(column).into(),
                value: degrees[row],
            }),
        }
    }
}
