use gloaming::cluster::{Candidate, Clusters, Search};
use gloaming::inference::{readable, readable_within};
use gloaming::ndarray::Array2;
use gloaming::table::Place;
use gloaming::{Clustering, NamedClusters};

use crate::document::{Body, Grid, Key, Section, counted};
use crate::plot::extent;

/// A table of agreement shows this many labels.
const SHOWN_LABELS: usize = 30;
/// The most far rows that are named.
const SHOWN_FAR_ROWS: usize = 20;

/// A table with a row for each cluster.
fn by_cluster(
    header: impl IntoIterator<Item = String>,
    count: usize,
    cells: impl Fn(usize) -> Vec<String>,
) -> Body {
    let row = |cluster: usize| [vec![(cluster + 1).to_string()], cells(cluster)].concat();
    let header = ["cluster".into()].into_iter().chain(header).collect();
    Body::Table(Grid { header, rows: (0..count).map(row).collect(), key: Key::Rows }.upright())
}

fn plain(header: &[&str], rows: Vec<Vec<String>>) -> Body {
    Body::Table(Grid::plain(header, rows))
}

fn names(named: &NamedClusters) -> impl Iterator<Item = String> {
    named.columns.iter().map(ToString::to_string)
}

/// Writes a coordinate with enough digits to tell it from the others in its column.
fn coordinates(points: &Array2<f64>) -> impl Fn(usize, usize) -> String {
    let spans: Vec<_> =
        points.columns().into_iter().map(|column| extent(column.iter().copied())).collect();
    move |cluster, j| readable_within(points[[cluster, j]], 10.0 * (spans[j][1] - spans[j][0]), 4)
}

pub(super) fn centers(named: &NamedClusters) -> Section {
    let centers = named.clusters.centers();
    let coordinate = coordinates(&centers);
    let cells = |cluster: usize| {
        let size = named.sizes[cluster].to_string();
        [size].into_iter().chain((0..centers.ncols()).map(|j| coordinate(cluster, j))).collect()
    };
    let help = "In the data's own units. Each row is counted in the cluster nearest to it.";
    Section::new(
        "Centres",
        help,
        by_cluster(["rows".into()].into_iter().chain(names(named)), centers.nrows(), cells),
    )
}

pub(super) fn intervals(named: &NamedClusters) -> Option<Section> {
    let [left, right] = named.clusters.center_intervals()?;
    let (from, to) = (coordinates(&left), coordinates(&right));
    let cells = |i| (0..left.ncols()).map(|j| format!("{} to {}", from(i, j), to(i, j))).collect();
    let help = "How far a centre can move as each row's weight ranges between its lower and upper value. \
        These are not confidence intervals, and do not narrow with more rows.";
    Some(Section::new("Centre intervals", help, by_cluster(names(named), left.nrows(), cells)))
}

pub(super) fn lines(named: &NamedClusters) -> Option<Section> {
    let ((intercepts, slopes), target) = (named.clusters.lines()?, named.columns.last()?);
    let header = ["predicts".into(), "intercept".into()]
        .into_iter()
        .chain(names(named).take(slopes.ncols()));
    let cells = |cluster: usize| {
        let numbers = [&intercepts[cluster]].into_iter().chain(slopes.row(cluster));
        [target.to_string()].into_iter().chain(numbers.map(|&value| readable(value, 4))).collect()
    };
    let help = "Each cluster's intercept, and its slope on each input, in the data's own units.";
    Some(Section::new("Lines", help, by_cluster(header, intercepts.len(), cells)))
}

pub(super) fn kernels(clusters: &Clusters) -> Option<Section> {
    let (widths, weights) = clusters.kernels().filter(|(widths, _)| widths.len() > 1)?;
    let header = widths.iter().map(|&width| format!("σ = {}", readable(width, 3)));
    let cells =
        |cluster| weights.row(cluster).iter().map(|weight| format!("{weight:.3}")).collect();
    Some(Section::new(
        "Kernel weights",
        "Widths are in scaled units.",
        by_cluster(header, weights.nrows(), cells),
    ))
}

fn index(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| {
        if value.abs() < 100.0 { format!("{value:.3}") } else { readable(value, 3) }
    })
}

