use std::collections::{HashMap, HashSet};

use gloaming_sets::{Aggregation, Defuzzifier, Hedge, Implication, Membership, TConorm};

use super::{AGGREGATION, ALL_MAXIMA, AND, DEFUZZIFIER, IMPLICATION, OR, shapes};
use crate::evaluation::plan::Output;
use crate::formats::blocks::pooled;
use crate::formats::text::FUZZYLITE_HEDGES;
use crate::formats::{Words, word_for};
use crate::number::exact;
use crate::wording::bracketed;
use crate::{
    Antecedent, Conclusion, Condition, Consequent, Error, Linear, Operators, Rule, RuleSystem,
    Variable,
};

/// The cells on which fuzzylite is told to defuzzify, which bring it close to our exact answers.
const RESOLUTION: usize = 10_000;

/// The words and functions of fuzzylite's rules, which no name may be.
const RESERVED: &str = "if is then with and or not any very extremely somewhat seldom none abs acos acosh \
    asin asinh atan atan2 atanh ceil cos cosh eq exp fabs floor fmod ge gt le log log10 log1p lt max min neq \
    pow round sin sinh sqrt tan tanh";

impl RuleSystem {
    /// The text of a fuzzylite `.fll` file that gives the same answers, with every digit kept.
    ///
    /// fuzzylite's names hold only ASCII letters, digits, `_` and `.`, so others become `_`, and a
    /// comment gives a variable's name as it was.
    ///
    /// # Errors
    /// Names the first thing that the format cannot hold, such as a type-2 set.
    pub fn to_fll(&self) -> Result<String, Error> {
        if self.is_type_2() {
            return Err(beyond("a type-2 set"));
        }
        let mut lines = vec![format!("Engine: {}", Spelling::default().of(self.name()))];
        let mut spelling = Spelling::default();
        let mut inputs = Vec::new();
        for variable in self.inputs() {
            let mut input = Named::new(variable, &mut spelling)?;
            variable
                .terms
                .iter()
                .try_for_each(|term| input.add_set(&term.name, &term.set).map(drop))?;
            lines.extend(input.lines("InputVariable", Vec::new()));
            inputs.push(input);
        }

        let singletons = self.singletons()?;
        let is_pooled = |output: usize| {
            singletons[output] && self.operators_of(output).aggregation != Aggregation::Sum
        };
        let rules = self.rules_to_write(is_pooled)?;
        let mut outputs = Vec::new();
        for (index, &has_singletons) in singletons.iter().enumerate() {
            let output = self.output(index, has_singletons, &rules, &mut spelling)?;
            lines.extend(output.named.lines("OutputVariable", output.settings()?));
            outputs.push(output);
        }

        let Operators { and, or, .. } = self.operators();
        let implications = outputs.iter().filter_map(Written::implication);
        let mut implications: Vec<_> = implications.collect();
        implications.sort_by_key(|&implication| implication != Implication::Minimum);
        implications.dedup();
        implications.extend(implications.is_empty().then_some(Implication::Product));
        for &implication in &implications {
            lines.extend([
                "RuleBlock:".into(),
                format!("  conjunction: {}", word(AND, and)?),
                format!("  disjunction: {}", word(OR, or)?),
                format!("  implication: {}", word(IMPLICATION, implication)?),
                "  activation: General".into(),
            ]);
            let block = outputs
                .iter()
                .filter(|output| output.implication().unwrap_or(implications[0]) == implication);
            for (index, rule) in rules.iter().enumerate() {
                let then: Vec<_> = block
                    .clone()
                    .filter_map(|output| output.conclusions.get(&index))
                    .cloned()
                    .collect();
                if !then.is_empty() {
                    let weight = if rule.weight == 1.0 {
                        String::new()
                    } else {
                        format!(" with {}", rule.weight)
                    };
                    let when = self.antecedent(&rule.when, &inputs)?;
                    lines.push(format!("  rule: if {when} then {}{weight}", then.join(" and ")));
                }
            }
        }
        Ok(lines.join("\n") + "\n")
    }

    /// Whether each output concludes only singletons, which fuzzylite must be given as constants.
    fn singletons(&self) -> Result<Vec<bool>, Error> {
        let outputs = self.plan.outputs.iter().zip(self.outputs());
        let check = |(output, variable): (&Output, &Variable)| match output {
            Output::Joined(joined) if !joined.upper.spikes().is_empty() => {
                let is_average = joined.operators.defuzzifier == Defuzzifier::Centroid
                    && joined.closed_form.is_some();
                is_average.then_some(true).ok_or_else(|| {
                    beyond(format!("a term with no area, as `{}` has", variable.name))
                })
            }
            _ => Ok(false),
        };
        outputs.map(check).collect()
    }

