//! The learners' own options. Each field is named after its setting.

use clap::Args;
use gloaming::models::causal::Frequency;
use gloaming::models::{Anfis, Granular, Scorecard, Tsk, WangMendel};
use serde::Serialize;

use crate::options::finite;

#[derive(Args, Serialize)]
#[command(next_help_heading = "Learners' options")]
#[allow(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(super) struct Options {
    #[arg(long, value_name = "N", help = format!(
        "scorecard, tsk, mamdani, vsr: the most rules [default: {} with the slopes, and more for many classes; {}; {}; \
         as many as the rows support]",
        Scorecard::DEFAULT_MAX_RULES, Tsk::DEFAULT_MAX_RULES, WangMendel::DEFAULT_MAX_RULES
    ))]
    max_rules: Option<usize>,
    #[arg(long, value_name = "N", help = format!(
        "scorecard: the most conditions in a rule [default: {}]", Scorecard::DEFAULT_MAX_CONDITIONS
    ))]
    max_conditions: Option<usize>,
    /// scorecard: let answers fall below 0 even if the target never does
    #[arg(long)]
    no_floor: bool,
    /// scorecard: of two classes in sorted order, answer the second from this probability on
    #[arg(long, value_name = "P", value_parser = finite)]
    threshold: Option<f64>,
    /// anfis: start from a grid with this many terms for all inputs, or for each; mamdani, vsr: the
    /// inputs' terms [default: chosen from the data]
    #[arg(long = "terms", value_name = "K[,K…]", value_delimiter = ',')]
    terms_per_input: Vec<usize>,
    #[arg(long, value_name = "R", value_parser = finite, help = format!(
        "anfis: start from subtractive clustering with this radius [default: {}]", Anfis::DEFAULT_RADIUS
    ))]
    radius: Option<f64>,
    /// anfis: start from this many fuzzy c-means clusters
    #[arg(long, value_name = "N")]
    rules: Option<usize>,
    #[arg(long, value_name = "N", help = format!("anfis: epochs of training [default: {}]", Anfis::DEFAULT_EPOCHS))]
    epochs: Option<usize>,
    /// anfis: give each rule a constant, and not a linear function
    #[arg(long)]
    zero_order: bool,
    #[arg(long, value_name = "P", help = format!(
        "igm, linguistic: the number of contexts [default: {}]", Granular::DEFAULT_SIZE
    ))]
    contexts: Option<usize>,
    /// igm, linguistic: space the contexts evenly, and not by quantiles
    #[arg(long)]
    even: bool,
    /// igm, linguistic: the contexts' peaks, among the residuals (igm) or the target's values
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = finite)]
    peaks: Vec<f64>,
    #[arg(long, value_name = "C", help = format!(
        "igm, linguistic: the clusters in each context [default: {}]", Granular::DEFAULT_SIZE
    ))]
    clusters: Option<usize>,
    /// igm, linguistic: choose the numbers of contexts and clusters by cross-validation
    #[arg(long)]
    choose_size: bool,
    /// igm, linguistic: fit as published; vsr: by our reconstruction of the published method
    #[arg(long)]
    published: bool,
    /// igm, linguistic: fit as published, and then refine the contexts by gradient steps
    #[arg(long)]
    refine: bool,
    /// vsr: the rows that a combination needs, or the share of rows to cover, such as 0.8 [default: any row]
    #[arg(long, value_name = "F")]
    frequency: Option<Frequency>,
}
