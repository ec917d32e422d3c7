//! The layout of a file: sections of numbered lines, most of them `key=value`.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use super::{error, key};
use crate::Error;
use crate::error::excerpt;
use crate::formats::{self, FileNotice, Words};

/// Word processors curl them.
pub(super) const QUOTES: [char; 6] = ['\'', '"', '‘', '’', '“', '”'];

/// Some text, and the number of its line.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

pub(super) struct Section<'a> {
    /// Without its brackets.
    pub title: Line<'a>,
    pub lines: Vec<Line<'a>>,
}

/// The lines that are neither blank nor comments.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = formats::lines(text).map(|(number, text)| Line { number, text: trimmed(text) });
    lines.filter(|line| !(line.uncommented().is_empty() || line.text.starts_with(';')))
}

/// The sections by the keys of their titles. What stands before the first is passed over.
pub(super) fn split(text: &str) -> Result<BTreeMap<String, Section<'_>>, Error> {
    let mut sections = Vec::<Section>::new();
    for line in lines(text) {
        match (line.title(), sections.last_mut()) {
            (Some(text), _) => {
                sections.push(Section { title: Line { text, ..line }, lines: Vec::new() });
            }
            (None, Some(section)) => section.lines.push(line),
            (None, None) => {}
        }
    }
    let mut by_title = BTreeMap::new();
    for section in sections {
        let title = section.title;
        if by_title.insert(key(title.text), section).is_some() {
            return Err(title.error(format!("a second section `[{}]`", excerpt(title.text))));
        }
    }
    Ok(by_title)
}

/// DOS editors end a file with a control character.
fn trimmed(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{1a}')
}

impl<'a> Line<'a> {
    pub(super) fn error(self, problem: impl std::fmt::Display) -> Error {
        error(self.number, problem)
    }

    pub(super) fn expected(self, what: &str) -> Error {
        self.error(format!("expected {what}, but found `{}`", excerpt(self.text)))
    }

    pub(super) fn part(self, text: &'a str) -> Self {
        Self { text: text.trim(), ..self }
    }

    /// For text that holds no names, in which the signs of a comment can mean nothing else.
    pub(super) fn uncommented(self) -> &'a str {
        let code = self.text.split(['%', '#']).next().unwrap_or_default();
        code.split("//").next().unwrap_or_default().trim_end().trim_end_matches(';')
    }

    pub(super) fn title(self) -> Option<&'a str> {
        self.uncommented().strip_prefix('[')?.strip_suffix(']')
    }

    /// What stands between the outermost quotes, or else the whole.
    pub(super) fn unquoted(self) -> &'a str {
        let Some(inner) = self.text.strip_prefix(QUOTES) else { return self.text };
        // A name may hold an apostrophe, and so may a comment after it.
        let closes = |&(at, quote): &(usize, &str)| {
            let rest = inner[at + quote.len()..].trim_start();
            rest.is_empty() || rest.starts_with(['%', '#', ';']) || rest.starts_with("//")
        };
        inner.match_indices(QUOTES).find(closes).map_or(self.text, |(at, _)| inner[..at].trim())
    }

    /// MATLAB evaluates what it reads, and its own files have such numbers as `-pi/4`.
    pub(super) fn number(self) -> Result<f64, Error> {
        let factor = |text: &str| match text {
            "pi" => Some(PI),
            "-pi" => Some(-PI),
            _ => text.parse().ok(),
        };
        let quotient = |text: &str| {
            let mut factors = text.split('/').map(factor);
            let first = factors.next()??;
            factors.try_fold(first, |quotient, divisor| Some(quotient / divisor?))
        };
        let product: Option<f64> = self.text.replace('−', "-").split('*').map(quotient).product();
        product.filter(|x| !x.is_nan()).ok_or_else(|| self.expected("a number"))
    }

    /// Numbers with spaces or commas between them.
    pub(super) fn numbers(self) -> Result<Vec<f64>, Error> {
        let words = self.text.split_whitespace();
        if words.clone().count() > 1
            && words.clone().any(|word| word.trim_matches(',').contains(','))
        {
            return Err(self.expected("numbers with decimal points, not commas"));
        }
        let words = words.flat_map(|word| word.split(',')).filter(|word| !word.is_empty());
        words.map(|word| self.part(word).number()).collect()
    }

    /// Numbers in square brackets, which one number alone may lack.
    pub(super) fn vector(self) -> Result<Vec<f64>, Error> {
        let inner = self.uncommented().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match inner {
            Some(inner) => self.part(inner).numbers(),
            None => (self.part(self.uncommented()).number().map(|number| vec![number]))
                .map_err(|_| self.expected("numbers in square brackets")),
        }
    }

    pub(super) fn choice<T: Copy>(self, what: &str, names: Words<T>) -> Result<T, Error> {
        let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.unquoted()));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let known = names.iter().map(|&(name, _)| name).collect::<Vec<_>>().join("`, `");
            self.error(format!(
                "`{}` is not supported as {what}; use `{known}`",
                excerpt(self.unquoted())
            ))
        })
    }
}

/// The values of a section, which are removed as they are read.
pub(super) struct Entries<'a> {
    title: Line<'a>,
    /// By the key in lower case: the key as written, and the value.
    values: BTreeMap<String, (&'a str, Line<'a>)>,
}

impl<'a> Entries<'a> {
    pub(super) fn new(section: &Section<'a>) -> Result<Self, Error> {
        let mut values = BTreeMap::new();
        for &line in &section.lines {
            let (name, value) =
                line.text.split_once('=').ok_or_else(|| line.expected("`key=value`"))?;
            let name = name.trim();
            if values.insert(key(name), (name, line.part(value))).is_some() {
                return Err(line.error(format!("a second `{}` in this section", excerpt(name))));
            }
        }
        Ok(Self { title: section.title, values })
    }

    pub(super) fn take(&mut self, key: &str) -> Option<Line<'a>> {
        self.values.remove(&key.to_lowercase()).map(|(_, value)| value)
    }

    pub(super) fn require(&mut self, key: &str) -> Result<Line<'a>, Error> {
        self.take(key)
            .ok_or_else(|| self.title.error(format!("`[{}]` lacks `{key}`", self.title.text)))
    }

    /// Compares a declared count with what the file holds. The count is never used otherwise.
    pub(super) fn check_count(
        &mut self,
        key: &str,
        what: &str,
        found: usize,
        notices: &mut Vec<FileNotice>,
    ) -> Result<(), Error> {
        let value = self.require(key)?;
        let declared = value.uncommented().parse().map_err(|_| value.expected("a count"))?;
        if declared > found {
            return Err(value.error(format!(
                "the file declares {declared} {what} but holds {found}, so it may be cut short; if \
                 it is whole, change this line to `{key}={found}`"
            )));
        }
        let line = value.number;
        notices.extend((declared < found).then_some(FileNotice::MoreThanDeclared {
            line,
            declared,
            found,
        }));
        Ok(())
    }

    /// Notes the keys that were not read. A term among them is out of sequence, which is an error.
    pub(super) fn finish(self, notices: &mut Vec<FileNotice>) -> Result<(), Error> {
        for (lower_case, (key, value)) in self.values {
            if lower_case.starts_with("mf") {
                return Err(value.error(format!("`{}` does not follow MF1, MF2, …", excerpt(key))));
            }
            notices.push(FileNotice::UnknownKey { line: value.number, key: excerpt(key) });
        }
        Ok(())
    }
}
