use gloaming_inference::ndarray::Array2;
use gloaming_inference::*;
use proptest::prelude::*;

use crate::nested::nested_system;
use crate::{answer, any_rows, damaged, distance, parse};

const MIXED: &str = "Engine: mixed
InputVariable: a
  range: 0 1
  term: hi Ramp 0 1
  term: lo Ramp 1 0
InputVariable: b
  range: 0 1
  lock-range: true
  term: hi Triangle 0 1 1
  term: lo Triangle 0 0 1
OutputVariable: y
  range: 0 10
  defuzzifier: WeightedAverage
  term: ten Constant 10
  term: zero Linear 0 0 0
OutputVariable: z
  range: 0 9
  aggregation: Maximum
  defuzzifier: Centroid 100
  default: 4.5
  term: small Triangle 0 0 3
  term: large Discrete 6 0 9 1
RuleBlock:
  conjunction: AlgebraicProduct
  disjunction: AlgebraicSum
  implication: AlgebraicProduct
  activation: General
  rule: if a is hi and (b is hi or b is very hi) then y is ten and z is small
  rule: if a is lo then y is zero
";

pub(crate) const PIECES: &[&str] = &[
    "",
    " ",
    "\n",
    "\r",
    ":",
    ";",
    ",",
    "(",
    ")",
    "(*",
    "*)",
    "//",
    "#",
    "-",
    ".",
    "..",
    "0",
    "9",
    "e300",
    "e-320",
    " inf",
    " nan",
    "99999999999999999999",
    "é",
    "İ",
    "\0",
    " not ",
    " or ",
    " any",
    " z is small ",
    " FUNCTION ",
    "*",
];

fn read(text: &str) -> RuleSystem {
    RuleSystem::from_fll(text).unwrap().0
}

/// Whatever a reader accepts, everything after it must take too.
pub(crate) fn exercise(
    outcome: Result<(RuleSystem, Vec<FileNotice>), Error>,
) -> Result<(), TestCaseError> {
    let system = match outcome {
        Ok((system, _)) => system,
        Err(error) => {
            prop_assert!(error.to_string().starts_with("line "), "{error}");
            return Ok(());
        }
    };
    let x = Array2::from_shape_fn((3, system.inputs().len()), |(row, _)| [0.3, -1e300, 950.0][row]);
    prop_assert!(system.predict(x.view()).unwrap().values.iter().all(|value| !value.is_infinite()));
    system.findings().iter().for_each(|finding| drop(finding.worded(&system)));
    drop((system.gaps(), system.to_c("model"), system.to_fis()));
    if let Ok(written) = system.to_fll() {
        prop_assert!(RuleSystem::from_fll(&written).is_ok(), "{written}");
    }
    Ok(())
}

proptest! {
    #[test]
    fn a_written_system_reads_back(system in nested_system(&[Hedge::Not, Hedge::Very, Hedge::Indeed]), x in any_rows(9)) {
        match system.to_fll() {
            Ok(text) => {
                let [a, b] = [&system, &read(&text)].map(|system| system.predict(x.view()).unwrap().values);
                // Near the top of a curve, De Morgan's laws hold only to rounding.
                let mut evaluator = system.evaluator();
                for (row, x) in x.rows().into_iter().enumerate() {
                    evaluator.evaluate(&x.to_vec()).unwrap();
                    if evaluator.strengths().iter().all(|strength| strength.upper > 1e-6) {
                        prop_assert!(distance(a.row(row), b.row(row)) < 1e-5, "{text}");
                    }
                }
            }
            Err(error) => prop_assert!(["duals", "a hedge in a conclusion"].iter().any(|what| error.to_string().contains(what)), "{error}"),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5000))]

    #[test]
    fn a_damaged_file_gives_a_working_system_or_a_line(text in damaged(MIXED.into(), PIECES)) {
        exercise(RuleSystem::from_fll(&text))?;
    }
}

#[test]
fn a_file_means_what_it_says() {
    let system = read(MIXED);
    let mut evaluator = system.evaluator();
    // Two rules in place of the brackets would give 6.667.
    assert!(
        distance(evaluator.evaluate(&[0.5, 1.0]).unwrap().iter().flatten(), &[5.0, 1.0]) < 1e-12
    );
    assert!(
        distance(evaluator.evaluate(&[0.5, 7.0]).unwrap().iter().flatten(), &[5.0, 1.0]) < 1e-12
    );
    assert_eq!(evaluator.evaluate(&[0.0, 1.0]).unwrap(), [Some(0.0), Some(4.5)]);
    assert_eq!(read(&system.to_fll().unwrap()), system);
}

