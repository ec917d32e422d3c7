"""The clustering methods, as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeAlias, TypeVar

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from . import _native
from ._data import Data, Floats, Indices, floats, warn
from ._estimator import Estimator, Seed
from ._model import Model
from ._results import Path

Scale: TypeAlias = Literal["auto", "standard", "range", "none"] | None
Exponent: TypeAlias = float | Sequence[float] | None
_Self = TypeVar("_Self", bound="_Clusterer")


@dataclass(repr=False, eq=False)
class _Clusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, Estimator):
    _method: ClassVar[str]
    scale: Scale = field(default="auto", kw_only=True)

    def predict(self, X: Data) -> Indices:
        """The nearest cluster to each row, counted from 0."""
        return self._fitted().predict(self._rows(X))

    def memberships(self, X: Data) -> Floats:
        """The degree to which each row belongs to each cluster. A row's degrees sum to 1."""
        return self._fitted().memberships(self._rows(X))

    def transform(self, X: Data) -> Floats:
        """The memberships, as features for a later step."""
        return self.memberships(X)

    def score(self, X: Data, y: None = None) -> float:
        """The fuzzy silhouette, from -1 to 1; 0 for a single cluster."""
        validity = self._fitted().judged_on(self._rows(X)).details["validity"]
        return float(validity["silhouette"] or 0)

    def write_report(self, path: Path, X: Data = None) -> None:
        """Writes one self-contained HTML page, which draws the rows of `X` if they are given."""
        model = self._fitted()
        (model if X is None else model.judged_on(self._rows(X))).write_report(path)

    def _fit(self: _Self, X: Data, sample_weight: Data = None, context: Data = None) -> _Self:
        x = self._rows(X, reset=True)
        options = self._options()
        if len(x) == 1:
            raise ValueError("the data has only one sample, so there is nothing to cluster")
        options["scale"] = {"auto": None, None: "none"}.get(self.scale, self.scale)
        if options.get("init") is not None:
            options["init"] = floats(options["init"], "init", 2)
        if options.get("kernel_widths") is not None:
            options["kernel_widths"] = np.atleast_1d(options["kernel_widths"])
        if context is not None:
            context = floats(context, "context", 1)
        if sample_weight is not None:
            sample_weight = floats(np.asanyarray(sample_weight), "sample_weight", 1)
        by_row = (context, sample_weight)
        native, labels, notices = _native.cluster(self._method, x, by_row, self._names(), options)
        self.model_ = Model(native)
        self.labels_: Indices = labels
        self.cluster_centers_: Floats = native.centers()
        self.n_iter_: int = native.iterations()
        self._n_features_out = len(self.cluster_centers_)
        warn(notices)
        return self


@dataclass(repr=False, eq=False)
class _CMeans(_Clusterer):
    n_clusters: int | tuple[int, int] | None = None
    m: Exponent | Literal["histogram"] = field(default=None, kw_only=True)
    init: Data = field(default=None, kw_only=True)
    n_init: int | None = field(default=None, kw_only=True)
    max_iter: int | None = field(default=None, kw_only=True)
    tol: float | None = field(default=None, kw_only=True)
    keep_outliers: bool = field(default=False, kw_only=True)
    random_state: Seed = field(default=None, kw_only=True)

    def fit(self: _Self, X: Data, y: None = None, sample_weight: Data = None) -> _Self:
        """Clusters the rows of `X`, and sets `cluster_centers_`, `labels_` and `n_iter_`.

        Each row counts as its `sample_weight` in the scaling and the centres.
        """
        return self._fit(X, sample_weight)


class _Bounded(_CMeans):
    def membership_bounds(self, X: Data) -> tuple[Floats, Floats]:
        """The lower and the upper memberships."""
        return self._fitted().membership_bounds(self._rows(X))


@dataclass(repr=False, eq=False, kw_only=True)
class _Typical(_CMeans):
    eta: Exponent = None

    def typicalities(self, X: Data) -> Floats:
        """How typical each row is of each cluster. An outlier is typical of none."""
        return self._fitted().typicalities(self._rows(X))


@dataclass(repr=False, eq=False, kw_only=True)
class _Possibilistic(_Typical):
    typicality_scale: float | None = None


@dataclass(repr=False, eq=False, kw_only=True)
class _Blended(_Possibilistic):
    membership_weight: float | None = None
    typicality_weight: float | None = None


@dataclass(repr=False, eq=False, kw_only=True)
class _Kernel(_Blended):
    kernel_widths: float | Sequence[float] | None = None


@dataclass(repr=False, eq=False, kw_only=True)
class _MultiKernel(_Kernel):
    learn_kernel_weights: bool = False


class FuzzyCMeans(_CMeans):
    """Fuzzy c-means, for round clusters of like size. The rest of its family take these settings.

    Parameters
    ----------
    n_clusters : A number, or the first and last to search. By default it is searched for.
    m : The fuzzifier, above 1. By default one at which the centres do not collapse.
    init : Starting centres, in the data's units.
    n_init : How many seeded starts compete.
    max_iter : The most iterations.
    tol : The share of the spread by which centres may still move; 0 runs every iteration.
    keep_outliers : Let far rows count in the scaling and the centres.
    scale : How columns are made comparable. None, like "none", keeps their own units.
    random_state : The seed of every random choice. None is a fixed seed too.
    """

    _method = "fcm"


