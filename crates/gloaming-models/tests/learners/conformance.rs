//! What every learner must do.

use std::ops::ControlFlow;

use gloaming_models::ndarray::{Array1, Array2, Axis, array, concatenate};
use gloaming_models::*;

use crate::{LEARNERS, LINEAR, bent, each_learner, fitted, learned, normal, rmse};

#[test]
fn units_and_offsets_change_only_the_units() {
    let (x, y) = bent(120, 1);
    for learn in each_learner() {
        let expected = fitted(learn, &x, &y);
        for unit in [1e-20, 1e-150, 1e150] {
            let change = rmse(&(fitted(learn, &(&x * unit), &(&y * unit)) / unit), &expected);
            assert!(change < 1e-7, "{change:e} at {unit:e}");
        }
        let change = rmse(&(fitted(learn, &(&x + 1e9), &(&y + 1e9)) - 1e9), &expected);
        // The offset rounds the values at 1e-7, which tuning magnifies; the noise is 0.1.
        assert!(change < 5e-3, "{change:e}");
    }
}

#[test]
fn a_constant_column_changes_nothing_and_is_noticed() {
    let (x, y) = bent(120, 2);
    let padded = concatenate![Axis(1), Array2::from_elem((120, 1), 7.0), x];
    for learn in each_learner() {
        assert_eq!(fitted(learn, &padded, &y), fitted(learn, &x, &y));
        let model = learned(learn, padded.view(), y.view()).unwrap();
        assert_eq!(model.notices(), [Notice::ConstantColumn { column: 0 }]);
    }
}

#[test]
fn a_duplicated_column_gives_a_sensible_fit() {
    let (x, y) = bent(200, 3);
    let doubled = concatenate![Axis(1), x, x.column(0).insert_axis(Axis(1))];
    for learn in each_learner() {
        assert!(rmse(&fitted(learn, &doubled, &y), &y) < 1.5 * rmse(&fitted(learn, &x, &y), &y));
    }
    assert!(rmse(&fitted(LINEAR, &doubled, &y), &fitted(LINEAR, &x, &y)) < 1e-12);
}

/// A scorecard rounds its base by up to a quarter of the standard error.
fn rounding(learn: crate::Learner, y: &Array1<f64>) -> f64 {
    let model = learned(learn, Array2::ones((y.len(), 1)).view(), y.view()).unwrap();
    f64::from(matches!(model, Learned::Scorecard(_))) * 0.26 * y.std(0.0) / (y.len() as f64).sqrt()
}

#[test]
fn a_constant_target_or_constant_inputs_give_the_mean() {
    let (x, y) = bent(30, 4);
    for learn in each_learner() {
        let constant = Array1::from_elem(30, 0.1);
        assert!(rmse(&fitted(learn, &x, &constant), &constant) < 1e-16);
        let miss = fitted(learn, &Array2::ones((30, 2)), &y)[0] - y.mean().unwrap();
        assert!(miss.abs() < 1e-12 + rounding(learn, &y));
    }
}

#[test]
fn few_rows_and_few_distinct_values_give_finite_models() {
    for learn in each_learner() {
        for rows in 1..16 {
            let (x, y) = (normal(rows, 6, 5), normal(rows, 1, 6).remove_axis(Axis(1)));
            assert!(
                rmse(&fitted(learn, &x, &y), &y) <= y.std(0.0).hypot(rounding(learn, &y)) + 1e-9
            );
        }
        // A learner that validates its inputs may pass over one that differs in a single row.
        for (ones, error) in [(1, 0.16), (10, 0.02)] {
            let x = Array2::from_shape_fn((40, 1), |(row, _)| f64::from(row < ones));
            let y = x.column(0).to_owned();
            assert!(rmse(&fitted(learn, &x, &y), &y) < error);
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    for learn in each_learner() {
        let (mut x, mut y) = bent(100, 7);
        let model = learned(learn, x.view(), y.view()).unwrap();
        let refusal = |x: &Array2<f64>, y: &Array1<f64>| {
            learned(learn, x.view(), y.view()).unwrap_err().to_string()
        };
        assert_eq!(refusal(&x, &array![1.0]), "expected 100 target values, but found 1");
        assert!(refusal(&Array2::zeros((0, 2)), &array![]).contains("0 rows"));
        y[5] = f64::INFINITY;
        assert!(refusal(&x, &y).starts_with("the target in row 5 is inf"));
        x[[70, 0]] = f64::NEG_INFINITY;
        assert!(refusal(&x, &y).starts_with("row 70, column 0 is -inf"));
        assert!(
            model
                .predict(x.view())
                .unwrap_err()
                .to_string()
                .starts_with("row 70, column 0 is -inf")
        );
    }
}

#[test]
fn a_saved_model_predicts_the_same_bits() {
    let (x, y) = bent(100, 8);
    for learn in each_learner() {
        let saved = serde_json::to_string(&learned(learn, x.view(), y.view()).unwrap()).unwrap();
        let loaded: Learned = serde_json::from_str(&saved).unwrap();
        assert_eq!(loaded.predict(x.view()).unwrap().values, fitted(learn, &x, &y));
    }
}

#[test]
fn a_batch_equals_its_rows_one_by_one() {
    let (x, y) = bent(100, 8);
    for learn in each_learner() {
        let model = learned(learn, x.view(), y.view()).unwrap();
        let batch = model.predict(x.view()).unwrap().values;
        for (row, expected) in x.axis_chunks_iter(Axis(0), 1).zip(batch) {
            assert_eq!(model.predict(row).unwrap().values[0], expected);
        }
    }
}

#[test]
fn a_row_far_from_the_data_gets_an_answer_and_is_counted() {
    let (x, y) = bent(100, 8);
    for learn in each_learner() {
        let far = learned(learn, x.view(), y.view())
            .unwrap()
            .predict(array![[500.0, -900.0]].view())
            .unwrap();
        assert!(far.values[0].abs() < 1e5 && far.extrapolated == 1);
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    let (x, y) = bent(6000, 9);
    for learn in each_learner() {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| learned(learn, x.view(), y.view()).unwrap())
        };
        assert_eq!(on(1), on(3));
    }
}

#[test]
fn a_fit_can_be_cancelled() {
    let ((x, y), stop) = (bent(100, 10), |_| ControlFlow::Break(()));
    let data = Dataset::of_arrays(x.view(), y.view()).unwrap();
    for learn in &LEARNERS[1..] {
        assert_eq!(
            learn(&data, Progress::new(&stop)).unwrap_err().to_string(),
            "the fit was cancelled"
        );
    }
}
