"""A model of any kind, fitted here or loaded from a file."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._data import Column, Data, Floats, by_name, column, floats, warn
from ._results import Path, Result


class Model(Result):
    """A fitted or written model.

    Its methods take an array with a column for each of `inputs`; or a data frame, a mapping or a
    list of records, whose columns are matched by name. A row that has no answer gets NaN.
    """

    def __init__(self, native: _native.Model) -> None:
        super().__init__(native)
        self._native = native

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs, in the order of an array's columns."""
        return self._native.inputs

    @property
    def rules(self) -> list[str]:
        """The rules in words."""
        return [rule["text"] for rule in self.details.get("rules", ()) if "text" in rule]

    @property
    def classes(self) -> NDArray[Any]:
        """A classifier's classes. Those from a file are whole numbers if they all spell one."""
        names, kind = self._native.classes(), self._native.label_type()
        if kind is None and all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
            kind = "integer"
        read: dict[str | None, Callable[[str], Any]] = {
            "integer": int,
            "float": float,
            "boolean": "True".__eq__,
        }
        if kind in read:
            return np.array([read[kind](name) for name in names])
        return np.array(names, dtype=object)

    def save(self, path: Path) -> None:
        """Writes the format that the name asks for: `.fis`, `.fll`, `.c`, `.sql`, or else JSON."""
        _native.save(self._native, path)

    def predict(
        self, X: Data, *, matlab: bool = False, threshold: float | None = None
    ) -> NDArray[Any]:
        """Each row's number, class or cluster; with several outputs, a column for each.

        Classes have the type that they were fitted with, and a row without one gets None. Of two,
        a scorecard answers the second from the probability `threshold` on. Clusters count from 0,
        and a row without one gets -1. With `matlab`, rules answer as MATLAB does: from 101 points
        of the output's range, or its middle if no rule fires.
        """
        if self._is_learned and not matlab:
            values = self._answers(X, threshold=threshold)["values"]
            return labelled(self.classes, values) if self.classes.size else values
        if threshold is not None:
            raise ValueError("threshold does not apply to a model without probabilities")
        if self._native.kind == "clusters":
            return self._each_row(X, self._native.labels, -1)
        values = self._each_row(X, lambda x: self._outputs(x, matlab))
        return values[:, 0] if values.shape[1] == 1 else values

    def predict_proba(self, X: Data) -> Floats:
        """A scorecard's probability of each of its `classes`."""
        return self._answer(X, "probabilities", "only a scorecard of classes gives probabilities")

    def predict_interval(self, X: Data, level: float = 0.9) -> Floats:
        """For each row, a lower and an upper bound that should hold this share of new values."""
        return self._answers(X, interval=level)["bounds"]

    def predict_feet(self, X: Data) -> Floats:
        """The left and right foot of each of a granular model's triangular answers."""
        return self._answer(X, "feet", "only a granular model's answers have feet")

    def scores(self, X: Data) -> Floats:
        """A classifier's score for each class. Scores sum to 1, but need not be probabilities."""
        answers = self._answers(X)
        if (scores := answers.get("scores", answers.get("probabilities"))) is None:
            raise ValueError("only a classifier gives scores")
        return scores

    def memberships(self, X: Data) -> Floats:
        """The degree to which each row belongs to each cluster."""
        return self._each_row(X, self._native.memberships)

    def membership_bounds(self, X: Data) -> tuple[Floats, Floats]:
        """The lower and the upper memberships of a type-2 method."""
        both = self._each_row(X, lambda x: np.stack(self._native.membership_bounds(x), axis=1))
        return both[:, 0], both[:, 1]

    def typicalities(self, X: Data) -> Floats:
        """How typical each row is of each cluster. An outlier is typical of none."""
        return self._each_row(X, self._native.typicalities)

    def judged_on(self, X: Data) -> "Model":
        """The same clusters, whose report draws these rows and gives their validity indices."""
        return Model(self._native.judged_on(self._arranged(X)[0]))

    def explain(self, X: Data) -> NDArray[np.str_]:
        """What made each answer: a scorecard's points, or the rules with their shares."""
        if self._is_learned:
            return np.array(self._answers(X, explain=True)["explanations"])
        (_, columns), notices = self._native.answer(self._table(X), None, True)
        warn(notices)
        reasons = np.array([cells for name, cells in columns if name.startswith("rules_")]).T
        return reasons[:, 0] if reasons.shape[1] == 1 else reasons

    def evaluate(self, inputs: Data) -> list[float | None]:
        """Each output for one row, in order or by name, or None where no rule fires."""
        if hasattr(inputs, "keys") and (row := by_name({k: [v] for k, v in inputs.items()})):
            x, is_complete = self._arranged(row)
            inputs = x[0] if is_complete is None else [np.nan] * x.shape[1]
        try:
            return self._native.evaluate(list(inputs))
        except TypeError:
            raise ValueError(f"a row must hold a number for each input, but is {inputs}") from None

    @property
    def _is_learned(self) -> bool:
        return self._native.kind in ("regression", "classifier")

    def _answers(self, X: Data, **settings: Any) -> dict[str, NDArray[Any]]:
        rows = floats(X, "X", 2) if by_name(X) is None else self._table(X)
        answers, notices = _native.answers(self._native, rows, **settings)
        warn(notices)
        return answers

    def _answer(self, X: Data, key: str, otherwise: str) -> Floats:
        if (found := self._answers(X).get(key)) is None:
            raise ValueError(otherwise)
        return found

    def _outputs(self, x: Floats, matlab: bool = False) -> Floats:
        values, notices = self._native.predict(x, matlab)
        warn(notices)
        return values

    def _table(self, X: Data) -> list[tuple[str, Column]]:
        """The columns that may be the model's, for the native module to match by name."""
        if (columns := by_name(X)) is None:
            x, names = floats(X, "X", 2), self.inputs
            if x.shape[1] != len(names):
                raise ValueError(f"expected {len(names)} columns, but found {x.shape[1]}")
            return list(zip(names, x.T, strict=True))
        sources = self._native.sources
        if all(name in columns for name in sources):
            columns = {name: columns[name] for name in sources}
        return [(name, column(values, name)) for name, values in columns.items()]

    def _arranged(self, X: Data) -> tuple[Floats, NDArray[np.bool_] | None]:
        """The complete rows as an array and, unless they are all, which they are."""
        if by_name(X) is None:
            return floats(X, "X", 2), None
        table = self._table(X)
        (x, positions), notices = self._native.arrange(table)
        rows = len(table[0][1])
        if len(positions) == rows:
            return x, None
        warn([*notices, f"no answer for {rows - len(positions)} of the rows, which lack an input"])
        return x, np.bincount(positions, minlength=rows) > 0

    def _each_row(
        self, X: Data, answer: Callable[[Floats], NDArray[Any]], nothing: Any = np.nan
    ) -> NDArray[Any]:
        x, is_complete = self._arranged(X)
        answers = answer(x)
        if is_complete is None:
            return answers
        placed = np.full((len(is_complete), *answers.shape[1:]), nothing, dtype=answers.dtype)
        placed[is_complete] = answers
        return placed

    def __getstate__(self) -> dict[str, Any]:
        return {"saved": self._native.to_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Model.__init__(self, _native.load(state["saved"].encode())[0])


def labelled(classes: NDArray[Any], positions: Floats) -> NDArray[Any]:
    """The class at each position, or None where that is NaN."""
    is_blank = np.isnan(positions)
    labels = classes[np.where(is_blank, 0, positions).astype(np.intp)]
    return np.where(is_blank, np.array(None), labels.astype(object)) if is_blank.any() else labels
