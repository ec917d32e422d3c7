#![doc = include_str!("../README.md")]

pub mod check;
mod error;
mod forms;
mod parallel;
mod progress;
mod scaling;
mod setting;
mod simd;
mod sums;
mod tiles;
mod weights;

pub use error::Error;
pub use forms::{Centers, linear_forms, scaled_distances, squared_distances};
pub use ndarray;
pub use parallel::{map_rows, reduce};
pub use progress::Progress;
pub use scaling::{Axis, Scale, Scaling, Summary, summarize};
pub use setting::SettingError;
#[doc(hidden)]
pub use simd::backend;
pub use simd::{GROUPS, LANES, Lanes, Mask, Simd, Strip, TILE_ROWS};
pub use sums::WeightedSums;
pub use tiles::{Tile, Tiles};
pub use weights::{blend, gaussian_shares};
