"""Each setting of a learner does something, and is refused alike wherever it is given."""

import dataclasses
import json
import subprocess

import numpy as np
import pytest

import gloaming

pytestmark = pytest.mark.filterwarnings("ignore::gloaming.Notice")

GRANULAR = {
    "n_contexts": 3,
    "n_clusters": 2,
    "even": True,
    "peaks": [-3, 0, 30],
    "choose_size": True,
    "recipe": "published",
}
VSR = {"terms_per_input": 4, "frequency": 0.5, "max_rules": 2, "published": True}
OTHER_VALUES = {
    gloaming.ScorecardRegressor: {"max_rules": 1, "max_conditions": 1, "no_floor": True},
    gloaming.ScorecardClassifier: {"max_rules": 1, "max_conditions": 1, "threshold": 0.1},
    gloaming.TskRegressor: {"max_rules": 1},
    gloaming.AnfisRegressor: {
        "terms_per_input": 2,
        "epochs": 2,
        "radius": 0.9,
        "n_rules": 2,
        "zero_order": True,
    },
    gloaming.MamdaniRegressor: {"terms_per_input": 2, "max_rules": 2},
    gloaming.IgmRegressor: GRANULAR,
    gloaming.LinguisticRegressor: GRANULAR,
    gloaming.VsrRegressor: VSR,
    gloaming.VsrClassifier: VSR,
    gloaming.LinearRegressor: {},
}


def test_no_learner_is_left_out():
    assert set(OTHER_VALUES) == {own for own in vars(gloaming).values() if hasattr(own, "_learner")}


@pytest.mark.parametrize("estimator", OTHER_VALUES)
def test_each_setting_changes_the_answers(estimator):
    random = np.random.default_rng(0)
    X = random.uniform(size=(600, 3))
    y = np.maximum(0, 30 * X[:, 0] * X[:, 1] ** 2 + 4 * X[:, 2] - 3 + random.normal(0, 1, 600))
    if hasattr(estimator, "_scores"):
        y = ((X[:, 0] > 0.5) & (X[:, 1] > 0.4)) | (X[:, 2] + random.normal(0, 0.1, 600) > 0.85)
    others, usual = OTHER_VALUES[estimator], estimator().fit(X, y).predict(X)
    assert {field.name for field in dataclasses.fields(estimator)} == {
        *others,
        "cv",
        "random_state",
    }
    for name, value in others.items():
        assert (estimator(**{name: value}).fit(X, y).predict(X) != usual).any(), name

    first, second = (estimator(cv=2, random_state=seed).fit(X, y) for seed in (1, 2))
    assert first.model_.details["cv"] != second.model_.details["cv"]


def test_the_refinement_moves_the_published_contexts(table):
    cars = table("auto_mpg.csv")
    X, y = cars[["weight", "year"]], cars["mpg"]
    published, refined = (
        gloaming.IgmRegressor(recipe=r).fit(X, y) for r in ("published", "refined")
    )
    assert (published.predict(X) != refined.predict(X)).any()


def test_what_the_library_refuses_both_front_ends_refuse(table, program_path):
    """The crate's own test reads the same list."""
    cars = table("auto_mpg.csv")[["mpg", "weight", "year"]]
    cars.to_csv("cars.csv", index=False)
    for case in table("refused_settings.tsv").itertuples():
        for model in case.models.split():
            with pytest.raises(ValueError, match=case.reason):
                gloaming.fit(cars, "mpg", model=model, **json.loads(case.settings))
            line = f"fit cars.csv --target mpg --model {model} {case.options}"
            run = subprocess.run([program_path, *line.split()], capture_output=True, check=False)
            assert run.returncode == 2 and case.reason in run.stderr.decode(), line
