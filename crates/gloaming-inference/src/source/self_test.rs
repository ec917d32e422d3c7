//! Rows and our answers to them, built into the C file so that any target can check itself.

use gloaming_sets::Hedged;

use super::code::Code;
use super::{Link, Oracle, Program};
use crate::evaluation::plan::Output;
use crate::readable_within;
use crate::review::scattered;

/// The rows take at most about this many numbers, since they live in flash.
const MAX_NUMBERS: usize = 200;
const MAX_ROWS: usize = 16;
const MIN_ROWS: usize = 4;
const CANDIDATES: usize = 256;

impl Program<'_> {
    /// For each answer, how far off it may be: a ten-thousandth of its range, or a thousandth if its
    /// terms are curved.
    fn tolerances(&self) -> Vec<f64> {
        if matches!(self.link, Link::Logistic | Link::Softmax) {
            return vec![1e-4; self.answers.len()];
        }
        let outputs = self.system.outputs().iter().zip(&self.system.plan.outputs);
        let tolerance = |(variable, plan): (&crate::Variable, &Output)| match plan {
            Output::Joined(joined) if !joined.upper.sets().iter().all(Hedged::is_linear) => {
                1e-3 * variable.span()
            }
            _ => 1e-4 * variable.span(),
        };
        outputs.map(tolerance).collect()
    }

    /// A row of short numbers that a float holds exactly.
    fn candidate(&self, row: usize) -> Vec<f64> {
        let value = |(index, field): (usize, &super::Field)| {
            let share = scattered(row, index);
            let [low, high] = field.range;
            if field.is_optional && (row + index) % 7 == 6 {
                f64::NAN
            } else if field.levels.is_empty() {
                let short = readable_within(low + share * (high - low), high - low, 3);
                f64::from(short.parse::<f32>().unwrap_or_default())
            } else {
                (share * field.levels.len() as f64).floor()
            }
        };
        self.fields.iter().enumerate().map(value).collect()
    }

    /// Whether the answers stay put when a row moves by a few roundings of a float, as they do not at
    /// a jump.
    fn is_steady(&self, row: &[f64], answers: &[f64], tolerances: &[f64], oracle: Oracle) -> bool {
        [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]].into_iter().all(|signs| {
            let moved = row.iter().zip(&self.fields).enumerate().map(|(index, (x, field))| {
                let step = if field.levels.is_empty() {
                    2e-6 * (field.range[1] - field.range[0])
                } else {
                    0.0
                };
                x + signs[index % 2] * step
            });
            let pairs = oracle(&moved.collect::<Vec<_>>()).into_iter().zip(answers);
            pairs.zip(tolerances).all(|((a, b), tolerance)| {
                (a.is_nan() && b.is_nan()) || (a - b).abs() <= *tolerance
            })
        })
    }

    pub(super) fn write_self_test(&self, code: &mut Code, name: &str, oracle: Oracle) {
        let (inputs, outputs) = (self.fields.len(), self.answers.len());
        let tolerances = self.tolerances();
        let count = (MAX_NUMBERS / (inputs + outputs)).clamp(MIN_ROWS, MAX_ROWS);
        let mut rows = Vec::new();
        let mut unanswered = 0;
        for row in (0..CANDIDATES).map(|row| self.candidate(row)) {
            let answers = oracle(&row);
            // One row with no answer is enough to check that there is none.
            let has_answer = answers.iter().any(|answer| !answer.is_nan());
            let fits = answers.iter().all(|answer| !(*answer as f32).is_infinite());
            if (has_answer || unanswered == 0)
                && fits
                && self.is_steady(&row, &answers, &tolerances, oracle)
            {
                unanswered += usize::from(!has_answer);
                rows.push([row, answers].concat());
            }
            if rows.len() == count {
                break;
            }
        }
        // An infinite input has no answer, so the table is never empty.
        let mut listed = |values: &[f64]| {
            values.iter().map(|&value| code.number(value)).collect::<Vec<_>>().join(", ")
        };
        let mut lines: Vec<_> =
            rows.iter().map(|row| format!("        {{{}}},", listed(row))).collect();
        lines.push(format!(
            "        {{{}}},",
            [vec!["INFINITY"; inputs], vec!["NAN"; outputs]].concat().join(", ")
        ));
        let tolerances = listed(&tolerances);
        let (rows, width) = (lines.len(), inputs + outputs);
        let lines = lines.join("\n");
        code.line(format!(
            "
int {name}_self_test(void);

int {name}_self_test(void) {{
    /* Inputs, and then gloaming's answers */
    static const float rows[{rows}][{width}] = {{
{lines}
    }};
    static const float tolerances[{outputs}] = {{{tolerances}}};
    int failures = 0;
    for (int row = 0; row < {rows}; row++) {{
        float outputs[{outputs}];
        {name}_evaluate(rows[row], outputs);
        for (int i = 0; i < {outputs}; i++) {{
            const float expected = rows[row][{inputs} + i];
            const float allowed = tolerances[i] + 1e-5f * fabsf(expected);
            if (isnan(expected) ? !isnan(outputs[i]) : !(fabsf(outputs[i] - expected) <= allowed)) failures++;
        }}
    }}
    return failures;
}}

#ifdef GLOAMING_MAIN
int main(void) {{
    return {name}_self_test() != 0;
}}
#endif"
        ));
    }
}
