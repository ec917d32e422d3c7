//! Allometry on a table's named columns.

mod columns;
mod inventory;
mod named;
mod notice;
mod outputs;

use gloaming_allometry::{self as allometry, Allometry, Logarithm, Row};
use gloaming_kernel::Progress;
use gloaming_table::{Place, Table};
use serde::{Deserialize, Serialize};

use self::columns::StudyColumns;
pub use self::inventory::{Inventory, InventoryTotal};
pub use self::named::NamedAllometry;
pub(crate) use self::named::migrate_from_format_1;
pub use self::notice::AllometryNotice;
pub(crate) use self::notice::remedies;
pub use self::outputs::ResultColumns;
use crate::{Error, GivenSettings, Notice, SettingError};

/// How to analyse a trait against size. Columns are given by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AllometrySettings {
    /// The method and its settings.
    pub allometry: Allometry,
    /// Each combination of these columns' levels is fitted apart, and compared with the others.
    pub group: Vec<String>,
    /// Further positive measurements, each with an exponent of its own.
    pub covariates: Vec<String>,
    /// The animal, plant or species, where one has several rows.
    pub subject: Option<String>,
    /// The base of the logarithms that the size, the trait and the covariates hold.
    pub logged: Option<Logarithm>,
    /// Which of those columns hold logarithms, if not all do.
    pub logged_columns: Vec<String>,
    /// The title of the figures' axis of size.
    pub x_label: Option<String>,
    /// The title of their axis of the trait.
    pub y_label: Option<String>,
}

impl AllometrySettings {
    /// From these settings and those of [`Allometry`], side by side.
    ///
    /// # Errors
    /// If one is unknown or of the wrong type, or as [`check`](Self::check).
    pub fn from_given(mut given: GivenSettings) -> Result<Self, SettingError> {
        let settings = Self {
            group: given.take("group")?.unwrap_or_default(),
            covariates: given.take("covariates")?.unwrap_or_default(),
            subject: given.take("subject")?,
            logged: given.take("logged")?,
            logged_columns: given.take("logged_columns")?.unwrap_or_default(),
            x_label: given.take("x_label")?,
            y_label: given.take("y_label")?,
            allometry: given.read("allometry")?,
        };
        settings.check()?;
        Ok(settings)
    }

    /// Checks the settings, before there is any data.
    ///
    /// # Errors
    /// If one is out of range, does not apply to the method, or conflicts with another.
    pub fn check(&self) -> Result<(), SettingError> {
        if self.logged.is_none() && !self.logged_columns.is_empty() {
            let method = "a list of logged columns".into();
            return Err(SettingError::Missing { setting: "logged".into(), method });
        }
        self.allometry.check(!self.group.is_empty(), !self.covariates.is_empty())
    }
}

/// The outcome of analysing a trait against size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AllometryFit {
    /// What is saved.
    pub named: NamedAllometry,
    /// Each complete row, beside its curve.
    pub rows: Vec<Row>,
    /// Where each of those stands in the table.
    pub positions: Vec<usize>,
    /// The analyses of all rows at other radii, if they were asked for.
    pub sweep: Vec<allometry::Analysis>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl AllometryFit {
    /// Analyses the column `y` against the column `x`, over the complete rows. The table's other
    /// columns are searched for one whose levels share their residuals.
    ///
    /// # Errors
    /// If a setting is refused, a column is unknown or seems to hold logarithms, a value is not a
    /// positive number, or the rows are too few.
    pub fn new(
        table: &Table,
        x: &str,
        y: &str,
        settings: &AllometrySettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        settings.check()?;
        let (columns, mut notices) = StudyColumns::read(table, x, y, settings)?;
        let mut study = settings.allometry.study(&columns.measurements()?, progress)?;
        let rows = std::mem::take(&mut study.rows);
        let sweep = std::mem::take(&mut study.sweep);
        let positions = columns.rows.clone();
        notices.extend(notice::of_study(&study, &rows, &positions, table));

        let outliers = rows.iter().zip(&positions).enumerate();
        let outliers =
            outliers.filter(|(_, (row, _))| row.excluded == Some(allometry::Exclusion::Outlier));
        let [x, y, covariates @ ..] = &columns.measured[..] else {
            unreachable!("there are a size and a trait")
        };
        let logged = columns.measured.iter().filter(|column| column.base != Logarithm::None);
        let named = NamedAllometry {
            x: x.name.clone(),
            y: y.name.clone(),
            group: columns.groups.iter().map(|column| column.name.clone()).collect(),
            covariates: covariates.iter().map(|column| column.name.clone()).collect(),
            subject: columns.subject.as_ref().map(|column| column.name.clone()),
            logged: logged.map(|column| (column.name.clone(), column.base)).collect(),
            labels: [settings.x_label.clone(), settings.y_label.clone()],
            skipped_rows: table.rows() - positions.len(),
            outlier_lines: outliers
                .map(|(row, (_, &position))| (row, table.place(position).number()))
                .collect(),
            in_memory: !matches!(table.place(positions[0]), Place::Line(_)),
            study,
        };
        Ok(Self { named, rows, positions, sweep, notices })
    }
}
