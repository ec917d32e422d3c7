//! The passes over scaled rows that every TSK learner is made of.
//!
//! Tiles hold the inputs `z` and then the target `y`. The model is `ŷ = Σ φ_r f_r`, where the shares
//! `φ` are normalised strengths and each `f_r` is linear in `z`.

mod products;

use gloaming_kernel::{
    GROUPS, Strip, TILE_ROWS, Tile, WeightedSums, blend, gaussian_shares, linear_forms, reduce,
    scaled_distances, vectorized,
};
use gloaming_solve::NormalEquations;
use ndarray::{Array1, Array2, ArrayView1, Axis};

use super::training::Weighted;

/// The form of the rules' consequents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Each rule gives a constant.
    Zero,
    /// Each rule gives a linear function of the inputs.
    #[default]
    First,
}

impl Order {
    /// How many of `inputs` inputs have a slope.
    pub(crate) fn slopes(self, inputs: usize) -> usize {
        if self == Self::First { inputs } else { 0 }
    }
}

/// One Gaussian term of one input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gaussian {
    pub center: f64,
    pub width: f64,
}

/// The rules' conditions. Rules may share terms, as on a grid.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Premises {
    pub terms: Vec<Gaussian>,
    /// For each rule and input, the position of its term.
    pub rules: Array2<usize>,
}

/// The rules' linear functions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Consequents {
    pub constants: Vec<f64>,
    /// One rule after another; empty for order zero.
    pub slopes: Vec<f64>,
}

impl Consequents {
    /// From the solution of [`Premises::normal_equations`]: each rule's constant, then its slopes.
    pub(crate) fn new(coefficients: ArrayView1<f64>, rules: usize) -> Self {
        let coefficients = coefficients.to_vec();
        let by_rule = || coefficients.chunks(coefficients.len() / rules);
        Self {
            constants: by_rule().map(|rule| rule[0]).collect(),
            slopes: by_rule().flat_map(|rule| &rule[1..]).copied().collect(),
        }
    }

    pub(crate) fn slopes_of(&self, rule: usize) -> &[f64] {
        let count = self.slopes.len() / self.constants.len();
        &self.slopes[rule * count..][..count]
    }
}

/// The sum of squared errors, and its derivatives by each term's centre and width.
pub(crate) struct Gradient {
    pub squared_error: f64,
    pub terms: Vec<Gaussian>,
}

impl Premises {
    /// Rules with terms of their own, given by `term(rule, input)`.
    pub(crate) fn scattered(
        rules: usize,
        inputs: usize,
        term: impl Fn(usize, usize) -> Gaussian,
    ) -> Self {
        Self {
            terms: (0..rules * inputs).map(|index| term(index / inputs, index % inputs)).collect(),
            rules: Array2::from_shape_fn((rules, inputs), |(rule, input)| rule * inputs + input),
        }
    }

    /// One rule that always fires.
    pub(crate) fn single(inputs: usize) -> Self {
        Self::scattered(1, inputs, |_, _| Gaussian { center: 0.0, width: f64::INFINITY })
    }

    pub(crate) fn count(&self) -> usize {
        self.rules.nrows()
    }

    /// The function that fills a tile's shares, with zeros in its padding rows.
    fn share_kernel(&self) -> impl Fn(Tile, &mut [Strip]) + Sync {
        let terms = self.rules.iter().map(|&term| self.terms[term]);
        let terms: Vec<_> = terms.map(|term| [term.center, term.width.recip()]).collect();
        move |tile, shares| {
            scaled_distances(&tile.columns[..self.rules.ncols()], &terms, shares);
            gaussian_shares(shares, 0.5);
            tile.clear_padding(shares);
        }
    }

