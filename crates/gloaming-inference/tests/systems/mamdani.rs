use gloaming_inference::ndarray::array;
use gloaming_inference::*;
use proptest::prelude::*;

use crate::{TIPPER, answer, any_rows, any_system, distance, parse, triangle};

pub(crate) fn hedged(set: &Membership, hedges: &[Hedge], x: f64) -> f64 {
    hedges.iter().rev().fold(set.degree(x), |degree, hedge| hedge.apply(degree))
}

fn strength(system: &RuleSystem, rule: &Rule, x: &[f64]) -> f64 {
    rule.weight * crate::nested::degrees(system, &rule.when, x)[1]
}

/// The weighted average or sum of the functions, or the centroid on some points.
fn textbook(system: &RuleSystem, x: &[f64], output: usize, points: &[f64]) -> f64 {
    let operators = system.operators();
    let (mut joined, mut sum, mut total) = (vec![0.0; points.len()], 0.0, 0.0);
    for rule in system.rules() {
        let strength = strength(system, rule, x);
        match rule.then.iter().find(|then| then.output == output).map(|then| &then.consequent) {
            Some(Consequent::Linear(f)) => {
                sum += strength * (f.constant + f.slopes[0] * x[0] + f.slopes[1] * x[1]);
                total += strength;
            }
            Some(Consequent::Set { term, hedges }) => {
                for (joined, &y) in joined.iter_mut().zip(points) {
                    let degree = hedged(&system.outputs()[output].terms[*term].set, hedges, y);
                    let shaped = operators.implication.apply(strength, degree);
                    *joined = operators.aggregation.apply(*joined, shaped);
                }
            }
            _ => {}
        }
    }
    match operators.defuzzifier {
        Defuzzifier::WeightedSum if total > 0.0 => sum,
        Defuzzifier::Centroid => {
            joined.iter().zip(points).map(|(m, y)| m * y).sum::<f64>() / joined.iter().sum::<f64>()
        }
        _ => sum / total,
    }
}

proptest! {
    #[test]
    fn answers_equal_the_textbook_in_both_modes(system in any_system(Hedge::ALL), x in any_rows(3)) {
        let defuzzifier = system.operators().defuzzifier;
        prop_assume!(defuzzifier.is_weighted() || defuzzifier == Defuzzifier::Centroid);
        let fine: Vec<_> = (0..20_000).map(|cell| (f64::from(cell) + 0.5) / 2000.0).collect();
        let coarse: Vec<_> = (0..=100).map(|step| f64::from(step) / 10.0).collect();
        let [exact, matlab] =
            [Mode::Exact, Mode::Matlab].map(|mode| system.predict_in(mode, x.view()).unwrap().values);
        for ((row, output), value) in exact.indexed_iter() {
            let x = x.row(row).to_vec();
            // Clipped very low, a set has edges too steep for the fine grid.
            prop_assert!(distance([value], [&textbook(&system, &x, output, &fine)]) < 5e-4);
            let expected = Some(textbook(&system, &x, output, &coarse)).filter(|y| !y.is_nan());
            prop_assert!((matlab[[row, output]] - expected.unwrap_or(5.0)).abs() < 1e-11);
        }
    }

    #[test]
    fn batches_equal_single_rows(system in any_system(Hedge::ALL), x in any_rows(80)) {
        let (batch, mut single) = (system.predict(x.view()).unwrap().values, system.evaluator());
        for (x, values) in x.rows().into_iter().zip(batch.rows()) {
            let alone = single.evaluate(x.as_slice().unwrap()).unwrap();
            let alone: Vec<_> = alone.iter().map(|y| y.unwrap_or(f64::NAN)).collect();
            prop_assert!(distance(values, &alone) < 1e-5, "{values} {alone:?}");
        }
    }

    #[test]
    fn a_saved_system_is_the_same_system(system in any_system(Hedge::ALL)) {
        let saved = serde_json::to_string(&system).unwrap();
        prop_assert_eq!(serde_json::from_str::<RuleSystem>(&saved).unwrap(), system);
    }
}

