//! The fuzzifier at which each row's membership equals a target.
//!
//! With `y = 1 / (m - 1)`, the equation is `log Σ_{j≠own} (D_own / D_j)^y = log((1 - target) / target)`.
//! Its left side is convex and falls, so Newton's method from the largest m never overshoots.

use std::f64::consts::LOG2_E;

use gloaming_kernel::{GROUPS, Lanes, Simd, Strip, TILE_ROWS, Tile, reduce, vectorized};
use ndarray::{Array1, array};

use super::{Bell, Footprint, label};
use crate::cmeans::membership::{nearest, ratio};
use crate::cmeans::rows::Rows;

const MAX_STEPS: usize = 50;
/// Stands for the logarithm of 0.
const VANISHING: f64 = -1e6;

/// A bell as its centre, the factor of its squared offset in base 2, and its height.
type Curve = [f64; 3];

/// The means of the rows' fuzzifiers for their upper and lower targets, and the share of them that
/// are at a bound; unless no row has targets.
pub(super) fn mean_fuzzifiers(
    rows: &Rows,
    centers: &[f64],
    footprints: &[Footprint],
    bounds: [f64; 2],
) -> Option<([f64; 2], f64)> {
    let (tiles, width) = (&rows.tiles, rows.tiles.width());
    let count = centers.len() / width;
    let (mut curves, mut columns) = (vec![[[0.0; 3]; 2]; centers.len()], vec![0.0; count]);
    for Footprint { cluster, column, lower, upper, .. } in footprints {
        let curve = |bell: &Bell| [bell.center, -0.5 * LOG2_E / bell.width.powi(2), bell.height];
        curves[cluster * width + column] = [curve(lower), curve(upper)];
        columns[*cluster] += 1.0;
    }

    let summarize = |chunk| {
        let (mut logs, mut sums) = (vec![Strip::ZERO; count], Array1::<f64>::zeros(4));
        for tile in tiles.range(chunk) {
            let labels = label(tile, centers, &mut logs);
            let counts = Strip(labels.map(|cluster| columns[cluster]));
            let counted =
                (0..tile.rows).filter(|&row| counts[row] > 0.0 && logs[labels[row]][row] > 0.0);
            let counted: Vec<_> = counted.collect();
            let targets = targets(tile, &labels, &curves, &counts);
            vectorized!(simd => log_ratios(simd, &mut logs));
            (0..TILE_ROWS).for_each(|row| logs[labels[row]][row] = VANISHING);
            let [m2, m1] = targets.map(|targets| solve(&logs, &targets, bounds));
            let at_bound = |m: f64| {
                f64::from(m <= bounds[0] * (1.0 + 1e-12) || m >= bounds[1] * (1.0 - 1e-12))
            };
            let weights = rows.weights_of(tile);
            let total = |term: &dyn Fn(usize) -> f64| {
                counted.iter().map(|&row| weights[row] * term(row)).sum::<f64>()
            };
            let clamped = total(&|row| at_bound(m1[row]) + at_bound(m2[row]));
            sums += &array![total(&|row| m1[row]), total(&|row| m2[row]), clamped, total(&|_| 1.0)];
        }
        sums
    };
    let sums = reduce(tiles.count(), tiles.cost(8 * count), summarize, |left, right| left + right);
    let [m1, m2, clamped] = [0, 1, 2].map(|sum| sums[sum] / sums[3]);
    (sums[3] > 0.0).then_some(([m1.min(m2), m2], clamped / 2.0))
}

/// Each row's lower and upper degree in its own cluster's footprints, as means over the columns.
fn targets(
    tile: Tile,
    labels: &[usize; TILE_ROWS],
    curves: &[[Curve; 2]],
    counts: &Strip,
) -> [Strip; 2] {
    let (mut targets, mut own) = ([Strip::ZERO; 2], [[Strip::ZERO; 3]; 2]);
    for (j, column) in tile.columns.iter().enumerate() {
        for (row, cluster) in labels.iter().enumerate() {
            let parameters = curves[cluster * tile.columns.len() + j].as_flattened();
            own.as_flattened_mut()
                .iter_mut()
                .zip(parameters)
                .for_each(|(strip, &value)| strip[row] = value);
        }
        vectorized!(simd => for group in 0..GROUPS {
            let (x, count) = (column.load(simd, group), counts.load(simd, group).max(Lanes::splat(simd, 1.0)));
            let (a, b) = (degree(simd, x, &own[0], group), degree(simd, x, &own[1], group));
            for (target, degree) in targets.iter_mut().zip([a.min(b), a.max(b)]) {
                target.store(group, target.load(simd, group) + degree / count);
            }
        });
    }
    targets
}

#[inline(always)]
fn degree<S: Simd>(
    simd: S,
    x: Lanes<S>,
    [center, factor, height]: &[Strip; 3],
    group: usize,
) -> Lanes<S> {
    let offset = x - center.load(simd, group);
    let value = (offset * offset * factor.load(simd, group)).exp2() * height.load(simd, group);
    value.min(Lanes::splat(simd, 1.0))
}

/// Replaces squared distances by `log2(D_own / D)`.
#[inline(always)]
fn log_ratios<S: Simd>(simd: S, strips: &mut [Strip]) {
    for group in 0..GROUPS {
        let own = nearest(simd, strips, group);
        for strip in &mut *strips {
            let log = ratio(simd, own, strip.load(simd, group)).log2();
            strip.store(group, log.max(Lanes::splat(simd, VANISHING)));
        }
    }
}

/// Each row's m. A target that no m within the bounds gives takes the nearer bound.
fn solve(logs: &[Strip], targets: &Strip, [low, high]: [f64; 2]) -> Strip {
    let mut fuzzifiers = Strip::ZERO;
    vectorized!(simd => for group in 0..GROUPS {
        let (one, tiny) = (Lanes::splat(simd, 1.0), Lanes::splat(simd, 1e-300));
        let (least, most) = (one / (high - 1.0), one / (low - 1.0));
        let target = targets.load(simd, group).max(tiny);
        let (log_odds, mut y) = (((one - target) / target).max(tiny).log2(), least);
        for _ in 0..MAX_STEPS {
            let (mut sum, mut fall) = (tiny, tiny);
            for log in logs {
                let term = (log.load(simd, group) * y).exp2();
                sum += term;
                fall += -log.load(simd, group) * term;
            }
            let next = (y + (sum.log2() - log_odds) * sum / fall).max(y).min(most);
            let step = ((next - y) / y).largest();
            y = next;
            // Newton's method squares its error, so the next step would be rounding.
            if step < 1e-7 {
                break;
            }
        }
        fuzzifiers.store(group, one / y + 1.0);
    });
    fuzzifiers
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn solving_inverts_the_membership(ratios in proptest::collection::vec(0.05..0.95f64, 1..8), m in 1.2..4.0f64) {
        let target = 1.0 / (1.0 + ratios.iter().map(|ratio| ratio.powf(1.0 / (m - 1.0))).sum::<f64>());
        let logs: Vec<_> = ratios.iter().map(|ratio| Strip([ratio.log2(); TILE_ROWS])).collect();
        let solved = |target, bounds| solve(&logs, &Strip([target; TILE_ROWS]), bounds)[0];
        assert!((solved(target, [1.1, 5.0]) - m).abs() < 1e-8);
        assert!((solved(target, [m + 0.1, 5.0]) - (m + 0.1)).abs() < 1e-12);
        assert!((solved(1.0, [1.1, 5.0]) - 1.1).abs() < 1e-12);
        assert!((solved(0.0, [1.1, 5.0]) - 5.0).abs() < 1e-12);
    }
}
