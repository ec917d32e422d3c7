use gloaming_sets::{Hedge, TConorm, TNorm, TriangularNumber};
use proptest::prelude::*;

use crate::degree;

/// Each pair, with its values at 0.75 and 0.5.
const PAIRS: [(TNorm, TConorm, [f64; 2]); 7] = [
    (TNorm::Minimum, TConorm::Maximum, [0.5, 0.75]),
    (TNorm::Product, TConorm::ProbabilisticOr, [0.375, 0.875]),
    (TNorm::Lukasiewicz, TConorm::Lukasiewicz, [0.25, 1.0]),
    (TNorm::Drastic, TConorm::Drastic, [0.0, 1.0]),
    (TNorm::Einstein, TConorm::Einstein, [1.0 / 3.0, 10.0 / 11.0]),
    (TNorm::Hamacher, TConorm::Hamacher, [3.0 / 7.0, 0.8]),
    (TNorm::Nilpotent, TConorm::Nilpotent, [0.5, 1.0]),
];

type Crisp = fn(f64, f64) -> f64;

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-12
}

#[test]
fn norms_and_hedges_have_their_textbook_values() {
    for (and, or, [both, either]) in PAIRS {
        assert!(is_close(and.apply(0.75, 0.5), both), "{and:?}");
        assert!(is_close(or.apply(0.75, 0.5), either), "{or:?}");
    }
    let hedged: Vec<_> = Hedge::ALL.iter().map(|hedge| hedge.apply(0.25)).collect();
    assert_eq!(hedged, [0.75, 0.5, 0.0625, 0.015_625, 0.125, 0.125_f64.sqrt()]);
    assert_eq!([Hedge::Indeed.apply(0.75), Hedge::Seldom.apply(0.875)], [0.875, 0.75]);
}

fn number() -> impl Strategy<Value = TriangularNumber> {
    (-9.0..9.0, 0.0..5.0, 0.0..5.0)
        .prop_map(|(low, a, b)| TriangularNumber::new(low, low + a, low + a + b).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn norms_obey_their_laws(a in degree(), b in degree(), c in degree()) {
        for (and, or, _) in PAIRS {
            let (t, s) = (|a: f64, b| and.apply(a, b), |a: f64, b| or.apply(a, b));
            for (f, identity) in [(&t as &dyn Fn(f64, f64) -> f64, 1.0), (&s, 0.0)] {
                prop_assert!((0.0..=1.0).contains(&f(a, b)), "{and:?} is bounded");
                prop_assert!(is_close(f(a, identity), a), "{and:?} has an identity");
                prop_assert!(is_close(f(a, b), f(b, a)), "{and:?} commutes");
                prop_assert!(is_close(f(f(a, b), c), f(a, f(b, c))), "{and:?} associates");
                prop_assert!(f(a, b.min(c)) <= f(a, b.max(c)) + 1e-15, "{and:?} is monotone");
            }
            prop_assert!(is_close(s(a, b), 1.0 - t(1.0 - a, 1.0 - b)), "{and:?} is dual to {or:?}");
        }
    }

    #[test]
    fn fuzzy_arithmetic_holds_every_crisp_result(
        p in number(), q in number(), s in degree(), t in degree(),
    ) {
        let within = |[low, _, high]: [f64; 3], share: f64| low + share * (high - low);
        let (x, y) = (within(p.corners(), s), within(q.corners(), t));
        let operations: [(_, Crisp); 4] = [
            (p.plus(q), |a, b| a + b),
            (p.minus(q), |a, b| a - b),
            (p.times(q), |a, b| a * b),
            (p.divided_by(q), |a, b| a / b),
        ];
        prop_assert_eq!(operations[3].0.is_err(), q.corners()[0] * q.corners()[2] <= 0.0);
        for (result, crisp) in operations.into_iter().filter(|(result, _)| result.is_ok()) {
            let [low, peak, high] = result.unwrap().corners();
            let slack = 1e-9 * (1.0 + high - low);
            prop_assert!((low - slack..=high + slack).contains(&crisp(x, y)));
            prop_assert_eq!(peak, crisp(p.corners()[1], q.corners()[1]));
            let ends = [0, 2].map(|i| [0, 2].map(|j| crisp(p.corners()[i], q.corners()[j])));
            prop_assert!(ends.as_flattened().contains(&low) && ends.as_flattened().contains(&high));
        }
    }
}