#[test]
fn the_tipper_gives_the_values_that_mathworks_documents() {
    let x = array![[2.0, 1.0], [4.0, 5.0], [7.0, 8.0]];
    let tips = parse(TIPPER).unwrap().predict_in(Mode::Matlab, x.view()).unwrap().values;
    assert!(distance(&tips, &[7.0169, 14.4585, 20.3414]) < 5e-5, "{tips}");
}

/// From MathWorks' page on defuzzification methods, which has a plateau from -8 to -2.
#[test]
fn only_matlab_s_maxima_go_by_magnitude() {
    let y = Variable::new("y", -10.0, 10.0)
        .term("wide", Membership::trapezoid(-10.0, -8.0, -2.0, 2.0).unwrap());
    let x = vec![Variable::new("x", 0.0, 1.0)];
    let system = RuleSystem::parse(x, vec![y], "always y is wide").unwrap();
    for (defuzzifier, expected) in [
        (Defuzzifier::SmallestOfMaxima, [-8.0, -2.0]),
        (Defuzzifier::MeanOfMaxima, [-5.0, -5.0]),
        (Defuzzifier::LargestOfMaxima, [-2.0, -8.0]),
    ] {
        let system =
            system.clone().using(Operators::MAMDANI.with_defuzzifier(defuzzifier)).unwrap();
        let found = [Mode::Exact, Mode::Matlab]
            .map(|mode| system.evaluator_in(mode).unwrap().evaluate(&[0.0]).unwrap()[0].unwrap());
        assert!(distance(&found, &expected) < 1e-12, "{found:?}");
    }
}

#[test]
fn a_silent_rule_does_not_overwrite_one_that_shares_its_term() {
    let rules = "if food is rancid then tip is cheap\nif food is delicious then tip is cheap";
    let lom = Operators::MAMDANI.with_defuzzifier(Defuzzifier::LargestOfMaxima);
    let system = parse(rules).unwrap().using(lom).unwrap();
    assert!((answer(&system, &[0.0, 1.4]).unwrap() - 6.0).abs() < 1e-12);
}

#[test]
fn where_no_rule_fires_there_is_no_answer_but_matlab_s() {
    let system = parse("if food is rancid then tip is cheap").unwrap();
    let x = array![[0.0, 0.5], [0.0, 5.0], [f64::NAN, 0.5]];
    let [exact, matlab] =
        [Mode::Exact, Mode::Matlab].map(|m| system.predict_in(m, x.view()).unwrap());
    assert!(distance(&exact.values, &[5.0, f64::NAN, f64::NAN]) < 1e-12);
    assert!(distance(&matlab.values, &[5.0, 15.0, f64::NAN]) < 0.01);
    assert_eq!((exact.unanswered, matlab.unanswered), (2, 1));

    let mut single = system.evaluator();
    assert!(single.evaluate(&[0.0, 0.5]).unwrap()[0].is_some());
    assert_eq!(single.evaluate(&[0.0, 5.0]).unwrap(), [None]);
    assert!(single.evaluate(&[0.0, f64::NAN]).unwrap_err().to_string().contains("column 1"));
}

#[test]
fn units_change_nothing_but_the_units() {
    let answers = |scale: f64, offset: f64| {
        let at = |x: f64| offset + scale * x;
        let variable = |name| {
            Variable::new(name, at(0.0), at(10.0))
                .term("low", triangle(at(0.0), at(1.0), at(8.0)))
                .term("high", Membership::gaussian(at(9.0), 2.0 * scale).unwrap())
        };
        let rules = "if x is low then y is high\nif x is high then y is low";
        let system = RuleSystem::parse(vec![variable("x")], vec![variable("y")], rules).unwrap();
        [2.0, 5.0, 7.5].map(|x| (answer(&system, &[at(x)]).unwrap() - offset) / scale)
    };
    for (scale, offset) in [(1e-6, 0.0), (1e-150, 0.0), (1e150, 0.0), (1.0, 1e9)] {
        assert!(distance(&answers(scale, offset), &answers(1.0, 0.0)) < 1e-6, "{scale} {offset}");
    }
}

