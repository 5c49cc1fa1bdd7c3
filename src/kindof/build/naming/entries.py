"""The known words and phrases, each with its meanings and its spellings."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from wordfreq import get_frequency_dict

from kindof.build.naming.meanings import Meanings
from kindof.build.naming.vocabulary import zipf_of
from kindof.core.arrays import Floats, group_sum
from kindof.lexicon.lookup import find_words, word_senses
from kindof.lexicon.spelling import head_phrase, squeeze
from kindof.rankers.default.phrases import why_no_thing

# How often a bare word has the meaning that its labeller put first, second and third, and any sense besides.
PLACE_PRIORS = (0.8, 0.11, 0.04)
UNLABELLED_PRIOR = 0.05


class Entries:
    """`keys` has WordNet's words under their own ids, and then the lexicon's other entries."""

    def __init__(self, meanings: Meanings, sense_weights: Floats) -> None:
        self._meanings, self._taxonomy, self._sense_weights = meanings, meanings.taxonomy, sense_weights
        labelled = [entry.key for entry in meanings.entries]
        self.keys = pd.Index(list(dict.fromkeys([*self._taxonomy.words.all, *labelled])), dtype="str")
        self.labelled = self.keys.isin(labelled)
        self.labels = meanings.labels.assign(entry=self.keys.get_indexer(pd.Index(labelled))[meanings.labels["entry"]])
        """`Meanings.labels`, with these entries' ids."""

    @cached_property
    def meanings(self) -> pd.DataFrame:
        """A row for each `entry` and each `meaning` that it may have, with its `prior`; the likeliest comes first."""
        taxonomy = self._taxonomy
        senses = [word_senses(taxonomy, find_words(taxonomy, word)) for word in taxonomy.words]
        senses += [self._meanings.senses(key) for key in self.keys[len(senses) :]]
        entry, member = np.repeat(np.arange(len(senses)), list(map(len, senses))), np.concatenate(senses).astype(int)
        weight = self._sense_weights[member]
        prior = weight / group_sum(weight, entry) * np.where(self.labelled[entry], UNLABELLED_PRIOR, 1)
        places = self.labels["place"].clip(upper=len(PLACE_PRIORS) - 1)
        rows = pd.concat([
            pd.DataFrame({"entry": entry, "meaning": member, "prior": prior}),
            self.labels[["entry", "meaning"]].assign(prior=np.array(PLACE_PRIORS)[places]),
        ])  # fmt: skip
        rows = rows.groupby(["entry", "meaning"], as_index=False)[["prior"]].sum()
        rows["prior"] /= rows.groupby("entry")["prior"].transform("sum")
        return rows.sort_values(["entry", "prior"], ascending=[True, False], kind="stable", ignore_index=True)

    @cached_property
    def zipf(self) -> Floats:
        """By entry: log10 of its uses in a billion words. A phrase is taken as rare."""
        return zipf_of(self.keys, unlisted_rate=1e-8)

    @cached_property
    def forms(self) -> dict[str, int]:
        """Every spelling that is looked up at once. Of two entries that share one, the commoner has it."""
        forms = {key: entry for entry, key in enumerate(self.keys)}
        usage = np.zeros(len(self.keys))
        usage[: len(self._taxonomy.words)] = np.bincount(self._taxonomy.arrays.member_word, self._taxonomy.tagged)
        order = np.lexsort((-self.zipf, -usage)).tolist()
        keys, is_common = self.keys.tolist(), self.labelled | (self.zipf > 1)
        for entry in order:
            for plural in self._plurals(keys[entry]) if is_common[entry] else []:
                forms.setdefault(plural, entry)
        for entry in order:
            forms.setdefault(squeeze(keys[entry]), entry)
        return {form: entry for form, entry in forms.items() if form and not why_no_thing(form)}

    def _plurals(self, key: str) -> Iterator[str]:
        """The plural that is in use, of a word or of a compound's last word. Others are found more slowly."""
        if len(key) < 3 or len(head_phrase(key)) != len(key.replace("-", " ").split()):
            return
        start, space, last = key.rpartition(" ")
        listed = get_frequency_dict("en")
        for plural in self._taxonomy.grammar.possible_forms(last):
            if plural in listed:
                yield start + space + plural
