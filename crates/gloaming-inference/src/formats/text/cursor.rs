//! A place in a text, and errors that point at it.

use std::fmt::Display;

use super::Names;
use crate::Error;
use crate::error::excerpt;
use crate::formats::{Words, check_name};

/// A word this like a name, from 0 to 1, is taken for a slip.
const SIMILAR: f64 = 0.5;
/// The most names that an error lists.
const LISTED: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    /// The number of its first line.
    line: usize,
    /// What is left of `text`, from its next word on.
    rest: &'a str,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str, line: usize) -> Self {
        Self { text, line, rest: text.trim_start_matches('\u{feff}').trim_start() }
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    /// Checks that nothing is left, where `what` could have followed.
    pub(crate) fn end(&self, what: &str) -> Result<(), Error> {
        if self.is_at_end() { Ok(()) } else { Err(self.expected(what)) }
    }

    pub(crate) fn is_at(&self, other: Self) -> bool {
        self.rest.len() == other.rest.len()
    }

    pub(crate) fn rest(&self) -> &'a str {
        self.rest
    }

    /// What lies before it. At the end of the text, that is up to the last word.
    fn passed(&self) -> &'a str {
        let passed = &self.text[..self.text.len() - self.rest.len()];
        if self.rest.is_empty() { passed.trim_end() } else { passed }
    }

    /// The number of the line that it is on.
    pub(crate) fn line(&self) -> usize {
        self.line + self.passed().matches('\n').count()
    }

    pub(crate) fn skip_to(&mut self, mark: char) {
        self.advance(self.rest.find(mark).unwrap_or(self.rest.len()));
    }

    pub(crate) fn skip_past(&mut self, keyword: &str) -> Result<(), Error> {
        while !self.take(keyword) {
            let next =
                self.rest.chars().next().ok_or_else(|| self.expected(&format!("`{keyword}`")))?;
            self.advance(self.word_length().max(next.len_utf8()));
        }
        Ok(())
    }

    fn word_length(&self) -> usize {
        self.rest.find(|character| !is_in_word(character)).unwrap_or(self.rest.len())
    }

    /// Passes a word of letters, digits and underscores.
    pub(crate) fn identifier(&mut self, what: &str) -> Result<&'a str, Error> {
        let word = self.next(self.word_length()).ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(word)
    }

    /// Passes a name that ends at the next space.
    pub(crate) fn label(&mut self) -> Result<&'a str, Error> {
        let label = self.rest.split_whitespace().next().ok_or_else(|| self.expected("a name"))?;
        check_name(label).map_err(|cause| self.error(cause))?;
        self.advance(label.len());
        Ok(label)
    }

    /// Passes one of a format's words, and returns its meaning.
    pub(crate) fn choice<T: Copy>(&mut self, what: &str, words: Words<T>) -> Result<T, Error> {
        if let Some(&(_, meaning)) = words.iter().find(|(word, _)| self.take(word)) {
            return Ok(meaning);
        }
        let known = words.iter().map(|word| word.0).collect::<Vec<_>>().join("`, `");
        Err(match self.word() {
            "" => self.expected(what),
            word => {
                self.error(format!("`{}` is not supported as {what}; use `{known}`", excerpt(word)))
            }
        })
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
    pub(crate) fn take(&mut self, keyword: &str) -> bool {
        let found = self.next(keyword.len()).is_some_and(|next| next.eq_ignore_ascii_case(keyword));
        self.advance(if found { keyword.len() } else { 0 });
        found
    }

    pub(crate) fn keyword(&mut self, keywords: &[&'static str]) -> Result<&'static str, Error> {
        let found = keywords.iter().copied().find(|keyword| self.take(keyword));
        found.ok_or_else(|| self.expected(&format!("`{}`", keywords.join("` or `"))))
    }

    /// Passes the longest of `names` that is next, and returns its position.
    pub(crate) fn try_name(&mut self, names: &Names) -> Result<Option<usize>, Error> {
        let Some((name, place)) = names.longest(|bytes| self.next(bytes)) else { return Ok(None) };
        if place.is_none() {
            return Err(self.error(format!("`{name}` is the name of two things; rename one")));
        }
        self.advance(name.len());
        Ok(place)
    }

    pub(crate) fn name(&mut self, what: &str, names: &Names) -> Result<usize, Error> {
        self.try_name(names)?.ok_or_else(|| self.unknown(what, names.iter()))
    }

    pub(crate) fn sign(&mut self) -> Option<f64> {
        let signs = [("+", 1.0), ("-", -1.0), ("−", -1.0)];
        signs.into_iter().find(|(sign, _)| self.take(sign)).map(|(_, factor)| factor)
    }

    /// Passes a number that may have a sign, and may be `inf`.
    pub(crate) fn signed(&mut self) -> Option<f64> {
        let mut ahead = *self;
        let sign = ahead.sign().unwrap_or(1.0);
        let size = ahead.number().or_else(|| ahead.take("inf").then_some(f64::INFINITY))?;
        *self = ahead;
        Some(sign * size)
    }

    /// Passes numbers with spaces between them, up to the end or a semicolon.
    pub(crate) fn numbers(&mut self) -> Result<Vec<f64>, Error> {
        let numbers = std::iter::from_fn(|| self.signed()).collect();
        match self.rest.chars().next() {
            None | Some(';') => Ok(numbers),
            Some(',') => Err(self.error("numbers take a decimal point, and spaces between them")),
            Some(_) => Err(self.expected("a number")),
        }
    }

    /// Passes two numbers in round brackets.
    pub(crate) fn pair(&mut self, separator: &'static str) -> Result<[f64; 2], Error> {
        let mut pair = [0.0; 2];
        for (number, before) in pair.iter_mut().zip(["(", separator]) {
            self.keyword(&[before])?;
            *number = self.signed().ok_or_else(|| self.expected("a number"))?;
        }
        self.keyword(&[")"]).map(|_| pair)
    }

    /// Passes a number without a sign.
    pub(crate) fn number(&mut self) -> Option<f64> {
        let mut previous = ' ';
        let is_past = |character: char| {
            let after_exponent = matches!(std::mem::replace(&mut previous, character), 'e' | 'E');
            !(matches!(character, '0'..='9' | '.' | 'e' | 'E')
                || (after_exponent && matches!(character, '+' | '-')))
        };
        let bytes = self.rest.find(is_past).unwrap_or(self.rest.len());
        // Two dots stand between the ends of a range.
        let bytes = self.rest[..bytes].find("..").unwrap_or(bytes);
        let number = self.next(bytes)?.parse().ok()?;
        self.advance(bytes);
        Some(number)
    }

    fn word(&self) -> &'a str {
        let word = self.rest.split_whitespace().next().unwrap_or_default();
        word.split([')', ';']).next().filter(|inner| !inner.is_empty()).unwrap_or(word)
    }

    pub(crate) fn error(&self, problem: impl Display) -> Error {
        /// The most characters of the line that are shown on either side.
        const CONTEXT: usize = 160;
        let before = self.passed().rsplit('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let indent = (column - 1).min(CONTEXT);
        let after = self.rest.chars().take_while(|&character| character != '\n').take(CONTEXT);
        let text: String = before.chars().skip(column - 1 - indent).chain(after).collect();
        Error::Text {
            line: self.line(),
            column,
            indent,
            width: self.word().chars().count().clamp(1, CONTEXT),
            text: text.trim_end().replace(char::is_control, " "),
            problem: problem.to_string(),
        }
    }

    fn mismatch(&self, what: &str) -> String {
        match self.word() {
            "" if self.text.contains('\n') => format!("expected {what}, but the file ends"),
            "" => format!("expected {what}, but the line ends"),
            word => format!("expected {what}, but found `{}`", excerpt(word)),
        }
    }

    pub(crate) fn expected(&self, what: &str) -> Error {
        self.error(self.mismatch(what))
    }

    /// As [`expected`](Self::expected), with the nearest of `names`, or else a list of them.
    pub(crate) fn unknown<'n>(
        &self,
        what: &str,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Error {
        let likeness = |name: &str| {
            let words = self.rest.split_whitespace().take(name.split_whitespace().count());
            let written = words.collect::<Vec<_>>().join(" ");
            let written = written.trim_end_matches([':', ';', ')']);
            let [written, name] = [written, name].map(|text| excerpt(text).to_lowercase());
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
