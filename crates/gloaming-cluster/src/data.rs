//! The rows that take part in a fit, and how much each counts.

use std::sync::OnceLock;

use gloaming_kernel::{Summary, check, summarize};
use ndarray::{Array1, ArrayView1, ArrayView2, Axis, CowArray, Ix2};

use crate::Error;

/// Weights are scaled to a mean within this range. Only their ratios move a centre, but a few
/// formulas count rows, and shares that sum to 1 do not mean that there is one row.
const MEAN_WEIGHT: [f64; 2] = [1.0, 1e6];

/// Rows in the user's units, none of which has weight 0 or degree 0.
pub(crate) struct Data<'a> {
    pub x: CowArray<'a, f64, Ix2>,
    context: Option<Array1<f64>>,
    weights: Option<Array1<f64>>,
    /// Each row's index among those that the user gave, if any was left out.
    origins: Option<Vec<usize>>,
    unweighted: OnceLock<Vec<Summary>>,
}

impl<'a> Data<'a> {
    pub(crate) fn plain(x: ArrayView2<'a, f64>) -> Self {
        Self {
            x: x.into(),
            context: None,
            weights: None,
            origins: None,
            unweighted: OnceLock::new(),
        }
    }

    pub(crate) fn new(
        x: ArrayView2<'a, f64>,
        context: Option<ArrayView1<f64>>,
        weights: Option<ArrayView1<f64>>,
    ) -> Result<Self, Error> {
        if context.is_none() && weights.is_none() || x.is_empty() {
            return Ok(Self::plain(x));
        }
        check::values(x)?;
        if let Some(context) = context {
            check::count("context degrees", x.nrows(), context.len())?;
            if let Some(row) = context.iter().position(|degree| !(0.0..=1.0).contains(degree)) {
                return Err(Error::ContextDegree { row, value: context[row] });
            }
        }
        let weights = weights.map(|weights| rescaled(weights, x.nrows())).transpose()?;
        let all = Self { context: context.map(|f| f.to_owned()), weights, ..Self::plain(x) };
        let counts = |row: &usize| all.context.iter().chain(&all.weights).all(|by| by[*row] > 0.0);
        let rows: Vec<_> = (0..x.nrows()).filter(counts).collect();
        match rows.len() {
            0 => Err(Error::EmptyContext),
            count if count == x.nrows() => Ok(all),
            _ => Ok(all.select(&rows)),
        }
    }

    fn select<'b>(&self, rows: &[usize]) -> Data<'b> {
        let some = |values: &Array1<f64>| values.select(Axis(0), rows);
        Data {
            x: self.x.select(Axis(0), rows).into(),
            context: self.context.as_ref().map(some),
            weights: self.weights.as_ref().map(some),
            origins: Some(rows.iter().map(|&row| self.origin(row)).collect()),
            unweighted: OnceLock::new(),
        }
    }

    pub(crate) fn origin(&self, row: usize) -> usize {
        self.origins.as_ref().map_or(row, |origins| origins[row])
    }

    /// The row that has this [origin](Self::origin).
    pub(crate) fn place_of(&self, origin: usize) -> usize {
        self.origins.as_ref().map_or(origin, |origins| origins.partition_point(|&o| o < origin))
    }

    /// All but some rows, which ascend.
    pub(crate) fn without(&self, rows: &[usize]) -> Data<'_> {
        if rows.is_empty() {
            return Data {
                x: self.x.view().into(),
                context: self.context.clone(),
                weights: self.weights.clone(),
                origins: self.origins.clone(),
                unweighted: self.unweighted.clone(),
            };
        }
        let kept: Vec<_> =
            (0..self.x.nrows()).filter(|row| rows.binary_search(row).is_err()).collect();
        self.select(&kept)
    }

    /// How many of these rows, from the first on, hold at most a `share` of all rows and of their weight.
    pub(crate) fn count_within(&self, rows: &[usize], share: f64) -> usize {
        let count = rows.len().min((share * self.x.nrows() as f64) as usize);
        let Some(weights) = self.weights_at(1.0) else { return count };
        let mut left = share * weights.sum();
        let fits = |&&row: &&usize| {
            left -= weights[row];
            left >= 0.0
        };
        rows[..count].iter().take_while(fits).count()
    }

    /// Checks the values too.
    pub(crate) fn unweighted_summaries(&self) -> Result<&[Summary], Error> {
        if let Some(summaries) = self.unweighted.get() {
            return Ok(summaries);
        }
        let summaries = summarize(self.x.view())?;
        Ok(self.unweighted.get_or_init(|| summaries))
    }

    /// How much each row counts at the fuzzifier `m`, unless all count alike.
    ///
    /// In a context (Pedrycz 1996), a row's memberships sum to its degree `f`, and not to 1. Its
    /// weights `(f u)^m` are then those of fuzzy c-means times `f^m`.
    pub(crate) fn weights_at(&self, m: f64) -> Option<Array1<f64>> {
        let Some(degrees) = &self.context else { return self.weights.clone() };
        // Relative to the largest, so that they cannot all underflow.
        let largest = degrees.fold(0.0, |largest, f| f.max(largest));
        let power = |f: f64| if m == 2.0 { f * f } else { f.powf(m) };
        let powers = degrees.mapv(|f| power(f / largest));
        Some(self.weights.iter().fold(powers, |powers, weights| powers * weights))
    }

    /// Each column's summary, with its mean and deviation by the rows' weights.
    pub(crate) fn summaries(&self) -> Result<Vec<Summary>, Error> {
        let mut summaries = self.unweighted_summaries()?.to_vec();
        let Some(weights) = &self.weights else { return Ok(summaries) };
        let shares = weights / weights.sum();
        let columns = summaries.iter_mut().zip(self.x.columns());
        for (summary, column) in columns.filter(|(summary, _)| !summary.is_constant()) {
            let z = column.mapv(|x| (x - summary.mean) / summary.deviation);
            let mean = z.dot(&shares);
            let variance = (z - mean).pow2().dot(&shares);
            summary.mean += mean * summary.deviation;
            summary.deviation *= variance.sqrt().max(1e-30);
        }
        Ok(summaries)
    }
}

fn rescaled(weights: ArrayView1<f64>, rows: usize) -> Result<Array1<f64>, Error> {
    check::count("weights", rows, weights.len())?;
    if let Some(row) = weights.iter().position(|weight| !(0.0..=check::LARGEST).contains(weight)) {
        return Err(Error::Weight { row, value: weights[row] });
    }
    let counted = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
    if counted == 0.0 {
        return Err(Error::NoWeight);
    }
    let mean = weights.fold(0.0, |mean, weight| mean + weight / counted).max(f64::MIN_POSITIVE);
    let divisor = mean / mean.clamp(MEAN_WEIGHT[0], MEAN_WEIGHT[1]);
    Ok(&weights / divisor)
}
