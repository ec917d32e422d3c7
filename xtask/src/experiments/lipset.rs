//! Lipset's democracies, beside the analysis that R gives.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gloaming::{Causal, CausalSettings, Columns, Expectation, Progress, Table};

use crate::data::read;
use crate::markdown::table;

/// By R's package QCA 3.23: each combination with its cases, consistency and PRI.
const R: [(&str, usize, f64, f64); 9] = [
    ("00000", 3, 0.216, 0.000),
    ("00001", 2, 0.278, 0.000),
    ("00100", 2, 0.521, 0.113),
    ("00101", 1, 0.529, 0.228),
    ("10101", 2, 0.804, 0.719),
    ("10110", 1, 0.378, 0.040),
    ("10111", 2, 0.709, 0.634),
    ("11110", 1, 0.445, 0.050),
    ("11111", 4, 0.904, 0.886),
];
const R_COVERAGE_OF_LAST: f64 = 0.454;
/// Each condition, with the consistency, coverage and relevance of its necessity.
const R_NECESSITY: [(&str, [f64; 3]); 5] = [
    ("DEV", [0.831, 0.775, 0.811]),
    ("URB", [0.539, 0.771, 0.899]),
    ("LIT", [0.991, 0.643, 0.509]),
    ("IND", [0.669, 0.684, 0.786]),
    ("STB", [0.920, 0.707, 0.680]),
];
/// What is expected of every condition, the paths, and the solution's consistency, PRI and coverage.
const R_INTERMEDIATE: [(Expectation, [&str; 2], [f64; 3]); 2] = [
    (
        Expectation::Present,
        ["DEV and LIT and not IND and STB", "DEV and URB and LIT and STB"],
        [0.866, 0.839, 0.660],
    ),
    (Expectation::Absent, ["not DEV and not URB and not IND", "not STB"], [0.881, 0.852, 0.825]),
];

fn agrees(ours: f64, theirs: f64) -> bool {
    (ours - theirs).abs() <= 5e-4
}

/// Survival if every condition is expected present, and otherwise breakdcombination.
fn analyse(data: &Table, expected: Expectation) -> Result<Causal> {
    let mut settings = CausalSettings::default();
    settings.memberships = true;
    settings.negate = expected == Expectation::Absent;
    settings.expect = R_NECESSITY.map(|(name, _)| (name.into(), expected)).into();
    Ok(Causal::new(data, "SURV", &Columns::default(), &settings, Progress::NONE)?)
}

/// Our three measures and R's, as cells, once they are known to agree.
fn beside(what: &str, ours: [Option<f64>; 3], theirs: [f64; 3]) -> Result<String> {
    let ours = ours.map(|measure| measure.unwrap_or(f64::NAN));
    ensure!(
        ours.iter().zip(theirs).all(|(&a, b)| agrees(a, b)),
        "{what} has {ours:?}, and R {theirs:?}"
    );
    Ok([ours, theirs].map(|all| all.map(|measure| format!("{measure:.3}")).join(", ")).join(" | "))
}

fn necessity(causal: &Causal) -> Result<String> {
    let present = causal.necessity.iter().flatten().filter(|necessity| necessity.present);
    let mut rows = Vec::new();
    for (ours, (name, theirs)) in present.zip(R_NECESSITY) {
        let ours = [Some(ours.consistency), ours.coverage, ours.relevance];
        rows.push(format!("{name} | {}", beside(name, ours, theirs)?));
    }
    Ok(table("Condition | Consistency, coverage, relevance | R", &rows))
}

fn intermediate(data: &Table) -> Result<String> {
    let mut rows = Vec::new();
    for (expected, paths, theirs) in R_INTERMEDIATE {
        let causal = analyse(data, expected)?;
        let solution = &causal.intermediate.as_ref().context("no solution")?.shortest[0];
        let mut ours: Vec<_> = solution
            .paths
            .iter()
            .map(|path| causal.phrases(&path.literals).join(" and "))
            .collect();
        ours.sort();
        ensure!(ours == paths, "we have {ours:?}, and R {paths:?}");
        let outcome = causal.outcome.phrase(true);
        let support = solution.support;
        let measures = beside(
            &outcome,
            [Some(support.consistency), support.pri, Some(support.coverage)],
            theirs,
        )?;
        rows.push(format!("{outcome} | ({}) | {measures}", ours.join(") or (")));
    }
    Ok(table("Outcome | Paths, ours and R's | Consistency, PRI, coverage | R", &rows))
}

pub(super) fn report(folder: &Path) -> Result<String> {
    let data = read(&folder.join("lipset_fuzzy.csv"))?;
    let causal = analyse(&data, Expectation::Present)?;
    let ours = causal.truth_table.as_ref().context("no truth table")?;
    ensure!(ours.len() == R.len(), "R has {} combinations, and we have {}", R.len(), ours.len());

    let mut rows = Vec::new();
    for ((combination, row), (digits, cases, consistency, pri)) in
        causal.combinations.iter().zip(ours).zip(R)
    {
        let (support, our_pri) = (row.support, row.support.pri.context("no PRI")?);
        let is_same = (combination.to_string().as_str(), combination.cases()) == (digits, cases);
        ensure!(
            is_same && agrees(support.consistency, consistency) && agrees(our_pri, pri),
            "{combination} differs from R's {digits}"
        );
        rows.push(format!(
            "{combination} | {} | {:.3} | {our_pri:.3} | {:.3} | {cases} | {consistency:.3} | {pri:.3}",
            combination.cases(),
            support.consistency,
            support.coverage
        ));
    }
    ensure!(agrees(ours[8].support.coverage, R_COVERAGE_OF_LAST), "the coverage differs from R's");

    let mut solutions = Vec::new();
    for (kind, found) in [("Complex", &causal.complex), ("Parsimonious", &causal.parsimonious)] {
        for solution in &found.as_ref().context("no solution")?.shortest {
            let paths =
                solution.paths.iter().map(|path| causal.phrases(&path.literals).join(" and "));
            let (paths, support) = (paths.collect::<Vec<_>>().join(") or ("), solution.support);
            solutions.push(format!(
                "{kind} | ({paths}) | {:.3} | {:.3}",
                support.consistency, support.coverage
            ));
        }
    }
    Ok(format!(
        "# Lipset's democracies\n\n\
         Which of 18 European democracies survived between the wars (SURV), from the memberships of \
         Rihoux and Ragin (2009). The digits are DEV, URB, LIT, IND and STB. The run fails unless the \
         table agrees to three decimals with that of R's package QCA 3.23, as does R's coverage of \
         11111, {R_COVERAGE_OF_LAST}.\n\n{}\nAt a consistency of 0.8:\n\n{}\n\
         ## Necessity\n\n{}\n## Intermediate solutions\n\n\
         Every condition is expected present for survival, and absent for breakdown. The run fails unless \
         these and the necessity agree with R's too.\n\n{}",
        table(
            "Combination | Cases | Consistency | PRI | Coverage | R: cases | R: consistency | R: PRI",
            &rows
        ),
        table("Solution | Paths | Consistency | Coverage", &solutions),
        necessity(&causal)?,
        intermediate(&data)?
    ))
}
