//! The shipped controllers, and random ones, as C and in fuzzylite.

use std::path::Path;

use gloaming::inference::{
    Aggregation, Antecedent, Conclusion, Condition, Defuzzifier, Hedge, Implication, Linear,
    Operators, Rule, RuleSystem, Shape, TConorm, TNorm, Variable,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use xtask::fis::compiled::Compiled;
use xtask::fis::{check, distance_of_c, random_rows};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/controllers");

#[test]
fn the_shipped_controllers_agree_with_their_c_and_with_fuzzylite() {
    check(Path::new(FOLDER)).unwrap();
}

#[test]
fn forty_nine_rules_fit_a_small_microcontroller() {
    let system =
        RuleSystem::from_fll(&std::fs::read_to_string(format!("{FOLDER}/balance.fll")).unwrap())
            .unwrap()
            .0;
    assert_eq!(system.rules().len(), 49);
    let Some(size) = Compiled::new(&system, "size").unwrap().footprint().unwrap() else {
        return eprintln!("arm-none-eabi-gcc is not installed, so this was skipped");
    };
    println!("{} bytes of flash, {} of RAM", size.flash, size.ram);
    assert!(size.flash < 8 << 10 && size.ram < 1 << 10);
}

fn variable(name: &str, is_curved: bool, draws: &mut ChaCha8Rng) -> Variable {
    (0..3).fold(Variable::new(name, 0.0, 10.0), |variable, term| {
        let center = f64::from(term) * 3.5 + draws.random_range(0.5..2.5);
        let [u, v] = [(); 2].map(|()| draws.random_range(1.0..4.0));
        let shape = match (draws.random_range(0..3), is_curved) {
            (0, true) => Shape::Gaussian { center, width: u / 2.0 },
            (1, true) => {
                Shape::Pi { corners: [center - u, center, center + 0.5, center + 0.5 + v] }
            }
            (0, false) => {
                Shape::Trapezoid { corners: [center - u, center - u, center, center + v] }
            }
            _ => Shape::Triangle { corners: [center - u, center, center + v] },
        };
        variable.term(format!("t{term}"), shape.try_into().unwrap())
    })
}

fn system(defuzzifier: Defuzzifier, is_curved: bool, draws: &mut ChaCha8Rng) -> RuleSystem {
    let pairs = [
        (TNorm::Minimum, TConorm::Maximum),
        (TNorm::Product, TConorm::ProbabilisticOr),
        (TNorm::Einstein, TConorm::Einstein),
        (TNorm::Hamacher, TConorm::Hamacher),
        (TNorm::Nilpotent, TConorm::Nilpotent),
    ];
    let &(and, or) = pairs[..if is_curved { 2 } else { 5 }].choose(draws).unwrap();
    let aggregations = [Aggregation::Maximum, Aggregation::Sum, Aggregation::ProbabilisticOr];
    // Where curves are added, the tail of one can decide the peak of another by less than a float sees.
    let seeks_maxima = !(defuzzifier.is_weighted()
        || matches!(defuzzifier, Defuzzifier::Centroid | Defuzzifier::Bisector));
    let aggregations = &aggregations[..if is_curved && seeks_maxima { 1 } else { 3 }];
    let operators = (Operators::MAMDANI.with_and(and).with_or(or).with_defuzzifier(defuzzifier))
        .with_implication(*[Implication::Minimum, Implication::Product].choose(draws).unwrap())
        .with_aggregation(*aggregations.choose(draws).unwrap());
    let rules = (0..6).map(|_| {
        let mut condition = |input| {
            let plain = Condition::new(input, draws.random_range(0..3));
            Antecedent::from(if draws.random_bool(0.2) {
                plain.hedged(*Hedge::ALL.choose(draws).unwrap())
            } else {
                plain
            })
        };
        let when = Antecedent::all([condition(0), Antecedent::any([condition(1), condition(1)])]);
        let then = if defuzzifier.is_weighted() {
            let [constant, p, q] = [(); 3].map(|()| draws.random_range(-1.0..1.0));
            Conclusion::function(0, Linear { constant, slopes: vec![p, q] })
        } else {
            Conclusion::term(0, draws.random_range(0..3))
        };
        Rule::new(when, vec![then]).weighted(draws.random_range(0.5..1.0))
    });
    let rules = rules.collect();
    let [a, b, y] = ["a", "b", "y"].map(|name| variable(name, is_curved, draws));
    RuleSystem::with_operators(vec![a, b], vec![y], rules, operators).unwrap()
}

#[test]
fn random_systems_agree_with_their_c() {
    let defuzzifiers = [
        Defuzzifier::Centroid,
        Defuzzifier::Bisector,
        Defuzzifier::MeanOfMaxima,
        Defuzzifier::MeanOfFirstMaxima,
        Defuzzifier::SmallestOfMaxima,
        Defuzzifier::LargestOfMaxima,
        Defuzzifier::WeightedAverage,
        Defuzzifier::WeightedSum,
    ];
    let mut draws = ChaCha8Rng::seed_from_u64(1);
    let mut failures = Vec::new();
    for (case, &defuzzifier) in defuzzifiers.iter().cycle().take(48).enumerate() {
        let system = system(defuzzifier, case / defuzzifiers.len() % 2 == 1, &mut draws);
        let x = random_rows(&system);
        let x = x.view().split_at(gloaming::ndarray::Axis(0), 200).0;
        match distance_of_c(&system, &format!("random_{case}"), x) {
            Ok((distance, tolerance)) if distance <= tolerance => {}
            other => failures.push(format!(
                "{case}, {:?}: {:?}",
                system.operators(),
                other.map_err(|error| error.to_string())
            )),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
