use gloaming::NamedAllometry;
use gloaming::allometry::{Analysis, Break, Estimate, Phase, RuleEstimate};
use serde_json::{Value, json};

pub(crate) fn fields(model: &NamedAllometry, sweep: &[Analysis]) -> Value {
    let of = |analysis| of_analysis(analysis, model.isometry);
    let mut fields = of(&model.whole);
    fields["x"] = model.x.as_str().into();
    fields["y"] = model.y.as_str().into();
    fields["skipped_rows"] = model.skipped_rows.into();
    fields["isometry"] = model.isometry.into();
    if model.group.is_some() {
        let group = |(level, analysis): (&String, _)| {
            let mut fields = of(analysis);
            fields["group"] = level.as_str().into();
            fields
        };
        fields["groups"] = model.groups.iter().map(group).collect();
        fields["shared_exponent"] = json!(model.shared_exponent());
    }
    if !sweep.is_empty() {
        fields["sweep"] = sweep.iter().map(of).collect();
    }
    fields
}

fn of_analysis(analysis: &Analysis, isometry: f64) -> Value {
    let estimate = |estimate: Estimate| json!({"value": estimate.value, "error": estimate.error, "interval": estimate.interval()});
    let slope = |slope: Estimate| {
        let mut fields = estimate(slope);
        fields["isometry_p"] = slope.p_against(isometry).into();
        fields
    };
    let phase = |phase: &Phase| {
        json!({
            "sizes": phase.sizes,
            "rows": phase.rows,
            "exponent": phase.exponent.value,
            "exponent_interval": phase.exponent.interval(),
            "exponent_error": phase.exponent.error,
            "coefficient": phase.log_coefficient.exp(),
            "isometry_p": phase.exponent.p_against(isometry),
        })
    };
    let at =
        |at: &Break| json!({"x": at.x, "interval": at.interval, "change": at.change.map(estimate)});
    let rule = |rule: &RuleEstimate| {
        json!({
            "center": rule.center,
            "width": rule.width,
            "intercept": rule.intercept.value,
            "intercept_error": rule.intercept.error,
            "slope": rule.slope.value,
            "slope_error": rule.slope.error,
        })
    };
    let (line, spread) = (analysis.line, analysis.law.spread());
    let mut fields = json!({
        "method": analysis.method.name(),
        "rows": analysis.rows,
        "distinct_sizes": analysis.distinct_sizes,
        "verdict": analysis.verdict,
        "tests": analysis.tests,
        "phases": analysis.phases.iter().map(phase).collect::<Value>(),
        "breaks": analysis.breaks.iter().map(at).collect::<Value>(),
        "line": {
            "exponent": slope(line.exponent),
            "major_axis": slope(line.major_axis),
            "textbook_slope": slope(line.slope),
            "textbook_intercept": estimate(line.intercept),
        },
        "metrics": analysis.metrics,
        "concordance_grade": analysis.metrics.grade().map(|grade| grade.to_string()),
        "correction": analysis.law.correction(),
        "corrections": analysis.corrections,
        "deviation_at_ends": spread.ends.map(|u| spread.at(u)),
        "diagnostics": analysis.diagnostics,
        "candidates": analysis.candidates,
    });
    if let Some(radius) = analysis.method.radius() {
        fields["radius"] = radius.into();
        fields["rules"] = analysis.rules.iter().map(rule).collect();
        fields["asymptote"] = json!(analysis.asymptote);
        fields["sigma_and_k"] = json!(spread.varies().then(|| spread.sigma_and_k()));
    }
    fields
}
