//! The methods for clusters that are not round.

use anyhow::{Context, Result};
use gloaming::cluster::{FuzzyCMeans, Method};
use ndarray::Array2;

use super::{CONVERGED, Effort, Labelled};
use crate::Values;
use crate::markdown::table;
use crate::synthetic::Draws;

/// Intercept and slope.
const LINES: [[f64; 2]; 2] = [[1.0, 2.0], [-1.0, -1.0]];

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    let (seeds, mut rows) = (effort.pick(50, 2), Vec::new());
    for (name, noise, outliers) in [
        ("0.3", [0.3, 0.3], 0),
        ("0.1 and 0.8", [0.1, 0.8], 0),
        ("0.3, and 10% outliers", [0.3, 0.3], 30),
    ] {
        let mut error = |method| {
            let errors = (0..seeds)
                .map(|seed| coefficient_error(method, &crossing_lines(noise, outliers, seed)));
            let error = errors.sum::<Result<f64>>()? / seeds as f64;
            values.tuned(&format!("{method} error at noise {name}"), error, CONVERGED);
            Ok::<_, anyhow::Error>(error)
        };
        rows.push(format!("{name} | {:.3} | {:.3}", error(Method::Fcrm)?, error(Method::It2Fcrm)?));
    }
    let mut accuracy = |method| {
        let accuracy = |set: Labelled| {
            Ok(set.agreement(&FuzzyCMeans::new(3).method(method).fit(set.x.view())?)?.accuracy)
        };
        let percent =
            100.0 * (0..seeds).map(stripes).map(accuracy).sum::<Result<f64>>()? / seeds as f64;
        values.untuned(&format!("{method} accuracy on stripes"), percent);
        Ok::<_, anyhow::Error>(percent)
    };
    Ok(format!(
        "The mean absolute error of the intercepts and slopes, over {seeds} simulated sets of 300 rows on the \
         lines y = 1 + 2x and y = −1 − x, with x uniform in ±3. Outliers have y uniform in ±10.\n\n{}\n\
         On three parallel, tilted stripes (100 rows each, deviations 3 along and 0.2 across, 1.5 apart), `gk` \
         puts {:.0}% of rows in the right cluster, and `fcm` {:.0}%.\n",
        table("Noise | `fcrm` | `it2-fcrm`", &rows),
        accuracy(Method::GustafsonKessel)?,
        accuracy(Method::Fcm)?
    ))
}

fn crossing_lines(noise: [f64; 2], outliers: usize, seed: u64) -> Array2<f64> {
    let mut draws = Draws::new(seed);
    let point = |row: usize| {
        let ([intercept, slope], x) = (LINES[row % 2], draws.uniform(-3.0, 3.0));
        let y = intercept + slope * x + noise[row % 2] * draws.normal();
        [x, if row < outliers { draws.uniform(-10.0, 10.0) } else { y }]
    };
    (0..300).map(point).collect::<Vec<_>>().into()
}

fn coefficient_error(method: Method, x: &Array2<f64>) -> Result<f64> {
    let (intercepts, slopes) =
        FuzzyCMeans::new(2).method(method).fit(x.view())?.lines().context("no lines")?;
    let error = |cluster: usize, line: usize| {
        (intercepts[cluster] - LINES[line][0]).abs() + (slopes[[cluster, 0]] - LINES[line][1]).abs()
    };
    Ok((error(0, 0) + error(1, 1)).min(error(0, 1) + error(1, 0)) / 4.0)
}

fn stripes(seed: u64) -> Labelled {
    let (mut draws, groups) = (Draws::new(seed), (0..300).map(|row| row % 3).collect::<Vec<_>>());
    let point = |&group: &usize| {
        let (along, across) = (3.0 * draws.normal(), 1.5 * group as f64 + 0.2 * draws.normal());
        [0.8 * along - 0.6 * across, 0.6 * along + 0.8 * across]
    };
    Labelled {
        name: "Stripes",
        x: groups.iter().map(point).collect::<Vec<_>>().into(),
        groups,
        count: 3,
    }
}
