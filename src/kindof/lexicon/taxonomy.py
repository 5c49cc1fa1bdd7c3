"""A compiled noun taxonomy.

Three things have integer ids: a *synset*; a *word*, which is a folded lemma; and a *member*, which is one word
in one synset. Nothing here imports numpy; `Taxonomy.arrays` has the same data for whole-table work.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kindof.core.files import PathLike
from kindof.core.store import Store
from kindof.lexicon.language import ENGLISH, English, Language, Tabulated, fold_of
from kindof.lexicon.spelling import squeeze

if TYPE_CHECKING:
    from kindof.lexicon.graph import Arrays

FIRST_NOUN_ILI, PWN30_NOUNS = 35545, 82115
"""The Collaborative Interlingual Index numbers WordNet 3.0's nouns from here, in the order of their offsets."""
IRREGULAR_MARGIN = 2
"""How many more tagged uses a singular needs, for a lemma to be read as its irregular plural."""


class Taxonomy:
    def __init__(self, path: PathLike) -> None:
        self.store = store = Store(path, "taxonomy")
        self.edition: str = store.meta["edition"]
        self.supersenses: list[str] = store.meta["supersenses"]
        self.language: str = store.meta.get("language", ENGLISH)
        """A code such as en or fr."""
        self.is_english = self.language == ENGLISH
        self.grammar: Language = English(store) if self.is_english else Tabulated(store)
        self.fold = fold_of(self.language)
        """Turns text into the spelling in which `words` are indexed."""
        # By synset.
        self.names = store.strings("names")
        self.offsets = store.strings("offsets")
        self.glosses = store.strings("glosses")
        self.examples = store.strings("examples")
        self.supersense = store.view("supersense")
        self.proper = store.view("proper")
        self.parents = store.ragged("parents")
        self.parts = store.ragged("parts")
        self.ancestors = store.ragged("ancestors")
        self.distances = store.ragged("distances")
        self.first_member = store.view("first_member")
        # By member.
        self.lemmas = store.strings("lemmas")
        self.key_tails = store.strings("key_tails")
        self.tagged = store.view("tagged")
        self.member_word = store.view("member_word")
        self.member_synset = store.view("member_synset")
        # By word.
        self.words = store.strings("words")
        self.senses = store.ragged("senses")
        self._by_squeezed = store.view("by_squeezed")

    def __len__(self) -> int:
        return len(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return Taxonomy, (self.store.path,)

    @cached_property
    def arrays(self) -> Arrays:
        from kindof.lexicon.graph import Arrays

        return Arrays(self)

    def members(self, synset: int) -> range:
        return range(self.first_member[synset], self.first_member[synset + 1])

    def label(self, synset: int) -> str:
        """A synset's first lemma."""
        return self.lemmas[self.first_member[synset]]

    def key(self, member: int) -> str:
        """A member's sense key, or '' if its edition has none."""
        tail = self.key_tails[member]
        return tail and f"{self.words[self.member_word[member]].replace(' ', '_')}%{tail}"

    def ili(self, synset: int) -> int:
        """The number in a synset's interlingual id, or 0 if its wordnet gives it none."""
        if self.edition == "pwn:3.0" and len(self) == PWN30_NOUNS:
            return FIRST_NOUN_ILI + synset
        return self.store.view("ilis")[synset] if self.store.meta.get("has_ilis") else 0

    @cached_property
    def synsets_by_ili(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for synset in range(len(self)):
            if ili := self.ili(synset):
                found.setdefault(ili, []).append(synset)
        return found

    def spelt_like(self, word: str) -> list[int]:
        """The words that differ from this one only in spaces, hyphens, full stops and apostrophes."""

        def key(at: int) -> str:
            return squeeze(self.words[at])

        order, target = self._by_squeezed, squeeze(word)
        start = bisect_left(order, target, key=key)
        return order[start : bisect_right(order, target, start, min(start + 16, len(order)), key=key)].tolist()

    def usage(self, word: int) -> float:
        """How common a word is: its tags as a noun in SemCor, or in another language its uses in a billion words."""
        if not self.is_english:
            return self.store.view("frequencies")[word]
        return sum(self.tagged[member] for member in self.senses[word])

    def spellings(self, word: str) -> list[str]:
        """A spelling, then each that it could be an inflected form of, whether or not they are words."""
        return [word, *self.grammar.bases(word)]

    def bases(self, word: str) -> list[int]:
        """The words of which this spelling is an inflected form, such as a plural."""
        found = (self.words.find(base) for base in self.spellings(word) if base != word)
        return list(dict.fromkeys(at for at in found if at is not None))

    def forms(self, word: int) -> set[str]:
        """The folded spellings that count as this word in running text: itself and its plurals.

        A plural that is a word in its own right is among them only if it `competes`.
        """
        spelling, known = self.words.all[word], self.words.positions
        plurals = self.grammar.written_forms(spelling)
        return {spelling, *(form for form in plurals if form not in known or self.competes(word, known[form]))}

    def competes(self, base: int, word: int) -> bool:
        """Whether a lemma that looks like the plural of `base` is also read as that: shoes is, stamina is not."""
        margin = IRREGULAR_MARGIN if self.grammar.needs_evidence(self.words[word]) else 0
        return len(self.words[base]) > 2 and self.usage(base) > self.usage(word) + margin
