//! Learners compared on the same folds, whatever their target.

use gloaming_kernel::Progress;
use gloaming_models::{
    self as models, Column, CrossValidation, Dataset, Fold, Inputs, Learn, Learned, Outcomes,
    Values,
};

use crate::{Error, FitSettings, Learner, Notice};

/// A column of text with more levels than this is unlikely to have shown them all.
const MANY_LEVELS: usize = 12;
/// It carries the model if the held-out error is this many times as large without it.
const CARRIES: f64 = 1.15;
/// That is tried for this many columns, on about this many rows.
const TRIED_COLUMNS: usize = 10;
const TRIED_ROWS: usize = 5000;
/// Fewer copies than this share of the rows are not worth a notice.
const NOTED_COPIES: f64 = 0.02;

/// The best of some learners, with its model of all rows.
pub(super) struct Trial<'a> {
    pub learner: &'a Learner,
    pub model: Learned,
    pub validated: Option<Validated>,
    /// If there were several: each one's held-out answers, or why it refused the data. The best is first.
    pub comparison: Vec<(&'static str, Result<Outcomes, models::Error>)>,
    pub notices: Vec<Notice>,
}

pub(super) struct Validated {
    pub validation: CrossValidation,
    pub folds: Vec<Fold<Learned>>,
    pub held_out: Outcomes,
}

impl<'a> Trial<'a> {
    /// With nothing held out, the first learner is taken.
    pub(super) fn run(
        data: &Dataset,
        learners: &'a [Learner],
        settings: &FitSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        settings.check()?;
        let mut learner = learners.first().ok_or(Error::NoLearner)?;
        let (mut validated, mut comparison, mut notices) = (None, Vec::new(), Vec::new());
        let mut validating = 0.0;
        if let Some(validation) = settings.validation(data) {
            validating = 1.0 - 1.0 / (1 + learners.len() * validation.splits(data)?.len()) as f64;
            let ranked = rank(learners, data, &validation, progress.between(0.0, validating))?;
            if ranked.len() > 1 {
                let entry = |(learner, outcome): &Ranked| {
                    (
                        learner.name(),
                        outcome.as_ref().map(|found| found.1.clone()).map_err(Clone::clone),
                    )
                };
                comparison = ranked.iter().map(entry).collect();
            }
            let (best, outcome) = ranked.into_iter().next().ok_or(Error::NoLearner)?;
            learner = best;
            match outcome {
                Ok((folds, held_out)) => {
                    notices.extend(carrying_columns(data, &folds)?);
                    validated = Some(Validated { validation, folds, held_out });
                }
                Err(models::Error::NoAnswers) => notices.push(Notice::NothingHeldOut),
                Err(error) => return Err(error.into()),
            }
            if settings.splits.is_none()
                && data.copies() as f64 >= NOTED_COPIES * data.rows() as f64
            {
                notices.push(Notice::Copies(data.copies()));
            }
        }
        let model = learner.learn(data, progress.between(validating, 1.0))?;
        notices.splice(..0, Notice::of_learner(&model));
        Ok(Self { learner, model, validated, comparison, notices })
    }
}

type Ranked<'a> = (&'a Learner, Result<(Vec<Fold<Learned>>, Outcomes), models::Error>);

/// The learners by their held-out error, and those that fail last.
fn rank<'a>(
    learners: &'a [Learner],
    data: &Dataset,
    validation: &CrossValidation,
    progress: Progress,
) -> Result<Vec<Ranked<'a>>, Error> {
    let mut ranked = Vec::new();
    for (index, learner) in learners.iter().enumerate() {
        let progress = progress.part(index, learners.len());
        let folds = validation.learn(learner, data, progress);
        ranked.push((
            learner,
            folds.and_then(|folds| {
                Outcomes::of_folds(&folds, data).map(|held_out| (folds, held_out))
            }),
        ));
        progress.report(1.0)?;
    }
    // Rounded, so that of learners that give the same model the first wins.
    let key = |(_, outcome): &Ranked| {
        outcome.as_ref().map_or(i64::MAX, |found| (1e6 * error(data, &found.1).ln()).round() as i64)
    };
    ranked.sort_by_cached_key(key);
    Ok(ranked)
}

/// The RMSE or, since not every classifier gives probabilities, the share of rows that get another class.
fn error(data: &Dataset, outcomes: &Outcomes) -> f64 {
    match data.classes() {
        Some(_) => 1.0 - outcomes.class_metrics().confusion.accuracy(),
        None => outcomes.metrics().map_or(f64::INFINITY, |metrics| metrics.rmse),
    }
}

/// The columns of many levels without which the held-out error is much larger.
fn carrying_columns(data: &Dataset, folds: &[Fold<Learned>]) -> Result<Vec<Notice>, Error> {
    let many = |source: &models::Source| {
        Some(source.levels.as_ref()?.len()).filter(|&levels| source.is_used && levels > MANY_LEVELS)
    };
    let sources = folds.first().map(|fold| fold.model.sources()).unwrap_or_default();
    let suspects: Vec<_> = sources
        .iter()
        .enumerate()
        .filter(|source| many(source.1).is_some())
        .take(TRIED_COLUMNS)
        .collect();
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let mut folds = folds.to_vec();
    for fold in &mut folds {
        fold.held_out = fold
            .held_out
            .iter()
            .copied()
            .step_by(fold.held_out.len().div_ceil(TRIED_ROWS))
            .collect();
    }
    let usual = error(data, &Outcomes::of_folds(&folds, data)?);
    let mut notices = Vec::new();
    for (position, source) in suspects {
        let mut columns = data.inputs().columns();
        let Values::Levels(levels) = &columns[position].values else { continue };
        let levels = levels.compacted().names().len();
        columns[position] = Column::texts(&source.name, vec![None::<&str>; data.rows()]);
        let without = Outcomes::of_folds(&folds, &data.with_inputs(Inputs::new(columns)?)?);
        if without.map_or(true, |without| error(data, &without) > CARRIES * usual) {
            notices.push(Notice::ManyLevels { column: source.name.clone(), levels });
        }
    }
    Ok(notices)
}
