//! The test for a break beyond a design: the largest studentised score of any candidate.
//!
//! With residuals `e` and a candidate's hinge `z` made orthogonal to the design, the score is
//! `(Σ z e)² / Σ_classes (Σ z e)²`. A hinge is `t - b` above its place `b`, so sums of `e` and `t e`
//! between neighbouring places give every candidate's score in one pass, in any order of rows.

use gloaming_kernel::{Strip, TILE_ROWS};
use ndarray::{Array1, Array2, Axis, Zip};
use rayon::prelude::*;

use super::design::{Design, residuals};
use super::series::Series;
use super::signs::{Classes, REPLICATES, Signs};
use crate::Error;
use crate::units::add_scaled;

pub(super) const CANDIDATES: usize = 50;

/// Evenly spaced places for a break.
#[derive(Clone)]
pub(super) struct Candidates {
    low: f64,
    step: f64,
    /// The positions of those that leave room on both sides.
    admissible: Vec<usize>,
}

impl Candidates {
    /// Across some stretches of `t`, which are in order.
    pub(super) fn within(rooms: &[[f64; 2]]) -> Option<Self> {
        let low = rooms.first()?[0];
        let step = (rooms.last()?[1] - low) / (CANDIDATES - 1) as f64;
        let has_room = |&index: &usize| {
            let at = low + step * index as f64;
            rooms.iter().any(|[from, to]| from - 1e-6 * step <= at && at <= to + 1e-6 * step)
        };
        Some(Self { low, step, admissible: (0..CANDIDATES).filter(has_room).collect() })
    }

    /// How many candidates lie below `t`.
    fn below(&self, t: f64) -> usize {
        (((t - self.low) * self.step.recip() + 1.0) as u32).min(CANDIDATES as u32) as usize
    }

    /// From `[Σ s, Σ t s]` between places, `width` of them for each, to `Σ hinge s` for each candidate.
    fn hinge_sums(&self, mut between: Vec<[f64; 2]>, width: usize) -> Array2<f64> {
        for index in (0..CANDIDATES * width).rev() {
            let above = between[index + width];
            between[index] = [between[index][0] + above[0], between[index][1] + above[1]];
        }
        let mut sums = Vec::with_capacity(self.admissible.len() * width);
        for &index in &self.admissible {
            let at = self.low + self.step * index as f64;
            let above = &between[(index + 1) * width..][..width];
            sums.extend(above.iter().map(|[sum, moment]| moment - at * sum));
        }
        Array2::from_shape_vec((self.admissible.len(), width), sums)
            .expect("a row for each candidate")
    }
}

/// Sums within each class of some values `s`.
struct ClassSums {
    /// `Σ z s`, a row for each candidate.
    scores: Array2<f64>,
    /// `Σ column s`, a row for each column of the design.
    columns: Array2<f64>,
}

/// A response and the candidates, each with the design taken out.
pub(super) struct Scores<'a> {
    design: Design<'a>,
    response: &'a Series,
    classes: &'a Classes<'a>,
    candidates: &'a Candidates,
    coefficients: Array1<f64>,
    inverse: Array2<f64>,
    /// The coefficients of each candidate's hinge on the design.
    projections: Array2<f64>,
}

impl<'a> Scores<'a> {
    pub(super) fn new(
        design: Design<'a>,
        response: &'a Series,
        classes: &'a Classes,
        candidates: &'a Candidates,
    ) -> Result<Self, Error> {
        let (coefficients, inverse) = design.fit(response)?;
        let width = design.width();
        let mut between = vec![[0.0; 2]; (CANDIDATES + 1) * width];
        design.for_each_strip(|_, columns| {
            for (row, &t) in columns[1].iter().enumerate() {
                let sums = &mut between[candidates.below(t) * width..][..width];
                for (sum, column) in sums.iter_mut().zip(columns) {
                    *sum = [sum[0] + column[row], sum[1] + t * column[row]];
                }
            }
        });
        let projections = candidates.hinge_sums(between, width).dot(&inverse);
        Ok(Self { design, response, classes, candidates, coefficients, inverse, projections })
    }

