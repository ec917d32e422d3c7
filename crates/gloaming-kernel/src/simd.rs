//! The only module that knows the vector library.
//!
//! A kernel is a function generic over [`Simd`], marked `#[inline(always)]` along with all that it
//! calls, and entered through [`vectorized!`](crate::vectorized). The lane count is the same on
//! every processor, so that sums are taken in the same order on all of them.

use std::ops::{Add, AddAssign, Deref, DerefMut, Div, Mul, Neg, Sub};

use elem_simd_math::f64x::u35;
pub use fearless_simd::Simd;
use fearless_simd::{f64x8, mask64x8, prelude::*};

/// What [`vectorized!`](crate::vectorized) expands to.
pub mod backend {
    pub use fearless_simd::{Level, dispatch};
}

/// Evaluates an expression with the best vector instructions that this processor has.
///
/// ```
/// use gloaming_kernel::{Lanes, vectorized};
///
/// let sum = vectorized!(simd => (Lanes::splat(simd, 1.5) * 2.0).sum());
/// assert_eq!(sum, 24.0);
/// ```
#[macro_export]
macro_rules! vectorized {
    ($simd:pat => $kernel:expr) => {
        $crate::backend::dispatch!($crate::backend::Level::new(), $simd => $kernel)
    };
}

/// Values in one [`Lanes`].
pub const LANES: usize = 8;
/// Groups of [`LANES`] rows in a tile.
pub const GROUPS: usize = 8;
/// Rows in a tile.
pub const TILE_ROWS: usize = LANES * GROUPS;

/// One value for each row of a tile: a column of data, or the distances to one centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "batch", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C, align(64))]
pub struct Strip(pub [f64; TILE_ROWS]);

impl Strip {
    /// Zero in every row.
    pub const ZERO: Self = Self([0.0; TILE_ROWS]);

    /// The rows of one of the [`GROUPS`].
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, group: usize) -> Lanes<S> {
        Lanes::new(simd, self.0.as_chunks().0[group])
    }

    /// Overwrites the rows of one of the [`GROUPS`].
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, group: usize, lanes: Lanes<S>) {
        self.0.as_chunks_mut().0[group] = lanes.to_array();
    }

    /// The sum over all rows, padding included.
    pub fn sum(&self) -> f64 {
        vectorized!(simd => self.lane_sums(simd).sum())
    }

    /// The sum over the groups, lane by lane.
    #[inline(always)]
    pub(crate) fn lane_sums<S: Simd>(&self, simd: S) -> Lanes<S> {
        let mut sum = self.load(simd, 0);
        for group in 1..GROUPS {
            sum += self.load(simd, group);
        }
        sum
    }

    /// Keeps, in each row, the smaller of its own value and the other's.
    #[inline]
    pub fn lower_to(&mut self, other: &Self) {
        vectorized!(simd => for group in 0..GROUPS {
            self.store(group, self.load(simd, group).min(other.load(simd, group)));
        });
    }

    /// Strips as a column-major matrix of [`TILE_ROWS`] rows.
    #[cfg(feature = "batch")]
    pub fn flatten(strips: &[Self]) -> &[f64] {
        bytemuck::cast_slice(strips)
    }
}

impl AddAssign<&Self> for Strip {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        for (sum, term) in self.0.iter_mut().zip(&other.0) {
            *sum += term;
        }
    }
}

