use gloaming::NamedAllometry;
use gloaming::allometry::{Analysis, Estimate, Outlier, Test};
use gloaming::inference::readable;

use super::{
    equation, has_plain_coefficient, names, p_value, place_of_outlier, size, span, with_bounds,
    with_interval,
};
use crate::document::{Body, Grid, Key, Section};

/// The rows that `rows` gives for each group, each after its group's name; none if there are no rows.
fn by_group(
    model: &NamedAllometry,
    header: &[&str],
    rows: impl Fn(&Analysis) -> Vec<Vec<String>>,
) -> Option<Grid> {
    let grouped =
        if model.study.maturity.is_some() { "morph".into() } else { model.group.join(", ") };
    let grouped = Some(grouped.as_str()).filter(|_| !model.study.groups.is_empty());
    let rows = model.study.parts().flat_map(|(name, analysis)| {
        rows(analysis).into_iter().map(move |row| name.clone().into_iter().chain(row).collect())
    });
    let header = grouped.iter().chain(header).map(ToString::to_string).collect();
    Some(Grid { header, rows: rows.collect(), key: Key::None }).filter(|grid| !grid.rows.is_empty())
}

fn sizes(analysis: &Analysis, ends: [f64; 2]) -> String {
    ends.map(|x| size(analysis, x)).join(" to ")
}

fn or_dash<T>(value: Option<T>, show: impl Fn(T) -> String) -> String {
    value.map_or("-".into(), show)
}

pub(super) fn phases(model: &NamedAllometry) -> Option<Section> {
    let isometry = model.study.isometry;
    let against = format!("p against {}", readable(isometry, 4));
    let header = ["phase", &names(model)[0], "rows", "exponent (95% interval)", &against];
    let grid = by_group(model, &header, |analysis| {
        let rows = analysis.phases.iter().zip(1..).map(|(phase, number)| {
            vec![
                format!("{number}"),
                sizes(analysis, phase.sizes),
                phase.rows.to_string(),
                with_interval(phase.exponent),
                p_value(phase.exponent.p_against(isometry)),
            ]
        });
        rows.collect()
    })?;
    Some(Section::new(
        "Phases",
        "A phase's exponent is the slope of the curve over its rows.",
        Body::Table(grid),
    ))
}

pub(super) fn equations(model: &NamedAllometry) -> Option<Section> {
    let grid =
        by_group(model, &["phase", "equation", "95% interval of the coefficient"], |analysis| {
            let rows = analysis.phases.iter().enumerate().map(|(index, phase)| {
                let interval =
                    phase.coefficient_interval().filter(|_| has_plain_coefficient(phase)).map(span);
                vec![
                    (index + 1).to_string(),
                    equation(model, analysis, index),
                    interval.unwrap_or("-".into()),
                ]
            });
            rows.collect()
        })?;
    let help = "From a fit to logarithms, these give the geometric mean. For the mean, multiply by the correction \
                factor under Quality of fit.";
    Some(Section::new("Equations", help, Body::Table(grid)))
}

pub(super) fn covariates(model: &NamedAllometry) -> Option<Section> {
    let grid =
        by_group(model, &["covariate", "exponent (95% interval)", "p against 0"], |analysis| {
            let exponents = model.covariates.iter().zip(analysis.law.covariate_exponents());
            exponents
                .map(|(name, exponent)| {
                    vec![name.clone(), with_interval(exponent), p_value(exponent.p_against(0.0))]
                })
                .collect()
        })?;
    Some(Section::new("Covariates", "All phases share these exponents.", Body::Table(grid)))
}

pub(super) fn outliers(model: &NamedAllometry) -> Option<Section> {
    const LISTED: usize = 30;
    let [x, y] = names(model);
    let mut grid = by_group(model, &["where", &x, &y], |analysis| {
        let mut outliers: Vec<_> =
            analysis.set_aside.iter().flat_map(|rows| &rows.outliers).collect();
        outliers.sort_by_key(|outlier| outlier.row);
        let row = |outlier: &Outlier| {
            vec![
                place_of_outlier(model, outlier.row),
                readable(outlier.x, 6),
                readable(outlier.y, 6),
            ]
        };
        outliers.into_iter().map(row).collect()
    })?;
    if grid.rows.len() > LISTED {
        let mut rest = vec![String::new(); grid.header.len()];
        rest[0] = format!("and {} more", grid.rows.len() - LISTED);
        grid.rows.splice(LISTED.., [rest]);
    }
    let help = "These rows lie more than five robust deviations from the others' curve, and were not fitted.";
    Some(Section::new("Gross errors", help, Body::Table(grid)))
}

pub(super) fn breaks(model: &NamedAllometry) -> Option<Section> {
    let grid = by_group(
        model,
        &["break", &names(model)[0], "95% interval", "change in exponent (95% interval)"],
        |analysis| {
            let rows = analysis.breaks.iter().zip(1..).map(|(at, number)| {
                vec![
                    format!("{number}"),
                    size(analysis, at.x),
                    at.interval.map_or("untested".into(), |ends| sizes(analysis, ends)),
                    or_dash(at.change.zip(at.change_interval()), |(change, ends)| {
                        with_bounds(change.value, change.error, ends)
                    }),
                ]
            });
            rows.collect()
        },
    )?;
    let help = "With many rows even a slight change is significant, so judge a break by the size of its change.";
    Some(Section::new("Breaks", help, Body::Table(grid)))
}

pub(super) fn lines(model: &NamedAllometry) -> Option<Section> {
    let against = format!("p against {}", readable(model.study.isometry, 4));
    let grid = by_group(
        model,
        &["slope by", "exponent (95% interval)", "standard error", &against],
        |analysis| {
            let line = analysis.line;
            let slopes = [
                ("least squares", Some(line.exponent)),
                ("least squares, textbook error", Some(line.slope)),
                ("standardised major axis", line.major_axis),
            ];
            let row = |(name, slope): (&str, Estimate)| {
                vec![
                    name.into(),
                    with_interval(slope),
                    readable(slope.error, 3),
                    p_value(slope.p_against(model.study.isometry)),
                ]
            };
            slopes.into_iter().filter_map(|(name, slope)| Some((name, slope?))).map(row).collect()
        },
    )?;
    let help = "One line through all sizes, whatever the verdict. The textbook error assumes even noise and \
                independent rows; the others come from leaving out each subject or size in turn.";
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
            or_dash(analysis.recipe, |recipe| recipe.radius.to_string()),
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
        "correction factor",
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
            analysis.verdict.name().into(),
            or_dash(metrics.r2, |r2| format!("{r2:.4}")),
            concordance,
            number(metrics.see),
            readable(analysis.law.correction(), 5),
            or_dash(metrics.aic, |aic| format!("{aic:.2}")),
            number(metrics.mpe),
            number(metrics.mpse),
            p(tests.anderson_darling),
            p(tests.lilliefors),
            p(tests.breusch_pagan),
        ]]
    })?;
    if model.study.groups.is_empty() {
        grid.header.insert(0, String::new());
        grid.rows[0].insert(0, "all rows".into());
    }
    let help = "MPE and MPSE are of predictions in the original units, and the rest in the scale of the fit. A \
                small p says that residuals are not normal (Anderson-Darling, Lilliefors), or that their \
                spread changes with size (Breusch-Pagan). Those tests and the AIC take rows as independent.";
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
