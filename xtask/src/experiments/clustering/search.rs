//! How often the search finds the number of clusters, and how often it sees some where there are none.

use anyhow::{Context, Result};
use gloaming::cluster::{FuzzyCMeans, Search, Validity};
use ndarray::{Array2, Axis};

use super::{Effort, Labelled};
use crate::Values;
use crate::markdown::table;
use crate::synthetic::Draws;

/// No two centres are closer than this many deviations.
const APART: f64 = 8.0;

/// The number that the default search finds, and its evidence.
fn search(x: &Array2<f64>) -> Result<(usize, Search)> {
    let clusters = FuzzyCMeans::default().fit(x.view())?;
    Ok((clusters.count(), clusters.search().context("no search")?.clone()))
}

/// The number that an index alone would choose among the search's candidates.
pub(super) fn best_by(search: &Search, score: fn(&Validity) -> Option<f64>) -> usize {
    let scores =
        search.candidates.iter().filter_map(|one| Some((score(&one.validity)?, one.clusters)));
    scores.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
}

/// Centres uniform in a cube, drawn until they are all [`APART`].
pub(super) fn separated_blobs(count: usize, columns: usize, draws: &mut Draws) -> Array2<f64> {
    let reach = 30.0 / (columns as f64).sqrt();
    loop {
        let centers = Array2::from_shape_fn((count, columns), |_| draws.uniform(-reach, reach));
        let gap = |i, j| (&centers.row(i) - &centers.row(j)).pow2().sum().sqrt();
        if (0..count).all(|i| (0..i).all(|j| gap(i, j) >= APART)) {
            return Array2::from_shape_fn((50 * count, columns), |(row, j)| {
                centers[[row % count, j]] + draws.normal()
            });
        }
    }
}

/// Gaussians of unit deviation, each with its centre and its number of rows.
fn gaussians(groups: &[([f64; 2], usize)], draws: &mut Draws) -> Array2<f64> {
    let centers = groups.iter().flat_map(|&(center, rows)| vec![center; rows]);
    centers.map(|center| center.map(|mean| mean + draws.normal())).collect::<Vec<_>>().into()
}

/// Groups at random in a square, no two closer than `apart`.
fn scattered(count: usize, rows: usize, apart: f64, draws: &mut Draws) -> Vec<([f64; 2], usize)> {
    let side = 1.4 * apart * (count as f64).sqrt();
    let mut groups: Vec<([f64; 2], usize)> = Vec::new();
    while groups.len() < count {
        let [x, y] = [draws.uniform(0.0, side), draws.uniform(0.0, side)];
        if groups.iter().all(|([a, b], _)| (a - x).hypot(b - y) >= apart) {
            groups.push(([x, y], rows));
        }
    }
    groups
}

fn square(side: f64, rows: [usize; 4]) -> Vec<([f64; 2], usize)> {
    [[0.0, 0.0], [0.0, side], [side, 0.0], [side, side]].into_iter().zip(rows).collect()
}

