//! What is particular to the scorecard.

use std::collections::{HashMap, HashSet};

use gloaming_models::card::{Card, Cell, Test};
use gloaming_models::ndarray::{Array1, Array2, Axis};
use gloaming_models::*;
use proptest::prelude::*;

use crate::{normal, rmse};

fn ramp(x: f64, from: f64, to: f64) -> f64 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

fn card(x: &Array2<f64>, y: &Array1<f64>) -> Card {
    Scorecard::new().fit(x.view(), y.view()).unwrap().card().clone()
}

#[test]
fn an_exact_line_gets_its_slopes_and_nothing_else() {
    for rows in [5, 40, 3000] {
        let x = normal(rows, 3, 1) * 10.0;
        let y = &x.column(0) * 2.345 - &x.column(2) * 0.001 + 17.25;
        assert_eq!(
            card(&x, &y).to_string(),
            "17.25 base\n+2.345 per x1\n-0.001 per x3\n",
            "{rows} rows"
        );
    }
}

#[test]
fn noise_gets_no_rules() {
    let mut with_rules = 0;
    for (seed, (rows, columns)) in
        (0..).zip([(30, 3), (100, 10), (500, 5), (2000, 20), (60, 50)].repeat(8))
    {
        let (x, y) = (normal(rows, columns, seed), normal(rows, 1, !seed).remove_axis(Axis(1)));
        let classes = Scorecard::new()
            .fit_classes(x.view(), y.mapv(|y| usize::from(y > 0.5)).view())
            .unwrap();
        with_rules += usize::from(!card(&x, &y).rules.is_empty())
            + usize::from(!classes.card().rules.is_empty());
    }
    assert!(with_rules <= 2, "{with_rules} of 80 have rules");
}

#[test]
fn a_known_card_is_found_line_for_line() {
    let truth = |x: ndarray::ArrayView1<f64>| {
        2.0 * x[0] + 4.0 * ramp(x[1], 0.0, 1.0) * ramp(x[2], 0.5, -0.5) - 3.0 * ramp(x[3], 0.5, 1.5)
    };
    for rows in [2000, 40_000] {
        let x = normal(rows, 8, 2);
        let exact = x.map_axis(Axis(1), truth);
        let model = Scorecard::new()
            .fit(x.view(), (&exact + &normal(rows, 1, 3).column(0) * 0.3).view())
            .unwrap();
        let mut sizes: Vec<_> =
            model.card().rules.iter().map(|rule| rule.conditions.len()).collect();
        sizes.sort_unstable();
        assert_eq!((model.card().slopes.len(), sizes), (1, vec![1, 2]), "{}", model.card());
        assert!(
            rmse(&model.predict(x.view()).unwrap().values, &exact) < 3.0 / (rows as f64).sqrt()
        );
    }
}

#[test]
fn an_effect_of_two_inputs_is_found_though_neither_has_one_alone() {
    let x = normal(1000, 6, 4);
    let classes = x.map_axis(Axis(1), |x| usize::from(x[1] * x[4] > 0.0));
    let model = Scorecard::new().fit_classes(x.view(), classes.view()).unwrap();
    let data = Dataset::of_classes(x.view(), classes.view()).unwrap();
    assert!(
        Outcomes::of_model(&model, &data).unwrap().class_metrics().confusion.accuracy() > 0.95,
        "{}",
        model.card()
    );
}

#[test]
fn probabilities_are_those_of_the_truth_even_for_a_rare_class_in_a_large_table() {
    let z = normal(60_000, 3, 5);
    let probability = z.column(0).mapv(|x| 1.0 / (1.0 + (5.0 - 1.5 * x).exp()));
    let uniform = (z.column(1).pow2() + z.column(2).pow2()).mapv(|squares| (-squares / 2.0).exp());
    let classes = Array1::from_shape_fn(60_000, |row| usize::from(uniform[row] < probability[row]));
    let card = Scorecard::new()
        .fit_classes(z.column(0).insert_axis(Axis(1)), classes.view())
        .unwrap()
        .card()
        .clone();
    assert!(
        (card.base[0] + 5.0).abs() < 0.15
            && (card.slopes[0].points - 1.5).abs() < 0.1
            && card.rules.is_empty(),
        "{card}"
    );
}

