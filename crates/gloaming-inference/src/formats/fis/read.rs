use std::collections::{BTreeMap, HashSet};

use gloaming_sets::{Defuzzifier, Membership};

use super::sections::{self, Entries, Line, QUOTES, Section};
use super::{error, is_binary, shapes, words};
use crate::formats::text::{Dialect, Function, Vocabulary};
use crate::formats::{FileNotice, Words, check_coefficients, check_name};
use crate::system::Parts;
use crate::validity::{check_linear, check_variable};
use crate::{Error, Linear, Operators, RuleSystem, Term, Variable};

const TYPE_2: &str = "this is a type-2 system, which is not read, because how its lower functions \
                      are built cannot be checked";

/// fuzzylite's keys, each with the value at which it changes nothing.
const FUZZYLITE_KEYS: [(&str, &str); 3] =
    [("Enabled", "1"), ("LockPrevious", "0"), ("LockValid", "0")];

impl RuleSystem {
    /// Reads a type-1 system from the text of a MATLAB `.fis` file.
    ///
    /// # Errors
    /// Words the line of anything that is malformed, missing or not supported.
    pub fn from_fis(text: &str) -> Result<(Self, Vec<FileNotice>), Error> {
        if is_binary(text) {
            return Err(error(1, "this is a binary MAT-file; in MATLAB, save it with `writeFIS`"));
        }
        let mut sections = sections::split(text)?;
        let header = sections.remove("system").ok_or_else(|| error(1, "there is no `[System]`"))?;
        let mut system = Entries::new(&header)?;
        if let Some(key) = system.take("TypeReductionMethod").or(system.take("TypeRedMethod")) {
            return Err(key.error(TYPE_2));
        }
        if let Some(key) = system.take("Ninputs") {
            return Err(
                key.error("this is FisPro's format, which shares only its ending with MATLAB's")
            );
        }
        let is_sugeno = system.require("Type")?.choice("a type of system", words::TYPE)?;
        let defuzzifier = system.require("DefuzzMethod")?;
        let operators = operators(&mut system, defuzzifier, is_sugeno)?;
        let name = system.take("Name").map_or("", Line::unquoted).to_owned();
        system.take("Version");
        system.take("DisableStructuralChecks");

        let [inputs, outputs] = ["input", "output"].map(|role| numbered(&mut sections, role));
        let rules = sections.remove("rules").map(|section| section.lines).unwrap_or_default();
        if let Some(Section { title, .. }) = sections.into_values().next() {
            return Err(title.expected("`Rules`, or the next of `Input1`, … or `Output1`, …"));
        }
        let mut reader = Reader::default();
        system.check_count("NumInputs", "inputs", inputs.len(), &mut reader.notices)?;
        system.check_count("NumOutputs", "outputs", outputs.len(), &mut reader.notices)?;
        let (inputs, _) = reader.variables(&inputs, None)?;
        let (outputs, functions) = reader.variables(&outputs, is_sugeno.then_some(inputs.len()))?;

        if is_sugeno {
            check_coefficients(rules.len().saturating_mul(outputs.len()), inputs.len())
                .map_err(|cause| header.title.error(cause))?;
        }
        let functions = functions.into_iter().map(|functions| is_sugeno.then_some(functions));
        let vocabulary = Vocabulary::new(&inputs, &outputs, functions.collect(), Dialect::Plain);
        let rules: Vec<_> =
            rules.iter().map(|&line| vocabulary.fis_rule(line)).collect::<Result<_, _>>()?;
        system.check_count("NumRules", "rules", rules.len(), &mut reader.notices)?;
        system.finish(&mut reader.notices)?;
        reader.notices.extend(FileNotice::of_outputs(&outputs));
        let picks_an_end = [Defuzzifier::SmallestOfMaxima, Defuzzifier::LargestOfMaxima]
            .contains(&operators.defuzzifier);
        if picks_an_end && outputs.iter().any(|output| output.range[0] < 0.0) {
            reader.notices.push(FileNotice::SignedMaxima { line: defuzzifier.number });
        }

        let parts = Parts { name, inputs, outputs, rules, operators: Some(operators) };
        let system = Self::try_from(parts).map_err(|cause| header.title.error(cause))?;
        let Reader { mut notices, padded: lines } = reader;
        notices.extend((!lines.is_empty()).then_some(FileNotice::SurplusParameters { lines }));
        Ok((system, notices))
    }
}

