//! The default analysis on real and simulated sets, and its statistics against R's.

mod studies;

use anyhow::{Context, Result, ensure};
use gloaming::allometry::{Allometry, Analysis, Method};
use gloaming::inference::readable;
use gloaming::{AllometryFit, AllometrySettings, Progress};

use super::{Effort, Experiment, Run, break_simulation, fiddler_crabs};
use crate::Values;
use crate::data::{column, fixture};
use crate::growth::LIKENESSES;
use crate::markdown::table;

/// Training magnifies rounding: between instruction sets, the results differed by 2e-11.
const TRAINED: f64 = 1e-6;

pub(super) const HEADER: &str = "Rows | Set aside | Verdict | Exponents | Breaks";

pub(super) fn summary(analysis: &Analysis) -> String {
    let phases = analysis.phases.iter().map(|phase| {
        let [low, high] = phase.exponent.interval();
        format!("{:.2} ({low:.2} to {high:.2})", phase.exponent.value)
    });
    let breaks = analysis.breaks.iter().map(|at| {
        let [low, high] = at.interval.unwrap_or_default().map(|end| readable(end, 3));
        format!("{} ({low} to {high})", readable(at.x, 3))
    });
    let [phases, breaks] =
        [phases.collect::<Vec<_>>(), breaks.collect()].map(|list| list.join(", "));
    let (rows, set_aside) = (analysis.rows, analysis.rows_set_aside());
    format!("{rows} | {set_aside} | {} | {phases} | {breaks}", analysis.verdict.name())
}

/// The counts and the verdict exactly, and the estimates to rounding.
fn record(name: &str, analysis: &Analysis, values: &mut Values) {
    values.exact(&format!("{name}: rows"), analysis.rows);
    values.exact(&format!("{name}: set aside"), analysis.rows_set_aside());
    values.exact(&format!("{name}: verdict"), analysis.verdict.name());
    values.untuned(&format!("{name}: p"), analysis.tests.against_line.unwrap_or(1.0));
    for (phase, number) in analysis.phases.iter().zip(1..) {
        values.untuned(&format!("{name}: exponent {number}"), phase.exponent.value);
        values.untuned(&format!("{name}: error of exponent {number}"), phase.exponent.error);
    }
    for (at, number) in analysis.breaks.iter().zip(1..) {
        let [low, high] = at.interval.unwrap_or_default();
        for (what, size) in [("place", at.x), ("lower bound", low), ("upper bound", high)] {
            values.untuned(&format!("{name}: {what} of break {number}"), size);
        }
    }
}

pub(super) const EXPERIMENTS: &[Experiment] = &[
    Experiment { name: "allometry", run: Run::Shipped(report), tolerance: 0.01 },
    Experiment {
        name: "allometry-paper",
        run: Run::External(fiddler_crabs::report),
        tolerance: 0.01,
    },
    Experiment { name: "allometry-studies", run: Run::External(studies::report), tolerance: 0.01 },
    Experiment {
        name: "allometry-simulation",
        run: Run::Shipped(break_simulation::report),
        tolerance: 0.05,
    },
];

pub(super) fn report(effort: Effort, values: &mut Values) -> Result<String> {
    Ok(format!(
        "# Allometry on real and simulated sets\n\n## Real data\n\n\
         The default analysis, with 95% intervals.\n\n{}\n\
         ## Simulated sets like those of Echavarría-Heras and others (2020)\n\n\
         Their eelgrass and tree data are public, in their supplement, but we could not obtain them; their \
         pollock data are on request. So their tables of those are not reproduced here. These sets have the \
         same sizes and kinds of noise, and a known truth.\n\n{}\n\
         ## Against R\n\n\
         Log brain mass on log body mass of the mammals, beside R 4.2 with nortest 1.0-4 and lmtest 0.9-40. \
         The experiment fails if any differs by 1e-6.\n\n{}",
        real(values)?,
        simulated(effort, values)?,
        against_r(values)?
    ))
}

