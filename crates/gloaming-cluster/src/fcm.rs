//! The settings of the c-means family.

use std::ops::RangeInclusive;

use gloaming_kernel::{Progress, Scale, check};
use ndarray::{Array1, Array2, ArrayView2};

use crate::{Clusters, Error, Fuzzifier, Method, Setting, fit, search};

/// Fuzzy c-means (Bezdek 1981), which minimises `Σ u^m |x - v|²` over centres `v` and memberships
/// `u` that sum to 1 for each row; and, through [`method`](Self::method), its whole family.
///
/// The default fuzzifier m is 2, or the interval from 1.5 to 2.5, unless the data would then draw
/// every centre to the grand mean, as happens in many dimensions. It is then lowered to a safe value,
/// and further if two centres still coincide.
///
/// ```
/// use gloaming_cluster::{FuzzyCMeans, Method, Scale, ndarray::array};
///
/// let x = array![[0.0], [1.0], [9.0], [10.0]];
/// let clusters = FuzzyCMeans::new(2).fuzzifier(1.5).scale(Scale::None).seed(7).fit(x.view())?;
/// assert_eq!(clusters.labels(x.view())?, [0, 0, 1, 1]);
///
/// let uncertain = FuzzyCMeans::new(2).method(Method::It2Fcm).fuzzifier(1.5..=3.0).fit(x.view())?;
/// let [left, right] = uncertain.center_intervals().unwrap();
/// assert!(left[[0, 0]] < 0.5 && 0.5 < right[[0, 0]]);
/// # Ok::<(), gloaming_cluster::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct FuzzyCMeans {
    pub(crate) start: Start,
    pub(crate) method: Method,
    pub(crate) context: Option<Array1<f64>>,
    pub(crate) fuzzifier: Option<Fuzzifier>,
    pub(crate) estimates_fuzzifier: bool,
    pub(crate) typicality_exponent: Option<Fuzzifier>,
    pub(crate) typicality_scale: Option<f64>,
    pub(crate) membership_weight: Option<f64>,
    pub(crate) typicality_weight: Option<f64>,
    pub(crate) kernel_widths: Option<Vec<f64>>,
    pub(crate) learns_kernel_weights: bool,
    pub(crate) shrinkage: Option<f64>,
    pub(crate) scale: Scale,
    pub(crate) starts: Option<usize>,
    pub(crate) max_iterations: usize,
    pub(crate) tolerance: f64,
    pub(crate) seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Start {
    Count(usize),
    Centers(Array2<f64>),
    Search(RangeInclusive<usize>),
}

impl FuzzyCMeans {
    /// The most clusters of a fit.
    pub const MAX_CLUSTERS: usize = 10_000;
    /// The most clusters that a search tries.
    pub const MAX_SEARCHED: usize = 100;

    /// Looks for this many clusters. They come back in order of their first coordinate.
    pub fn new(clusters: usize) -> Self {
        Self::starting(Start::Count(clusters))
    }

    /// Makes one run from these centres, given in the data's units, and keeps their order.
    ///
    /// A possibilistic method first runs fuzzy c-means from them, to measure the clusters' sizes.
    pub fn from_centers(centers: Array2<f64>) -> Self {
        Self::starting(Start::Centers(centers))
    }

    /// Chooses the number of clusters among `counts`, and keeps the evidence in
    /// [`Clusters::search`]. The clusters are those that [`new`](Self::new) finds for that number.
    pub fn search(counts: RangeInclusive<usize>) -> Self {
        Self::starting(Start::Search(counts))
    }

    pub(crate) fn starting(start: Start) -> Self {
        Self {
            start,
            method: Method::Fcm,
            context: None,
            fuzzifier: None,
            estimates_fuzzifier: false,
            typicality_exponent: None,
            typicality_scale: None,
            membership_weight: None,
            typicality_weight: None,
            kernel_widths: None,
            learns_kernel_weights: false,
            shrinkage: None,
            scale: Scale::Standard,
            starts: None,
            max_iterations: 1000,
            tolerance: 1e-6,
            seed: 0,
        }
    }