    /// fuzzylite averages constants rule by rule, so rules that share a singleton are joined.
    fn rules_to_write(&self, is_pooled: impl Fn(usize) -> bool) -> Result<Vec<Rule>, Error> {
        let mut concluded = HashSet::new();
        let conclusions =
            self.rules().iter().flat_map(|rule| &rule.then).filter(|then| is_pooled(then.output));
        let mut terms = conclusions.clone().filter_map(|then| match then.consequent {
            Consequent::Set { term, .. } => Some((then.output, term)),
            Consequent::Linear(_) => None,
        });
        if terms.all(|term| concluded.insert(term)) {
            return Ok(self.rules().to_vec());
        }
        let is_maximum = self.operators().or == TConorm::Maximum
            && conclusions
                .into_iter()
                .all(|then| self.operators_of(then.output).aggregation == Aggregation::Maximum);
        pooled(self.rules(), is_pooled)
            .filter(|_| is_maximum)
            .ok_or_else(|| beyond("singletons that several rules share"))
    }

    fn output(
        &self,
        index: usize,
        has_singletons: bool,
        rules: &[Rule],
        spelling: &mut Spelling,
    ) -> Result<Written<'_>, Error> {
        let variable = &self.outputs()[index];
        let operators = if has_singletons { Operators::TSK } else { self.operators_of(index) };
        let mut named = Named::new(variable, spelling)?;
        if !operators.defuzzifier.is_weighted() {
            variable
                .terms
                .iter()
                .try_for_each(|term| named.add_set(&term.name, &term.set).map(drop))?;
        }
        let mut conclusions = HashMap::new();
        for (place, rule) in rules.iter().enumerate() {
            let Some(Conclusion { consequent, label, .. }) = rule.conclusion(index) else {
                continue;
            };
            let term = match consequent {
                Consequent::Linear(linear) => {
                    named.add_function(label.as_deref().unwrap_or("f"), linear)
                }
                Consequent::Set { term, hedges } => {
                    let crate::Term { name, set, .. } = &variable.terms[*term];
                    let hedged = || {
                        beyond(format!(
                            "a hedge in a conclusion, as on `{name}` of `{}`",
                            variable.name
                        ))
                    };
                    match (&hedges[..], operators.defuzzifier.is_weighted()) {
                        ([], false) => named.terms[*term].0.clone(),
                        ([Hedge::Not], false) => named.add_set(
                            &format!("not_{name}"),
                            &set.complement().ok_or_else(hedged)?,
                        )?,
                        ([], true) => match set.defuzzify(Defuzzifier::Centroid, variable.range)? {
                            Some(constant) => {
                                named.add_function(name, &Linear { constant, slopes: Vec::new() })
                            }
                            None => continue,
                        },
                        _ => return Err(hedged()),
                    }
                }
            };
            conclusions.insert(place, format!("{} is {term}", named.name));
        }
        Ok(Written { named, operators, conclusions })
    }

    fn antecedent(&self, when: &Antecedent, inputs: &[Named]) -> Result<String, Error> {
        if when.is_empty() {
            return Ok(format!("{} is any", inputs[0].name));
        }
        if let Some(hedge) = when
            .iter()
            .flat_map(|when| &when.hedges)
            .find(|&&hedge| word_for(FUZZYLITE_HEDGES, hedge).is_none())
        {
            return Err(beyond(format!(
                "the hedge `{}`, to which fuzzylite gives another meaning",
                hedge.word()
            )));
        }
        // Each list of operators has the dual of the other's in the same place.
        let Operators { and, or, .. } = self.operators();
        let are_dual =
            AND.iter().position(|word| word.1 == and) == OR.iter().position(|word| word.1 == or);
        let positive = when.with_negation_inside(false);
        if !are_dual && when.negates_brackets() {
            return Err(beyond("`not` before brackets, unless `and` and `or` are duals"));
        }
        let condition = |Condition { input, term, hedges }: &Condition| {
            let hedges = hedges.iter().filter_map(|&hedge| word_for(FUZZYLITE_HEDGES, hedge));
            let words: Vec<_> = hedges.chain([inputs[*input].terms[*term].0.as_str()]).collect();
            format!("{} is {}", inputs[*input].name, words.join(" "))
        };
        let parts: Vec<_> =
            positive.parts().iter().map(|part| bracketed(part, &condition)).collect();
        Ok(parts.join(&format!(" {} ", positive.connective().word())))
    }
}

fn beyond(what: impl Into<String>) -> Error {
    Error::Unwritable { format: ".fll", what: what.into() }
}

fn word<T: PartialEq + Copy + std::fmt::Debug>(
    words: Words<T>,
    meaning: T,
) -> Result<&'static str, Error> {
    word_for(words, meaning).ok_or_else(|| beyond(format!("the operator {meaning:?}")))
}

fn numbers(numbers: &[f64]) -> String {
    numbers.iter().copied().map(exact).collect::<Vec<_>>().join(" ")
}

