//! Many rows at once, with vector lanes across the rows.

use std::sync::atomic::{AtomicUsize, Ordering};

use gloaming_kernel::{
    LANES, Lanes, Scaling, Simd, Strip, TILE_ROWS, Tile, check, map_rows, vectorized,
};
use gloaming_sets::Interval;
use gloaming_sets::internal::Real;
use ndarray::{Array2, ArrayView2};

use crate::evaluation::evaluator::FAINT;
use crate::evaluation::gaussian::GaussianRules;
use crate::evaluation::plan::Output;
use crate::{Error, Evaluator, Mode, RuleSystem};

/// A system's answers for a batch of rows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Predictions {
    /// A row for each row and a column for each output; NaN where there is no answer.
    pub values: Array2<f64>,
    /// How many rows lack an answer, because an input is not finite or no rule fires.
    pub unanswered: usize,
    /// How many answered rows lie outside an input's range by over a tenth of it, or over twenty
    /// widths from every Gaussian rule.
    pub extrapolated: usize,
    /// How many rows got an answer that no rule gave: an output's default, or in
    /// [`Mode::Matlab`] the middle of its range.
    pub defaulted: usize,
}

/// The rows of a tile that are extrapolations.
pub(crate) type Far = [bool; TILE_ROWS];

impl RuleSystem {
    /// Evaluates every row exactly, on vector instructions and all threads.
    ///
    /// Far from all Gaussian rules, a weighted average is that of the nearest. A row with a NaN
    /// gets no answer, and the others are computed.
    ///
    /// # Errors
    /// Unless `x` has a column for each input.
    pub fn predict(&self, x: ArrayView2<f64>) -> Result<Predictions, Error> {
        self.predict_in(Mode::Exact, x)
    }

    /// [`predict`](Self::predict), in either mode.
    ///
    /// # Errors
    /// As `predict`, or if a type-2 system is asked for MATLAB's answers.
    pub fn predict_in(&self, mode: Mode, x: ArrayView2<f64>) -> Result<Predictions, Error> {
        check::count("columns", self.inputs().len(), x.ncols())?;
        self.check_mode(mode)?;
        let gaussian = if mode == Mode::Exact { GaussianRules::new(self) } else { None };
        let defaulted = AtomicUsize::new(0);
        let evaluate = |tile: Tile, answers: &mut [Strip], scratch: &mut [Strip]| {
            let mut far = self.outside_ranges(tile);
            if let Some(rules) = &gaussian {
                rules.answer(tile, answers, scratch, &mut far);
            } else {
                let rows = vectorized!(simd => answer(simd, self, mode, tile, answers, &mut far));
                if rows > 0 {
                    defaulted.fetch_add(rows, Ordering::Relaxed);
                }
            }
            (0..tile.rows).filter(|&row| far[row] && !answers[0][row].is_nan()).count()
        };
        // The scratch also tells how much work a tile is, and so how many rows are worth a thread.
        let scratch = gaussian.as_ref().map_or_else(|| self.work(mode), GaussianRules::scratch);
        let (values, extrapolated) =
            map_rows(x, &Scaling::identity(x.ncols()), self.outputs().len(), scratch, evaluate);
        let unanswered = if values.sum().is_nan() {
            values.rows().into_iter().filter(|row| row.iter().any(|value| value.is_nan())).count()
        } else {
            0
        };
        Ok(Predictions { values, unanswered, extrapolated, defaulted: defaulted.into_inner() })
    }

    /// Roughly what a row costs, in rules fired on vector lanes.
    fn work(&self, mode: Mode) -> usize {
        const ROW_BY_ROW: usize = 100;
        let is_in_lanes = |output: &Output| match output {
            Output::Weighted(_) => true,
            Output::Joined(joined) => joined.closed_form.is_some() && mode == Mode::Exact,
        };
        let rest = if self.plan.outputs.iter().all(is_in_lanes) { 0 } else { ROW_BY_ROW };
        self.plan.upper.conditions.len() + self.rules().len() + rest
    }

    fn outside_ranges(&self, tile: Tile) -> Far {
        let mut outside = [false; _];
        for (input, column) in self.inputs().iter().zip(tile.columns) {
            for (outside, x) in outside.iter_mut().zip(column.iter()) {
                *outside |= input.is_far(*x);
            }
        }
        outside
    }
}

