use gloaming_cluster::strongest;
use ndarray::{Array1, Array2, Axis};

/// A model's answers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Predictions {
    /// Each row's number, or its position among the classes; NaN where no input is known.
    pub values: Array1<f64>,
    /// From a granular model, whose answer is a triangular fuzzy number with its peak at the value:
    /// each row's left and right foot.
    pub feet: Option<Vec<[f64; 2]>>,
    /// From a classifier, a column for each class. Each row sums to 1.
    pub scores: Option<Array2<f64>>,
    /// Whether the scores are probabilities. If not, they may be negative.
    pub are_probabilities: bool,
    /// How many rows lie far from the training rows, where the answers are guesses.
    pub extrapolated: usize,
}

impl Predictions {
    /// Plain numbers.
    pub fn of_numbers(values: Array1<f64>) -> Self {
        Self { values, ..Self::default() }
    }

    /// The class of highest score in each row; in a tie, the first.
    pub fn of_scores(scores: Array2<f64>) -> Self {
        let values = scores.map_axis(Axis(1), |row| strongest(row) as f64);
        Self { values, scores: Some(scores), ..Self::default() }
    }

    /// The same, for scores that are probabilities.
    pub fn of_probabilities(probabilities: Array2<f64>) -> Self {
        Self { are_probabilities: true, ..Self::of_scores(probabilities) }
    }

    /// Each row's position among the classes, if it has an answer.
    pub fn classes(&self) -> impl Iterator<Item = Option<usize>> {
        self.values.iter().map(|&class| (!class.is_nan()).then_some(class as usize))
    }

    /// Spreads these answers over a table of so many rows, at ascending `positions`. The others have none.
    #[must_use]
    pub fn placed(&self, positions: &[usize], rows: usize) -> Self {
        let mut placed = Self {
            values: Array1::from_elem(rows, f64::NAN),
            feet: self.feet.as_ref().map(|_| vec![[f64::NAN; 2]; rows]),
            scores: self
                .scores
                .as_ref()
                .map(|scores| Array2::from_elem((rows, scores.ncols()), f64::NAN)),
            ..*self
        };
        for (answer, &row) in positions.iter().enumerate() {
            placed.values[row] = self.values[answer];
            placed.feet.iter_mut().zip(&self.feet).for_each(|(all, feet)| all[row] = feet[answer]);
            placed
                .scores
                .iter_mut()
                .zip(&self.scores)
                .for_each(|(all, scores)| all.row_mut(row).assign(&scores.row(answer)));
        }
        placed
    }

    /// Withdraws the answers of some rows.
    pub(crate) fn without(mut self, rows: &[usize]) -> Self {
        for &row in rows {
            self.values[row] = f64::NAN;
            self.feet.iter_mut().for_each(|feet| feet[row] = [f64::NAN; 2]);
            self.scores.iter_mut().for_each(|scores| scores.row_mut(row).fill(f64::NAN));
        }
        self
    }

    /// The answers of some rows.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            values: self.values.select(Axis(0), rows),
            feet: self.feet.as_ref().map(|feet| rows.iter().map(|&row| feet[row]).collect()),
            scores: self.scores.as_ref().map(|scores| scores.select(Axis(0), rows)),
            ..*self
        }
    }

    /// These answers, and then those of later rows from a model of the same kind.
    pub(crate) fn followed_by(self, later: Self) -> Self {
        let scores = self.scores.zip(later.scores).and_then(|(mut above, below)| {
            above.append(Axis(0), below.view()).ok().map(|()| above)
        });
        Self {
            values: self.values.into_iter().chain(later.values).collect(),
            feet: self.feet.zip(later.feet).map(|(above, below)| [above, below].concat()),
            scores,
            are_probabilities: self.are_probabilities && later.are_probabilities,
            extrapolated: self.extrapolated + later.extrapolated,
        }
    }
}
