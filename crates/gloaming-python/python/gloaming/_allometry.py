"""A trait against size."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

import numpy as np

from . import _native
from ._data import Column, Data, Floats, by_name, floats, name_of, texts, warn
from ._data import column as any_column
from ._model import Model


class Allometry(Model):
    """What `allometry` found. With groups or morphs, its first attributes are of all rows together.

    Its methods take sizes; or a data frame or mapping with the size, covariates and groups by name.
    """

    _rows: dict[str, Column] | None = None

    @property
    def verdict(self) -> str:
        """`line`, `bend`, `threshold` or `untested`."""
        return str(self.details["verdict"])

    @property
    def phases(self) -> list[dict[str, Any]]:
        """In order of size, each with its `exponent` and `coefficient`, and their intervals."""
        return list(self.details["phases"])

    @property
    def breaks(self) -> list[dict[str, Any]]:
        """In order of size, each with its `x` and `interval`."""
        return list(self.details["breaks"])

    @property
    def covariates(self) -> list[dict[str, Any]]:
        """Each with its `name`, `exponent` and `exponent_interval`."""
        return list(self.details["covariates"])

    @property
    def outliers(self) -> list[dict[str, Any]]:
        """The gross errors that were set aside. Each one's `line` is its row, counted from 0."""
        return list(self.details["outliers"])

    @property
    def metrics(self) -> dict[str, float]:
        """`aic`, `see`, `ccc`, `r2`, `mpe` and `mpse`."""
        return dict(self.details["metrics"])

    @property
    def groups(self) -> dict[str, dict[str, Any]]:
        """The same for each group."""
        return {group["group"]: group for group in self.details.get("groups", ())}

    @property
    def shared_exponent(self) -> dict[str, Any] | None:
        """The `p` of the test that groups share an exponent, and their `common` one."""
        return self.details.get("shared_exponent")

    @property
    def shared_elevation(self) -> dict[str, Any] | None:
        """The `p` of the test that groups with one exponent also share a coefficient."""
        return self.details.get("shared_elevation")

    @property
    def maturity(self) -> dict[str, Any] | None:
        """The `size` at which half are of the larger morph, its `interval`, and the `morphs`."""
        return self.details.get("maturity")

    @property
    def rows(self) -> dict[str, Column]:
        """Columns with each row's fitted trait, `residual`, `condition` and any memberships."""
        if self._rows is None:
            raise AttributeError("a saved fit does not hold its rows")
        return self._rows

    @property
    def table(self) -> dict[str, Column]:
        """Columns with a row for each group and phase."""
        return dict(_native.allometry_table(self._native))

    def predict(self, X: Data, group: Data = None) -> Floats:  # type: ignore[override]
        """The mean trait at each size, corrected for bias. A fit with groups needs each one's."""
        return self._predicted(X, group, None)[0]

    def predict_interval(self, X: Data, level: float = 0.9, group: Data = None) -> Floats:
        """For each size, the bounds that should hold this share of new individuals."""
        return np.column_stack(self._predicted(X, group, level)[1:3])

    def total(
        self, X: Data, counts: Data = None, *, level: float | None = None, group: Data = None
    ) -> dict[str, Any]:
        """The predicted `total` of an inventory, and its `interval`.

        A row is one individual, or as many as `counts` says: numbers, or the name of a column.
        """
        columns = self._columns(X, group)
        name = None
        if counts is not None:
            name = _unused("counts", dict(columns))
            columns.append((name, floats(_named(counts, by_name(X)), "counts", 1)))
        total, notices = _native.allometry_total(self._native, columns, name, level)
        warn(notices)
        return dict(json.loads(total))

    def _columns(self, x: Data, group: Data) -> list[tuple[str, Column]]:
        inputs = self.inputs
        groups = self._native.sources[len(inputs) :]
        if (table := by_name(x)) is None:
            values = floats(x if np.ndim(x) == 2 else np.reshape(x, (-1, 1)), "x", 2)
            if values.shape[1] != len(inputs):
                raise ValueError(f"give a column for each of {', '.join(inputs)}")
            table = dict(zip(inputs, values.T, strict=True))
        if group is not None:
            if len(groups) != 1:
                raise ValueError(f"this fit has {len(groups) or 'no'} columns of groups")
            rows = len(next(iter(table.values())))
            table[groups[0]] = [group] * rows if np.ndim(group) == 0 else group
        return list(self._table(table))

    def _predicted(self, x: Data, group: Data, level: float | None) -> list[Floats]:
        (answers, _), notices = self._native.answer(self._columns(x, group), level, False)
        warn(notices)
        return [values for _, values in answers]


