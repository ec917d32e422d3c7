use gloaming_kernel::{Lanes, vectorized};
use gloaming_sets::{Hedge, Hedged, Membership, Shape};
use proptest::prelude::*;

use crate::{any_set, grid, set, straight_set, triangle};

/// The formulas as MathWorks and fuzzylite document them.
fn textbook(shape: &Shape, x: f64) -> f64 {
    let gauss = |c: f64, s: f64| (-(x - c).powi(2) / (2.0 * s * s)).exp();
    let sigmoid = |c: f64, a: f64| 1.0 / (1.0 + (-a * (x - c)).exp());
    let ramp = |a: f64, b: f64| if x >= b { 1.0 } else { ((x - a) / (b - a)).max(0.0) };
    let s = |a: f64, b: f64| match ramp(a, b) {
        t @ ..0.5 => 2.0 * t * t,
        t => 1.0 - 2.0 * (1.0 - t).powi(2),
    };
    match *shape {
        Shape::Triangle { corners: [a, b, c] } => ramp(a, b).min(1.0 - ramp(b, c)),
        Shape::Trapezoid { corners: [a, b, c, d] } => ramp(a, b).min(1.0 - ramp(c, d)),
        Shape::RampUp { corners: [a, b] } => ramp(a, b),
        Shape::RampDown { corners: [a, b] } => 1.0 - ramp(a, b),
        Shape::S { corners: [a, b] } => s(a, b),
        Shape::Z { corners: [a, b] } => 1.0 - s(a, b),
        Shape::Pi { corners: [a, b, c, d] } => s(a, b) * (1.0 - s(c, d)),
        Shape::Gaussian { center, width } => gauss(center, width),
        Shape::TwoSidedGaussian { centers: [a, b], widths: [u, v] } => {
            (if x < a { gauss(a, u) } else { 1.0 }) * (if x > b { gauss(b, v) } else { 1.0 })
        }
        Shape::GaussianOverlap { centers: [a, b], width } => gauss(a, width).min(gauss(b, width)),
        Shape::Bell { center, width, slope } => {
            1.0 / (1.0 + ((x - center) / width).abs().powf(2.0 * slope))
        }
        Shape::Sigmoid { center, slope } => sigmoid(center, slope),
        Shape::SigmoidDifference { centers: [a, b], slopes: [u, v] } => {
            (sigmoid(a, u) - sigmoid(b, v)).abs()
        }
        Shape::SigmoidProduct { centers: [a, b], slopes: [u, v] } => sigmoid(a, u) * sigmoid(b, v),
        Shape::Singleton { at } => f64::from(x == at),
        Shape::PiecewiseLinear { ref points } => {
            let steps = points.array_windows().map(|&[[a, u], [b, v]]| (v - u) * ramp(a, b));
            points[0][1] + steps.sum::<f64>()
        }
        Shape::Cosine { center, width } => {
            let turns = ((x - center) / width).clamp(-0.5, 0.5);
            f64::midpoint(1.0, (std::f64::consts::TAU * turns).cos())
        }
        Shape::Spike { center, width } => (-(10.0 / width * (x - center)).abs()).exp(),
        Shape::Concave { inflection, end } if (x < end) == (inflection < end) => {
            (end - inflection) / (2.0 * end - inflection - x)
        }
        Shape::Concave { .. } => 1.0,
        _ => unreachable!("every shape has its formula here"),
    }
}

