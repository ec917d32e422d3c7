//! The parts of a report that describe a rule system.

mod matrix;
mod surface;
pub(crate) mod viewer;
pub(crate) mod written;

use gloaming::inference::{Consequent, Membership, Rule, RuleSystem, Term, Variable, Wording};
use serde_json::{Value, json};

use crate::document::{Body, Section};
use crate::plot::{FAINT, Mark, Plot, color};

/// Limits that keep the page small for the widest models.
const MAX_VARIABLES: usize = 36;
const MAX_TERMS: usize = 24;

/// Plots of a learned system's terms, and of its surface if that shows the whole model. A slice
/// through more inputs would mostly lie where there were no rows.
pub(crate) fn terms(system: &RuleSystem) -> impl Iterator<Item = Section> {
    let is_whole = system.inputs().len() <= 2
        && system.outputs().len() == 1
        && system.inputs().iter().all(|input| input.name.level.is_none());
    is_whole.then(|| surface::section(system)).flatten().into_iter().chain(learned_terms(system))
}

/// If each rule has terms of its own they take its colour, and otherwise they are named.
fn learned_terms(system: &RuleSystem) -> Option<Section> {
    let mut users: Vec<_> =
        system.inputs().iter().map(|input| vec![Vec::new(); input.terms.len()]).collect();
    for (index, rule) in system.rules().iter().enumerate() {
        for when in &rule.when {
            users[when.input][when.term].push(index);
        }
    }
    if !system.is_tsk() || users.iter().flatten().any(|rules| rules.len() > 1) {
        return named_terms(system);
    }
    let help = "How well each value of an input meets each rule's condition. A term has the colour of its rule.";
    section(
        system,
        help,
        |input, term| users.get(input)?[term].first().map(|&rule| color(rule)),
        false,
    )
}

fn named_terms(system: &RuleSystem) -> Option<Section> {
    let mut help = "How well each value of a variable fits each of its terms.".to_owned();
    if system.is_type_2() {
        help += " A type-2 term is a band.";
    }
    section(system, &help, |_, term| Some(color(term)), true)
}

fn section(
    system: &RuleSystem,
    help: &str,
    color_of: impl Fn(usize, usize) -> Option<&'static str>,
    has_legends: bool,
) -> Option<Section> {
    let drawn = system.inputs().iter().chain(system.outputs()).enumerate();
    let drawn: Vec<_> =
        drawn.filter(|(_, v)| v.name.level.is_none() && !v.terms.is_empty()).collect();
    let plots = drawn.iter().take(MAX_VARIABLES).map(|&(index, variable)| {
        let terms = variable.terms.iter().enumerate().take(MAX_TERMS);
        let terms = terms.map(|(place, term)| (term, color_of(index, place).unwrap_or(FAINT)));
        let legend =
            terms.clone().filter(|_| has_legends).map(|(term, color)| (term.name.clone(), color));
        let range = variable.active_range();
        let full_height = Mark::Room([[range[0], 0.0], [range[1], 1.0]]);
        (Plot::new(&variable.name, "degree").small().legend(legend.collect()))
            .with([full_height])
            .with(terms.rev().flat_map(|(term, color)| marks(term, range, color)))
    });
    let is_cut =
        drawn.len() > MAX_VARIABLES || drawn.iter().any(|(_, v)| v.terms.len() > MAX_TERMS);
    let help = if is_cut {
        format!("{help} At most {MAX_TERMS} terms of {MAX_VARIABLES} variables are drawn.")
    } else {
        help.to_owned()
    };
    let help = help + zoom_note(drawn.iter().map(|&(_, variable)| variable));
    (!drawn.is_empty()).then(|| Section::new("Terms", help, Body::Plots(plots.collect())))
}

/// What to tell the reader if an axis shows only a part of its variable's range.
fn zoom_note<'a>(mut variables: impl Iterator<Item = &'a Variable>) -> &'static str {
    if variables.all(|variable| variable.active_range() == variable.range) {
        return "";
    }
    " Axes show the part of a range in which its terms change; beyond it they are level."
}

