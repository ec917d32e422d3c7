//! What held-out forecasts say beyond the error of one step.

use gloaming_models::{
    Column, Dataset, Fold, Inputs, Intervals, Learned, Metrics, Outcomes, Predict, Values,
};
use ndarray::Array1;

use super::{Lags, past};
use crate::Error;

/// Errors are measured up to this many steps ahead, and no further than a third of the series.
const MAX_STEPS: usize = 100;
/// Each fold forecasts from this many of its rows.
const MAX_ORIGINS: usize = 300;
const MIN_ERRORS: usize = 10;
/// Steps are compared by this quantile of their errors, which a forecast that runs away does not move.
const QUANTILE: f64 = 0.85;

/// The error, on the held-out rows, of repeating the target's latest known value.
pub(crate) fn naive_error(
    data: &Dataset,
    lags: &Lags,
    held_out: &Outcomes,
) -> Result<Option<Metrics>, Error> {
    let Some(column) =
        past(lags, data.target_name()).first().and_then(|(_, name)| data.inputs().position(name))
    else {
        return Ok(None);
    };
    let Values::Numbers(latest) = &*data.inputs().values(column) else { return Ok(None) };
    let mut naive = held_out.clone();
    naive.predictions.values = held_out.rows.iter().map(|&row| latest[row]).collect();
    Ok(Some(naive.metrics()?))
}

/// How many times as large as at the first step the errors are at the second, the third and so on, when each
/// fold's model is fed its own answers. `times` holds each row's step.
pub(crate) fn widening(
    data: &Dataset,
    times: &[usize],
    lags: &Lags,
    folds: &[Fold<Learned>],
    intervals: &Intervals,
) -> Vec<f64> {
    if past(lags, data.target_name()).is_empty() {
        return Vec::new();
    }
    let mut errors = vec![Vec::new(); MAX_STEPS.min(data.rows() / 3)];
    for fold in folds {
        // A model that overflows has given all the errors that it can.
        _ = add_errors(data, times, lags, fold, intervals, &mut errors);
    }
    let quantile = |mut errors: Vec<f64>| {
        let place = (QUANTILE * errors.len() as f64) as usize;
        *errors.select_nth_unstable_by(place, f64::total_cmp).1
    };
    let sizes: Vec<_> =
        errors.into_iter().take_while(|errors| errors.len() >= MIN_ERRORS).map(quantile).collect();
    let factors = sizes.iter().skip(1).map(|size| size / sizes[0].max(f64::MIN_POSITIVE));
    let widest = |widest: &mut f64, factor: f64| {
        *widest = widest.max(factor);
        widest.is_finite().then_some(*widest)
    };
    factors.scan(1.0, widest).collect()
}

fn add_errors(
    data: &Dataset,
    times: &[usize],
    lags: &Lags,
    fold: &Fold<Learned>,
    intervals: &Intervals,
    errors: &mut [Vec<f64>],
) -> Result<(), Error> {
    let origins = fold.held_out.len().min(MAX_ORIGINS);
    let first = fold.held_out[0];
    let rows: Vec<_> = (first..data.rows().min(first + origins + errors.len())).collect();
    let times = &times[first..][..rows.len()];
    let known = data.inputs().select(&rows).columns();
    // For each step so far, each row's forecast from so many steps before it; NaN if there is none.
    let mut forecasts: Vec<Array1<f64>> = Vec::new();
    for (errors, step) in errors.iter_mut().zip(1..) {
        let starts = times[0] + step - 1..=times[origins - 1] + step - 1;
        let mut is_valid: Vec<_> = times.iter().map(|time| starts.contains(time)).collect();
        let mut columns = known.clone();
        for column in &mut columns {
            let Some(lag) = lags
                .get(&column.name)
                .filter(|lag| lag.column == data.target_name() && lag.steps < step)
            else {
                continue;
            };
            let earlier = |time: &usize| times.binary_search(&time.checked_sub(lag.steps)?).ok();
            let fed = times.iter().map(|time| {
                earlier(time).map_or(f64::NAN, |row| forecasts[step - lag.steps - 1][row])
            });
            let fed: Array1<f64> = fed.collect();
            is_valid
                .iter_mut()
                .zip(&fed)
                .for_each(|(is_valid, value)| *is_valid &= !value.is_nan());
            *column = Column::numbers(&column.name, fed);
        }
        let mut values = fold.model.predict_inputs(&Inputs::new(columns)?)?.values;
        for ((value, is_valid), &row) in values.iter_mut().zip(is_valid).zip(&rows) {
            if is_valid {
                errors.push((data.target()[row] - *value).abs() / intervals.usual_size(*value));
            } else {
                *value = f64::NAN;
            }
        }
        forecasts.push(values);
    }
    Ok(())
}
