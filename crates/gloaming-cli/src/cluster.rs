use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};
use gloaming::cluster::{Fuzzifier, Method, defaults};
use gloaming::{
    ClusterCount, ClusterRoles, Clustering, FuzzifierChoice, GivenSettings, Model, PredictSettings,
    Predictor,
};
use serde::Serialize;

use crate::data::{ColumnChoice, Data};
use crate::files::{self, save_text};
use crate::options::{Presentation, finite};
use crate::predict::write_answers;
use crate::progress::with_bar;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    columns: ColumnChoice,
    #[command(flatten)]
    options: Box<ClusterOptions>,

    /// Write every row with its cluster, memberships, and any bounds and typicalities, as CSV
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    output: Option<PathBuf>,
    /// Save the clusters, for `predict` and `show`
    #[arg(long, value_name = "MODEL.json", help_heading = "Results")]
    save: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Args, Serialize)]
struct ClusterOptions {
    #[arg(long, value_parser = methods(), help = format!("How to cluster [default: {}]", Method::default()))]
    method: Option<String>,
    /// Divide each column by its standard deviation (as the c-means family does by default), by its
    /// range (as subtractive and mountain do), or not at all
    #[arg(long, value_name = "standard|range|none")]
    scale: Option<String>,
    /// Compare the clusters with the known groups in this column, which is never an input
    #[arg(long, value_name = "COL")]
    labels: Option<String>,
    /// The seed of every random choice
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    c_means: CMeans,
    #[command(flatten)]
    #[serde(flatten)]
    possibilistic: Possibilistic,
    #[command(flatten)]
    #[serde(flatten)]
    particular: Particular,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "With all but subtractive and mountain")]
struct CMeans {
    /// The number of clusters, or a range to search [default: as many as the data shows]
    #[arg(long, value_name = "N|N1..N2", value_parser = count)]
    clusters: Option<ClusterCount>,
    /// Let each row count as the number in this column, which is never an input
    #[arg(long, value_name = "COL")]
    weights: Option<String>,
    /// Let far rows count in the scaling and the centres
    #[arg(long)]
    keep_outliers: bool,
    #[arg(long, value_name = "M|M1..M2|histogram", allow_negative_numbers = true, value_parser = fuzzifier, help = format!(
        "Near 1, clusters are crisp. Type-2 methods take an interval, gt2-fcm also M1..PEAK..M2, and it2-fcm and \
         it2-pfcm can estimate it [default: {} or {}, or less where centres would collapse]",
        defaults::FUZZIFIER, joined(&defaults::INTERVAL, "..")
    ))]
    fuzzifier: Option<FuzzifierChoice>,
    #[arg(long, value_name = "N", help = format!(
        "How many starts compete [default: {}; for regressions, {}]", defaults::STARTS, defaults::REGRESSION_STARTS
    ))]
    starts: Option<usize>,
    #[arg(long = "max-iter", value_name = "N", help = format!("The most iterations [default: {}]", defaults::MAX_ITERATIONS))]
    max_iterations: Option<usize>,
    #[arg(long, value_name = "T", value_parser = finite, help = format!(
        "Stop when centres move less than this share of the spread; 0 runs every iteration [default: {:e}]",
        defaults::TOLERANCE
    ))]
    tolerance: Option<f64>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "With possibilistic methods")]
