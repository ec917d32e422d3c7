use gloaming_inference::*;
use proptest::prelude::*;

use crate::nested::nested_system;
use crate::{TIPPER, any_rows, parse, triangle};

fn worded(system: &RuleSystem) -> Vec<String> {
    system.findings().iter().map(|finding| finding.worded(system)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn every_finding_is_real(system in nested_system(&[Hedge::Not]), x in any_rows(40)) {
        let mut single = system.evaluator();
        for finding in system.findings() {
            match finding {
                Finding::NeverFires { rule } => for x in x.rows() {
                    single.evaluate(&x.to_vec()).unwrap();
                    prop_assert_eq!(single.strengths()[rule].upper, 0.0);
                },
                Finding::Jump { output, at, from, to, .. } => {
                    prop_assert_eq!(single.evaluate(&at).unwrap()[output], Some(to));
                    prop_assert!((to - from).abs() > 0.2);
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_sound_design_has_no_findings() {
    assert_eq!(worded(&parse(TIPPER).unwrap()), [""; 0]);
}

#[test]
fn rules_that_contradict_repeat_or_never_fire_are_found() {
    let rules = "if service is poor and food is rancid then tip is cheap
                 if food is rancid and service is poor then tip is generous
                 if food is rancid and service is poor then tip is cheap
                 if food is rancid and (food is delicious or not (food is not delicious or service is good)) then tip is cheap";
    assert_eq!(
        worded(&parse(rules).unwrap()),
        [
            "rules 1 and 2 contradict each other: they have the same conditions, and differ on `tip`",
            "rule 3 repeats rule 1",
            "rule 4 never fires within the inputs' ranges",
            "the term `excellent` of `service` is unused",
            "the term `average` of `tip` is unused",
        ]
    );
}

#[test]
fn a_term_without_area_makes_a_jump_and_one_outside_the_range_adds_nothing() {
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
    assert_eq!(
        worded(&system(triangle(0.0, 0.0, 0.0))),
        ["`y` jumps from 0 to 80 as `x` passes 0"]
    );
    assert_eq!(system(triangle(120.0, 150.0, 180.0)).findings(), [Finding::NoEffect { rule: 0 }]);
}

#[test]
fn the_active_range_leaves_out_a_long_shoulder() {
    let slope = |end| {
        Variable::new("slope", 0.0, end)
            .term("steep", Membership::trapezoid(10.0, 30.0, end, end).unwrap())
    };
    assert_eq!(
        [slope(10_000.0).active_range(), slope(60.0).active_range()],
        [[0.0, 33.0], [0.0, 60.0]]
    );
}
