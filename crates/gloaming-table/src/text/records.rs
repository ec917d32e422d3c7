//! Text to records of cells.
//!
//! Unlike a strict CSV parser this takes spaces before a quotation mark, and marks within a cell,
//! as in `5" pipe`. Unlike a lenient one it never lets a stray mark swallow the rows after it.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr3, memrchr2};

use crate::Error;
use crate::limits::MAX_COLUMNS;

/// How text is parted into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub delimiter: u8,
    /// Whether the text was made from a sheet. Then a line is one of its rows, whatever breaks its
    /// cells hold; rows may be short; and every cell is quoted but those that are stored as numbers.
    pub is_sheet: bool,
    /// Whether `\"` is a quotation mark within a cell, as R's `write.table` has it.
    pub has_escapes: bool,
}

/// One cell of a record.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Field<'a> {
    /// Without its quotation marks, but with any inner ones still doubled or escaped.
    pub raw: &'a str,
    pub is_quoted: bool,
    pub has_escapes: bool,
}

impl<'a> Field<'a> {
    #[inline]
    pub(crate) fn unquoted(raw: &'a str) -> Self {
        Self { raw, is_quoted: false, has_escapes: false }
    }

    /// Without spaces, or the padding and marks that exports and joined files leave.
    #[inline]
    pub(crate) fn trimmed(self) -> &'a str {
        match self.raw.as_bytes() {
            [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => self.raw,
            _ => self.raw.trim_matches(|c: char| {
                c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{feff}' | '\u{200b}')
            }),
        }
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.trimmed().is_empty()
    }

    /// What the cell says, trimmed.
    #[inline]
    pub(crate) fn text(self) -> Cow<'a, str> {
        let text = self.trimmed();
        if !self.is_quoted || !text.contains('"') {
            return text.into();
        }
        let is_escaped = self.has_escapes && text.contains("\\\"");
        text.replace(if is_escaped { "\\\"" } else { "\"\"" }, "\"").into()
    }
}

/// Whether a record holds nothing. A lone `""` is how one missing value is written.
pub(crate) fn is_blank(fields: &[Field]) -> bool {
    fields.iter().all(|field| field.is_empty()) && !matches!(fields, [only] if only.is_quoted)
}

/// The line ends in some text, of any of the three kinds.
pub(crate) fn line_ends(text: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}

impl Dialect {
    pub(crate) fn of_text(delimiter: u8) -> Self {
        Self { delimiter, is_sheet: false, has_escapes: false }
    }

    /// The mark that closes a quotation whose text starts at `from`.
    fn closing_quote(self, text: &[u8], mut from: usize) -> Option<usize> {
        loop {
            let at = from + memchr(b'"', &text[from..])?;
            from = if self.has_escapes && text[at - 1] == b'\\' {
                at + 1
            } else if text.get(at + 1) == Some(&b'"') {
                at + 2
            } else {
                return Some(at);
            };
        }
    }

    fn parts_cells(self, byte: u8) -> bool {
        byte == self.delimiter || (self.delimiter == b' ' && byte == b'\t')
    }

    /// Where the last whole record within the first `most` bytes ends, and the lines up to there; or
    /// else the place of a quotation mark that is still open, if that is why there is none.
    pub(crate) fn last_boundary(
        self,
        text: &[u8],
        most: usize,
    ) -> Result<(usize, u64), Option<usize>> {
        let mut outside = 0;
        let mut boundary = None;
        let mut open = None;
        // The line ends within a sheet's cells, which do not count.
        let mut hidden = 0;
        while outside < most && open.is_none() {
            let quote = memchr(b'"', &text[outside..most]).map_or(most, |at| outside + at);
            if let Some(at) = memrchr2(b'\n', b'\r', &text[outside..quote]) {
                let end = outside + at + 1 + usize::from(text[outside + at..].starts_with(b"\r\n"));
                boundary = Some((end, hidden));
            }
            let before = text[..quote].iter().rfind(|&&b| b != b' ' || self.delimiter == b' ');
            outside = quote + 1;
            if quote < most && before.is_none_or(|&b| self.parts_cells(b) || b"\r\n".contains(&b)) {
                match self.closing_quote(text, outside) {
                    Some(close) if self.is_sheet => {
                        hidden += line_ends(&text[quote..close]);
                        outside = close + 1;
                    }
                    Some(close) => outside = close + 1,
                    None => open = Some(quote),
                }
            }
        }
        boundary.map(|(end, hidden)| (end, line_ends(&text[..end]) - hidden)).ok_or(open)
    }
}

/// A place in some text, at the start of a record.
#[derive(Clone)]
pub(crate) struct Records<'a> {
    text: &'a str,
    dialect: Dialect,
    pub offset: usize,
    pub line: u64,
}

impl<'a> Records<'a> {
    pub(crate) fn new(text: &'a str, line: u64, dialect: Dialect) -> Self {
        Self { text, dialect, offset: 0, line }
    }

