#![doc = include_str!("../README.md")]

mod analysis;
mod correction;
mod curve;
mod diagnostics;
mod error;
mod estimate;
mod huxley;
mod law;
mod lines;
mod measurements;
mod metrics;
mod notice;
mod phases;
mod recipe;
mod sample;
mod screening;
mod settings;
mod spread;
mod study;
mod units;

pub use analysis::{Analysis, Break, BreakTests, Candidate, Explanation, Phase, Verdict};
pub use correction::{Correction, Corrections};
pub use curve::{Curve, Hinge};
pub use diagnostics::{Diagnostics, Test, normal_scores};
pub use error::Error;
pub use estimate::Estimate;
pub use gloaming_kernel::{Error as InputError, Progress, SettingError};
pub use law::{Law, Tally, Total};
pub use lines::Line;
pub use measurements::{Logarithm, Measurements};
pub use metrics::{Grade, Metrics};
pub use ndarray;
pub use notice::Notice;
pub use phases::broken_line;
pub use recipe::{Asymptote, Consequents, Recipe, Rule, RuleEstimate};
pub use screening::{CoarseRows, Exclusion, Outlier, SetAside};
pub use settings::{Allometry, Method};
pub use spread::Spread;
pub use study::{
    Comparison, Difference, Group, MAX_GROUPS, Maturity, Pair, Row, SharedResiduals, Study,
};
