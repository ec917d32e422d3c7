use std::collections::HashMap;

use gloaming_sets::{Aggregation, Defuzzifier, TConorm};

use super::{AGGREGATION, ALL_MAXIMA, AND, DEFUZZIFIER, IMPLICATION, OR, SECTIONS, read_set};
use crate::formats::blocks::{Block, Declared, Draft, agree};
use crate::formats::text::{Cursor, Dialect, Function, Names, Vocabulary};
use crate::formats::{FileNotice, Words, check_coefficients, check_name, lines};
use crate::validity::check_linear;
use crate::{Antecedent, Consequent, Error, Linear, RuleSystem, Term};

/// A condition on an output is replaced by copies of earlier rules' conditions. This bounds them.
const MAX_COPIED_CONDITIONS: usize = 1_000_000;

const INPUT_KEYS: &[&str] = &["term", "range", "lock-range", "enabled", "description"];
const OUTPUT_KEYS: &[&str] = &[
    "term",
    "range",
    "defuzzifier",
    "aggregation",
    "default",
    "lock-range",
    "lock-previous",
    "enabled",
    "description",
    "accumulation",
    "lock-valid",
];
const BLOCK_KEYS: &[&str] =
    &["rule", "conjunction", "disjunction", "implication", "activation", "enabled", "description"];

const TRUTH: Words<bool> = &[("true", true), ("false", false)];

/// A heading and the `key: value` lines under it, each held at its value.
struct Section<'a> {
    kind: &'static str,
    name: Cursor<'a>,
    entries: Vec<(&'static str, Cursor<'a>)>,
}

impl RuleSystem {
    /// Reads a system from the text of a fuzzylite `.fll` file. Its resolutions are ignored, since
    /// answers here are exact.
    ///
    /// # Errors
    /// Names the line and the word of anything that is malformed, missing or not supported.
    pub fn from_fll(text: &str) -> Result<(Self, Vec<FileNotice>), Error> {
        let sections = sections(text)?;
        let of_kind = |kind| sections.iter().filter(move |section| section.kind == kind);
        let mut draft = Draft::default();
        if let Some(second) = of_kind("Engine").nth(1) {
            return Err(second
                .name
                .error("a second `Engine` is not supported; give each its own file"));
        }
        draft.name = of_kind("Engine").map(|engine| engine.name.rest()).collect();
        draft.inputs = of_kind("InputVariable").map(Section::input).collect::<Result<_, _>>()?;
        let inputs =
            Names::new(draft.inputs.iter().map(|input| input.variable.name.to_string()), true);
        let mut functions = 0;
        for section in of_kind("OutputVariable") {
            draft.outputs.push(section.output(&inputs, &mut functions)?);
        }
        let start = sections.first().map_or(Cursor::new("", 1), |first| first.name);
        for (kind, side) in [("InputVariable", &draft.inputs), ("OutputVariable", &draft.outputs)] {
            if side.is_empty() {
                return Err(start.error(format!("the file has no `{kind}`")));
            }
        }

        draft.rename_twin_terms();
        let vocabulary = draft.vocabulary(Dialect::Fll)?;
        let mut reader = Reader { draft, vocabulary, sources: HashMap::new(), copied: 0 };
        of_kind("RuleBlock").try_for_each(|block| reader.block(block))?;
        reader.draft.finish(start)
    }
}

fn sections(text: &str) -> Result<Vec<Section<'_>>, Error> {
    let mut sections = Vec::<Section>::new();
    for (number, line) in lines(text) {
        let mut cursor = Cursor::new(line.split('#').next().unwrap_or_default().trim_end(), number);
        if cursor.is_at_end() {
            continue;
        }
        let start = cursor;
        let keys = match sections.last().map(|section| section.kind) {
            None => &[],
            Some("Engine") => &["description"][..],
            Some("InputVariable") => INPUT_KEYS,
            Some("OutputVariable") => OUTPUT_KEYS,
            Some(_) => BLOCK_KEYS,
        };
        let known = keys.iter().chain(&SECTIONS).copied();
        let key = known
            .clone()
            .find(|key| cursor.take(key))
            .ok_or_else(|| start.unknown("a key", known))?;
        cursor.keyword(&[":"])?;
        match sections.last_mut().filter(|_| keys.contains(&key)) {
            Some(section) => {
                let may_repeat = ["term", "rule", "description"].contains(&key);
                if !may_repeat && section.entries.iter().any(|entry| entry.0 == key) {
                    return Err(start.error(format!("a second `{key}` in this section")));
                }
                section.entries.push((key, cursor));
            }
            None => sections.push(Section { kind: key, name: cursor, entries: Vec::new() }),
        }
    }
    Ok(sections)
}

