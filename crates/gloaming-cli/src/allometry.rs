use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloaming::allometry::Allometry;
use gloaming::{AllometryFit, AllometrySettings, GivenSettings, Model, ResultColumns, Table};
use serde::Serialize;

use crate::data::Data;
use crate::files::{self, save_text};
use crate::options::{Presentation, finite};
use crate::progress::with_bar;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    data: Data,
    /// The column of body sizes
    #[arg(long, value_name = "COL")]
    x: String,
    /// The column of the trait
    #[arg(long, value_name = "COL")]
    y: String,
    #[command(flatten)]
    settings: Settings,

    /// Write the rows with their fitted trait, residual and condition
    #[arg(long, value_name = "ROWS.csv", help_heading = "Results")]
    output: Option<PathBuf>,
    /// Write a row for each group and phase
    #[arg(long, value_name = "GROUPS.csv", help_heading = "Results")]
    table: Option<PathBuf>,
    /// Save the fit, for `predict` and `show`
    #[arg(long, value_name = "MODEL.json", help_heading = "Results")]
    save: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

const AUTO: &str = "With --method auto";
const RULES: &str = "With --method pla or mpca";

#[derive(Args, Serialize)]
struct Settings {
    /// Fit each level of these columns apart, and compare their exponents and elevations
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    group: Vec<String>,
    /// Further measurements, each with its own exponent, such as height beside diameter
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    covariates: Vec<String>,
    /// The animal, plant or species, where one has several rows
    #[arg(long, value_name = "COL")]
    subject: Option<String>,
    /// The size, trait and covariates hold logarithms to this base: 10, e, or none
    #[arg(long, value_name = "BASE")]
    logged: Option<String>,
    /// Only these of them hold logarithms
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    logged_columns: Vec<String>,
    #[arg(long, value_name = "EXPONENT", allow_negative_numbers = true, value_parser = finite, help = format!(
        "The exponent to test against, such as 3 for mass on length [default: {}]", Allometry::DEFAULT_ISOMETRY
    ))]
    isometry: Option<f64>,
    /// auto: a power law that changes exponent only where a test finds that it does. tama, huxley: one
    /// power law, on the logarithms or on the raw scale. pla, mpca: fuzzy rules on those two scales,
    /// whose breaks are untested
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// How predictions from logarithms are corrected for bias: smearing, lognormal, second-order,
    /// series or none
    #[arg(long, value_name = "NAME")]
    correction: Option<String>,
    /// The seed of the bootstrap
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[arg(long, value_name = "N", help_heading = AUTO, help = format!(
        "The most phases; 1 fits a single power law [default: {}]", Allometry::DEFAULT_MAX_PHASES
    ))]
    max_phases: Option<usize>,
    /// Fit every row, and set none aside
    #[arg(long, help_heading = AUTO)]
    keep_outliers: bool,
    /// Find two overlapping morphs, and the size at which half are of the larger (size at maturity)
    #[arg(long, help_heading = AUTO)]
    morphs: bool,

    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = finite, help_heading = RULES, help = format!(
        "The radius of the subtractive clustering [default: {}]", Allometry::DEFAULT_RADIUS
    ))]
    radius: Option<f64>,
    /// Also show the fits at other radii
    #[arg(long, help_heading = RULES)]
    sweep: bool,
    /// How the rules' lines are estimated: recursive (least squares), likelihood, or heteroscedastic
    /// (with a variance that changes with size)
    #[arg(long, value_name = "NAME", help_heading = RULES)]
    consequents: Option<String>,
    /// The count of parameters in the metrics; Echavarría-Heras and others (2020) always count 8
    #[arg(long, value_name = "P", help_heading = RULES)]
    parameters: Option<usize>,

    /// The title of the figures' axis of size
    #[arg(long, value_name = "TEXT", help_heading = "Results")]
    x_label: Option<String>,
    /// The title of their axis of the trait
    #[arg(long, value_name = "TEXT", help_heading = "Results")]
    y_label: Option<String>,
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        let settings = AllometrySettings::from_given(GivenSettings::of(&self.settings))?;
        let outputs = [&self.output, &self.table, &self.save, &self.presentation.report];
        files::check_outputs(&[&self.data.path], &outputs)?;
        let table = self.data.read()?;
        let fit = with_bar("fitting", |progress| {
            AllometryFit::new(&table, &self.x, &self.y, &settings, progress)
        })?;
        save_text(self.save.as_deref(), || Model::Allometry(fit.named.clone()).to_json())?;
        if let Some(path) = &self.output {
            files::write(Some(path), |out| write_csv(&table, &fit.row_results(), out))?;
        }
        if let Some(path) = &self.table {
            let phases = Table::from_columns(fit.named.phase_table())?;
            files::write(Some(path), |out| write_csv(&phases, &ResultColumns::default(), out))?;
        }
        self.presentation.present(&fit, &fit.notices)
    }
}

fn write_csv(table: &Table, added: &ResultColumns, out: &mut dyn Write) -> Result<()> {
    table.write_header(&added.numbers, &added.texts, &mut *out)?;
    Ok(table.write_rows(&added.numbers, &added.texts, out)?)
}
