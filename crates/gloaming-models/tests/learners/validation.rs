//! Folds, metrics and intervals.

use gloaming_models::ndarray::{Array1, Array2, array};
use gloaming_models::*;

use crate::normal;

fn splits(rows: usize, validation: &CrossValidation, change: fn(Dataset) -> Dataset) -> Vec<Split> {
    let x = normal(rows, 1, 1);
    validation.splits(&change(Dataset::of_arrays(x.view(), x.column(0)).unwrap())).unwrap()
}

#[test]
fn folds_hold_out_every_row_once_and_follow_the_seed() {
    let splits = |seed| splits(23, &CrossValidation::new(5).seed(seed), |data| data);
    let mut held_out = Vec::new();
    for (train, test) in splits(1) {
        assert!(matches!((train.len(), test.len()), (18, 5) | (19, 4)));
        assert!(test.iter().all(|row| !train.contains(row)));
        held_out.extend(test);
    }
    held_out.sort_unstable();
    assert_eq!(held_out, (0..23).collect::<Vec<_>>());
    assert!(splits(1) == splits(1) && splits(1) != splits(2));
}

#[test]
fn forward_folds_never_train_on_the_future() {
    let mut held_out = Vec::new();
    for (train, test) in splits(52, &CrossValidation::new(4), |data| data.into_series(3, &[])) {
        assert!(train[0] == 0 && train[train.len() - 1] + 3 == test[0]);
        held_out.extend(test);
    }
    held_out.sort_unstable();
    assert_eq!(held_out, (12..52).collect::<Vec<_>>());
}

#[test]
fn metrics_follow_their_definitions() {
    let metrics =
        Metrics::new(array![0.0, 2.0, 10.0].view(), array![1.0, 4.0, 7.0].view()).unwrap();
    assert!(
        (metrics.rmse - (14.0f64 / 3.0).sqrt()).abs() < 1e-14 && (metrics.mae - 2.0).abs() < 1e-14
    );
    assert!((metrics.r2.unwrap() - 0.75).abs() < 1e-14);
}

/// Answers its input as the probability of the second class.
struct Given;

impl Predict for Given {
    fn predict_inputs(&self, inputs: &Inputs) -> Result<Predictions, Error> {
        let Values::Numbers(given) = &*inputs.values(0) else { unreachable!() };
        Ok(Predictions::of_probabilities(Array2::from_shape_fn(
            (given.len(), 2),
            |(row, class)| [1.0 - given[row], given[row]][class],
        )))
    }
}

#[test]
fn class_metrics_follow_their_definitions() {
    let (given, classes) = (array![[0.1], [0.4], [0.35], [0.8], [0.4]], array![0, 0, 1, 1, 1]);
    let metrics =
        Outcomes::of_model(&Given, &Dataset::of_classes(given.view(), classes.view()).unwrap())
            .unwrap()
            .class_metrics();
    assert_eq!(metrics.confusion.counts, [[2, 0], [2, 1]]);
    assert_eq!(
        (metrics.confusion.recall(1), metrics.confusion.precision(0)),
        (Some(1.0 / 3.0), Some(0.5))
    );
    // Of the six pairs, four are in order and one is tied.
    assert!((metrics.auc.unwrap() - 4.5 / 6.0).abs() < 1e-12);
    assert!(
        (metrics.log_loss.unwrap() + (0.9f64 * 0.6 * 0.35 * 0.8 * 0.4).ln() / 5.0).abs() < 1e-12
    );
}

#[test]
fn intervals_take_the_conformal_rank() {
    let intervals = |n: u32| {
        let errors: Array1<f64> = (1..=n).map(|rank| f64::from(rank) - f64::from(n / 2)).collect();
        Intervals::new(errors.view(), (&errors * 0.0).view()).unwrap()
    };
    let bounds = |n, level| intervals(n).at_level(level).unwrap().around(0.0).map(f64::round);
    assert_eq!(bounds(19, 0.9), [-9.0, 9.0]);
    assert_eq!(bounds(9999, 0.9), [500.0 - 4999.0, 9500.0 - 4999.0]);
    assert!(matches!(
        intervals(19).at_level(0.99),
        Err(Error::IntervalLevel { highest: 0.95, .. })
    ));
}

#[test]
fn intervals_hold_cheap_and_dear_rows_alike_and_are_never_negative() {
    let draw = |seed| {
        let z = normal(5000, 2, seed);
        // The model is a little off, so that its smallest predictions are negative.
        ((&z.column(0) + &z.column(1) * 0.6).exp(), z.column(0).exp() * 1.2 - 0.15)
    };
    let ((observed, predicted), (new_observed, new_predicted)) = (draw(1), draw(2));
    let band = Intervals::new(observed.view(), predicted.view()).unwrap().at_level(0.9).unwrap();
    let mut rows: Vec<_> = new_predicted.into_iter().zip(new_observed).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    for fifth in rows.chunks(1000) {
        let bounds =
            || fifth.iter().map(|&(prediction, observed)| (band.around(prediction), observed));
        let covered = bounds()
            .filter(|([lower, upper], observed)| lower <= observed && observed <= upper)
            .count();
        assert!((860..=940).contains(&covered), "{covered}");
        assert!(bounds().all(|([lower, _], _)| lower >= 0.0));
    }
}
