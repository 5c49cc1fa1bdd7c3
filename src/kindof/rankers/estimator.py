"""The `@ranker` decorator: any model with scikit-learn's interface, as a learner."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, Ints
from kindof.core.errors import KindofError
from kindof.features.base import Files, Function
from kindof.features.plugin import Plugin, declared, describe_error
from kindof.rankers.training import Examples

SCORING_METHODS = ("predict_proba", "decision_function", "predict")


@dataclass(frozen=True, eq=False)
class Estimator(Plugin):
    """A function that makes a new, unfitted model each time that it is called."""

    kind = "ranker"
    arguments = 0

    def __call__(self, **params: Any) -> Any:
        return self.function(**{**self.params, **params})

    def fit(self, examples: Examples) -> "FittedEstimator":
        with self.blamed():
            model = self()
        if not hasattr(model, "fit") or not any(hasattr(model, method) for method in SCORING_METHODS):
            raise KindofError(
                f"ranker {self.name!r} returned a {type(model).__name__}; it must return a model with fit, and "
                "predict_proba or predict"
            )
        with self.blamed():
            # Each fold gets a copy, lest a function that returns one shared model carry votes from fold to fold.
            model = deepcopy(model)
            wants_groups = "group" in inspect.signature(model.fit).parameters
            options = {"group": np.unique(examples.noun, return_counts=True)[1]} if wants_groups else {}
            model.fit(examples.features.reset_index(drop=True), examples.winners.astype(int), **options)
        return FittedEstimator(self, model)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report an exception in the user's model as one line that names it."""
        try:
            yield
        except Exception as error:
            raise KindofError(f"ranker {self.name!r} raised {describe_error(error, self.source)}") from error


@dataclass(frozen=True)
class FittedEstimator:
    estimator: Estimator
    model: Any

    def score(self, features: pd.DataFrame, noun: Ints) -> Floats:
        method = next(each for each in SCORING_METHODS if hasattr(self.model, each))
        with self.estimator.blamed():
            scores = np.asarray(getattr(self.model, method)(features.reset_index(drop=True)), dtype=float)
        if scores.ndim == 2:  # A column for each class, and the winners' is the last.
            scores = scores[:, -1]
        if scores.shape != (len(features),) or not np.isfinite(scores).all():
            raise KindofError(f"ranker {self.estimator.name!r}: {method} must give a finite number for each row")
        return scores


@overload
def ranker(function: Function, /) -> Estimator: ...
@overload
def ranker(*, name: str | None = None, files: Files = ()) -> Callable[[Function], Estimator]: ...
def ranker(function: Function | None = None, /, *, name: str | None = None, files: Files = ()) -> Any:
    """Make a ranker of `function()`, which returns a model with `fit`, and `predict_proba` or `predict`.

    kindof fits it fold by fold, on a column for each extractor, with 1 for the candidates that people chose most and
    0 for the rest. The function's arguments are its parameters, and `files` is as for `feature`.
    """

    def decorate(function: Function) -> Estimator:
        return Estimator(name or function.__name__, function, declared(files))

    return decorate if function is None else decorate(function)
