//! A model applied to a table, with its inputs matched by name.

mod learned;

use std::borrow::Cow;

use gloaming_inference::{Mode, RuleSystem};
use gloaming_models::{Band, Inputs, Learned};
use gloaming_table::{NewColumn, Table};
use ndarray::ArrayView2;

pub use self::learned::LearnedAnswers;
use crate::explain::explanations;
use crate::rows::{self, Rows};
use crate::series::{self, History};
use crate::{Error, Model, Notice, Places, SettingError};

/// The column that marks the rows whose answers rest on stand-ins.
pub(crate) const MISSING_INPUTS: &str = "missing_inputs";

/// What is asked of a model beyond its plain answers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PredictSettings {
    /// Adds `lower_<output>` and `upper_<output>`, which should hold this share of new values.
    pub interval: Option<f64>,
    /// Adds `rules_<output>`. For a scorecard it has the points that add up to each answer, and otherwise
    /// the rules with their shares, as in "rule 3 (62%); rule 1 (38%)".
    pub explain: bool,
    /// Whether rules answer exactly, or as MATLAB does.
    pub mode: Mode,
    /// The probability from which a scorecard of two classes answers the second, in place of its own.
    pub threshold: Option<f64>,
}

/// A model's answers for every row of a table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Answers {
    /// `predicted_<output>` with any bounds; `probability_<class>`; or `cluster`, counted from 1, and `membership_1`, …. A
    /// row without an answer holds NaN.
    pub numbers: Vec<NewColumn>,
    /// A classifier's `predicted_<output>`, any explanations, and from a model that fills gaps
    /// `missing_inputs`. A row without an answer is empty.
    pub texts: Vec<NewColumn<String>>,
}

/// Applies a model to a table, or to one batch after another from a [`Reader`](gloaming_table::Reader).
///
/// ```
/// use gloaming::{Columns, Fit, FitSettings, Learner, Model, PredictSettings, Predictor, Progress, Table};
///
/// let table = Table::from_bytes(b"x,y\n1,3\n2,5\n4,9\n")?;
/// let (columns, settings) = (Columns::default(), FitSettings::default());
/// let fit = Fit::new(&table, "y", &columns, &[Learner::Linear], &settings, Progress::NONE)?;
/// let model = Model::Regression(fit.named);
///
/// let mut predictor = Predictor::new(&model, PredictSettings::default())?;
/// let answers = predictor.answer(&Table::from_bytes(b"X\n3\nNA\n")?)?;
/// assert!((answers.numbers[0].values[0] - 7.0).abs() < 1e-12);
/// assert!(predictor.notices()[0].to_string().starts_with("no answer for 1 row (line 3)"));
/// # Ok::<(), gloaming::Error>(())
/// ```
#[derive(Debug)]
pub struct Predictor<'a> {
    model: &'a Model,
    /// A learned model, with any threshold that was asked for.
    learned: Option<Cow<'a, Learned>>,
    settings: PredictSettings,
    band: Option<Band>,
    history: Option<History<'a>>,
    notices: Vec<Notice>,
}

impl<'a> Predictor<'a> {
    /// Checks the settings against the model.
    ///
    /// # Errors
    /// If the model cannot give what is asked.
    pub fn new(model: &'a Model, settings: PredictSettings) -> Result<Self, Error> {
        let PredictSettings { interval, explain, mode, threshold } = settings;
        let level = interval.unwrap_or(0.5);
        SettingError::unless(0.0 < level && level < 1.0, "interval", "between 0 and 1", level)?;
        let band = match (model, interval) {
            (_, None) | (Model::Allometry(_), _) => None,
            (Model::Regression(regression), Some(level)) => Some(regression.band(level)?),
            (_, Some(_)) => return Err(Error::NoIntervals),
        };
        let learned = match (model.learned(), threshold) {
            (learned, None) => learned.map(Cow::Borrowed),
            (Some(Learned::Scorecard(card)), Some(threshold)) => {
                Some(Cow::Owned(card.clone().with_threshold(threshold)?.into()))
            }
            (_, Some(_)) => {
                let method = "a model without probabilities".into();
                return Err(
                    SettingError::Inapplicable { setting: "threshold".into(), method }.into()
                );
            }
        };
        let is_scorecard = matches!(model.learned(), Some(Learned::Scorecard(_)));
        if explain && !is_scorecard {
            model.rules()?;
        }
        if mode != Mode::Exact
            && (is_scorecard || matches!(model, Model::Classifier(_)) || model.rules().is_err())
        {
            return Err(Error::NotRules);
        }
        let history = model
            .learned()
            .filter(|_| !model.lags().is_empty())
            .map(|learned| History::new(learned, model.lags()));
        Ok(Self { model, learned, settings, band, history, notices: Vec::new() })
    }

