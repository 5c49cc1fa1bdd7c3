"""What stands in for corpus counts in a language other than English, where the user gives none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, Ints, take
from kindof.lexicon.taxonomy import Taxonomy


@dataclass(frozen=True)
class WordFrequencies:
    """The frequencies that were compiled into a wordnet. They say nothing of which words occur together."""

    taxonomy: Taxonomy
    contexts = 0

    @property
    def source(self) -> str | None:
        """Where the frequencies come from; None if there are none for this language."""
        return self.taxonomy.store.meta["sources"]["frequencies"]

    @property
    def name(self) -> str:
        return f"{self.source} ({self.taxonomy.language})" if self.source else "none"

    def frequency(self, vocabulary: pd.Index, words: Ints) -> Floats:
        """Uses in a billion words."""
        if self.source is None:
            return np.full(len(words), np.nan)
        own_ids = self.taxonomy.arrays.words.get_indexer(vocabulary[words])
        return take(self.taxonomy.store.array("frequencies").astype(float), own_ids, np.nan)

    def presence(self, vocabulary: pd.Index, words: Ints) -> Floats:
        return np.full(len(words), np.nan)

    def together(self, vocabulary: pd.Index, words: Ints, labels: Ints) -> Floats:
        return np.full(len(words), np.nan)
