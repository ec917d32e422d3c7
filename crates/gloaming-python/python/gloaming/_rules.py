"""Rule systems that a person writes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from . import _native
from ._data import Data, Floats, floats
from ._model import Model

_Reducer = Literal["karnik_mendel", "eiasc", "nie_tan"]


def _json(value: Any) -> str:
    try:
        return json.dumps(
            value, allow_nan=False, default=lambda array: np.asarray(array, float).tolist()
        )
    except (TypeError, ValueError):
        raise ValueError(f"a set or a range must be made of finite numbers: {value}") from None


class FuzzySet:
    """A membership function of any shape, as in `FuzzySet("bell", center=5, width=2, slope=3)`.

    Shapes and their parameters are named as in a saved model. `scale` lowers the whole function.
    `a & b` is the smaller degree of two sets, `a | b` the larger, and `~a` one less the degree.
    """

    def __init__(self, shape: str, **parameters: Any) -> None:
        self._tree: dict[str, Any] = {"set": {"shape": shape, **parameters}}
        listed = ", ".join(f"{key}={value!r}" for key, value in self._tree["set"].items())
        self._text = f"FuzzySet({listed})"
        self(0)

    def __call__(self, x: Data) -> Floats:
        """The degree to which each value belongs to the set."""
        degrees = _native.degrees(_json(self._tree), floats(np.ravel(x), "x", 1))
        return degrees.reshape(np.shape(x))[()]

    def __and__(self, other: "FuzzySet") -> "FuzzySet":
        if not isinstance(other, FuzzySet):
            return NotImplemented
        return _joined({"and": [self._tree, other._tree]}, f"({self} & {other})")

    def __or__(self, other: "FuzzySet") -> "FuzzySet":
        if not isinstance(other, FuzzySet):
            return NotImplemented
        return _joined({"or": [self._tree, other._tree]}, f"({self} | {other})")

    def __invert__(self) -> "FuzzySet":
        return _joined({"not": self._tree}, f"~{self}")

    def __bool__(self) -> bool:
        raise TypeError("a fuzzy set is neither true nor false; join sets with &, | and ~")

    def __repr__(self) -> str:
        return self._text

    def _saved(self, term: str) -> Any:
        if (saved := _native.single_set(_json(self._tree))) is None:
            raise ValueError(
                f"the term `{term}` joins curved sets, which make no single shape; make each a "
                "term, and join them in the rules with and, or and not"
            )
        return json.loads(saved)


def _joined(tree: dict[str, Any], text: str) -> FuzzySet:
    joined = object.__new__(FuzzySet)
    joined._tree, joined._text = tree, text
    return joined


def triangle(left: float, peak: float, right: float) -> FuzzySet:
    """Rises from one foot to the peak, and falls to the other."""
    return FuzzySet("triangle", corners=[left, peak, right])


def trapezoid(left: float, top_left: float, top_right: float, right: float) -> FuzzySet:
    """A triangle with a flat top."""
    return FuzzySet("trapezoid", corners=[left, top_left, top_right, right])


def gaussian(center: float, width: float) -> FuzzySet:
    """exp(-((x - center) / width)² / 2)."""
    return FuzzySet("gaussian", center=center, width=width)


@dataclass(frozen=True)
class Variable:
    """An input or output. A term that is a pair of sets, lower and upper, is of interval type 2.

    With `clamp`, an input or an answer is held within the range. An output answers its `default`
    where no rule fires.
    """

    name: str
    range: tuple[float, float]
    terms: Mapping[str, FuzzySet | tuple[FuzzySet, FuzzySet]] = field(default_factory=dict)
    clamp: bool = False
    default: float | None = None

    def _saved(self) -> dict[str, Any]:
        terms = [{"name": name, **_functions(name, sets)} for name, sets in self.terms.items()]
        edges = {"clamp": self.clamp, "default": self.default}
        return {"name": {"column": self.name}, "range": self.range, "terms": terms, **edges}


def _functions(name: str, sets: Any) -> dict[str, Any]:
    match sets:
        case FuzzySet():
            return {"set": sets._saved(name)}
        case (FuzzySet() as lower, FuzzySet() as upper):
            return {"set": upper._saved(name), "lower": lower._saved(name)}
    raise ValueError(f"the term `{name}` must be a set such as gloaming.triangle(0, 5, 10)")


@dataclass(frozen=True)
class Trace:
    """What lies behind one row's answers. A type-2 degree is a pair, lower and upper."""

    degrees: dict[str, dict[str, Any]]
    """By input and term."""
    strengths: Floats
    """Of each rule, weight included."""
    shares: dict[str, Floats]
    """By output, each rule's share of the answer."""
    output_sets: dict[str, Floats]
    """By output, rows of a value and its degree. In TSK, each rule's value and strength."""
    intervals: dict[str, tuple[float, float] | None]
    """By output, the type-reduced interval whose middle is the answer."""
    answers: dict[str, float | None]
    """By output, or None where there is no answer."""


