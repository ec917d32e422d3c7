//! Checks a folder of controllers against the answers beside them, fuzzylite, and their own C.

pub mod compiled;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gloaming::Table;
use gloaming::inference::{Consequent, Defuzzifier, Error, Format, RuleSystem, Shape, readable};
use gloaming::table::decode;
use ndarray::{Array2, ArrayView2, Axis};

use self::compiled::Compiled;
use crate::fuzzylite::Fuzzylite;
use crate::synthetic::Draws;

const FUZZYLITE_CELLS: usize = 100_000;
/// fuzzylite passes over any rule that fires below this. That spoils a row whose rules are all weak, or
/// where such a rule has a vast value.
const DROPPED: f64 = 1e-6;
const WEAK: f64 = 0.01;
const RANDOM_ROWS: usize = 2000;
/// As many of them are given to fuzzylite, if a file has no rows beside it.
const FEW_ROWS: usize = 12;

/// Checks each `.fis`, `.fll` and `.fcl` file: against the inputs and outputs in `NAME.expected.csv`,
/// after being written and read back, in fuzzylite if that is installed, and as C.
///
/// A `.fis` file may be refused only if it has no answers or is in fuzzylite's dialect, which its name
/// shows by starting `fl_`. The others may be refused for what is not supported.
pub fn check(folder: &Path) -> Result<()> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension()
            .is_some_and(|end| ["fis", "t2fis", "fll", "fcl"].iter().any(|known| end == *known))
    });
    paths.sort();
    ensure!(!paths.is_empty(), "{} holds no controller", folder.display());

    let fuzzylite = Fuzzylite::find();
    let mut failures = 0;
    for path in &paths {
        let outcome = check_file(path, fuzzylite.as_ref());
        failures += usize::from(outcome.is_err());
        let name = path.file_name().unwrap_or_default().display();
        println!("{name}: {}", outcome.unwrap_or_else(|error| format!("FAILED: {error:#}")));
    }
    if fuzzylite.is_none() {
        println!("fuzzylite is not installed, so it was skipped");
    }
    ensure!(failures == 0, "{failures} of {} files failed", paths.len());
    Ok(())
}

fn check_file(path: &Path, fuzzylite: Option<&Fuzzylite>) -> Result<String> {
    let text = decode(&fs::read(path)?).into_owned();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let format = Format::of(&text).context("it is in no known format")?;
    let answers = path.with_extension("expected.csv");
    let may_be_refused = |error: &Error| match format {
        _ if !answers.exists() => true,
        Format::Fis => name.starts_with("fl_"),
        _ => error.to_string().contains("not supported"),
    };
    let (system, remarks) = match format.read(&text) {
        Ok((system, _)) => (system, Vec::new()),
        Err(error) if may_be_refused(&error) => {
            return Ok(format!(
                "refused: {}",
                error.to_string().lines().next().unwrap_or_default()
            ));
        }
        Err(error) => {
            let corrected = with_rule_count(&text, &error).ok_or(error)?;
            (format.read(&corrected)?.0, vec!["rule count corrected".to_owned()])
        }
    };
    let mut check = Check { system: &system, remarks };
    let random = random_rows(&system);
    let x = if answers.exists() {
        check.expected(&answers, format)?
    } else {
        random.view().split_at(Axis(0), FEW_ROWS).0.to_owned()
    };
    if let (Format::Fll, Some(fuzzylite)) = (format, fuzzylite) {
        check.in_fuzzylite("as it is", fuzzylite, &text, x.view())?;
    }
    for (format, written) in [(Format::Fis, system.to_fis()), (Format::Fll, system.to_fll())] {
        let Ok(written) = written.inspect_err(|refusal| check.remarks.push(refusal.to_string()))
        else {
            continue;
        };
        let again = format.read(&written)?.0.predict(random.view())?.values;
        check.compare(&format!("as {format:?}"), random.view(), again.view(), 1e-7)?;
        match (format, fuzzylite) {
            (Format::Fll, Some(peer)) => check.in_fuzzylite("as Fll", peer, &written, x.view())?,
            // It applies "not" to the strength, where MATLAB and Octave apply it to the set.
            (_, Some(peer)) if !hedges_a_conclusion(&system) => {
                check.in_fuzzylite("as Fis", peer, &peer.fll_of_fis(&written)?, x.view())?;
            }
            _ => {}
        }
    }
    let (distance, tolerance) = distance_of_c(
        &system,
        &name,
        ndarray::concatenate(Axis(0), &[x.view(), random.view()])?.view(),
    )?;
    ensure!(distance <= tolerance, "C: off by {distance:e} of the range");
    check.remarks.push(format!("C {}", readable(distance, 1)));
    Ok(check.remarks.join("; "))
}

