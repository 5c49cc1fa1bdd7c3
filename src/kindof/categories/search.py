"""The search for the partition of greatest category utility.

A partition's utility is the sum of its clusters' guessing-game CU(c,F). Raising it is the same as lowering the *loss*:
the squared distance from each row's values, as ones and zeros, to the proportions in its cluster. That is k-means,
except that a missing cell leaves its row out of one attribute, which the libraries' k-means cannot do.

A trial picks centres by k-means++ (Arthur and Vassilvitskii), moves rows to their nearest centres (Lloyd), and then
makes any move of a row that still lowers the loss (Hartigan). The best of many trials is kept.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kindof.categories.rows import Rows
from kindof.core.arrays import Floats, Ints

SEED = 0
SAMPLE = 4_000
"""Of more distinct rows than this, the trials see a sample. The best trial is then finished on them all."""
FEWEST_TRIALS, MOST_TRIALS = 6, 40
WORK = 10_000_000
"""Between those limits, trials × cells × clusters comes to this."""
FRESH_EVERY = 3
"""One trial in so many starts afresh. The others replace one centre of the best partition so far."""
MOST_ROUNDS = 50
MOST_POLISHED = 200_000
"""Over so many rows × clusters, one row shifts a centre too little for single moves to be worth their time."""
PATIENCE = 4
"""In picking the number of clusters, so many more are tried after the best so far."""
MOST_PICKED = 50
TIE = 1e-10
"""Utilities that are closer than this are equal."""
WEIGHT_DIGITS = 12
"""Clusters whose weights agree to so many digits are equally heavy."""


@dataclass(frozen=True)
class Partition:
    rows: Rows
    cluster: Ints
    """(row,): the cluster that each row is in, from 0. No cluster is empty."""
    counts: Floats
    """(cluster, value): the weight of the cluster's rows that have the value."""

    @cached_property
    def observed(self) -> Floats:
        """(cluster, value): the weight of the cluster's rows that have any value of that attribute."""
        return self.rows.by_attribute(self.counts)

    @cached_property
    def centres(self) -> Floats:
        """(cluster, value): P(f | c), or P(f) where the attribute is missing throughout the cluster."""
        unseen = np.tile(self.rows.proportions, (len(self.counts), 1))
        return np.divide(self.counts, self.observed, out=unseen, where=self.observed > self.rows.negligible)

    @cached_property
    def utility(self) -> float:
        rows = self.rows
        return float((self.counts * self.centres / rows.observed).sum() - rows.proportions @ rows.proportions)

    def moved(self, movers: Ints, to: Ints) -> "Partition":
        """The partition in which the rows `movers` are in the clusters `to`."""
        cluster = self.cluster.copy()
        cluster[movers] = to
        leaving = self.rows.counts(self.cluster[movers], len(self.counts), movers)
        arriving = self.rows.counts(to, len(self.counts), movers)
        return Partition(self.rows, cluster, self.counts - leaving + arriving)


def best_partition(rows: Rows, groups: int | None) -> Ints:
    """Each row's cluster, among `groups` or as many as give the greatest mean CU(c,F). The heaviest cluster is 0.

    A row with no weight goes to the nearest cluster, and one with no values to the heaviest.
    """
    searched = rows.take(rows.informative)
    if groups == 1 or len(searched) == 1:
        return np.zeros(len(rows), dtype=np.int64)
    sample = searched.sample(SAMPLE, np.random.default_rng(SEED)) if len(searched) > SAMPLE else searched
    best = _best_trial(sample, groups) if groups else _best_number(sample)
    if sample is not searched:
        best = _settle(searched, best.centres)
        if len(searched) * len(best.counts) <= MOST_POLISHED:
            best = _polish(best)
    if not groups and best.utility < TIE:
        return np.zeros(len(rows), dtype=np.int64)

    heaviest_first = np.argsort(-np.bincount(best.cluster, searched.weights).round(WEIGHT_DIGITS), kind="stable")
    cluster = np.empty(len(rows), dtype=np.int64)
    cluster[rows.informative] = np.argsort(heaviest_first)[best.cluster]
    if not rows.informative.all():
        losses = _losses(searched, best.centres[heaviest_first])
        cluster[~rows.informative], _ = _nearest(rows.take(~rows.informative), losses)
    return cluster


def _nearest(rows: Rows, losses: Floats) -> tuple[Ints, Floats]:
    """The cluster in which each row has the least loss, and that loss. `losses` are as `_losses` gives them."""
    by_value = np.ascontiguousarray(losses.T)
    cluster, loss = [], []
    for has in rows.blocks:
        distances = has @ by_value
        cluster.append(distances.argmin(axis=1))
        loss.append(distances[np.arange(len(distances)), cluster[-1]])
    return np.concatenate(cluster), np.concatenate(loss)


