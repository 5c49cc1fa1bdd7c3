"""The row orders that the language models' snapshot and the ranker's evidence share."""

from functools import cached_property

import numpy as np
import pandas as pd

from kindof.candidates.pairs import all_pairs
from kindof.core.arrays import Ints, expand, starts_of
from kindof.lexicon.lookup import find_words, word_senses
from kindof.lexicon.taxonomy import Taxonomy


class Layout:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy, self.arrays = taxonomy, taxonomy.arrays
        self.pairs = all_pairs(taxonomy)
        self.member, self.candidate = self.pairs["member"].to_numpy(), self.pairs["candidate"].to_numpy()
        self._starts = starts_of(self.member, len(taxonomy.lemmas))

    def rows_of(self, members: Ints) -> tuple[Ints, Ints]:
        """For each pair of these members: which of them it belongs to, and its row in `pairs`."""
        return expand(self._starts, members)

    @cached_property
    def wordings(self) -> pd.DataFrame:
        """A row for each `pair` and each `lemma` of its candidate. It `counts` unless a nearer candidate has it too."""
        pair, lemma = expand(self.arrays.first_member, self.candidate)
        word = self.arrays.member_word[lemma]
        counts = ~pd.Series(self.member[pair] * len(self.taxonomy.words) + word).duplicated().to_numpy()
        return pd.DataFrame({"pair": pair, "lemma": lemma, "counts": counts})

    @cached_property
    def readings(self) -> pd.DataFrame:
        """A row for each `word` and each `member` that it may mean, as a plural too; `typed` is how it is spelt."""
        taxonomy, arrays = self.taxonomy, self.arrays
        senses = [word_senses(taxonomy, find_words(taxonomy, word)) for word in taxonomy.words]
        word = np.repeat(np.arange(len(senses)), list(map(len, senses)))
        # People type lower case, so a word is put to the model that way unless it is only ever a name.
        lower = arrays.lemmas == arrays.words[arrays.member_word]
        order = arrays.word_members[np.argsort(~lower[arrays.word_members], kind="stable")]
        typed = pd.Series(order).groupby(arrays.member_word[order]).first().to_numpy()
        return pd.DataFrame({"word": word, "member": np.concatenate(senses), "typed": typed[word]})
