//! The experiments behind `docs/experiments`. Each returns its report as Markdown.

mod allometry;
mod break_simulation;
mod clustering;
mod fiddler_crabs;
mod forecasts;
pub(crate) mod granular;
mod lipset;
mod regression;
pub(crate) mod scorecard;
pub(crate) mod variable_structure;

use std::path::Path;

use anyhow::Result;

use crate::generated::write_or_check;
use crate::{Values, chosen};

/// How much of an experiment to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// As published in the docs.
    Full,
    /// Long simulations cut down, for the regression tests.
    Quick,
}

impl Effort {
    fn pick<T>(self, full: T, quick: T) -> T {
        if self == Self::Full { full } else { quick }
    }
}

/// Where an experiment's data comes from, and the function that runs it.
#[derive(Clone, Copy)]
pub enum Run {
    /// Data that is shipped or simulated. The values are its snapshot.
    Shipped(fn(Effort, &mut Values) -> Result<String>),
    /// Data that may not be shipped, from a folder that the user supplies.
    External(fn(&Path) -> Result<String>),
}

/// One experiment.
#[derive(Clone, Copy)]
pub struct Experiment {
    /// The name of its report.
    pub name: &'static str,
    /// How to run it.
    pub run: Run,
    /// The share by which its report's numbers may differ between processors.
    pub tolerance: f64,
}

/// Tuning magnifies the differences in rounding between processors and back ends to several percent.
const TUNED: f64 = 0.1;

/// The same for a snapshot's values.
const TUNED_VALUE: f64 = 0.02;

const LEARNING: &[Experiment] = &[
    Experiment { name: "forecasts", run: Run::Shipped(forecasts::report), tolerance: TUNED },
    Experiment { name: "scorecard", run: Run::Shipped(scorecard::shipped), tolerance: TUNED },
    Experiment {
        name: "scorecard-external",
        run: Run::External(scorecard::external),
        tolerance: TUNED,
    },
    Experiment { name: "granular", run: Run::Shipped(granular::report), tolerance: TUNED },
    Experiment { name: "regression", run: Run::Shipped(regression::shipped), tolerance: TUNED },
    Experiment {
        name: "regression-external",
        run: Run::External(regression::external),
        tolerance: TUNED,
    },
    Experiment {
        name: "variable-structure",
        run: Run::Shipped(variable_structure::shipped),
        tolerance: TUNED,
    },
    Experiment {
        name: "variable-structure-external",
        run: Run::External(variable_structure::external),
        tolerance: TUNED,
    },
];

/// Every experiment.
pub fn all() -> Vec<Experiment> {
    [allometry::EXPERIMENTS, clustering::EXPERIMENTS, LEARNING].concat()
}

/// Reruns the named experiments, or all, and rewrites or checks their reports.
pub fn reproduce(names: &[String], external: Option<&Path>, check: bool) -> Result<()> {
    for Experiment { name, run, tolerance } in chosen(&all(), |experiment| experiment.name, names)?
    {
        let (report, option) = match (run, external) {
            (Run::Shipped(run), _) => (run(Effort::Full, &mut Values::default())?, ""),
            (Run::External(run), Some(folder)) => (run(folder)?, " --external DIR"),
            (Run::External(_), None) => {
                eprintln!("skipped {name}: it needs --external DIR (see fixtures/README.md)");
                continue;
            }
        };
        let report = format!("{report}\nWritten by `cargo xtask reproduce {name}{option}`.\n");
        write_or_check(&format!("docs/experiments/{name}.md"), &report, check, *tolerance)?;
    }
    Ok(())
}
