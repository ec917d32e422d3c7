mod start;
mod step;

use gloaming_kernel::{Progress, Scale, SettingError};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::Deserialize;

pub use self::start::Start;
use self::step::StepSize;
use crate::fitting::network::{Consequents, Gaussian, Premises};
use crate::fitting::training::{Training, Weighted};
use crate::{Dataset, Error, Learn, Notice, Order, RuleModel};

/// The ridge at which a batch solution equals recursive least squares from `H = 10⁶ I`.
const RIDGE: f64 = 1e-6;

/// The adaptive neuro-fuzzy inference system of Jang (1993), with hybrid training.
///
/// Each epoch solves for the consequents by least squares, then moves the terms' centres and widths
/// one step down the gradient. The best epoch is returned. Nothing guards against overfitting
/// unless [`validation`](Self::validation) rows are given, so prefer [`Tsk`](crate::Tsk) for
/// prediction.
///
/// ```
/// use gloaming_models::{Anfis, Start, ndarray::Array2};
///
/// let x = Array2::from_shape_fn((100, 2), |(row, j)| [row / 10, row % 10][j] as f64);
/// let y = &x.column(0) * &x.column(1);
/// let model = Anfis::new().start(Start::Grid(vec![2, 3])).epochs(20).fit(x.view(), y.view())?;
/// assert_eq!(model.rules().rules().len(), 6);
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Anfis {
    #[serde(deserialize_with = "super::counts")]
    terms_per_input: Vec<usize>,
    radius: Option<f64>,
    rules: Option<usize>,
    zero_order: bool,
    epochs: usize,
    seed: u64,
    #[serde(skip)]
    step: f64,
    #[serde(skip)]
    scaled: bool,
    #[serde(skip)]
    validation: Option<(Array2<f64>, Array1<f64>)>,
}

impl Default for Anfis {
    fn default() -> Self {
        Self {
            terms_per_input: Vec::new(),
            radius: None,
            rules: None,
            zero_order: false,
            epochs: Self::DEFAULT_EPOCHS,
            seed: 0,
            step: 0.01,
            scaled: true,
            validation: None,
        }
    }
}

impl Anfis {
    /// The radius of the subtractive clustering that is the start, unless another is given.
    pub const DEFAULT_RADIUS: f64 = 0.5;
    /// The epochs, unless another number is given.
    pub const DEFAULT_EPOCHS: usize = 100;

    /// First-order rules from subtractive clustering at radius 0.5, trained for 100 epochs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where the rules come from.
    pub fn start(self, start: Start) -> Self {
        let unset = Self { terms_per_input: Vec::new(), radius: None, rules: None, ..self };
        match start {
            Start::Subtractive { radius } => Self { radius: Some(radius), ..unset },
            Start::Grid(terms_per_input) => Self { terms_per_input, ..unset },
            Start::Fcm { rules } => Self { rules: Some(rules), ..unset },
        }
    }

    /// The form of the consequents.
    pub fn order(self, order: Order) -> Self {
        Self { zero_order: order == Order::Zero, ..self }
    }

    /// How many times the consequents are solved for. One epoch leaves the terms as they started.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// The length of the first step; 0.01 by default.
    pub fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// Trains in the data's own units, and not on columns divided by their ranges. The result then
    /// depends on those units.
    pub fn unscaled(self) -> Self {
        Self { scaled: false, ..self }
    }

    /// Rows that take no part in training, and whose error picks the best epoch.
    pub fn validation(self, x: Array2<f64>, y: Array1<f64>) -> Self {
        Self { validation: Some((x, y)), ..self }
    }

    /// The seed of a clustering start; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range, or two exclude each other.
    pub fn check(&self) -> Result<(), SettingError> {
        SettingError::at_most_one(&[
            ("terms_per_input", !self.terms_per_input.is_empty()),
            ("radius", self.radius.is_some()),
            ("rules", self.rules.is_some()),
        ])?;
        SettingError::at_least("terms_per_input", self.terms_per_input.iter().copied().min(), 1)?;
        SettingError::at_least("rules", self.rules, 1)?;
        SettingError::at_least("epochs", self.epochs, 1)?;
        for (setting, value) in
            [("radius", self.radius.unwrap_or(Self::DEFAULT_RADIUS)), ("step", self.step)]
        {
            SettingError::unless(value.is_normal() && value > 0.0, setting, "above 0", value)?;
        }
        Ok(())
    }