type Layout = (&'static str, fn(&mut Draws) -> Vec<([f64; 2], usize)>);

const HARD: [Layout; 7] = [
    ("15 groups of 100 rows, at least 4 apart", |draws| scattered(15, 100, 4.0, draws)),
    ("40 groups of 25 rows, at least 7 apart", |draws| scattered(40, 25, 7.0, draws)),
    ("70 groups of 50 rows, at least 6 apart", |draws| scattered(70, 50, 6.0, draws)),
    ("3,000 rows, and two groups of 30 that are 7 away", |_| {
        vec![([0.0, 0.0], 3000), ([7.0, 0.0], 30), ([0.0, 7.0], 30)]
    }),
    ("800, 80, 80 and 80 rows, on a square of side 5", |_| square(5.0, [800, 80, 80, 80])),
    ("4 groups of 250 rows, on a square of side 3.5", |_| square(3.5, [250; 4])),
    ("8 groups of 100 rows, 8 apart along one of two columns", |_| {
        (0..8).map(|group| ([8.0 * f64::from(group), 0.0], 100)).collect()
    }),
];

type Cloud = (&'static str, fn(usize, usize, &mut Draws) -> Array2<f64>);

fn filled(rows: usize, columns: usize, draw: impl FnMut() -> f64) -> Array2<f64> {
    Array2::from_shape_simple_fn((rows, columns), draw)
}

const CLOUDS: [Cloud; 6] = [
    ("One Gaussian", |rows, columns, draws| filled(rows, columns, || draws.normal())),
    ("Uniform", |rows, columns, draws| filled(rows, columns, || draws.uniform(0.0, 1.0))),
    ("Log-normal", |rows, columns, draws| filled(rows, columns, || draws.normal().exp())),
    ("Student's t, 5 degrees of freedom", |rows, columns, draws| {
        filled(rows, columns, || draws.heavy_tailed())
    }),
    ("Five-point scales", |rows, columns, draws| {
        filled(rows, columns, || draws.normal().round().clamp(-2.0, 2.0))
    }),
    ("A circle or a sphere's surface", |rows, columns, draws| {
        let x = filled(rows, columns, || draws.normal());
        &x / &x.pow2().sum_axis(Axis(1)).sqrt().insert_axis(Axis(1))
    }),
];
const COLUMNS: [usize; 4] = [2, 3, 8, 50];

/// In how many of the sets, each with its true number, the search finds that and calls it clear; and in
/// how many the silhouette and Xie-Beni's index would find it.
fn successes(name: &str, sets: &[(usize, Array2<f64>)], values: &mut Values) -> Result<String> {
    let mut right = [0; 3];
    for (count, x) in sets {
        let (found, search) = search(x)?;
        right[0] += usize::from(found == *count && search.clear);
        right[1] += usize::from(best_by(&search, |validity| validity.silhouette) == *count);
        right[2] += usize::from(best_by(&search, |validity| Some(-validity.xie_beni?)) == *count);
    }
    values.exact(
        &format!("{name}: found, by silhouette, by Xie-Beni"),
        format!("{right:?} of {}", sets.len()),
    );
    Ok(format!("{name} | {} of {} | {} | {}", right[0], sets.len(), right[1], right[2]))
}

fn groups(effort: Effort, values: &mut Values) -> Result<String> {
    let repeats = effort.pick(20, 1);
    let mut draws = Draws::new(1);
    let mut rows = Vec::new();
    for columns in COLUMNS {
        let counts = (2..=8).cycle().take(7 * repeats);
        let sets: Vec<_> =
            counts.map(|count| (count, separated_blobs(count, columns, &mut draws))).collect();
        let name = format!("2 to 8 groups of 50 rows in {columns} columns, at least {APART} apart");
        rows.push(successes(&name, &sets, values)?);
    }
    for (name, layout) in HARD {
        let set = |_| {
            let groups = layout(&mut draws);
            (groups.len(), gaussians(&groups, &mut draws))
        };
        rows.push(successes(name, &(0..repeats).map(set).collect::<Vec<_>>(), values)?);
    }
    Ok(table("Simulated set | True number, and clear | By silhouette | By Xie-Beni", &rows))
}

fn clouds(effort: Effort, values: &mut Values) -> Result<String> {
    let sets = effort.pick(30, 2);
    let mut draws = Draws::new(2);
    let mut rows = Vec::new();
    for (name, cloud) in CLOUDS {
        let mut cells = vec![name.to_owned()];
        for columns in COLUMNS {
            let mut clear = 0;
            for size in [50, 200, 1000].into_iter().cycle().take(sets) {
                clear += usize::from(search(&cloud(size, columns, &mut draws))?.1.clear);
            }
            values.exact(
                &format!("{name} in {columns} columns: called clear"),
                format!("{clear} of {sets}"),
            );
            cells.push(format!("{clear} of {sets}"));
        }
        rows.push(cells.join(" | "));
    }
    Ok(table("Cloud | 2 columns | 3 | 8 | 50", &rows))
}

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    let mut real = Vec::new();
    for set in Labelled::real()? {
        let (found, search) = search(&set.x)?;
        let verdict = format!("{found}, {}", if search.clear { "clear" } else { "not clear" });
        values.exact(&format!("{}: search", set.name), &verdict);
        real.push(format!("{} | {} | {verdict}", set.name, set.count));
    }
    Ok(format!(
        "The default search, on Gaussian groups whose distances are given in deviations. The last two columns \
         count the sets in which an index alone would choose the true number among the search's own candidates. \
         The search's thresholds were chosen on other draws of such sets.\n\n{}\n\
         Single clouds of 50, 200 or 1,000 rows that are wrongly called clear:\n\n{}\n{}",
        groups(effort, values)?,
        clouds(effort, values)?,
        table("Real set | Known groups | Found", &real)
    ))
}
