//! Learning a series as the change from its latest value, so that with little evidence a model falls back on
//! "no change", and not on the series' mean.

use gloaming_inference::{Consequent, Linear, Operators, Rule, RuleSystem, Variable};
use gloaming_solve::least_squares;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, aview1};

use crate::{Dataset, Error, Notice, Predict, RuleModel, Values};

/// What a coefficient costs in deviance: between Akaike's price and Schwarz's.
const PRICE: f64 = 3.0;

/// Lets `learn` give TSK rules for the change, and turns them into rules for the target itself. Unless they pay
/// for their coefficients, the model is [`averaged_line`]. Rows that are no series are passed on as they are.
pub(crate) fn as_change(
    data: &Dataset,
    learn: impl FnOnce(&Dataset) -> Result<RuleModel, Error>,
) -> Result<RuleModel, Error> {
    let past = data.series().map_or(&[][..], |series| &series.past);
    let latest = past.first().map(|&column| data.inputs().values(column));
    let Some(Values::Numbers(latest)) = latest.as_deref() else { return learn(data) };
    if latest.iter().any(|value| value.is_nan()) {
        return learn(data);
    }
    let (y, change) = (data.target(), &data.target() - latest);
    let mut model = learn(&data.with_target(change.clone()))?;
    model.notices.retain(|notice| *notice != Notice::ConstantTarget);

    let (mut inputs, mut rules) = (model.system.inputs().to_vec(), model.system.rules().to_vec());
    let mut operators = model.system.operators();
    let input_of = |&column: &usize| {
        inputs.iter().position(|input| input.name.column == data.inputs().stored(column).name)
    };
    let past: Vec<_> = past.iter().filter_map(input_of).collect();
    if data.weights().is_none() {
        let x = model.encoding().apply(data.inputs())?.0;
        let (line, loss) = averaged_line(x.view(), change.view(), &past)?;
        let errors = model.predict_inputs(data.inputs())?.values - &change;
        let gain = data.rows() as f64 * (loss / errors.dot(&errors)).ln();
        // Shrinkage leaves each further rule about half of its coefficients.
        let price = 0.5 * PRICE * ((rules.len() - 1) * (1 + inputs.len())) as f64;
        if rules.len() == 1 || gain <= price || (past.len() == inputs.len() && leaves_its_range(y))
        {
            inputs.iter_mut().for_each(|input| input.terms.clear());
            (rules, model.shares, operators) =
                (vec![Rule::tsk([], line)], vec![1.0], Operators::TSK);
        }
    }

    // The rules' shares sum to 1, so adding the latest value to each adds it to their blend.
    for conclusion in rules.iter_mut().flat_map(|rule| &mut rule.then) {
        if let Consequent::Linear(linear) = &mut conclusion.consequent {
            linear.slopes[past[0]] += 1.0;
        }
    }
    let [low, high] =
        [y.fold(f64::MAX, |low, &y| y.min(low)), y.fold(f64::MIN, |high, &y| y.max(high))];
    let target = Variable::new(data.target_name(), low, high);
    model.system = RuleSystem::with_operators(inputs, vec![target], rules, operators)?;
    Ok(model)
}

/// Whether the last tenth lies, on average, beyond all of the first half. Rules would then have to extrapolate.
fn leaves_its_range(y: ArrayView1<f64>) -> bool {
    let (first, last) =
        (y.split_at(Axis(0), y.len() / 2).0, y.split_at(Axis(0), y.len() * 9 / 10).1);
    last.mean().is_some_and(|now| first.iter().all(|&y| y < now) || first.iter().all(|&y| y > now))
}

/// A regressor: one input, less another if there is one.
type Contrast = (usize, Option<usize>);

/// The mean of several lines, each weighted by its evidence, and its sum of squared errors. They run from no change,
/// through a drift and the earlier changes, to a slope for every input. `past` holds the target's lags in order.
fn averaged_line(
    x: ArrayView2<f64>,
    change: ArrayView1<f64>,
    past: &[usize],
) -> Result<(Linear, f64), Error> {
    let all: Vec<Contrast> = (0..x.ncols()).map(|input| (input, None)).collect();
    let changes: Vec<Contrast> = past.windows(2).map(|pair| (pair[0], Some(pair[1]))).collect();
    let mut with_others = changes.clone();
    with_others.extend(all.iter().filter(|contrast| !past.contains(&contrast.0)));
    let mut forms = vec![
        (false, &[][..]),
        (true, &[]),
        (false, &changes),
        (true, &changes),
        (true, &with_others),
        (true, &all),
    ];
    forms.sort_unstable();
    forms.dedup();

    let loss_of =
        |line: &Linear| (x.dot(&aview1(&line.slopes)) + line.constant - change).pow2().sum();
    // Below this, a loss is rounding, and the simplest exact line should win.
    let (rows, least) = (x.nrows() as f64, 1e-24 * change.dot(&change) + f64::MIN_POSITIVE);
    let mut lines = Vec::new();
    for (has_constant, contrasts) in forms {
        let count = (usize::from(has_constant) + contrasts.len()) as f64;
        if count == 0.0 || count + 2.0 <= rows {
            let line = fitted(x, change, has_constant, contrasts)?;
            let price = PRICE * count * rows / (rows - count - 1.0).max(1.0);
            lines.push((rows * loss_of(&line).max(least).ln() + price, line));
        }
    }
    let lowest = lines.iter().map(|line| line.0).fold(f64::INFINITY, f64::min);
    let weight = |cost: f64| (0.5 * (lowest - cost)).exp();
    let total: f64 = lines.iter().map(|line| weight(line.0)).sum();
    let mean = |part: &dyn Fn(&Linear) -> f64| {
        lines.iter().map(|(cost, line)| weight(*cost) / total * part(line)).sum()
    };
    let line = Linear {
        constant: mean(&|line| line.constant),
        slopes: (0..x.ncols()).map(|input| mean(&|line| line.slopes[input])).collect(),
    };
    let loss = loss_of(&line);
    Ok((line, loss))
}

fn fitted(
    x: ArrayView2<f64>,
    y: ArrayView1<f64>,
    has_constant: bool,
    contrasts: &[Contrast],
) -> Result<Linear, Error> {
    let center = |values: ArrayView1<f64>| values.mean().filter(|_| has_constant).unwrap_or(0.0);
    let mut line = Linear { constant: center(y), slopes: vec![0.0; x.ncols()] };
    if contrasts.is_empty() {
        return Ok(line);
    }
    let mut design = Array2::from_shape_fn((x.nrows(), contrasts.len()), |(row, k)| {
        x[[row, contrasts[k].0]] - contrasts[k].1.map_or(0.0, |less| x[[row, less]])
    });
    let centers = design.map_axis(Axis(0), center);
    design -= &centers;
    let units: Array1<f64> =
        design.fold_axis(Axis(0), f64::MIN_POSITIVE, |&most, value| value.abs().max(most));
    design /= &units;
    let slopes = least_squares(design.view(), (&y - line.constant).view())?.coefficients / units;
    line.constant -= slopes.dot(&centers);
    for (&(input, less), slope) in contrasts.iter().zip(slopes) {
        line.slopes[input] += slope;
        if let Some(less) = less {
            line.slopes[less] -= slope;
        }
    }
    Ok(line)
}
