"""Finding every occurrence of many phrases in a sequence of tokens, at all positions at once."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from kindof.core.arrays import Bools, Ints, starts_of

NO_TOKEN = 0
"""The id of every token that is in no phrase."""


class Matches(NamedTuple):
    """A row for each occurrence of a term: the position of its first token, and the position after its last."""

    start: Ints
    stop: Ints
    term: Ints


@dataclass(frozen=True)
class Trie:
    """Phrases of token ids, each of which stands for one term or more.

    A *node* is the beginning of a phrase. A single token is the node with its own id. Following an *edge* adds a
    token to a node, and edge number `n` leads to the node `vocabulary + n`.
    """

    vocabulary: int
    """How many token ids there are."""
    edge_nodes: Ints
    edge_tokens: Ints
    terms: Ints
    """The terms of the nodes that are whole phrases, node after node."""
    term_starts: Ints
    """Where in `terms` each node's begin."""

    @classmethod
    def build(cls, tokens: Ints, starts: Ints, terms: Ints, vocabulary: int) -> Trie:
        """Phrase `n` is `tokens[starts[n]:starts[n + 1]]`, and stands for `terms[n]`. An empty one is left out."""
        lengths = np.diff(starts)
        starts, lengths, terms = starts[:-1][lengths > 0], lengths[lengths > 0], terms[lengths > 0]
        node, nodes = tokens[starts].astype(np.int64), vocabulary
        edges: list[Ints] = [np.zeros(0, dtype=np.int64)]
        for depth in range(1, lengths.max(initial=0)):
            longer = lengths > depth
            edge, new_edges = pd.factorize(_edge_key(node[longer], tokens[starts[longer] + depth], vocabulary))
            node[longer] = nodes + edge
            nodes += len(new_edges)
            edges.append(new_edges)
        edge_nodes, edge_tokens = np.divmod(np.concatenate(edges), vocabulary)
        ends = pd.DataFrame({"node": node, "term": terms}).drop_duplicates().sort_values("node", kind="stable")
        return cls(
            vocabulary, edge_nodes, edge_tokens, ends["term"].to_numpy(), starts_of(ends["node"].to_numpy(), nodes)
        )

    @cached_property
    def _edges(self) -> pd.Index:
        edges = pd.Index(_edge_key(self.edge_nodes, self.edge_tokens, self.vocabulary))
        edges.get_indexer(edges[:1])  # This builds the hash table, which two threads must not do at once.
        return edges

    @cached_property
    def _has_edges(self) -> Bools:
        return np.bincount(self.edge_nodes, minlength=len(self.term_starts) - 1) > 0

    def find(self, tokens: Ints, context: Ints) -> Matches:
        """Every match, overlapping ones included, shortest first. None runs from one `context` into the next."""
        # These follow the runs of `length` tokens that are nodes: where each starts, and which node it is.
        start, node, length = np.arange(len(tokens), dtype=np.int32), tokens, 1
        found = list(self._matches(start, node, length))
        while len(start):
            open_ended = np.flatnonzero(self._has_edges.take(node) & (start < len(tokens) - length))
            start, node = start[open_ended], node[open_ended]
            edge = self._edges.get_indexer(pd.Index(_edge_key(node, tokens[start + length], self.vocabulary)))
            followed = np.flatnonzero(edge >= 0)
            start, node = start[followed], self.vocabulary + edge[followed]
            in_context = context[start] == context[start + length]
            start, node, length = start[in_context], node[in_context], length + 1
            found += self._matches(start, node, length)
        return Matches(*map(np.concatenate, zip(*found, strict=True)))

    def _matches(self, start: Ints, node: Ints, length: int) -> Iterator[Matches]:
        """For runs of `length` tokens: each node's first term, then the second of the few with two, and so on."""
        at, stop = self.term_starts[:-1].take(node), self.term_starts[1:].take(node)
        while True:
            left = np.flatnonzero(at < stop)
            start, at, stop = start[left], at[left], stop[left]
            yield Matches(start, start + length, self.terms.take(at))
            if not len(left):
                return
            at += 1


def _edge_key(node: Ints, token: Ints, vocabulary: int) -> Ints:
    """One number for a node and a token, since a hash table finds numbers fastest."""
    return node.astype(np.int64) * vocabulary + token
