//! One total's loss, and the passes that give its quadratic approximation.
//!
//! For a number the loss is the squared error. For a class it is -2 ln of the likelihood, with the other
//! classes' totals held still. Either way it is near `loss - 2 g·δ + δ'hδ` for a change δ of the totals.

use std::f64::consts::{LN_2, LOG2_E};

use gloaming_kernel::{GROUPS, Lanes, Simd, Strip, vectorized};
use gloaming_solve::NormalEquations;

use super::draft::{Fired, Line, Part, Term, dot};
use super::features::Rows;

/// The variance of a standardised target's noise is never taken to be below rounding error.
const LEAST_VARIANCE: f64 = 1e-13;

pub(super) struct Problem<'a> {
    pub rows: &'a Rows<'a>,
    /// The standardised number, or 1 in the class and 0 outside it.
    pub y: Vec<Strip>,
    pub mean: f64,
    /// The square roots of weights that sum to the `size`; 0 in padding rows.
    pub roots: &'a [Strip],
    /// How many independent rows the data is worth.
    pub size: f64,
    /// For a class, what its total is measured against: 0, or `ln Σ exp` of the other totals.
    pub rivals: Option<Vec<Strip>>,
    /// The share of their price that lines cost for now.
    pub price_share: f64,
}

/// A tile's rows as those of a weighted least-squares problem.
pub(super) struct Working {
    /// `√h`, by which every column is multiplied.
    pub root: Strip,
    /// `g / √h`.
    pub residual: Strip,
    /// `w / √h`, whose product with a column is that column's weighted sum.
    pub unit: Strip,
    pub loss: f64,
}

/// The products of some columns with each other and with the residuals.
pub(super) struct Moments {
    equations: NormalEquations,
    pub columns: usize,
    pub loss: f64,
}

impl Moments {
    /// `Σ h a b`.
    pub(super) fn gram(&self, a: usize, b: usize) -> f64 {
        self.equations.product(a, b)
    }

    /// `Σ g a`.
    pub(super) fn gradient(&self, a: usize) -> f64 {
        self.equations.product(a, self.columns)
    }

    /// `Σ w a`.
    pub(super) fn support(&self, a: usize) -> f64 {
        self.equations.product(a, self.columns + 1)
    }

    /// `Σ w a (y - ȳ)`.
    pub(super) fn covariance(&self, a: usize) -> f64 {
        self.equations.product(a, self.columns + 2)
    }
}

