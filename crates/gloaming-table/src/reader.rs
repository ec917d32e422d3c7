use std::io::{Cursor, Read};

use crate::column::marks;
use crate::layout::{Layout, footer};
use crate::parser::Parser;
use crate::sheet::{self, Sheet};
use crate::table::{Source, Table};
use crate::text::batches::Batches;
use crate::text::chunks::{Chunk, Chunks};
use crate::text::decoding::{Decoding, Flow};
use crate::text::live::Live;
use crate::{Error, Notice, Options, parallel};

/// A file's rows as one small [`Table`] after another.
///
/// Text is read in constant memory. A decimal mark is settled by the rows so far, and a later cell
/// that contradicts it is a mistake. Each table has the notices that are new with it, and the last
/// may have no rows.
///
/// ```
/// use gloaming_table::{Options, Reader};
///
/// let text = format!("x\n{}", "2.5\n".repeat(100_000));
/// let mut sum = 0.0;
/// for batch in Reader::new(text.as_bytes(), &Options::default())? {
///     sum += batch?.numbers(0)?.iter().sum::<f64>();
/// }
/// assert_eq!(sum, 250_000.0);
/// # Ok::<(), gloaming_table::Error>(())
/// ```
pub struct Reader<'a> {
    pub(crate) batches: Batches<'a>,
    /// The next batch, which was read while the last was parsed.
    ahead: Option<Result<Vec<Chunk>, Error>>,
    parser: Parser,
    /// How many have been given out.
    rows: usize,
    is_live: bool,
    has_told_of_marks: bool,
    has_failed: bool,
}

impl<'a> Reader<'a> {
    /// Reads far enough to find the columns. A workbook is read whole.
    ///
    /// # Errors
    /// If the input is no table, has no rows, leaves its layout in doubt or is past a
    /// [limit](crate::limits), or if the options fail their [`check`](Options::check).
    pub fn new(input: impl Read + 'a, options: &Options) -> Result<Self, Error> {
        Self::open(input, options, Ok)
    }

    /// As [`new`](Self::new), for an input that stays open, such as a pipe from an instrument. A
    /// batch ends whenever the input pauses, so each line is given out as it comes.
    ///
    /// The layout is judged on what comes in the first tenth of a second, or else up to the first row.
    /// A line that may be a footer waits for the next, unless [`Options::keep_footer`] is set.
    ///
    /// # Errors
    /// As `new`.
    pub fn live(input: impl Read + Send + 'static, options: &Options) -> Result<Self, Error> {
        Ok(Self { is_live: true, ..Self::open(input, options, Live::new)? })
    }

