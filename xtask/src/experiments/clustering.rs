//! The clustering methods against published centres and known groups.

mod benchmark_sets;
mod far_rows;
mod fuzzifiers;
mod search;
mod shapes;

use anyhow::{Result, ensure};
use gloaming::Table;
use gloaming::cluster::{Agreement, Clusters, Fuzzifier, FuzzyCMeans, Method, Notice, Scale};
use ndarray::{Array2, array};

use super::{Effort, Experiment, Run, lipset};
use crate::Values;
use crate::data::{columns_without, fixture};
use crate::markdown::table;
use crate::synthetic::blobs;

pub(super) const EXPERIMENTS: &[Experiment] = &[
    Experiment { name: "clustering", run: Run::Shipped(report), tolerance: 0.01 },
    Experiment {
        name: "clustering-external",
        run: Run::External(benchmark_sets::report),
        tolerance: 0.01,
    },
    Experiment { name: "lipset", run: Run::External(lipset::report), tolerance: 0.0 },
];

/// The share by which a converged centre, or what follows from it, may differ between processors.
const CONVERGED: f64 = 1e-6;

/// Rows whose groups are known.
struct Labelled {
    name: &'static str,
    x: Array2<f64>,
    /// From 0.
    groups: Vec<usize>,
    count: usize,
}

impl Labelled {
    fn load(name: &'static str, file: &str, label: &str) -> Result<Self> {
        Self::of_table(name, &fixture(file)?, label)
    }

    fn of_table(name: &'static str, table: &Table, label: &str) -> Result<Self> {
        let texts = table.texts(table.find(label)?)?;
        let mut levels = texts.clone();
        levels.sort_unstable();
        levels.dedup();
        let groups =
            texts.iter().map(|text| levels.partition_point(|level| level < text)).collect();
        Ok(Self { name, x: columns_without(table, &[label])?, groups, count: levels.len() })
    }

    fn real() -> Result<[Self; 3]> {
        Ok([
            Self::load("Iris", "iris.csv", "species")?,
            Self::load("Wine", "wine.csv", "target")?,
            Self::load("Cancer", "breast_cancer_wdbc.csv", "target")?,
        ])
    }

    /// Rows past the last that has a group are not scored.
    fn agreement(&self, clusters: &Clusters) -> Result<Agreement<usize>> {
        Ok(Agreement::new(&clusters.labels(self.x.view())?[..self.groups.len()], &self.groups)?)
    }
}

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    Ok(format!(
        "# Clustering\n\n## Published centres\n\n\
         Raw iris with 3 clusters, m = η = 2 and a = b = K = 1, run to a tolerance of 1e-12, beside the \
         centres in the vignettes of the R package ppclust. The experiment fails if any differs by 1e-6.\n\n{}\n\
         ## Known groups\n\n\
         The adjusted Rand index against the true groups (1 is perfect), with the number of clusters given \
         and all else default. A star marks coincident centres. The last row has the usual settings of other \
         tools.\n\n{}\n{}\n## Fuzzifiers\n\n{}\n## The number of clusters\n\n{}\n## Far rows\n\n{}\n## Lines and ellipsoids\n\n{}",
        iris(values)?,
        known_groups(values)?,
        many_blobs(effort, values)?,
        fuzzifiers::report(effort, values)?,
        search::report(effort, values)?,
        far_rows::report(effort, values)?,
        shapes::report(effort, values)?
    ))
}

