"""The learners, as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ._data import Data, Floats
from ._learner import Classifier, Learner, Regressor, WeightedLearner


@dataclass(repr=False, eq=False)
class _Scorecard(WeightedLearner):
    _learner = "scorecard"
    max_rules: int | None = None
    max_conditions: int | None = None


@dataclass(repr=False, eq=False)
class ScorecardRegressor(Regressor, _Scorecard):
    """A base, a few slopes, and short fuzzy rules whose points add up. Start with this.

    Parameters
    ----------
    max_rules : The most slopes and rules together.
    max_conditions : The most conditions in a rule.
    no_floor : Let answers fall below 0 even if the target never does.
    cv : Folds, or a scikit-learn splitter, for the held-out error that `predict_interval` needs.
        There is none by default.
    random_state : The seed of every random choice. None is a fixed seed too.
    """

    no_floor: bool = False


@dataclass(repr=False, eq=False)
class ScorecardClassifier(Classifier, _Scorecard):
    """A scorecard whose points add up to log-odds.

    Parameters
    ----------
    threshold : Of two classes, answer the second of `classes_` from this probability on.
    max_rules, max_conditions, cv, random_state : As for `ScorecardRegressor`.
    """

    threshold: float | None = None

    def predict_proba(self, X: Data) -> Floats:
        """The probability of each of `classes_`."""
        return self._scores(X)


@dataclass(repr=False, eq=False)
class TskRegressor(Regressor, WeightedLearner):
    """A few Takagi-Sugeno-Kang rules, whose number is chosen on held-out rows.

    Parameters
    ----------
    max_rules : The most rules.
    cv, random_state : As for `ScorecardRegressor`.
    """

    _learner = "tsk"
    max_rules: int | None = None


@dataclass(repr=False, eq=False)
class AnfisRegressor(Regressor):
    """ANFIS as published. Give at most one of the three starts.

    Parameters
    ----------
    terms_per_input : Start from a grid with so many terms for all inputs, or for each.
    epochs : The epochs of training.
    radius : Start from subtractive clustering with this radius, which is the default start.
    n_rules : Start from so many fuzzy c-means clusters.
    zero_order : Give each rule a constant, and not a linear function.
    cv, random_state : As for `ScorecardRegressor`.
    """

    _learner = "anfis"
    terms_per_input: int | Sequence[int] | None = None
    epochs: int | None = None
    radius: float | None = None
    n_rules: int | None = None
    zero_order: bool = False


@dataclass(repr=False, eq=False)
class MamdaniRegressor(Regressor):
    """Rules that conclude words such as "high", by the method of Wang and Mendel.

    Parameters
    ----------
    terms_per_input : For all inputs, or for each. By default cross-validation chooses.
    max_rules, cv, random_state : As for `ScorecardRegressor`.
    """

    _learner = "mamdani"
    terms_per_input: int | Sequence[int] | None = None
    max_rules: int | None = None


@dataclass(repr=False, eq=False)
class _Granular(Regressor):
    n_contexts: int | None = None
    n_clusters: int | None = None
    even: bool = False
    peaks: Sequence[float] | None = None
    choose_size: bool = False
    recipe: Literal["weighted", "published", "refined"] | None = None

    def predict_feet(self, X: Data) -> Floats:
        """The left and right foot of each answer, a triangle whose peak is the prediction."""
        return self._fitted().predict_feet(self._inputs(X))


class IgmRegressor(_Granular):
    """The incremental granular model: a line, plus corrections that are fuzzy numbers.

    Parameters
    ----------
    n_contexts : The contexts into which the residuals are divided.
    n_clusters : The clusters in each context.
    even : Space the contexts evenly, and not by quantiles.
    peaks : The contexts' own peaks.
    choose_size : Choose the numbers of contexts and clusters by cross-validation.
    recipe : Our default, the published one, or that with its refinement.
    cv, random_state : As for `ScorecardRegressor`.
    """

    _learner = "igm"


class LinguisticRegressor(_Granular):
    """A granular model with no line. Its settings are those of `IgmRegressor`."""

    _learner = "linguistic"


@dataclass(repr=False, eq=False)
class _Vsr(Learner):
    _learner = "vsr"
    terms_per_input: int | None = None
    frequency: float | None = None
    max_rules: int | None = None
    published: bool = False


class VsrRegressor(Regressor, _Vsr):
    """Variable structure regression: a rule for each combination of terms that the rows show.

    Parameters
    ----------
    terms_per_input : The terms of each input.
    frequency : The rows that a combination needs, or the share of rows to cover.
    published : Fit by our reconstruction of the published method.
    max_rules, cv, random_state : As for `ScorecardRegressor`.
    """


class VsrClassifier(Classifier, _Vsr):
    """The classifier of variable structure regression. Its settings are those of `VsrRegressor`."""

    def decision_function(self, X: Data) -> Floats:
        """Each class's score or, with two classes, the second's lead over the first."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores


class LinearRegressor(Regressor, WeightedLearner):
    """Ordinary least squares, as a model of one rule. It takes `cv` as the others do."""

    _learner = "linear"