#[test]
fn a_weighted_average_of_terms_weighs_their_centroids() {
    let average = Operators::MAMDANI.with_defuzzifier(Defuzzifier::WeightedAverage);
    let rules = "always tip is cheap with 0.25\nalways tip is generous with 0.75";
    let system = parse(rules).unwrap().using(average).unwrap();
    assert!((answer(&system, &[0.0, 0.0]).unwrap() - 20.0).abs() < 1e-12);
}

fn shares(system: &RuleSystem, x: &[f64]) -> Vec<(usize, f64)> {
    let mut single = system.evaluator();
    single.evaluate(x).unwrap();
    single
        .explain(0)
        .iter()
        .map(|reason| (reason.rule, (reason.share * 1e9).round() / 1e9))
        .collect()
}

#[test]
fn an_explanation_credits_what_the_answer_rests_on() {
    let rules = "if food is delicious then tip is generous\nalways tip is average with 0.25
                 if food is rancid then tip is cheap\nalways tip is cheap with 0.5";
    let system = parse(rules).unwrap();
    let under = |operators| shares(&system.clone().using(operators).unwrap(), &[0.0, 1.5]);
    // A triangle clipped at w keeps 1 - (1 - w)² of its area: 15/16 and 7/16. The last rule is hidden.
    assert_eq!(under(Operators::MAMDANI), [(2, 0.681_818_182), (1, 0.318_181_818)]);
    assert_eq!(under(Operators::MAMDANI.with_defuzzifier(Defuzzifier::MeanOfMaxima)), [(2, 1.0)]);
    let by_strength = [(2, 0.5), (3, 0.333_333_333), (1, 0.166_666_667)];
    assert_eq!(under(Operators::TSK), by_strength);
    assert_eq!(under(Operators::TSK.with_defuzzifier(Defuzzifier::Centroid)), by_strength);

    let points = parse("always tip = 3\nalways tip = 0\nalways tip = -2 with 0.5").unwrap();
    let points = points.using(Operators::TSK.with_defuzzifier(Defuzzifier::WeightedSum)).unwrap();
    assert_eq!(shares(&points, &[0.0, 0.0]), [(0, 0.75), (2, 0.25)]);
}

#[test]
fn a_term_without_area_or_outside_the_range_gets_no_credit() {
    let system = |off| {
        let x = Variable::new("x", 0.0, 10.0).term("low", triangle(0.0, 0.0, 10.0));
        let y =
            Variable::new("y", 0.0, 100.0).term("off", off).term("on", triangle(60.0, 80.0, 100.0));
        RuleSystem::parse(
            vec![x],
            vec![y],
            "if x is low then y is off\nif x is not low then y is on",
        )
        .unwrap()
    };
    let singleton = system(triangle(0.0, 0.0, 0.0));
    assert_eq!(shares(&singleton, &[0.001]), [(1, 1.0)]);
    assert_eq!(shares(&singleton, &[0.0]), [(0, 1.0)]);
    assert_eq!(shares(&system(triangle(120.0, 150.0, 180.0)), &[1.0]), [(1, 1.0)]);
}

proptest! {
    #[test]
    fn the_output_set_has_the_answer_as_its_centroid(system in any_system(&[Hedge::Not]), x in any_rows(2)) {
        prop_assume!(!system.is_tsk());
        let operators = system.operators().with_defuzzifier(Defuzzifier::Centroid);
        let mut single = system.using(operators).unwrap().evaluator();
        let Some(answer) = single.evaluate(&x.row(0).to_vec()).unwrap()[0] else { return Ok(()) };
        let (mut area, mut moment) = (0.0, 0.0);
        for &[(a, p), (b, q)] in single.output_set(0).array_windows() {
            area += (b - a) * (p.upper + q.upper) / 2.0;
            moment += (b - a) * (p.upper * (2.0 * a + b) + q.upper * (a + 2.0 * b)) / 6.0;
        }
        prop_assert!((moment / area - answer).abs() < 0.01);
        let shares: f64 = single.explain(0).iter().map(|reason| reason.share).sum();
        prop_assert!((shares - 1.0).abs() < 1e-12);
    }
}
