//! Prediction intervals from held-out errors.

use gloaming_kernel::{SettingError, check};
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use crate::data::check_target;
use crate::{Error, InputError};

/// The usual size of an error is taken from at most this many bins of at least so many rows.
const MAX_BINS: usize = 16;
const ROWS_PER_BIN: usize = 40;
/// The shape of the errors needs more rows than their size.
const MAX_ZONES: usize = 5;
const ROWS_PER_ZONE: usize = 200;
/// With fewer errors than this, an interval reaches equally far each way.
const ROWS_FOR_TWO_SIDES: usize = 100;
/// Beyond this many errors, a zone keeps only those at each thousandth.
const MAX_ERRORS: usize = 999;

/// Errors on held-out rows, arranged by the prediction, so that an interval is as wide and as lopsided as
/// the errors of like rows were.
///
/// Each error is divided by the mean absolute error of the rows with nearly the same prediction. Of n such
/// errors, an interval at a level leaves out the ⌊(n + 1)(1 − level) / 2⌋ − 1 smallest and as many largest.
///
/// ```
/// use gloaming_models::{Intervals, ndarray::Array1};
///
/// let predicted = Array1::from_shape_fn(1000, |row| 1.0 + row as f64);
/// let observed = Array1::from_shape_fn(1000, |row| predicted[row] * [0.9, 1.1][row % 2]);
/// let band = Intervals::new(observed.view(), predicted.view())?.at_level(0.9)?;
/// let ([low, high], [dear_low, dear_high]) = (band.around(100.0), band.around(900.0));
/// assert!(dear_high - dear_low > 5.0 * (high - low));
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Intervals(Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    /// Ascending predictions, each with the usual size of an error there. With none, that size is 1.
    sizes: Vec<[f64; 2]>,
    zones: Vec<Zone>,
    /// Whether the errors are absolute, and serve for both sides.
    is_symmetric: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Zone {
    /// The middle prediction of its rows.
    prediction: f64,
    /// Ascending, in units of their usual size.
    errors: Vec<f64>,
    is_never_negative: bool,
}

/// The [`Intervals`] at one level.
#[derive(Clone, Debug)]
pub struct Band {
    sizes: Vec<[f64; 2]>,
    /// For each side, the zones' predictions with their errors at the level.
    reaches: [Vec<[f64; 2]>; 2],
    floors: Vec<(f64, bool)>,
}

impl Intervals {
    /// From observations and their held-out predictions.
    ///
    /// # Errors
    /// If they are empty, of different lengths, or not finite.
    pub fn new(observed: ArrayView1<f64>, predicted: ArrayView1<f64>) -> Result<Self, Error> {
        check_target(observed.len(), predicted)?;
        check::at_least_one("the number of held-out errors", observed.len())?;
        let mut rows: Vec<_> = predicted.iter().zip(observed).map(|(&p, &y)| [p, y]).collect();
        rows.sort_by(|a, b| a[0].total_cmp(&b[0]));

        let mean_size = |rows: &[[f64; 2]]| {
            rows.iter().map(|[p, y]| (y - p).abs() / rows.len() as f64).sum::<f64>()
        };
        // A bin of exact answers must not make every other error infinite.
        let least = (0.01 * mean_size(&rows)).max(f64::MIN_POSITIVE);
        let bins = parts(&rows, ROWS_PER_BIN, MAX_BINS).into_iter();
        let sizes: Vec<_> =
            bins.map(|bin| [bin[bin.len() / 2][0], mean_size(bin).max(least)]).collect();

        let is_symmetric = rows.len() < ROWS_FOR_TWO_SIDES;
        let zone = |rows: &[[f64; 2]]| {
            let errors = rows.iter().map(|&[p, y]| (y - p) / usual_size(&sizes, p));
            let errors = errors.map(|error| if is_symmetric { error.abs() } else { error });
            Zone {
                prediction: rows[rows.len() / 2][0],
                errors: thinned(errors.collect()),
                is_never_negative: rows.iter().all(|row| row[1] >= 0.0),
            }
        };
        let zones = parts(&rows, ROWS_PER_ZONE, MAX_ZONES).into_iter().map(zone).collect();
        Parts { sizes, zones, is_symmetric }.try_into()
    }

    /// The usual size of an error at a prediction, up to a constant factor.
    pub fn usual_size(&self, prediction: f64) -> f64 {
        usual_size(&self.0.sizes, prediction)
    }

    /// The bounds that should hold a share `level` of new rows.
    ///
    /// # Errors
    /// If `level` is not between 0 and 1, or too close to 1 for the number of errors.
    pub fn at_level(&self, level: f64) -> Result<Band, Error> {
        SettingError::unless(0.0 < level && level < 1.0, "interval", "between 0 and 1", level)?;
        let Parts { sizes, zones, is_symmetric } = &self.0;
        // A level that one zone's errors cannot tell is taken from those of all zones.
        let mut pooled: Vec<_> = zones.iter().flat_map(|zone| &zone.errors).copied().collect();
        if zones.iter().any(|zone| zone.errors.len() == MAX_ERRORS) {
            pooled = thinned(pooled);
        }
        pooled.sort_unstable_by(f64::total_cmp);
        let mut absolute: Vec<_> = pooled.iter().map(|error| error.abs()).collect();
        absolute.sort_unstable_by(f64::total_cmp);

        let mut reaches = [Vec::new(), Vec::new()];
        for zone in zones {
            let mut lopsided = [&zone.errors, &pooled].into_iter().filter(|_| !is_symmetric);
            let found = lopsided.find_map(|errors| both_sides(errors, level));
            let Some(found) = found.or_else(|| either_side(&absolute, level)) else {
                let rows = absolute.len();
                let highest = (1000.0 * rows as f64 / (rows + 1) as f64).floor() / 1000.0;
                return Err(Error::IntervalLevel { level, rows, highest });
            };
            for (reaches, reach) in reaches.iter_mut().zip(found) {
                reaches.push([zone.prediction, reach]);
            }
        }
        let floors = zones.iter().map(|zone| (zone.prediction, zone.is_never_negative)).collect();
        Ok(Band { sizes: sizes.clone(), reaches, floors })
    }
}

impl Band {
    /// The lower and the upper bound for a prediction.
    pub fn around(&self, prediction: f64) -> [f64; 2] {
        self.widened(prediction, 1.0)
    }

    /// The same where errors are `factor` times as large, as they are further ahead in a forecast.
    pub fn widened(&self, prediction: f64, factor: f64) -> [f64; 2] {
        if prediction.is_nan() || factor.is_nan() {
            return [f64::NAN; 2];
        }
        let size = usual_size(&self.sizes, prediction) * factor;
        let distance = |zone: &&(f64, bool)| (zone.0 - prediction).abs();
        let nearest = self.floors.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let floor = if nearest.is_some_and(|zone| zone.1) { 0.0 } else { f64::NEG_INFINITY };
        let [below, above] =
            self.reaches.each_ref().map(|reaches| interpolated(reaches, prediction));
        // Even a biased model's interval holds its own answer.
        [below.min(0.0), above.max(0.0)].map(|reach| (prediction + size * reach).max(floor))
    }
}

/// Sorted rows in nearly equal parts, with equal predictions kept together.
fn parts(mut rows: &[[f64; 2]], min_rows: usize, max_parts: usize) -> Vec<&[[f64; 2]]> {
    let size = rows.len() / (rows.len() / min_rows).clamp(1, max_parts);
    let mut parts = Vec::new();
    while !rows.is_empty() {
        let end = rows.partition_point(|row| row[0] <= rows[size - 1][0]);
        let (part, rest) = rows.split_at(if rows.len() - end < size { rows.len() } else { end });
        parts.push(part);
        rows = rest;
    }
    parts
}

/// Sorted, and cut down to the errors at each thousandth.
fn thinned(mut errors: Vec<f64>) -> Vec<f64> {
    errors.sort_unstable_by(f64::total_cmp);
    if errors.len() <= MAX_ERRORS {
        return errors;
    }
    let rank = |step: usize| (step * (errors.len() + 1)).div_ceil(MAX_ERRORS + 1);
    (1..=MAX_ERRORS).map(|step| errors[rank(step) - 1]).collect()
}

fn both_sides(errors: &[f64], level: f64) -> Option<[f64; 2]> {
    let rank = ((errors.len() + 1) as f64 * (1.0 - level) / 2.0 + 1e-9).floor() as usize;
    Some([errors[rank.checked_sub(1)?], errors[errors.len() - rank]])
}

fn either_side(sizes: &[f64], level: f64) -> Option<[f64; 2]> {
    let rank = ((sizes.len() + 1) as f64 * level - 1e-9).ceil().max(1.0) as usize;
    sizes.get(rank - 1).map(|&size| [-size, size])
}

/// Errors that grow towards an end of the predictions go on growing beyond it.
fn usual_size(sizes: &[[f64; 2]], prediction: f64) -> f64 {
    let (Some(&[low, at_low]), Some(&[high, at_high])) = (sizes.first(), sizes.last()) else {
        return 1.0;
    };
    let growth = if high > low { (at_high - at_low) / (high - low) } else { 0.0 };
    interpolated(sizes, prediction)
        + (growth * (prediction - prediction.max(low).min(high))).max(0.0)
}

/// Straight between ascending points, and level beyond them.
fn interpolated(points: &[[f64; 2]], x: f64) -> f64 {
    let next = points.partition_point(|point| point[0] <= x);
    let ([left, at_left], [right, at_right]) =
        (points[next.saturating_sub(1)], points[next.min(points.len() - 1)]);
    if right > left {
        at_left + (x - left) / (right - left) * (at_right - at_left)
    } else {
        at_left
    }
}

impl TryFrom<Parts> for Intervals {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Error> {
        fn ascending(
            what: &'static str,
            mut values: impl Iterator<Item = f64>,
        ) -> Result<f64, InputError> {
            values.try_fold(f64::MIN, |last, value| {
                check::parameter(what, value, "at least the one before", value >= last)
            })
        }
        check::at_least_one("the number of zones of errors", parts.zones.len())?;
        ascending("a zone's prediction", parts.zones.iter().map(|zone| zone.prediction))?;
        ascending("an error's prediction", parts.sizes.iter().map(|point| point[0]))?;
        parts
            .sizes
            .iter()
            .try_for_each(|point| check::positive("an error's size", point[1]).map(drop))?;
        for zone in &parts.zones {
            check::at_least_one("the number of held-out errors", zone.errors.len())?;
            ascending("a held-out error", zone.errors.iter().copied())?;
        }
        Ok(Self(parts))
    }
}
