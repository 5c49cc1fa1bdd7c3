"""The analyses in the paper's discussion of Table 3."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import entr

from kindof.core.arrays import Floats, group_max
from kindof.evaluation.inference import interval
from kindof.evaluation.metrics import Judge, top_share
from kindof.features.paper import SIX


def paper_analyses(judge: Judge, scores: pd.DataFrame, per_noun: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    chosen, noun = judge.gold.chosen, judge.noun
    distance = judge.gold.pairs["distance"].to_numpy()[chosen]
    nearest, nearest_winner = np.zeros((2, noun.max() + 1))
    nearest[noun] = -group_max(-distance, noun)
    nearest_winner[noun] = -group_max(np.where(judge.winners, -distance, -np.inf), noun)
    found: dict[str, Any] = {
        "candidates_per_noun": round(len(noun) / len(nearest), 2),
        **_share("within_two_levels", nearest_winner <= 2),
    }
    if six := [each.name for each in SIX if each.name in scores]:
        success = np.array([per_noun[name]["em"] / 100 for name in six])
        picks = np.mean([top_share(scores[name].to_numpy()[chosen], noun) for name in six], axis=0)
        entropy = np.bincount(noun, entr(picks)) / np.log(2)
        found |= _share("oracle", 1 - (1 - success).prod(axis=0))
        found["correlations"] = {
            f"{six[a]}-{six[b]}": correlation(success[a], success[b]) for a, b in combinations(range(len(six)), 2)
        }
        found["entropy_generalisation"] = correlation(entropy, (nearest_winner > nearest).astype(float))
    return found


def _share(name: str, by_noun: Any) -> dict[str, Any]:
    return {name: round(100 * float(by_noun.mean()), 2), f"{name}_interval": interval(100 * by_noun)}


def correlation(a: Floats, b: Floats) -> float | None:
    """Pearson's, or None if either side never varies."""
    return None if min(np.ptp(a), np.ptp(b)) < 1e-9 else round(float(np.corrcoef(a, b)[0, 1]), 3) + 0.0
