use std::iter::Sum;
use std::ops::{Add, Sub};

use gloaming_kernel::{LANES, Lanes, vectorized};

use crate::Universe;
use crate::numerics::{NODES, WEIGHTS};

/// An area and its first moment, with the range taken as 0 to 1. The two ends of a stretch may come
/// in either order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub area: f64,
    pub moment: f64,
}

impl Moments {
    pub(crate) fn rectangle(universe: &Universe, [a, b]: [f64; 2], height: f64) -> Self {
        let area = height * ((b - a).abs() / universe.span());
        Self { area, moment: area * universe.place(0.5 * (a + b)) }
    }

    /// Of one set, within one cell.
    pub(crate) fn of_set(universe: &Universe, set: usize, [a, b]: [f64; 2]) -> Self {
        let set = &universe.sets[set];
        let samples = vectorized!(simd => set.at(Lanes::new(simd, NODES) * (b - a) + a).to_array());
        Self::of_samples(universe, [a, b], samples)
    }

    /// From the degrees at the nodes of the quadrature.
    #[inline]
    pub(crate) fn of_samples(universe: &Universe, [a, b]: [f64; 2], samples: [f64; LANES]) -> Self {
        let (mut mean, mut lever) = (0.0, 0.0);
        for ((degree, node), weight) in samples.into_iter().zip(NODES).zip(WEIGHTS) {
            (mean, lever) = (mean + weight * degree, lever + weight * node * degree);
        }
        let run = (b - a) / universe.span();
        Self {
            area: run.abs() * mean,
            moment: run.abs() * (universe.place(a) * mean + run * lever),
        }
    }

    pub(crate) fn center(self) -> Option<f64> {
        (self.area > 0.0).then(|| self.moment / self.area)
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { area: self.area + other.area, moment: self.moment + other.moment }
    }
}

impl Sub for Moments {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { area: self.area - other.area, moment: self.moment - other.moment }
    }
}

impl Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(cell_moments: I) -> Self {
        cell_moments.fold(Self::default(), Add::add)
    }
}
