//! What a study found, in a few sentences.

use gloaming::NamedAllometry;
use gloaming::allometry::{Analysis, Comparison, Explanation, Maturity, SetAside, Study, Verdict};
use gloaming::inference::readable;

use super::{LEVEL, names, p_is, place_of_outlier, size, span, with_interval};
use crate::document::{counted, percent};

/// How many rows or groups a sentence names.
const LISTED: usize = 5;

pub(super) fn paragraph(model: &NamedAllometry) -> String {
    let study = &model.study;
    let mut sentences = Vec::new();
    if let Some(maturity) = study.maturity {
        sentences.push(morphs(model, maturity));
    } else if let Some(p) = study.shared_exponent_p() {
        sentences.extend(groups(model, p));
    } else if let Some((_, analysis)) = study.parts().next() {
        sentences.push(verdict(model, analysis));
        sentences.extend(covariates(model, analysis));
    }
    sentences.extend(study.whole.set_aside.as_ref().map(|rows| set_aside(model, rows)));
    sentences.extend(study.shared_residuals.as_ref().map(|shared| {
        format!(
            "Rows with the same {} share {} of their residual variance, so they are not independent, and \
             intervals that take them as such may be too narrow.",
            shared.name,
            percent(shared.correlation)
        )
    }));
    sentences.join(" ")
}

fn listed(mut items: Vec<String>) -> String {
    if items.len() > LISTED {
        items.truncate(LISTED);
        items.push("…".into());
    }
    items.join(", ")
}

fn verdict(model: &NamedAllometry, analysis: &Analysis) -> String {
    let list = |items: Vec<String>| items.join(", then ");
    let exponents =
        list(analysis.phases.iter().map(|phase| with_interval(phase.exponent)).collect());
    let breaks = list(analysis.breaks.iter().map(|at| size(analysis, at.x)).collect());
    let tests = &analysis.tests;
    let line = tests.against_line.map_or("the fit is exact".into(), p_is);
    let curve = tests.against_curve.map_or("it fits exactly".into(), p_is);
    let claim = match (analysis.verdict, tests.explained_by.zip(tests.as_recorded)) {
        (Verdict::Line, None) => format!("No break was detected ({line})."),
        (Verdict::Line, Some((explanation, p))) => format!(
            "The rows as recorded seem to have a break ({}), but {} ({line}).",
            p_is(p),
            explained(&model.study, explanation)
        ),
        (Verdict::Bend, _) => format!(
            "The exponent changes with size ({line}), but a smooth curve fits as well as a break ({curve}), so \
             the break at {breaks} only describes the bend."
        ),
        (Verdict::Threshold, _) => format!(
            "Growth changes phase at {breaks} ({line}), more abruptly than a smooth curve can follow ({curve})."
        ),
        _ if !analysis.breaks.is_empty() => {
            return format!(
                "Verdict: untested. The rules cross at {breaks}, but no test supports a break."
            );
        }
        (_, Some(_)) => format!(
            "The rows seem to bend ({line}), but the rounding of the trait could explain it."
        ),
        _ if tests.against_line.is_some() => {
            format!("One power law was fitted, though the rows seem to bend ({line}).")
        }
        _ => "No test for a break was made.".into(),
    };
    format!("Verdict: {}. {claim} The exponent is {exponents}.", analysis.verdict.name())
}

fn explained(study: &Study, explanation: Explanation) -> String {
    match explanation {
        Explanation::SizeError => "error in measuring size would explain it".into(),
        Explanation::RoundedSize => "the rounding of sizes would explain it".into(),
        Explanation::RoundedTrait => "the rounding of the trait would explain it".into(),
        Explanation::Outliers => "gross errors explain it".into(),
        Explanation::SharedResiduals => format!(
            "the errors that rows of one {} share would explain it",
            study.shared_residuals.as_ref().map_or("label", |shared| &shared.name)
        ),
        Explanation::ManyGroups => "with several groups tested, that may be chance".into(),
        _ => "the way that they were measured would explain it".into(),
    }
}

fn covariates(model: &NamedAllometry, analysis: &Analysis) -> Vec<String> {
    let exponents = model.covariates.iter().zip(analysis.law.covariate_exponents());
    exponents
        .map(|(name, exponent)| format!("That of {name} is {}.", with_interval(exponent)))
        .collect()
}

