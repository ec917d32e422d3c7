//! C text in the making: its names, numbers and comments, and the parts of the runtime that it uses.

use std::collections::{HashMap, HashSet};

use crate::Error;

const RUNTIME: &str = include_str!("runtime.c");
/// Corners beyond this are as good as endless, and a float can still subtract them.
const FAR: f64 = 1e37;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    C,
    JavaScript,
}

pub(super) struct Code {
    pub language: Language,
    /// Tables and functions, which come before the statements' function.
    definitions: Vec<String>,
    statements: Vec<String>,
    constants: Vec<(&'static str, String)>,
    /// Each name so far, and how often it has been asked for.
    names: HashMap<String, usize>,
    /// The first number that a float cannot hold.
    too_large: Option<f64>,
    /// The most sets of any output.
    pub max_sets: usize,
    /// The most parts of any output's union.
    pub max_parts: usize,
    /// The largest position that a table holds.
    pub max_index: usize,
}

impl Code {
    pub(super) fn new(language: Language) -> Self {
        let (rounding, faint) =
            if language == Language::C { ("1e-6f", "(-50)") } else { ("1e-12", "(-650)") };
        Self {
            language,
            definitions: Vec::new(),
            statements: Vec::new(),
            constants: vec![("ROUNDING", rounding.into()), ("FAINT", faint.into())],
            names: HashMap::new(),
            too_large: None,
            max_sets: 1,
            max_parts: 1,
            max_index: 0,
        }
    }

    /// Keeps other names clear of the public functions.
    pub(super) fn reserve(&mut self, name: &str) {
        self.names
            .extend(["evaluate", "self_test"].map(|function| (format!("{name}_{function}"), 1)));
    }

    /// A name of its own that resembles `words`. These start with `in` or `out`, or hold `is`, and so
    /// differ from every word of C, its library and the runtime.
    pub(super) fn name(&mut self, words: &[&str]) -> String {
        const MAX_LENGTH: usize = 24;
        let words = words.iter().map(|word| {
            let parts =
                word.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
            let mut word = parts.collect::<Vec<_>>().join("_").to_lowercase();
            word.truncate(MAX_LENGTH);
            if word.is_empty() { "x".into() } else { word }
        });
        let mut name = identifier(&words.collect::<Vec<_>>().join("_"), "x");
        loop {
            let count = self.names.entry(name.clone()).or_default();
            *count += 1;
            if *count == 1 {
                return name;
            }
            name = format!("{name}_{count}");
        }
    }

    pub(super) fn number(&mut self, value: f64) -> String {
        if value.is_nan() {
            return "NAN".into();
        }
        if self.language == Language::JavaScript {
            return format!("{value:?}");
        }
        if value.abs() > FAR {
            self.too_large.get_or_insert(value);
        }
        let single = value as f32;
        format!("{:?}f", if single.is_normal() { single } else { 0.0 })
    }

    /// A corner, which may be too far away to matter.
    pub(super) fn place(&mut self, value: f64) -> String {
        self.number(if self.language == Language::C { value.clamp(-FAR, FAR) } else { value })
    }

    /// Notes a width or a span that is divided by.
    pub(super) fn check_divisor(&mut self, value: f64) {
        if self.language == Language::C && value > 0.0 && value < FAR.recip() {
            self.too_large.get_or_insert(value);
        }
    }

    pub(super) fn define(&mut self, definition: String) {
        self.definitions.push(definition);
    }

    /// Defines a table, and returns its name.
    pub(super) fn table(&mut self, kind: &str, words: &[&str], items: &[String]) -> String {
        const WIDTH: usize = 100;
        let name = self.name(words);
        let mut text = format!("static const {kind} {name}[] = {{");
        let mut column = text.len();
        for (index, item) in items.iter().enumerate() {
            let is_full = self.language == Language::C && column + item.len() > WIDTH;
            let separator = [["", " "][usize::from(index > 0)], "\n    "][usize::from(is_full)];
            text.extend([if index > 0 { "," } else { "" }, separator, item]);
            column = if is_full { 4 } else { column + 2 } + item.len();
        }
        self.define(text + "};");
        name
    }

    pub(super) fn line(&mut self, line: impl Into<String>) {
        self.statements.push(line.into());
    }

