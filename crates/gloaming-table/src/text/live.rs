//! An input that stays open, such as a pipe from an instrument, and tells when it has run dry.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// No pause is told of so soon after the first byte, so that a file that is piped in is judged on
/// as much of it as a file on disk is.
const PATIENCE: Duration = Duration::from_millis(100);
const BLOCK: usize = 64 << 10;
const BLOCKS_AHEAD: usize = 64;

/// The error that a [`Live`] input gives, once, when it has nothing for now. The next read waits.
#[derive(Debug, thiserror::Error)]
#[error("the input has paused")]
pub(crate) struct Pause;

pub(crate) struct Live {
    blocks: Receiver<io::Result<Vec<u8>>>,
    block: Cursor<Vec<u8>>,
    patient_until: Instant,
    has_paused: bool,
}

impl Live {
    /// The first bytes have been read from `input` just now. A read cannot be given a time limit, so
    /// a thread does the waiting.
    pub(crate) fn new(mut input: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, blocks) = sync_channel(BLOCKS_AHEAD);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; BLOCK];
            loop {
                let block = match input.read(&mut buffer) {
                    Ok(0) => break,
                    read => read.map(|count| buffer[..count].to_vec()),
                };
                if sender.send(block).is_err() {
                    break;
                }
            }
        })?;
        let patient_until = Instant::now() + PATIENCE;
        Ok(Self { blocks, block: Cursor::default(), patient_until, has_paused: false })
    }
}

impl Read for Live {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            let next = if std::mem::take(&mut self.has_paused) {
                self.blocks.recv().map_err(RecvTimeoutError::from)
            } else {
                self.blocks
                    .recv_timeout(self.patient_until.saturating_duration_since(Instant::now()))
            };
            match next {
                Ok(block) => self.block = Cursor::new(block?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) => {
                    self.has_paused = true;
                    return Err(io::Error::other(Pause));
                }
            }
        }
        self.block.read(buffer)
    }
}