fn groups(model: &NamedAllometry, p: f64) -> Vec<String> {
    let study = &model.study;
    let count = study.groups.len();
    let mut sentences = Vec::new();
    if p <= LEVEL {
        sentences.push(format!("The {count} groups differ in exponent ({}).", p_is(p)));
    } else {
        sentences.push(format!(
            "No difference in exponent was detected among the {count} groups ({}).",
            p_is(p)
        ));
        if let Some(comparison) = &study.least_squares {
            sentences
                .push(format!("Their common exponent is {}.", with_interval(comparison.common)));
            sentences.push(elevations(model, comparison));
        }
    }
    let names_of = |holds: fn(&Analysis) -> bool| {
        let groups = study.groups.iter().filter(|group| holds(&group.analysis));
        Some(listed(groups.map(gloaming::allometry::Group::name).collect()))
            .filter(|names| !names.is_empty())
    };
    if let Some(names) =
        names_of(|analysis| matches!(analysis.verdict, Verdict::Bend | Verdict::Threshold))
    {
        sentences.push(format!(
            "Single power laws are only a summary, since the exponent changes with size in these groups: {names}."
        ));
    }
    for group in study.groups.iter().filter(|_| count <= LISTED) {
        if let Some(explanation) = group.analysis.tests.explained_by {
            sentences.push(format!(
                "Group {} seems to have a break, but {}.",
                group.name(),
                explained(study, explanation)
            ));
        }
    }
    sentences
}

fn elevations(model: &NamedAllometry, comparison: &Comparison) -> String {
    let p = p_is(comparison.elevations.p);
    if comparison.elevations.p > LEVEL {
        return format!("Nor was a difference in elevation detected ({p}).");
    }
    let clearest = comparison.pairs.iter().min_by(|a, b| a.elevation.p.total_cmp(&b.elevation.p));
    let example = clearest.filter(|pair| pair.elevation.p <= LEVEL).and_then(|pair| {
        let [first, second] = pair.groups.map(|index| model.study.groups.get(index));
        Some(format!(
            ": at one size, {} in group {} is {} times that in group {} ({})",
            names(model)[1],
            second?.name(),
            readable(pair.elevation.value.exp(), 4),
            first?.name(),
            span(pair.elevation.interval.map(f64::exp)),
        ))
    });
    format!("They differ in elevation ({p}){}.", example.unwrap_or_default())
}

fn morphs(model: &NamedAllometry, maturity: Maturity) -> String {
    let morphs = model.study.groups.iter().map(|morph| {
        let (rows, exponent) =
            (counted(morph.analysis.rows, "row"), with_interval(morph.analysis.line.exponent));
        format!(" The {} morph has {rows} and the exponent {exponent}.", morph.name())
    });
    let doubt = if maturity.evidence > 0.0 {
        ""
    } else {
        "The data do not show two morphs: one power law fits as well, so this division is arbitrary. "
    };
    format!(
        "{doubt}Half are of the larger morph at {} {} ({}).{}",
        names(model)[0],
        readable(maturity.size, 5),
        span(maturity.interval),
        morphs.collect::<String>()
    )
}

fn set_aside(model: &NamedAllometry, rows: &SetAside) -> String {
    let mut kinds = Vec::new();
    if !rows.outliers.is_empty() {
        let mut outliers: Vec<_> = rows.outliers.iter().map(|outlier| outlier.row).collect();
        outliers.sort_unstable();
        let places = listed(outliers.iter().map(|&row| place_of_outlier(model, row)).collect());
        kinds.push(format!("{} ({places})", counted(outliers.len(), "gross error")));
    }
    kinds.extend(rows.coarse.map(|coarse| {
        format!(
            "{} of size {}, where the trait is too small for its step of {}",
            counted(coarse.rows, "row"),
            if coarse.sizes[0] == coarse.sizes[1] {
                readable(coarse.sizes[0], 4)
            } else {
                span(coarse.sizes)
            },
            readable(coarse.step, 3)
        )
    }));
    let study = &model.study;
    let without = if study.groups.is_empty() && study.whole.breaks.is_empty() {
        String::new()
    } else {
        format!(" in place of {}", with_interval(study.whole.line.exponent))
    };
    format!(
        "Set aside: {}. One power law through all rows would have the exponent {}{without}.",
        kinds.join("; and "),
        with_interval(rows.exponent)
    )
}
