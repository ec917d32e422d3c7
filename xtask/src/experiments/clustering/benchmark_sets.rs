//! The default search on standard benchmark sets.

use std::path::Path;

use anyhow::{Context, Result};
use gloaming::cluster::FuzzyCMeans;

use super::Labelled;
use super::search::best_by;
use crate::data::read;
use crate::markdown::table;

const SETS: [&str; 14] = [
    "2d-10c",
    "D31",
    "DS-577",
    "R15",
    "diamond9",
    "elliptical_10_2",
    "hepta",
    "s-set1",
    "sizes1",
    "sizes5",
    "spherical_5_2",
    "square3",
    "twenty",
    "golfball",
];

pub(super) fn report(folder: &Path) -> Result<String> {
    let inside = folder.join("clusters");
    let folder = if inside.is_dir() { inside } else { folder.join("../clusters") };
    let mut rows = Vec::new();
    for name in SETS {
        let set = Labelled::of_table(name, &read(&folder.join(format!("{name}.csv")))?, "group")?;
        let clusters = FuzzyCMeans::default().fit(set.x.view())?;
        let search = clusters.search().context("no search")?;
        let index = set.agreement(&clusters)?.adjusted_rand;
        rows.push(format!(
            "{name} | {} | {} | {}, {} | {} | {}",
            set.x.nrows(),
            set.count,
            clusters.count(),
            if search.clear { "clear" } else { "not clear" },
            if set.count > 1 { format!("{index:.2}") } else { String::new() },
            best_by(search, |validity| validity.silhouette)
        ));
    }
    Ok(format!(
        "# The number of clusters in benchmark sets\n\n\
         The default search on 14 sets of deric/clustering-benchmark. `golfball` is an evenly covered sphere. \
         These sets were in view while the search was designed, so they are no test of it on new data. The last \
         column is what the silhouette alone would choose among the search's candidates.\n\n{}",
        table("Set | Rows | Groups | Found | Adjusted Rand index | By silhouette", &rows)
    ))
}
