//! How a sheet is shown. calamine does not say what is hidden, so each format is asked directly.

use std::ops::Range;

use calamine::Dimensions;

/// Rows and columns count from 0.
#[derive(Clone, Default)]
pub(super) struct Appearance {
    /// In order.
    pub hidden_rows: Vec<Range<u32>>,
    pub hidden_columns: Vec<Range<u32>>,
    pub merges: Vec<Dimensions>,
}

impl Appearance {
    pub(super) fn hide_rows(&mut self, first: u32, count: u32) {
        self.hidden_rows.push(first..first.saturating_add(count));
    }

    pub(super) fn hide_columns(&mut self, first: u32, last: u32) {
        self.hidden_columns.push(first..last.saturating_add(1));
    }

    pub(super) fn hides_row(&self, row: u32) -> bool {
        let next = self.hidden_rows.partition_point(|rows| rows.end <= row);
        self.hidden_rows.get(next).is_some_and(|rows| rows.contains(&row))
    }
}
