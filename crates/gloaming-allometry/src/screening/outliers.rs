//! Gross errors: isolated rows that lie far from a robust curve, by the scatter at their size.

use ndarray::Array1;
use rayon::prelude::*;

use super::Steps;
use crate::sample::{Sample, median, slice};

/// With fewer rows, a robust deviation is itself too uncertain.
pub(crate) const MIN_ROWS: usize = 10;
/// In robust deviations, from the nearest of several lines.
const FAR: f64 = 5.0;
/// The rows of a stretch of sizes that has a line and a deviation of its own, and the most stretches
/// side by side.
const STRETCH: usize = 24;
const STRETCHES: usize = 10;
/// For normal residuals.
const MEDIAN_TO_DEVIATION: f64 = 1.4826;
/// However exact the other rows, one within a few percent of them is no gross error.
const MIN_DEVIATION: f64 = 0.01;

/// A line that a quarter of the rows cannot move far.
#[derive(Clone, Copy)]
struct RobustLine {
    intercept: f64,
    slope: f64,
    deviation: f64,
}

impl RobustLine {
    /// For `u` in ascending order. The slope is the median over pairs of rows that lie far apart,
    /// which is Theil's (1950) incomplete method.
    fn new(u: &[f64], v: &[f64]) -> Self {
        let rows = u.len();
        let lags = if rows > 200 { rows / 2..=rows / 2 } else { rows / 3..=rows / 2 };
        let pairs = lags.rev().take(6).flat_map(|lag| (lag..rows).map(move |row| (row - lag, row)));
        let slopes =
            pairs.filter(|&(a, b)| u[b] - u[a] > 1e-12).map(|(a, b)| (v[b] - v[a]) / (u[b] - u[a]));
        let mut values: Vec<_> = slopes.collect();
        let slope = if values.is_empty() { 0.0 } else { median(&mut values) };
        values = u.iter().zip(v).map(|(u, v)| v - slope * u).collect();
        let intercept = median(&mut values);
        values.iter_mut().for_each(|value| *value = (*value - intercept).abs());
        let deviation = MEDIAN_TO_DEVIATION * median(&mut values);
        Self { intercept, slope, deviation }
    }

    fn residual(self, u: f64, v: f64) -> f64 {
        v - self.intercept - self.slope * u
    }
}

/// `v` less a robust fit of each covariate's part that size and the earlier ones leave.
fn without_covariates(sample: &Sample) -> Array1<f64> {
    let residuals = |of: &Array1<f64>, on: &Array1<f64>| {
        let mut pairs: Vec<_> = on.iter().copied().zip(of.iter().copied()).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (on_sorted, of_sorted): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        of - on * RobustLine::new(&on_sorted, &of_sorted).slope
    };
    let mut v = sample.v.clone();
    let mut earlier = vec![sample.u.clone()];
    for column in sample.w.columns() {
        let rest = earlier.iter().fold(column.to_owned(), |rest, other| residuals(&rest, other));
        let unexplained = residuals(&v, &sample.u);
        v -= &(&unexplained - residuals(&unexplained, &rest));
        earlier.push(rest);
    }
    v
}

/// Each row's distance, in deviations, from the nearest of the lines of all rows and of the
/// overlapping stretches that hold it.
fn distances(sample: &Sample, steps: Steps) -> Vec<f64> {
    let (u, rows) = (slice(&sample.u), sample.rows());
    let v = without_covariates(sample);
    let whole = RobustLine::new(u, slice(&v));
    let flat = Array1::from_shape_fn(rows, |row| whole.residual(u[row], v[row]));

    let halves = (2 * rows / STRETCH).clamp(2, 2 * STRETCHES);
    let fit = |index: usize| {
        // Whole sizes, since the rows of one size are in order of their trait.
        let [first, last] = [index * rows / halves, (index + 2) * rows / halves - 1]
            .map(|row| &sample.sizes[sample.sizes.partition_point(|size| size.end <= row)]);
        let stretch = first.start..last.end;
        (RobustLine::new(&u[stretch.clone()], &slice(&flat)[stretch.clone()]), stretch)
    };
    let stretches: Vec<_> =
        (0..halves - 1).into_par_iter().with_min_len(1 + 20_000 / rows).map(fit).collect();
    let typical = median(&mut stretches.iter().map(|(line, _)| line.deviation).collect::<Vec<_>>());

    let least = |row: usize| {
        let by_size = steps.x.map_or(0.0, |step| whole.slope.abs() * step / sample.x[row]);
        let lower = || sample.y[row] * (-flat[row]).exp().min(1.0);
        let by_trait = steps.y.map_or(0.0, |step| (step / lower()).min(1.0));
        typical.max(MIN_DEVIATION).max(0.3 * by_size.max(by_trait))
    };
    // The deviation of a few rows may be far too small by chance, and among very many, a heavy tail
    // reaches further.
    let n = rows as f64;
    let caution = (1.0 + 4.0 / n + 56.0 / (n * n)) * (n / 100.0).max(1.0).powf(0.06);
    let mut distances = vec![f64::INFINITY; rows];
    for (line, stretch) in stretches {
        for row in stretch {
            let deviation = caution * line.deviation.max(least(row));
            for residual in [flat[row], line.residual(u[row], flat[row])] {
                if (residual / deviation).abs() < distances[row].abs() {
                    distances[row] = residual / deviation;
                }
            }
        }
    }
    distances
}

/// The rows that are far and isolated, in order. A row is not isolated if its neighbours lead up to
/// it, as they do along a short last phase or a heavy tail.
pub(super) fn far_rows(sample: &Sample, steps: Steps) -> Vec<usize> {
    const NEIGHBOURS: usize = 2;
    if sample.rows() < MIN_ROWS + 2 * sample.covariates() {
        return Vec::new();
    }
    let distances = distances(sample, steps);
    let mut is_far: Vec<_> = distances.iter().map(|distance| distance.abs() > FAR).collect();
    let far: Vec<_> = (0..sample.rows()).filter(|&row| is_far[row]).collect();
    for &row in far.iter().chain(far.iter().rev()) {
        let mut near = row.saturating_sub(NEIGHBOURS)..(row + NEIGHBOURS + 1).min(sample.rows());
        is_far[row] = !near.any(|other| !is_far[other] && distances[other] / distances[row] >= 0.5);
    }
    far.into_iter().filter(|&row| is_far[row]).collect()
}
