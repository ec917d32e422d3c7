//! A table that comes from columns in memory, and not from a file.

use std::borrow::Cow;
use std::sync::Arc;

use crate::column::Column;
use crate::layout::Layout;
use crate::table::Source;
use crate::text::records::Field;
use crate::{Error, Table};

/// The values of one column.
#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    /// With NaN where one is missing.
    Numbers(Vec<f64>),
    /// With `None` where one is missing. They stay text, even if they spell numbers.
    Texts(Vec<Option<String>>),
}

impl Cells {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }
}

/// The texts of each column that holds any.
pub(crate) type Texts = Vec<Option<Vec<Option<String>>>>;

impl Table {
    /// Joins named columns.
    ///
    /// # Errors
    /// If there are no rows, or the columns differ in length.
    pub fn from_columns(columns: Vec<(String, Cells)>) -> Result<Self, Error> {
        let rows = columns.first().map_or(0, |(_, cells)| cells.len());
        if let Some((name, cells)) = columns.iter().find(|(_, cells)| cells.len() != rows) {
            return Err(Error::UnevenColumns { column: name.clone(), found: cells.len(), rows });
        } else if rows == 0 {
            return Err(Error::Empty);
        }
        let (names, cells): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let (columns, texts) = (cells.into_iter().map(|cells| match cells {
            Cells::Numbers(numbers) => (Column::of_numbers(numbers), None),
            Cells::Texts(texts) => (Column::of_texts(&texts), Some(texts)),
        }))
        .unzip();
        let mut table = Self::new(Arc::new(Layout::of_names(names)));
        (table.columns, table.source) = (columns, Source::Memory(texts));
        table.push_lines(&(1..=rows as u64).collect::<Vec<_>>());
        Ok(table)
    }

    pub(crate) fn text_in_memory<'a>(
        &self,
        texts: &'a Texts,
        row: usize,
        column: usize,
    ) -> Option<Cow<'a, str>> {
        match &texts[column] {
            Some(texts) => texts[row].as_deref().map(Cow::from),
            None => Some(self.columns[column].values[row])
                .filter(|x| !x.is_nan())
                .map(|x| x.to_string().into()),
        }
    }

    pub(crate) fn for_each_row_in_memory(
        &self,
        texts: &Texts,
        mut visit: impl FnMut(usize, &[Field]),
    ) {
        for row in 0..self.rows() {
            let cells = (0..texts.len()).map(|column| self.text_in_memory(texts, row, column));
            let cells: Vec<_> = cells.map(Option::unwrap_or_default).collect();
            let fields: Vec<_> = cells.iter().map(|raw| Field::unquoted(raw)).collect();
            visit(row, &fields);
        }
    }
}
