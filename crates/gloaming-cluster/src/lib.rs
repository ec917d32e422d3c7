#![doc = include_str!("../README.md")]

mod builders;
mod clusters;
mod cmeans;
mod data;
pub mod defaults;
mod error;
mod estimator;
mod far_rows;
mod fit;
mod fuzzifier;
mod indices;
mod method;
mod notice;
mod peaks;
mod search;
mod settings;
mod variants;

pub use builders::{FuzzyCMeans, Mountain, Subtractive};
pub use clusters::Clusters;
#[doc(hidden)]
pub use clusters::strongest;
pub use error::Error;
pub use estimator::{Bell, EstimateStop, Footprint, FuzzifierEstimate};
pub use fuzzifier::{Fuzzifier, FuzzifierChoice};
pub use gloaming_kernel::Error as InputError;
pub use gloaming_kernel::{Progress, Scale, SettingError};
pub use gloaming_solve::Error as SolveError;
pub use indices::{Agreement, Validity};
pub use method::Method;
pub use ndarray;
pub use notice::Notice;
pub use search::{Candidate, Search, Separation, Valley, Verdict};
pub use settings::{ClusterCount, ClusterSettings};
