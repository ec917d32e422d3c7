//! Moves the ramps' corners and the points together, by damped Gauss-Newton steps.

use gloaming_kernel::{GROUPS, Lanes, Strip, vectorized};
use gloaming_solve::NormalEquations;

use super::draft::{Draft, Fired, Line, Part, Set, Term, add_scaled};
use super::problem::{Moments, Problem};
use crate::Error;

/// The ramps that a total can move: those that no other total has, on inputs of many values.
pub(super) fn movable(problem: &Problem, draft: &Draft, total: usize) -> Vec<usize> {
    let has = |part: &Part, term| {
        part.lines.iter().flat_map(Line::literals).any(|literal| literal.term == term)
    };
    let is_movable = |&term: &usize| {
        let is_fine = problem.rows.features[draft.terms[term].feature]
            .number()
            .is_some_and(|number| !number.has_few_values());
        is_fine
            && draft
                .parts
                .iter()
                .enumerate()
                .all(|(other, part)| has(part, term) == (other == total))
    };
    (0..draft.terms.len()).filter(is_movable).collect()
}

/// The moments of a part's lines, and then of the total's derivatives by the two corners of each ramp. Rows
/// within `margin` widths beyond a corner count as on the ramp.
pub(super) fn corner_moments(
    problem: &Problem,
    (terms, part): (&[Term], &Part),
    ramps: &[usize],
    margin: f64,
) -> Moments {
    let fill = |fired: &Fired, root: &Strip, columns: &mut [Strip]| {
        vectorized!(simd => for (&ramp, [by_from, by_to]) in ramps.iter().zip(columns.as_chunks_mut().0) {
            let Term { feature, set: Set::Ramp([from, to]) } = terms[ramp] else { continue };
            let (mut by_degree, mut others) = (Strip::ZERO, Strip::ZERO);
            for (line, &points) in part.lines.iter().zip(&part.points) {
                if let Some(literal) = line.literals().iter().find(|literal| literal.term == ramp) {
                    fired.product(simd, line.literals().iter().copied().filter(|other| other.term != ramp), root, &mut others);
                    add_scaled(simd, &mut by_degree, &others, if literal.is_negated { -points } else { points });
                }
            }
            let (z, steepness) = (fired.rows.numbers(fired.tile, feature), (to - from).recip());
            let (zero, reach) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 0.5 + margin));
            for group in 0..GROUPS {
                let degree = (z.load(simd, group) - from) * steepness;
                let is_on_ramp = (degree - 0.5).max(-(degree - 0.5)).at_most(reach);
                let pull = is_on_ramp.select(by_degree.load(simd, group) * steepness, zero);
                by_from.store(group, pull * (degree - 1.0));
                by_to.store(group, -(pull * degree));
            }
        });
    };
    problem.moments((terms, part), 2 * ramps.len(), fill)
}

/// Takes up to `steps` steps, or stops when one gains less deviance than `tolerance`. With no `ramps`, these
/// are Newton's steps for the points.
pub(super) fn tune(
    problem: &Problem,
    draft: &mut Draft,
    total: usize,
    ramps: &[usize],
    steps: usize,
    tolerance: f64,
) -> Result<(), Error> {
    let measure = |terms: &[Term], part: &Part| {
        let moments = corner_moments(problem, (terms, part), ramps, -1e-9);
        (problem.deviance(moments.loss) + problem.penalty(part), moments)
    };
    let (mut cost, mut moments) = measure(&draft.terms, &draft.parts[total]);
    let mut length = 1.0;
    for _ in 0..steps {
        let (terms, part, expected) =
            step(problem, (&draft.terms, &draft.parts[total]), ramps, &moments, length)?;
        if expected < tolerance {
            break;
        }
        let (new_cost, new_moments) = measure(&terms, &part);
        if new_cost < cost {
            (draft.terms, draft.parts[total]) = (terms, part);
            (cost, moments) = (new_cost, new_moments);
            length = (2.0 * length).min(1.0);
        } else {
            length *= 0.3;
        }
    }
    Ok(())
}

/// The terms and points after a step of this share of the full length, and the deviance that it should gain.
fn step(
    problem: &Problem,
    (terms, part): (&[Term], &Part),
    ramps: &[usize],
    moments: &Moments,
    length: f64,
) -> Result<(Vec<Term>, Part, f64), Error> {
    let (lines, size, dispersion) =
        (part.lines.len(), moments.columns, problem.dispersion(moments.loss));
    let corners =
        |ramp: usize| if let Set::Ramp(corners) = terms[ramp].set { corners } else { [0.0, 1.0] };
    let damping = |a: usize| {
        if let Some(line) = part.lines.get(a) {
            dispersion * problem.precision(line) + 1e-14 * moments.gram(a, a)
        } else {
            // Where the rows say little, a corner moves by a small part of its ramp's width.
            let [from, to] = corners(ramps[(a - lines) / 2]);
            dispersion / (0.1 * (to - from)).powi(2)
                + 0.01 * moments.gram(a, a) * dispersion.min(1.0)
        }
    };
    let gradient = |a: usize| {
        moments.gradient(a)
            - part
                .lines
                .get(a)
                .map_or(0.0, |line| dispersion * problem.precision(line) * part.points[a])
    };
    let product = |a: usize, b: usize| match (a == size, b == size) {
        (false, false) => moments.gram(a, b) + if a == b { damping(a) } else { 0.0 },
        (true, true) => 0.0,
        _ => gradient(a.min(b)),
    };
    let change = NormalEquations::from_products(size, product).solve(|_| {})?.coefficients * length;
    let expected = (0..size).map(|a| change[a] * gradient(a)).sum::<f64>() / dispersion;

    let (mut terms, mut part) = (terms.to_vec(), part.clone());
    part.points.iter_mut().zip(&change).for_each(|(points, change)| *points += change);
    for (place, &ramp) in ramps.iter().enumerate() {
        let Some(number) = problem.rows.features[terms[ramp].feature].number() else { continue };
        let [from, to] = corners(ramp);
        let width = to - from;
        // A ramp keeps at least a third of its width, and stays within the data.
        let from = (from + change[lines + 2 * place].clamp(-width, width / 3.0))
            .max(number.range[0].min(from));
        let to = (to + change[lines + 2 * place + 1].clamp(-width / 3.0, width))
            .min(number.range[1].max(to));
        terms[ramp].set = Set::Ramp([from, to]);
    }
    Ok((terms, part, expected))
}