    fn open<Input: Read, Text: Read + 'a>(
        mut input: Input,
        options: &Options,
        as_text: impl FnOnce(Input) -> std::io::Result<Text>,
    ) -> Result<Self, Error> {
        options.check()?;
        let start = sheet::read_signature(&mut input)?;
        let is_workbook = [sheet::ZIP, sheet::COMPOUND_FILE].contains(&&*start);
        options.check_applies(is_workbook)?;
        let start = Cursor::new(start);
        let mut notices = Vec::new();
        let (text, sheet) = if is_workbook {
            let (text, sheet) = read_workbook(start.chain(input), options, &mut notices)?;
            (Decoding::new(Cursor::new(text), Some("utf-8"))?, Some(sheet))
        } else {
            (Decoding::new(start.chain(as_text(input)?), options.encoding.as_deref())?, None)
        };
        let options = options.skipping(sheet.iter().flat_map(|sheet| sheet.lines_to_skip(options)));

        let mut chunks = Chunks::new(text);
        let mut layout = find_layout(&mut chunks, sheet.is_some(), &options, &mut notices)?;
        layout.sheet = sheet.unwrap_or_default();
        notices.extend(layout.sheet.hidden_rows(layout.start.line, &options));
        chunks.start_at(layout.start.offset, layout.start.line);
        let parser = Parser::new(layout);
        Ok(Self {
            batches: Batches { chunks, layout: parser.layout.clone(), notices },
            ahead: None,
            parser,
            rows: 0,
            is_live: false,
            has_told_of_marks: false,
            has_failed: false,
        })
    }

    fn has_ended(&self) -> bool {
        self.ahead.is_none() && self.batches.chunks.has_ended()
    }

    /// Adds the next batch to a table, and returns its text.
    fn advance(&mut self, table: &mut Table) -> Result<Vec<Chunk>, Error> {
        let chunks = self.ahead.take().unwrap_or_else(|| self.batches.next())?;
        let mut parse = || self.parser.append(&chunks, table);
        if self.is_live || self.batches.chunks.has_ended() {
            parse()?;
        } else {
            let (parsed, next) = parallel::overlap(parse, || self.batches.next());
            self.ahead = Some(next);
            parsed?;
        }
        Ok(chunks)
    }

    fn finish(&mut self, mut table: Table) -> Result<Table, Error> {
        let layout = self.parser.layout.clone();
        if let Some(notice) = marks::settle(&mut table.columns, &layout)
            && !std::mem::replace(&mut self.has_told_of_marks, true)
        {
            self.batches.notices.push(notice);
        }
        self.parser.remember_styles(&table);
        if self.rows == 0 && self.has_ended() {
            if table.rows() == 0 {
                return Err(Error::Empty);
            }
            if !layout.options.keep_footer {
                self.leave_out_summary(&mut table)?;
            }
        }
        layout.sheet.check_formulas(&table)?;
        table.empty_line = self.parser.empty_line;
        table.notices = std::mem::take(&mut self.batches.notices);
        self.rows += table.rows();
        Ok(table)
    }

    fn leave_out_summary(&mut self, table: &mut Table) -> Result<(), Error> {
        if let Some(start) = footer::start_of_summary(table) {
            self.batches.notices.retain(|notice| !matches!(notice, Notice::Footer { .. }));
            self.batches.notices.push(Notice::Footer { line: table.line(start) });
            (start..table.rows()).for_each(|_| table.pop());
        }
        for totals in table.columns.iter().map(|column| &column.totals) {
            if totals.first().is_some_and(|&row| row < table.rows() && footer::is_sum(table, row)) {
                return Err(Error::Subtotals {
                    lines: totals.iter().map(|&row| table.line(row)).collect(),
                });
            }
        }
        Ok(())
    }

    /// All the rows as one table. Their text is kept, unless `file` can give it again; its size then
    /// tells early of a table that is too large.
    pub(crate) fn read_all(mut self, file: Option<(Source, u64)>) -> Result<Table, Error> {
        let mut table = Table::new(self.parser.layout.clone());
        let file = file.filter(|_| !self.parser.layout.dialect.is_sheet);
        let mut kept = Vec::new();
        let mut bytes = 0;
        while !self.has_ended() {
            let is_first = bytes == 0;
            let mut chunks = self.advance(&mut table)?;
            bytes += chunks.iter().map(|chunk| chunk.text.len()).sum::<usize>();
            match file {
                None => {
                    kept.append(&mut chunks);
                    table.check_room_for_text(bytes)?;
                }
                Some((_, size)) if is_first && !self.has_ended() => {
                    let text = size as f64 * self.batches.chunks.input.expansion();
                    let rows = table.rows() as f64 * text / bytes as f64;
                    // With a margin, since later rows may be longer.
                    table.reserve((0.85 * rows) as usize)?;
                }
                Some(_) => {}
            }
        }
        table.source = file.map_or(Source::Text(kept), |(source, _)| source);
        self.finish(table)
    }

    fn next_batch(&mut self) -> Result<Option<Table>, Error> {
        while !self.has_ended() {
            let mut table = Table::new(self.parser.layout.clone());
            table.source = Source::Text(self.advance(&mut table)?);
            if table.rows() > 0 || self.has_ended() {
                return self.finish(table).map(Some);
            }
        }
        Ok(None)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Table, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = if self.has_failed { None } else { self.next_batch().transpose() };
        self.has_failed |= matches!(batch, Some(Err(_)));
        batch
    }
}

/// Judges the layout by the first lines. Where a live input pauses before its first row, it waits.
fn find_layout(
    chunks: &mut Chunks,
    is_sheet: bool,
    options: &Options,
    notices: &mut Vec<Notice>,
) -> Result<Layout, Error> {
    loop {
        let mut judgements = Vec::new();
        let layout = Layout::detect(chunks.head()?, is_sheet, options, &mut judgements);
        let lacks_row = match &layout {
            Ok(layout) => !(layout.has_numbers() || judgements.is_empty() && layout.is_even()),
            Err(Error::Empty | Error::OpenQuote { .. } | Error::NoHeaderThere { .. }) => true,
            Err(_) => false,
        };
        if !lacks_row || chunks.input.flow != Flow::Paused {
            notices.append(&mut judgements);
            return layout;
        }
        chunks.input.flow = Flow::Open;
    }
}

#[cfg(feature = "workbooks")]
fn read_workbook(
    input: impl Read,
    options: &Options,
    notices: &mut Vec<Notice>,
) -> Result<(String, Sheet), Error> {
    crate::workbook::read(input, options.sheet.as_deref(), notices)
}

#[cfg(not(feature = "workbooks"))]
fn read_workbook(_: impl Read, _: &Options, _: &mut Vec<Notice>) -> Result<(String, Sheet), Error> {
    Err(Error::Workbook("this build lacks the `workbooks` feature; save the table as CSV".into()))
}

#[cfg(test)]
mod tests;
