//! One model on its way from clusters to tuned rules.

use gloaming_cluster::{FuzzyCMeans, Scale};
use gloaming_kernel::Progress;
use gloaming_solve::NormalEquations;
use ndarray::Array1;

use super::anchors::Anchors;
use crate::fitting::network::{Consequents, Gaussian, Premises};
use crate::fitting::shrinkage::{Shrinkage, Shrunk};
use crate::fitting::training::{Weighted, unpack};
use crate::fitting::tuning::Tuning;
use crate::sampling::sample;
use crate::{Error, Order};

/// Enough rows to place a dozen rules, which tuning then moves.
const CLUSTERED_ROWS: usize = 4000;
/// In the clustering, the target weighs this share of all inputs together.
const TARGET_WEIGHT: f64 = 0.5;
/// Nearly crisp, so that centres spread out over data with no clusters.
const FUZZIFIER: f64 = 1.2;
/// Terms start this many cluster deviations wide, times the fourth root of the number of inputs.
const WIDTH: f64 = 2.5;

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub premises: Premises,
    pub consequents: Consequents,
    /// The penalised sum of squared errors on the rows last solved for.
    pub loss: f64,
    shrinkage: Shrinkage,
    /// The centres and log widths before any tuning.
    start: Vec<f64>,
    anchors: Option<Anchors>,
    /// The loss per row.
    noise: f64,
}

impl Candidate {
    /// The model of one rule.
    pub(super) fn line(tiles: &Weighted) -> Result<Self, Error> {
        let inputs = tiles.width() - 1;
        let unsolved = Self {
            premises: Premises::single(inputs),
            consequents: Consequents { constants: Vec::new(), slopes: Vec::new() },
            loss: f64::INFINITY,
            shrinkage: Shrinkage::of_line(inputs),
            start: Vec::new(),
            anchors: None,
            noise: 1.0,
        };
        unsolved.solved(tiles)
    }

    /// Rules at the clusters of the inputs and target, shrunk towards this line. If the rows have too
    /// few distinct values for that many, there is a rule for each.
    pub(super) fn with_rules(
        &self,
        tiles: &Weighted,
        rules: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        use gloaming_cluster::Error::{AllRowsEqual, TooFewDistinctRows};

        let inputs = tiles.width() - 1;
        let mut rows = unpack(tiles, &sample(tiles.rows(), CLUSTERED_ROWS, seed));
        let target_weight = TARGET_WEIGHT * (inputs as f64).sqrt();
        rows.column_mut(inputs).mapv_inplace(|y| y * target_weight);
        let fcm = FuzzyCMeans::new(rules).fuzzifier(FUZZIFIER).scale(Scale::None).keep_outliers();
        let clusters =
            match fcm.starts(1).tolerance(1e-2).max_iterations(30).seed(seed).fit(rows.view()) {
                Err(TooFewDistinctRows { distinct, .. }) => {
                    return self.with_rules(tiles, distinct, seed);
                }
                Err(AllRowsEqual) => return Ok(self.clone()),
                clusters => clusters?,
            };

        let (centers, labels) = (clusters.centers(), clusters.labels(rows.view())?);
        let gaps =
            (0..inputs).flat_map(|j| labels.iter().enumerate().map(move |(i, &k)| (i, k, j)));
        let scatter: f64 = gaps.map(|(i, k, j)| (rows[[i, j]] - centers[[k, j]]).powi(2)).sum();
        let deviation = (scatter / (labels.len() * inputs) as f64).sqrt().max(0.05);
        let width = WIDTH * deviation * (inputs as f64).powf(0.25);
        let premises =
            Premises::scattered(rules, inputs, |k, j| Gaussian { center: centers[[k, j]], width });
        let start = parameters(&premises);
        let anchors = Anchors::new(tiles, &self.consequents.slopes);
        let shrinkage = self.shrinkage.with_rules(rules);
        Self { premises, shrinkage, start, anchors, ..self.clone() }.solved(tiles)
    }

    /// Chooses the shrinkage, and solves for the consequents.
    fn solved(mut self, tiles: &Weighted) -> Result<Self, Error> {
        let equations = self.equations(&self.premises, tiles);
        let Shrunk { shrinkage, ridge, .. } =
            self.shrinkage.most_likely(&equations, tiles.rows())?;
        self.consequents = Consequents::new(ridge.coefficients.view(), self.premises.count());
        let noise = ridge.minimum / tiles.rows() as f64;
        Ok(Self { loss: ridge.minimum, noise, shrinkage, ..self })
    }

    fn equations(&self, premises: &Premises, tiles: &Weighted) -> NormalEquations {
        let of = |tiles| premises.normal_equations(tiles, Order::First, 1);
        match &self.anchors {
            Some(anchors) => {
                of(tiles).merge_weighted(&of(&anchors.tiles), anchors.weight(self.noise))
            }
            None => of(tiles),
        }
    }

    /// Tunes centres and log widths, then chooses the shrinkage again.
    pub(super) fn tuned(
        &self,
        tiles: &Weighted,
        iterations: usize,
        progress: Progress,
    ) -> Result<Self, Error> {
        let mut premises = self.premises.clone();
        if iterations > 0 && premises.count() > 1 {
            let tuning = Tuning::of_terms(&self.start, tiles.rows(), iterations);
            let loss = |point: &[f64]| self.loss_at(tiles, point);
            premises = self.premises_at(&tuning.run(parameters(&premises), progress, &loss)?);
        }
        Self { premises, ..self.clone() }.solved(tiles)
    }

    fn loss_at(&self, tiles: &Weighted, point: &[f64]) -> Result<(f64, Vec<f64>), Error> {
        let premises = self.premises_at(point);
        let ridge = self.shrinkage.solve(&self.equations(&premises, tiles))?;
        let consequents = Consequents::new(ridge.coefficients.view(), premises.count());
        let gradient = |tiles| -> Array1<f64> {
            let slopes =
                premises.gradient(tiles, &consequents).terms.into_iter().zip(&premises.terms);
            slopes.flat_map(|(slope, term)| [slope.center, slope.width * term.width]).collect()
        };
        let mut slopes = gradient(tiles);
        if let Some(anchors) = &self.anchors {
            slopes.scaled_add(anchors.weight(self.noise), &gradient(&anchors.tiles));
        }
        Ok((ridge.minimum, slopes.to_vec()))
    }

    fn premises_at(&self, point: &[f64]) -> Premises {
        // A line search may try absurd widths, and they must stay finite and above zero.
        let term = |&[center, log_width]: &[f64; 2]| Gaussian {
            center,
            width: log_width.clamp(-20.0, 20.0).exp(),
        };
        Premises {
            terms: point.as_chunks().0.iter().map(term).collect(),
            rules: self.premises.rules.clone(),
        }
    }
}

fn parameters(premises: &Premises) -> Vec<f64> {
    premises.terms.iter().flat_map(|term| [term.center, term.width.ln()]).collect()
}
