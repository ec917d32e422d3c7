//! A stream of text, cut into pieces of whole records that can be parsed side by side.

use crate::Error;
use crate::limits::LONGEST_ROW;
use crate::text::decoding::{Decoding, Flow};
use crate::text::records::{Dialect, line_ends};

/// The last chunk is at least this long, so that it holds all of any footer.
const TAIL: usize = 16 << 10;

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub text: String,
    /// The line on which it starts.
    pub line: u64,
    /// The line ends in it.
    pub lines: u64,
}

pub(crate) struct Chunks<'a> {
    pub input: Decoding<'a>,
    pending: String,
    /// How much of `pending` has been given out.
    given: usize,
    line: u64,
    /// Whether the last chunk was all that a live input had.
    pub has_run_dry: bool,
    /// Whether it ended in a carriage return, whose line feed may be still to come.
    may_lack_feed: bool,
}

impl<'a> Chunks<'a> {
    pub(crate) fn new(input: Decoding<'a>) -> Self {
        Self {
            input,
            pending: String::new(),
            given: 0,
            line: 1,
            has_run_dry: false,
            may_lack_feed: false,
        }
    }

    /// The text not yet given out: at least `bytes` of it, unless the input ends or pauses.
    fn fill(&mut self, bytes: usize) -> Result<&str, Error> {
        while self.pending.len() - self.given < bytes && self.input.flow == Flow::Open {
            self.pending.drain(..std::mem::take(&mut self.given));
            self.input.read(&mut self.pending)?;
            if !self.pending.is_empty() && std::mem::take(&mut self.may_lack_feed) {
                self.given = usize::from(self.pending.starts_with('\n'));
            }
        }
        Ok(&self.pending[self.given..])
    }

    /// The first lines, which stay to be given out.
    pub(crate) fn head(&mut self) -> Result<&str, Error> {
        const LINES: usize = 50;
        let is_filled = |line: &&str| line.contains(char::is_alphanumeric);
        let mut bytes = 256 << 10;
        loop {
            self.fill(bytes)?;
            let text = &self.pending;
            // A text's first line has no control characters but tabs and colours.
            let mut first = text.bytes().take(1000).take_while(|byte| !b"\r\n".contains(byte));
            if first.any(|byte| byte < b'\t' || (0x0e..0x1a).contains(&byte)) {
                return Err(Error::NotText);
            }
            let is_enough = text.split(['\r', '\n']).filter(is_filled).nth(LINES).is_some();
            if text.len() < bytes && self.input.flow == Flow::Ended {
                return Ok(&self.pending);
            }
            if is_enough || text.len() < bytes || bytes > LONGEST_ROW {
                let end = text.rfind(['\r', '\n']).map_or(0, |end| end + 1);
                if text.len() - end > LONGEST_ROW {
                    return Err(Error::LongRow { line: 1 + line_ends(text.as_bytes()) });
                }
                return Ok(&self.pending[..end]);
            }
            bytes *= 2;
        }
    }

    /// Passes over the start of the head, up to this offset, which is on this line.
    pub(crate) fn start_at(&mut self, offset: usize, line: u64) {
        self.given = offset;
        self.line = line;
    }

    /// Keeps the end of the last chunk, which starts on this line, to be given out again.
    pub(crate) fn take_back(&mut self, bytes: usize, line: u64) {
        self.start_at(self.given - bytes, line);
        self.may_lack_feed = false;
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.input.flow == Flow::Ended && self.given == self.pending.len()
    }

    /// The next line to be given out.
    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    /// About `bytes` of text, or one record if that is longer.
    pub(crate) fn next(&mut self, dialect: Dialect, mut bytes: usize) -> Result<Chunk, Error> {
        let line = self.line;
        if std::mem::take(&mut self.has_run_dry) {
            self.input.flow = Flow::Open;
        }
        loop {
            self.fill(bytes + TAIL)?;
            let text = &self.pending[self.given..];
            let (end, lines) = if text.len() < bytes + TAIL && self.input.flow == Flow::Ended {
                (text.len(), line_ends(text.as_bytes()))
            } else if text.len() < bytes + TAIL {
                let whole = dialect.last_boundary(text.as_bytes(), text.len()).unwrap_or_default();
                self.has_run_dry = true;
                self.may_lack_feed |= whole.0 == text.len() && text.ends_with('\r');
                whole
            } else {
                match dialect.last_boundary(text.as_bytes(), bytes) {
                    Ok(boundary) => boundary,
                    Err(_) if bytes < LONGEST_ROW => {
                        bytes = LONGEST_ROW.min(2 * bytes);
                        continue;
                    }
                    Err(Some(_)) => return Err(Error::OpenQuote { line }),
                    Err(None) => return Err(Error::LongRow { line }),
                }
            };
            let text = text[..end].to_owned();
            self.start_at(self.given + end, line + lines);
            return Ok(Chunk { text, line, lines });
        }
    }
}
