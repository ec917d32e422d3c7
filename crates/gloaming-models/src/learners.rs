//! The learners, and the trait that they share.

pub(crate) mod anfis;
pub(crate) mod granular;
pub(crate) mod linear;
pub(crate) mod scorecard;
pub(crate) mod tsk;
pub(crate) mod vsr;
pub(crate) mod wang_mendel;

use gloaming_kernel::Progress;
use serde::{Deserialize, Deserializer};

use crate::{Dataset, Error, Inputs, Predictions};

/// Settings that learn a model from a [`Dataset`].
///
/// Whatever a learner makes of text and gaps, it makes from these rows alone and keeps in its model, so
/// [`CrossValidation`](crate::CrossValidation) measures it without a leak. Any function from a data set
/// to a model is a learner too.
pub trait Learn: Sync {
    /// What is learned.
    type Model: Predict;

    /// Learns to predict the target from the inputs.
    ///
    /// # Errors
    /// If a setting is out of range, the learner does not take such a target or row weights, or
    /// `progress` cancels the fit.
    fn learn(&self, data: &Dataset, progress: Progress) -> Result<Self::Model, Error>;
}

/// A model that answers rows.
pub trait Predict: Send + Sync {
    /// An answer for each row. Named columns are matched by name, and those of a bare array in order.
    ///
    /// # Errors
    /// If an input is absent or of the other kind, or a value is infinite.
    fn predict_inputs(&self, inputs: &Inputs) -> Result<Predictions, Error>;
}

impl<M: Predict, F: Fn(&Dataset) -> Result<M, Error> + Sync> Learn for F {
    type Model = M;

    fn learn(&self, data: &Dataset, _: Progress) -> Result<M, Error> {
        self(data)
    }
}

/// Reads a setting that is one count, or a list of them.
fn counts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<usize>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a whole number, or a list of them")]
    enum Counts {
        One(usize),
        Several(Vec<usize>),
    }
    Ok(match Counts::deserialize(deserializer)? {
        Counts::One(count) => vec![count],
        Counts::Several(counts) => counts,
    })
}
