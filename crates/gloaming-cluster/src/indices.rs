//! How good clusters are: by the rows alone, and against known labels.

mod agreement;
mod validity;

pub use agreement::Agreement;
pub use validity::Validity;
