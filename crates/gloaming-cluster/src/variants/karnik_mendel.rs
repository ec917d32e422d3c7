//! The interval of a centre, by one Karnik-Mendel step an iteration, with no sorting.
//!
//! The left end `L` is the smallest mean that weights between the lower and upper ones can give. A
//! step gives rows at or left of `L` their upper weight and the others their lower, and takes the
//! mean; the right end `R` mirrors it. That is Newton's method, and keeps up with the moving weights.

use gloaming_kernel::{GROUPS, LANES, Lanes, Simd, Strip, vectorized};
use ndarray::Array2;

use crate::cmeans::driver::Findings;
use crate::cmeans::pass::Pass;
use crate::cmeans::prototypes::Prototypes;
use crate::fuzzifier::Plane;

/// A row this close to an end is on it. Otherwise rounding could give the one row that decides an
/// end its lower weight.
const ON_THE_END: f64 = 1e-12;
/// A lower weight is at least this share of the upper, so that a sum of them is never 0 alone.
const MIN_SHARE: f64 = 1e-30;

/// `Σ w` and `Σ w x` for the left end, then for the right, lane by lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct EndSums([[f64; LANES]; 4]);

/// Moves every end, and puts each centre at the mean of its planes' midpoints.
pub(super) fn update(pass: &Pass, planes: &[Plane], next: &mut Prototypes) -> Findings {
    let count = next.count();
    let width = next.width;
    let (sums, objective) = pass.sum(
        || vec![EndSums([[0.0; LANES]; 4]); next.ends.len()],
        |sums, tile, weights, scratch| {
            pass.metric.apply_slopes(scratch, weights);
            for (index, (sums, ends)) in
                sums.chunks_mut(width).zip(next.ends.chunks(width)).enumerate()
            {
                let lower = index % planes.len() * 2 * count + index / planes.len();
                let bounds = [&weights[lower], &weights[lower + count]];
                vectorized!(simd => add_tile(simd, bounds, tile.columns, ends, sums));
            }
        },
        |sums| Array2::from_shape_fn((sums.len(), 4), |(end, sum)| sums[end].0[sum].iter().sum()),
    );

    let (run, mut empty) = (planes.len() * width, Vec::new());
    for (cluster, center) in next.centers.chunks_mut(width).enumerate() {
        let ends = cluster * run..(cluster + 1) * run;
        if ends.clone().any(|end| sums[[end, 0]].min(sums[[end, 2]]) < f64::MIN_POSITIVE) {
            empty.push(cluster);
            continue;
        }
        center.fill(0.0);
        for (place, end) in ends.enumerate() {
            let [left, right] = [0, 2].map(|side| sums[[end, side + 1]] / sums[[end, side]]);
            next.ends[end] = [left, right];
            center[place % width] += planes[place / width].share * left.midpoint(right);
        }
    }
    Findings { objective, empty }
}

#[inline(always)]
fn add_tile<S: Simd>(
    simd: S,
    [lower, upper]: [&Strip; 2],
    columns: &[Strip],
    ends: &[[f64; 2]],
    sums: &mut [EndSums],
) {
    let mut floored = Strip::ZERO;
    for group in 0..GROUPS {
        floored.store(group, lower.load(simd, group).max(upper.load(simd, group) * MIN_SHARE));
    }
    for ((column, &[left, right]), EndSums(sums)) in columns.iter().zip(ends).zip(sums) {
        let left = Lanes::splat(simd, left + ON_THE_END * (1.0 + left.abs()));
        let right = Lanes::splat(simd, right - ON_THE_END * (1.0 + right.abs()));
        let (mut left_total, mut left_moment) =
            (Lanes::new(simd, sums[0]), Lanes::new(simd, sums[1]));
        let (mut right_total, mut right_moment) =
            (Lanes::new(simd, sums[2]), Lanes::new(simd, sums[3]));
        for group in 0..GROUPS {
            let (x, lo, hi) =
                (column.load(simd, group), floored.load(simd, group), upper.load(simd, group));
            let (to_left, to_right) =
                (x.at_most(left).select(hi, lo), right.at_most(x).select(hi, lo));
            left_total += to_left;
            left_moment = to_left.mul_add(x, left_moment);
            right_total += to_right;
            right_moment = to_right.mul_add(x, right_moment);
        }
        *sums = [
            left_total.to_array(),
            left_moment.to_array(),
            right_total.to_array(),
            right_moment.to_array(),
        ];
    }
}
