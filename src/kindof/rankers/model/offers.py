"""The names that a text could be given before any gold standard is known, and what speaks for each.

A name's *key* is the form in which the open protocol compares it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import log1p
from typing import NamedTuple

from kindof.gold.folding import fold_answer
from kindof.lexicon.lookup import UnknownNounError, find, find_words, word_senses
from kindof.rankers.base import Ranking
from kindof.rankers.default.ranker import DefaultRanker

SOURCES = ("own", "head", "answer")
"""Whose ancestors are offered: those of the text's own senses, of its head's, and of the default ranker's answers."""
EVIDENCE = (
    *("default", "default_place", "encoder", "ending", "beginning", "inside", "suffix", "gloss", "gloss_place"),
    *(f"{source}_{what}" for source in SOURCES for what in ("weight", "nearness", "strength")),
    *("same_case", "synonym", "lemma_place", "lemma_share", "depth"),
)
"""What may speak for a name. Each is 0 where it does not apply."""
MOST_OFFERS = 60
MOST_SENSES, MOST_ANSWERS = 8, 4
LONGEST_NAME = 3
"""In words, for a name that is found inside a text or a gloss."""
MOST_WORDS, GLOSS_WORDS = 12, 14
SHORTEST_SUFFIX = 4
STEP_UP = 0.75
"""The share of its strength that an ancestor keeps with each step up."""
CACHED = 200_000
WORD = re.compile(r"[^\s,;:()\[\]\"/]+")


@dataclass(slots=True)
class Offer:
    word: str
    synset: int | None
    evidence: dict[str, float] = field(default_factory=dict)
    """Under the names in `EVIDENCE`."""
    strength: float = 0.0
    """A rough sum of the evidence, which decides the offers that are kept."""

    def keep_most(self, what: str, value: float) -> None:
        if value > self.evidence.get(what, 0):
            self.evidence[what] = value

    def add(self, what: str, value: float) -> None:
        self.evidence[what] = self.evidence.get(what, 0) + value


class Offers(dict[str, Offer]):
    """One text's offers, by key."""

    def of(self, key: str, word: str, synset: int | None = None) -> Offer:
        """The offer of a name. Whoever makes it first decides its spelling and its synset."""
        offer = self.get(key)
        if offer is None:
            offer = self[key] = Offer(word, synset)
        elif offer.synset is None:
            offer.synset = synset
        return offer


class Lemma(NamedTuple):
    """A name at or above some synset."""

    key: str
    word: str
    synset: int
    distance: int
    place: float
    """1 for its synset's first lemma, 1/2 for the second, and so on."""
    share: float
    """Of the word's uses, those in this synset."""
    depth: int


Senses = list[tuple[int, float]]
"""Synsets, each with its weight."""


