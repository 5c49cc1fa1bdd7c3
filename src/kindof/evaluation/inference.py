"""Intervals and significance. Words are the unit that is resampled and paired."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

from kindof.core.arrays import Floats, Ints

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
    # Each column is sorted, so that its interval depends neither on the order of the words nor on the other columns.
    figures = np.sort(figures, axis=0)
    known = ~np.isnan(figures)
    total, count = np.hsplit(resampled_sums(np.hstack([np.where(known, figures, 0), known]), resamples, seed), 2)
    drawn = np.divide(total, count, out=np.full_like(total, np.nan), where=count > 0)
    return np.nanpercentile(drawn, [2.5, 97.5], axis=0).T


def interval(figures: Any, resamples: int = 1000, seed: int = 0) -> list[float]:
    return [round(float(each), 2) for each in bootstrap(np.asarray(figures, dtype=float)[:, None], resamples, seed)[0]]


def holm(p: Floats) -> Floats:
    """Holm's step-down correction for making all of these comparisons."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def pooled_mean(figures: Floats, word: Ints, resamples: int, seed: int) -> tuple[float, list[float]]:
    """The mean of percentages of which each `word` has several, and its interval."""
    by_word = pd.Series(figures).groupby(word).agg(["sum", "size"])
    mean = float(figures.mean())
    # The same mean, written as a mean over words, so that words can be resampled.
    influence = mean + (by_word["sum"] - mean * by_word["size"]) / by_word["size"].mean()
    return round(mean, 2), np.clip(interval(influence, resamples, seed), 0, 100).tolist()


def means(
    per_word: Mapping[str, pd.DataFrame], measures: Sequence[str], unit: str, resamples: int, seed: int, digits: int = 4
) -> dict[str, dict[str, Any]]:
    """For each table: its number of rows, under the key `unit`, and each measure's mean and interval, or None."""
    filled = {name: figures[list(measures)] for name, figures in per_word.items() if len(figures)}
    empty = dict.fromkeys([*measures, *(f"{measure}_interval" for measure in measures)])
    found: dict[str, dict[str, Any]] = {name: {unit: len(figures), **empty} for name, figures in per_word.items()}
    if filled:
        table = pd.concat(filled, axis=1)
        bounds = (bootstrap(table.to_numpy(), resamples, seed).round(2) + 0.0).tolist()  # + 0.0 makes -0.0 into 0.0.
        for (name, measure), mean, bound in zip(product(filled, measures), table.mean().tolist(), bounds, strict=True):
            found[name] |= {measure: round(mean, digits) + 0.0, f"{measure}_interval": bound}
    return found


def best_of(figures: Mapping[str, Mapping[str, Any]], names: Sequence[str], measure: str) -> str | None:
    return max((name for name in names if name in figures), key=lambda name: figures[name][measure], default=None)


def plain_number(value: float) -> float:
    """For JSON: 3 and not 3.0."""
    return int(value) if value == int(value) else round(float(value), 6)


def compare(
    per_word: Mapping[str, pd.DataFrame], measures: Sequence[str], resamples: int, seed: int
) -> list[dict[str, Any]]:
    """For each measure, a test of every two rankers that have a word in common."""
    rows = []
    for measure in measures:
        table = pd.DataFrame({name: figures[measure] for name, figures in per_word.items()})
        scored = {name: table[name].notna().to_numpy() for name in per_word}
        pairs = [(a, b) for a, b in combinations(per_word, 2) if (scored[a] & scored[b]).any()]
        rows += [{"metric": measure, **test} for test in paired_tests(table, pairs, resamples, seed)]
    return rows


def paired_tests(
    table: pd.DataFrame, pairs: Sequence[tuple[str, str]], resamples: int, seed: int
) -> list[dict[str, Any]]:
    """Wilcoxon's signed-rank test of each pair of columns, on the rows that both have, with Holm's correction."""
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
            "a": a,
            "b": b,
            "difference": round(float(mean), 2) + 0.0,
            "interval": (bounds.round(2) + 0.0).tolist(),
            "p": float(f"{corrected:.3g}"),
        }
        for (a, b), mean, bounds, corrected in figures
    ]
