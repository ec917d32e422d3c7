//! The formulas that run across rows, against the piece-by-piece evaluation that they stand in for.

use gloaming_inference::sets::Universe;
use gloaming_inference::sets::internal::Reduction;
use gloaming_inference::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::type_2::uncertain;
use crate::{any_rows, any_system, distance, triangle};

/// Corners on whole numbers, so that sets touch, tie and leave empty stretches.
fn straight_set() -> impl Strategy<Value = Membership> {
    (-1..9, 0..3, 0..2, 1..3).prop_map(|(a, up, top, down): (i32, i32, i32, i32)| {
        let corners = [a, a + up, a + up + top, a + up + top + down].map(f64::from);
        Shape::Trapezoid { corners }.try_into().unwrap()
    })
}

/// Each of four output terms is concluded as strongly as the input in its place says.
fn system(sets: &[Membership; 4], defuzzifier: Defuzzifier) -> RuleSystem {
    let input = Variable::new("x", 0.0, 1.0).term("high", triangle(0.0, 1.0, 1.0));
    let output = sets.iter().fold(Variable::new("y", 0.0, 10.0), |y, set| y.term("", set.clone()));
    let rules = (0..4).map(|term| Rule::mamdani([(term, 0)], term)).collect();
    let operators = Operators::MAMDANI.with_defuzzifier(defuzzifier);
    RuleSystem::with_operators(vec![input; 4], vec![output], rules, operators).unwrap()
}

fn universe(sets: &[Membership; 4], scale: f64) -> Universe {
    let sets = sets.iter().map(|set| set.clone().scaled(scale).unwrap().into()).collect();
    Universe::new([0.0, 10.0], sets, Implication::Minimum, Aggregation::Maximum).unwrap()
}

fn strengths() -> impl Strategy<Value = Vec<[f64; 4]>> {
    let strength =
        prop_oneof![4 => Just(0.0), 2 => Just(1.0), 2 => Just(0.5), 1 => Just(1e-9), 4 => 0.0..1.0];
    prop::collection::vec(prop::array::uniform4(strength), 20)
}

proptest! {
    #[test]
    fn every_defuzzifier_agrees(
        sets in prop::array::uniform4(straight_set()),
        rows in strengths(),
        method in select(&[
            Defuzzifier::Bisector, Defuzzifier::MeanOfFirstMaxima, Defuzzifier::MeanOfMaxima, Defuzzifier::SmallestOfMaxima, Defuzzifier::LargestOfMaxima,
        ]),
    ) {
        let batch = system(&sets, method).predict(ndarray::Array2::from(rows.clone()).view()).unwrap().values;
        let universe = universe(&sets, 1.0);
        for (row, found) in rows.iter().zip(batch) {
            let mut union = universe.union(4);
            union.set(row.iter().copied().enumerate());
            let expected = union.defuzzify(method).unwrap_or(f64::NAN);
            prop_assert!(distance([&found], [&expected]) < 1e-5, "{row:?}: {found} {expected}");
        }
    }

    #[test]
    fn type_2_centroids_agree(
        sets in prop::array::uniform4(straight_set()),
        rows in strengths(),
        scale in 0.05..1.0,
        reducer in select(&[TypeReducer::KarnikMendel, TypeReducer::NieTan]),
    ) {
        let system = uncertain(&system(&sets, Defuzzifier::Centroid), scale, reducer);
        let batch = system.predict(ndarray::Array2::from(rows.clone()).view()).unwrap().values;
        let (least, most) = (universe(&sets, scale), universe(&sets, 1.0));
        for (row, found) in rows.iter().zip(batch) {
            let (mut lower, mut upper) = (least.union(4), most.union(4));
            lower.set(row.iter().map(|strength| strength * scale).enumerate());
            upper.set(row.iter().copied().enumerate());
            let expected = reducer.centroid(&mut lower, &mut upper, &mut Reduction::with_capacity(0));
            let expected = expected.map_or(f64::NAN, Interval::middle);
            prop_assert!(distance([&found], [&expected]) < 1e-7, "{row:?}: {found} {expected}");
        }
    }

    #[test]
    fn type_2_averages_agree(
        system in any_system(Hedge::ALL).prop_filter("", RuleSystem::is_tsk),
        x in any_rows(30),
        reducer in select(&[TypeReducer::KarnikMendel, TypeReducer::Eiasc, TypeReducer::NieTan]),
    ) {
        let operators = system.operators().with_defuzzifier(Defuzzifier::WeightedAverage);
        let system = uncertain(&system.using(operators).unwrap(), 0.4, reducer);
        let (batch, mut single) = (system.predict(x.view()).unwrap().values, system.evaluator());
        for (x, found) in x.rows().into_iter().zip(batch.rows()) {
            let alone = single.evaluate(&x.to_vec()).unwrap().iter().map(|y| y.unwrap_or(f64::NAN));
            prop_assert!(distance(found, &alone.collect::<Vec<_>>()) < 1e-6);
        }
    }
}

#[test]
fn singletons_are_averaged_by_their_strongest_rules() {
    let sets = [0.0, 2.0, 5.0, 10.0].map(|at| Shape::Singleton { at }.try_into().unwrap());
    let found =
        system(&sets, Defuzzifier::Centroid).evaluator().evaluate(&[0.5, 0.25, 0.0, 0.25]).unwrap()
            [0];
    assert_eq!(found, Some(3.0));
}
