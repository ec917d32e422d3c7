//! Learning a series as the change from its latest value, so that shrinkage falls back on "no change"
//! and not on the series' mean.

use gloaming_inference::{Consequent, RuleSystem, Variable};

use crate::{Dataset, Error, Notice, RuleModel, Values};

/// Lets `learn` give TSK rules for the change, and turns them into rules for the target itself. Rows that
/// are no series are passed on as they are.
pub(crate) fn as_change(
    data: &Dataset,
    learn: impl FnOnce(&Dataset) -> Result<RuleModel, Error>,
) -> Result<RuleModel, Error> {
    let Some(column) = data.series().and_then(|series| series.latest) else { return learn(data) };
    let Values::Numbers(latest) = &*data.inputs().values(column) else { return learn(data) };
    if latest.iter().any(|value| value.is_nan()) {
        return learn(data);
    }
    let y = data.target();
    let mut model = learn(&data.with_target(&y - latest))?;
    model.notices.retain(|notice| *notice != Notice::ConstantTarget);

    // The rules' shares sum to 1, so adding the latest value to each adds it to their blend.
    let system = model.rules();
    let name = &data.inputs().stored(column).name;
    let input = system.inputs().iter().position(|input| input.name.column == *name);
    let mut rules = system.rules().to_vec();
    for conclusion in rules.iter_mut().flat_map(|rule| &mut rule.then) {
        if let (Consequent::Linear(linear), Some(input)) = (&mut conclusion.consequent, input) {
            linear.slopes[input] += 1.0;
        }
    }
    let target = Variable::new(
        data.target_name(),
        y.fold(f64::MAX, |low, &y| y.min(low)),
        y.fold(f64::MIN, |high, &y| y.max(high)),
    );
    model.system = RuleSystem::with_operators(
        system.inputs().to_vec(),
        vec![target],
        rules,
        system.operators(),
    )?;
    Ok(model)
}
