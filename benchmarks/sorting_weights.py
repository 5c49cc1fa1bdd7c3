"""Fits the weights in `kindof.rankers.sorting.sorter` on the model-labelled lists of sorted_lists.txt, and prints them.

Each list is sorted in several ways: by its categories' names alone, with examples, and with examples under names that
say nothing.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from kindof.core.arrays import Floats
from kindof.rankers.base import Query
from kindof.rankers.default.namer import Namer
from kindof.rankers.default.names import shipped_names
from kindof.rankers.sorting.categories import read_categories
from kindof.rankers.sorting.sorter import CHOICE, FIT, Sorter, rows_by_text

NONE = "-"
EXAMPLES = 2
PENALTY = 0.02
SHARE_OF_MISFITS = 0.2
"""The share of a user's items that is expected to fit no category."""


class Case(NamedTuple):
    """One item. Its arrays have a row for each meaning and a column for each category."""

    clues: dict[str, Floats]
    log_priors: Floats
    category: int | None


def lists() -> Iterator[dict[str, list[str]]]:
    _, *blocks = Path(__file__).with_name("sorted_lists.txt").read_text(encoding="utf-8").strip().split("\n\n")
    for block in blocks:
        lines = (line.split(": ") for line in block.splitlines())
        yield {category: items.split(", ") for category, items in lines}


def cases(listed: dict[str, list[str]], examples: int, named: bool) -> Iterator[Case]:
    rng, categories = random.Random(0), [name for name in listed if name != NONE]
    names = categories if named else [f"Box {number}" for number in range(1, len(categories) + 1)]
    into = {name: rng.sample(listed[category], examples) for name, category in zip(names, categories, strict=True)}
    sorter = Sorter(Namer(shipped_names(), "superordinate"), read_categories(into))
    items = [(item, name) for name in listed for item in listed[name] if sorter.given(item) is None]
    meanings, _, clues = sorter.clues([Query(item) for item, _ in items])
    for at, rows in rows_by_text(meanings):
        own = {name: clues.get(name, 0 * clues["constant"])[rows] for name in CHOICE | FIT}
        _, name = items[at]
        log_priors = np.log([[meaning.prior] for meaning in meanings[rows]])
        yield Case(own, log_priors, None if name == NONE else categories.index(name))


def stacked(case: Case, names: dict[str, float]) -> Floats:
    return np.stack([case.clues[name] for name in names], axis=-1)


def choice_weights(fitting: list[Case]) -> Floats:
    """By maximum likelihood, with each item's meaning unknown."""
    shape = (len(fitting), *np.max([case.clues["constant"].shape for case in fitting], axis=0))
    clues, priors, right = np.zeros((*shape, len(CHOICE))), np.full(shape, -np.inf), np.full(shape, -np.inf)
    for at, case in enumerate(fitting):
        meanings, categories = case.clues["constant"].shape
        clues[at, :meanings, :categories], priors[at, :meanings, :categories] = stacked(case, CHOICE), case.log_priors
        right[at, :, case.category] = 0

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = clues @ weights + priors
        total, own = (logsumexp(each, axis=(1, 2), keepdims=True) for each in (scores, scores + right))
        slope = np.tensordot(np.exp(scores - total) - np.exp(scores + right - own), clues, axes=3)
        return (total - own).sum() + PENALTY * weights @ weights, slope + 2 * PENALTY * weights

    return minimize(loss, np.zeros(len(CHOICE)), jac=True, method="L-BFGS-B").x


def fit_weights(every: list[Case], choice: Floats) -> Floats:
    """Logistic regression on the clues about the meaning and category chosen."""
    rows, fits = [], np.array([case.category is not None for case in every])
    for case in every:
        scores = stacked(case, CHOICE) @ choice + case.log_priors
        rows.append(stacked(case, FIT)[np.unravel_index(scores.argmax(), scores.shape)])
    weights = {True: (1 - SHARE_OF_MISFITS) / fits.mean(), False: SHARE_OF_MISFITS / (1 - fits.mean())}
    model = LogisticRegression(C=1 / (2 * PENALTY), fit_intercept=False, class_weight=weights, max_iter=1000)
    return model.fit(rows, fits).coef_[0]


def main() -> None:
    ways = [(0, True), (EXAMPLES, True), (EXAMPLES, False)]
    every = [case for listed in lists() for way in ways for case in cases(listed, *way)]
    choice = choice_weights([case for case in every if case.category is not None])
    print("CHOICE =", dict(zip(CHOICE, choice.round(1).tolist(), strict=True)))
    print("FIT =", dict(zip(FIT, fit_weights(every, choice).round(1).tolist(), strict=True)))


if __name__ == "__main__":
    main()
