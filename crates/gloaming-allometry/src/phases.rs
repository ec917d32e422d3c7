//! The default method: phases that are tested for, with a wild bootstrap over distinct sizes.

mod intervals;
mod search;
mod series;
mod signs;
mod sizes;
mod test;

use gloaming_kernel::Progress;
use ndarray::ArrayView1;

use self::search::{Knot, add_knot};
use self::signs::Signs;
use self::sizes::Sizes;
use self::test::further_break;
use crate::sample::Sample;
use crate::{Allometry, Break, BreakTests, Curve, Error, Estimate, Line, Notice, Verdict};

/// The level of the tests for a first break.
const LEVEL: f64 = 0.05;
/// Further breaks are held to a stricter one.
const FURTHER_LEVEL: f64 = 0.01;
/// With fewer sizes, random signs have too few patterns for a test to reject reliably.
const MIN_SIZES: usize = 7;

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
}

/// The best curve of two phases, with no tests or intervals. It has a break whether the data do or
/// not, so use [`Allometry`] to draw conclusions.
///
/// # Errors
/// As [`Allometry::fit`], or if the rows are too few for two phases.
pub fn broken_line(x: ArrayView1<f64>, y: ArrayView1<f64>) -> Result<Curve, Error> {
    let sizes = Sizes::new(&Sample::new(x, y)?);
    let knots = add_knot(&sizes, &[], Progress::NONE)?.ok_or(Error::NoRoomForBreak)?;
    Ok(sizes.curve(&knots))
}

/// Fills in `finding`, and returns the curve unless it is the straight line.
pub(crate) fn find(
    sample: &Sample,
    settings: &Allometry,
    finding: &mut Finding,
    progress: Progress,
) -> Result<Option<Curve>, Error> {
    let sizes = Sizes::new(sample);
    finding.exponents = vec![Line::new(sample).exponent];
    if sizes.count() < MIN_SIZES || sizes.room(&[]).is_empty() {
        finding.notices.push(Notice::TooLittleToTest { rows: sample.rows(), sizes: sizes.count() });
        finding.notices.extend((sizes.count() == 2).then_some(Notice::TwoSizes));
        return Ok(None);
    }

    let signs = Signs::new(sizes.count(), settings.seed);
    let test = |basis, knots: &[Knot]| further_break(&sizes, &signs, &basis, knots);
    finding.verdict = Verdict::Line;
    finding.tests.against_line = test(sizes.basis(&[], false), &[]);
    progress.report(0.1)?;
    if finding.tests.against_line.is_none_or(|p| p > LEVEL) {
        return Ok(None);
    }
    let mut knots =
        add_knot(&sizes, &[], progress.between(0.1, 0.3))?.ok_or(Error::NoRoomForBreak)?;
    finding.tests.against_curve = test(sizes.quadratic_basis(), &[]);
    let abrupt = finding.tests.against_curve.is_some_and(|p| p <= LEVEL);
    finding.verdict = if abrupt { Verdict::Threshold } else { Verdict::Bend };

    while let Some(p) = abrupt.then(|| test(sizes.basis(&knots, true), &knots)).flatten() {
        finding.tests.further.push(p);
        if p > FURTHER_LEVEL {
            break;
        }
        if knots.len() + 1 == settings.max_phases {
            finding.notices.push(Notice::MorePhases { allowed: settings.max_phases });
            break;
        }
        let Some(more) = add_knot(&sizes, &knots, progress.between(0.3, 0.7))? else { break };
        knots = more;
    }
    intervals::describe(&sizes, &signs, &knots, finding, progress.between(0.7, 1.0))?;
    Ok(Some(sizes.curve(&knots)))
}