    /// Reads the next record into `fields`, and returns the line on which it starts.
    #[inline]
    pub(crate) fn read(&mut self, fields: &mut Vec<Field<'a>>) -> Result<Option<u64>, Error> {
        let bytes = self.text.as_bytes();
        let line = self.line;
        fields.clear();
        if self.offset >= bytes.len() {
            return Ok(None);
        }
        loop {
            if fields.len() == MAX_COLUMNS {
                return Err(Error::WideRow { line });
            }
            fields.push(self.field(fields.len())?);
            self.offset += 1;
            match bytes.get(self.offset - 1) {
                Some(b'\r') if bytes.get(self.offset) == Some(&b'\n') => self.offset += 1,
                Some(b'\r' | b'\n') => {}
                None => self.offset -= 1,
                Some(_) => continue,
            }
            if self.dialect.delimiter == b' ' && fields.len() > 1 {
                fields.pop_if(|last| last.raw.is_empty() && !last.is_quoted);
            }
            self.line += 1;
            return Ok(Some(line));
        }
    }

    /// Reads up to the delimiter or line end that closes a cell.
    #[inline]
    fn field(&mut self, column: usize) -> Result<Field<'a>, Error> {
        let bytes = self.text.as_bytes();
        let runs = self.dialect.delimiter == b' ';
        let mut start = self.offset;
        while bytes.get(start).is_some_and(|&byte| byte == b' ' || (runs && byte == b'\t')) {
            start += 1;
        }
        if bytes.get(start) == Some(&b'"') {
            return self.quoted(start, column);
        }
        self.offset = self.end_of_cell(start);
        Ok(Field::unquoted(&self.text[start..self.offset]))
    }

    #[inline]
    fn end_of_cell(&self, from: usize) -> usize {
        let rest = &self.text.as_bytes()[from..];
        let end = match self.dialect.delimiter {
            b' ' => rest.iter().position(|byte| b" \t\r\n".contains(byte)),
            delimiter => memchr3(delimiter, b'\n', b'\r', rest),
        };
        from + end.unwrap_or(rest.len())
    }

    fn quoted(&mut self, open: usize, column: usize) -> Result<Field<'a>, Error> {
        let bytes = self.text.as_bytes();
        let stray = Error::OpenQuote { line: self.line };
        let Some(close) = self.dialect.closing_quote(bytes, open + 1) else { return Err(stray) };
        self.offset = self.end_of_cell(close + 1);
        let inner = &bytes[open + 1..close];
        let after = &bytes[close + 1..self.offset];
        let is_whole = after.iter().all(|byte| b" \t\0\x1a".contains(byte));

        if !self.dialect.is_sheet && inner.iter().any(|byte| b"\r\n".contains(byte)) {
            if self.are_ditto_marks(inner, column) || !is_whole {
                return Err(stray);
            }
            self.line += line_ends(inner);
        }
        let raw = if is_whole { open + 1..close } else { open..self.offset };
        Ok(Field {
            raw: &self.text[raw],
            is_quoted: is_whole,
            has_escapes: self.dialect.has_escapes,
        })
    }

    /// Whether the marks round some lines each stand alone in a cell of the same column.
    fn are_ditto_marks(&self, between: &[u8], column: usize) -> bool {
        let parts = |byte: &u8| self.dialect.parts_cells(*byte);
        let ends_line = |byte: &u8| b"\r\n".contains(byte);
        let is_edge = |byte: &u8| parts(byte) || ends_line(byte);
        let delimiters = |line: Option<&[u8]>| {
            let line = line.unwrap_or_default();
            let is_run = |pair: &[u8]| self.dialect.delimiter == b' ' && pair.iter().all(parts);
            line.iter().filter(|byte| parts(byte)).count()
                - line.windows(2).filter(|pair| is_run(pair)).count()
        };
        let after_first = delimiters(between.split(ends_line).next());
        let before_second = delimiters(between.rsplit(ends_line).next());
        between.first().is_some_and(is_edge)
            && between.last().is_some_and(is_edge)
            && before_second == column
            && after_first + before_second > 0
    }
}

/// A record that is not blank, kept to judge a file's layout by.
#[derive(Clone)]
pub(crate) struct Sample<'a> {
    pub fields: Vec<Field<'a>>,
    pub line: u64,
    pub offset: usize,
    pub follows_blank: bool,
}

impl Sample<'_> {
    /// The cells that are not empty.
    pub(crate) fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }

    /// The cells up to the last that is not empty.
    pub(crate) fn extent(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    /// The text of a cell, which is empty past the end.
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| field.trimmed())
    }
}

/// Whether the records start with 1, 2, 3, …, as R's rows do.
pub(crate) fn are_counted(records: &[Sample]) -> bool {
    records.len() > 2
        && records.iter().zip(1..).all(|(record, count)| record.cell(0).parse() == Ok(count))
}

impl<'a> Records<'a> {
    /// The next record that is neither blank nor skipped.
    pub(crate) fn sample(
        &mut self,
        skips: impl Fn(u64) -> bool,
    ) -> Result<Option<Sample<'a>>, Error> {
        let mut fields = Vec::new();
        let mut follows_blank = false;
        loop {
            let offset = self.offset;
            let Some(line) = self.read(&mut fields)? else { return Ok(None) };
            if is_blank(&fields) {
                follows_blank = true;
            } else if !skips(line) {
                return Ok(Some(Sample { fields, line, offset, follows_blank }));
            }
        }
    }
}
