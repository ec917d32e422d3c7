"""Peers for learning and applying rules."""

from typing import Any

import numpy as np
from harness import Outcome, main, shared, shared_table, timed


def anfis_fit(terms: float, epochs: float) -> Outcome:
    from anfis_toolbox import ANFISRegressor

    x, y = shared("x"), shared("y").ravel()
    settings = {"n_mfs": int(terms), "epochs": int(epochs), "optimizer": "hybrid"}
    name, seconds, model = timed("anfis-toolbox", lambda: ANFISRegressor(**settings).fit(x, y))
    return name, seconds, np.sqrt(np.mean((model.predict(x).ravel() - y) ** 2))


def tsk_predict(checked: float) -> Outcome:
    import ferrifuzz as ff

    x, rules = shared("x"), shared("rules")
    names = [f"x{j}" for j in range(x.shape[1])]
    system = ff.FuzzySystem(
        and_method="product", defuzz_method="weighted_average", clamp_inputs=False
    )
    positions = []
    for j, name in enumerate(names):
        terms, position = np.unique(rules[:, 1 + 3 * j : 3 + 3 * j], axis=0, return_inverse=True)
        variable = ff.Variable(name, 0, 1)
        for k, (center, width) in enumerate(terms):
            variable[f"t{k}"] = ff.mf.gaussian(center, width)
        system.add_input(variable)
        positions.append(position.ravel())
    output = ff.Variable("y", -1e6, 1e6)
    for r in range(len(rules)):
        output[f"f{r}"] = ff.mf.singleton(0)
    system.add_output(output)
    for r, rule in enumerate(rules):
        system.add_consequent("y", f"f{r}", dict(zip(names, rule[3::3], strict=True)), bias=rule[0])
        conditions = (f"{name} IS t{p[r]}" for name, p in zip(names, positions, strict=True))
        system += f"IF {' AND '.join(conditions)} THEN y IS f{r}"
    columns = {name: x[:, j].copy() for j, name in enumerate(names)}
    return timed("ferrifuzz", lambda: system.compute_batch(columns)["y"][: int(checked)])


def forest() -> Any:
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(n_estimators=100, n_jobs=-1, random_state=0)


def forest_fit() -> Outcome:
    x, y, model = shared("x"), shared("y").ravel(), forest()
    name, seconds, _ = timed("scikit-learn", lambda: model.fit(x, y), ", 100-tree forest")
    return name, seconds, []


forest_and_tsk = forest_fit


def boosting(are_classes: bool = False) -> Any:
    import lightgbm

    return (lightgbm.LGBMClassifier if are_classes else lightgbm.LGBMRegressor)(verbose=-1)


def peer_errors() -> Outcome:
    """Each column of roles is a split, with 1 for a training row and -1 for a test row."""
    x, y, errors = shared("x"), shared("y").ravel(), []
    for model in (forest(), boosting()):
        for role in shared("roles").T:
            predicted = model.fit(x[role > 0], y[role > 0]).predict(x[role < 0])
            errors.append(np.sqrt(np.mean((predicted - y[role < 0]) ** 2)))
    return "scikit-learn", 0.0, errors


def scorecard_fit() -> Outcome:
    x, y, model = shared("x"), shared("y").ravel(), boosting()
    return timed("lightgbm", lambda: model.fit(x, y) and [])


def scorecard_predict(checked: float) -> Outcome:
    x = shared("x")
    model = boosting().fit(x, shared("y").ravel())
    return timed("lightgbm", lambda: model.predict(x)[: int(checked)])


def table_fit() -> Outcome:
    x, y, are_classes = shared_table()
    model = boosting(are_classes)
    return timed("lightgbm", lambda: model.fit(x, y) and [])


def table_fit_ebm() -> Outcome:
    from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor

    x, y, are_classes = shared_table()
    model = (ExplainableBoostingClassifier if are_classes else ExplainableBoostingRegressor)(
        n_jobs=-1
    )
    return timed("interpret-core", lambda: model.fit(x, y) and [])


if __name__ == "__main__":
    main(globals())
