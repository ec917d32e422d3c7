use gloaming_inference::{Linear, Name, Variable};
use gloaming_kernel::{Scaling, Strip, Tile, check, linear_forms, map_rows};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::fitting::Scaled;
use super::layout::memberships;
use crate::data::encoding::{Encoding, StandIns};
use crate::fitting::antecedents::largest_first;
use crate::fitting::training::Training;
use crate::fitting::words;
use crate::models::rule_model::{check_answers, check_share, with_names};
use crate::{Error, Inputs, Notice, Predict, Predictions};

/// One rule of a granular model: near this centre, answer about that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Granule {
    /// A value of each input.
    pub center: Vec<f64>,
    /// A name for each of those values, such as "low (~2130)".
    pub terms: Vec<String>,
    /// The left foot, peak and right foot of its triangular fuzzy number.
    pub answer: [f64; 3],
    /// Its mean membership over the training rows.
    pub share: f64,
}

/// A fitted [`Granular`](crate::Granular) model, in the data's own units.
///
/// Its answer is `line(x) + Σ U_i answer_i`. The memberships `U_i` sum to 1, and are inversely
/// proportional to the squared distances `Σ_j (stretch_j (x_j - center_ij))²`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct GranularModel(Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    inputs: Vec<Variable>,
    target: Variable,
    line: Option<Linear>,
    stretches: Vec<f64>,
    weights: Vec<f64>,
    granules: Vec<Granule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stand_ins: Option<StandIns>,
    #[serde(skip)]
    notices: Vec<Notice>,
}

impl GranularModel {
    /// The inputs, in the order of the columns that [`predict`](Self::predict) takes.
    pub fn inputs(&self) -> &[Variable] {
        &self.0.inputs
    }

    /// What is predicted.
    pub fn target(&self) -> &Variable {
        &self.0.target
    }

    /// The linear part of an incremental model.
    pub fn line(&self) -> Option<&Linear> {
        self.0.line.as_ref()
    }

    /// The rules, those that govern most rows first.
    pub fn granules(&self) -> &[Granule] {
        &self.0.granules
    }

    /// How much each input counts in the distances, whatever its units. The weights sum to 1, unless no
    /// input varies.
    pub fn weights(&self) -> &[f64] {
        &self.0.weights
    }

    /// What the fit has to tell. Notices are not saved.
    pub fn notices(&self) -> &[Notice] {
        &self.0.notices
    }

    /// Replaces the names `x1`, `x2`, … and `y`.
    ///
    /// # Errors
    /// Unless there is one name for each input.
    pub fn named(
        mut self,
        inputs: impl IntoIterator<Item = impl Into<Name>>,
        target: impl Into<Name>,
    ) -> Result<Self, Error> {
        self.0.inputs = with_names(&self.0.inputs, inputs)?;
        self.0.target.name = target.into();
        Ok(self)
    }

    /// Predicts the target for each row, with the feet of its fuzzy number.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or an infinite value.
    pub fn predict(&self, x: ArrayView2<f64>) -> Result<Predictions, Error> {
        self.predict_inputs(&x.into())
    }

    pub(crate) fn encoding(&self) -> Encoding {
        Encoding::of_model(&self.0.inputs, self.0.stand_ins.as_ref())
    }

    fn predict_complete(&self, x: ArrayView2<f64>) -> Result<Predictions, Error> {
        let Parts { inputs, line, stretches, granules, .. } = &self.0;
        let coordinates = granules.iter().flat_map(|granule| granule.center.iter().zip(stretches));
        let terms: Vec<_> = coordinates.map(|(&center, &stretch)| [center, stretch]).collect();
        let corners: Vec<_> = (0..3)
            .flat_map(|corner| granules.iter().map(move |granule| granule.answer[corner]))
            .collect();
        let answer = |tile: Tile, answers: &mut [Strip], degrees: &mut [Strip]| {
            memberships(tile.columns, &terms, degrees);
            linear_forms(degrees, &[0.0; 3], &corners, answers);
            if let Some(line) = line {
                linear_forms(tile.columns, &[line.constant], &line.slopes, &mut degrees[..1]);
                for corner in answers {
                    *corner += &degrees[0];
                }
            }
            let is_far = |&row: &usize| {
                inputs.iter().zip(tile.columns).any(|(input, x)| input.is_far(x[row]))
            };
            (0..tile.rows).filter(is_far).count()
        };
        let (answers, extrapolated) =
            map_rows(x, &Scaling::identity(x.ncols()), 3, granules.len(), answer);
        check_answers(answers.view())?;
        let feet = answers.rows().into_iter().map(|corners| [corners[0], corners[2]]).collect();
        Ok(Predictions {
            feet: Some(feet),
            extrapolated,
            ..Predictions::of_numbers(answers.column(1).to_owned())
        })
    }

