#![doc = include_str!("../README.md")]

mod antecedent;
mod distinct;
mod error;
mod evaluation;
mod formats;
mod number;
mod operators;
mod review;
mod rule;
mod source;
mod system;
mod validity;
mod variable;
mod wording;

pub use antecedent::{Antecedent, Condition, Connective, MAX_NESTING};
pub use error::Error;
#[cfg(feature = "batch")]
pub use evaluation::batch::Predictions;
pub use evaluation::evaluator::{Evaluator, Mode};
pub use evaluation::explanation::Reason;
pub use formats::{FileNotice, Format};
pub use gloaming_kernel::Error as InputError;
pub use gloaming_sets::{
    self as sets, Aggregation, Defuzzifier, Hedge, Implication, Interval, IntervalSet, Membership,
    Shape, TConorm, TNorm, TypeReducer,
};
#[cfg(feature = "batch")]
pub use ndarray;
#[doc(hidden)]
pub use number::{readable, readable_within};
pub use operators::{Defuzzification, OperatorSettings, Operators};
pub use review::findings::Finding;
pub use review::gaps::{Gap, Gaps};
pub use rule::{Conclusion, Consequent, Linear, Rule};
pub use system::RuleSystem;
pub use variable::{Name, Term, Variable};
pub use wording::Wording;

/// For gloaming's other crates alone. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::source::{Feed, Field, Link, Oracle, Program};
}
