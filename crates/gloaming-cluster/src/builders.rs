//! Shorthands that write [`ClusterSettings`] one call at a time.

use std::ops::RangeInclusive;

use gloaming_kernel::{Progress, Scale};
use ndarray::{Array1, Array2, ArrayView2};

use crate::{ClusterCount, ClusterSettings, Clusters, Error, Fuzzifier, FuzzifierChoice, Method};

/// Fuzzy c-means (Bezdek 1981), which minimises `Σ u^m |x - v|²` over centres `v` and memberships
/// `u` that sum to 1 for each row; and, through [`method`](Self::method), its whole family.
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
///
/// The default searches for the number of clusters.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct FuzzyCMeans {
    settings: ClusterSettings,
    context: Option<Array1<f64>>,
    weights: Option<Array1<f64>>,
}

/// Subtractive clustering (Chiu 1994), which finds the number of clusters from a radius r.
///
/// A row's potential is `Σ exp(-4 d² / r²)` over all rows. The row of highest potential becomes a
/// centre, potentials around it are lowered, and so on until little is left. Memberships are the
/// centres' shares of the same kernel.
///
/// With up to three columns that vary, time grows in step with the rows. With more, or with a radius
/// far smaller than usual, it grows with their square, and 500,000 rows are the limit.
///
/// ```
/// use gloaming_cluster::{Subtractive, ndarray::array};
///
/// let x = array![[0.0], [1.0], [2.0], [3.0], [4.0], [19.0], [20.0], [21.0]];
/// assert_eq!(Subtractive::new().radius(0.5).fit(x.view())?.centers(), array![[2.0], [20.0]]);
/// # Ok::<(), gloaming_cluster::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Subtractive {
    settings: ClusterSettings,
}

/// Mountain clustering (Yager and Filev 1994), with a Gaussian mountain function.
///
/// It is [`Subtractive`] clustering with the points of an even grid as the candidates for centres,
/// and not the rows. Time grows in step with the rows and with the points of the grid, of which
/// 1,000,000 are the limit. So it suits few columns: at the default radius, up to 8.
///
/// ```
/// use gloaming_cluster::{Mountain, ndarray::array};
///
/// let x = array![[0.0], [1.0], [3.0], [4.0], [18.0], [18.0], [20.0], [20.0]];
/// let centers = Mountain::new().grid(21).fit(x.view())?.centers();
/// assert_eq!(centers.round(), array![[19.0], [2.0]]);
/// # Ok::<(), gloaming_cluster::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Mountain {
    settings: ClusterSettings,
}

/// A function for each of these settings, and `fit`.
macro_rules! setters {
    ($($name:ident: $type:ty),*) => {
        $(#[doc = concat!("Sets [`ClusterSettings::", stringify!($name), "`].")]
        pub fn $name(mut self, $name: $type) -> Self {
            self.settings.$name = $name.into();
            self
        })*

        /// Clusters the rows of `x`.
        ///
        /// # Errors
        /// As [`ClusterSettings::fit_weighted`].
        pub fn fit(&self, x: ArrayView2<f64>) -> Result<Clusters, Error> {
            self.fit_with_progress(x, Progress::NONE)
        }
    };
}

impl From<ClusterSettings> for FuzzyCMeans {
    fn from(settings: ClusterSettings) -> Self {
        Self { settings, context: None, weights: None }
    }
}

impl FuzzyCMeans {
    /// Looks for this many clusters. They come back in order of their first coordinate.
    pub fn new(clusters: usize) -> Self {
        ClusterSettings { clusters: Some(clusters.into()), ..Default::default() }.into()
    }

    /// Makes one run from these centres, given in the data's units, and keeps their order.
    ///
    /// A possibilistic method first runs fuzzy c-means from them, to measure the clusters' sizes.
    pub fn from_centers(centers: Array2<f64>) -> Self {
        let centers = centers.rows().into_iter().map(|center| center.to_vec()).collect();
        ClusterSettings { init: Some(centers), ..Default::default() }.into()
    }

    /// Chooses the number of clusters among `counts`, and keeps the evidence in [`Clusters::search`].
    pub fn search(counts: RangeInclusive<usize>) -> Self {
        ClusterSettings { clusters: Some(ClusterCount::Search(counts)), ..Default::default() }
            .into()
    }

    setters!(
        method: Method, scale: Scale, seed: u64, starts: usize, max_iterations: usize,
        tolerance: f64, typicality_scale: f64, membership_weight: f64, typicality_weight: f64,
        shrinkage: f64
    );

    /// Clusters within a context (Pedrycz 1996), given each row's degree in it, from 0 to 1. This
    /// makes plain fuzzy c-means [`Method::ContextFcm`].
    ///
    /// A row's memberships sum to its degree during the fit, so rows of degree 0 play no part, even
    /// in the scaling. [`Clusters::memberships`] knows no context, and sums to 1.
    pub fn context(mut self, degrees: Array1<f64>) -> Self {
        if self.settings.method == Method::Fcm {
            self.settings.method = Method::ContextFcm;
        }
        Self { context: Some(degrees), ..self }
    }

    /// Lets each row count as so many rows.
    pub fn weights(self, weights: Array1<f64>) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Fixes the fuzzifier m. Methods with bounds also take an interval, such as `1.5..=2.5`.
    pub fn fuzzifier(mut self, m: impl Into<Fuzzifier>) -> Self {
        self.settings.fuzzifier = Some(FuzzifierChoice::Given(m.into()));
        self
    }

    /// Chooses the fuzzifier by [`FuzzifierChoice::Histogram`].
    pub fn estimate_fuzzifier(mut self) -> Self {
        self.settings.fuzzifier = Some(FuzzifierChoice::Histogram);
        self
    }

    /// Sets [`ClusterSettings::keep_outliers`].
    pub fn keep_outliers(mut self) -> Self {
        self.settings.keep_outliers = true;
        self
    }

    /// Sets [`ClusterSettings::typicality_exponent`].
    pub fn typicality_exponent(mut self, eta: impl Into<Fuzzifier>) -> Self {
        self.settings.typicality_exponent = Some(eta.into());
        self
    }

    /// Sets [`ClusterSettings::kernel_widths`].
    pub fn kernel_widths(mut self, widths: impl Into<Vec<f64>>) -> Self {
        self.settings.kernel_widths = Some(widths.into());
        self
    }

    /// Sets [`ClusterSettings::learn_kernel_weights`].
    pub fn learn_kernel_weights(mut self) -> Self {
        self.settings.learn_kernel_weights = true;
        self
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
        let [context, weights] =
            [&self.context, &self.weights].map(|by| by.as_ref().map(Into::into));
        self.settings.fit_weighted(x, context, weights, progress)
    }
}

macro_rules! peak_builder {
    ($method:ident, $($name:ident: $type:ty),*) => {
        impl Default for $method {
            fn default() -> Self {
                Self { settings: ClusterSettings { method: Method::$method, ..Default::default() } }
            }
        }

        impl $method {
            /// A radius of half of each column's range. Centres come back strongest first.
            pub fn new() -> Self {
                Self::default()
            }

            setters!($($name: $type),*);

            /// [`fit`](Self::fit), with reports of progress.
            ///
            /// # Errors
            /// As `fit`, or if cancelled.
            pub fn fit_with_progress(&self, x: ArrayView2<f64>, progress: Progress) -> Result<Clusters, Error> {
                self.settings.fit(x, None, progress)
            }
        }
    };
}

peak_builder!(Subtractive, radius: f64, scale: Scale);
peak_builder!(Mountain, radius: f64, scale: Scale, grid: usize);
