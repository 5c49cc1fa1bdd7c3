"""The paper's measures. Each takes a row for every candidate and gives a figure for every noun number."""

import numpy as np
import pandas as pd

from kindof.core.arrays import Bools, Floats, Ints, group_max
from kindof.gold.votes import Gold
from kindof.rankers.training import contests


def rank_loss(scores: Floats, winners: Bools, noun: Ints) -> Floats:
    """Eq. 1: the (winner, non-winner) pairs in which the winner scores strictly lower."""
    winner, loser, _ = contests(winners, noun)
    return np.bincount(noun[winner], scores[winner] < scores[loser], noun.max() + 1).astype(float)


def ties(scores: Floats, winners: Bools, noun: Ints) -> Floats:
    """The (winner, non-winner) pairs that score the same. Eq. 1 forgives them, so a constant has no RankLoss."""
    winner, loser, _ = contests(winners, noun)
    return np.bincount(noun[winner], scores[winner] == scores[loser], noun.max() + 1).astype(float)


def ranking_error(scores: Floats, winners: Bools, noun: Ints) -> Floats:
    """Eq. 2: the share of those pairs in which the winner does not score higher."""
    winner, loser, weight = contests(winners, noun)
    return np.bincount(noun[winner], weight * (scores[winner] <= scores[loser]), noun.max() + 1).astype(float)


def top_share(scores: Floats, noun: Ints) -> Floats:
    """For each row, its chance of being picked if a tie at the top is broken at random."""
    top = scores == group_max(scores, noun)
    return top / np.bincount(noun, top)[noun]


def exact_match(scores: Floats, winners: Bools, noun: Ints) -> Floats:
    """The chance that the top-scoring candidate is a winner."""
    return np.bincount(noun, top_share(scores, noun) * winners).astype(float)


class Judge:
    """Applies the measures to scores for one gold's pairs."""

    def __init__(self, gold: Gold) -> None:
        self.gold = gold
        item = gold.nouns.index.get_indexer(pd.Index(gold.votes["item"]))
        self.noun, self.winners = item[gold.chosen], gold.winners[gold.chosen]
        sense = gold.pairs["noun"].to_numpy()
        self._first = -sense == group_max(-sense, item)
        # For the bare word, a candidate that several senses share is one candidate.
        self._pooled = gold.pairs.groupby([item, "candidate"], sort=False).ngroup().to_numpy()
        self._pooled_noun = item[np.unique(self._pooled, return_index=True)[1]]
        votes = self._pool(gold.votes["votes"].to_numpy())
        self._pooled_winners = votes == group_max(votes, self._pooled_noun)

    def _pool(self, values: Floats) -> Floats:
        best = np.full(len(self._pooled_noun), -np.inf)
        np.maximum.at(best, self._pooled, values)
        return best

    def __call__(self, scores: Floats, bare: Floats | None = None) -> pd.DataFrame:
        """A row for each noun, but for those whose scores are NaN.

        Given the bare word, a ranker without `bare` scores of its own takes the first sense, as the paper does.
        """
        scores = np.asarray(scores, dtype=float)
        given = np.nan_to_num(scores[self.gold.chosen]), self.winners, self.noun
        pooled = self._pool(np.nan_to_num(np.where(self._first, scores, -np.inf) if bare is None else np.asarray(bare)))
        figures = {
            "rank_loss": rank_loss(*given),
            "ties": ties(*given),
            "ra": 100 * (1 - ranking_error(*given)),
            "em": 100 * exact_match(*given),
            "bare_em": 100 * exact_match(pooled, self._pooled_winners, self._pooled_noun),
        }
        return pd.DataFrame(figures, self.gold.nouns.index)[
            np.bincount(self.noun, np.isnan(scores[self.gold.chosen])) == 0
        ]

    def random(self) -> pd.DataFrame:
        """What a random order is expected to score."""
        winners, size = np.bincount(self.noun, self.winners), np.bincount(self.noun)
        return self(np.zeros(len(self.gold.pairs))).assign(rank_loss=winners * (size - winners) / 2, ties=0.0, ra=50.0)
