//! The finding in a sentence, and a methods paragraph to start a manuscript from.

use gloaming::NamedAllometry;
use gloaming::allometry::{Analysis, Consequents, Correction, Curve, Method, Verdict};
use gloaming::inference::readable;

use super::{p_is, with_interval};
use crate::document::counted;

pub(super) fn finding(model: &NamedAllometry) -> String {
    match model.shared_exponent() {
        Some(test) if test.p <= 0.05 => {
            format!("The {} groups differ in exponent ({}).", model.groups.len(), p_is(test.p))
        }
        Some(test) => format!(
            "No difference in exponent was detected among the {} groups ({}). Their common exponent is {}.",
            model.groups.len(),
            p_is(test.p),
            readable(test.common, 3)
        ),
        None => verdict(model.parts()[0].1),
    }
}

fn verdict(analysis: &Analysis) -> String {
    let list = |items: Vec<String>| items.join(", then ");
    let exponents =
        list(analysis.phases.iter().map(|phase| with_interval(phase.exponent)).collect());
    let breaks = list(analysis.breaks.iter().map(|at| readable(at.x, 4)).collect());
    let p = |p: Option<f64>| p.map_or("the fit is exact".into(), p_is);
    let (line, curve) = (p(analysis.tests.against_line), p(analysis.tests.against_curve));
    match analysis.verdict {
        Verdict::Line => {
            format!("Verdict: line. No break was detected ({line}). The exponent is {exponents}.")
        }
        Verdict::Bend => format!(
            "Verdict: bend. The exponent changes with size ({line}), but a smooth curve fits as well as a \
             break ({curve}), so the break at {breaks} only describes the bend. The exponent is {exponents}."
        ),
        Verdict::Threshold => format!(
            "Verdict: threshold. Growth changes phase at {breaks} ({line}), more abruptly than a smooth \
             curve can follow ({curve}). The exponent is {exponents}."
        ),
        Verdict::Untested if analysis.breaks.is_empty() => {
            format!("Verdict: untested. No test for a break was made. The exponent is {exponents}.")
        }
        Verdict::Untested => {
            format!("Verdict: untested. The rules cross at {breaks}, but no test supports a break.")
        }
    }
}

pub(super) fn methods(model: &NamedAllometry) -> String {
    let (x, y, whole) = (&model.x, &model.y, &model.whole);
    let each = model.group.as_ref().map(|group| format!(", separately for each level of {group}"));
    let mut sentences = vec![
        format!(
            "We analysed {y} against {x} in {} of {}{}, with gloaming {}.",
            counted(whole.rows, "observation"),
            counted(whole.distinct_sizes, "distinct size"),
            each.unwrap_or_default(),
            env!("CARGO_PKG_VERSION")
        ),
        method(whole.method),
    ];
    if let [(_, only)] = model.parts()[..] {
        sentences.extend(details(only));
    } else {
        sentences.push("The groups' single power laws were compared by Welch's test, with standard errors from leaving out each size in turn.".into());
    }
    sentences.push(finding(model).replace("Verdict: ", "The verdict was: "));
    sentences.push(
        "Intervals are 95% intervals. The analysis assumes that sizes are measured accurately, and that \
         observations are independent, beyond any error shared by those of one size."
            .into(),
    );
    if whole.method != Method::Auto {
        sentences.push("The phases' intervals further assume that no error is shared.".into());
    }
    sentences.join(" ")
}

fn method(method: Method) -> String {
    let recipe = |what: &str, radius: f64, consequents| {
        let how = match consequents {
            Consequents::Recursive => "recursive least squares",
            Consequents::Likelihood => "maximum likelihood with constant variance",
            Consequents::Heteroscedastic => {
                "maximum likelihood with a variance that changes with size"
            }
        };
        format!(
            "A Takagi-Sugeno-Kang model {what} was started by subtractive clustering at radius {radius} and \
             trained for 100 epochs of hybrid learning, with its lines estimated by {how}. Its breaks are \
             where its rules cross, and were not tested."
        )
    };
    match method {
        Method::Auto => "Log-log regression lines joined by sharp or logistic transitions were fitted by least \
             squares. Breaks were tested by the largest studentised score among 50 candidate positions, \
             against a straight line and then a quadratic (at 5%), and against the phases already found (at \
             1%). P-values and the intervals of breaks and phases come from 499 wild bootstrap replicates, in \
             which observations of one size share a sign; a single exponent's interval comes from leaving \
             out each size in turn."
            .into(),
        Method::Tama => "One power law was fitted by least squares on the logarithms.".into(),
        Method::Huxley => "One power law was fitted by nonlinear least squares on the raw scale.".into(),
        Method::Pla { radius, consequents } => recipe("of the logarithms (TSK-PLA)", radius, consequents),
        Method::Mpca { radius, consequents } => {
            recipe("of the raw values with composite log-normal terms (TSK-MPCA)", radius, consequents)
        }
    }
}

fn details(analysis: &Analysis) -> Vec<String> {
    let (law, mut sentences) = (&analysis.law, Vec::new());
    let correction = match analysis.correction {
        Correction::Smearing => "the smearing factor",
        Correction::Lognormal => "the log-normal factor",
        Correction::SecondOrder => "the second-order factor",
        Correction::Series => "the moment-series factor",
        Correction::None => "no correction, a factor of",
    };
    if law.curve().is_logarithmic() {
        sentences.push(format!(
            "Predictions were back-transformed with {correction} {:.4}.",
            law.correction()
        ));
    }
    if law.spread().varies() {
        let [first, last] = law.spread().ends.map(|u| readable(law.spread().at(u), 3));
        sentences.push(format!("The residual deviation runs from {first} at the smallest size to {last} at the largest."));
    }
    if let (Some(limit), Curve::Pla { .. }) = (analysis.asymptote, law.curve()) {
        let (coefficient, exponent) =
            (readable(limit.log_coefficient.exp(), 4), readable(limit.exponent, 4));
        sentences.push(format!(
            "As size grows without limit, the model tends to {coefficient}·x^{exponent}."
        ));
    }
    sentences
}
