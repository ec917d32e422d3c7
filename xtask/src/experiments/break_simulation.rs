//! How often the default's tests and intervals are right, on data whose truth is known.

use anyhow::{Context, Result, ensure};
use gloaming::Progress;
use gloaming::allometry::{Allometry, Analysis, Comparison, Measurements, Verdict};
use ndarray::{Array1, Axis, concatenate};
use rayon::prelude::*;

use super::Effort;
use crate::Values;
use crate::growth::{MEASURING, Measuring, Noise, Sizes, broken, simulate};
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

/// What `trial` gives for each of some sets, from its own draws and settings.
fn trials<T: Send>(
    sets: u64,
    seed: u64,
    trial: impl Fn(&mut Draws, Allometry) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let seeds = (0..sets).into_par_iter().map(|set| seed * 1_000_000 + set);
    seeds.map(|seed| trial(&mut Draws::new(seed), Allometry::new().seed(!seed))).collect()
}

impl Cell {
    /// Analyses sets with these slopes, whose breaks are drawn from these stretches.
    fn run(self, slopes: &[f64], stretches: &[[f64; 2]]) -> Result<Vec<Trial>> {
        trials(self.sets, self.seed * 10 + slopes.len() as u64, |draws, settings| {
            let breaks: Vec<_> =
                stretches.iter().map(|&[low, high]| draws.uniform(low, high)).collect();
            let (x, y) =
                simulate(self.rows, self.sizes, self.noise, |u| broken(slopes, &breaks, u), draws);
            Ok((settings.fit(x.view(), y.view())?, breaks))
        })
    }
}

/// A row of a table of percentages.
struct Line {
    name: String,
    rows: usize,
    figures: Vec<f64>,
}