proptest! {
    #[test]
    fn degrees_follow_the_formulas_in_every_form(set in any_set(), x in -4.0..14.0) {
        let expected = textbook(set.shape(), x);
        prop_assert!((set.degree(x) - expected).abs() < 1e-12);
        let hedged = Hedged { hedges: vec![Hedge::Not, Hedge::Very], set };
        let lanes = vectorized!(simd => hedged.at(Lanes::splat(simd, x)).to_array());
        for degree in [hedged.degree(x), lanes[3], hedged.ln_degree(x).exp()] {
            prop_assert!((degree - (1.0 - expected * expected)).abs() < 1e-12);
        }
    }

    #[test]
    fn degrees_stay_within_bounds_at_any_distance(set in any_set()) {
        for x in [f64::NEG_INFINITY, -1e300, -1e20, 1e20, 1e300, f64::MAX] {
            prop_assert!((0.0..=1.0).contains(&set.degree(x)), "{x}");
            let (hedged, x) = (Hedged::from(set.clone()), x.clamp(-1e300, 1e300));
            let lanes = vectorized!(simd => hedged.at(Lanes::splat(simd, x)).to_array());
            prop_assert!((lanes[0] - set.degree(x)).abs() < 1e-12, "{x}");
        }
        prop_assert!(set.degree(f64::NAN).is_nan());
    }

    #[test]
    fn cuts_and_supports_hold_exactly_the_points_that_belong(set in any_set(), alpha in 0.01..1.0) {
        let (cut, support) = (set.alpha_cut(alpha).unwrap(), set.support().unwrap());
        for x in grid(1000).map(|x| 2.0 * x - 5.0) {
            let is_in_cut = cut.iter().any(|&[a, b]| (a..=b).contains(&x));
            prop_assert_eq!(is_in_cut, set.degree(x) >= alpha, "{} in {:?}", x, cut);
            let is_in_support = (support[0]..=support[1]).contains(&x);
            prop_assert_eq!(is_in_support, set.degree(x) > 0.0 || set.shape().has_tails());
        }
    }

    #[test]
    fn straight_sets_join_exactly(a in straight_set(), b in straight_set(), half in -8..28, x in -4.0..14.0) {
        let joined = [a.intersection(&b), a.union(&b), a.complement()].map(Option::unwrap);
        for x in [f64::from(half) / 2.0, x] {
            let (p, q) = (a.degree(x), b.degree(x));
            for (set, expected) in joined.iter().zip([p.min(q), p.max(q), 1.0 - p]) {
                prop_assert!((set.degree(x) - expected).abs() < 1e-6, "{x} {set:?}");
            }
        }
    }

    #[test]
    fn a_saved_set_is_the_same_set(set in any_set(), scale in prop_oneof![Just(1.0), 0.1..1.0]) {
        let set = set.scaled(scale).unwrap();
        let saved = serde_json::to_string(&set).unwrap();
        prop_assert_eq!(serde_json::from_str::<Membership>(&saved).unwrap(), set);
    }
}

#[test]
fn tied_corners_make_vertical_edges_and_spikes() {
    assert_eq!([-1e-9, 0.0, 2.5].map(|x| triangle(0.0, 0.0, 5.0).degree(x)), [0.0, 1.0, 0.5]);
    let needle = set(Shape::PiecewiseLinear { points: vec![[5.0, 0.0], [5.0, 1.0], [5.0, 0.0]] });
    for spike in [needle, triangle(5.0, 5.0, 5.0), set(Shape::Singleton { at: 5.0 })] {
        assert_eq!([4.999, 5.0, 5.001].map(|x| spike.degree(x)), [0.0, 1.0, 0.0]);
        assert_eq!((spike.support(), spike.alpha_cut(0.3)), (Some([5.0; 2]), Ok(vec![[5.0; 2]])));
    }
}

#[test]
fn a_bell_is_1_at_its_centre_in_every_form() {
    let bell = Hedged::from(set(Shape::Bell { center: 2.0, width: 1.0, slope: 0.7 }));
    let lanes = vectorized!(simd => bell.at(Lanes::splat(simd, 2.0)).to_array());
    assert_eq!((bell.degree(2.0), lanes[0], bell.ln_degree(2.0)), (1.0, 1.0, 0.0));
}

#[test]
fn bad_parameters_are_named_and_never_loaded() {
    let message = |result: Result<Membership, _>| result.map(drop).unwrap_err();
    let refusals: [(gloaming_sets::Error, _); 3] = [
        (message(Membership::triangle(3.0, 2.0, 4.0)), "corners must ascend"),
        (message(Membership::triangle(0.0, f64::NAN, 4.0)), "NaN"),
        (message(Membership::gaussian(0.0, 0.0)), "width must be"),
    ];
    for (error, reason) in refusals {
        assert!(error.to_string().contains(reason), "{error}");
    }
    for damaged in [
        r#"{"shape": "piecewise_linear", "points": []}"#,
        r#"{"shape": "singleton", "at": 1, "scale": 2}"#,
        r#"{"shape": "singleton", "at": 1, "scael": 0.5}"#,
    ] {
        assert!(serde_json::from_str::<Membership>(damaged).is_err(), "{damaged}");
    }
}
