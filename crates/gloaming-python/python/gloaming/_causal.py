"""Causal combinations."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np

from . import _native
from ._data import (
    Column,
    Data,
    Floats,
    by_name,
    finite,
    floats,
    is_text,
    name_of,
    numbered,
    texts,
    warn,
)
from ._results import Result


class Causal(Result):
    """What `causal` found."""

    _report: _native.Causal

    @cached_property
    def memberships(self) -> dict[str, Floats]:
        """Each row's calibrated membership in each condition, and lastly in the outcome."""
        return dict(self._report.memberships())

    @property
    def necessity(self) -> list[dict[str, Any]]:
        """Each `condition`, `present` or not, with `consistency`, `coverage` and `relevance`."""
        return list(self.details["necessity"] or [])

    @property
    def truth_table(self) -> list[dict[str, Any]]:
        """Each surviving `combination`, with its `cases`, `consistency`, `pri` and `coverage`."""
        return list(self.details["truth_table"])

    @property
    def solutions(self) -> dict[str, Any]:
        """The `complex`, `parsimonious` and `intermediate` summaries, with `text` and `paths`."""
        return dict(self.details["solutions"])

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"memberships": self.memberships}


def causal(
    X: Data,
    outcome: Data,
    *,
    terms: int | None = None,
    memberships: bool = False,
    anchors: Mapping[str, Sequence[float]] | None = None,
    plain_fcm: bool = False,
    frequency: float | None = None,
    consistency: float | None = None,
    pri: float | None = None,
    expect: Mapping[str, Literal["present", "absent"]] | None = None,
    negate: bool = False,
    last_step: Literal["combinations", "truth_table", "solutions"] | None = None,
) -> Causal:
    """Finds the combinations of conditions that are enough for an outcome.

    Parameters
    ----------
    X : A column for each condition. One of text enters by its levels.
    outcome : A value for each row, or the name of a column of `X`.
    terms : The terms of each condition, found by fuzzy c-means.
    memberships : The columns without anchors are memberships already.
    anchors : By column, the values at which membership is 0.05, 0.5 and 0.95.
    plain_fcm : Use terms that fade towards the extremes.
    frequency : The cases that a combination needs, or the share of cases to keep.
    consistency, pri : What a combination needs in order to be sufficient.
    expect : By condition, the side that should bring what is explained. It gives the
        intermediate solution.
    negate : Explain the absence of the outcome.
    last_step : Where to stop. Each step costs more than the one before.
    """
    options = dict(locals())
    del options["X"], options["outcome"]
    options["anchors"] = list((anchors or {}).items())
    options["expect"] = list((expect or {}).items())
    if (conditions := by_name(X)) is None:
        x = floats(X, "X", 2)
        conditions = dict(zip(numbered(x.shape[1]), x.T, strict=True))
    if not isinstance(outcome, str):
        name = name_of(outcome, "y")
        while name in conditions:
            if np.array_equal(conditions[name], outcome):
                raise ValueError(
                    f"the outcome is also the condition `{name}`; give its name instead"
                )
            name += "_outcome"
        conditions[name] = outcome
    elif outcome in conditions:
        conditions[outcome] = conditions.pop(outcome)
    else:
        raise ValueError(f"there is no column `{outcome}`; the columns are {', '.join(conditions)}")

    columns: list[tuple[str, Column]] = [
        (name, texts(values, name) if is_text(values) else finite(values, name))
        for name, values in conditions.items()
    ]
    native, notices = _native.causal(columns, options)
    warn(notices)
    return Causal(native)
