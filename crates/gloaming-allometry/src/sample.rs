use std::ops::Range;

use gloaming_kernel::check;
use ndarray::{Array1, Array2, ArrayView1, Axis};
use rayon::prelude::*;

use crate::units::Units;
use crate::{Error, Measurements};

/// Checked rows in order of size, so that the order in which they came changes nothing.
#[derive(Clone)]
pub(crate) struct Sample {
    /// Where each row stands among the measurements.
    pub positions: Vec<usize>,
    pub x: Array1<f64>,
    pub y: Array1<f64>,
    pub u: Array1<f64>,
    pub v: Array1<f64>,
    /// The logarithms of the covariates, a column each.
    pub w: Array2<f64>,
    pub has_subjects: bool,
    /// The runs of rows that have the same size.
    pub sizes: Vec<Range<usize>>,
    pub units: Units,
}

/// Checks that the values' logarithms, and their squares, can be taken.
pub(crate) fn check_positive(variable: &str, values: ArrayView1<f64>) -> Result<(), Error> {
    match values.iter().position(|value| !Measurements::RANGE.contains(value)) {
        Some(row) => Err(Error::NotPositive { row, variable: variable.into(), value: values[row] }),
        None => Ok(()),
    }
}

impl Sample {
    pub(crate) fn new(data: &Measurements) -> Result<Self, Error> {
        let rows = data.x.len();
        check::count("values of y", rows, data.y.len())?;
        check_positive("x", data.x)?;
        check_positive("y", data.y)?;
        for (name, values) in &data.covariates {
            check::count("values of a covariate", rows, values.len())?;
            check_positive(name, *values)?;
        }
        let columns = data.groups.iter().chain(&data.subjects).map(|levels| &levels.of_row);
        for levels in columns.clone().chain(data.labels.iter().map(|label| &label.1)) {
            check::count("levels", rows, levels.len())?;
        }

        // Positive numbers are ordered as their bits are.
        let key = |row: usize| (data.x[row].to_bits(), data.y[row].to_bits(), row);
        let mut keys: Vec<_> = (0..rows).map(key).collect();
        let rest = |row: usize| {
            let covariates = data.covariates.iter().map(move |column| column.1[row].to_bits());
            covariates.chain(columns.clone().map(move |levels| levels[row] as u64))
        };
        keys.par_sort_unstable_by(|a, b| {
            (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| rest(a.2).cmp(rest(b.2))).then(a.2.cmp(&b.2))
        });
        Self::of_rows(data, keys.into_iter().map(|key| key.2).collect())
    }

    /// Some of the measurements, whose `positions` are in order of size.
    pub(crate) fn of_rows(data: &Measurements, positions: Vec<usize>) -> Result<Self, Error> {
        let (rows, needed) = (positions.len(), 3 + data.covariates.len());
        if rows < needed {
            return Err(Error::TooFewRows { rows, needed });
        }
        let x = data.x.select(Axis(0), &positions);
        let y = data.y.select(Axis(0), &positions);
        let w = Array2::from_shape_fn((rows, data.covariates.len()), |(row, j)| {
            data.covariates[j].1[positions[row]].ln()
        });

        // Sizes that were computed, such as 0.1 + 0.2 and 0.3, may differ by rounding alone.
        let runs = slice(&x).chunk_by(|a, b| b - a <= 1e-12 * b);
        let sizes: Vec<_> =
            runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end)).collect();
        if sizes.len() < 2 {
            return Err(Error::ConstantSize);
        }
        let labels: Vec<_> = match &data.subjects {
            Some(subjects) => positions.iter().map(|&row| subjects.of_row[row]).collect(),
            // So few sizes leave no residual between them, and each row must stand alone.
            None if sizes.len() < needed => (0..rows).collect(),
            None => sizes.iter().flat_map(|rows| rows.clone().map(|_| rows.start)).collect(),
        };
        let units = Units::new(&labels);
        if units.count() < needed {
            return Err(Error::TooFewSubjects { subjects: units.count(), needed });
        }
        let has_subjects = data.subjects.is_some();
        let sample = Self { positions, u: x.ln(), v: y.ln(), x, y, w, has_subjects, sizes, units };
        match sample.dependent_covariate() {
            Some(j) => Err(Error::DependentCovariate(data.covariates[j].0.clone())),
            None => Ok(sample),
        }
    }

    /// The rows for which `is_kept` holds; none if they are too few for a power law.
    pub(crate) fn only(
        &self,
        data: &Measurements,
        is_kept: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let kept = (0..self.rows()).filter(|&row| is_kept(row));
        Self::of_rows(data, kept.map(|row| self.positions[row]).collect()).ok()
    }

    fn dependent_covariate(&self) -> Option<usize> {
        let mut earlier = vec![&self.u - mean(&self.u)];
        self.w.columns().into_iter().position(|column| {
            let mut rest = &column - column.sum() / column.len() as f64;
            for other in &earlier {
                let slope = rest.dot(other) / other.dot(other);
                rest.scaled_add(-slope, other);
            }
            let rounding = 1e-9 * column.var(0.0) + 1e-24 * column[0].powi(2);
            let is_dependent = rest.var(0.0) <= rounding;
            earlier.push(rest);
            is_dependent
        })
    }

    pub(crate) fn rows(&self) -> usize {
        self.u.len()
    }

    pub(crate) fn covariates(&self) -> usize {
        self.w.ncols()
    }

    /// The smallest and largest `u`.
    pub(crate) fn ends(&self) -> [f64; 2] {
        [self.u[0], self.u[self.rows() - 1]]
    }
}

pub(crate) fn slice(values: &Array1<f64>) -> &[f64] {
    values.as_slice().expect("a sample's columns are contiguous")
}

pub(crate) fn mean(values: &Array1<f64>) -> f64 {
    values.sum() / values.len() as f64
}

/// Reorders the values. NaN if there are none.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        return middle;
    }
    middle.midpoint(below.iter().copied().fold(f64::NEG_INFINITY, f64::max))
}

/// Whether residuals are no more than the rounding error of the values that they come from.
pub(crate) fn is_exact(residuals: &Array1<f64>, observed: &Array1<f64>) -> bool {
    let rounding = 1e-28 * observed.dot(observed);
    residuals.dot(residuals) <= 1e-20 * observed.var(0.0) * observed.len() as f64 + rounding
}