    /// Learns to predict `y` from the rows of `x`, where NaN is a gap. [`Learn`] takes text too.
    ///
    /// # Errors
    /// Those of [`Dataset::of_arrays`] and of [`Learn::learn`].
    pub fn fit(&self, x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<RuleModel, Error> {
        self.learn(&Dataset::of_arrays(x.view(), y.view())?, Progress::NONE)
    }

    fn consequents(&self) -> Order {
        if self.zero_order { Order::Zero } else { Order::First }
    }

    fn chosen_start(&self) -> Start {
        match self.rules {
            Some(rules) => Start::Fcm { rules },
            None if !self.terms_per_input.is_empty() => Start::Grid(self.terms_per_input.clone()),
            None => Start::Subtractive { radius: self.radius.unwrap_or(Self::DEFAULT_RADIUS) },
        }
    }

    fn train(
        &self,
        tiles: &Weighted,
        validation: Option<&Weighted>,
        mut premises: Premises,
        progress: Progress,
    ) -> Result<(Premises, Consequents), Error> {
        let mut step = StepSize::new(self.step);
        let mut best = None;
        for epoch in 0..self.epochs {
            progress.report(epoch as f64 / self.epochs as f64)?;
            let equations = premises.normal_equations(tiles, self.consequents(), 1);
            let ridge = equations.solve(|matrix| matrix.diag_mut().mapv_inplace(|d| d + RIDGE))?;
            let consequents = Consequents::new(ridge.coefficients.view(), premises.count());
            let gradient = premises.gradient(tiles, &consequents);
            let error = match validation {
                Some(rows) => premises.squared_errors(rows, &consequents).iter().sum(),
                None => gradient.squared_error,
            };
            if best.as_ref().is_none_or(|(lowest, _)| error < *lowest) {
                best = Some((error, (premises.clone(), consequents)));
            }
            descend(&mut premises.terms, &gradient.terms, step.length());
            step.adapt(gradient.squared_error);
        }
        Ok(best.expect("there is at least one epoch").1)
    }
}

impl Learn for Anfis {
    type Model = RuleModel;

    fn learn(&self, data: &Dataset, progress: Progress) -> Result<RuleModel, Error> {
        self.check()?;
        data.refuse_classes("anfis")?;
        data.refuse_weights("anfis")?;
        let training = Training::new(data, self.scaled.then_some(Scale::Range))?;
        if training.has_nothing_to_learn() {
            return RuleModel::mean(&training);
        }
        let per_rule = 1 + self.consequents().slopes(training.inputs.len());
        let start = self.chosen_start().premises(
            &training,
            per_rule,
            self.seed,
            progress.between(0.0, 0.1),
        )?;
        let validation = (self.validation.as_ref())
            .map(|(x, y)| training.pack_alike(&Dataset::of_arrays(x.view(), y.view())?))
            .transpose()
            .map_err(|error| Error::Validation(Box::new(error)))?;
        let (premises, consequents) =
            self.train(&training.tiles, validation.as_ref(), start, progress.between(0.1, 1.0))?;

        let mut model = RuleModel::from_scaled(&training, &premises, &consequents)?;
        let (rows, coefficients) = (data.rows(), premises.count() * per_rule);
        if rows <= coefficients {
            model.notices.push(Notice::FewRows { rows, coefficients });
        }
        Ok(model)
    }
}

/// Moves all centres and widths together by `length`, against the gradient.
fn descend(terms: &mut [Gaussian], gradient: &[Gaussian], length: f64) {
    let norm = gradient.iter().map(|g| g.center.powi(2) + g.width.powi(2)).sum::<f64>().sqrt();
    if !norm.is_normal() {
        return;
    }
    for (term, g) in terms.iter_mut().zip(gradient) {
        term.center -= length * g.center / norm;
        // Only a width's square matters, so one that steps through zero comes out positive.
        term.width = (term.width - length * g.width / norm).abs().max(1e-6 * term.width);
    }
}
