import pickle
import subprocess
import warnings

import numpy as np
import pandas as pd
import pytest

import gloaming

TREES = {"x": "diameter_cm", "y": "mass_kg"}


@pytest.fixture
def trees(table):
    trees = table("synthetic/felled_trees.csv")
    return trees.assign(plot=trees.index % 2, clone=trees.index % 15)


def quietly(**options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gloaming.Notice)
        return gloaming.allometry(**options)


def flags(options):
    def flag(key, value):
        name = "--" + key.replace("random_state", "seed").replace("_", "-")
        text = ",".join(value) if isinstance(value, list) else value
        return name if value is True else f"{name} {text}"

    return " ".join(flag(key, value) for key, value in options.items())


REFUSALS = [
    ({"radius": 0.5}, "radius does not apply"),
    ({"sweep": True}, "sweep does not apply"),
    ({"method": "tama", "consequents": "likelihood"}, "consequents does not apply"),
    ({"method": "huxley", "parameters": 3}, "parameters does not apply"),
    ({"method": "tama", "max_phases": 2}, "max_phases does not apply"),
    ({"method": "pla", "keep_outliers": True}, "keep_outliers does not apply"),
    ({"method": "tama", "morphs": True}, "morphs does not apply"),
    ({"method": "pla", "covariates": "height_m"}, "covariates does not apply"),
    ({"method": "huxley", "correction": "none"}, "correction does not apply"),
    ({"method": "mpca", "correction": "series"}, "correction does not apply"),
    ({"morphs": True, "group": "plot"}, "either morphs or group"),
    ({"morphs": True, "covariates": "height_m"}, "either morphs or covariates"),
    ({"morphs": True, "max_phases": 2}, "either morphs or max_phases"),
    ({"max_phases": 0}, "max_phases must be at least 1"),
    ({"method": "pla", "parameters": 0}, "parameters must be at least 1"),
    ({"method": "pla", "radius": 0}, "radius must be above 0"),
    ({"method": "line"}, "method cannot be used"),
    ({"logged": 2}, "logged cannot be used"),
    ({"logged_columns": ["mass_kg"]}, "needs logged"),
    ({"logged": "none", "logged_columns": ["plot"]}, "logged_columns must be the size"),
]


@pytest.mark.parametrize(("options", "message"), REFUSALS)
def test_both_interfaces_refuse_the_same_settings(trees, program, capfd, options, message):
    with pytest.raises(ValueError, match=message):
        gloaming.allometry(**TREES, data=trees, **options)
    trees.to_csv("trees.csv", index=False)
    with pytest.raises(subprocess.CalledProcessError) as failure:
        program(f"allometry trees.csv {flags(TREES | options)}")
    assert failure.value.returncode == 2
    assert message in capfd.readouterr().err.replace("--", "").replace("-", "_")


PLA = {"method": "pla"}
CHANGES = [
    ({}, {"group": "plot"}),
    ({}, {"covariates": "height_m"}),
    ({}, {"subject": "clone"}),
    ({}, {"keep_outliers": True}),
    ({}, {"method": "huxley"}),
    ({}, {"isometry": 3}),
    ({}, {"correction": "none"}),
    ({}, {"random_state": 5}),
    ({}, {"x_label": "Diameter"}),
    ({}, {"y_label": "Mass"}),
    ({"y": "height_m"}, {"logged": "e"}),
    ({"y": "height_m", "logged": 10}, {"logged_columns": ["height_m"]}),
    (PLA, {"radius": 0.3}),
    (PLA, {"consequents": "heteroscedastic"}),
    (PLA, {"parameters": 3}),
    (PLA, {"sweep": True}),
]


@pytest.mark.parametrize(("base", "change"), CHANGES)
def test_each_option_changes_the_result_as_on_the_command_line(trees, program, base, change):
    before = quietly(**TREES | base, data=trees)
    after = quietly(**TREES | base | change, data=trees)
    assert after._repr_html_() != before._repr_html_()
    trees.to_csv("trees.csv", index=False)
    expected = program(f"allometry trees.csv {flags(TREES | base | change)} --json")
    assert (after.phases, after.metrics) == (expected["phases"], expected["metrics"])


def test_max_phases_limits_the_phases():
    size = np.geomspace(1, 400, 100)
    claw = size * np.sqrt(np.minimum(size, 20)) * (1 + 0.05 * np.sin(2.4 * np.arange(100)))
    assert [len(quietly(x=size, y=claw, max_phases=n).phases) for n in (1, 2)] == [1, 2]


def test_columns_come_by_name_or_by_value(table, program):
    crabs = table("leptograpsus_crabs.csv")
    named = quietly(x="CL", y="RW", data=crabs, group=["sp", "sex"], covariates=["BD"])
    options = "--x CL --y RW --group sp,sex --covariates BD --json"
    assert named.details == program(f"allometry @leptograpsus_crabs.csv {options}")
    for group in crabs[["sp", "sex"]], [crabs["sp"], list(crabs["sex"])]:
        given = quietly(x=crabs["CL"], y=crabs["RW"], group=group, covariates=crabs["BD"])
        assert given.shared_exponent == named.shared_exponent
    assert pd.DataFrame(named.table)[["sp", "sex"]].to_numpy().tolist()[1] == ["B", "M"]


def test_rows_keep_their_places_around_a_gap(trees):
    trees.loc[3, "height_m"] = np.nan
    with pytest.warns(gloaming.Notice) as notices:
        fit = gloaming.allometry(**TREES, data=trees, covariates="height_m")
    assert any("set keep_outliers" in str(notice.message) for notice in notices)
    rows = pd.DataFrame(fit.rows)
    assert [outlier["line"] for outlier in fit.outliers] == [16]
    assert rows["set_aside"].dropna().to_dict() == {16: "outlier"}
    assert rows.index[rows["condition"].isna()].tolist() == [3]
    np.testing.assert_allclose(rows["condition"], trees["mass_kg"] / rows["fitted_mass_kg"])


def test_a_total_is_the_sum_of_predictions_and_is_given_both_ways(trees, table):
    stand = table("synthetic/stand.csv")
    fit = pickle.loads(pickle.dumps(quietly(**TREES, data=trees, covariates="height_m")))
    total = fit.total(stand, "trees")
    assert total["total"] == pytest.approx(fit.predict(stand) @ stand["trees"])
    assert total["interval"][0] < total["total"] < total["interval"][1]
    kept = quietly(**TREES, data=trees, covariates="height_m", keep_outliers=True)
    with_all = kept.total(stand[["diameter_cm", "height_m"]].to_numpy(), stand["trees"])
    assert total["with_all_rows"]["total"] == pytest.approx(with_all["total"])
    with pytest.raises(ValueError, match="counts must be 0 or more"):
        fit.total(stand, -stand["trees"])


def test_morphs_give_the_size_at_maturity(table):
    claws = table("synthetic/claws.csv")
    fit = gloaming.allometry("width_mm", "claw_mm", data=claws, morphs=True)
    low, high = fit.maturity["interval"]
    assert low < 110 < high
    larger = (fit.rows["membership_larger"] > 0.5).sum()
    assert [morph["rows"] for morph in fit.maturity["morphs"]] == [250 - larger, larger]
