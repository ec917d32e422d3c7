//! Rules from text.

mod cursor;
mod function;
mod names;

use gloaming_sets::Hedge;

pub(super) use self::cursor::Cursor;
pub(super) use self::names::Names;
use super::{Words, lines};
use crate::validity::check_weight;
use crate::{
    Antecedent, Conclusion, Condition, Connective, Consequent, Error, Linear, MAX_NESTING, Rule,
    RuleSystem, Variable,
};

/// fuzzylite's `extremely` is not the cube.
pub(super) const FUZZYLITE_HEDGES: Words<Hedge> = &[
    ("not", Hedge::Not),
    ("somewhat", Hedge::Somewhat),
    ("very", Hedge::Very),
    ("extremely", Hedge::Indeed),
    ("seldom", Hedge::Seldom),
];

impl RuleSystem {
    /// A system whose rules are written one to a line, with the operators of [`new`](Self::new).
    ///
    /// ```text
    /// if service is poor or food is rancid then tip is cheap    # a comment
    /// if service is good and not (food is rancid or food is bland) then tip is generous
    /// if service is not very good then tip is cheap and mood is somewhat low with 0.5
    /// if service is good then tip = 5 + 1.5 * service - food
    /// always tip = 10
    /// 5. If (service is good) then (tip is average)(mood is high) (1)    # as MATLAB prints it
    /// ```
    ///
    /// The words of the grammar may be in any case. Names may hold spaces, and the longest that
    /// fits is taken. `not` binds tightest, then `and`, then `or`.
    ///
    /// # Errors
    /// Those of `new`, or one that points at the first word that does not fit, and suggests the
    /// nearest name.
    pub fn parse(
        inputs: Vec<Variable>,
        outputs: Vec<Variable>,
        rules: &str,
    ) -> Result<Self, Error> {
        let vocabulary = Vocabulary::new(&inputs, &outputs, Vec::new(), Dialect::Plain);
        let lines = lines(rules).map(|(line, text)| Cursor::new(text, line));
        let rules =
            lines.filter(|cursor| !cursor.is_at_end()).map(|cursor| vocabulary.line(cursor));
        Self::new(inputs, outputs, rules.collect::<Result<_, _>>()?)
    }
}

/// Whose rules these are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// Ours, and MATLAB's.
    Plain,
    Fll,
    Fcl,
}

/// A Sugeno output's label and function. A constant may have no slopes here.
pub(super) type Function = (String, Linear);

/// The names that rules can use.
pub(super) struct Vocabulary {
    pub inputs: Side,
    pub outputs: Side,
    /// Of each output that has them in place of terms.
    pub functions: Vec<Option<Vec<Function>>>,
    dialect: Dialect,
}

pub(super) struct Side {
    pub variables: Names,
    pub terms: Vec<Names>,
}

/// A rule, and what its text used.
pub(super) struct Parsed {
    pub rule: Rule,
    pub uses_and: bool,
    pub uses_or: bool,
    /// Whether reading from left to right would give it another meaning.
    pub needs_precedence: bool,
}

/// Gives what stands for "this output is that term" among a rule's conditions, or why nothing can.
pub(super) type Chain<'a> = &'a mut dyn FnMut(usize, usize) -> Result<Antecedent, String>;

impl Vocabulary {
    pub(super) fn new(
        inputs: &[Variable],
        outputs: &[Variable],
        mut functions: Vec<Option<Vec<Function>>>,
        dialect: Dialect,
    ) -> Self {
        let ignores_case = dialect != Dialect::Plain;
        let side = |variables: &[Variable]| {
            let terms = |variable: &Variable| {
                Names::new(variable.terms.iter().map(|term| term.name.clone()), ignores_case)
            };
            Side {
                variables: Names::new(
                    variables.iter().map(|variable| variable.name.to_string()),
                    ignores_case,
                ),
                terms: variables.iter().map(terms).collect(),
            }
        };
        functions.resize(outputs.len(), None);
        let mut outputs = side(outputs);
        for (terms, functions) in outputs.terms.iter_mut().zip(&functions) {
            if let Some(functions) = functions {
                *terms = Names::new(functions.iter().map(|(label, _)| label.clone()), ignores_case);
            }
        }
        Self { inputs: side(inputs), outputs, functions, dialect }
    }

