"""The peers' works, through our own Python package."""

import warnings
from typing import Any

import numpy as np
from harness import Outcome, laid_out, main, shared, shared_table, timed

import gloaming

warnings.simplefilter("ignore", gloaming.Notice)


def from_centers(estimator: Any, m: float, iterations: float, layout: float = 0) -> Outcome:
    x = laid_out(shared("x"), layout)
    model = estimator(m=m, init=shared("start"), max_iter=int(iterations), tol=0, scale=None)
    return timed("gloaming", lambda: model.fit(x).cluster_centers_)


def fcm_package(m: float, iterations: float, layout: float = 0) -> Outcome:
    return from_centers(gloaming.FuzzyCMeans, m, iterations, layout)


e1071 = fcm_numpy = fcm_package


def pfcm_package(iterations: float) -> Outcome:
    return from_centers(gloaming.PossibilisticFuzzyCMeans, 2, iterations)


pfcm_numpy = pfcm_package


def subtractive_numpy(radius: float) -> Outcome:
    x, model = shared("x"), gloaming.SubtractiveClustering(radius)
    return timed("gloaming", lambda: model.fit(x).cluster_centers_[0])


def anfis_fit(terms: float, epochs: float) -> Outcome:
    x, y, model = shared("x"), shared("y").ravel(), gloaming.AnfisRegressor(int(terms), int(epochs))
    return timed("gloaming", lambda: model.fit(x, y) and [])


def forest_and_tsk() -> Outcome:
    x, y, model = shared("x"), shared("y").ravel(), gloaming.TskRegressor()
    return timed("gloaming", lambda: model.fit(x, y) and [])


def scorecard_fit() -> Outcome:
    x, y, model = shared("x"), shared("y").ravel(), gloaming.ScorecardRegressor()
    return timed("gloaming", lambda: model.fit(x, y) and [])


def scorecard_predict(checked: float) -> Outcome:
    x = shared("x")
    model = gloaming.ScorecardRegressor().fit(x, shared("y").ravel())
    return timed("gloaming", lambda: model.predict(x)[: int(checked)])


def table_fit() -> Outcome:
    x, y, are_classes = shared_table()
    model = gloaming.ScorecardClassifier() if are_classes else gloaming.ScorecardRegressor()
    return timed("gloaming", lambda: model.fit(x, y) and [])


def tsk_predict(checked: float) -> Outcome:
    x, system = shared("x"), gloaming.load("system.fis")
    return timed("gloaming", lambda: system.predict(x)[: int(checked)])


def mamdani_batch(_: float, checked: float) -> Outcome:
    return tsk_predict(checked)


def mamdani_rows(_: float, count: float) -> Outcome:
    rows, system = shared("x")[: int(count)].tolist(), gloaming.load("system.fis")
    return timed("gloaming", lambda: [system.evaluate(row) for row in rows])


def type_reduction() -> Outcome:
    x = shared("x")
    values, lower, upper = (x[part::3].copy() for part in range(3))
    return timed("gloaming", lambda: gloaming.reduce_type(values, lower, upper))


def one_break() -> Outcome:
    x, y = shared("x").ravel(), shared("y").ravel()
    return timed("gloaming", lambda: np.log(gloaming.broken_line(x, y)))


def segmented() -> Outcome:
    x, y = shared("x").ravel(), shared("y").ravel()
    return timed("gloaming", lambda: np.log([at["x"] for at in gloaming.allometry(x, y).breaks]))


def truth_table() -> Outcome:
    x, y = shared("x"), shared("y").ravel()
    name, seconds, rows = timed(
        "gloaming",
        lambda: gloaming.causal(x, y, memberships=True, last_step="truth_table").truth_table,
    )
    return name, seconds, [[row["cases"], row["consistency"]] for row in rows]


if __name__ == "__main__":
    main(globals())
