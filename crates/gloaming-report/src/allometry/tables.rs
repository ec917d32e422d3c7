use gloaming::NamedAllometry;
use gloaming::allometry::{Analysis, Test};
use gloaming::inference::readable;

use super::{p_value, verdict, with_interval};
use crate::document::{Body, Grid, Key, Section};

/// The rows that `rows` gives for each group, each after its group's name; none if there are no rows.
fn by_group(
    model: &NamedAllometry,
    header: &[&str],
    rows: impl Fn(&Analysis) -> Vec<Vec<String>>,
) -> Option<Grid> {
    let grouped = model.group.as_deref().filter(|_| !model.groups.is_empty());
    let rows = model.parts().into_iter().flat_map(|(level, analysis)| {
        rows(analysis)
            .into_iter()
            .map(move |row| level.map(String::from).into_iter().chain(row).collect())
    });
    let header = grouped.iter().chain(header).map(ToString::to_string).collect();
    Some(Grid { header, rows: rows.collect(), key: Key::None }).filter(|grid| !grid.rows.is_empty())
}

fn span([low, high]: [f64; 2]) -> String {
    format!("{} to {}", readable(low, 4), readable(high, 4))
}

fn or_dash<T>(value: Option<T>, show: impl Fn(T) -> String) -> String {
    value.map_or("-".into(), show)
}

pub(super) fn phases(model: &NamedAllometry) -> Option<Section> {
    let against = format!("p against {}", readable(model.isometry, 4));
    let header = ["phase", &model.x, "rows", "exponent (95% interval)", "coefficient", &against];
    let grid = by_group(model, &header, |analysis| {
        let rows = analysis.phases.iter().zip(1..).map(|(phase, number)| {
            let (coefficient, p) = (
                readable(phase.log_coefficient.exp(), 4),
                phase.exponent.p_against(model.isometry),
            );
            vec![
                format!("{number}"),
                span(phase.sizes),
                phase.rows.to_string(),
                with_interval(phase.exponent),
                coefficient,
                p_value(p),
            ]
        });
        rows.collect()
    })?;
    let help = format!(
        "Within a phase, {} is about coefficient × {} to the power of the exponent.",
        model.y, model.x
    );
    Some(Section::new("Phases", help, Body::Table(grid)))
}

pub(super) fn breaks(model: &NamedAllometry) -> Option<Section> {
    let grid = by_group(
        model,
        &["break", &model.x, "95% interval", "change in exponent (95% interval)"],
        |analysis| {
            let rows = analysis.breaks.iter().zip(1..).map(|(at, number)| {
                vec![
                    format!("{number}"),
                    readable(at.x, 4),
                    at.interval.map_or("untested".into(), span),
                    or_dash(at.change, with_interval),
                ]
            });
            rows.collect()
        },
    )?;
    let help = "With many rows even a slight change is significant, so judge a break by the size of its change.";
    Some(Section::new("Breaks", help, Body::Table(grid)))
}

pub(super) fn lines(model: &NamedAllometry) -> Option<Section> {
    let against = format!("p against {}", readable(model.isometry, 4));
    let grid = by_group(
        model,
        &["slope by", "exponent (95% interval)", "standard error", &against],
        |analysis| {
            let line = analysis.line;
            let slopes = [
                ("least squares", line.exponent),
                ("least squares, textbook error", line.slope),
                ("standardised major axis", line.major_axis),
            ];
            let row = |(name, slope): (&str, _)| {
                vec![
                    name.into(),
                    with_interval(slope),
                    readable(slope.error, 3),
                    p_value(slope.p_against(model.isometry)),
                ]
            };
            slopes.map(row).to_vec()
        },
    )?;
    let help = "One line through all sizes, whatever the verdict. The textbook error assumes even noise and \
                no error shared by rows of one size; the other two do not.";
    Some(Section::new("One power law", help, Body::Table(grid)))
}

