//! The published basis expansion, `ŷ = Σ β_r g_r / Σ g`, where a rule's strength `g` is the least of its
//! conditions.
//!
//! A condition is one side of a cut, `logistic(±slope (z - cut))`. Unlike a ramp it is never 0, so some
//! rule always fires and the gradient never vanishes.

use std::f64::consts::LOG2_E;

use gloaming_inference::{Membership, Shape, TNorm, Term, readable_within};
use gloaming_kernel::{GROUPS, Lanes, Progress, Strip, Tile, Tiles, reduce, vectorized};
use gloaming_solve::NormalEquations;
use ndarray::{Array1, ArrayView1};

use super::Vsr;
use super::structure::{Cut, Structure};
use crate::fitting::antecedents::Antecedents;
use crate::fitting::network::{Consequents, target};
use crate::fitting::shrinkage::Shrinkage;
use crate::fitting::training::Training;
use crate::fitting::tuning::Tuning;
use crate::sampling::searched;
use crate::{Error, Notice};

/// The slope, per gap between centres, at which a logistic crosses 0.5 as fuzzy c-means does.
const SHARPNESS: f64 = 8.0;
const ROUNDS: usize = 2;
const ITERATIONS: usize = 25;

/// Condition `2c` is the side below cut `c`, and `2c + 1` the side above.
#[derive(Clone)]
pub(super) struct Rules {
    cuts: Vec<Cut>,
    conditions: Vec<Vec<usize>>,
}

/// Tunes the cuts and slopes in rounds, and finds the surviving combinations again between them.
pub(super) fn tuned(
    settings: &Vsr,
    training: &Training,
    progress: Progress,
) -> Result<(Rules, Consequents, Option<Notice>), Error> {
    let sample = searched(&training.tiles, settings.seed);
    let mut structure = Structure::new(settings, training, settings.terms.unwrap_or(2))?;
    let mut rules = Rules::new(&structure);
    let start = rules.parameters();
    let most_likely = |rules: &Rules, tiles: &Tiles| {
        let shrinkage = Shrinkage::of_line(0).with_rules(rules.conditions.len());
        shrinkage.most_likely(&rules.equations(tiles), tiles.rows())
    };
    for round in 0..ROUNDS {
        if round > 0 {
            structure = Structure::with_cuts(settings, training, structure.centers, rules.cuts)?;
            rules = Rules::new(&structure);
        }
        let shrinkage = most_likely(&rules, &sample)?.shrinkage;
        let loss = |point: &[f64]| {
            let moved = rules.at(point);
            let ridge = shrinkage.solve(&moved.equations(&sample))?;
            Ok((ridge.minimum, moved.gradient(&sample, ridge.coefficients.view())))
        };
        let tuning = Tuning::of_terms(&start, sample.rows(), ITERATIONS);
        rules = rules.at(&tuning.run(rules.parameters(), progress.part(round, ROUNDS), &loss)?);
    }
    let constants = most_likely(&rules, &training.tiles)?.ridge.coefficients.to_vec();
    Ok((rules, Consequents { constants, slopes: Vec::new() }, structure.crowding()))
}

impl Rules {
    /// Each rule is bounded by the nearest cut below it and the nearest above it in each input.
    pub(super) fn new(structure: &Structure) -> Self {
        let cuts = &structure.cuts;
        let conditions = |rule| {
            let side = |cut: usize| structure.is_above(rule, cut);
            let is_nearest = |&cut: &usize| {
                let is_nearer = |other: usize| {
                    let alike = cuts[other].input == cuts[cut].input && side(other) == side(cut);
                    alike
                        && if side(cut) {
                            cuts[other].at > cuts[cut].at
                        } else {
                            cuts[other].at < cuts[cut].at
                        }
                };
                !(0..cuts.len()).any(is_nearer)
            };
            (0..cuts.len()).filter(is_nearest).map(|cut| 2 * cut + usize::from(side(cut))).collect()
        };
        Self { cuts: cuts.clone(), conditions: (0..structure.rules()).map(conditions).collect() }
    }

