//! Mamdani rules from the cells of a grid that hold rows.

mod grid;

use gloaming_inference::RuleSystem;
use gloaming_kernel::{Progress, Scale, SettingError, Tiles};
use ndarray::{Array2, ArrayView1, ArrayView2};
use rayon::prelude::*;
use serde::Deserialize;

use self::grid::{Grid, Side};
use crate::fitting::antecedents::largest_first;
use crate::fitting::training::{Training, terms_per_input};
use crate::sampling::sample;
use crate::{CrossValidation, Dataset, Error, Learn, Notice, RuleModel, Split};

/// The numbers of terms that the search tries. An input with one is left out.
const LADDER: [usize; 6] = [1, 2, 3, 5, 7, 9];
/// Each step up the ladder must lower the held-out squared error by this share.
const STEP_PRICE: f64 = 0.02;
const MAX_TERMS: usize = 99;
const SAMPLED_ROWS: usize = 3000;
const FOLDS: usize = 5;

/// Learns a Mamdani system by the method of Wang and Mendel (1992).
///
/// Each input's range gets evenly spaced Gaussian terms. Each combination of terms that some row
/// fits best becomes a rule, which concludes the output term nearest to those rows' mean target.
/// By default, cross-validation chooses which inputs to use and how many terms to give each.
///
/// ```
/// use gloaming_models::{WangMendel, ndarray::Array2};
///
/// let x = Array2::from_shape_fn((101, 1), |(row, _)| row as f64 / 10.0);
/// let y = x.column(0).mapv(|x| if x < 5.0 { 20.0 } else { 60.0 });
/// let model = WangMendel::new().terms(vec![2]).fit(x.view(), y.view())?;
/// assert!(model.rules().to_string().contains("if x1 is low (~0) then y is extremely low (~20)"));
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct WangMendel {
    #[serde(deserialize_with = "super::counts")]
    terms_per_input: Vec<usize>,
    max_rules: Option<usize>,
    seed: u64,
}

impl WangMendel {
    /// The most rules, unless another number or the terms are given.
    pub const DEFAULT_MAX_RULES: usize = 100;

    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of terms for all inputs, or for each, in place of the search.
    pub fn terms(self, terms_per_input: Vec<usize>) -> Self {
        Self { terms_per_input, ..self }
    }

    /// The most rules: by default 100, or 5,000 if the terms are given.
    pub fn max_rules(self, rules: usize) -> Self {
        Self { max_rules: Some(rules), ..self }
    }

    /// The seed of the search's folds; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range, or two exclude each other.
    pub fn check(&self) -> Result<(), SettingError> {
        for &count in &self.terms_per_input {
            SettingError::unless(
                (1..=MAX_TERMS).contains(&count),
                "terms_per_input",
                "from 1 to 99",
                count,
            )?;
        }
        SettingError::at_least("max_rules", self.max_rules, 1)
    }

    /// Learns to predict `y` from the rows of `x`, where NaN is a gap. [`Learn`] takes text too.
    ///
    /// # Errors
    /// Those of [`Dataset::of_arrays`] and of [`Learn::learn`].
    pub fn fit(&self, x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<RuleModel, Error> {
        self.learn(&Dataset::of_arrays(x.view(), y.view())?, Progress::NONE)
    }
}

impl Learn for WangMendel {
    type Model = RuleModel;

