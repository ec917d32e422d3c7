//! Blended rules that choose among classes.

use gloaming_inference::{Name, RuleSystem};
use gloaming_kernel::check;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::rule_model::{answers, check_parts, check_share, renamed};
use crate::data::encoding::{Encoding, StandIns};
use crate::{Error, Inputs, Notice, Predict, Predictions};

/// A [`RuleSystem`] with an output for each class, of which the highest wins. Its scores sum to 1, but are
/// not probabilities. See [`Vsr::fit_classes`](crate::Vsr::fit_classes).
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_ins: Option<StandIns>,
    #[serde(skip)]
    pub notices: Vec<Notice>,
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
    /// Rules overlap widely, so the model may well give another class at the rule's centre.
    pub fn majorities(&self) -> &[(usize, f64)] {
        &self.0.majorities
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

    /// Classifies each row of an array, which has a column for each of the rules' inputs and NaN for a gap.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or an infinite value.
    pub fn predict(&self, x: ArrayView2<f64>) -> Result<Predictions, Error> {
        self.predict_inputs(&x.into())
    }

    pub(crate) fn encoding(&self) -> Encoding {
        Encoding::of_model(self.rules().inputs(), self.0.stand_ins.as_ref())
    }
}

impl Predict for Classifier {
    fn predict_inputs(&self, inputs: &Inputs) -> Result<Predictions, Error> {
        let (x, blank) = self.encoding().apply(inputs)?;
        let (scores, extrapolated) = answers(self.rules(), x.view())?;
        Ok(Predictions { extrapolated, ..Predictions::of_scores(scores) }.without(&blank))
    }
}

impl TryFrom<Parts> for Classifier {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Error> {
        check_parts(&parts.system, &parts.shares, parts.stand_ins.as_ref())?;
        check::count("majorities", parts.shares.len(), parts.majorities.len())?;
        for &(class, part) in &parts.majorities {
            let exists = class < parts.system.outputs().len();
            check::parameter("a rule's class", class as f64, "one of the outputs", exists)?;
            check_share(part)?;
        }
        Ok(Self(parts))
    }
}