    /// The least-squares problem for the consequents, whose columns are `φ_r` and `φ_r z_j`, given
    /// how many of the last columns are targets.
    pub(crate) fn normal_equations(
        &self,
        tiles: &Weighted,
        order: Order,
        targets: usize,
    ) -> NormalEquations {
        let per_rule = 1 + order.slopes(self.rules.ncols());
        let unknowns = self.count() * per_rule;
        let fill_shares = self.share_kernel();
        let is_small = per_rule == tiles.width()
            && targets == 1
            && tiles.roots.is_none()
            && products::pays(self.count(), per_rule - 1);
        let summarize = |chunk| {
            if is_small {
                return products::normal_equations(tiles, chunk, self.count(), &fill_shares);
            }
            let mut equations = NormalEquations::with_targets(unknowns, targets);
            let mut shares = vec![Strip::ZERO; self.count()];
            let mut design = vec![Strip::ZERO; unknowns + targets];
            for tile in tiles.range(chunk) {
                let (inputs, ys) = tile.columns.split_at(tile.columns.len() - targets);
                let z = &inputs[..per_rule - 1];
                fill_shares(tile, &mut shares);
                vectorized!(simd => for (columns, share) in design.chunks_mut(per_rule).zip(&shares) {
                    columns[0] = *share;
                    for (column, z) in columns[1..].iter_mut().zip(z) {
                        for group in 0..GROUPS {
                            column.store(group, share.load(simd, group) * z.load(simd, group));
                        }
                    }
                });
                design[unknowns..].copy_from_slice(ys);
                weigh(tiles, tile, &mut design);
                equations.add(&design);
            }
            equations
        };
        reduce(tiles.count(), tiles.cost(unknowns), summarize, |left, right| left.merge(&right))
    }

    /// Each rule's mean share of the rows.
    pub(crate) fn mean_shares(&self, tiles: &Weighted) -> Array1<f64> {
        &self.sums(tiles, 0).column(0) / tiles.rows() as f64
    }

    /// For each rule, `Σ φ y` for each of the last `targets` columns.
    pub(crate) fn weighted_sums(&self, tiles: &Weighted, targets: usize) -> Array2<f64> {
        self.sums(tiles, targets).slice_axis_move(Axis(1), (1..).into())
    }

    fn sums(&self, tiles: &Weighted, targets: usize) -> Array2<f64> {
        let fill_shares = self.share_kernel();
        let summarize = |chunk| {
            let mut sums = WeightedSums::new(self.count(), targets);
            let mut shares = vec![Strip::ZERO; self.count()];
            for tile in tiles.range(chunk) {
                fill_shares(tile, &mut shares);
                weigh(tiles, tile, &mut shares);
                weigh(tiles, tile, &mut shares);
                sums.add(&shares, &tile.columns[tile.columns.len() - targets..]);
            }
            sums.finish()
        };
        reduce(tiles.count(), tiles.cost(self.count()), summarize, |a, b| a + b)
    }

    /// The function that fills a tile's shares and the rules' values, and returns `ŷ`.
    fn forward_kernel(
        &self,
        consequents: &Consequents,
    ) -> impl Fn(Tile, &mut [Strip], &mut [Strip]) -> Strip + Sync {
        let fill_shares = self.share_kernel();
        move |tile, shares, values| {
            let z = &tile.columns[..consequents.slopes_of(0).len()];
            fill_shares(tile, shares);
            linear_forms(z, &consequents.constants, &consequents.slopes, values);
            blend(shares, values)
        }
    }

    /// Each row's squared error.
    pub(crate) fn squared_errors(&self, tiles: &Weighted, consequents: &Consequents) -> Vec<f64> {
        let forward = self.forward_kernel(consequents);
        let summarize = |chunk| {
            let [mut shares, mut values] = [(); 2].map(|()| vec![Strip::ZERO; self.count()]);
            let mut errors = Vec::new();
            for tile in tiles.range(chunk) {
                let fitted = forward(tile, &mut shares, &mut values);
                let misses = weighted_errors(tiles, tile, &fitted);
                errors.extend(misses[..tile.rows].iter().map(|miss| miss * miss));
            }
            errors
        };
        reduce(tiles.count(), tiles.cost(self.count()), summarize, |a, b| [a, b].concat())
    }