class RuleSystem(Model):
    """A Mamdani or TSK system, whose rules are written one to a line.

    Rules read `if service is poor or food is rancid then tip is cheap`, or conclude a function, as
    in `then tip = 5 + 1.5 * service`. Conditions may nest, as in `a is x and not (b is y or
    c is z)`. An operator that is None is MATLAB's default for such rules.
    """

    def __init__(
        self,
        inputs: Variable | Sequence[Variable],
        outputs: Variable | Sequence[Variable],
        rules: str | Sequence[str],
        *,
        t_norm: str | None = None,
        t_conorm: str | None = None,
        implication: str | None = None,
        aggregation: str | None = None,
        defuzzifier: str | None = None,
        type_reducer: _Reducer | None = None,
    ) -> None:
        operators = {
            "t_norm": t_norm,
            "t_conorm": t_conorm,
            "implication": implication,
            "aggregation": aggregation,
            "defuzzifier": defuzzifier,
            "type_reducer": type_reducer,
        }
        listed = ([side] if isinstance(side, Variable) else side for side in (inputs, outputs))
        sides = [_json([variable._saved() for variable in side]) for side in listed]
        text = rules if isinstance(rules, str) else "\n".join(rules)
        super().__init__(_native.rule_system(sides[0], sides[1], text, operators))

    @property
    def outputs(self) -> list[str]:
        """The names of the outputs, in the order of an answer's columns."""
        return list(self.details["outputs"])

    @property
    def findings(self) -> list[str]:
        """Rules that contradict, repeat or never fire, unused terms, and jumps in the answer."""
        return [finding["text"] for finding in self.details["findings"]]

    def trace(self, inputs: Data) -> Trace:
        """The degrees, strengths and output sets of one row, given in order or by name."""
        try:
            row = [inputs[name] for name in self.inputs] if hasattr(inputs, "keys") else inputs
        except KeyError as name:
            raise ValueError(f"the row lacks the input {name}") from None
        found = json.loads(_native.trace(self._native, floats(row, "a row", 1).tolist()))
        is_type_2, outputs = found["is_type_2"], found["outputs"].items()

        def degree(ends: list[float]) -> Any:
            return tuple(ends) if is_type_2 else ends[1]

        def points(rows: list[list[float]]) -> Floats:
            return np.array(rows, float).reshape(-1, 3)[:, : 3 if is_type_2 else 2]

        return Trace(
            degrees={
                name: {term: degree(ends) for term, ends in terms.items()}
                for name, terms in found["degrees"].items()
            },
            strengths=np.array([degree(ends) for ends in found["strengths"]]),
            shares={name: np.array(output["shares"]) for name, output in outputs},
            output_sets={name: points(output["set"]) for name, output in outputs},
            intervals={name: out["interval"] and tuple(out["interval"]) for name, out in outputs},
            answers={name: output["answer"] for name, output in outputs},
        )


def reduce_type(
    values: Data, lower: Data, upper: Data, *, type_reducer: _Reducer | None = None
) -> Floats:
    """The two ends of the weighted average of `values`, whose weights lie between two bounds.

    Each row is one problem. Where all weights are 0, both ends are NaN.
    """
    arrays = [floats(np.atleast_2d(array), "each argument", 2) for array in (values, lower, upper)]
    ends = _native.reduce_type(arrays, {"type_reducer": type_reducer})
    return ends[0] if np.ndim(values) == 1 else ends