#[test]
fn a_gap_that_tells_something_earns_a_rule() {
    let z = normal(500, 3, 6);
    let mut x = z.clone();
    x.column_mut(0)
        .indexed_iter_mut()
        .filter(|(row, _)| row % 5 == 0)
        .for_each(|(_, x)| *x = f64::NAN);
    x.column_mut(2).fill(1.0);
    let y = Array1::from_shape_fn(500, |row| {
        z[[row, 1]] + 3.0 * f64::from(row % 5 == 0) + 0.1 * z[[row, 2]]
    });
    assert!(card(&x, &y).to_string().ends_with("if x1 is missing\n"), "{}", card(&x, &y));
}

#[test]
fn answers_stop_at_zero_only_if_the_target_does_and_the_total_does_not() {
    let z = normal(300, 5, 7);
    let y = z.sum_axis(Axis(1)).mapv(|sum| (sum + 2.0).max(0.0));
    let lowest = |settings: Scorecard, y: &Array1<f64>| {
        let model = settings.max_conditions(1).fit(z.view(), y.view()).unwrap();
        (
            model.card().has_floor,
            model.predict(z.view()).unwrap().values.fold(f64::MAX, |low, &y| y.min(low)),
        )
    };
    assert_eq!(lowest(Scorecard::new(), &y), (true, 0.0));
    assert!(matches!(lowest(Scorecard::new().no_floor(), &y), (false, ..0.0)));
    assert!(!lowest(Scorecard::new(), &(&y - 0.01)).0 && !lowest(Scorecard::new(), &(&y + 50.0)).0);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(10))]
    #[test]
    fn a_card_is_short_and_true_of_its_rows(seed in 0..1000u64, max_rules in 1..25usize, max_conditions in 1..4usize) {
        let x = normal(1200, 5, seed);
        let y = x.map_axis(Axis(1), |x| (2.0 * x[0]).sin() + x[1] * x[2] + x[3].abs() * x[0].max(0.0) + 0.1 * x[4]);
        let model = Scorecard::new().max_rules(max_rules).max_conditions(max_conditions).fit(x.view(), y.view()).unwrap();
        let card = model.card();
        prop_assert!(card.slopes.len() + card.rules.len() <= max_rules);

        let (mut meanings, mut ramps, mut texts) = (HashMap::new(), HashSet::new(), HashSet::new());
        for rule in &card.rules {
            prop_assert!(rule.conditions.len() <= max_conditions && texts.insert(card.condition_texts(rule)));
            for condition in &rule.conditions {
                let Test::Ramp { word, from, to } = &condition.test else { unreachable!() };
                prop_assert_eq!(*meanings.entry((condition.input, word)).or_insert((from, to)), (from, to));
                ramps.insert((condition.input, from.min(*to).to_bits(), from.max(*to).to_bits()));
            }
            let degree = |x: ndarray::ArrayView1<f64>| rule.conditions.iter().map(|when| card.degree(when, Cell::Number(x[when.input]))).product::<f64>();
            let degrees = x.map_axis(Axis(1), degree);
            prop_assert!(rule.points * degrees.dot(&(&y - y.mean().unwrap())) > 0.0, "{}", card.rule_text(rule));
            prop_assert_eq!(degrees.iter().filter(|&&degree| degree > 1e-9).count(), rule.rows);
        }
        prop_assert!((0..5).all(|input| ramps.iter().filter(|ramp| ramp.0 == input).count() <= 3));
        let totals = model.points(&x.view().into()).unwrap().sum_axis(Axis(1)) + card.base[0];
        prop_assert!(rmse(&totals, &model.predict(x.view()).unwrap().values) < 1e-12);
    }
}
