//! Every setting of every method, with its range and the methods that take it.

use std::ops::RangeInclusive;

use gloaming_kernel::{Progress, Scale, SettingError};
use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::fit::{self, Plan};
use crate::variants::Engine;
use crate::{Clusters, Error, Fuzzifier, FuzzifierChoice, Method, defaults, far_rows, search};

/// Declares the settings that only some methods take, each with its test of a method.
macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty, for $applies:expr;)*) => {
        /// A clustering method and its settings. One that is `None` has its
        /// [default](crate::defaults), and one that the method does not [take](Method::takes) is
        /// refused.
        ///
        /// ```
        /// use gloaming_cluster::{ClusterSettings, Progress, ndarray::array};
        ///
        /// let settings = ClusterSettings { method: "it2-pfcm".parse()?, clusters: Some(2.into()), ..Default::default() };
        /// let x = array![[0.0], [1.0], [9.0], [10.0]];
        /// assert_eq!(settings.fit(x.view(), None, Progress::NONE)?.labels(x.view())?, [0, 0, 1, 1]);
        /// # Ok::<(), gloaming_cluster::Error>(())
        /// ```
        ///
        /// Later releases will add fields, so end a literal with `..Default::default()`.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct ClusterSettings {
            /// The method.
            pub method: Method,
            /// How columns are made comparable: by their deviations, or for subtractive and mountain
            /// clustering by their ranges. Regressions do not depend on it.
            pub scale: Option<Scale>,
            /// The seed of every random choice.
            pub seed: u64,
            $($(#[$doc])* pub $name: $type,)*
        }

        impl ClusterSettings {
            fn given(&self) -> impl Iterator<Item = &'static str> {
                let all = [$((stringify!($name), self.$name != <$type>::default())),*];
                all.into_iter().filter_map(|(key, is_given)| is_given.then_some(key))
            }
        }

        impl Method {
            /// Whether it takes the setting with this key: a field of [`ClusterSettings`], or a
            /// column's role as `weights`, `context` or `target`.
            pub fn takes(self, setting: &str) -> bool {
                let applies: fn(Self) -> bool = match setting {
                    $(stringify!($name) => $applies,)*
                    "method" | "scale" | "seed" => |_| true,
                    "weights" => Self::is_c_means,
                    "context" => |method| method == Self::ContextFcm,
                    "target" => Self::is_regression,
                    _ => |_| false,
                };
                applies(self)
            }
        }
    };
}

settings! {
    /// The number of clusters, or a range to search. By default it is searched for.
    clusters: Option<ClusterCount>, for Method::is_c_means;
    /// Starting centres in the data's units, from which one run is made. They keep their order.
    init: Option<Vec<Vec<f64>>>, for Method::is_c_means;
    /// The fuzzifier m, above 1. Near 1 the clusters are crisp. The default is lowered where it would
    /// draw centres together, as happens in many columns.
    fuzzifier: Option<FuzzifierChoice>, for Method::is_c_means;
    /// How many starts compete.
    starts: Option<usize>, for Method::is_c_means;
    /// The most iterations of one run.
    max_iterations: Option<usize>, for Method::is_c_means;
    /// A run stops once no coordinate moves by this share of the data's spread. At 0, it takes
    /// exactly the most iterations.
    tolerance: Option<f64>, for Method::is_c_means;
    /// Lets far rows count in the scaling and the centres, like any others. From `init` they always do.
    keep_outliers: bool, for Method::is_c_means;
    /// The exponent η of typicalities, above 1.
    typicality_exponent: Option<Fuzzifier>, for Method::is_possibilistic;
    /// The K of `γ = K Σ u^m D / Σ u^m`, how far typicality reaches.
    typicality_scale: Option<f64>, for |method| method.blends_typicality() || method.seeks_modes();
    /// The a of PFCM's weights `a u^m + b t^η`.
    membership_weight: Option<f64>, for Method::blends_typicality;
    /// The b of PFCM's weights `a u^m + b t^η`.
    typicality_weight: Option<f64>, for Method::blends_typicality;
    /// The kernels' deviations, in root mean squared distances of rows from their fuzzy c-means
    /// centres.
    kernel_widths: Option<Vec<f64>>, for Method::has_kernels;
    /// Lets each cluster's weights for multiple kernels follow the gradient of the objective. They
    /// stay equal by default, because the widest kernel always wins.
    learn_kernel_weights: bool, for Method::blends_kernels;
    /// Gustafson-Kessel pools each covariance with this many rows of a sphere, by default `p² / 4`
    /// for `p` columns. At 0 the method is the published one.
    shrinkage: Option<f64>, for |method| method == Method::GustafsonKessel;
    /// How far a cluster reaches, in scaled units. A smaller radius finds more clusters.
    radius: Option<f64>, for |method| !method.is_c_means();
    /// Mountain clustering's points along each column. By default they are a twentieth of the radius
    /// apart, or up to half of it where that would make over 50,000 in all.
    grid: Option<usize>, for |method| method == Method::Mountain;
}

