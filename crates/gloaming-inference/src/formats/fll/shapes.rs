//! fuzzylite's names and parameter orders for shapes.

use gloaming_sets::{Membership, Shape};

use crate::Error;
use crate::formats::Words;
use crate::formats::shapes::{FAR, Reader, four, ramp, rectangle, trapezoid, triangle};
use crate::formats::text::Cursor;

/// `Discrete` takes any even number of parameters.
const PAIRS: usize = usize::MAX;

const READERS: Words<Reader> = &[
    ("Triangle", (3, triangle)),
    ("Trapezoid", (4, trapezoid)),
    ("Ramp", (2, ramp)),
    ("Rectangle", (2, rectangle)),
    ("Discrete", (PAIRS, |p| Shape::PiecewiseLinear { points: p.as_chunks().0.to_vec() })),
    ("Gaussian", (2, |p| Shape::Gaussian { center: p[0], width: p[1].abs() })),
    (
        "GaussianProduct",
        (4, |p| Shape::TwoSidedGaussian {
            centers: [p[0], p[2]],
            widths: [p[1].abs(), p[3].abs()],
        }),
    ),
    ("Bell", (3, |p| Shape::Bell { center: p[0], width: p[1].abs(), slope: p[2] })),
    ("Sigmoid", (2, |p| Shape::Sigmoid { center: p[0], slope: p[1] })),
    (
        "SigmoidDifference",
        (4, |p| Shape::SigmoidDifference { centers: [p[0], p[3]], slopes: [p[1], p[2]] }),
    ),
    (
        "SigmoidProduct",
        (4, |p| Shape::SigmoidProduct { centers: [p[0], p[3]], slopes: [p[1], p[2]] }),
    ),
    ("SShape", (2, |p| Shape::S { corners: [p[0], p[1]] })),
    ("ZShape", (2, |p| Shape::Z { corners: [p[0], p[1]] })),
    ("PiShape", (4, |p| Shape::Pi { corners: four(p) })),
    ("Cosine", (2, |p| Shape::Cosine { center: p[0], width: p[1] })),
    ("Spike", (2, |p| Shape::Spike { center: p[0], width: p[1].abs() })),
    ("Concave", (2, |p| Shape::Concave { inflection: p[0], end: p[1] })),
    (
        "Binary",
        (2, |p| {
            if p[1] > p[0] {
                Shape::RampUp { corners: [p[0]; 2] }
            } else {
                Shape::RampDown { corners: [p[0]; 2] }
            }
        }),
    ),
];

/// A shape's name, its parameters, and perhaps a height.
pub(in crate::formats) fn read_set(cursor: &mut Cursor) -> Result<Membership, Error> {
    let start = *cursor;
    let (count, shape) = cursor.choice("a shape", READERS)?;
    let parameters = cursor.numbers()?;
    let count = if count == PAIRS { (parameters.len() & !1).max(2) } else { count };
    let (used, height) = match parameters.split_at_checked(count) {
        Some((used, [])) => (used, 1.0),
        Some((used, &[height])) => (used, height),
        _ => {
            let found = parameters.len();
            return Err(start.error(format!(
                "this shape takes {count} parameters and perhaps a height, but has {found}"
            )));
        }
    };
    Membership::try_from(shape(used))
        .and_then(|set| set.scaled(height))
        .map_err(|cause| start.error(cause))
}

/// The name and parameters, unless fuzzylite lacks the shape.
pub(super) fn written(shape: &Shape) -> Option<(&'static str, Vec<f64>)> {
    let endless = |x: f64| if x.abs() == FAR { x * f64::INFINITY } else { x };
    Some(match *shape {
        Shape::Triangle { corners } => ("Triangle", corners.to_vec()),
        Shape::Singleton { at } => ("Triangle", vec![at; 3]),
        Shape::Trapezoid { corners } => ("Trapezoid", corners.map(endless).to_vec()),
        Shape::RampUp { corners: [a, b] } if a == b => ("Binary", vec![a, f64::INFINITY]),
        Shape::RampDown { corners: [a, b] } if a == b => ("Binary", vec![a, f64::NEG_INFINITY]),
        Shape::RampUp { corners: [a, b] } => ("Ramp", vec![a, b]),
        Shape::RampDown { corners: [a, b] } => ("Ramp", vec![b, a]),
        Shape::S { corners } => ("SShape", corners.to_vec()),
        Shape::Z { corners } => ("ZShape", corners.to_vec()),
        Shape::Pi { corners } => ("PiShape", corners.to_vec()),
        Shape::Gaussian { center, width } => ("Gaussian", vec![center, width]),
        Shape::TwoSidedGaussian { centers: [a, b], widths: [s, t] } => {
            ("GaussianProduct", vec![a, s, b, t])
        }
        Shape::Bell { center, width, slope } => ("Bell", vec![center, width, slope]),
        Shape::Sigmoid { center, slope } => ("Sigmoid", vec![center, slope]),
        Shape::SigmoidDifference { centers: [a, b], slopes: [s, t] } => {
            ("SigmoidDifference", vec![a, s, t, b])
        }
        Shape::SigmoidProduct { centers: [a, b], slopes: [s, t] } => {
            ("SigmoidProduct", vec![a, s, t, b])
        }
        Shape::Cosine { center, width } => ("Cosine", vec![center, width]),
        Shape::Spike { center, width } => ("Spike", vec![center, width]),
        Shape::Concave { inflection, end } => ("Concave", vec![inflection, end]),
        Shape::PiecewiseLinear { ref points } => ("Discrete", points.as_flattened().to_vec()),
        _ => return None,
    })
}
