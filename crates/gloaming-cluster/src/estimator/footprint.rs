//! A histogram, and the two bells that bound it.

use std::convert::Infallible;

use gloaming_kernel::Axis;
use gloaming_solve::minimize;

pub(super) const BINS: usize = 16;
const WINDOW: [f64; 5] = [1.0, 2.0, 3.0, 2.0, 1.0];
/// Smoothing spills over both ends.
const SMOOTHED_BINS: usize = BINS + WINDOW.len() - 1;
/// The bounds of a bell's height, centre and width, where the values run from 0 to 1.
const BOUNDS: [[f64; 2]; 3] = [[0.001, 2.0], [0.0, 1.0], [1.0 / 32.0, 1.0]];

/// The curve `height · exp(-((x - center) / width)² / 2)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bell {
    /// Its value at the centre.
    pub height: f64,
    /// Where it peaks.
    pub center: f64,
    /// Its standard deviation.
    pub width: f64,
}

impl Bell {
    /// Its value at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.height * (-0.5 * ((x - self.center) / self.width).powi(2)).exp()
    }
}

/// One cluster's histogram along one column, with its footprint of uncertainty: the area between two
/// bells. Heights are relative to the upper bell's, and positions are in the data's units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// The cluster, from 0.
    pub cluster: usize,
    /// The column, from 0.
    pub column: usize,
    /// The middle and smoothed height of each bin.
    pub bins: Vec<[f64; 2]>,
    /// The bell that fits the smaller of the histogram and its own best bell.
    pub lower: Bell,
    /// The bell that fits the larger of the two.
    pub upper: Bell,
}

impl Footprint {
    pub(super) fn fit(
        cluster: usize,
        column: usize,
        [low, high]: [f64; 2],
        counts: &[f64; BINS],
    ) -> Self {
        let mut heights = [0.0; SMOOTHED_BINS];
        for (bin, count) in counts.iter().enumerate() {
            heights[bin..]
                .iter_mut()
                .zip(WINDOW)
                .for_each(|(height, weight)| *height += weight * count);
        }
        let peak = heights.iter().copied().fold(0.0, f64::max);
        let middle = |bin: usize| (bin as f64 + 0.5 - (WINDOW.len() / 2) as f64) / BINS as f64;
        let bins: [_; SMOOTHED_BINS] =
            std::array::from_fn(|bin| [middle(bin), heights[bin] / peak]);

        let sum = |term: &dyn Fn(f64) -> f64| {
            bins.iter().map(|&[z, height]| height * term(z)).sum::<f64>()
        };
        let center = sum(&|z| z) / sum(&|_| 1.0);
        let width = (sum(&|z| (z - center).powi(2)) / sum(&|_| 1.0)).sqrt();
        let best = fit_bell(&bins, Bell { height: 1.0, center, width });
        let [lower, upper] = [f64::min, f64::max]
            .map(|pick| fit_bell(&bins.map(|[z, h]| [z, pick(h, best.at(z))]), best));

        let relative = |bell: Bell| Bell { height: bell.height / upper.height, ..bell };
        let bins = bins.map(|[z, height]| [z, height / upper.height]).into();
        let mut footprint =
            Self { cluster, column, bins, lower: relative(lower), upper: relative(upper) };
        footprint.map(Axis { offset: low, unit: high - low });
        footprint
    }

    /// The lower and upper degree of a value.
    pub fn degrees(&self, x: f64) -> [f64; 2] {
        let [a, b] = [self.lower, self.upper].map(|bell| bell.at(x).min(1.0));
        [a.min(b), a.max(b)]
    }

    pub(super) fn map(&mut self, axis: Axis) {
        for [position, _] in &mut self.bins {
            *position = axis.restore(*position);
        }
        for bell in [&mut self.lower, &mut self.upper] {
            (bell.center, bell.width) = (axis.restore(bell.center), bell.width * axis.unit);
        }
    }
}

/// Least squares within [`BOUNDS`], which hold because each parameter is the sine of a free angle.
fn fit_bell(points: &[[f64; 2]], start: Bell) -> Bell {
    let ranges = BOUNDS.map(|[low, high]| (low.midpoint(high), (high - low) / 2.0));
    let bell = |angles: &[f64]| {
        let [height, center, width] =
            [0, 1, 2].map(|k| ranges[k].0 + ranges[k].1 * angles[k].sin());
        Bell { height, center, width }
    };
    let squares = |angles: &[f64]| {
        let (bell, mut sum, mut gradient) = (bell(angles), 0.0, [0.0; 3]);
        for &[z, height] in points {
            let (value, widths) = (bell.at(z), (z - bell.center) / bell.width);
            let slopes = [1.0 / bell.height, widths / bell.width, widths * widths / bell.width];
            sum += (value - height).powi(2);
            gradient = [0, 1, 2].map(|k| gradient[k] + 2.0 * (value - height) * value * slopes[k]);
        }
        Ok::<_, Infallible>((
            sum,
            (0..3).map(|k| gradient[k] * ranges[k].1 * angles[k].cos()).collect(),
        ))
    };
    // Just inside the bounds, since on one the slope in its angle is 0.
    let angle = |(value, (middle, half)): (f64, (f64, f64))| {
        ((value - middle) / half).clamp(-0.999, 0.999).asin()
    };
    let Ok(angles) = minimize(
        [start.height, start.center, start.width].into_iter().zip(ranges).map(angle).collect(),
        60,
        &squares,
    );
    bell(&angles)
}

#[test]
fn a_bell_is_recovered_or_held_at_its_bounds() {
    let start = Bell { height: 1.0, center: 0.5, width: 0.3 };
    let fitted = |truth: Bell| {
        fit_bell(
            &(0..20).map(|i| f64::from(i) / 19.0).map(|z| [z, truth.at(z)]).collect::<Vec<_>>(),
            start,
        )
    };
    let bell = fitted(Bell { height: 0.8, center: 0.3, width: 0.12 });
    assert!(
        (bell.height - 0.8).abs() + (bell.center - 0.3).abs() + (bell.width - 0.12).abs() < 1e-6
    );
    assert!((0.0..1e-6).contains(&fitted(Bell { height: 1.0, center: -0.2, width: 0.3 }).center));
}