fn iris(values: &mut Values) -> Result<String> {
    let published = [
        (
            Method::Fcm,
            array![
                [5.003_966, 3.414_089, 1.482_816, 0.253_546_3],
                [5.888_932, 2.761_069, 4.363_952, 1.397_315_0],
                [6.775_011, 3.052_382, 5.646_782, 2.053_546_7]
            ],
        ),
        (
            Method::Pfcm,
            array![
                [5.004_632, 3.410_189, 1.484_259, 0.252_077_3],
                [5.921_892, 2.788_865, 4.396_931, 1.407_192_6],
                [6.623_684, 3.014_813, 5.462_464, 1.991_928_9]
            ],
        ),
        (
            Method::Pcm,
            array![
                [5.002_622, 3.398_096, 1.484_792, 0.247_275_3],
                [6.172_303, 2.877_981, 4.763_067, 1.607_743_4],
                [6.172_882, 2.879_010, 4.763_516, 1.606_556_4]
            ],
        ),
    ];
    let (x, mut rows) = (columns_without(&fixture("iris.csv")?, &["species"])?, Vec::new());
    for (method, published) in published {
        let settings =
            FuzzyCMeans::new(3).method(method).fuzzifier(2.0).scale(Scale::None).tolerance(1e-12);
        let settings =
            if method.is_possibilistic() { settings.typicality_scale(1.0) } else { settings };
        let ours = settings.fit(x.view())?.centers();
        ensure!((&ours - &published).iter().all(|gap| gap.abs() < 1e-6), "{method} gives {ours}");
        values.exact(
            &format!("published {method} centres"),
            format!("{:?}", published.flatten().to_vec()),
        );
        for (index, &coordinate) in ours.iter().enumerate() {
            values.untuned(&format!("{method} coordinate {index}"), coordinate);
        }
        let cells = |centers: &Array2<f64>, k| {
            centers.row(k).map(|v| format!("{v:.6}")).to_vec().join(", ")
        };
        rows.extend(
            (0..3).map(|k| format!("`{method}` | {} | {}", cells(&published, k), cells(&ours, k))),
        );
    }
    Ok(table("Method | Published | Ours", &rows))
}

fn known_groups(values: &mut Values) -> Result<String> {
    let mut sets = Vec::from(Labelled::real()?);
    sets.push(Labelled::load(
        "5 simulated blobs in 50 dimensions",
        "synthetic/blobs_5_in_50d.csv",
        "blob",
    )?);
    sets.push(Labelled::load("25 in 8", "synthetic/blobs_25_in_8d.csv", "blob")?);
    let mut fuzzifiers = vec!["Default m".to_owned()];
    for set in &sets {
        let m = FuzzyCMeans::new(set.count)
            .fit(set.x.view())?
            .fuzzifier()
            .map_or(f64::NAN, Fuzzifier::middle);
        values.tuned(&format!("{}: default m", set.name), m, CONVERGED);
        fuzzifiers.push(format!("{m:.2}"));
    }

    let mut row = |name: String, set_up: &dyn Fn(FuzzyCMeans) -> FuzzyCMeans| {
        let mut cells = vec![name.clone()];
        for set in &sets {
            let clusters = set_up(FuzzyCMeans::new(set.count)).fit(set.x.view())?;
            ensure!(clusters.converged(), "{name} does not converge on {}", set.name);
            let coincide = clusters
                .notices()
                .iter()
                .any(|notice| matches!(notice, Notice::CoincidentCenters { .. }));
            let index = set.agreement(&clusters)?.adjusted_rand;
            values.exact(&format!("{}: {name} coincides", set.name), coincide);
            // Between centres that coincide, rounding decides a row's cluster.
            if !coincide {
                values.untuned(&format!("{}: {name} adjusted Rand index", set.name), index);
            }
            cells.push(format!("{index:.2}{}", if coincide { " \\*" } else { "" }));
        }
        Ok(cells.join(" | "))
    };
    let mut rows = vec![fuzzifiers.join(" | ")];
    for &method in Method::ALL {
        if method.is_c_means() && !method.is_regression() && method != Method::ContextFcm {
            rows.push(row(format!("`{method}`"), &|fcm| fcm.method(method))?);
        }
    }
    let usual = |fcm: FuzzyCMeans| fcm.fuzzifier(2.0).scale(Scale::None).keep_outliers();
    rows.push(row("`fcm`, m = 2, unscaled".into(), &usual)?);
    let names: Vec<_> = sets.iter().map(|set| set.name).collect();
    Ok(table(&format!("Method | {}", names.join(" | ")), &rows))
}

fn many_blobs(effort: Effort, values: &mut Values) -> Result<String> {
    let (sets, mut recovered) = (effort.pick(200, 10), 0);
    let truth: Vec<_> = (0..1000).map(|row| row % 25).collect();
    for seed in 0..sets {
        let x = blobs(1000, 8, 25, 10.0, 100 + seed);
        let labels = FuzzyCMeans::new(25).fit(x.view())?.labels(x.view())?;
        recovered += usize::from(Agreement::new(&labels, &truth)?.adjusted_rand > 0.99);
    }
    values.exact("sets of 25 blobs recovered", format!("{recovered} of {sets}"));
    Ok(format!(
        "Of {sets} simulated sets of 25 blobs in 8 dimensions (40 rows each, unit deviation, centres \
         uniform in ±10), the defaults recover {recovered} with an index above 0.99.\n"
    ))
}
