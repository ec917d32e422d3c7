import os
import re
import subprocess

import numpy as np
import pytest
from conftest import built_program

import gloaming
from gloaming import _native

pytestmark = pytest.mark.filterwarnings("ignore::gloaming.Notice")

CLASSES = {
    cls._method: cls
    for cls in vars(gloaming).values()
    if isinstance(cls, type) and hasattr(cls, "memberships") and hasattr(cls, "_method")
}
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(90, 2)) * [1, 30] + np.tile([[0, 0], [4, 0], [2, 150]], (30, 1))
X[0] = [90, 0]

# Each keyword with its flag, and a value that is not the default.
OPTIONS = {
    "n_clusters": ("clusters", 4),
    "m": ("fuzzifier", 1.3),
    "init": (None, X[1:4] + 1),
    "n_init": ("starts", 1),
    "max_iter": ("max-iter", 2),
    "tol": ("tolerance", 0.01),
    "keep_outliers": ("keep-outliers", True),
    "scale": ("scale", "range"),
    "random_state": ("seed", 5),
    "eta": ("typicality-exponent", 3),
    "typicality_scale": ("typicality-scale", 0.5),
    "membership_weight": ("membership-weight", 3),
    "typicality_weight": ("typicality-weight", 3),
    "kernel_widths": ("kernel-widths", [1.5]),
    "learn_kernel_weights": ("learn-kernel-weights", True),
    "shrinkage": ("shrinkage", 40),
    "radius": ("radius", 0.1),
    "grid": ("grid", 7),
}


def flags(options):
    for keyword, value in options.items():
        yield f"--{OPTIONS[keyword][0]}"
        if value is not True:
            yield (".." if isinstance(value, tuple) else ",").join(map(str, np.atleast_1d(value)))


def refusal_of_program(method, words):
    np.savetxt("d.csv", np.c_[X, np.ones(90)], delimiter=",", header="a,b,w", comments="")
    path = os.environ.get("GLOAMING_PROGRAM") or built_program()
    context = ["--context", "w"] if method == "context-fcm" else []
    line = [path, "cluster", "d.csv", "--method", method, *context, *words]
    run = subprocess.run(line, capture_output=True, text=True)
    assert run.returncode == 2, run.stderr
    return run.stderr


@pytest.mark.parametrize("method", CLASSES)
def test_every_option_changes_the_result(method):
    estimator = CLASSES[method]
    base = {"n_clusters": 3} if hasattr(estimator(), "n_clusters") else {}
    cloud = RANDOM.uniform(size=(200, 2))

    def answers(rows, **options):
        return estimator(**options).fit(rows).memberships(rows)

    for keyword in estimator().get_params():
        changed = {keyword: OPTIONS[keyword][1]}
        if keyword == "scale" and not base:
            changed = {"scale": "standard"}
        if keyword in ("n_init", "random_state"):
            # Starts differ only where there are many optima.
            many = {"n_clusters": 9, "max_iter": 3}
            seeds = [{"random_state": seed} | many for seed in range(3)]
            pairs = [(answers(cloud, **seed), answers(cloud, **seed | changed)) for seed in seeds]
        else:
            pairs = [(answers(X, **base), answers(X, **base | changed))]
        # No residual depends on the scale of a column.
        is_moot = keyword == "scale" and method.endswith("fcrm")
        assert all(np.array_equal(*pair) for pair in pairs) == is_moot, keyword


@pytest.mark.parametrize("method", CLASSES)
def test_what_a_class_lacks_is_refused_by_the_library_and_the_program(method):
    for keyword in OPTIONS.keys() - CLASSES[method]().get_params().keys() - {"random_state"}:
        flag, value = OPTIONS[keyword]
        with pytest.raises(TypeError, match=keyword):
            CLASSES[method](**{keyword: value})
        with pytest.raises(ValueError, match=f"^{keyword} does not apply to {method}$"):
            _native.cluster(method, X, (None, None), ["a", "b"], {keyword: value})
        if flag:
            message = refusal_of_program(method, flags({keyword: value}))
            assert message == f"error: --{flag} does not apply to {method}\n"


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("fcm", {"n_clusters": 0}, "must be at least 1, but is 0"),
        ("fcm", {"n_clusters": (5, 3)}, "must be a rising range within 2 to 100"),
        ("fcm", {"m": 1}, "must be a finite number above 1"),
        ("fcm", {"m": (1.5, 2)}, "has 2 values, which fcm cannot take; it2-fcm can"),
        ("it2-fcm", {"m": (1.5, 2, 3)}, "has 3 values, which it2-fcm cannot take; gt2-fcm can"),
        ("it2-fcm", {"m": (3, 2)}, "must ascend"),
        ("gk", {"m": "histogram"}, "must be a number, since only it2-fcm and it2-pfcm"),
        ("fcm", {"n_init": 0}, "must be at least 1"),
        ("fcm", {"max_iter": 0}, "must be at least 1"),
        ("fcm", {"tol": 1e13}, "must be from 0 to"),
        ("fcm", {"scale": "unit"}, "cannot be used: unknown variant `unit`"),
        ("pfcm", {"eta": (2, 3)}, "has 2 values, which pfcm cannot take; it2-pfcm can"),
        ("pfcm", {"typicality_scale": 0}, "must be from 1e-12"),
        ("pfcm", {"typicality_weight": 0, "membership_weight": 0}, "must be above 0 where"),
        ("kpfcm", {"kernel_widths": [1, 2]}, "must be one number"),
        ("gk", {"shrinkage": 1e13}, "must be from 0 to"),
        ("subtractive", {"radius": 0}, "must be above 0"),
        ("mountain", {"grid": 1}, "must be from 2 to 50,000"),
    ],
)
def test_python_and_the_program_give_one_refusal(method, options, message):
    keyword = next(iter(options))
    with pytest.raises(ValueError, match=re.escape(f"{keyword} {message}")):
        CLASSES[method](**options).fit(X)
    assert f"--{OPTIONS[keyword][0]} {message}" in refusal_of_program(method, flags(options))


def test_starting_centres_conflict_with_a_count_and_with_starts():
    with pytest.raises(ValueError, match="init has 2 centres"):
        gloaming.FuzzyCMeans(3, init=X[:2]).fit(X)
    with pytest.raises(ValueError, match="either init or n_init"):
        gloaming.FuzzyCMeans(init=X[:2], n_init=5).fit(X)


@pytest.mark.parametrize("method", CLASSES)
def test_weights_count_as_repeated_rows_or_are_refused(method):
    rows = X[1:]
    weights = np.arange(len(rows)) % 4
    if method in ("subtractive", "mountain"):
        with pytest.raises(ValueError, match=f"sample_weight does not apply to {method}"):
            CLASSES[method]().fit(rows, sample_weight=weights)
        assert f"--weights does not apply to {method}" in refusal_of_program(
            method, ["--weights", "w"]
        )
        return
    model = CLASSES[method](init=rows[:3] + 0.1, max_iter=5, tol=0)
    weighted = model.fit(rows, sample_weight=weights).cluster_centers_
    np.testing.assert_allclose(weighted, model.fit(rows.repeat(weights, 0)).cluster_centers_)
