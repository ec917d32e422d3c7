//! How phases and rules share out the sizes, drawn as Echavarría-Heras and others (2020) draw them.

use gloaming::NamedAllometry;
use gloaming::allometry::{Row, Rule};

use super::plots::{Part, adjusted, legend, parts, titles};
use crate::document::{Body, Section};
use crate::plot::{INK, Mark, Plot, color};

const MAX_RULES: usize = 24;

fn numbered(noun: &str, count: usize) -> Vec<(String, &'static str)> {
    (0..count.min(MAX_RULES)).map(|index| (format!("{noun} {}", index + 1), color(index))).collect()
}

/// Firing strengths and the local exponent, unless every curve is one power law.
pub(super) fn change_with_size(model: &NamedAllometry) -> Option<Section> {
    let parts = parts(model, &[]);
    let count = |part: &Part| part.law().curve().strengths(0.0).len();
    if parts.iter().all(|part| count(part) == 1) {
        return None;
    }
    let [x, _] = titles(model);
    let plot = |label| {
        let plot = Plot::new(&x, label).logarithmic([true, false]).shaped_legend(legend(&parts));
        plot.with(parts.iter().flat_map(Part::breaks))
    };
    let strengths = parts.iter().flat_map(|part| {
        (0..count(part).min(MAX_RULES)).map(move |index| {
            let color = if part.name.is_some() { part.color } else { color(index) };
            part.graph(color, |u| part.law().curve().strengths(u)[index])
        })
    });
    let exponents =
        parts.iter().map(|part| part.graph(part.color, |u| part.law().curve().local_exponent(u)));
    let mut firing = plot("firing strength");
    if let [whole @ Part { name: None, .. }] = &parts[..] {
        firing = firing.legend(numbered(
            if whole.analysis.recipe.is_some() { "rule" } else { "phase" },
            count(whole),
        ));
    }
    let mut plots = vec![firing.with(strengths), plot("local exponent").with(exponents)];
    if parts.iter().all(|part| part.law().curve().varying_law(0.0).is_some()) {
        let varying = |pick: fn((f64, f64)) -> f64| {
            parts.iter().map(move |part| {
                part.graph(part.color, |u| part.law().curve().varying_law(u).map_or(f64::NAN, pick))
            })
        };
        plots.push(plot("varying exponent α(x)").with(varying(|law| law.1)));
        plots.push(
            plot("varying coefficient β(x)").logarithmic([true, true]).with(varying(|law| law.0)),
        );
    }
    let help = "How much each phase or rule governs at each size, and the slope of the curve on logarithmic axes.";
    Some(Section::new("Change with size", help, Body::Plots(plots)))
}

/// The terms, lines and products of a TSK method, and TSK-MPCA beside TSK-PLA.
pub(super) fn rules(model: &NamedAllometry, rows: &[Row]) -> Option<Section> {
    let parts = parts(model, rows);
    let [part] = &parts[..] else { return None };
    let curve = part.law().curve();
    if curve.rules().is_empty() {
        return None;
    }
    let [x, y] = titles(model);
    let is_logarithmic = curve.is_logarithmic();
    let plot = |label: &str, value: &dyn Fn(usize, &Rule, f64) -> f64| {
        let rules = curve.rules().iter().take(MAX_RULES).enumerate();
        Plot::new(&x, label)
            .logarithmic([is_logarithmic, false])
            .legend(numbered("rule", curve.rules().len()))
            .with(part.breaks())
            .with(rules.map(|(index, rule)| part.graph(color(index), |u| value(index, rule, u))))
    };
    let scale = if is_logarithmic { format!("ln {y}") } else { y.clone() };
    let blend = || [part.graph(INK, |u| curve.value(u))];
    let mut plots = vec![
        plot("degree of the term", &|_, rule, u| curve.degree(rule, u)),
        plot(&format!("line, in {scale}"), &|_, rule, u| curve.consequent(rule, u)).with(blend()),
        plot(&format!("strength × line, in {scale}"), &|index, rule, u| {
            curve.strengths(u)[index] * curve.consequent(rule, u)
        })
        .with(blend()),
    ];
    let mut help = "Each rule's term, its line, and its line times its firing strength. The black curve is the sum \
                    of those products."
        .to_owned();
    if let Some(on_logarithms) = &part.analysis.on_logarithms {
        let recipes =
            [("TSK-MPCA", part.law(), INK), ("TSK-PLA, back-transformed", on_logarithms, color(1))];
        let plot = Plot::new(&x, &y)
            .legend(recipes.iter().map(|&(name, _, color)| (name.into(), color)).collect())
            .with(part.breaks())
            .with([part.cloud(adjusted)])
            .with(
                recipes.map(|(_, law, color)| Mark::Curve { points: part.curve(law, true), color }),
            );
        plots.push(plot);
        help += " The last plot sets the fit on the raw scale beside the fit on logarithms that has the same terms.";
    }
    Some(Section::new("Parts of the rules", help, Body::Plots(plots)))
}