pub(super) fn search(search: &Search, chosen: usize) -> Section {
    let row = |candidate: &Candidate| {
        let Candidate { clusters, validity, valley, .. } = candidate;
        vec![
            if *clusters == chosen { format!("{clusters} (chosen)") } else { clusters.to_string() },
            if candidate.is_clear() { "yes" } else { "no" }.into(),
            candidate.touching.to_string(),
            format!("{:.0}%", 100.0 * valley.depth.max(0.0)),
            format!("{:.1}", valley.significance),
            index(validity.silhouette),
            index(validity.xie_beni),
            index(Some(validity.partition_coefficient)),
            index(Some(validity.partition_entropy)),
        ]
    };
    let header = [
        "clusters",
        "clear",
        "touching",
        "valley",
        "std. errors",
        "silhouette",
        "Xie-Beni",
        "coefficient",
        "entropy",
    ];
    let help = format!(
        "The valley is how far the density of rows falls between the two clusters that are least apart, and \
         neighbours touch if it is slight. The most clusters that are clear are chosen; failing that, those with the best silhouette. Compared on {}.",
        counted(search.rows, "row")
    );
    Section::new(
        "Number of clusters",
        help,
        plain(&header, search.candidates.iter().map(row).collect()),
    )
}

pub(super) fn indices(clustering: &Clustering) -> Section {
    let (validity, agreement) = (&clustering.validity, clustering.agreement.as_ref());
    let fixed = |value: Option<f64>| value.map(|value| index(Some(value)));
    let rows = [
        ("Partition coefficient", fixed(Some(validity.partition_coefficient)), "1"),
        ("Partition entropy", fixed(Some(validity.partition_entropy)), "0"),
        ("Xie-Beni index", validity.xie_beni.map(|index| readable(index, 4)), "0"),
        ("Fuzzy silhouette", fixed(validity.silhouette), "1"),
        ("RMSE of rebuilt rows", Some(readable(validity.rmse, 4)), "0"),
        ("Smallest gap / spread", fixed(validity.smallest_gap), "over 0.1"),
        (
            "Accuracy",
            agreement.map(|agreement| format!("{:.1}%", 100.0 * agreement.accuracy)),
            "100%",
        ),
        ("Adjusted Rand index", fixed(agreement.map(|agreement| agreement.adjusted_rand)), "1"),
    ];
    let rows = rows
        .into_iter()
        .filter_map(|(name, value, best)| Some(vec![name.into(), value?, best.into()]));
    let help = "The coefficient and entropy say how crisp the memberships are. Xie-Beni and the silhouette set \
        the clusters' size against the distance between them. The RMSE is in the data's own units.";
    Section::new("Quality", help, plain(&["index", "value", "best"], rows.collect()))
}

pub(super) fn agreement(clustering: &Clustering) -> Option<Section> {
    let agreement =
        clustering.agreement.as_ref().filter(|agreement| agreement.labels.len() <= SHOWN_LABELS)?;
    let cells = |cluster: usize| {
        let label = agreement.matches[cluster].map_or("–", |label| &agreement.labels[label]);
        [label.to_owned()]
            .into_iter()
            .chain(agreement.counts.row(cluster).iter().map(ToString::to_string))
            .collect()
    };
    let header = ["matched to".into()].into_iter().chain(agreement.labels.iter().cloned());
    let help = "Each cluster's rows by their known label. Accuracy comes from the best one-to-one matching.";
    Some(Section::new("Known labels", help, by_cluster(header, agreement.matches.len(), cells)))
}

pub(super) fn least_typical(clustering: &Clustering) -> Option<Section> {
    let row =
        |&(place, typicality): &(Place, f64)| vec![place.to_string(), readable(typicality, 2)];
    let rows: Vec<_> = clustering.least_typical.iter().map(row).collect();
    let help = "Each with its largest typicality. An outlier is far below the rest.";
    (!rows.is_empty())
        .then(|| Section::new("Least typical rows", help, plain(&["", "typicality"], rows)))
}

pub(super) fn far_rows(clustering: &Clustering) -> Option<Section> {
    let far = &clustering.far_rows;
    let mut places: Vec<_> =
        far.iter().take(SHOWN_FAR_ROWS).map(|(_, place)| place.to_string()).collect();
    if far.len() > SHOWN_FAR_ROWS {
        places.push(format!("and {} more, in the JSON", far.len() - SHOWN_FAR_ROWS));
    }
    let text = format!(
        "Left out of the fit, the indices and the plots, but counted in the nearest cluster: {}.",
        places.join(", ")
    );
    (!far.is_empty()).then(|| Section::new("Far rows", "", Body::Paragraph(text)))
}
