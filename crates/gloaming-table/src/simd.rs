//! The only module of this crate that knows the vector library.

pub(crate) use fearless_simd::{Level, Simd, dispatch};
use fearless_simd::{prelude::*, u8x64};

/// Evaluates an expression with the best vector instructions that this processor has. All that it
/// calls must be `#[inline(always)]`.
macro_rules! vectorized {
    ($simd:pat => $kernel:expr) => {
        $crate::simd::dispatch!($crate::simd::Level::new(), $simd => $kernel)
    };
}
pub(crate) use vectorized;

/// A bit for each place in a block that holds this byte.
#[inline(always)]
pub(crate) fn places<S: Simd>(simd: S, block: &[u8; 64], byte: u8) -> u64 {
    u8x64::from_slice(simd, block).simd_eq(u8x64::splat(simd, byte)).to_bitmask()
}
