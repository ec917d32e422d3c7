//! The penalty that draws each rule towards one global line, and its strength.
//!
//! Each rule's coefficient is a global one plus a departure of its own, and both are penalised by
//! their squares. Minimising over the global part leaves a quadratic form in the rules' coefficients
//! alone, so the design needs no columns for it.

use gloaming_solve::{NormalEquations, Ridge};

use crate::Error;

/// Departures in slope cost this much more than departures in the constant.
const SLOPE_COST: f64 = 4.0;
/// The global constant is as good as free.
const GLOBAL_CONSTANT: f64 = 1e-8;
/// The strengths tried are the powers of this step, between the two bounds.
const STEP: f64 = 3.0;
const WEAKEST: f64 = 1e-7;
const STRONGEST: f64 = 1e5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shrinkage {
    rules: usize,
    inputs: usize,
    /// The penalty on the global slopes.
    global: f64,
    /// The penalty on a rule's departure in its constant.
    local: f64,
}

/// A solution at the most likely strength.
pub(crate) struct Shrunk {
    pub shrinkage: Shrinkage,
    pub ridge: Ridge,
    /// The lower, the better; it compares across designs.
    pub deviance: f64,
}

impl Shrinkage {
    /// For a lone rule, which is ridge regression.
    pub(crate) fn of_line(inputs: usize) -> Self {
        Self { rules: 1, inputs, global: 1.0, local: 1.0 }
    }

    /// For several rules around the line that this was chosen for.
    pub(crate) fn with_rules(self, rules: usize) -> Self {
        Self { rules, ..self }
    }

    /// The penalty matrix's diagonal and off-diagonal entries among the rules' coefficients of one
    /// column, and the logarithm of that block's determinant.
    fn block(self, column: usize) -> (f64, f64, f64) {
        let (global, local) = match column {
            0 => (GLOBAL_CONSTANT, self.local),
            _ => (self.global, self.local * SLOPE_COST),
        };
        if self.rules == 1 {
            return (global, 0.0, global.ln());
        }
        let total = self.rules as f64 * local + global;
        let log_determinant = self.rules as f64 * local.ln() + (global / total).ln();
        (local - local * local / total, -local * local / total, log_determinant)
    }

    pub(crate) fn solve(self, equations: &NormalEquations) -> Result<Ridge, Error> {
        let per_rule = 1 + self.inputs;
        Ok(equations.solve(|matrix| {
            for column in 0..per_rule {
                let (own, shared, _) = self.block(column);
                for r in 0..self.rules {
                    for s in 0..self.rules {
                        let entry = if r == s { own } else { shared };
                        matrix[[r * per_rule + column, s * per_rule + column]] += entry;
                    }
                }
            }
        })?)
    }

    /// Walks from this strength to the one of highest marginal likelihood, reading the penalty as a
    /// normal prior. Unlike leave-one-out error, that needs no further pass over the rows.
    pub(crate) fn most_likely(
        self,
        equations: &NormalEquations,
        rows: usize,
    ) -> Result<Shrunk, Error> {
        let judge = |shrinkage: Self| {
            let ridge = shrinkage.solve(equations)?;
            let prior = (0..=self.inputs).map(|column| shrinkage.block(column).2).sum();
            Ok::<_, Error>(Shrunk { deviance: deviance(&ridge, prior, rows), shrinkage, ridge })
        };
        let mut best = judge(self)?;
        for factor in [STEP, STEP.recip()] {
            let before = best.deviance;
            while let Some(next) = best.shrinkage.scaled(factor).map(judge).transpose()? {
                if next.deviance >= best.deviance && best.deviance.is_finite() {
                    break;
                }
                best = next;
            }
            if best.deviance < before {
                break;
            }
        }
        Ok(best)
    }

    fn scaled(mut self, factor: f64) -> Option<Self> {
        let strength = if self.rules == 1 { &mut self.global } else { &mut self.local };
        *strength *= factor;
        (WEAKEST..=STRONGEST).contains(strength).then_some(self)
    }
}

/// `-2 ln` of the marginal likelihood, up to a constant, given `ln det` of the penalty matrix.
pub(crate) fn deviance(ridge: &Ridge, prior: f64, rows: usize) -> f64 {
    let complexity = ridge.log_determinant.map_or(f64::INFINITY, |log| log - prior);
    (rows - 1) as f64 * floored(ridge.minimum, rows).ln() + complexity
}

/// A sum of squared errors of a standardised target, kept above its rounding error.
pub(crate) fn floored(squared_error: f64, rows: usize) -> f64 {
    squared_error + 1e-11 * rows as f64
}
