//! The `gloaming` program: arguments in, results out.

mod allometry;
mod causal;
mod cluster;
mod convert;
mod data;
mod files;
mod fit;
mod messages;
mod options;
mod predict;
mod progress;
mod show;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Turns a table of data into a fuzzy model that a person can read.
#[derive(Parser)]
#[command(name = "gloaming", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  gloaming fit cars.csv --target mpg --save cars.json --report cars.html
  gloaming predict cars.json new_cars.csv --output predictions.csv
  gloaming cluster flowers.csv --report flowers.html
  gloaming allometry crabs.csv --x body --y claw --report crabs.html
  gloaming predict controller.fis readings.csv --explain";

#[derive(Subcommand)]
enum Command {
    /// Learn rules that predict one column from the others
    Fit(fit::Arguments),
    /// Find fuzzy clusters among the rows
    Cluster(cluster::Arguments),
    /// Find the exponent of a trait against size, and where growth changes phase
    Allometry(allometry::Arguments),
    /// Find the combinations of conditions that are enough for an outcome
    Causal(causal::Arguments),
    /// Apply a saved model to the rows of a table
    Predict(predict::Arguments),
    /// Print a saved model or a MATLAB .fis file
    Show(show::Arguments),
    /// Turn a MATLAB .fis file into a saved model, or the other way round
    Convert(convert::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Fit(arguments) => arguments.run(),
        Command::Cluster(arguments) => arguments.run(),
        Command::Allometry(arguments) => arguments.run(),
        Command::Causal(arguments) => arguments.run(),
        Command::Predict(arguments) => arguments.run(),
        Command::Show(arguments) => arguments.run(),
        Command::Convert(arguments) => arguments.run(),
    };
    messages::exit_status(outcome)
}
