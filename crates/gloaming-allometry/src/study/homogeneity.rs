//! Whether independent estimates share one value, for any number of them.
//!
//! Each estimate's distance from the common value, in its own standard errors, is carried from
//! Student's t to a normal score. The least sum of the squared scores is then χ². Weighting by
//! precision, as Welch's test does, fails among many small groups, some of which seem precise by chance.

use gloaming_solve::pseudo_inverse;
use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use crate::lines::{Moments, jackknife_slope};
use crate::sample::{Sample, mean};
use crate::{Error, Estimate, Spread, Test};

/// Keeps exact fits from dividing by zero.
const MIN_ERROR: f64 = 1e-10;

/// The mean and the variance that the sum of squared scores has if the estimates share one value.
#[derive(Clone, Copy)]
pub(super) struct Calibration {
    mean: f64,
    variance: f64,
}

fn squared_score(gap: f64, estimate: Estimate) -> f64 {
    let estimate = Estimate { value: gap, error: estimate.error.max(MIN_ERROR), ..estimate };
    Normal::standard().inverse_cdf(estimate.p_against(0.0).max(1e-300) / 2.0).powi(2)
}

/// The derivative of that by `gap²`, after Wallace's (1959) approximation of the score.
fn weight(gap: f64, Estimate { error, df, .. }: Estimate) -> f64 {
    let factor = (8.0 * df + 1.0) / (8.0 * df + 3.0);
    factor.powi(2) / (error.max(MIN_ERROR).powi(2) + gap * gap / df)
}

/// For two groups, Welch's t test, so that it agrees with the interval of their difference.
fn of_difference(difference: Estimate) -> Test {
    let statistic = squared_score(difference.value, difference);
    Test { statistic, p: difference.p_against(0.0) }
}

pub(super) fn of_slopes(slopes: &[Estimate], calibration: Option<Calibration>) -> Test {
    if let [first, second] = *slopes {
        return of_difference(Estimate::sum(&[first, second.negated()]));
    }
    let mut common = slopes.iter().map(|slope| slope.value).sum::<f64>() / slopes.len() as f64;
    for _ in 0..ROUNDS {
        let weights = slopes.iter().map(|&slope| weight(slope.value - common, slope));
        let weighted = weights.clone().zip(slopes).map(|(weight, slope)| weight * slope.value);
        common = weighted.sum::<f64>() / weights.sum::<f64>();
    }
    let statistic = slopes.iter().map(|&slope| squared_score(slope.value - common, slope)).sum();
    chi_squared(statistic, slopes.len(), calibration)
}

const ROUNDS: usize = 30;

/// For levels that were measured along shared slopes. An error in those moves each level by its row
/// of `means`, and is fitted along with the common level.
pub(super) fn of_levels(
    levels: &[Estimate],
    means: ArrayView2<f64>,
    covariance: &Array2<f64>,
    first_difference: Estimate,
) -> Result<Test, Error> {
    if levels.len() == 2 {
        return Ok(of_difference(first_difference));
    }
    let centred = &means - means.sum_axis(Axis(0)) / levels.len() as f64;
    let design = concatenate![Axis(1), Array2::ones((levels.len(), 1)), centred];
    let precision = pseudo_inverse(
        (covariance + Array2::<f64>::eye(means.ncols()) * MIN_ERROR.powi(2)).view(),
    )?;
    let prior = Array2::from_shape_fn((design.ncols(), design.ncols()), |(i, j)| {
        if i.min(j) == 0 { 0.0 } else { precision[[i - 1, j - 1]] }
    });
    let values = Array1::from_iter(levels.iter().map(|level| level.value));
    let values = &values - mean(&values);
    let mut shift = Array1::zeros(design.ncols());
    let mut gaps = values.clone();
    for _ in 0..ROUNDS {
        let weights =
            Array1::from_iter(gaps.iter().zip(levels).map(|(&gap, &level)| weight(gap, level)));
        let weighted = &design.t() * &weights;
        shift =
            pseudo_inverse((weighted.dot(&design) + &prior).view())?.dot(&weighted.dot(&values));
        gaps = &values - design.dot(&shift);
    }
    let scores: f64 = gaps.iter().zip(levels).map(|(&gap, &level)| squared_score(gap, level)).sum();
    Ok(chi_squared(scores + shift.dot(&prior.dot(&shift)), levels.len(), None))
}