    /// Answers for the next rows. A series is taken to end with them, so blank rows at their end are forecast
    /// one after another.
    ///
    /// # Errors
    /// If the table lacks an input, or has text in a column of numbers.
    pub fn answer(&mut self, table: &Table) -> Result<Answers, Error> {
        self.answer_batch(table, true)
    }

    /// Gives `write` each batch with its answers. A batch of a series that ends in blank rows waits until a
    /// later one shows whether they are a gap or the future.
    ///
    /// # Errors
    /// Those of the batches, of [`answer`](Self::answer) and of `write`.
    pub fn answer_all<E: From<Error>>(
        &mut self,
        batches: impl Iterator<Item = Result<Table, E>>,
        mut write: impl FnMut(&Table, &Answers) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut waiting = Vec::new();
        for batch in batches {
            let batch = batch?;
            let known = self.known_targets(&batch)?;
            if known > 0 {
                waiting.drain(..).try_for_each(|earlier| {
                    write(&earlier, &self.answer_batch(&earlier, false)?)
                })?;
            }
            if known == batch.rows() && waiting.is_empty() {
                write(&batch, &self.answer_batch(&batch, false)?)?;
            } else {
                waiting.push(batch);
            }
        }
        waiting.iter().try_for_each(|batch| write(batch, &self.answer_batch(batch, true)?))
    }

    /// How many of a batch's rows come before the blank ones at its end, in a series that feeds on its target.
    fn known_targets(&self, batch: &Table) -> Result<usize, Error> {
        let target = self.learned.as_ref().map(|learned| learned.target());
        let Some(lag) = self.model.lags().values().find(|lag| Some(lag.column.as_str()) == target)
        else {
            return Ok(batch.rows());
        };
        let codes = batch.levels(&[batch.find(&lag.column)?])?.swap_remove(0).codes;
        Ok(codes
            .iter()
            .rposition(|&code| code != gloaming_table::Levels::MISSING)
            .map_or(0, |row| row + 1))
    }

    /// As [`answer`](Self::answer), for a learned model, and not yet laid out as columns.
    ///
    /// # Errors
    /// As `answer`, or if the model is of another kind.
    pub fn answer_learned(&mut self, table: &Table) -> Result<LearnedAnswers, Error> {
        let mut notices = Vec::new();
        let answers = self.learned_answers(table, true, &mut notices)?;
        let unanswered: Vec<_> =
            (0..table.rows()).filter(|&row| answers.predictions.values[row].is_nan()).collect();
        self.note(table, &unanswered, notices);
        Ok(answers)
    }

    /// The same for an array, which has a column for each of the model's [`inputs`](Model::inputs) and NaN for a gap.
    ///
    /// # Errors
    /// If it has the wrong number of columns or an infinite value, or the model is of another kind.
    pub fn answer_array(&mut self, x: ArrayView2<f64>) -> Result<LearnedAnswers, Error> {
        let learned = self.learned.as_deref().ok_or(Error::NotLearned)?;
        let mut answers = LearnedAnswers::new(learned, &x.into(), None, self.settings.explain)?;
        self.band.iter().for_each(|band| answers.add_bounds(band, |_| 1.0));
        let unanswered =
            answers.predictions.values.iter().enumerate().filter(|value| value.1.is_nan());
        let unanswered: Vec<_> = unanswered.map(|value| value.0).collect();
        let far = answers.predictions.extrapolated;
        let notices = (far > 0)
            .then_some(Notice::Extrapolated(far))
            .into_iter()
            .chain(Places::of_array(&unanswered).map(Notice::UnansweredRows));
        notices.for_each(|notice| notice.add_to(&mut self.notices));
        Ok(answers)
    }

