//! The choice of a learner, and each one's options.

use clap::{Args, ValueEnum};
use gloaming::models::causal::Frequency;
use gloaming::models::{Anfis, Contexts, Granular, Order, Recipe, Start, Tsk, Vsr, WangMendel};
use gloaming::{Given, Learner};

use crate::options::{Usage, at_least, check_applies, finite, number};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Kind {
    /// Chooses its own number of rules, and guards against overfitting
    Tsk,
    /// The published recipe: clustering or a grid, then hybrid training
    Anfis,
    /// Rules that conclude words such as "high", by the method of Wang and Mendel
    Mamdani,
    /// The incremental granular model: a line, plus fuzzy corrections
    Igm,
    /// A granular model with no line
    Linguistic,
    /// Variable structure regression: a rule for each combination of terms that occurs; also classifies
    Vsr,
    /// Ordinary least squares
    Linear,
    /// Compares them all on the same folds, and keeps the best
    All,
}

#[derive(Args)]
#[command(next_help_heading = "Learners' options")]
#[allow(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Options {
    /// tsk, mamdani, vsr: the most rules [default: 12 for tsk; 100 for mamdani; for vsr, as many as the rows support]
    #[arg(long, value_name = "N", value_parser = at_least(1))]
    max_rules: Option<usize>,
    /// anfis: start from a grid with this many terms for all inputs, or for each; mamdani, vsr: the
    /// inputs' terms [default: chosen from the data]
    #[arg(long, value_name = "K[,K…]", group = "start", value_delimiter = ',', value_parser = at_least(1))]
    terms: Vec<usize>,
    /// anfis: start from subtractive clustering with this radius [default: 0.5]
    #[arg(long, value_name = "R", group = "start", value_parser = number("above 0", |r| r > 0.0))]
    radius: Option<f64>,
    /// anfis: start from this many fuzzy c-means clusters
    #[arg(long, value_name = "N", group = "start", value_parser = at_least(1))]
    rules: Option<usize>,
    /// anfis: epochs of training [default: 100]
    #[arg(long, value_name = "N", value_parser = at_least(1))]
    epochs: Option<usize>,
    /// anfis: give each rule a constant, and not a linear function
    #[arg(long)]
    zero_order: bool,
    /// igm, linguistic: the number of contexts [default: 6]
    #[arg(long, value_name = "P", value_parser = at_least(2))]
    contexts: Option<usize>,
    /// igm, linguistic: space the contexts evenly, and not by quantiles
    #[arg(long)]
    even: bool,
    /// igm, linguistic: the contexts' peaks, among the residuals (igm) or the target's values
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', allow_hyphen_values = true,
        conflicts_with_all = ["contexts", "even"], value_parser = finite)]
    peaks: Vec<f64>,
    /// igm, linguistic: the clusters in each context [default: 6]
    #[arg(long, value_name = "C", value_parser = at_least(1))]
    clusters: Option<usize>,
    /// igm, linguistic: choose the numbers of contexts and clusters by cross-validation
    #[arg(long, conflicts_with_all = ["contexts", "clusters"])]
    choose_size: bool,
    /// igm, linguistic, vsr: fit as published, and not by our stronger default
    #[arg(long)]
    published: bool,
    /// igm, linguistic: fit as published, and then refine the contexts by gradient steps
    #[arg(long)]
    refine: bool,
    /// vsr: the rows that a combination needs, or the share of rows to cover, such as 0.8 [default: 1]
    #[arg(long, value_name = "F", value_parser = crate::options::frequency)]
    frequency: Option<Frequency>,
}

impl Options {
    pub(crate) fn learners(&self, kind: Kind, seed: u64) -> Result<Vec<Learner>, Usage> {
        self.check(kind)?;
        Ok(vec![match kind {
            Kind::Tsk => Learner::Tsk(Tsk::new().seed(seed).given(self.max_rules, Tsk::max_rules)),
            Kind::Anfis => Learner::Anfis(self.anfis().seed(seed)),
            Kind::Mamdani => Learner::Mamdani(self.mamdani().seed(seed)),
            Kind::Igm => Learner::Granular(self.granular(Granular::incremental().seed(seed))),
            Kind::Linguistic => Learner::Granular(self.granular(Granular::linguistic().seed(seed))),
            Kind::Vsr => Learner::Vsr(self.vsr().seed(seed)),
            Kind::Linear => Learner::Linear,
            Kind::All => return Ok(Learner::all(seed)),
        }])
    }

    fn check(&self, kind: Kind) -> Result<(), Usage> {
        let [anfis, mamdani, vsr] = [Kind::Anfis, Kind::Mamdani, Kind::Vsr].map(|own| own == kind);
        let granular = matches!(kind, Kind::Igm | Kind::Linguistic);
        check_applies(
            "--model",
            &kind,
            &[
                ("--max-rules", self.max_rules.is_some(), kind == Kind::Tsk || mamdani || vsr),
                ("--terms", !self.terms.is_empty(), anfis || mamdani || vsr),
                ("a list of --terms", self.terms.len() > 1, anfis || mamdani),
                ("--radius", self.radius.is_some(), anfis),
                ("--rules", self.rules.is_some(), anfis),
                ("--epochs", self.epochs.is_some(), anfis),
                ("--zero-order", self.zero_order, anfis),
                ("--contexts", self.contexts.is_some(), granular),
                ("--even", self.even, granular),
                ("--peaks", !self.peaks.is_empty(), granular),
                ("--clusters", self.clusters.is_some(), granular),
                ("--choose-size", self.choose_size, granular),
                ("--published", self.published, granular || vsr),
                ("--refine", self.refine, granular),
                ("--frequency", self.frequency.is_some(), vsr),
            ],
        )
    }

    fn anfis(&self) -> Anfis {
        let start = (self.radius.map(|radius| Start::Subtractive { radius }))
            .or(self.rules.map(|rules| Start::Fcm { rules }))
            .or((!self.terms.is_empty()).then(|| Start::Grid(self.terms.clone())));
        Anfis::new()
            .given(start, Anfis::start)
            .given(self.epochs, Anfis::epochs)
            .given(self.zero_order.then_some(Order::Zero), Anfis::order)
    }

    fn mamdani(&self) -> WangMendel {
        WangMendel::new().terms(self.terms.clone()).given(self.max_rules, WangMendel::max_rules)
    }

    fn granular(&self, settings: Granular) -> Granular {
        let count = self.contexts.unwrap_or(Contexts::DEFAULT_COUNT);
        let contexts = match &self.peaks[..] {
            [] if self.even => Contexts::Even(count),
            [] => Contexts::Quantiles(count),
            peaks => Contexts::Peaks(peaks.to_vec()),
        };
        settings
            .contexts(contexts)
            .given(self.clusters, Granular::clusters)
            .given(self.published.then_some(Recipe::Published), Granular::recipe)
            .given(self.refine.then_some(Recipe::Refined), Granular::recipe)
            .when(self.choose_size, Granular::choose_size)
    }

    fn vsr(&self) -> Vsr {
        Vsr::new()
            .when(self.published, Vsr::published)
            .given(self.terms.first().copied(), Vsr::terms)
            .given(self.frequency, Vsr::frequency)
            .given(self.max_rules, Vsr::max_rules)
    }
}
