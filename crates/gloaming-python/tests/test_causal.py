import os
import pickle
import signal
import subprocess
import threading

import numpy as np
import pandas as pd
import pytest
from conftest import built_program

import gloaming

pytestmark = pytest.mark.filterwarnings("ignore::gloaming.Notice")

CASES = pd.DataFrame(np.random.default_rng(1).uniform(size=(14, 4)), columns=list("abcd"))
CASES["y"] = np.minimum(CASES["a"], CASES["b"]) ** 0.5 * (0.7 + 0.3 * CASES["c"][::-1].to_numpy())


@pytest.mark.parametrize(
    "options",
    [
        {"terms": 3},
        {"memberships": True},
        {"anchors": {"a": np.array([0.1, 0.3, 0.9])}},
        {"plain_fcm": True},
        {"frequency": 2},
        {"consistency": 0.1},
        {"pri": 0.99, "consistency": 0.1},
        {"expect": {"a": "present"}},
        {"negate": True},
        {"last_step": "truth_table"},
    ],
)
def test_every_option_changes_the_result(options):
    others = dict(list(options.items())[1:])
    with_it, without = (gloaming.causal(CASES, "y", **given) for given in (options, others))
    assert with_it.details != without.details


@pytest.mark.parametrize(
    ("options", "flags", "message"),
    [
        ({"memberships": True, "terms": 3}, "--memberships --terms 3", "not both"),
        ({"memberships": True, "plain_fcm": True}, "--memberships --plain-fcm", "not both"),
        ({"last_step": "combinations", "pri": 0.5}, "--combinations-only --pri 0.5", "not both"),
        (
            {"last_step": "combinations", "consistency": 0.5},
            "--combinations-only --consistency 0.5",
            "not both",
        ),
        (
            {"last_step": "combinations", "expect": {"a": "absent"}},
            "--combinations-only --expect a=absent",
            "not both",
        ),
        ({"terms": 16}, "--terms 16", "must be from 2 to 15"),
        ({"consistency": 2}, "--consistency 2", "must be from 0 to 1"),
        ({"pri": 2}, "--pri 2", "must be from 0 to 1"),
        ({"frequency": 1.5}, "--frequency 1.5", "a whole number of cases"),
        ({"anchors": {"a": (1, 5, 3)}}, "--anchors a=1,5,3", "between the other two"),
        ({"expect": {"e": "absent"}}, "--expect e=absent", "names `e`"),
    ],
)
def test_python_and_the_program_give_one_refusal(options, flags, message):
    with pytest.raises(ValueError, match=message) as refusal:
        gloaming.causal(CASES, "y", **options)
    assert all(keyword in str(refusal.value) for keyword in options)
    CASES.to_csv("d.csv", index=False)
    path = os.environ.get("GLOAMING_PROGRAM") or built_program()
    line = [path, "causal", "d.csv", "--outcome", "y", *flags.split()]
    run = subprocess.run(line, capture_output=True, text=True)
    assert run.returncode == 2 and message in run.stderr
    assert all(flag in run.stderr for flag in flags.split() if flag.startswith("--"))


def test_memberships_and_necessity_are_those_of_numpy():
    found = pickle.loads(pickle.dumps(gloaming.causal(CASES, "y")))
    y = found.memberships["y"]
    assert len(found.necessity) == 8
    for row in found.necessity:
        x = found.memberships[row["condition"]]
        x = x if row["present"] else 1 - x
        inside = np.minimum(x, y)
        expected = inside.sum() / y.sum(), inside.sum() / x.sum(), sum(1 - x) / sum(1 - inside)
        assert (row["consistency"], row["coverage"], row["relevance"]) == pytest.approx(expected)


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_stops_it():
    # Near the limit of a truth table, so the signal comes long before the end.
    rows = np.random.default_rng(0).uniform(size=(400_000, 7))
    x = np.c_[rows[:, 1:], rows[::-1, 1:], np.roll(rows[:, 1:5], 1, 0)]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        gloaming.causal(x, rows[:, 0], memberships=True)
