//! Whether the density of rows dips between two clusters.
//!
//! Rows are placed along the way from one to the other, with the clusters' medians at 0 and 1, and
//! counted through Gaussian windows at the medians and between them.

use std::f64::consts::SQRT_2;

/// Positions are counted in bins of this width, from half a way before 0 to half a way past 1.
const BIN: f64 = 1.0 / 120.0;
const BINS: usize = 241;
/// A valley is this deep. With very many rows, slighter dips would pass for real.
pub(super) const MIN_DEPTH: f64 = 0.25;
/// A valley stands in full if rows thin out by this share of its depth. A neck between two even groups
/// thins them less than a dip between Gaussians does.
const BORNE_OUT: f64 = 0.5;

/// A window's deviation, the places where it looks for a valley, and the standard errors that it
/// must pay for having more of them to choose from.
struct Scan {
    window: f64,
    places: &'static [f64],
    handicap: f64,
}

/// Beside a tight cluster the valley is not in the middle. Beside a far larger one it is narrow too.
const SCANS: [Scan; 3] = [
    Scan { window: 1.0 / 6.0, places: &[1.0 / 3.0, 0.5, 2.0 / 3.0], handicap: 0.0 },
    Scan { window: 1.0 / 10.0, places: &[0.27, 0.35, 0.5, 0.65, 0.73], handicap: 0.6 },
    Scan { window: 1.0 / 16.0, places: &[0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8], handicap: 1.25 },
];

/// A dip in the density of rows between two clusters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Valley {
    /// The share by which the density falls below that at the sparser cluster: 1 for an empty gap, and
    /// 0 or less for none.
    pub depth: f64,
    /// The dip in standard errors, as the signed root of a likelihood ratio against an even density.
    pub significance: f64,
}

impl Valley {
    pub(super) const NONE: Self = Self { depth: -1.0, significance: 0.0 };

    /// Whether it is deep enough, and reaches so many standard errors.
    pub(super) fn reaches(self, significance: f64) -> bool {
        self.depth >= MIN_DEPTH && self.significance >= significance
    }

    /// What is left of it, given the share by which rows in it have fewer rows around them.
    pub(super) fn within(self, thinning: f64) -> Self {
        let borne_out = (thinning / (BORNE_OUT * self.depth)).clamp(0.0, 1.0);
        Self { depth: self.depth * borne_out, significance: self.significance * borne_out }
    }

    pub(super) fn weaker(self, other: Self) -> Self {
        Self {
            depth: self.depth.min(other.depth),
            significance: self.significance.min(other.significance),
        }
    }
}

/// The rows along the way between two clusters.
pub(super) struct Profile {
    counts: [f64; BINS],
    /// The clusters' medians, in the units of the positions that are given.
    ends: [f64; 2],
    /// The clusters' deviations, as shares of the way.
    deviations: [f64; 2],
}

impl Profile {
    /// From the positions of each cluster's rows, unless the second does not lie beyond the first.
    pub(super) fn new(mut sides: [Vec<f64>; 2]) -> Option<Self> {
        if sides.iter().any(|side| side.len() < 2) {
            return None;
        }
        let ends = sides.each_mut().map(|side| median(side));
        let way = ends[1] - ends[0];
        if way.is_nan() || way < 1e-12 {
            return None;
        }
        let deviations = sides.each_ref().map(|side| ndarray::aview1(side).std(0.0) / way);
        let mut profile = Self { counts: [0.0; BINS], ends, deviations };
        sides.iter().flatten().for_each(|&position| profile.add(position));
        Some(profile)
    }

    pub(super) fn add(&mut self, position: f64) {
        let bin = ((position - self.ends[0]) / (self.ends[1] - self.ends[0]) + 0.5) / BIN + 0.5;
        if (0.0..BINS as f64).contains(&bin) {
            self.counts[bin as usize] += 1.0;
        }
    }

    pub(super) fn valley(&self) -> Valley {
        self.best_scan().0
    }

    /// The positions of the first median, the valley and the second median.
    pub(super) fn places(&self) -> [f64; 3] {
        let [from, to] = self.ends;
        [from, from + self.best_scan().1 * (to - from), to]
    }

    fn best_scan(&self) -> (Valley, f64) {
        let [widest, narrower @ ..] = SCANS.each_ref().map(|scan| self.scan(scan));
        let is_better = |next: Valley, best: Valley| {
            next.reaches(0.0) && (next.significance > best.significance || best.depth < MIN_DEPTH)
        };
        narrower
            .into_iter()
            .fold(widest, |best, next| if is_better(next.0, best.0) { next } else { best })
    }

    /// The valley, and its place.
    fn scan(&self, &Scan { window, places, handicap }: &Scan) -> (Valley, f64) {
        let counts = places.iter().map(|&at| (self.count(at, window), at));
        let (floor, place) = counts.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let against = |at: f64, deviation: f64| {
            let narrow = (1.5 * deviation).clamp(2.5 * BIN, window);
            let peak = self.count(at, narrow);
            let expected = (peak + floor) * narrow / (narrow + window);
            let term = |found: f64, expected: f64| {
                if found > 0.0 { found * (found / expected).ln() } else { 0.0 }
            };
            let deviance = 2.0 * (term(peak, expected) + term(floor, peak + floor - expected));
            deviance.max(0.0).sqrt().copysign(peak - expected)
        };
        let sparser = self.count(0.0, window).min(self.count(1.0, window));
        let valley = Valley {
            depth: (1.0 - floor / sparser).max(-1.0),
            significance: against(0.0, self.deviations[0]).min(against(1.0, self.deviations[1]))
                - handicap,
        };
        (valley, place)
    }

    /// The rows in a window, scaled so that its variance equals its mean, as that of a count does.
    fn count(&self, at: f64, window: f64) -> f64 {
        let filled = self.counts.iter().enumerate().filter(|&(_, &rows)| rows > 0.0);
        let offsets = filled.map(|(bin, rows)| (rows, (bin as f64 * BIN - 0.5 - at) / window));
        let near = offsets.filter(|(_, offset)| offset.abs() < 4.0);
        SQRT_2 * near.map(|(rows, offset)| rows * (-0.5 * offset * offset).exp()).sum::<f64>()
    }
}

fn median(values: &mut [f64]) -> f64 {
    let is_even = values.len().is_multiple_of(2);
    let (below, &mut middle, _) = values.select_nth_unstable_by(values.len() / 2, f64::total_cmp);
    if is_even { below.iter().copied().fold(f64::MIN, f64::max).midpoint(middle) } else { middle }
}