#[test]
fn the_ways_people_type_change_nothing() {
    let habits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  # a note\n\n"),
        ("  ", "\t"),
        (": ", "\u{a0}: "),
        ("Engine", "\u{feff}# Mine\nENGINE"),
        ("Variable", "variable"),
        ("Triangle", "TRIANGLE"),
        ("if a is hi and", "IF A Is HI AND"),
        ("true", "True"),
        ("0 1\n", "+0.000 1e0\n"),
        ("Constant 10", "Function (4 + 1) * 2"),
        ("Linear 0 0 0", "Linear 0 0"),
        ("aggregation", "accumulation"),
        ("implication: AlgebraicProduct\n  activation: General", "activation: AlgebraicProduct"),
        (
            "  default",
            "  enabled: true\n  lock-previous: false\n  description: anything\n  default",
        ),
    ];
    for (old, new) in habits {
        let text = MIXED.replace(old, new);
        assert_eq!(Format::of(&text), Some(Format::Fll), "{new}");
        assert_eq!(RuleSystem::from_fll(&text), Ok((read(MIXED), Vec::new())), "{new}");
    }
}

#[test]
fn fuzzylite_s_words_have_its_meanings() {
    let with_rule = |rule: &str| read(&MIXED.replace("if a is lo then", rule));
    // Its `extremely` makes 1/8 of 1/4, where the cube would make 1/64.
    assert_eq!(answer(&with_rule("if a is extremely lo then"), &[0.75, 1.0]), Some(60.0 / 7.0));
    assert_eq!(answer(&with_rule("if a is any then"), &[1.0, 1.0]), Some(5.0));
    // An output's term is as true as the rules before that conclude it.
    assert_eq!(answer(&with_rule("if z is not small then"), &[0.25, 1.0]), Some(2.5));

    let twins = MIXED
        .replace("Centroid", "MeanOfMaximum")
        .replace("if a is lo then y is zero", "if a is lo then z is large");
    assert_eq!(read(&twins).evaluator().evaluate(&[0.5, 1.0]).unwrap()[1], Some(0.0));
    let (_, notices) =
        RuleSystem::from_fll(&MIXED.replace("term: lo Triangle", "term: hi Triangle")).unwrap();
    assert!(notices[0].to_string().contains("several terms of `b` are named `hi`"));
}

#[test]
fn what_cannot_be_run_is_refused_with_its_line_and_word() {
    for (old, new, reason) in [
        (
            "default: 4.5",
            "lock-previous: true",
            "line 20, column 18: `lock-previous: true` is not supported",
        ),
        ("Maximum", "EinsteinSum", "line 18, column 16: `EinsteinSum` is not supported"),
        ("General", "Highest 2", "`Highest` is not supported as `activation`"),
        ("Constant 10", "Function sin(a)", "`sin` is not supported"),
        ("Constant 10", "Function a * b", "must be linear"),
        ("Constant 10", "Ramp 0 10", "Tsukamoto"),
        ("z is small", "z is very small", "a hedge in a conclusion"),
        ("Triangle 0 0 3", "Triangle 0 0,5 3", "line 21, column 27: numbers take a decimal point"),
        ("Triangle 0 0 3", "Triangle 0 3", "takes 3 parameters"),
        ("  range: 0 9", "  rnage: 0 9", "did you mean `range`?"),
        ("  conjunction: AlgebraicProduct\n", "", "needs its block to give the `conjunction`"),
        ("a is lo", "a is low", "line 29, column 17"),
        (
            "y is zero",
            "y is zero\nRuleBlock:\nconjunction: Minimum\nrule: if a is lo and b is lo then y is ten",
            "differs from that of earlier rules",
        ),
        ("InputVariable: b", "InputVariable: a", "an earlier variable has this name"),
        ("term: ten", &format!("term: {}", "n".repeat(501)), "at most 500 characters"),
        ("a is lo", &"(".repeat(100_000), "nest at most 32 deep"),
        ("Constant 10", &format!("Function {}", "(-".repeat(100_000)), "nest at most 32 deep"),
    ] {
        let error = RuleSystem::from_fll(&MIXED.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(reason) && error.len() < 1000, "{error}");
    }
}

#[test]
fn a_short_file_cannot_ask_for_vast_memory() {
    let doubling = "  rule: if z is small and z is small then z is small\n".repeat(60);
    let error =
        RuleSystem::from_fll(&(MIXED.replace("AlgebraicSum", "Maximum") + &doubling)).unwrap_err();
    assert!(error.to_string().contains("at most"), "{error}");

    let inputs: Vec<_> = (0..5000).map(|input| format!("InputVariable: x{input}\n")).collect();
    let wide = inputs.concat()
        + MIXED.replace("Linear 0 0 0", "Constant 0").as_str()
        + &"  rule: if a is lo then y is ten\n".repeat(5000);
    assert!(RuleSystem::from_fll(&wide).unwrap_err().to_string().contains("the limit is 20000000"));
}

#[test]
fn names_are_spelt_as_fuzzylite_needs_and_the_rest_is_refused() {
    let text =
        read(&MIXED.replace(" hi", " max").replace(" a ", " a-é ").replace(": a\n", ": a-é\n"))
            .to_fll()
            .unwrap();
    assert!(
        text.contains("InputVariable: a__\n  # a-é\n") && text.contains("if a__ is max_ and"),
        "{text}"
    );
    let error =
        parse("if food is extremely rancid then tip is cheap").unwrap().to_fll().unwrap_err();
    assert!(error.to_string().starts_with("a .fll file cannot hold the hedge `extremely`"));
}
