//! Text and gaps as plain numbers, for the learners that take nothing else.
//!
//! A column of text becomes an indicator for each level, and one for its rare levels together. A gap gets
//! a stand-in: a number's median, or each level's share of the rows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use gloaming_inference::{Name, Variable};
use gloaming_kernel::check;
use ndarray::{Array2, ArrayView1, CowArray, Ix2, ShapeBuilder};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Dataset, Inputs, Levels, Source, Values};
use crate::sampling::{SEARCHED_ROWS, sample};
use crate::{Error, InputError};

/// The level of the indicator that a column's rare levels share.
const RARE: &str = "(rare)";
/// The indicators of all columns together. A fit's time grows with their square.
const MAX_INDICATORS: usize = 600;
/// On a long table there are fewer, so that they hold at most this many numbers.
const MAX_CELLS: usize = 100_000_000;
const MIN_INDICATORS: usize = 60;

/// What a model does with gaps and rare levels. Without this, it answers only complete rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StandIns {
    /// For each of the model's inputs, what stands in a gap.
    pub values: Vec<f64>,
    /// For a column of text, the levels that share one indicator.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rare: BTreeMap<String, Vec<String>>,
}

impl StandIns {
    pub(crate) fn check(&self, inputs: usize) -> Result<(), InputError> {
        check::count("stand-in values", inputs, self.values.len())?;
        self.values.iter().try_for_each(|&value| {
            check::parameter("a stand-in", value, "within ±1e300", check::is_usable(value))
                .map(drop)
        })
    }
}

/// A model's inputs, and how they follow from named columns.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) names: Vec<Name>,
    pub(crate) stand_ins: Option<StandIns>,
}

/// One input of a model, read from the stored rows of a column.
pub(crate) enum Reader<'a> {
    Number {
        values: ArrayView1<'a, f64>,
        stand_in: f64,
    },
    /// `values` has an entry for each code, and the last for a gap.
    Indicator {
        codes: &'a [u32],
        values: Vec<f64>,
    },
}

impl Reader<'_> {
    #[inline]
    pub(crate) fn get(&self, row: usize) -> f64 {
        match self {
            Self::Number { values, stand_in } => {
                if values[row].is_nan() {
                    *stand_in
                } else {
                    values[row]
                }
            }
            Self::Indicator { codes, values } => {
                values[(codes[row] as usize).min(values.len() - 1)]
            }
        }
    }
}

impl Encoding {
    /// For inputs that have no stand-ins, such as those of written rules.
    pub fn of_names(names: Vec<Name>) -> Self {
        Self { names, stand_ins: None }
    }

    pub(crate) fn of_model(inputs: &[Variable], stand_ins: Option<&StandIns>) -> Self {
        let names = inputs.iter().map(|input| input.name.clone()).collect();
        Self { names, stand_ins: stand_ins.cloned() }
    }

    /// Learns the indicators and stand-ins of these rows.
    pub(crate) fn learn(data: &Dataset) -> Self {
        let inputs = data.inputs();
        let counts: Vec<_> =
            (0..inputs.width()).map(|column| level_counts(inputs, column)).collect();
        let min_rows = min_rows_of_a_level(&counts, data.rows());
        let sampled = inputs.select(&sample(data.rows(), SEARCHED_ROWS, 0));

        let mut stand_ins = StandIns { values: Vec::new(), rare: BTreeMap::new() };
        let mut names = Vec::new();
        for (j, counts) in counts.iter().enumerate() {
            let column = &inputs.stored(j).name;
            let Values::Levels(levels) = &inputs.stored(j).values else {
                names.push(column.as_str().into());
                stand_ins
                    .values
                    .push(median(&sampled, j).or_else(|| median(inputs, j)).unwrap_or(0.0));
                continue;
            };
            let seen = levels.names.iter().zip(counts.iter().copied()).filter(|level| level.1 > 0);
            let is_pooled = seen.clone().filter(|level| level.1 < min_rows).count() > 1;
            let (rare, common): (Vec<_>, Vec<_>) =
                seen.partition(|&(name, rows)| is_pooled && (rows < min_rows || name == RARE));
            let mut indicators: Vec<_> =
                common.iter().map(|&(name, rows)| (name.as_str(), rows)).collect();
            if is_pooled || indicators.is_empty() {
                indicators.push((RARE, rare.iter().map(|level| level.1).sum()));
                stand_ins
                    .rare
                    .insert(column.clone(), rare.iter().map(|level| level.0.clone()).collect());
            }
            let known = counts.iter().sum::<usize>().max(1);
            for (level, rows) in indicators {
                names.push(Name { column: column.clone(), level: Some(level.into()) });
                stand_ins.values.push(rows as f64 / known as f64);
            }
        }
        Self { names, stand_ins: Some(stand_ins) }
    }

    /// The model's inputs: numbers, and indicators of levels.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// For each input, what stands in a gap; none if the model answers only complete rows.
    pub fn stand_ins(&self) -> Option<&[f64]> {
        self.stand_ins.as_ref().map(|stand_ins| &stand_ins.values[..])
    }

    /// The columns that the inputs are read from.
    pub fn sources(&self) -> Vec<Source> {
        let source = |names: &[Name]| {
            let levels = names.iter().flat_map(|name| self.levels_of(name)).cloned();
            let levels = names[0].level.is_some().then(|| levels.collect());
            Source { name: names[0].column.clone(), levels, is_used: true }
        };
        self.names.chunk_by(Name::shares_column_with).map(source).collect()
    }

    /// The levels at which an indicator is 1: its own, or all the rare ones.
    pub fn levels_of<'a>(&'a self, name: &'a Name) -> &'a [String] {
        let rare = self.stand_ins.as_ref().and_then(|stand_ins| stand_ins.rare.get(&name.column));
        rare.filter(|_| name.level.as_deref() == Some(RARE))
            .map_or(name.level.as_slice(), Vec::as_slice)
    }

