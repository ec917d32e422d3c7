"""Runs one piece of work in another tool, and prints its name, best time and output as JSON."""

import json
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy_baselines import Array

Outcome = tuple[str, float, Any]


def shared(name: str) -> Array:
    """An array left by xtask: its number of columns, then its values."""
    values = np.fromfile(name, dtype="<f8")
    return values[1:].reshape(-1, int(values[0])).copy()


def shared_table() -> tuple[Any, Any, bool]:
    """A table's inputs, with text as categories; its last column; and if that holds classes."""
    import pandas as pd

    x = pd.read_csv("table.csv", keep_default_na=False, na_values=["", "NA"])
    y = x.pop(x.columns[-1])
    texts = {name: "category" for name in x if x[name].dtype.kind not in "biuf"}
    return x.astype(texts), y, y.dtype.kind not in "iuf"


def laid_out(x: Array, layout: float) -> Array:
    """Row after row, column after column, or as every other column of a wider array."""
    if layout == 2:
        return x.repeat(2, axis=1)[:, ::2]
    return np.asfortranarray(x) if layout else x


def timed(package: str, work: Callable[[], Any], label: str = "") -> Outcome:
    began, best = time.perf_counter(), float("inf")
    while True:
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
        if time.perf_counter() - began > 1:
            return f"{package} {version(package)}{label}", best, result


def main(works: dict[str, Any]) -> None:
    """If `ours` has a work of the same name, it is timed first, in this same process."""
    import ours

    def run(work: Callable[..., Outcome]) -> dict[str, Any]:
        name, seconds, output = work(*map(float, sys.argv[2:]))
        return {"name": name, "seconds": seconds, "output": np.ravel(output).tolist()}

    twin = getattr(ours, sys.argv[1], None)
    python = run(twin) if twin and works["__file__"] != ours.__file__ else None
    print(json.dumps({**run(works[sys.argv[1]]), "python": python}))
