//! A methods paragraph to start a manuscript from.

use gloaming::NamedAllometry;
use gloaming::allometry::{Analysis, Consequents, Correction, Method, Recipe};
use gloaming::inference::readable;

use super::{finding, names};
use crate::document::counted;

pub(super) fn paragraph(model: &NamedAllometry) -> String {
    let (study, whole) = (&model.study, &model.study.whole);
    let unit = if model.subject.is_some() { "subject" } else { "size" };
    let mut sentences = vec![data(model)];
    if study.maturity.is_some() {
        sentences.push(
            "Two morphs were found by Gustafson-Kessel fuzzy clustering of the logarithms, and each was fitted \
             with one power law by least squares. The size at which half belong to the larger comes from a \
             logistic regression on size, and its interval from repeating both steps on 199 bootstrap samples."
                .into(),
        );
    } else {
        sentences.push(method(whole, unit));
    }
    if whole.method == Method::Auto || model.subject.is_some() {
        sentences.push(format!(
            "A single exponent's interval comes from leaving out each {unit} in turn."
        ));
    }
    if whole.set_aside.is_some() {
        sentences.push(format!(
            "Isolated observations more than five robust deviations from a robust curve were set aside, as were \
             sizes whose fitted trait was under four recording steps, where those changed the result: {} in all.",
            counted(whole.rows_set_aside(), "observation")
        ));
    }
    if study.least_squares.is_some() && study.maturity.is_none() {
        sentences.push(format!(
            "The groups' single power laws were tested for a common exponent and then a common elevation, with \
             standard errors from leaving out each {unit} in turn, by {}.",
            if study.groups.len() == 2 {
                "Welch's t test"
            } else {
                "the sum of the groups' squared normal scores; pairs were compared with Šidák's correction"
            }
        ));
        if study.groups.iter().any(|group| group.analysis.tests.against_line.is_some()) {
            sentences.push(
                "The p-values of breaks were multiplied by the number of groups tested.".into(),
            );
        }
    }
    if study.groups.len() < 2 {
        sentences.extend(study.parts().flat_map(|(_, only)| details(only)));
    }
    sentences.push(finding::paragraph(model).replace("Verdict: ", "The verdict was: "));
    sentences.push(assumptions(model));
    sentences.join(" ")
}

fn data(model: &NamedAllometry) -> String {
    let [x, y] = names(model);
    let whole = &model.study.whole;
    let covariates = if model.covariates.is_empty() {
        String::new()
    } else {
        format!(" and {}", model.covariates.join(" and "))
    };
    let subjects = (whole.subjects.zip(model.subject.as_ref()))
        .map(|(count, column)| format!(" on {} ({column})", counted(count, "subject")));
    let each = if model.group.is_empty() {
        String::new()
    } else {
        format!(", separately for each level of {}", model.group.join(" and "))
    };
    format!(
        "We analysed {y} against {x}{covariates} in {} of {}{}{each}, with gloaming {}.",
        counted(whole.rows, "observation"),
        counted(whole.distinct_sizes, "distinct size"),
        subjects.unwrap_or_default(),
        env!("CARGO_PKG_VERSION")
    )
}

fn method(analysis: &Analysis, unit: &str) -> String {
    if let Some(recipe) = analysis.recipe {
        return rules(analysis.method, recipe);
    }
    match analysis.method {
        Method::Auto if analysis.tests.against_line.is_some() || !analysis.breaks.is_empty() => {
            format!(
                "Log-log regression lines joined by sharp or logistic transitions were fitted by least squares. \
             Breaks were tested by the largest studentised score among 50 candidate positions, against a \
             straight line and then a quadratic (at 5%), and against the phases already found (at 1%).{} \
             P-values and the intervals of breaks and phases come from 499 wild bootstrap replicates, in which \
             observations of one {unit} share a sign.",
                // Models saved in format 1 were fitted without these readings.
                if analysis.tests.as_recorded.is_some() {
                    " A break had to stay significant whatever share of the scatter was put down to error in size, \
                 and whichever way recorded values had been rounded."
                } else {
                    ""
                }
            )
        }
        Method::Huxley => {
            "One power law was fitted by nonlinear least squares on the raw scale.".into()
        }
        _ => "One power law was fitted by least squares on the logarithms.".into(),
    }
}

fn rules(method: Method, Recipe { radius, consequents, .. }: Recipe) -> String {
    let what = if method == Method::Pla {
        "of the logarithms (TSK-PLA"
    } else {
        "of the raw values with composite log-normal terms (TSK-MPCA"
    };
    let how = match consequents {
        Consequents::Likelihood => "maximum likelihood with constant variance",
        Consequents::Heteroscedastic => "maximum likelihood with a variance that changes with size",
        _ => "least squares",
    };
    format!(
        "A Takagi-Sugeno-Kang model {what}; Echavarría-Heras and others 2020) was started by subtractive \
         clustering at radius {radius} and trained for 100 epochs of hybrid learning, with its lines estimated \
         by {how}. Its breaks are where its rules cross, and were not tested."
    )
}

fn details(analysis: &Analysis) -> Vec<String> {
    let law = &analysis.law;
    let mut sentences = Vec::new();
    if analysis.on_logarithms.is_some() {
        sentences.push(
            "Its terms were trained on the logarithms, and its lines on the raw scale.".into(),
        );
    }
    let correction = match analysis.correction {
        Correction::Smearing => "the smearing factor",
        Correction::Lognormal => "the log-normal factor",
        Correction::SecondOrder => "the second-order factor",
        Correction::Series => "the moment-series factor",
        _ => "no correction, a factor of",
    };
    if law.curve().is_logarithmic() {
        sentences.push(format!(
            "Predictions were back-transformed with {correction} {}.",
            readable(law.correction(), 5)
        ));
    }
    if law.spread().varies() {
        let [first, last] = law.spread().ends.map(|u| readable(law.spread().at(u), 3));
        sentences.push(format!("The residual deviation runs from {first} at the smallest size to {last} at the largest."));
    }
    if let Some(limit) = analysis.asymptote {
        let coefficient = Some(limit.log_coefficient.exp()).filter(|value| value.is_normal());
        let coefficient = coefficient
            .map_or(format!("exp({})", readable(limit.log_coefficient, 7)), |value| {
                readable(value, 4)
            });
        sentences.push(format!(
            "As size grows without limit, the model tends to {coefficient}·x^{}.",
            readable(limit.exponent, 4)
        ));
    }
    sentences
}

fn assumptions(model: &NamedAllometry) -> String {
    let independent = match (&model.subject, model.study.whole.method) {
        (Some(_), _) => "subjects are independent",
        (None, Method::Auto) => {
            "observations are independent, beyond any error shared by those of one size"
        }
        (None, _) => "observations are independent",
    };
    format!(
        "Intervals are 95% intervals. They assume that {independent}. Least-squares exponents are of the trait \
         on size as it was measured, and error in size flattens them."
    )
}