    /// A reader for each input, which gives `stand_in` of its position in a gap.
    pub(crate) fn readers<'a>(
        &self,
        inputs: &'a Inputs,
        stand_in: impl Fn(usize) -> f64,
    ) -> Result<Vec<Reader<'a>>, Error> {
        if inputs.is_positional() {
            check::count("columns", self.names.len(), inputs.width())?;
        }
        let by_name: HashMap<_, _> = inputs.names().zip(0..).collect();
        let mut readers = Vec::new();
        for names in self.names.chunk_by(Name::shares_column_with) {
            let (column, first) = (&names[0].column, readers.len());
            let position = |offset| match by_name.get(column.as_str()) {
                _ if inputs.is_positional() => Ok(first + offset),
                Some(&position) => Ok(position),
                None => Err(Error::AbsentInput(column.clone())),
            };
            match (&inputs.stored(position(0)?).values, &names[0].level) {
                (Values::Levels(levels), Some(_)) => {
                    let indicators = self.indicators(names, levels);
                    readers.extend((0..names.len()).map(|offset| {
                        let gap = stand_in(first + offset);
                        let value =
                            |found: &Option<usize>| found.map_or(gap, |k| f64::from(k == offset));
                        let values = indicators.iter().map(value).chain([gap]).collect();
                        Reader::Indicator { codes: &levels.codes, values }
                    }));
                }
                (_, level) => {
                    for offset in 0..names.len() {
                        let (Values::Numbers(numbers), true) = (
                            &inputs.stored(position(offset)?).values,
                            level.is_none() || inputs.is_positional(),
                        ) else {
                            return Err(Error::OtherKind {
                                input: column.clone(),
                                is_text: level.is_some(),
                            });
                        };
                        readers.push(Reader::Number {
                            values: numbers.view(),
                            stand_in: stand_in(first + offset),
                        });
                    }
                }
            }
        }
        Ok(readers)
    }

    /// For each of a column's levels, its position among that column's indicators, if it is known.
    fn indicators(&self, names: &[Name], levels: &Levels) -> Vec<Option<usize>> {
        let known = names.iter().enumerate().flat_map(|(indicator, name)| {
            self.levels_of(name).iter().map(move |level| (level, indicator))
        });
        let known: HashMap<_, _> = known.collect();
        levels.names.iter().map(|level| known.get(level).copied()).collect()
    }

    /// A column for each input, with stand-ins in the gaps; and the rows in which no input is known. A
    /// complete array is not copied.
    ///
    /// # Errors
    /// If an input is absent or of the other kind, a value is infinite, or a gap has no stand-in.
    pub fn apply<'a>(
        &self,
        inputs: &Inputs<'a>,
    ) -> Result<(CowArray<'a, f64, Ix2>, Vec<usize>), Error> {
        let readers = self.readers(inputs, |_| f64::NAN)?;
        let has_gaps = inputs.rows() > 0 && inputs.check()?;
        if let Some(x) = inputs.as_array().filter(|_| !has_gaps) {
            return Ok((x.into(), Vec::new()));
        }
        let mut x = Array2::zeros((inputs.rows(), readers.len()).f());
        let columns: Vec<_> = x.columns_mut().into_iter().zip(&readers).collect();
        let fill = |(mut column, reader): (ndarray::ArrayViewMut1<f64>, &Reader)| {
            column
                .iter_mut()
                .enumerate()
                .for_each(|(row, x)| *x = reader.get(inputs.stored_row(row)));
        };
        columns.into_par_iter().with_min_len(1 + 10_000 / inputs.rows().max(1)).for_each(fill);

        let Some(stand_ins) = &self.stand_ins else {
            check::values(x.view())?;
            return Ok((x.into(), Vec::new()));
        };
        let mut is_blank = vec![true; inputs.rows()];
        for (mut column, &stand_in) in x.columns_mut().into_iter().zip(&stand_ins.values) {
            for (x, is_blank) in column.iter_mut().zip(&mut is_blank) {
                *is_blank &= x.is_nan();
                *x = if x.is_nan() { stand_in } else { *x };
            }
        }
        Ok((x.into(), (0..inputs.rows()).filter(|&row| is_blank[row]).collect()))
    }
}

/// The rows at each level of a column; nothing for a column of numbers.
pub(crate) fn level_counts(inputs: &Inputs, column: usize) -> Vec<usize> {
    let Values::Levels(levels) = &inputs.stored(column).values else { return Vec::new() };
    let mut counts = vec![0; levels.names.len()];
    for code in (0..inputs.rows()).filter_map(|row| levels.get(inputs.stored_row(row))) {
        counts[code] += 1;
    }
    counts
}

/// A level with fewer rows than this is rare: too few to tell its effect, or past the limit.
fn min_rows_of_a_level(counts: &[Vec<usize>], rows: usize) -> usize {
    let mut counts = counts.concat();
    counts.sort_unstable_by_key(|&count| Reverse(count));
    let limit = (MAX_CELLS / rows).clamp(MIN_INDICATORS, MAX_INDICATORS);
    (rows / 200).clamp(2, 5).max(counts.get(limit).map_or(0, |count| count + 1))
}

/// The middle one of a column's known numbers.
fn median(inputs: &Inputs, column: usize) -> Option<f64> {
    let Values::Numbers(numbers) = &*inputs.values(column) else { return None };
    let mut known: Vec<_> = numbers.iter().copied().filter(|x| !x.is_nan()).collect();
    let middle = known.len().checked_sub(1)? / 2;
    Some(*known.select_nth_unstable_by(middle, f64::total_cmp).1)
}