fn operators(system: &mut Entries, defuzzifier: Line, is_sugeno: bool) -> Result<Operators, Error> {
    /// fuzzylite leaves empty a method that no rule uses.
    fn method<T: Copy>(system: &mut Entries, key: &str, names: Words<T>) -> Result<T, Error> {
        let value = system.require(key)?;
        if value.unquoted().is_empty() { Ok(names[0].1) } else { value.choice(key, names) }
    }
    let (and, or) =
        (method(system, "AndMethod", words::AND)?, method(system, "OrMethod", words::OR)?);
    if is_sugeno {
        // Whatever these say, a Sugeno system multiplies and adds.
        system.take("ImpMethod");
        system.take("AggMethod");
        let defuzzifier = defuzzifier.choice("a Sugeno DefuzzMethod", words::SUGENO_DEFUZZIFIER)?;
        return Ok(Operators { and, or, defuzzifier, ..Operators::TSK });
    }
    Ok(Operators {
        and,
        or,
        implication: method(system, "ImpMethod", words::IMPLICATION)?,
        aggregation: method(system, "AggMethod", words::AGGREGATION)?,
        defuzzifier: defuzzifier.choice("a Mamdani DefuzzMethod", words::MAMDANI_DEFUZZIFIER)?,
        ..Operators::MAMDANI
    })
}

fn numbered<'a>(sections: &mut BTreeMap<String, Section<'a>>, role: &str) -> Vec<Section<'a>> {
    (1..=sections.len()).map_while(|number| sections.remove(&format!("{role}{number}"))).collect()
}

#[derive(Default)]
struct Reader {
    notices: Vec<FileNotice>,
    /// The lines that have surplus parameters.
    padded: Vec<usize>,
}

impl Reader {
    /// Variables with terms or else, given the number of inputs, with functions.
    fn variables(
        &mut self,
        sections: &[Section],
        functions_of: Option<usize>,
    ) -> Result<(Vec<Variable>, Vec<Vec<Function>>), Error> {
        let mut names = HashSet::new();
        let read = sections.iter().zip(1..).map(|(section, number)| {
            let (mut variable, functions) = self.variable(section, functions_of)?;
            let name = &mut variable.name.column;
            if names.contains(name) {
                while names.contains(name) {
                    *name = format!("{name}_{number}");
                }
                let line = section.title.number;
                self.notices.push(FileNotice::Renamed { line, name: name.clone() });
            }
            names.insert(name.clone());
            Ok((variable, functions))
        });
        read.collect()
    }

