use gloaming_sets::{Aggregation, Defuzzifier, Implication, TConorm, TNorm, TypeReducer};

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
