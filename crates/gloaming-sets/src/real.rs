use std::ops::{Add, Div, Mul, Neg, Sub};

use gloaming_kernel::{Lanes, Simd};

/// One number, or one in each vector lane, so that a formula is written once for both.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    /// `value`, as the same kind of number.
    #[must_use]
    fn filled(self, value: f64) -> Self;
    /// The smaller; unspecified for NaN.
    #[must_use]
    fn min(self, other: Self) -> Self;
    /// The larger; unspecified for NaN.
    #[must_use]
    fn max(self, other: Self) -> Self;
    /// The square root.
    #[must_use]
    fn sqrt(self) -> Self;
    /// Two to a power below 1,000. Below -1,000 the result is 0.
    #[must_use]
    fn exp2(self) -> Self;
    /// The base-2 logarithm.
    #[must_use]
    fn log2(self) -> Self;
    /// `yes` where `self <= bound`, and `no` elsewhere.
    #[must_use]
    fn if_at_most(self, bound: Self, yes: Self, no: Self) -> Self;
    /// The largest of its lanes.
    fn largest(self) -> f64;

    /// The magnitude.
    #[must_use]
    #[inline(always)]
    fn abs(self) -> Self {
        self.max(-self)
    }

    /// `1 - self`.
    #[must_use]
    #[inline(always)]
    fn complement(self) -> Self {
        self.filled(1.0) - self
    }

    /// The nearest number from `low` to `high`.
    #[must_use]
    #[inline(always)]
    fn within(self, low: f64, high: f64) -> Self {
        self.max(self.filled(low)).min(self.filled(high))
    }
}

impl Real for f64 {
    #[inline(always)]
    fn filled(self, value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        if self <= -1000.0 { 0.0 } else { self.exp2() }
    }

    #[inline(always)]
    fn log2(self) -> Self {
        self.log2()
    }

    #[inline(always)]
    fn if_at_most(self, bound: Self, yes: Self, no: Self) -> Self {
        if self <= bound { yes } else { no }
    }

    #[inline(always)]
    fn largest(self) -> f64 {
        self
    }
}

macro_rules! inherent {
    ($($method:ident($($argument:ident: $kind:ty)?)),*) => {$(
        #[inline(always)]
        fn $method(self $(, $argument: $kind)?) -> Self {
            Lanes::$method(self $(, $argument)?)
        }
    )*};
}

impl<S: Simd> Real for Lanes<S> {
    inherent!(filled(value: f64), min(other: Self), max(other: Self), sqrt(), exp2(), log2());

    #[inline(always)]
    fn if_at_most(self, bound: Self, yes: Self, no: Self) -> Self {
        self.at_most(bound).select(yes, no)
    }

    #[inline(always)]
    fn largest(self) -> f64 {
        Lanes::largest(self)
    }
}