/// The inputs and strengths of [`LANES`] rows.
struct Group<S: Simd> {
    x: Vec<Lanes<S>>,
    upper: Vec<Lanes<S>>,
    lower: Vec<Lanes<S>>,
}

/// Returns how many rows got a default.
#[inline(always)]
fn answer<S: Simd>(
    simd: S,
    system: &RuleSystem,
    mode: Mode,
    tile: Tile,
    answers: &mut [Strip],
    far: &mut Far,
) -> usize {
    let plan = &*system.plan;
    let (zero, nan) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, f64::NAN));
    let mut single = None;
    let mut defaulted = [false; TILE_ROWS];
    let mut scratch = vec![zero; plan.scratch()];
    let mut rows = Group {
        x: vec![zero; tile.columns.len()],
        upper: vec![zero; plan.upper.rules.len()],
        lower: vec![zero; plan.lower.as_ref().map_or(0, |lower| lower.rules.len())],
    };
    let largest = zero.filled(check::LARGEST);

    for group in 0..tile.rows.div_ceil(LANES) {
        // 0 in the rows whose inputs are all usable, and NaN in the others.
        let mut flaw = zero;
        for ((x, column), input) in rows.x.iter_mut().zip(tile.columns).zip(system.inputs()) {
            let value = column.load(simd, group);
            flaw = value.abs().if_at_most(largest, flaw, nan);
            *x = input.held(value.abs().if_at_most(largest, value, zero));
        }
        plan.upper.fire(&rows.x, &mut scratch, &mut rows.upper);
        if let Some(lower) = &plan.lower {
            lower.fire(&rows.x, &mut scratch, &mut rows.lower);
        }

        for (index, (output, answers)) in plan.outputs.iter().zip(&mut *answers).enumerate() {
            let variable = &system.outputs()[index];
            let both = [&rows.lower[..], &rows.upper];
            let values = match output {
                Output::Weighted(weighted) if plan.lower.is_none() => {
                    weighted.answer(&rows.x, &rows.upper)
                }
                Output::Weighted(weighted) => {
                    weighted.reduced(plan.operators.type_reducer, &rows.x, both, &mut scratch)
                }
                Output::Joined(joined) => match &joined.closed_form {
                    Some(formula) if mode == Mode::Exact => {
                        let [left, right] = joined.ends(formula, both, &mut scratch);
                        (left + right) * 0.5
                    }
                    _ => nan,
                },
            };
            let mut values =
                values.abs().if_at_most(zero.filled(f64::MAX), variable.held(values), nan);
            // What the formulas leave open is settled row by row.
            let rescales = system.rescales(mode, index);
            let has_default = mode == Mode::Matlab || variable.default.is_some();
            let clamps_ends = variable.clamp && plan.lower.is_some();
            if rescales || clamps_ends || values.sum().is_nan() {
                let strongest = output.strongest(&rows.upper, zero).to_array();
                let flaws = flaw.to_array();
                let mut settled = values.to_array();
                for lane in 0..LANES.min(tile.rows - group * LANES) {
                    let row = group * LANES + lane;
                    let is_faint = rescales && strongest[lane] <= FAINT;
                    far[row] |= is_faint;
                    let is_open = settled[lane].is_nan() && (has_default || strongest[lane] > 0.0);
                    if (is_open || is_faint || clamps_ends) && flaws[lane] == 0.0 {
                        let single = single.get_or_insert_with(|| Evaluator::new(system, mode));
                        rows.copy_to(single, lane);
                        settled[lane] = single.conclude(index).map_or(f64::NAN, Interval::middle);
                        defaulted[row] |= single.defaulted[index];
                    }
                }
                values = Lanes::new(simd, settled);
            }
            answers.store(group, values + flaw);
        }
    }
    defaulted.into_iter().filter(|&is_default| is_default).count()
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn copy_to(&self, single: &mut Evaluator, lane: usize) {
        for (all, one) in [
            (&self.x, &mut single.x),
            (&self.upper, &mut single.strengths.upper),
            (&self.lower, &mut single.strengths.lower),
        ] {
            for (all, one) in all.iter().zip(one) {
                *one = all.to_array()[lane];
            }
        }
    }
}
