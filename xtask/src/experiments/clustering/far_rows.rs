//! Whether a few far rows cost a method its groups.

use anyhow::Result;
use gloaming::cluster::{FuzzyCMeans, Method};
use ndarray::{Array1, Axis};

use super::search::separated_blobs;
use super::{Effort, Labelled};
use crate::Values;
use crate::markdown::table;
use crate::synthetic::Draws;

const METHODS: [Method; 5] =
    [Method::Fcm, Method::Pfcm, Method::KernelPfcm, Method::MultiKernelPfcm, Method::It2Pfcm];
const DISTANCES: [f64; 4] = [10.0, 30.0, 100.0, 1000.0];

/// Separated blobs, and after them 1% more rows at least `distance` from each one's mean. In every
/// other set those lie in one place.
fn polluted(index: usize, distance: f64, draws: &mut Draws) -> Result<Labelled> {
    let count = 2 + index % 5;
    let columns = [2, 3, 8][index % 3];
    let mut x = separated_blobs(count, columns, draws);
    let groups: Vec<_> = (0..x.nrows()).map(|row| row % count).collect();
    let mean = |group| {
        x.select(Axis(0), &(group..x.nrows()).step_by(count).collect::<Vec<_>>()).sum_axis(Axis(0))
            / 50.0
    };
    let means: Vec<_> = (0..count).map(mean).collect();
    let mut place = None;
    for _ in 0..groups.len() / 100 {
        while place.is_none() {
            let direction = Array1::from_shape_simple_fn(columns, || draws.normal());
            // Any group may be the nearest, since one that the others surround never is.
            let nearest = draws.uniform(0.0, count as f64) as usize;
            let row = &means[nearest] + &direction * (distance / direction.dot(&direction).sqrt());
            let is_far =
                means.iter().all(|mean| (&row - mean).pow2().sum().sqrt() >= 0.999 * distance);
            place = is_far.then_some(row);
        }
        let row = if index.is_multiple_of(2) { place.take() } else { place.clone() };
        x.push_row(row.unwrap_or_default().view())?;
    }
    Ok(Labelled { name: "Polluted", x, groups, count })
}

/// Whether the groups are recovered, and whether the added rows are the least typical.
fn outcome(set: &Labelled, settings: FuzzyCMeans) -> Result<[bool; 2]> {
    let clusters = settings.fit(set.x.view())?;
    let are_last = clusters.typicalities(set.x.view())?.is_some_and(|typicalities| {
        let largest = typicalities.fold_axis(Axis(1), 0.0, |a, b| b.max(*a));
        let (real, added) = largest.view().split_at(Axis(0), set.groups.len());
        added.iter().all(|added| real.iter().all(|real| added < real))
    });
    Ok([set.agreement(&clusters)?.adjusted_rand > 0.95, are_last])
}

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    let count = effort.pick(60, 3);
    let mut draws = Draws::new(3);
    let mut rows = Vec::new();
    for distance in DISTANCES {
        let sets: Vec<_> =
            (0..count).map(|index| polluted(index, distance, &mut draws)).collect::<Result<_>>()?;
        let mut cells = vec![distance.to_string()];
        let all = METHODS.map(|method| (method, false)).into_iter().chain([(Method::Pfcm, true)]);
        for (method, keeps) in all {
            let mut totals = [0; 2];
            for set in &sets {
                let settings = FuzzyCMeans::new(set.count).method(method);
                let outcome =
                    outcome(set, if keeps { settings.keep_outliers() } else { settings })?;
                totals = [0, 1].map(|measure| totals[measure] + usize::from(outcome[measure]));
            }
            let [recovered, ranked] = totals;
            let cell = if method.is_possibilistic() {
                format!("{recovered}, {ranked}")
            } else {
                recovered.to_string()
            };
            values
                .exact(&format!("{method} at {distance} deviations, keeping them {keeps}"), &cell);
            cells.push(cell);
        }
        rows.push(cells.join(" | "));
    }
    Ok(format!(
        "Of {count} sets of 2 to 6 separated blobs in 2, 3 or 8 columns, with up to 1% of rows added so many \
         deviations away: those in which the blobs are recovered (an adjusted Rand index over 0.95), and those \
         in which the added rows are the least typical. In half of the sets those rows lie in one place.\n\n{}",
        table(
            &format!(
                "Deviations | {} | `pfcm --keep-outliers`",
                METHODS.map(|method| format!("`{method}`")).join(" | ")
            ),
            &rows
        )
    ))
}
