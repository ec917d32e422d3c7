//! Rules in words.

use std::fmt;

use gloaming_sets::{Hedge, Shape, TNorm};

use crate::number::exact;
use crate::{
    Antecedent, Conclusion, Condition, Connective, Consequent, Linear, Rule, RuleSystem, Variable,
    readable, readable_within,
};

/// A Gaussian that stays above this degree over the whole range says nothing, and is not printed.
const FLAT_DEGREE: f64 = 0.8;
/// A level is named if the rule fires at least this strongly there, relative to its best level.
const NAMED_LEVEL: f64 = 0.5;

/// One rule in words. Displays as "if … and … then …".
#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    /// Such as "weight is high" or "sex is F or M". A condition that holds everywhere is left out, and
    /// those in brackets count as one.
    pub conditions: Vec<String>,
    /// Each in pieces between which a line may break, such as "mpg = 46.2" and " - 0.0076·weight".
    pub conclusions: Vec<Vec<String>>,
    /// What joins the conditions.
    pub connective: Connective,
    /// The rule's weight, which is shown unless it is 1.
    pub weight: f64,
}

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conclusions = self.conclusions.iter().map(|pieces| pieces.concat());
        let conclusions = conclusions.collect::<Vec<_>>().join(" and ");
        let conclusions = if conclusions.is_empty() { "nothing" } else { &conclusions };
        if self.conditions.is_empty() {
            write!(f, "always {conclusions}")?;
        } else {
            let conditions = self.conditions.join(&format!(" {} ", self.connective.word()));
            write!(f, "if {conditions} then {conclusions}")?;
        }
        if self.weight == 1.0 { Ok(()) } else { write!(f, " with {}", self.weight) }
    }
}

impl fmt::Display for RuleSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.wording().iter().try_for_each(|rule| writeln!(f, "{rule}"))
    }
}

impl RuleSystem {
    /// Every rule in words, in the variables' own names and units. Learned rules mention every input,
    /// so a Gaussian that stays above 0.8 over its whole range is left out of a product.
    pub fn wording(&self) -> Vec<Wording> {
        self.worded(Detail::Brief)
    }

    /// Every condition and every digit, so that [`parse`](Self::parse) gives the same rules again.
    pub fn full_wording(&self) -> Vec<Wording> {
        self.worded(Detail::Exact)
    }

    /// Every condition, with numbers rounded to about six digits.
    pub fn rounded_wording(&self) -> Vec<Wording> {
        self.worded(Detail::Rounded)
    }

    fn worded(&self, detail: Detail) -> Vec<Wording> {
        let word = |rule: &Rule| Wording {
            conditions: self.conditions(rule, detail),
            connective: rule.when.connective(),
            weight: rule.weight,
            conclusions: rule.then.iter().map(|then| self.conclusion(then, detail)).collect(),
        };
        self.rules().iter().map(word).collect()
    }

    fn conditions(&self, rule: &Rule, detail: Detail) -> Vec<String> {
        let flat_degree = if detail == Detail::Brief { FLAT_DEGREE } else { f64::INFINITY };
        let is_gaussian = |when: &Condition| {
            let term = &self.inputs()[when.input].terms[when.term];
            let is_plain = when.hedges.is_empty() && term.lower.is_none();
            is_plain && matches!(term.set.shape(), Shape::Gaussian { .. })
        };
        let is_as_learned = detail != Detail::Exact
            && rule.when.is_flat()
            && rule.when.connective() == Connective::And
            && self.operators().and == TNorm::Product
            && rule.when.iter().all(is_gaussian)
            && rule.when.iter().is_sorted_by(|a, b| a.input < b.input);
        if is_as_learned {
            let conditions = rule.when.iter();
            let word = |column: Column| column.condition(conditions.as_slice(), flat_degree);
            return self.columns().filter_map(word).collect();
        }
        let word =
            |when: &Condition| statement(&self.inputs()[when.input], when.term, &when.hedges);
        rule.when.parts().iter().map(|part| bracketed(part, &word)).collect()
    }

