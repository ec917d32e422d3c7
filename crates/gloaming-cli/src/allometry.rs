use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use gloaming::allometry::{self, Allometry};
use gloaming::{AllometryFit, AllometrySettings, Given, Model};

use crate::data::Data;
use crate::files::{self, save_text};
use crate::options::{Presentation, Usage, at_least, check_applies, number};
use crate::progress::with_bar;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// A power law that changes exponent only where a test finds that it does
    Auto,
    /// One power law, by least squares on the logarithms
    Tama,
    /// One power law, by nonlinear least squares on the raw scale
    Huxley,
    /// The paper's TSK model of the logarithms; its breaks are untested
    Pla,
    /// The paper's TSK model of the raw values; its breaks are untested
    Mpca,
}

#[derive(Clone, Copy, ValueEnum)]
enum Correction {
    /// The mean of the exponentials of the residuals
    Smearing,
    /// exp(s²/2)
    Lognormal,
    /// 1 + s²/2
    SecondOrder,
    /// The series of the residuals' moments that gives the highest concordance
    Series,
    /// Predict the geometric mean
    None,
}

#[derive(Clone, Copy, ValueEnum)]
enum Consequents {
    /// Recursive least squares
    Recursive,
    /// Maximum likelihood, with constant variance
    Likelihood,
    /// Maximum likelihood, with a variance that changes with size
    Heteroscedastic,
}

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    data: Data,
    /// The column of body sizes, not their logarithms
    #[arg(long, value_name = "COL")]
    x: String,
    /// The column of the trait, not its logarithms
    #[arg(long, value_name = "COL")]
    y: String,
    /// Fit each level of this column apart, and test whether they share an exponent
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// The exponent to test against, such as 3 for mass on length [default: 1]
    #[arg(long, value_name = "EXPONENT", allow_negative_numbers = true, value_parser = number("such as 0.75", |_| true))]
    isometry: Option<f64>,
    /// How growth is modelled
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
    /// How predictions from logarithms are corrected for bias [default: smearing]
    #[arg(long, value_enum)]
    correction: Option<Correction>,
    /// The seed of the bootstrap
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// The most phases [default: 3]
    #[arg(long, value_name = "N", value_parser = at_least(2), help_heading = "With --method auto")]
    max_phases: Option<usize>,
    #[command(flatten)]
    recipe: RecipeOptions,

    /// Save the fit, for `predict` and `show`
    #[arg(long, value_name = "MODEL.json", help_heading = "Results")]
    save: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Args)]
#[command(next_help_heading = "With --method pla or mpca")]
struct RecipeOptions {
    /// The radius of the subtractive clustering [default: 0.5]
    #[arg(long, value_name = "R", value_parser = number("above 0", |r| r > 0.0))]
    radius: Option<f64>,
    /// Also show the fits at radii from 0.2 to 1
    #[arg(long)]
    sweep: bool,
    /// How the rules' lines are estimated [default: recursive]
    #[arg(long, value_enum)]
    consequents: Option<Consequents>,
    /// The count of parameters in the metrics; the paper always counts 8 [default: 4 a rule]
    #[arg(long, value_name = "P", value_parser = at_least(1))]
    parameters: Option<usize>,
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        let settings = AllometrySettings {
            allometry: self.allometry()?,
            group: self.group,
            isometry: self.isometry,
            sweep: self.recipe.sweep,
        };
        files::check_outputs(&[&self.data.path], &[&self.save, &self.presentation.report])?;
        let table = self.data.read()?;
        let growth = with_bar("fitting", |progress| {
            AllometryFit::new(&table, &self.x, &self.y, &settings, progress)
        })?;
        save_text(self.save.as_deref(), || Model::Allometry(growth.named.clone()).to_json())?;
        self.presentation.present(&growth, &growth.notices)
    }

    fn allometry(&self) -> Result<Allometry, Usage> {
        let (recipe, is_recipe) = (&self.recipe, matches!(self.method, Method::Pla | Method::Mpca));
        check_applies(
            "--method",
            &self.method,
            &[
                ("--max-phases", self.max_phases.is_some(), self.method == Method::Auto),
                (
                    "--correction",
                    self.correction.is_some(),
                    !matches!(self.method, Method::Huxley | Method::Mpca),
                ),
                ("--radius", recipe.radius.is_some(), is_recipe),
                ("--sweep", recipe.sweep, is_recipe),
                ("--consequents", recipe.consequents.is_some(), is_recipe),
                ("--parameters", recipe.parameters.is_some(), is_recipe),
            ],
        )?;
        let radius = recipe.radius.unwrap_or(allometry::Method::DEFAULT_RADIUS);
        let consequents = match recipe.consequents {
            None => allometry::Consequents::default(),
            Some(Consequents::Recursive) => allometry::Consequents::Recursive,
            Some(Consequents::Likelihood) => allometry::Consequents::Likelihood,
            Some(Consequents::Heteroscedastic) => allometry::Consequents::Heteroscedastic,
        };
        let method = match self.method {
            Method::Auto => allometry::Method::Auto,
            Method::Tama => allometry::Method::Tama,
            Method::Huxley => allometry::Method::Huxley,
            Method::Pla => allometry::Method::Pla { radius, consequents },
            Method::Mpca => allometry::Method::Mpca { radius, consequents },
        };
        let correction = self.correction.map(|correction| match correction {
            Correction::Smearing => allometry::Correction::Smearing,
            Correction::Lognormal => allometry::Correction::Lognormal,
            Correction::SecondOrder => allometry::Correction::SecondOrder,
            Correction::Series => allometry::Correction::Series,
            Correction::None => allometry::Correction::None,
        });
        Ok(Allometry::new()
            .method(method)
            .seed(self.seed)
            .given(correction, Allometry::correction)
            .given(self.max_phases, Allometry::max_phases)
            .given(recipe.parameters, Allometry::parameters))
    }
}
