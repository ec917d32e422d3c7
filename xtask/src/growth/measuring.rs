//! Power laws as people measure them.

use ndarray::Array1;

use super::{Sizes, broken};
use crate::synthetic::Draws;

/// A way in which people measure, and which can make one power law seem to break.
#[derive(Clone, Copy)]
pub(crate) struct Measuring {
    pub name: &'static str,
    pub rows: usize,
    sizes: Population,
    /// The deviation of `v` about the law.
    noise: f64,
    /// From a row's position, true size and trait, to what is written down.
    record: fn(usize, [f64; 2], &mut Draws) -> [f64; 2],
}

#[derive(Clone, Copy)]
enum Population {
    /// With the exponent 1.3, and log sizes from 0 to 5.
    Logarithms(Sizes),
    /// Fish with `mass = 0.01 length³`, and lengths even between these.
    Fish(f64, f64),
    /// Such fish, 12 of them, each with an error of its own and measured as it grows by half.
    Repeated,
}

const ANIMALS: usize = 12;

/// Sizes, traits and, if there are any, subjects.
pub(crate) struct Recorded {
    pub x: Array1<f64>,
    pub y: Array1<f64>,
    pub subjects: Option<Vec<String>>,
}

impl Measuring {
    const fn fish(
        name: &'static str,
        [from, to]: [f64; 2],
        record: fn(usize, [f64; 2], &mut Draws) -> [f64; 2],
    ) -> Self {
        Self { name, rows: 300, sizes: Population::Fish(from, to), noise: 0.1, record }
    }

    const fn size_error(name: &'static str, sizes: Sizes, rows: usize) -> Self {
        let record =
            |_, [x, y]: [f64; 2], draws: &mut Draws| [x * (0.15 * draws.normal()).exp(), y];
        Self { name, rows, sizes: Population::Logarithms(sizes), noise: 0.15, record }
    }

    pub(crate) fn exponent(self) -> f64 {
        if matches!(self.sizes, Population::Logarithms(_)) { 1.3 } else { 3.0 }
    }

    /// A set whose exponent falls by `change` in the middle of the log sizes.
    pub(crate) fn draw(self, change: f64, draws: &mut Draws) -> Recorded {
        let animals: Vec<_> =
            (0..ANIMALS).map(|_| [draws.uniform(10.0, 27.0), 0.1 * draws.normal()]).collect();
        let row = |row: usize| {
            let (u, middle, level) = match self.sizes {
                Population::Logarithms(sizes) => (sizes.draw(row, draws), 2.5, 0.0),
                Population::Fish(from, to) => {
                    (draws.uniform(from, to).ln(), (from * to).ln() / 2.0, 0.01f64.ln())
                }
                Population::Repeated => {
                    let [start, shared] = animals[row % ANIMALS];
                    ((start * draws.uniform(1.0, 1.5)).ln(), 20f64.ln(), 0.01f64.ln() + shared)
                }
            };
            let slopes = [self.exponent(), self.exponent() - change];
            let v = level + broken(&slopes, &[middle], u) + self.noise * draws.normal();
            (self.record)(row, [u.exp(), v.exp()], draws)
        };
        // A fish that weighs nothing on the scale is not written down.
        let rows: Vec<_> = (0..self.rows).map(row).filter(|&[x, y]| x > 0.0 && y > 0.0).collect();
        let subjects = (0..rows.len()).map(|row| (row % ANIMALS).to_string());
        Recorded {
            x: rows.iter().map(|row| row[0]).collect(),
            y: rows.iter().map(|row| row[1]).collect(),
            subjects: matches!(self.sizes, Population::Repeated).then(|| subjects.collect()),
        }
    }
}

const EVEN_ERROR: &str = "error of 0.15 in ln size, even sizes";
const CLUMPED_ERROR: &str = "error of 0.15 in ln size, clumped sizes";

pub(crate) const MEASURING: [Measuring; 19] = [
    Measuring::fish("fish of 10 to 40 cm, and nothing else", [10.0, 40.0], |_, row, _| row),
    Measuring::size_error(EVEN_ERROR, Sizes::Even, 50),
    Measuring::size_error(EVEN_ERROR, Sizes::Even, 200),
    Measuring::size_error(EVEN_ERROR, Sizes::Even, 2000),
    Measuring::size_error(CLUMPED_ERROR, Sizes::Clumped, 50),
    Measuring::size_error(CLUMPED_ERROR, Sizes::Clumped, 200),
    Measuring::size_error(CLUMPED_ERROR, Sizes::Clumped, 2000),
    Measuring::fish("error of 0.05 in ln length, 10 to 40 cm", [10.0, 40.0], |_, [x, y], draws| {
        [x * (0.05 * draws.normal()).exp(), y]
    }),
    Measuring::fish("error of 1 cm in length, 10 to 40 cm", [10.0, 40.0], |_, [x, y], draws| {
        [x + draws.normal(), y]
    }),
    Measuring::fish("heavy-tailed error of 0.05 in ln length", [10.0, 40.0], |_, [x, y], draws| {
        [x * (0.05 * draws.heavy_tailed()).exp(), y]
    }),
    Measuring::fish("5 to 40 cm, rounded down to 1 cm", [5.0, 40.0], |_, [x, y], _| [x.floor(), y]),
    Measuring::fish("5 to 40 cm, rounded up to 2 cm", [5.0, 40.0], |_, [x, y], _| {
        [2.0 * (x / 2.0).ceil(), y]
    }),
    Measuring::fish("3 to 20 cm, weighed to 1 g, zeros dropped", [3.0, 20.0], |_, [x, y], _| {
        [x, y.round()]
    }),
    Measuring::fish("5 to 30 cm, mass rounded down to 1 g", [5.0, 30.0], |_, [x, y], _| {
        [x, y.floor()]
    }),
    Measuring::fish("5 to 40 cm, error of 0.5 cm in length", [5.0, 40.0], |_, [x, y], draws| {
        [x + 0.5 * draws.normal(), y]
    }),
    Measuring::fish(
        "5 to 40 cm: error of 0.03, rounded down, and weighed to 2 g",
        [5.0, 40.0],
        |_, [x, y], draws| [(x * (0.03 * draws.normal()).exp()).floor(), 2.0 * (y / 2.0).round()],
    ),
    Measuring {
        rows: 100,
        ..Measuring::fish("one length typed ten times too large", [10.0, 40.0], |row, [x, y], _| {
            [if row == 0 { 10.0 * x } else { x }, y]
        })
    },
    Measuring::fish("2% of masses typed ten times too small", [10.0, 40.0], |row, [x, y], _| {
        [x, if row % 50 == 0 { y / 10.0 } else { y }]
    }),
    Measuring {
        name: "12 animals measured 15 times, as subjects",
        rows: 15 * ANIMALS,
        sizes: Population::Repeated,
        noise: 0.05,
        record: |_, row, _| row,
    },
];
