//! The members of the c-means family. Each is a [`Recipe`] in the file of its formula.

pub(crate) mod fcm;
pub(crate) mod gustafson_kessel;
pub(crate) mod interval;
mod karnik_mendel;
pub(crate) mod kernels;
pub(crate) mod possibilistic;
pub(crate) mod regression;
pub(crate) mod type2;
pub(crate) mod typicality;

use gloaming_kernel::Progress;
use ndarray::ArrayView2;

use self::typicality::Typicality;
use crate::cmeans::driver::{Findings, Limits, Run};
use crate::cmeans::pass::{Euclidean, Metric};
use crate::cmeans::prototypes::{Prototypes, Shape};
use crate::cmeans::rows::Rows;
use crate::cmeans::starts::Contest;
use crate::{ClusterSettings, Clusters, Error, Fuzzifier, defaults};

/// All that the rest of the crate knows of a method.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub engine: Engine,
    /// The numbers in an exponent: one, an interval's two, or a triangle's three.
    pub exponent_values: usize,
    pub geometry: Geometry,
    pub typicality: Option<TypicalityUse>,
}

#[derive(Clone, Copy)]
pub(crate) enum Engine {
    CMeans(fn(&Setup, Progress) -> Result<Beginning, Error>),
    Peaks(fn(&ClusterSettings, ArrayView2<f64>, Progress) -> Result<Clusters, Error>),
}

/// What distances are measured in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Geometry {
    Round,
    Ellipsoids,
    Kernel,
    MultipleKernels,
    Lines,
}

/// How typicalities move the centres.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypicalityUse {
    /// Without memberships, so that the centres climb to modes.
    Alone,
    /// Beside memberships, by weights that the user may set.
    Blended,
    /// Beside memberships, and summing to 1 over the rows.
    Shared,
}

impl Recipe {
    /// Type-1, round and without typicalities.
    pub(crate) const fn new(engine: Engine) -> Self {
        Self { engine, exponent_values: 1, geometry: Geometry::Round, typicality: None }
    }
}

/// What a variant begins from.
pub(crate) struct Setup<'a> {
    pub settings: &'a ClusterSettings,
    pub rows: &'a Rows,
    pub clusters: usize,
    /// Centres to start from, in place of a contest.
    pub given: Option<Prototypes>,
    pub fuzzifier: Fuzzifier,
    pub limits: Limits,
}

/// One iteration at a fuzzifier, from some prototypes to the next.
pub(crate) type Formula =
    Box<dyn Fn(Fuzzifier, &Rows, &Prototypes, &mut Prototypes) -> Result<Findings, Error> + Sync>;

/// A run, and the formula that is to carry it on.
pub(crate) struct Beginning {
    pub run: Run,
    pub formula: Formula,
    pub typicality: Option<Typicality>,
}

impl Setup<'_> {
    pub(crate) fn m(&self) -> f64 {
        self.fuzzifier.middle()
    }

    fn contest(&self, default_starts: usize) -> Contest<'_> {
        let starts = self.settings.starts.unwrap_or(default_starts);
        Contest::new(self.rows, self.clusters, starts, self.limits, self.settings.seed)
    }

    /// The given centres, or else the best rough run of fuzzy c-means.
    fn round_start(&self, progress: Progress) -> Result<Run, Error> {
        match &self.given {
            Some(centers) => Ok(Run::from(centers.clone())),
            None => self.contest(defaults::STARTS).round(self.m(), progress),
        }
    }
}

/// The distances that go with the prototypes' shape.
pub(crate) fn metric(prototypes: &Prototypes) -> Result<Box<dyn Metric + '_>, Error> {
    let centers = &prototypes.centers;
    Ok(match &prototypes.shape {
        Shape::Round => Box::new(Euclidean::new(prototypes)),
        Shape::Kernels { widths, weights } => {
            Box::new(kernels::Kernels::new(Euclidean::new(prototypes), widths, weights))
        }
        Shape::Ellipsoids { covariances } => {
            Box::new(gustafson_kessel::Norms::new(centers, covariances)?)
        }
        Shape::Lines { slopes } => Box::new(regression::Residuals::new(centers, slopes)),
    })
}
