//! The kinds of file that hold a model.

use std::io::Read;

use gloaming_inference::Format;
use gloaming_table::decode;

use crate::limits::MAX_MODEL_BYTES;
use crate::{Error, Model, Notice};

impl Model {
    /// Loads a saved model, or the rule system of a MATLAB `.fis` file.
    ///
    /// # Errors
    /// Those of [`from_json`](Self::from_json) or of [`RuleSystem::from_fis`], or if the input cannot
    /// be read or is past the [limit](MAX_MODEL_BYTES).
    pub fn read(input: impl Read) -> Result<(Self, Vec<Notice>), Error> {
        let mut bytes = Vec::new();
        if input.take(MAX_MODEL_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_MODEL_BYTES {
            return Err(Error::LargeModel);
        }
        let text = decode(&bytes);
        let Some(format) = Format::of(&text) else {
            return Ok((Self::from_json(&text)?, Vec::new()));
        };
        let (system, notices) = format.read(&text)?;
        Ok((Self::Rules(system), notices.into_iter().map(Notice::Fis).collect()))
    }
}
