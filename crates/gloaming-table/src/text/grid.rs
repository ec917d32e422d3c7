//! The cells of a regular chunk, found 64 bytes at a time (after Langdale and Lemire 2019).
//!
//! A chunk is regular if each line is a row with a cell for each column, and quotation marks stand
//! only round whole cells. Any other is left to [`Records`](super::records::Records), which gives
//! the same cells for these.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

use super::chunks::Chunk;
use super::records::Field;
use crate::layout::Layout;
use crate::simd::{Simd, places, vectorized};

const BLOCK: usize = 64;

pub(crate) struct Grid<'a> {
    pub text: &'a str,
    /// The offset of each cell, row after row, and then the end of the text.
    starts: Vec<u32>,
    rows: usize,
    width: usize,
    has_returns: bool,
}

impl<'a> Grid<'a> {
    pub(crate) fn of(chunk: &'a Chunk, layout: &Layout) -> Option<Self> {
        let bytes = chunk.text.as_bytes();
        let dialect = layout.dialect;
        let cells = chunk.lines as usize * layout.width();
        let quotes = memchr_iter(b'"', bytes).count();
        let may_be_regular = (1..=bytes.len()).contains(&cells)
            && !dialect.is_sheet
            && (quotes == 0 || !dialect.has_escapes)
            && !layout.options.skips_any(chunk.line..chunk.line + chunk.lines);
        if !may_be_regular {
            return None;
        }
        let starts =
            vectorized!(simd => starts(simd, bytes, dialect.delimiter, quotes > 0, cells))?;
        let grid = Self {
            text: &chunk.text,
            starts,
            rows: chunk.lines as usize,
            width: layout.width(),
            has_returns: memchr(b'\r', bytes).is_some(),
        };

        // With as many of these as there are line ends, there are none elsewhere.
        let mut row_ends = grid.starts.iter().step_by(grid.width).skip(1);
        let spans = || (0..grid.width).flat_map(|column| grid.column(column, 0..grid.rows()));
        let is_regular = row_ends.all(|&end| bytes[end as usize - 1] == b'\n')
            && grid.starts[cells] as usize == bytes.len()
            && (quotes == 0 || 2 * spans().filter(|s| grid.is_quoted(s)).count() == quotes)
            && (dialect.delimiter != b' '
                || memchr(b'\t', bytes).is_none() && spans().all(|span| !span.is_empty()))
            && (0..grid.rows()).all(|row| grid.is_filled(row));
        is_regular.then_some(grid)
    }

    #[inline]
    fn is_filled(&self, row: usize) -> bool {
        self.text.as_bytes()[self.starts[row * self.width] as usize].is_ascii_alphanumeric()
            || self.row(row).any(|field| !field.is_empty())
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = Field<'a>> {
        let starts = &self.starts[row * self.width..=(row + 1) * self.width];
        starts.windows(2).map(|pair| self.field(self.between(pair[0], pair[1])))
    }

    /// Where some cells of a column are in the text.
    #[inline(always)]
    pub(crate) fn column(
        &self,
        column: usize,
        rows: Range<usize>,
    ) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
        let starts = &self.starts
            [rows.start * self.width + column..(rows.end - 1) * self.width + column + 2];
        starts.windows(2).step_by(self.width).map(|pair| self.between(pair[0], pair[1]))
    }

    #[inline(always)]
    pub(crate) fn span(&self, row: usize, column: usize) -> Range<usize> {
        let cell = row * self.width + column;
        self.between(self.starts[cell], self.starts[cell + 1])
    }

    #[inline(always)]
    fn between(&self, start: u32, next: u32) -> Range<usize> {
        let end = next as usize - 1;
        let has_return = self.has_returns && self.text.as_bytes()[..end].ends_with(b"\r");
        start as usize..end - usize::from(has_return)
    }

    #[inline(always)]
    pub(crate) fn field(&self, span: Range<usize>) -> Field<'a> {
        let is_quoted = self.is_quoted(&span);
        let inset = usize::from(is_quoted);
        Field {
            raw: &self.text[span.start + inset..span.end - inset],
            is_quoted,
            has_escapes: false,
        }
    }

    #[inline(always)]
    fn is_quoted(&self, span: &Range<usize>) -> bool {
        matches!(self.text.as_bytes()[span.clone()], [b'"', .., b'"'])
    }
}

/// Zero, and the offset after each delimiter or line feed outside quotations, if there are so many.
#[inline(always)]
fn starts<S: Simd>(
    simd: S,
    text: &[u8],
    delimiter: u8,
    has_quotes: bool,
    cells: usize,
) -> Option<Vec<u32>> {
    let (blocks, rest) = text.as_chunks::<BLOCK>();
    let mut last = [0; BLOCK];
    last[..rest.len()].copy_from_slice(rest);

    let mut starts = vec![0; 1 + cells + BLOCK];
    let mut found = 1;
    let mut quoted = 0u64;
    for (block, offset) in blocks.iter().chain([&last]).zip((1..).step_by(BLOCK)) {
        let mut ends = places(simd, block, delimiter) | places(simd, block, b'\n');
        if has_quotes {
            // A byte is within a quotation if an odd number of marks come before it.
            let marks = places(simd, block, b'"') ^ quoted >> 63;
            quoted = [1, 2, 4, 8, 16, 32].iter().fold(marks, |odd, shift| odd ^ odd << shift);
            ends &= !quoted;
        }
        let slots = starts.get_mut(found..)?.first_chunk_mut::<BLOCK>()?;
        found += ends.count_ones() as usize;
        // Eight at a time, whether or not there are as many, spares a branch that cannot be foreseen.
        for eight in slots.as_chunks_mut::<8>().0 {
            for slot in eight {
                *slot = offset + ends.trailing_zeros();
                ends &= ends.wrapping_sub(1);
            }
            if ends == 0 {
                break;
            }
        }
    }
    starts.truncate(found);
    (found == 1 + cells).then_some(starts)
}