struct Possibilistic {
    #[arg(long, value_name = "E|E1..E2", value_parser = exponent, help = format!(
        "The exponent η of typicalities [default: {}; for it2-kpcm, {}]",
        defaults::TYPICALITY_EXPONENT, joined(&defaults::INTERVAL, "..")
    ))]
    typicality_exponent: Option<Fuzzifier>,
    #[arg(long, value_name = "K", value_parser = finite, help = format!(
        "How far typicality reaches, in mean squared distances [default: {}; for pcm and it2-kpcm, {}]",
        defaults::TYPICALITY_SCALE, defaults::MODE_TYPICALITY_SCALE
    ))]
    typicality_scale: Option<f64>,
    #[arg(long, value_name = "A", value_parser = finite, help = format!(
        "The weight of memberships in the centres [default: {}]", defaults::BLEND_WEIGHT
    ))]
    membership_weight: Option<f64>,
    #[arg(long, value_name = "B", value_parser = finite, help = format!(
        "The weight of typicalities in the centres [default: {}]", defaults::BLEND_WEIGHT
    ))]
    typicality_weight: Option<f64>,
    #[arg(long, value_name = "W,W", value_delimiter = ',', value_parser = finite, help = format!(
        "The kernels' widths, in cluster sizes [default: {}; for multiple kernels, {}]",
        defaults::KERNEL_WIDTH, joined(&defaults::KERNEL_WIDTHS, ",")
    ))]
    kernel_widths: Vec<f64>,
    /// Let each cluster weigh multiple kernels by gradient descent
    #[arg(long)]
    learn_kernel_weights: bool,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "With particular methods")]
struct Particular {
    /// context-fcm: the column of each row's degree in the context, from 0 to 1
    #[arg(long, value_name = "COL")]
    context: Option<String>,
    /// fcrm, it2-fcrm: the column that the lines predict [default: the last input]
    #[arg(long, value_name = "COL")]
    target: Option<String>,
    /// gk: rows of a sphere pooled into each covariance; 0 for none [default: from the columns]
    #[arg(long, value_name = "S", value_parser = finite)]
    shrinkage: Option<f64>,
    #[arg(long, value_name = "R", value_parser = finite, help = format!(
        "subtractive, mountain: how far a cluster reaches, in scaled units [default: {}]", defaults::RADIUS
    ))]
    radius: Option<f64>,
    /// mountain: the points along each column [default: from the radius]
    #[arg(long, value_name = "N")]
    grid: Option<usize>,
}

fn joined(values: &[f64], separator: &str) -> String {
    values.iter().map(f64::to_string).collect::<Vec<_>>().join(separator)
}

fn methods() -> PossibleValuesParser {
    let value = |method: &Method| {
        PossibleValue::new(method.name()).help(format!("{} ({})", method.purpose(), method.title()))
    };
    PossibleValuesParser::new(Method::ALL.iter().map(value))
}

fn count(text: &str) -> Result<ClusterCount, &'static str> {
    let whole = |text: &str| text.parse().or(Err("it must be a whole number, or two as in 2..20"));
    Ok(match text.split_once("..") {
        Some((first, last)) => ClusterCount::Search(whole(first)?..=whole(last)?),
        None => ClusterCount::Exactly(whole(text)?),
    })
}

fn exponent(text: &str) -> Result<Fuzzifier, &'static str> {
    let values: Vec<_> = text.split("..").map(finite).collect::<Result<_, _>>()?;
    Fuzzifier::of_values(&values).ok_or("it must be at most three numbers")
}

fn fuzzifier(text: &str) -> Result<FuzzifierChoice, String> {
    if text == "histogram" {
        return Ok(FuzzifierChoice::Histogram);
    }
    exponent(text)
        .map(FuzzifierChoice::Given)
        .map_err(|reason| format!("{reason}, an interval such as 1.5..2.5, or `histogram`"))
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        let (roles, settings) = ClusterRoles::with_settings(GivenSettings::of(&self.options))?;
        files::check_outputs(
            &[&self.data.path],
            &[&self.output, &self.save, &self.presentation.report],
        )?;
        let table = self.data.read()?;
        let columns = self.columns.of(&table);
        let clustering = with_bar("clustering", |progress| {
            Clustering::new(&table, &columns, &roles, &settings, progress)
        })?;

        let model = Model::Clusters(clustering.named.clone());
        save_text(self.save.as_deref(), || model.to_json())?;
        if let Some(path) = &self.output {
            let mut predictor = Predictor::new(&model, PredictSettings::default())?;
            files::write(Some(path), |out| write_answers(&mut predictor, &table, true, out))?;
        }
        self.presentation.present(&clustering, &clustering.notices)
    }
}
