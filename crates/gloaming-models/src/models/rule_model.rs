use gloaming_inference::{Name, RuleSystem, Variable};
use gloaming_kernel::check;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::data::encoding::{Encoding, StandIns};
use crate::fitting::antecedents::Antecedents;
use crate::fitting::network::{Consequents, Premises};
use crate::fitting::training::Training;
use crate::{Error, Inputs, Notice, Predict, Predictions};

/// A learned [`RuleSystem`] with one output, in the data's own units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct RuleModel {
    pub(crate) system: RuleSystem,
    pub(crate) shares: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stand_ins: Option<StandIns>,
    #[serde(skip)]
    pub(crate) notices: Vec<Notice>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    system: RuleSystem,
    shares: Vec<f64>,
    stand_ins: Option<StandIns>,
}

impl RuleModel {
    /// The rules, those that govern most rows first. Displaying them gives one line each.
    pub fn rules(&self) -> &RuleSystem {
        &self.system
    }

    /// The share of the training rows that each rule governs: the mean of its normalised strength.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// What the fit has to tell. Notices are not saved.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// Replaces the names `x1`, `x2`, … and `y`.
    ///
    /// # Errors
    /// Unless there is one name for each input.
    pub fn named(
        self,
        inputs: impl IntoIterator<Item = impl Into<Name>>,
        target: impl Into<Name>,
    ) -> Result<Self, Error> {
        Ok(Self { system: renamed(&self.system, inputs, [target.into()])?, ..self })
    }

    /// Predicts the target for each row of an array, which has a column for each of the rules' inputs and
    /// NaN for a gap.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or an infinite value.
    pub fn predict(&self, x: ArrayView2<f64>) -> Result<Predictions, Error> {
        self.predict_inputs(&x.into())
    }

    pub(crate) fn encoding(&self) -> Encoding {
        Encoding::of_model(self.system.inputs(), self.stand_ins.as_ref())
    }

    pub(crate) fn new(training: &Training, system: RuleSystem, shares: Vec<f64>) -> Self {
        Self {
            system,
            shares,
            stand_ins: training.encoding.stand_ins.clone(),
            notices: training.notices(),
        }
    }

    /// The model that answers the target's mean.
    pub(crate) fn mean(training: &Training) -> Result<Self, Error> {
        let constants = vec![training.target.apply(training.target_summary.mean)];
        let consequents = Consequents { constants, slopes: Vec::new() };
        Self::from_scaled(training, &Premises::single(training.inputs.len()), &consequents)
    }

    /// Takes Gaussian rules from the learners' scaled units to the data's.
    pub(crate) fn from_scaled(
        training: &Training,
        premises: &Premises,
        consequents: &Consequents,
    ) -> Result<Self, Error> {
        Self::concluding(training, Antecedents::gaussian(training, premises)?, consequents)
    }

    pub(crate) fn concluding(
        training: &Training,
        antecedents: Antecedents,
        consequents: &Consequents,
    ) -> Result<Self, Error> {
        let target = (training.target_variable(), training.target, consequents);
        let (system, shares) = antecedents.into_system(training, &[target])?;
        Ok(Self::new(training, system, shares))
    }
}

impl Predict for RuleModel {
    fn predict_inputs(&self, inputs: &Inputs) -> Result<Predictions, Error> {
        let (x, blank) = self.encoding().apply(inputs)?;
        let (values, extrapolated) = answers(&self.system, x.view())?;
        let values = Predictions::of_numbers(values.remove_axis(Axis(1)));
        Ok(Predictions { extrapolated, ..values }.without(&blank))
    }
}

/// A system with other names for its inputs and outputs.
pub(crate) fn renamed(
    system: &RuleSystem,
    inputs: impl IntoIterator<Item = impl Into<Name>>,
    outputs: impl IntoIterator<Item = Name>,
) -> Result<RuleSystem, Error> {
    let inputs = with_names(system.inputs(), inputs)?;
    let outputs = with_names(system.outputs(), outputs)?;
    Ok(RuleSystem::with_operators(inputs, outputs, system.rules().to_vec(), system.operators())?)
}

pub(crate) fn with_names(
    variables: &[Variable],
    names: impl IntoIterator<Item = impl Into<Name>>,
) -> Result<Vec<Variable>, Error> {
    let names: Vec<Name> = names.into_iter().map(Into::into).collect();
    check::count("names", variables.len(), names.len())?;
    let rename = |(variable, name): (&Variable, Name)| variable.clone().renamed(name);
    Ok(variables.iter().zip(names).map(rename).collect())
}

/// Every output's value for every row, and how many rows lie far from the training rows.
pub(crate) fn answers(
    system: &RuleSystem,
    x: ArrayView2<f64>,
) -> Result<(Array2<f64>, usize), Error> {
    let predictions = system.predict(x)?;
    // Tuning may leave terms so narrow that training rows lie many widths from all of them.
    let is_far =
        |row: &ArrayView1<f64>| system.inputs().iter().zip(row).any(|(input, &x)| input.is_far(x));
    let extrapolated = match predictions.extrapolated {
        0 => 0,
        _ => x.rows().into_iter().filter(is_far).count(),
    };
    if predictions.unanswered > 0 {
        check_answers(predictions.values.view())?;
    }
    Ok((predictions.values, extrapolated))
}

pub(crate) fn check_answers(values: ArrayView2<f64>) -> Result<(), Error> {
    let unanswered = values.rows().into_iter().position(|row| !row.sum().is_finite());
    unanswered.map_or(Ok(()), |row| Err(Error::Overflow { row }))
}

/// Checks the parts of a saved model whose rules each conclude all its outputs.
pub(crate) fn check_parts(
    system: &RuleSystem,
    shares: &[f64],
    stand_ins: Option<&StandIns>,
) -> Result<(), Error> {
    stand_ins.map_or(Ok(()), |stand_ins| stand_ins.check(system.inputs().len()))?;
    check::at_least_one("the number of rules", system.rules().len())?;
    check::count("shares", system.rules().len(), shares.len())?;
    for rule in system.rules() {
        check::count("conclusions in a rule", system.outputs().len(), rule.then.len())?;
    }
    shares.iter().copied().try_for_each(check_share)
}

pub(crate) fn check_share(share: f64) -> Result<(), Error> {
    check::parameter("a rule's share", share, "from 0 to 1", (0.0..1.001).contains(&share))?;
    Ok(())
}

impl TryFrom<Unchecked> for RuleModel {
    type Error = Error;

    fn try_from(Unchecked { system, shares, stand_ins }: Unchecked) -> Result<Self, Error> {
        check::count("outputs", 1, system.outputs().len())?;
        check_parts(&system, &shares, stand_ins.as_ref())?;
        Ok(Self { system, shares, stand_ins, notices: Vec::new() })
    }
}
