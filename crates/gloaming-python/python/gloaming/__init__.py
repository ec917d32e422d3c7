"""Fast, readable fuzzy models: clustering, rule learning, rule systems and allometry."""

from . import _native
from ._allometry import Allometry, allometry, broken_line
from ._causal import Causal, causal
from ._clusterers import (
    ContextFuzzyCMeans,
    FuzzyCMeans,
    FuzzyCRegression,
    FuzzyPossibilisticCMeans,
    GeneralType2FuzzyCMeans,
    GustafsonKessel,
    IntervalFuzzyCMeans,
    IntervalFuzzyCRegression,
    IntervalKernelPossibilisticCMeans,
    IntervalKernelPossibilisticFuzzyCMeans,
    IntervalMultiKernelPossibilisticFuzzyCMeans,
    IntervalPossibilisticFuzzyCMeans,
    KernelPossibilisticFuzzyCMeans,
    MountainClustering,
    MultiKernelPossibilisticFuzzyCMeans,
    PossibilisticCMeans,
    PossibilisticFuzzyCMeans,
    SubtractiveClustering,
    Type2FuzzyCMeans,
)
from ._data import Notice
from ._files import load
from ._fit import fit
from ._learners import (
    AnfisRegressor,
    IgmRegressor,
    LinearRegressor,
    LinguisticRegressor,
    MamdaniRegressor,
    ScorecardClassifier,
    ScorecardRegressor,
    TskRegressor,
    VsrClassifier,
    VsrRegressor,
)
from ._model import Model
from ._results import Result
from ._rules import (
    FuzzySet,
    RuleSystem,
    Trace,
    Variable,
    gaussian,
    reduce_type,
    trapezoid,
    triangle,
)

__version__ = _native.VERSION
__all__ = [
    "Allometry",
    "AnfisRegressor",
    "Causal",
    "ContextFuzzyCMeans",
    "FuzzyCMeans",
    "FuzzyCRegression",
    "FuzzyPossibilisticCMeans",
    "FuzzySet",
    "GeneralType2FuzzyCMeans",
    "GustafsonKessel",
    "IgmRegressor",
    "IntervalFuzzyCMeans",
    "IntervalFuzzyCRegression",
    "IntervalKernelPossibilisticCMeans",
    "IntervalKernelPossibilisticFuzzyCMeans",
    "IntervalMultiKernelPossibilisticFuzzyCMeans",
    "IntervalPossibilisticFuzzyCMeans",
    "KernelPossibilisticFuzzyCMeans",
    "LinearRegressor",
    "LinguisticRegressor",
    "MamdaniRegressor",
    "Model",
    "MountainClustering",
    "MultiKernelPossibilisticFuzzyCMeans",
    "Notice",
    "PossibilisticCMeans",
    "PossibilisticFuzzyCMeans",
    "Result",
    "RuleSystem",
    "ScorecardClassifier",
    "ScorecardRegressor",
    "SubtractiveClustering",
    "TskRegressor",
    "Type2FuzzyCMeans",
    "Trace",
    "Variable",
    "VsrClassifier",
    "VsrRegressor",
    "allometry",
    "broken_line",
    "causal",
    "fit",
    "gaussian",
    "load",
    "reduce_type",
    "trapezoid",
    "triangle",
]
