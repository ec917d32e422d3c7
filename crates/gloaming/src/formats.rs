//! The kinds of file that hold a model. The program and Python read and write them through here.

mod program;

use std::io::Read;
use std::path::Path;

use gloaming_inference::Format;
use gloaming_models::Learned;
use gloaming_table::decode;

use crate::limits::MAX_MODEL_BYTES;
use crate::{Error, Model, Notice};

impl Model {
    /// The endings of the files that [`to_text`](Self::to_text) writes.
    pub const ENDINGS: &[&str] = &["json", "fis", "fll", "c", "sql"];

    /// Loads a saved model, or the rule system of a `.fis`, `.fll` or `.fcl` file. They are told apart
    /// by their content.
    ///
    /// # Errors
    /// Those of [`from_json`](Self::from_json) or of [`Format::read`], or if the input cannot be read
    /// or is past the [limit](MAX_MODEL_BYTES).
    pub fn read(input: impl Read) -> Result<(Self, Vec<Notice>), Error> {
        let mut bytes = Vec::new();
        if input.take(MAX_MODEL_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_MODEL_BYTES {
            return Err(Error::LargeModel);
        }
        let text = decode(&bytes);
        if text.trim_start().starts_with('{') {
            return Ok((Self::from_json(&text)?, Vec::new()));
        }
        let format = Format::of(&text).ok_or_else(|| {
            Error::NotAModel("it is not JSON, and has no `[System]` as in .fis, `Engine:` as in .fll or `FUNCTION_BLOCK` as in .fcl".into())
        })?;
        let (system, notices) = format.read(&text)?;
        Ok((Self::Rules(system), notices.into_iter().map(Notice::Fis).collect()))
    }

    /// What a file of this name should hold, going by its ending in any letter case.
    ///
    /// | Ending | Holds |
    /// |---|---|
    /// | `.fis`, `.fll` | The rules, for MATLAB or fuzzylite |
    /// | `.c` | C99 whose functions are named after the file, as in [`RuleSystem::to_c`](gloaming_inference::RuleSystem::to_c) |
    /// | `.sql` | A scorecard as a query |
    /// | Any other but `.fcl` | The saved model, as JSON |
    ///
    /// # Errors
    /// Names what the format cannot hold.
    pub fn to_text(&self, name: &Path) -> Result<String, Error> {
        let refusal = |format, what: &str| {
            gloaming_inference::Error::Unwritable { format, what: what.into() }.into()
        };
        match (ending(name).as_str(), self.learned()) {
            ("fis", _) => Ok(self.rules()?.to_fis()?),
            ("fll", _) => Ok(self.rules()?.to_fll()?),
            ("c", _) => self.to_c(&name.file_stem().unwrap_or_default().to_string_lossy()),
            ("sql", Some(Learned::Scorecard(model))) => Ok(model.card().to_sql()),
            ("sql", _) => Err(refusal(".sql", "any model but a scorecard")),
            ("fcl", _) => Err(refusal(
                ".fcl",
                "what is written here, since that format is only read; write .fll",
            )),
            _ => Ok(self.to_json()),
        }
    }

    /// Whether a file's name has one of the [`ENDINGS`](Self::ENDINGS).
    pub fn has_known_ending(name: &Path) -> bool {
        Self::ENDINGS.contains(&ending(name).as_str())
    }
}

fn ending(name: &Path) -> String {
    name.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