    fn parameters(&self) -> Vec<f64> {
        self.cuts.iter().flat_map(|cut| [cut.at, cut.gap.ln()]).collect()
    }

    fn at(&self, point: &[f64]) -> Self {
        let moved = |(cut, &[at, log_gap]): (&Cut, &[f64; 2])| Cut {
            at,
            gap: log_gap.clamp(-20.0, 20.0).exp(),
            ..*cut
        };
        let cuts = self.cuts.iter().zip(point.as_chunks().0).map(moved).collect();
        Self { cuts, conditions: self.conditions.clone() }
    }

    /// Fills the conditions' degrees and the rules' strengths, and returns `1 / Σ g`: 0 in padding rows.
    fn fire(&self, tile: Tile, degrees: &mut [Strip], strengths: &mut [Strip]) -> Strip {
        let mut scale = [Strip::ZERO];
        vectorized!(simd => for group in 0..GROUPS {
            let [one, limit] = [Lanes::splat(simd, 1.0), Lanes::splat(simd, 400.0)];
            for (cut, [below, above]) in self.cuts.iter().zip(degrees.as_chunks_mut().0) {
                let t = (tile.columns[cut.input].load(simd, group) - cut.at) * (SHARPNESS * LOG2_E / cut.gap);
                let odds = t.min(limit).max(-limit).exp2();
                below.store(group, one / (odds + 1.0));
                above.store(group, odds / (odds + 1.0));
            }
            let mut total = Lanes::splat(simd, 0.0);
            for (conditions, strength) in self.conditions.iter().zip(&mut *strengths) {
                let mut least = one;
                for &condition in conditions {
                    least = least.min(degrees[condition].load(simd, group));
                }
                strength.store(group, least);
                total += least;
            }
            scale[0].store(group, one / total);
        });
        tile.clear_padding(&mut scale);
        scale[0]
    }

    /// Calls `add` with the shares `g / Σ g` and then the target, for every tile of a chunk.
    fn each_design(
        &self,
        tiles: &Tiles,
        chunk: std::ops::Range<usize>,
        mut add: impl FnMut(&[Strip]),
    ) {
        let rules = self.conditions.len();
        let (mut degrees, mut design) =
            (vec![Strip::ZERO; 2 * self.cuts.len()], vec![Strip::ZERO; rules + 1]);
        for tile in tiles.range(chunk) {
            let scale = self.fire(tile, &mut degrees, &mut design[..rules]);
            vectorized!(simd => for share in &mut design[..rules] {
                for group in 0..GROUPS {
                    share.store(group, share.load(simd, group) * scale.load(simd, group));
                }
            });
            design[rules] = *target(tile);
            add(&design);
        }
    }

    fn equations(&self, tiles: &Tiles) -> NormalEquations {
        let summarize = |chunk| {
            let mut equations = NormalEquations::new(self.conditions.len());
            self.each_design(tiles, chunk, |design| equations.add(design));
            equations
        };
        reduce(tiles.count(), tiles.cost(self.conditions.len()), summarize, |a, b| a.merge(&b))
    }