impl<'a> Section<'a> {
    fn all(&self, key: &str) -> impl Iterator<Item = Cursor<'a>> {
        self.entries.iter().filter(move |entry| entry.0 == key).map(|entry| entry.1)
    }

    /// A value, unless it is left out, empty or `none`.
    fn value(&self, key: &str) -> Option<Cursor<'a>> {
        self.all(key).find(|value| !value.is_at_end() && !value.rest().eq_ignore_ascii_case("none"))
    }

    fn choice<T: Copy>(&self, key: &str, words: Words<T>) -> Result<Option<T>, Error> {
        let read = |mut value: Cursor| {
            let meaning = value.choice(&format!("`{key}`"), words)?;
            value.end("the line's end").map(|()| meaning)
        };
        self.value(key).map(read).transpose()
    }

    /// Refuses a switch that is set to `refused`.
    fn refuse(&self, key: &str, refused: bool, reason: &str) -> Result<(), Error> {
        match self.value(key) {
            Some(value) if self.choice(key, TRUTH)? == Some(refused) => {
                Err(value.error(format!("`{key}: {refused}` is not supported{reason}")))
            }
            _ => Ok(()),
        }
    }

    /// What inputs and outputs have in common, but for terms.
    fn variable(&self) -> Result<Declared<'a>, Error> {
        if self.name.is_at_end() {
            return Err(self.name.expected("a name"));
        }
        let name = check_name(self.name.rest()).map_err(|cause| self.name.error(cause))?;
        let mut declared = Declared::new(name, self.name);
        self.refuse("enabled", false, " for a variable")?;
        declared.variable.clamp = self.choice("lock-range", TRUTH)? == Some(true);
        let Some(start) = self.value("range") else {
            declared.variable.clamp = false;
            return Ok(declared);
        };
        let mut value = start;
        let [low, high] = value.numbers()?[..] else { return Err(start.expected("two numbers")) };
        value.end("the line's end")?;
        if low == f64::NEG_INFINITY && high == f64::INFINITY {
            declared.variable.clamp = false;
        } else {
            declared.set_range([low, high], start)?;
        }
        Ok(declared)
    }

    fn terms(&self) -> Result<Vec<Term>, Error> {
        let term = |mut value: Cursor| {
            let term = Term::new(value.label()?, read_set(&mut value)?);
            value.end("a number").map(|()| term)
        };
        self.all("term").map(term).collect()
    }

    fn input(&self) -> Result<Declared<'a>, Error> {
        let mut input = self.variable()?;
        input.variable.terms = self.terms()?;
        Ok(input)
    }

    /// `functions` counts those of all outputs.
    fn output(&self, inputs: &Names, functions: &mut usize) -> Result<Declared<'a>, Error> {
        let mut output = self.variable()?;
        for key in ["lock-previous", "lock-valid"] {
            self.refuse(key, true, ": holding the last answer would give the system a state")?;
        }
        if let Some(start) = self.value("default") {
            let mut value = start;
            if !value.take("nan") {
                let default = value.signed().filter(|default| default.is_finite());
                output.variable.default =
                    Some(default.ok_or_else(|| start.expected("a finite number or `nan`"))?);
            }
            value.end("the line's end")?;
        }
        let lacks = |what: &str| self.name.error(format!("this output needs {what}"));
        let mut value = self
            .value("defuzzifier")
            .ok_or_else(|| lacks("a `defuzzifier`, such as `Centroid`"))?;
        output.defuzzifier = Some(value.choice("a defuzzifier", DEFUZZIFIER)?);
        let takes_all = self.all("description").any(|description| description.rest() == ALL_MAXIMA);
        if takes_all && output.defuzzifier == Some(Defuzzifier::MeanOfFirstMaxima) {
            output.defuzzifier = Some(Defuzzifier::MeanOfMaxima);
        }
        let key = if self.value("accumulation").is_some() { "accumulation" } else { "aggregation" };
        if output.is_weighted() {
            if !value.is_at_end() {
                value.choice(
                    "a type of weighted defuzzifier",
                    &[("Automatic", ()), ("TakagiSugeno", ())],
                )?;
            }
            *functions += self.all("term").count();
            check_coefficients(*functions, inputs.all.len())
                .map_err(|cause| self.name.error(cause))?;
            output.functions =
                self.all("term").map(|term| function(term, inputs)).collect::<Result<_, _>>()?;
        } else {
            let _resolution = value.number();
            let aggregation = self.choice(key, AGGREGATION)?;
            output.aggregation =
                Some(aggregation.ok_or_else(|| lacks("an `aggregation`, such as `Maximum`"))?);
            output.variable.terms = self.terms()?;
            if !output.has_range {
                return Err(lacks("a finite `range`"));
            }
        }
        value.end("the line's end").map(|()| output)
    }
}

