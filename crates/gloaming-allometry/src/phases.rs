//! The default method: phases that are tested for, with a wild bootstrap over subjects or sizes.

mod design;
mod intervals;
mod places;
mod points;
mod readings;
mod search;
mod series;
mod signs;
mod test;

use gloaming_kernel::Progress;
use ndarray::ArrayView1;

use self::design::Null;
use self::intervals::{Description, describe};
use self::places::Places;
use self::points::Points;
use self::readings::{Survival, Tester};
use self::search::{Knot, add_knot};
use crate::analysis::Plan;
use crate::curve::Covariate;
use crate::estimate::t_multiplier;
use crate::sample::Sample;
use crate::screening::{Exclusion, Resolved, Screened, Steps};
use crate::units::Units;
use crate::{
    Break, BreakTests, Curve, Error, Estimate, Explanation, Hinge, Measurements, Notice, Verdict,
};

/// The level of the tests for a first break.
const LEVEL: f64 = 0.05;
/// Further breaks are held to a stricter one.
const FURTHER_LEVEL: f64 = 0.01;
/// With fewer sizes or subjects, random signs have too few patterns for a test to reject reliably.
pub(crate) const MIN_UNITS: usize = 7;
/// A further break needs this many rows for each parameter of the curve that it would give.
const ROWS_PER_PARAMETER: usize = 3;

/// What a method found, apart from its curve.
pub(crate) struct Finding {
    pub verdict: Verdict,
    pub tests: BreakTests,
    pub breaks: Vec<Break>,
    /// The first row after each break, where the method has its own.
    pub splits: Option<Vec<usize>>,
    /// One for each phase, where the method has its own.
    pub exponents: Vec<Estimate>,
    pub notices: Vec<Notice>,
}

impl Finding {
    pub(crate) fn untested() -> Self {
        Self {
            verdict: Verdict::Untested,
            tests: BreakTests::default(),
            breaks: Vec::new(),
            splits: None,
            exponents: Vec::new(),
            notices: Vec::new(),
        }
    }

    fn adopt(&mut self, description: Description) {
        self.breaks = description.breaks;
        self.splits = Some(description.splits);
        self.exponents = description.exponents;
        self.notices.extend(description.notices);
    }
}

/// The best curve of two phases, with no tests or intervals. It has a break whether the data do or
/// not, so use [`Allometry`](crate::Allometry) to draw conclusions.
///
/// # Errors
/// As [`Allometry::fit`](crate::Allometry::fit), or if the rows are too few for two phases.
pub fn broken_line(x: ArrayView1<f64>, y: ArrayView1<f64>) -> Result<Curve, Error> {
    let sample = Sample::new(&Measurements::new(x.view(), y.view()))?;
    let points = Points::new(&sample);
    let knots = add_knot(&points, &[], Progress::NONE)?.ok_or(Error::NoRoomForBreak)?;
    Ok(points.curve(&knots).0)
}

/// The least-squares curve that has the breaks of another.
pub(crate) fn refit(sample: &Sample, curve: &Curve) -> (Curve, Vec<Covariate>) {
    let points = Points::new(sample);
    let hinges = if let Curve::Phases { hinges, .. } = curve { &hinges[..] } else { &[] };
    let knot =
        |hinge: &Hinge| Knot { at: hinge.at - points.places.origin, width: hinge.width, split: 0 };
    points.curve(&hinges.iter().map(knot).collect::<Vec<_>>())
}

pub(crate) fn is_testable(sample: &Sample) -> bool {
    sample.sizes.len() >= MIN_UNITS
        && sample.units.count() >= MIN_UNITS + sample.covariates()
        && !Places::new(sample).room(&[]).is_empty()
}

/// The p-value of a break in the rows as they were recorded.
fn plain_test(sample: &Sample, seed: u64) -> Result<Option<f64>, Error> {
    Tester::new(sample, Steps::default(), None, seed).as_recorded()
}

pub(crate) fn seems_to_break(sample: &Sample, seed: u64) -> Result<bool, Error> {
    Ok(plain_test(sample, seed)?.is_some_and(|p| p <= LEVEL))
}

