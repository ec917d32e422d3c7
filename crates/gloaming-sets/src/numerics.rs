//! Roots, peaks and integrals of functions of one variable.

use gloaming_kernel::LANES;

/// The eight-point Gauss-Legendre rule on 0 to 1, which is exact up to degree 15.
pub(crate) const NODES: [f64; LANES] = [
    0.019_855_071_751_231_884,
    0.101_666_761_293_186_64,
    0.237_233_795_041_835_5,
    0.408_282_678_752_175_1,
    0.591_717_321_247_825,
    0.762_766_204_958_164_5,
    0.898_333_238_706_813_4,
    0.980_144_928_248_768_1,
];
pub(crate) const WEIGHTS: [f64; LANES] = [
    0.050_614_268_145_188_13,
    0.111_190_517_226_687_24,
    0.156_853_322_938_943_63,
    0.181_341_891_689_181,
    0.181_341_891_689_181,
    0.156_853_322_938_943_63,
    0.111_190_517_226_687_24,
    0.050_614_268_145_188_13,
];

/// The mean of `f` from `a` to `b`.
pub(crate) fn mean(a: f64, b: f64, f: impl Fn(f64) -> f64) -> f64 {
    NODES.iter().zip(WEIGHTS).map(|(t, weight)| weight * f(a + (b - a) * t)).sum()
}

/// Sorted, without repeats.
pub(crate) fn ascending(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    values
}

/// The share of a stretch that counts as just inside it.
pub(crate) const INSET: f64 = 1e-5;

/// The stops, with points between them: evenly spaced, and closing in on each stop, where a function
/// may turn sharply.
pub(crate) fn subdivided(stops: &[f64]) -> Vec<f64> {
    const STEPS: u8 = 16;
    let between = |&[a, b]: &[f64; 2]| {
        let even = (1..STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        let shares = [0.0, INSET, INSET.sqrt()].into_iter().chain(even);
        shares.chain([1.0 - INSET.sqrt(), 1.0 - INSET]).map(move |share| a + (b - a) * share)
    };
    stops.array_windows().flat_map(between).chain(stops.last().copied()).collect()
}

/// Two degrees may be close only because both are small, which this sees past.
pub(crate) fn relative_gap(p: f64, q: f64) -> f64 {
    if p == q { 0.0 } else { (p - q) / (p + q) }
}

/// The tolerance of a [`root`] that is an answer in itself.
pub(crate) const EXACTLY: f64 = 1e-12;

/// Where `f` is 0 between points `[x, f(x)]` of opposite sign, to a share `tolerance` of its change
/// between them, by the Anderson-Björck method. The first step is exact for a straight line.
pub(crate) fn root(
    [mut a, mut fa]: [f64; 2],
    [mut b, mut fb]: [f64; 2],
    tolerance: f64,
    f: impl Fn(f64) -> f64,
) -> f64 {
    const MAX_STEPS: usize = 200;
    let close = tolerance * (fa.abs() + fb.abs());
    let mut stalled = false;
    for _ in 0..MAX_STEPS {
        let (low, high) = (a.min(b).next_up(), a.max(b).next_down());
        if low > high {
            break;
        }
        // Where `f` is nearly level the secant creeps, so every other step halves instead.
        let share = if stalled { 0.5 } else { fb / (fb - fa) };
        let x = (b + (a - b) * share).clamp(low, high);
        let fx = f(x);
        if fx.abs() <= close {
            return x;
        }
        stalled = !stalled && fx.abs() > 0.5 * fb.abs();
        if (fx < 0.0) == (fb < 0.0) {
            fa *= (1.0 - fx / fb).max(0.5);
        } else {
            (a, fa) = (b, fb);
        }
        (b, fb) = (x, fx);
    }
    b
}

/// Where `f`, which has one peak from `a` to `b`, is highest.
pub(crate) fn peak(mut a: f64, mut b: f64, f: impl Fn(f64) -> f64) -> f64 {
    const STEPS: usize = 48;
    for _ in 0..STEPS {
        let (left, right) = (a + 0.45 * (b - a), a + 0.55 * (b - a));
        if f(left) < f(right) { a = left } else { b = right }
    }
    a.midpoint(b)
}

/// The peaks and troughs of `f` that show on an ascending grid.
pub(crate) fn turning_points(grid: &[f64], f: impl Fn(f64) -> f64) -> Vec<f64> {
    turning_points_of(grid, grid.iter().map(|&x| f(x)), &f)
}

/// [`turning_points`], given the values on the grid. Those that are not finite are passed over.
pub(crate) fn turning_points_of(
    grid: &[f64],
    values: impl Iterator<Item = f64>,
    f: impl Fn(f64) -> f64,
) -> Vec<f64> {
    /// Smaller relative changes may be rounding.
    const NOISE: f64 = 1e-9;
    let (mut turns, mut direction) = (Vec::new(), 0.0);
    let (mut before, mut extreme, mut level) = (0, 0, f64::NAN);
    for (index, value) in values.enumerate() {
        if !(value.is_finite() && level.is_finite()) {
            (extreme, level, direction) = (index, value, 0.0);
        } else if (value - level).abs() > NOISE * level.abs() {
            if (value - level).signum() == -direction {
                turns.push(peak(grid[before], grid[index], |x| direction * f(x)));
            }
            (before, extreme, level, direction) = (extreme, index, value, (value - level).signum());
        }
    }
    turns
}
