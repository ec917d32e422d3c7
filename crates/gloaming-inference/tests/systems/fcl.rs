use gloaming_inference::*;
use proptest::prelude::*;

use crate::fll::{PIECES, exercise};
use crate::{answer, damaged};

const VALVE: &str = "FUNCTION_BLOCK valve
VAR_INPUT heat : REAL; flow : REAL; END_VAR
VAR_OUTPUT gas : REAL; END_VAR
FUZZIFY heat
  TERM low := (0, 1) (10, 0);
  TERM high := (0, 0) (10, 1);
END_FUZZIFY
FUZZIFY flow
  TERM weak := TRAPE 0 0 2 6;
  TERM strong := GAUSS 8 2;
END_FUZZIFY
DEFUZZIFY gas
  TERM less := 0;
  TERM more := 90;
  METHOD : COGS;
  DEFAULT := 45;
END_DEFUZZIFY
RULEBLOCK main
  AND : MIN;
  ACCU : MAX;
  RULE 1 : IF heat IS low AND NOT (flow IS strong OR heat IS high) THEN gas IS more;
  RULE 2 : IF heat IS high THEN gas IS less;
  RULE 3 : IF flow IS weak THEN gas IS less;
END_RULEBLOCK
END_FUNCTION_BLOCK
";

fn read(text: &str) -> RuleSystem {
    RuleSystem::from_fcl(text).unwrap().0
}

fn with_functions() -> String {
    VALVE.replace(":= 90", ":= FUNCTION (heat * 20) + flow * 10").replace("COGS", "COGF")
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5000))]

    #[test]
    fn a_damaged_file_gives_a_working_system_or_a_line(
        text in prop_oneof![damaged(VALVE.into(), PIECES), damaged(with_functions(), PIECES)],
    ) {
        exercise(RuleSystem::from_fcl(&text))?;
    }
}

#[test]
fn accumulation_decides_how_often_a_shared_conclusion_counts() {
    // The strengths are 0.75 for `more`, and 0.25 and 0.5 for `less`.
    for (text, expected) in [
        (VALVE.to_owned(), 54.0),
        (VALVE.replace("ACCU : MAX", "ACCU : NSUM"), 45.0),
        (with_functions(), 54.0),
        (with_functions().replace("ACCU : MAX;", ""), 45.0),
    ] {
        assert!((answer(&read(&text), &[2.5, 4.0]).unwrap() - expected).abs() < 1e-12, "{text}");
        let as_fll = RuleSystem::from_fll(&read(&text).to_fll().unwrap()).unwrap().0;
        assert!((answer(&as_fll, &[2.5, 4.0]).unwrap() - expected).abs() < 1e-12, "{text}");
    }
}

#[test]
fn shapes_take_their_parameters_as_in_jfuzzylogic() {
    for (shape, degree_at_4, range) in [
        ("GAUSS 8 2", (-2.0_f64).exp(), [0.0, 16.0]),
        ("GAUSS2 6 2 7 1", (-0.5_f64).exp(), [-2.0, 11.0]),
        ("GBELL 2 0.5 6", 0.5, [-1992.0, 2004.0]),
        ("SIGM 3 4", 0.5, [0.0, 7.0]),
        ("COSINE 4 6", 0.5, [0.0, 10.0]),
        ("(4, 0) (4, 1) (9, 0)", 1.0, [0.0, 9.0]),
        ("Gaussian 8 2 0.5", 0.5 * (-2.0_f64).exp(), [0.0, 16.0]),
    ] {
        let system = read(&VALVE.replace("GAUSS 8 2", shape));
        assert!(
            (system.inputs()[1].terms[1].set.degree(4.0) - degree_at_4).abs() < 1e-12,
            "{shape}"
        );
        assert_eq!(system.inputs()[1].range, range, "{shape}");
    }
}

#[test]
fn the_ways_people_type_change_nothing() {
    let habits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " (* a; é\n note *) /* END_RULEBLOCK */ // more (*\n"),
        ("\n", " "),
        (" : ", ":"),
        (" THEN ", "\n\tthen\n"),
        ("IF heat IS high", "if HEAT is High"),
        ("FUNCTION_BLOCK v", "\u{feff}(* Mine *) function_block v"),
        ("heat : REAL; flow", "heat, flow"),
        (") (", "), ("),
        ("IS less;", "IS less"),
        ("  METHOD", "  RANGE := (0..90); method"),
        ("AND : MIN", "or : max"),
    ];
    for (old, new) in habits {
        let text = VALVE.replace(old, new).replace("END_\u{feff}(* Mine *) ", "END_");
        assert_eq!(Format::of(&text), Some(Format::Fcl), "{new}");
        assert_eq!(RuleSystem::from_fcl(&text), Ok((read(VALVE), Vec::new())), "{new}");
    }
}

#[test]
fn what_is_assumed_is_told() {
    for (text, notice) in [
        (
            VALVE.replace("IF flow IS weak", "IF heat IS low OR heat IS high AND flow IS weak"),
            "line 23: `AND` binds before `OR`",
        ),
        (VALVE.replace("ACCU : MAX;", ""), "no `ACCU` is given for `gas`"),
        (with_functions(), "joined by `or`"),
    ] {
        let notices = RuleSystem::from_fcl(&text).unwrap().1;
        assert!(notices.len() == 1 && notices[0].to_string().contains(notice), "{notices:?}");
    }
}

#[test]
fn what_cannot_be_run_is_refused_with_its_line_and_word() {
    for (text, reason) in [
        (VALVE.replace(":= 45", ":= NC"), "line 16, column 14: `NC` is not supported"),
        (VALVE.replace(":= 45", ":= 0 | NC"), "`NC` is not supported"),
        (VALVE.replace("ACCU : MAX", "ACCU : BSUM"), "line 20, column 10: `BSUM` is not supported"),
        (VALVE.replace("GAUSS", "GAUS"), "`GAUS` is not supported as a shape"),
        (VALVE.replace("GAUSS 8 2", "DSIGM 1 4 3 5"), "`DSIGM`"),
        (
            VALVE.replace("IS weak", "IS waek"),
            "line 23, column 23: expected a term of `flow`, but found `waek`; did you mean `weak`?",
        ),
        (VALVE.replace(":= 90", ":= TRIAN 1 2 3"), "take singletons"),
        (VALVE.replace("RULE 2", "(* RULE 2"), "line 22: this comment is never closed"),
        (VALVE.repeat(2), "line 26, column 1: a second `FUNCTION_BLOCK`"),
        (with_functions().replace("flow * 10", "flow ^ 2"), "`^` is not supported"),
        (
            with_functions().replace("weak THEN gas IS less", "weak THEN gas IS less WITH 0.5"),
            "share a `FUNCTION`",
        ),
    ] {
        let error = RuleSystem::from_fcl(&text).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    for end in 0..VALVE.trim_end().len() {
        assert!(RuleSystem::from_fcl(&VALVE[..end]).is_err(), "{end}");
    }
}
