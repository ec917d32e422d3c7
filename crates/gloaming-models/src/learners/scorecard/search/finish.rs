//! From a draft to a card: numbers rounded to the digits that the data can tell, in the data's own units.

use gloaming_kernel::{Axis, Strip, vectorized};
use ndarray::Array1;

use super::draft::{Draft, Fired, Line, Literal, ONES, Set, add_scaled, dot};
use super::features::{Description, Form, Rows};
use super::select::Selection;
use super::tune::{corner_moments, movable, tune};
use super::{Targets, settle};
use crate::card::{Card, Condition, Input, Kind, Rule, Slope, Test};
use crate::{Dataset, Error, Predict, ScorecardModel, Values};

/// Points move by at most this many standard errors, and this share of themselves, when they are rounded.
const POINTS_ERRORS: f64 = 0.25;
const POINTS_SHARE: f64 = 0.05;
/// A corner moves by at most this many standard errors, and this share of its ramp's width.
const CORNER_ERRORS: f64 = 0.7;
const CORNER_SHARE: f64 = 0.1;

/// The words for the falling and the rising side of a ramp, from one that lies among an input's lowest
/// values to one among its highest; each with the least mean degree of the rising side.
const WORDS: [([&str; 2], f64); 5] = [
    (["very low", "not very low"], 0.88),
    (["low", "not low"], 0.62),
    (["fairly low", "fairly high"], 0.38),
    (["not high", "high"], 0.12),
    (["not very high", "very high"], 0.0),
];

pub(super) fn used_features(draft: &Draft) -> Vec<usize> {
    let slopes = draft
        .lines()
        .filter_map(|line| if let Line::Slope(feature) = line { Some(*feature) } else { None });
    slopes.chain(draft.terms.iter().map(|term| term.feature)).collect()
}

/// The number of fewest significant digits within `tolerance` of a value.
fn roundest(value: f64, tolerance: f64) -> f64 {
    let rounded = (0..16).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    [0.0]
        .into_iter()
        .chain(rounded)
        .find(|rounded: &f64| (rounded - value).abs() <= tolerance)
        .unwrap_or(value)
}

pub(super) fn card(
    data: &Dataset,
    descriptions: &[Description],
    targets: &mut Targets,
    mut draft: Draft,
) -> Result<Card, Error> {
    let features = targets.rows.features;
    round_corners(targets, &mut draft)?;
    targets.solve(&mut draft)?;
    for total in 0..draft.parts.len() {
        settle(&targets.problem(total), &mut draft, total, usize::MAX - 1)?;
        targets.update(&draft, total);
    }
    let (base, points) = round_points(targets, &mut draft);

    let used = used_features(&draft);
    let all_rows = (data.rows() > targets.rows.rows())
        .then(|| Rows::pack(features, data.inputs(), Some(&used)));
    let usage = Usage::new(all_rows.as_ref().unwrap_or(targets.rows), &draft, descriptions.len());
    let unit = if targets.classes.is_some() { 1.0 } else { targets.axis.unit };
    let input =
        |(input, description)| describe(data, input, description, unit * usage.importances[input]);
    let y = data.target();
    let mut card = Card {
        target: data.target_name().into(),
        classes: data.classes().map(<[_]>::to_vec),
        range: [y.fold(f64::MAX, |low, &y| y.min(low)), y.fold(f64::MIN, |high, &y| y.max(high))],
        rows: data.rows(),
        inputs: descriptions.iter().enumerate().map(input).collect(),
        base,
        slopes: Vec::new(),
        rules: Vec::new(),
        has_floor: false,
        threshold: None,
    };

    let mut usages = usage.rules.iter();
    for (total, (part, points)) in draft.parts.iter().zip(points).enumerate() {
        for (line, points) in part.lines.iter().zip(points) {
            match line {
                Line::Base => {}
                Line::Slope(feature) => {
                    card.slopes.push(Slope { total, input: features[*feature].input, points });
                }
                Line::Rule(literals) => {
                    let Some(rule) = usages.next() else { continue };
                    let (mut literals, mut points, mut rows) =
                        (literals.clone(), points, rule.rows[0]);
                    // A lone condition reads best as the exception, and not as what most rows meet.
                    if let [lone] = &mut literals[..]
                        && usage.degrees[lone.term] > 0.5
                    {
                        lone.is_negated = true;
                        card.base[total] = roundest(
                            card.base[total] + points,
                            1e-13 * points.abs().max(card.base[total].abs()),
                        );
                        (points, rows) = (-points, rule.rows[1]);
                    }
                    let condition = |(&literal, &others): (&Literal, &f64)| {
                        let input = features[draft.terms[literal.term].feature].input;
                        Condition {
                            input,
                            test: test(
                                data,
                                descriptions,
                                targets.rows,
                                &draft,
                                &usage.degrees,
                                literal,
                            ),
                            others,
                        }
                    };
                    let conditions = literals.iter().zip(&rule.others).map(condition).collect();
                    card.rules.push(Rule { total, points, conditions, rows });
                }
            }
        }
    }
    arrange(&mut card);
    if card.classes.is_none() && card.range[0] >= 0.0 {
        let answers = ScorecardModel::try_from(card.clone())?.predict_inputs(data.inputs())?.values;
        card.has_floor = answers.iter().any(|&answer| answer < -1e-9 * card.range[1]);
    }
    Ok(card)
}

