use gloaming_inference::{Linear, Variable};
use gloaming_kernel::{Axis, Scale, Scaling, Summary, Tiles, check, summarize};
use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::{Error, Notice};

/// The most coefficients in any model. Solving for them takes time that grows with the cube.
pub(crate) const MAX_COEFFICIENTS: usize = 3000;

pub(crate) fn check_size(coefficients: f64) -> Result<(), Error> {
    if coefficients > MAX_COEFFICIENTS as f64 {
        return Err(Error::TooManyCoefficients { coefficients, limit: MAX_COEFFICIENTS });
    }
    Ok(())
}

/// Checks that there is a finite target for each of `rows` rows.
pub(crate) fn check_target(rows: usize, y: ArrayView1<f64>) -> Result<(), Error> {
    check::count("target values", rows, y.len())?;
    match y.iter().position(|&value| !check::is_usable(value)) {
        Some(row) => Err(Error::Target { row, value: y[row] }),
        None => Ok(()),
    }
}

/// Checked training rows, scaled and packed, with what it takes to return to the data's units.
pub(crate) struct Training {
    /// The inputs that vary, then the target.
    pub tiles: Tiles,
    /// The column and axis of each input that varies.
    pub inputs: Vec<(usize, Axis)>,
    pub target: Axis,
    /// One for every input column.
    pub summaries: Vec<Summary>,
    pub target_summary: Summary,
}

impl Training {
    /// With no `scale`, values stay as they are.
    pub(crate) fn new(
        x: ArrayView2<f64>,
        y: ArrayView1<f64>,
        scale: Option<Scale>,
    ) -> Result<Self, Error> {
        let summaries = summarize(x)?;
        check_target(x.nrows(), y)?;
        let target_summary = summarize(y.insert_axis(ndarray::Axis(1)))?[0];
        let axis = |summary: &Summary| {
            scale.map_or(Axis::IDENTITY, |scale| Scaling::new(&[*summary], scale).axes()[0])
        };
        let varying = summaries.iter().enumerate().filter(|(_, summary)| !summary.is_constant());
        let inputs: Vec<_> = varying.map(|(column, summary)| (column, axis(summary))).collect();
        check_size(1.0 + inputs.len() as f64)?;
        let target = axis(&target_summary);
        Ok(Self { tiles: pack(x, y, &inputs, target), inputs, target, summaries, target_summary })
    }

    /// Checks other rows, and packs them in the same way.
    pub(crate) fn pack_alike(
        &self,
        x: ArrayView2<f64>,
        y: ArrayView1<f64>,
    ) -> Result<Tiles, Error> {
        check::count("columns", self.summaries.len(), x.ncols())?;
        check::at_least_one("the number of rows", x.nrows())?;
        check::values(x)?;
        check_target(x.nrows(), y)?;
        Ok(pack(x, y, &self.inputs, self.target))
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

    /// Every input column's range, under the names `x1`, `x2`, …
    pub(crate) fn variables(&self) -> Vec<Variable> {
        let variable = |(summary, number): (&Summary, u32)| {
            Variable::new(format!("x{number}"), summary.min, summary.max)
        };
        self.summaries.iter().zip(1..).map(variable).collect()
    }

    pub(crate) fn target_variable(&self) -> Variable {
        Variable::new("y", self.target_summary.min, self.target_summary.max)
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

/// The number of terms for each input that varies.
pub(crate) fn terms_per_input(training: &Training, counts: &[usize]) -> Result<Vec<usize>, Error> {
    if counts.len() != 1 {
        check::count("numbers of terms", training.summaries.len(), counts.len())?;
    }
    let count = |column| check::at_least_one("the number of terms", counts[column % counts.len()]);
    Ok(training.inputs.iter().map(|&(column, _)| count(column)).collect::<Result<_, _>>()?)
}

fn pack(x: ArrayView2<f64>, y: ArrayView1<f64>, inputs: &[(usize, Axis)], target: Axis) -> Tiles {
    let inputs = inputs.iter().map(|&(column, axis)| (x.column(column), axis));
    Tiles::from_columns(&inputs.chain([(y.view(), target)]).collect::<Vec<_>>())
}

/// Some of the rows, as an array.
pub(crate) fn unpack(tiles: &Tiles, rows: &[usize]) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), tiles.width()), |(row, column)| tiles.get(rows[row], column))
}
