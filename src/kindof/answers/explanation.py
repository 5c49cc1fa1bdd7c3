"""The hierarchy above a word, with each candidate's features and probability."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kindof.answers.answerer import Answerer
from kindof.answers.results import Answer
from kindof.candidates.pairs import make_pairs
from kindof.counts.resources import Resources
from kindof.features.base import Extractor, extract


@dataclass(frozen=True)
class Node:
    synset: str
    label: str
    gloss: str
    distance: int
    parents: list[str]
    probability: float | None
    """None for what is no candidate."""
    features: dict[str, float]


@dataclass(frozen=True)
class Explanation:
    answer: Answer
    nodes: list[Node]
    """From the root down to the word's own sense."""

    def to_dict(self) -> dict[str, Any]:
        return {**self.answer.to_dict(), "hierarchy": [vars(node) for node in self.nodes]}

    def levels(self) -> dict[str, int]:
        """The longest path down from a root, so that every link points the same way."""
        levels: dict[str, int] = {}
        for node in self.nodes:
            levels[node.synset] = 1 + max((levels[parent] for parent in node.parents), default=-1)
        return levels


def explain(
    answerer: Answerer, text: str, context: str | None, extractors: Sequence[Extractor], resources: Resources
) -> Explanation:
    taxonomy, member = answerer.taxonomy, answerer.read(text, context).member
    [answer] = answerer.answer([text], [context])
    pairs = make_pairs(taxonomy, np.array([member]))
    features = extract(extractors, pairs, resources).set_index(pairs["candidate"]).to_dict("index")
    probabilities = {each.synset: each.probability for each in answer.candidates}
    sense = taxonomy.member_synset[member]
    distances = {sense: 0, **dict(zip(taxonomy.ancestors[sense], taxonomy.distances[sense], strict=True))}
    order: dict[int, None] = {}

    def visit(synset: int) -> None:
        for parent in taxonomy.parents[synset] if synset not in order else []:
            visit(parent)
        order[synset] = None

    visit(sense)
    nodes = [
        Node(
            taxonomy.names[synset],
            taxonomy.lemmas[member] if synset == sense else taxonomy.label(synset),
            taxonomy.glosses[synset],
            distances[synset],
            [taxonomy.names[parent] for parent in taxonomy.parents[synset]],
            probabilities.get(taxonomy.names[synset]),
            {str(name): value for name, value in features.get(synset, {}).items()},
        )
        for synset in order
    ]
    return Explanation(answer, nodes)
