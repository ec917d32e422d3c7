//! The Fuzzy Control Language of IEC 61131-7, with what jFuzzyLogic adds to it.

mod comments;
mod terms;

use std::collections::HashMap;

use gloaming_sets::{Aggregation, Defuzzifier, Implication, Shape, TConorm, TNorm};

use super::blocks::{Block, Declared, Draft, pooled};
use super::text::{Cursor, Dialect, Names, Vocabulary};
use super::{FileNotice, Words, check_coefficients, check_name};
use crate::{Error, Linear, RuleSystem};

/// Each with the "or" that it implies. The last four are fuzzylite's words.
const AND: Words<(TNorm, TConorm)> = &[
    ("MIN", (TNorm::Minimum, TConorm::Maximum)),
    ("PROD", (TNorm::Product, TConorm::ProbabilisticOr)),
    ("BDIF", (TNorm::Lukasiewicz, TConorm::Lukasiewicz)),
    ("DMIN", (TNorm::Drastic, TConorm::Drastic)),
    ("NIPMIN", (TNorm::Nilpotent, TConorm::Nilpotent)),
    ("HAMACHER", (TNorm::Hamacher, TConorm::Einstein)),
    ("DPROD", (TNorm::Drastic, TConorm::Drastic)),
    ("EPROD", (TNorm::Einstein, TConorm::Einstein)),
    ("HPROD", (TNorm::Hamacher, TConorm::Hamacher)),
    ("NMIN", (TNorm::Nilpotent, TConorm::Nilpotent)),
];

/// Each is the other half of the pair in the same place above.
const OR: Words<usize> = &[
    ("MAX", 0),
    ("ASUM", 1),
    ("BSUM", 2),
    ("DMAX", 3),
    ("NIPMAX", 4),
    ("EINSTEIN", 5),
    ("DSUM", 6),
    ("ESUM", 7),
    ("HSUM", 8),
    ("NMAX", 9),
];

const ACTIVATION: Words<Implication> =
    &[("MIN", Implication::Minimum), ("PROD", Implication::Product)];

/// The normalised sum is the sum times a factor, which changes no answer.
const ACCUMULATION: Words<Aggregation> = &[
    ("MAX", Aggregation::Maximum),
    ("SUM", Aggregation::Sum),
    ("NSUM", Aggregation::Sum),
    ("PROBOR", Aggregation::ProbabilisticOr),
    ("ASUM", Aggregation::ProbabilisticOr),
];

/// The weighted average stands for both methods that take singletons.
const METHOD: Words<Defuzzifier> = &[
    ("COG", Defuzzifier::Centroid),
    ("COGS", Defuzzifier::WeightedAverage),
    ("COGF", Defuzzifier::WeightedAverage),
    ("COA", Defuzzifier::Bisector),
    ("LM", Defuzzifier::SmallestOfMaxima),
    ("RM", Defuzzifier::LargestOfMaxima),
    ("MM", Defuzzifier::MeanOfMaxima),
];

/// Whether a line opens a function block.
pub(super) fn opens(line: &str) -> bool {
    let after_comment = line.rsplit("*)").next().unwrap_or(line);
    [line, after_comment].into_iter().any(|text| Cursor::new(text, 0).take("FUNCTION_BLOCK"))
}

