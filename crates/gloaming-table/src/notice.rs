use std::fmt;

use crate::Remedy;

/// A judgement that the reader made, which its user should know of. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Notice {
    /// This is the one sheet, of several, that holds a table.
    Sheet(String),
    /// The sheet that was asked for is hidden.
    HiddenSheet(String),
    /// So many rows that the sheet hides were read, from this line on.
    HiddenRows { first: u64, rows: usize },
    /// What stands above this line is a title.
    Title { line: u64 },
    /// The columns have no names: this line, the first, is data.
    NoHeader { line: u64 },
    /// This line, below the header, gives units.
    Units { line: u64, header: u64 },
    /// From this line on, the rows are totals or notes.
    Footer { line: u64 },
    /// A number that could be read two ways was read as this.
    Doubtful { line: u64, column: String, text: String, read_as: String },
    /// The text is not Unicode, and fits this code page best.
    GuessedEncoding { encoding: &'static str },
    /// Some bytes are not in the encoding of the rest of the file.
    Undecodable { encoding: &'static str },
}

impl Notice {
    /// The settings that would overrule it.
    pub fn remedies(&self) -> Vec<Remedy> {
        const WESTERN: &str = "windows-1252";
        vec![match self {
            Self::Sheet(_) | Self::HiddenSheet(_) => Remedy::new("to read another", "sheet"),
            Self::HiddenRows { .. } => Remedy::new("to read only what it shows", "skip_hidden"),
            Self::Title { .. } => Remedy::new("if another line names the columns", "header"),
            Self::NoHeader { line } => Remedy::new("if it has one", "header").value(line),
            Self::Units { header, .. } => Remedy::new("to keep it", "header").value(header),
            Self::Footer { .. } => Remedy::new("to keep them", "keep_footer"),
            Self::Doubtful { .. } => Remedy::new("if that is wrong", "decimal"),
            Self::GuessedEncoding { encoding: WESTERN } => {
                Remedy::new("if letters look wrong", "encoding")
            }
            Self::GuessedEncoding { .. } => {
                return vec![
                    Remedy::new("if it is Western European", "encoding").value(WESTERN),
                    Remedy::new("for another", "encoding"),
                ];
            }
            Self::Undecodable { .. } => Remedy::new("to read it another way", "encoding"),
        }]
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sheet(name) => write!(f, "read sheet `{name}`"),
            Self::HiddenSheet(name) => write!(f, "read sheet `{name}`, which is hidden"),
            Self::HiddenRows { first, rows: 1 } => {
                write!(f, "read line {first}, which the sheet hides")
            }
            Self::HiddenRows { first, rows } => {
                write!(f, "read {rows} rows that the sheet hides, the first on line {first}")
            }
            Self::Title { line } => write!(f, "left out the title above line {line}"),
            Self::NoHeader { .. } => {
                f.write_str("the file has no header, so its columns are `column_1`, `column_2`, …")
            }
            Self::Units { line, .. } => write!(f, "left out line {line} as units"),
            Self::Footer { line } => write!(f, "left out the totals or notes from line {line}"),
            Self::Doubtful { line, column, text, read_as } => write!(
                f,
                "line {line}, column `{column}`: read `{text}` as {read_as}, and others like it alike"
            ),
            Self::GuessedEncoding { encoding } => {
                write!(f, "the file is not UTF-8, so its encoding was guessed as {encoding}")
            }
            Self::Undecodable { encoding } => {
                write!(f, "some text is not {encoding} like the rest, and shows as �")
            }
        }
    }
}
