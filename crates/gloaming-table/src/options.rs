use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use crate::Error;
use crate::layout::delimiter;
use crate::text::decoding;

/// What to take as given about a file. By default all of it is worked out from the file.
///
/// The [`Remedy`](crate::Remedy) of an error or a notice names one of these fields.
///
/// ```
/// use gloaming_table::{Header, Options, Table};
///
/// let mut options = Options::default();
/// options.header = Some(Header::Line(1));
/// let spectra = Table::read("400,500\n0.5,0.25\n0.75,0.5\n".as_bytes(), &options)?;
/// assert_eq!(spectra.name(1), "500");
/// # Ok::<(), gloaming_table::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The sheet of a workbook, by name or else by its number among the visible tabs, from 1.
    pub sheet: Option<String>,
    /// The encoding of text without a byte-order mark, by a label such as `windows-1250`.
    pub encoding: Option<String>,
    /// The ASCII character between cells. A space stands for any run of spaces and tabs.
    pub delimiter: Option<u8>,
    /// The decimal mark. The other mark may then part thousands.
    pub decimal: Option<Mark>,
    /// Where the names of the columns are.
    pub header: Option<Header>,
    /// Lines to leave out, counted from 1. In a workbook, they are its rows.
    pub skip_lines: Vec<RangeInclusive<u64>>,
    /// Leaves out the rows that a sheet hides, as a filter does.
    pub skip_hidden: bool,
    /// Reads the last rows as data even if they look like totals or notes.
    pub keep_footer: bool,
}

impl Options {
    /// Checks what can be checked without the file.
    ///
    /// # Errors
    /// For an unknown encoding, an impossible delimiter, line 0, or lines that run backwards.
    pub fn check(&self) -> Result<(), Error> {
        self.encoding.as_deref().map(decoding::encoding).transpose()?;
        if self.delimiter.is_some_and(|given| !delimiter::is_possible(given)) {
            return Err(Error::BadDelimiter);
        }
        let is_wrong = |lines: &RangeInclusive<u64>| lines.is_empty() || lines.contains(&0);
        if self.header == Some(Header::Line(0)) || self.skip_lines.iter().any(is_wrong) {
            return Err(Error::BadLines);
        }
        Ok(())
    }

    /// Refuses a setting that this kind of file would ignore.
    pub(crate) fn check_applies(&self, is_workbook: bool) -> Result<(), Error> {
        let (file, lacks) = match self {
            Self { encoding: Some(_), .. } if is_workbook => ("a workbook", "encoding to choose"),
            Self { delimiter: Some(_), .. } if is_workbook => ("a workbook", "delimiter"),
            Self { sheet: Some(_), .. } if !is_workbook => ("not a workbook", "sheets"),
            Self { skip_hidden: true, .. } if !is_workbook => ("not a workbook", "hidden rows"),
            _ => return Ok(()),
        };
        Err(Error::Inapplicable { file, lacks })
    }

    /// The same with more lines to leave out, all sorted and joined, as [`skips`](Self::skips) needs.
    pub(crate) fn skipping(&self, more: impl Iterator<Item = RangeInclusive<u64>>) -> Self {
        let mut options = self.clone();
        options.skip_lines.extend(more);
        options.skip_lines.sort_unstable_by_key(|lines| *lines.start());
        options.skip_lines.dedup_by(|next, last| {
            let overlaps = next.start() <= last.end();
            if overlaps {
                *last = *last.start()..=*last.end().max(next.end());
            }
            overlaps
        });
        options
    }

    #[inline]
    pub(crate) fn skips(&self, line: u64) -> bool {
        self.skips_any(line..line + 1)
    }

    #[inline]
    pub(crate) fn skips_any(&self, lines: Range<u64>) -> bool {
        let next = self.skip_lines.partition_point(|skipped| *skipped.end() < lines.start);
        self.skip_lines.get(next).is_some_and(|skipped| *skipped.start() < lines.end)
    }
}

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// As in 1,234.5.
    Point,
    /// As in 1.234,5.
    Comma,
}

impl FromStr for Mark {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.to_lowercase() {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err("it must be `point` or `comma`"),
        }
    }
}

impl Mark {
    pub(crate) fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub(crate) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// Where the names of the columns are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    /// On this line, counted from 1. The lines above are left out, and all below are data.
    Line(u64),
    /// Nowhere: every line is data.
    None,
}

impl FromStr for Header {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("none") {
            return Ok(Self::None);
        }
        text.parse().map(Self::Line).map_err(|_| "it must be the number of a line, or `none`")
    }
}
