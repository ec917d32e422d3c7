use gloaming_kernel::{Progress, Scale, Tiles};
use gloaming_solve::least_squares_of_tiles;
use ndarray::{ArrayView1, ArrayView2};

use crate::fitting::network::{Consequents, Premises};
use crate::fitting::training::{Training, Weighted};
use crate::{Dataset, Error, Learn, Notice, RuleModel};

/// Ordinary least squares with an intercept: the baseline, as a model of one rule. Where inputs repeat
/// each other, they share the slope.
///
/// ```
/// use gloaming_models::{LinearRegression, ndarray::array};
///
/// let model = LinearRegression.fit(array![[0.0], [1.0], [2.0]].view(), array![1.0, 3.0, 5.0].view())?;
/// assert_eq!(model.rules().to_string(), "always y = 1 + 2·x1\n");
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinearRegression;

impl LinearRegression {
    /// Learns to predict `y` from the rows of `x`, where NaN is a gap. [`Learn`] takes text and weights too.
    ///
    /// # Errors
    /// Those of [`Dataset::of_arrays`] and of [`Learn::learn`].
    pub fn fit(&self, x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<RuleModel, Error> {
        self.learn(&Dataset::of_arrays(x.view(), y.view())?, Progress::NONE)
    }
}

impl Learn for LinearRegression {
    type Model = RuleModel;

    fn learn(&self, data: &Dataset, _: Progress) -> Result<RuleModel, Error> {
        data.refuse_classes("linear")?;
        let training = Training::new(data, Some(Scale::Standard))?;
        if training.has_nothing_to_learn() {
            return RuleModel::mean(&training);
        }
        // Every column is centred, so the line passes through the origin.
        let fit = match &training.tiles {
            Weighted { tiles, roots: None } => least_squares_of_tiles(tiles)?,
            Weighted { tiles, roots: Some(roots) } => {
                let weighted = |row, column| roots.get(row, 0) * tiles.get(row, column);
                least_squares_of_tiles(&Tiles::from_fn(tiles.rows(), tiles.width(), weighted))?
            }
        };
        let line = Consequents { constants: vec![0.0], slopes: fit.coefficients.to_vec() };
        let mut model =
            RuleModel::from_scaled(&training, &Premises::single(training.inputs.len()), &line)?;

        // A column's indicators sum to 1, so the constant repeats one of them.
        let names: Vec<_> =
            training.inputs.iter().map(|input| &training.encoding.names[input.0]).collect();
        let texts =
            names.chunk_by(|a, b| a.shares_column_with(b)).filter(|column| column.len() > 1);
        let slopes = names.len() - texts.count();
        if data.rows() <= slopes + 1 {
            model.notices.push(Notice::FewRows { rows: data.rows(), coefficients: slopes + 1 });
        } else if fit.rank < slopes {
            model.notices.push(Notice::DependentInputs);
        }
        Ok(model)
    }
}