impl RuleSystem {
    /// Reads a system from the text of an `.fcl` file that holds one function block.
    ///
    /// # Errors
    /// Names the line and the word of anything that is malformed, missing or not supported.
    pub fn from_fcl(text: &str) -> Result<(Self, Vec<FileNotice>), Error> {
        let text = comments::blanked(text)?;
        let start = Cursor::new(&text, 1);
        let mut reader = Reader {
            cursor: start,
            draft: Draft::default(),
            places: Default::default(),
            functions: Vec::new(),
        };
        let blocks = reader.function_block()?;
        for (section, side) in
            [("VAR_INPUT", &reader.draft.inputs), ("VAR_OUTPUT", &reader.draft.outputs)]
        {
            if side.is_empty() {
                return Err(start.error(format!("this block has no `{section}`")));
            }
        }
        reader.settle_outputs()?;
        let vocabulary = reader.draft.vocabulary(Dialect::Fcl)?;
        for block in blocks {
            reader.cursor = block;
            reader.rule_block(&vocabulary)?;
        }
        reader.accumulate_functions()?;
        reader.draft.finish(start)
    }
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    draft: Draft<'a>,
    /// The position of each input and of each output, by its name in lower case.
    places: [HashMap<String, usize>; 2],
    /// The output, label and text of each function, which is read once all inputs are known.
    functions: Vec<(usize, String, Cursor<'a>)>,
}

impl<'a> Reader<'a> {
    /// Reads the variables, and returns where each block of rules starts.
    fn function_block(&mut self) -> Result<Vec<Cursor<'a>>, Error> {
        const PARTS: [&str; 6] =
            ["VAR_INPUT", "VAR_OUTPUT", "FUZZIFY", "DEFUZZIFY", "RULEBLOCK", "END_FUNCTION_BLOCK"];
        self.cursor.keyword(&["FUNCTION_BLOCK"])?;
        if { self.cursor }.keyword(&PARTS).is_err() {
            self.draft.name = self.cursor.identifier("a name")?.into();
        }
        let mut blocks = Vec::new();
        loop {
            if { self.cursor }.take("VAR") {
                return Err(self.cursor.error("local variables (`VAR`) are not supported"));
            }
            match self.cursor.keyword(&PARTS)? {
                "VAR_INPUT" => self.declarations(false)?,
                "VAR_OUTPUT" => self.declarations(true)?,
                "FUZZIFY" => self.definitions(false)?,
                "DEFUZZIFY" => self.definitions(true)?,
                "RULEBLOCK" => {
                    blocks.push(self.cursor);
                    self.cursor.skip_past("END_RULEBLOCK")?;
                }
                _ => break,
            }
        }
        if { self.cursor }.take("FUNCTION_BLOCK") {
            return Err(self
                .cursor
                .error("a second `FUNCTION_BLOCK` is not supported; give each its own file"));
        }
        self.cursor.end("the file's end").map(|()| blocks)
    }

