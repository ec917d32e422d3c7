use gloaming_kernel::Strip;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

use crate::least_squares::minimum_norm;
use crate::{Error, backend};

/// `AᵀA`, `Aᵀy` and `yᵀy`, gathered tile by tile, so that the design `A` is never stored.
///
/// Squaring the design costs half the digits, so these serve penalised problems. Without a penalty,
/// use [`least_squares`](crate::least_squares()).
#[derive(Clone, Debug)]
pub struct NormalEquations {
    /// The lower triangle of `[A y]ᵀ[A y]`, column-major.
    gram: Vec<f64>,
    unknowns: usize,
    targets: usize,
}

/// The solution of penalised normal equations.
#[derive(Clone, Debug, PartialEq)]
pub struct Ridge {
    /// The `c` that minimises `|Ac - y|² + cᵀPc`, for one target after another.
    pub coefficients: Array1<f64>,
    /// The sum of those minima, which rounding can leave at 0 when the fit is nearly exact.
    pub minimum: f64,
    /// `ln det(AᵀA + P)`, unless that matrix is singular.
    pub log_determinant: Option<f64>,
}

impl NormalEquations {
    /// Equations of no rows yet.
    pub fn new(unknowns: usize) -> Self {
        Self::with_targets(unknowns, 1)
    }

    /// The same, for several targets that share the design.
    pub fn with_targets(unknowns: usize, targets: usize) -> Self {
        Self { gram: vec![0.0; (unknowns + targets).pow(2)], unknowns, targets }
    }

    /// Equations for one target, from the product of each two columns. The target is the last.
    pub fn from_products(unknowns: usize, product: impl Fn(usize, usize) -> f64) -> Self {
        let mut equations = Self::new(unknowns);
        for (j, column) in equations.gram.chunks_mut(unknowns + 1).enumerate() {
            column.iter_mut().enumerate().skip(j).for_each(|(i, sum)| *sum = product(i, j));
        }
        equations
    }

    /// Adds a tile's rows: a strip for each unknown, then each target's, all zero in padding rows.
    pub fn add(&mut self, design_and_targets: &[Strip]) {
        let size = self.unknowns + self.targets;
        debug_assert_eq!(design_and_targets.len(), size);
        backend::add_gram(&mut self.gram, size, Strip::flatten(design_and_targets));
    }

    /// The product of two columns, where the targets follow the unknowns.
    #[inline]
    pub fn product(&self, a: usize, b: usize) -> f64 {
        self.gram[a.min(b) * (self.unknowns + self.targets) + a.max(b)]
    }

    /// The equations of both sets of rows.
    #[must_use]
    pub fn merge(self, other: &Self) -> Self {
        self.merge_weighted(other, 1.0)
    }

    /// The same, with each of the other's rows counting this much.
    #[must_use]
    pub fn merge_weighted(mut self, other: &Self, weight: f64) -> Self {
        for (sum, term) in self.gram.iter_mut().zip(&other.gram) {
            *sum += weight * term;
        }
        self
    }

    /// Solves with the symmetric penalty matrix `P` that `add_penalty` adds to its argument. A
    /// singular system gets its shortest solution.
    ///
    /// # Errors
    /// If the sums have overflowed.
    pub fn solve(&self, add_penalty: impl FnOnce(&mut Array2<f64>)) -> Result<Ridge, Error> {
        let (n, size) = (self.unknowns, self.unknowns + self.targets);
        let (mut matrix, mut moments) = (Array2::zeros((n, n)), Array2::zeros((self.targets, n)));
        for (j, column) in self.gram.chunks(size).take(n).enumerate() {
            let below = ArrayView1::from(&column[j..n]);
            matrix.row_mut(j).split_at(Axis(0), j).1.assign(&below);
            matrix.column_mut(j).split_at(Axis(0), j).1.assign(&below);
            moments.column_mut(j).assign(&ArrayView1::from(&column[n..]));
        }
        add_penalty(&mut matrix);
        solve(matrix.view(), moments.view(), (n..size).map(|j| self.gram[j * size + j]).sum())
    }
}

fn solve(matrix: ArrayView2<f64>, moments: ArrayView2<f64>, squares: f64) -> Result<Ridge, Error> {
    if !(matrix.diag().sum() + squares).is_finite() {
        return Err(Error::Overflow);
    }
    let (coefficients, log_determinant) = backend::solve_positive(matrix, moments).unzip();
    let coefficients = if let Some(coefficients) = coefficients {
        coefficients
    } else {
        let mut coefficients = Vec::new();
        for moments in moments.rows() {
            coefficients.extend(minimum_norm(matrix, moments)?.coefficients);
        }
        coefficients.into()
    };
    let minimum = (squares - coefficients.dot(&moments.flatten())).max(0.0);
    Ok(Ridge { coefficients, minimum, log_determinant })
}
