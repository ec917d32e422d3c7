"""What the learners' estimators share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from . import _native
from ._data import (
    Column,
    Data,
    Floats,
    by_name,
    column,
    finite,
    floats,
    is_text,
    name_of,
    numbered,
    texts,
    warn,
)
from ._estimator import Estimator, Seed
from ._model import Model, labelled

_Self = TypeVar("_Self", bound="Learner")
_Weighted = TypeVar("_Weighted", bound="WeightedLearner")
#: The names of some levels, and each row's position among them.
Coded = tuple[list[str], NDArray[np.uint32]]


@dataclass(repr=False, eq=False)
class Learner(Estimator):
    _learner: ClassVar[str]
    cv: Any = field(default=None, kw_only=True)
    random_state: Seed = field(default=None, kw_only=True)

    def fit(self: _Self, X: Data, y: Data, *, subject: Data = None, **refused: Data) -> _Self:
        """Learns to predict `y` from the rows of `X`, which may have text and gaps.

        With `cv` it also measures the held-out error, from which intervals are made. `subject`
        tells which rows come from one patient or machine, and they are held out together.
        """
        if unknown := set(refused) - {"sample_weight"}:
            raise TypeError(f"fit() got an unexpected keyword argument {unknown.pop()!r}")
        return self._fit(X, y, refused.get("sample_weight"), subject)

    @property
    def rules_(self) -> list[str]:
        """The rules in words."""
        return self._fitted().rules

    def explain(self, X: Data) -> NDArray[np.str_]:
        """What made each answer: a scorecard's points, or the rules with their shares."""
        return self._fitted().explain(self._inputs(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fit(self: _Self, X: Data, y: Data, weights: Data, subject: Data) -> _Self:
        # So that a fit that fails cannot leave the old model under new columns.
        self.__dict__.pop("model_", None)
        if y is None:
            raise ValueError("fitting requires y to be passed, but the target y is None")
        columns = self._mixed_columns(X, weights, subject, y)
        x = None if columns else self._rows(X, reset=True)
        if np.asarray(y).ndim == 1 and is_text(y) and None in (cells := texts(y, "y")):
            raise ValueError(f"the target in row {cells.index(None)} is missing")
        options, name = {**self._options(), "model": self._learner}, name_of(y, "y")
        y = np.ma.filled(y.astype(float), np.nan) if np.ma.isMaskedArray(y) else y
        target = self._target(column_or_1d(np.asarray(y), warn=True), name, options)
        options.update(_validation(options.pop("cv"), X, y, subject))
        weights = None if weights is None else floats(weights, "sample_weight", 1)
        subjects = None if subject is None else texts(subject, "subject")
        if x is None:
            native, notices = _fit_table(columns, (name, target), weights, subjects, options)
        else:
            by_row = (weights, None if subjects is None else _coded(subjects))
            native, notices = _native.fit_array(x, target, (self._names(), name), by_row, options)
        self._takes_arrays = x is not None
        self.model_ = Model(native)
        warn(notices)
        return self

    def _mixed_columns(self, X: Data, *roles: Data) -> dict[str, Column]:
        """The columns of a table that is more than an array of numbers, and otherwise none."""
        named = by_name(X)
        if named is None and _is_array_with_text(X):
            cells = np.asarray(X, dtype=object)
            named = dict(zip(numbered(cells.shape[1]), cells.T, strict=True))
        columns = {name: column(values, name) for name, values in (named or {}).items()}
        # A column that is also given as the weights, the subject or the target is no input.
        taken = {name_of(role, "") for role in roles} & set(columns)
        if not taken and not any(isinstance(values, list) for values in columns.values()):
            return {}
        self._set_names(list(columns))
        for name in sorted(taken):
            warn([f"`{name}` has another role, so it is not an input"])
        return {name: values for name, values in columns.items() if name not in taken}

    def _inputs(self, X: Data) -> Data:
        """A table for the model to match by name, or a checked array."""
        if by_name(X) is not None and hasattr(self, "feature_names_in_"):
            return X
        if self._takes_arrays:
            return self._rows(X)
        cells = np.asarray(X, dtype=object)
        if cells.ndim != 2 or cells.shape[1] != self.n_features_in_:
            raise ValueError(
                f"expected {self.n_features_in_} columns, but X has the shape {cells.shape}"
            )
        return dict(zip(self._names(), cells.T, strict=True))

    def _target(self, y: NDArray[Any], name: str, options: dict[str, Any]) -> Floats | Coded:
        raise NotImplementedError


class WeightedLearner(Learner):
    def fit(  # type: ignore[override]
        self: _Weighted, X: Data, y: Data, sample_weight: Data = None, *, subject: Data = None
    ) -> _Weighted:
        """Learns to predict `y` from the rows of `X`, which may have text and gaps.

        Each row counts in proportion to its `sample_weight`. With `cv` it also measures the
        held-out error, from which intervals are made. `subject` tells which rows come from one
        patient or machine, and they are held out together.
        """
        return self._fit(X, y, sample_weight, subject)


class Regressor(RegressorMixin, Learner):
    def predict(self, X: Data) -> Floats:
        """The prediction for each row, or NaN where no input is known."""
        return self._fitted().predict(self._inputs(X))

    def predict_interval(self, X: Data, level: float = 0.9) -> Floats:
        """For each row, bounds that should hold this share of new values. It needs `cv`."""
        return self._fitted().predict_interval(self._inputs(X), level)

    def _target(self, y: NDArray[Any], name: str, options: dict[str, Any]) -> Floats:
        return finite(y, name)


class Classifier(ClassifierMixin, Learner):
    classes_: NDArray[Any]

    def predict(self, X: Data) -> NDArray[Any]:
        """The class of each row, or None where no input is known."""
        answers = self._fitted()._answers(self._inputs(X))
        return labelled(self.classes_[self._positions()], answers["values"])

    def _scores(self, X: Data) -> Floats:
        found = self._fitted().scores(self._inputs(X))
        scores = np.zeros((len(found), len(self.classes_)))
        scores[:, self._positions()] = found
        return scores

    def _positions(self) -> list[int]:
        """Where the model's classes are among `classes_`. One with only skipped rows is not."""
        return [self._class_names.index(name) for name in self.model_._native.classes()]

    def _target(self, y: NDArray[Any], name: str, options: dict[str, Any]) -> Coded:
        if not is_text(y):
            finite(y, name)
        check_classification_targets(y)
        self.classes_, positions = np.unique(y, return_inverse=True)
        kinds = {"b": "boolean", "i": "integer", "u": "integer", "f": "float"}
        kind = options["label_type"] = kinds.get(
            np.array(self.classes_.tolist()).dtype.kind, "text"
        )
        self._class_names = [
            str(int(label) if kind == "float" else label).strip() for label in self.classes_
        ]
        if len(set(self._class_names)) < len(self._class_names):
            raise ValueError(f"two classes of `{name}` differ in spaces alone; spell them alike")
        return self._class_names, positions.astype(np.uint32)


def _is_array_with_text(X: Data) -> bool:
    if isinstance(X, np.ndarray) and X.dtype.kind not in "OUS":
        return False
    return np.asarray(X).ndim == 2 and is_text(X)


def _validation(cv: Any, X: Data, y: Data, subject: Data) -> dict[str, Any]:
    """From a number of folds, one of scikit-learn's splitters, or splits."""
    if cv is None:
        return {"no_validation": True}
    if isinstance(cv, Real | str):
        return {"folds": cv}
    splits = cv if isinstance(cv, Iterable) else cv.split(np.empty((len(y), 0)), y, subject)
    return {"splits": [[np.sort(rows) for rows in split] for split in splits]}


def _coded(cells: list[str | None]) -> Coded:
    positions = {name: place for place, name in enumerate(sorted(set(filter(None, cells))))}
    missing = np.iinfo(np.uint32).max
    codes = [missing if cell is None else positions[cell] for cell in cells]
    return list(positions), np.array(codes, dtype=np.uint32)


def _fit_table(
    columns: dict[str, Column],
    target: tuple[str, Floats | Coded],
    weights: Floats | None,
    subjects: list[str | None] | None,
    options: dict[str, Any],
) -> tuple[_native.Model, list[str]]:
    def add(name: str, values: Column) -> str:
        while name.lower() in map(str.lower, columns):
            name += "_"
        columns[name] = values
        return name

    name, values = target
    if isinstance(values, tuple):
        labels, options["classify"] = np.array(values[0], dtype=object)[values[1]], True
        are_numbers = options["label_type"] in ("integer", "float")
        name = add(name, labels.astype(np.float64) if are_numbers else labels.tolist())
    else:
        name = add(name, values)
    options["weights"] = None if weights is None else add("sample_weight", weights)
    options["subject"] = None if subjects is None else add("subject", subjects)
    return _native.fit_table(list(columns.items()), name, {**options, "keep_numbers": True})
