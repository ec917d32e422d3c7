//! The sizes past which a file is refused.

/// The bytes of one row of text.
pub const LONGEST_ROW: usize = 16 << 20;
/// The cells of one row.
pub const MAX_COLUMNS: usize = 200_000;
/// The rows × columns of a [`Table`](crate::Table), which are 4 GB of numbers. A
/// [`Reader`](crate::Reader) of text has no such limit.
pub const MAX_CELLS: usize = 500_000_000;
/// The cells of a sheet, from A1 to its last row and column.
pub const MAX_SHEET_CELLS: usize = 25_000_000;
/// The bytes of a workbook: as saved, as unpacked, and as text.
pub const LARGEST_WORKBOOK: usize = 1 << 30;
