//! Short plain numbers, read eight digits at a time. Any other cell is left to the general reader,
//! which gives the same values for these.

use std::ops::Range;

use crate::Mark;

/// A whole number of this many digits, and any power of ten that divides it, are exact in `f64`.
const EXACT_DIGITS: usize = 15;
const POWERS: [f64; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
/// Times a byte, this gives a word with that byte in each place.
const EACH: u64 = 0x0101_0101_0101_0101;

/// The number in a cell of the text, if it has at most seven decimals. Until a column has shown its
/// decimal mark, only whole numbers are plain.
#[inline(always)]
pub(super) fn short_number(text: &[u8], cell: Range<usize>, mark: Option<Mark>) -> Option<f64> {
    let window: &[u8; 17] = text.get(..cell.end)?.last_chunk()?;
    let ending_before = |bytes: usize| {
        window[..17 - bytes].last_chunk().map_or(0, |word| u64::from_le_bytes(*word))
    };
    let is_negative = *text.get(cell.clone())?.first()? == b'-';
    let length = cell.len() - usize::from(is_negative);
    if length == 0 || length > EXACT_DIGITS {
        return None;
    }

    // No text holds the byte 0xff.
    let symbol = mark.map_or(0xff, |mark| mark.symbol() as u64);
    let unlike = (ending_before(0) ^ (EACH * symbol)) | !last_bytes(length.min(8));
    let marks = unlike.wrapping_sub(EACH) & !unlike & (EACH * 0x80);
    let (low, high, digits, decimals) = if marks == 0 {
        (ending_before(0), ending_before(8), length, 0)
    } else {
        let before = marks.trailing_zeros() as usize / 8;
        let fraction = u64::MAX << 8 << (8 * before);
        let joined = ending_before(0) & fraction | ending_before(1) & !fraction;
        (joined, ending_before(9), length - 1, 7 - before)
    };
    let mantissa = match digits {
        0 => return None,
        1..=8 => value(low, digits)?,
        _ => value(high, digits - 8)? * 100_000_000 + value(low, 8)?,
    };
    let size = mantissa.cast_signed() as f64 / POWERS[decimals];
    Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

/// A mask of the last one to eight bytes of a word.
#[inline(always)]
fn last_bytes(count: usize) -> u64 {
    u64::MAX << (64 - 8 * count)
}

/// The number that the last bytes of a word spell, if they are digits.
#[inline(always)]
fn value(word: u64, count: usize) -> Option<u64> {
    let ones = (word ^ (EACH * u64::from(b'0'))) & last_bytes(count);
    if (ones.wrapping_add(EACH * 0x76) | ones) & (EACH * 0x80) != 0 {
        return None;
    }
    // Neighbours join pairwise.
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}