/// How many clusters a method of the c-means family looks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "it must be a whole number, or a first and a last")]
#[non_exhaustive]
pub enum ClusterCount {
    /// This many.
    Exactly(usize),
    /// The best number among these, with the evidence in [`Clusters::search`].
    Search(RangeInclusive<usize>),
}

impl From<usize> for ClusterCount {
    fn from(clusters: usize) -> Self {
        Self::Exactly(clusters)
    }
}

impl ClusterSettings {
    /// The most clusters of a fit.
    pub const MAX_CLUSTERS: usize = 10_000;
    /// The most clusters that a search tries.
    pub const MAX_SEARCHED: usize = 100;

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// [`InputError::Setting`](crate::InputError::Setting), if one is out of range, conflicts with
    /// another, or does not apply to the method.
    pub fn check(&self) -> Result<(), Error> {
        self.given().try_for_each(|setting| self.method.check_takes(setting))?;
        self.check_count()?;
        self.check_ranges()?;
        match self.fuzzifier {
            Some(FuzzifierChoice::Given(m)) => _ = m.suited_to(self.method, "fuzzifier")?,
            Some(FuzzifierChoice::Histogram) => {
                let holds = matches!(self.method, Method::It2Fcm | Method::It2Pfcm);
                let expected = "a number, since only it2-fcm and it2-pfcm estimate it";
                SettingError::unless(holds, "fuzzifier", expected, "histogram")?;
            }
            None => {}
        }
        if let Some(eta) = self.typicality_exponent {
            eta.suited_to(self.method, "typicality_exponent")?;
        }
        Ok(())
    }

    fn check_count(&self) -> Result<(), SettingError> {
        match &self.clusters {
            Some(ClusterCount::Exactly(count)) => SettingError::at_least("clusters", *count, 1)?,
            Some(ClusterCount::Search(counts)) => {
                let (&first, &last) = (counts.start(), counts.end());
                let holds = 2 <= first && first <= last && last <= Self::MAX_SEARCHED;
                let expected = format!("a rising range within 2 to {}", Self::MAX_SEARCHED);
                SettingError::unless(holds, "clusters", &expected, format!("{first} to {last}"))?;
            }
            None => {}
        }
        let Some(centers) = &self.init else { return Ok(()) };
        SettingError::at_most_one(&[("init", true), ("starts", self.starts > Some(1))])?;
        let is_even = centers.iter().all(|center| center.len() == centers[0].len());
        let reason = if centers.is_empty() || !is_even {
            "must be one or more centres of equal length".into()
        } else if self.clusters.as_ref().is_some_and(|count| *count != centers.len().into()) {
            format!("has {} centres, which is not the number of clusters", centers.len())
        } else {
            return Ok(());
        };
        Err(SettingError::Invalid { setting: "init".into(), reason })
    }

    fn check_ranges(&self) -> Result<(), SettingError> {
        SettingError::at_least("starts", self.starts, 1)?;
        SettingError::at_least("max_iterations", self.max_iterations, 1)?;
        within("tolerance", self.tolerance, [0.0, 1e12])?;
        within("typicality_scale", self.typicality_scale, [1e-12, 1e12])?;
        within("membership_weight", self.membership_weight, [0.0, 1e12])?;
        within("typicality_weight", self.typicality_weight, [0.0, 1e12])?;
        within("shrinkage", self.shrinkage, [0.0, 1e12])?;
        if let Some(radius) = self.radius {
            SettingError::unless(radius > 0.0 && radius.is_finite(), "radius", "above 0", radius)?;
        }
        if let Some(points) = self.grid {
            SettingError::unless(
                (2..=50_000).contains(&points),
                "grid",
                "from 2 to 50,000",
                points,
            )?;
        }

        let [a, b] = self.blend_weights();
        let expected = "above 0 where memberships have no weight";
        SettingError::unless(a + b >= f64::MIN_POSITIVE, "typicality_weight", expected, b)?;
        let Some(widths) = &self.kernel_widths else { return Ok(()) };
        for &width in widths {
            within("kernel_widths", Some(width), [1e-12, 1e12])?;
        }
        let holds = widths.len() == 1 || widths.len() > 1 && self.method.blends_kernels();
        let expected = "one number, or for mkpfcm and it2-mkpfcm several";
        SettingError::unless(holds, "kernel_widths", expected, format!("{widths:?}"))
    }