fn real(values: &mut Values) -> Result<String> {
    let sets = [
        ("Mammals: brain on body", "mammals_brain_body.csv", "body_kg", "brain_g", None),
        ("Abalone: weight on length", "abalone.csv", "length", "whole_weight", None),
        ("Abalone: shell on whole weight", "abalone.csv", "whole_weight", "shell_weight", None),
        ("Rock crabs: rear width on length", "leptograpsus_crabs.csv", "CL", "RW", Some("sex")),
    ];
    let mut rows = Vec::new();
    let mut notes = Vec::new();
    for (name, file, x, y, group) in sets {
        let mut settings = AllometrySettings::default();
        settings.group.extend(group.map(String::from));
        let study =
            AllometryFit::new(&fixture(file)?, x, y, &settings, Progress::NONE)?.named.study;
        for (level, analysis) in study.parts() {
            let name =
                format!("{name}{}", level.map(|level| format!(", {level}")).unwrap_or_default());
            record(&name, analysis, values);
            rows.push(format!("{name} | {}", summary(analysis)));
        }
        if let Some(p) = study.shared_exponent_p() {
            values.untuned(&format!("{name}: ln p of one exponent"), p.ln());
            notes.push(format!(
                "\nThe test that the crabs' sexes share an exponent gives p = {}.\n",
                readable(p, 1)
            ));
        }
    }
    Ok(table(&format!("Data | {HEADER}"), &rows) + &notes.concat())
}

fn simulated(effort: Effort, values: &mut Values) -> Result<String> {
    let mut rows = Vec::new();
    for set in effort.pick(&LIKENESSES[..], &LIKENESSES[..2]) {
        let data = fixture(&format!("synthetic/{}.csv", set.file))?;
        let (x, y) = (column(&data, "x1")?, column(&data, "y")?);
        let default = Allometry::new().fit(x.view(), y.view())?;
        let recipe = Allometry::new().method(Method::Pla).fit(x.view(), y.view())?;
        record(set.name, &default, values);
        for (at, number) in recipe.breaks.iter().zip(1..) {
            values.tuned(&format!("{}: crossing {number} of pla", set.name), at.x, TRAINED);
        }
        let crossings: Vec<_> = recipe.breaks.iter().map(|at| readable(at.x, 2)).collect();
        rows.push(format!(
            "{} | {} | {} | {}",
            set.name,
            set.truth,
            summary(&default),
            crossings.join(", ")
        ));
    }
    Ok(table(&format!("Data | True exponents | {HEADER} | Breaks of `pla`"), &rows))
}

fn against_r(snapshot: &mut Values) -> Result<String> {
    let data = fixture("mammals_brain_body.csv")?;
    let (x, y) = (column(&data, "body_kg")?, column(&data, "brain_g")?);
    let fit = |method| Allometry::new().method(method).fit(x.view(), y.view());
    let (tama, huxley) = (fit(Method::Tama)?, fit(Method::Huxley)?.phases[0].exponent);
    let [low, high] = tama.law.prediction_intervals(ndarray::aview1(&[50.0]), 0.9)?[0];
    let (line, tests) = (tama.line, tama.diagnostics);
    let [anderson, lilliefors, pagan] =
        [tests.anderson_darling, tests.lilliefors, tests.breusch_pagan]
            .map(|test| test.context("not tested"));
    let (anderson, lilliefors, pagan) = (anderson?, lilliefors?, pagan?);
    let values = [
        ("Slope", 0.751_685_936, line.slope.value),
        ("The slope's standard error", 0.028_463_559_8, line.slope.error),
        ("Intercept", 2.134_788_677, line.intercept.value),
        ("The intercept's standard error", 0.096_043_388, line.intercept.error),
        ("The slope's error by leaving out each size", 0.023_251_938, line.exponent.error),
        ("Standardised major axis slope", 0.783_353_178, line.major_axis.context("none")?.value),
        ("AIC, less 2 for the variance", 132.672_927_3, tama.metrics.aic.unwrap_or_default()),
        ("Smearing factor", 1.291_455_376, tama.corrections.context("none")?.smearing),
        ("90% prediction interval at 50 kg: from", 49.391_099_66, low),
        ("to", 518.547_931_1, high),
        ("Exponent by `nls`", 0.696_454_2, huxley.value),
        ("Its standard error by `nls`", 0.039_423_96, huxley.error),
        ("Anderson-Darling A", 0.393_491_2, anderson.statistic),
        ("Anderson-Darling p", 0.365_485, anderson.p),
        ("Lilliefors D", 0.106_566, lilliefors.statistic),
        ("Lilliefors p", 0.077_262_2, lilliefors.p),
        ("Breusch-Pagan", 0.278_487_2, pagan.statistic),
        ("Breusch-Pagan p", 0.597_694, pagan.p),
    ];
    let row = |&(name, r, ours): &(&str, f64, f64)| {
        ensure!((r - ours).abs() < 1e-6, "{name} is {ours}, and R's is {r}");
        snapshot.exact(&format!("R: {name}"), r);
        snapshot.tuned(name, ours, if name.contains("nls") { TRAINED } else { 1e-9 });
        Ok(format!("{name} | {r:.6} | {ours:.6}"))
    };
    Ok(table("Quantity | R | Ours", &values.iter().map(row).collect::<Result<Vec<_>>>()?))
}
