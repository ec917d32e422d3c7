//! Rules from text.

mod cursor;

use gloaming_sets::Hedge;

use self::cursor::Cursor;
use crate::validity::{check_linear, check_weight};
use crate::{
    Antecedent, Conclusion, Condition, Connective, Consequent, Error, Linear, MAX_NESTING, Rule,
    RuleSystem, Variable,
};

impl RuleSystem {
    /// A system whose rules are written one to a line, with the operators of [`new`](Self::new).
    ///
    /// ```text
    /// if service is poor or food is rancid then tip is cheap    # a comment
    /// if service is not very good then tip is cheap and mood is somewhat low with 0.5
    /// if service is good then tip = 5 + 1.5 * service - food
    /// if service is good and not (food is rancid or food is bland) then tip is generous
    /// always tip = 10
    /// 5. If (service is good) then (tip is average)(mood is high) (1)    # as MATLAB prints it
    /// ```
    ///
    /// The words of the grammar may be in any case. Names may hold spaces, and the longest that
    /// fits is taken. `not` binds tightest, then `and`, then `or`, and brackets may nest.
    ///
    /// # Errors
    /// Those of `new`, or one that points at the first word that does not fit, and suggests the
    /// nearest name.
    pub fn parse(
        inputs: Vec<Variable>,
        outputs: Vec<Variable>,
        rules: &str,
    ) -> Result<Self, Error> {
        let vocabulary = Vocabulary { inputs: &inputs, outputs: &outputs, functions: None };
        let lines =
            rules.lines().zip(1..).filter(|&(text, line)| !Cursor::new(text, line).is_at_end());
        let rules =
            lines.map(|(text, line)| vocabulary.parse(text, line)).collect::<Result<_, _>>()?;
        Self::new(inputs, outputs, rules)
    }
}

/// What a rule can refer to.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub inputs: &'a [Variable],
    pub outputs: &'a [Variable],
    /// Those of each output, in a Sugeno file.
    pub functions: Option<&'a [Vec<Function>]>,
}

/// A Sugeno output's label and function. A constant has no slopes here.
pub(crate) type Function = (String, Linear);

impl Vocabulary<'_> {
    pub(crate) fn parse(self, text: &str, line: usize) -> Result<Rule, Error> {
        Parser { cursor: Cursor::new(text, line), known: self }.rule()
    }

    pub(crate) fn labelled(self, output: usize, function: &Function) -> Conclusion {
        let (label, mut linear) = function.clone();
        linear.slopes.resize(self.inputs.len(), 0.0);
        Conclusion { output, consequent: Consequent::Linear(linear), label: Some(label) }
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    known: Vocabulary<'a>,
}

