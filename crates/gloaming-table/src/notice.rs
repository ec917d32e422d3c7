use std::fmt;

use crate::Remedy;

/// A judgement that the reader made, which its user should know of. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Notice {
    /// This is the one sheet, of several, that holds a table.
    Sheet(String),
    /// What stands above this line is a title.
    Title { line: u64 },
    /// The columns have no names.
    NoHeader,
    /// This line, below the header, gives units.
    Units { line: u64, header: u64 },
    /// From this line on, the rows are totals or notes.
    Footer { line: u64 },
    /// A number that could be read two ways was read as this.
    Doubtful { line: u64, column: String, text: String, read_as: String },
    /// Some bytes are not in the encoding of the rest of the file.
    Undecodable { encoding: &'static str },
}

impl Notice {
    /// The settings that would overrule it.
    pub fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::Sheet(_) => vec![Remedy::new("to read another", "sheet")],
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sheet(name) => write!(f, "read sheet `{name}`"),
            Self::Title { line } => {
                write!(f, "left out the title above line {line}; --header overrules this")
            }
            Self::NoHeader => f.write_str(
                "the file has no header, so its columns are `column_1`, `column_2`, …; --header \
                 overrules this",
            ),
            Self::Units { line, header } => {
                write!(f, "left out line {line} as units; --header {header} keeps it")
            }
            Self::Footer { line } => {
                write!(f, "left out the totals or notes from line {line}; --keep-footer keeps them")
            }
            Self::Doubtful { line, column, text, read_as } => write!(
                f,
                "line {line}, column `{column}`: read `{text}` as {read_as}, and others like it \
                 alike; --decimal overrules this"
            ),
            Self::Undecodable { encoding } => write!(
                f,
                "some text is not {encoding} like the rest, and shows as �; give --encoding"
            ),
        }
    }
}
