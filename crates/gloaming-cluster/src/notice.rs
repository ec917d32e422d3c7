use std::fmt;

use crate::Method;

/// Something about a clustering that its user should know. Indices count from 0, and the displayed
/// text counts from 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Notice {
    /// This column holds one value, so it played no part.
    ConstantColumn { column: usize },
    /// The centres were still moving after this many iterations.
    NotConverged { iterations: usize },
    /// These two clusters, the closest, lie within a tenth of the data's spread, and nearer to each
    /// other than to their rows.
    CoincidentCenters { first: usize, second: usize, method: Method },
    /// No row has any weight in this cluster, so its centre stayed where it was.
    EmptyCluster { cluster: usize },
    /// The fuzzifier that was given is above the largest that is safe from collapse.
    UnsafeFuzzifier { given: f64, safe: f64 },
    /// At no count in the search do valleys of density part the clusters.
    NoClearClusters,
    /// This many rows lie so far from the rest that they played no part in the fit.
    FarRows { count: usize },
    /// The search may not go beyond this many clusters, and the rows may have more.
    SearchAtLimit { clusters: usize },
    /// No cluster has a histogram, so the fuzzifier was not estimated.
    NoHistograms,
    /// The estimate of the fuzzifier was still moving after this many rounds.
    EstimateUnsettled { rounds: usize },
    /// The grid's points lie more than half a radius apart.
    CoarseGrid,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ConstantColumn { column } => {
                write!(f, "column {} is constant, so it plays no part", column + 1)
            }
            Self::NotConverged { iterations } => {
                write!(f, "the centres were still moving after {iterations} iterations")
            }
            Self::CoincidentCenters { first, second, method } => {
                write!(f, "clusters {} and {} nearly coincide; ", first + 1, second + 1)?;
                if method.seeks_modes() {
                    write!(f, "{method} seeks modes, and they found the same one (pfcm keeps them apart)")
                } else {
                    f.write_str("try fewer clusters or a smaller fuzzifier")
                }
            }
            Self::EmptyCluster { cluster } => {
                write!(f, "no row belongs to cluster {}, so its centre did not move", cluster + 1)
            }
            Self::UnsafeFuzzifier { given, safe } => write!(
                f,
                "a fuzzifier of {given} can draw centres together in this data; up to {safe:.3} is safe"
            ),
            Self::NoClearClusters => f.write_str(
                "no clear clusters were found: at every count tried, some clusters run into each \
                 other, so they may only divide one cloud",
            ),
            Self::FarRows { count: 1 } => f.write_str(
                "1 row lies far from the rest, so it plays no part in the scaling or the centres",
            ),
            Self::FarRows { count } => write!(
                f,
                "{count} rows lie far from the rest, so they play no part in the scaling or the centres"
            ),
            Self::SearchAtLimit { clusters } => {
                write!(f, "the search ended at {clusters} clusters, and there may be more")
            }
            Self::NoHistograms => f.write_str(
                "the fuzzifier was not estimated, which takes two clusters, and 10 unequal rows in one",
            ),
            Self::EstimateUnsettled { rounds } => {
                write!(f, "the estimate of the fuzzifier was still moving after {rounds} rounds")
            }
            Self::CoarseGrid => f.write_str(
                "the grid's points are over half a radius apart, so it can miss clusters",
            ),
        }
    }
}
