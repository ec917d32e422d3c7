//! The format's names and parameter orders for shapes.

use gloaming_sets::{Membership, Shape};

use crate::formats::Words;
use crate::formats::shapes::{FAR, Reader, four, ramp, rectangle, trapezoid, triangle};

/// Widths are squared or taken by magnitude, and ANFIS does leave some negative.
pub(super) const READERS: Words<Reader> = &[
    ("trimf", (3, triangle)),
    ("trapmf", (4, trapezoid)),
    ("gaussmf", (2, |p| Shape::Gaussian { center: p[1], width: p[0].abs() })),
    (
        "gauss2mf",
        (4, |p| Shape::TwoSidedGaussian {
            centers: [p[1], p[3]],
            widths: [p[0].abs(), p[2].abs()],
        }),
    ),
    ("gbellmf", (3, |p| Shape::Bell { center: p[2], width: p[0].abs(), slope: p[1] })),
    ("sigmf", (2, |p| Shape::Sigmoid { center: p[1], slope: p[0] })),
    ("dsigmf", (4, |p| Shape::SigmoidDifference { centers: [p[1], p[3]], slopes: [p[0], p[2]] })),
    ("psigmf", (4, |p| Shape::SigmoidProduct { centers: [p[1], p[3]], slopes: [p[0], p[2]] })),
    ("smf", (2, |p| Shape::S { corners: edge(p[0], p[1]) })),
    ("zmf", (2, |p| Shape::Z { corners: edge(p[0], p[1]) })),
    ("pimf", (4, |p| Shape::Pi { corners: four(&[edge(p[0], p[1]), edge(p[2], p[3])].concat()) })),
    ("linsmf", (2, |p| Shape::RampUp { corners: [p[0], p[1]] })),
    ("linzmf", (2, |p| Shape::RampDown { corners: [p[0], p[1]] })),
    // The rest are fuzzylite's.
    ("rectmf", (2, rectangle)),
    ("rampmf", (2, ramp)),
];

/// A set that holds everywhere.
pub(super) const EVERYWHERE: Shape = Shape::Trapezoid { corners: [-FAR, -FAR, FAR, FAR] };

/// MATLAB makes a step of a curved edge whose corners are the wrong way round.
fn edge(a: f64, b: f64) -> [f64; 2] {
    if a <= b { [a, b] } else { [a.midpoint(b); 2] }
}

/// The set of a shape. In MATLAB, a trapezoid whose top ends before it starts is the triangle below
/// its two edges, which is lower than 1.
pub(super) fn set(shape: Shape) -> Result<Membership, gloaming_sets::Error> {
    match shape {
        Shape::Trapezoid { corners: [a, b, c, d] } if a <= b && c < b && c <= d && a < d => {
            let height = (d - a) / ((b - a) + (d - c));
            Membership::triangle(a, (a + height * (b - a)).min(d), d)?.scaled(height)
        }
        shape => shape.try_into(),
    }
}

/// The name and parameters, or else what the set is called in a refusal.
pub(super) fn written(set: &Membership) -> Result<(&'static str, Vec<f64>), &'static str> {
    Ok(match *set.shape() {
        Shape::Triangle { corners: [a, peak, d] } if set.scale() < 1.0 && a < d => {
            ("trapmf", vec![a, a + (peak - a) / set.scale(), d - (d - peak) / set.scale(), d])
        }
        _ if set.scale() < 1.0 => return Err("a scaled set"),
        Shape::Triangle { corners } => ("trimf", corners.to_vec()),
        Shape::Singleton { at } => ("trimf", vec![at; 3]),
        Shape::Trapezoid { corners } => ("trapmf", corners.to_vec()),
        // Only recent releases of MATLAB know the ramps, and every reader knows trapezoids.
        Shape::RampUp { corners: [a, b] } => ("trapmf", vec![a, b, FAR, FAR]),
        Shape::RampDown { corners: [c, d] } => ("trapmf", vec![-FAR, -FAR, c, d]),
        Shape::S { corners } => ("smf", corners.to_vec()),
        Shape::Z { corners } => ("zmf", corners.to_vec()),
        Shape::Pi { corners } => ("pimf", corners.to_vec()),
        Shape::Gaussian { center, width } => ("gaussmf", vec![width, center]),
        Shape::TwoSidedGaussian { centers: [a, b], widths: [s, t] } => {
            ("gauss2mf", vec![s, a, t, b])
        }
        Shape::Bell { center, width, slope } => ("gbellmf", vec![width, slope, center]),
        Shape::Sigmoid { center, slope } => ("sigmf", vec![slope, center]),
        Shape::SigmoidDifference { centers: [a, b], slopes: [s, t] } => {
            ("dsigmf", vec![s, a, t, b])
        }
        Shape::SigmoidProduct { centers: [a, b], slopes: [s, t] } => ("psigmf", vec![s, a, t, b]),
        Shape::GaussianOverlap { .. } => return Err("the overlap of two Gaussians"),
        Shape::PiecewiseLinear { ref points } => (
            "trapmf",
            as_trapezoid(points).ok_or("a piecewise-linear shape that is no trapezoid")?.to_vec(),
        ),
        _ => return Err("a shape that MATLAB lacks"),
    })
}

/// The corners of points that rise from 0 to 1 at most once, and then fall at most once.
fn as_trapezoid(points: &[[f64; 2]]) -> Option<[f64; 4]> {
    let first = points.iter().position(|&[_, degree]| degree != 0.0)?;
    let last = points.iter().rposition(|&[_, degree]| degree != 0.0)?;
    if points[first..=last].iter().any(|&[_, degree]| degree != 1.0) {
        return None;
    }
    let [a, b] = first.checked_sub(1).map_or([-FAR; 2], |foot| [points[foot][0], points[first][0]]);
    let [c, d] = points.get(last + 1).map_or([FAR; 2], |foot| [points[last][0], foot[0]]);
    Some([a, b, c, d])
}
