//! Which rules made each answer.

use std::fmt::Write;
use std::ops::Range;

use gloaming_inference::{Reason, RuleSystem};
use gloaming_kernel::reduce;
use gloaming_table::NewColumn;

use crate::{Error, Rows};

/// An explanation names at most this many rules, and none whose share rounds to 0%.
const NAMED_RULES: usize = 8;
const LEAST_SHARE: f64 = 0.005;
/// Roughly the operations that it takes to explain a row.
const ROW_COST: usize = 4000;

/// A column for each output. A classifier's outputs share their rules, and so get one.
pub(crate) fn explanations(
    system: &RuleSystem,
    rows: &Rows,
) -> Result<Vec<NewColumn<String>>, Error> {
    let mut outputs: Vec<_> =
        system.outputs().iter().map(|output| &output.name).enumerate().collect();
    outputs.dedup_by(|(_, a), (_, b)| a.shares_column_with(b));
    let explain = |chunk: Range<usize>| {
        let (mut evaluator, mut cells) = (system.evaluator(), vec![Vec::new(); outputs.len()]);
        for row in chunk {
            evaluator.evaluate(&rows.x.row(row).to_vec())?;
            for (&(output, _), cells) in outputs.iter().zip(&mut cells) {
                cells.push(if evaluator.is_default(output) {
                    "default".into()
                } else {
                    in_words(&evaluator.explain(output))
                });
            }
        }
        Ok::<_, Error>(cells)
    };
    let cells = reduce(rows.x.nrows(), ROW_COST, explain, |above, below| {
        let mut above = above?;
        above.iter_mut().zip(below?).for_each(|(above, below)| above.extend(below));
        Ok(above)
    })?;
    let columns = outputs.iter().zip(cells);
    Ok(columns
        .map(|((_, name), cells)| rows.texts(format!("rules_{}", name.column), cells))
        .collect())
}

fn in_words(reasons: &[Reason]) -> String {
    let named =
        reasons.iter().take(NAMED_RULES).skip(1).take_while(|r| r.share >= LEAST_SHARE).count();
    let (named, others) = reasons.split_at(reasons.len().min(1 + named));
    let mut text = String::new();
    for Reason { rule, share, .. } in named {
        let separator = if text.is_empty() { "" } else { "; " };
        let _ = write!(text, "{separator}rule {} ({}%)", rule + 1, percent(*share));
    }
    let rest: f64 = others.iter().map(|reason| reason.share).sum();
    if rest >= LEAST_SHARE {
        let _ = write!(text, "; {} more ({}%)", others.len(), percent(rest));
    }
    text
}

fn percent(share: f64) -> u8 {
    (100.0 * share).round() as u8
}
