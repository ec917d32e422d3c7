use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::column::{Column, Content};
use crate::in_memory::Texts;
use crate::layout::Layout;
use crate::text::chunks::Chunk;
use crate::text::grid::Grid;
use crate::text::records::{Field, Records};
use crate::{Error, Levels, Notice, Options, Place, Reader, parallel};

/// The text of a larger file is not kept, but read again if it is needed.
const LARGEST_KEPT: u64 = 4 << 20;

/// A data file, read into named columns.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) layout: Arc<Layout>,
    pub(crate) columns: Vec<Column>,
    pub(crate) source: Source,
    pub(crate) notices: Vec<Notice>,
    pub(crate) empty_line: Option<u64>,
    /// Each row that is not on the line after the one before it, with its line.
    jumps: Vec<(usize, u64)>,
    rows: usize,
}

/// Where the cells' own text is.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Text(Vec<Chunk>),
    File(PathBuf, Stamp),
    Memory(Texts),
}

/// A file's size, and when it was last written.
type Stamp = (u64, Option<SystemTime>);

fn stamp(file: &File) -> Result<Stamp, Error> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified().ok()))
}

impl Table {
    /// Reads a file of delimited text, or a workbook.
    ///
    /// # Errors
    /// If it is no table, has no rows, has a row that does not fit the header, leaves its layout in
    /// doubt or is past a [limit](crate::limits). A mistake within a column is an error only when
    /// its [`numbers`](Self::numbers) are asked for.
    pub fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        let file = File::open(path)?;
        let stamp = stamp(&file)?;
        if stamp.0 <= LARGEST_KEPT || !file.metadata()?.is_file() {
            return Self::read(file, options);
        }
        let source = Source::File(std::path::absolute(path)?, stamp);
        Reader::new(file, options)?.read_all(Some((source, stamp.0)))
    }

    /// As [`open`](Self::open), from a stream. This keeps all of the text in memory.
    ///
    /// # Errors
    /// As `open`.
    pub fn read(input: impl Read, options: &Options) -> Result<Self, Error> {
        Reader::new(input, options)?.read_all(None)
    }

    /// As [`open`](Self::open) with the default options, from a file's bytes.
    ///
    /// # Errors
    /// As `open`.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::read(bytes.as_ref(), &Options::default())
    }

    pub(crate) fn new(layout: Arc<Layout>) -> Self {
        Self {
            columns: vec![Column::default(); layout.width()],
            layout,
            source: Source::Text(Vec::new()),
            notices: Vec::new(),
            empty_line: None,
            jumps: Vec::new(),
            rows: 0,
        }
    }

    /// Counts more rows, on these lines.
    pub(crate) fn push_lines(&mut self, lines: &[u64]) {
        for run in lines.chunk_by(|above, below| above + 1 == *below) {
            if self
                .jumps
                .last()
                .is_none_or(|&(row, line)| line + (self.rows - row) as u64 != run[0])
            {
                self.jumps.push((self.rows, run[0]));
            }
            self.rows += run.len();
        }
    }

    /// Drops the last row.
    pub(crate) fn pop(&mut self) {
        self.rows -= 1;
        let line = self.line(self.rows);
        self.columns.iter_mut().for_each(|column| column.pop(line));
    }

    /// The number of rows of data.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The line of the file on which a row starts, or its row in the sheet, counted from 1.
    pub fn line(&self, row: usize) -> u64 {
        let (first, line) = self.jumps[self.jumps.partition_point(|jump| jump.0 <= row) - 1];
        line + (row - first) as u64
    }

    /// Where a row is, for a message.
    pub fn place(&self, row: usize) -> Place {
        match self.source {
            Source::Memory(_) => Place::Row(row),
            _ => Place::Line(self.line(row)),
        }
    }

    /// The first line above the last row that has a place for each cell and nothing in them. Such a
    /// line is no row, though in a series it might be meant as one.
    pub fn empty_line(&self) -> Option<u64> {
        self.empty_line.filter(|&line| self.rows > 0 && line < self.line(self.rows - 1))
    }

    /// What was judged, and not given, about the file.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The columns' names. One that the file does not name is `column_1`, `column_2`, ….
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.layout.names.all.iter().map(String::as_str)
    }

    /// One column's name.
    pub fn name(&self, column: usize) -> &str {
        &self.layout.names.all[column]
    }

    /// Whether the file names its columns.
    pub fn has_header(&self) -> bool {
        self.layout.has_header
    }

    /// Whether the file has a header, and that leaves this column without a name.
    pub fn is_unnamed(&self, column: usize) -> bool {
        self.layout.has_header && self.layout.names.given[column].is_empty()
    }

    /// Whether the sheet hides this column.
    pub fn is_hidden(&self, column: usize) -> bool {
        self.layout.sheet.hidden_columns.iter().any(|hidden| hidden.contains(&column))
    }

    /// The position of the column of this name, whatever its spacing. Letter case counts only between
    /// columns that differ in nothing else.
    ///
    /// # Errors
    /// If there is none, suggesting the nearest; or if there are several.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        self.layout.names.find(name)
    }

    /// Whether any column has this name, whatever its spacing and letter case.
    pub fn contains(&self, name: &str) -> bool {
        self.layout.names.contains(name)
    }

    /// What a column holds.
    pub fn content(&self, column: usize) -> Content {
        self.columns[column].content()
    }

    /// A column's numbers, with NaN where a value is missing.
    ///
    /// # Errors
    /// Gives the line and text of the first cell that is neither, or that could be read two ways.
    pub fn numbers(&self, column: usize) -> Result<&[f64], Error> {
        if matches!(&self.source, Source::Memory(texts) if texts[column].is_some()) {
            return Err(Error::NotNumbers(self.name(column).into()));
        }
        let Column { values, mistake, .. } = &self.columns[column];
        mistake.as_ref().map_or(Ok(values), |mistake| Err(mistake.error(self.name(column))))
    }

    /// A column's cells without surrounding spaces, with `None` where a value is missing.
    ///
    /// # Errors
    /// If a large file, which is read again for this, has changed or cannot be read.
    pub fn texts(&self, column: usize) -> Result<Vec<Option<String>>, Error> {
        let Levels { names, codes } = self.levels(&[column])?.swap_remove(0);
        Ok(codes.into_iter().map(|code| names.get(code as usize).cloned()).collect())
    }

    /// Builds a part from each chunk of the text, on all threads, and passes the parts on in order. A
    /// table that was made in memory has no text.
    pub(crate) fn map_chunks<Part: Send>(
        &self,
        build: impl Fn(&Chunk) -> Result<Part, Error> + Sync,
        mut take: impl FnMut(Part) -> Result<(), Error>,
    ) -> Result<(), Error> {
        /// The chunks that are built while the parts of as many before them are passed on.
        const AT_ONCE: usize = 8;
        let mut pass_on =
            |parts: Vec<Result<Part, Error>>| parts.into_iter().try_for_each(|part| take(part?));
        let mut visit = |chunks: &[Chunk]| {
            let build_all = |wave: &[Chunk]| parallel::map(wave, wave.len() > 1, &build);
            let mut waves = chunks.chunks(AT_ONCE);
            let mut built = waves.next().map(build_all).unwrap_or_default();
            for wave in waves {
                let (next, passed) = parallel::overlap(|| build_all(wave), || pass_on(built));
                passed?;
                built = next;
            }
            pass_on(built)
        };
        let (file, old) = match &self.source {
            Source::Text(chunks) => return visit(chunks),
            Source::Memory(_) => return Ok(()),
            Source::File(path, old) => (File::open(path)?, old),
        };
        let check = || if stamp(&file)? == *old { Ok(()) } else { Err(Error::Changed) };
        check()?;
        let mut reader = Reader::new(&file, &self.layout.options)?;
        loop {
            match &reader.batches.next()?[..] {
                [] => return check(),
                chunks => visit(chunks)?,
            }
        }
    }

    #[inline]
    pub(crate) fn for_each_row(
        &self,
        chunk: &Chunk,
        mut visit: impl FnMut(usize, &[Field]),
    ) -> Result<(), Error> {
        let rows = self.rows_in(chunk);
        let mut fields = Vec::new();
        if let Some(grid) = Grid::of(chunk, &self.layout) {
            for (row, in_grid) in rows.zip(0..grid.rows()) {
                fields.clear();
                fields.extend(grid.row(in_grid));
                visit(row, &fields);
            }
            return Ok(());
        }
        let mut records = Records::new(&chunk.text, chunk.line, self.layout.dialect);
        for row in rows {
            if self.layout.next_row(&mut records, &mut fields, &mut None)?.is_none() {
                break;
            }
            visit(row, &fields);
        }
        Ok(())
    }

    pub(crate) fn rows_in(&self, chunk: &Chunk) -> Range<usize> {
        // The last line of a file may have no end.
        let end = if chunk.text.ends_with(['\r', '\n']) {
            self.rows_above(chunk.line + chunk.lines)
        } else {
            self.rows
        };
        self.rows_above(chunk.line)..end
    }

    /// The number of rows that start before a line.
    fn rows_above(&self, line: u64) -> usize {
        let next = self.jumps.partition_point(|jump| jump.1 < line);
        let end = self.jumps.get(next).map_or(self.rows, |jump| jump.0.min(self.rows));
        self.jumps[..next].last().map_or(0, |&(row, first)| end.min(row + (line - first) as usize))
    }

    pub(crate) fn has_row_on(&self, line: u64) -> bool {
        self.rows_above(line + 1) > self.rows_above(line)
    }
}
