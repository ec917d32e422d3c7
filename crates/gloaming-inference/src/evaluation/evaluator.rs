//! One row at a time.

use gloaming_kernel::check;
use gloaming_sets::internal::{Reduction, UnionBuffers};
use gloaming_sets::{Interval, Union};

use crate::evaluation::plan::{Joined, Output};
use crate::{Error, RuleSystem};

/// When every strength is below this, they are taken again in logarithms, relative to the strongest.
pub(crate) const FAINT: f64 = 1e-200;

/// Whose answers to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The true ones, and none where no rule fires.
    #[default]
    Exact,
    /// Those of MATLAB's `evalfis`: from 101 points of the output's range, and the middle of the
    /// range where no rule fires. The smallest and largest of maxima go by magnitude.
    Matlab,
}

/// Evaluates one row after another without allocating, as a control loop needs.
///
/// It shares its system and borrows nothing, so it can be kept in any struct or sent to a thread.
#[derive(Debug)]
pub struct Evaluator {
    pub(super) system: RuleSystem,
    mode: Mode,
    pub(super) x: Vec<f64>,
    pub(super) strengths: Strengths,
    pub(super) relative: Strengths,
    scratch: Vec<f64>,
    /// For the lower and upper union of each output that has them.
    buffers: Vec<[UnionBuffers; 2]>,
    reduction: Reduction,
    intervals: Vec<Option<Interval>>,
    answers: Vec<Option<f64>>,
    /// Whether each answer is a default.
    pub(super) defaulted: Vec<bool>,
    /// Whether the last row was evaluated, and not refused.
    pub(super) has_row: bool,
}

/// One for each rule. A type-1 system has no lower ones.
#[derive(Clone, Debug)]
pub(crate) struct Strengths {
    pub upper: Vec<f64>,
    pub lower: Vec<f64>,
}

impl Strengths {
    pub(super) fn of(&self, rule: usize) -> Interval {
        let upper = self.upper[rule];
        Interval { lower: self.lower.get(rule).map_or(upper, |lower| lower.min(upper)), upper }
    }
}

impl RuleSystem {
    /// Room to evaluate single rows exactly.
    pub fn evaluator(&self) -> Evaluator {
        Evaluator::new(self, Mode::Exact)
    }

    /// Room to evaluate single rows in either mode.
    ///
    /// # Errors
    /// If a type-2 system is asked for MATLAB's answers.
    pub fn evaluator_in(&self, mode: Mode) -> Result<Evaluator, Error> {
        self.check_mode(mode).map(|()| Evaluator::new(self, mode))
    }

    /// Whether an output's faint strengths are taken again in logarithms.
    pub(crate) fn rescales(&self, mode: Mode, output: usize) -> bool {
        mode == Mode::Exact && self.plan.rescales[output]
    }

    pub(crate) fn check_mode(&self, mode: Mode) -> Result<(), Error> {
        if mode == Mode::Matlab && self.is_type_2() { Err(Error::Type2InMatlab) } else { Ok(()) }
    }
}

impl Evaluator {
    pub(crate) fn new(system: &RuleSystem, mode: Mode) -> Self {
        let plan = &*system.plan;
        let rules = system.rules().len();
        let lower_rules = if system.is_type_2() { rules } else { 0 };
        let strengths = Strengths { upper: vec![0.0; rules], lower: vec![0.0; lower_rules] };
        let buffers = plan.outputs.iter().map(|output| match output {
            Output::Joined(joined) if mode == Mode::Exact => {
                [joined.lower.as_ref(), Some(&joined.upper)].map(|universe| {
                    let union = universe.map(|universe| universe.union(joined.rules.len()));
                    union.map(Union::into_buffers).unwrap_or_default()
                })
            }
            _ => Default::default(),
        });
        Self {
            system: system.clone(),
            mode,
            x: vec![0.0; system.inputs().len()],
            relative: strengths.clone(),
            strengths,
            scratch: vec![0.0; plan.scratch()],
            buffers: buffers.collect(),
            reduction: Reduction::with_capacity(lower_rules),
            intervals: vec![None; plan.outputs.len()],
            answers: vec![None; plan.outputs.len()],
            defaulted: vec![false; plan.outputs.len()],
            has_row: false,
        }
    }

    /// The system that it evaluates.
    pub fn system(&self) -> &RuleSystem {
        &self.system
    }

    /// The value of each output. Where no rule fires it is the output's default, or else nothing.
    ///
    /// # Errors
    /// Unless there is one finite value for each input. No earlier answer is then left.
    pub fn evaluate(&mut self, x: &[f64]) -> Result<&[Option<f64>], Error> {
        self.intervals.fill(None);
        self.has_row = false;
        check::count("inputs", self.x.len(), x.len())?;
        if let Some(column) = x.iter().position(|&value| !check::is_usable(value)) {
            return Err(
                gloaming_kernel::Error::NotFinite { row: 0, column, value: x[column] }.into()
            );
        }
        self.has_row = true;
        for ((held, &value), input) in self.x.iter_mut().zip(x).zip(self.system.inputs()) {
            *held = input.held(value);
        }
        let plan = &self.system.plan;
        plan.upper.fire(&self.x, &mut self.scratch, &mut self.strengths.upper);
        if let Some(lower) = &plan.lower {
            lower.fire(&self.x, &mut self.scratch, &mut self.strengths.lower);
        }
        for output in 0..self.answers.len() {
            self.intervals[output] = self.conclude(output);
            self.answers[output] = self.intervals[output].map(Interval::middle);
        }
        Ok(&self.answers)
    }

