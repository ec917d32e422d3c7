"""Learning one column of a table from the others, as the command line does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _native
from ._data import Data, by_name, column, warn
from ._model import Model


def fit(
    table: Data,
    target: str,
    *,
    lags: Sequence[int] | Mapping[str, int | Sequence[int]] | None = None,
    **settings: Any,
) -> Model:
    """Learns `target` from the other columns, and measures the held-out error.

    Parameters
    ----------
    table : A data frame, a mapping from names to columns, or a list of records.
    lags : Makes the rows a series, oldest first: the lags of all columns, or of each by name.
    settings : The options of `gloaming fit`: `model`, `inputs`, `ignore`, `levels`, `weights`,
        `subject`, `classify`, `cv` and `random_state`, and those of the learner's estimator.
    """
    if (columns := by_name(table)) is None:
        raise ValueError("the table's columns must have names")
    if isinstance(lags, Mapping):
        settings["column_lags"] = {name: np.ravel(steps) for name, steps in lags.items()}
    elif lags is not None:
        settings["lags"] = np.ravel(lags)
    cells = [(name, column(values, name)) for name, values in columns.items()]
    native, notices = _native.fit_table(cells, target, settings)
    warn(notices)
    return Model(native)
