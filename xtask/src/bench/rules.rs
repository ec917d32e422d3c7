use std::hint::black_box;

use anyhow::{Result, bail, ensure};
use gloaming::inference::{
    Conclusion, Defuzzifier, Linear, Membership, Operators, Rule, RuleSystem, TypeReducer,
    Variable, readable,
};
use ndarray::{Array2, ArrayView2, Axis};

use super::peers::Outcome;
use super::{Peers, RACE_HEADER, duration, race, time, verdict};
use crate::fis::compiled::Compiled;
use crate::fis::distance;
use crate::fuzzylite::Fuzzylite;
use crate::markdown::table;
use crate::synthetic::Draws;

const ROWS: usize = 200_000;
/// The rows that are compared with a peer's, and that the slower peers are timed on.
const FEW_ROWS: usize = 1000;
const REDUCED_RULES: usize = 100;
/// As a share of the output's range.
const ACCURACY: f64 = 1e-6;

pub(super) fn section(peers: &Peers) -> Result<String> {
    let mut rows = Vec::new();
    let mut errors = Vec::new();
    for (inputs, terms) in [(2, 5), (4, 3)] {
        errors.push(triangles(peers, inputs, terms, &mut rows)?);
    }
    gaussians(&mut rows)?;
    reduction(peers, &mut rows)?;
    let footprint = exported(&mut rows)?;
    Ok(format!(
        "Mamdani systems have a rule for each combination of evenly spaced terms, with minimum, maximum \
         and centroid. Times are per row, of {ROWS} uniform rows in a batch, or one row after another \
         on one thread. ferrifuzz runs at its default resolution, where it is off by up to {} of the \
         output's range. fuzzylite has no threads, and runs on the fewest cells (in steps of 10%) that \
         bring it within 1e-6 of the range. Exported C is built by `cc -O2`.{footprint}\n\n{}\n\n\
         Other ways to an answer, in a batch, against the centroid of the same type-1 rules. A type-2 \
         term's lower function is 0.6 of its upper.\n\n{}",
        readable(errors.into_iter().fold(0.0, f64::max), 1),
        table(RACE_HEADER, &rows),
        table("Rules | Method | Time | Of the centroid's | Target", &methods()?)
    ))
}

/// Every variable runs from 0 to 1, and a rule concludes the mean of its terms.
fn grid(
    inputs: usize,
    terms: usize,
    set: impl Fn(f64, f64) -> Result<Membership>,
) -> Result<RuleSystem> {
    let step = 1.0 / (terms - 1) as f64;
    let variable = |name: String| {
        (0..terms).try_fold(Variable::new(name, 0.0, 1.0), |variable, term| {
            anyhow::Ok(variable.term(format!("t{term}"), set(term as f64 * step, step)?))
        })
    };
    let rules = ndarray::indices(vec![terms; inputs]).into_iter().map(|index| {
        let when: Vec<_> = (0..inputs).map(|input| (input, index[input])).collect();
        let sum: usize = when.iter().map(|(_, term)| term).sum();
        Rule::mamdani(when, (sum + inputs / 2) / inputs)
    });
    let variables =
        (0..inputs).map(|input| variable(format!("x{input}"))).collect::<Result<_>>()?;
    Ok(RuleSystem::new(variables, vec![variable("y".into())?], rules.collect())?)
}

fn triangle(peak: f64, step: f64) -> Result<Membership> {
    Ok(Membership::triangle(peak - step, peak, peak + step)?)
}

fn gaussian(center: f64, step: f64) -> Result<Membership> {
    Ok(Membership::gaussian(center, 0.4 * step)?)
}

fn uniform(rows: usize, columns: usize) -> Array2<f64> {
    let mut draws = Draws::new(1);
    Array2::from_shape_fn((rows, columns), |_| draws.uniform(0.0, 1.0))
}

/// The seconds for each row in a batch and alone, and the first few answers.
fn ours(system: &RuleSystem, x: ArrayView2<f64>) -> Result<([f64; 2], Array2<f64>)> {
    let (batch, predictions) = time(|| system.predict(x))?;
    let few = x.split_at(Axis(0), FEW_ROWS).0.to_owned().into_raw_vec_and_offset().0;
    let (alone, ()) = time(|| {
        let mut evaluator = system.evaluator();
        few.chunks(x.ncols()).try_for_each(|row| evaluator.evaluate(row).map(|y| _ = black_box(y)))
    })?;
    let answers = predictions.values.view().split_at(Axis(0), FEW_ROWS).0.to_owned();
    Ok(([batch / x.nrows() as f64, alone / FEW_ROWS as f64], answers))
}

