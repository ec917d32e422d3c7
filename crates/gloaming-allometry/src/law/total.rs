//! The sum of a trait over an inventory, such as the biomass of a stand.

use gloaming_kernel::check;
use ndarray::{ArrayView1, ArrayView2};

use super::{Law, check_level};
use crate::estimate::t_multiplier;
use crate::units::add_scaled;
use crate::{Error, Estimate};

/// What one law predicts for the individuals that have been added so far.
#[derive(Clone, Debug)]
pub struct Tally<'a> {
    law: &'a Law,
    individuals: f64,
    sum: f64,
    /// Of the sum, by the law's parameters.
    gradient: Vec<f64>,
    /// The deviation of the sum, from the individuals' scatter about the law.
    scatter: f64,
}

impl<'a> Tally<'a> {
    /// No individuals yet.
    pub fn new(law: &'a Law) -> Self {
        Self { law, individuals: 0.0, sum: 0.0, gradient: vec![0.0; law.width()], scatter: 0.0 }
    }

    /// Adds `counts` individuals of each size, with a column for each of the law's covariates.
    ///
    /// # Errors
    /// If the shapes disagree, a value is not positive, or a count is negative.
    pub fn add(
        &mut self,
        x: ArrayView1<f64>,
        covariates: ArrayView2<f64>,
        counts: ArrayView1<f64>,
    ) -> Result<(), Error> {
        check::count("counts", x.len(), counts.len())?;
        if let Some(row) = counts.iter().position(|count| !(0.0..f64::INFINITY).contains(count)) {
            return Err(Error::NegativeCount { row, value: counts[row] });
        }
        let law = self.law;
        let (u, w) = law.logarithms(x, covariates)?;
        let mut gradient = Vec::new();
        for ((&u, w), &count) in u.iter().zip(w.rows()).zip(counts) {
            let (mean, deviation) = (law.mean(u, w), law.spread().at(u));
            let (by_value, deviation) = if law.curve().is_logarithmic() {
                (mean, mean * deviation.powi(2).exp_m1().sqrt())
            } else {
                (1.0, deviation)
            };
            law.0.form().gradient(u, w, &mut gradient);
            add_scaled(&mut self.gradient, count * by_value, &gradient);
            self.individuals += count;
            self.sum += count * mean;
            self.scatter = self.scatter.hypot(count.sqrt() * deviation);
        }
        Ok(())
    }

    fn estimate(&self) -> Estimate {
        let by_curve = self.law.estimate(self.sum, &self.gradient);
        // The correction's logarithm is half a variance, which is itself an estimate.
        let by_correction = self.sum * self.law.correction().ln() * (2.0 / by_curve.df).sqrt();
        Estimate { error: by_curve.error.hypot(by_correction).hypot(self.scatter), ..by_curve }
    }
}

/// The predicted sum over an inventory.
///
/// ```
/// use gloaming_allometry::ndarray::{Array2, array};
/// use gloaming_allometry::{Allometry, Tally, Total};
///
/// let (diameter, mass) = (array![10.0, 20.0, 30.0, 40.0], array![31.0, 158.0, 455.0, 880.0]);
/// let law = Allometry::new().fit(diameter.view(), mass.view())?.law;
/// let mut stand = Tally::new(&law);
/// stand.add(array![15.0, 25.0].view(), Array2::ones((2, 0)).view(), array![200.0, 50.0].view())?;
/// let total = Total::new(&[stand], 0.95)?;
/// assert!(total.interval[0] < 30_500.0 && 30_500.0 < total.interval[1]);
/// # Ok::<(), gloaming_allometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Total {
    /// How many individuals it is of.
    pub individuals: f64,
    /// The sum of their mean traits.
    pub value: f64,
    /// Allows for the errors of the laws, which the individuals share and so do not average out, and
    /// for the individuals' own scatter.
    pub interval: [f64; 2],
}

impl Total {
    /// Adds up the tallies of independent laws, such as each species' own.
    ///
    /// # Errors
    /// If the level is not between 0 and 1.
    pub fn new(tallies: &[Tally], level: f64) -> Result<Self, Error> {
        check_level(level)?;
        let sum = Estimate::sum(&tallies.iter().map(Tally::estimate).collect::<Vec<_>>());
        let half = t_multiplier(level, sum.df) * sum.error;
        let is_logarithmic = tallies.iter().all(|tally| tally.law.curve().is_logarithmic());
        let bound = |shift: f64| {
            if is_logarithmic && sum.value > 0.0 {
                sum.value * (shift / sum.value).exp()
            } else {
                sum.value + shift
            }
        };
        let individuals = tallies.iter().map(|tally| tally.individuals).sum();
        Ok(Self { individuals, value: sum.value, interval: [-half, half].map(bound) })
    }
}
