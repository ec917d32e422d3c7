//! Checks of a system's design.

pub(crate) mod findings;
pub(crate) mod gaps;
mod jumps;

/// A share from 0 to 1 for one coordinate of one of a sequence of points. However many of them are
/// taken, they spread evenly over a box.
pub(crate) fn scattered(point: usize, coordinate: usize) -> f64 {
    // Multiples of the roots of different primes never fall into step.
    const PRIMES: [u8; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let degree = 2 + coordinate / PRIMES.len();
    let step = f64::from(PRIMES[coordinate % PRIMES.len()]).powf(1.0 / degree as f64)
        * (degree - 1) as f64;
    (0.5 + (point + 1) as f64 * step).fract()
}