    fn learn(&self, data: &Dataset, progress: Progress) -> Result<RuleModel, Error> {
        self.check()?;
        data.refuse_classes("mamdani")?;
        data.refuse_weights("mamdani")?;
        let training = Training::new(data, Some(Scale::Range))?;
        let given = (!self.terms_per_input.is_empty())
            .then(|| terms_per_input(&training, &self.terms_per_input));
        let given = given.transpose()?;
        let most =
            self.max_rules.unwrap_or(if given.is_some() { 5000 } else { Self::DEFAULT_MAX_RULES });
        if training.has_nothing_to_learn() {
            return RuleModel::mean(&training);
        }
        let rows = sample(data.rows(), SAMPLED_ROWS, self.seed);
        let terms = match given {
            Some(terms) => terms,
            None => Search::new(&training, &rows, most, self.seed)?.run(progress)?,
        };

        let mut grid = Grid::new(sides(&training, &terms), &training.tiles, 0..data.rows());
        let surviving = grid.rules();
        if surviving > most {
            grid.keep(most);
        }
        let system = grid.system(&training)?;
        let shares =
            shares(&system, training.encoding.apply(&data.inputs().select(&rows))?.0.view())?;
        let order = largest_first(shares.iter().copied());
        let rules = order.iter().map(|&rule| system.rules()[rule].clone()).collect();
        let ordered = RuleSystem::with_operators(
            system.inputs().to_vec(),
            system.outputs().to_vec(),
            rules,
            system.operators(),
        )?;
        let shares = order.iter().map(|&rule| shares[rule]).collect();
        progress.report(1.0)?;
        let mut model = RuleModel::new(&training, ordered, shares);
        model
            .notices
            .extend((surviving > most).then_some(Notice::RulesLeftOut { kept: most, surviving }));
        Ok(model)
    }
}

fn sides(training: &Training, terms: &[usize]) -> Vec<Side> {
    let used = terms.iter().enumerate().filter(|&(_, &terms)| terms > 1);
    used.map(|(input, &terms)| Side { input, terms, range: training.scaled_range(input) }).collect()
}

fn shares(system: &RuleSystem, x: ArrayView2<f64>) -> Result<Vec<f64>, Error> {
    let (mut shares, mut evaluator) = (vec![0.0; system.rules().len()], system.evaluator());
    for row in x.rows() {
        evaluator.evaluate(&row.to_vec())?;
        for reason in evaluator.explain(0) {
            shares[reason.rule] += reason.share / x.nrows() as f64;
        }
    }
    Ok(shares)
}

/// Moves one input at a time along the [`LADDER`], for as long as that pays.
struct Search<'a> {
    training: &'a Training<'a>,
    tiles: Tiles,
    folds: Vec<Split>,
    most_rules: usize,
}

impl<'a> Search<'a> {
    fn new(
        training: &'a Training<'a>,
        rows: &[usize],
        most_rules: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        let data = training.data.select(rows);
        let validation = CrossValidation::new(FOLDS).seed(seed).fitted_to(&data);
        let folds = validation.map_or(Ok(Vec::new()), |validation| validation.splits(&data))?;
        Ok(Self { training, tiles: training.tiles.tiles.select(rows), folds, most_rules })
    }

    fn run(&self, progress: Progress) -> Result<Vec<usize>, Error> {
        let inputs = self.training.inputs.len();
        // Whole grids come first, since an input may matter only together with another.
        let mut candidates: Vec<_> = (0..LADDER.len()).map(|rung| vec![rung; inputs]).collect();
        let (mut best, mut lowest, mut left) = (vec![0usize; inputs], f64::INFINITY, 1.0);
        loop {
            progress.report(1.0 - left)?;
            for input in 0..inputs {
                let rungs = best[input].saturating_sub(1)..LADDER.len().min(best[input] + 3);
                candidates.extend(rungs.filter(|&rung| rung != best[input]).map(|rung| {
                    let mut moved = best.clone();
                    moved[input] = rung;
                    moved
                }));
            }
            let costs = candidates.par_iter().map(|rungs| self.cost(rungs));
            let costs: Vec<_> = costs.collect::<Result<_, _>>()?;
            match candidates.drain(..).zip(costs).min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((rungs, cost)) if cost < lowest => {
                    (best, lowest, left) = (rungs, cost, 0.85 * left);
                }
                _ => return Ok(best.into_iter().map(|rung| LADDER[rung]).collect()),
            }
        }
    }

    fn cost(&self, rungs: &[usize]) -> Result<f64, Error> {
        let terms: Vec<_> = rungs.iter().map(|&rung| LADDER[rung]).collect();
        let (sides, target) = (sides(self.training, &terms), self.tiles.width() - 1);
        if Grid::new(sides.clone(), &self.tiles, 0..self.tiles.rows()).rules() > self.most_rules {
            return Ok(f64::INFINITY);
        }
        let mut squared_error = 0.0;
        for (fitted, held_out) in &self.folds {
            let grid = Grid::new(sides.clone(), &self.tiles, fitted.iter().copied());
            let x = Array2::from_shape_fn((held_out.len(), sides.len()), |(row, side)| {
                self.tiles.get(held_out[row], sides[side].input)
            });
            let errors = grid.predict(x.view())?.into_iter().zip(held_out);
            squared_error +=
                errors.map(|(y, &row)| (y - self.tiles.get(row, target)).powi(2)).sum::<f64>();
        }
        // Rounded, so that the choice between equals is the same in any units.
        let steps = rungs.iter().sum::<usize>() as f64;
        Ok((1e6 * ((squared_error + f64::EPSILON).ln() + STEP_PRICE * steps)).round())
    }
}