/// Returns the peer's error.
fn triangles(peers: &Peers, inputs: usize, terms: usize, rows: &mut Vec<String>) -> Result<f64> {
    let system = grid(inputs, terms, triangle)?;
    let x = uniform(ROWS, inputs);
    peers.share("x", x.view())?;
    std::fs::write(peers.path("system.fis"), system.to_fis()?)?;
    let ([batch, alone], answers) = ours(&system, x.view())?;
    let parameters = [terms as f64, FEW_ROWS as f64];
    let peer = peers.python("rules.py", "mamdani_batch", &parameters)?.per(ROWS);
    let single = peers.python("rules.py", "mamdani_rows", &parameters)?.per(FEW_ROWS);
    for peer in [&peer, &single] {
        peer.check(answers.iter().copied(), 0.01)?;
    }
    let work =
        format!("Mamdani, {inputs} inputs × {terms} triangles, {} rules", system.rules().len());
    rows.push(race(&work, batch, Some(&peer), 1.0, Some(15.0)));
    rows.push(race("The same, one row at a time", alone, Some(&single), 1.0, None));
    Ok(distance(&system, answers.view(), ArrayView2::from_shape(answers.dim(), &peer.output)?))
}

fn gaussians(rows: &mut Vec<String>) -> Result<()> {
    let system = grid(2, 5, gaussian)?;
    let x = uniform(ROWS, 2);
    let ([batch, alone], answers) = ours(&system, x.view())?;
    let few = x.view().split_at(Axis(0), FEW_ROWS).0;
    let peer = Fuzzylite::find().map(|peer| at_equal_accuracy(&peer, &system, few, answers.view()));
    let peer = peer.transpose()?;
    rows.push(race(
        "Mamdani, 2 inputs × 5 Gaussians, 25 rules",
        batch,
        peer.as_ref(),
        1.0,
        Some(5.0),
    ));
    rows.push(race("The same, one row at a time", alone, peer.as_ref(), 1.0, None));
    Ok(())
}

/// Returns a sentence on its size, if the compiler for that is installed.
fn exported(rows: &mut Vec<String>) -> Result<String> {
    const RUNS: usize = 5;
    let system = grid(2, 7, triangle)?;
    let x = uniform(ROWS, 2).mapv(|value| f64::from(value as f32));
    let compiled = Compiled::new(&system, "benchmark")?;
    let (answers, seconds) = compiled.answers(x.view(), RUNS)?;
    let exact = system.predict(x.view())?.values;
    ensure!(
        distance(&system, exact.view(), answers.view()) <= ACCURACY,
        "the C is less accurate than its peer"
    );
    let [few, exact] = [&x, &exact].map(|all| all.view().split_at(Axis(0), FEW_ROWS).0);
    let peer =
        Fuzzylite::find().map(|peer| at_equal_accuracy(&peer, &system, few, exact)).transpose()?;
    rows.push(race(
        "Exported C, 2 inputs × 7 triangles, 49 rules",
        seconds / ROWS as f64,
        peer.as_ref(),
        1.0,
        Some(10.0),
    ));
    let sentence = |size: crate::fis::compiled::Footprint| {
        format!(
            " Built for a Cortex-M4 with `-Os`, those 49 rules and their self-test take {} bytes of flash and at most {} of RAM.",
            size.flash, size.ram
        )
    };
    Ok(compiled.footprint()?.map(sentence).unwrap_or_default())
}