    fn by_class(&self, values: impl Fn(usize, &[Strip]) -> Strip) -> ClassSums {
        let (count, width) = (self.classes.count, self.design.width());
        let mut between = vec![[0.0; 2]; (CANDIDATES + 1) * count];
        let mut with_columns = vec![0.0; count * width];
        self.design.for_each_strip(|index, columns| {
            let values = values(index, columns);
            let classes = self.classes.of_row[index * TILE_ROWS..].iter().take(TILE_ROWS);
            for (row, &class) in classes.enumerate() {
                let (t, value, class) = (columns[1][row], values[row], usize::from(class));
                let sum = &mut between[self.candidates.below(t) * count + class];
                *sum = [sum[0] + value, sum[1] + t * value];
                for (sum, column) in with_columns[class * width..][..width].iter_mut().zip(columns)
                {
                    *sum += value * column[row];
                }
            }
        });
        let columns =
            Array2::from_shape_fn((width, count), |(j, class)| with_columns[class * width + j]);
        let scores = self.candidates.hinge_sums(between, count) - self.projections.dot(&columns);
        ClassSums { scores, columns }
    }

    fn residuals(&self, index: usize, columns: &[Strip]) -> Strip {
        residuals(&self.response.0[index], &self.coefficients, columns)
    }

    pub(super) fn largest(&self) -> f64 {
        let scores = self.by_class(|index, columns| self.residuals(index, columns)).scores;
        scores
            .rows()
            .into_iter()
            .map(|terms| terms.sum().powi(2) / terms.dot(&terms))
            .fold(0.0, f64::max)
    }

    /// Residuals enlarged to make up for what the fit has absorbed of each unit.
    fn errors(&self) -> Series {
        let mut errors = Series(Vec::with_capacity(self.response.0.len()));
        let mut leverages = vec![0.0; self.classes.units.count()];
        self.design.for_each_strip(|index, columns| {
            errors.0.push(self.residuals(index, columns));
            let mut leverage = Strip::ZERO;
            for ((i, j), &entry) in self.inverse.indexed_iter() {
                let product: [f64; TILE_ROWS] =
                    std::array::from_fn(|row| columns[i][row] * columns[j][row]);
                add_scaled(&mut leverage.0, entry, &product);
            }
            for (&unit, leverage) in
                self.classes.units.of_row[index * TILE_ROWS..].iter().zip(leverage.iter())
            {
                leverages[unit] += leverage;
            }
        });
        let rows = errors.0.iter_mut().flat_map(|strip| strip.iter_mut());
        for (error, &unit) in rows.zip(&self.classes.units.of_row) {
            *error /= (1.0 - leverages[unit].min(0.99)).sqrt();
        }
        errors
    }

    /// The p-value of the largest score. Further replicates are drawn while it may be below a `level`
    /// that the first cannot resolve.
    pub(super) fn p_value(&self, level: f64, seed: u64) -> f64 {
        /// So many replicates as large as the data settle the p-value well enough.
        const ENOUGH: usize = 10;
        let errors = self.errors();
        let terms = self.by_class(|index, _| errors.0[index]);
        let overlaps =
            (0..self.design.width()).into_par_iter().with_min_len(self.classes.min_job());
        let overlaps: Vec<_> =
            overlaps.map(|j| self.by_class(|_, columns| columns[j]).scores).collect();
        let observed = self.largest();

        let mut as_large = 0;
        let mut replicates = 0;
        for batch in 0.. {
            let signs = Signs::new(self.classes.count, seed.wrapping_add(batch));
            let largest = self.replicate(&signs, &terms, &overlaps);
            as_large += largest.iter().filter(|&&score| score >= observed * (1.0 - 1e-9)).count();
            replicates += REPLICATES;
            if as_large >= ENOUGH || (replicates + 1) as f64 * level >= 4.0 {
                break;
            }
        }
        // With few units, signs alone reject too often: 8.5% for 5%, on ten sizes of uneven noise.
        let units = self.classes.units.count() as f64;
        let caution = units / (units - self.design.width() as f64 - 1.0);
        (caution * (1 + as_large) as f64 / (1 + replicates) as f64).min(1.0)
    }

