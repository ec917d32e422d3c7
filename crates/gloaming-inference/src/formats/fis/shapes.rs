//! The format's names and parameter orders for shapes.

use std::cmp::Ordering;

use gloaming_sets::Shape;

use super::names::Names;

/// How many parameters a shape takes, and what they make.
type Reader = (usize, fn(&[f64]) -> Shape);

/// Widths are squared or taken by magnitude, and ANFIS does leave some negative.
pub(super) const READERS: Names<Reader> = &[
    (
        "trimf",
        (3, |p| {
            straight([p[0], p[1], p[1], p[2]], Shape::Triangle { corners: [p[0], p[1], p[2]] })
        }),
    ),
    ("trapmf", (4, |p| straight(four(p), Shape::Trapezoid { corners: four(p) }))),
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
    ("rectmf", (2, |p| Shape::Trapezoid { corners: [p[0], p[0], p[1], p[1]] })),
    (
        "rampmf",
        (2, |p| match p[0].total_cmp(&p[1]) {
            Ordering::Less => Shape::RampUp { corners: [p[0], p[1]] },
            Ordering::Greater => Shape::RampDown { corners: [p[1], p[0]] },
            Ordering::Equal => Shape::PiecewiseLinear { points: vec![[p[0], 0.0]] },
        }),
    ),
];

/// Further than any value that is evaluated.
const FAR: f64 = gloaming_kernel::check::LARGEST;

/// A set that holds everywhere.
pub(super) const EVERYWHERE: Shape = Shape::Trapezoid { corners: [-FAR, -FAR, FAR, FAR] };

fn four(p: &[f64]) -> [f64; 4] {
    [p[0], p[1], p[2], p[3]]
}

/// MATLAB makes a step of a curved edge whose corners are the wrong way round.
fn edge(a: f64, b: f64) -> [f64; 2] {
    if a <= b { [a, b] } else { [a.midpoint(b); 2] }
}

/// A foot at infinity makes a shoulder that never ends.
fn straight([a, b, c, d]: [f64; 4], finite: Shape) -> Shape {
    if a.is_finite() && d.is_finite() {
        return finite;
    }
    let [a, b] = if a == f64::NEG_INFINITY { [-FAR; 2] } else { [a, b] };
    let [c, d] = if d == f64::INFINITY { [FAR; 2] } else { [c, d] };
    Shape::Trapezoid { corners: [a, b, c, d] }
}

/// The name and parameters, or else what the shape is called in a refusal.
pub(super) fn written(shape: &Shape) -> Result<(&'static str, Vec<f64>), &'static str> {
    Ok(match *shape {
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
        Shape::PiecewiseLinear { .. } => return Err("a piecewise-linear shape"),
        _ => return Err("a shape that MATLAB lacks"),
    })
}