    /// The derivatives of the squared error by each cut's place and log gap.
    ///
    /// A rule pulls by `2 (ŷ - y) φ (β - ŷ)` on the logarithm of its least condition, and that changes
    /// with `t = slope (z - cut)` by ± the degree of the other side.
    fn gradient(&self, tiles: &Tiles, constants: ArrayView1<f64>) -> Vec<f64> {
        let summarize = |chunk| {
            let (mut degrees, mut strengths) =
                (vec![Strip::ZERO; 2 * self.cuts.len()], vec![Strip::ZERO; constants.len()]);
            let mut slopes = Array1::<f64>::zeros(degrees.len());
            for tile in tiles.range(chunk) {
                let scale = self.fire(tile, &mut degrees, &mut strengths);
                vectorized!(simd => for group in 0..GROUPS {
                    let (zero, scale) = (Lanes::splat(simd, 0.0), scale.load(simd, group));
                    let (mut fitted, mut pulls) = (zero, vec![zero; degrees.len()]);
                    for (strength, &constant) in strengths.iter().zip(constants) {
                        fitted += strength.load(simd, group) * scale * constant;
                    }
                    let error = (fitted - target(tile).load(simd, group)) * scale * 2.0;
                    for ((conditions, strength), &constant) in self.conditions.iter().zip(&strengths).zip(constants) {
                        let strength = strength.load(simd, group);
                        let mut pull = -error * strength * (fitted - constant);
                        for &condition in conditions {
                            // Of conditions that tie, the first takes the pull.
                            let is_least = degrees[condition].load(simd, group).at_most(strength);
                            pulls[condition] += is_least.select(pull, zero);
                            pull = is_least.select(zero, pull);
                        }
                    }
                    for (c, cut) in self.cuts.iter().enumerate() {
                        let by_t = pulls[2 * c + 1] * degrees[2 * c].load(simd, group)
                            - pulls[2 * c] * degrees[2 * c + 1].load(simd, group);
                        let by_z = by_t * (SHARPNESS / cut.gap);
                        slopes[2 * c] -= by_z.sum();
                        slopes[2 * c + 1] -= (by_z * (tile.columns[cut.input].load(simd, group) - cut.at)).sum();
                    }
                });
            }
            slopes
        };
        reduce(tiles.count(), tiles.cost(constants.len()), summarize, |a, b| a + b).to_vec()
    }

    pub(super) fn antecedents(&self, training: &Training) -> Result<Antecedents, Error> {
        let (tiles, rules) = (&training.tiles, self.conditions.len());
        let summarize = |chunk| {
            let mut sums = Array1::<f64>::zeros(rules);
            self.each_design(tiles, chunk, |design| {
                sums.iter_mut().zip(design).for_each(|(sum, shares)| *sum += shares.sum());
            });
            sums
        };
        let shares =
            reduce(tiles.count(), tiles.cost(rules), summarize, |a, b| a + b) / tiles.rows() as f64;
        let term = |condition: usize| {
            let (cut, (word, sign)) =
                (self.cuts[condition / 2], [("below", -1.0), ("above", 1.0)][condition % 2]);
            let (column, axis) = training.inputs[cut.input];
            let (center, slope) = (axis.restore(cut.at), sign * SHARPNESS / (cut.gap * axis.unit));
            let span = training.summaries[column].max - training.summaries[column].min;
            let name = format!("{word} ~{}", readable_within(center, span, 3));
            Ok((
                cut.input,
                Term::new(name, Membership::try_from(Shape::Sigmoid { center, slope })?),
            ))
        };
        Antecedents::new(
            training,
            shares,
            TNorm::Minimum,
            |rule| self.conditions[rule].clone(),
            term,
        )
    }
}

#[test]
fn the_gradient_equals_finite_differences() {
    let wave = |i: usize| (i as f64 * 1.7).sin();
    let tiles = Tiles::from_fn(150, 3, |row, column| wave(row * (column + 2)));
    let cuts = [(0, -0.3), (0, 0.4), (1, 0.1)].map(|(input, at)| Cut { input, at, gap: 1.5 + at });
    let rules = Rules {
        cuts: cuts.into(),
        conditions: vec![vec![0, 4], vec![1, 2, 5], vec![3, 4], vec![3, 5]],
    };
    let solve = |rules: &Rules| rules.equations(&tiles).solve(|_| ()).unwrap();
    let gradient = rules.gradient(&tiles, solve(&rules).coefficients.view());
    for (index, found) in gradient.into_iter().enumerate() {
        let loss_after = |step: f64| {
            let mut point = rules.parameters();
            point[index] += step;
            solve(&rules.at(&point)).minimum
        };
        assert!((found - (loss_after(1e-6) - loss_after(-1e-6)) / 2e-6).abs() < 1e-5);
    }
}
