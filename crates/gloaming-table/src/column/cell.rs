//! What one cell holds.

use crate::Mark;

/// Spellings of "no value" in any column, in any letter case but that of `Na` and `Nan`.
const MISSING: [u64; 11] =
    keys(["", "na", "n/a", "#n/a", "#na", "<na>", "nan", "null", "\\n", "?", "."]);
/// Spellings of "no value" among numbers, which among texts could be levels.
const NO_NUMBER: [u64; 14] = keys([
    "na", "nan", "-nan", "n.a.", "none", "missing", "-", "--", "---", "–", "—", "..", "...", "nat",
]);
/// What may part thousands, besides the mark that is not the decimal one.
const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What a trimmed cell holds, judged by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell {
    /// A number, and the decimal mark that it shows, if it shows one.
    Number(f64, Option<Mark>),
    /// A number such as 1,234: this, if this mark is decimal, and otherwise a thousand times as much.
    Doubtful(f64, Mark),
    Missing,
    Text,
}

impl Cell {
    #[inline]
    pub(crate) fn read(text: &str) -> Self {
        let could_be_number = text.starts_with(|c: char| c.is_ascii_digit() || "+-−.,".contains(c));
        if could_be_number {
            let read = |mark| number(text, mark).map(|value| (value, mark));
            let doubt = doubtful_mark(text);
            let first = doubt.unwrap_or(Mark::Point);
            match read(first).or_else(|| read(first.other())) {
                Some((value, mark)) if doubt.is_some() => return Self::Doubtful(value, mark),
                Some((value, mark)) => {
                    return Self::Number(value, text.contains(['.', ',']).then_some(mark));
                }
                None => {}
            }
        }
        let is_no_number = is_one_of(text, &NO_NUMBER);
        if is_no_number || is_missing(text) { Self::Missing } else { Self::Text }
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Number(..) | Self::Doubtful(..))
    }
}

/// Whether a trimmed cell has no value even as text. Among numbers, more spellings mean none.
#[inline]
pub(crate) fn is_missing(text: &str) -> bool {
    is_one_of(text, &MISSING) && !matches!(text, "Na" | "Nan")
}

/// A word of up to eight bytes, in lower case, as one number. Every cell of text is looked up in
/// several lists, and numbers compare far faster than texts.
#[inline(always)]
const fn key(word: &str) -> u64 {
    if word.len() > 8 {
        return u64::MAX;
    }
    let mut key = 0;
    let mut rest = word.as_bytes();
    while let [first, others @ ..] = rest {
        key = key << 8 | first.to_ascii_lowercase() as u64;
        rest = others;
    }
    key
}

pub(crate) const fn keys<const N: usize>(words: [&str; N]) -> [u64; N] {
    let mut keys = [0; N];
    let mut index = 0;
    while index < N {
        keys[index] = key(words[index]);
        index += 1;
    }
    keys
}

#[inline(always)]
pub(crate) fn is_one_of<const N: usize>(text: &str, keys: &[u64; N]) -> bool {
    keys.contains(&key(text))
}

/// The mark of a number that is as good a decimal mark as a thousands separator.
fn doubtful_mark(text: &str) -> Option<Mark> {
    let digits = text.trim_start_matches(['-', '+', '−']).as_bytes();
    let (whole, [mark, fraction @ ..]) = digits.split_last_chunk::<4>()?;
    let fits = matches!(whole, [b'1'..=b'9', rest @ ..] if rest.len() < 3)
        && whole.iter().chain(fraction).all(u8::is_ascii_digit);
    [Mark::Point, Mark::Comma].into_iter().find(|kind| fits && kind.symbol() == char::from(*mark))
}

/// The finite number that a trimmed cell spells with this decimal mark.
#[inline]
pub(crate) fn number(text: &str, mark: Mark) -> Option<f64> {
    let value = match mark {
        Mark::Point => fast_float2::parse(text).ok(),
        Mark::Comma => with_comma(text.as_bytes()),
    };
    value.or_else(|| fast_float2::parse(plain(text, mark)?).ok()).filter(|v: &f64| v.is_finite())
}

/// The usual number with a decimal comma, without the cost of [`plain`].
#[inline]
fn with_comma(text: &[u8]) -> Option<f64> {
    let mut buffer = [0; 32];
    let swapped = buffer.get_mut(..text.len())?;
    for (new, &old) in swapped.iter_mut().zip(text) {
        *new = if old == b',' {
            b'.'
        } else if old == b'.' {
            b','
        } else {
            old
        };
    }
    fast_float2::parse(swapped).ok()
}

/// A number respelled with a hyphen for its minus, a decimal point and no thousands separators.
#[cold]
pub(crate) fn plain(text: &str, mark: Mark) -> Option<String> {
    let digits = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    // Dates, times and labels are turned away before anything is allocated.
    let mantissa = digits.split(['e', 'E']).next().unwrap_or(digits);
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark.symbol())
        || !mantissa.chars().all(|c| matches!(c, '0'..='9' | '.' | ',') || GROUPING.contains(&c))
    {
        return None;
    }
    let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
    let (whole, fraction) = match digits.split_once(mark.symbol()) {
        Some((whole, fraction)) => (whole, format!(".{fraction}")),
        None => (digits, String::new()),
    };
    let separator = whole.chars().find(|c| *c == mark.other().symbol() || GROUPING.contains(c));
    let whole = match separator {
        Some(separator) => ungrouped(whole, separator)?,
        None => whole.into(),
    };
    Some(format!("{sign}{whole}{fraction}").replace('−', "-"))
}

/// Groups are of three digits; or, as in India, of two before the last.
fn ungrouped(whole: &str, separator: char) -> Option<String> {
    let groups: Vec<_> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let is_of = |size| (1..=size).contains(&first.len()) && middle.iter().all(|g| g.len() == size);
    let fits =
        last.len() == 3 && !first.starts_with('0') && (is_of(3) || separator == ',' && is_of(2));
    Some(groups.concat()).filter(|digits| fits && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether a text is a number with a unit or a symbol, such as `12%`, `$5`, `<0.1`, `(3)` or `9 kg`.
/// Labels such as `2nd` and `4B` are not.
pub(crate) fn is_decorated(text: &str) -> bool {
    const SYMBOLS: &str = "%‰$€£¥₹°<>≤≥~()*-";
    const LONGEST_UNIT: usize = 5;
    let Some(first) = text.find(|c: char| c.is_ascii_digit()) else { return false };
    let last = text.rfind(|c: char| c.is_ascii_digit()).unwrap_or(first);
    let before = &text[..first];
    let digits = &text[first..=last];
    let after = &text[last + 1..];
    let is_symbols = |text: &str| text.chars().all(|c| SYMBOLS.contains(c) || c.is_whitespace());
    let is_unit = || {
        let is_set_off = after.starts_with([' ', '\u{a0}', '°']) || digits.contains(['.', ',']);
        let unit = after.trim_start();
        is_set_off && unit.chars().count() <= LONGEST_UNIT && !unit.contains(' ')
    };
    is_symbols(before) && (is_symbols(after) || is_unit()) && Cell::read(digits).is_number()
}
