//! Which rows the default method does not fit: gross errors, and traits too small for their scale.

mod outliers;
mod rounding;

use serde::{Deserialize, Serialize};

pub(crate) use self::outliers::MIN_ROWS;
use crate::lines::Plane;
use crate::phases::{is_testable, seems_to_break};
use crate::sample::{Sample, slice};
use crate::{Allometry, Error, Estimate, Law, Measurements, Method, Notice};

/// Far rows beyond one in this many are structure, and not errors.
const ROWS_PER_OUTLIER: usize = 20;
/// Rounding distorts the logarithm of a trait of fewer steps.
const MIN_STEPS: f64 = 4.0;

/// The rows that an analysis did not fit, and what they would have given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SetAside {
    /// The gross errors, in order of size.
    pub outliers: Vec<Outlier>,
    /// The sizes at which the trait is too small for its scale, if they changed the result.
    pub coarse: Option<CoarseRows>,
    /// The exponent of one power law through all rows.
    pub exponent: Estimate,
    /// The analysis's phases, fitted to all rows.
    pub law: Law,
}

impl SetAside {
    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.outliers.len().saturating_add(self.coarse.map_or(0, |coarse| coarse.rows))
    }
}

/// An isolated row more than five robust deviations from the others' curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Outlier {
    /// Its position among the measurements.
    pub row: usize,
    /// Its size.
    pub x: f64,
    /// Its trait.
    pub y: f64,
}

/// The rows whose fitted trait is under four of the steps in which it was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CoarseRows {
    /// How many there are.
    pub rows: usize,
    /// Their smallest and largest size.
    pub sizes: [f64; 2],
    /// The step.
    pub step: f64,
}

/// Why a row was set aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exclusion {
    /// It is an [`Outlier`].
    Outlier,
    /// It is among the [`CoarseRows`].
    Rounding,
}

/// The steps in which sizes and traits were recorded, where they are coarse enough to matter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Steps {
    pub x: Option<f64>,
    pub y: Option<f64>,
}

impl Steps {
    pub(crate) fn of(sample: &Sample) -> Self {
        let [x, y] = [&sample.x, &sample.y].map(|values| rounding::recording_step(slice(values)));
        Self { x, y }
    }
}

/// What the rounding of the trait leaves for the test of a break.
pub(crate) enum Resolved {
    /// All the rows that are kept.
    All,
    /// Only these, though the user has asked to keep the others.
    Only(Box<Sample>),
    /// Too few.
    TooFew,
}

/// A sample, and the part of it that is fitted.
pub(crate) struct Screened {
    pub all: Sample,
    kept: Option<Sample>,
    /// Rows of `all`, in order.
    pub excluded: Vec<(usize, Exclusion)>,
    pub steps: Steps,
    pub resolved: Resolved,
    pub notice: Option<Notice>,
}

impl Screened {
    /// Sets aside these rows, unless that would leave too few.
    pub(crate) fn without(
        data: &Measurements,
        all: Sample,
        steps: Steps,
        excluded: Vec<(usize, Exclusion)>,
    ) -> Self {
        let resolved = Resolved::All;
        let mut screened =
            Self { all, kept: None, excluded: Vec::new(), steps, resolved, notice: None };
        screened.exclude(data, excluded);
        screened
    }

    /// Sets aside the gross errors.
    pub(crate) fn without_outliers(settings: &Allometry, data: &Measurements, all: Sample) -> Self {
        let steps = Steps::of(&all);
        let mut far =
            if settings.sets_rows_aside() { outliers::far_rows(&all, steps) } else { Vec::new() };
        let mut notice = None;
        if far.len() > all.rows().div_ceil(ROWS_PER_OUTLIER) {
            notice = Some(Notice::ManyFarRows { rows: far.len() });
            far.clear();
        }
        let excluded = far.into_iter().map(|row| (row, Exclusion::Outlier)).collect();
        Self { notice, ..Self::without(data, all, steps, excluded) }
    }

