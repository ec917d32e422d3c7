use anyhow::{Result, ensure};
use gloaming::cluster::{Fuzzifier, FuzzyCMeans, Method, Scale, Subtractive};
use gloaming::{ClusterSettings, FuzzifierChoice, Progress};
use ndarray::{Array1, Array2, Axis};

use super::{Peers, RACE_HEADER, duration, race, time, verdict};
use crate::data::{columns_without, fixture};
use crate::markdown::table;
use crate::synthetic::blobs;

pub(super) const ITERATIONS: usize = 20;

/// Beside the first rows, since a start on a row is a case that some peers cannot take.
pub(super) fn start(x: &Array2<f64>, clusters: usize) -> Array2<f64> {
    x.select(Axis(0), &(0..clusters).collect::<Vec<_>>()) + 0.123
}

pub(super) fn fixed_run(start: &Array2<f64>, m: impl Into<Fuzzifier>) -> FuzzyCMeans {
    let fcm = FuzzyCMeans::from_centers(start.clone()).fuzzifier(m).scale(Scale::None);
    fcm.tolerance(0.0).max_iterations(ITERATIONS)
}

pub(super) fn section(peers: &Peers) -> Result<String> {
    let mut fcm = Vec::new();
    let works = [
        ("200,000 × 8, c = 8, m = 2", blobs(200_000, 8, 8, 5.0, 1), 8, 2.0, 20.0),
        ("1,000,000 × 3, c = 5, m = 2", blobs(1_000_000, 3, 5, 5.0, 2), 5, 2.0, 40.0),
        ("20,000 × 64, c = 32, m = 2", blobs(20_000, 64, 32, 5.0, 3), 32, 2.0, 7.0),
        ("200,000 × 8, c = 8, m = 1.7", blobs(200_000, 8, 8, 5.0, 1), 8, 1.7, 10.0),
        ("iris, c = 3, m = 2", columns_without(&fixture("iris.csv")?, &["species"])?, 3, 2.0, 20.0),
    ];
    for (work, x, clusters, m, target) in works {
        let start = start(&x, clusters);
        peers.share("x", x.view())?;
        peers.share("start", start.view())?;
        let (ours, result) = time(|| fixed_run(&start, m).fit(x.view()))?;
        let parameters = [m, ITERATIONS as f64];
        let package = match x.nrows() {
            ..1000 => peers.r("e1071", &parameters)?,
            _ => Some(peers.python("clustering.py", "fcm_package", &parameters)?),
        };
        for (peer, target) in [
            (package, Some(target)),
            (Some(peers.python("clustering.py", "fcm_numpy", &parameters)?), None),
        ] {
            peer.iter().try_for_each(|peer| peer.check(result.centers(), 1e-6))?;
            fcm.push(race(work, ours, peer.as_ref(), (x.nrows() * ITERATIONS) as f64, target));
        }
    }

    Ok(format!(
        "Fuzzy c-means, per row and iteration: {ITERATIONS} iterations from given centres, on Gaussian \
         blobs. The NumPy peers are hand-blocked code that beats every package.\n\n{}\n\
         Arithmetic limits the row of 64 columns, whose distances and sums take 4,096 multiply-adds a row.\n\n{}\n{}\n{}",
        table(RACE_HEADER, &fcm),
        default_fit()?,
        relatives(peers)?,
        subtractive(peers)?
    ))
}

