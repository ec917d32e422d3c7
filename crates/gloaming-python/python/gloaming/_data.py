"""From what users pass to what the native module takes."""

import sys
import traceback
import warnings
from collections.abc import Mapping
from datetime import date, time
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Column: TypeAlias = Floats | list[str | None]
#: An array, a list, a data frame, or a mapping from names to columns.
Data: TypeAlias = Any


class Notice(UserWarning):
    """Something about a result that its user should know."""


def warn(notices: list[str]) -> None:
    """The warnings point at the first caller outside this package."""
    for notice in notices:
        frames = enumerate(traceback.walk_stack(sys._getframe()), start=1)
        outside = (
            n for n, (frame, _) in frames if frame.f_globals.get("__package__") != __package__
        )
        warnings.warn(notice, Notice, stacklevel=next(outside, 1))


def floats(values: Data, what: str, dimensions: int) -> Floats:
    """Aligned float64 passes through uncopied, in any layout. What is masked becomes NaN."""
    if np.asarray(values).dtype.kind == "c":
        raise ValueError(f"{what} must hold real numbers, and not complex ones")
    try:
        if isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        elif hasattr(values, "isna") and values.isna().to_numpy().any():
            values = values.to_numpy(np.float64, na_value=np.nan)
        array = np.asarray(values)
        if array.dtype.kind in "mM":
            raise TypeError("they are dates or durations")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must hold numbers: {error}") from None
    if array.ndim != dimensions:
        shape = "rows and columns" if dimensions == 2 else "one dimension"
        raise ValueError(f"{what} must have {shape}, but has the shape {array.shape}")
    is_whole = array.flags.aligned and not any(stride % 8 for stride in array.strides)
    return array if is_whole else array.copy()


def finite(values: Data, what: str) -> Floats:
    """One column, in which nothing may be missing."""
    array = floats(values, what, 1)
    if not (is_finite := np.isfinite(array)).all():
        row = is_finite.argmin()
        raise ValueError(f"row {row}, column `{what}` is {array[row]}; values must be finite")
    return array


def texts(values: Data, what: str) -> list[str | None]:
    """Each value as it prints, or None where it is missing."""
    cells = np.asarray(values.to_pylist() if hasattr(values, "to_pylist") else values, dtype=object)
    if cells.ndim != 1:
        raise ValueError(
            f"{what} must have one value for each row, but has the shape {cells.shape}"
        )
    return [None if _is_missing(cell) else str(cell).strip() or None for cell in cells]


def _is_missing(cell: Any) -> bool:
    # pandas' NA is neither equal nor unequal to itself.
    return cell is None or type(cell).__name__ == "NAType" or bool(cell != cell)


def is_text(values: Data) -> bool:
    array = np.asarray(values)
    return array.dtype.kind in "US" or (
        array.dtype.kind == "O" and any(isinstance(cell, str) for cell in array.flat)
    )


def column(values: Data, name: str) -> Column:
    """Text, categories and dates as text, and anything else as numbers."""
    kind = str(getattr(values, "dtype", getattr(values, "type", ""))).lower()
    if kind.startswith(("categor", "dictionary", "enum", "date", "time", "period")):
        return texts(values, name)
    array = np.asarray(values)
    if array.dtype.kind == "O" and array.ndim == 1:
        if any(isinstance(cell, str | date | time) for cell in array):
            return texts(values, name)
        values = [np.nan if _is_missing(cell) else cell for cell in array]
    if array.dtype.kind in "USmM":
        return texts(values, name)
    return floats(values, f"column `{name}`", 1)


def by_name(table: Data) -> dict[str, Data] | None:
    """The columns of a data frame, a mapping or a list of records, if they have names."""
    if isinstance(table, list | tuple) and table and isinstance(table[0], Mapping):
        names = dict.fromkeys(key for record in table for key in record)
        return {str(key): _objects([record.get(key) for record in table]) for key in names}
    if hasattr(table, "nnz"):
        # One kind of sparse matrix is a mapping.
        return None
    if isinstance(table, Mapping):
        keys = list(table)
    elif isinstance(table, np.ndarray):
        keys = list(table.dtype.names or ())
    elif hasattr(type(table), "column_names"):
        keys = list(table.column_names)
    else:
        keys = list(getattr(table, "columns", ()))
    if all(isinstance(key, int | np.integer) for key in keys):
        return None
    if len(set(keys)) < len(keys):
        repeated = next(key for key in keys if keys.count(key) > 1)
        raise ValueError(f"two columns are called `{repeated}`; rename one of them")
    return {str(key): table[key] for key in keys}


def _objects(cells: list[Any]) -> NDArray[np.object_]:
    """NumPy itself would spell a NaN among texts as `nan`."""
    return np.fromiter(cells, dtype=object, count=len(cells))


def name_of(column: Data, otherwise: str) -> str:
    name = getattr(column, "name", None)
    return name if isinstance(name, str) and name else otherwise


def numbered(count: int) -> list[str]:
    return [f"x{number}" for number in range(1, count + 1)]
