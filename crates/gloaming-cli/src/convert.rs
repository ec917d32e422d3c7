use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use gloaming::Model;

use crate::files;
use crate::options::Usage;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A model saved with --save, or a .fis, .fll or .fcl file
    model: PathBuf,
    #[arg(help = format!("The file to write, whose name ends in {}", endings()))]
    new: PathBuf,
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        let cannot_write = || format!("cannot write {}", self.new.display());
        if !Model::has_known_ending(&self.new) {
            return Err(
                Usage(format!("{}: its name must end in {}", cannot_write(), endings())).into()
            );
        }
        files::check_outputs(&[&self.model], &[&Some(self.new.clone())])?;
        let text = files::read_model(&self.model)?.to_text(&self.new).with_context(cannot_write)?;
        files::save_text(Some(&self.new), || text)
    }
}

fn endings() -> String {
    format!("one of .{}", Model::ENDINGS.join(", ."))
}
