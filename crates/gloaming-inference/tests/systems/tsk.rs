//! TSK systems against the textbook weighted average.

use gloaming_inference::ndarray::{Array2, ArrayView1, array};
use gloaming_inference::*;
use proptest::prelude::*;

fn constant(value: f64, inputs: usize) -> Linear {
    Linear { constant: value, slopes: vec![0.0; inputs] }
}

fn gaussian(center: f64, width: f64) -> Membership {
    Membership::gaussian(center, width).unwrap()
}

fn y() -> Vec<Variable> {
    vec![Variable::new("y", 0.0, 10.0)]
}

fn two_rules() -> RuleSystem {
    let x = Variable::new("x", 0.0, 1.0)
        .term("low", gaussian(0.0, 0.2))
        .term("high", gaussian(1.0, 0.2));
    let rules = vec![Rule::tsk([(0, 0)], constant(3.0, 1)), Rule::tsk([(0, 1)], constant(7.0, 1))];
    RuleSystem::new(vec![x], y(), rules).unwrap()
}

/// Three inputs of two terms each, and rules that leave some inputs out.
fn any_system() -> impl Strategy<Value = RuleSystem> {
    let terms = prop::array::uniform2((-2.0..2.0, 0.5..3.0));
    let rule = (prop::array::uniform3(0..3usize), prop::array::uniform4(-3.0..3.0));
    (prop::array::uniform3(terms), prop::collection::vec(rule, 1..12)).prop_map(
        |(inputs, rules)| {
            let input = |[a, b]: [(f64, f64); 2]| {
                Variable::new("x", -3.0, 3.0)
                    .term("a", gaussian(a.0, a.1))
                    .term("b", gaussian(b.0, b.1))
            };
            let rule = |(terms, c): ([usize; 3], [f64; 4])| {
                let when = terms.into_iter().enumerate().filter(|&(_, term)| term < 2);
                Rule::tsk(when, Linear { constant: c[0], slopes: c[1..].to_vec() })
            };
            RuleSystem::new(inputs.map(input).to_vec(), y(), rules.into_iter().map(rule).collect())
                .unwrap()
        },
    )
}

fn textbook(system: &RuleSystem, x: ArrayView1<f64>) -> f64 {
    let (mut sum, mut total) = (0.0, 0.0);
    for rule in system.rules() {
        let degree = |c: &Condition| system.inputs()[c.input].terms[c.term].set.degree(x[c.input]);
        let strength: f64 = rule.when.iter().map(degree).product();
        let linear = rule.then[0].linear().unwrap();
        sum += strength * (linear.constant + (&x * &ArrayView1::from(&linear.slopes)).sum());
        total += strength;
    }
    sum / total
}

proptest! {
    #[test]
    fn batches_equal_the_textbook_and_single_rows(
        system in any_system(),
        rows in prop::collection::vec(prop::array::uniform3(-3.0..3.0), 1..80),
    ) {
        let x = Array2::from(rows);
        let batch = system.predict(x.view()).unwrap();
        prop_assert_eq!((batch.unanswered, batch.extrapolated), (0, 0));
        for (row, value) in x.rows().into_iter().zip(&batch.values) {
            prop_assert!((value - textbook(&system, row)).abs() < 1e-11);
            let alone = system.predict(row.insert_axis(ndarray::Axis(0))).unwrap();
            prop_assert_eq!(alone.values[[0, 0]], *value);
        }
    }

    #[test]
    fn a_saved_system_is_the_same_system(system in any_system()) {
        let saved = serde_json::to_string(&system).unwrap();
        prop_assert_eq!(serde_json::from_str::<RuleSystem>(&saved).unwrap(), system);
    }
}

#[test]
fn far_from_every_rule_the_nearest_answers() {
    let far = two_rules().predict(array![[-10.0], [0.5], [11.0]].view()).unwrap();
    assert_eq!(far.values, array![[3.0], [5.0], [7.0]]);
    assert_eq!(far.extrapolated, 2);
}

#[test]
fn sigmoids_and_bells_answer_where_their_product_underflows() {
    let sigmoid = |slope| Shape::Sigmoid { center: 0.0, slope };
    let bell = |center| Shape::Bell { center, width: 1e-3, slope: 200.0 };
    for (shapes, x) in [([sigmoid(2.0), sigmoid(1.0)], -900.0), ([bell(0.0), bell(5.0)], 6.0)] {
        let [a, b] = shapes.map(|shape| Membership::try_from(shape).unwrap());
        let input = Variable::new("x", 0.0, 1.0).term("a", a).term("b", b);
        let system = RuleSystem::new(vec![input], y(), two_rules().rules().to_vec()).unwrap();
        assert_eq!(system.predict(array![[x]].view()).unwrap().values[[0, 0]], 7.0);
        assert_eq!(system.evaluator().evaluate(&[x]).unwrap(), [Some(7.0)]);
    }
}

#[test]
fn a_nan_input_costs_its_own_row_alone() {
    let batch = two_rules().predict(array![[f64::NAN], [0.5], [f64::INFINITY]].view()).unwrap();
    assert!(batch.values[[0, 0]].is_nan() && batch.values[[2, 0]].is_nan());
    assert_eq!((batch.values[[1, 0]], batch.unanswered, batch.extrapolated), (5.0, 2, 0));
}

#[test]
fn equal_outputs_both_count() {
    let rules = [0.0, 9.0, 9.0].map(|value| Rule::tsk([], constant(value, 1))).to_vec();
    let system = RuleSystem::new(vec![Variable::new("x", 0.0, 1.0)], y(), rules).unwrap();
    assert_eq!(system.predict(array![[0.5]].view()).unwrap().values[[0, 0]], 6.0);
}

#[test]
fn a_rule_that_refers_to_nothing_is_named() {
    let rules = vec![Rule::tsk([], constant(0.0, 1)), Rule::tsk([(0, 2)], constant(0.0, 1))];
    let error = RuleSystem::new(two_rules().inputs().to_vec(), y(), rules).unwrap_err();
    assert_eq!(error.to_string(), "rule 2 refers to term 2 (counting from 0), but there are 2");
}

#[test]
fn indicators_read_as_levels_and_flat_terms_are_left_out() {
    let sex = |level: &str, center| {
        let name = Name { column: "sex".into(), level: Some(level.into()) };
        Variable::new(name, 0.0, 1.0).term("", gaussian(center, 0.5))
    };
    let age = Variable::new("age", 0.0, 1.0).term("any", gaussian(0.5, 9.0));
    let linear = Linear { constant: 1.0, slopes: vec![-2.0, 3.0, 2.5] };
    let rules = vec![Rule::tsk([(0, 0), (1, 0), (2, 0)], linear)];
    let system = RuleSystem::new(vec![age, sex("F", 0.9), sex("M", 0.1)], y(), rules).unwrap();
    assert_eq!(system.to_string(), "if sex is F then y = 4 - 2·age - 0.5·(sex is M)\n");
    assert_eq!(system.rounded_wording()[0].conditions, ["age is any", "sex is F"]);
}
