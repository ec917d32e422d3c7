//! What a study has measured.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::f64::consts::LN_10;
use std::hash::Hash;
use std::ops::RangeInclusive;

use ndarray::ArrayView1;
use serde::{Deserialize, Deserializer, Serialize};

/// Sizes and traits, with whatever else is known of each row.
///
/// ```
/// use gloaming_allometry::{Allometry, Measurements, Progress, ndarray::array};
///
/// let diameter = array![10.0, 14.0, 19.0, 25.0, 31.0, 40.0];
/// let height = array![9.0, 15.0, 13.0, 22.0, 19.0, 27.0];
/// let mass = &diameter * &diameter * &height * 0.03;
/// let trees = Measurements::new(diameter.view(), mass.view()).covariate("height", height.view());
///
/// let study = Allometry::new().study(&trees, Progress::NONE)?;
/// assert!((study.whole.phases[0].exponent.value - 2.0).abs() < 1e-9);
/// assert!((study.whole.law.covariate_exponents()[0].value - 1.0).abs() < 1e-9);
/// # Ok::<(), gloaming_allometry::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Measurements<'a> {
    pub(crate) x: ArrayView1<'a, f64>,
    pub(crate) y: ArrayView1<'a, f64>,
    pub(crate) covariates: Vec<(String, ArrayView1<'a, f64>)>,
    pub(crate) groups: Vec<Levels>,
    pub(crate) subjects: Option<Levels>,
    pub(crate) labels: Vec<(String, Vec<usize>)>,
}

impl<'a> Measurements<'a> {
    /// The values that a size, a trait or a covariate may have.
    pub const RANGE: RangeInclusive<f64> = 1e-150..=1e150;

    /// The size `x` and the trait `y` of each row, as measured and not as logarithms.
    pub fn new(x: ArrayView1<'a, f64>, y: ArrayView1<'a, f64>) -> Self {
        Self {
            x,
            y,
            covariates: Vec::new(),
            groups: Vec::new(),
            subjects: None,
            labels: Vec::new(),
        }
    }

    /// Adds a positive measurement with an exponent of its own, such as height beside diameter.
    pub fn covariate(mut self, name: impl Into<String>, values: ArrayView1<'a, f64>) -> Self {
        self.covariates.push((name.into(), values));
        self
    }

    /// Divides the rows into groups, which are fitted apart and compared. Each further call divides
    /// the groups again.
    pub fn group(mut self, levels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.groups.push(Levels::new(levels));
        self
    }

    /// The animal, plant or species of each row. Rows of one subject may share any error.
    pub fn subject(self, levels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { subjects: Some(Levels::new(levels)), ..self }
    }

    /// Adds a label that has no part in the model, such as a site; a row may lack one. Without a
    /// [`subject`](Self::subject), the study says if rows with one label plainly share their
    /// residuals, and a break must then survive that too.
    pub fn label<L: Hash + Ord>(
        mut self,
        name: impl Into<String>,
        labels: impl IntoIterator<Item = Option<L>>,
    ) -> Self {
        // A row that lacks a label shares one with no other.
        let labels = labels.into_iter().enumerate().map(|(row, label)| label.ok_or(row));
        self.labels.push((name.into(), numbered(labels, Ord::cmp).1));
        self
    }
}

/// A column of text, as positions among its distinct values.
#[derive(Clone, Debug)]
pub(crate) struct Levels {
    /// Numbers in their order, then the others.
    pub names: Vec<String>,
    pub of_row: Vec<usize>,
}

impl Levels {
    fn new(levels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let levels: Vec<_> = levels.into_iter().collect();
        let (names, of_row) = numbered(levels.iter().map(AsRef::as_ref), |a, b| natural(a, b));
        Self { names: names.into_iter().map(String::from).collect(), of_row }
    }
}

/// The distinct values in order, and the position of each value among them.
pub(crate) fn numbered<T: Hash + Eq>(
    values: impl Iterator<Item = T>,
    order: impl Fn(&T, &T) -> Ordering,
) -> (Vec<T>, Vec<usize>) {
    let mut seen = HashMap::new();
    let number = |value| {
        let next = seen.len();
        *seen.entry(value).or_insert(next)
    };
    let numbers: Vec<_> = values.map(number).collect();
    let mut distinct: Vec<_> = seen.into_iter().collect();
    distinct.sort_unstable_by(|a, b| order(&a.0, &b.0));
    let mut ranks = vec![0; distinct.len()];
    distinct.iter().enumerate().for_each(|(rank, &(_, number))| ranks[number] = rank);
    let distinct = distinct.into_iter().map(|(value, _)| value).collect();
    (distinct, numbers.into_iter().map(|number| ranks[number]).collect())
}

/// Puts `2` before `10`, and `plot 2` before `plot 10`.
fn natural(a: &str, b: &str) -> Ordering {
    fn split(text: &str) -> (&str, f64) {
        if let Ok(number) = text.parse() {
            return ("", number);
        }
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem, text[stem.len()..].parse().unwrap_or(-1.0))
    }
    let [first, second] = [a, b].map(split);
    first.0.cmp(second.0).then(first.1.total_cmp(&second.1)).then(a.cmp(b))
}

/// The base of values that were recorded as logarithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Logarithm {
    /// Common logarithms, written `10`.
    #[serde(rename = "10")]
    Ten,
    /// Natural logarithms, written `e`.
    #[serde(rename = "e")]
    Natural,
    /// The values are as measured, whatever their name suggests. Written `none`.
    #[serde(rename = "none")]
    None,
}

impl Logarithm {
    /// The measurement behind a recorded value.
    pub fn restore(self, value: f64) -> f64 {
        match self {
            Self::Ten => (value * LN_10).exp(),
            Self::Natural => value.exp(),
            Self::None => value,
        }
    }

    /// A measurement as it would be recorded.
    pub fn record(self, value: f64) -> f64 {
        match self {
            Self::Ten => value.log10(),
            Self::Natural => value.ln(),
            Self::None => value,
        }
    }
}

impl<'de> Deserialize<'de> for Logarithm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected 10, e or none")]
        enum Written {
            Text(String),
            Number(u64),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(10) => Ok(Self::Ten),
            Written::Text(text) if text == "10" => Ok(Self::Ten),
            Written::Text(text) if text == "e" => Ok(Self::Natural),
            Written::Text(text) if text == "none" => Ok(Self::None),
            _ => Err(serde::de::Error::custom("expected 10, e or none")),
        }
    }
}

#[test]
fn numbered_levels_sort_as_numbers() {
    let levels = Levels::new(["plot 10", "10", "b", "2.5", "plot 9", "-1", "10", "9"]);
    assert_eq!(levels.names, ["-1", "2.5", "9", "10", "b", "plot 9", "plot 10"]);
    assert_eq!(levels.of_row, [6, 3, 4, 1, 5, 0, 3, 2]);
}
