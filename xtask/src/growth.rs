//! Simulated sizes and traits, given as `u = ln x` and `v = ln y`.

mod guide;
mod measuring;

use ndarray::Array1;

pub(crate) use self::guide::guide_sets;
pub(crate) use self::measuring::{MEASURING, Measuring};
use crate::synthetic::Draws;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sizes {
    /// Uniform on [0, 5].
    Even,
    /// 45% around 1, 35% around 3.8, and the rest even.
    Clumped,
    /// In this many evenly spaced classes.
    Tied(usize),
}

impl Sizes {
    fn draw(self, row: usize, draws: &mut Draws) -> f64 {
        match (self, draws.uniform(0.0, 1.0)) {
            (Self::Tied(classes), _) => 5.0 * (row % classes) as f64 / (classes - 1) as f64,
            (Self::Clumped, ..0.45) => 1.0 + 0.35 * draws.normal(),
            (Self::Clumped, ..0.8) => 3.8 + 0.35 * draws.normal(),
            _ => draws.uniform(0.0, 5.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Noise {
    /// Normal, with deviation 0.15.
    Constant,
    /// Student's t, with a deviation that falls from 0.3 to 0.075.
    Uneven,
    /// Constant, plus as much again that all rows of a size share.
    Shared,
}

/// Sizes `x` and traits `y` about the curve `v = truth(u)`.
pub(crate) fn simulate(
    rows: usize,
    sizes: Sizes,
    noise: Noise,
    truth: impl Fn(f64) -> f64,
    draws: &mut Draws,
) -> (Array1<f64>, Array1<f64>) {
    let classes = if let Sizes::Tied(classes) = sizes { classes } else { 1 };
    let shared: Vec<_> = (0..classes).map(|_| draws.normal()).collect();
    let row = |row: usize| {
        let u = sizes.draw(row, draws);
        let error = match noise {
            Noise::Constant => 0.15 * draws.normal(),
            Noise::Uneven => 0.3 * 0.25f64.powf(u / 5.0) * draws.heavy_tailed(),
            Noise::Shared => 0.15 * (draws.normal() + shared[row % classes]),
        };
        (u.exp(), (truth(u) + error).exp())
    };
    let (x, y): (Vec<_>, Vec<_>) = (0..rows).map(row).unzip();
    (x.into(), y.into())
}

/// Lines of these slopes that meet at these breaks.
pub(crate) fn broken(slopes: &[f64], breaks: &[f64], u: f64) -> f64 {
    let changes = breaks
        .iter()
        .zip(slopes.windows(2))
        .map(|(at, pair)| (pair[1] - pair[0]) * (u - at).max(0.0));
    slopes[0] * u + changes.sum::<f64>()
}

/// A simulated set with the size, range and kind of noise of one of those of Echavarría-Heras and others
/// (2020), which we could not obtain.
pub(crate) struct Likeness {
    pub name: &'static str,
    pub file: &'static str,
    /// The true exponents and break, in words.
    pub truth: &'static str,
    rows: usize,
    row: fn(&mut Draws) -> (f64, f64),
}

pub(crate) const LIKENESSES: [Likeness; 3] = [
    Likeness {
        name: "Simulated eelgrass leaves",
        file: "like_eelgrass",
        truth: "0.5, then 1.1 from 54.6",
        rows: 10_412,
        row: |draws| {
            let u = (7.6 - 0.95 * draws.normal().hypot(1.8 * draws.normal())).max(0.7);
            (u, -9.3 + broken(&[0.5, 1.1], &[4.0], u) + (2.7 - 0.18 * u).ln() * draws.normal())
        },
    },
    Likeness {
        name: "Simulated trees",
        file: "like_trees",
        truth: "1.6, then 2.6 from 4.48",
        rows: 30,
        row: |draws| {
            let u = draws.uniform(0.0, 3.5);
            (u, -1.2 + broken(&[1.6, 2.6], &[1.5], u) + 0.2 * draws.normal())
        },
    },
    Likeness {
        name: "Simulated pollock, to the nearest centimetre",
        file: "like_pollock",
        truth: "3",
        rows: 29_363,
        row: |draws| {
            let u = (42.0 + 13.0 * draws.normal()).clamp(8.0, 85.0).round().ln();
            (u, -4.9 + 3.0 * u + 0.11 * draws.normal())
        },
    },
];

impl Likeness {
    /// Sizes and traits, to four significant digits.
    pub(crate) fn draw(&self) -> (Array1<f64>, Array1<f64>) {
        let mut draws = Draws::new(1);
        let measured = |log: f64| format!("{:.3e}", log.exp()).parse().unwrap_or(f64::NAN);
        let rows =
            (0..self.rows).map(|_| (self.row)(&mut draws)).map(|(u, v)| (measured(u), measured(v)));
        let (x, y): (Vec<f64>, Vec<f64>) = rows.unzip();
        (x.into(), y.into())
    }
}
