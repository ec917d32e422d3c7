//! `cargo xtask`: regenerates data sets, experiment reports and benchmark tables.

use std::path::PathBuf;

use clap::Parser;
use xtask::{bench, data, experiments, fis};

/// Regenerates gloaming's data sets, experiment reports and benchmark tables.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Regenerate the synthetic data sets, and verify the real ones against their checksums
    Data {
        /// Write nothing, and fail if a file is stale
        #[arg(long)]
        check: bool,
    },
    /// Rerun the experiments, and rewrite their reports in docs/experiments
    Reproduce {
        /// Only these experiments
        names: Vec<String>,
        /// A folder with the data sets that may not be shipped
        #[arg(long, value_name = "DIR")]
        external: Option<PathBuf>,
        /// Write nothing, and fail if a report is stale
        #[arg(long)]
        check: bool,
    },
    /// Time gloaming beside its peers, and rewrite those sections of docs/performance.md
    Bench {
        /// Only these sections
        names: Vec<String>,
        /// A folder with the data sets that may not be shipped
        #[arg(long, value_name = "DIR")]
        external: Option<PathBuf>,
    },
    /// Check a folder of .fis, .fll and .fcl files against their answers, fuzzylite and their own C
    Fis { folder: PathBuf },
    /// Print the peak memory of one fit, which needs a process of its own
    #[command(hide = true)]
    Memory { work: String },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Data { check } => data::regenerate(check),
        Task::Reproduce { names, external, check } => {
            experiments::reproduce(&names, external.as_deref(), check)
        }
        Task::Bench { names, external } => bench::run(&names, external),
        Task::Fis { folder } => fis::check(&folder),
        Task::Memory { work } => bench::print_peak_memory(&work),
    }
}
