mod grid;
mod pairs;

use std::collections::HashSet;

use gloaming_kernel::{Progress, Scale, Tiles};
use ndarray::ArrayView2;

use self::grid::{Accuracy, Grid};
use crate::peaks::{Peaks, Radius, Space};
use crate::{Clusters, Error, Method};

/// Exact sums that one centre may take before a finer grid is the cheaper way.
const MAX_CORRECTIONS: usize = 48;

/// Subtractive clustering (Chiu 1994), which finds the number of clusters from a radius r.
///
/// A row's potential is `Σ exp(-4 d² / r²)` over all rows. The row of highest potential becomes a
/// centre, potentials around it are lowered, and so on until little is left. Memberships are the
/// centres' shares of the same kernel.
///
/// With up to three columns that vary, time grows in step with the rows. With more, or with a radius
/// far smaller than usual, it grows with their square.
///
/// ```
/// use gloaming_cluster::{Subtractive, ndarray::array};
///
/// let x = array![[0.0], [1.0], [2.0], [3.0], [4.0], [19.0], [20.0], [21.0]];
/// assert_eq!(Subtractive::new().radius(0.5).fit(x.view())?.centers(), array![[2.0], [20.0]]);
/// # Ok::<(), gloaming_cluster::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Subtractive {
    radius: Radius,
}

impl Subtractive {
    /// The most rows that are accepted where time grows with their square.
    pub const MAX_ROWS: usize = 500_000;

    /// A radius of half of each column's range. Centres come back strongest first.
    pub fn new() -> Self {
        Self::default()
    }

    /// How far a cluster reaches, in scaled units. A smaller radius finds more clusters.
    pub fn radius(self, value: f64) -> Self {
        Self { radius: Radius { value, ..self.radius } }
    }

    /// What the radius is measured in: ranges by default, or deviations, or the data's own units.
    pub fn scale(self, scale: Scale) -> Self {
        Self { radius: Radius { scale, ..self.radius } }
    }

    /// Clusters the rows of `x`.
    ///
    /// # Errors
    /// If the radius is not positive, a value is not finite, all rows are equal, or every pair of
    /// more than [`MAX_ROWS`](Self::MAX_ROWS) would have to be compared.
    pub fn fit(&self, x: ArrayView2<f64>) -> Result<Clusters, Error> {
        self.fit_with_progress(x, Progress::NONE)
    }

    /// [`fit`](Self::fit), with reports of progress.
    ///
    /// # Errors
    /// As `fit`, or if cancelled.
    pub fn fit_with_progress(
        &self,
        x: ArrayView2<f64>,
        progress: Progress,
    ) -> Result<Clusters, Error> {
        let Space { scaling, radius, spans } = self.radius.space(x)?;
        let fine =
            Grid::new(&spans, radius, Accuracy::Rounding).filter(|grid| grid.pays_for(x.nrows()));
        if fine.is_none() && x.nrows() > Self::MAX_ROWS {
            return Err(Error::TooManyRows { rows: x.nrows(), limit: Self::MAX_ROWS });
        }

        let (tiles, [summing, picking]) =
            (scaling.pack(x), [progress.between(0.0, 0.8), progress.between(0.8, 1.0)]);
        // Along one column, so many rows lie near each peak that bounds would not part them.
        let coarse = Grid::new(&spans, radius, Accuracy::UpperBound)
            .filter(|_| fine.is_some() && spans.len() > 1);
        let mut rows = None;
        if let Some(grid) = coarse {
            let peaks = Peaks::new(&tiles, grid.potentials(&tiles, summing)?, radius);
            rows = centers_from_bounds(&tiles, peaks, radius, picking)?;
        }
        let rows = if let Some(rows) = rows {
            rows
        } else {
            let potentials = match fine {
                Some(grid) => grid.potentials(&tiles, summing)?,
                None => pairs::potentials(&tiles, radius, summing)?,
            };
            Peaks::new(&tiles, potentials, radius).take_all(picking)?
        };
        let centers = rows.into_iter().map(|row| x.row(row).to_vec()).collect();
        Ok(self.radius.clusters(Method::Subtractive, scaling, centers))
    }
}

/// The centres, from upper bounds on the potentials, unless too many rows are too close to call.
///
/// The highest row gets its exact sum. If it is still the highest, no other can beat it.
fn centers_from_bounds(
    tiles: &Tiles,
    mut peaks: Peaks,
    radius: f64,
    progress: Progress,
) -> Result<Option<Vec<usize>>, Error> {
    let (mut exact, mut allowed) = (HashSet::new(), MAX_CORRECTIONS);
    while let Some(row) = peaks.highest() {
        if !exact.insert(row) {
            peaks.take(row, progress)?;
            allowed = MAX_CORRECTIONS;
        } else if allowed == 0 {
            return Ok(None);
        } else {
            peaks.correct(row, pairs::potential(tiles, row, radius));
            allowed -= 1;
        }
    }
    Ok(Some(peaks.centers()))
}
