"""Tables with text and gaps, in every form that Python has for them."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict

import gloaming

pytestmark = pytest.mark.filterwarnings("ignore::gloaming.Notice")
SITES = ["north", "o'hare", 'the "bay"', "south"]
ODD_NAME = 'the "site"; --'


def shops(rows, seed=0):
    random = np.random.default_rng(seed)
    size, age, site = (
        random.uniform(0, 10, rows),
        random.uniform(0, 50, rows),
        random.integers(4, size=rows),
    )
    sales = 3 * np.clip(size - 4, 0, 3) * (site == 1) + 0.2 * age + 4 * (site == 2)
    X = pd.DataFrame({"size": size, "age": age, ODD_NAME: np.array(SITES)[site]})
    y = pd.Series(sales + random.normal(0, 0.5, rows), name="sales")
    return X.mask(random.random(X.shape) < 0.08), y


@pytest.mark.parametrize("estimator", [gloaming.ScorecardRegressor, gloaming.TskRegressor])
def test_every_kind_of_frame_gives_the_programs_numbers(estimator, program):
    X, y = shops(300)
    X.assign(sales=y).to_csv("d.csv", index=False)
    program(f"fit d.csv --target sales --model {estimator._learner} --save m.json")
    program("predict m.json d.csv --output out.csv")
    expected = pd.read_csv("out.csv")["predicted_sales"]

    arrow = pa.Table.from_pandas(X)
    frames = [X, X.astype({ODD_NAME: "category"}), X.convert_dtypes(), arrow, arrow.to_pylist()]
    frames += [pl.from_arrow(arrow), pl.from_arrow(arrow).cast({ODD_NAME: pl.Categorical})]
    for frame in frames:
        np.testing.assert_array_equal(estimator().fit(frame, y).predict(frame), expected)


def test_splitters_give_scikit_learns_held_out_error(table):
    cars = table("auto_mpg.csv")
    X, y = cars[["weight", "acceleration"]], cars["mpg"]
    for splitter, years in [
        (KFold(4, shuffle=True, random_state=1), None),
        (GroupKFold(3), cars["year"]),
    ]:
        theirs = cross_val_predict(LinearRegression(), X, y, cv=splitter, groups=years)
        ours = gloaming.LinearRegressor(cv=splitter).fit(X, y, subject=years).model_.details["cv"]
        assert ours["rmse"] == pytest.approx(np.sqrt(np.mean((theirs - y) ** 2)), rel=1e-9)


def test_weights_are_scikit_learns_or_are_refused_by_name(table):
    cars = table("auto_mpg.csv")
    X, y, weights = cars[["weight", "year"]], cars["mpg"], cars["acceleration"] ** 3
    theirs = LinearRegression().fit(X, y, weights).predict(X)
    np.testing.assert_allclose(gloaming.LinearRegressor().fit(X, y, weights).predict(X), theirs)
    with pytest.raises(ValueError, match="does not apply to anfis"):
        gloaming.AnfisRegressor().fit(X, y, sample_weight=weights)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_sqlite_gives_the_cards_answers(classes):
    X, y = shops(800)
    if classes:
        y = pd.qcut(y, classes, labels=["it's low", "mid", "top"][:classes]).astype(str)
    model = (gloaming.ScorecardClassifier if classes else gloaming.ScorecardRegressor)().fit(X, y)
    model.save("card.sql")

    new, _ = shops(300, seed=1)
    new.loc[::7, ODD_NAME] = "never seen"
    new.loc[1] = np.nan
    with closing(sqlite3.connect(":memory:")) as database:
        new.to_sql("shops", database)
        query = f"SELECT\n{Path('card.sql').read_text()}\nFROM shops"
        theirs = [answer for (answer,) in database.execute(query)]
    assert theirs[1] is None
    if classes == 3:
        assert theirs == model.predict(new).tolist()
    else:
        ours = model.predict_proba(new)[:, 1] if classes else model.predict(new)
        np.testing.assert_allclose(np.array(theirs, dtype=float), ours, rtol=1e-12, atol=1e-12)


def test_the_measures_of_classes_are_scikit_learns():
    X, y = shops(500)
    X, y = X.dropna(how="all"), (y > 8)[X.notna().any(axis=1)]
    model = gloaming.ScorecardClassifier().fit(X, y)
    train, probabilities = model.model_.details["train"], model.predict_proba(X)
    assert train["log_loss"] == pytest.approx(log_loss(y, probabilities), rel=1e-6)
    assert train["auc"] == pytest.approx(roc_auc_score(y, probabilities[:, 1]), rel=1e-9)


@pytest.mark.parametrize("labels", [[False, True], [3, 20], [1.0, 2.0], ["no", "yes"]])
def test_a_saved_classifier_answers_labels_of_the_same_type(labels):
    X = np.arange(40.0)[:, None]
    y = np.repeat(labels, 20)
    gloaming.ScorecardClassifier().fit(X, y).save("m.json")
    answers = gloaming.load("m.json").predict(X)
    assert answers.tolist() == y.tolist() and type(answers.tolist()[0]) is type(labels[0])
