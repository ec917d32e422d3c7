use gloaming_inference::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{any_rows, any_system, distance, triangle};

/// The system with each term's lower function `scale` times its upper.
pub(crate) fn uncertain(system: &RuleSystem, scale: f64, type_reducer: TypeReducer) -> RuleSystem {
    let blur = |variables: &[Variable]| {
        let mut variables = variables.to_vec();
        for term in variables.iter_mut().flat_map(|variable| &mut variable.terms) {
            term.lower = Some(term.set.clone().scaled(scale).unwrap());
        }
        variables
    };
    let twin =
        RuleSystem::new(blur(system.inputs()), blur(system.outputs()), system.rules().to_vec());
    twin.unwrap().using(system.operators().with_type_reducer(type_reducer)).unwrap()
}

fn averaging_system() -> impl Strategy<Value = RuleSystem> {
    any_system(Hedge::ALL).prop_map(|system| {
        let defuzzifier =
            if system.is_tsk() { Defuzzifier::WeightedAverage } else { Defuzzifier::Centroid };
        let operators = system.operators().with_defuzzifier(defuzzifier);
        system.using(operators).unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn a_system_with_no_uncertainty_equals_its_type_1_twin(
        system in averaging_system(),
        reducer in select(&[TypeReducer::KarnikMendel, TypeReducer::Eiasc, TypeReducer::NieTan]),
        x in any_rows(12),
    ) {
        let twin = uncertain(&system, 1.0, reducer);
        prop_assert!(twin.is_type_2());
        let [a, b] = [&system, &twin].map(|system| system.predict(x.view()).unwrap().values);
        prop_assert!(distance(&a, &b) < 1e-6, "{a} {b}");
    }

    #[test]
    fn single_rows_of_either_type_allocate_nothing(
        type_1 in any_system(Hedge::ALL),
        averaging in averaging_system(),
        reducer in select(&[TypeReducer::KarnikMendel, TypeReducer::Eiasc]),
        x in any_rows(6),
    ) {
        let type_2 = uncertain(&averaging, 0.7, reducer);
        for (system, mode) in [(&type_1, Mode::Exact), (&type_1, Mode::Matlab), (&type_2, Mode::Exact)] {
            let mut single = system.evaluator_in(mode).unwrap();
            let rows = x.as_slice().unwrap().chunks(2).chain([&[-500.0, 500.0][..]]);
            let counts = allocation_counter::measure(|| rows.for_each(|x| _ = single.evaluate(x).unwrap()));
            prop_assert_eq!(counts.count_total, 0);
        }
    }

    #[test]
    fn an_interval_holds_the_answer_of_the_upper_functions(system in averaging_system(), x in any_rows(6)) {
        let twin = uncertain(&system, 0.7, TypeReducer::KarnikMendel);
        let (crisp, mut single) = (system.predict(x.view()).unwrap().values, twin.evaluator());
        for ((row, output), &value) in crisp.indexed_iter().filter(|(_, value)| !value.is_nan()) {
            single.evaluate(&x.row(row).to_vec()).unwrap();
            let Interval { lower, upper } = single.intervals()[output].unwrap();
            prop_assert!(lower - 1e-6 <= value && value <= upper + 1e-6, "{lower} {value} {upper}");
        }
    }
}

#[test]
fn a_tsk_interval_follows_from_the_extreme_weights() {
    let term = |peak: f64| {
        let upper = triangle(peak - 10.0, peak, peak + 10.0);
        IntervalSet::new(upper.clone().scaled(0.5).unwrap(), upper).unwrap()
    };
    let x = Variable::new("x", 0.0, 10.0)
        .interval_term("low", term(0.0))
        .interval_term("high", term(10.0));
    let rules = "if x is high then y = 12\nif x is low then y = 0";
    let system = RuleSystem::parse(vec![x], vec![Variable::new("y", 0.0, 12.0)], rules).unwrap();
    let mut single = system.evaluator();
    assert_eq!(single.evaluate(&[5.0]).unwrap(), [Some(6.0)]);
    assert_eq!(single.intervals(), [Some(Interval { lower: 4.0, upper: 8.0 })]);

    assert_eq!(system.evaluator_in(Mode::Matlab).unwrap_err(), Error::Type2InMatlab);
    assert!(system.to_fis().unwrap_err().to_string().contains("a type-2 set, such as `low`"));
}
