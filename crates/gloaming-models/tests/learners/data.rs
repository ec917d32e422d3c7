//! Text, gaps, weights and copies, for every learner.

use gloaming_models::ndarray::{Array1, Array2, Axis};
use gloaming_models::*;

use crate::{LEARNERS, LINEAR, bent, each_learner, normal, rmse};

fn answers(model: &Learned, inputs: &Inputs) -> Array1<f64> {
    model.predict_inputs(inputs).unwrap().values
}

#[test]
fn text_and_gaps_are_learned_from_and_answered() {
    let noise = normal(300, 2, 1);
    let site =
        |row: usize| (!row.is_multiple_of(17)).then_some(["north", "south", "west"][row % 3]);
    let age =
        Array1::from_shape_fn(300, |row| if row % 13 == 1 { f64::NAN } else { noise[[row, 0]] });
    let y = Array1::from_shape_fn(300, |row| {
        noise[[row, 0]] + 5.0 * f64::from(row % 3 == 1) + 0.1 * noise[[row, 1]]
    });
    let inputs =
        Inputs::new(vec![Column::numbers("age", &age), Column::texts("site", (0..300).map(site))])
            .unwrap();
    let data = Dataset::new(inputs, Column::numbers("size", &y)).unwrap();

    let (ages, sites) = (
        [0.0, 0.0, 0.0, 0.0, f64::NAN, f64::NAN],
        [Some("south"), Some("west"), Some("new"), None, Some("south"), Some("new")],
    );
    let new =
        Inputs::new(vec![Column::texts("site", sites), Column::numbers("age", &ages)]).unwrap();
    for learn in each_learner() {
        let saved = serde_json::to_string(&learn(&data, Progress::NONE).unwrap()).unwrap();
        assert_eq!(serde_json::from_str::<Learned>(&saved).unwrap().target().to_string(), "size");
        let found = answers(&serde_json::from_str(&saved).unwrap(), &new);
        assert!(
            found[0] - found[1] > 3.0 && found[4] - found[1] > 3.0 && found[1].abs() < 3.0,
            "{found}"
        );
        assert_eq!(found[2], found[3], "an unknown level is a gap");
        assert!(found[5].is_nan(), "no input is known");
    }
}

#[test]
fn stand_ins_come_from_the_training_rows_alone() {
    let x = Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
    let y = x.column(0).to_owned();
    let first_half =
        Dataset::of_arrays(x.view(), y.view()).unwrap().select(&(0..21).collect::<Vec<_>>());
    assert_eq!(
        LINEAR(&first_half, Progress::NONE).unwrap().encoding().unwrap().stand_ins(),
        Some(&[10.0][..])
    );
}

#[test]
fn hundreds_of_levels_are_kept_and_the_rare_ones_pooled() {
    let level = |row: usize| if row < 3000 { row % 300 } else { row };
    let y =
        Array1::from_shape_fn(3100, |row| if row < 3000 { (level(row) as f64).sin() } else { 7.0 });
    let inputs =
        Inputs::new(vec![Column::texts("shop", (0..3100).map(|row| Some(level(row).to_string())))])
            .unwrap();
    let model =
        LINEAR(&Dataset::new(inputs.clone(), Column::numbers("y", &y)).unwrap(), Progress::NONE)
            .unwrap();
    assert_eq!(model.encoding().unwrap().names().len(), 301);
    assert!(rmse(&answers(&model, &inputs), &y) < 1e-9);
}

#[test]
fn a_weight_is_as_good_as_so_many_copies() {
    let (x, y) = bent(150, 2);
    let counts: Vec<_> = (0..150).map(|row| row * 7 % 4).collect();
    let copies: Vec<_> = (0..150).flat_map(|row| vec![row; counts[row]]).collect();
    let data = Dataset::of_arrays(x.view(), y.view()).unwrap();
    let weighted = data
        .clone()
        .with_weights(counts.iter().map(|&count| 1e-3 * count as f64).collect())
        .unwrap();
    for (index, learn) in LEARNERS.into_iter().enumerate() {
        match learn(&weighted, Progress::NONE) {
            Ok(model) => {
                let expected =
                    answers(&learn(&data.select(&copies), Progress::NONE).unwrap(), data.inputs());
                assert!(
                    index < 3 && rmse(&answers(&model, data.inputs()), &expected) < 1e-6,
                    "learner {index}"
                );
            }
            Err(error) => {
                assert!(index >= 3 && error.to_string().starts_with("weights does not apply to"));
            }
        }
    }
}

