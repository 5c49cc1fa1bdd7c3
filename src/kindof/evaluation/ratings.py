"""Scoring against graded ratings, by Spearman's correlation over all the rated pairs."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
from scipy.stats import norm, rankdata

from kindof.core.arrays import Floats, Ints
from kindof.evaluation.inference import holm, resampled_sums


def spearman(scores: Floats, ratings: Floats) -> float | None:
    """A pair whose score is NaN ranks below all the others. None if either side never varies."""
    rho = float(_pearson(_moments(scores, ratings).sum(axis=0)))
    return None if np.isnan(rho) else rho


def compare_with_ratings(
    scores: Mapping[str, Floats], ratings: Floats, word: Ints, resamples: int = 1000, seed: int = 0
) -> dict[str, Any]:
    """Each system's correlation with its interval, and a paired test for every two systems.

    Each array has an entry for each rated pair, and `word` numbers their words. Words are resampled, and each pair
    keeps the ranks that it has in the whole gold.
    """
    _, word = np.unique(word, return_inverse=True)
    rankers: dict[str, dict[str, Any]] = {}
    resampled = {}
    for name, given in scores.items():
        rho = spearman(given, ratings)
        rankers[name] = {"scored": int(np.count_nonzero(~np.isnan(given))), "spearman": None, "spearman_interval": None}
        if rho is not None:
            by_word: Any = np.column_stack([np.bincount(word, column) for column in _moments(given, ratings).T])
            resampled[name] = rho, np.nan_to_num(_pearson(resampled_sums(by_word, resamples, seed)))
            rankers[name] |= {"spearman": round(rho, 3) + 0.0, "spearman_interval": _bounds(resampled[name][1])}
    comparisons = []
    for (a, (rho_a, draws_a)), (b, (rho_b, draws_b)) in combinations(resampled.items(), 2):
        spread = float(np.std(draws_a - draws_b))
        comparisons.append({
            "metric": "spearman",
            "a": a,
            "b": b,
            "difference": round(rho_a - rho_b, 3) + 0.0,
            "interval": _bounds(draws_a - draws_b),
            "p": 2 * norm.sf(abs(rho_a - rho_b) / spread) if spread > 1e-9 else 1.0,
        })  # fmt: skip
    for row, corrected in zip(comparisons, holm(np.array([row["p"] for row in comparisons])), strict=True):
        row["p"] = float(f"{corrected:.3g}")
    return {"pairs": len(ratings), "words": int(word.max()) + 1, "rankers": rankers, "comparisons": comparisons}


def _moments(scores: Floats, ratings: Floats) -> Floats:
    """For each pair, the terms whose sums give Pearson's correlation of the two ranks."""
    middle = (len(ratings) + 1) / 2
    x, y = rankdata(np.where(np.isnan(scores), -np.inf, scores)) - middle, rankdata(ratings) - middle
    return np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y])


def _pearson(sums: Floats) -> Floats:
    n, x, y, xx, yy, xy = sums.T
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray((n * xy - x * y) / np.sqrt((n * xx - x * x) * (n * yy - y * y)))


def _bounds(draws: Floats) -> list[float]:
    return [round(float(each), 3) + 0.0 for each in np.percentile(draws, [2.5, 97.5])]
