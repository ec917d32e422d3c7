//! Simulated sizes and traits, given as `u = ln x` and `v = ln y`.

use ndarray::Array1;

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

pub(crate) const LIKE_THE_PAPER: [Likeness; 3] = [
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
