"""Do people agree on a noun's superordinate? Valid only where each made one choice from the candidates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import convolve
from scipy.stats import binom, poisson

from kindof.core.arrays import Ints
from kindof.gold import model_labels
from kindof.gold.votes import Gold
from kindof.lexicon.taxonomy import Taxonomy

ALPHA = 0.05
MAX_VOTES = 100_000


def kappa(votes: Sequence[int], *, uniform: bool = False) -> float | None:
    """K = (P(A) - P(E)) / (1 - P(E)), with P(E) from the votes or, if `uniform`, 1 / k. None where undefined."""
    n = sum(votes)
    if n < 2:
        return None
    agreement = sum(each * (each - 1) for each in votes) / (n * (n - 1))
    chance = 1 / len(votes) if uniform else sum(each**2 for each in votes) / n**2
    return None if chance == 1 else (agreement - chance) / (1 - chance)


@lru_cache(maxsize=256)
def _simulated_tops(k: int, n: int, trials: int, seed: int) -> Ints:
    return np.random.default_rng([seed, k, n]).multinomial(n, np.full(k, 1 / k), size=trials).max(axis=1)


def simulated_p(k: int, n: int, top: int, trials: int = 10_000, seed: int = 0) -> float:
    """The paper's test: how often n random choices among k give some candidate `top` votes or more."""
    return float((_simulated_tops(k, n, trials, seed) >= top).mean())


@lru_cache(maxsize=2**16)
def exact_p(k: int, n: int, top: int) -> float:
    """The same probability, exactly."""
    union = float(k * binom.sf(top - 1, n, 1 / k))
    if 2 * top > n or union < 1e-12:  # Two candidates cannot both get there, or as good as cannot.
        return min(union, 1.0)
    # A multinomial is k Poisson counts given their sum. `reached[t]` is P(sum so far is t, and one has `top`).
    total = np.arange(n + 1)
    one = poisson.pmf(total, n / k)
    low, high = np.where(total < top, one, 0), np.where(total < top, 0, one)
    reached = high
    for done in range(1, k):
        reached = (convolve(reached, low) + convolve(poisson.pmf(total, done * n / k), high))[: n + 1]
    return float(np.clip(reached[n] / poisson.pmf(n, n), 0, 1))


def analyse(nouns: Iterable[tuple[str, dict[str, int]]], trials: int = 10_000, seed: int = 0) -> dict[str, Any]:
    """The paper's analysis of each (word, votes for every candidate), and of all together."""
    rows, shares = [], []
    for word, by_label in nouns:
        votes = list(by_label.values())
        k, n, top = len(votes), sum(votes), max(votes)
        if n:
            shares += [each / n for each in votes]
            exact = exact_p(k, n, top)
            rows.append({
                "word": word,
                "k": k,
                "n": n,
                "favourite": " / ".join(label for label, each in by_label.items() if each == top),
                "share": round(top / n, 4),
                "kappa": _rounded(kappa(votes)),
                "kappa_uniform": _rounded(kappa(votes, uniform=True)),
                "p_simulated": simulated_p(k, n, top, trials, seed),
                "p_exact": float(f"{exact:.4g}"),
                "significant": exact < ALPHA,
                "votes": {label: each for label, each in by_label.items() if each},
            })  # fmt: skip

    return {
        **_summary(rows),
        "histogram_all": _histogram(shares),
        "histogram_favourites": _histogram([row["share"] for row in rows]),
        "by_noun": rows,
    }


def _summary(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    def mean(key: str) -> float | None:
        known = [row[key] for row in rows if row[key] is not None]
        return _rounded(float(np.mean(known))) if known else None

    means = {key: mean(key) for key in ("kappa", "kappa_uniform", "p_exact")}
    return {"nouns": len(rows), "clear_favourite": mean("significant"), **means}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _histogram(shares: list[Any]) -> list[int]:
    return np.bincount((np.array(shares) * 10 + 1e-9).astype(int).clip(max=9), minlength=10).tolist()


def why_not_choices(gold: Gold) -> str | None:
    """Why the test does not apply to a gold, or None if it does."""
    if gold.nouns.empty:
        return "it has no noun with a candidate among its answers"
    ballots = gold.ballots[(gold.ballots["answer"] != "") & (gold.ballots["votes"] > 0)]
    totals = ballots.groupby("item")["votes"].sum()
    tasks = set(ballots["task"].str.lower())
    if model_labels.TASK in tasks:
        return "it is model-labelled, and so says nothing of how far people agree"
    if (ballots["votes"] % 1 != 0).any() or totals.max() > MAX_VOTES:
        return f"its votes are not counts of up to {MAX_VOTES:,} people"
    if totals.max() < 2:
        return "it has one answer for each noun"
    if tasks == {"choice"}:
        return None
    if tasks != {""} or (ballots["row"] < 0).any():
        return "its answers were not all chosen from the candidates"
    if (ballots["participant"] != "").all():
        return "people gave several answers each" if ballots.duplicated(["item", "participant"]).any() else None
    return None if totals.nunique() == 1 else "its nouns have unequal totals, and no participant or task column"


def gold_agreement(gold: Gold, taxonomy: Taxonomy, trials: int = 10_000, seed: int = 0) -> dict[str, Any]:
    """The paper's analysis of a gold of forced choices, also by supersense; for any other, why it does not apply."""
    if reason := why_not_choices(gold):
        return {"not_applicable": reason}
    votes = pd.Series(gold.votes["votes"].to_numpy(dtype=int), gold.pairs["label"])[gold.chosen]
    by_noun = votes.groupby(gold.votes["item"].to_numpy()[gold.chosen])
    tallies = [dict(zip(each.index, each.tolist(), strict=True)) for _, each in by_noun]
    found = analyse(zip(gold.nouns["word"], tallies, strict=True), trials, seed)

    arrays, groups = taxonomy.arrays, defaultdict(list)
    for row, synset in zip(found["by_noun"], arrays.member_synset[gold.nouns["member"]], strict=True):
        row |= {"supersense": str(arrays.supersense_names[synset]), "proper": bool(arrays.proper[synset])}
        groups[row["supersense"]].append(row)
    return found | {"by_supersense": {name: _summary(groups[name]) for name in sorted(groups)}}