    /// What the user should know of all the rows so far.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    fn answer_batch(&mut self, table: &Table, is_last: bool) -> Result<Answers, Error> {
        let (mut notices, mut answers) = (Vec::new(), Answers::default());
        match self.model {
            Model::Allometry(allometry) => {
                answers.numbers = allometry.answer(table, self.settings.interval, &mut notices)?;
            }
            Model::Clusters(clusters) => {
                answers.numbers =
                    clusters.answer(&Rows::matching(table, self.model.inputs(), &mut notices)?)?;
            }
            Model::Rules(system) => {
                let rows = Rows::matching(table, self.model.inputs(), &mut notices)?;
                answers.numbers = infer(system, self.settings.mode, &rows, &mut notices)?;
                if self.settings.explain {
                    answers.texts = explanations(system, &rows)?;
                }
            }
            Model::Regression(_) | Model::Classifier(_) => {
                let learned = self.learned_answers(table, is_last, &mut notices)?;
                answers = learned.into_columns(self.learned.as_deref().ok_or(Error::NotLearned)?);
            }
        }
        // A learned model's bounds may be missing where its answer is not.
        let numbers = if self.learned.is_some() {
            &answers.numbers[..answers.numbers.len().min(1)]
        } else {
            &answers.numbers
        };
        let lacks_answer = |&row: &usize| match numbers {
            [] => answers.texts[0].values[row].is_empty(),
            numbers => numbers.iter().any(|column| column.values[row].is_nan()),
        };
        self.note(table, &(0..table.rows()).filter(lacks_answer).collect::<Vec<_>>(), notices);
        Ok(answers)
    }

    fn note(&mut self, table: &Table, unanswered: &[usize], notices: Vec<Notice>) {
        let last = Places::of(table, unanswered)
            .map(Notice::UnansweredRows)
            .into_iter()
            .chain(table.empty_line().map(Notice::EmptyRows));
        Notice::of_table(table)
            .into_iter()
            .chain(notices)
            .chain(last)
            .for_each(|notice| notice.add_to(&mut self.notices));
    }

    fn learned_answers(
        &mut self,
        table: &Table,
        is_last: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<LearnedAnswers, Error> {
        let learned = self.learned.as_deref().ok_or(Error::NotLearned)?;
        let sources = learned.sources();
        let (columns, steps) = match &mut self.history {
            Some(history) => {
                series::check_rows(table, self.model.lags())?;
                let (columns, steps) = history.advance(
                    rows::read(table, &history.sources(), notices)?,
                    table.rows(),
                    is_last,
                )?;
                (columns, steps)
            }
            None => (rows::read(table, &sources, notices)?, Vec::new()),
        };
        let fills_gaps = learned.fills_gaps() && self.history.is_none();
        let positions = (!fills_gaps).then(|| rows::complete_rows(&columns, table.rows()));
        if columns.is_empty() {
            table.find(sources.first().map_or("", |source| &source.name))?;
        }
        let inputs = Inputs::new(columns.clone())?;
        let mut answers =
            LearnedAnswers::new(learned, &inputs, positions.as_deref(), self.settings.explain)?;
        if let (Mode::Matlab, Some((system, encoding))) =
            (self.settings.mode, learned.blended_rules().zip(learned.encoding()))
        {
            let answered =
                (0..table.rows()).filter(|&row| !answers.predictions.values[row].is_nan());
            let rows = Rows::new(&encoding, &inputs, answered.collect())?;
            answers.predictions.values =
                infer(system, Mode::Matlab, &rows, notices)?.swap_remove(0).values.into();
        } else if answers.predictions.extrapolated > 0 {
            notices.push(Notice::Extrapolated(answers.predictions.extrapolated));
        }

        if let (Some(band), Model::Regression(regression)) = (&self.band, self.model) {
            let widening =
                regression.validation.as_ref().map_or(&[][..], |validation| &validation.widening);
            let factor = |step: usize| {
                step.checked_sub(2)
                    .map_or(1.0, |later| widening.get(later).copied().unwrap_or(f64::NAN))
            };
            answers.add_bounds(band, |row| steps.get(row).copied().map_or(1.0, factor));
            let measured = 1 + widening.len();
            notices.extend(
                steps
                    .iter()
                    .any(|&step| step > measured)
                    .then_some(Notice::UnmeasuredSteps(measured)),
            );
        }
        if fills_gaps {
            let is_used =
                |name: &str| sources.iter().any(|source| source.is_used && source.name == name);
            answers.add_gaps(
                &columns.iter().filter(|column| is_used(&column.name)).collect::<Vec<_>>(),
            );
            let rows: Vec<_> = answers.gaps.iter().flatten().map(|gap| gap.0).collect();
            notices.extend(Places::of(table, &rows).map(Notice::FilledGaps));
        }
        Ok(answers)
    }
}

fn infer(
    system: &RuleSystem,
    mode: Mode,
    rows: &Rows,
    notices: &mut Vec<Notice>,
) -> Result<Vec<NewColumn>, Error> {
    let predictions = system.predict_in(mode, rows.x.view())?;
    notices.extend(
        (predictions.extrapolated > 0).then_some(Notice::Extrapolated(predictions.extrapolated)),
    );
    notices.extend((predictions.defaulted > 0).then_some(Notice::Defaulted(predictions.defaulted)));
    let outputs = system.outputs().iter().zip(predictions.values.columns());
    Ok(outputs
        .map(|(output, values)| {
            rows.column(format!("predicted_{}", output.name), values.iter().copied())
        })
        .collect())
}
