use std::io::{Cursor, Read};
use std::sync::Arc;

use crate::chunks::{Chunk, Chunks};
use crate::column::Column;
use crate::layout::Layout;
use crate::limits::{LARGEST_WORKBOOK, MAX_CELLS};
use crate::parser::Parser;
use crate::records::Dialect;
use crate::table::{Source, Table};
use crate::text::Decoding;
use crate::{Error, Notice, Options, delimiter, footer, marks, workbook};

/// A chunk has this many bytes, and more for each column, to repay the making of its columns.
const CHUNK: usize = 64 << 10;
const CHUNK_PER_COLUMN: usize = 128;
/// A batch ends after this many lines or bytes, which bounds the memory of its answers too.
const BATCH_LINES: u64 = 1 << 14;
const BATCH_BYTES: usize = 8 << 20;

/// A file's rows as one small [`Table`] after another.
///
/// Text is read in constant memory. A decimal mark is settled by the rows so far, and a later cell
/// that contradicts it is a mistake. Each table has the notices that are new with it.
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
    parser: Parser,
    /// How many of the notices, and how many rows, have been given out.
    told: usize,
    rows: usize,
    has_failed: bool,
}

/// The text of one batch after another, without any footer.
pub(crate) struct Batches<'a> {
    chunks: Chunks<'a>,
    layout: Arc<Layout>,
    notices: Vec<Notice>,
}

impl<'a> Reader<'a> {
    /// Reads far enough to find the columns. A workbook is read whole.
    ///
    /// # Errors
    /// If the input is no table, has no rows, leaves its layout in doubt or is past a
    /// [limit](crate::limits).
    pub fn new(mut input: impl Read + 'a, options: &Options) -> Result<Self, Error> {
        let (mut start, mut notices) = (Vec::new(), Vec::new());
        input.by_ref().take(8).read_to_end(&mut start)?;
        let is_sheet = workbook::is_one(&start);
        let text = if is_sheet {
            input.take(LARGEST_WORKBOOK as u64).read_to_end(&mut start)?;
            let text = workbook::as_text(&start, options.sheet.as_deref(), &mut notices)?;
            Decoding::new(Box::new(Cursor::new(text)), Some("utf-8"))?
        } else if let Some(sheet) = &options.sheet {
            return Err(Error::NotAWorkbook(sheet.clone()));
        } else {
            Decoding::new(Box::new(Cursor::new(start).chain(input)), options.encoding.as_deref())?
        };

        let mut chunks = Chunks::new(text);
        let head = chunks.head()?;
        check_format(head)?;
        let (declared, passed) = delimiter::declared(head).filter(|_| !is_sheet).unzip();
        let (head, passed) = (&head[passed.unwrap_or(0)..], passed.unwrap_or(0));
        let delimiter = match options.delimiter.or(declared) {
            _ if is_sheet => workbook::DELIMITER,
            Some(given) if !delimiter::is_possible(given) => return Err(Error::BadDelimiter),
            given => given.unwrap_or_else(|| delimiter::detect(head, options)),
        };
        let dialect = Dialect { delimiter, is_sheet };
        let (layout, offset, line) = Layout::detect(head, dialect, options, &mut notices)?;
        chunks.start_at(passed + offset, line);
        let parser = Parser::new(layout);
        let batches = Batches { chunks, layout: parser.layout.clone(), notices };
        Ok(Self { batches, parser, told: 0, rows: 0, has_failed: false })
    }