    /// Which member of the family to fit. The regressions take the last column as their target.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Clusters within a context (Pedrycz 1996), given each row's degree in it, from 0 to 1. This
    /// makes plain fuzzy c-means [`Method::ContextFcm`].
    ///
    /// A row's memberships sum to its degree during the fit, so rows of degree 0 play no part, even
    /// in the scaling. [`Clusters::memberships`] knows no context, and sums to 1.
    pub fn context(self, degrees: Array1<f64>) -> Self {
        let method = if self.method == Method::Fcm { Method::ContextFcm } else { self.method };
        Self { context: Some(degrees), method, ..self }
    }

    /// Fixes the fuzzifier m, above 1. Near 1 the clusters are crisp. Methods with bounds also take
    /// an interval, such as `1.5..=2.5`.
    pub fn fuzzifier(self, m: impl Into<Fuzzifier>) -> Self {
        Self { fuzzifier: Some(m.into()), estimates_fuzzifier: false, ..self }
    }

    /// For IT2-FCM and IT2-PFCM: estimates the fuzzifier's interval from the clusters' histograms,
    /// and keeps the working in [`Clusters::estimate`]. It loses accuracy when sizes differ much.
    pub fn estimate_fuzzifier(self) -> Self {
        Self { fuzzifier: None, estimates_fuzzifier: true, ..self }
    }

    /// The exponent η of typicalities, above 1; 2 by default, and `1.5..=2.5` for IT2 kernel PCM.
    pub fn typicality_exponent(self, eta: impl Into<Fuzzifier>) -> Self {
        Self { typicality_exponent: Some(eta.into()), ..self }
    }

    /// The K of `γ = K Σ u^m D / Σ u^m`, how far typicality reaches. It is 1 for the methods that
    /// seek modes. For the others it is 0.25, since at 1 their centres can merge.
    pub fn typicality_scale(self, k: f64) -> Self {
        Self { typicality_scale: Some(k), ..self }
    }

    /// The a of PFCM's weights `a u^m + b t^η`; 1 by default.
    pub fn membership_weight(self, a: f64) -> Self {
        Self { membership_weight: Some(a), ..self }
    }

    /// The b of PFCM's weights `a u^m + b t^η`; 1 by default.
    pub fn typicality_weight(self, b: f64) -> Self {
        Self { typicality_weight: Some(b), ..self }
    }

    /// The kernels' deviations, in root mean squared distances of rows from their fuzzy c-means
    /// centres: 4 by default, or 2, 4 and 8 for a multiple-kernel method.
    pub fn kernel_widths(self, widths: impl Into<Vec<f64>>) -> Self {
        Self { kernel_widths: Some(widths.into()), ..self }
    }

    /// Lets each cluster's weights for multiple kernels follow the gradient of the objective.
    /// They stay equal by default, because the widest kernel always wins.
    pub fn learn_kernel_weights(self) -> Self {
        Self { learns_kernel_weights: true, ..self }
    }

    /// For Gustafson-Kessel: each covariance is pooled with this many rows of a sphere, by
    /// default `p² / 4` for `p` columns. At 0 the method is the published one.
    pub fn shrinkage(self, rows: f64) -> Self {
        Self { shrinkage: Some(rows), ..self }
    }

    /// How columns are made comparable; standardised by default. Regressions do not depend on it.
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// How many starts compete; 3 by default, and 10 for the regressions.
    pub fn starts(self, starts: usize) -> Self {
        Self { starts: Some(starts), ..self }
    }