    /// The gradient with the consequents held still.
    ///
    /// With `G_r = 2 (ŷ - y) φ_r (f_r - ŷ)`, a centre's derivative is `Σ G (z - c) / w²` and a
    /// width's is `Σ G (z - c)² / w³`. Both follow from `ΣG`, `ΣGz` and `ΣGz²`.
    pub(crate) fn gradient(&self, tiles: &Weighted, consequents: &Consequents) -> Gradient {
        let (rules, inputs) = self.rules.dim();
        let forward = self.forward_kernel(consequents);
        let summarize = |chunk| {
            let [mut pulls, mut values] = [(); 2].map(|()| vec![Strip::ZERO; rules]);
            let (mut powers, mut squared_errors) = (vec![Strip::ZERO; 2 * inputs], Strip::ZERO);
            let mut moments = WeightedSums::new(rules, 2 * inputs);
            for tile in tiles.range(chunk) {
                let z = &tile.columns[..inputs];
                let fitted = forward(tile, &mut pulls, &mut values);
                let errors = weighted_errors(tiles, tile, &fitted);
                weigh(tiles, tile, &mut pulls);
                vectorized!(simd => for group in 0..GROUPS {
                    let fitted = fitted.load(simd, group);
                    let error = errors.load(simd, group);
                    squared_errors.store(group, error.mul_add(error, squared_errors.load(simd, group)));
                    for (pull, value) in pulls.iter_mut().zip(&values) {
                        let (share, value) = (pull.load(simd, group), value.load(simd, group));
                        pull.store(group, error * 2.0 * share * (value - fitted));
                    }
                    for ([first, second], z) in powers.as_chunks_mut().0.iter_mut().zip(z) {
                        let z = z.load(simd, group);
                        first.store(group, z);
                        second.store(group, z * z);
                    }
                });
                moments.add(&pulls, &powers);
            }
            (moments.finish(), squared_errors.sum())
        };
        let (moments, squared_error) =
            reduce(tiles.count(), tiles.cost(2 * rules), summarize, |a, b| (a.0 + b.0, a.1 + b.1));

        let mut terms = vec![Gaussian { center: 0.0, width: 0.0 }; self.terms.len()];
        for ((rule, input), &term) in self.rules.indexed_iter() {
            let Gaussian { center: c, width: w } = self.terms[term];
            let [g, gz, gzz] = [0, 1 + 2 * input, 2 + 2 * input].map(|j| moments[[rule, j]]);
            terms[term].center += (gz - c * g) / w.powi(2);
            terms[term].width += (gzz - 2.0 * c * gz + c * c * g) / w.powi(3);
        }
        Gradient { squared_error, terms }
    }
}

/// Multiplies some strips of a tile by the square roots of its rows' weights.
pub(crate) fn weigh(tiles: &Weighted, tile: Tile, strips: &mut [Strip]) {
    let Some(roots) = &tiles.roots else { return };
    let roots = &roots.tile(tile.first_row / TILE_ROWS).columns[0];
    vectorized!(simd => for strip in strips {
        for group in 0..GROUPS {
            strip.store(group, strip.load(simd, group) * roots.load(simd, group));
        }
    });
}

/// `√w (ŷ - y)`.
fn weighted_errors(tiles: &Weighted, tile: Tile, fitted: &Strip) -> Strip {
    let mut errors = [Strip::ZERO];
    vectorized!(simd => for group in 0..GROUPS {
        errors[0].store(group, fitted.load(simd, group) - target(tile).load(simd, group));
    });
    weigh(tiles, tile, &mut errors);
    errors[0]
}

pub(crate) fn target(tile: Tile<'_>) -> &Strip {
    &tile.columns[tile.columns.len() - 1]
}

#[cfg(test)]
mod tests {
    use gloaming_kernel::Tiles;

    use super::*;

    #[test]
    fn the_gradient_equals_finite_differences() {
        let wave = |i: usize| (i as f64 * 1.7).sin();
        let tiles = Weighted {
            tiles: Tiles::from_fn(150, 3, |row, column| wave(row * (column + 2))),
            roots: Some(Tiles::from_fn(150, 1, |row, _| 1.5 + wave(row))),
        };
        let terms = (0..4).map(|i| Gaussian { center: wave(i), width: 0.7 + 0.2 * wave(i + 9) });
        let premises =
            Premises { terms: terms.collect(), rules: ndarray::array![[0, 2], [0, 3], [1, 2]] };
        let consequents = Consequents::new(Array1::from_shape_fn(9, wave).view(), 3);
        let error_after = |term: usize, center: f64, width: f64| {
            let mut moved = premises.clone();
            moved.terms[term].center += center;
            moved.terms[term].width += width;
            moved.squared_errors(&tiles, &consequents).iter().sum::<f64>()
        };

        let gradient = premises.gradient(&tiles, &consequents);
        assert!((gradient.squared_error - error_after(0, 0.0, 0.0)).abs() < 1e-10);
        for (term, found) in gradient.terms.iter().enumerate() {
            let slope =
                |c: f64, w: f64| (error_after(term, c, w) - error_after(term, -c, -w)) / 2e-6;
            assert!((found.center - slope(1e-6, 0.0)).abs() < 1e-6);
            assert!((found.width - slope(0.0, 1e-6)).abs() < 1e-6);
        }
    }
}
