use std::f64::consts::TAU;

use gloaming::cluster::{Candidate, Footprint, Search};
use gloaming::ndarray::Array2;
use gloaming::{Clustering, NamedClusters};

use crate::document::{Body, Section};
use crate::plot::{
    Dot, FAINT, INK, MAX_POINTS, Mark, Plot, Point, color, drawn_rows, extent, sampling_note,
};

/// Every pair of this many columns is drawn.
const DRAWN_COLUMNS: usize = 4;
/// More clusters than this would hide the rows.
const MARKED_CLUSTERS: usize = 99;
/// Histograms are drawn for this many columns, and this many clusters.
const HISTOGRAMS: (usize, usize) = (3, 12);

pub(super) fn points(clustering: &Clustering) -> Section {
    let (clusters, telling) = (&clustering.named.clusters, &clustering.telling_columns);
    let mut columns: Vec<_> = telling.iter().copied().take(DRAWN_COLUMNS).collect();
    columns.sort_unstable();
    let plots = match columns[..] {
        [only] => vec![scatter(clustering, only, None)],
        [ref inputs @ .., target] if clusters.method().is_regression() => {
            inputs.iter().map(|&input| scatter(clustering, input, Some(target))).collect()
        }
        _ => (0..columns.len())
            .flat_map(|i| (i + 1..columns.len()).map(move |j| (i, j)))
            .map(|(i, j)| scatter(clustering, columns[i], Some(columns[j])))
            .collect(),
    };
    let remarks = [
        (
            clusters.center_intervals().is_some(),
            " Boxes mark their intervals, where those are wide enough to show.",
        ),
        (clusters.covariances().is_some(), " Ellipses lie two deviations out."),
        (
            clusters.lines().is_some() && telling.len() > 2,
            " Along each line, the other inputs are held at the centre.",
        ),
        (
            telling.len() > DRAWN_COLUMNS,
            " These are the columns along which the clusters differ most.",
        ),
    ];
    let help = format!(
        "Each row has the colour of its nearest cluster, and is paler the less it belongs there. \
         Rings mark the centres.{}{}",
        remarks.iter().filter(|remark| remark.0).map(|remark| remark.1).collect::<String>(),
        sampling_note(clustering.x.nrows())
    );
    Section::new("Rows by membership", help, Body::Plots(plots))
}

/// Far rows would squeeze all the others into a corner.
fn drawn(clustering: &Clustering) -> impl Iterator<Item = usize> {
    let is_near = |row: &usize| clustering.far_rows.binary_search_by_key(row, |far| far.0).is_err();
    drawn_rows(clustering.x.nrows(), MAX_POINTS).filter(is_near)
}

/// With no second column, the height is the membership.
fn scatter(clustering: &Clustering, across: usize, up: Option<usize>) -> Plot {
    let (x, names, centers) =
        (&clustering.x, &clustering.named.columns, clustering.named.clusters.centers());
    let even = 1.0 / centers.nrows().max(2) as f64;
    let dots = drawn(clustering).map(|row| {
        let (cluster, membership) = clustering.nearest[row];
        let at = [x[[row, across]], up.map_or(membership, |up| x[[row, up]])];
        Dot {
            at,
            color: color(cluster),
            opacity: 0.15 + 0.7 * (membership - even).max(0.0) / (1.0 - even),
        }
    });
    let outlines = up.map(|up| outlines(clustering, &centers, [across, up])).unwrap_or_default();
    let outlines = outlines.into_iter().take(MARKED_CLUSTERS).enumerate();
    let badges =
        centers.rows().into_iter().enumerate().take(MARKED_CLUSTERS).map(|(index, center)| {
            Mark::Badge { at: [center[across], up.map_or(1.0, |up| center[up])], index }
        });
    let height = up.map_or("membership".into(), |up| names[up].to_string());
    (Plot::new(&names[across], height).with([Mark::Dots(dots.collect())]))
        .with(outlines.map(|(cluster, points)| Mark::Curve { points, color: color(cluster) }))
        .with(badges)
}

/// Each cluster's box, ellipse or line, if it has one.
fn outlines(clustering: &Clustering, centers: &Array2<f64>, [j, l]: [usize; 2]) -> Vec<Vec<Point>> {
    let (clusters, all) = (&clustering.named.clusters, 0..centers.nrows());
    if let Some([left, right]) = clusters.center_intervals() {
        let corners =
            [(&left, &left), (&right, &left), (&right, &right), (&left, &right), (&left, &left)];
        all.map(|i| corners.map(|(x, y)| [x[[i, j]], y[[i, l]]]).into()).collect()
    } else if let Some(covariances) = clusters.covariances() {
        let ellipse = |(i, f): (usize, Array2<f64>)| {
            let (width, height) = (f[[j, j]].sqrt(), f[[l, l]].sqrt());
            let phase = (f[[j, l]] / width / height).clamp(-1.0, 1.0).acos();
            let angles = (0..=60).map(|step| TAU * f64::from(step) / 60.0);
            angles
                .map(|t| {
                    [
                        centers[[i, j]] + 2.0 * width * t.cos(),
                        centers[[i, l]] + 2.0 * height * (t + phase).cos(),
                    ]
                })
                .collect()
        };
        all.zip(covariances).map(ellipse).collect()
    } else if let Some((_, slopes)) = clusters.lines() {
        let line = |i: usize| {
            let sure = drawn(clustering)
                .filter(|&row| clustering.nearest[row].0 == i)
                .map(|row| clustering.x[[row, j]]);
            extent(sure)
                .map(|x| [x, centers[[i, l]] + slopes[[i, j]] * (x - centers[[i, j]])])
                .into()
        };
        all.map(line).collect()
    } else {
        Vec::new()
    }
}

