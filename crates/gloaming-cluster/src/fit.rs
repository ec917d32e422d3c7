//! A fit of the c-means family, from the array to the clusters.

mod start;

use gloaming_kernel::{Progress, Scale, Scaling, Summary, summarize};
use ndarray::ArrayView2;

use crate::collapse::safe_fuzzifier;
use crate::context::rows_within;
use crate::driver::{Limits, Run};
use crate::error::at_most;
use crate::fcm::{FUZZIFIER, Start};
use crate::histogram::{self, EstimateStop, FuzzifierEstimate};
use crate::metric::Metric;
use crate::moments::MAX_COLUMNS;
use crate::prototypes::{Prototypes, reorder};
use crate::rows::Rows;
use crate::saved::Saved;
use crate::typicality::{Typicality, mean_distances};
use crate::{Clusters, Error, Fuzzifier, FuzzyCMeans, Method, Notice};

/// Centres coincide if they are closer than this share of the data's spread, and than their rows.
const COINCIDENT: f64 = 0.1;
/// The default interval of the fuzzifier, where the data allows it.
const USUAL_INTERVAL: [f64; 2] = [1.5, 2.5];
/// How often a default fuzzifier is brought halfway to 1 to part coincident centres.
const MAX_RETRIES: i32 = 4;

/// Settings, with the rows made ready for them.
struct Fit<'a> {
    settings: &'a FuzzyCMeans,
    method: Method,
    clusters: usize,
    scaling: Scaling,
    rows: Rows,
    limits: Limits,
    notices: Vec<Notice>,
}

/// Where the iterations ended, for one fuzzifier.
struct Outcome {
    run: Run,
    fuzzifier: Fuzzifier,
    typicality: Option<Typicality>,
    estimate: Option<FuzzifierEstimate>,
    coincident: Option<[usize; 2]>,
}

pub(crate) fn fit(
    settings: &FuzzyCMeans,
    clusters: usize,
    x: ArrayView2<f64>,
    progress: Progress,
) -> Result<Clusters, Error> {
    let method = settings.method;
    if method == Method::ContextFcm && settings.context.is_none() {
        return Err(Error::Missing { what: "each row's degree in a context", method });
    }
    let (x, context) = rows_within(x, settings.context.as_ref().map(Into::into))?;
    let mut fit = Fit::new(settings, clusters, x.view())?;
    fit.rows.set_context(context.as_deref(), 2.0);
    let fuzzifier = fit.fuzzifier()?;
    let mut attempt = |fuzzifier: Fuzzifier, progress| {
        fit.rows.set_context(context.as_deref(), fuzzifier.middle());
        fit.attempt(fuzzifier, progress)
    };

    let mut outcome = attempt(fuzzifier, progress)?;
    // The safe fuzzifier keeps all centres off the grand mean, but some may still share one group.
    let is_free = settings.fuzzifier.is_none() && matches!(settings.start, Start::Count(_));
    if outcome.coincident.is_some() && is_free && !method.seeks_modes() {
        for retry in 1..=MAX_RETRIES {
            let crisper = fuzzifier.map(|m| 1.0 + (m - 1.0) * 0.5f64.powi(retry));
            let rival = attempt(crisper, progress.between(1.0, 1.0))?;
            if rival.coincident.is_none() {
                outcome = rival;
                break;
            }
        }
    }
    Ok(fit.finish(outcome))
}

impl<'a> Fit<'a> {
    fn new(settings: &'a FuzzyCMeans, clusters: usize, x: ArrayView2<f64>) -> Result<Self, Error> {
        let method = settings.method;
        let summaries = summarize(x)?;
        let scale = if method.is_regression() { Scale::Standard } else { settings.scale };
        let scaling = Scaling::new(&summaries, scale);
        let rows = Rows::new(scaling.pack(x));
        rows.check_distinct(clusters)?;
        if method.is_regression() && summaries.last().is_some_and(Summary::is_constant) {
            return Err(Error::ConstantTarget);
        }
        at_most("clusters", clusters, FuzzyCMeans::MAX_CLUSTERS)?;
        if method.is_regression() || method == Method::GustafsonKessel {
            at_most("columns for a method that fits covariances", rows.tiles.width(), MAX_COLUMNS)?;
        }

        let limits = Limits {
            spread: spread(&summaries, &scaling),
            tolerance: settings.tolerance,
            iterations: settings.max_iterations,
        };
        let notices = scaling.constant().map(|column| Notice::ConstantColumn { column }).collect();
        Ok(Self { settings, method, clusters, scaling, rows, limits, notices })
    }

    /// The fuzzifier; or, for the estimator, its bounds.
    fn fuzzifier(&mut self) -> Result<Fuzzifier, Error> {
        let safe = |enough| {
            if self.method.is_regression() { enough } else { safe_fuzzifier(&self.rows, enough) }
        };
        let fuzzifier = match self.settings.fuzzifier {
            Some(given) if self.clusters > 1 && matches!(self.settings.start, Start::Count(_)) => {
                let (largest, safe) = (given.ends()[1], safe(given.ends()[1]));
                self.notices.extend(
                    (largest > safe).then_some(Notice::UnsafeFuzzifier { given: largest, safe }),
                );
                given
            }
            Some(given) => given,
            None if self.settings.estimates_fuzzifier => {
                Fuzzifier::Interval(histogram::bounds(&self.rows, self.clusters))
            }
            None if self.method.has_bounds() => {
                // Clamping both ends would leave the interval no width.
                let high = safe(USUAL_INTERVAL[1]);
                Fuzzifier::Interval([1.0 + (high - 1.0) / 3.0, high])
            }
            None => Fuzzifier::Fixed(safe(2.0)),
        };
        fuzzifier.suited_to(self.method, FUZZIFIER)
    }

