//! A card in words. Every number is given in full, so the text is the model.

use std::fmt;

use gloaming_inference::{Connective, Wording};

use super::{Card, Condition, Kind, Rule, Slope, Test, contains};

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (total, &base) in self.base.iter().enumerate() {
            if let Some(class) = self.class_of(total) {
                writeln!(f, "for {}:", quoted(class))?;
            }
            writeln!(f, "{} base", Self::digits(base))?;
            for slope in self.slopes.iter().filter(|slope| slope.total == total) {
                writeln!(f, "{}", self.slope_text(slope))?;
            }
            for rule in self.rules.iter().filter(|rule| rule.total == total) {
                writeln!(f, "{}", self.rule_text(rule))?;
            }
        }
        if self.has_floor { writeln!(f, "never below 0") } else { Ok(()) }
    }
}

impl Card {
    /// The shortest text that reads back as the same number.
    pub fn digits(value: f64) -> String {
        let is_plain = value == 0.0 || (1e-6..1e15).contains(&value.abs());
        if is_plain { (value + 0.0).to_string() } else { format!("{value:e}") }
    }

    /// The same, with a sign.
    pub fn signed_digits(value: f64) -> String {
        format!("{}{}", if value < 0.0 { "" } else { "+" }, Self::digits(value))
    }

    /// Such as "+0.75 per year".
    pub fn slope_text(&self, slope: &Slope) -> String {
        format!("{} per {}", Self::signed_digits(slope.points), self.inputs[slope.input].name)
    }

    /// Such as "+4.9 if plan is no and minutes is high (from 260 up to 312)".
    pub fn rule_text(&self, rule: &Rule) -> String {
        format!(
            "{} if {}",
            Self::signed_digits(rule.points),
            self.condition_texts(rule).join(" and ")
        )
    }

    /// Each of a rule's conditions in words.
    pub fn condition_texts(&self, rule: &Rule) -> Vec<String> {
        rule.conditions.iter().map(|condition| self.condition_text(condition)).collect()
    }

    fn condition_text(&self, condition: &Condition) -> String {
        let words = match &condition.test {
            Test::Ramp { word, from, to } => {
                let direction = if from < to { "up" } else { "down" };
                format!(
                    "{word} (from {} {direction} to {})",
                    Self::digits(*from),
                    Self::digits(*to)
                )
            }
            Test::Missing(true) => "missing".into(),
            Test::Missing(false) => "not missing".into(),
            Test::Levels { .. } => {
                let (is_negated, listed) = self.listed(condition);
                let listed: Vec<_> = listed
                    .into_iter()
                    .map(|level| level.map_or("missing".into(), quoted))
                    .collect();
                format!("{}{}", if is_negated { "not " } else { "" }, alternatives(&listed))
            }
        };
        format!("{} is {words}", self.inputs[condition.input].name)
    }

    /// The shorter of the lists of the levels that meet a condition and that do not, and whether it is the
    /// latter. Where gaps are a level of their own, they are `None`.
    fn listed(&self, condition: &Condition) -> (bool, Vec<Option<&str>>) {
        let (Test::Levels { levels, if_missing }, Kind::Text { levels: known, stand_in }) =
            (&condition.test, &self.inputs[condition.input].kind)
        else {
            return (false, Vec::new());
        };
        let all = known
            .iter()
            .map(|level| Some(level.as_str()))
            .chain(stand_in.is_none().then_some(None));
        let (inside, outside): (Vec<_>, Vec<_>) =
            all.partition(|level| level.map_or(*if_missing, |level| contains(levels, level)));
        if outside.len() < inside.len() && !outside.is_empty() {
            (true, outside)
        } else {
            (false, inside)
        }
    }

    /// What counts in a gap of an input that the card uses, such as "a missing weight counts as 2800".
    pub fn gap_text(&self, input: usize) -> Option<String> {
        let name = &self.inputs[input].name;
        match &self.inputs[input].kind {
            _ if !self.uses(input) => None,
            Kind::Number { stand_in, .. } => {
                let is_asked = self
                    .conditions_on(input)
                    .any(|condition| matches!(condition.test, Test::Missing(_)));
                let otherwise = if is_asked { "otherwise " } else { "" };
                Some(format!("a missing {name} {otherwise}counts as {}", Self::digits(*stand_in)))
            }
            Kind::Text { levels, stand_in } => {
                // A new level is in no list, so the known ones matter only if a gap's level is in one.
                let is_listed = |condition| self.listed(condition).1.contains(&stand_in.as_deref());
                let known: Vec<_> = levels.iter().map(|level| quoted(level)).collect();
                let others = if self.conditions_on(input).any(is_listed) {
                    format!("any but {}", alternatives(&known))
                } else {
                    "a new one".into()
                };
                Some(match stand_in {
                    Some(level) => {
                        format!("a missing {name}, or {others}, counts as {}", quoted(level))
                    }
                    None => format!("{name} counts as missing if it is {others}"),
                })
            }
        }
    }

    /// Each total's base and slopes as a rule that always fires, and then the rules; each with the share of
    /// the training rows that it touches.
    pub fn wording(&self) -> Vec<(Wording, f64)> {
        let name = |total| {
            self.class_of(total).map_or(self.target.clone(), |class| format!("points for {class}"))
        };
        let wording = |conditions, pieces| Wording {
            conditions,
            conclusions: vec![pieces],
            connective: Connective::And,
            weight: 1.0,
        };
        let line = |(total, &base): (usize, &f64)| {
            let slopes = self.slopes.iter().filter(|slope| slope.total == total).map(|slope| {
                let sign = if slope.points < 0.0 { '-' } else { '+' };
                format!(
                    " {sign} {}·{}",
                    Self::digits(slope.points.abs()),
                    self.inputs[slope.input].name
                )
            });
            let pieces =
                [format!("{} = {}", name(total), Self::digits(base))].into_iter().chain(slopes);
            (wording(Vec::new(), pieces.collect()), 1.0)
        };
        let rule = |rule: &Rule| {
            let conclusion = format!("add {} to {}", Self::digits(rule.points), name(rule.total));
            (
                wording(self.condition_texts(rule), vec![conclusion]),
                rule.rows as f64 / self.rows.max(1) as f64,
            )
        };
        self.base.iter().enumerate().map(line).chain(self.rules.iter().map(rule)).collect()
    }
}

/// "a", "a or b", "a, b or c".
fn alternatives(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// A level, in quotation marks if it could be read as part of the sentence around it.
fn quoted(level: &str) -> String {
    let is_plain = |word: &str| {
        let is_grammar = ["", "and", "or", "not", "is", "missing"].contains(&word);
        !is_grammar && !word.contains(|c: char| c.is_control() || ",\"()".contains(c))
    };
    if level.split(' ').all(is_plain) {
        level.into()
    } else {
        format!("\"{}\"", level.replace('"', "\"\""))
    }
}
