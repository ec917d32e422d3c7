//! One column's numbers, and what is wrong with them.

pub(crate) mod cell;
mod digits;
pub(crate) mod marks;

use self::cell::Cell;
use self::digits::{GROUP, Group};
use crate::error::excerpt;
use crate::layout::footer::is_total;
use crate::text::grid::Grid;
use crate::text::records::Field;
use crate::{Error, Mark};

/// So few different texts among many different numbers are remarks such as "not found".
const FEW_WORDS: usize = 3;
/// So few different numbers, each met again and again, can be codes, as in 0, 1, 2 and 3+.
const FEW_CODES: usize = 12;
/// Among codes, texts that are rarer than one cell in so many may be typing errors.
const RARE: usize = 10;
const LISTED_TOTALS: usize = 40;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Numbers, among which any text is a mistake: they are at least half of its values, or its
    /// texts are a few remarks.
    Numbers,
    /// Mostly text; or a few recurring codes, among which words are common, such as 0, 1, 2 and 3+.
    Text,
    /// Only missing values.
    Nothing,
}

/// A cell, for a message.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub line: u64,
    pub text: String,
}

/// A column's decimal mark, and the cell that showed it, unless it was given.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub mark: Mark,
    pub shown_by: Option<Spot>,
}

#[derive(Clone, Debug)]
pub(crate) enum Mistake {
    Text(Spot),
    /// The first has another decimal mark than the second.
    Mixed(Spot, Spot),
    Doubtful(Spot),
}

/// The cells such as 1,234 that were met before any showed the decimal mark. For now they are read
/// as decimals.
#[derive(Clone, Debug, Default)]
pub(crate) struct Doubts {
    pub rows: Vec<usize>,
    pub first: Option<Spot>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    /// NaN where the cell is not a number.
    pub values: Vec<f64>,
    pub style: Option<Style>,
    /// By the [`Mark`] that they hold.
    pub doubts: [Doubts; 2],
    pub mistake: Option<Mistake>,
    /// The first rows that it calls a total.
    pub totals: Vec<usize>,
    missing: usize,
    texts: usize,
    /// The first few different texts.
    words: Vec<String>,
}

impl Column {
    pub(crate) fn new(style: Option<Style>, rows: usize) -> Self {
        Self { style, values: Vec::with_capacity(rows), ..Self::default() }
    }

    pub(crate) fn of_numbers(values: Vec<f64>) -> Self {
        Self { missing: values.iter().filter(|x| x.is_nan()).count(), values, ..Self::default() }
    }

    pub(crate) fn of_texts(cells: &[Option<String>]) -> Self {
        let values = vec![f64::NAN; cells.len()];
        let texts = cells.iter().flatten().count();
        Self { missing: values.len() - texts, values, texts, ..Self::default() }
    }

    /// Adds the rows of a grid that starts on this line.
    pub(crate) fn extend_all(columns: &mut [Self], grid: &Grid, line: u64) {
        let text = grid.text.as_bytes();
        let mut group = Group::new();
        for first in (0..grid.rows()).step_by(GROUP) {
            let rows = first..grid.rows().min(first + GROUP);
            for (j, column) in columns.iter_mut().enumerate() {
                let values = group.read(text, grid.column(j, rows.clone()), column.mark());
                if values.iter().fold(true, |all, value| all & !value.is_nan()) {
                    column.values.extend_from_slice(values);
                    continue;
                }
                for (row, &value) in rows.clone().zip(values) {
                    if value.is_nan() {
                        column.push(grid.field(grid.span(row, j)), line + row as u64, false);
                    } else {
                        column.values.push(value);
                    }
                }
            }
        }
    }

    pub(crate) fn mark(&self) -> Option<Mark> {
        self.style.as_ref().map(|style| style.mark)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, field: Field, line: u64, is_sheet: bool) {
        let text = field.trimmed();
        let starts_with_letter = text.as_bytes().first().is_some_and(u8::is_ascii_alphabetic);
        if starts_with_letter
            && self.words.iter().any(|word| word == text)
            && self.totals.is_empty()
        {
            self.texts += 1;
            self.values.push(f64::NAN);
            return;
        }
        let quick = match &self.style {
            _ if starts_with_letter || text.is_empty() => None,
            _ if is_sheet && !field.is_quoted => cell::number(text, Mark::Point),
            Some(style) => cell::number(text, style.mark),
            None if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => {
                cell::number(text, Mark::Point)
            }
            None => None,
        };
        let value = quick.unwrap_or_else(|| self.judge(field, line));
        self.values.push(value);
    }

