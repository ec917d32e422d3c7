use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::files;
use crate::options::Presentation;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A model saved with --save, or a .fis, .fll or .fcl file
    model: PathBuf,
    #[command(flatten)]
    presentation: Presentation,
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        files::check_outputs(&[&self.model], &[&self.presentation.report])?;
        self.presentation.present(&files::read_model(&self.model)?, &[])
    }
}
