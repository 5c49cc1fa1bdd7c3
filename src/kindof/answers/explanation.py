"""The hierarchy above a word, with each candidate's features and probability."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kindof.answers.answerer import Answerer
from kindof.answers.lines import how_guessed
from kindof.answers.results import Answer
from kindof.candidates.pairs import make_pairs
from kindof.counts.resources import Resources
from kindof.features.base import Extractor, extract
from kindof.lexicon.lookup import UnknownNounError
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import GUESSED, Candidate
from kindof.rankers.default.senses import given_member

LEAST_SHOWN = 0.01


@dataclass(frozen=True)
class Node:
    synset: str
    label: str
    gloss: str
    distance: int
    parents: list[str]
    probability: float | None
    """None for what is no candidate."""
    word: str | None
    """The word that a candidate is said with."""
    features: dict[str, float]


@dataclass(frozen=True)
class Explanation:
    answer: Answer
    nodes: list[Node]
    """From the root down to the word's own sense; for a word that WordNet lacks, down to the answer."""

    @property
    def beyond(self) -> list[Candidate]:
        """The candidates that are not in the hierarchy, less the least likely."""
        inside = {node.word for node in self.nodes}
        others = [each for each in self.answer.candidates if each.word not in inside]
        return [each for each in others if each.probability >= LEAST_SHOWN or each.word == self.answer.answer]

    @property
    def basis(self) -> str:
        """What the answer rests on, in a few words."""
        answer = self.answer
        if answer.source == GUESSED:
            return ", ".join(filter(None, [answer.sense, how_guessed(answer.input, answer.head)]))
        return answer.sense or "a meaning that WordNet lacks"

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
    """Raises `UnknownNounError` for a text that has no answer."""
    [answer] = answerer.answer([text], [context])
    if not answer:
        raise UnknownNounError(answer.error)
    taxonomy, lowest = answerer.taxonomy, answer.sense or answer.synset
    if lowest is None:
        return Explanation(answer, [])
    member = given_member(taxonomy, (answer.head or text) if answer.sense else str(answer.answer), lowest)
    sense, pairs = taxonomy.member_synset[member], make_pairs(taxonomy, np.array([member]))
    features: dict[Any, Any] = {}
    if answer.sense:
        usable = [each for each in extractors if not each.lacks(resources)]
        features = extract(usable, pairs, resources).set_index(pairs["candidate"]).to_dict("index")
    distances = {sense: 0, **dict(zip(taxonomy.ancestors[sense], taxonomy.distances[sense], strict=True))}
    # A phrase has the synset of its head, but is not that synset's name.
    named = {(each.synset, each.label): each for each in reversed(answer.candidates)}
    nodes = []
    for synset in _downwards(taxonomy, sense):
        candidate = named.get((taxonomy.names[synset], taxonomy.label(synset)))
        label = taxonomy.lemmas[member] if synset == sense else taxonomy.label(synset)
        node = Node(
            synset=taxonomy.names[synset],
            label=label,
            gloss=taxonomy.glosses[synset],
            distance=distances[synset],
            parents=[taxonomy.names[parent] for parent in taxonomy.parents[synset]],
            probability=candidate.probability if candidate else None,
            word=candidate.word if candidate else None,
            features={str(name): value for name, value in features.get(synset, {}).items()},
        )
        nodes.append(node)
    return Explanation(answer, nodes)


def _downwards(taxonomy: Taxonomy, synset: int) -> list[int]:
    """A synset and its ancestors, each after all of its own."""
    above = [each for parent in taxonomy.parents[synset] for each in _downwards(taxonomy, parent)]
    return list(dict.fromkeys([*above, synset]))