impl Problem<'_> {
    pub(super) fn is_class(&self) -> bool {
        self.rivals.is_some()
    }

    /// The loss that one unit of deviance is worth: the variance of the noise.
    pub(super) fn dispersion(&self, loss: f64) -> f64 {
        if self.is_class() { 1.0 } else { (loss / self.size).max(0.0) + LEAST_VARIANCE }
    }

    pub(super) fn deviance(&self, loss: f64) -> f64 {
        if self.is_class() { loss } else { self.size * self.dispersion(loss).ln() }
    }

    /// The reciprocal of the variance that a line's points are thought to have before the data is seen.
    pub(super) fn precision(&self, line: &Line) -> f64 {
        let deviation: f64 = match (line, self.is_class()) {
            (Line::Base, false) => return 0.0,
            (Line::Base, true) => 30.0,
            (Line::Slope(_), false) => 0.5,
            (Line::Rule(_), false) => 1.0,
            (Line::Slope(_), true) => 1.5,
            (Line::Rule(_), true) => 2.5,
        };
        deviation.powi(-2)
    }

    pub(super) fn penalty(&self, part: &Part) -> f64 {
        part.lines
            .iter()
            .zip(&part.points)
            .map(|(line, points)| self.precision(line) * points * points)
            .sum()
    }

    /// Gives `add` every tile with its working rows, as [`Rows::pass`] does.
    pub(super) fn pass<T: Send>(
        &self,
        (terms, part): (&[Term], &Part),
        cost: usize,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &Fired, &Working) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let add = |sums: &mut T, fired: &Fired| {
            add(
                sums,
                fired,
                &vectorized!(simd => self.working(simd, fired.tile, &fired.total(simd, part))),
            );
        };
        self.rows.pass(terms, cost, empty, add, merge)
    }

    #[inline(always)]
    fn working<S: Simd>(&self, simd: S, tile: usize, total: &Strip) -> Working {
        let (y, roots) = (&self.y[tile], &self.roots[tile]);
        let mut working = Working { root: *roots, residual: Strip::ZERO, unit: *roots, loss: 0.0 };
        let Some(rivals) = &self.rivals else {
            for group in 0..GROUPS {
                working.residual.store(
                    group,
                    (y.load(simd, group) - total.load(simd, group)) * roots.load(simd, group),
                );
            }
            working.loss = dot(simd, &working.residual, &working.residual);
            return working;
        };
        let (one, limit, mut loss) =
            (Lanes::splat(simd, 1.0), Lanes::splat(simd, 60.0), Lanes::splat(simd, 0.0));
        for group in 0..GROUPS {
            let (y, root) = (y.load(simd, group), roots.load(simd, group));
            let log_odds = total.load(simd, group) - rivals[tile].load(simd, group);
            let odds = (log_odds * LOG2_E).min(limit).max(-limit).exp2();
            let against = one / (odds + 1.0);
            let probability = odds * against;
            let deviation = (probability * against + 1e-9).sqrt();
            let unit = root / deviation;
            working.root.store(group, root * deviation);
            working.unit.store(group, unit);
            working.residual.store(group, (y - probability) * unit);
            loss += (y * probability + (one - y) * against).log2() * root * root;
        }
        working.loss = -2.0 * LN_2 * loss.sum();
        working
    }

    /// `y - ȳ`, in the form of [`Working::unit`].
    #[inline(always)]
    pub(super) fn centered<S: Simd>(&self, simd: S, tile: usize, working: &Working) -> Strip {
        let mut centered = Strip::ZERO;
        for group in 0..GROUPS {
            centered.store(
                group,
                (self.y[tile].load(simd, group) - self.mean) * working.unit.load(simd, group),
            );
        }
        centered
    }

    /// The moments of a part's lines and of `extra` more columns, which `fill` makes, times the given strip.
    pub(super) fn moments(
        &self,
        (terms, part): (&[Term], &Part),
        extra: usize,
        fill: impl Fn(&Fired, &Strip, &mut [Strip]) + Sync,
    ) -> Moments {
        let columns = part.lines.len() + extra;
        let empty =
            || (NormalEquations::with_targets(columns, 3), vec![Strip::ZERO; columns + 3], 0.0);
        let add = |(equations, design, loss): &mut (NormalEquations, Vec<Strip>, f64),
                   fired: &Fired,
                   working: &Working| {
            vectorized!(simd => {
                for (line, column) in part.lines.iter().zip(&mut *design) {
                    fired.column(simd, line, &working.root, column);
                }
                design[columns + 2] = self.centered(simd, fired.tile, working);
            });
            fill(fired, &working.root, &mut design[part.lines.len()..columns]);
            (design[columns], design[columns + 1]) = (working.residual, working.unit);
            equations.add(design);
            *loss += working.loss;
        };
        let merge = |a: (NormalEquations, _, f64), b: (NormalEquations, _, f64)| {
            (a.0.merge(&b.0), a.1, a.2 + b.2)
        };
        let (equations, _, loss) =
            self.pass((terms, part), columns * columns + 200, empty, add, merge);
        Moments { equations, columns, loss }
    }

    /// The moments of a part's lines and then of some others.
    pub(super) fn moments_with(&self, model: (&[Term], &Part), others: &[Line]) -> Moments {
        self.moments(model, others.len(), |fired, root, columns| {
            vectorized!(simd => for (line, column) in others.iter().zip(columns) {
                fired.column(simd, line, root, column);
            });
        })
    }
}
