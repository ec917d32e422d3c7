//! A controller's file, as people save and type it.

use crate::Desk;

const FLL: &str = "Engine: oven
# Temperatures in °C
InputVariable: wärme
  enabled: true
  range: 0 10
  term: low Triangle -10 0 10
  term: high Triangle 0 10 20
OutputVariable: fan
  range: 0 100
  aggregation: Maximum
  defuzzifier: WeightedAverage Automatic
  default: nan
  term: slow Constant 20
  term: fast Constant 60
RuleBlock: rules
  conjunction: Minimum
  activation: General
  rule: if wärme is low then fan is slow
  rule: if wärme is high then fan is fast
";

const FCL: &str = "FUNCTION_BLOCK oven (* Temperatures in °C *)
VAR_INPUT wärme : REAL; END_VAR
VAR_OUTPUT fan : REAL; END_VAR
FUZZIFY wärme // measured inside
  TERM low := (0, 1) (10, 0);
  TERM high := (0, 0) (10, 1);
END_FUZZIFY
DEFUZZIFY fan
  TERM slow := 20;
  TERM fast := 60;
  METHOD : COGS;
END_DEFUZZIFY
RULEBLOCK rules
  AND : MIN;
  RULE 1 : IF wärme IS low THEN fan IS slow;
  RULE 2 : IF wärme IS high THEN fan IS fast;
END_RULEBLOCK
END_FUNCTION_BLOCK
";

#[test]
fn line_ends_letter_case_and_encodings_change_no_answer() {
    for text in [FLL, FCL] {
        let forms: [(_, Vec<u8>); 10] = [
            ("clean", text.into()),
            ("Windows line ends", text.replace('\n', "\r\n").into()),
            ("old Mac line ends", text.replace('\n', "\r").into()),
            ("no last line end", text.trim_end().into()),
            ("tabs", text.replace("  ", "\t").replace('\n', " \t\n").into()),
            ("upper case", text.to_uppercase().into()),
            ("lower case", text.to_lowercase().into()),
            ("byte-order mark", format!("\u{feff}{text}").into()),
            (
                "UTF-16",
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ),
            ("Windows code page", text.chars().map(|c| c as u8).collect()),
        ];
        for (form, bytes) in forms {
            let desk = Desk::with("controller", bytes);
            desk.write("d", "wärme\n2.5\n");
            let run = desk.run("predict controller d");
            assert!(
                run.out.ends_with("\n2.5,30\n"),
                "{form} of {}: {}{}",
                &text[..6],
                run.out,
                run.err
            );
        }
    }
}