class ContextFuzzyCMeans(_CMeans):
    """Fuzzy c-means in which each row counts by its degree in a context."""

    _method = "context-fcm"

    def fit(  # type: ignore[override]
        self, X: Data, y: None = None, context: Data = None, sample_weight: Data = None
    ) -> "ContextFuzzyCMeans":
        """Clusters the rows of `X`, given each one's degree from 0 to 1; all are 1 by default."""
        if context is None:
            warn(["no context was given, so every row counts fully; give it as context=degrees"])
            context = np.ones(len(self._rows(X, reset=True)))
        return self._fit(X, sample_weight, context)


@dataclass(repr=False, eq=False, kw_only=True)
class GustafsonKessel(_CMeans):
    """For long or tilted clusters. `shrinkage` pools so many rows of a sphere into each shape."""

    _method = "gk"
    shrinkage: float | None = None


class Type2FuzzyCMeans(_CMeans):
    """Type-2 fuzzy c-means, for round clusters of unlike size."""

    _method = "t2-fcm"


class IntervalFuzzyCMeans(_Bounded):
    """Interval type-2 fuzzy c-means. `m` is a pair, or "histogram" to estimate one."""

    _method = "it2-fcm"


class GeneralType2FuzzyCMeans(_Bounded):
    """General type-2 fuzzy c-means. `m` is the feet and peak of a triangle, ascending."""

    _method = "gt2-fcm"


class FuzzyPossibilisticCMeans(_Typical):
    """Ranks the rows of each cluster by typicality, whose exponent is `eta`."""

    _method = "fpcm"


class PossibilisticCMeans(_Possibilistic):
    """Seeks modes, so centres often coincide. `typicality_scale` is how far typicality reaches."""

    _method = "pcm"


class PossibilisticFuzzyCMeans(_Blended):
    """Resists outliers, and gives typicalities.

    Parameters
    ----------
    eta : The exponent of typicalities.
    typicality_scale : How far typicality reaches, in mean squared distances.
    membership_weight, typicality_weight : How much each counts in the centres.
    """

    _method = "pfcm"


class IntervalPossibilisticFuzzyCMeans(_Blended, _Bounded):
    """`PossibilisticFuzzyCMeans` with bounds. `m` is a pair, or "histogram" to estimate one."""

    _method = "it2-pfcm"


class KernelPossibilisticFuzzyCMeans(_Kernel):
    """Distant outliers lose all pull. `kernel_widths` is one width, in cluster sizes."""

    _method = "kpfcm"


class MultiKernelPossibilisticFuzzyCMeans(_MultiKernel):
    """Blends kernels of several widths, by weights that it learns if `learn_kernel_weights`."""

    _method = "mkpfcm"


class IntervalKernelPossibilisticFuzzyCMeans(_Kernel, _Bounded):
    """`KernelPossibilisticFuzzyCMeans` with bounds. `m` is a pair."""

    _method = "it2-kpfcm"


class IntervalMultiKernelPossibilisticFuzzyCMeans(_MultiKernel, _Bounded):
    """`MultiKernelPossibilisticFuzzyCMeans` with bounds. `m` is a pair."""

    _method = "it2-mkpfcm"


@dataclass(repr=False, eq=False, kw_only=True)
class IntervalKernelPossibilisticCMeans(_Possibilistic, _Bounded):
    """Seeks modes through a kernel, with bounds. `m` and `eta` are pairs."""

    _method = "it2-kpcm"
    kernel_widths: float | Sequence[float] | None = None


class FuzzyCRegression(_CMeans):
    """For rows that follow several lines or planes, which predict the last column."""

    _method = "fcrm"

    def fit(self, X: Data, y: None = None, sample_weight: Data = None) -> "FuzzyCRegression":
        """Clusters the rows of `X`, whose last column is the target; `y` is unused."""
        if y is not None:
            warn(["y is not used: the lines predict the last column of X"])
        return self._fit(X, sample_weight)

    @property
    def lines_(self) -> list[dict[str, Any]]:
        """Each cluster's `intercept` and `slopes`."""
        return list(self._fitted().details["lines"])


class IntervalFuzzyCRegression(FuzzyCRegression, _Bounded):
    """`FuzzyCRegression` with bounds on memberships. `m` is a pair."""

    _method = "it2-fcrm"


class _Peaks(_Clusterer):
    # Not a named parameter, from which scikit-learn would conclude that weights are supported.
    def fit(self: _Self, X: Data, y: None = None, **by_row: Data) -> _Self:
        """Clusters the rows of `X`, and sets `cluster_centers_` and `labels_`."""
        return self._fit(X, **by_row)


@dataclass(repr=False, eq=False)
class SubtractiveClustering(_Peaks):
    """Finds the number of clusters from a `radius`, which is a share of each column's range."""

    _method = "subtractive"
    radius: float | None = None


@dataclass(repr=False, eq=False)
class MountainClustering(_Peaks):
    """As `SubtractiveClustering`, but on `grid` points along each of a few columns."""

    _method = "mountain"
    radius: float | None = None
    grid: int | None = None
