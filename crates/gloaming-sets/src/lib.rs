#![doc = include_str!("../README.md")]

mod closed_form;
mod cut;
mod defuzzifier;
mod error;
mod hedge;
mod integral_tables;
mod interval;
mod linear_centroid;
mod membership;
mod moments;
mod norm;
mod number;
mod numerics;
mod polyline;
mod real;
mod reduction;
mod shape;
mod union;
mod universe;

pub use defuzzifier::Defuzzifier;
pub use error::Error;
pub use gloaming_kernel::Error as InputError;
pub use hedge::{Hedge, Hedged};
pub use interval::{Interval, IntervalSet};
pub use membership::Membership;
pub use norm::{Aggregation, Implication, TConorm, TNorm};
pub use number::TriangularNumber;
pub use reduction::TypeReducer;
pub use shape::Shape;
pub use union::Union;
pub use universe::Universe;

/// For `gloaming-inference` alone. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::closed_form::ClosedForm;
    pub use crate::real::Real;
    pub use crate::reduction::Reduction;
    pub use crate::union::UnionBuffers;
}

use internal::{Real, Reduction};
