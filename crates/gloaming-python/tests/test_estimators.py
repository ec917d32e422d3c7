import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import gloaming

CLASSES = [own for own in vars(gloaming).values() if isinstance(own, type)]
ESTIMATORS = [own for own in CLASSES if issubclass(own, BaseEstimator)]

# Each check that cannot apply, with its reason.
LINES = {
    "check_clustering": "it expects round blobs, and a regression finds lines",
    "check_sample_weights_not_overwritten": "its last column, the target, is constant",
}
WIDE = {"check_dtype_object": "a grid over its 10 columns is past the limit"}
STARTS = {
    "check_sample_weight_equivalence_on_dense_data": "starts are drawn from the rows, as in KMeans"
}
INAPPLICABLE = {
    gloaming.FuzzyCRegression: LINES,
    gloaming.IntervalFuzzyCRegression: LINES,
    gloaming.MountainClustering: WIDE,
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_scikit_learns_checks(estimator):
    expected = INAPPLICABLE.get(estimator, {})
    if hasattr(estimator, "_method") and hasattr(estimator, "n_clusters"):
        expected = expected | STARTS
    results = check_estimator(estimator(), expected_failed_checks=expected, on_fail=None)
    failed = {own["check_name"]: own["exception"] for own in results if own["status"] == "failed"}
    assert not failed
    assert {own["check_name"] for own in results if own["status"] == "xfail"} == set(expected)


def test_iris_has_its_published_centres(table):
    X = table("iris.csv").iloc[:, :4]
    centers = gloaming.FuzzyCMeans(3, m=2, tol=1e-12, scale=None).fit(X).cluster_centers_
    np.testing.assert_allclose(centers[0], [5.003966, 3.414089, 1.482816, 0.253546], atol=1e-6)


def test_given_centres_take_exactly_the_textbook_steps():
    X = np.random.default_rng(0).normal(size=(200, 3))
    centers = start = X[:4] + 0.1
    for _ in range(5):
        strengths = ((X[:, None] - centers) ** 2).sum(axis=2) ** (-1 / 0.7)
        weights = (strengths / strengths.sum(axis=1, keepdims=True)) ** 1.7
        centers = weights.T @ X / weights.sum(axis=0)[:, None]
    model = gloaming.FuzzyCMeans(4, m=1.7, init=start, max_iter=5, tol=0, scale=None).fit(X)
    np.testing.assert_allclose(model.cluster_centers_, centers, atol=1e-10)
    assert model.n_iter_ == 5


def test_any_type_and_layout_gives_the_same_bits():
    X = np.random.default_rng(1).integers(0, 100, size=(90, 3))
    packed = np.zeros(90, dtype=[("flag", "u1"), ("x", "f8", 3)])
    packed["x"] = X
    floats = X.astype(float)
    forms = [X.astype(kind) for kind in ("u1", "i8", "f2", "f4", ">f8", "O")]
    forms += [X.tolist(), pd.DataFrame(X), pd.DataFrame(X, dtype="Int64"), packed["x"]]
    forms += [
        np.asfortranarray(floats),
        floats.repeat(2, axis=1)[:, ::2],
        floats[::-1].copy()[::-1],
    ]
    expected = gloaming.FuzzyCMeans(3).fit(floats).cluster_centers_
    for form in forms:
        assert (gloaming.FuzzyCMeans(3).fit(form).cluster_centers_ == expected).all()


@pytest.mark.filterwarnings("error::gloaming.Notice")
def test_a_search_over_a_pipeline_picks_rules_for_a_bend():
    X = np.random.default_rng(2).uniform(-1, 1, size=(300, 1))
    grid = {"tskregressor__max_rules": [1, 3]}
    search = GridSearchCV(make_pipeline(gloaming.TskRegressor()), grid).fit(X, abs(X[:, 0]))
    assert search.best_params_["tskregressor__max_rules"] == 3 and search.best_score_ > 0.99


def test_names_reach_the_rules_and_intervals_survive_pickling(table):
    cars = table("auto_mpg.csv").sample(frac=1, random_state=0)
    X, y = cars[["weight", "year"]], cars["mpg"]
    fitted = gloaming.TskRegressor(cv=5).fit(X[:250], y[:250])
    model = pickle.loads(pickle.dumps(fitted))
    assert "weight is" in model.rules_[0] and "then mpg is" in model.rules_[0]
    assert (model.predict(X) == fitted.predict(X)).all()
    lower, upper = model.predict_interval(X[250:]).T
    assert 0.83 < ((lower <= y[250:]) & (y[250:] <= upper)).mean() < 0.97
    with pytest.raises(ValueError, match="set cv to 5"):
        clone(model).set_params(cv=None).fit(X, y).predict_interval(X)


def test_notices_are_warnings_and_names_stay_text_in_a_notebook():
    X = pd.DataFrame({"<b>": [1.0, 2, 3, 4], "same": 7})
    with pytest.warns(gloaming.Notice, match="`same` is constant"):
        model = gloaming.LinearRegressor().fit(X, [2, 4, 6, 9])
    page = model._repr_mimebundle_()["text/html"]
    assert "&amp;lt;b&amp;gt;" in page and "<b>" not in page


ROWS = np.arange(12.0).reshape(6, 2)


@pytest.mark.parametrize(
    ("estimator", "X", "message"),
    [
        (gloaming.FuzzyCMeans(2), np.where(ROWS == 7, np.nan, ROWS), "row 3, column 1 is NaN"),
        (gloaming.TskRegressor(), np.where(ROWS == 7, np.inf, ROWS), "row 3, column 1 is inf"),
        (gloaming.FuzzyCMeans(14), ROWS, "the data has 6"),
        (gloaming.FuzzyCMeans(2, m=1), ROWS, "above 1, but is 1"),
        (gloaming.FuzzyCMeans(-2), ROWS, "n_clusters cannot be used"),
        (gloaming.FuzzyCMeans(3, init=ROWS[:2]), ROWS, "init has 2 centres"),
        (gloaming.FuzzyCMeans(2, scale="unit"), ROWS, "`standard`, `range`, `none`"),
        (gloaming.TskRegressor(max_rules=2.5), ROWS, "max_rules cannot be used"),
        (gloaming.TskRegressor(), ROWS[:5], "expected 5 target values"),
        (gloaming.AnfisRegressor(2, radius=0.3), ROWS, "either terms_per_input or radius"),
    ],
)
def test_bad_input_raises_our_message(estimator, X, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, np.arange(6.0))


def test_a_failed_refit_leaves_no_model_under_the_new_labels():
    model = gloaming.VsrClassifier().fit(ROWS, list("aaabbb"))
    with pytest.raises(ValueError, match="row 1 is missing"):
        model.fit(ROWS, ["x", np.nan, "x", "y", "y", "y"])
    with pytest.raises(NotFittedError):
        model.predict(ROWS)


def test_a_column_of_text_or_dates_is_named():
    for other in (list("abcdef"), pd.date_range("2020-01-01", periods=6)):
        with pytest.raises(ValueError, match="column `b` must hold numbers"):
            gloaming.FuzzyCMeans(2).fit(pd.DataFrame({"a": ROWS[:, 0], "b": other}))