def _unused(name: str, taken: Mapping[str, Any]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name


def _named(column: Data, table: Mapping[str, Data] | None) -> Data:
    """The column itself, if it is given by name."""
    if not isinstance(column, str):
        return column
    if table is None or column not in table:
        raise ValueError(f"there is no column `{column}`; a name needs data that has it")
    return table[column]


class _Columns:
    """The columns of a study, each under a name of its own."""

    def __init__(self, data: Data) -> None:
        self.data = None if data is None else by_name(data)
        self.columns: dict[str, Column] = {}

    def add(self, column: Data, role: str, numbers: bool) -> str:
        name = column if isinstance(column, str) else _unused(name_of(column, role), self.columns)
        values = _named(column, self.data)
        self.columns[name] = floats(values, name, 1) if numbers else texts(values, name)
        return name

    def add_several(self, given: Data, role: str, numbers: bool) -> list[str]:
        """One column or name, a list of those, or a data frame or mapping."""
        if given is None:
            return []
        if (table := by_name(given)) is not None:
            return [self.add(values, name, numbers) for name, values in table.items()]
        if isinstance(given, np.ndarray) and given.ndim == 2:
            given = list(given.T)
        is_list = isinstance(given, list | tuple) and all(
            np.ndim(item) == 1 or (isinstance(item, str) and item in (self.data or ()))
            for item in given
        )
        return [self.add(column, role, numbers) for column in (given if is_list else [given])]

    def with_the_rest(self) -> list[tuple[str, Column]]:
        """The other columns of `data` may show that rows are related."""
        for name, values in (self.data or {}).items():
            if name not in self.columns:
                # One that holds neither numbers nor text names nothing.
                with suppress(ValueError):
                    self.columns[name] = any_column(values, name)
        return list(self.columns.items())


def allometry(
    x: Data,
    y: Data,
    *,
    data: Data = None,
    group: Data = None,
    covariates: Data = None,
    subject: Data = None,
    morphs: bool | None = None,
    logged: Literal[10, "10", "e", "none"] | None = None,
    logged_columns: list[str] | None = None,
    keep_outliers: bool | None = None,
    method: Literal["auto", "tama", "huxley", "pla", "mpca"] | None = None,
    isometry: float | None = None,
    correction: Literal["smearing", "lognormal", "second_order", "series", "none"] | None = None,
    max_phases: int | None = None,
    radius: float | None = None,
    consequents: Literal["recursive", "likelihood", "heteroscedastic"] | None = None,
    parameters: int | None = None,
    sweep: bool | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
    random_state: int | None = None,
) -> Allometry:
    """Finds the exponent of the trait `y` against the size `x`, and where growth changes phase.

    Parameters
    ----------
    x, y : Positive measurements. A row that lacks one is left out, with a warning.
    data : A data frame or mapping. Any column may then be given by its name, and the others are
        searched for one whose levels share their residuals.
    group : Each row's group, in one column or several. Groups are fitted apart, and compared.
    covariates : Further measurements, each with its own exponent, such as height beside diameter.
    subject : Each row's animal, plant or species, where one has several rows.
    morphs : Finds two overlapping morphs, and the size at which half are of the larger.
    logged, logged_columns : The base of the logarithms that all measurements hold, or those named.
    keep_outliers : Fits every row, and sets none aside.
    method : By default, a power law that changes exponent only where a test finds that it does.
    isometry : The exponent to test against, such as 3 for mass on length.
    correction : How predictions from logarithms are corrected for bias.
    max_phases : The most phases of the default method; 1 fits a single power law.
    radius, consequents, parameters, sweep : For `pla` and `mpca`, as on the command line.
    x_label, y_label : The titles of the figures' axes.
    random_state : The seed of the bootstrap.
    """
    keywords = {key: value for key, value in locals().items() if key not in ("x", "y", "data")}
    columns = _Columns(data)
    size = columns.add(x, "x", numbers=True)
    trait = columns.add(y, "y", numbers=True)
    keywords["covariates"] = columns.add_several(covariates, "covariate", numbers=True)
    keywords["group"] = columns.add_several(group, "group", numbers=False)
    if subject is not None:
        keywords["subject"] = columns.add(subject, "subject", numbers=False)
    native, rows, notices = _native.allometry(columns.with_the_rest(), size, trait, keywords)
    warn(notices)
    fit = Allometry(native)
    fit._rows = dict(rows)
    return fit


def broken_line(x: Data, y: Data) -> float:
    """The size at which the best power law of two phases breaks.

    There is one whether the data have a break or not, so use `allometry` to draw conclusions.
    """
    return _native.broken_line(floats(x, "x", 1), floats(y, "y", 1))[0]
