"""Intervals and significance. Nouns are the unit that is resampled and paired."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

from kindof.core.arrays import Floats

_DRAWS_AT_ONCE = 50


def resampled_sums(figures: Floats, resamples: int, seed: int) -> Floats:
    """Each column's sum, in a row for each draw of as many rows as `figures` has, with replacement."""
    size, rng, sums = len(figures), np.random.default_rng(seed), []
    for start in range(0, resamples, _DRAWS_AT_ONCE):
        batch = range(min(_DRAWS_AT_ONCE, resamples - start))
        times_drawn = [np.bincount(rng.integers(size, size=size), minlength=size) for _ in batch]
        sums.append(np.array(times_drawn, dtype=float) @ figures)
    return np.vstack(sums)


def bootstrap(figures: Floats, resamples: int = 1000, seed: int = 0) -> Floats:
    """The 95% percentile interval of each column's mean, as rows (low, high). NaN is left out."""
    known = ~np.isnan(figures)
    total, count = np.hsplit(resampled_sums(np.hstack([np.where(known, figures, 0), known]), resamples, seed), 2)
    means = np.divide(total, count, out=np.full_like(total, np.nan), where=count > 0)
    return np.nanpercentile(means, [2.5, 97.5], axis=0).T


def interval(figures: Any, resamples: int = 1000, seed: int = 0) -> list[float]:
    return [round(float(each), 2) for each in bootstrap(np.asarray(figures, dtype=float)[:, None], resamples, seed)[0]]


def holm(p: Floats) -> Floats:
    """Holm's step-down correction for making all of these comparisons."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def compare(per_noun: Mapping[str, pd.DataFrame], metric: str, resamples: int, seed: int) -> list[dict[str, Any]]:
    """Wilcoxon's signed-rank test for every two rankers, on the nouns that both were scored on."""
    table = pd.DataFrame({name: figures[metric] for name, figures in per_noun.items()})
    pairs = list(combinations(table, 2))
    if not pairs:
        return []
    differences = np.column_stack([(table[a] - table[b]).round(9) for a, b in pairs])
    changed = [each[np.nan_to_num(each) != 0] for each in differences.T]
    p = np.array(
        [wilcoxon(each, correction=True, method="asymptotic").pvalue if len(each) else 1.0 for each in changed]
    )
    figures = zip(pairs, np.nanmean(differences, axis=0), bootstrap(differences, resamples, seed), holm(p), strict=True)
    return [
        {
            "metric": metric,
            "a": a,
            "b": b,
            "difference": round(float(mean), 2) + 0.0,
            "interval": (bounds.round(2) + 0.0).tolist(),
            "p": float(f"{corrected:.3g}"),
        }
        for (a, b), mean, bounds, corrected in figures
    ]