fn function(mut value: Cursor, inputs: &Names) -> Result<Function, Error> {
    let label = value.label()?.to_owned();
    let start = value;
    let linear = if value.take("Function") {
        value.function(inputs)?
    } else if value.take("Constant") || value.take("Linear") {
        let mut slopes = value.numbers()?;
        let count = if { start }.take("Linear") { inputs.all.len() } else { 0 };
        // The constant of a linear function may be left out.
        let constant = match slopes.len() {
            found if found == count + 1 => slopes.pop().unwrap_or_default(),
            found if found == count && count > 0 => 0.0,
            found => {
                return Err(
                    start.error(format!("this takes {} numbers here, but has {found}", count + 1))
                );
            }
        };
        Linear { constant, slopes }
    } else {
        read_set(&mut value)?;
        return Err(start.error(
            "a weighted defuzzifier over shapes, as in Tsukamoto's method, is not supported; use \
             `Constant` or `Linear` terms",
        ));
    };
    check_linear(&linear, linear.slopes.len()).map_err(|cause| start.error(cause))?;
    value.end("the line's end").map(|()| (label, linear))
}

struct Reader<'a> {
    draft: Draft<'a>,
    vocabulary: Vocabulary,
    /// The rules so far that conclude each term of each output.
    sources: HashMap<(usize, usize), Vec<usize>>,
    copied: usize,
}

impl Reader<'_> {
    fn block(&mut self, section: &Section) -> Result<(), Error> {
        if section.choice("enabled", TRUTH)? == Some(false) {
            self.draft.notices.push(FileNotice::DisabledBlock { line: section.name.line() });
            return Ok(());
        }
        // Before version 6, `activation` named the implication.
        let earlier = section.choice("activation", IMPLICATION).ok().flatten();
        if earlier.is_none() {
            section.choice("activation", &[("General", ())])?;
        }
        let implication = match section.choice("implication", IMPLICATION) {
            // The weighted defuzzifiers do not use it.
            Err(_) if self.draft.outputs.iter().all(Declared::is_weighted) => {
                section.choice("implication", AND).map(|_| None)?
            }
            implication => implication?,
        };
        let block = Block {
            and: section.choice("conjunction", AND)?,
            or: section.choice("disjunction", OR)?,
            implication: implication.or(earlier),
            aggregation: None,
        };
        section.all("rule").try_for_each(|rule| self.rule(rule, block))
    }

    fn rule(&mut self, start: Cursor, block: Block) -> Result<(), Error> {
        let Self { draft, vocabulary, sources, copied } = self;
        let mut joins = Vec::new();
        // fuzzylite gives an output's term the aggregated strength of the earlier rules that conclude it.
        let mut chain = |output: usize, term: usize| {
            let rules = sources.get(&(output, term)).ok_or(
                "a condition on an output is supported only where earlier rules conclude that shape",
            )?;
            let rules = rules.iter().map(|&rule| &draft.rules[rule]);
            if rules.clone().any(|rule| rule.weight != 1.0) {
                return Err(
                    "a condition on an output that weighted rules conclude is not supported".into(),
                );
            }
            *copied += rules.clone().map(|rule| rule.when.iter().len() + 1).sum::<usize>();
            if *copied > MAX_COPIED_CONDITIONS {
                return Err(format!(
                    "conditions on outputs may stand for at most {MAX_COPIED_CONDITIONS} on inputs; chain fewer rules"
                ));
            }
            match draft.outputs[output].aggregation.filter(|_| rules.len() > 1) {
                None => {}
                Some(Aggregation::Maximum) => joins.push(TConorm::Maximum),
                Some(Aggregation::ProbabilisticOr) => joins.push(TConorm::ProbabilisticOr),
                Some(_) => {
                    return Err(
                        "a condition on an output whose terms are summed is not supported".into()
                    );
                }
            }
            Ok(Antecedent::any(rules.map(|rule| rule.when.clone())))
        };
        let mut cursor = start;
        let parsed = vocabulary.rule(&mut cursor, Some(&mut chain))?;
        cursor.end("`and`, `with` or the rule's end")?;
        for or in joins {
            agree(&mut draft.or, Some(or), "aggregation, which acts as a disjunction,", start)?;
        }
        for then in &parsed.rule.then {
            if let Consequent::Set { term, .. } = then.consequent {
                sources.entry((then.output, term)).or_default().push(draft.rules.len());
            }
        }
        draft.add(parsed, block, start)
    }
}
