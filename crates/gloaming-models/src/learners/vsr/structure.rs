//! Which combinations of terms become rules.

use std::cmp::Reverse;

use ndarray::{Array1, Array2, ArrayView1};
use rayon::prelude::*;

use super::Vsr;
use crate::causal::{Combinations, Terms};
use crate::fitting::training::Training;
use crate::sampling::SEARCHED_ROWS;
use crate::sampling::{sample, shuffled};
use crate::{Error, Notice};

/// Where one term of an input gives way to the next, in scaled units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub input: usize,
    pub at: f64,
    /// The distance between the two terms' centres.
    pub gap: f64,
}

pub(super) struct Structure {
    /// The centres of each input's terms.
    pub centers: Vec<Vec<f64>>,
    /// Those of one input after another.
    pub cuts: Vec<Cut>,
    combinations: Combinations,
    /// The combinations that become rules.
    kept: Vec<usize>,
}

impl Structure {
    pub(super) fn new(settings: &Vsr, training: &Training, terms: usize) -> Result<Self, Error> {
        let rows = sample(training.tiles.rows(), SEARCHED_ROWS, settings.seed);
        let centers_of = |input| {
            let values: Array1<f64> =
                rows.iter().map(|&row| training.tiles.get(row, input)).collect();
            let centers = Terms::fit(values.view(), terms)?.centers().to_vec();
            // A sample can miss the few rows in which an input differs.
            Ok(if centers.len() > 1 { centers } else { training.scaled_range(input).to_vec() })
        };
        let centers = (0..training.inputs.len()).into_par_iter().map(centers_of);
        let centers: Vec<_> = centers.collect::<Result<_, Error>>()?;
        let cuts = centers.iter().enumerate().flat_map(|(input, centers)| {
            centers.windows(2).map(move |pair| Cut {
                input,
                at: pair[0].midpoint(pair[1]),
                gap: pair[1] - pair[0],
            })
        });
        let cuts = cuts.collect();
        Self::with_cuts(settings, training, centers, cuts)
    }

    pub(super) fn with_cuts(
        settings: &Vsr,
        training: &Training,
        centers: Vec<Vec<f64>>,
        cuts: Vec<Cut>,
    ) -> Result<Self, Error> {
        // The margin keeps a value that falls on a cut on the same side of it in any units.
        let is_above = |row, cut: usize| {
            training.tiles.get(row, cuts[cut].input) > cuts[cut].at + 1e-6 * cuts[cut].gap
        };
        let combinations =
            Combinations::from_fn(training.tiles.rows(), cuts.len(), settings.frequency, is_above)?;
        // Shuffled first, or equally frequent combinations would be kept from one corner.
        let mut kept = shuffled(combinations.count(), settings.seed);
        kept.sort_by_key(|&index| Reverse(combinations.get(index).cases()));
        kept.truncate(settings.rules_kept(kept.len(), training)?);
        kept.sort_unstable();
        Ok(Self { centers, cuts, combinations, kept })
    }

    pub(super) fn rules(&self) -> usize {
        self.kept.len()
    }

    /// Whether a rule takes the side above a cut.
    pub(super) fn is_above(&self, rule: usize, cut: usize) -> bool {
        self.combinations.get(self.kept[rule]).has(cut)
    }

    /// For each rule, how many of the rows that have its combination are of each class.
    pub(super) fn members(&self, classes: ArrayView1<usize>, count: usize) -> Array2<f64> {
        let mut members = Array2::zeros((self.rules(), count));
        for (row, &class) in classes.iter().enumerate() {
            let rule =
                self.combinations.of_case(row).and_then(|own| self.kept.binary_search(&own).ok());
            if let Some(rule) = rule {
                members[[rule, class]] += 1.0;
            }
        }
        members
    }

    pub(super) fn crowding(&self) -> Option<Notice> {
        let (kept, surviving) = (self.rules(), self.combinations.count());
        (kept < surviving).then_some(Notice::RulesLeftOut { kept, surviving })
    }
}