fn round_corners(targets: &mut Targets, draft: &mut Draft) -> Result<(), Error> {
    let mut tolerances = vec![[f64::INFINITY; 2]; draft.terms.len()];
    for total in 0..draft.parts.len() {
        let problem = targets.problem(total);
        // Only nearly exact data, or many more rows than were searched, leave this much to gain.
        tune(&problem, draft, total, &movable(&problem, draft, total), 20, 5.0)?;
        let part = &draft.parts[total];
        let ramps: Vec<_> = (0..draft.terms.len())
            .filter(|&term| matches!(draft.terms[term].set, Set::Ramp(_)))
            .collect();
        let moments = corner_moments(&problem, (&draft.terms, part), &ramps, 1e-9);
        for (place, column) in (part.lines.len()..moments.columns).enumerate() {
            let error = (problem.dispersion(moments.loss) / moments.gram(column, column)).sqrt();
            let tolerance = &mut tolerances[ramps[place / 2]][place % 2];
            *tolerance = tolerance.min(CORNER_ERRORS * error);
        }
        targets.update(draft, total);
    }
    for (term, tolerances) in draft.terms.iter_mut().zip(tolerances) {
        if let (Set::Ramp(corners), Some(number)) =
            (&mut term.set, targets.rows.features[term.feature].number())
        {
            let width = corners[1] - corners[0];
            let widest = if number.has_few_values() { 0.0 } else { CORNER_SHARE * width };
            for (corner, tolerance) in corners.iter_mut().zip(tolerances) {
                let tolerance = tolerance.min(widest).max(1e-6 * width);
                *corner = number
                    .axis
                    .apply(roundest(number.axis.restore(*corner), tolerance * number.axis.unit));
            }
        }
    }
    (0..draft.parts.len()).for_each(|total| targets.update(draft, total));
    Ok(())
}

/// Each total's base, and the points of its lines, in the data's units.
fn round_points(targets: &mut Targets, draft: &mut Draft) -> (Vec<f64>, Vec<Vec<f64>>) {
    let axis = if targets.classes.is_some() { Axis::IDENTITY } else { targets.axis };
    let features = targets.rows.features;
    let axis_of = |line: &Line| match line {
        Line::Slope(feature) => {
            features[*feature].number().map_or(Axis::IDENTITY, |number| number.axis)
        }
        _ => Axis::IDENTITY,
    };
    let (mut bases, mut all_points) = (Vec::new(), Vec::new());
    for total in 0..draft.parts.len() {
        let problem = targets.problem(total);
        let moments = problem.moments_with((&draft.terms, &draft.parts[total]), &[]);
        let (mut points, mut shift) = (Vec::new(), 0.0);
        let part =
            Selection::new(&problem, draft, total, &[], &moments).round(|line, scaled, error| {
                let factor = axis.unit / axis_of(line).unit;
                let rounded = roundest(
                    scaled * factor,
                    (POINTS_ERRORS * error).min(POINTS_SHARE * scaled.abs()) * factor,
                );
                shift -= rounded * axis_of(line).offset;
                points.push(rounded);
                rounded / factor
            });
        let error = (problem.dispersion(moments.loss) / moments.gram(0, 0)).sqrt().min(1.0);
        bases.push(roundest(
            axis.restore(part.points[0]) + shift,
            POINTS_ERRORS * error * axis.unit,
        ));
        all_points.push([0.0].into_iter().chain(points.into_iter().rev()).collect());
        draft.parts[total] = part;
        targets.update(draft, total);
    }
    (bases, all_points)
}

