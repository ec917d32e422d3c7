//! The clustering methods against published centres and known groups.

mod fuzzifiers;
mod search;
mod shapes;

use anyhow::{Result, ensure};
use gloaming::cluster::{Agreement, Clusters, Fuzzifier, FuzzyCMeans, Method, Notice, Scale};
use ndarray::{Array2, array};

use super::{Effort, Experiment, Run, lipset};
use crate::data::{columns_without, fixture};
use crate::markdown::table;
use crate::synthetic::blobs;

pub(super) const EXPERIMENTS: &[Experiment] = &[
    Experiment { name: "clustering", run: Run::Shipped(report), tolerance: 0.01 },
    Experiment { name: "lipset", run: Run::External(lipset::report), tolerance: 0.0 },
];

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
        let table = fixture(file)?;
        let texts = table.texts(table.find(label)?)?;
        let mut levels = texts.clone();
        levels.sort_unstable();
        levels.dedup();
        let groups =
            texts.iter().map(|text| levels.partition_point(|level| level < text)).collect();
        Ok(Self { name, x: columns_without(&table, &[label])?, groups, count: levels.len() })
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

pub(super) fn report(effort: Effort, _values: &mut crate::Values) -> Result<String> {
    Ok(format!(
        "# Clustering\n\n## Published centres\n\n\
         Raw iris with 3 clusters, m = η = 2 and a = b = K = 1, run to a tolerance of 1e-12, beside the \
         centres in the vignettes of the R package ppclust. The experiment fails if any differs by 1e-6.\n\n{}\n\
         ## Known groups\n\n\
         The adjusted Rand index against the true groups (1 is perfect), with the number of clusters given \
         and all else default. A star marks coincident centres. The last row has the usual settings of other \
         tools.\n\n{}\n{}\n## Fuzzifiers\n\n{}\n## The number of clusters\n\n{}\n## Lines and ellipsoids\n\n{}",
        iris()?,
        known_groups()?,
        many_blobs(effort)?,
        fuzzifiers::report(effort)?,
        search::report(effort)?,
        shapes::report(effort)?
    ))
}

fn iris() -> Result<String> {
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
        let cells = |centers: &Array2<f64>, k| {
            centers.row(k).map(|v| format!("{v:.6}")).to_vec().join(", ")
        };
        rows.extend(
            (0..3).map(|k| format!("`{method}` | {} | {}", cells(&published, k), cells(&ours, k))),
        );
    }
    Ok(table("Method | Published | Ours", &rows))
}

fn known_groups() -> Result<String> {
    let mut sets = Vec::from(Labelled::real()?);
    sets.push(Labelled::load(
        "5 simulated blobs in 50 dimensions",
        "synthetic/blobs_5_in_50d.csv",
        "blob",
    )?);
    sets.push(Labelled::load("25 in 8", "synthetic/blobs_25_in_8d.csv", "blob")?);
    let row = |name: String, cell: &dyn Fn(&Labelled) -> Result<String>| {
        Ok::<_, anyhow::Error>(format!(
            "{name} | {}",
            sets.iter().map(cell).collect::<Result<Vec<_>>>()?.join(" | ")
        ))
    };
    let score = |set: &Labelled, settings: FuzzyCMeans| {
        let clusters = settings.fit(set.x.view())?;
        ensure!(clusters.converged(), "{} does not converge on {}", clusters.method(), set.name);
        let coincide = clusters
            .notices()
            .iter()
            .any(|notice| matches!(notice, Notice::CoincidentCenters { .. }));
        Ok(format!(
            "{:.2}{}",
            set.agreement(&clusters)?.adjusted_rand,
            if coincide { " \\*" } else { "" }
        ))
    };

    let default = |set: &Labelled| FuzzyCMeans::new(set.count).fit(set.x.view());
    for set in [&sets[1], &sets[3], &sets[4]] {
        ensure!(
            set.agreement(&default(set)?)?.adjusted_rand > 0.89,
            "the defaults miss the groups of {}",
            set.name
        );
    }
    let m = |set: &Labelled| {
        Ok(format!("{:.2}", default(set)?.fuzzifier().map_or(f64::NAN, Fuzzifier::middle)))
    };
    let mut rows = vec![row("Default m".into(), &m)?];
    for &method in Method::ALL {
        if method.is_c_means() && !method.is_regression() && method != Method::ContextFcm {
            rows.push(row(format!("`{method}`"), &|set| {
                score(set, FuzzyCMeans::new(set.count).method(method))
            })?);
        }
    }
    let usual =
        |set: &Labelled| score(set, FuzzyCMeans::new(set.count).fuzzifier(2.0).scale(Scale::None));
    rows.push(row("`fcm`, m = 2, unscaled".into(), &usual)?);
    Ok(table(&row("Method".into(), &|set| Ok(set.name.into()))?, &rows))
}

fn many_blobs(effort: Effort) -> Result<String> {
    let (sets, mut recovered) = (effort.pick(200, 10), 0);
    let truth: Vec<_> = (0..1000).map(|row| row % 25).collect();
    for seed in 0..sets {
        let x = blobs(1000, 8, 25, 10.0, 100 + seed);
        let labels = FuzzyCMeans::new(25).fit(x.view())?.labels(x.view())?;
        recovered += usize::from(Agreement::new(&labels, &truth)?.adjusted_rand > 0.99);
    }
    Ok(format!(
        "Of {sets} simulated sets of 25 blobs in 8 dimensions (40 rows each, unit deviation, centres \
         uniform in ±10), the defaults recover {recovered} with an index above 0.99.\n"
    ))
}
