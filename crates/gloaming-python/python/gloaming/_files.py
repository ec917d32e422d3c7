"""Opening a saved model."""

from . import _native
from ._allometry import Allometry
from ._data import warn
from ._model import Model
from ._results import Path
from ._rules import RuleSystem


def load(path: Path) -> Model:
    """Opens a model that Python or the command line saved, or a `.fis`, `.fll` or `.fcl` file."""
    native, notices = _native.open(path)
    kind = {"allometry": Allometry, "rules": RuleSystem}.get(native.kind, Model)
    model: Model = object.__new__(kind)
    Model.__init__(model, native)
    warn(notices)
    return model
