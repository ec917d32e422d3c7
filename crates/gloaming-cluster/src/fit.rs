//! A fit of the c-means family, from the array to the clusters.

use gloaming_kernel::{Progress, Scale, Scaling, Summary, check};
use ndarray::Array2;

use crate::clusters::{Saved, matrix};
use crate::cmeans::collapse::safe_fuzzifier;
use crate::cmeans::driver::{Limits, Run};
use crate::cmeans::moments::MAX_COLUMNS;
use crate::cmeans::pass::mean_distances;
use crate::cmeans::prototypes::{Prototypes, reorder};
use crate::cmeans::rows::Rows;
use crate::data::Data;
use crate::error::at_most;
use crate::estimator::{self, EstimateStop, FuzzifierEstimate};
use crate::variants::typicality::Typicality;
use crate::variants::{Beginning, Engine, Geometry, Setup, metric};
use crate::{
    ClusterSettings, Clusters, Error, Fuzzifier, FuzzifierChoice, Method, Notice, defaults,
};

/// Centres coincide if they are closer than this share of the data's spread, and than their rows.
const COINCIDENT: f64 = 0.1;
/// How often a default fuzzifier is brought halfway to 1 to part coincident centres.
const MAX_RETRIES: i32 = 4;

/// What a fit is to find, as the user or the search has decided.
#[derive(Clone)]
pub(crate) struct Plan {
    pub clusters: usize,
    /// Where to start, in the data's units.
    pub centers: Option<Array2<f64>>,
    /// Units for the columns, in place of those of the settings.
    pub scaling: Option<Scaling>,
    /// The share of the default m - 1 that is used.
    pub softness: f64,
}

impl Plan {
    pub(crate) fn of_count(clusters: usize) -> Self {
        Self { clusters, centers: None, scaling: None, softness: 1.0 }
    }

    pub(crate) fn from_centers(centers: &[Vec<f64>]) -> Self {
        Self { centers: Some(matrix(centers)), ..Self::of_count(centers.len()) }
    }
}