def _best_number(rows: Rows) -> Partition:
    """The partition with the greatest utility for each cluster, which is how Corter and Gluck compare levels."""
    best = _best_trial(rows, 2)
    for groups in range(3, min(len(rows), MOST_PICKED) + 1):
        if groups > len(best.counts) + PATIENCE:
            break
        found = _best_trial(rows, groups)
        if found.utility / groups > best.utility / len(best.counts) + TIE:
            best = found
    return best


def _best_trial(rows: Rows, groups: int) -> Partition:
    random = np.random.default_rng(SEED)
    trials = np.clip(WORK // (rows.values.size * groups), FEWEST_TRIALS, MOST_TRIALS)

    def trial(kept: list[Floats]) -> Partition:
        return _polish(_settle(rows, _add_centres(rows, kept, groups, random)))

    best = trial([])
    for number in range(1, trials):
        kept = []
        if number % FRESH_EVERY:
            kept = list(best.centres)
            del kept[random.integers(groups)]
        found = trial(kept)
        if found.utility > best.utility + TIE:
            best = found
    return best


def _losses(rows: Rows, centres: Floats) -> Floats:
    """(cluster, value): the loss from having the value in that cluster, for each unit of weight."""
    return (1 - 2 * centres + rows.by_attribute(centres**2)) / rows.observed


def _add_centres(rows: Rows, kept: list[Floats], groups: int, random: np.random.Generator) -> Floats:
    """Add rows to the centres `kept` until there are `groups`. The worse a row is served, the likelier it is taken."""
    centres = list(kept) or [rows.as_centre(rows.draw(rows.weights, random))]
    _, loss = _nearest(rows, _losses(rows, np.array(centres)))
    while len(centres) < groups:
        centres.append(rows.as_centre(rows.draw(rows.weights * loss, random)))
        _, at_newest = _nearest(rows, _losses(rows, np.array(centres[-1:])))
        loss = np.minimum(loss, at_newest)
    return np.array(centres)


def _assign(rows: Rows, centres: Floats) -> Ints:
    """Each row's nearest centre. A centre that gets no row is given the worst served one that can be spared."""
    cluster, loss = _nearest(rows, _losses(rows, centres))
    for empty in np.flatnonzero(np.bincount(cluster, minlength=len(centres)) == 0):
        spare = np.flatnonzero(np.bincount(cluster)[cluster] > 1)
        cluster[spare[loss[spare].argmax()]] = empty
    return cluster


def _settle(rows: Rows, centres: Floats) -> Partition:
    """Move all rows to their nearest centres and work the centres out anew, until no row moves."""
    cluster = _assign(rows, centres)
    partition = Partition(rows, cluster, rows.counts(cluster, len(centres)))
    for _ in range(MOST_ROUNDS):
        cluster = _assign(rows, partition.centres)
        movers = np.flatnonzero(cluster != partition.cluster)
        if not len(movers):
            break
        partition = partition.moved(movers, cluster[movers])
    return partition


def _polish(partition: Partition) -> Partition:
    """Make the moves that pay only because a row shifts the centres that it leaves and joins."""
    for _ in range(MOST_ROUNDS):
        to, gain = _best_moves(partition)
        movers = np.argsort(-gain, kind="stable")[: np.count_nonzero(gain > TIE)]
        # Moves that each pay may not pay together, so the weaker half is dropped until they do.
        while len(movers):
            moved = partition.moved(movers, to[movers])
            if moved.utility > partition.utility and np.bincount(moved.cluster, minlength=len(moved.counts)).all():
                break
            movers = movers[: len(movers) // 2]
        if not len(movers):
            break
        partition = moved
    return partition


def _best_moves(partition: Partition) -> tuple[Ints, Floats]:
    """For each row, the best other cluster, and exactly what utility would be gained by moving it alone there.

    In each attribute, a row of weight w that joins a cluster of weight n adds w n / (n + w) times its loss there. By
    leaving one it saves w n / (n - w) times its loss there, or nothing if it was alone.
    """
    rows, own = partition.rows, partition.cluster
    weight = rows.weights[:, None]
    # A missing cell, -1, reads the added column of zeros.
    nothing = np.zeros((len(partition.counts), 1))
    observed = np.hstack([partition.observed, nothing])
    whole_loss = observed * np.hstack([_losses(rows, partition.centres), nothing])

    staying = observed[own[:, None], rows.values] - weight
    staying[staying <= rows.negligible] = np.inf
    saved = (whole_loss[own[:, None], rows.values] / staying).sum(axis=1)
    added = np.array(
        [
            (loss[rows.values] / (n[rows.values] + weight)).sum(axis=1)
            for loss, n in zip(whole_loss, observed, strict=True)
        ]
    )
    added[own, np.arange(len(rows))] = np.inf
    return added.argmin(axis=0), rows.weights * (saved - added.min(axis=0))