pub(super) fn rules(model: &NamedAllometry) -> Option<Section> {
    let grid = by_group(
        model,
        &[
            "rule",
            "centre",
            "width in logarithms",
            "intercept (95% interval)",
            "slope (95% interval)",
        ],
        |analysis| {
            let rows = analysis.rules.iter().zip(1..).map(|(rule, number)| {
                vec![
                    format!("{number}"),
                    readable(rule.center, 4),
                    readable(rule.width, 4),
                    with_interval(rule.intercept),
                    with_interval(rule.slope),
                ]
            });
            rows.collect()
        },
    )?;
    let help = "Rules overlap, so a rule's slope can be far from the slope of the curve at any size. The \
                intervals take the rules' terms as known.";
    Some(Section::new("Rules", help, Body::Table(grid)))
}

pub(super) fn sweep(sweep: &[Analysis]) -> Option<Section> {
    let row = |analysis: &Analysis| {
        let breaks: Vec<_> = analysis.breaks.iter().map(|at| readable(at.x, 4)).collect();
        let (radius, aic) = (
            or_dash(analysis.method.radius(), |r| r.to_string()),
            or_dash(analysis.metrics.aic, |aic| format!("{aic:.2}")),
        );
        vec![
            radius,
            analysis.rules.len().to_string(),
            aic,
            or_dash(analysis.metrics.see, |see| readable(see, 4)),
            breaks.join(", "),
        ]
    };
    let header = ["radius", "rules", "AIC", "SEE", "breaks"].map(String::from).to_vec();
    let grid = Grid { header, rows: sweep.iter().map(row).collect(), key: Key::None };
    (!sweep.is_empty())
        .then(|| Section::new("Other radii", "Of all rows together.", Body::Table(grid)))
}

/// A measure a row and a group a column, unless the groups are many.
pub(super) fn quality(model: &NamedAllometry) -> Option<Section> {
    let header = [
        "verdict",
        "R²",
        "concordance",
        "SEE",
        "AIC",
        "MPE, %",
        "MPSE, %",
        "Anderson-Darling p",
        "Lilliefors p",
        "Breusch-Pagan p",
    ];
    let mut grid = by_group(model, &header, |analysis| {
        let (metrics, tests) = (analysis.metrics, analysis.diagnostics);
        let (number, p) = (
            |value| or_dash(value, |value| readable(value, 4)),
            |test| or_dash(test, |test: Test| p_value(test.p)),
        );
        let concordance =
            or_dash(metrics.ccc.zip(metrics.grade()), |(ccc, grade)| format!("{ccc:.4} ({grade})"));
        vec![vec![
            verdict(analysis),
            or_dash(metrics.r2, |r2| format!("{r2:.4}")),
            concordance,
            number(metrics.see),
            or_dash(metrics.aic, |aic| format!("{aic:.2}")),
            number(metrics.mpe),
            number(metrics.mpse),
            p(tests.anderson_darling),
            p(tests.lilliefors),
            p(tests.breusch_pagan),
        ]]
    })?;
    if model.groups.is_empty() {
        grid.header.insert(0, String::new());
        grid.rows[0].insert(0, "all rows".into());
    }
    let help = "MPE and MPSE are of predictions in the original units, and the rest in the scale of the fit. A \
                small p says that residuals are not normal (Anderson-Darling, Lilliefors), or that their \
                spread changes with size (Breusch-Pagan).";
    Some(Section::new("Quality of fit", help, Body::Table(grid.upright())))
}

pub(super) fn candidates(model: &NamedAllometry) -> Option<Section> {
    let grid = by_group(model, &["model", "parameters", "AIC", "above the best"], |analysis| {
        let best = analysis
            .candidates
            .iter()
            .filter_map(|candidate| candidate.aic)
            .fold(f64::INFINITY, f64::min);
        let rows = analysis.candidates.iter().map(|candidate| {
            let aic = |less: f64| {
                candidate.aic.map_or("exact fit".into(), |aic| format!("{:.1}", aic - less))
            };
            vec![candidate.name.clone(), candidate.parameters.to_string(), aic(0.0), aic(best)]
        });
        rows.collect()
    })?;
    let help = "The fitted model comes first. Lower is better. Fits to logarithms have the Jacobian added, so \
                that all are on the scale of the raw trait.";
    Some(Section::new("Models compared", help, Body::Table(grid)))
}
