//! The XY plots of a causal analysis, and its terms.

use gloaming::models::causal::Solution;
use gloaming::ndarray::Array1;
use gloaming::{Calibration, CaseKind, Causal, Condition};

use crate::document::{Body, Section};
use crate::plot::{Dot, MAX_POINTS, Mark, Plot, color, drawn_rows, extent, sampling_note};

/// The most columns whose terms are drawn.
const MAX_DRAWN: usize = 12;
/// The most necessary conditions that are drawn.
const MAX_NECESSARY: usize = 4;

pub(super) fn sufficiency(causal: &Causal, solutions: &[(&str, &Solution)]) -> Option<Section> {
    let plot = |&(heading, solution): &(&str, &Solution)| {
        let x: Array1<_> =
            causal.x.rows().into_iter().map(|case| solution.membership(case)).collect();
        let telling = CaseKind::ALL.map(|kind| (kind, kind.telling(x.view(), causal.y.view())));
        xy_plot(causal, heading.to_lowercase(), &x, &telling)
    };
    let help = format!(
        "A solution is sufficient where its cases lie on or above the diagonal. Named are the cases that \
         contradict it most (in the solution, and not in the outcome), the most typical, and those that it \
         leaves most unexplained.{}",
        sampling_note(causal.y.len())
    );
    let plots: Vec<_> = solutions.iter().map(plot).collect();
    (!plots.is_empty()).then(|| Section::new("Cases", help, Body::Plots(plots)))
}

pub(super) fn necessity(causal: &Causal) -> Option<Section> {
    let necessary =
        causal.necessity.iter().flatten().filter(|one| one.is_necessary() && !one.is_trivial());
    let plots = necessary.take(MAX_NECESSARY).map(|necessity| {
        let memberships = causal.x.column(necessity.condition);
        let x = if necessity.present { memberships.to_owned() } else { 1.0 - &memberships };
        // Here it is the outcome that should lie within the condition.
        let kinds = [CaseKind::Contradicting, CaseKind::Typical];
        let telling = kinds.map(|kind| (kind, kind.telling(causal.y.view(), x.view())));
        xy_plot(
            causal,
            causal.conditions[necessity.condition].phrase(necessity.present),
            &x,
            &telling,
        )
    });
    let plots: Vec<_> = plots.collect();
    let help = format!(
        "A condition is necessary where its cases lie on or below the diagonal.{}",
        sampling_note(causal.y.len())
    );
    (!plots.is_empty()).then(|| Section::new("Necessary conditions", help, Body::Plots(plots)))
}

fn xy_plot(
    causal: &Causal,
    label: String,
    x: &Array1<f64>,
    telling: &[(CaseKind, Vec<usize>)],
) -> Plot {
    let point = |case: usize| [x[case], causal.y[case]];
    let look = |kind| match kind {
        CaseKind::Contradicting => ("contradicting".to_owned(), color(3)),
        CaseKind::Typical => ("typical".to_owned(), color(2)),
        _ => ("unexplained".to_owned(), color(1)),
    };
    let cases = || telling.iter().flat_map(|(kind, cases)| cases.iter().map(|&case| (*kind, case)));
    let dots =
        cases().map(|(kind, case)| Dot { at: point(case), color: look(kind).1, opacity: 1.0 });
    let legend = telling.iter().filter(|(_, cases)| !cases.is_empty()).map(|&(kind, _)| look(kind));
    Plot::new(label, causal.outcome.phrase(true)).legend(legend.collect()).with([
        Mark::Guide([[0.0; 2], [1.0; 2]]),
        Mark::cloud(drawn_rows(x.len(), MAX_POINTS).map(point).collect(), color(0)),
        Mark::Dots(dots.collect()),
        Mark::Names(cases().map(|(_, case)| (point(case), causal.case_name(case))).collect()),
    ])
}

pub(super) fn terms(causal: &Causal) -> Option<Section> {
    let plot = |sets: &[Condition]| {
        let [low, high] = match &sets[0].calibration {
            Calibration::Anchors(anchors) => extent(anchors.values()),
            Calibration::Term { terms, .. } => extent(terms.centers().iter().copied()),
            Calibration::Given | Calibration::Level { .. } => return None,
        };
        let range = [low - 0.4 * (high - low), high + 0.4 * (high - low)];
        let curve = |(index, set): (usize, &Condition)| {
            Mark::graph(range, color(index), |x| set.membership(x))
        };
        let label = if let [only] = sets { only.phrase(true) } else { "membership".into() };
        Some(Plot::new(&sets[0].column, label).small().with(sets.iter().enumerate().map(curve)))
    };
    let columns = causal.conditions.chunk_by(|a, b| a.column == b.column);
    let plots = columns.filter_map(plot).take(MAX_DRAWN - 1);
    let plots: Vec<_> = plots.chain(plot(std::slice::from_ref(&causal.outcome))).collect();
    let help = "How each column's values became memberships.";
    (!plots.is_empty()).then(|| Section::new("Terms", help, Body::Plots(plots)))
}
