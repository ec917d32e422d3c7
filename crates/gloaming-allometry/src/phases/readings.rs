//! A break must survive every innocent reading of the data.
//!
//! Its p-value is the largest over the readings, so the test keeps its level whichever is true. Of
//! each kind of reading, the one that fits the rows best is found first, and only that one is
//! bootstrapped. That search scores rows one by one: the score over a few sizes or subjects is so
//! noisy that some reading would hide a true break by chance.

use gloaming_kernel::Strip;
use ndarray::aview1;
use rayon::prelude::*;

use super::LEVEL;
use super::design::{Design, Null, residuals};
use super::places::Places;
use super::search::Knot;
use super::series::Series;
use super::signs::Classes;
use super::test::{Candidates, Scores};
use crate::sample::{Sample, mean};
use crate::screening::Steps;
use crate::units::Units;
use crate::{Error, Explanation};

/// What may have been lost by rounding down or up, in recording steps.
const SIZE_SHIFTS: [f64; 5] = [0.0, 0.5, 0.25, -0.25, -0.5];
const TRAIT_SHIFTS: [f64; 3] = [0.0, 0.5, -0.5];
/// The most of the sizes' variance that is put down to error. Without a limit, the scatter of a weak
/// relation could explain any shape.
const MAX_ERROR_IN_SIZE: f64 = 0.25;

/// How a break fared.
#[derive(Clone, Copy)]
pub(super) struct Survival {
    /// The largest p-value.
    pub p: f64,
    /// That of the rows as they stand.
    pub as_recorded: f64,
    /// The reading that gave the largest, if it is another.
    pub reading: Option<Explanation>,
}

pub(super) struct Tester<'a> {
    sample: &'a Sample,
    places: Places,
    steps: Steps,
    size_variance: f64,
    ones: Series,
    covariates: Vec<Series>,
    classes: Classes<'a>,
    /// Every row by itself.
    rows: Classes<'a>,
    related: Option<Classes<'a>>,
    seed: u64,
}

/// The rows after a shift of sizes and traits, with the null curve fitted to them.
#[derive(Clone)]
struct Shifted {
    null: Null,
    candidates: Candidates,
    u: Series,
    residuals: Series,
    /// Of the null curve, at each row.
    slopes: Series,
    is_exact: bool,
    /// The share of each row's residual variance that is not from an error of fixed length in size.
    evenness: Option<Series>,
}

impl<'a> Tester<'a> {
    /// `related` are other sets of rows that may share their errors.
    pub(super) fn new(
        sample: &'a Sample,
        steps: Steps,
        related: Option<&'a Units>,
        seed: u64,
    ) -> Self {
        Self {
            sample,
            places: Places::new(sample),
            steps,
            size_variance: sample.u.var(0.0),
            ones: sample.u.iter().map(|_| 1.0).collect(),
            covariates: sample.w.columns().into_iter().map(|w| Series::centred(w).0).collect(),
            classes: Classes::new(&sample.units),
            rows: Classes::new(&sample.units).by_row(),
            related: related.map(Classes::new),
            seed,
        }
    }

    /// The p-value of a break against a line, with no other reading.
    pub(super) fn as_recorded(&self) -> Result<Option<f64>, Error> {
        let plain = self.shifted(&Null::Line, [0.0; 2])?.filter(|plain| !plain.is_exact);
        plain.map(|plain| self.p_value(&plain, 0.0, &self.classes, LEVEL)).transpose()
    }

    /// Tries readings until one is above the `level`. None if the null curve fits exactly, or leaves
    /// no room or too few units for a test.
    pub(super) fn survival(&self, null: &Null, level: f64) -> Result<Option<Survival>, Error> {
        let Some(plain) = self.shifted(null, [0.0; 2])?.filter(|plain| !plain.is_exact) else {
            return Ok(None);
        };
        let has_enough =
            |classes: &&Classes| classes.units.count() >= self.design(&plain, &plain.u).width() + 3;
        if !has_enough(&&self.classes) {
            return Ok(None);
        }
        let as_recorded = self.p_value(&plain, 0.0, &self.classes, level)?;
        let mut survival = Survival { p: as_recorded, as_recorded, reading: None };
        let mut survives = |p: f64, reading| {
            if p > survival.p {
                survival = Survival { p, as_recorded, reading: Some(reading) };
            }
            p <= level
        };
        if as_recorded <= level
            && self.try_readings(&plain, &self.classes, level, &mut survives)?
            && let Some(related) = self.related.as_ref().filter(has_enough)
        {
            let mut survives = |p, _| survives(p, Explanation::SharedResiduals);
            if survives(self.p_value(&plain, 0.0, related, level)?, Explanation::SharedResiduals) {
                self.try_readings(&plain, related, level, &mut survives)?;
            }
        }
        Ok(Some(survival))
    }

