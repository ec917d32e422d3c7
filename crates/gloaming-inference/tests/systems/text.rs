use gloaming_inference::*;
use proptest::prelude::*;

use crate::{TIPPER, answer, any_system, damaged, parse, triangle};

const PIECES: &[&str] = &[
    "",
    " ",
    "\n",
    "#",
    "(",
    ")",
    "=",
    "*",
    "-",
    "·",
    "é",
    "\u{feff}",
    "\0",
    "1e999",
    ".",
    "e",
    " not ",
    " and ",
    " or ",
    " with ",
    " then ",
    " = 2 * food ",
    "always ",
];

proptest! {
    #[test]
    fn printed_rules_read_back_the_same(system in any_system(Hedge::ALL)) {
        let text: Vec<_> = system.full_wording().iter().map(Wording::to_string).collect();
        let read = RuleSystem::parse(system.inputs().to_vec(), system.outputs().to_vec(), &text.join("\n"));
        let read = read.unwrap();
        prop_assert_eq!(read.rules(), system.rules());
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5000))]

    #[test]
    fn damaged_rules_give_a_system_or_a_place(text in damaged(TIPPER.into(), PIECES)) {
        match parse(&text) {
            Ok(system) => prop_assert!(answer(&system, &[3.0, 8.0]).is_none_or(f64::is_finite)),
            Err(error) => prop_assert!(error.to_string().starts_with("line "), "{error}"),
        }
    }
}

#[test]
fn an_error_points_at_the_word_and_suggests_a_name() {
    let error = parse("# tips\nif service is very exellent then tip is cheap").unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 2, column 20: expected a term of `service`, but found `exellent`; did you mean `excellent`?
    if service is very exellent then tip is cheap
                       ^^^^^^^^"
    );
    for (rule, reason) in [
        ("if Service is poor then tip is cheap", "did you mean `service`?"),
        ("if wine is poor then tip is cheap", "choose from `service`, `food`"),
        ("if service is poor then", "expected an output, but the line ends"),
        ("if (food is rancid or (food is delicious) then tip is cheap", "expected `)`"),
        ("always tip is cheap with 2", "from 0 to 1, but is 2"),
        ("always tip is cheap and tip is average", "already"),
        ("always tip = 2 * fod", "did you mean `food`?"),
        ("if (food is rancid then tip is cheap", "expected `)`"),
    ] {
        let error = parse(rule).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn rules_may_be_pasted_from_matlab() {
    let pasted = "1. If (service is poor) or (food is not rancid) then (tip is cheap) (0.5) ";
    let plain = "if service is poor or food is not rancid then tip is cheap with 0.5";
    assert_eq!(parse(pasted).unwrap(), parse(plain).unwrap());
}

#[test]
fn printed_functions_keep_every_digit() {
    let system =
        parse("always tip = 0.12345678901234 - 1.00000001e-9 * food + 2e30 * service").unwrap();
    assert_eq!(parse(&system.full_wording()[0].to_string()).unwrap(), system);
}

#[test]
fn a_function_sums_its_parts() {
    let system = parse("always tip = -1e1 + 1.5 * service - food + 3 + 2·service").unwrap();
    assert_eq!(answer(&system, &[2.0, 100.0]), Some(-100.0));
}

#[test]
fn a_name_with_spaces_comes_before_a_hedge() {
    let variable = |name| {
        let set = triangle(0.0, 1.0, 2.0);
        vec![Variable::new(name, 0.0, 2.0).term("hot", set.clone()).term("very hot", set)]
    };
    let rules = "IF room temp IS very very hot THEN fan IS very hot";
    let system = RuleSystem::parse(variable("room temp"), variable("fan"), rules).unwrap();
    assert_eq!(system.rules()[0].when, Antecedent::all([Condition::new(0, 1).hedged(Hedge::Very)]));
}