fn describe(data: &Dataset, input: usize, description: &Description, importance: f64) -> Input {
    let column = data.inputs().stored(input);
    let kind = match (description, &column.values) {
        (Description::Text { known, stand_in }, Values::Levels(levels)) => {
            let stand_in = stand_in.map(|code| levels.names[code].clone());
            let mut levels: Vec<_> = known.iter().map(|&code| levels.names[code].clone()).collect();
            levels.sort_unstable();
            Kind::Text { levels, stand_in }
        }
        (&Description::Number { stand_in }, Values::Numbers(numbers)) => {
            let values = (0..data.rows()).map(|row| numbers[data.inputs().stored_row(row)]);
            Kind::Number {
                range: values.fold([stand_in; 2], |[low, high], x| [low.min(x), high.max(x)]),
                stand_in,
            }
        }
        _ => unreachable!("a description is made from its column"),
    };
    Input { name: column.name.clone(), kind, importance }
}

fn test(
    data: &Dataset,
    descriptions: &[Description],
    rows: &Rows,
    draft: &Draft,
    degrees: &[f64],
    literal: Literal,
) -> Test {
    let term = &draft.terms[literal.term];
    let feature = &rows.features[term.feature];
    match (
        &term.set,
        &feature.form,
        &descriptions[feature.input],
        &data.inputs().stored(feature.input).values,
    ) {
        (&Set::Ramp([low, high]), Form::Number(number), ..) => {
            // The corners were round before they were standardised again.
            let [low, high] = [low, high].map(|corner| {
                roundest(number.axis.restore(corner), 1e-7 * (high - low) * number.axis.unit)
            });
            let [from, to] = if literal.is_negated { [high, low] } else { [low, high] };
            Test::Ramp { word: word(draft, degrees, literal).into(), from, to }
        }
        (
            Set::Bins(members),
            Form::Text { bins, .. },
            Description::Text { known, .. },
            Values::Levels(levels),
        ) => {
            let holds =
                |code: usize| (members[usize::from(bins[code])] == 1.0) != literal.is_negated;
            let mut names: Vec<_> = known
                .iter()
                .filter(|&&code| holds(code))
                .map(|&code| levels.names[code].clone())
                .collect();
            names.sort_unstable();
            Test::Levels { levels: names, if_missing: holds(bins.len() - 1) }
        }
        _ => Test::Missing(!literal.is_negated),
    }
}

/// A ramp is named by how many rows lie above it, and an input's ramps get different words in their order.
fn word(draft: &Draft, degrees: &[f64], literal: Literal) -> &'static str {
    let feature = draft.terms[literal.term].feature;
    let mut ramps: Vec<_> =
        (0..draft.terms.len()).filter(|&term| draft.terms[term].feature == feature).collect();
    ramps.sort_by(|&a, &b| degrees[b].total_cmp(&degrees[a]));
    let (mut place, mut free) = (0, 0);
    for (rank, &ramp) in ramps.iter().enumerate() {
        let natural = WORDS.iter().position(|&(_, least)| degrees[ramp] >= least).unwrap_or(0);
        place = natural.max(free).min(WORDS.len() - (ramps.len() - rank).min(WORDS.len()));
        free = place + 1;
        if ramp == literal.term {
            break;
        }
    }
    // With nothing to tell it from, the middle needs no adverb.
    let words =
        if ramps.len() == 1 && place == WORDS.len() / 2 { ["low", "high"] } else { WORDS[place].0 };
    words[usize::from(!literal.is_negated)]
}

/// Puts first the inputs that matter most, within each rule and among the lines of each total.
fn arrange(card: &mut Card) {
    let mut order: Vec<_> = (0..card.inputs.len()).collect();
    order.sort_by(|&a, &b| card.inputs[b].importance.total_cmp(&card.inputs[a].importance));
    let mut ranks = vec![0; order.len()];
    order.into_iter().enumerate().for_each(|(rank, input)| ranks[input] = rank);
    let place = |condition: &Condition| match condition.test {
        Test::Ramp { from, to, .. } => (ranks[condition.input], from.midpoint(to)),
        _ => (ranks[condition.input], 0.0),
    };
    let compare = |a: &Condition, b: &Condition| {
        place(a).partial_cmp(&place(b)).unwrap_or(std::cmp::Ordering::Equal)
    };
    card.slopes.sort_by_key(|slope| (slope.total, ranks[slope.input]));
    card.rules.iter_mut().for_each(|rule| rule.conditions.sort_by(compare));
    card.rules.sort_by(|a, b| {
        let first =
            |rule: &Rule| (rule.total, ranks[rule.conditions[0].input], rule.conditions.len());
        let conditions = a.conditions.iter().zip(&b.conditions).map(|(a, b)| compare(a, b));
        conditions.fold(first(a).cmp(&first(b)), std::cmp::Ordering::then)
    });
}

