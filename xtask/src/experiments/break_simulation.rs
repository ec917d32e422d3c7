//! How often the default's tests and intervals are right, on data whose truth is known.

use anyhow::{Result, ensure};
use gloaming::allometry::{Allometry, Analysis, SharedExponent, Verdict};
use rayon::prelude::*;

use super::Effort;
use crate::growth::{Noise, Sizes, broken, simulate};
use crate::markdown::table;
use crate::synthetic::Draws;

const DESIGNS: [(&str, Sizes, Noise); 8] = [
    ("even, constant", Sizes::Even, Noise::Constant),
    ("even, uneven", Sizes::Even, Noise::Uneven),
    ("clumped, constant", Sizes::Clumped, Noise::Constant),
    ("clumped, uneven", Sizes::Clumped, Noise::Uneven),
    ("10 tied, constant", Sizes::Tied(10), Noise::Constant),
    ("10 tied, uneven", Sizes::Tied(10), Noise::Uneven),
    ("10 tied, shared", Sizes::Tied(10), Noise::Shared),
    ("25 tied, shared", Sizes::Tied(25), Noise::Shared),
];

/// One design at one number of rows.
#[derive(Clone, Copy)]
struct Cell {
    name: &'static str,
    rows: usize,
    sizes: Sizes,
    noise: Noise,
    sets: u64,
    seed: u64,
}

/// An analysis, and the true breaks.
type Trial = (Analysis, Vec<f64>);

impl Cell {
    /// Analyses sets with these slopes, whose breaks are drawn from these stretches.
    fn run(self, slopes: &[f64], stretches: &[[f64; 2]]) -> Result<Vec<Trial>> {
        let trial = |set| {
            let seed = (self.seed * 10 + slopes.len() as u64) * 1_000_000 + set;
            let mut draws = Draws::new(seed);
            let breaks: Vec<_> =
                stretches.iter().map(|&[low, high]| draws.uniform(low, high)).collect();
            let (x, y) = simulate(
                self.rows,
                self.sizes,
                self.noise,
                |u| broken(slopes, &breaks, u),
                &mut draws,
            );
            Ok((Allometry::new().seed(!seed).fit(x.view(), y.view())?, breaks))
        };
        (0..self.sets).into_par_iter().map(trial).collect()
    }
}

fn percent(outcomes: impl Iterator<Item = bool>) -> f64 {
    let (hits, count) =
        outcomes.fold((0.0, 0.0), |(hits, count), hit| (hits + f64::from(hit), count + 1.0));
    100.0 * hits / count
}

fn covers([low, high]: [f64; 2], truth: f64) -> bool {
    low <= truth && truth <= high
}

/// False breaks, coverage of the exponent, and false alarms of the isometry and group tests.
fn straight(cell: Cell) -> Result<Vec<f64>> {
    let trials = cell.run(&[1.3], &[])?;
    let exponents: Vec<_> = trials.iter().map(|(analysis, _)| analysis.line.exponent).collect();
    let differ = |groups| {
        percent(
            exponents.windows(groups).filter_map(SharedExponent::test).map(|test| test.p <= 0.05),
        )
    };
    Ok(vec![
        percent(trials.iter().map(|(analysis, _)| !analysis.breaks.is_empty())),
        percent(exponents.iter().map(|exponent| covers(exponent.interval(), 1.3))),
        percent(exponents.iter().map(|exponent| exponent.p_against(1.3) <= 0.05)),
        differ(2),
        differ(4),
    ])
}

/// How often a break, a threshold and the right number of phases are found, and the coverage of the
/// breaks and exponents when they are.
fn bent(cell: Cell, slopes: &[f64], stretches: &[[f64; 2]]) -> Result<Vec<f64>> {
    let trials = cell.run(slopes, stretches)?;
    let right = || trials.iter().filter(|(analysis, truth)| analysis.breaks.len() == truth.len());
    let breaks = right().flat_map(|(analysis, truth)| analysis.breaks.iter().zip(truth));
    let phases = right().flat_map(|(analysis, _)| analysis.phases.iter().zip(slopes));
    Ok(vec![
        percent(trials.iter().map(|(analysis, _)| !analysis.breaks.is_empty())),
        percent(trials.iter().map(|(analysis, _)| analysis.verdict == Verdict::Threshold)),
        100.0 * right().count() as f64 / trials.len() as f64,
        percent(breaks.map(|(at, truth)| covers(at.interval.unwrap_or_default(), truth.exp()))),
        percent(phases.map(|(phase, &slope)| covers(phase.exponent.interval(), slope))),
    ])
}

