#![doc = include_str!("../README.md")]

pub mod check;
#[cfg(feature = "batch")]
mod distances;
mod error;
#[cfg(feature = "batch")]
mod parallel;
mod progress;
#[cfg(feature = "batch")]
mod scaling;
mod setting;
mod simd;
#[cfg(feature = "batch")]
mod sums;
#[cfg(feature = "batch")]
mod tiles;
#[cfg(feature = "batch")]
mod weights;

#[cfg(feature = "batch")]
pub use distances::{Centers, linear_forms, scaled_distances, squared_distances};
pub use error::Error;
#[cfg(feature = "batch")]
pub use ndarray;
#[cfg(feature = "batch")]
pub use parallel::{map_rows, reduce};
pub use progress::Progress;
#[cfg(feature = "batch")]
pub use scaling::{Axis, Scale, Scaling, Summary, summarize};
pub use setting::SettingError;
#[doc(hidden)]
pub use simd::backend;
pub use simd::{GROUPS, LANES, Lanes, Mask, Simd, Strip, TILE_ROWS};
#[cfg(feature = "batch")]
pub use sums::WeightedSums;
#[cfg(feature = "batch")]
pub use tiles::{Tile, Tiles};
#[cfg(feature = "batch")]
pub use weights::{blend, gaussian_shares};
