//! The text of one batch of rows after another, without any footer.

use std::sync::Arc;

use super::chunks::{Chunk, Chunks};
use crate::layout::{Layout, footer};
use crate::{Error, Notice};

/// A chunk has this many bytes, and more for each column, to repay the making of its columns.
const CHUNK: usize = 64 << 10;
const CHUNK_PER_COLUMN: usize = 128;
/// A batch ends after this many lines or bytes, which bounds the memory of its answers too.
const BATCH_LINES: u64 = 1 << 14;
const BATCH_BYTES: usize = 8 << 20;

pub(crate) struct Batches<'a> {
    pub chunks: Chunks<'a>,
    pub layout: Arc<Layout>,
    /// Those that have not been given out.
    pub notices: Vec<Notice>,
}

impl Batches<'_> {
    /// The text of the next batch. That of a live input ends where the input pauses.
    pub(crate) fn next(&mut self) -> Result<Vec<Chunk>, Error> {
        let size = CHUNK + CHUNK_PER_COLUMN * self.layout.width();
        let last_line = self.chunks.line() + BATCH_LINES;
        let mut batch = Vec::new();
        let mut bytes = 0;
        while !self.chunks.has_ended()
            && (batch.len() < 2 || self.chunks.line() < last_line && bytes < BATCH_BYTES)
        {
            let mut chunk = self.chunks.next(self.layout.dialect, size)?;
            let has_paused = self.chunks.has_run_dry;
            if (has_paused || self.chunks.has_ended())
                && !self.layout.options.keep_footer
                && let Some((offset, line)) = footer::find(&chunk, &self.layout)
            {
                if has_paused {
                    // Only what follows can tell whether this is the footer.
                    self.chunks.take_back(chunk.text.len() - offset, line);
                } else {
                    self.notices.push(Notice::Footer { line });
                }
                chunk.text.truncate(offset);
                chunk.lines = line - chunk.line;
            }
            bytes += chunk.text.len();
            batch.push(chunk);
            if has_paused {
                break;
            }
        }
        self.notices.append(&mut self.chunks.input.notices);
        Ok(batch)
    }
}