    /// A rule that fills its line, and may be numbered.
    pub(super) fn line(&self, mut cursor: Cursor) -> Result<Rule, Error> {
        let _position_in_a_list = cursor.number();
        let parsed = self.rule(&mut cursor, None)?;
        cursor.end("`and`, `with` or the rule's end").map(|()| parsed.rule)
    }

    /// Passes one rule.
    pub(super) fn rule(&self, cursor: &mut Cursor, chain: Option<Chain>) -> Result<Parsed, Error> {
        let rule = Rule::new(Antecedent::ALWAYS, Vec::new());
        let parsed = Parsed { rule, uses_and: false, uses_or: false, needs_precedence: false };
        let mut parser = Parser { cursor: *cursor, known: self, chain, parsed };
        parser.rule()?;
        *cursor = parser.cursor;
        Ok(parser.parsed)
    }

    /// How many slopes one rule can hold.
    pub(super) fn coefficients_of_a_rule(&self) -> usize {
        self.functions.iter().flatten().count() * self.inputs.terms.len()
    }

    /// That an output follows one of its functions.
    pub(super) fn labelled(&self, output: usize, function: &Function) -> Conclusion {
        let (label, mut linear) = function.clone();
        linear.slopes.resize(self.inputs.terms.len(), 0.0);
        Conclusion { output, consequent: Consequent::Linear(linear), label: Some(label) }
    }
}

struct Parser<'a, 'b, 'c> {
    cursor: Cursor<'a>,
    known: &'b Vocabulary,
    chain: Option<Chain<'c>>,
    parsed: Parsed,
}