fn default_fit() -> Result<String> {
    let seconds = |rows, settings: FuzzyCMeans| {
        let x = blobs(rows, 8, 8, 5.0, 1);
        time(|| settings.fit(x.view())).map(|(seconds, _)| seconds)
    };
    let (small, large) =
        (seconds(200_000, FuzzyCMeans::new(8))?, seconds(2_000_000, FuzzyCMeans::new(8))?);
    let search = |x: Array2<f64>, groups: usize| {
        let (seconds, clusters) = time(|| FuzzyCMeans::default().fit(x.view()))?;
        ensure!(
            clusters.count() == groups,
            "the search finds {} of {groups} groups",
            clusters.count()
        );
        Ok(format!("{} × {}, {groups} groups | {}", x.nrows(), x.ncols(), duration(seconds)))
    };
    let searches = [
        search(blobs(1_000_000, 8, 5, 5.0, 1), 5)?,
        search(blobs(1_000_000, 8, 8, 5.0, 1), 8)?,
        search(blobs(300, 8, 3, 5.0, 1), 3)?,
        search(like_d31(), 31)?,
    ];
    Ok(format!(
        "With default settings, 8 clusters in 8 columns take {} for 200,000 rows and {} for 2,000,000: \
         {:.1} times as long. The default search for their number, of which the last is on a simulation of the \
         benchmark set D31:\n\n{}",
        duration(small),
        duration(large),
        large / small,
        table("Work | gloaming", &searches)
    ))
}

/// 31 groups of 100 rows, on a honeycomb whose cells are five deviations wide.
fn like_d31() -> Array2<f64> {
    let noise = blobs(3100, 2, 1, 1.0, 1);
    Array2::from_shape_fn(noise.dim(), |(row, j)| {
        let [across, up] = [row % 31 % 6, row % 31 / 6].map(|cell| cell as f64);
        noise[[row, j]] + [5.0 * across + 2.5 * (up % 2.0), 4.33 * up][j]
    })
}

fn relatives(peers: &Peers) -> Result<String> {
    let x = blobs(200_000, 8, 8, 5.0, 1);
    let (start, items) = (start(&x, 8), (x.nrows() * ITERATIONS) as f64);
    peers.share("x", x.view())?;
    peers.share("start", start.view())?;
    let run = |method, m: Fuzzifier| time(|| fixed_run(&start, m).method(method).fit(x.view()));

    let (ours, result) = run(Method::Pfcm, 2.0.into())?;
    let peer = |work| peers.python("clustering.py", work, &[ITERATIONS as f64]);
    let (package, numpy, work) = (peer("pfcm_package")?, peer("pfcm_numpy")?, "PFCM, m = η = 2");
    numpy.check(result.centers(), 1e-6)?;
    let pfcm = [
        race(work, ours, Some(&package), items, Some(25.0)),
        race(work, ours, Some(&numpy), items, None),
    ];

    let (fcm, mut interval) = (run(Method::Fcm, 1.7.into())?.0, Vec::new());
    for method in [Method::It2Fcm, Method::It2Pfcm] {
        for [low, high] in [[1.5, 2.5], [1.3, 2.1]] {
            let (seconds, _) = run(method, (low..=high).into())?;
            let (each, ratio) = (duration(seconds / items), seconds / fcm);
            interval.push(format!(
                "`{method}`, m from {low} to {high} | {each} | **{ratio:.1}×** | within 4×, {}",
                verdict(ratio <= 4.0)
            ));
        }
    }
    Ok(format!(
        "Its relatives on 200,000 × 8 with c = 8, per row and iteration. A possibilistic method's time \
         includes the {ITERATIONS} iterations of fuzzy c-means that it starts with. pfcm-ekm's typicality is \
         not the published one, so the centres are checked against NumPy alone.\n\n{}\n\
         No other tool has the interval methods, so they are set against our own fuzzy c-means at m = 1.7 \
         ({}).\n\n{}",
        table(RACE_HEADER, &pfcm),
        duration(fcm / items),
        table("Work | gloaming | Of fuzzy c-means | Target", &interval)
    ))
}

