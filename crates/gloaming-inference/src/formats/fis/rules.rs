//! The lines of `[Rules]`: `i1 … iN, o1 … oM (weight) : connective`, or a rule in words.

use gloaming_sets::Hedge;

use super::sections::Line;
use crate::formats::text::{Cursor, Side, Vocabulary};
use crate::validity::check_weight;
use crate::{Conclusion, Condition, Connective, Consequent, Error, Rule};

impl Vocabulary {
    pub(super) fn fis_rule(&self, line: Line) -> Result<Rule, Error> {
        if is_in_words(line.text) {
            return self.line(Cursor::new(line.text, line.number));
        }
        let malformed = || line.expected("a rule such as `1 2, 1 (1) : 1`");
        let (indices, rest) = line.uncommented().split_once('(').ok_or_else(malformed)?;
        let (weight, rest) = rest.split_once(')').ok_or_else(malformed)?;
        let connective = line.part(rest.trim().strip_prefix(':').ok_or_else(malformed)?);
        let connective = match connective.number()? {
            1.0 => Connective::And,
            2.0 => Connective::Or,
            _ => return Err(connective.expected("1 for and, or 2 for or")),
        };
        let weight =
            check_weight(line.part(weight).number()?).map_err(|cause| line.error(cause))?;

        let sides = indices.split_once(',').filter(|(_, right)| !right.contains(','));
        let (left, right) = if let Some((left, right)) = sides {
            (line.part(left).numbers()?, line.part(right).numbers()?)
        } else {
            let mut left = line.part(indices).numbers()?;
            let right = left.split_off(self.inputs.terms.len().min(left.len()));
            (left, right)
        };
        if (left.len(), right.len()) != (self.inputs.terms.len(), self.outputs.terms.len()) {
            return Err(line.error(format!(
                "the rule has {} numbers for inputs and {} for outputs, but there are {} and {}",
                left.len(),
                right.len(),
                self.inputs.terms.len(),
                self.outputs.terms.len()
            )));
        }
        let mentions =
            |indices: Vec<f64>| indices.into_iter().enumerate().filter(|&(_, index)| index != 0.0);
        let when = mentions(left).map(|(input, index)| {
            let (term, hedges) = reference(line, index, &self.inputs, input)?;
            Ok(Condition { input, term, hedges }.into())
        });
        let when: Vec<_> = when.collect::<Result<_, Error>>()?;
        if when.is_empty() {
            return Err(line.error("the rule has no condition: every input's number is 0"));
        }
        let then = mentions(right).map(|(output, index)| self.conclusion(line, output, index));
        Ok(Rule::new(connective.join(when), then.collect::<Result<_, _>>()?).weighted(weight))
    }

    fn conclusion(&self, line: Line, output: usize, index: f64) -> Result<Conclusion, Error> {
        let (term, hedges) = reference(line, index, &self.outputs, output)?;
        let Some(functions) = &self.functions[output] else {
            return Ok(Conclusion::new(output, Consequent::Set { term, hedges }));
        };
        if !hedges.is_empty() {
            return Err(line.error("a negated or hedged Sugeno output has no agreed meaning"));
        }
        Ok(self.labelled(output, &functions[term]))
    }
}

fn is_in_words(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c))
        .starts_with(char::is_alphabetic)
}

/// The sign means "not", and the fraction is a hedge on which Octave and fuzzylite agree.
fn reference(
    line: Line,
    index: f64,
    side: &Side,
    variable: usize,
) -> Result<(usize, Vec<Hedge>), Error> {
    let count = side.terms[variable].all.len();
    let number = index.abs().trunc();
    if !(1.0..=count as f64).contains(&number) {
        let name = &side.variables.all[variable];
        return Err(
            line.error(format!("the rule uses term {number} of `{name}`, which has {count}"))
        );
    }
    let hedges: &[Hedge] = match (index.abs().fract() * 1e6).round() {
        0.0 => &[],
        50_000.0 => &[Hedge::Somewhat],
        200_000.0 => &[Hedge::Very],
        400_000.0 => &[Hedge::Very, Hedge::Very],
        _ => return Err(line.error(format!("the hedge in {index} has no agreed meaning"))),
    };
    let not = (index < 0.0).then_some(Hedge::Not);
    Ok((number as usize - 1, not.into_iter().chain(hedges.iter().copied()).collect()))
}