    /// Rounding, error in size, and both at once, for as long as the break `survives`.
    fn try_readings(
        &self,
        plain: &Shifted,
        classes: &Classes,
        level: f64,
        survives: &mut dyn FnMut(f64, Explanation) -> bool,
    ) -> Result<bool, Error> {
        let rounded = self.best_shift(plain)?;
        if let Some((shifted, reading)) = &rounded {
            let p =
                if shifted.is_exact { 1.0 } else { self.p_value(shifted, 0.0, classes, level)? };
            if !survives(p, *reading) {
                return Ok(false);
            }
        }
        let rounded = rounded.as_ref().map(|rounded| &rounded.0);
        let absolute = self.with_absolute_error(rounded.unwrap_or(plain));
        for shifted in [plain].into_iter().chain(rounded).chain(&absolute) {
            let share = self.best_share(shifted)?;
            if (share > 0.0 || shifted.evenness.is_some())
                && !survives(self.p_value(shifted, share, classes, level)?, Explanation::SizeError)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The shift of rounded values that leaves the least sign of a break, unless that is no shift.
    fn best_shift(&self, plain: &Shifted) -> Result<Option<(Shifted, Explanation)>, Error> {
        let shifts = |step: Option<f64>, shares: &[f64], smallest: f64| -> Vec<f64> {
            let Some(step) = step else { return vec![0.0] };
            shares
                .iter()
                .map(|share| share * step)
                .filter(|shift| smallest + shift > 0.1 * smallest)
                .collect()
        };
        let of_size = shifts(self.steps.x, &SIZE_SHIFTS, self.sample.x[0]);
        let of_trait =
            shifts(self.steps.y, &TRAIT_SHIFTS, self.sample.y.fold(f64::MAX, |a, &b| a.min(b)));
        if of_size.len() * of_trait.len() == 1 {
            return Ok(None);
        }
        let mut least = self.largest_score(plain, 0.0)?;
        let mut best = None;
        for shift in of_trait.iter().flat_map(|&y| of_size.iter().map(move |&x| [x, y])).skip(1) {
            let Some(shifted) = self.shifted(&plain.null, shift)? else { continue };
            let score = if shifted.is_exact { 0.0 } else { self.largest_score(&shifted, 0.0)? };
            if score < least * (1.0 - 1e-9) {
                least = score;
                let reading = if shift[0] == 0.0 {
                    Explanation::RoundedTrait
                } else {
                    Explanation::RoundedSize
                };
                best = Some((shifted, reading));
            }
        }
        Ok(best)
    }

    /// The share of the residual variance, put down to error in size, that leaves the least sign of a
    /// break. The score dips over a stretch of about `1 / √n`, so the search halves its step until then.
    fn best_share(&self, shifted: &Shifted) -> Result<f64, Error> {
        const STEPS: u8 = 5;
        let rows = self.sample.rows() as f64;
        let most = self.max_share(shifted);
        let mut step = most / f64::from(STEPS);
        let mut shares: Vec<_> = (0..=STEPS).map(|index| step * f64::from(index)).collect();
        let mut best = (f64::INFINITY, 0.0);
        loop {
            let scored = shares.par_iter().with_min_len(self.rows.min_job());
            let scores: Vec<_> = scored.map(|&share| self.largest_score(shifted, share)).collect();
            for (score, share) in scores.into_iter().zip(shares) {
                let score = score?;
                if score < best.0 * (1.0 - 1e-9) {
                    best = (score, share);
                }
            }
            if step * rows.sqrt() < 2.0 {
                return Ok(best.1);
            }
            step /= 2.0;
            shares = vec![best.1 - step, best.1 + step];
            shares.retain(|share| (0.0..most).contains(share));
        }
    }

    fn max_share(&self, shifted: &Shifted) -> f64 {
        let explained = shifted.slopes.dot(&shifted.slopes) * self.size_variance;
        let odds = MAX_ERROR_IN_SIZE / (1.0 - MAX_ERROR_IN_SIZE);
        (odds * explained / shifted.residuals.dot(&shifted.residuals)).min(1.0)
    }

    /// An error of so many millimetres, whatever the size, gives residuals the variance `a + d / x²`.
    /// None unless they show that.
    fn with_absolute_error(&self, shifted: &Shifted) -> Option<Shifted> {
        let x = &self.sample.x;
        let inverse = x.mapv(|size| (x[0] / size).powi(2));
        let squares = aview1(&shifted.residuals.values()[..x.len()]).pow2();
        let centred = &inverse - mean(&inverse);
        let d = centred.dot(&squares) / centred.dot(&centred);
        let a = (mean(&squares) - d * mean(&inverse)).max(0.01 * mean(&squares));
        let error = squares.std(0.0) / centred.dot(&centred).sqrt();
        if d <= 2.0 * error || self.max_share(shifted) < 1.0 {
            return None;
        }
        let evenness = inverse.iter().map(|inverse| a / (a + d * inverse)).collect();
        Some(Shifted { evenness: Some(evenness), ..shifted.clone() })
    }

    fn shifted(
        &self,
        null: &Null,
        [of_size, of_trait]: [f64; 2],
    ) -> Result<Option<Shifted>, Error> {
        let Self { sample, places, .. } = self;
        let shifted = |log: f64, value: f64, shift: f64| {
            if shift == 0.0 { log } else { (value + shift).ln() }
        };
        let moved = |at: f64| at + (of_size / (places.origin + at).exp()).ln_1p();
        let knots = if let Null::Knots(knots) = null { &knots[..] } else { &[] };
        let rooms: Vec<_> = places.room(knots).iter().map(|room| room.ends.map(moved)).collect();
        let Some(candidates) = Candidates::within(&rooms) else { return Ok(None) };
        let null = match null {
            Null::Knots(knots) => {
                Null::Knots(knots.iter().map(|&knot| Knot { at: moved(knot.at), ..knot }).collect())
            }
            other => other.clone(),
        };
        let mean_v = mean(&sample.v);
        let u = sample
            .u
            .iter()
            .zip(&sample.x)
            .map(|(&u, &x)| shifted(u, x, of_size) - places.origin)
            .collect();
        let v: Series = sample
            .v
            .iter()
            .zip(&sample.y)
            .map(|(&v, &y)| shifted(v, y, of_trait) - mean_v)
            .collect();

        let [mut rest, mut slopes] = [(); 2].map(|()| Series(Vec::with_capacity(v.0.len())));
        let design = Design {
            null: &null,
            ones: &self.ones,
            t: &u,
            covariates: &self.covariates,
            nudge: self.nudge(),
        };
        let (coefficients, _) = design.fit(&v)?;
        design.for_each_strip(|index, columns| {
            rest.0.push(residuals(&v.0[index], &coefficients, columns));
            slopes.0.push(design.slopes(&coefficients, columns));
        });
        let is_exact = rest.dot(&rest) <= 1e-20 * v.dot(&v) + 1e-28 * sample.v.dot(&sample.v);
        Ok(Some(Shifted { null, candidates, u, residuals: rest, slopes, is_exact, evenness: None }))
    }

    fn nudge(&self) -> f64 {
        let [low, high] = self.sample.ends();
        1e-6 * (high - low)
    }

    fn design<'b>(&'b self, shifted: &'b Shifted, t: &'b Series) -> Design<'b> {
        Design {
            null: &shifted.null,
            ones: &self.ones,
            t,
            covariates: &self.covariates,
            nudge: self.nudge(),
        }
    }