    /// The type-reduced interval behind each of the last answers. In a type-1 system it has no width.
    pub fn intervals(&self) -> &[Option<Interval>] {
        &self.intervals
    }

    /// Whether an output's last answer is its default, which no rule gave.
    pub fn is_default(&self, output: usize) -> bool {
        self.has_row && self.defaulted.get(output) == Some(&true)
    }

    /// One output's answer, from `x` and the strengths.
    pub(crate) fn conclude(&mut self, index: usize) -> Option<Interval> {
        let answer = self.defuzzify(index);
        let variable = &self.system.outputs()[index];
        let output = &self.system.plan.outputs[index];
        let default = || {
            // An average that overflows has no value at all.
            let is_empty = matches!(output, Output::Joined(_))
                || output.strongest(&self.strengths.upper, 0.0) == 0.0;
            let [low, high] = variable.range;
            let middle = (self.mode == Mode::Matlab).then(|| low.midpoint(high));
            variable.default.or(middle).filter(|_| is_empty).map(Interval::from)
        };
        let ends = answer.or_else(default);
        self.defaulted[index] = answer.is_none() && ends.is_some();
        ends.map(|ends| Interval {
            lower: variable.held(ends.lower),
            upper: variable.held(ends.upper),
        })
    }

    fn defuzzify(&mut self, index: usize) -> Option<Interval> {
        let strengths = if self.rescale(index) { &self.relative } else { &self.strengths };
        let plan = &*self.system.plan;
        let crisp = |value: f64| value.is_finite().then(|| value.into());
        match &plan.outputs[index] {
            Output::Weighted(weighted) if plan.lower.is_some() => {
                let entries =
                    weighted.rules.iter().map(|(rule, f)| (f.at(&self.x), strengths.of(*rule)));
                self.reduction.reduce(plan.operators.type_reducer, entries)
            }
            Output::Weighted(weighted) => crisp(weighted.answer(&self.x, &strengths.upper)),
            Output::Joined(joined) if self.mode == Mode::Matlab => {
                let conclusions = joined.conclusions(&strengths.upper);
                joined.grid.defuzzify(conclusions, joined.operators).and_then(crisp)
            }
            Output::Joined(joined) => {
                if let Some(formula) = &joined.closed_form {
                    let both = [&strengths.lower[..], &strengths.upper];
                    let [lower, upper] = joined.ends(formula, both, &mut self.scratch);
                    if lower.is_finite() {
                        return Some(Interval { lower, upper });
                    }
                }
                integrate(joined, strengths, &mut self.buffers[index], &mut self.reduction)
            }
        }
    }

    /// Fills the relative strengths if an output's rules are all faint, and says whether it did.
    pub(super) fn rescale(&mut self, index: usize) -> bool {
        let plan = &self.system.plan;
        let output = &plan.outputs[index];
        if !self.system.rescales(self.mode, index)
            || output.strongest(&self.strengths.upper, 0.0) > FAINT
        {
            return false;
        }
        let Strengths { upper, lower } = &mut self.relative;
        plan.upper.fire_in_logs(&self.x, &mut self.scratch, upper);
        if let Some(premises) = &plan.lower {
            premises.fire_in_logs(&self.x, &mut self.scratch, lower);
        }
        let top = output.strongest(upper, f64::MIN);
        upper.iter_mut().chain(lower).for_each(|log| *log = (*log - top).exp());
        true
    }
}

/// The answer of any union, piece by piece.
fn integrate(
    joined: &Joined,
    strengths: &Strengths,
    [lower_buffers, upper_buffers]: &mut [UnionBuffers; 2],
    reduction: &mut Reduction,
) -> Option<Interval> {
    let mut upper = Union::with_buffers(&joined.upper, std::mem::take(upper_buffers));
    upper.set(joined.conclusions(&strengths.upper));
    let answer = if let Some(universe) = &joined.lower {
        let mut lower = Union::with_buffers(universe, std::mem::take(lower_buffers));
        lower.set(joined.conclusions(&strengths.lower));
        let centroids = joined.operators.type_reducer.centroid(&mut lower, &mut upper, reduction);
        *lower_buffers = lower.into_buffers();
        centroids
    } else {
        let value = upper.defuzzify(joined.operators.defuzzifier);
        value.filter(|value| value.is_finite()).map(Interval::from)
    };
    *upper_buffers = upper.into_buffers();
    answer
}