class Offerer:
    """Makes the offers for texts under one wordnet."""

    def __init__(self, default: DefaultRanker) -> None:
        self.taxonomy, self._table = default.taxonomy, default.table
        self.key = lru_cache(CACHED)(lambda name: fold_answer(name, self.taxonomy))
        self.keys_of = lru_cache(CACHED)(self._keys_of)
        self.lemmas_above = lru_cache(CACHED)(self._lemmas_above)
        self.usual_synset = lru_cache(CACHED)(self._usual_synset)
        self.about_name = lru_cache(CACHED)(self._about_name)

    def senses(self, text: str, ranking: Ranking) -> dict[str, Senses]:
        """For each of `SOURCES`, the synsets to start from. `ranking` is the default ranker's."""
        synsets = self.taxonomy.names.positions
        own = [] if ranking.head else [(synsets[each.name], each.probability) for each in ranking.senses]
        answers = [(synsets[each.synset], each.probability) for each in ranking.candidates if each.synset]
        return {"own": own[:MOST_SENSES], "head": self._head_senses(text), "answer": answers[:MOST_ANSWERS]}

    def offers(
        self, text: str, ranking: Ranking, senses: dict[str, Senses], guesses: Iterable[tuple[str, float]]
    ) -> dict[str, Offer]:
        """The strongest offers for a text, by key. `guesses` are the encoder's names, with their probabilities."""
        offers, synsets = Offers(), self.taxonomy.names.positions
        for place, candidate in enumerate(ranking.candidates, 1):
            offer = offers.of(self.key(candidate.word), candidate.word, synsets.get(candidate.synset or ""))
            offer.keep_most("default", candidate.probability)
            offer.keep_most("default_place", 1 / place)
            offer.strength += 1
        for source in SOURCES:
            self._offer_ancestors(offers, source, senses[source], capital=text[:1].isupper())
        for name, probability in guesses:
            offer = offers.of(self.key(name), name)
            offer.add("encoder", probability)
            offer.strength += probability**0.5
        self._offer_parts(offers, self.taxonomy.fold(text))
        if self.taxonomy.is_english:
            self._offer_glosses(offers, senses["own"])
        offers.pop("", None)
        strongest = sorted(offers, key=lambda key: -offers[key].strength)[:MOST_OFFERS]
        return {key: offers[key] for key in strongest}

    def _offer_ancestors(self, offers: Offers, source: str, senses: Senses, *, capital: bool) -> None:
        weight_of, nearness_of, strength_of = f"{source}_weight", f"{source}_nearness", f"{source}_strength"
        for synset, weight in senses:
            same_case = source == "own" and bool(self.taxonomy.proper[synset]) == capital
            for lemma in self.lemmas_above(synset):
                offer = offers.of(lemma.key, lemma.word, lemma.synset)
                if source == "own" and lemma.distance == 0:
                    offer.add("synonym", weight)
                    continue
                decay = STEP_UP**lemma.distance
                offer.add(weight_of, weight)
                offer.add(strength_of, weight * decay)
                offer.keep_most(nearness_of, 1 / (1 + lemma.distance))
                offer.keep_most("lemma_place", lemma.place)
                offer.keep_most("lemma_share", lemma.share)
                offer.keep_most("depth", lemma.depth)
                if same_case:
                    offer.keep_most("same_case", decay)
                offer.strength += weight**0.5 * decay * (1 if source == "own" else 0.4)

    def _offer_parts(self, offers: Offers, folded: str) -> None:
        """A phrase may be named by its last words or its first, and a word by its last letters."""
        words = WORD.findall(folded)[:MOST_WORDS]
        for start, end in _spans(len(words)):
            part = " ".join(words[start:end])
            if end - start == len(words):
                continue
            where = "inside"
            if start == 0:
                where = "beginning"
            elif end == len(words):
                where = "ending"
            if where == "ending" or (where == "beginning" and end == 1) or self._is_noun(part):
                offer = offers.of(self.key(part), part)
                offer.keep_most(where, (end - start) / len(words))
                offer.strength += 1
        if words and (len(words) == 1 or not self._is_noun(words[-1])):
            self._offer_suffixes(offers, words[-1])

    def _offer_suffixes(self, offers: Offers, word: str) -> None:
        for start in range(2, len(word) - SHORTEST_SUFFIX + 1):
            if self._is_noun(suffix := word[start:]):
                offer = offers.of(self.key(suffix), suffix)
                offer.keep_most("suffix", 1 - start / len(word))
                offer.strength += 0.5

    def _offer_glosses(self, offers: Offers, senses: Senses) -> None:
        for synset, weight in senses:
            words = self.gloss_words(synset)
            for start, end in _spans(len(words)):
                name = " ".join(words[start:end])
                if len(name) >= SHORTEST_SUFFIX and self._is_noun(name):
                    offer = offers.of(self.key(name), name)
                    offer.add("gloss", weight)
                    offer.keep_most("gloss_place", 1 / (1 + start))
                    offer.strength += weight / (1 + start / 2)

    def at_and_above(self, synset: int) -> list[tuple[int, int]]:
        """The distance and id of a synset and of each of its ancestors, nearest first."""
        return sorted(
            [(0, synset), *zip(self.taxonomy.distances[synset], self.taxonomy.ancestors[synset], strict=True)]
        )

    def gloss_words(self, synset: int) -> list[str]:
        return WORD.findall(self.taxonomy.glosses[synset].lower())[:GLOSS_WORDS]

    def _is_noun(self, folded: str) -> bool:
        return folded in self.taxonomy.words.positions

    def _head_senses(self, text: str) -> Senses:
        """The senses of the longest known part that may name a phrase's kind."""
        taxonomy = self.taxonomy
        folded = taxonomy.fold(text)
        for head in taxonomy.grammar.heads(folded):
            if head != folded and (words := find_words(taxonomy, head)):
                return self._weighed(word_senses(taxonomy, words))[:MOST_SENSES]
        return []

    def _weighed(self, members: list[int]) -> Senses:
        synsets = [self.taxonomy.member_synset[member] for member in members]
        return sorted(zip(synsets, self._table.priors(members), strict=True), key=lambda each: -each[1])

    def _keys_of(self, synset: int) -> list[str]:
        return sorted({self.key(self.taxonomy.lemmas[member]) for member in self.taxonomy.members(synset)})

    def _lemmas_above(self, synset: int) -> list[Lemma]:
        """Each name once, at the nearest synset that has it."""
        taxonomy, found = self.taxonomy, dict[str, Lemma]()
        for distance, above in self.at_and_above(synset):
            depth = 1 + len(taxonomy.ancestors[above])
            for place, member in enumerate(taxonomy.members(above), 1):
                word, senses = taxonomy.lemmas[member], taxonomy.senses[taxonomy.member_word[member]]
                share = (1 + taxonomy.tagged[member]) / sum(1 + taxonomy.tagged[each] for each in senses)
                key = self.key(word)
                if key not in found or found[key].distance == 0:
                    found[key] = Lemma(key, word, above, distance, 1 / place, share, depth)
        return list(found.values())

    def _usual_synset(self, name: str) -> int | None:
        """The likeliest sense of a name, or of its head."""
        try:
            return self._weighed(find(self.taxonomy, name, heads=True).members)[0][0]
        except UnknownNounError:
            return None

    def _about_name(self, key: str) -> tuple[float, float, float]:
        """How common a name is, or -1 if the wordnet lacks it; its number of senses; and its number of words."""
        taxonomy = self.taxonomy
        word = taxonomy.words.positions.get(key)
        if word is None:
            return -1, 0, len(key.split())
        return round(log1p(taxonomy.usage(word))), len(taxonomy.senses[word]), len(key.split())


def _spans(words: int) -> Iterator[tuple[int, int]]:
    """The start and end of each run of words that is short enough to be a name."""
    for start in range(words):
        for end in range(start + 1, min(start + LONGEST_NAME, words) + 1):
            yield start, end