/// Uniform rows: half where the terms change, and half over the whole ranges.
pub fn random_rows(system: &RuleSystem) -> Array2<f64> {
    let mut draws = Draws::new(1);
    let ranges: Vec<_> =
        system.inputs().iter().map(|input| [input.active_range(), input.range]).collect();
    Array2::from_shape_fn((RANDOM_ROWS, ranges.len()), |(row, input)| {
        let [low, high] = ranges[input][row % 2];
        low + (high - low) * draws.uniform(0.0, 1.0)
    })
}

/// How far a system's C is from its own answers away from jumps, and how far it may be, as shares of
/// the range.
pub fn distance_of_c(system: &RuleSystem, name: &str, x: ArrayView2<f64>) -> Result<(f64, f64)> {
    let terms = system.outputs().iter().flat_map(|output| &output.terms);
    let mut hedges =
        system.rules().iter().flat_map(|rule| &rule.then).flat_map(|then| match &then.consequent {
            Consequent::Set { hedges, .. } => &hedges[..],
            _ => &[],
        });
    let is_straight = terms.into_iter().all(|term| term.set.shape().is_linear())
        && hedges.all(|hedge| hedge.word() == "not");
    let tolerance = if is_straight { 1e-4 } else { 1e-3 };

    let x = x.mapv(|value| f64::from(value as f32));
    let ours = system.predict(x.view())?.values;
    let mut found = Compiled::new(system, name)?.answers(x.view(), 1)?.0;
    for signs in [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]] {
        let step = |input: usize| signs[input % 2] * 1e-6 * system.inputs()[input].span();
        let moved = system
            .predict(
                Array2::from_shape_fn(x.dim(), |(row, input)| x[[row, input]] + step(input)).view(),
            )?
            .values;
        for ((row, output), found) in found.indexed_iter_mut() {
            if gap(ours[[row, output]], moved[[row, output]], system.outputs()[output].span())
                > 10.0 * tolerance
            {
                *found = ours[[row, output]];
            }
        }
    }
    Ok((distance(system, ours.view(), found.view()), tolerance))
}

struct Check<'a> {
    system: &'a RuleSystem,
    remarks: Vec<String>,
}

impl Check<'_> {
    fn compare(
        &mut self,
        what: &str,
        x: ArrayView2<f64>,
        theirs: ArrayView2<f64>,
        tolerance: f64,
    ) -> Result<()> {
        let distance = distance(self.system, self.system.predict(x)?.values.view(), theirs);
        ensure!(distance <= tolerance, "{what}: off by {distance:e} of the range");
        self.remarks.push(format!("{what} {}", readable(distance, 1)));
        Ok(())
    }

    /// The loosest of the tolerances for its outputs: for a weighted one, a centroid, or any other.
    fn tolerance(&self, [weighted, centroid, other]: [f64; 3]) -> f64 {
        let of_output = |output| match self.system.operators_of(output).defuzzifier {
            Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum => weighted,
            Defuzzifier::Centroid => centroid,
            _ => other,
        };
        (0..self.system.outputs().len()).map(of_output).fold(0.0, f64::max)
    }

    /// Returns the inputs of the file of answers.
    fn expected(&mut self, path: &Path, format: Format) -> Result<Array2<f64>> {
        let table = Table::from_bytes(fs::read(path)?)?;
        let columns = (0..table.names().count()).map(|column| table.numbers(column));
        let columns: Vec<_> = columns.collect::<Result<_, _>>()?;
        let inputs = self.system.inputs().len();
        ensure!(columns.len() == inputs + self.system.outputs().len(), "the columns do not match");
        let cells = Array2::from_shape_fn((table.rows(), columns.len()), |(row, column)| {
            columns[column][row]
        });
        let (x, expected) = cells.view().split_at(Axis(1), inputs);
        // fuzzylite's own examples are sampled at their low resolutions, and lack the weakest rules.
        let tolerances =
            if format == Format::Fll { [1e-3, 1e-2, 1e-2] } else { [1e-9, 1e-6, 1e-4] };
        self.compare("expected", x, expected, self.tolerance(tolerances))?;
        Ok(x.to_owned())
    }

    fn in_fuzzylite(
        &mut self,
        what: &str,
        peer: &Fuzzylite,
        fll: &str,
        x: ArrayView2<f64>,
    ) -> Result<()> {
        let x = strong_rows(self.system, x)?;
        peer.load(fll, FUZZYLITE_CELLS, x.view())?;
        let theirs = peer.answers(self.system.outputs().len())?;
        self.compare(
            &format!("in fuzzylite {what}"),
            x.view(),
            theirs.view(),
            self.tolerance([1e-5, 1e-5, 1e-3]),
        )
    }
}

