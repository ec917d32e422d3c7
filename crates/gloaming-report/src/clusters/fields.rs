//! A clustering as JSON. What a method lacks is null.

use gloaming::cluster::{
    Agreement, EstimateStop, FuzzifierEstimate, Search, Separation, Validity, Verdict,
};
use gloaming::ndarray::Array2;
use gloaming::table::Place;
use gloaming::{Clustering, NamedClusters};
use serde_json::{Value, json};

fn rows<T: Clone + Into<Value>>(matrix: &Array2<T>) -> Value {
    matrix.rows().into_iter().map(|row| row.to_vec()).collect()
}

pub(crate) fn fields(named: &NamedClusters) -> Value {
    let clusters = &named.clusters;
    let lines = clusters.lines().map(|(intercepts, slopes)| {
        let lines = intercepts.iter().zip(slopes.rows());
        lines
            .map(|(intercept, slopes)| json!({ "intercept": intercept, "slopes": slopes.to_vec() }))
            .collect::<Value>()
    });
    json!({
        "method": clusters.method(),
        "columns": named.columns.iter().map(ToString::to_string).collect::<Value>(),
        "rows": named.rows,
        "skipped_rows": named.skipped_rows,
        "centers": rows(&clusters.centers()),
        "center_intervals": clusters.center_intervals().map(|[lower, upper]| json!({ "lower": rows(&lower), "upper": rows(&upper) })),
        "sizes": named.sizes,
        "fuzzifier": clusters.fuzzifier(),
        "typicality_exponent": clusters.typicality_exponent(),
        "radius": clusters.radius(),
        "covariances": clusters.covariances().map(|all| all.iter().map(rows).collect::<Value>()),
        "lines": lines,
        "kernel_weights": clusters.kernels().map(|(_, weights)| rows(&weights)),
        "iterations": clusters.iterations(),
        "converged": clusters.converged(),
        "no_clear_clusters": clusters.is_unclear(),
    })
}

pub(super) fn of_clustering(clustering: &Clustering) -> Value {
    let (mut fields, clusters) = (fields(&clustering.named), &clustering.named.clusters);
    let outlier = |(place, typicality): &(Place, f64)| json!({ (place.noun()): place.number(), "typicality": typicality });
    fields["validity"] = validity(&clustering.validity);
    fields["agreement"] = clustering.agreement.as_ref().map(agreement).into();
    fields["search"] = clusters.search().map(search).into();
    fields["separation"] = clusters.separation().map(separation).into();
    fields["far_rows"] = clustering
        .far_rows
        .iter()
        .map(|(_, place)| json!({ (place.noun()): place.number() }))
        .collect();
    fields["estimate"] = clusters.estimate().map(estimate).into();
    fields["least_typical"] = clustering.least_typical.iter().map(outlier).collect();
    fields
}

fn separation(separation: &Separation) -> Value {
    let other = match separation.verdict {
        Verdict::SearchFinds(count) => Some(count),
        _ => None,
    };
    let touching: Vec<_> =
        separation.touching.iter().map(|pair| pair.map(|cluster| cluster + 1)).collect();
    json!({ "clear": separation.verdict == Verdict::Clear, "touching": touching, "clear_count": other })
}

fn validity(validity: &Validity) -> Value {
    json!({
        "partition_coefficient": validity.partition_coefficient,
        "partition_entropy": validity.partition_entropy,
        "xie_beni": validity.xie_beni,
        "silhouette": validity.silhouette,
        "rmse": validity.rmse,
        "smallest_gap": validity.smallest_gap,
    })
}

fn agreement(agreement: &Agreement<String>) -> Value {
    json!({
        "accuracy": agreement.accuracy,
        "adjusted_rand": agreement.adjusted_rand,
        "labels": agreement.labels,
        "counts": rows(&agreement.counts),
        "matches": agreement.matches.iter().map(|label| label.map(|label| &*agreement.labels[label])).collect::<Value>(),
    })
}

fn search(search: &Search) -> Value {
    let candidates = search.candidates.iter().map(|candidate| {
        json!({
            "clusters": candidate.clusters,
            "clear": candidate.is_clear(),
            "touching": candidate.touching,
            "valley_depth": candidate.valley.depth,
            "valley_significance": candidate.valley.significance,
            "validity": validity(&candidate.validity),
        })
    });
    json!({ "clear": search.clear, "rows": search.rows, "rescaled": search.rescaled, "candidates": candidates.collect::<Value>() })
}

fn estimate(estimate: &FuzzifierEstimate) -> Value {
    let stop = match estimate.stop {
        EstimateStop::Settled => "settled",
        EstimateStop::Cycle => "cycle",
        EstimateStop::RoundLimit => "round_limit",
        EstimateStop::NoHistograms => "no_histograms",
    };
    json!({ "trail": estimate.trail, "stop": stop, "bounds": estimate.bounds, "clamped": estimate.clamped })
}