    /// Sets aside the gross errors, and then any rows whose rounding changes the result.
    pub(crate) fn new(
        settings: &Allometry,
        data: &Measurements,
        all: Sample,
    ) -> Result<Self, Error> {
        let mut screened = Self::without_outliers(settings, data, all);
        if let (Method::Auto, Some(step)) = (settings.method, screened.steps.y) {
            screened.judge_rounding(settings, data, step)?;
        }
        Ok(screened)
    }

    fn exclude(&mut self, data: &Measurements, more: Vec<(usize, Exclusion)>) {
        if more.is_empty() {
            return;
        }
        let mut excluded = [&self.excluded[..], &more].concat();
        excluded.sort_by_key(|entry| entry.0);
        excluded.dedup_by_key(|entry| entry.0);
        let is_kept = |row| excluded.binary_search_by_key(&row, |entry| entry.0).is_err();
        if let Some(kept) = self.all.only(data, is_kept) {
            self.kept = Some(kept);
            self.excluded = excluded;
        }
    }

    fn judge_rounding(
        &mut self,
        settings: &Allometry,
        data: &Measurements,
        step: f64,
    ) -> Result<(), Error> {
        // Rows are chosen by their fitted trait. To choose them by their own would bias the line.
        let is_coarse = |plane: &Plane, sample: &Sample, row: usize| {
            let covariates = sample.w.row(row).into_iter().zip(plane.slopes.iter().skip(1));
            let fitted = plane.line.intercept.value + plane.slopes[0] * sample.u[row];
            fitted + covariates.map(|(w, slope)| w * slope).sum::<f64>() < (MIN_STEPS * step).ln()
        };
        let kept = self.kept();
        let with_all = Plane::new(kept)?;
        if !is_testable(kept) || !(0..kept.rows()).any(|row| is_coarse(&with_all, kept, row)) {
            return Ok(());
        }
        let resolved_by =
            |plane: &Plane| kept.only(data, |row| !is_coarse(plane, kept, row)).filter(is_testable);
        // The coarse rows have bent the first line, so a second chooses them.
        let second = resolved_by(&with_all).map(|rest| Plane::new(&rest)).transpose()?;
        let Some((rest, second)) = second.and_then(|plane| Some((resolved_by(&plane)?, plane)))
        else {
            self.resolved = Resolved::TooFew;
            return Ok(());
        };
        let [all, resolved] = [with_all.line.exponent, Plane::new(&rest)?.line.exponent];
        let by_chance = 2.0 * (resolved.error.powi(2) - all.error.powi(2)).max(0.0).sqrt();
        let moves_exponent = (all.value - resolved.value).abs() > by_chance.max(all.error);
        if rest.rows() == kept.rows() || !(moves_exponent || seems_to_break(kept, settings.seed)?) {
            return Ok(());
        }
        if settings.keep_outliers {
            self.resolved = Resolved::Only(Box::new(rest));
        } else {
            let coarse = (0..self.all.rows()).filter(|&row| is_coarse(&second, &self.all, row));
            self.exclude(data, coarse.map(|row| (row, Exclusion::Rounding)).collect());
        }
        Ok(())
    }

    pub(crate) fn kept(&self) -> &Sample {
        self.kept.as_ref().unwrap_or(&self.all)
    }

    pub(crate) fn rows_excluded_as(&self, why: Exclusion) -> impl Iterator<Item = usize> {
        self.excluded.iter().filter(move |entry| entry.1 == why).map(|entry| entry.0)
    }

    pub(crate) fn outliers(&self) -> Vec<Outlier> {
        let Sample { positions, x, y, .. } = &self.all;
        let outlier = |row: usize| Outlier { row: positions[row], x: x[row], y: y[row] };
        self.rows_excluded_as(Exclusion::Outlier).map(outlier).collect()
    }

    pub(crate) fn coarse_rows(&self) -> Option<CoarseRows> {
        let sizes: Vec<_> =
            self.rows_excluded_as(Exclusion::Rounding).map(|row| self.all.x[row]).collect();
        let ends = [*sizes.first()?, *sizes.last()?];
        Some(CoarseRows { rows: sizes.len(), sizes: ends, step: self.steps.y? })
    }
}