/// How the training rows meet a draft.
struct Usage {
    /// The mean degree of each term.
    degrees: Vec<f64>,
    rules: Vec<RuleUsage>,
    /// For each input, in standardised units.
    importances: Vec<f64>,
}

struct RuleUsage {
    /// How many rows meet it at all, and how many fall short of it at all.
    rows: [usize; 2],
    /// For each literal, the mean of the product of those on other inputs.
    others: Vec<f64>,
}

impl Usage {
    fn new(rows: &Rows, draft: &Draft, inputs: usize) -> Self {
        let input_of = |literal: &Literal| rows.features[draft.terms[literal.term].feature].input;
        let rules: Vec<_> =
            draft.lines().map(Line::literals).filter(|literals| !literals.is_empty()).collect();
        let sum_over_rows = |count: usize, add: &(dyn Fn(&mut Vec<f64>, &Fired, &Strip) + Sync)| {
            let add = |sums: &mut Array1<f64>, fired: &Fired| {
                let (mut is_real, mut of_tile) = (ONES, Vec::with_capacity(count));
                is_real[(rows.rows() - fired.tile * ONES.len()).min(ONES.len())..].fill(0.0);
                add(&mut of_tile, fired, &is_real);
                *sums += &Array1::from(of_tile);
            };
            rows.pass(&draft.terms, 500, || Array1::zeros(count), add, |a, b| a + b).into_iter()
        };
        let size = rows.rows() as f64;

        // For each literal of each rule: the product of those on other inputs, and of those on its own.
        let count =
            draft.terms.len() + rules.iter().map(|literals| 2 + 2 * literals.len()).sum::<usize>();
        let mut sums = sum_over_rows(count, &|sums, fired, is_real| {
            vectorized!(simd => {
                let mut product = Strip::ZERO;
                for degrees in fired.degrees {
                    sums.push(dot(simd, degrees, is_real));
                }
                for literals in &rules {
                    fired.product(simd, literals.iter().copied(), is_real, &mut product);
                    sums.push(product.iter().filter(|&&degree| degree > 1e-9).count() as f64);
                    sums.push(product.iter().zip(is_real.iter()).filter(|&(degree, full)| *degree < full - 1e-9).count() as f64);
                    for (literal, is_own) in literals.iter().flat_map(|literal| [(literal, false), (literal, true)]) {
                        let chosen = literals.iter().copied().filter(|other| (input_of(other) == input_of(literal)) == is_own);
                        fired.product(simd, chosen, is_real, &mut product);
                        sums.push(dot(simd, &product, &ONES));
                    }
                }
            });
        });
        let degrees = sums.by_ref().take(draft.terms.len()).map(|sum| sum / size).collect();
        let (mut usages, mut own_means) = (Vec::new(), Vec::new());
        for literals in &rules {
            let sums: Vec<_> = sums.by_ref().take(2 + 2 * literals.len()).collect();
            let means = |first: usize| {
                sums[first..].iter().step_by(2).map(|sum| sum / size).collect::<Vec<_>>()
            };
            usages.push(RuleUsage { rows: [sums[0] as usize, sums[1] as usize], others: means(2) });
            own_means.push(means(3));
        }

        let mut used: Vec<_> =
            used_features(draft).into_iter().map(|feature| rows.features[feature].input).collect();
        used.sort_unstable();
        used.dedup();
        let changes = sum_over_rows(used.len(), &|sums, fired, is_real| {
            vectorized!(simd => for &input in &used {
                let (mut sum, mut column, mut own_means) = (0.0, Strip::ZERO, own_means.iter());
                for part in &draft.parts {
                    let mut change = Strip::ZERO;
                    for (line, &points) in part.lines.iter().zip(&part.points) {
                        let means = if line.literals().is_empty() { None } else { own_means.next() };
                        let place = line.literals().iter().position(|literal| input_of(literal) == input);
                        if let (Some(means), Some(place)) = (means, place) {
                            fired.product(simd, line.literals().iter().copied().filter(|literal| input_of(literal) != input), is_real, &mut column);
                            add_scaled(simd, &mut change, &column, -points * means[place]);
                        } else if !matches!(line, Line::Slope(feature) if rows.features[*feature].input == input) {
                            continue;
                        }
                        fired.column(simd, line, is_real, &mut column);
                        add_scaled(simd, &mut change, &column, points);
                    }
                    sum += dot(simd, &Strip(change.0.map(f64::abs)), &ONES);
                }
                sums.push(sum);
            });
        });
        let mut importances = vec![0.0; inputs];
        used.iter().zip(changes).for_each(|(&input, change)| importances[input] = change / size);
        Self { degrees, rules: usages, importances }
    }
}
