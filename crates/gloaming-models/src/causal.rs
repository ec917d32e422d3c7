//! Causal combinations: which conjunctions of conditions are enough for an outcome.
//!
//! This is Ragin's fuzzy-set qualitative comparative analysis, made fast by Mendel and Korjani's
//! min-max theorem. [`Terms`] or [`Anchors`] turn values into memberships, and [`Qca`] goes from
//! those to the [`Combinations`], their truth table and its shortest summaries. [`Necessity`]
//! asks the opposite question of each condition.
//!
//! ```
//! use gloaming_models::{causal::Qca, ndarray::array};
//!
//! let conditions = array![[0.9, 0.8], [0.8, 0.1], [0.2, 0.9], [0.1, 0.2]];
//! let outcome = array![0.9, 0.9, 0.2, 0.1];
//! let table = Qca::new().fit(conditions.view(), outcome.view())?;
//! assert_eq!(table.rows.iter().filter(|row| row.sufficient).count(), 2);
//!
//! // The first condition is enough, whatever the second.
//! let solution = &table.complex()?.shortest[0];
//! assert_eq!(solution.paths[0].literals, [(0, true)]);
//! # Ok::<(), gloaming_models::Error>(())
//! ```

mod anchors;
mod budget;
mod chart;
mod combinations;
mod cover;
mod frequency;
mod intermediate;
mod necessity;
mod primes;
mod solution;
mod support;
mod terms;
mod truth_table;

pub use anchors::Anchors;
pub use combinations::{Combination, Combinations};
pub use frequency::Frequency;
pub use necessity::Necessity;
pub use solution::{Path, Solution, Solutions};
pub use support::Support;
pub use terms::Terms;
pub use truth_table::{Qca, Row, TruthTable};
