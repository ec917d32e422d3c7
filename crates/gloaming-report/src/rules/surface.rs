//! Each output against the inputs that move it most.

use gloaming::inference::{RuleSystem, Variable, readable_within};
use gloaming::ndarray::Array2;

use crate::document::{Body, Section};
use crate::plot::{Mark, Plot, color, extent};

const MAX_OUTPUTS: usize = 8;
const SIDE: usize = 80;
const CURVE_POINTS: usize = 400;
/// Points along each input, for judging how much it moves an output.
const PROBES: usize = 9;
/// Later inputs are not probed, since that takes memory with the square of their number.
const MAX_PROBED: usize = 100;

pub(super) fn section(system: &RuleSystem) -> Option<Section> {
    let outputs = 0..system.outputs().len().min(MAX_OUTPUTS);
    let plots: Vec<_> = outputs.filter_map(|output| plot(system, output)).collect();
    let mut help =
        "The answer for each value of the inputs. Where nothing is drawn, no rule fires."
            .to_owned();
    if system.inputs().len() > 2 {
        let middle = |v: &Variable| {
            format!("{} {}", v.name, readable_within(at(v, 0.5), at(v, 1.0) - at(v, 0.0), 3))
        };
        let middles: Vec<_> = system.inputs().iter().map(middle).collect();
        let middles =
            if middles.len() <= 6 { format!(" ({})", middles.join(", ")) } else { String::new() };
        help = format!(
            "{help} The two inputs that move the answer most are shown, with the others at the middle \
             of their axes{middles}."
        );
    }
    help += super::zoom_note(system.inputs().iter());
    (!plots.is_empty()).then(|| Section::new("Control surface", help, Body::Plots(plots)))
}

fn at(variable: &Variable, share: f64) -> f64 {
    let [low, high] = variable.active_range();
    low + share * (high - low)
}

/// An output's answers for some rows, in which `share(row, input)` places each input that is moved.
fn answers(
    system: &RuleSystem,
    output: usize,
    rows: usize,
    share: impl Fn(usize, usize) -> Option<f64>,
) -> Vec<f64> {
    let inputs = system.inputs();
    let ranges: Vec<_> = inputs.iter().map(Variable::active_range).collect();
    let x = Array2::from_shape_fn((rows, inputs.len()), |(row, j)| {
        let [low, high] = ranges[j];
        low + share(row, j).unwrap_or(0.5) * (high - low)
    });
    system
        .predict(x.view())
        .expect("there is a column for each input")
        .values
        .column(output)
        .to_vec()
}

/// The middle of one of `cells` equal parts of 0 to 1.
fn middle(cell: usize, cells: usize) -> f64 {
    (cell as f64 + 0.5) / cells as f64
}

fn plot(system: &RuleSystem, output: usize) -> Option<Plot> {
    let (inputs, name) = (system.inputs(), &system.outputs()[output].name);
    let mut moved: Vec<_> =
        (0..inputs.len().min(MAX_PROBED)).filter(|&j| inputs[j].span() > 0.0).collect();
    let swing = |&input: &usize| {
        let [low, high] = extent(answers(system, output, PROBES, |row, j| {
            (j == input).then(|| middle(row, PROBES))
        }));
        // The bits of positive numbers are in the order of their values.
        std::cmp::Reverse((high - low).max(0.0).to_bits())
    };
    moved.sort_by_cached_key(swing);
    moved.truncate(2);
    moved.sort_unstable();

    let (values, plot) = match moved[..] {
        [across, up] => {
            let share = |row, j| match j {
                _ if j == across => Some(middle(row % SIDE, SIDE)),
                _ => (j == up).then(|| middle(row / SIDE, SIDE)),
            };
            let values = answers(system, output, SIDE * SIDE, share);
            let ranges = [inputs[across].active_range(), inputs[up].active_range()];
            let map =
                Mark::Map { label: name.to_string(), ranges, side: SIDE, values: values.clone() };
            (values, Plot::new(&inputs[across].name, &inputs[up].name).with([map]))
        }
        [input] => {
            let share = |row| middle(row, CURVE_POINTS);
            let values = answers(system, output, CURVE_POINTS, |row, _| Some(share(row)));
            let points: Vec<_> = values
                .iter()
                .zip(0..)
                .map(|(&y, row)| [at(&inputs[input], share(row)), y])
                .collect();
            let runs = points.split(|[_, y]| y.is_nan()).filter(|run| !run.is_empty());
            let curves = runs.map(|run| Mark::Curve { points: run.to_vec(), color: color(0) });
            let ([left, right], [low, high]) =
                (inputs[input].active_range(), extent(values.iter().copied()));
            let plot = Plot::new(&inputs[input].name, name)
                .with([Mark::Room([[left, low], [right, high]])]);
            (values, plot.with(curves))
        }
        _ => return None,
    };
    values.iter().any(|value| !value.is_nan()).then_some(plot)
}
