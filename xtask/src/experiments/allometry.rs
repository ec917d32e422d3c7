//! The default analysis on real and simulated sets, and its statistics against R's.

use anyhow::{Context, Result, ensure};
use gloaming::allometry::{Allometry, Analysis, Consequents, Method};
use gloaming::inference::readable;
use gloaming::{AllometryFit, AllometrySettings, Progress};

use super::{Effort, Experiment, Run, break_simulation, fiddler_crabs};
use crate::data::{column, fixture};
use crate::growth::LIKE_THE_PAPER;
use crate::markdown::table;

pub(super) const HEADER: &str = "Rows | Verdict | Exponents | Breaks";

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
    format!(
        "{} | {} | {phases} | {breaks}",
        analysis.rows,
        format!("{:?}", analysis.verdict).to_lowercase()
    )
}

pub(super) const EXPERIMENTS: &[Experiment] = &[
    Experiment { name: "allometry", run: Run::Shipped(report), tolerance: 0.01 },
    Experiment {
        name: "allometry-paper",
        run: Run::External(fiddler_crabs::report),
        tolerance: 0.01,
    },
    Experiment {
        name: "allometry-simulation",
        run: Run::Shipped(break_simulation::report),
        tolerance: 0.05,
    },
];

pub(super) fn report(effort: Effort, _values: &mut crate::Values) -> Result<String> {
    Ok(format!(
        "# Allometry on real and simulated sets\n\n## Real data\n\n\
         The default analysis, with 95% intervals.\n\n{}\n\
         ## Simulated sets like the paper's\n\n\
         The paper's eelgrass, tree and pollock samples are not public, so its tables of them cannot be \
         reproduced. These sets have their sizes and kinds of noise, and a known truth.\n\n{}\n\
         ## Against R\n\n\
         Log brain mass on log body mass of the mammals, beside R 4.2 with nortest 1.0-4 and lmtest 0.9-40. \
         The experiment fails if any differs by 1e-6.\n\n{}",
        real()?,
        simulated(effort)?,
        against_r()?
    ))
}

fn real() -> Result<String> {
    let sets = [
        ("Mammals: brain on body", "mammals_brain_body.csv", "body_kg", "brain_g", None),
        ("Abalone: weight on length", "abalone.csv", "length", "whole_weight", None),
        ("Abalone: shell on whole weight", "abalone.csv", "whole_weight", "shell_weight", None),
        ("Rock crabs: rear width on length", "leptograpsus_crabs.csv", "CL", "RW", Some("sex")),
    ];
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for (name, file, x, y, group) in sets {
        let settings =
            AllometrySettings { group: group.map(String::from), ..AllometrySettings::default() };
        let model = AllometryFit::new(&fixture(file)?, x, y, &settings, Progress::NONE)?.named;
        for (level, analysis) in model.parts() {
            rows.push(format!(
                "{name}{} | {}",
                level.map(|level| format!(", {level}")).unwrap_or_default(),
                summary(analysis)
            ));
        }
        let note = |p| {
            format!(
                "\nThe test that the crabs' sexes share an exponent gives p = {}.\n",
                readable(p, 1)
            )
        };
        notes.extend(model.shared_exponent().map(|test| note(test.p)));
    }
    Ok(table(&format!("Data | {HEADER}"), &rows) + &notes.concat())
}

fn simulated(effort: Effort) -> Result<String> {
    let mut rows = Vec::new();
    for set in effort.pick(&LIKE_THE_PAPER[..], &LIKE_THE_PAPER[..2]) {
        let data = fixture(&format!("synthetic/{}.csv", set.file))?;
        let (x, y) = (column(&data, "x1")?, column(&data, "y")?);
        let default = Allometry::new().fit(x.view(), y.view())?;
        let method =
            Method::Pla { radius: Method::DEFAULT_RADIUS, consequents: Consequents::Recursive };
        let recipe = Allometry::new().method(method).fit(x.view(), y.view())?;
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

fn against_r() -> Result<String> {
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
        ("Its standard error", 0.028_463_559_8, line.slope.error),
        ("Intercept", 2.134_788_677, line.intercept.value),
        ("Its standard error", 0.096_043_388, line.intercept.error),
        ("The slope's error by leaving out each size", 0.023_251_938, line.exponent.error),
        ("Standardised major axis slope", 0.783_353_178, line.major_axis.value),
        ("AIC, less 2 for the variance", 132.672_927_3, tama.metrics.aic.unwrap_or_default()),
        ("Smearing factor", 1.291_455_376, tama.corrections.context("none")?.smearing),
        ("90% prediction interval at 50 kg: from", 49.391_099_66, low),
        ("to", 518.547_931_1, high),
        ("Exponent by `nls`", 0.696_454_2, huxley.value),
        ("Its standard error", 0.039_423_96, huxley.error),
        ("Anderson-Darling A", 0.393_491_2, anderson.statistic),
        ("Its p", 0.365_485, anderson.p),
        ("Lilliefors D", 0.106_566, lilliefors.statistic),
        ("Its p", 0.077_262_2, lilliefors.p),
        ("Breusch-Pagan", 0.278_487_2, pagan.statistic),
        ("Its p", 0.597_694, pagan.p),
    ];
    let row = |&(name, r, ours): &(&str, f64, f64)| {
        ensure!((r - ours).abs() < 1e-6, "{name} is {ours}, and R's is {r}");
        Ok(format!("{name} | {r:.6} | {ours:.6}"))
    };
    Ok(table("Quantity | R | Ours", &values.iter().map(row).collect::<Result<Vec<_>>>()?))
}
