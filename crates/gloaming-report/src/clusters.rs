//! The report of a clustering.

mod fields;
mod plots;
mod tables;

use gloaming::cluster::{Clusters, EstimateStop, Fuzzifier, FuzzifierEstimate, Verdict};
use gloaming::inference::{readable, readable_within};
use gloaming::{Clustering, NamedClusters, Notice};
use serde_json::Value;

pub(crate) use self::fields::fields;
use crate::document::{Body, Describe, Document, Section, counted, percent};

/// The most pairs of touching clusters that are named.
const MAX_NAMED_PAIRS: usize = 5;

impl Describe for Clustering {
    fn document(&self) -> Document {
        document(&self.named, Some(self))
    }

    fn fields(&self) -> Value {
        fields::of_clustering(self)
    }

    fn notices(&self) -> &[Notice] {
        &self.notices
    }
}

pub(crate) fn document(named: &NamedClusters, clustering: Option<&Clustering>) -> Document {
    let (clusters, search) = (&named.clusters, named.clusters.search());
    let sections = [
        tables::lines(named),
        Some(tables::centers(named)),
        tables::intervals(named),
        clustering.map(plots::points),
        search.map(|search| tables::search(search, clusters.count())),
        search.map(|search| plots::index_curves(search, clusters.count())),
        clusters.estimate().map(estimation),
        plots::histograms(named, clustering),
        tables::kernels(clusters),
        clustering.map(tables::indices),
        clustering.and_then(tables::agreement),
        clustering.and_then(tables::least_typical),
        clustering.and_then(tables::far_rows),
    ];

    let rows = counted(named.rows, "row");
    let title = if clusters.is_unclear() {
        format!("No clear clusters in {rows}")
    } else {
        format!("{} in {rows}", counted(clusters.count(), "cluster"))
    };
    Document { title, lead: lead(named), sections: sections.into_iter().flatten().collect() }
}

fn lead(named: &NamedClusters) -> String {
    let clusters = &named.clusters;
    let count = counted(clusters.count(), "cluster");
    let how = how(clusters);
    let search = clusters.search();
    let verdict = clusters.separation().map(|separation| separation.verdict);
    let mut sentences = vec![match search {
        _ if clusters.is_unclear() => {
            let division = if search.is_some() {
                "The best division is"
            } else {
                "The rows are divided all the same"
            };
            format!(
                "At every number tried, some clusters run into each other. {division} into {count}, by {how}."
            )
        }
        Some(search) if search.clear => format!(
            "The search chose this number, since the rows thin out between the clusters. They were found by {how}."
        ),
        _ => format!("Found by {how}."),
    }];
    if search.is_some_and(|search| search.rescaled) {
        sentences.push("Each column was scaled by its spread within the clusters.".into());
    }
    let separation = clusters.separation().filter(|_| !clusters.is_unclear());
    sentences.extend(separation.and_then(|separation| touching(&separation.touching)));
    sentences.extend(match verdict {
        Some(Verdict::SearchFinds(found)) => {
            Some(format!("With no number given, the search finds {found} separate groups."))
        }
        Some(Verdict::OtherShape) => {
            Some("The rows do fall into separate groups, but not into round ones.".into())
        }
        _ => None,
    });
    sentences.join(" ")
}

fn touching(pairs: &[[usize; 2]]) -> Option<String> {
    let named: Vec<_> = pairs.iter().map(|[i, j]| format!("{} and {}", i + 1, j + 1)).collect();
    match &named[..] {
        [] => None,
        [only] => Some(format!("Clusters {only} run into each other.")),
        few if few.len() <= MAX_NAMED_PAIRS => {
            Some(format!("These clusters run into each other: {}.", few.join("; ")))
        }
        many => Some(format!("{} of clusters run into each other.", counted(many.len(), "pair"))),
    }
}

fn how(clusters: &Clusters) -> String {
    let method = clusters.method().title();
    let Some(m) = clusters.fuzzifier() else {
        return format!(
            "{method} with radius {}",
            readable(clusters.radius().unwrap_or_default(), 3)
        );
    };
    format!(
        "{method} with fuzzifier {}, {} {}",
        exponent(m),
        if clusters.converged() { "which converged in" } else { "stopped after" },
        counted(clusters.iterations(), "iteration")
    )
}

fn exponent(fuzzifier: Fuzzifier) -> String {
    let value = |m: f64| if m < 1.1 { readable_within(m, m - 1.0, 2) } else { readable(m, 3) };
    match fuzzifier {
        Fuzzifier::Fixed(m) => value(m),
        Fuzzifier::Interval([low, high]) => format!("{} to {}", value(low), value(high)),
        Fuzzifier::Triangle([low, peak, high]) => {
            format!("about {} ({} to {})", value(peak), value(low), value(high))
        }
    }
}

fn estimation(estimate: &FuzzifierEstimate) -> Section {
    let interval = |ends| exponent(Fuzzifier::Interval(ends));
    let (rounds, start) = (counted(estimate.trail.len() - 1, "round"), interval(estimate.trail[0]));
    let found = interval(estimate.trail[estimate.trail.len() - 1]);
    let ending = match estimate.stop {
        EstimateStop::Settled => "and settled there",
        EstimateStop::Cycle => "and came back to an earlier value",
        EstimateStop::RoundLimit => "and was still moving",
        EstimateStop::NoHistograms => "and then had no histograms to go by",
    };
    let text = format!(
        "Starting at {start}, the histogram estimator reached {found} in {rounds}, {ending}. Each row's own \
         fuzzifiers were kept within {}, and {} of them were at a bound.",
        interval(estimate.bounds),
        percent(estimate.clamped)
    );
    Section::new("Estimated fuzzifier", "", Body::Paragraph(text))
}
