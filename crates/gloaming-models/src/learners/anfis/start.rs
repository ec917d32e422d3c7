use gloaming_cluster::{FuzzyCMeans, Subtractive};
use gloaming_kernel::Progress;
use ndarray::Array2;

use crate::Error;
use crate::fitting::network::{Gaussian, Premises};
use crate::fitting::training::{Training, check_size, terms_per_input, unpack};
use crate::sampling::sample;

/// A larger table is clustered by a sample of this many rows. Training uses them all.
const CLUSTERED_ROWS: usize = 50_000;

/// Where the rules of [`Anfis`](crate::Anfis) come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// A rule for each centre that subtractive clustering finds in the inputs and target jointly.
    /// Widths start at `radius × range / √8`.
    Subtractive {
        /// The radius, as a share of each column's range.
        radius: f64,
    },
    /// A rule for every combination of evenly spaced terms, which cross at degree 1/2. Holds the
    /// number of terms for each input, or one number for all.
    Grid(Vec<usize>),
    /// A rule for each fuzzy c-means cluster of the inputs and target jointly. Widths start at the
    /// cluster's deviations.
    Fcm {
        /// The number of rules.
        rules: usize,
    },
}

impl Start {
    pub(super) fn premises(
        &self,
        training: &Training,
        per_rule: usize,
        seed: u64,
        progress: Progress,
    ) -> Result<Premises, Error> {
        let inputs = training.inputs.len();
        let check_rules = |rules: f64| check_size(rules * per_rule as f64);
        let joint =
            || unpack(&training.tiles, &sample(training.tiles.rows(), CLUSTERED_ROWS, seed));
        let span = |input| {
            let [low, high] = training.scaled_range(input);
            high - low
        };
        match *self {
            Self::Grid(ref counts) => {
                let counts = terms_per_input(training, counts)?;
                check_rules(counts.iter().map(|&count| count as f64).product())?;
                Ok(grid(training, &counts))
            }
            Self::Subtractive { radius } => {
                let subtractive = Subtractive::new().radius(radius);
                let centers = subtractive.fit_with_progress(joint().view(), progress)?.centers();
                check_rules(centers.nrows() as f64)?;
                Ok(Premises::scattered(centers.nrows(), inputs, |rule, input| Gaussian {
                    center: centers[[rule, input]],
                    width: radius * span(input) / 8f64.sqrt(),
                }))
            }
            Self::Fcm { rules } => {
                check_rules(rules as f64)?;
                let rows = joint();
                let fcm = FuzzyCMeans::new(rules).keep_outliers().seed(seed);
                let clusters = fcm.fit_with_progress(rows.view(), progress)?;
                let (centers, memberships) =
                    (clusters.centers(), clusters.memberships(rows.view())?);
                Ok(Premises::scattered(rules, inputs, |rule, input| {
                    let (center, u) = (centers[[rule, input]], memberships.column(rule));
                    let variance = (&rows.column(input) - center).pow2().dot(&u) / u.sum();
                    Gaussian { center, width: variance.sqrt().max(0.01 * span(input)) }
                }))
            }
        }
    }
}

fn grid(training: &Training, counts: &[usize]) -> Premises {
    let full_width_at_half_height = 2.0 * 4f64.ln().sqrt();
    let (mut terms, mut firsts) = (Vec::new(), Vec::new());
    for (input, &count) in counts.iter().enumerate() {
        let [low, high] = training.scaled_range(input);
        let spacing = (high - low) / (count - 1).max(1) as f64;
        // A lone term cancels from every share, so it is made flat, and is not printed.
        let width = if count == 1 { 10.0 * spacing } else { spacing / full_width_at_half_height };
        firsts.push(terms.len());
        terms.extend((0..count).map(|k| Gaussian { center: low + k as f64 * spacing, width }));
    }
    let rules = Array2::from_shape_fn((counts.iter().product(), counts.len()), |(rule, input)| {
        firsts[input] + rule / counts[input + 1..].iter().product::<usize>() % counts[input]
    });
    Premises { terms, rules }
}
