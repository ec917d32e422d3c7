//! A place in one line of rules, and errors that point at it.

use std::fmt::Display;

use crate::Error;
use crate::error::excerpt;

/// A word this like a name, from 0 to 1, is taken for a slip.
const SIMILAR: f64 = 0.5;
/// The most names that an error lists.
const LISTED: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    line: usize,
    /// What is left of `text`, from its next word on.
    rest: &'a str,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, line: usize) -> Self {
        Self { text, line, rest: text.trim_start_matches('\u{feff}').trim_start() }
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    /// The next `bytes`, unless they end in the middle of a word.
    fn next(&self, bytes: usize) -> Option<&'a str> {
        let (head, tail) = self.rest.split_at_checked(bytes)?;
        (bytes > 0 && !(head.ends_with(is_in_word) && tail.starts_with(is_in_word))).then_some(head)
    }

    /// Passes a word of the grammar, if it is next.
    pub(super) fn take(&mut self, keyword: &str) -> bool {
        let found = self.next(keyword.len()).is_some_and(|next| next.eq_ignore_ascii_case(keyword));
        self.advance(if found { keyword.len() } else { 0 });
        found
    }

    pub(super) fn keyword(&mut self, keywords: &[&'static str]) -> Result<&'static str, Error> {
        let found = keywords.iter().copied().find(|keyword| self.take(keyword));
        found.ok_or_else(|| self.expected(&format!("`{}`", keywords.join("` or `"))))
    }

    /// Passes the longest of `names` that is next, and returns its position.
    pub(super) fn try_name(&mut self, names: &[String]) -> Result<Option<usize>, Error> {
        let fitting =
            names.iter().enumerate().filter(|(_, name)| self.next(name.len()) == Some(name));
        let Some((index, name)) = fitting.max_by_key(|(_, name)| name.len()) else {
            return Ok(None);
        };
        if names[..index].contains(name) {
            return Err(self.error(format!("`{name}` is the name of two things; rename one")));
        }
        self.advance(name.len());
        Ok(Some(index))
    }

    pub(super) fn name(&mut self, what: &str, names: &[String]) -> Result<usize, Error> {
        self.try_name(names)?.ok_or_else(|| self.unknown(what, names.iter().map(String::as_str)))
    }

    /// Passes a number without a sign.
    pub(super) fn number(&mut self) -> Option<f64> {
        let mut previous = ' ';
        let is_past = |character: char| {
            let after_exponent = matches!(std::mem::replace(&mut previous, character), 'e' | 'E');
            !(matches!(character, '0'..='9' | '.' | 'e' | 'E')
                || (after_exponent && matches!(character, '+' | '-')))
        };
        let bytes = self.rest.find(is_past).unwrap_or(self.rest.len());
        let number = self.next(bytes)?.parse().ok()?;
        self.advance(bytes);
        Some(number)
    }

    fn word(&self) -> &'a str {
        let word = self.rest.split_whitespace().next().unwrap_or_default();
        word.split(')').next().filter(|inner| !inner.is_empty()).unwrap_or(word)
    }

    pub(super) fn error(&self, problem: impl Display) -> Error {
        Error::Text {
            line: self.line,
            column: self.text[..self.text.len() - self.rest.len()].chars().count() + 1,
            width: self.word().chars().count().max(1),
            text: self.text.replace(char::is_control, " "),
            problem: problem.to_string(),
        }
    }

    fn mismatch(&self, what: &str) -> String {
        match self.word() {
            "" => format!("expected {what}, but the line ends"),
            word => format!("expected {what}, but found `{}`", excerpt(word)),
        }
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        self.error(self.mismatch(what))
    }

    /// As [`expected`](Self::expected), with the nearest of `names`, or else a list of them.
    pub(super) fn unknown<'n>(
        &self,
        what: &str,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Error {
        let likeness = |name: &str| {
            let words = self.rest.split_whitespace().take(name.split_whitespace().count());
            let written = words.collect::<Vec<_>>().join(" ");
            let [written, name] = [&written, name].map(|text| excerpt(text).to_lowercase());
            strsim::normalized_damerau_levenshtein(&written, &name)
        };
        let nearest =
            names.clone().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = match nearest {
            Some((likeness, name)) if likeness >= SIMILAR => format!("; did you mean `{name}`?"),
            Some(_) => {
                format!("; choose from `{}`", names.take(LISTED).collect::<Vec<_>>().join("`, `"))
            }
            None => String::new(),
        };
        self.error(self.mismatch(what) + &hint)
    }
}