    fn judge(&mut self, field: Field, line: u64) -> f64 {
        let text = field.trimmed();
        let spot = || Spot { line, text: excerpt(&field.text()) };
        match (Cell::read(text), &self.style) {
            (Cell::Number(value, mark), None) => {
                self.style = mark.map(|mark| Style { mark, shown_by: Some(spot()) });
                return value;
            }
            (Cell::Doubtful(value, mark), None) => {
                let doubts = &mut self.doubts[mark as usize];
                doubts.rows.push(self.values.len());
                doubts.first.get_or_insert_with(spot);
                return value;
            }
            (Cell::Number(..) | Cell::Doubtful(..), Some(style)) => {
                let shown_by = &style.shown_by;
                self.mistake.get_or_insert_with(|| match shown_by {
                    Some(other) => Mistake::Mixed(spot(), other.clone()),
                    None => Mistake::Text(spot()),
                });
            }
            (Cell::Missing, _) => self.missing += 1,
            (Cell::Text, _) => {
                self.mistake.get_or_insert_with(|| Mistake::Text(spot()));
                self.totals.extend(is_total(text).then_some(self.values.len()));
                self.texts += 1;
                self.note_word(text);
            }
        }
        f64::NAN
    }

    #[inline]
    fn note_word(&mut self, text: &str) {
        if self.words.len() <= FEW_WORDS && self.words.iter().all(|word| word != text) {
            self.words.push(text.into());
        }
    }

    /// Adds the rows of the next chunk.
    pub(crate) fn append(&mut self, next: &Self) {
        let shown = |style: &Option<Style>| style.as_ref()?.shown_by.clone();
        let clash = match (&self.style, &next.style) {
            (Some(above), Some(below)) if above.mark != below.mark => {
                shown(&next.style).zip(shown(&self.style)).map(|(a, b)| Mistake::Mixed(a, b))
            }
            _ => None,
        };
        if self.mistake.is_none() {
            let mistakes = clash.into_iter().chain(next.mistake.clone());
            self.mistake = mistakes.min_by_key(|mistake| mistake.spot().line);
        }
        if self.style.is_none() {
            self.style.clone_from(&next.style);
        }
        for (above, below) in self.doubts.iter_mut().zip(&next.doubts) {
            above.rows.extend(below.rows.iter().map(|row| self.values.len() + row));
            above.first = above.first.take().or_else(|| below.first.clone());
        }
        self.totals.extend(next.totals.iter().map(|row| self.values.len() + row));
        self.totals.truncate(LISTED_TOTALS);
        self.values.extend(&next.values);
        self.missing += next.missing;
        self.texts += next.texts;
        for word in &next.words {
            self.note_word(word);
        }
    }

    /// Drops the last row, which is on this line.
    pub(crate) fn pop(&mut self, line: u64) {
        let was_nan = self.values.pop().is_some_and(f64::is_nan);
        if self.mistake.take_if(|mistake| mistake.spot().line == line).is_some() {
            (self.texts, self.words) = (0, Vec::new());
        } else if was_nan && self.mistake.is_none() {
            self.missing -= 1;
        }
    }

    /// The cells that are numbers.
    pub(crate) fn numbers(&self) -> usize {
        self.values.len().saturating_sub(self.missing + self.texts)
    }

    pub(crate) fn content(&self) -> Content {
        let numbers = self.numbers();
        match (numbers, self.texts) {
            (0, 0) => return Content::Nothing,
            (0, _) => return Content::Text,
            (_, 0) => return Content::Numbers,
            _ => {}
        }
        let mut different = Vec::new();
        for value in self.values.iter().filter(|value| !value.is_nan()) {
            if !different.contains(value) {
                different.push(*value);
            }
            if different.len() > FEW_CODES {
                break;
            }
        }
        let are_codes = different.len() <= FEW_CODES.min(numbers / 2)
            && self.texts > FEW_WORDS
            && RARE * self.texts >= numbers + self.texts;
        let are_remarks = self.words.len() <= FEW_WORDS && different.len() > self.words.len();
        if !are_codes && (numbers >= self.texts || are_remarks) {
            Content::Numbers
        } else {
            Content::Text
        }
    }
}

impl Mistake {
    fn spot(&self) -> &Spot {
        let (Self::Text(spot) | Self::Mixed(spot, _) | Self::Doubtful(spot)) = self;
        spot
    }

    pub(crate) fn error(&self, column: &str) -> Error {
        let (Spot { line, text }, column) = (self.spot().clone(), excerpt(column));
        match self {
            Self::Text(_) if !Cell::read(&text).is_number() && cell::is_decorated(&text) => {
                Error::Decorated { line, column, text }
            }
            Self::Text(_) => Error::NotANumber { line, column, text },
            Self::Doubtful(_) => Error::DoubtfulMark { line, column, text },
            Self::Mixed(_, Spot { line: other_line, text: other }) => Error::MixedMarks {
                line,
                column,
                text,
                other_line: *other_line,
                other: other.clone(),
            },
        }
    }
}