impl Parser<'_, '_, '_> {
    fn rule(&mut self) -> Result<(), Error> {
        if self.cursor.keyword(&["if", "always"])? == "if" {
            let start = self.cursor;
            self.parsed.rule.when = self.alternatives(0)?;
            if !self.parsed.rule.when.nests_within(MAX_NESTING) {
                return Err(start.error(too_deep()));
            }
            self.cursor.keyword(&["and", "or", "then"])?;
        }
        loop {
            let conclusion = self.bracketed(Self::conclusion)?;
            self.parsed.rule.then.push(conclusion);
            let mut ahead = self.cursor;
            let is_bracket = ahead.take("(");
            if (is_bracket && ahead.number().is_some() && ahead.take(")"))
                || self.cursor.take("with")
            {
                self.parsed.rule.weight = self.bracketed(Self::weight)?;
                return Ok(());
            }
            if !(is_bracket || self.cursor.take("and") || self.cursor.take(",")) {
                return Ok(());
            }
        }
    }

    /// A part that may stand in round brackets.
    fn bracketed<T>(
        &mut self,
        part: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let is_open = self.cursor.take("(");
        let part = part(self)?;
        if is_open {
            self.cursor.keyword(&[")"])?;
        }
        Ok(part)
    }

    fn weight(&mut self) -> Result<f64, Error> {
        let start = self.cursor;
        let weight = self.cursor.number().ok_or_else(|| start.expected("a weight from 0 to 1"))?;
        check_weight(weight).map_err(|cause| start.error(cause))
    }

    /// Lists of "and", joined by "or".
    fn alternatives(&mut self, depth: usize) -> Result<Antecedent, Error> {
        let mut alternatives = Vec::new();
        loop {
            let mut parts = vec![self.part(depth)?];
            while self.cursor.take(Connective::And.word()) {
                self.parsed.uses_and = true;
                self.parsed.needs_precedence |= !alternatives.is_empty();
                parts.push(self.part(depth)?);
            }
            alternatives.push(Antecedent::all(parts));
            if !self.cursor.take(Connective::Or.word()) {
                return Ok(Antecedent::any(alternatives));
            }
            self.parsed.uses_or = true;
        }
    }

    fn part(&mut self, depth: usize) -> Result<Antecedent, Error> {
        let start = self.cursor;
        let Vocabulary { inputs, outputs, dialect, .. } = self.known;
        if depth > MAX_NESTING {
            return Err(start.error(too_deep()));
        }
        if let Some(input) = self.cursor.try_name(&inputs.variables)? {
            self.cursor.keyword(&["is"])?;
            let is_term = { self.cursor }.try_name(&inputs.terms[input])?.is_some();
            if *dialect != Dialect::Plain && !is_term && self.cursor.take("any") {
                return Ok(Antecedent::ALWAYS);
            }
            let (term, hedges) = self.term(inputs, input)?;
            return Ok(Condition { input, term, hedges }.into());
        }
        if let Some(output) = self.cursor.try_name(&outputs.variables)? {
            return self.chained(output, start);
        }
        if self.cursor.take("not") {
            return Ok(!self.part(depth + 1)?);
        }
        if !self.cursor.take("(") {
            return Err(self.cursor.unknown("an input", inputs.variables.iter()));
        }
        let inner = self.alternatives(depth + 1)?;
        self.cursor.keyword(&["and", "or", ")"]).map_err(|_| self.cursor.expected("`)`"))?;
        Ok(inner)
    }

    fn chained(&mut self, output: usize, start: Cursor) -> Result<Antecedent, Error> {
        self.cursor.keyword(&["is"])?;
        let (term, hedges) = self.term(&self.known.outputs, output)?;
        let Some(chain) = &mut self.chain else {
            return Err(
                start.error("this is an output, and conditions on outputs are not supported")
            );
        };
        let source = chain(output, term).map_err(|problem| start.error(problem))?;
        hedges.iter().try_fold(source, |source, hedge| match hedge {
            Hedge::Not if hedges.len() == 1 => Ok(!source),
            _ => Err(start.error("a hedge on an output among the conditions is not supported")),
        })
    }

    fn conclusion(&mut self) -> Result<Conclusion, Error> {
        let start = self.cursor;
        let known = self.known;
        let output = self.cursor.name("an output", &known.outputs.variables)?;
        if self.parsed.rule.conclusion(output).is_some() {
            return Err(start.error("this rule has concluded about this output already"));
        }
        let verbs: &[_] = if known.dialect == Dialect::Plain { &["is", "="] } else { &["is"] };
        if self.cursor.keyword(verbs)? == "=" {
            return Ok(Conclusion::function(
                output,
                self.cursor.function(&known.inputs.variables)?,
            ));
        }
        let start = self.cursor;
        let (term, hedges) = self.term(&known.outputs, output)?;
        match (&known.functions[output], known.dialect) {
            (Some(functions), _) if hedges.is_empty() => {
                Ok(known.labelled(output, &functions[term]))
            }
            (None, dialect) if hedges.is_empty() || dialect == Dialect::Plain => {
                Ok(Conclusion::new(output, Consequent::Set { term, hedges }))
            }
            _ => Err(start.error(
                "a hedge in a conclusion is not supported here, since fuzzylite applies it to the \
                 rule's strength and others to the term",
            )),
        }
    }

    /// A term's own name comes before a hedge, so "very high" may be either.
    fn term(&mut self, side: &Side, variable: usize) -> Result<(usize, Vec<Hedge>), Error> {
        let words: Vec<_> = match self.known.dialect {
            Dialect::Plain => Hedge::ALL.iter().map(|&hedge| (hedge.word(), hedge)).collect(),
            _ => FUZZYLITE_HEDGES.to_vec(),
        };
        let terms = &side.terms[variable];
        let mut hedges = Vec::new();
        loop {
            if let Some(term) = self.cursor.try_name(terms)? {
                return Ok((term, hedges));
            }
            let Some(&(_, hedge)) = words.iter().find(|(word, _)| self.cursor.take(word)) else {
                let what = format!("a term of `{}`", side.variables.all[variable]);
                return Err(self
                    .cursor
                    .unknown(&what, terms.iter().chain(words.iter().map(|word| word.0))));
            };
            if hedges.len() == MAX_NESTING {
                return Err(self
                    .cursor
                    .error(format!("a term may have at most {MAX_NESTING} hedges; use fewer")));
            }
            hedges.push(hedge);
        }
    }
}

fn too_deep() -> String {
    format!(
        "conditions may nest at most {MAX_NESTING} deep, and no bracket may be empty; simplify the rule"
    )
}
