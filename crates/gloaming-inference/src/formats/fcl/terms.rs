//! The standard's points and singletons, and jFuzzyLogic's shapes.

use gloaming_sets::{Membership, Shape};

use crate::Error;
use crate::formats::shapes::{Reader, trapezoid, triangle};
use crate::formats::text::Cursor;
use crate::formats::{Words, fll};

const READERS: Words<Reader> = &[
    ("TRIAN", (3, triangle)),
    ("TRAPE", (4, trapezoid)),
    ("GAUSS", (2, |p| Shape::Gaussian { center: p[0], width: p[1] })),
    ("GAUSS2", (4, |p| Shape::TwoSidedGaussian { centers: [p[0], p[2]], widths: [p[1], p[3]] })),
    ("GBELL", (3, |p| Shape::Bell { center: p[2], width: p[0].abs(), slope: p[1] })),
    ("SIGM", (2, |p| Shape::Sigmoid { center: p[1], slope: p[0] })),
    ("DSIGM", (4, |p| Shape::SigmoidDifference { centers: [p[1], p[3]], slopes: [p[0], p[2]] })),
    ("COSINE", (2, |p| Shape::Cosine { center: p[1], width: 2.0 * p[0] })),
];

pub(super) fn read_set(cursor: &mut Cursor) -> Result<Membership, Error> {
    let start = *cursor;
    let shape = if { start }.take("(") {
        let mut points = Vec::new();
        while { *cursor }.take("(") {
            points.push(cursor.pair(",")?);
            cursor.take(",");
        }
        Shape::PiecewiseLinear { points }
    } else if let Some(at) = cursor.signed() {
        Shape::Singleton { at }
    } else if start.rest().starts_with("Cosine") {
        return Err(start.error(
            "fuzzylite's `Cosine` is not supported, since jFuzzyLogic's `COSINE` takes other parameters",
        ));
    } else {
        let (count, shape) = match cursor.choice("a shape", READERS) {
            Ok(reader) => reader,
            // fuzzylite writes its own shapes into this format.
            Err(unknown) => {
                return fll::read_set(cursor)
                    .map_err(|cause| if cursor.is_at(start) { unknown } else { cause });
            }
        };
        let parameters = cursor.numbers()?;
        if parameters.len() != count {
            return Err(start
                .error(format!("this shape takes {count} numbers, but has {}", parameters.len())));
        }
        let shape = shape(&parameters);
        if dips_below_zero(&shape) {
            return Err(
                start.error("a `DSIGM` whose second curve rises above its first is not supported")
            );
        }
        shape
    };
    shape.try_into().map_err(|cause| start.error(cause))
}

/// jFuzzyLogic cuts a difference of sigmoids off at 0, where we and MATLAB take its magnitude.
fn dips_below_zero(shape: &Shape) -> bool {
    /// Where two curves cross this far out on their tails, they differ by under a millionth.
    const FAR_TAIL: f64 = 14.0;
    let Shape::SigmoidDifference { centers: [a, b], slopes: [s, t] } = *shape else { return false };
    let crossing = s * t * (a - b) / (s - t);
    !(s * t > 0.0 && s * (b - a) > 0.0 && crossing.abs() > FAR_TAIL)
}
