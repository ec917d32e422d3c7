use gloaming_kernel::SettingError;
use gloaming_sets::{Aggregation, Defuzzifier, Implication, TConorm, TNorm, TypeReducer};

use crate::{Error, RuleSystem};

/// What the words of a system's rules mean, and how its answers are made crisp.
///
/// ```
/// use gloaming_inference::{Defuzzifier, Operators};
///
/// let operators = Operators::MAMDANI.with_defuzzifier(Defuzzifier::Bisector);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Operators {
    /// The meaning of "and".
    pub and: TNorm,
    /// The meaning of "or".
    pub or: TConorm,
    /// How a rule's strength shapes its term. The weighted defuzzifiers do not use it.
    pub implication: Implication,
    /// How the shaped terms are joined. The weighted defuzzifiers do not use it.
    pub aggregation: Aggregation,
    /// How an answer is made crisp.
    pub defuzzifier: Defuzzifier,
    /// How a type-2 answer becomes an interval, whose middle is the crisp value.
    pub type_reducer: TypeReducer,
}

/// How one output's answer is made, where that differs from its system's [`Operators`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Defuzzification {
    /// How a rule's strength shapes its term.
    pub implication: Implication,
    /// How the shaped terms are joined.
    pub aggregation: Aggregation,
    /// How the answer is made crisp.
    pub defuzzifier: Defuzzifier,
}

impl From<Operators> for Defuzzification {
    fn from(Operators { implication, aggregation, defuzzifier, .. }: Operators) -> Self {
        Self { implication, aggregation, defuzzifier }
    }
}

impl Operators {
    /// Minimum, maximum, clipping, maximum and the centroid, as in MATLAB.
    pub const MAMDANI: Self = Self {
        and: TNorm::Minimum,
        or: TConorm::Maximum,
        implication: Implication::Minimum,
        aggregation: Aggregation::Maximum,
        defuzzifier: Defuzzifier::Centroid,
        type_reducer: TypeReducer::KarnikMendel,
    };

    /// Product, probabilistic or, and the weighted average, as in MATLAB.
    pub const TSK: Self = Self {
        and: TNorm::Product,
        or: TConorm::ProbabilisticOr,
        implication: Implication::Product,
        aggregation: Aggregation::Sum,
        defuzzifier: Defuzzifier::WeightedAverage,
        type_reducer: TypeReducer::KarnikMendel,
    };

    /// The same with another "and".
    #[must_use]
    pub const fn with_and(self, and: TNorm) -> Self {
        Self { and, ..self }
    }

    /// The same with another "or".
    #[must_use]
    pub const fn with_or(self, or: TConorm) -> Self {
        Self { or, ..self }
    }

    /// The same with another implication.
    #[must_use]
    pub const fn with_implication(self, implication: Implication) -> Self {
        Self { implication, ..self }
    }

    /// The same with another aggregation.
    #[must_use]
    pub const fn with_aggregation(self, aggregation: Aggregation) -> Self {
        Self { aggregation, ..self }
    }

    /// The same with another defuzzifier.
    #[must_use]
    pub const fn with_defuzzifier(self, defuzzifier: Defuzzifier) -> Self {
        Self { defuzzifier, ..self }
    }

    /// The same with another type reducer.
    #[must_use]
    pub const fn with_type_reducer(self, type_reducer: TypeReducer) -> Self {
        Self { type_reducer, ..self }
    }

    pub(crate) fn with_defuzzification(self, method: Defuzzification) -> Self {
        let Defuzzification { implication, aggregation, defuzzifier } = method;
        Self { implication, aggregation, defuzzifier, ..self }
    }

    /// Whether answers stay the same when every strength is multiplied by one factor.
    pub(crate) fn ignores_scale(self) -> bool {
        match self.defuzzifier {
            Defuzzifier::WeightedAverage => true,
            Defuzzifier::WeightedSum => false,
            _ => {
                self.implication == Implication::Product
                    && self.aggregation != Aggregation::ProbabilisticOr
            }
        }
    }
}

/// The operators that a user asks for. One that is left out stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct OperatorSettings {
    /// The meaning of "and".
    pub t_norm: Option<TNorm>,
    /// The meaning of "or".
    pub t_conorm: Option<TConorm>,
    /// It does not apply to the weighted defuzzifiers.
    pub implication: Option<Implication>,
    /// It does not apply to the weighted defuzzifiers.
    pub aggregation: Option<Aggregation>,
    /// How an answer is made crisp.
    pub defuzzifier: Option<Defuzzifier>,
    /// It applies to type-2 systems only.
    pub type_reducer: Option<TypeReducer>,
}

impl OperatorSettings {
    /// Checks that each setting would play a part in a system.
    ///
    /// # Errors
    /// Names the first that would not.
    pub fn check(&self, system: &RuleSystem) -> Result<(), SettingError> {
        let is_weighted = self.defuzzifier.unwrap_or(system.operators().defuzzifier).is_weighted();
        let idle = [
            ("implication", self.implication.is_some() && is_weighted, "a weighted average or sum"),
            ("aggregation", self.aggregation.is_some() && is_weighted, "a weighted average or sum"),
            ("type_reducer", self.type_reducer.is_some() && !system.is_type_2(), "a type-1 system"),
        ];
        match idle.into_iter().find(|&(_, is_idle, _)| is_idle) {
            Some((setting, _, method)) => {
                Err(SettingError::Inapplicable { setting: setting.into(), method: method.into() })
            }
            None => Ok(()),
        }
    }

    /// The system under these operators.
    ///
    /// # Errors
    /// Those of [`check`](Self::check) and of [`RuleSystem::using`].
    pub fn apply(&self, system: RuleSystem) -> Result<RuleSystem, Error> {
        self.check(&system).map_err(gloaming_kernel::Error::from)?;
        let present = system.operators();
        system.using(Operators {
            and: self.t_norm.unwrap_or(present.and),
            or: self.t_conorm.unwrap_or(present.or),
            implication: self.implication.unwrap_or(present.implication),
            aggregation: self.aggregation.unwrap_or(present.aggregation),
            defuzzifier: self.defuzzifier.unwrap_or(present.defuzzifier),
            type_reducer: self.type_reducer.unwrap_or(present.type_reducer),
        })
    }
}
