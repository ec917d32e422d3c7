"""Python and the command line give the same numbers, and open each other's models."""

import pickle

import numpy as np
import pandas as pd
import pytest

import gloaming

pytestmark = pytest.mark.filterwarnings("ignore::gloaming.Notice")
CLASSES = [own for own in vars(gloaming).values() if isinstance(own, type)]


def answers():
    return pd.read_csv("out.csv")


@pytest.mark.parametrize(
    "estimator", [own for own in CLASSES if own.__name__.endswith("Regressor")]
)
def test_learners(estimator, table, program):
    cars = table("auto_mpg.csv")
    X = cars[["weight", "year"]]
    model = estimator(cv=3, random_state=7).fit(X, cars["mpg"])
    options = f"--inputs weight,year --model {estimator._learner} --cv 3 --seed 7"
    assert model.model_.details == program(f"fit @auto_mpg.csv --target mpg {options} --json")

    model.save("m.json")
    program("predict m.json @auto_mpg.csv --interval 0.8 --output out.csv")
    assert (answers()["predicted_mpg"] == model.predict(X)).all()
    assert (answers()[["lower_mpg", "upper_mpg"]] == model.predict_interval(X, 0.8)).all(axis=None)


@pytest.mark.parametrize("estimator", [own for own in CLASSES if hasattr(own, "_method")])
def test_clusterers(estimator, table, program):
    shells = table("abalone.csv")[:300]
    shells.to_csv("d.csv", index=False)
    X, model, options, context = shells[["height", "rings"]], estimator(), "", {}
    if hasattr(model, "n_clusters"):
        model, options = estimator(3, random_state=7), "--clusters 3 --seed 7"
    if estimator is gloaming.ContextFuzzyCMeans:
        options, context = options + " --context length", {"context": shells["length"]}
    model.fit(X, **context)

    files = "--save m.json --output out.csv --json"
    found = program(
        f"cluster d.csv --inputs height,rings --method {model._method} {options} {files}"
    )
    assert found["centers"] == model.cluster_centers_.tolist()
    assert (answers()["cluster"] == model.labels_ + 1).all()
    assert (gloaming.load("m.json").memberships(shells) == model.memberships(X)).all()


def test_the_classifier(table, program):
    iris = table("iris.csv")
    model = gloaming.ScorecardClassifier(cv=5).fit(iris.iloc[:, :4], iris["species"])
    assert model.model_.details == program("fit @iris.csv --target species --save m.json --json")
    assert (gloaming.load("m.json").predict(iris) == model.predict(iris.iloc[:, :4])).all()


def test_every_saved_model_gives_its_recorded_answer(root, table):
    lists = (root / "fixtures/models").glob("answers*.tsv")
    for line in "".join(path.read_text() for path in lists).splitlines():
        name, data, expected = line.split("\t")
        model = pickle.loads(pickle.dumps(gloaming.load(root / "fixtures/models" / name)))
        found, first = model.predict(table(data))[-1], expected.split(",")[0]
        if isinstance(found, str):
            assert found == first
        else:
            assert found + isinstance(found, np.integer) == pytest.approx(float(first), rel=1e-9)


def test_rows_without_an_answer_get_nan(root):
    shells = pd.DataFrame({"Sex": ["F", "?!", None], "length": 0.5, "shell_weight": 0.2})
    with pytest.warns(gloaming.Notice, match="no answer for 2 rows"):
        rings = gloaming.load(root / "fixtures/models/v1_tsk.json").predict(shells)
    assert np.isnan(rings).tolist() == [False, True, True]


def test_allometry(table, program):
    crabs = table("leptograpsus_crabs.csv")
    growth = gloaming.allometry(crabs["CL"], crabs["RW"], group=crabs["sex"], random_state=7)
    options = "--x CL --y RW --group sex --seed 7 --json"
    assert growth.details == program(f"allometry @leptograpsus_crabs.csv {options}")

    growth.save("m.json")
    program("predict m.json @leptograpsus_crabs.csv --output out.csv")
    assert (answers()["predicted_RW"] == growth.predict(crabs["CL"], crabs["sex"])).all()
    with pytest.raises(ValueError, match="row 2, column `x`"):
        gloaming.allometry([1, 2, 0, 4], [1, 2, 3, 4])


def test_causal_combinations(table, program):
    cars = table("auto_mpg.csv")[["mpg", "weight", "year"]]
    found = gloaming.causal(cars, "mpg", anchors={"year": (71, 76.5, 81)}, frequency=0.9)
    options = "--inputs weight,year --anchors year=71,76.5,81 --frequency 0.9 --json"
    expected = program(f"causal @auto_mpg.csv --outcome mpg {options}")
    assert pickle.loads(pickle.dumps(found)).details == expected


@pytest.mark.parametrize("matlab", [False, True])
def test_a_fis_file(matlab, root, table, program):
    program(f"predict @fan.fis @rooms.tsv --output out.csv {'--matlab' * matlab}")
    speeds = gloaming.load(root / "fixtures/fan.fis").predict(table("rooms.tsv"), matlab=matlab)
    np.testing.assert_array_equal(speeds, answers()["predicted_speed"])


def test_truth_values_mean_the_same_on_both_sides(program):
    rows = pd.DataFrame({"a": np.arange(12.0) % 5, "flag": np.arange(12) % 3 == 0})
    y = rows["a"] + 10 * rows["flag"]
    rows.assign(y=y).to_csv("d.csv", index=False)
    program("fit d.csv --target y --inputs a,flag --model linear --save theirs.json")
    np.testing.assert_allclose(gloaming.load("theirs.json").predict(rows), y, atol=1e-9)

    gloaming.LinearRegressor().fit(rows, y).save("ours.json")
    program("predict ours.json d.csv --output out.csv")
    np.testing.assert_allclose(answers()["predicted_y"], y, atol=1e-9)


def test_names_are_never_passed_over(root, table):
    fan, crabs = gloaming.load(root / "fixtures/fan.fis"), table("leptograpsus_crabs.csv")
    assert fan.evaluate(pd.Series({"humidity": 30, "room": 14})) == fan.evaluate([14, 30])
    assert fan.predict(pd.DataFrame({"humidity": [30], 7: [0], "room": [14]})) < 16

    growth = gloaming.allometry(crabs["CL"], crabs["RW"], group=(crabs["sex"] == "M") * 1.0)
    assert (growth.predict(crabs, group=0) > growth.predict(crabs, group=1)).all()
    found = gloaming.causal({"x": [9, 8, 1, 2], "y": [8, 2, 9, 1]}, [70, 10, 12, 9])
    assert found.solutions["complex"]["text"] == "x is high and y is high"
