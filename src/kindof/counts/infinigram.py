"""Counts of words from infini-gram (Liu et al. 2024), the nearest thing to the paper's Yahoo!."""

from __future__ import annotations

import os
import re
from itertools import chain, product

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, Ints
from kindof.core.files import home
from kindof.counts.infinigram_service import DISTANCE, MAX_CLAUSE_FREQUENCY, Hits, Service, TermHits
from kindof.lexicon.taxonomy import Taxonomy

URL = "https://api.infini-gram.io/"
INDEX = "v4_dolma-v1_7_llama"
MIN_WORD_SHARE = 0.8
"""A term's pairs are counted only if this share of its hits are the word or its plural."""
MAX_TERM_LENGTH = 400


class InfiniGram:
    """A `CountSource` that asks about a word in each way that the wordnet writes it: turkey, and Turkey.

    The service counts occurrences within `DISTANCE` tokens of each other, to either side. That is read as a corpus
    of contexts of twice that length, each of which holds a word at most once.
    """

    def __init__(self, service: Service, taxonomy: Taxonomy) -> None:
        self.name = f"infini-gram:{service.index}"
        self._service, self._taxonomy = service, taxonomy

    @classmethod
    def named(cls, source: str, taxonomy: Taxonomy) -> InfiniGram:
        """From 'infini-gram' or 'infini-gram:INDEX'. `taxonomy` says how words are written."""
        url = os.environ.get("KINDOF_INFINIGRAM_URL", URL)
        service = Service(source.partition(":")[2] or INDEX, url, home() / "infini-gram.sqlite")
        return cls(service, taxonomy)

    @property
    def contexts(self) -> int:
        return max(self._service.tokens() // (2 * DISTANCE), 1)

    def frequency(self, vocabulary: pd.Index, words: Ints) -> Floats:
        spellings = [self._spellings(word) for word in vocabulary[words]]
        hits = self._service.terms(chain.from_iterable(spellings))
        return np.array([_frequency([hits[term] for term in terms]) for terms in spellings], dtype=float)

    def presence(self, vocabulary: pd.Index, words: Ints) -> Floats:
        return np.minimum(self.frequency(vocabulary, words), self.contexts)

    def together(self, vocabulary: pd.Index, words: Ints, labels: Ints) -> Floats:
        """NaN where the service would count something else: one term inside the other, or mostly longer words."""
        pairs = list(zip(vocabulary[words], vocabulary[labels], strict=True))
        spellings = {word: self._spellings(word) for word in dict.fromkeys(chain.from_iterable(pairs))}
        hits = self._service.terms(chain.from_iterable(spellings.values()))
        countable = {word for word, terms in spellings.items() if _is_countable([hits[term] for term in terms])}
        occurring = {word: [term for term in spellings[word] if hits[term].whole] for word in countable}
        queries = {
            (word, label): list(product(occurring[word], occurring[label]))
            for word, label in pairs
            if word in countable and label in countable and not _nested(word, label)
        }
        both = self._service.pairs(chain.from_iterable(queries.values()))
        found = {
            pair: _total([_whole_words(both[a, b], hits[a], hits[b]) for a, b in asked])
            for pair, asked in queries.items()
        }
        return np.array([found.get(pair, np.nan) for pair in pairs], dtype=float)

    def _spellings(self, word: str) -> list[str]:
        """The lemmas of a folded word, less any that the service would not take as one term."""
        taxonomy = self._taxonomy
        at = taxonomy.words.find(word)
        lemmas = {word} if at is None else {taxonomy.lemmas[member] for member in taxonomy.senses[at]}
        return sorted(each for each in lemmas if len(each) <= MAX_TERM_LENGTH and not {"AND", "OR"} & set(each.split()))


def _total(estimates: list[float]) -> float:
    """The sum over a word's spellings. An unknown part is too small to have been sampled, so it matters only alone."""
    known = float(np.nansum(estimates))
    return np.nan if known == 0 and np.isnan(estimates).any() else known


def _frequency(spellings: list[TermHits]) -> float:
    """How often a word occurs as a whole word. A zero from a sample is not a true zero."""
    if not spellings:
        return np.nan
    return _total([np.nan if hits.approximate and not hits.whole else hits.whole for hits in spellings])


def _is_countable(spellings: list[TermHits]) -> bool:
    """Whether a word's pairs can be told from its hits: it surely never occurs, or few of them are other words."""
    frequency = _frequency(spellings)
    if not frequency > 0:
        return frequency == 0
    occurring = [hits for hits in spellings if hits.whole]
    return sum(hits.whole + hits.plural for hits in occurring) >= MIN_WORD_SHARE * sum(hits.total for hits in occurring)


def _whole_words(both: Hits, *terms: TermHits) -> float:
    """How often two terms are near each other as whole words, estimated from how often their hits are.

    Of a term with 2.9 times `MAX_CLAUSE_FREQUENCY` hits, the engine samples 1 in 2.9 but multiplies its count by 2.
    With 1.9 times as many it multiplies by 1, and calls the count exact. The lost fraction is put back here.
    """
    estimate, sampled = float(both.total), both.approximate
    for term in terms:
        estimate *= term.whole / term.total
        if (excess := term.total / MAX_CLAUSE_FREQUENCY) > 1:
            estimate *= excess / int(excess)
            sampled = True
    return np.nan if sampled and not estimate else estimate


def _nested(a: str, b: str) -> bool:
    """The service matches tokens from the start of a word, so 'snake' is also inside 'snakes' and 'snakebird'."""
    return any(re.search(rf"(?<!\w){re.escape(inner)}", outer) for inner, outer in ((a, b), (b, a)))
