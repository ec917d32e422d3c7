//! A data set as scaled numbers in tiles.

use std::ops::Deref;

use gloaming_inference::{Linear, Variable};
use gloaming_kernel::{Axis, Scale, Scaling, SettingError, Summary, Tiles, summarize};
use ndarray::{Array1, Array2, ArrayView1};
use rayon::prelude::*;

use crate::data::encoding::{Encoding, Reader};
use crate::{Dataset, Error, Notice};

/// The most coefficients in any model. Solving for them takes time that grows with the cube.
pub(crate) const MAX_COEFFICIENTS: usize = 3000;

pub(crate) fn check_size(coefficients: f64) -> Result<(), Error> {
    if coefficients > MAX_COEFFICIENTS as f64 {
        return Err(Error::TooManyCoefficients { coefficients, limit: MAX_COEFFICIENTS });
    }
    Ok(())
}

/// Tiles, and how much each of their rows counts.
#[derive(Clone, Debug)]
pub(crate) struct Weighted {
    pub tiles: Tiles,
    /// The square roots of weights whose mean is 1; none if all rows count alike.
    pub roots: Option<Tiles>,
}

impl Weighted {
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            tiles: self.tiles.select(rows),
            roots: self.roots.as_ref().map(|roots| roots.select(rows)),
        }
    }
}

impl From<Tiles> for Weighted {
    fn from(tiles: Tiles) -> Self {
        Self { tiles, roots: None }
    }
}

impl Deref for Weighted {
    type Target = Tiles;

    fn deref(&self) -> &Tiles {
        &self.tiles
    }
}

/// Training rows, encoded, scaled and packed, with what it takes to return to the data's units.
pub(crate) struct Training<'a> {
    pub data: &'a Dataset<'a>,
    pub encoding: Encoding,
    /// The inputs that vary, then the target.
    pub tiles: Weighted,
    /// The position and axis of each encoded input that varies.
    pub inputs: Vec<(usize, Axis)>,
    pub target: Axis,
    /// One for every encoded input.
    pub summaries: Vec<Summary>,
    pub target_summary: Summary,
}

impl<'a> Training<'a> {
    /// With no `scale`, values stay as they are.
    pub(crate) fn new(data: &'a Dataset<'a>, scale: Option<Scale>) -> Result<Self, Error> {
        let encoding = Encoding::learn(data);
        let summaries = summaries(data, &encoding)?;
        let target_summary = weighted_summary(data.target(), data.weights())?;
        let axis = |summary: &Summary| {
            scale.map_or(Axis::IDENTITY, |scale| Scaling::new(&[*summary], scale).axes()[0])
        };
        let varying = summaries.iter().enumerate().filter(|(_, summary)| !summary.is_constant());
        let input = |(column, summary): (usize, &Summary)| {
            // By its own deviation, a rare level's rows would lie far out, and escape all shrinkage.
            let is_level = encoding.names[column].level.is_some() && scale == Some(Scale::Standard);
            (column, if is_level { Axis { unit: 0.5, ..axis(summary) } } else { axis(summary) })
        };
        let inputs: Vec<_> = varying.map(input).collect();
        check_size(1.0 + inputs.len() as f64)?;
        let target = axis(&target_summary);
        let tiles = pack(data, &encoding, &inputs, target)?;
        Ok(Self { data, encoding, tiles, inputs, target, summaries, target_summary })
    }

    /// Packs other rows in the same way.
    pub(crate) fn pack_alike(&self, data: &Dataset) -> Result<Weighted, Error> {
        pack(data, &self.encoding, &self.inputs, self.target)
    }

    /// Whether the best model is the target's mean.
    pub(crate) fn has_nothing_to_learn(&self) -> bool {
        self.inputs.is_empty() || self.target_summary.is_constant()
    }

    /// The scaled ends of one of the inputs that vary.
    pub(crate) fn scaled_range(&self, input: usize) -> [f64; 2] {
        let (column, axis) = self.inputs[input];
        [self.summaries[column].min, self.summaries[column].max].map(|end| axis.apply(end))
    }

    /// Every encoded input's name and range.
    pub(crate) fn variables(&self) -> Vec<Variable> {
        let named = self.encoding.names.iter().zip(&self.summaries);
        named.map(|(name, summary)| Variable::new(name.clone(), summary.min, summary.max)).collect()
    }

    pub(crate) fn target_variable(&self) -> Variable {
        Variable::new(self.data.target_name(), self.target_summary.min, self.target_summary.max)
    }