    /// The inputs, with the indicators of one column of text taken together.
    fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        let together = |a: &Variable, b: &Variable| a.name.shares_column_with(&b.name);
        self.inputs().chunk_by(together).scan(0, |next, inputs| {
            let first = std::mem::replace(next, *next + inputs.len());
            Some(Column { first, inputs })
        })
    }

    fn conclusion(&self, then: &Conclusion, detail: Detail) -> Vec<String> {
        let output = &self.outputs()[then.output];
        match &then.consequent {
            Consequent::Set { term, hedges } => vec![statement(output, *term, hedges)],
            Consequent::Linear(linear) => self.function(output, linear, detail),
        }
    }

    fn function(&self, output: &Variable, linear: &Linear, detail: Detail) -> Vec<String> {
        let extra = if detail == Detail::Brief { 0 } else { 3 };
        let mut constant = linear.constant;
        let mut parts = Vec::new();
        for Column { first, inputs } in self.columns() {
            // One indicator of a column is always 1, so the first level joins the constant.
            let base = if inputs.len() > 1 && detail != Detail::Exact {
                linear.slopes[first]
            } else {
                0.0
            };
            constant += base;
            for (input, slope) in inputs.iter().zip(&linear.slopes[first..]) {
                let slope = slope - base;
                let sign = if slope < 0.0 { '-' } else { '+' };
                let size = match detail {
                    Detail::Exact => exact(slope.abs()),
                    _ => readable(slope.abs(), digits_for(input) + extra),
                };
                match &input.name.level {
                    _ if slope == 0.0 => {}
                    Some(_) => parts.push(format!(" {sign} {size}·({})", input.name)),
                    None => parts.push(format!(" {sign} {size}·{}", input.name)),
                }
            }
        }
        let constant = match detail {
            Detail::Exact => exact(constant),
            _ => readable_within(constant, output.span(), 4 + extra),
        };
        parts.insert(0, format!("{} = {constant}", output.name));
        parts
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Brief,
    Rounded,
    Exact,
}

/// A part of a rule, in brackets unless it is one condition.
pub(crate) fn bracketed(part: &Antecedent, word: &dyn Fn(&Condition) -> String) -> String {
    let list = |list: &Antecedent| {
        let parts: Vec<_> = list.parts().iter().map(|part| bracketed(part, word)).collect();
        format!("({})", parts.join(&format!(" {} ", list.connective().word())))
    };
    match part {
        Antecedent::Is(condition) => word(condition),
        Antecedent::Not(inner) => format!("not {}", list(inner)),
        _ => list(part),
    }
}

pub(crate) fn statement(variable: &Variable, term: usize, hedges: &[Hedge]) -> String {
    let hedges: String = hedges.iter().flat_map(|hedge| [hedge.word(), " "]).collect();
    format!("{} is {hedges}{}", variable.name, variable.terms[term].name)
}

/// An input far from zero, such as a year, needs more digits of its slope for the sum to come out.
fn digits_for(input: &Variable) -> usize {
    let lever = input.range[0].abs().max(input.range[1].abs()) / input.span();
    3 + if lever.is_finite() { lever.log10().round().clamp(0.0, 12.0) as usize } else { 0 }
}

struct Column<'a> {
    first: usize,
    inputs: &'a [Variable],
}

impl Column<'_> {
    fn condition(&self, conditions: &[&Condition], flat_degree: f64) -> Option<String> {
        let term = |offset: usize| {
            let condition = conditions.iter().find(|when| when.input == self.first + offset)?;
            Some(&self.inputs[offset].terms[condition.term])
        };
        let input = &self.inputs[0];
        if input.name.level.is_none() {
            let term = term(0)?;
            let flat = input.range.iter().all(|&end| term.set.degree(end) >= flat_degree);
            return (!flat).then(|| format!("{} is {}", input.name, term.name));
        }

        // How much the log strength gains when an indicator goes from 0 to 1.
        let gain = |offset| match term(offset).map(|term| term.set.shape()) {
            Some(Shape::Gaussian { center, width }) => (center - 0.5) / (width * width),
            _ => 0.0,
        };
        let gains: Vec<_> = (0..self.inputs.len()).map(gain).collect();
        let least = gains.iter().copied().fold(f64::MIN, f64::max) + NAMED_LEVEL.ln();
        let levels: Vec<_> = (self.inputs.iter().zip(gains))
            .filter(|&(_, gain)| gain >= least)
            .filter_map(|(input, _)| input.name.level.as_deref())
            .collect();
        (levels.len() < self.inputs.len())
            .then(|| format!("{} is {}", input.name.column, levels.join(" or ")))
    }
}