    fn side(&mut self, is_output: bool) -> &mut Vec<Declared<'a>> {
        if is_output { &mut self.draft.outputs } else { &mut self.draft.inputs }
    }

    fn declarations(&mut self, is_output: bool) -> Result<(), Error> {
        while !self.cursor.take("END_VAR") {
            loop {
                let place = self.cursor;
                let name = self.cursor.identifier("a variable or `END_VAR`")?;
                check_name(name).map_err(|cause| place.error(cause))?;
                let position = self.side(is_output).len();
                if self.places[usize::from(is_output)]
                    .insert(name.to_lowercase(), position)
                    .is_some()
                {
                    return Err(place.error("an earlier variable has this name"));
                }
                self.side(is_output).push(Declared::new(name, place));
                if self.cursor.keyword(&[":", ","])? == ":" {
                    break;
                }
            }
            self.cursor.keyword(&["REAL", "LREAL", "INT", "DINT"])?;
            self.cursor.keyword(&[";"])?;
            let mut ahead = self.cursor;
            if ahead.take("RANGE") && ahead.take(":=") {
                self.cursor.take("RANGE");
                let last = self.side(is_output).len() - 1;
                self.range(is_output, last)?;
                self.cursor.keyword(&[";"])?;
            }
        }
        Ok(())
    }

    fn range(&mut self, is_output: bool, variable: usize) -> Result<(), Error> {
        self.cursor.keyword(&[":="])?;
        let start = self.cursor;
        let range = self.cursor.pair("..")?;
        self.side(is_output)[variable].set_range(range, start)
    }

    /// The body of a `FUZZIFY` or `DEFUZZIFY`.
    fn definitions(&mut self, is_output: bool) -> Result<(), Error> {
        let start = self.cursor;
        let name = self.cursor.identifier("a variable")?.to_lowercase();
        let Some(&variable) = self.places[usize::from(is_output)].get(&name) else {
            let names =
                self.side(is_output).iter().map(|declared| declared.variable.name.column.as_str());
            return Err(start
                .unknown(if is_output { "a declared output" } else { "a declared input" }, names));
        };
        let keys: &[_] = if is_output {
            &["TERM", "METHOD", "DEFAULT", "RANGE", "ACCU", "END_DEFUZZIFY"]
        } else {
            &["TERM", "RANGE", "END_FUZZIFY"]
        };
        loop {
            match self.cursor.keyword(keys)? {
                "TERM" => self.term(is_output, variable)?,
                "RANGE" => self.range(is_output, variable)?,
                "METHOD" => {
                    self.draft.outputs[variable].defuzzifier =
                        Some(self.setting("a `METHOD`", METHOD)?);
                }
                "ACCU" => {
                    self.draft.outputs[variable].aggregation =
                        Some(self.setting("`ACCU`", ACCUMULATION)?);
                }
                "DEFAULT" => self.draft.outputs[variable].variable.default = self.default()?,
                _ => return Ok(()),
            }
            self.cursor.keyword(&[";"])?;
        }
    }

    fn setting<T: Copy>(&mut self, what: &str, words: Words<T>) -> Result<T, Error> {
        self.cursor.keyword(&[":"])?;
        self.cursor.choice(what, words)
    }

    fn default(&mut self) -> Result<Option<f64>, Error> {
        self.cursor.keyword(&[":="])?;
        let start = self.cursor;
        let default = self.cursor.signed().filter(|value| value.is_finite());
        let is_given = default.is_some() || self.cursor.take("nan");
        self.cursor.take("|");
        if { self.cursor }.take("NC") {
            return Err(self.cursor.error(
                "`NC` is not supported: holding the last answer would give the system a state",
            ));
        }
        if is_given { Ok(default) } else { Err(start.expected("a finite number")) }
    }

    fn term(&mut self, is_output: bool, variable: usize) -> Result<(), Error> {
        let start = self.cursor;
        let name = self.cursor.identifier("a term's name")?;
        check_name(name).map_err(|cause| start.error(cause))?;
        self.cursor.keyword(&[":="])?;
        if is_output && self.cursor.take("FUNCTION") {
            self.functions.push((variable, name.into(), self.cursor));
            self.cursor.skip_to(';');
            return Ok(());
        }
        let term = crate::Term::new(name, terms::read_set(&mut self.cursor)?);
        self.side(is_output)[variable].variable.terms.push(term);
        Ok(())
    }

    /// Singletons alone are a Mamdani output whose centroid weighs them, and with functions a TSK one.
    fn settle_outputs(&mut self) -> Result<(), Error> {
        let Draft { inputs, outputs, .. } = &mut self.draft;
        let names = Names::new(inputs.iter().map(|input| input.variable.name.to_string()), true);
        for (count, (output, label, mut cursor)) in (1..).zip(self.functions.drain(..)) {
            check_coefficients(count, inputs.len()).map_err(|cause| cursor.error(cause))?;
            outputs[output].functions.push((label, cursor.function(&names)?));
            cursor.keyword(&[";"])?;
        }
        for output in outputs {
            let place = output.place;
            if output.defuzzifier.is_none() {
                return Err(place.error("this output needs a `DEFUZZIFY` with a `METHOD`"));
            }
            if !output.is_weighted() {
                if output.functions.is_empty() {
                    continue;
                }
                return Err(
                    place.error("this output has a `FUNCTION`, which needs `METHOD : COGF`")
                );
            }
            let constant = |term: &crate::Term| match *term.set.shape() {
                Shape::Singleton { at } => {
                    Ok((term.name.clone(), Linear { constant: at, slopes: Vec::new() }))
                }
                _ => Err(place.error(format!(
                    "`COGS` and `COGF` take singletons, and `{}` is none",
                    term.name
                ))),
            };
            let constants: Vec<_> =
                output.variable.terms.iter().map(constant).collect::<Result<_, _>>()?;
            if output.functions.is_empty() {
                output.defuzzifier = Some(Defuzzifier::Centroid);
                output.cover(&[]);
            } else {
                output.functions.extend(constants);
                output.variable.terms.clear();
            }
        }
        Ok(())
    }

    fn rule_block(&mut self, vocabulary: &Vocabulary) -> Result<(), Error> {
        const KEYS: [&str; 6] = ["RULE", "AND", "OR", "ACT", "ACCU", "END_RULEBLOCK"];
        if { self.cursor }.keyword(&KEYS).is_err() {
            self.cursor.identifier("a name")?;
        }
        let (mut and, mut or) = (None, None);
        let mut block = Block { implication: Some(Implication::Minimum), ..Block::default() };
        let mut rules = Vec::new();
        let coefficients = vocabulary.coefficients_of_a_rule();
        loop {
            match self.cursor.keyword(&KEYS)? {
                "AND" => and = Some(self.setting("`AND`", AND)?),
                "OR" => or = Some(AND[self.setting("`OR`", OR)?].1),
                "ACT" => block.implication = Some(self.setting("`ACT`", ACTIVATION)?),
                "ACCU" => block.aggregation = Some(self.setting("`ACCU`", ACCUMULATION)?),
                "RULE" => {
                    self.cursor.identifier("a rule's number")?;
                    self.cursor.keyword(&[":"])?;
                    rules.push((self.cursor, vocabulary.rule(&mut self.cursor, None)?));
                    check_coefficients(rules.len(), coefficients)
                        .map_err(|cause| self.cursor.error(cause))?;
                    // fuzzylite ends no rule with a semicolon.
                    if { self.cursor }.keyword(&["RULE", "END_RULEBLOCK"]).is_ok() {
                        continue;
                    }
                }
                _ => break,
            }
            self.cursor.keyword(&[";"])?;
        }
        block.and = Some(and.or(or).unwrap_or(AND[0].1).0);
        block.or = Some(or.or(and).unwrap_or(AND[0].1).1);
        if let Some((place, _)) = rules.iter().find(|(_, parsed)| parsed.needs_precedence) {
            self.draft.notices.push(FileNotice::Precedence { line: place.line() });
        }
        rules.into_iter().try_for_each(|(place, parsed)| self.draft.add(parsed, block, place))
    }

    /// Gives every output an accumulation. Under the maximum, a function counts once however many
    /// rules conclude it.
    fn accumulate_functions(&mut self) -> Result<(), Error> {
        let draft = &mut self.draft;
        let mut concluded = std::collections::HashSet::new();
        let mut is_shared = vec![false; draft.outputs.len()];
        for then in
            draft.rules.iter().flat_map(|rule| &rule.then).filter(|then| then.label.is_some())
        {
            is_shared[then.output] |= !concluded.insert((then.output, &then.label));
        }
        for (output, is_shared) in draft.outputs.iter_mut().zip(&mut is_shared) {
            if output.aggregation.is_none() {
                draft
                    .notices
                    .push(FileNotice::NoAccumulation { output: output.variable.name.to_string() });
            }
            *is_shared &= *output.aggregation.get_or_insert(Aggregation::Sum) != Aggregation::Sum;
        }
        let shared = || {
            draft
                .outputs
                .iter()
                .zip(&is_shared)
                .filter(|(_, is_shared)| **is_shared)
                .map(|(output, _)| output)
        };
        let Some(first) = shared().next() else { return Ok(()) };
        let is_maximum = shared().all(|output| output.aggregation == Some(Aggregation::Maximum))
            && draft.or.is_none_or(|or| or == TConorm::Maximum);
        let rules = pooled(&draft.rules, |output| is_shared[output]).filter(|_| is_maximum).ok_or_else(|| {
            first.place.error(
                "rules that share a `FUNCTION` of this output are supported under `ACCU : SUM`, or under \
                 `MAX` if they have one weight and `OR` is the maximum too",
            )
        })?;
        draft.notices.push(FileNotice::PooledRules { output: first.variable.name.to_string() });
        draft.rules = rules;
        draft.or = Some(TConorm::Maximum);
        Ok(())
    }
}
