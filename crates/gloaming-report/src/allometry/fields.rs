use gloaming::NamedAllometry;
use gloaming::allometry::{
    Analysis, Break, Comparison, Estimate, Group, Outlier, Pair, Phase, RuleEstimate, Study,
};
use serde_json::{Value, json};

use super::equation_in;

pub(crate) fn fields(model: &NamedAllometry, sweep: &[Analysis]) -> Value {
    let study = &model.study;
    let mut fields = of_analysis(model, &study.whole);
    fields["x"] = model.x.as_str().into();
    fields["y"] = model.y.as_str().into();
    fields["subject"] = json!(model.subject);
    fields["logged"] = json!(model.logged);
    fields["skipped_rows"] = model.skipped_rows.into();
    fields["isometry"] = study.isometry.into();
    fields["shared_residuals"] = json!(study.shared_residuals);
    let group = |group: &Group| {
        let mut fields = of_analysis(model, &group.analysis);
        fields["group"] = group.name().into();
        fields["levels"] = json!(group.levels);
        fields
    };
    if let Some(maturity) = study.maturity {
        let morph = |morph: &Group| {
            let mut fields = group(morph);
            fields["exponent"] = morph.analysis.line.exponent.value.into();
            fields["exponent_interval"] = json!(morph.analysis.line.exponent.interval());
            fields
        };
        fields["maturity"] = json!(maturity);
        fields["maturity"]["morphs"] = study.groups.iter().map(morph).collect();
    } else if !model.group.is_empty() {
        fields["groups"] = study.groups.iter().map(group).collect();
        fields["shared_exponent"] = study.shared_exponent_p().map(|p| json!({"p": p})).into();
    }
    if let Some(comparison) = &study.least_squares {
        add_comparison(&mut fields, study, comparison);
    }
    if let Some(comparison) = &study.major_axis {
        add_comparison(&mut fields["major_axis"], study, comparison);
        fields["major_axis"]["shift"] = json!(comparison.shift);
    }
    if !sweep.is_empty() {
        fields["sweep"] = sweep.iter().map(|analysis| of_analysis(model, analysis)).collect();
    }
    fields
}

fn add_comparison(fields: &mut Value, study: &Study, comparison: &Comparison) {
    let Comparison { exponents, common, elevations, .. } = comparison;
    let pair = |pair: &Pair| {
        let groups = pair.groups.map(|index| study.groups.get(index).map(Group::name));
        json!({"groups": groups, "exponent": pair.exponent, "elevation": pair.elevation})
    };
    fields["shared_exponent"] = json!({
        "common": common.value,
        "interval": common.interval(),
        "statistic": exponents.statistic,
        "p": exponents.p,
    });
    fields["shared_elevation"] = json!({
        "log_coefficients": comparison.log_coefficients,
        "statistic": elevations.statistic,
        "p": elevations.p,
    });
    fields["pairs"] = comparison.pairs.iter().map(pair).collect();
    fields["differing_pairs"] = comparison.differing_pairs.into();
}

fn estimate(estimate: Estimate) -> Value {
    json!({"value": estimate.value, "error": estimate.error, "interval": estimate.interval()})
}

fn of_analysis(model: &NamedAllometry, analysis: &Analysis) -> Value {
    let isometry = model.study.isometry;
    let slope = |slope: Estimate| {
        let mut fields = estimate(slope);
        fields["isometry_p"] = slope.p_against(isometry).into();
        fields
    };
    let phase = |(index, phase): (usize, &Phase)| {
        json!({
            "sizes": phase.sizes,
            "rows": phase.rows,
            "exponent": phase.exponent.value,
            "exponent_interval": phase.exponent.interval(),
            "exponent_error": phase.exponent.error,
            "coefficient": phase.coefficient(),
            "coefficient_interval": phase.coefficient_interval(),
            "log_coefficient": phase.log_coefficient,
            "log_coefficient_interval": phase.log_coefficient_interval(),
            "equation": equation_in(["x", "y"].map(String::from), model, analysis, index),
            "isometry_p": phase.exponent.p_against(isometry),
        })
    };
    let at = |at: &Break| {
        let change = |change: Estimate| json!({"value": change.value, "error": change.error, "interval": at.change_interval()});
        json!({"x": at.x, "interval": at.interval, "change": at.change.map(change)})
    };
    let covariate = |(name, exponent): (&String, Estimate)| json!({"name": name, "exponent": exponent.value, "exponent_interval": exponent.interval(), "exponent_error": exponent.error});
    let Analysis { line, law, set_aside, .. } = analysis;
    let mut outliers: Vec<_> = set_aside.iter().flat_map(|rows| &rows.outliers).collect();
    outliers.sort_by_key(|outlier| outlier.row);
    let outlier = |outlier: &Outlier| json!({"line": model.outlier_lines.get(&outlier.row), "x": outlier.x, "y": outlier.y});
    let set_aside = set_aside.as_ref().map(|rows| {
        json!({"rows": rows.rows(), "rounding": rows.coarse, "exponent_with_all_rows": estimate(rows.exponent)})
    });
    let mut fields = json!({
        "method": analysis.method.name(),
        "rows": analysis.rows,
        "distinct_sizes": analysis.distinct_sizes,
        "subjects": analysis.subjects,
        "verdict": analysis.verdict,
        "tests": analysis.tests,
        "phases": analysis.phases.iter().enumerate().map(phase).collect::<Value>(),
        "breaks": analysis.breaks.iter().map(at).collect::<Value>(),
        "covariates": model.covariates.iter().zip(law.covariate_exponents()).map(covariate).collect::<Value>(),
        "outliers": outliers.into_iter().map(outlier).collect::<Value>(),
        "set_aside": set_aside,
        "line": {
            "exponent": slope(line.exponent),
            "major_axis": line.major_axis.map(slope),
            "textbook_slope": slope(line.slope),
            "textbook_intercept": estimate(line.intercept),
        },
        "metrics": analysis.metrics,
        "concordance_grade": analysis.metrics.grade().map(|grade| grade.to_string()),
        "correction": law.correction(),
        "corrections": analysis.corrections,
        "deviation_at_ends": law.spread().ends.map(|u| law.spread().at(u)),
        "diagnostics": analysis.diagnostics,
        "candidates": analysis.candidates,
    });
    if let Some(recipe) = analysis.recipe {
        fields["radius"] = recipe.radius.into();
        fields["rules"] = analysis.rules.iter().map(rule).collect();
        fields["asymptote"] = json!(analysis.asymptote);
        fields["sigma_and_k"] = json!(law.spread().varies().then(|| law.spread().sigma_and_k()));
    }
    fields
}

fn rule(rule: &RuleEstimate) -> Value {
    json!({
        "center": rule.center,
        "width": rule.width,
        "intercept": rule.intercept.value,
        "intercept_error": rule.intercept.error,
        "slope": rule.slope.value,
        "slope_error": rule.slope.error,
    })
}
