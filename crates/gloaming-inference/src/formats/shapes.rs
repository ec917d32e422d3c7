//! What the formats' shapes have in common.

use std::cmp::Ordering;

use gloaming_sets::{Membership, Shape};

use crate::Term;

/// How many parameters a shape takes, and what they make.
pub(super) type Reader = (usize, fn(&[f64]) -> Shape);

/// Further than any value that is evaluated.
pub(super) const FAR: f64 = gloaming_kernel::check::LARGEST;

pub(super) fn four(p: &[f64]) -> [f64; 4] {
    [p[0], p[1], p[2], p[3]]
}

pub(super) fn triangle(p: &[f64]) -> Shape {
    with_shoulders([p[0], p[1], p[1], p[2]], Shape::Triangle { corners: [p[0], p[1], p[2]] })
}

pub(super) fn trapezoid(p: &[f64]) -> Shape {
    with_shoulders(four(p), Shape::Trapezoid { corners: four(p) })
}

pub(super) fn rectangle(p: &[f64]) -> Shape {
    trapezoid(&[p[0], p[0], p[1], p[1]])
}

/// From 0 at the first parameter to 1 at the second.
pub(super) fn ramp(p: &[f64]) -> Shape {
    match p[0].total_cmp(&p[1]) {
        Ordering::Less => Shape::RampUp { corners: [p[0], p[1]] },
        Ordering::Greater => Shape::RampDown { corners: [p[1], p[0]] },
        Ordering::Equal => Shape::PiecewiseLinear { points: vec![[p[0], 0.0]] },
    }
}

/// A foot at infinity makes a shoulder that never ends.
fn with_shoulders([a, b, c, d]: [f64; 4], finite: Shape) -> Shape {
    if a.is_finite() && d.is_finite() {
        return finite;
    }
    let [a, b] = if a == f64::NEG_INFINITY { [-FAR; 2] } else { [a, b] };
    let [c, d] = if d == f64::INFINITY { [FAR; 2] } else { [c, d] };
    Shape::Trapezoid { corners: [a, b, c, d] }
}

/// The range of a variable whose file gives none: as far as its terms reach in jFuzzyLogic, whose
/// centroids end there.
pub(super) fn reach(terms: &[Term]) -> impl Iterator<Item = f64> {
    let ends = |set: &Membership| {
        let around = |center: f64, reach: f64| vec![center - reach, center + reach];
        match *set.shape() {
            Shape::Gaussian { center, width } => around(center, 4.0 * width),
            Shape::TwoSidedGaussian { centers: [a, b], widths: [left, right] } => {
                vec![a - 4.0 * left, b + 4.0 * right]
            }
            Shape::Bell { center, width, slope } => {
                around(center, width * 999_f64.powf(0.5 / slope))
            }
            Shape::Sigmoid { center, slope } => around(center, 9.0 / slope),
            Shape::SigmoidDifference { centers: [a, b], slopes: [s, t] }
            | Shape::SigmoidProduct { centers: [a, b], slopes: [s, t] } => {
                [around(a, 9.0 / s), around(b, 9.0 / t)].concat()
            }
            Shape::Spike { center, width } => around(center, width),
            Shape::Concave { inflection, end } => vec![end, end + 4.0 * (inflection - end)],
            ref shape => shape.landmarks(),
        }
    };
    terms.iter().flat_map(move |term| ends(&term.set)).filter(|x| x.abs() < FAR)
}
