//! The fuzzylite language, as fuzzylite 6.0 reads it.

mod read;
mod shapes;
mod write;

use gloaming_sets::{Aggregation, Defuzzifier, Implication, TConorm, TNorm};

pub(super) use self::shapes::read_set;
use super::Words;
use super::text::Cursor;

const AND: Words<TNorm> = &[
    ("Minimum", TNorm::Minimum),
    ("AlgebraicProduct", TNorm::Product),
    ("BoundedDifference", TNorm::Lukasiewicz),
    ("DrasticProduct", TNorm::Drastic),
    ("EinsteinProduct", TNorm::Einstein),
    ("HamacherProduct", TNorm::Hamacher),
    ("NilpotentMinimum", TNorm::Nilpotent),
];

const OR: Words<TConorm> = &[
    ("Maximum", TConorm::Maximum),
    ("AlgebraicSum", TConorm::ProbabilisticOr),
    ("BoundedSum", TConorm::Lukasiewicz),
    ("DrasticSum", TConorm::Drastic),
    ("EinsteinSum", TConorm::Einstein),
    ("HamacherSum", TConorm::Hamacher),
    ("NilpotentMaximum", TConorm::Nilpotent),
    // fuzzylite divides the sum by itself only where it exceeds 1.
    ("NormalizedSum", TConorm::Lukasiewicz),
];

const IMPLICATION: Words<Implication> =
    &[("Minimum", Implication::Minimum), ("AlgebraicProduct", Implication::Product)];

const AGGREGATION: Words<Aggregation> = &[
    ("Maximum", Aggregation::Maximum),
    ("UnboundedSum", Aggregation::Sum),
    ("AlgebraicSum", Aggregation::ProbabilisticOr),
];

const DEFUZZIFIER: Words<Defuzzifier> = &[
    ("Centroid", Defuzzifier::Centroid),
    ("Bisector", Defuzzifier::Bisector),
    ("MeanOfMaximum", Defuzzifier::MeanOfFirstMaxima),
    ("MeanOfMaximum", Defuzzifier::MeanOfMaxima),
    ("SmallestOfMaximum", Defuzzifier::SmallestOfMaxima),
    ("LargestOfMaximum", Defuzzifier::LargestOfMaxima),
    ("WeightedAverage", Defuzzifier::WeightedAverage),
    ("WeightedSum", Defuzzifier::WeightedSum),
];

/// The language has one word for both means of maxima, so an output that takes the other says so.
const ALL_MAXIMA: &str =
    "the mean of all maxima, where fuzzylite 6 takes the first of separate ones";

const SECTIONS: [&str; 4] = ["Engine", "InputVariable", "OutputVariable", "RuleBlock"];

/// Whether a line opens a section.
pub(super) fn opens(line: &str) -> bool {
    let mut cursor = Cursor::new(line, 0);
    SECTIONS.iter().any(|section| cursor.take(section)) && cursor.take(":")
}