/// The table, and each cell's figures.
fn tabulate(
    header: &str,
    cells: &[Cell],
    measure: impl Fn(Cell) -> Result<Vec<f64>>,
) -> Result<(String, Vec<Vec<f64>>)> {
    let figures: Vec<_> = cells.iter().map(|&cell| measure(cell)).collect::<Result<_>>()?;
    let shown = |figures: &[f64]| {
        figures.iter().map(|figure| format!("{figure:.1}")).collect::<Vec<_>>().join(" | ")
    };
    let mut rows: Vec<_> = cells
        .iter()
        .zip(&figures)
        .map(|(cell, row)| format!("{} | {} | {}", cell.name, cell.rows, shown(row)))
        .collect();
    let means: Vec<_> = (0..figures[0].len()).map(|column| mean(&figures, column)).collect();
    rows.push(format!("**Mean** | | {}", shown(&means)));
    Ok((table(&format!("Sizes, noise | n | {header}"), &rows), figures))
}

fn mean(figures: &[Vec<f64>], column: usize) -> f64 {
    figures.iter().map(|row| row[column]).sum::<f64>() / figures.len() as f64
}

pub(super) fn report(effort: Effort, _values: &mut crate::Values) -> Result<String> {
    let sets = effort.pick(1000, 20);
    let designs = effort
        .pick(&[30, 200, 2000][..], &[200])
        .iter()
        .flat_map(|&rows| DESIGNS.map(|design| (rows, design)));
    let cells: Vec<_> = designs
        .zip(1..)
        .map(|((rows, (name, sizes, noise)), seed)| Cell { name, rows, sizes, noise, sets, seed })
        .collect();
    let roomy: Vec<_> = cells
        .iter()
        .copied()
        .filter(|cell| cell.sizes == Sizes::Even && cell.rows >= 200)
        .collect();

    let header =
        "Break found | Threshold | Right number of phases | Breaks covered | Exponents covered";
    let (lines, level) = tabulate(
        "False break | Exponent covered | Isometry rejected | 2 groups differ | 4 groups differ",
        &cells,
        straight,
    )?;
    let (two, sharp) = tabulate(header, &cells, |cell| bent(cell, &[1.5, 1.1], &[[1.5, 3.5]]))?;
    let (three, _) =
        tabulate(header, &roomy, |cell| bent(cell, &[1.5, 0.9, 1.4], &[[1.2, 2.0], [3.0, 3.8]]))?;
    let report = format!(
        "# How often the allometry default is right\n\n\
         Each figure is a percentage of {sets} simulated sets; near 5% or 95%, its standard error is {:.1}. \
         Log sizes lie from 0 to 5: even, clumped (45% around 1, 35% around 3.8), or tied in evenly spaced \
         classes. Noise is constant (normal, deviation 0.15), uneven (Student's t with 5 degrees of freedom, \
         its deviation falling from 0.3 to 0.075), or constant with as much again shared by all rows of a size.\n\n\
         ## One power law\n\nThe exponent is 1.3. Tests are at 5%, and groups are consecutive sets.\n\n{lines}\n\
         ## A sharp break\n\nThe exponent falls from 1.5 to 1.1, anywhere from 1.5 to 3.5. Coverage is of the sets \
         in which the right number of phases is found.\n\n{two}\n\
         ## Three phases\n\nThe exponents are 1.5, 0.9 and 1.4, with breaks from 1.2 to 2 and from 3 to 3.8.\n\n{three}",
        100.0 * (0.05 * 0.95 / sets as f64).sqrt()
    );
    if effort == Effort::Full {
        let all =
            |figures: &[Vec<f64>], holds: fn(&[f64]) -> bool| figures.iter().all(|row| holds(row));
        ensure!(
            mean(&level, 0) <= 6.5 && all(&level, |row| row[0] <= 9.0),
            "too many false breaks:\n{report}"
        );
        ensure!(
            all(&level, |row| row[1] >= 90.0 && row[3] <= 9.0),
            "a line's tests are too bold:\n{report}"
        );
        ensure!(
            all(&sharp, |row| row[3] >= 90.0 && row[4] >= 90.0),
            "intervals are too narrow:\n{report}"
        );
    }
    Ok(report)
}
