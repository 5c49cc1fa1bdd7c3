"""Lining up another language's words with the English words for the same synsets.

Such a wordnet does not say which sense of a word is usual, nor which word for a synset. Both are judged from how often
the language uses each word, beside how often English uses its translations. The constants were chosen on the training
words of `jdm`.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from kindof.core.arrays import Floats, Ints, group_max, group_sum
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.frequencies import word_frequencies
from kindof.lexicon.language import ENGLISH
from kindof.lexicon.spelling import fold

UNSEEN = 10
"""Uses in a billion words that are added to every word's, so that one which is in no list is merely rare."""
MISMATCH_POWER = 0.65
"""A translation is less likely by this power of the ratio between the two words' frequencies."""
COMMON_POWER = 0.25
"""It is more likely by this power of the English word's frequency."""
EXCESS_POWER = 2
"""A word that is commoner than all the English words for a synset owes that to other meanings, as French être does
among the words for animal. It is a worse name by this power of the excess."""
COGNATE_FACTOR = 3
"""How much better a name is for being spelt just like an English one."""
TRANSLATION_POWER = 0.25
"""A name is better by this power of the chance that it translates the usual English name."""
LEAST_CHANCE = 1e-9
UNTAGGED = 0.5
"""The SemCor count that is added to every English sense's."""


def english_synsets(ilis: Sequence[int]) -> Ints:
    """For the number in each interlingual id, the built-in synset that has it, or -1."""
    synsets = builtin_taxonomy().synsets_by_ili
    return np.array([synsets[ili][0] if ili in synsets else -1 for ili in ilis], dtype=np.int64)


def semcor_weights() -> Floats:
    """By built-in member: how usual that sense of its word is."""
    english = builtin_taxonomy().arrays
    return (english.member_tagged + UNTAGGED) / (1 + english.member_rank)


@cache
def _english_frequencies() -> Floats:
    """By built-in word."""
    words = builtin_taxonomy().words.all
    found = word_frequencies(words, ENGLISH, lambda word: [word + "s"] if word.isalpha() and len(word) > 2 else [])
    return np.array(list(found.values())) + UNSEEN


def _shares(values: Floats, groups: Ints) -> Floats:
    return values / group_sum(values, groups)


class Alignment:
    """`members` has a row for each word in each synset, numbered from 0.

    Its columns are the folded `word`; its `frequency`; the `synset`'s number; and `english`, from `english_synsets`.
    """

    def __init__(self, members: pd.DataFrame) -> None:
        self._size, self._synset = len(members), members["synset"].to_numpy()
        self._word = members["word"].factorize()[0]
        self._has_frequencies = bool(members["frequency"].any())
        if self._has_frequencies:
            self._frequency = members["frequency"].to_numpy(float) + UNSEEN
        else:  # Commoner words have more senses.
            self._frequency = np.bincount(self._word)[self._word].astype(float)
        self.links = self._link(members)
        """A row for each `member` and each `english_member` of its synset, with the `strength` of that translation."""

    def _link(self, members: pd.DataFrame) -> pd.DataFrame:
        english = builtin_taxonomy().arrays
        theirs = pd.DataFrame({"english": english.member_synset, "english_word": english.member_word})
        ours = members[["word", "english"]].reset_index(names="member")
        links = ours.merge(theirs.reset_index(names="english_member"))
        frequency = _english_frequencies()[links["english_word"]]
        # Words that translate each other have many synsets in common, and are about equally frequent.
        strength = links.groupby(["word", "english_word"])["member"].transform("size") * frequency**COMMON_POWER
        if self._has_frequencies:
            ratio = self._frequency[links["member"]] / frequency
            strength /= np.maximum(ratio, 1 / ratio) ** MISMATCH_POWER
        return links.assign(english_frequency=frequency, strength=strength)

    def _through_translations(self, values: Floats) -> Floats:
        """By member: the sum of its English members' values, each times the chance that its word translates theirs."""
        member = self.links["member"].to_numpy()
        chance = _shares(self.links["strength"].to_numpy(), self._word[member])
        return np.bincount(member, chance * values[self.links["english_member"]], self._size) + LEAST_CHANCE

    def _largest(self, values: Floats, default: float) -> Floats:
        """By member: the largest of a value that goes by link."""
        member, found = self.links["member"].to_numpy(), np.full(self._size, default, dtype=float)
        found[member] = group_max(values, member)
        return found

    def name_weights(self) -> Floats:
        """By member: the chance that its synset is called by its word."""
        english, links = builtin_taxonomy().arrays, self.links
        weight = self._frequency.copy()
        if self._has_frequencies:
            excess = self._frequency / self._largest(links["english_frequency"].to_numpy(), np.inf)
            weight /= excess.clip(min=1) ** EXCESS_POWER
        ours, theirs = list(map(fold, links["word"])), english.words[links["english_word"]].tolist()
        likeness = process.cpdist(ours, theirs, scorer=fuzz.ratio) / 100
        weight *= COGNATE_FACTOR ** self._largest(likeness, 0)
        usual_name = _shares((english.member_tagged + 1) / (1 + english.member_place) ** 2, english.member_synset)
        weight *= self._through_translations(usual_name) ** TRANSLATION_POWER
        return _shares(weight, self._synset)

    def sense_weights(self, english_weights: Floats) -> Floats:
        """By member: the chance that its word means its synset. `english_weights` go by built-in member.

        A sense is likelier if the word's translations have it, and if the word is the usual name for it.
        """
        english_chances = _shares(english_weights, builtin_taxonomy().arrays.member_word)
        return _shares(self._through_translations(english_chances) * self.name_weights(), self._word)
