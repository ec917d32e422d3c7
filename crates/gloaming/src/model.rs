//! Any model, and the format in which it is saved.

use gloaming_inference::{Name, RuleSystem, Variable};
use gloaming_models::Learned;
use gloaming_table::Table;
use serde::{Deserialize, Serialize};

use crate::rows::History;
use crate::series::check_lag;
use crate::{
    Error, Lags, NamedAllometry, NamedClassifier, NamedClusters, NamedRegression, Notice, Rows,
};

/// The format that this release writes. A change of format raises it, and adds a migration.
const VERSION: u64 = 2;

/// Any model that can be saved, shown and applied to a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "a program holds few models")]
pub enum Model {
    /// Rules that predict a column.
    Regression(NamedRegression),
    /// Rules that choose a class.
    Classifier(NamedClassifier),
    /// Rules that a person wrote.
    Rules(RuleSystem),
    /// Clusters.
    Clusters(NamedClusters),
    /// A trait against size.
    Allometry(NamedAllometry),
}

#[derive(Serialize, Deserialize)]
struct File<M> {
    gloaming_format: u64,
    model: M,
}

/// All else that format 2 added is optional.
fn from_format_1(mut file: serde_json::Value) -> serde_json::Value {
    if let Some(allometry) = file.pointer_mut("/model/allometry") {
        crate::allometry_fit::migrate_from_format_1(allometry);
    }
    file
}

impl Model {
    /// The model as JSON, from which [`from_json`](Self::from_json) restores every bit.
    #[allow(clippy::missing_panics_doc, reason = "no model has a map whose keys are not text")]
    pub fn to_json(&self) -> String {
        let file = File { gloaming_format: VERSION, model: self };
        serde_json::to_string_pretty(&file).expect("models are plain data") + "\n"
    }

    /// Loads and checks a saved model.
    ///
    /// # Errors
    /// If the text is not a model, is from a newer release, or is damaged.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let header: File<serde::de::IgnoredAny> =
            serde_json::from_str(json).map_err(|why| Error::NotAModel(why.to_string()))?;
        if !(1..=VERSION).contains(&header.gloaming_format) {
            return Err(Error::Version { found: header.gloaming_format, newest: VERSION });
        }
        let damaged = |error: &dyn std::error::Error| Error::Damaged(error.to_string());
        let file = match header.gloaming_format {
            1 => serde_json::from_str(json).map(from_format_1).and_then(serde_json::from_value),
            _ => serde_json::from_str(json),
        };
        let File { model, .. } = file.map_err(|error| damaged(&error))?;
        Self::check(&model).map_err(|error| damaged(&error))?;
        Ok(model)
    }

    /// What a loaded file must satisfy, beyond what its parts check themselves.
    fn check(&self) -> Result<(), Error> {
        if let Self::Clusters(clusters) = self {
            clusters.check()?;
        }
        self.lags().values().try_for_each(|lag| check_lag(lag.steps))
    }

    /// The rule system that gives the model's answers.
    ///
    /// # Errors
    /// If the model is of another kind.
    pub fn rules(&self) -> Result<&RuleSystem, Error> {
        match self {
            Self::Rules(system) => Ok(system),
            Self::Regression(NamedRegression { model: Learned::Rules(own), .. }) => Ok(own.rules()),
            Self::Classifier(named) => Ok(named.model.rules()),
            _ => Err(Error::NotRules),
        }
    }

    /// The inputs, in the order of the columns of the arrays that the model takes.
    pub fn inputs(&self) -> Vec<Name> {
        let names = |inputs: &[Variable]| inputs.iter().map(|input| input.name.clone()).collect();
        match self {
            Self::Regression(regression) => names(regression.model.inputs()),
            Self::Classifier(named) => names(named.model.rules().inputs()),
            Self::Rules(system) => names(system.inputs()),
            Self::Clusters(named) => named.columns.clone(),
            Self::Allometry(growth) => growth.inputs(),
        }
    }

    /// The names of the columns that a table needs for the model to answer.
    pub fn columns(&self) -> Vec<String> {
        if let Self::Allometry(allometry) = self {
            return allometry.columns();
        }
        let source = |name: Name| {
            self.lags().get(&name.column).map_or(name.column, |lag| lag.column.clone())
        };
        let mut columns: Vec<_> = self.inputs().into_iter().map(source).collect();
        columns.dedup();
        columns
    }

    /// The inputs that are read from earlier rows.
    pub fn lags(&self) -> &Lags {
        static NONE: Lags = Lags::new();
        match self {
            Self::Regression(NamedRegression { lags, .. })
            | Self::Classifier(NamedClassifier { lags, .. }) => lags,
            _ => &NONE,
        }
    }

    /// The model's inputs from a table, by name, with a notice of any level that it has not seen.
    ///
    /// # Errors
    /// If the table lacks an input, or has text in a column of numbers.
    pub fn arrange(&self, table: &Table) -> Result<(Rows, Vec<Notice>), Error> {
        let (inputs, mut notices) = (self.inputs(), Vec::new());
        let rows = Rows::matching(table, &inputs, self.lags(), &mut History::new(), &mut notices)?;
        Ok((rows, notices))
    }
}
