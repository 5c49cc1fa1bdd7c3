"""What it takes for a claim to hold. No verdict but "too little data" can come from a wide interval."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from kindof.core.arrays import Floats
from kindof.evaluation.inference import resampled_sums

HOLDS, DIFFERS, TOO_LITTLE, UNTESTED = "holds", "differs", "too little data", "cannot be tested"
MIN_NOUNS = 30
"""With fewer, a bootstrap interval is too narrow to trust: six hits out of six give [100, 100]."""
POINTS = 10
"""How far from a published percentage our interval may reach, if that figure is to hold."""
COEFFICIENT = 0.2
"""The same, for a correlation or a kappa."""
TOLERANCE = 0.05
"""How far off a figure may be, as a share of the published one, where nothing is sampled."""
RESAMPLES, SEED = 1000, 0


class Claim(NamedTuple):
    claim: str
    published: str
    ours: str
    verdict: str


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, figures: Mapping[str, Any], key: str) -> "Estimate":
        """From a result's `key` and `key_interval`."""
        return cls(figures[key], *figures[f"{key}_interval"])

    @classmethod
    def from_draws(cls, value: float, draws: Floats) -> "Estimate":
        return cls(float(value), *np.percentile(draws, [2.5, 97.5]).tolist())

    def text(self, style: str = ".1f", unit: str = "") -> str:
        value, low, high = (format(each, style).replace("-", "−") for each in self)
        return f"{value}{unit} [{low}, {high}]"


def mean(figures: Any) -> Estimate:
    """Of a figure for each noun."""
    return Estimate.from_draws(np.mean(figures), _resampled_means(figures, SEED))


def difference_of_means(first: Any, second: Any) -> Estimate:
    """Between two groups of nouns, each resampled by itself."""
    draws = _resampled_means(first, SEED) - _resampled_means(second, SEED + 1)
    return Estimate.from_draws(np.mean(first) - np.mean(second), draws)


def _resampled_means(figures: Any, seed: int) -> Floats:
    column = np.sort(np.asarray(figures, dtype=float))[:, None]
    return resampled_sums(column, RESAMPLES, seed)[:, 0] / len(column)


def lead(comparisons: Iterable[Mapping[str, Any]], measure: str, ranker: str, other: str) -> Estimate | None:
    """How far `ranker` is above `other` on the words that both were scored on; None if they were not compared."""
    for row in comparisons:
        if row["metric"] == measure and {row["a"], row["b"]} == {ranker, other}:
            low, high = row["interval"]
            if row["a"] == ranker:
                return Estimate(row["difference"], low, high)
            return Estimate(0.0 - row["difference"], 0.0 - high, 0.0 - low)
    return None


def exactly(holds: bool) -> str:
    """The verdict on a claim that involves no sampling."""
    return HOLDS if holds else DIFFERS


def matches(ours: Estimate, least: float, most: float, margin: float) -> str:
    """Whether our figure is the published one, which is anything from `least` to `most`."""
    if ours.high < least or ours.low > most:
        return DIFFERS
    return HOLDS if least - margin <= ours.low and ours.high <= most + margin else TOO_LITTLE


def all_positive(differences: Sequence[Estimate]) -> str:
    """Whether every one of these differences is above zero."""
    if any(each.high < 0 for each in differences):
        return DIFFERS
    return HOLDS if all(each.low > 0 for each in differences) else TOO_LITTLE


def given_enough(claims: Iterable[Claim], nouns: int) -> list[Claim]:
    """The same claims, with no verdict either way if they rest on too few nouns."""
    if nouns >= MIN_NOUNS:
        return list(claims)
    return [each if each.verdict == UNTESTED else each._replace(verdict=TOO_LITTLE) for each in claims]