/// The rows that are not weak, and one at the centres of each of the first rules whose terms are all
/// Gaussian.
fn strong_rows(system: &RuleSystem, x: ArrayView2<f64>) -> Result<Array2<f64>> {
    let centers = system.rules().iter().take(FEW_ROWS).filter_map(|rule| {
        let mut row = x.row(0).to_vec();
        for when in &rule.when {
            let set = &system.inputs()[when.input].terms[when.term].set;
            let Shape::Gaussian { center, .. } = *set.shape() else { return None };
            row[when.input] = center;
        }
        Some(row)
    });
    let mut evaluator = system.evaluator();
    let mut cells = Vec::new();
    for row in x.rows().into_iter().map(|row| row.to_vec()).chain(centers) {
        evaluator.evaluate(&row)?;
        let is_strong = |output| {
            let reasons = evaluator.explain(output);
            let is_weighted = system.operators_of(output).defuzzifier.is_weighted();
            let points = if is_weighted { evaluator.output_set(output) } else { Vec::new() };
            let dropped = points.iter().filter(|(_, strength)| strength.upper < DROPPED);
            let lost: f64 = dropped.map(|(value, strength)| value.abs() * strength.upper).sum();
            let top = reasons.iter().map(|reason| reason.strength).fold(0.0, f64::max);
            reasons.is_empty()
                || (top > WEAK && gap(lost / top, 0.0, system.outputs()[output].span()) < 1e-5)
        };
        if (0..system.outputs().len()).all(is_strong) {
            cells.extend(row);
        }
    }
    ensure!(!cells.is_empty(), "no row is fit to compare with fuzzylite");
    Ok(Array2::from_shape_vec((cells.len() / x.ncols(), x.ncols()), cells)?)
}

/// Makes the change that the refusal of a wrong count of rules suggests.
fn with_rule_count(text: &str, refusal: &Error) -> Option<String> {
    let Error::Line { line, problem } = refusal else { return None };
    let correction = problem.split('`').find(|part| part.starts_with("NumRules="))?;
    let mut lines: Vec<_> = text.lines().collect();
    *lines.get_mut(line - 1)? = correction;
    Some(lines.join("\n"))
}

fn hedges_a_conclusion(system: &RuleSystem) -> bool {
    let mut conclusions = system.rules().iter().flat_map(|rule| &rule.then);
    conclusions.any(
        |then| matches!(&then.consequent, Consequent::Set { hedges, .. } if !hedges.is_empty()),
    )
}

/// The largest difference as a share of its output's range; infinite if only one side has an answer.
pub(crate) fn distance(system: &RuleSystem, a: ArrayView2<f64>, b: ArrayView2<f64>) -> f64 {
    if a.dim() != b.dim() {
        return f64::INFINITY;
    }
    let gaps = a
        .indexed_iter()
        .zip(b)
        .map(|(((_, output), &a), &b)| gap(a, b, system.outputs()[output].span()));
    gaps.fold(0.0, f64::max)
}

fn gap(a: f64, b: f64, span: f64) -> f64 {
    match (a.is_nan(), b.is_nan()) {
        (false, false) if a != b => (a - b).abs() / if span > 0.0 { span } else { 1.0 },
        (false, false) | (true, true) => 0.0,
        _ => f64::INFINITY,
    }
}