    fn finish(&mut self, mut table: Table) -> Result<Table, Error> {
        marks::settle(&mut table.columns, &self.parser.layout, &mut self.batches.notices);
        self.parser.remember_styles(&table);
        if self.rows == 0 && self.batches.chunks.has_ended() {
            if table.rows() == 0 {
                return Err(Error::Empty);
            } else if !self.parser.layout.options.keep_footer {
                self.leave_out_summary(&mut table)?;
            }
        }
        table.empty_line = self.parser.empty_line;
        table.notices = self.batches.notices[self.told..].to_vec();
        (self.told, self.rows) = (self.batches.notices.len(), self.rows + table.rows());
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
                let lines: Vec<_> = totals.iter().map(|&row| table.line(row).to_string()).collect();
                return Err(Error::Subtotals { lines: lines.join(",") });
            }
        }
        Ok(())
    }

    /// All the rows as one table. Their text is kept, unless `file` can give it again; its size then
    /// tells early of a table that is too large.
    pub(crate) fn read_all(mut self, file: Option<(Source, u64)>) -> Result<Table, Error> {
        let (mut table, mut kept) = (Table::new(self.parser.layout.clone()), Vec::new());
        let mut file = file.filter(|_| !self.parser.layout.dialect.is_sheet);
        let mut chunks = self.batches.next()?;
        let first_bytes = self.batches.chunks.input.bytes;
        while !chunks.is_empty() {
            let (is_first, mut appended) = (table.rows() == 0, Ok(()));
            let mut append = || appended = self.parser.append(&chunks, &mut table);
            let next = if self.batches.chunks.has_ended() {
                append();
                Ok(Vec::new())
            } else {
                // The next batch is read while this one is parsed.
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| append());
                    self.batches.next()
                })
            };
            let next = appended.and(next)?;
            match &file {
                None => kept.append(&mut chunks),
                Some((_, size)) if is_first && !next.is_empty() => {
                    let rows = table.rows() as f64 * *size as f64 / first_bytes as f64;
                    // With a margin, since later rows may be longer.
                    table.reserve((0.8 * rows) as usize)?;
                }
                Some(_) => {}
            }
            chunks = next;
        }
        table.source = file.take().map_or(Source::Text(kept), |(source, _)| source);
        self.finish(table)
    }

    fn next_batch(&mut self) -> Result<Option<Table>, Error> {
        while !self.batches.chunks.has_ended() {
            let (mut table, chunks) =
                (Table::new(self.parser.layout.clone()), self.batches.next()?);
            self.parser.append(&chunks, &mut table)?;
            table.source = Source::Text(chunks);
            if table.rows() > 0 || self.batches.chunks.has_ended() {
                return self.finish(table).map(Some);
            }
        }
        Ok(None)
    }
}

impl Batches<'_> {
    /// The text of the next batch, which is empty at the end.
    pub(crate) fn next(&mut self) -> Result<Vec<Chunk>, Error> {
        let size = CHUNK + CHUNK_PER_COLUMN * self.layout.width();
        let (mut chunks, last_line) = (Vec::new(), self.chunks.line() + BATCH_LINES);
        while !self.chunks.has_ended()
            && (chunks.len() < 2
                || self.chunks.line() < last_line && chunks.len() * size < BATCH_BYTES)
        {
            let mut chunk = self.chunks.next(self.layout.dialect, size)?;
            if self.chunks.has_ended()
                && !self.layout.options.keep_footer
                && let Some((offset, line)) = footer::find(&chunk, &self.layout)
            {
                chunk.text.truncate(offset);
                self.notices.push(Notice::Footer { line });
            }
            let is_long = chunk.text.len() > BATCH_BYTES / 16;
            chunks.push(chunk);
            if is_long && chunks.iter().map(|chunk| chunk.text.len()).sum::<usize>() > BATCH_BYTES {
                break;
            }
        }
        let undecodable = self.chunks.input.notice.take();
        self.notices.extend(undecodable.filter(|notice| !self.notices.contains(notice)));
        Ok(chunks)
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

impl Table {
    /// Makes room for so many rows in all, or refuses them.
    pub(crate) fn reserve(&mut self, rows: usize) -> Result<(), Error> {
        let columns = self.columns.len();
        if rows.saturating_mul(columns) > MAX_CELLS {
            return Err(Error::TooManyCells { rows, columns });
        }
        for Column { values, .. } in &mut self.columns {
            if rows > values.capacity() {
                let room = rows.max(values.capacity() / 2 * 3) - values.len();
                values.try_reserve_exact(room).map_err(|_| Error::NoMemory { rows, columns })?;
            }
        }
        Ok(())
    }
}

/// Refuses what is often saved under a table's name.
fn check_format(head: &str) -> Result<(), Error> {
    let start = head.trim_start().chars().take(40).filter(|c| !c.is_whitespace());
    let start = start.collect::<String>().to_lowercase();
    let formats: [(_, &[&str]); 3] = [
        ("a web page or XML", &["<!doctype", "<html", "<?xml", "<table>", "<tableborder"]),
        ("JSON", &["{\"", "[{", "[["]),
        ("a PDF", &["%pdf-"]),
    ];
    let found = formats.into_iter().find(|(_, signs)| signs.iter().any(|s| start.starts_with(s)));
    found.map_or(Ok(()), |(format, _)| Err(Error::OtherFormat(format)))
}
