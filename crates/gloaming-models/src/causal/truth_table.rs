use gloaming_kernel::{Progress, SettingError, check};
use ndarray::{ArrayView1, ArrayView2, Axis};

use super::combinations::check_memberships;
use super::{Combinations, Frequency, Support, support};
use crate::Error;

/// A consistency that is the threshold but for rounding reaches it.
pub(super) const ROUNDING: f64 = 1e-12;

/// The settings of a qualitative comparative analysis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Qca {
    frequency: Frequency,
    consistency: f64,
    pri: f64,
}

/// The surviving combinations, each with its support. Its [`complex`](Self::complex),
/// [`parsimonious`](Self::parsimonious) and [`intermediate`](Self::intermediate) solutions summarise it.
#[derive(Clone, Debug, PartialEq)]
pub struct TruthTable<'a> {
    pub(super) x: ArrayView2<'a, f64>,
    pub(super) y: ArrayView1<'a, f64>,
    /// The combinations that enough cases show.
    pub combinations: Combinations,
    /// One for each combination.
    pub rows: Vec<Row>,
}

/// What the cases say of one combination.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// Over all cases, and not only its own.
    pub support: Support,
    /// Whether it reaches the thresholds of consistency and PRI.
    pub sufficient: bool,
}

impl Default for Qca {
    fn default() -> Self {
        Self { frequency: Frequency::default(), consistency: Self::CONSISTENCY, pri: Self::PRI }
    }
}

impl Qca {
    /// The most cases × surviving combinations × conditions of a truth table.
    pub const MAX_WORK: f64 = 1e12;
    /// The usual threshold of consistency.
    pub const CONSISTENCY: f64 = 0.8;
    /// The usual threshold of PRI.
    pub const PRI: f64 = 0.0;

    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many cases a combination needs; 1 by default.
    pub fn frequency(self, frequency: Frequency) -> Self {
        Self { frequency, ..self }
    }

    /// The consistency from which a combination is sufficient; 0.8 by default.
    pub fn consistency(self, consistency: f64) -> Self {
        Self { consistency, ..self }
    }

    /// The PRI that a sufficient combination needs too; 0 by default.
    pub fn pri(self, pri: f64) -> Self {
        Self { pri, ..self }
    }

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self) -> Result<(), SettingError> {
        for (setting, value) in [("consistency", self.consistency), ("pri", self.pri)] {
            SettingError::unless((0.0..=1.0).contains(&value), setting, "from 0 to 1", value)?;
        }
        self.frequency.check()
    }

    /// Makes the truth table, from the memberships of each case (row) in the conditions `x` and the
    /// outcome `y`.
    ///
    /// # Errors
    /// If a setting or a membership is out of range, no case is in the outcome at all, no
    /// combination is frequent enough, or the work is past [`MAX_WORK`](Self::MAX_WORK).
    pub fn fit<'a>(
        &self,
        x: ArrayView2<'a, f64>,
        y: ArrayView1<'a, f64>,
    ) -> Result<TruthTable<'a>, Error> {
        self.fit_with_progress(x, y, Progress::NONE)
    }

    /// [`fit`](Self::fit), with reports of progress.
    ///
    /// # Errors
    /// As `fit`, or if cancelled.
    pub fn fit_with_progress<'a>(
        &self,
        x: ArrayView2<'a, f64>,
        y: ArrayView1<'a, f64>,
        progress: Progress,
    ) -> Result<TruthTable<'a>, Error> {
        self.check().map_err(gloaming_kernel::Error::from)?;
        let total = outcome_total(x, y)?;
        let combinations = self.combinations(x)?;
        let (cases, conditions, count) = (x.nrows(), x.ncols(), combinations.count());
        if cases as f64 * count as f64 * conditions as f64 > Self::MAX_WORK {
            return Err(Error::TruthTableTooLarge { cases, combinations: count, conditions });
        }

        let row = |sums: support::Sums| {
            let support = sums.support(total);
            let sufficient = support.consistency + ROUNDING >= self.consistency
                && support.pri.unwrap_or(0.0) + ROUNDING >= self.pri;
            Row { support, sufficient }
        };
        let rows =
            support::of_combinations(x, y, &combinations, progress)?.into_iter().map(row).collect();
        Ok(TruthTable { x, y, combinations, rows })
    }

    /// The surviving combinations alone, which have no limit of size.
    ///
    /// # Errors
    /// If the frequency or a membership is out of range, or no combination is frequent enough.
    pub fn combinations(&self, x: ArrayView2<f64>) -> Result<Combinations, Error> {
        let combinations = Combinations::surviving(x, self.frequency)?;
        match self.frequency {
            Frequency::Cases(needed) if needed > combinations.threshold() => {
                Err(Error::NoCombination { needed, most: combinations.threshold() })
            }
            _ => Ok(combinations),
        }
    }
}

/// Checks the outcome's memberships, and adds them up.
pub(super) fn outcome_total(x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<f64, Error> {
    check::count("outcomes", x.nrows(), y.len())?;
    if x.is_empty() {
        return Err(gloaming_kernel::Error::Empty { rows: x.nrows(), columns: x.ncols() }.into());
    }
    check_memberships(y.insert_axis(Axis(1)), x.ncols())?;
    let total = y.sum();
    Ok(check::parameter("the sum of the outcome's memberships", total, "above 0", total > 0.0)?)
}