fn methods() -> Result<Vec<String>> {
    const TARGET: f64 = 4.0;
    let x = uniform(ROWS, 2);
    let mut rows = Vec::new();
    for (name, system) in
        [("5 × 5 triangles", grid(2, 5, triangle)?), ("5 × 5 Gaussians", grid(2, 5, gaussian)?)]
    {
        let under =
            |defuzzifier| system.clone().using(Operators::MAMDANI.with_defuzzifier(defuzzifier));
        let centroid = time(|| system.predict(x.view()))?.0;
        for (method, system) in [
            ("Bisector", under(Defuzzifier::Bisector)?),
            ("Mean of maxima", under(Defuzzifier::MeanOfMaxima)?),
            ("Smallest of maxima", under(Defuzzifier::SmallestOfMaxima)?),
            ("Largest of maxima", under(Defuzzifier::LargestOfMaxima)?),
            ("Weighted average", under(Defuzzifier::WeightedAverage)?),
            ("Weighted sum", under(Defuzzifier::WeightedSum)?),
            ("Type-2 TSK", type_2(&system, true)?),
            ("Type-2 Mamdani", type_2(&system, false)?),
        ] {
            let seconds = time(|| system.predict(x.view()))?.0;
            let ratio = seconds / centroid;
            let per_row = duration(seconds / ROWS as f64);
            rows.push(format!(
                "{name} | {method} | {per_row} | {}× | {TARGET}×, {}",
                readable(ratio, 2),
                verdict(ratio <= TARGET)
            ));
        }
    }
    Ok(rows)
}

fn type_2(system: &RuleSystem, is_tsk: bool) -> Result<RuleSystem> {
    let (mut inputs, mut outputs) = (system.inputs().to_vec(), system.outputs().to_vec());
    for term in inputs.iter_mut().chain(&mut outputs).flat_map(|variable| &mut variable.terms) {
        term.lower = Some(term.set.clone().scaled(0.6)?);
    }
    let mut rules = system.rules().to_vec();
    for (index, rule) in rules.iter_mut().enumerate().filter(|_| is_tsk) {
        rule.then = vec![Conclusion::function(
            0,
            Linear { constant: index as f64, slopes: vec![0.0; inputs.len()] },
        )];
    }
    Ok(RuleSystem::new(inputs, outputs, rules)?)
}

fn at_equal_accuracy(
    peer: &Fuzzylite,
    system: &RuleSystem,
    x: ArrayView2<f64>,
    answers: ArrayView2<f64>,
) -> Result<Outcome> {
    const MAX_CELLS: usize = 5000;
    let mut cells = 100;
    while cells < MAX_CELLS {
        peer.load(&system.to_fll()?, cells, x)?;
        if distance(system, answers, peer.answers(1)?.view()) <= ACCURACY {
            let (name, seconds) = peer.time()?;
            let name = format!("{name}, {cells} cells");
            return Ok(Outcome { name, seconds, output: Vec::new(), python: None }.per(x.nrows()));
        }
        cells += cells / 10;
    }
    bail!("fuzzylite does not come within {ACCURACY} of our answers")
}

fn reduction(peers: &Peers, rows: &mut Vec<String>) -> Result<()> {
    // Many different problems, so that no branch predictor learns the answer.
    let mut problems = uniform(3 * FEW_ROWS, REDUCED_RULES);
    for mut problem in problems.axis_chunks_iter_mut(Axis(0), 3) {
        let upper = problem.row(2).to_owned();
        problem.row_mut(1).zip_mut_with(&upper, |share, upper| *share *= upper);
    }
    peers.share("x", problems.view())?;
    let mut peer = peers.python("rules.py", "type_reduction", &[])?;
    let problems = problems.into_raw_vec_and_offset().0;
    let problems = problems.as_chunks::<REDUCED_RULES>().0.as_chunks::<3>().0;
    for (method, reducer, target) in [
        ("Karnik-Mendel (the default)", TypeReducer::KarnikMendel, Some(100.0)),
        ("EIASC", TypeReducer::Eiasc, None),
    ] {
        let reduce = |[values, lower, upper]: &[[f64; REDUCED_RULES]; 3]| {
            reducer.reduce(values, lower, upper)
        };
        let (ours, intervals) =
            time(|| problems.iter().map(reduce).collect::<Result<Vec<_>, _>>())?;
        ensure!(intervals.iter().all(Option::is_some), "a reduction has no answer");
        peer.check(
            intervals.into_iter().flatten().flat_map(|ends| [ends.lower, ends.upper]),
            1e-6,
        )?;
        let work = format!("Type reduction, {REDUCED_RULES} unsorted rules, {method}");
        rows.push(race(&work, ours, Some(&peer), FEW_ROWS as f64, target));
        // Python took the default reducer, on all the problems at once.
        peer.python = None;
    }
    Ok(())
}
