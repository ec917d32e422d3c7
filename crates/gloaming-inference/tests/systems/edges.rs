//! Defaults, clamping, outputs with operators of their own, and what an evaluator shows.

use gloaming_inference::ndarray::array;
use gloaming_inference::*;

use crate::{answer, distance, parse, tipping};

#[test]
fn a_default_answers_where_no_rule_fires_and_is_counted() {
    let (inputs, mut outputs) = tipping();
    outputs[0].default = Some(12.0);
    let system = RuleSystem::parse(inputs, outputs, "if food is rancid then tip is cheap").unwrap();
    let x = array![[0.0, 0.5], [0.0, 5.0], [f64::NAN, 5.0]];
    let found = system.predict(x.view()).unwrap();
    assert!(distance(&found.values, &[5.0, 12.0, f64::NAN]) < 1e-12);
    assert_eq!((found.defaulted, found.unanswered), (1, 1));
    let mut single = system.evaluator();
    assert_eq!(single.evaluate(&[0.0, 5.0]).unwrap(), [Some(12.0)]);
    assert!(single.is_default(0) && single.explain(0).is_empty());

    let plain = parse("if food is rancid then tip is cheap").unwrap();
    assert_eq!(plain.predict_in(Mode::Matlab, x.view()).unwrap().defaulted, 1);
}

#[test]
fn clamping_holds_inputs_and_answers_within_their_ranges() {
    let x = Variable::new("x", 0.0, 10.0).clamped();
    let outputs = vec![Variable::new("free", 0.0, 5.0), Variable::new("held", 0.0, 5.0).clamped()];
    let system = RuleSystem::parse(vec![x], outputs, "always free = x and held = x").unwrap();
    let found = system.predict(array![[-40.0], [3.0], [40.0]].view()).unwrap();
    assert_eq!(found.values, array![[0.0, 0.0], [3.0, 3.0], [10.0, 5.0]]);
    assert_eq!(found.extrapolated, 0);
    assert_eq!(system.evaluator().evaluate(&[40.0]).unwrap(), [Some(10.0), Some(5.0)]);
}

#[test]
fn each_output_may_have_its_own_defuzzifier() {
    let (inputs, mut outputs) = tipping();
    let largest = Operators::MAMDANI.with_defuzzifier(Defuzzifier::LargestOfMaxima);
    outputs.push(outputs[0].clone().renamed("most").defuzzified_as(largest));
    let system =
        RuleSystem::parse(inputs, outputs, "always tip is cheap and most is cheap with 0.5")
            .unwrap();
    let found = system.predict(array![[0.0, 0.0]].view()).unwrap().values;
    assert!(distance(&found, &[5.0, 7.5]) < 1e-12);
}

#[test]
fn an_evaluator_outlives_the_system_it_came_from_and_shows_its_work() {
    struct Controller {
        system: RuleSystem,
        evaluator: Evaluator,
    }
    let system = parse("if food is rancid then tip is cheap with 0.5").unwrap();
    let Controller { system, mut evaluator } = Controller { evaluator: system.evaluator(), system };
    let expected = answer(&system, &[0.0, 2.0]);
    drop(system);
    assert_eq!(evaluator.evaluate(&[0.0, 2.0]).unwrap(), [expected]);
    assert_eq!(evaluator.degrees(1), [0.5.into(), 0.0.into()]);
    assert_eq!(evaluator.strengths(), [0.25.into()]);
    let top = evaluator.output_set(0).into_iter().filter(|(_, degree)| degree.upper > 0.249);
    let top: Vec<_> = top.map(|(y, _)| y).collect();
    assert!(distance([&top[0], &top[top.len() - 1]], &[1.25, 8.75]) < 1e-12);
}
