//! Bytes become text, text becomes chunks, and chunks become cells.

pub(crate) mod batches;
pub(crate) mod chunks;
pub(crate) mod decoding;
pub(crate) mod grid;
pub(crate) mod live;
pub(crate) mod records;
