use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::variants::{self, Engine, Geometry, Recipe, TypicalityUse};
use crate::{Error, peaks};

macro_rules! methods {
    ($($method:ident $name:literal $title:literal $use:literal $recipe:path,)*) => {
        /// A clustering method.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Method {
            #[default]
            $(#[doc = concat!("`", $name, "`, ", $title, ". ", $use, ".")]
            #[serde(rename = $name)]
            $method,)*
        }

        impl Method {
            /// Every method.
            pub const ALL: &[Self] = &[$(Self::$method),*];

            /// The name that [`FromStr`] reads, such as `it2-pfcm`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$method => $name),* }
            }

            /// The name in words.
            pub fn title(self) -> &'static str {
                match self { $(Self::$method => $title),* }
            }

            /// What it is for, in a line.
            pub fn purpose(self) -> &'static str {
                match self { $(Self::$method => $use),* }
            }

            pub(crate) fn recipe(self) -> Recipe {
                match self { $(Self::$method => $recipe),* }
            }
        }
    };
}

methods! {
    Fcm "fcm" "fuzzy c-means" "Round clusters of like size"
        variants::fcm::FCM,
    Pfcm "pfcm" "possibilistic fuzzy c-means" "Resists outliers, and gives typicalities"
        variants::possibilistic::PFCM,
    Pcm "pcm" "possibilistic c-means" "Seeks modes, so centres often coincide"
        variants::possibilistic::PCM,
    Fpcm "fpcm" "fuzzy-possibilistic c-means" "Ranks the rows of each cluster by typicality"
        variants::possibilistic::FPCM,
    ContextFcm "context-fcm" "context fuzzy c-means" "Rows count by their degree in a context"
        variants::fcm::FCM,
    GustafsonKessel "gk" "Gustafson-Kessel clustering" "Long or tilted clusters"
        variants::gustafson_kessel::GUSTAFSON_KESSEL,
    T2Fcm "t2-fcm" "type-2 fuzzy c-means" "Round clusters of unlike size"
        variants::type2::T2_FCM,
    It2Fcm "it2-fcm" "interval type-2 fuzzy c-means" "Bounds on memberships and centres"
        variants::interval::IT2_FCM,
    It2Pfcm "it2-pfcm" "interval type-2 possibilistic fuzzy c-means" "Bounds, and typicalities"
        variants::possibilistic::IT2_PFCM,
    Gt2Fcm "gt2-fcm" "general type-2 fuzzy c-means" "Bounds from a triangular fuzzifier"
        variants::interval::GT2_FCM,
    KernelPfcm "kpfcm" "kernel possibilistic fuzzy c-means" "Distant outliers lose all pull"
        variants::possibilistic::KERNEL_PFCM,
    MultiKernelPfcm "mkpfcm" "multiple-kernel possibilistic fuzzy c-means" "Blends kernels of several widths"
        variants::possibilistic::MULTI_KERNEL_PFCM,
    It2KernelPfcm "it2-kpfcm" "interval type-2 kernel possibilistic fuzzy c-means" "One kernel, with bounds"
        variants::possibilistic::IT2_KERNEL_PFCM,
    It2MultiKernelPfcm "it2-mkpfcm" "interval type-2 multiple-kernel possibilistic fuzzy c-means" "Several kernels, with bounds"
        variants::possibilistic::IT2_MULTI_KERNEL_PFCM,
    It2KernelPcm "it2-kpcm" "interval type-2 kernel possibilistic c-means" "Seeks modes, with bounds"
        variants::possibilistic::IT2_KERNEL_PCM,
    Fcrm "fcrm" "fuzzy c-regression" "Rows that follow several lines or planes"
        variants::regression::FCRM,
    It2Fcrm "it2-fcrm" "interval type-2 fuzzy c-regression" "Lines or planes, with bounds on memberships"
        variants::regression::IT2_FCRM,
    Subtractive "subtractive" "subtractive clustering" "Finds the number of clusters from a radius"
        peaks::subtractive::SUBTRACTIVE,
    Mountain "mountain" "mountain clustering" "The same on a grid, for few columns"
        peaks::mountain::MOUNTAIN,
}

impl Method {
    /// Whether it iterates from a number of clusters, and does not take a radius.
    pub fn is_c_means(self) -> bool {
        matches!(self.recipe().engine, Engine::CMeans(_))
    }

    /// Whether it gives lower and upper memberships.
    pub fn has_bounds(self) -> bool {
        self.recipe().exponent_values > 1
    }

    /// Whether it gives typicalities.
    pub fn is_possibilistic(self) -> bool {
        self.recipe().typicality.is_some()
    }

    /// Whether typicalities alone move its centres, which then climb to modes, often the same one.
    pub(crate) fn seeks_modes(self) -> bool {
        self.recipe().typicality == Some(TypicalityUse::Alone)
    }

    /// Whether memberships and typicalities both move its centres, by weights that can be set.
    pub(crate) fn blends_typicality(self) -> bool {
        self.recipe().typicality == Some(TypicalityUse::Blended)
    }

    /// Whether it measures distance through Gaussian kernels.
    pub(crate) fn has_kernels(self) -> bool {
        self.recipe().geometry == Geometry::Kernel || self.blends_kernels()
    }

    /// Whether it takes more than one kernel.
    pub fn blends_kernels(self) -> bool {
        self.recipe().geometry == Geometry::MultipleKernels
    }

    /// Whether its clusters are regressions of the last column on the others.
    pub fn is_regression(self) -> bool {
        self.recipe().geometry == Geometry::Lines
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|method| method.name() == name);
        found.copied().ok_or_else(|| Error::UnknownMethod(name.into()))
    }
}