fn subtractive(peers: &Peers) -> Result<String> {
    let (mut races, mut numpy) = (Vec::new(), Vec::new());
    for columns in [2, 8] {
        let x = blobs(10_000, columns, 5, 5.0, 4);
        peers.share("x", x.view())?;
        let (ours, result) = time(|| Subtractive::new().fit(x.view()))?;
        let peer = peers.python("clustering.py", "subtractive_numpy", &[0.5])?;
        peer.check(result.centers().row(0).to_vec(), 0.0)?;
        races.push(race(
            &format!("10,000 × {columns}, radius 0.5"),
            ours,
            Some(&peer),
            1.0,
            Some(4.0),
        ));
        numpy.push(peer.seconds);
    }

    let mut large = Vec::new();
    for columns in 1..=3 {
        // Four copies of each column double every distance, and are too many for the grid.
        let x = blobs(50_000, columns, 5, 5.0, 4);
        let copies = x.select(Axis(1), &(0..4 * columns).map(|j| j % columns).collect::<Vec<_>>());
        let exact = Subtractive::new().radius(1.0).fit(copies.view())?.centers();
        let same = Subtractive::new().fit(x.view())?.centers()
            == exact.view().split_at(Axis(1), columns).0;
        ensure!(same, "the grid and the exact sums give different centres");

        let x = blobs(1_000_000, columns, 5, 5.0, 4);
        let (seconds, _) = time(|| Subtractive::new().fit(x.view()))?;
        let ratio = seconds / numpy[0];
        let target = if columns == 2 {
            format!("under 10×, {}", verdict(ratio < 10.0))
        } else {
            String::new()
        };
        large.push(format!(
            "1,000,000 × {columns} | {} | **{ratio:.1}×** | {target}",
            duration(seconds)
        ));
    }
    Ok(format!(
        "Subtractive clustering. The peer computes the potentials alone.\n\n{}\n\
         No peer can take a million rows. The run checks on 50,000 that the centres are those of the exact \
         sums.\n\n{}",
        table(RACE_HEADER, &races),
        table("Work | gloaming | Of NumPy's time for 10,000 × 2 | Target", &large)
    ))
}

pub(super) fn every_method(_: &Peers) -> Result<String> {
    let tables = [100_000, 1_000_000].map(|rows| blobs(rows, 3, 5, 5.0, 2));
    let histogram = (Method::It2Fcm, Some(FuzzifierChoice::Histogram));
    let mut rows = Vec::new();
    for (method, fuzzifier) in Method::ALL.iter().map(|&method| (method, None)).chain([histogram]) {
        let seconds = |x: &Array2<f64>| {
            let fixed = ClusterSettings {
                init: Some(start(x, 5).rows().into_iter().map(|center| center.to_vec()).collect()),
                max_iterations: Some(ITERATIONS),
                tolerance: Some(0.0),
                ..ClusterSettings::default()
            };
            let settings = ClusterSettings {
                method,
                fuzzifier,
                ..if method.is_c_means() { fixed } else { ClusterSettings::default() }
            };
            let degrees = Array1::from_shape_fn(x.nrows(), |row| (1 + row % 7) as f64 / 7.0);
            let context = method.takes("context").then(|| degrees.view());
            time(|| settings.fit(x.view(), context, Progress::NONE)).map(|(seconds, _)| seconds)
        };
        // In turn, so that a busy spell of the machine cannot fall on one size alone.
        let (mut small, mut large) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..2 {
            (small, large) = (small.min(seconds(&tables[0])?), large.min(seconds(&tables[1])?));
        }
        let (name, growth) =
            (if fuzzifier.is_some() { " with the estimator" } else { "" }, large / small);
        rows.push(format!(
            "`{method}`{name} | {} | {} | **{growth:.1}×** | {}",
            duration(small),
            duration(large),
            verdict(growth <= 12.0)
        ));
    }
    Ok(format!(
        "Every method on 5 Gaussian blobs in 3 columns. Each run of the c-means family is {ITERATIONS} \
         iterations from given centres, and all else is default.\n\n{}",
        table("Method | 100,000 rows | 1,000,000 rows | Growth | At most 12×", &rows)
    ))
}