fn chi_squared(statistic: f64, groups: usize, calibration: Option<Calibration>) -> Test {
    let count = groups as f64;
    let Calibration { mean, variance } =
        calibration.unwrap_or(Calibration { mean: count, variance: 2.0 * count });
    // A multiple of χ² with those moments, less the one group's worth that the common value takes.
    let df = 2.0 * mean * mean / variance * (count - 1.0) / count;
    let p = ChiSquared::new(df).map_or(1.0, |law| law.sf(statistic * 2.0 * mean / variance));
    Test { statistic, p }
}

/// In a group of five rows, leaving one out makes a slope's error far too large. That is a safe
/// margin for one group, but blinds a test that adds up hundreds. So the scores of small groups are
/// simulated, at their own sizes and with the change of scatter that they show together.
pub(super) fn calibrate(
    samples: &[&Sample],
    slopes: &[Estimate],
    seed: u64,
) -> Result<Option<Calibration>, Error> {
    const MAX_ROWS: usize = 30;
    /// The scatter is fitted at this level, where [`Spread`] is nearly linear in `u`.
    const LEVEL: f64 = 0.1;
    let is_small = |sample: &Sample| {
        sample.rows() <= MAX_ROWS && !sample.has_subjects && sample.covariates() == 0
    };
    let small: Vec<_> = samples.iter().zip(slopes).filter(|(sample, _)| is_small(sample)).collect();
    let (mut sizes, mut residuals) = (Vec::new(), Vec::new());
    for (sample, slope) in &small {
        let u = &sample.u - mean(&sample.u);
        let unexplained = u.mapv(|at| (1.0 - 1.0 / u.len() as f64 - at * at / u.dot(&u)).max(0.01));
        let errors = (&sample.v - mean(&sample.v) - &u * slope.value) / unexplained.sqrt();
        let deviation = mean(&errors.pow2()).sqrt();
        if deviation > MIN_ERROR {
            sizes.extend(&sample.u);
            residuals.extend(errors * (LEVEL / deviation));
        }
    }
    if samples.len() < 3 || sizes.is_empty() {
        return Ok(None);
    }
    let ends = [
        sizes.iter().copied().fold(f64::MAX, f64::min),
        sizes.iter().copied().fold(f64::MIN, f64::max),
    ];
    let spread =
        Spread { ends, at_ends: [LEVEL; 2], unit: 1.0 }.fitted(&sizes.into(), &residuals.into())?;

    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let draws = (2000 / small.len()).max(24);
    let large = (samples.len() - small.len()) as f64;
    let mut calibration = Calibration { mean: large, variance: 2.0 * large };
    for (sample, _) in small {
        let u = &sample.u - mean(&sample.u);
        // A line through a few rows mixes their errors, so residuals understate the change.
        let deviations = sample.u.mapv(|u| spread.at(u).powf(1.5));
        let scores = Array1::from_shape_simple_fn(draws, || {
            let v = deviations.mapv(|deviation| deviation * rng.sample::<f64, _>(StandardNormal));
            let slope = jackknife_slope(&sample.units, |row| [u[row], v[row]], Moments::slope);
            squared_score(slope.value, slope)
        });
        calibration.mean += mean(&scores);
        calibration.variance += scores.var(1.0) * (1.0 + 1.0 / draws as f64);
    }
    // The sum has a longer tail than the χ² with its variance.
    calibration.variance += 0.25 * (calibration.variance - 2.0 * large);
    Ok(Some(calibration))
}
