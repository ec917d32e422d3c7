use gloaming_kernel::Progress;
use gloaming_models::{
    Anfis, Dataset, Error, Granular, Learn, Learned, LinearRegression, Scorecard, Tsk, Vsr,
    WangMendel,
};
use ndarray::{ArrayView1, ArrayView2};

use crate::{GivenSettings, SettingError};

/// Any of the learners, with its settings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Learner {
    /// The default.
    Scorecard(Scorecard),
    /// A few rules with linear functions, which are blended.
    Tsk(Tsk),
    /// The published recipe for such rules.
    Anfis(Anfis),
    /// A Mamdani system.
    Mamdani(WangMendel),
    /// The incremental granular model, or the linguistic model.
    Granular(Granular),
    /// Variable structure regression.
    Vsr(Vsr),
    /// The baseline.
    Linear,
}

impl Default for Learner {
    fn default() -> Self {
        Self::Scorecard(Scorecard::new())
    }
}

/// Linear regression draws nothing at random, but a seed may be given to any fit.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct OnlyASeed {
    #[serde(default, rename = "seed")]
    _seed: u64,
}

impl Learner {
    /// Each learner's name, with what it is for.
    pub const NAMES: [(&str, &str); 8] = [
        ("linear", "Ordinary least squares"),
        ("scorecard", "A base, a few slopes and short rules whose points add up; also classifies"),
        (
            "tsk",
            "Blends a few rules with linear functions; often the most accurate on smooth numbers",
        ),
        ("anfis", "The published recipe: clustering or a grid, then hybrid training"),
        ("mamdani", "Rules that conclude words such as \"high\", by the method of Wang and Mendel"),
        ("igm", "The incremental granular model: a line, plus fuzzy corrections"),
        ("linguistic", "A granular model with no line"),
        (
            "vsr",
            "Variable structure regression: a rule for each combination of terms that occurs; also classifies",
        ),
    ];

    /// The learner of a name, with the settings that a user gave for it.
    ///
    /// # Errors
    /// If there is no such learner, or a setting does not apply to it, is out of range or excludes another.
    pub fn read(name: &str, given: &GivenSettings) -> Result<Self, SettingError> {
        macro_rules! checked {
            ($settings:ty) => {
                given
                    .read::<$settings>(name)
                    .and_then(|settings| settings.check().map(|()| settings))?
            };
        }
        Ok(match name {
            "linear" => given.read::<OnlyASeed>(name).map(|_| Self::Linear)?,
            "scorecard" => Self::Scorecard(checked!(Scorecard)),
            "tsk" => Self::Tsk(checked!(Tsk)),
            "anfis" => Self::Anfis(checked!(Anfis)),
            "mamdani" => Self::Mamdani(checked!(WangMendel)),
            "igm" => Self::Granular(checked!(Granular)),
            "linguistic" => Self::Granular(checked!(Granular).without_line()),
            "vsr" => Self::Vsr(checked!(Vsr)),
            _ => {
                let names = Self::NAMES.map(|learner| learner.0).join(", ");
                return Err(SettingError::Invalid {
                    setting: "model".into(),
                    reason: format!("must be one of {names}, but is `{name}`"),
                });
            }
        })
    }

    /// Every learner with its default settings and this seed.
    pub fn all(seed: u64) -> Vec<Self> {
        let given = GivenSettings::of(&serde_json::json!({ "seed": seed }));
        Self::NAMES.iter().filter_map(|learner| Self::read(learner.0, &given).ok()).collect()
    }

    /// The name by which the command line and saved models know it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Scorecard(_) => "scorecard",
            Self::Tsk(_) => "tsk",
            Self::Anfis(_) => "anfis",
            Self::Mamdani(_) => "mamdani",
            Self::Granular(granular) if granular.is_incremental() => "igm",
            Self::Granular(_) => "linguistic",
            Self::Vsr(_) => "vsr",
            Self::Linear => "linear",
        }
    }

    /// Learns to predict `y` from the rows of `x`, where NaN is a gap.
    ///
    /// # Errors
    /// Those of [`Dataset::of_arrays`] and of the learner.
    pub fn fit(
        &self,
        x: ArrayView2<f64>,
        y: ArrayView1<f64>,
        progress: Progress,
    ) -> Result<Learned, Error> {
        self.learn(&Dataset::of_arrays(x.view(), y.view())?, progress)
    }
}

impl Learn for Learner {
    type Model = Learned;

    fn learn(&self, data: &Dataset, progress: Progress) -> Result<Learned, Error> {
        Ok(match self {
            Self::Scorecard(learner) => learner.learn(data, progress)?.into(),
            Self::Tsk(learner) => learner.learn(data, progress)?.into(),
            Self::Anfis(learner) => learner.learn(data, progress)?.into(),
            Self::Mamdani(learner) => learner.learn(data, progress)?.into(),
            Self::Granular(learner) => learner.learn(data, progress)?.into(),
            Self::Vsr(learner) => learner.learn(data, progress)?,
            Self::Linear => LinearRegression.learn(data, progress)?.into(),
        })
    }
}
