"""What an extractor may read."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, Ints, take
from kindof.core.errors import KindofError
from kindof.core.files import SNAPSHOTS, PathLike
from kindof.core.store import Store
from kindof.counts.file import Counts, CountSource
from kindof.counts.frequencies import WordFrequencies
from kindof.lexicon.editions import BUILTIN, open_wordnet
from kindof.lexicon.synsets import Synsets
from kindof.lexicon.taxonomy import Taxonomy

BROWNS_IN_A_BILLION = 1000
"""The Brown corpus has a million words."""


class _Contingency(NamedTuple):
    word_ids: Ints
    label_ids: Ints
    with_word: Floats
    with_label: Floats
    with_both: Floats


@dataclass(frozen=True)
class Resources:
    """A wordnet and corpus counts. `counts_source` is a counts file, infini-gram, or None for the built-in ones.

    Those are English, so another language gets its own word frequencies in their place.
    """

    taxonomy: Taxonomy
    counts_source: PathLike | None = None
    _last: list[_Contingency | None] = field(default_factory=lambda: [None], init=False, repr=False, compare=False)

    @cached_property
    def counts(self) -> CountSource:
        source = str(self.counts_source or BUILTIN)
        if source.partition(":")[0] == "infini-gram":
            from kindof.counts.infinigram import InfiniGram

            return InfiniGram.named(source, self.taxonomy)
        if source != BUILTIN:
            return Counts.load(source)
        return builtin_counts() if self.taxonomy.is_english else WordFrequencies(self.taxonomy)

    @cached_property
    def synsets(self) -> Synsets:
        """The way from a pair's synset ids to their offsets, lemmas, interlingual ids, and NLTK's or wn's synsets."""
        return Synsets(self.taxonomy)

    @cached_property
    def brown(self) -> Floats:
        """By word id: how often the word is a noun in the Brown corpus."""
        if not self.taxonomy.is_english:
            raise KindofError(f"the Brown corpus is English, and {self.taxonomy.edition} is not")
        file = Store(SNAPSHOTS / "brown.kindof", "brown")
        at = pd.Index(file.strings("words").all, dtype="str").get_indexer(self.taxonomy.arrays.words)
        return take(file.array("counts"), at, 0)

    @cached_property
    def synset_counts(self) -> Floats:
        """By synset id: each word's Brown count plus one, given to its first sense and to all that lies above it.

        A synset that is no word's first sense has a count of one. In another language a word's count is its uses in
        as many words as Brown has.
        """
        arrays = self.taxonomy.arrays
        uses = (
            self.brown if self.taxonomy.is_english else self.taxonomy.store.array("frequencies") / BROWNS_IN_A_BILLION
        )
        own = np.bincount(arrays.word_first_sense, uses + 1, minlength=len(self.taxonomy))
        return arrays.cumulative(own.clip(min=1))

    def frequency(self, words: pd.Series) -> Floats:
        """How often each word id occurs in the corpus; NaN if it was never counted."""
        return self.counts.frequency(self.taxonomy.arrays.words, words.to_numpy())

    def contingency(self, pairs: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
        """The contexts that hold each pair's word, its label, and both; NaN if never counted."""
        word, label = pairs["word_id"].to_numpy(), pairs["label_id"].to_numpy()
        last = self._last[0]  # Several extractors in a row ask about the same pairs.
        if not (last and np.array_equal(last.word_ids, word) and np.array_equal(last.label_ids, label)):
            vocabulary, counts = self.taxonomy.arrays.words, self.counts
            with_word, with_label = counts.presence(vocabulary, word), counts.presence(vocabulary, label)
            with_both = counts.together(vocabulary, word, label)
            last = self._last[0] = _Contingency(word.copy(), label.copy(), with_word, with_label, with_both)
        return last.with_word.copy(), last.with_label.copy(), last.with_both.copy()

    def coverage(self, pairs: pd.DataFrame) -> dict[str, Any]:
        """The counts in use, and how many of these pairs they say nothing of."""
        if isinstance(self.counts, WordFrequencies):  # No ranker is given co-occurrences, so none are missing.
            return {"counts": self.counts.name, "pairs": len(pairs), "never_counted": 0, "never_together": 0}
        both = self.contingency(pairs)[2]
        never = {"never_counted": int(np.isnan(both).sum()), "never_together": int((both == 0).sum())}
        return {"counts": self.counts.name, "pairs": len(both), **never}


@cache
def builtin_counts() -> Counts:
    return Counts.load(SNAPSHOTS / "counts.kindof")


def open_resources(wordnet: PathLike | None = None, counts: PathLike | None = None) -> Resources:
    return Resources(open_wordnet(wordnet), counts)
