//! Where a live input pauses changes nothing.

use std::io;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::text::live::Pause;

/// Gives a few bytes at a time, with a pause after each helping.
struct Halting<R> {
    input: R,
    helpings: std::iter::Cycle<std::vec::IntoIter<usize>>,
    pauses_next: bool,
}

impl<R: Read> Read for Halting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.pauses_next) {
            return Err(io::Error::other(Pause));
        }
        self.pauses_next = true;
        let bytes = buffer.len().min(self.helpings.next().unwrap());
        self.input.read(&mut buffer[..bytes])
    }
}

/// Each row with its line, and then the notices.
fn transcript(reader: Reader) -> (Vec<u8>, Vec<u64>, Vec<Notice>) {
    let mut transcript = (Vec::new(), Vec::new(), Vec::new());
    for batch in reader.map(Result::unwrap) {
        batch.write_rows(&[], &[], &mut transcript.0).unwrap();
        transcript.1.extend((0..batch.rows()).map(|row| batch.line(row)));
        transcript.2.extend_from_slice(batch.notices());
    }
    transcript
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(1000) })]
    #[test]
    fn pauses_change_nothing(
        title in select(&["", "Shore crabs\n\n"][..]),
        rows in prop::collection::vec(
            select(&["süd,1.5,2\n", "\"a\nb\",3,4\n", "\n", "bay,,NA\n", "max,7,-8.25\n"][..]),
            0..12,
        ),
        footer in select(&["", "Total,9,9\n", "\nSource: a survey\n", "cove,5,6"][..]),
        end in select(&["\n", "\r\n", "\r"][..]),
        helpings in prop::collection::vec(1..30usize, 1..9),
    ) {
        let text = format!("{title}site,x,y\nfen,0.5,1\n{}fen,2,3\n{footer}", rows.concat()).replace('\n', end);
        let options = Options::default();
        let halting = |input| Ok(Halting { input, helpings: helpings.into_iter().cycle(), pauses_next: false });
        let live = Reader { is_live: true, ..Reader::open(text.as_bytes(), &options, halting).unwrap() };
        prop_assert_eq!(transcript(live), transcript(Reader::new(text.as_bytes(), &options).unwrap()));
    }
}