    pub(super) fn from_scaled(training: &Training, fit: &Scaled, incremental: bool) -> Self {
        let (layout, unit, inputs) = (&fit.layout, training.target.unit, training.variables());
        let line = training.unscaled(training.target, fit.constant, &fit.slopes);
        let level = if incremental { 0.0 } else { line.constant };
        let (mut stretches, mut weights) = (vec![0.0; inputs.len()], vec![0.0; inputs.len()]);
        for (&(column, axis), log_weight) in training.inputs.iter().zip(&layout.log_weights) {
            stretches[column] = (log_weight / 2.0).exp() / axis.unit;
            weights[column] = log_weight.exp() / layout.log_weights.exp().sum();
        }

        // With nothing to explain, one granule answers everywhere, and crisply.
        let center = training.summaries.iter().map(|summary| summary.mean).collect();
        let lone = Granule {
            center,
            terms: vec![String::new(); inputs.len()],
            answer: [level; 3],
            share: 1.0,
        };
        let shares =
            if layout.count() > 0 { layout.shares(&training.tiles).to_vec() } else { Vec::new() };
        let granule = |index: usize| {
            let (peak, [left, right]) =
                (fit.answers[index], fit.peaks.reach(layout.contexts[index]));
            let answer = [peak - left, peak, peak + right].map(|corner| level + corner * unit);
            let mut granule = Granule { answer, share: shares[index], ..lone.clone() };
            for (input, &center) in layout.centers.row(index).iter().enumerate() {
                let (column, axis) = training.inputs[input];
                granule.center[column] = axis.restore(center);
                granule.terms[column] = words::name(training, input, center);
            }
            granule
        };
        let granules: Vec<_> =
            largest_first(shares.iter().copied()).into_iter().map(granule).collect();
        Self(Parts {
            inputs,
            target: training.target_variable(),
            line: incremental.then_some(line),
            stretches,
            weights,
            granules: if granules.is_empty() { vec![lone] } else { granules },
            stand_ins: training.encoding.stand_ins.clone(),
            notices: training.notices(),
        })
    }
}

impl Predict for GranularModel {
    fn predict_inputs(&self, inputs: &Inputs) -> Result<Predictions, Error> {
        let (x, blank) = self.encoding().apply(inputs)?;
        Ok(self.predict_complete(x.view())?.without(&blank))
    }
}

impl TryFrom<Parts> for GranularModel {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Error> {
        let inputs = check::at_least_one("the number of inputs", parts.inputs.len())?;
        parts.stand_ins.iter().try_for_each(|stand_ins| stand_ins.check(inputs))?;
        check::count("stretches", inputs, parts.stretches.len())?;
        check::count("weights", inputs, parts.weights.len())?;
        check::count(
            "slopes",
            inputs,
            parts.line.as_ref().map_or(inputs, |line| line.slopes.len()),
        )?;
        check::at_least_one("the number of granules", parts.granules.len())?;
        for granule in &parts.granules {
            check::count("coordinates in a centre", inputs, granule.center.len())?;
            check::count("terms in a granule", inputs, granule.terms.len())?;
            let peak = granule.answer[1];
            check::parameter(
                "a granule's peak",
                peak,
                "between its feet",
                granule.answer.is_sorted(),
            )?;
            check_share(granule.share)?;
        }
        Ok(Self(parts))
    }
}
