//! The sets of rows whose errors are independent of other sets', and the errors that follow.

use gloaming_solve::pseudo_inverse;
use ndarray::Array2;

use crate::Error;

/// The rows of each subject or, without subjects, of each size.
#[derive(Clone)]
pub(crate) struct Units {
    /// Each row's unit. Units are numbered in the order of their first rows.
    pub of_row: Vec<usize>,
    /// One unit after another.
    rows: Vec<usize>,
    starts: Vec<usize>,
}

impl Units {
    pub(crate) fn new(labels: &[usize]) -> Self {
        let mut of_row = vec![0; labels.len()];
        let mut rows: Vec<_> = (0..labels.len()).collect();
        rows.sort_by_key(|&row| labels[row]);
        let mut units: Vec<_> = rows.chunk_by(|&a, &b| labels[a] == labels[b]).collect();
        units.sort_unstable_by_key(|rows| rows[0]);
        let mut starts = vec![0];
        for (unit, rows) in units.iter().enumerate() {
            rows.iter().for_each(|&row| of_row[row] = unit);
            starts.push(starts[unit] + rows.len());
        }
        Self { of_row, rows: units.concat(), starts }
    }

    pub(crate) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[usize]> {
        self.starts.windows(2).map(|ends| &self.rows[ends[0]..ends[1]])
    }

    /// The sum of a value over each unit's rows.
    pub(crate) fn sums(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        self.iter().map(|rows| rows.iter().map(|&row| value(row)).sum()).collect()
    }

    /// The covariance of least-squares coefficients, from leaving out each unit in turn. `fill` writes
    /// a row of the design and returns its residual.
    pub(crate) fn jackknife(
        &self,
        width: usize,
        fill: impl Fn(usize, &mut Vec<f64>) -> f64,
    ) -> Result<Array2<f64>, Error> {
        /// The shift without a unit is `(I - H)⁻¹ B s`, which is summed as a geometric series. A
        /// unit that alone fixes a coefficient has `H = 1`, and stopping keeps its shift finite.
        const MAX_TERMS: usize = 16;
        let bread = inverse_gram(self.of_row.len(), width, |row, g| _ = fill(row, g))?;
        let bread: Vec<_> = bread.into_iter().collect();
        let mut covariance = vec![0.0; width * width];
        let [mut g, mut design, mut score, mut term, mut shift] =
            [(); 5].map(|()| vec![0.0; width]);
        for rows in self.iter() {
            design.clear();
            score.fill(0.0);
            shift.fill(0.0);
            for &row in rows {
                let residual = fill(row, &mut g);
                add_scaled(&mut score, residual, &g);
                design.extend_from_slice(&g);
            }
            let mut first = None;
            for _ in 0..MAX_TERMS {
                term.iter_mut().zip(bread.chunks(width)).for_each(|(t, b)| *t = dot(b, &score));
                add_scaled(&mut shift, 1.0, &term);
                let size = dot(&term, &score);
                if size <= 1e-8 * *first.get_or_insert(size) {
                    break;
                }
                score.fill(0.0);
                design.chunks(width).for_each(|g| add_scaled(&mut score, dot(g, &term), g));
            }
            add_outer(&mut covariance, &shift);
        }
        Ok(square(width, &covariance))
    }
}

/// `(Σ g gᵀ)⁻¹` over the rows `g` of a design, which `fill` writes.
pub(crate) fn inverse_gram(
    rows: usize,
    width: usize,
    fill: impl Fn(usize, &mut Vec<f64>),
) -> Result<Array2<f64>, Error> {
    let mut g = vec![0.0; width];
    let mut sums = vec![0.0; width * width];
    for row in 0..rows {
        fill(row, &mut g);
        add_outer(&mut sums, &g);
    }
    Ok(pseudo_inverse(square(width, &sums).view())?)
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

fn add_outer(sums: &mut [f64], g: &[f64]) {
    sums.chunks_mut(g.len()).zip(g).for_each(|(row, &factor)| add_scaled(row, factor, g));
}

fn square(width: usize, values: &[f64]) -> Array2<f64> {
    Array2::from_shape_fn((width, width), |(i, j)| values[i * width + j])
}

#[test]
fn the_jackknife_equals_refitting_without_each_unit() {
    use gloaming_solve::least_squares;
    use ndarray::{Array1, Axis};

    let x = Array2::from_shape_fn((60, 3), |(row, j)| ((row * j) as f64 * 0.7).cos());
    let y = Array1::from_shape_fn(60, |row| (row as f64 * 1.3).sin() + (row % 12) as f64 / 5.0);
    let fit = |rows: &[usize]| {
        let (x, y) = (x.select(Axis(0), rows), y.select(Axis(0), rows));
        least_squares(x.view(), y.view()).unwrap().coefficients
    };
    let whole = fit(&(0..60).collect::<Vec<_>>());
    let without = |unit| fit(&(0..60).filter(|row| row % 12 != unit).collect::<Vec<_>>());
    let variances =
        (0..12).fold(Array1::<f64>::zeros(3), |sum, unit| sum + (without(unit) - &whole).pow2());

    let units = Units::new(&(0..60).map(|row| row % 12).collect::<Vec<_>>());
    let fill = |row: usize, g: &mut Vec<f64>| {
        *g = x.row(row).to_vec();
        y[row] - x.row(row).dot(&whole)
    };
    let ratios = &units.jackknife(3, fill).unwrap().diag() / variances;
    assert!(ratios.iter().all(|ratio| (ratio - 1.0).abs() < 1e-3), "{ratios}");
}