    fn attempt(&self, mut fuzzifier: Fuzzifier, progress: Progress) -> Result<Outcome, Error> {
        let (rows, bounds) =
            (&self.rows, self.settings.estimates_fuzzifier.then(|| fuzzifier.ends()));
        if let Some([low, high]) = bounds {
            fuzzifier = Fuzzifier::Interval(USUAL_INTERVAL.map(|m| m.clamp(low, high)));
        }
        let (mut run, mut formula) = self.start(fuzzifier, progress.between(0.0, 0.4))?;
        let (mut estimate, mut progress) = (None, progress.between(0.4, 1.0));
        if let Some(bounds) = bounds {
            let limits = Limits { tolerance: 100.0 * self.limits.tolerance, ..self.limits };
            let rounds = progress.between(0.0, 0.8);
            let found = histogram::estimate(rows, bounds, fuzzifier.ends(), |ends, round| {
                formula.weights.planes = Fuzzifier::Interval(ends).planes();
                let progress =
                    rounds.between(1.0 - 0.7f64.powi(round), 1.0 - 0.7f64.powi(round + 1));
                let moved = run.clone().advance(rows, &formula, limits, progress)?;
                run = Run::from(moved.prototypes);
                Ok(run.prototypes.centers.clone())
            })?;
            fuzzifier = Fuzzifier::Interval(found.fuzzifier());
            formula.weights.planes = fuzzifier.planes();
            (estimate, progress) = (Some(found), progress.between(0.8, 1.0));
        }
        let run = run.advance(rows, &formula, self.limits, progress)?;

        let metric = Metric::new(&run.prototypes)?;
        let weights = formula.weights.for_pass(rows, &metric).into_owned();
        let is_coincident = |&(i, j, gap): &(usize, usize, f64)| {
            gap < COINCIDENT * self.limits.spread && {
                let squares = mean_distances(rows, &metric, fuzzifier.middle());
                gap * gap < squares[i].max(squares[j])
            }
        };
        let coincident =
            run.prototypes.closest_pair().filter(is_coincident).map(|(i, j, _)| [i, j]);
        let typicality = weights.possibilistic.map(|(_, typicality)| typicality);
        Ok(Outcome { run, fuzzifier, typicality, estimate, coincident })
    }

    fn finish(self, outcome: Outcome) -> Clusters {
        let Self { settings, method, scaling, limits, mut notices, .. } = self;
        let Outcome { run, fuzzifier, mut typicality, mut estimate, coincident } = outcome;
        let Run { mut prototypes, iterations, movement, last } = run;

        let mut order: Vec<_> = (0..self.clusters).collect();
        if matches!(settings.start, Start::Count(_)) {
            order.sort_by(|&a, &b| prototypes.center(a)[0].total_cmp(&prototypes.center(b)[0]));
            prototypes.reorder(&order);
            if let Some(typicality) = &mut typicality {
                reorder(&mut typicality.scales, &order);
            }
        }

        let converged = movement <= limits.movement();
        notices.extend(
            (!converged && limits.tolerance > 0.0).then_some(Notice::NotConverged { iterations }),
        );
        let empty = (0..order.len()).filter(|&cluster| last.empty.contains(&order[cluster]));
        notices.extend(empty.map(|cluster| Notice::EmptyCluster { cluster }));
        let coincident = coincident.map(|pair| {
            pair.map(|old| order.iter().position(|&cluster| cluster == old).unwrap_or(old))
        });
        notices.extend(coincident.map(|[i, j]| Notice::CoincidentCenters {
            first: i.min(j),
            second: i.max(j),
            method,
        }));
        if let Some(estimate) = &mut estimate {
            estimate.restore(&scaling, &order);
            notices.extend(match estimate.stop {
                EstimateStop::NoHistograms => Some(Notice::NoHistograms),
                EstimateStop::RoundLimit => {
                    Some(Notice::EstimateUnsettled { rounds: estimate.trail.len() - 1 })
                }
                EstimateStop::Settled | EstimateStop::Cycle => None,
            });
        }

        let saved = Saved {
            fuzzifier: Some(fuzzifier),
            center_intervals: intervals(&prototypes, fuzzifier, &scaling),
            centers: prototypes
                .centers
                .chunks(prototypes.width)
                .map(|v| scaling.restore(v))
                .collect(),
            method,
            radius: None,
            scaling,
            shape: prototypes.shape,
            typicality,
            iterations,
            converged,
        };
        Clusters { saved, notices, estimate, search: None }
    }
}

/// The root of the total variance, in scaled units.
pub(crate) fn spread(summaries: &[Summary], scaling: &Scaling) -> f64 {
    let variances = scaling.varying().map(|(j, axis)| (summaries[j].deviation / axis.unit).powi(2));
    variances.sum::<f64>().sqrt()
}

/// The left and right ends of the centres in the data's units, as means over the planes.
fn intervals(
    prototypes: &Prototypes,
    fuzzifier: Fuzzifier,
    scaling: &Scaling,
) -> Option<[Vec<Vec<f64>>; 2]> {
    let (width, planes) = (prototypes.width, fuzzifier.planes());
    let end = |ends: &[[f64; 2]], side: usize| {
        let term = |j: usize, plane: usize| planes[plane].share * ends[plane * width + j][side];
        let mean = |j| (0..planes.len()).map(|plane| term(j, plane)).sum();
        scaling.restore(&(0..width).map(mean).collect::<Vec<f64>>())
    };
    (!prototypes.ends.is_empty()).then(|| {
        [0, 1].map(|side| {
            prototypes.ends.chunks(planes.len() * width).map(|ends| end(ends, side)).collect()
        })
    })
}
