use gloaming_inference::{RuleSystem, Variable, Wording};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::{
    Classifier, Encoding, Error, GranularModel, Inputs, Notice, Predict, Predictions, RuleModel,
    ScorecardModel, Source,
};

/// The model of any learner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Learned {
    /// Rules whose points add up, for a number or for classes.
    Scorecard(ScorecardModel),
    /// Rules that are blended into a number.
    Rules(RuleModel),
    /// Rules that are blended into a score for each class.
    Classifier(Classifier),
    /// A granular model.
    Granules(GranularModel),
}

impl Learned {
    /// The name of what is predicted.
    pub fn target(&self) -> &str {
        match self {
            Self::Scorecard(model) => &model.card().target,
            Self::Rules(model) => &model.rules().outputs()[0].name.column,
            Self::Classifier(model) => &model.rules().outputs()[0].name.column,
            Self::Granules(model) => &model.target().name.column,
        }
    }

    /// The classes' names; none if the model predicts a number.
    pub fn classes(&self) -> Option<Vec<&str>> {
        fn class(output: &Variable) -> &str {
            output.name.level.as_deref().unwrap_or_default()
        }
        match self {
            Self::Scorecard(model) => {
                Some(model.card().classes.as_ref()?.iter().map(String::as_str).collect())
            }
            Self::Classifier(model) => Some(model.rules().outputs().iter().map(class).collect()),
            Self::Rules(_) | Self::Granules(_) => None,
        }
    }

    /// The columns that it was learned from.
    pub fn sources(&self) -> Vec<Source> {
        match self {
            Self::Scorecard(model) => model.sources(),
            _ => self.encoding().map(|encoding| encoding.sources()).unwrap_or_default(),
        }
    }

    /// How those columns become the plain numbers that blended rules take. A scorecard reads them as they are.
    pub fn encoding(&self) -> Option<Encoding> {
        match self {
            Self::Scorecard(_) => None,
            Self::Rules(model) => Some(model.encoding()),
            Self::Classifier(model) => Some(model.encoding()),
            Self::Granules(model) => Some(model.encoding()),
        }
    }

    /// Whether it answers a row that has gaps. A model that was saved in format 1 does not.
    pub fn fills_gaps(&self) -> bool {
        self.encoding().is_none_or(|encoding| encoding.stand_ins.is_some())
    }

    /// The rules that are blended, if they are of the Mamdani or TSK kind.
    pub fn blended_rules(&self) -> Option<&RuleSystem> {
        match self {
            Self::Rules(model) => Some(model.rules()),
            Self::Classifier(model) => Some(model.rules()),
            Self::Scorecard(_) | Self::Granules(_) => None,
        }
    }

    /// Each rule in words, with the share of the training rows that it governs or touches.
    pub fn wording(&self) -> Vec<(Wording, f64)> {
        let (wording, shares) = match self {
            Self::Scorecard(model) => return model.card().wording(),
            Self::Rules(model) => (model.wording(), model.shares().to_vec()),
            Self::Classifier(model) => (model.wording(), model.shares().to_vec()),
            Self::Granules(model) => {
                (model.wording(), model.granules().iter().map(|granule| granule.share).collect())
            }
        };
        wording.into_iter().zip(shares).collect()
    }

    /// What the fit has to tell. Notices are not saved.
    pub fn notices(&self) -> &[Notice] {
        match self {
            Self::Scorecard(model) => model.notices(),
            Self::Rules(model) => model.notices(),
            Self::Classifier(model) => model.notices(),
            Self::Granules(model) => model.notices(),
        }
    }

    /// Answers each row of an array, which has NaN for a gap.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or an infinite value.
    pub fn predict(&self, x: ArrayView2<f64>) -> Result<Predictions, Error> {
        self.predict_inputs(&x.into())
    }
}

impl Predict for Learned {
    fn predict_inputs(&self, inputs: &Inputs) -> Result<Predictions, Error> {
        match self {
            Self::Scorecard(model) => model.predict_inputs(inputs),
            Self::Rules(model) => model.predict_inputs(inputs),
            Self::Classifier(model) => model.predict_inputs(inputs),
            Self::Granules(model) => model.predict_inputs(inputs),
        }
    }
}

macro_rules! conversions {
    ($($model:ty => $variant:ident),*) => {$(
        impl From<$model> for Learned {
            fn from(model: $model) -> Self {
                Self::$variant(model)
            }
        }
    )*};
}

conversions!(ScorecardModel => Scorecard, RuleModel => Rules, Classifier => Classifier, GranularModel => Granules);
