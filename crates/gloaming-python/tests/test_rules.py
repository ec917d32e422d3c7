from itertools import product

import numpy as np
import pytest

import gloaming
from gloaming import FuzzySet, RuleSystem, Variable, gaussian, triangle

X = Variable("x", (0, 10), {"low": gaussian(0, 3), "high": FuzzySet("s", corners=[2, 8])})
Y = Variable("y", (0, 9), {"small": triangle(0, 0, 9)})


def test_operators_are_obeyed():
    def answer(**operators):
        return RuleSystem([X], [Y], "if x is high then y is small", **operators).evaluate([5])[0]

    assert answer(implication="product") == pytest.approx(3)
    assert answer(defuzzifier="largest_of_maxima") == pytest.approx(4.5)


def test_a_type_2_system_answers_the_middle_of_its_interval():
    sure = FuzzySet("trapezoid", corners=[0, 0, 1, 1])
    unsure = (FuzzySet("trapezoid", corners=[0, 0, 1, 1], scale=0.25), sure)
    x = Variable("x", (0, 1), {"a": sure, "b": unsure})
    system = RuleSystem(
        [x], [Variable("y", (0, 10))], "if x is a then y = 0\nif x is b then y = 10"
    )
    assert system.predict([[0.5]]) == pytest.approx([(2 + 5) / 2])


def test_type_reduction_equals_exhaustive_search():
    values, share, upper = np.random.default_rng(0).uniform(size=(3, 20, 6))
    corners = np.array([np.where(up, upper, share * upper) for up in product([0, 1], repeat=6)])
    means = (corners * values).sum(axis=2) / corners.sum(axis=2)
    ends = gloaming.reduce_type(values, share * upper, upper)
    np.testing.assert_allclose(ends, np.column_stack([means.min(axis=0), means.max(axis=0)]))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: RuleSystem([X], [Y], "if x is hihg then y is small"), "`high`"),
        (lambda: RuleSystem([X], [Y], "", defuzzifier="middle"), "`centroid`"),
        (lambda: RuleSystem([Variable("x", (0, 1), {"a": (0, 1, 2)})], [Y], ""), "the term `a`"),
        (lambda: triangle(3, 2, 1), "corners"),
        (lambda: gaussian(float("nan"), 1), "finite"),
        (lambda: RuleSystem([X], [Y], "").predict([[1, 2]]), "expected 1 columns"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


UNSURE = Variable("x", (0, 10), {"low": (FuzzySet("gaussian", center=0, width=2), gaussian(0, 4))})
WIDE = Variable("y", (0, 9), {"small": triangle(0, 0, 9), "large": triangle(2, 9, 9)})
MIXED = "if x is low and x is high then y is small\nif x is low or x is high then y is large"


@pytest.mark.parametrize(
    "option",
    [
        {"t_norm": "product"},
        {"t_conorm": "probabilistic_or"},
        {"implication": "product"},
        {"aggregation": "sum"},
        {"defuzzifier": "bisector"},
    ],
)
def test_each_operator_changes_the_answer(option):
    plain, changed = (RuleSystem(X, WIDE, MIXED, **given).evaluate([4]) for given in ({}, option))
    assert plain != pytest.approx(changed)


def test_the_type_reducer_changes_the_answer_and_a_trace_gives_the_interval():
    rules = "if x is low then y = 9\nalways y = 0"
    trace = RuleSystem(UNSURE, Y, rules).trace([4])
    lower, upper = trace.degrees["x"]["low"]
    assert (lower, upper) == pytest.approx(np.exp([-2, -0.5]))
    assert trace.intervals["y"] == pytest.approx((9 * lower / (1 + lower), 9 * upper / (1 + upper)))
    other = RuleSystem(UNSURE, Y, rules, type_reducer="nie_tan").evaluate([4])
    assert other != pytest.approx([trace.answers["y"]])


@pytest.mark.parametrize(
    ("rule", "option"),
    [
        ("always y = 1", {"implication": "product"}),
        ("always y = 1", {"aggregation": "sum"}),
        ("always y is small", {"type_reducer": "eiasc"}),
    ],
)
def test_an_operator_that_would_play_no_part_is_refused(rule, option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} does not apply"):
        RuleSystem(X, Y, rule, **option)


def test_a_trace_shows_what_lies_behind_an_answer():
    trace = RuleSystem(X, Y, "if not (x is high or x is high) then y is small").trace({"x": 5})
    assert trace.degrees["x"]["high"] == trace.strengths[0] == 0.5
    assert trace.shares["y"].tolist() == [1]
    values, degrees = trace.output_sets["y"].T
    assert np.interp([1, 6.75], values, degrees) == pytest.approx([0.5, 0.25])
    assert trace.answers["y"] == pytest.approx(3.5)


def test_sets_join_with_and_or_and_not():
    a, b, x = triangle(0, 4, 8), triangle(2, 6, 10), np.linspace(-1, 11, 97)
    joined = (a | b) & ~a
    np.testing.assert_allclose(joined(x), np.minimum(np.maximum(a(x), b(x)), 1 - a(x)))
    system = RuleSystem(Variable("x", (0, 10), {"odd": joined}), Y, "if x is odd then y is small")
    np.testing.assert_allclose([system.trace([v]).strengths[0] for v in x], joined(x), atol=1e-12)
    assert (a & gaussian(4, 1))(5) == pytest.approx(np.exp(-0.5))
    with pytest.raises(ValueError, match="the term `odd` joins curved sets"):
        RuleSystem(Variable("x", (0, 10), {"odd": a & gaussian(4, 1)}), Y, "")
    with pytest.raises(TypeError, match="&"):
        _ = a and b


def test_printed_rules_give_the_same_answers():
    rules = "if x is low then y = 0.123456789 + 1.987654321 * x\nif x is high then y = 1 / 3"
    system, x = RuleSystem(X, Y, rules), np.linspace(0, 10, 9)[:, None]
    np.testing.assert_array_equal(RuleSystem(X, Y, system.rules).predict(x), system.predict(x))


def test_edges_findings_and_text_formats(tmp_path):
    x = Variable("x", (0, 10), {"low": triangle(0, 0, 5)}, clamp=True)
    y = Variable("y", (0, 9), Y.terms, default=8)
    system = RuleSystem(x, y, "if x is low then y is small")
    assert [system.evaluate([value])[0] for value in (-3, 7)] == pytest.approx([3, 8])
    assert system.findings == ["`y` jumps from 4.5 to 8 as `x` passes 5"]
    system.save(tmp_path / "m.fll")
    assert gloaming.load(tmp_path / "m.fll").evaluate([7]) == [8]
    system.save(tmp_path / "pump.c")
    assert "void pump_evaluate(" in (tmp_path / "pump.c").read_text()
    with pytest.raises(ValueError, match="only read"):
        system.save(tmp_path / "m.fcl")
