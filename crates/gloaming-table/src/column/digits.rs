//! Plain numbers, read many at a time. Any other cell is left to the general reader, which
//! gives the same values for these.
//!
//! A short cell's last sixteen bytes are two words, and eight digits are taken together as one word. No
//! step branches, so the compiler gives each cell a lane of a vector.

use std::ops::Range;

use crate::Mark;
use crate::simd::vectorized;

/// The cells that are read together.
pub(super) const GROUP: usize = 128;
/// Beside a decimal mark, this leaves 15 digits. They, and any power of ten that divides them, are
/// exact in `f64`, so the one division rounds correctly.
const LONGEST: usize = 16;
/// Times a byte, this gives a word with that byte in each place.
const EACH: u64 = 0x0101_0101_0101_0101;

/// Room to read some cells of a column together.
pub(super) struct Group {
    /// Each cell's last bytes, its first, and its length.
    ends: [[u8; LONGEST]; GROUP],
    firsts: [u8; GROUP],
    lengths: [u32; GROUP],
    values: [f64; GROUP],
}

impl Group {
    pub(super) fn new() -> Self {
        Self {
            ends: [[0; LONGEST]; GROUP],
            firsts: [0; GROUP],
            lengths: [0; GROUP],
            values: [0.0; GROUP],
        }
    }

    /// The numbers in up to [`GROUP`] cells of a text, with NaN for a cell that is left to the general
    /// reader. Until a column has shown its decimal mark, only whole numbers are plain.
    #[inline]
    pub(super) fn read(
        &mut self,
        text: &[u8],
        cells: impl ExactSizeIterator<Item = Range<usize>> + Clone,
        mark: Option<Mark>,
    ) -> &[f64] {
        // The first two cells tell what the rest are likely to be.
        let samples = || cells.clone().take(2).map(|cell| &text[cell]);
        let count = cells.len().min(GROUP);
        if samples().all(|cell| cell.first().is_some_and(|first| !matches!(first, b'-'..=b'9'))) {
            self.values[..count].fill(f64::NAN);
        } else if mark == Some(Mark::Point) && samples().all(|cell| cell.len() > LONGEST) {
            for (value, cell) in self.values.iter_mut().zip(cells) {
                let number = fast_float2::parse(&text[cell]).ok();
                *value = number.filter(|number: &f64| number.is_finite()).unwrap_or(f64::NAN);
            }
        } else {
            self.read_short(text, cells, mark);
        }
        &self.values[..count]
    }

    #[inline]
    fn read_short(
        &mut self,
        text: &[u8],
        cells: impl ExactSizeIterator<Item = Range<usize>>,
        mark: Option<Mark>,
    ) {
        let count = cells.len().min(GROUP);
        for (i, cell) in (0..count).zip(cells) {
            // No text holds the bytes 0xfe and 0xff.
            self.ends[i] = *text[..cell.end].last_chunk().unwrap_or(&[0xff; LONGEST]);
            self.firsts[i] = text[cell.start];
            self.lengths[i] = (cell.end - cell.start) as u32;
        }
        let marks = EACH * u64::from(mark.map_or(0xfe, |mark| mark.symbol() as u8) ^ b'0');
        vectorized!(_simd => for i in 0..count.min(GROUP) {
            let [high, low] = [0, 1].map(|word| u64::from_le_bytes(self.ends[i].as_chunks().0[word]));
            let sign = u64::from(self.firsts[i] == b'-');
            let size = unsigned(high, low, u64::from(self.lengths[i]).wrapping_sub(sign), marks);
            self.values[i] = f64::from_bits(size.to_bits() | sign << 63);
        });
    }
}

/// The number in the last `length` bytes of two words, or NaN.
#[inline(always)]
fn unsigned(high: u64, low: u64, length: u64, marks: u64) -> f64 {
    let digits_of = |word: u64, count: u64| {
        (word ^ (EACH * u64::from(b'0'))) & !u64::MAX.unbounded_shr(8 * count.min(8) as u32)
    };
    let high = digits_of(high, length.saturating_sub(8));
    let low = digits_of(low, length);

    // The digits before the mark move up to close its gap.
    let high_mark = first_zero(high ^ marks);
    let low_mark = first_zero(low ^ marks);
    let has_mark = high_mark | low_mark != 0;
    let after = |mark: u64| if mark == 0 { u64::MAX } else { (mark << 1).wrapping_neg() };
    let low_stays = after(low_mark);
    let high_stays = if low_mark == 0 { after(high_mark) } else { 0 };
    let low = low & low_stays | (low << 8 | high >> 56) & !low_stays;
    let high = high & high_stays | high << 8 & !high_stays;

    let mantissa = value(high) * 1e8 + value(low);
    // The units now stand where the mark was, so a one in that place is the divisor.
    let divisor = value((high_mark | low_mark) >> 7) * if low_mark == 0 { 1e8 } else { 1.0 };
    let above_nine = |word: u64| (word.wrapping_add(EACH * 0x76) | word) & (EACH * 0x80);
    let has_digits = (1 + u64::from(has_mark)..=LONGEST as u64).contains(&length);
    let size = mantissa / if has_mark { divisor } else { 1.0 };
    if has_digits && above_nine(high) | above_nine(low) == 0 { size } else { f64::NAN }
}

/// The top bit of a word's first byte that is zero.
#[inline(always)]
fn first_zero(word: u64) -> u64 {
    let zeros = word.wrapping_sub(EACH) & !word & (EACH * 0x80);
    zeros & zeros.wrapping_neg()
}

/// The number whose eight digits are the bytes of a word.
#[inline(always)]
fn value(ones: u64) -> f64 {
    /// Its last bit is worth one. Most vector units cannot convert a word any other way.
    const WHOLE: f64 = (1u64 << 52) as f64;
    // Neighbours join pairwise.
    let twos = ones.wrapping_mul(10).wrapping_add(ones >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100).wrapping_add(twos >> 16) & 0x0000_ffff_0000_ffff;
    f64::from_bits(WHOLE.to_bits() | ((fours & 0xffff) * 10_000 + (fours >> 32))) - WHOLE
}