impl Deref for Strip {
    type Target = [f64; TILE_ROWS];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Strip {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// [`LANES`] values in vector registers, with the arithmetic of `f64`.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(f64x8<S>);

/// The outcome of comparing [`Lanes`].
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(mask64x8<S>);

/// `(ln 2)^k / k!`, the series of `2^s`, to within rounding for `|s| ≤ 1/2`.
const EXP2_SERIES: [f64; 13] = {
    let (mut series, mut k) = ([1.0; 13], 1);
    while k < series.len() {
        series[k] = series[k - 1] * std::f64::consts::LN_2 / k as f64;
        k += 1;
    }
    series
};

#[allow(clippy::return_self_not_must_use, reason = "mirrors f64")]
impl<S: Simd> Lanes<S> {
    /// Whether sixteen of these fit in registers with room to spare.
    #[cfg(feature = "batch")]
    pub(crate) const ROOMY: bool = S::f64s::LEN == LANES;

    /// One value a lane.
    #[inline(always)]
    pub fn new(simd: S, values: [f64; LANES]) -> Self {
        Self(f64x8::load_array(simd, values))
    }

    /// The same value in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(f64x8::splat(simd, value))
    }

    /// `value` in every lane, on the same instructions as these lanes.
    #[inline(always)]
    pub fn filled(self, value: f64) -> Self {
        Self::splat(self.0.simd, value)
    }

    /// The lanes' values.
    #[inline(always)]
    pub fn to_array(self) -> [f64; LANES] {
        self.0.to_array()
    }

    /// `self * factor + term`, fused where the processor can.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0.mul_add(factor.0, term.0))
    }

    /// The smaller in each lane; unspecified for NaN.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The larger in each lane; unspecified for NaN.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// The square root of each lane.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// Two to the power of each lane, which must be below 1,000. Below -1,000 the result is 0.
    ///
    /// Leaving out overflow and subnormal results halves the cost of the library's function, and
    /// this is most of the work in every Gaussian kernel.
    #[inline(always)]
    pub fn exp2(self) -> Self {
        // Adding 2^52 rounds to a whole number, whose biased exponent is then in the low bits.
        const ROUNDER: f64 = (1u64 << 52) as f64 + 1023.0;
        let simd = self.0.simd;
        let whole = self + ROUNDER;
        let fraction = self - (whole - ROUNDER);
        let mut series = Self::splat(simd, EXP2_SERIES[12]);
        for k in (0..12).rev() {
            series = series.mul_add(fraction, Self::splat(simd, EXP2_SERIES[k]));
        }
        let power = series * Self(f64x8::from_bits(whole.0.to_bits() << 52));
        self.at_most(Self::splat(simd, -1000.0)).select(Self::splat(simd, 0.0), power)
    }

    /// The base-2 logarithm of each lane.
    #[inline(always)]
    pub fn log2(self) -> Self {
        let (simd, mut values) = (self.0.simd, self.to_array());
        // The library emulates fused multiply-adds where they are missing, at ten times std's cost.
        if S::f64s::LEN >= 4 || cfg!(target_arch = "aarch64") {
            for part in values.chunks_exact_mut(S::f64s::LEN) {
                u35::log2(simd, S::f64s::from_slice(simd, part)).store_slice(part);
            }
        } else {
            values = values.map(f64::log2);
        }
        Self::new(simd, values)
    }

    /// Each lane, which must not be negative, to a power that must not be 0, with the limits of
    /// [`exp2`](Self::exp2).
    #[inline(always)]
    pub fn powf(self, exponent: f64) -> Self {
        (self.log2() * exponent).exp2()
    }

    /// Where `self <= other`.
    #[inline(always)]
    pub fn at_most(self, other: Self) -> Mask<S> {
        Mask(self.0.simd_le(other.0))
    }

    /// The sum of the lanes.
    #[inline(always)]
    pub fn sum(self) -> f64 {
        self.0.reduce_sum()
    }

    /// The smallest lane.
    #[inline(always)]
    pub fn smallest(self) -> f64 {
        self.0.reduce_min()
    }

    /// The largest lane.
    #[inline(always)]
    pub fn largest(self) -> f64 {
        self.0.reduce_max()
    }
}

impl<S: Simd> Mask<S> {
    /// `yes` where the comparison held, and `no` elsewhere.
    #[inline(always)]
    pub fn select(self, yes: Lanes<S>, no: Lanes<S>) -> Lanes<S> {
        Lanes(self.0.select(yes.0, no.0))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd> $name for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $name<f64> for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                Self(self.0.$method(other))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> AddAssign for Lanes<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl<S: Simd> Neg for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
