//! The step in which a column was recorded, found from its values.

/// Rounding matters most at the smallest values, and large ones may be recorded more coarsely.
const SMALLEST: usize = 12;
/// The share of rows that must lie on a step's multiples. The others may be from a finer scale.
const ON_STEP: f64 = 0.85;
/// As a share of a step. Values that were converted to other units are rounded again.
const TOLERANCE: f64 = 0.06;
/// A step below this share of the smallest value cannot bend a line.
const NEGLIGIBLE: f64 = 0.005;

/// The largest step that the smallest values keep to, whatever their units.
pub(super) fn recording_step(values: &[f64]) -> Option<f64> {
    let smallest = smallest_values(values);
    let &(anchor, most) = smallest.iter().rev().max_by_key(|value| value.1)?;
    let others = smallest.iter().map(|value| value.1).sum::<usize>() - most;
    if smallest.len() < 3 {
        return None;
    }
    let holds = |step: f64| {
        let is_on_step = |value: f64| {
            let steps = (value - anchor) / step;
            steps.round() != 0.0 && (steps - steps.round()).abs() <= TOLERANCE
        };
        let rows: usize =
            smallest.iter().filter(|value| is_on_step(value.0)).map(|value| value.1).sum();
        rows as f64 >= ON_STEP * others as f64
    };
    let gaps = smallest.windows(2).map(|pair| pair[1].0 - pair[0].0);
    let step = gaps.filter(|&gap| holds(gap)).reduce(f64::max)?;
    (step > NEGLIGIBLE * smallest[0].0).then_some(step)
}

/// The smallest distinct values in order, each with its number of rows.
fn smallest_values(values: &[f64]) -> Vec<(f64, usize)> {
    let mut smallest = Vec::<(f64, usize)>::with_capacity(SMALLEST + 1);
    for &value in values {
        let place = smallest.partition_point(|other| other.0 < value * (1.0 - 1e-9));
        match smallest.get_mut(place) {
            Some(same) if same.0 <= value * (1.0 + 1e-9) => *same = (same.0.min(value), same.1 + 1),
            _ => {
                smallest.insert(place, (value, 1));
                smallest.truncate(SMALLEST);
            }
        }
    }
    smallest
}

#[test]
fn steps_are_found_in_any_units_and_only_where_there_are_some() {
    let grams: Vec<_> =
        (0..200).map(|fish| (0.01 * (4.0 + 0.08 * f64::from(fish)).powi(3)).round()).collect();
    let step = |record: fn(f64) -> f64| {
        recording_step(&grams.iter().copied().map(record).collect::<Vec<_>>())
    };
    assert_eq!(step(|grams| grams), Some(1.0));
    assert!((step(|grams| grams * 1e-6).unwrap() - 1e-6).abs() < 1e-15);
    assert!((step(|ounces| (ounces * 283.5).round() / 10.0).unwrap() - 28.35).abs() < 0.06);
    assert_eq!(recording_step(&[&grams[..], &[1.4, 2.5]].concat()), Some(1.0));
    assert_eq!(recording_step(&(2..100).map(|n| f64::from(n).sqrt()).collect::<Vec<_>>()), None);
}