    /// A function of the scaled inputs that gives a scaled `target`, in the data's own units.
    pub(crate) fn unscaled(&self, target: Axis, constant: f64, slopes: &[f64]) -> Linear {
        let mut linear =
            Linear { constant: target.restore(constant), slopes: vec![0.0; self.summaries.len()] };
        for (&(column, axis), slope) in self.inputs.iter().zip(slopes) {
            linear.slopes[column] = slope * target.unit / axis.unit;
            linear.constant -= linear.slopes[column] * axis.offset;
        }
        linear
    }

    pub(crate) fn notices(&self) -> Vec<Notice> {
        let constant = (0..self.summaries.len()).filter(|&j| self.summaries[j].is_constant());
        let target = self.target_summary.is_constant().then_some(Notice::ConstantTarget);
        constant.map(|column| Notice::ConstantColumn { column }).chain(target).collect()
    }
}

/// The number of terms for each encoded input that varies, from one count for all columns or for each.
pub(crate) fn terms_per_input(training: &Training, counts: &[usize]) -> Result<Vec<usize>, Error> {
    let columns = training.data.inputs();
    let expected = format!("one number, or one for each of the {} inputs", columns.width());
    let is_whole = counts.len() == 1 || counts.len() == columns.width();
    SettingError::unless(
        is_whole,
        "terms_per_input",
        &expected,
        format!("{} numbers", counts.len()),
    )?;
    let count = |&(input, _): &(usize, Axis)| {
        let column = columns.position(&training.encoding.names[input].column).unwrap_or(0);
        counts[column % counts.len()]
    };
    Ok(training.inputs.iter().map(count).collect())
}

/// Where a column lies and how far it spreads, with each row counted by its weight.
pub(crate) fn weighted_summary(
    values: ArrayView1<f64>,
    weights: Option<&[f64]>,
) -> Result<Summary, Error> {
    let plain = summarize(values.insert_axis(ndarray::Axis(1)))?[0];
    let Some(weights) = weights.filter(|_| !plain.is_constant()) else { return Ok(plain) };
    let shares = relative(weights) / weights.len() as f64;
    let z = (&values - plain.mean) / plain.deviation;
    let mean = shares.dot(&z);
    let deviation = shares.dot(&(z - mean).pow2()).sqrt() * plain.deviation;
    Ok(Summary { mean: plain.mean + mean * plain.deviation, deviation, ..plain })
}

/// Weights in units of their mean.
pub(crate) fn relative(weights: &[f64]) -> Array1<f64> {
    let weights = &ndarray::aview1(weights) / weights.iter().copied().fold(0.0, f64::max);
    &weights * (weights.len() as f64 / weights.sum())
}

fn readers<'a>(data: &'a Dataset, encoding: &Encoding) -> Result<Vec<Reader<'a>>, Error> {
    let stand_in =
        |input| encoding.stand_ins.as_ref().map_or(0.0, |stand_ins| stand_ins.values[input]);
    encoding.readers(data.inputs(), stand_in)
}

fn summaries(data: &Dataset, encoding: &Encoding) -> Result<Vec<Summary>, Error> {
    let inputs = data.inputs();
    if let Some(x) = data.complete_array().filter(|_| data.weights().is_none()) {
        return Ok(summarize(x)?);
    }
    let summary = |reader: &Reader| {
        let values = Array1::from_shape_fn(data.rows(), |row| reader.get(inputs.stored_row(row)));
        weighted_summary(values.view(), data.weights())
    };
    readers(data, encoding)?
        .par_iter()
        .with_min_len(1 + 10_000 / data.rows())
        .map(summary)
        .collect()
}

fn pack(
    data: &Dataset,
    encoding: &Encoding,
    inputs: &[(usize, Axis)],
    target: Axis,
) -> Result<Weighted, Error> {
    let (readers, y) = (readers(data, encoding)?, data.target());
    let tiles = if let Some(x) = data.complete_array() {
        let inputs = inputs.iter().map(|&(column, axis)| (x.column(column), axis));
        Tiles::from_columns(&inputs.chain([(y.view(), target)]).collect::<Vec<_>>())
    } else {
        let inputs: Vec<_> = inputs
            .iter()
            .map(|&(input, axis)| (&readers[input], axis.offset, axis.factor()))
            .collect();
        Tiles::from_fn(data.rows(), inputs.len() + 1, |row, column| match inputs.get(column) {
            Some((reader, offset, factor)) => {
                (reader.get(data.inputs().stored_row(row)) - offset) * factor
            }
            None => target.apply(y[row]),
        })
    };
    let roots = data.weights().map(|weights| relative(weights).sqrt());
    Ok(Weighted {
        tiles,
        roots: roots.map(|roots| Tiles::from_columns(&[(roots.view(), Axis::IDENTITY)])),
    })
}

/// Some of the rows, as an array.
pub(crate) fn unpack(tiles: &Tiles, rows: &[usize]) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), tiles.width()), |(row, column)| tiles.get(rows[row], column))
}
