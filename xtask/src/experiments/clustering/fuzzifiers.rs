//! Fixed, interval and estimated fuzzifiers, on groups of unlike volume and density.

use anyhow::{Context, Result};
use gloaming::cluster::{FuzzyCMeans, Method, Scale};
use ndarray::{Array1, Array2, ArrayView1, Axis, array};

use super::{CONVERGED, Effort, Labelled};
use crate::Values;
use crate::markdown::table;
use crate::synthetic::Draws;

/// A Gaussian's centre, deviation and number of rows.
type Group = ([f64; 2], f64, usize);

/// Each set's name, groups and number of unscored outliers.
const SIMULATED: [(&str, &[Group], usize); 4] = [
    ("Volume", &[([0.0, 0.0], 0.5, 200), ([5.0, 0.0], 2.0, 200)], 0),
    ("Density", &[([0.0, 0.0], 1.0, 400), ([4.0, 0.0], 1.0, 40)], 0),
    ("Both", &[([0.0, 0.0], 2.0, 400), ([6.0, 0.0], 0.5, 50), ([3.0, 6.0], 0.8, 100)], 0),
    ("Outlier", &[([0.0, 0.0], 1.0, 120), ([6.0, 0.0], 1.0, 120), ([3.0, 5.0], 1.0, 120)], 40),
];
const GRID: [f64; 8] = [1.1, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.0];

/// A labelled set, and its groups' true centres.
type Sample = (Labelled, Array2<f64>);

fn simulate((name, groups, outliers): (&'static str, &[Group], usize), seed: u64) -> Sample {
    let mut draws = Draws::new(seed);
    let labels: Vec<_> =
        groups.iter().enumerate().flat_map(|(group, &(.., rows))| vec![group; rows]).collect();
    let x = Array2::from_shape_fn((labels.len() + outliers, 2), |(row, j)| match labels.get(row) {
        Some(&group) => groups[group].0[j] + groups[group].1 * draws.normal(),
        None => draws.uniform(-15.0, 20.0),
    });
    let centers = Array2::from_shape_fn((groups.len(), 2), |(group, j)| groups[group].0[j]);
    (Labelled { name, x, groups: labels, count: groups.len() }, centers)
}

fn standardize(mut set: Labelled) -> Sample {
    set.x -= &(set.x.sum_axis(Axis(0)) / set.x.nrows() as f64);
    set.x /= &set.x.std_axis(Axis(0), 0.0);
    let members = Array2::from_shape_fn((set.count, set.x.nrows()), |(group, row)| {
        f64::from(set.groups[row] == group)
    });
    let centers = members.dot(&set.x) / members.sum_axis(Axis(1)).insert_axis(Axis(1));
    (set, centers)
}

/// The means over the samples of accuracy in percent, distance to the true centres, m1 and m2.
fn measure(samples: &[Sample], set_up: impl Fn(FuzzyCMeans) -> FuzzyCMeans) -> Result<Array1<f64>> {
    let mut sums = Array1::zeros(4);
    for (set, truth) in samples {
        let clusters = set_up(FuzzyCMeans::new(set.count).scale(Scale::None).keep_outliers())
            .fit(set.x.view())?;
        let (agreement, centers) = (set.agreement(&clusters)?, clusters.centers());
        // A cluster with no scored row has no match, and is set against the nearest group.
        let distance = |(cluster, center): (usize, ArrayView1<f64>)| {
            let to = |group| (&truth.row(group) - &center).pow2().sum().sqrt();
            let matched = agreement.matches.get(cluster).copied().flatten();
            matched.map_or((0..set.count).map(to).fold(f64::INFINITY, f64::min), |label| {
                to(agreement.labels[label])
            })
        };
        let distance =
            centers.rows().into_iter().enumerate().map(distance).sum::<f64>() / set.count as f64;
        let [m1, m2] = clusters.fuzzifier().context("no fuzzifier")?.ends();
        sums += &array![100.0 * agreement.accuracy, distance, m1, m2];
    }
    Ok(sums / samples.len() as f64)
}

fn row(samples: &[Sample], grid: &[f64], values: &mut Values) -> Result<String> {
    let interval = |m1, m2| measure(samples, |fcm| fcm.method(Method::It2Fcm).fuzzifier(m1..=m2));
    let fixed = |method| measure(samples, |fcm| fcm.method(method).fuzzifier(2.0));
    let estimated = |method| measure(samples, |fcm| fcm.method(method).estimate_fuzzifier());
    let mut best = Array1::zeros(4);
    for (index, &m1) in grid.iter().enumerate() {
        for &m2 in &grid[index..] {
            let scores = interval(m1, m2)?;
            if scores[0] > best[0] + 1e-9 {
                best = scores;
            }
        }
    }
    let set = samples[0].0.name;
    let mut cell = |name: &str, scores: &Array1<f64>| {
        values.untuned(&format!("{set}, {name}: accuracy"), scores[0]);
        for (measure, &score) in ["distance", "m1", "m2"].iter().zip(scores.iter().skip(1)) {
            values.tuned(&format!("{set}, {name}: {measure}"), score, CONVERGED);
        }
        format!("{:.1} / {:.2}", scores[0], scores[1])
    };
    let estimate = estimated(Method::It2Fcm)?;
    Ok([
        set.into(),
        cell("fcm", &fixed(Method::Fcm)?),
        cell("it2-fcm", &interval(1.5, 2.5)?),
        cell("it2-fcm estimated", &estimate),
        format!("{:.2} to {:.2}", estimate[2], estimate[3]),
        format!("{} at {:.1} to {:.1}", cell("best pair", &best), best[2], best[3]),
        cell("t2-fcm", &fixed(Method::T2Fcm)?),
        cell("pfcm", &fixed(Method::Pfcm)?),
        cell("it2-pfcm estimated", &estimated(Method::It2Pfcm)?),
    ]
    .join(" | "))
}

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    let (seeds, grid) = (effort.pick(100, 2), effort.pick(&GRID[..], &GRID[..2]));
    let real = Labelled::real()?.map(|set| vec![standardize(set)]);
    let simulated = SIMULATED.map(|recipe| (0..seeds).map(|seed| simulate(recipe, seed)).collect());
    let rows = real
        .iter()
        .chain(&simulated)
        .map(|samples| row(samples, grid, values))
        .collect::<Result<Vec<_>>>()?;
    let describe = |(name, groups, outliers): (&str, &[Group], usize)| {
        let group = |([x, y], deviation, rows): &Group| {
            format!("{rows} at ({x}, {y}) with deviation {deviation}")
        };
        let noise = if outliers > 0 {
            format!("; and {outliers} unscored, uniform from −15 to 20")
        } else {
            String::new()
        };
        format!("- {name}: {}{noise}.\n", groups.iter().map(group).collect::<Vec<_>>().join("; "))
    };
    Ok(format!(
        "Each cell is the accuracy in percent after the best matching, then the mean distance to the true \
         centres. Real sets are standardised, and every row is kept. The best pair is the most accurate interval with ends among \
         {grid:?}; it is chosen with the labels, so it shows what any estimator could reach.\n\n{}\n\
         The simulated sets are unscaled Gaussians in two dimensions, with means taken over {seeds} draws:\n\n{}",
        table(
            "Set | `fcm`, m = 2 | `it2-fcm`, 1.5 to 2.5 | `it2-fcm`, estimated | Its m1 to m2 | Best pair | \
             `t2-fcm`, m = 2 | `pfcm`, m = 2 | `it2-pfcm`, estimated",
            &rows
        ),
        SIMULATED.map(describe).concat()
    ))
}