    /// PFCM's a and b.
    pub(crate) fn blend_weights(&self) -> [f64; 2] {
        [self.membership_weight, self.typicality_weight]
            .map(|weight| weight.unwrap_or(defaults::BLEND_WEIGHT))
    }

    /// Clusters the rows of `x`. Context FCM also needs each row's degree in the `context`, from 0 to
    /// 1, and the regressions take the last column as their target.
    ///
    /// # Errors
    /// As [`check`](Self::check); or if a value is not finite, there are fewer distinct rows than
    /// clusters, or the work is past a limit.
    pub fn fit(
        &self,
        x: ArrayView2<f64>,
        context: Option<ArrayView1<f64>>,
        progress: Progress,
    ) -> Result<Clusters, Error> {
        self.fit_weighted(x, context, None, progress)
    }

    /// [`fit`](Self::fit) with row weights, for the c-means family. A row of weight 2 counts as two
    /// rows in the scaling and the centres, and one of weight 0 plays no part.
    ///
    /// # Errors
    /// As `fit`; or if a weight is negative or not finite, or all are 0.
    pub fn fit_weighted(
        &self,
        x: ArrayView2<f64>,
        context: Option<ArrayView1<f64>>,
        weights: Option<ArrayView1<f64>>,
        progress: Progress,
    ) -> Result<Clusters, Error> {
        self.check()?;
        self.method.check_roles(context.is_some(), weights.is_some())?;
        if let Engine::Peaks(fit) = self.method.recipe().engine {
            return fit(self, x, progress);
        }
        let data = Data::new(x, context, weights)?;
        match (&self.init, &self.clusters) {
            (Some(centers), _) => fit::fit(self, &Plan::from_centers(centers), &data, progress),
            (_, Some(ClusterCount::Exactly(count))) => far_rows::fit(self, *count, &data, progress),
            (_, Some(ClusterCount::Search(counts))) => {
                search::fit(self, Some(counts.clone()), &data, progress)
            }
            (None, None) => search::fit(self, None, &data, progress),
        }
    }

    /// [`fit_weighted`](Self::fit_weighted), and then the verdict of [`Clusters::separation`] even if the
    /// number of clusters was not searched for. If the clusters are not clear, that takes a search of up to
    /// 10,000 rows. One cluster, or fewer than 20 rows, get no verdict.
    ///
    /// # Errors
    /// As `fit_weighted`.
    pub fn fit_and_judge(
        &self,
        x: ArrayView2<f64>,
        context: Option<ArrayView1<f64>>,
        weights: Option<ArrayView1<f64>>,
        progress: Progress,
    ) -> Result<Clusters, Error> {
        let mut clusters = self.fit_weighted(x, context, weights, progress.between(0.0, 0.9))?;
        if clusters.separation.is_none() {
            let data = Data::new(x, context, weights)?;
            if let Some(separation) =
                search::judge(self, &clusters, &data, progress.between(0.9, 1.0))?
            {
                clusters.set_separation(separation);
            }
        }
        Ok(clusters)
    }
}

fn within(setting: &str, value: Option<f64>, [low, high]: [f64; 2]) -> Result<(), SettingError> {
    let value = value.unwrap_or(low);
    let from = if low == 0.0 { "0".into() } else { format!("{low:e}") };
    SettingError::unless(
        (low..=high).contains(&value),
        setting,
        &format!("from {from} to {high:e}"),
        value,
    )
}

impl Method {
    /// Checks a setting that was given.
    ///
    /// # Errors
    /// Unless the method [takes](Self::takes) it.
    pub fn check_takes(self, setting: &str) -> Result<(), SettingError> {
        if self.takes(setting) {
            return Ok(());
        }
        Err(SettingError::Inapplicable { setting: setting.into(), method: self.name().into() })
    }

    /// Checks whether rows come with degrees in a context, and with weights.
    ///
    /// # Errors
    /// If the method does not take what is given, or needs a context and has none.
    pub fn check_roles(self, has_context: bool, has_weights: bool) -> Result<(), SettingError> {
        if has_weights {
            self.check_takes("weights")?;
        }
        if has_context {
            return self.check_takes("context");
        }
        if self.takes("context") {
            return Err(SettingError::Missing {
                setting: "context".into(),
                method: self.name().into(),
            });
        }
        Ok(())
    }
}
