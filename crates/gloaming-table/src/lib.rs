#![doc = include_str!("../README.md")]

mod column;
mod error;
mod in_memory;
mod layout;
mod levels;
pub mod limits;
mod notice;
mod options;
mod parallel;
mod parser;
mod place;
mod reader;
mod remedy;
#[cfg(feature = "replace")]
mod replace;
mod room;
mod sheet;
mod simd;
mod table;
mod text;
#[cfg(feature = "workbooks")]
mod workbook;
mod write;

pub use column::Content;
pub use error::Error;
pub use in_memory::Cells;
pub use levels::Levels;
pub use notice::Notice;
pub use options::{Header, Mark, Options};
pub use place::Place;
pub use reader::Reader;
pub use remedy::Remedy;
#[cfg(feature = "replace")]
pub use replace::replace_file;
pub use table::Table;
pub use text::decoding::decode;
pub use write::NewColumn;
