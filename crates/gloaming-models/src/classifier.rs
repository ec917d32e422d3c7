//! Rules that choose among classes.

use gloaming_cluster::strongest;
use gloaming_inference::{Name, RuleSystem, Wording};
use gloaming_kernel::check;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::model::{answers, check_parts, check_share, renamed};
use crate::{Error, Notice, Vsr};

/// How many classes there are, if they are numbered from 0.
pub(crate) fn count_classes(classes: ArrayView1<usize>) -> Result<usize, Error> {
    match classes.iter().max().map_or(0, |highest| highest.saturating_add(1)) {
        classes @ ..=Vsr::MAX_CLASSES => Ok(classes),
        classes => Err(Error::TooManyClasses { classes, limit: Vsr::MAX_CLASSES }),
    }
}

/// A [`RuleSystem`] with an output for each class, of which the highest wins. See
/// [`Vsr::fit_classes`](crate::Vsr::fit_classes).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Classifier(pub(crate) Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parts {
    pub system: RuleSystem,
    pub shares: Vec<f64>,
    /// For each rule, the commonest class among the rows that it governs, and that class's part.
    pub majorities: Vec<(usize, f64)>,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

/// A classifier's answers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClassPredictions {
    /// The class of each row; in a tie, the lowest.
    pub classes: Array1<usize>,
    /// A column for each class. Scores sum to 1, but are not probabilities, and may be negative.
    pub scores: Array2<f64>,
    /// How many rows lie far from the training rows, where the answers are guesses.
    pub extrapolated: usize,
}

impl Classifier {
    /// The rules that give the scores, those that govern most rows first.
    pub fn rules(&self) -> &RuleSystem {
        &self.0.system
    }

    /// The share of the training rows that each rule governs.
    pub fn shares(&self) -> &[f64] {
        &self.0.shares
    }

    /// For each rule, the commonest class among the rows that it governs, and that class's part of them.
    pub fn majorities(&self) -> &[(usize, f64)] {
        &self.0.majorities
    }

    /// Each rule's conditions with its commonest class, in place of its formulas for the scores.
    pub fn wording(&self) -> Vec<Wording> {
        let word = |(wording, &(class, part)): (Wording, &(usize, f64))| {
            let class = &self.rules().outputs()[class].name;
            let pieces = vec![class.to_string(), format!(" ({:.0}% of such rows)", 100.0 * part)];
            Wording { conclusions: vec![pieces], ..wording }
        };
        self.rules().wording().into_iter().zip(self.majorities()).map(word).collect()
    }

    /// What the fit has to tell. Notices are not saved.
    pub fn notices(&self) -> &[Notice] {
        &self.0.notices
    }

    /// Replaces the names `x1`, `x2`, …, `y`, and the classes' numbers.
    ///
    /// # Errors
    /// Unless there is one name for each input and each class.
    pub fn named(
        self,
        inputs: impl IntoIterator<Item = impl Into<Name>>,
        target: &str,
        classes: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self, Error> {
        let name = |class: String| Name { column: target.into(), level: Some(class) };
        let outputs = classes.into_iter().map(Into::into).map(name);
        Ok(Self(Parts { system: renamed(self.rules(), inputs, outputs)?, ..self.0 }))
    }

    /// Classifies each row.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or a value that is not finite.
    pub fn predict(&self, x: ArrayView2<f64>) -> Result<ClassPredictions, Error> {
        let (scores, extrapolated) = answers(self.rules(), x)?;
        let classes = scores.rows().into_iter().map(strongest).collect();
        Ok(ClassPredictions { classes, scores, extrapolated })
    }
}

impl TryFrom<Parts> for Classifier {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Error> {
        check_parts(&parts.system, &parts.shares)?;
        check::count("majorities", parts.shares.len(), parts.majorities.len())?;
        for &(class, part) in &parts.majorities {
            let exists = class < parts.system.outputs().len();
            check::parameter("a rule's class", class as f64, "one of the outputs", exists)?;
            check_share(part)?;
        }
        Ok(Self(parts))
    }
}
