//! What stands in for the [settings](crate::ClusterSettings) that are not given.

/// The fuzzifier m, where the data allows it.
pub const FUZZIFIER: f64 = 2.0;
/// The fuzzifier of a method with bounds, where the data allows it, and the η of `it2-kpcm`.
pub const INTERVAL: [f64; 2] = [1.5, 2.5];
/// How many starts compete.
pub const STARTS: usize = 3;
/// The same for the regressions.
pub const REGRESSION_STARTS: usize = 10;
/// The most iterations of one run.
pub const MAX_ITERATIONS: usize = 1000;
/// The share of the data's spread by which centres may still move.
pub const TOLERANCE: f64 = 1e-6;
/// The exponent η of typicalities.
pub const TYPICALITY_EXPONENT: f64 = 2.0;
/// How far typicality reaches. At 1, the centres of PFCM can merge.
pub const TYPICALITY_SCALE: f64 = 0.25;
/// The same for the methods that seek modes.
pub const MODE_TYPICALITY_SCALE: f64 = 1.0;
/// PFCM's weight of memberships, and of typicalities.
pub const BLEND_WEIGHT: f64 = 1.0;
/// The width of one kernel.
pub const KERNEL_WIDTH: f64 = 4.0;
/// The widths of multiple kernels.
pub const KERNEL_WIDTHS: [f64; 3] = [2.0, 4.0, 8.0];
/// The radius of subtractive and mountain clustering.
pub const RADIUS: f64 = 0.5;