/// Gives each name a spelling of its own that fuzzylite accepts.
#[derive(Default)]
struct Spelling {
    /// Each spelling so far, and how often it has been asked for.
    taken: HashMap<String, usize>,
}

impl Spelling {
    fn of(&mut self, name: &str) -> String {
        let mut plain = name.replace(|c: char| !(c.is_ascii_alphanumeric() || c == '.'), "_");
        if plain.is_empty() {
            plain = "unnamed".into();
        }
        if RESERVED.split_whitespace().any(|word| word.eq_ignore_ascii_case(&plain)) {
            plain.push('_');
        }
        loop {
            let count = self.taken.entry(plain.clone()).or_default();
            *count += 1;
            if *count == 1 {
                return plain;
            }
            plain = format!("{plain}_{count}");
        }
    }
}

/// A variable and its terms, as they are spelt in the file.
struct Named<'a> {
    variable: &'a Variable,
    name: String,
    /// Each name and definition.
    terms: Vec<(String, String)>,
    /// The position of each term, by its name before spelling and its definition.
    places: HashMap<(String, String), usize>,
    spelling: Spelling,
}

impl<'a> Named<'a> {
    fn new(variable: &'a Variable, spelling: &mut Spelling) -> Result<Self, Error> {
        if variable.name.level.is_some() {
            return Err(beyond(format!("a column of text, such as `{}`", variable.name.column)));
        }
        let name = spelling.of(&variable.name.column);
        Ok(Self {
            variable,
            name,
            terms: Vec::new(),
            places: HashMap::new(),
            spelling: Spelling::default(),
        })
    }

    /// The variable's own terms keep their positions, and later ones are written once each.
    fn add(&mut self, name: &str, definition: String) -> String {
        let key = (name.to_owned(), definition.clone());
        match self.places.get(&key) {
            Some(&place)
                if self.terms.len() >= self.variable.terms.len()
                    || definition.starts_with("Constant") =>
            {
                self.terms[place].0.clone()
            }
            _ => {
                self.places.insert(key, self.terms.len());
                let spelt = self.spelling.of(name);
                self.terms.push((spelt.clone(), definition));
                spelt
            }
        }
    }

    fn add_set(&mut self, name: &str, set: &Membership) -> Result<String, Error> {
        let lacking = || beyond(format!("the shape of `{name}` of `{}`", self.variable.name));
        let (kind, mut parameters) = shapes::written(set.shape()).ok_or_else(lacking)?;
        parameters.extend((set.scale() != 1.0).then_some(set.scale()));
        Ok(self.add(name, format!("{kind} {}", numbers(&parameters))))
    }

    fn add_function(&mut self, name: &str, linear: &Linear) -> String {
        let constant = exact(linear.constant);
        if linear.is_constant() {
            return self.add(name, format!("Constant {constant}"));
        }
        self.add(name, format!("Linear {} {constant}", numbers(&linear.slopes)))
    }

    fn lines(&self, role: &str, settings: Vec<String>) -> Vec<String> {
        let Variable { name, range, clamp, .. } = self.variable;
        let mut lines = vec![format!("{role}: {}", self.name)];
        lines.extend(
            (name.column != self.name)
                .then(|| format!("  # {}", name.column.replace(char::is_control, " "))),
        );
        lines.push(format!("  range: {}", numbers(range)));
        lines.extend(clamp.then(|| "  lock-range: true".into()));
        lines.extend(settings);
        lines.extend(
            self.terms.iter().map(|(name, definition)| format!("  term: {name} {definition}")),
        );
        lines
    }
}

struct Written<'a> {
    named: Named<'a>,
    operators: Operators,
    /// By the position of the rule.
    conclusions: HashMap<usize, String>,
}

impl Written<'_> {
    fn implication(&self) -> Option<Implication> {
        (!self.operators.defuzzifier.is_weighted()).then_some(self.operators.implication)
    }

    fn settings(&self) -> Result<Vec<String>, Error> {
        let defuzzifier = word(DEFUZZIFIER, self.operators.defuzzifier)?;
        let mut settings = if self.operators.defuzzifier.is_weighted() {
            vec![format!("  defuzzifier: {defuzzifier} TakagiSugeno")]
        } else {
            let aggregation = word(AGGREGATION, self.operators.aggregation)?;
            vec![
                format!("  aggregation: {aggregation}"),
                format!("  defuzzifier: {defuzzifier} {RESOLUTION}"),
            ]
        };
        settings.extend(
            self.named.variable.default.map(|default| format!("  default: {}", exact(default))),
        );
        let takes_all = self.operators.defuzzifier == Defuzzifier::MeanOfMaxima;
        settings.extend(takes_all.then(|| format!("  description: {ALL_MAXIMA}")));
        Ok(settings)
    }
}
