//! The format's words for operators. The first for each is the one that is written.

use gloaming_sets::{Aggregation, Defuzzifier, Implication, TConorm, TNorm};

use crate::formats::Words;

pub(super) const AND: Words<TNorm> = &[
    ("min", TNorm::Minimum),
    ("prod", TNorm::Product),
    ("algebraic_product", TNorm::Product),
    ("bounded_difference", TNorm::Lukasiewicz),
    ("drastic_product", TNorm::Drastic),
    ("einstein_product", TNorm::Einstein),
    ("hamacher_product", TNorm::Hamacher),
    ("nilpotent_minimum", TNorm::Nilpotent),
];

pub(super) const OR: Words<TConorm> = &[
    ("max", TConorm::Maximum),
    ("probor", TConorm::ProbabilisticOr),
    ("algebraic_sum", TConorm::ProbabilisticOr),
    ("bounded_sum", TConorm::Lukasiewicz),
    ("drastic_sum", TConorm::Drastic),
    ("einstein_sum", TConorm::Einstein),
    ("hamacher_sum", TConorm::Hamacher),
    ("nilpotent_maximum", TConorm::Nilpotent),
];

pub(super) const IMPLICATION: Words<Implication> = &[
    ("min", Implication::Minimum),
    ("prod", Implication::Product),
    ("algebraic_product", Implication::Product),
];

pub(super) const AGGREGATION: Words<Aggregation> = &[
    ("max", Aggregation::Maximum),
    ("sum", Aggregation::Sum),
    ("probor", Aggregation::ProbabilisticOr),
    ("algebraic_sum", Aggregation::ProbabilisticOr),
];

pub(super) const MAMDANI_DEFUZZIFIER: Words<Defuzzifier> = &[
    ("centroid", Defuzzifier::Centroid),
    ("centroid_integral", Defuzzifier::Centroid),
    ("bisector", Defuzzifier::Bisector),
    ("mom", Defuzzifier::MeanOfMaxima),
    ("som", Defuzzifier::SmallestOfMaxima),
    ("lom", Defuzzifier::LargestOfMaxima),
];

pub(super) const SUGENO_DEFUZZIFIER: Words<Defuzzifier> =
    &[("wtaver", Defuzzifier::WeightedAverage), ("wtsum", Defuzzifier::WeightedSum)];

/// Whether each type is Sugeno's.
pub(super) const TYPE: Words<bool> = &[
    ("mamdani", false),
    ("sugeno", true),
    ("larsen", false),
    ("takagi-sugeno", true),
    ("tsk", true),
];
