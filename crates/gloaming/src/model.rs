//! Any model, and the format in which it is saved.

use gloaming_inference::{Name, RuleSystem};
use gloaming_models::Learned;
use gloaming_table::Table;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_LAG;
use crate::migration::from_format_1;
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
        if let Some(learned) = self.learned()
            && learned.classes().is_some() != matches!(self, Self::Classifier(_))
        {
            let expected = if learned.classes().is_some() { "numbers" } else { "classes" };
            return Err(Error::OtherTarget { target: learned.target().into(), expected });
        }
        match self.lags().values().find(|lag| lag.steps > MAX_LAG) {
            Some(lag) => Err(Error::LongLag(lag.steps)),
            None => Ok(()),
        }
    }

    /// What a learner gave, unless the model is of another kind.
    pub fn learned(&self) -> Option<&Learned> {
        match self {
            Self::Regression(NamedRegression { model, .. })
            | Self::Classifier(NamedClassifier { model, .. }) => Some(model),
            _ => None,
        }
    }

    /// The rule system that gives the model's answers for complete rows.
    ///
    /// # Errors
    /// If the model is of another kind, or is a scorecard with more to it than its rules.
    pub fn rules(&self) -> Result<&RuleSystem, Error> {
        match (self, self.learned()) {
            (Self::Rules(system), _) => Ok(system),
            (_, Some(Learned::Scorecard(model))) => match model.card() {
                card if card.classes.is_some() => {
                    Err(Error::CardBeyondRules("gives probabilities"))
                }
                card if card.has_floor => Err(Error::CardBeyondRules("stops its answers at zero")),
                _ if model.feeds().is_empty() => Err(Error::CardBeyondRules("has no inputs")),
                _ if model.feeds().iter().any(|feed| feed.1.is_some()) => {
                    Err(Error::CardBeyondRules("asks about text or gaps"))
                }
                _ => Ok(model.rules()),
            },
            (_, learned) => learned.and_then(Learned::blended_rules).ok_or(Error::NotRules),
        }
    }

    /// The inputs, in the order of the columns of the arrays that the model takes.
    pub fn inputs(&self) -> Vec<Name> {
        match self {
            Self::Regression(NamedRegression { model, .. })
            | Self::Classifier(NamedClassifier { model, .. }) => learned_inputs(model),
            Self::Rules(system) => system.inputs().iter().map(|input| input.name.clone()).collect(),
            Self::Clusters(named) => named.columns.clone(),
            Self::Allometry(allometry) => allometry.inputs(),
        }
    }

    /// The names of the columns that the model reads from a table.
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

    /// The complete rows of a table as an array of the model's inputs, with a notice of any level that it has not seen.
    ///
    /// # Errors
    /// If the table lacks an input, or has text in a column of numbers.
    pub fn arrange(&self, table: &Table) -> Result<(Rows, Vec<Notice>), Error> {
        let mut notices = Vec::new();
        Ok((Rows::matching(table, self.inputs(), &mut notices)?, notices))
    }
}

/// A scorecard's columns, or the numbers and indicators that blended rules take.
pub(crate) fn learned_inputs(model: &Learned) -> Vec<Name> {
    match model.encoding() {
        Some(encoding) => encoding.names().to_vec(),
        None => model.sources().into_iter().map(|source| source.name.into()).collect(),
    }
}