    /// A statement inside a function.
    pub(super) fn statement(&mut self, statement: impl AsRef<str>) {
        self.line(format!("    {}", statement.as_ref()));
    }

    /// A statement that shows the page's reader what happened.
    pub(super) fn show(&mut self, statement: impl AsRef<str>) {
        if self.language == Language::JavaScript {
            self.statement(statement);
        }
    }

    /// A comment to put after something, which a script goes without.
    pub(super) fn remark(&self, text: &str) -> String {
        if self.language == Language::C {
            format!(" /* {} */", as_comment(text))
        } else {
            String::new()
        }
    }

    pub(super) fn comment(&mut self, text: &str) {
        if self.language == Language::C {
            self.line(format!("   {}", self.remark(text)));
        }
    }

    /// The whole text, with only those parts of the runtime that it needs, since compilers warn of
    /// the others.
    pub(super) fn finish(mut self) -> Result<String, Error> {
        if let Some(value) = self.too_large {
            return Err(Error::Unwritable {
                format: ".c",
                what: format!("{value:e}, which is beyond a float"),
            });
        }
        let generated = [self.definitions.join("\n\n"), self.statements.join("\n")].join("\n\n");
        let index =
            if u8::try_from(self.max_index).is_ok() { "unsigned char" } else { "unsigned long" };
        self.constants.extend([
            ("MAX_SETS", self.max_sets.to_string()),
            ("MAX_PARTS", self.max_parts.to_string()),
        ]);
        let constants =
            self.constants.iter().map(|(name, value)| format!("#define {name} {value}"));
        let blocks: Vec<_> = constants.chain([format!("typedef {index} Index;")]).collect();
        let blocks: Vec<_> =
            blocks.iter().map(String::as_str).chain(RUNTIME.trim_end().split("\n\n")).collect();

        // Each block uses only those before it.
        let generated_code = without_comments(&generated);
        let mut used: HashSet<_> = uses(&generated_code).map(str::to_owned).collect();
        let mut kept = vec![generated.trim_start()];
        for block in blocks.into_iter().rev() {
            let code = without_comments(block);
            if used.contains(defined_name(&code)) {
                used.extend(uses(&code).map(str::to_owned));
                kept.push(block);
            }
        }
        kept.push("#include <math.h>");
        kept.reverse();
        Ok(kept.join("\n\n") + "\n")
    }
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Every name in some code, but for the fields of structs and the variables that a function declares.
fn uses(code: &str) -> impl Iterator<Item = &str> {
    let declared: HashSet<_> = code
        .split("float ")
        .skip(1)
        .filter_map(|rest| rest.split(|c| !is_in_name(c)).next())
        .collect();
    let words = code
        .split(|c| !(is_in_name(c) || c == '>' || c == '.'))
        .map(|word| word.trim_start_matches('.'));
    words.filter(move |word| !declared.contains(word))
}

fn defined_name(code: &str) -> &str {
    let code = code.trim();
    let head = match code.split_once('(') {
        _ if code.starts_with("#define") => code.rsplit_once(' ').map_or(code, |(head, _)| head),
        Some((_, rest)) if code.starts_with("typedef void") => {
            rest.split(')').next().unwrap_or(rest)
        }
        Some((head, _)) if code.starts_with("static") => head,
        _ => code.trim_end_matches(';'),
    };
    head.rsplit(|c| !is_in_name(c)).next().unwrap_or(head)
}

pub(super) fn without_comments(code: &str) -> String {
    let mut parts = code.split("/*");
    let first = parts.next().into_iter();
    first.chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect()
}

/// `text` as a name in C. It follows `prefix` unless it starts with a letter.
pub(super) fn identifier(text: &str, prefix: &str) -> String {
    let name = text.replace(|c| !is_in_name(c), "_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("{prefix}{name}")
    }
}

/// A user's text, unable to end its comment, to form a trigraph, to join lines or to reorder what an
/// editor shows.
pub(super) fn as_comment(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let previous = safe.chars().next_back().unwrap_or(' ');
        if matches!((previous, character), ('*', '/') | ('/', '*') | ('?', '?')) {
            safe.push(' ');
        }
        let is_shown = character.is_ascii_graphic() || character.escape_debug().len() == 1;
        safe.push(if is_shown { character } else { ' ' });
    }
    if safe.trim_end().ends_with('\\') { safe + "." } else { safe }
}