    /// Each replicate's largest score. A replicate signs the errors and takes the design out again.
    /// Both sums of a score are then signed sums of terms that are the same for all replicates.
    fn replicate(&self, signs: &Signs, terms: &ClassSums, overlaps: &[Array2<f64>]) -> Array1<f64> {
        let absorbed = self.inverse.dot(&signs.sums(terms.columns.rows()));
        let scores = |candidate: usize| {
            let terms = terms.scores.row(candidate);
            let overlaps: Vec<_> = overlaps.iter().map(|overlap| overlap.row(candidate)).collect();
            let crossed: Vec<_> = overlaps.iter().map(|overlap| overlap * &terms).collect();
            let sums = signs
                .sums([terms.view()].into_iter().chain(crossed.iter().map(|terms| terms.view())));

            // Σ (sign · term - Σ_j absorbed_j · overlap_j)², multiplied out.
            let mut squares = Array1::from_elem(REPLICATES, terms.dot(&terms));
            for (j, first) in overlaps.iter().enumerate() {
                let mut factor = &sums.row(1 + j) * -2.0;
                for (l, second) in overlaps.iter().enumerate() {
                    factor.scaled_add(first.dot(second), &absorbed.row(l));
                }
                squares += &(factor * absorbed.row(j));
            }
            Zip::from(sums.row(0)).and(&squares).map_collect(|sum, squares| sum * sum / squares)
        };
        let larger = |mut a: Array1<f64>, b: Array1<f64>| {
            a.zip_mut_with(&b, |a, &b| *a = a.max(b));
            a
        };
        let candidates = (0..terms.scores.len_of(Axis(0))).into_par_iter();
        candidates.map(scores).reduce(|| Array1::zeros(REPLICATES), larger)
    }
}

#[cfg(test)]
mod textbook {
    use gloaming_solve::least_squares;
    use ndarray::stack;

    use super::*;
    use crate::phases::design::Null;
    use crate::units::Units;

    /// The test as it is defined, with a regression for every replicate and candidate, on rows in no
    /// order that have a covariate and share their signs in pairs.
    #[test]
    fn signed_sums_give_the_p_value_of_refitting() {
        let t = Array1::from_shape_fn(80, |row| (row as f64 * 0.618).fract() * 5.0);
        let w = Array1::from_shape_fn(80, |row| t[row] + (row as f64 * 3.1).cos());
        let v = t.mapv(|t| t + 0.06 * (t - 2.0).max(0.0) + 0.1 * (t * 977.0).sin()) + &w;
        let x = stack(Axis(1), &[Array1::ones(80).view(), t.view(), w.view()]).unwrap();
        let residual =
            |y: Array1<f64>| &y - x.dot(&least_squares(x.view(), y.view()).unwrap().coefficients);
        let by_pair = |values: Array1<f64>| {
            Array1::from_shape_fn(40, |pair| values[pair] + values[pair + 40])
        };
        let by_row = |values: Array1<f64>| Array1::from_shape_fn(80, |row| values[row % 40]);

        let hinge = |&at: &f64| residual(t.mapv(|t| (t - at).max(0.0)));
        let hinges: Vec<_> = Array1::linspace(0.5, 4.5, CANDIDATES).iter().map(hinge).collect();
        let largest_score = |e: &Array1<f64>| {
            hinges
                .iter()
                .map(|z| z.dot(e).powi(2) / by_pair(z * e).pow2().sum())
                .fold(0.0, f64::max)
        };
        let leverages = Array1::from_shape_fn(80, |row| {
            1.0 - residual(Array2::eye(80).row(row).to_owned())[row]
        });
        let e = residual(v.clone());
        let errors = &e / (1.0 - by_row(by_pair(leverages))).sqrt();
        let as_large = (Signs::new(40, 3).sums(Array2::eye(40).rows()).columns().into_iter())
            .filter(|signs| {
                largest_score(&residual(&errors * by_row(signs.to_owned()))) >= largest_score(&e)
            })
            .count();
        assert!((10..450).contains(&as_large), "{as_large} would prove little");

        let [ones, t, w, v] = [Array1::ones(80), t, w, v].map(Series::from_iter);
        let design =
            Design { null: &Null::Line, ones: &ones, t: &t, covariates: &[w], nudge: 1e-6 };
        let units = Units::new(&(0..80).map(|row| row % 40).collect::<Vec<_>>());
        let (classes, candidates) =
            (Classes::new(&units), Candidates::within(&[[0.5, 4.5]]).unwrap());
        let p = Scores::new(design, &v, &classes, &candidates).unwrap().p_value(0.05, 3);
        assert!((p - (1 + as_large) as f64 / 500.0 * 40.0 / 36.0).abs() < 1e-12);
    }
}