    fn variable(
        &mut self,
        section: &Section,
        functions_of: Option<usize>,
    ) -> Result<(Variable, Vec<Function>), Error> {
        let mut entries = Entries::new(section)?;
        if let Some(upper) = entries.take("MF1U") {
            return Err(upper.error(TYPE_2));
        }
        let (name, range) = (name(entries.require("Name")?)?, entries.require("Range")?);
        let name = if name.is_empty() { section.title.text.to_lowercase() } else { name.into() };
        let [low, high] = range.vector()?[..] else { return Err(range.expected("`[low high]`")) };
        let mut variable = Variable::new(name, low, high);
        check_variable(&variable).map_err(|cause| range.error(cause))?;
        if let Some(lock) = entries.take("LockRange") {
            variable.clamp = lock.choice("LockRange", &[("0", false), ("1", true)])?;
        }
        let default =
            entries.take("Default").filter(|value| !value.text.eq_ignore_ascii_case("nan"));
        variable.default = default.map(Line::number).transpose()?;
        for (key, neutral) in FUZZYLITE_KEYS {
            if let Some(value) =
                entries.take(key).filter(|value| !value.text.eq_ignore_ascii_case(neutral))
            {
                return Err(
                    value.error(format!("fuzzylite's `{key}` is supported only as `{neutral}`"))
                );
            }
        }

        let lines =
            (1..=section.lines.len()).map_while(|number| entries.take(&format!("MF{number}")));
        let lines: Vec<_> = lines.collect();
        let mut functions = Vec::new();
        for &line in &lines {
            let (label, kind, parameters) = split_term(line)?;
            match functions_of {
                Some(inputs) => {
                    functions.push((label.into(), self.function(kind, &parameters, inputs)?));
                }
                None => variable.terms.push(Term::new(label, self.set(kind, &parameters)?)),
            }
        }
        entries.check_count("NumMFs", "terms here", lines.len(), &mut self.notices)?;
        entries.finish(&mut self.notices)?;
        Ok((variable, functions))
    }

    fn set(&mut self, kind: Line, parameters: &[f64]) -> Result<Membership, Error> {
        let (count, shape) = kind.choice("a shape", shapes::READERS)?;
        shapes::set(shape(self.first(count, kind, parameters)?)).map_err(|cause| kind.error(cause))
    }

    fn function(&mut self, kind: Line, parameters: &[f64], inputs: usize) -> Result<Linear, Error> {
        let is_linear = kind.choice("a Sugeno output", &[("constant", false), ("linear", true)])?;
        let slopes = if is_linear { inputs } else { 0 };
        // The constant comes last, so any surplus but padding would leave it in doubt.
        if parameters.iter().skip(slopes + 1).any(|&surplus| surplus != 0.0) {
            return Err(wrong_count(kind, slopes + 1, parameters.len()));
        }
        let used = self.first(slopes + 1, kind, parameters)?;
        let linear = Linear { constant: used[slopes], slopes: used[..slopes].to_vec() };
        check_linear(&linear, slopes).map_err(|cause| kind.error(cause))?;
        Ok(linear)
    }

    fn first<'p>(
        &mut self,
        count: usize,
        kind: Line,
        parameters: &'p [f64],
    ) -> Result<&'p [f64], Error> {
        self.padded.extend((parameters.len() > count).then_some(kind.number));
        parameters.get(..count).ok_or_else(|| wrong_count(kind, count, parameters.len()))
    }
}

fn wrong_count(kind: Line, count: usize, found: usize) -> Error {
    kind.error(format!("`{}` takes {count} parameters here, but has {found}", kind.unquoted()))
}

/// `'label':'kind',[parameters]`, where the label may hold any of that punctuation.
fn split_term(line: Line<'_>) -> Result<(&str, Line<'_>, Vec<f64>), Error> {
    let malformed = || line.expected("`'label':'shape',[parameters]`");
    let is_between_quotes = |&(at, _): &(usize, &str)| {
        line.text[..at].trim_end().ends_with(QUOTES)
            && line.text[at + 1..].trim_start().starts_with(QUOTES)
    };
    let mut colons = line.text.match_indices(':');
    let (colon, _) =
        colons.clone().find(is_between_quotes).or(colons.next()).ok_or_else(malformed)?;
    let (kind, vector) = line.text[colon + 1..].split_once(',').ok_or_else(malformed)?;
    let vector = line.part(vector);
    if vector.uncommented().matches('[').count() > 1 {
        return Err(line.error(TYPE_2));
    }
    Ok((name(line.part(&line.text[..colon]))?, line.part(kind), vector.vector()?))
}

fn name(line: Line<'_>) -> Result<&str, Error> {
    check_name(line.unquoted()).map_err(|cause| line.error(cause))
}
