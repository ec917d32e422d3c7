//! A cell that is merged down a column has its value in each of its rows, as a person reads it.

use std::collections::{BTreeMap, HashMap};

use calamine::{Data, Dimensions};

use super::text::SheetText;
use crate::Error;

/// Passes a sheet's cells on in order, with the merged ones filled in.
pub(super) struct Filler {
    pub sheet: SheetText,
    /// The last row of each merge, by its first cell.
    merges: HashMap<(u32, u32), u32>,
    /// By column, the last row and the value of each merge that has begun.
    open: BTreeMap<u32, (u32, Data)>,
    /// The cell after the last that was passed on.
    next: (u32, u32),
}

impl Filler {
    pub(super) fn new(sheet: SheetText, merges: &[Dimensions]) -> Self {
        let upright = merges.iter().filter(|merge| merge.start.1 == merge.end.1);
        let merges = upright.map(|merge| (merge.start, merge.end.0)).collect();
        Self { sheet, merges, open: BTreeMap::new(), next: (0, 0) }
    }

    /// As [`SheetText::push`].
    pub(super) fn push(&mut self, (row, column): (u32, u32), value: &Data) -> Result<(), Error> {
        if *value == Data::Empty {
            return Ok(());
        }
        if row != self.next.0 {
            self.end_row()?;
            self.open.retain(|_, (last, _)| *last >= row);
            self.next = (row, 0);
        }
        self.fill_before(column)?;
        self.next.1 = column.saturating_add(1);
        if let Some(&last) = self.merges.get(&(row, column)) {
            self.open.insert(column, (last, value.clone()));
        }
        self.sheet.push((row, column), value)
    }

    pub(super) fn end_row(&mut self) -> Result<(), Error> {
        self.fill_before(u32::MAX)
    }

    fn fill_before(&mut self, end: u32) -> Result<(), Error> {
        let (row, start) = self.next;
        for (&column, (_, value)) in self.open.range(start.min(end)..end) {
            self.sheet.push((row, column), value)?;
        }
        self.next.1 = end;
        Ok(())
    }
}