    /// The most iterations of one run; 1,000 by default.
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self { max_iterations, ..self }
    }

    /// Stops once no coordinate moves by this share of the data's spread; 1e-6 by default. At 0,
    /// every run takes exactly the most iterations.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The seed of the starts; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Clusters the rows of `x`.
    ///
    /// # Errors
    /// If a setting is out of range, a value is not finite, or there are fewer distinct rows than
    /// clusters.
    pub fn fit(&self, x: ArrayView2<f64>) -> Result<Clusters, Error> {
        self.fit_with_progress(x, Progress::NONE)
    }

    /// [`fit`](Self::fit), with reports of progress.
    ///
    /// # Errors
    /// As `fit`, or if cancelled.
    pub fn fit_with_progress(
        &self,
        x: ArrayView2<f64>,
        progress: Progress,
    ) -> Result<Clusters, Error> {
        self.check()?;
        match &self.start {
            Start::Count(clusters) => fit::fit(self, *clusters, x, progress),
            Start::Centers(centers) => fit::fit(self, centers.nrows(), x, progress),
            Start::Search(counts) => search::fit(self, counts.clone(), x, progress),
        }
    }

    /// Checks the settings, as [`fit`](Self::fit) does before it looks at the data.
    ///
    /// # Errors
    /// If a setting is out of range, or does not apply to the method.
    pub fn check(&self) -> Result<(), Error> {
        self.check_applies()?;
        match &self.start {
            Start::Count(clusters) => _ = check::at_least_one("the number of clusters", *clusters)?,
            Start::Centers(centers) => {
                check::at_least_one("the number of clusters", centers.nrows())?;
                check::values(centers.view()).map_err(Error::Start)?;
            }
            Start::Search(counts) => {
                let (first, last) = (*counts.start(), *counts.end());
                check::parameter(
                    "the search's first count",
                    first as f64,
                    "at least 2",
                    first >= 2,
                )?;
                let holds = (first..=Self::MAX_SEARCHED).contains(&last);
                check::parameter(
                    "the search's last count",
                    last as f64,
                    "from its first to 100",
                    holds,
                )?;
            }
        }
        self.starts
            .map(|starts| check::at_least_one("the number of starts", starts))
            .transpose()?;
        check::at_least_one("the iteration limit", self.max_iterations)?;
        check::parameter("the tolerance", self.tolerance, "0 or more", self.tolerance >= 0.0)?;
        for (exponent, name) in
            [(self.fuzzifier, FUZZIFIER), (self.typicality_exponent, TYPICALITY_EXPONENT)]
        {
            exponent.map(|exponent| exponent.suited_to(self.method, name)).transpose()?;
        }

        let (a, b) = (self.membership_weight, self.typicality_weight);
        for (name, value) in [
            ("the membership weight", a),
            ("the typicality weight", b),
            ("the shrinkage", self.shrinkage),
        ] {
            let holds = |value| (0.0..=1e12).contains(&value);
            value
                .map(|value| check::parameter(name, value, "from 0 to 1e12", holds(value)))
                .transpose()?;
        }
        check::positive("the sum of the two weights", a.unwrap_or(1.0) + b.unwrap_or(1.0))?;
        let widths = self.kernel_widths.iter().flatten().map(|&width| ("a kernel's width", width));
        for (name, value) in
            widths.chain(self.typicality_scale.map(|k| ("the typicality scale", k)))
        {
            check::parameter(name, value, "from 1e-12 to 1e12", (1e-12..=1e12).contains(&value))?;
        }
        match self.kernel_widths.as_ref().map(Vec::len) {
            Some(0) => Err(Error::Missing { what: "a kernel width", method: self.method }),
            Some(2..) if !self.method.blends_kernels() => Err(Error::NeedsOtherMethod {
                name: "the kernel widths",
                method: self.method,
                other: Method::MultiKernelPfcm,
            }),
            _ => Ok(()),
        }
    }

    fn check_applies(&self) -> Result<(), Error> {
        self.method.check_takes(&[
            (Setting::Clusters, true),
            (Setting::Context, self.context.is_some()),
            (Setting::EstimateFuzzifier, self.estimates_fuzzifier),
            (Setting::TypicalityExponent, self.typicality_exponent.is_some()),
            (Setting::TypicalityScale, self.typicality_scale.is_some()),
            (Setting::MembershipWeight, self.membership_weight.is_some()),
            (Setting::TypicalityWeight, self.typicality_weight.is_some()),
            (Setting::KernelWidths, self.kernel_widths.is_some()),
            (Setting::LearnKernelWeights, self.learns_kernel_weights),
            (Setting::Shrinkage, self.shrinkage.is_some()),
        ])
    }
}

pub(crate) const FUZZIFIER: &str = "the fuzzifier";
pub(crate) const TYPICALITY_EXPONENT: &str = "the typicality exponent";
