//! Learning one column of a table from the others.

mod classification;
mod fit;
mod learner;
mod settings;
mod table;
mod trial;

use gloaming_kernel::Progress;
use gloaming_models::Dataset;
use gloaming_table::Table;

pub use self::classification::{ClassValidation, Classification, LabelType, NamedClassifier};
pub use self::fit::{Fit, NamedRegression, Validation};
pub use self::learner::Learner;
pub use self::settings::{FitRequest, FitSettings};
use crate::{Columns, Error, Model, Notice};

/// The outcome of a [`FitRequest`], whatever its target holds.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyFit {
    /// Of a number.
    Numbers(Box<Fit>),
    /// Of classes.
    Classes(Box<Classification>),
}

impl AnyFit {
    /// Learns `target` as classes if it holds text or the request says so, and otherwise as a number.
    ///
    /// # Errors
    /// Those of [`Fit::new`] or of [`Classification::new`], or if a setting does not suit the learner.
    pub fn new(
        table: &Table,
        target: &str,
        columns: &Columns,
        request: &FitRequest,
        progress: Progress,
    ) -> Result<Self, Error> {
        let are_classes =
            request.settings.classify || columns.is_text(table, table.find(target)?)?;
        let (learners, settings) = (request.learners(are_classes)?, &request.settings);
        Ok(if are_classes {
            Self::Classes(
                Classification::new(table, target, columns, &learners, settings, progress)?.into(),
            )
        } else {
            Self::Numbers(Fit::new(table, target, columns, &learners, settings, progress)?.into())
        })
    }

    /// The same from a data set, all of whose inputs are used.
    ///
    /// # Errors
    /// Those of [`Fit::of_dataset`] or of [`Classification::of_dataset`].
    pub fn of_dataset(
        data: &Dataset,
        request: &FitRequest,
        progress: Progress,
    ) -> Result<Self, Error> {
        let (learners, settings) = (request.learners(data.classes().is_some())?, &request.settings);
        Ok(match data.classes() {
            Some(_) => Self::Classes(
                Classification::of_dataset(data, &learners, settings, progress)?.into(),
            ),
            None => Self::Numbers(Fit::of_dataset(data, &learners, settings, progress)?.into()),
        })
    }

    /// What is saved of it.
    pub fn model(&self) -> Model {
        match self {
            Self::Numbers(fit) => Model::Regression(fit.named.clone()),
            Self::Classes(fit) => Model::Classifier(fit.named.clone()),
        }
    }

    /// What the user should know.
    pub fn notices(&self) -> &[Notice] {
        match self {
            Self::Numbers(fit) => &fit.notices,
            Self::Classes(fit) => &fit.notices,
        }
    }
}
