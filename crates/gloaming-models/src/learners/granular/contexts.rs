//! Triangles over the values to be explained. Each has its feet on its neighbours' peaks.

use ndarray::Array1;

use crate::sampling::at_place;

/// Peaks nearer than this, in units of the scaled target, are one.
const SAME_PEAK: f64 = 1e-6;

/// Where the peaks of a [`Granular`](crate::Granular) model's contexts lie.
#[derive(Clone, Debug, PartialEq)]
pub enum Contexts {
    /// This many, at evenly spaced quantiles of the values, from the smallest to the largest.
    Quantiles(usize),
    /// This many, evenly spaced from the smallest value to the largest.
    Even(usize),
    /// At these ascending values: of the residuals in an incremental model, and otherwise of the target.
    Peaks(Vec<f64>),
}

impl Contexts {
    pub(super) fn count(&self) -> usize {
        match self {
            Self::Quantiles(count) | Self::Even(count) => *count,
            Self::Peaks(peaks) => peaks.len(),
        }
    }

    /// The peaks for these scaled values, where `scale` takes a given peak to their units.
    pub(super) fn peaks(&self, values: &Array1<f64>, scale: impl Fn(f64) -> f64) -> Peaks {
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let spread_over = |values: &[f64], count: usize| {
            let peak = |context: usize| {
                at_place(values, (context * (values.len() - 1)) as f64 / (count - 1) as f64)
            };
            (0..count).map(peak).collect()
        };
        let mut peaks: Vec<f64> = match self {
            Self::Quantiles(count) => spread_over(&sorted, *count),
            Self::Even(count) => spread_over(&[sorted[0], sorted[sorted.len() - 1]], *count),
            Self::Peaks(peaks) => peaks.iter().copied().map(scale).collect(),
        };
        peaks.dedup_by(|next, last| *next - *last < SAME_PEAK);
        Peaks(peaks)
    }
}

/// Ascending, in units of the scaled target.
#[derive(Clone, Debug)]
pub(super) struct Peaks(pub Vec<f64>);

impl Peaks {
    /// The degree of a value in a context. The end contexts hold fully beyond their peaks.
    pub(super) fn degree(&self, context: usize, value: f64) -> f64 {
        let peak = self.0[context];
        let foot = if value < peak { context.checked_sub(1) } else { Some(context + 1) };
        let Some(foot) = foot.and_then(|foot| self.0.get(foot)) else { return 1.0 };
        // A value on a foot is outside in any units, whatever rounding does.
        let degree = (value - foot) / (peak - foot);
        if degree > 1e-6 { degree.min(1.0) } else { 0.0 }
    }

    /// How far a context reaches to the left and to the right. The outer feet mirror the inner.
    pub(super) fn reach(&self, context: usize) -> [f64; 2] {
        let gap = |first: usize| self.0.get(first + 1).map(|next| next - self.0[first]);
        let (left, right) = (context.checked_sub(1).and_then(gap), gap(context));
        [left.or(right), right.or(left)].map(|reach| reach.unwrap_or(0.0))
    }
}
