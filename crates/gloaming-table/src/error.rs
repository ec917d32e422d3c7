use crate::Remedy;
use crate::limits::{LARGEST_WORKBOOK, LONGEST_ROW, MAX_CELLS, MAX_COLUMNS, MAX_SHEET_CELLS};

/// Why a file cannot be read as a table, or a column cannot be used. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file is neither text nor a workbook; unpack it, or save it as CSV")]
    NotText,
    #[error("the file is {0}, not a table; save it as CSV or as a workbook")]
    OtherFormat(&'static str),
    #[error("`{0}` is not an encoding; give one such as utf-8, windows-1252 or shift_jis")]
    UnknownEncoding(String),
    #[error("a delimiter must be a tab, a space or ASCII punctuation other than a quotation mark")]
    BadDelimiter,
    #[error("lines count from 1, and a range of them cannot end before it starts")]
    BadLines,
    #[error("the file is {file}, so it has no {lacks}")]
    Inapplicable { file: &'static str, lacks: &'static str },
    #[error("there are no rows of data")]
    Empty,
    #[error("`{column}` has {found} values, but the first column has {rows}")]
    UnevenColumns { column: String, found: usize, rows: usize },
    #[error("column `{0}` holds text, and not numbers")]
    NotNumbers(String),
    #[error("the file changed while it was being read")]
    Changed,

    #[error(
        "line {line} has {found} cell{}, but line {first} has {expected}",
        if *found == 1 { "" } else { "s" }
    )]
    Ragged { line: u64, found: usize, first: u64, expected: usize },
    #[error(
        "a quotation mark on line {line} is not closed where its cell ends; close it, or remove it"
    )]
    OpenQuote { line: u64 },
    #[error("line {line} could be the names of the columns or a row of data")]
    DoubtfulHeader { line: u64 },
    #[error("some rows are totals of others")]
    Subtotals { lines: Vec<u64> },
    #[error("no row starts on line {line}, so it cannot be the header")]
    NoHeaderThere { line: u64 },

    #[error("there is no column `{name}`; {hint}")]
    UnknownColumn { name: String, hint: String },
    #[error("columns {first} and {second} are both called `{name}`; rename one of them")]
    RepeatedColumn { name: String, first: usize, second: usize },
    #[error("line {line}, column `{column}`: `{text}` is not a finite number")]
    NotANumber { line: u64, column: String, text: String },
    #[error(
        "line {line}, column `{column}`: `{text}` is not a plain number; remove units and symbols \
         from the cells"
    )]
    Decorated { line: u64, column: String, text: String },
    #[error(
        "line {line}, column `{column}`: `{text}` has another decimal mark than `{other}` on line \
         {other_line}; use one mark in a column"
    )]
    MixedMarks { line: u64, column: String, text: String, other_line: u64, other: String },
    #[error(
        "line {line}, column `{column}`: `{text}` could have a decimal mark or a thousands \
         separator"
    )]
    DoubtfulMark { line: u64, column: String, text: String },

    #[error("the workbook cannot be read: {0}")]
    Workbook(String),
    #[error(
        "cell {cell} holds a formula that has never been calculated; open the workbook in a \
         spreadsheet, recalculate it and save it"
    )]
    Uncalculated { cell: String },
    #[error("there is no sheet `{name}`; the sheets are {sheets}")]
    UnknownSheet { name: String, sheets: String },
    #[error("more than one sheet could hold the table: {sheets}")]
    SeveralSheets { sheets: String },

    #[error("line {line} is longer than the limit of {} MB; check its line ends", LONGEST_ROW >> 20)]
    LongRow { line: u64 },
    #[error(
        "line {line} has more cells than the limit of {MAX_COLUMNS}; put each case on a line of \
         its own"
    )]
    WideRow { line: u64 },
    #[error(
        "the table has {rows} rows or more of {columns} columns, and the limit is {MAX_CELLS} cells; \
         fit to a sample of the rows, and then predict for all"
    )]
    TooManyCells { rows: usize, columns: usize },
    #[error(
        "there is not enough memory for {rows} rows or more of {columns} columns; fit to a sample \
         of the rows, and then predict for all"
    )]
    NoMemory { rows: usize, columns: usize },
    #[error(
        "sheet `{sheet}` reaches to cell {cell}, and the limit is {MAX_SHEET_CELLS} cells; delete \
         any stray cell far from the table, or save the table as CSV"
    )]
    LargeSheet { sheet: String, cell: String },
    #[error("the workbook unpacks to more than {} GB; save the table as CSV", LARGEST_WORKBOOK >> 30)]
    LargeWorkbook,
}

impl Error {
    /// The settings that would settle it.
    pub fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::DoubtfulHeader { line } => vec![
                Remedy::new("if it names the columns", "header").value(line),
                Remedy::new("if it is data", "header").value("none"),
            ],
            Self::NotText => vec![
                Remedy::new("if it is UTF-16 without a byte-order mark", "encoding")
                    .value("utf-16le"),
            ],
            Self::Ragged { line, .. } => vec![
                Remedy::new("to leave it out", "skip_lines").value(line),
                Remedy::new("if another character parts the cells", "delimiter"),
                Remedy::new("if another line names the columns", "header"),
            ],
            Self::Subtotals { lines } => {
                let lines: Vec<_> = lines.iter().map(u64::to_string).collect();
                vec![
                    Remedy::new("to leave them out", "skip_lines").value(lines.join(",")),
                    Remedy::new("to read them as data", "keep_footer"),
                ]
            }
            Self::DoubtfulMark { .. } => vec![
                Remedy::new("if points mark decimals", "decimal").value("point"),
                Remedy::new("if commas do", "decimal").value("comma"),
            ],
            Self::SeveralSheets { .. } => vec![Remedy::new("to choose one", "sheet")],
            _ => Vec::new(),
        }
    }
}

/// The start of a user's text, short enough for a message and safe for a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

/// The first few of some names, each in backticks.
pub(crate) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 12;
    let mut shown: Vec<_> =
        names.by_ref().take(MAX_LISTED).map(|n| format!("`{}`", excerpt(n))).collect();
    shown.extend(names.next().map(|_| "…".into()));
    shown.join(", ")
}