fn percent<T>(trials: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> f64 {
    let outcomes: Vec<_> = trials.into_iter().map(holds).collect();
    100.0 * outcomes.iter().filter(|&&hit| hit).count() as f64 / outcomes.len() as f64
}

fn covers([low, high]: [f64; 2], truth: f64) -> bool {
    low <= truth && truth <= high
}

fn has_break(analysis: &Analysis) -> bool {
    !analysis.breaks.is_empty()
}

fn straight(cell: Cell) -> Result<Line> {
    let trials = cell.run(&[1.3], &[])?;
    let analyses = || trials.iter().map(|trial| &trial.0);
    let lines = || analyses().filter(|analysis| !has_break(analysis));
    let figures = vec![
        percent(analyses(), has_break),
        percent(analyses(), |analysis| covers(analysis.line.exponent.interval(), 1.3)),
        percent(lines(), |line| {
            line.phases[0].log_coefficient_interval().is_some_and(|ends| covers(ends, 0.0))
        }),
        percent(analyses(), |analysis| analysis.set_aside.is_some()),
    ];
    Ok(Line { name: cell.name.into(), rows: cell.rows, figures })
}

/// How often a break, a threshold and the right number of phases are found, and the coverage of the
/// breaks, exponents and changes when they are.
fn bent(cell: Cell, slopes: &[f64], stretches: &[[f64; 2]]) -> Result<Line> {
    let trials = cell.run(slopes, stretches)?;
    let is_right = |(analysis, truth): &Trial| analysis.breaks.len() == truth.len();
    let right = || trials.iter().filter(|trial| is_right(trial));
    let breaks = right().flat_map(|(analysis, truth)| analysis.breaks.iter().zip(truth));
    let phases = right().flat_map(|(analysis, _)| analysis.phases.iter().zip(slopes));
    let changes = right().flat_map(|(analysis, _)| analysis.breaks.iter().zip(slopes.windows(2)));
    let figures = vec![
        percent(&trials, |trial| has_break(&trial.0)),
        percent(&trials, |trial| trial.0.verdict == Verdict::Threshold),
        percent(&trials, is_right),
        percent(breaks, |(at, truth)| covers(at.interval.unwrap_or_default(), truth.exp())),
        percent(phases, |(phase, &slope)| covers(phase.exponent.interval(), slope)),
        percent(changes, |(at, pair)| {
            at.change_interval().is_some_and(|ends| covers(ends, pair[1] - pair[0]))
        }),
    ];
    Ok(Line { name: cell.name.into(), rows: cell.rows, figures })
}

fn measured(way: Measuring, sets: u64, seed: u64) -> Result<Line> {
    let run = |change: f64| {
        trials(sets, seed, |draws, settings| {
            let set = way.draw(change, draws);
            let data = Measurements::new(set.x.view(), set.y.view());
            let data = set.subjects.iter().fold(data, Measurements::subject);
            Ok(settings.study(&data, Progress::NONE)?.whole)
        })
    };
    let (lines, bent) = (run(0.0)?, run(0.5)?);
    let figures = vec![
        percent(&lines, |analysis| analysis.tests.as_recorded.is_some_and(|p| p <= 0.05)),
        percent(&lines, has_break),
        percent(&lines, |analysis| covers(analysis.line.exponent.interval(), way.exponent())),
        percent(&bent, has_break),
        percent(&bent, |analysis| analysis.breaks.len() > 1),
    ];
    Ok(Line { name: way.name.into(), rows: way.rows, figures })
}

/// Groups whose exponents and elevations are drawn about 1.3 and 0 with this deviation.
fn grouped(cell: Cell, groups: usize, deviation: f64) -> Result<Line> {
    let levels: Vec<_> = (0..groups * cell.rows).map(|row| (row / cell.rows).to_string()).collect();
    let studies = trials(cell.sets, cell.seed, |draws, settings| {
        let group = |_| {
            let [slope, level] = [1.3 + deviation * draws.normal(), deviation * draws.normal()];
            simulate(cell.rows, cell.sizes, cell.noise, |u| level + 3.25 + slope * (u - 2.5), draws)
        };
        let (x, y): (Vec<_>, Vec<_>) = (0..groups).map(group).unzip();
        let joined = |parts: &[Array1<f64>]| {
            concatenate(Axis(0), &parts.iter().map(|part| part.view()).collect::<Vec<_>>())
        };
        let (x, y) = (joined(&x)?, joined(&y)?);
        let study = settings
            .study(&Measurements::new(x.view(), y.view()).group(&levels), Progress::NONE)?;
        let has_break = study.groups.iter().any(|group| has_break(&group.analysis));
        Ok((
            study.least_squares.context("not compared")?,
            study.major_axis.context("not compared")?,
            has_break,
        ))
    })?;
    let differ = |test: fn(&Comparison) -> f64| percent(&studies, |study| test(&study.0) <= 0.05);
    let figures = vec![
        differ(|comparison| comparison.exponents.p),
        differ(|comparison| comparison.elevations.p),
        percent(&studies, |study| study.1.exponents.p <= 0.05),
        percent(&studies, |study| study.1.elevations.p <= 0.05),
        percent(&studies, |study| study.0.pairs.iter().any(|pair| pair.exponent.p <= 0.05)),
        percent(&studies, |study| covers(study.0.common.interval(), 1.3)),
        percent(&studies, |study| study.2),
    ];
    Ok(Line { name: format!("{groups} groups; {}", cell.name), rows: cell.rows, figures })
}

/// A table of percentages, which also go into the snapshot.
fn tabulate(title: &str, header: &str, lines: &[Line], values: &mut Values) -> String {
    let row = |line: &Line| {
        let shown =
            |figure: &f64| if figure.is_nan() { "-".into() } else { format!("{figure:.1}") };
        let figures = line.figures.iter().map(shown).collect::<Vec<_>>().join(" | ");
        values.exact(&format!("{title}: {}, n = {}", line.name, line.rows), &figures);
        format!("{} | {} | {figures}", line.name, line.rows)
    };
    table(header, &lines.iter().map(row).collect::<Vec<_>>())
}

struct Results {
    straight: Vec<Line>,
    measured: Vec<Line>,
    sharp: Vec<Line>,
    three: Vec<Line>,
    alike: Vec<Line>,
    unlike: Vec<Line>,
}

impl Results {
    fn new(effort: Effort, sets: u64) -> Result<Self> {
        let counts = effort.pick(&[30, 200, 2000][..], &[200]);
        let designs = counts.iter().flat_map(|&rows| DESIGNS.map(|design| (rows, design)));
        let cell =
            |((rows, (name, sizes, noise)), seed)| Cell { name, rows, sizes, noise, sets, seed };
        let cells: Vec<_> = designs.zip(1..).map(cell).collect();
        let even = |rows, index: usize, seed| cell(((rows, DESIGNS[index]), seed));
        // Sets with a break cost the most, and large ones vary the least.
        let fewer =
            |cell: Cell| Cell { sets: if cell.rows >= 2000 { sets / 5 } else { sets / 2 }, ..cell };
        let sharp = |cell| bent(cell, &[1.5, 1.1], &[[1.5, 3.5]]);
        let few_rows = [0, 1]
            .map(|index| bent(even(15, index, 40 + index as u64), &[1.8, 0.8], &[[1.5, 3.5]]));
        let roomy = cells.iter().filter(|cell| cell.sizes == Sizes::Even && cell.rows >= 200);
        let ways = MEASURING.into_iter().filter(|way| effort == Effort::Full || way.rows < 2000);
        let shapes =
            effort.pick(&[(2, 5), (2, 30), (4, 30), (20, 12), (200, 5)][..], &[(2, 30), (20, 5)]);
        let groups = shapes.iter().flat_map(|&shape| [(shape, 0), (shape, 1)]).zip(2000..);
        let groups =
            groups.map(|(((groups, rows), index), seed)| (even(rows, index, seed), groups));
        Ok(Self {
            straight: cells.iter().map(|&cell| straight(cell)).collect::<Result<_>>()?,
            measured: ways
                .zip(1000..)
                .map(|(way, seed)| measured(way, sets / 2, seed))
                .collect::<Result<_>>()?,
            sharp: few_rows
                .into_iter()
                .chain(cells.iter().map(|&cell| sharp(fewer(cell))))
                .collect::<Result<_>>()?,
            three: roomy
                .map(|&cell| bent(fewer(cell), &[1.5, 0.9, 1.4], &[[1.2, 2.0], [3.0, 3.8]]))
                .collect::<Result<_>>()?,
            alike: groups
                .clone()
                .map(|(cell, count)| grouped(fewer(cell), count, 0.0))
                .collect::<Result<_>>()?,
            unlike: groups
                .step_by(2)
                .map(|(cell, count)| grouped(Cell { sets: sets / 5, ..cell }, count, 0.04))
                .collect::<Result<_>>()?,
        })
    }

    fn check(&self) -> Result<()> {
        let all = |lines: &[Line], what: &str, holds: &dyn Fn(&Line) -> bool| {
            lines.iter().try_for_each(|line| {
                ensure!(
                    holds(line),
                    "{what}: {}, n = {}, has {:?}",
                    line.name,
                    line.rows,
                    line.figures
                );
                Ok(())
            })
        };
        all(&self.straight, "a line's tests are too bold", &|line| {
            line.figures[0] <= 6.5 && line.figures[1] >= 90.0
        })?;
        all(&self.measured, "too many false breaks", &|line| line.figures[1] <= 6.5)?;
        all(&self.measured, "too little power", &|line| {
            !line.name.contains("ln size") || line.rows < 200 || line.figures[3] >= 90.0
        })?;
        all(&self.measured, "subjects' intervals are too narrow", &|line| {
            !line.name.contains("subjects") || line.figures[2] >= 90.0
        })?;
        all(&self.sharp, "too little power", &|line| {
            line.rows != 200 || line.name.contains("shared") || line.figures[0] >= 95.0
        })?;
        all(&self.sharp, "intervals are too narrow", &|line| {
            // Coverage is of the sets with a break, which in large cells are as few as 100.
            let least = if line.rows == 2000 { 85.0 } else { 90.0 };
            line.figures[3] >= least && line.figures[4] >= least
        })?;
        all(&self.alike, "groups differ too often", &|line| {
            let most = if line.name.starts_with("200 ") { 7.0 } else { 8.0 };
            line.figures[0] <= most && line.figures[1] <= most
        })
    }
}

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    let sets = effort.pick(1000, 20);
    let results = Results::new(effort, sets)?;
    let mut tabulate = |title, header: &str, lines| tabulate(title, header, lines, values);
    let of_breaks = "Sizes, noise | n | Break found | Threshold | Right number of phases | Breaks covered | Exponents covered \
                     | Changes covered";
    let of_groups = "Groups; sizes, noise | n of each | Exponents differ | Elevations differ | Major axis: exponents | Major \
                     axis: elevations | A pair's exponents differ | Common exponent covered | A group has a break";
    let report = format!(
        "# How often the allometry default is right\n\n\
         Each figure is a percentage of simulated sets. Near 5% or 95%, its standard error is 0.7 for 1,000 sets, 1.0 \
         for 500 and 1.5 for 200. Tests are at 5%, and intervals at 95%.\n\n\
         Log sizes lie from 0 to 5: even, clumped (45% around 1, 35% around 3.8), or tied in evenly spaced \
         classes. Noise is constant (normal, deviation 0.15), uneven (Student's t with 5 degrees of freedom, \
         its deviation falling from 0.3 to 0.075), or constant with as much again shared by all rows of a size.\n\n\
         ## One power law\n\nThe exponent is 1.3, in {sets} sets each.\n\n{}\n\
         ## One power law, measured as people measure\n\n\
         Fish have mass = 0.01 length³ and noise 0.1; the others are as above. The animals differ from each other by \
         0.1, and have noise 0.05. \"As recorded\" is the same test on all rows with no other reading. Error and rounding \
         in size flatten the least-squares exponent, so its interval then misses the true one. The last two columns are \
         of sets whose exponent falls by 0.5 in the middle of the log sizes. There are {half} sets of each kind.\n\n{}\n\
         ## A sharp break\n\nThe exponent falls from 1.5 to 1.1 (with 15 rows, from 1.8 to 0.8), anywhere from 1.5 to 3.5. \
         Coverage is of the sets in which the right number of phases is found. There are {sets} sets of 15 rows, {fifth} \
         of 2,000, and {half} of the others.\n\n{}\n\
         ## Three phases\n\nThe exponents are 1.5, 0.9 and 1.4, with breaks from 1.2 to 2 and from 3 to 3.8.\n\n{}\n\
         ## Groups that share one power law\n\nThere are {half} studies of each kind.\n\n{}\n\
         ## Groups that differ\n\nExponents and elevations vary among groups with the deviation 0.04, in {fifth} studies each.\n\n{}",
        tabulate(
            "line",
            "Sizes, noise | n | False break | Exponent covered | Coefficient covered | A row set aside",
            &results.straight
        ),
        tabulate(
            "measured",
            "Measured with | n | False break, as recorded | False break | Exponent covered | True break found | With a false second",
            &results.measured
        ),
        tabulate("sharp", of_breaks, &results.sharp),
        tabulate("three", of_breaks, &results.three),
        tabulate("alike", of_groups, &results.alike),
        tabulate("unlike", of_groups, &results.unlike),
        half = sets / 2,
        fifth = sets / 5,
    );
    if effort == Effort::Full {
        results.check().with_context(|| report.clone())?;
    }
    Ok(report)
}
