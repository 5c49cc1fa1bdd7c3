"""The default ranker's scores, computed ahead for every word in every sense."""

from __future__ import annotations

from functools import lru_cache
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING

from kindof.core.errors import KindofError
from kindof.core.files import SNAPSHOTS
from kindof.core.store import Store
from kindof.lexicon.editions import builtin_taxonomy, cache_path
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.pooling import pool

if TYPE_CHECKING:
    from kindof.core.arrays import Floats, Ints

LEVELS = ("superordinate", "basic")


class AnswerTable:
    """A *row* is one candidate of one member. A *cost* is -log P in thousandths."""

    UNIT = 0.001

    def __init__(self, path: Path, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.store = store = Store(path, "answers")
        if store.meta["taxonomy"] != taxonomy.store.digest:
            raise KindofError(f"{path} was made for another taxonomy; rebuild it")
        self.candidates = store.ragged("candidates")
        # By row.
        self.costs, self._says = store.view("costs"), store.view("says")
        # By member.
        self.sense_costs, self.inherited = store.view("sense_costs"), store.view("inherited")
        # By word: whether the ranker was fitted on it.
        self.fitted = store.view("fitted")

    def say(self, row: int) -> int:
        """The member that is the word to say a row's candidate with."""
        return self.taxonomy.first_member[self.candidates.values[row]] + self._says[row]

    def probabilities(self, rows: Ints | slice = slice(None)) -> Floats:
        """P(candidate | sense) for many rows at once."""
        return self._decoded("costs", rows)

    def sense_weights(self, members: Ints | slice = slice(None)) -> Floats:
        """What `priors` divides among a word's senses, for many members at once."""
        return self._decoded("sense_costs", members)

    def _decoded(self, name: str, at: Ints | slice) -> Floats:
        import numpy as np

        return np.exp(self.store.array(name)[at] * -self.UNIT)

    def priors(self, members: list[int]) -> list[float]:
        """How likely each sense is to be the one meant, out of context."""
        weights = [exp(-self.UNIT * self.sense_costs[member]) for member in members]
        return [weight / sum(weights) for weight in weights]

    def pool(self, members: list[int], priors: list[float]) -> tuple[dict[int, float], dict[int, int]]:
        """By candidate synset: its probability summed over these senses, and the sense that gives it most."""
        return pool(
            (self.candidates.values[row], prior * exp(-self.UNIT * self.costs[row]), member)
            for member, prior in zip(members, priors, strict=True)
            for row in self.candidates.span(member)
        )

    def choose(self, members: list[int], priors: list[float]) -> tuple[int, list[tuple[int, float]]]:
        """The sense that gives most to the best pooled candidate, and its rows with their probabilities, best first."""
        total, giver = self.pool(members, priors)
        if not total:
            return members[0], []
        member, synsets = giver[max(total, key=total.__getitem__)], self.candidates.values
        rows = [(row, min(total[synsets[row]], 1.0)) for row in self.candidates.span(member)]
        return member, sorted(rows, key=lambda each: -each[1])


def open_table(taxonomy: Taxonomy, level: str) -> AnswerTable:
    if level not in LEVELS:
        raise KindofError(f"unknown level {level!r}; choose {' or '.join(LEVELS)}")
    return _open_table(taxonomy, level)


@lru_cache(maxsize=8)
def _open_table(taxonomy: Taxonomy, level: str) -> AnswerTable:
    shipped = AnswerTable(SNAPSHOTS / f"{level}.kindof", builtin_taxonomy())
    if taxonomy.store.digest == shipped.taxonomy.store.digest:
        return shipped
    path = cache_path(level, (taxonomy.store.digest, shipped.store.digest))
    if not path.exists():
        from kindof.rankers.default.carry import carry_over

        carry_over(shipped, taxonomy, level, path)
    return AnswerTable(path, taxonomy)
