//! A column of text as its distinct values and a code for each row.

use std::collections::HashMap;

use crate::column::cell::is_missing;
use crate::table::Source;
use crate::text::chunks::Chunk;
use crate::{Error, Table};

/// A column's distinct texts, and which of them each row holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Levels {
    /// The distinct texts, sorted.
    pub names: Vec<String>,
    /// Each row's position among the names, or [`MISSING`](Self::MISSING).
    pub codes: Vec<u32>,
}

impl Levels {
    /// The code of a row without a value.
    pub const MISSING: u32 = u32::MAX;
}

/// Levels that are numbered in the order in which they are met.
#[derive(Clone, Default)]
struct Coder {
    known: HashMap<String, u32>,
    codes: Vec<u32>,
}

impl Coder {
    fn push(&mut self, text: Option<&str>) {
        let code = text.map_or(Levels::MISSING, |text| {
            self.known.get(text).copied().unwrap_or_else(|| self.code(text.into()))
        });
        self.codes.push(code);
    }

    fn code(&mut self, text: String) -> u32 {
        let next = self.known.len() as u32;
        *self.known.entry(text).or_insert(next)
    }

    fn append(&mut self, below: Self) {
        let mut new_codes = vec![0; below.known.len()];
        for (text, old) in below.known {
            new_codes[old as usize] = self.code(text);
        }
        self.codes.extend(below.codes.into_iter().map(|old| recoded(old, &new_codes)));
    }

    fn sorted(self) -> Levels {
        let mut known: Vec<_> = self.known.into_iter().collect();
        known.sort_unstable();
        let mut new_codes = vec![0; known.len()];
        for (position, (_, old)) in (0..).zip(&known) {
            new_codes[*old as usize] = position;
        }
        Levels {
            names: known.into_iter().map(|(name, _)| name).collect(),
            codes: self.codes.into_iter().map(|old| recoded(old, &new_codes)).collect(),
        }
    }
}

fn recoded(old: u32, new_codes: &[u32]) -> u32 {
    new_codes.get(old as usize).copied().unwrap_or(Levels::MISSING)
}

impl Table {
    /// The [`texts`](Self::texts) of these columns as levels, all read in one pass.
    ///
    /// # Errors
    /// If a large file, which is read again for this, has changed or cannot be read.
    pub fn levels(&self, columns: &[usize]) -> Result<Vec<Levels>, Error> {
        let mut coders = vec![Coder::default(); columns.len()];
        if let Source::Memory(texts) = &self.source {
            for (coder, &column) in coders.iter_mut().zip(columns) {
                for row in 0..self.rows() {
                    coder.push(self.text_in_memory(texts, row, column).as_deref());
                }
            }
        } else if !columns.is_empty() {
            let build = |chunk: &Chunk| {
                let mut part = vec![Coder::default(); columns.len()];
                self.for_each_row(chunk, |_, fields| {
                    for (coder, &column) in part.iter_mut().zip(columns) {
                        coder.push(Some(&*fields[column].text()).filter(|text| !is_missing(text)));
                    }
                })?;
                Ok(part)
            };
            self.map_chunks(build, |part| {
                coders.iter_mut().zip(part).for_each(|(coder, below)| coder.append(below));
                Ok(())
            })?;
        }
        Ok(coders.into_iter().map(Coder::sorted).collect())
    }
}
