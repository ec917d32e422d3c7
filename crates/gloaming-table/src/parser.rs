//! Chunks of text become rows of a table.

use std::sync::Arc;

use crate::column::{Column, Style};
use crate::layout::Layout;
use crate::text::chunks::Chunk;
use crate::text::grid::Grid;
use crate::text::records::Records;
use crate::{Error, Table, parallel};

/// What the rows so far have shown.
pub(crate) struct Parser {
    pub layout: Arc<Layout>,
    styles: Vec<Option<Style>>,
    pub empty_line: Option<u64>,
}

/// The rows of one chunk.
#[derive(Debug)]
struct Part {
    columns: Vec<Column>,
    lines: Vec<u64>,
    empty_line: Option<u64>,
}

impl Parser {
    pub(crate) fn new(layout: Layout) -> Self {
        let style = layout.options.decimal.map(|mark| Style { mark, shown_by: None });
        Self { styles: vec![style; layout.width()], layout: Arc::new(layout), empty_line: None }
    }

    /// Parses chunks on all threads, and adds their rows to a table.
    pub(crate) fn append(&mut self, chunks: &[Chunk], table: &mut Table) -> Result<(), Error> {
        let is_large = chunks.len() > 1;
        let parts = parallel::map(chunks, is_large, |chunk| match Grid::of(chunk, &self.layout) {
            Some(grid) => Ok(self.parse_grid(&grid, chunk.line)),
            None => self.parse_records(chunk),
        });
        let parts: Vec<_> = parts.into_iter().collect::<Result<_, _>>()?;
        table.reserve(table.rows() + parts.iter().map(|part| part.lines.len()).sum::<usize>())?;

        parallel::map(table.columns.iter_mut().enumerate(), is_large, |(j, column)| {
            parts.iter().for_each(|part| column.append(&part.columns[j]));
        });
        parts.iter().for_each(|part| table.push_lines(&part.lines));
        self.empty_line = self.empty_line.or_else(|| parts.iter().find_map(|part| part.empty_line));
        self.remember_styles(table);
        Ok(())
    }

    fn empty_part(&self, rows: usize) -> Part {
        let columns = self.styles.iter().map(|style| Column::new(style.clone(), rows)).collect();
        Part { columns, lines: Vec::with_capacity(rows), empty_line: None }
    }

    fn parse_grid(&self, grid: &Grid, line: u64) -> Part {
        let mut part = self.empty_part(grid.rows());
        part.lines.extend(line..line + grid.rows() as u64);
        Column::extend_all(&mut part.columns, grid, line);
        part
    }

    fn parse_records(&self, chunk: &Chunk) -> Result<Part, Error> {
        let layout = &*self.layout;
        // A row has a byte for each cell at least, whatever blank lines there are.
        let mut part =
            self.empty_part((chunk.lines as usize).min(chunk.text.len() / layout.width()) + 1);
        let mut records = Records::new(&chunk.text, chunk.line, layout.dialect);
        let mut fields = Vec::new();
        while let Some(line) = layout.next_row(&mut records, &mut fields, &mut part.empty_line)? {
            part.lines.push(line);
            for (column, &field) in part.columns.iter_mut().zip(&fields) {
                column.push(field, line, layout.dialect.is_sheet);
            }
        }
        Ok(part)
    }

    pub(crate) fn remember_styles(&mut self, table: &Table) {
        for (style, column) in self.styles.iter_mut().zip(&table.columns) {
            if style.is_none() {
                style.clone_from(&column.style);
            }
        }
    }
}

#[cfg(test)]
mod tests;