impl Parser<'_> {
    fn rule(mut self) -> Result<Rule, Error> {
        let _position_in_a_list = self.cursor.number();
        let when = match self.cursor.keyword(&["if", "always"])? {
            "if" => self.antecedent()?,
            _ => Antecedent::ALWAYS,
        };
        let mut rule = Rule::new(when, Vec::new());
        loop {
            rule.then.push(self.bracketed(|parser| parser.conclusion(&rule.then))?);
            if self.cursor.is_at_end() {
                return Ok(rule);
            }
            let mut ahead = self.cursor;
            let weight_is_next = if ahead.take("(") {
                ahead.number().is_some() && ahead.take(")")
            } else {
                self.cursor.keyword(&["and", "with"])? == "with"
            };
            if weight_is_next {
                rule.weight = self.bracketed(Self::weight)?;
                let is_whole = self.cursor.is_at_end();
                return is_whole
                    .then_some(rule)
                    .ok_or_else(|| self.cursor.expected("the rule's end"));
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

    fn antecedent(&mut self) -> Result<Antecedent, Error> {
        let when = self.list(Connective::Or, 0)?;
        self.cursor.keyword(&["and", "or", "then"])?;
        Ok(when)
    }

    /// Parts joined by a connective, of which those of "or" are lists of "and".
    fn list(&mut self, connective: Connective, depth: usize) -> Result<Antecedent, Error> {
        let mut parts = Vec::new();
        loop {
            parts.push(match connective {
                Connective::Or => self.list(Connective::And, depth)?,
                Connective::And => self.part(depth)?,
            });
            if !self.cursor.take(connective.word()) {
                return Ok(Antecedent::joined(connective, parts));
            }
        }
    }

    fn part(&mut self, depth: usize) -> Result<Antecedent, Error> {
        if depth > MAX_NESTING {
            return Err(self
                .cursor
                .error(format!("conditions may nest at most {MAX_NESTING} deep")));
        }
        let inputs = names(self.known.inputs);
        if let Some(input) = self.cursor.try_name(&inputs)? {
            self.cursor.keyword(&["is"])?;
            let (term, hedges) = self.term(&self.known.inputs[input])?;
            return Ok(Condition { input, term, hedges }.into());
        }
        if self.cursor.take("not") {
            return Ok(!self.part(depth + 1)?);
        }
        if !self.cursor.take("(") {
            return Err(self.cursor.unknown("an input", inputs.iter().map(String::as_str)));
        }
        let inner = self.list(Connective::Or, depth + 1)?;
        self.cursor.keyword(&[")"])?;
        Ok(inner)
    }

    fn conclusion(&mut self, earlier: &[Conclusion]) -> Result<Conclusion, Error> {
        let start = self.cursor;
        let output = self.cursor.name("an output", &names(self.known.outputs))?;
        if earlier.iter().any(|then| then.output == output) {
            return Err(start.error("this rule has concluded about this output already"));
        }
        let variable = &self.known.outputs[output];
        let consequent = match (self.cursor.keyword(&["is", "="])?, self.known.functions) {
            ("=", _) => Consequent::Linear(self.function()?),
            (_, None) => {
                let (term, hedges) = self.term(variable)?;
                Consequent::Set { term, hedges }
            }
            (_, Some(functions)) => {
                let labels: Vec<_> = functions[output].iter().map(|f| f.0.clone()).collect();
                let place = self.cursor.name(&format!("a term of `{}`", variable.name), &labels)?;
                return Ok(self.known.labelled(output, &functions[output][place]));
            }
        };
        Ok(Conclusion { output, consequent, label: None })
    }

    /// A term's own name comes before a hedge, so "very high" may be either.
    fn term(&mut self, variable: &Variable) -> Result<(usize, Vec<Hedge>), Error> {
        let terms: Vec<_> = variable.terms.iter().map(|term| term.name.clone()).collect();
        let mut hedges = Vec::new();
        loop {
            if let Some(term) = self.cursor.try_name(&terms)? {
                return Ok((term, hedges));
            }
            let Some(hedge) =
                Hedge::ALL.iter().copied().find(|hedge| self.cursor.take(hedge.word()))
            else {
                let words = terms
                    .iter()
                    .map(String::as_str)
                    .chain(Hedge::ALL.iter().map(|hedge| hedge.word()));
                return Err(self.cursor.unknown(&format!("a term of `{}`", variable.name), words));
            };
            hedges.push(hedge);
        }
    }

    /// A sum of numbers, inputs, and numbers times inputs.
    fn function(&mut self) -> Result<Linear, Error> {
        let (start, inputs) = (self.cursor, names(self.known.inputs));
        let mut linear = Linear { constant: 0.0, slopes: vec![0.0; inputs.len()] };
        let mut sign = Some(self.sign().unwrap_or(1.0));
        while let Some(factor) = sign {
            let number = match self.cursor.try_name(&inputs)? {
                Some(input) => {
                    linear.slopes[input] += factor;
                    None
                }
                None => Some(self.cursor.number().ok_or_else(|| {
                    self.cursor.unknown("a number or an input", inputs.iter().map(String::as_str))
                })?),
            };
            match number {
                Some(slope) if self.cursor.take("*") || self.cursor.take("·") => {
                    linear.slopes[self.cursor.name("an input", &inputs)?] += factor * slope;
                }
                Some(constant) => linear.constant += factor * constant,
                None => {}
            }
            sign = self.sign();
        }
        check_linear(&linear, inputs.len()).map_err(|cause| start.error(cause))?;
        Ok(linear)
    }

    fn sign(&mut self) -> Option<f64> {
        let signs = [("+", 1.0), ("-", -1.0), ("−", -1.0)];
        signs.into_iter().find(|(sign, _)| self.cursor.take(sign)).map(|(_, factor)| factor)
    }
}

fn names(variables: &[Variable]) -> Vec<String> {
    variables.iter().map(|variable| variable.name.to_string()).collect()
}
