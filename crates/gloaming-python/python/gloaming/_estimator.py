"""What the scikit-learn estimators share."""

from dataclasses import fields
from typing import Any, ClassVar, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from ._data import Data, Floats, by_name, floats, numbered
from ._model import Model
from ._results import Path

Seed: TypeAlias = int | np.random.RandomState | None


class Estimator(BaseEstimator):
    """A setting that is None keeps the default of the Rust crates."""

    model_: Model
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def details(self) -> dict[str, Any]:
        """Every figure of the fit, under the keys of the command line's `--json`."""
        return self._fitted().details

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def save(self, path: Path) -> None:
        """Writes the model to a file that the command line and `gloaming.load` open."""
        self._fitted().save(path)

    def write_report(self, path: Path) -> None:
        """Writes one self-contained HTML page."""
        self._fitted().write_report(path)

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            check_is_fitted(self)
        return self.model_

    def _options(self) -> dict[str, Any]:
        options = {field.name: getattr(self, field.name) for field in fields(self)}
        if isinstance(seed := options.get("random_state"), np.random.RandomState):
            options["random_state"] = seed.randint(2**31 - 1)
        return options

    def _rows(self, X: Data, *, reset: bool = False) -> Floats:
        """Rust checks that values are finite, and names the row and column of one that is not."""
        if reset:
            # So that a fit that fails cannot leave the old model under new columns.
            self.__dict__.pop("model_", None)
        is_plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
        # scikit-learn's own checks take longer than a small fit.
        if is_plain and not hasattr(self, "feature_names_in_"):
            if reset:
                self.n_features_in_ = X.shape[1]
            if X.shape[1] == self.n_features_in_:
                return floats(X, "X", 2)
        if isinstance(X, np.ma.MaskedArray):
            X = floats(X, "X", 2)
        if (columns := by_name(X)) is None:
            return floats(validate_data(self, X, reset=reset, ensure_all_finite=False), "X", 2)
        numbers = [floats(values, f"column `{name}`", 1) for name, values in columns.items()]
        if reset:
            self._set_names(list(columns))
        elif list(columns) != self._names() and hasattr(self, "feature_names_in_"):
            raise ValueError(f"the columns must be {self._names()}, but are {list(columns)}")
        return np.array(numbers).T

    def _set_names(self, names: list[str]) -> None:
        self.n_features_in_ = len(names)
        self.feature_names_in_ = np.array(names, dtype=object)

    def _names(self) -> list[str]:
        names = getattr(self, "feature_names_in_", None)
        return numbered(self.n_features_in_) if names is None else list(names)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if not hasattr(self, "model_"):
            return super()._repr_mimebundle_(**options)  # type: ignore[no-any-return]
        return {"text/plain": repr(self), "text/html": self.model_._repr_html_()}

    def _repr_html_(self) -> str | None:
        return self._repr_mimebundle_().get("text/html")
