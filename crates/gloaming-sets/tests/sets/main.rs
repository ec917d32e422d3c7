//! Sets against their formulas, their laws, and brute force.

mod laws;
mod shapes;
mod type_2;
mod unions;

use gloaming_sets::{Membership, Shape};
use proptest::prelude::*;

fn set(shape: Shape) -> Membership {
    shape.try_into().unwrap()
}

fn triangle(a: f64, b: f64, c: f64) -> Membership {
    Membership::triangle(a, b, c).unwrap()
}

/// Whole numbers in order, so that corners tie with each other and with those of other sets.
fn corners<const N: usize>() -> impl Strategy<Value = [f64; N]> {
    prop::array::uniform(-2..=12).prop_map(|mut corners: [i32; N]| {
        corners.sort_unstable();
        corners.map(f64::from)
    })
}

/// Sets with some area between -2 and 12.
fn straight_set() -> impl Strategy<Value = Membership> {
    let wide = |corners: &[f64]| corners[0] < corners[corners.len() - 1];
    let points = |(x, degrees): ([f64; 4], [f64; 4])| {
        let points = x.into_iter().zip(degrees).zip(0..).map(|((x, y), k)| [x + f64::from(k), y]);
        Shape::PiecewiseLinear { points: points.collect() }
    };
    prop_oneof![
        corners().prop_filter("", move |c| wide(c)).prop_map(|corners| Shape::Triangle { corners }),
        corners()
            .prop_filter("", move |c| wide(c))
            .prop_map(|corners| Shape::Trapezoid { corners }),
        corners().prop_map(|corners| Shape::RampUp { corners }),
        corners().prop_map(|corners| Shape::RampDown { corners }),
        (corners(), prop::array::uniform4(0.0..1.0)).prop_map(points),
    ]
    .prop_map(set)
}

fn curved_set() -> impl Strategy<Value = Membership> {
    let (center, width, slope) = (|| 0.0..10.0, || 0.2..3.0, || prop_oneof![-6.0..-0.5, 0.5..6.0]);
    let pair = move || ([center(), center()], [slope(), slope()]);
    prop_oneof![
        corners().prop_map(|corners| Shape::S { corners }),
        corners().prop_map(|corners| Shape::Z { corners }),
        corners().prop_filter("", |c| c[0] < c[3]).prop_map(|corners| Shape::Pi { corners }),
        (center(), width()).prop_map(|(center, width)| Shape::Gaussian { center, width }),
        ([center(), center()], [width(), width()])
            .prop_map(|(centers, widths)| Shape::TwoSidedGaussian { centers, widths }),
        ([center(), center()], 1.0..3.0)
            .prop_map(|(centers, width)| Shape::GaussianOverlap { centers, width }),
        (center(), width(), 0.4..5.0).prop_map(|(center, width, slope)| Shape::Bell {
            center,
            width,
            slope
        }),
        (center(), 1.0..8.0).prop_map(|(center, width)| Shape::Cosine { center, width }),
        (center(), 2.0..20.0).prop_map(|(center, width)| Shape::Spike { center, width }),
        (center(), slope())
            .prop_map(|(end, reach)| Shape::Concave { inflection: end + reach, end }),
        (center(), slope()).prop_map(|(center, slope)| Shape::Sigmoid { center, slope }),
        pair().prop_map(|(centers, slopes)| Shape::SigmoidDifference { centers, slopes }),
        pair().prop_map(|(centers, slopes)| Shape::SigmoidProduct { centers, slopes }),
    ]
    .prop_map(set)
}

fn any_set() -> impl Strategy<Value = Membership> {
    prop_oneof![straight_set(), curved_set()]
}

/// A degree, often at an end of the scale.
fn degree() -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(0.0), 1 => Just(1.0), 4 => 0.0..1.0]
}

/// The middles of equal cells from 0 to 10, none of which straddles a whole number.
fn grid(cells: u32) -> impl Iterator<Item = f64> + Clone {
    (0..cells).map(move |cell| 10.0 * (f64::from(cell) + 0.5) / f64::from(cells))
}