#[test]
fn heavy_rows_draw_the_fit_towards_them() {
    let x = normal(400, 1, 3);
    let y = Array1::from_shape_fn(400, |row| x[[row, 0]].abs() + f64::from(row % 2 == 0));
    let data = Dataset::of_arrays(x.view(), y.view())
        .unwrap()
        .with_weights((0..400).map(|row| [9.0, 1.0][row % 2]).collect())
        .unwrap();
    for learn in &LEARNERS[..3] {
        let lift =
            answers(&learn(&data, Progress::NONE).unwrap(), data.inputs()) - x.column(0).abs();
        assert!((lift.mean().unwrap() - 0.9).abs() < 0.06);
    }
}

#[test]
fn copies_of_noise_earn_no_rules_and_no_held_out_credit() {
    for seed in 0..3 {
        let rows: Vec<_> = (0..200).map(|row| row % 40).collect();
        let noise = normal(40, 4, seed).select(Axis(0), &rows);
        let (x, y) = noise.view().split_at(Axis(1), 3);
        let data = Dataset::of_arrays(x, y.column(0)).unwrap();
        assert_eq!(data.copies(), 160);
        for (index, learn) in each_learner().enumerate() {
            let learn = |data: &Dataset| learn(data, Progress::NONE);
            let held_out = CrossValidation::new(5).run(&learn, &data, Progress::NONE).unwrap();
            assert!(held_out.metrics().unwrap().r2.unwrap() < 0.15);
            assert!(![1, 2, 11].contains(&index) || learn(&data).unwrap().wording().len() == 1);
        }
    }
}

#[test]
fn discrete_rows_that_repeat_by_chance_are_no_copies() {
    let coins = normal(600, 4, 4).mapv(|z| f64::from(z > 0.0));
    let (x, luck) = coins.view().split_at(Axis(1), 3);
    for y in [x.sum_axis(Axis(1)), x.sum_axis(Axis(1)) + luck.column(0)] {
        assert_eq!(Dataset::of_arrays(x, y.view()).unwrap().copies(), 0);
    }
    // Columns that all follow from one of 30 kinds repeat far more than shuffled ones would.
    let kinds = normal(30, 5, 5).select(Axis(0), &(0..600).map(|row| row % 30).collect::<Vec<_>>());
    assert_eq!(Dataset::of_arrays(kinds.view(), luck.column(0)).unwrap().copies(), 0);
}

#[test]
fn a_subjects_rows_are_held_out_together_and_count_as_less() {
    let rows: Vec<_> = (0..300).map(|row| row % 30).collect();
    let noise = normal(30, 4, 6).select(Axis(0), &rows) + normal(300, 4, 7) * 0.02;
    let (x, y) = noise.view().split_at(Axis(1), 3);
    let data = Dataset::of_arrays(x.view(), y.column(0)).unwrap();
    let by_subject = data
        .clone()
        .with_subjects(Levels::of_texts(rows.iter().map(|row| Some(row.to_string()))))
        .unwrap();
    for learn in [LEARNERS[1], LEARNERS[2]] {
        let learn = |data: &Dataset| learn(data, Progress::NONE);
        let r2 = |data| {
            CrossValidation::new(5)
                .run(&learn, data, Progress::NONE)
                .unwrap()
                .metrics()
                .unwrap()
                .r2
                .unwrap()
        };
        assert!(r2(&data) > 0.5 && r2(&by_subject) < 0.15);
        assert_eq!(learn(&by_subject).unwrap().wording().len(), 1);
    }
}
