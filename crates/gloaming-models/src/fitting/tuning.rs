//! Tuning of the parameters that a model is not linear in.

use std::cell::Cell;

use gloaming_kernel::Progress;
use gloaming_solve::{Objective, minimize};

use crate::Error;
use crate::fitting::shrinkage::floored;

/// The stiffness ρ with which terms are tied to where they started.
const STIFFNESS: f64 = 5.0;

/// L-BFGS on `ln(penalised SSE) + tie · |change from the start|²`.
pub(crate) struct Tuning<'a> {
    pub start: &'a [f64],
    pub tie: f64,
    pub rows: usize,
    pub iterations: usize,
}

impl<'a> Tuning<'a> {
    /// With a tie of `ρ / n`, which more rows overcome more easily.
    pub(crate) fn of_terms(start: &'a [f64], rows: usize, iterations: usize) -> Self {
        Self { start, tie: STIFFNESS / rows as f64, rows, iterations }
    }

    /// `loss` gives the penalised SSE and its gradient. It solves for the linear coefficients each
    /// time; since they are then at a minimum, the gradient may hold them still (variable projection).
    pub(crate) fn run(
        &self,
        from: Vec<f64>,
        progress: Progress,
        loss: &Objective<Error>,
    ) -> Result<Vec<f64>, Error> {
        let evaluations = Cell::new(0.0);
        let objective = |point: &[f64]| {
            let done = evaluations.replace(evaluations.get() + 1.0) / self.iterations as f64;
            progress.report(done.min(1.0))?;
            let (loss, slopes) = loss(point)?;
            let loss = floored(loss, self.rows);
            let changes = || point.iter().zip(self.start).map(|(now, start)| now - start);
            let slope = |(slope, change): (&f64, f64)| slope / loss + 2.0 * self.tie * change;
            Ok((
                loss.ln() + self.tie * changes().map(|change| change * change).sum::<f64>(),
                slopes.iter().zip(changes()).map(slope).collect(),
            ))
        };
        minimize(from, self.iterations, &objective)
    }
}
