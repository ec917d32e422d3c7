//! Bytes to text.

use std::borrow::Cow;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use super::live::Pause;
use crate::{Error, Notice};

/// The bytes that are read at a time.
const BLOCK: u64 = 128 << 10;
/// An encoding is judged on this many bytes from the first that is not ASCII.
const EVIDENCE: usize = 64 << 10;

/// Turns a file's bytes into text: by its byte-order mark if it has one, as UTF-8 if it is that,
/// and otherwise in the legacy code page that fits best.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    guess(bytes, true).decode(bytes).0
}

fn guess(bytes: &[u8], is_all: bool) -> &'static Encoding {
    let end = Encoding::ascii_valid_up_to(bytes) + EVIDENCE;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end.min(bytes.len())], is_all && bytes.len() < end);
    // A hint of Western Europe would correct a lone `µ`, but rules out Polish, Czech and Turkish at any
    // length.
    detector.guess(None, Utf8Detection::Allow)
}

pub(crate) fn encoding(label: &str) -> Result<&'static Encoding, Error> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| Error::UnknownEncoding(label.into()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Open,
    /// A live input has nothing more for now.
    Paused,
    Ended,
}

/// [`decode`] for a stream.
pub(crate) struct Decoding<'a> {
    input: Box<dyn Read + 'a>,
    /// None for as long as all is ASCII, which reads the same in every encoding that is guessed.
    decoder: Option<Decoder>,
    block: Vec<u8>,
    bytes_in: usize,
    bytes_out: usize,
    has_replaced: bool,
    pub flow: Flow,
    pub notices: Vec<Notice>,
}

impl<'a> Decoding<'a> {
    pub(crate) fn new(input: impl Read + 'a, label: Option<&str>) -> Result<Self, Error> {
        Ok(Self {
            input: Box::new(input),
            decoder: label.map(encoding).transpose()?.map(Encoding::new_decoder),
            block: Vec::new(),
            bytes_in: 0,
            bytes_out: 0,
            has_replaced: false,
            flow: Flow::Open,
            notices: Vec::new(),
        })
    }

    /// The bytes of text that each byte of the input has given.
    pub(crate) fn expansion(&self) -> f64 {
        self.bytes_out as f64 / self.bytes_in as f64
    }

    /// Appends one more block.
    pub(crate) fn read(&mut self, text: &mut String) -> io::Result<()> {
        let before = text.len();
        self.block.clear();
        self.extend_block(BLOCK)?;
        if self.decoder.is_none()
            && self.block.is_ascii()
            && let Ok(ascii) = str::from_utf8(&self.block)
        {
            text.push_str(ascii);
        } else {
            self.decode_block(text)?;
        }
        self.bytes_in += self.block.len();
        self.bytes_out += text.len() - before;
        Ok(())
    }

    fn decode_block(&mut self, text: &mut String) -> io::Result<()> {
        let is_guess = self.decoder.is_none();
        if is_guess {
            self.extend_block(EVIDENCE as u64)?;
        }
        let has_ended = self.flow == Flow::Ended;
        let decoder =
            self.decoder.get_or_insert_with(|| guess(&self.block, has_ended).new_decoder());
        text.reserve(decoder.max_utf8_buffer_length(self.block.len()).unwrap_or_default());
        let (_, _, has_replaced) = decoder.decode_to_string(&self.block, text, has_ended);

        let encoding = decoder.encoding().name();
        if is_guess && decoder.encoding().output_encoding() != UTF_8 {
            self.notices.push(Notice::GuessedEncoding { encoding });
        }
        if has_replaced && !std::mem::replace(&mut self.has_replaced, true) {
            self.notices.push(Notice::Undecodable { encoding });
        }
        Ok(())
    }

    fn extend_block(&mut self, bytes: u64) -> io::Result<()> {
        if self.flow == Flow::Open {
            self.flow = match self.input.by_ref().take(bytes).read_to_end(&mut self.block) {
                Ok(read) if (read as u64) < bytes => Flow::Ended,
                Ok(_) => Flow::Open,
                Err(error) => error.downcast::<Pause>().map(|_| Flow::Paused)?,
            };
        }
        Ok(())
    }
}
