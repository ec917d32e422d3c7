//! Ordered terms for one variable, from fuzzy c-means.

use gloaming_cluster::FuzzyCMeans;
use gloaming_kernel::check;
use ndarray::{Array2, ArrayView1, Axis, aview1};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::sampling::quantile;

const MAX_ITERATIONS: usize = 300;
/// A value this near to a cut, as a share of the gap between the centres, is on it. Otherwise
/// rounding would decide the side of the middle value of a symmetric scale.
const ON_CUT: f64 = 1e-9;

/// The terms of one variable, from low to high, each around a centre of fuzzy c-means with m = 2.
///
/// ```
/// use gloaming_models::{causal::Terms, ndarray::array};
///
/// let terms = Terms::fit(array![1.0, 2.0, 8.0, 9.0].view(), 2)?;
/// assert_eq!(terms.modified(1, 5.0), 0.5);
/// // Far above every value, plain c-means is unsure again that this is high.
/// assert!(terms.plain(1, 1000.0) < 0.51);
/// assert_eq!(terms.modified(1, 1000.0), 1.0);
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
pub struct Terms {
    centers: Vec<f64>,
}

impl Terms {
    /// Finds `count` terms, or one for each distinct value if there are fewer. The order of the
    /// values changes nothing.
    ///
    /// # Errors
    /// If `count` is 0, there are no values, or one is not finite.
    pub fn fit(values: ArrayView1<f64>, count: usize) -> Result<Self, Error> {
        check::at_least_one("the number of terms", count)?;
        check::at_least_one("the number of values", values.len())?;
        check::values(values.insert_axis(Axis(1)))?;
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let mut distinct = sorted.clone();
        distinct.dedup();
        if distinct.len() <= count {
            return Ok(Self { centers: distinct });
        }

        let start = Array2::from_shape_fn((count, 1), |(term, _)| {
            quantile(&distinct, (term as f64 + 0.5) / count as f64)
        });
        let fcm = FuzzyCMeans::from_centers(start).fuzzifier(2.0).max_iterations(MAX_ITERATIONS);
        let clusters = fcm.fit(aview1(&sorted).insert_axis(Axis(1)))?;
        let mut centers = clusters.centers().column(0).to_vec();
        centers.sort_unstable_by(f64::total_cmp);
        centers.dedup();
        Ok(Self { centers })
    }

    /// The same terms, moved up by a quarter of a step if one of `values` lies exactly on a
    /// [cut](Self::cuts), as the middle of a 1, 2, 3 scale does. That value then leans to the lower
    /// term, and does not belong to both by 0.5.
    #[must_use]
    pub fn clear_of(mut self, values: ArrayView1<f64>) -> Self {
        let step_from_cut = |cut: usize| {
            let tied = values.iter().copied().find(|&x| self.above(cut, x) == 0.5)?;
            let higher = values.iter().copied().filter(|&x| self.above(cut, x) > 0.5);
            Some(higher.fold(self.centers[cut + 1], f64::min) - tied)
        };
        let step = (0..self.centers.len() - 1).filter_map(step_from_cut).reduce(f64::min);
        if let Some(step) = step {
            self.centers.iter_mut().for_each(|center| *center += step / 4.0);
        }
        self
    }

    /// The centres, in ascending order.
    pub fn centers(&self) -> &[f64] {
        &self.centers
    }

    /// The points halfway between neighbouring centres, where one term gives way to the next.
    pub fn cuts(&self) -> impl ExactSizeIterator<Item = f64> {
        self.centers.windows(2).map(|pair| pair[0].midpoint(pair[1]))
    }

    /// The membership of `x` in a term by plain fuzzy c-means, `D⁻¹ / ΣD⁻¹` for squared distances
    /// D. Far from the centres, all terms hold equally.
    pub fn plain(&self, term: usize, x: f64) -> f64 {
        let offset = x - self.centers[term];
        if offset == 0.0 {
            return 1.0;
        }
        self.centers.iter().map(|center| (offset / (x - center)).powi(2)).sum::<f64>().recip()
    }

    /// The membership of `x` in a term by linguistically modified fuzzy c-means: only the two
    /// centres around `x` share it, and the end terms hold fully beyond their centres.
    #[inline]
    pub fn modified(&self, term: usize, x: f64) -> f64 {
        let rising = if term > 0 { self.above(term - 1, x) } else { 1.0 };
        let falling = if term + 1 < self.centers.len() { 1.0 - self.above(term, x) } else { 1.0 };
        rising.min(falling)
    }

    /// How far `x` is above one of the [`cuts`](Self::cuts): 0 up to the centre below it, 0.5 on
    /// it, and 1 from the centre above.
    #[inline]
    pub fn above(&self, cut: usize, x: f64) -> f64 {
        let (a, b) = (self.centers[cut], self.centers[cut + 1]);
        let u = ((x - a) / (b - a)).clamp(0.0, 1.0);
        if (u - 0.5).abs() < ON_CUT { 0.5 } else { u * u / (u * u + (1.0 - u) * (1.0 - u)) }
    }
}

impl TryFrom<Vec<f64>> for Terms {
    type Error = Error;

    /// Terms around given centres, which must be finite and ascend.
    fn try_from(centers: Vec<f64>) -> Result<Self, Error> {
        check::at_least_one("the number of terms", centers.len())?;
        let mut last = f64::NEG_INFINITY;
        for &center in &centers {
            let holds = center > last && check::is_usable(center);
            last = check::parameter("a term's centre", center, "above the one before", holds)?;
        }
        Ok(Self { centers })
    }
}

impl From<Terms> for Vec<f64> {
    fn from(terms: Terms) -> Self {
        terms.centers
    }
}