/// Settings, with the rows made ready for them.
struct Fit<'a> {
    settings: &'a ClusterSettings,
    method: Method,
    clusters: usize,
    scaling: Scaling,
    rows: Rows,
    given: Option<Prototypes>,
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
    settings: &ClusterSettings,
    plan: &Plan,
    data: &Data,
    progress: Progress,
) -> Result<Clusters, Error> {
    let mut fit = Fit::new(settings, plan, data)?;
    let fuzzifier = fit.fuzzifier(plan.softness)?;
    let mut attempt = |fuzzifier: Fuzzifier, progress| {
        if settings.method.takes("context") {
            fit.rows.set_weights(data.weights_at(fuzzifier.middle()));
        }
        fit.attempt(fuzzifier, progress)
    };

    let mut outcome = attempt(fuzzifier, progress)?;
    // The safe fuzzifier keeps all centres off the grand mean, but some may still share one group.
    let is_free = settings.fuzzifier.is_none() && settings.init.is_none();
    if outcome.coincident.is_some() && is_free && !settings.method.seeks_modes() {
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
    fn new(settings: &'a ClusterSettings, plan: &Plan, data: &Data) -> Result<Self, Error> {
        let method = settings.method;
        let clusters = plan.clusters;
        let summaries = data.summaries()?;
        let scale = settings.scale.filter(|_| !method.is_regression()).unwrap_or(Scale::Standard);
        let mut axes = Scaling::new(&summaries, scale).axes().to_vec();
        for (column, planned) in plan.scaling.iter().flat_map(Scaling::varying) {
            axes[column].unit = planned.unit;
        }
        let scaling = Scaling::try_from(axes)?;
        let mut rows = Rows::new(scaling.pack(data.x.view()));
        rows.set_weights(data.weights_at(defaults::FUZZIFIER));
        rows.check_distinct(clusters)?;
        if method.is_regression() && summaries.last().is_some_and(Summary::is_constant) {
            return Err(Error::ConstantTarget);
        }
        at_most("clusters", clusters, ClusterSettings::MAX_CLUSTERS)?;
        if matches!(method.recipe().geometry, Geometry::Lines | Geometry::Ellipsoids) {
            at_most("columns for a method that fits covariances", rows.tiles.width(), MAX_COLUMNS)?;
        }

        let limits = Limits {
            spread: spread(&summaries, &scaling),
            tolerance: settings.tolerance.unwrap_or(defaults::TOLERANCE),
            iterations: settings.max_iterations.unwrap_or(defaults::MAX_ITERATIONS),
        };
        let notices = scaling.constant().map(|column| Notice::ConstantColumn { column }).collect();
        let given = plan.centers.as_ref().map(|centers| scaled_start(centers, &scaling));
        let given = given.transpose().map_err(Error::Start)?;
        Ok(Self { settings, method, clusters, scaling, rows, given, limits, notices })
    }

    /// The fuzzifier; or, for the estimator, its bounds.
    fn fuzzifier(&mut self, softness: f64) -> Result<Fuzzifier, Error> {
        let safe = |enough| {
            if self.method.is_regression() { enough } else { safe_fuzzifier(&self.rows, enough) }
        };
        let softened = |m: f64| 1.0 + (m - 1.0) * softness;
        let fuzzifier = match self.settings.fuzzifier {
            Some(FuzzifierChoice::Given(given)) => {
                let largest = given.ends()[1];
                let is_checked = self.clusters > 1 && self.settings.init.is_none();
                let safe = if is_checked { safe(largest) } else { largest };
                if largest > safe {
                    self.notices.push(Notice::UnsafeFuzzifier { given: largest, safe });
                }
                given
            }
            Some(FuzzifierChoice::Histogram) => {
                Fuzzifier::Interval(estimator::bounds(&self.rows, self.clusters))
            }
            None if self.method.has_bounds() => {
                // Clamping both ends would leave the interval no width.
                let high = softened(safe(defaults::INTERVAL[1]));
                Fuzzifier::Interval([1.0 + (high - 1.0) / 3.0, high])
            }
            None => Fuzzifier::Fixed(softened(safe(defaults::FUZZIFIER))),
        };
        Ok(fuzzifier.suited_to(self.method, "fuzzifier")?)
    }

    fn attempt(&self, mut fuzzifier: Fuzzifier, progress: Progress) -> Result<Outcome, Error> {
        let &Self { settings, ref rows, clusters, limits, .. } = self;
        let Engine::CMeans(begin) = self.method.recipe().engine else {
            return Err(Error::Stray { what: "a number of clusters", method: self.method });
        };
        let bounds =
            (settings.fuzzifier == Some(FuzzifierChoice::Histogram)).then(|| fuzzifier.ends());
        if let Some([low, high]) = bounds {
            fuzzifier = Fuzzifier::Interval(defaults::INTERVAL.map(|m| m.clamp(low, high)));
        }
        let setup =
            Setup { settings, rows, clusters, given: self.given.clone(), fuzzifier, limits };
        let Beginning { mut run, formula, typicality } = begin(&setup, progress.between(0.0, 0.4))?;
        let advance = |run: Run, m, limits, progress| {
            let update = |rows: &Rows, before: &_, next: &mut _| formula(m, rows, before, next);
            run.advance(rows, &update, limits, progress)
        };

        let mut estimate = None;
        let mut progress = progress.between(0.4, 1.0);
        if let Some(bounds) = bounds {
            let limits = Limits { tolerance: 100.0 * limits.tolerance, ..limits };
            let rounds = progress.between(0.0, 0.8);
            let found = estimator::estimate(rows, bounds, fuzzifier.ends(), |ends, round| {
                let progress =
                    rounds.between(1.0 - 0.7f64.powi(round), 1.0 - 0.7f64.powi(round + 1));
                let moved = advance(run.clone(), Fuzzifier::Interval(ends), limits, progress)?;
                run = Run::from(moved.prototypes);
                Ok(run.prototypes.centers.clone())
            })?;
            fuzzifier = Fuzzifier::Interval(found.fuzzifier());
            estimate = Some(found);
            progress = progress.between(0.8, 1.0);
        }
        let run = advance(run, fuzzifier, limits, progress)?;

        let metric = metric(&run.prototypes)?;
        let typicality = typicality.map(|typicality| typicality.at_last(rows, &*metric));
        let is_coincident = |&(i, j, gap): &(usize, usize, f64)| {
            gap < COINCIDENT * self.limits.spread && {
                let squares = mean_distances(rows, &*metric, fuzzifier.middle());
                gap * gap < squares[i].max(squares[j])
            }
        };
        let coincident =
            run.prototypes.closest_pair().filter(is_coincident).map(|(i, j, _)| [i, j]);
        drop(metric);
        Ok(Outcome { run, fuzzifier, typicality, estimate, coincident })
    }

    fn finish(self, outcome: Outcome) -> Clusters {
        let Self { settings, method, scaling, limits, mut notices, .. } = self;
        let Outcome { run, fuzzifier, mut typicality, mut estimate, coincident } = outcome;
        let Run { mut prototypes, iterations, movement, last } = run;

        let mut order: Vec<_> = (0..self.clusters).collect();
        if settings.init.is_none() {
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
            unclear: false,
        };
        Clusters { notices, estimate, ..Clusters::new(saved) }
    }
}

fn scaled_start(
    centers: &Array2<f64>,
    scaling: &Scaling,
) -> Result<Prototypes, gloaming_kernel::Error> {
    check::count("columns", scaling.axes().len(), centers.ncols())?;
    check::values(centers.view())?;
    let scaled = scaling.apply(centers.view());
    let furthest = scaled.iter().fold(0.0, |furthest, v| v.abs().max(furthest));
    check::parameter(
        "the distance from the data",
        furthest,
        "under 1e30 spreads",
        furthest < 1e30,
    )?;
    Ok(Prototypes::round(scaled, scaling.varying().count()))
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
