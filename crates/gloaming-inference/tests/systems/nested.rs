//! Conditions in brackets, against a plain recursive evaluator.

use gloaming_inference::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::mamdani::hedged;
use crate::type_2::uncertain;
use crate::{answer, any_rows, any_system, distance, parse};

/// The lower and the upper degree.
pub(crate) fn degrees(system: &RuleSystem, when: &Antecedent, x: &[f64]) -> [f64; 2] {
    let Operators { and, or, .. } = system.operators();
    let parts = || when.parts().iter().map(|part| degrees(system, part, x));
    match when {
        Antecedent::Is(condition) => {
            let term = &system.inputs()[condition.input].terms[condition.term];
            let sets = [term.lower.as_ref().unwrap_or(&term.set), &term.set];
            let [a, b] = sets.map(|set| hedged(set, &condition.hedges, x[condition.input]));
            [a.min(b), a.max(b)]
        }
        Antecedent::Not(inner) => {
            let [lower, upper] = degrees(system, inner, x);
            [1.0 - upper, 1.0 - lower]
        }
        Antecedent::Or(_) => parts().fold([0.0; 2], |a, b| [0, 1].map(|i| or.apply(a[i], b[i]))),
        _ => parts().fold([1.0; 2], |a, b| [0, 1].map(|i| and.apply(a[i], b[i]))),
    }
}

fn any_antecedent(hedges: &'static [Hedge]) -> impl Strategy<Value = Antecedent> {
    let condition = (0..2usize, 0..3usize, prop::option::weighted(0.2, select(hedges)));
    let condition = condition.prop_map(|(input, term, hedge)| {
        hedge.into_iter().fold(Condition::new(input, term), Condition::hedged).into()
    });
    condition.prop_recursive(4, 12, 3, |part| {
        let parts = prop::collection::vec(part.clone(), 1..4);
        prop_oneof![
            parts.clone().prop_map(Antecedent::And),
            parts.prop_map(Antecedent::Or),
            part.prop_map(|inner| Antecedent::Not(Box::new(inner))),
        ]
    })
}

/// Any system, with its rules' conditions replaced by trees.
pub(crate) fn nested_system(hedges: &'static [Hedge]) -> impl Strategy<Value = RuleSystem> {
    let trees = prop::collection::vec(any_antecedent(hedges), 8);
    (any_system(&[Hedge::Not]), trees).prop_map(|(system, trees)| {
        let rules = system.rules().iter().zip(trees);
        let rules =
            rules.map(|(rule, when)| Rule::new(when, rule.then.clone()).weighted(rule.weight));
        let (inputs, outputs) = (system.inputs().to_vec(), system.outputs().to_vec());
        RuleSystem::with_operators(inputs, outputs, rules.collect(), system.operators()).unwrap()
    })
}

proptest! {
    #[test]
    fn nested_rules_equal_a_recursive_evaluator(system in nested_system(Hedge::ALL), x in any_rows(70)) {
        // Each rule adds its strength to an output of its own, so that a batch shows them all.
        let one = Linear { constant: 1.0, slopes: vec![0.0; 2] };
        let rules = system.rules().iter().enumerate().map(|(output, rule)| {
            Rule::new(rule.when.clone(), vec![Conclusion::function(output, one.clone())]).weighted(rule.weight)
        });
        let outputs = vec![Variable::new("strength", 0.0, 1.0).with_default(0.0); system.rules().len()];
        let operators = system.operators().with_defuzzifier(Defuzzifier::WeightedSum);
        let sums = RuleSystem::with_operators(system.inputs().to_vec(), outputs, rules.collect(), operators).unwrap();
        let (batch, mut single) = (sums.predict(x.view()).unwrap().values, sums.evaluator());
        for (x, batch) in x.rows().into_iter().zip(batch.rows()) {
            let x = x.to_vec();
            let expected = system.rules().iter().map(|rule| rule.weight * degrees(&system, &rule.when, &x)[1]);
            let expected: Vec<_> = expected.collect();
            let alone: Vec<_> = single.evaluate(&x).unwrap().iter().flatten().copied().collect();
            prop_assert!(distance(&alone, &expected) < 1e-12);
            prop_assert!(distance(batch, &expected) < 1e-7);
        }
    }

    #[test]
    fn not_swaps_the_bounds_of_type_2_conditions(system in nested_system(&[Hedge::Not]), x in any_rows(2)) {
        let defuzzifier = if system.is_tsk() { Defuzzifier::WeightedAverage } else { Defuzzifier::Centroid };
        let operators = system.operators().with_defuzzifier(defuzzifier);
        let system = uncertain(&system.using(operators).unwrap(), 0.6, TypeReducer::KarnikMendel);
        let (x, mut single) = (x.row(0).to_vec(), system.evaluator());
        single.evaluate(&x).unwrap();
        for (rule, found) in system.rules().iter().zip(single.strengths()) {
            let expected = degrees(&system, &rule.when, &x).map(|degree| degree * rule.weight);
            prop_assert!(distance(&[found.lower, found.upper], &expected) < 1e-12);
        }
    }

    #[test]
    fn nested_rules_survive_printing_and_saving(system in nested_system(Hedge::ALL), x in any_rows(9)) {
        let text: Vec<_> = system.full_wording().iter().map(Wording::to_string).collect();
        let read = RuleSystem::parse(system.inputs().to_vec(), system.outputs().to_vec(), &text.join("\n"));
        let read = read.unwrap().using(system.operators()).unwrap();
        for row in x.rows() {
            for (rule, again) in system.rules().iter().zip(read.rules()) {
                let [a, b] = [rule, again].map(|rule| degrees(&system, &rule.when, &row.to_vec()));
                prop_assert!(distance(&a, &b) < 1e-12);
            }
        }
        let saved = serde_json::to_string(&system).unwrap();
        prop_assert_eq!(serde_json::from_str::<RuleSystem>(&saved).unwrap(), system);
    }
}

#[test]
fn and_binds_before_or() {
    let plain = "if service is poor or service is good and not food is rancid then tip is cheap";
    let bracketed =
        "if service is poor or (service is good and (food is not rancid)) then tip is cheap";
    assert_eq!(parse(plain).unwrap(), parse(bracketed).unwrap());
    assert_eq!(
        parse(plain).unwrap().to_string(),
        "if service is poor or (service is good and food is not rancid) then tip is cheap\n"
    );
}

#[test]
fn a_nested_rule_answers_far_from_every_gaussian() {
    let rules = "if service is poor and (service is good or service is poor) then tip = 1
                 if service is excellent and not (service is good or service is poor) then tip = 2";
    let system = parse(rules).unwrap();
    assert_eq!([-200.0, 200.0].map(|x| answer(&system, &[x, 0.0])), [Some(2.0); 2]);
}

#[test]
fn nesting_has_a_limit() {
    let rule = |depth: usize| {
        let open = "not (food is rancid and ".repeat(depth);
        format!("if {open}food is rancid{} then tip is cheap", ")".repeat(depth))
    };
    let deep = parse(&rule(MAX_NESTING / 2 - 1)).unwrap();
    assert_eq!(
        serde_json::from_str::<RuleSystem>(&serde_json::to_string(&deep).unwrap()).unwrap(),
        deep
    );
    assert!(parse(&rule(100_000)).unwrap_err().to_string().contains("nest at most 32 deep"));
}