/// The values at which to draw a term.
fn places(term: &Term, [low, high]: [f64; 2]) -> Vec<f64> {
    const STEPS: u8 = 100;
    const MAX_CORNERS: usize = 100;
    let sets = || [&term.set].into_iter().chain(&term.lower);
    // With the corners, so that a narrow term shows and a vertical edge is vertical.
    let corners = sets().flat_map(|set| set.shape().landmarks()).take(MAX_CORNERS);
    let steps = if sets().all(|set| set.shape().is_linear()) { 1 } else { STEPS };
    let even = (0..=steps).map(|step| low + (high - low) * f64::from(step) / f64::from(steps));
    let beside = corners.flat_map(|x| [x.next_down(), x, x.next_up()]);
    let mut xs: Vec<_> = beside.chain(even).map(|x| x.clamp(low, high)).collect();
    xs.sort_unstable_by(f64::total_cmp);
    xs
}

fn marks(term: &Term, range: [f64; 2], color: &'static str) -> Vec<Mark> {
    let xs = places(term, range);
    let band = |lower: &Membership| {
        let edges = xs.iter().map(|&x| [x, lower.degree(x), term.set.degree(x)]).collect();
        Mark::Band { edges, color, opacity: 0.25 }
    };
    let curve = |set: &Membership| Mark::Curve {
        points: xs.iter().map(|&x| [x, set.degree(x)]).collect(),
        color,
    };
    term.lower
        .iter()
        .map(band)
        .chain([&term.set].into_iter().chain(&term.lower).map(curve))
        .collect()
}

pub(crate) fn names(variables: &[Variable]) -> Vec<String> {
    variables.iter().map(|variable| variable.name.to_string()).collect()
}

/// Each rule of a learned model, with its share and its first conclusion at the top level.
pub(crate) fn fields(system: &RuleSystem, shares: &[f64]) -> Value {
    let rules = system.rules().iter().zip(system.wording()).zip(shares);
    let rules = rules.map(|((rule, wording), &share)| {
        let mut fields = rule_fields(system, rule, &wording);
        fields["share"] = share.into();
        if let Some(linear) = rule.then.first().and_then(|then| then.linear()) {
            (fields["constant"], fields["slopes"]) = (linear.constant.into(), json!(linear.slopes));
        }
        fields
    });
    rules.collect()
}

/// One rule in words and in numbers. Slopes are in the order of the inputs.
fn rule_fields(system: &RuleSystem, rule: &Rule, wording: &Wording) -> Value {
    let statement = |role: &str, variable: &Variable, term: usize, hedges| {
        let mut fields = term_fields(&variable.terms[term]);
        (fields[role], fields["hedges"]) = (variable.name.to_string().into(), hedges);
        fields
    };
    let conditions = (rule.when.iter()).map(|when| {
        statement("input", &system.inputs()[when.input], when.term, json!(when.hedges))
    });
    let conclusions = rule.then.iter().map(|then| {
        let output = &system.outputs()[then.output];
        match &then.consequent {
            Consequent::Set { term, hedges } => statement("output", output, *term, json!(hedges)),
            Consequent::Linear(f) => {
                json!({"output": output.name.to_string(), "constant": f.constant, "slopes": f.slopes})
            }
            _ => Value::Null,
        }
    });
    json!({
        "text": wording.to_string(),
        "conditions": conditions.collect::<Value>(),
        "connective": rule.when.connective(),
        "when": rule.when,
        "conclusions": conclusions.collect::<Value>(),
        "weight": rule.weight,
    })
}

fn term_fields(term: &Term) -> Value {
    let mut fields = json!(term.set);
    fields["term"] = term.name.clone().into();
    if let Some(lower) = &term.lower {
        fields["lower"] = json!(lower);
    }
    fields
}
