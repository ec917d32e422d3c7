use gloaming_sets::Hedge;
use gloaming_sets::internal::Real;

use crate::Antecedent;

/// "If these conditions hold, then these conclusions."
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "saved::Saved", into = "saved::Saved"))]
#[non_exhaustive]
pub struct Rule {
    /// The conditions.
    pub when: Antecedent,
    /// At most one conclusion for each output.
    pub then: Vec<Conclusion>,
    /// From 0 to 1; it multiplies the rule's strength.
    pub weight: f64,
}

/// "This output is that term", or "follows that function".
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Conclusion {
    /// The position of the output in the system.
    pub output: usize,
    /// What is said of it.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub consequent: Consequent,
    /// The name of a function, which files give. It plays no part in any answer.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub label: Option<String>,
}

/// What a rule says of an output.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Consequent {
    /// A fuzzy set, as in a Mamdani rule.
    Set {
        /// The position of the term in the output.
        term: usize,
        /// The words before the term.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
        hedges: Vec<Hedge>,
    },
    /// A function of the inputs, as in a TSK rule.
    Linear(Linear),
}

/// A TSK consequent, `constant + Σ slopes[j] x[j]`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Linear {
    /// The value where every input is 0.
    pub constant: f64,
    /// One slope for each input; all 0 in a zero-order rule.
    pub slopes: Vec<f64>,
}

impl Rule {
    /// A rule of full weight.
    pub fn new(when: impl Into<Antecedent>, then: Vec<Conclusion>) -> Self {
        Self { when: when.into().outermost(), then, weight: 1.0 }
    }

    /// A TSK rule for the first output, with conditions given as `(input, term)`.
    pub fn tsk(when: impl IntoIterator<Item = (usize, usize)>, linear: Linear) -> Self {
        Self::new(Antecedent::all(when), vec![Conclusion::function(0, linear)])
    }

    /// A Mamdani rule that concludes a `term` of the first output, with conditions given as
    /// `(input, term)`.
    pub fn mamdani(when: impl IntoIterator<Item = (usize, usize)>, term: usize) -> Self {
        Self::new(Antecedent::all(when), vec![Conclusion::term(0, term)])
    }

    /// The same rule with another weight.
    #[must_use]
    pub fn weighted(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// What it says of an output.
    pub fn conclusion(&self, output: usize) -> Option<&Conclusion> {
        self.then.iter().find(|then| then.output == output)
    }
}

impl Conclusion {
    /// That an output follows a consequent.
    pub fn new(output: usize, consequent: Consequent) -> Self {
        Self { output, consequent, label: None }
    }

    /// That an output is one of its terms.
    pub fn term(output: usize, term: usize) -> Self {
        Self::new(output, Consequent::Set { term, hedges: Vec::new() })
    }

    /// That an output follows a function.
    pub fn function(output: usize, linear: Linear) -> Self {
        Self::new(output, Consequent::Linear(linear))
    }

    /// The function, in a TSK rule.
    pub fn linear(&self) -> Option<&Linear> {
        match &self.consequent {
            Consequent::Linear(linear) => Some(linear),
            Consequent::Set { .. } => None,
        }
    }
}

impl Linear {
    pub(crate) fn is_constant(&self) -> bool {
        self.slopes.iter().all(|&slope| slope == 0.0)
    }

    #[inline(always)]
    pub(crate) fn at<T: Real>(&self, x: &[T]) -> T {
        let mut value = x[0].filled(self.constant);
        for (&x, &slope) in x.iter().zip(&self.slopes) {
            value = value + x * slope;
        }
        value
    }
}

/// The outermost list stands apart from its connective, as it did before conditions could nest.
#[cfg(feature = "serde")]
mod saved {
    use crate::{Antecedent, Conclusion, Connective, Rule};

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    pub(super) struct Saved {
        when: Vec<Antecedent>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        connective: Option<Connective>,
        then: Vec<Conclusion>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        weight: Option<f64>,
    }

    impl From<Saved> for Rule {
        fn from(Saved { when, connective, then, weight }: Saved) -> Self {
            Self::new(connective.unwrap_or_default().join(when), then)
                .weighted(weight.unwrap_or(1.0))
        }
    }

    impl From<Rule> for Saved {
        fn from(Rule { when, then, weight }: Rule) -> Self {
            Self {
                connective: Some(when.connective()).filter(|&joins| joins != Connective::And),
                when: when.parts().to_vec(),
                then,
                weight: (weight != 1.0).then_some(weight),
            }
        }
    }
}