pub(super) fn index_curves(search: &Search, chosen: usize) -> Section {
    type Index = (&'static str, fn(&Candidate) -> Option<f64>);
    const INDICES: [Index; 6] = [
        ("valley, in standard errors", |candidate| Some(candidate.valley.significance)),
        ("fuzzy silhouette", |candidate| candidate.validity.silhouette),
        ("Xie-Beni index", |candidate| candidate.validity.xie_beni.filter(|&index| index > 0.0)),
        ("partition coefficient", |candidate| Some(candidate.validity.partition_coefficient)),
        ("partition entropy", |candidate| Some(candidate.validity.partition_entropy)),
        ("RMSE of rebuilt rows", |candidate| Some(candidate.validity.rmse)),
    ];
    let plot = |(name, index): Index| {
        let point = |candidate: &Candidate| Some([candidate.clusters as f64, index(candidate)?]);
        let points: Vec<_> = search.candidates.iter().filter_map(point).collect();
        let [low, high] = extent(points.iter().map(|point| point[1]));
        let dots = points.iter().map(|&at| Dot { at, color: INK, opacity: 1.0 }).collect();
        // No line crosses numbers that were not tried.
        let runs = points.chunk_by(|a, b| b[0] - a[0] < 1.5);
        let marks = [Mark::Divide { at: chosen as f64, interval: None, color: FAINT }]
            .into_iter()
            .chain(runs.map(|run| Mark::Curve { points: run.to_vec(), color: color(0) }))
            .chain([Mark::Dots(dots)]);
        let logarithmic = [false, low > 0.0 && high > 100.0 * low];
        (low <= high)
            .then(|| Plot::new("clusters", name).small().logarithmic(logarithmic).with(marks))
    };
    let help = "The dashed line is the number chosen. Higher is better for the valley, the silhouette and the \
        coefficient, and lower for the others. The last three drift with the number, so look for a kink in them.";
    Section::new(
        "Indices by number of clusters",
        help,
        Body::Plots(INDICES.into_iter().filter_map(plot).collect()),
    )
}

pub(super) fn histograms(
    named: &NamedClusters,
    clustering: Option<&Clustering>,
) -> Option<Section> {
    let (footprints, telling) =
        (&named.clusters.estimate()?.footprints, &clustering?.telling_columns);
    let drawn = |footprint: &&Footprint| {
        telling.iter().take(HISTOGRAMS.0).any(|&column| column == footprint.column)
            && footprint.cluster < HISTOGRAMS.1
    };
    let plots: Vec<_> =
        footprints.iter().filter(drawn).map(|footprint| histogram(named, footprint)).collect();
    let help = format!(
        "Grey bars are a cluster's smoothed histogram. The band is its footprint of uncertainty, between a lower \
         and an upper Gaussian; the wider it is, the wider the fuzzifier's interval.{}",
        if plots.len() < footprints.len() { " Only the most telling are drawn." } else { "" }
    );
    (!plots.is_empty()).then(|| Section::new("Histograms", help, Body::Plots(plots)))
}

fn histogram(named: &NamedClusters, footprint: &Footprint) -> Plot {
    let (bins, color) = (&footprint.bins, color(footprint.cluster));
    let half = (bins[1][0] - bins[0][0]) / 2.0;
    let [low, high] = [bins[0][0] - half, bins[bins.len() - 1][0] + half];
    let bars = bins.iter().map(|&[x, height]| Mark::Band {
        edges: vec![[x - 0.9 * half, 0.0, height], [x + 0.9 * half, 0.0, height]],
        color: FAINT,
        opacity: 0.28,
    });
    let xs = (0..=100).map(|step| low + (high - low) * f64::from(step) / 100.0);
    let edges = xs.map(|x| [x, footprint.degrees(x)[0], footprint.degrees(x)[1]]).collect();
    let top = bins.iter().map(|bin| bin[1]).fold(1.0, f64::max);
    (Plot::new(&named.columns[footprint.column], format!("cluster {}", footprint.cluster + 1))
        .small())
    .with(bars)
    .with([Mark::Room([[low, 0.0], [high, top]]), Mark::Band { edges, color, opacity: 0.4 }])
    .with([0, 1].map(|side| Mark::graph([low, high], color, |x| footprint.degrees(x)[side])))
}