    /// If a `share` λ of the residual variance about a line of slope b comes from error in size, the
    /// residual e is independent of `u + λ e / b`, and not of `u`. Along a curve, λ follows the slope.
    fn corrected_sizes(&self, shifted: &Shifted, share: f64) -> Series {
        let typical = shifted.slopes.dot(&shifted.slopes) / self.sample.rows() as f64;
        if (share == 0.0 && shifted.evenness.is_none()) || typical == 0.0 {
            return shifted.u.clone();
        }
        let evenness = shifted.evenness.as_ref().unwrap_or(&self.ones);
        let strip = |index: usize| {
            let [u, e, b, even] = [&shifted.u, &shifted.residuals, &shifted.slopes, evenness]
                .map(|series| &series.0[index].0);
            Strip(std::array::from_fn(|row| {
                let rest = (1.0 - share) * even[row];
                let square = (b[row] * b[row]).max(typical / 16.0);
                u[row] + (1.0 - rest) * b[row] * e[row] / (rest * typical + (1.0 - rest) * square)
            }))
        };
        Series((0..shifted.u.0.len()).map(strip).collect())
    }

    fn largest_score(&self, shifted: &Shifted, share: f64) -> Result<f64, Error> {
        let t = self.corrected_sizes(shifted, share);
        Ok(Scores::new(
            self.design(shifted, &t),
            &shifted.residuals,
            &self.rows,
            &shifted.candidates,
        )?
        .largest())
    }

    fn p_value(
        &self,
        shifted: &Shifted,
        share: f64,
        classes: &Classes,
        level: f64,
    ) -> Result<f64, Error> {
        let t = self.corrected_sizes(shifted, share);
        let scores = Scores::new(
            self.design(shifted, &t),
            &shifted.residuals,
            classes,
            &shifted.candidates,
        )?;
        Ok(scores.p_value(level, self.seed))
    }
}