/// Fills in `finding`, and returns the curve unless it is the straight line.
pub(crate) fn find(
    screened: &Screened,
    plan: Plan,
    finding: &mut Finding,
    progress: Progress,
) -> Result<Option<(Curve, Vec<Covariate>)>, Error> {
    let sample = screened.kept();
    if plan.tested == 0 {
        return Ok(None);
    }
    if !is_testable(sample) {
        let (rows, sizes, subjects) = (sample.rows(), sample.sizes.len(), sample.units.count());
        finding.notices.push(
            if sample.has_subjects && subjects < MIN_UNITS + sample.covariates() {
                Notice::TooFewSubjects { subjects }
            } else {
                Notice::TooLittleToTest { rows, sizes }
            },
        );
        return Ok(None);
    }
    let related = plan.related.map(|labels| {
        Units::new(&sample.positions.iter().map(|&row| labels[row]).collect::<Vec<_>>())
    });
    let related = related.filter(|units| units.count() >= MIN_UNITS + sample.covariates());
    let tester = Tester::new(sample, screened.steps, related.as_ref(), plan.settings.seed);
    if !has_first_break(screened, plan, &tester, finding)? {
        return Ok(None);
    }
    progress.report(0.2)?;

    let points = Points::new(sample);
    let first = add_knot(&points, &[], progress.between(0.2, 0.3))?.ok_or(Error::NoRoomForBreak)?;
    let against_curve = tester.survival(&Null::Curve, LEVEL)?.map(|survival| survival.p);
    let is_abrupt = against_curve.is_some_and(|p| p <= LEVEL);
    let mut fits = vec![first];
    if is_abrupt {
        add_further_breaks(&points, &tester, plan, &mut fits, finding, progress.between(0.3, 0.7))?;
    }

    // A further break is reported only if the intervals of all changes agree that there are some.
    while let Some(knots) = fits.pop() {
        let mut description =
            describe(&points, &knots, plan.settings.seed, progress.between(0.7, 1.0))?;
        let changes = description.breaks.iter().filter_map(|at| at.change);
        let doubt = changes.map(|change| change.p_against(0.0)).fold(0.0, f64::max);
        if doubt > LEVEL && knots.len() > 1 {
            finding.notices.clear();
            finding.tests.further.truncate(knots.len() - 2);
            finding.tests.further.push(doubt);
            continue;
        }
        if let (true, Some(p)) = (doubt > LEVEL, finding.tests.against_line) {
            description
                .breaks
                .iter_mut()
                .for_each(|at| at.least_change = at.change.map(|change| least_change(change, p)));
        }
        finding.verdict = if is_abrupt { Verdict::Threshold } else { Verdict::Bend };
        finding.tests.against_curve = against_curve;
        finding.adopt(description);
        return Ok(Some(points.curve(&knots)));
    }
    Ok(None)
}

/// The test-based bound of Miettinen (1976). Replicates that put a break near the edge make its
/// change uncertain in size, but the test, with this p-value, has still ruled out that there is none.
fn least_change(change: Estimate, p: f64) -> f64 {
    change.value * (1.0 - t_multiplier(1.0 - LEVEL, change.df) / t_multiplier(1.0 - p, change.df))
}

/// Whether a break survives every reading, and may be fitted. Sets the verdict for the case that none is.
fn has_first_break(
    screened: &Screened,
    plan: Plan,
    tester: &Tester,
    finding: &mut Finding,
) -> Result<bool, Error> {
    let (seed, tests) = (plan.settings.seed, plan.tested as f64);
    finding.verdict = Verdict::Line;
    let Some(Survival { mut p, mut as_recorded, mut reading }) =
        tester.survival(&Null::Line, LEVEL / tests)?
    else {
        return Ok(false);
    };
    if let (true, Resolved::Only(resolved)) = (p * tests <= LEVEL, &screened.resolved) {
        let survival = Tester::new(resolved, screened.steps, None, seed)
            .survival(&Null::Line, LEVEL / tests)?;
        p = p.max(survival.map_or(1.0, |survival| survival.p));
        reading = Some(Explanation::RoundedTrait);
    }
    if p <= LEVEL {
        reading = Some(Explanation::ManyGroups);
    }
    if !screened.excluded.is_empty() {
        as_recorded = plain_test(&screened.all, seed)?.unwrap_or(1.0);
        let is_coarse = screened.rows_excluded_as(Exclusion::Rounding).next().is_some();
        reading = reading.or(Some(if is_coarse {
            Explanation::RoundedTrait
        } else {
            Explanation::Outliers
        }));
    }
    let p = (p * tests).min(1.0);
    finding.tests.against_line = Some(p);
    finding.tests.as_recorded = Some(as_recorded);
    if p > LEVEL {
        finding.tests.explained_by = reading.filter(|_| as_recorded <= LEVEL);
        return Ok(false);
    }
    let obstacle = match (&screened.resolved, screened.steps.y) {
        (Resolved::TooFew, Some(step)) => {
            finding.tests.explained_by = Some(Explanation::RoundedTrait);
            Notice::CoarseTrait { step }
        }
        _ if plan.settings.phase_limit() == 1 => Notice::MorePhases { allowed: 1 },
        _ => return Ok(true),
    };
    finding.verdict = Verdict::Untested;
    finding.notices.push(obstacle);
    Ok(false)
}

/// Adds to `fits` the knots of each larger curve that the test supports.
fn add_further_breaks(
    points: &Points,
    tester: &Tester,
    plan: Plan,
    fits: &mut Vec<Vec<Knot>>,
    finding: &mut Finding,
    progress: Progress,
) -> Result<(), Error> {
    let allowed = plan.settings.phase_limit();
    while let Some(knots) = fits.last() {
        let parameters = points.parameters(knots.len() + 1);
        if points.places.rows() < ROWS_PER_PARAMETER * parameters || points.fits_exactly(knots) {
            break;
        }
        let Some(Survival { p, .. }) =
            tester.survival(&Null::Knots(knots.clone()), FURTHER_LEVEL)?
        else {
            break;
        };
        finding.tests.further.push(p);
        if p > FURTHER_LEVEL {
            break;
        }
        if knots.len() + 1 == allowed {
            finding.notices.push(Notice::MorePhases { allowed });
            break;
        }
        let Some(more) = add_knot(points, knots, progress)? else { break };
        fits.push(more);
    }
    Ok(())
}
