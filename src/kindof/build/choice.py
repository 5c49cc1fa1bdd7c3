"""A model of one choice among several: a softmax over the rows of each group."""

from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize

from kindof.core.arrays import Floats, Ints, group_max, group_sum, softmax


@dataclass(frozen=True)
class Recipe:
    ridge: float = 3.0
    identity_ridge: float = 1.0
    rounds: int = 300
    leaves: int = 8
    rate: float = 0.04
    tree_share: float = 0.5
    latent: bool = False
    """If so, a row's target is the chance of success given that row, and the fit makes success likely."""


def with_relative(features: pd.DataFrame, group: Ints) -> Floats:
    """Each feature, then how far it is below the best in its group."""
    values = features.to_numpy(np.float32)
    return np.hstack([values, values - features.groupby(group).transform("max").to_numpy(np.float32)])


class Choice:
    """The mean of a conditional logit and of boosted trees, which err in different ways.

    The logit may have a weight for each row's `identity`, such as its candidate.
    """

    def __init__(
        self,
        recipe: Recipe,
        features: pd.DataFrame,
        group: Ints,
        target: Floats,
        weight: Floats,
        identity: Ints | None = None,
    ) -> None:
        self._recipe, group = recipe, pd.factorize(group)[0]

        def goal(p: Floats) -> Floats:
            joint = p * target if recipe.latent else target
            return joint / group_sum(joint, group)

        self._fill, self._scale = features.mean(), features.std().replace(0, 1)
        self._known = pd.Index(np.unique([] if identity is None else identity))
        design = self._design(features, identity)
        ridge = np.repeat([recipe.ridge, recipe.identity_ridge], [features.shape[1], len(self._known)])

        def loss(w: Floats) -> tuple[float, Floats]:
            p = softmax(design @ w, group).clip(min=1e-30)
            fit = goal(p) * np.log(group_sum(p * target, group) if recipe.latent else p)
            return ridge @ w**2 / 2 - weight @ fit, ridge * w + design.T @ (weight * (p - goal(p)))

        self._linear = minimize(loss, np.zeros(len(ridge)), jac=True, method="L-BFGS-B", options={"maxiter": 200}).x

        def objective(scores: Any, _data: Any) -> tuple[Floats, Floats]:
            p = softmax(scores, group)
            return weight * (p - goal(p)), weight * (p * (1 - p) + 1e-3)

        settings = {
            "objective": objective,
            "learning_rate": recipe.rate,
            "num_leaves": recipe.leaves,
            "min_data_in_leaf": 30,
            "lambda_l2": 10,
            "feature_fraction": 0.3,
            "feature_pre_filter": False,
            "max_bin": 63,
            "deterministic": True,
            "force_col_wise": True,
            "num_threads": 1,
            "verbose": -1,
        }
        self._trees = lightgbm.train(
            settings, lightgbm.Dataset(with_relative(features, group), params=settings), recipe.rounds
        )

    def _design(self, features: pd.DataFrame, identity: Ints | None) -> sparse.csr_array:
        dense = ((features - self._fill) / self._scale).fillna(0).to_numpy(float)
        column = np.full(len(dense), -1) if identity is None else self._known.get_indexer(pd.Index(identity))
        rows = np.flatnonzero(column >= 0)
        indicators = sparse.csr_array((np.ones(len(rows)), (rows, column[rows])), shape=(len(dense), len(self._known)))
        return sparse.hstack([sparse.csr_array(dense), indicators], format="csr")

    def scores(self, features: pd.DataFrame, group: Ints, identity: Ints | None = None) -> Floats:
        """Log probabilities, up to a constant for each group."""
        share = self._recipe.tree_share
        trees = np.asarray(self._trees.predict(with_relative(features, group), raw_score=True, num_threads=0))
        scores = share * trees + (1 - share) * (self._design(features, identity) @ self._linear)
        return scores - group_max(scores, group)
