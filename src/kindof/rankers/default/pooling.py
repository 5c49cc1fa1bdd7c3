"""Adding up what a word's several meanings give to each answer."""

from collections.abc import Iterable
from typing import TypeVar

Giver = TypeVar("Giver")


def pool(offers: Iterable[tuple[int, float, Giver]]) -> tuple[dict[int, float], dict[int, Giver]]:
    """From (answer, share, giver): each answer's total, and the giver of its largest share."""
    total: dict[int, float] = {}
    largest: dict[int, float] = {}
    givers: dict[int, Giver] = {}
    for answer, share, giver in offers:
        total[answer] = total.get(answer, 0) + share
        if share > largest.get(answer, -1):
            largest[answer], givers[answer] = share, giver
    return total, givers
