use gloaming_inference::*;
use proptest::prelude::*;

use crate::{TIPPER, any_rows, any_system, parse};

proptest! {
    #[test]
    fn a_row_is_in_a_gap_exactly_if_it_has_no_answer(system in prop_oneof![any_system(Hedge::ALL), crate::nested::nested_system(&[Hedge::Very])], x in any_rows(60)) {
        let gaps = system.gaps();
        prop_assume!(gaps.complete);
        for ((row, output), value) in system.predict(x.view()).unwrap().values.indexed_iter() {
            let holds = |gap: &Gap| {
                let mut sides = gap.bounds.iter().zip(x.row(row));
                gap.output == output && sides.all(|(&[low, high], x)| (low..=high).contains(x))
            };
            // Near the top of a curve, the complement of a bracket rounds to 0.
            let mut conditions = system.rules().iter().filter(|rule| !rule.when.is_flat()).flat_map(|rule| &rule.when);
            if value.is_nan() && conditions.any(|c| system.inputs()[c.input].terms[c.term].set.shape().has_tails()) {
                continue;
            }
            prop_assert_eq!(gaps.found.iter().any(holds), value.is_nan());
        }
    }
}

#[test]
fn a_gap_is_given_by_its_corners() {
    assert_eq!(parse(TIPPER).unwrap().gaps().found, []);
    let rules = "if food is rancid then tip is cheap\nif food is delicious then tip is generous";
    let gaps = parse(rules).unwrap().gaps().found;
    assert_eq!((gaps.len(), &gaps[0].bounds[..]), (1, &[[0.0, 10.0], [3.0, 7.0]][..]));
}
