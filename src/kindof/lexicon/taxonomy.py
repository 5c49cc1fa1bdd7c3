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
from kindof.lexicon.spelling import fold, singulars, squeeze, written_plurals

if TYPE_CHECKING:
    from kindof.lexicon.graph import Arrays


class Taxonomy:
    def __init__(self, path: PathLike) -> None:
        self.store = store = Store(path, "taxonomy")
        self.edition: str = store.meta["edition"]
        self.supersenses: list[str] = store.meta["supersenses"]
        self.fold = fold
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
        self._plurals, self._singulars = store.strings("plurals"), store.strings("singulars")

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

    def irregular_singulars(self, word: str) -> list[str]:
        at = self._plurals.find(word)
        return [] if at is None else self._singulars[at].split("\t")

    @cached_property
    def irregular_plurals(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for plural, bases in zip(self._plurals, self._singulars, strict=True):
            for base in bases.split("\t"):
                found.setdefault(base, []).append(plural)
        return found

    def spelt_like(self, word: str) -> list[int]:
        """The words that differ from this one only in spaces, hyphens, full stops and apostrophes."""

        def key(at: int) -> str:
            return squeeze(self.words[at])

        order, target = self._by_squeezed, squeeze(word)
        start = bisect_left(order, target, key=key)
        return order[start : bisect_right(order, target, start, min(start + 16, len(order)), key=key)].tolist()

    def usage(self, word: int) -> int:
        """How often a word was tagged as a noun in SemCor."""
        return sum(self.tagged[member] for member in self.senses[word])

    def spellings(self, word: str) -> list[str]:
        """A spelling, then each that it could be the plural of, whether or not they are words."""
        return [word, *singulars(word, self.irregular_singulars)]

    def bases(self, word: str) -> list[int]:
        """The words of which this spelling is a plural."""
        found = (self.words.find(base) for base in self.spellings(word) if base != word)
        return list(dict.fromkeys(at for at in found if at is not None))

    def forms(self, word: int) -> set[str]:
        """The folded spellings that count as this word in running text: itself and its plurals.

        A plural that is a word in its own right is among them only if it `competes`.
        """
        spelling, known = self.words.all[word], self.words.positions
        plurals = written_plurals(spelling, self.irregular_plurals)
        return {spelling, *(form for form in plurals if form not in known or self.competes(word, known[form]))}

    def competes(self, base: int, word: int) -> bool:
        """Whether a lemma that looks like the plural of `base` is also read as that: shoes is, stamina is not."""
        margin = 0 if self.words[word].endswith(("s", "men")) else 2  # An irregular plural needs more evidence.
        return len(self.words[base]) > 2 and self.usage(base) > self.usage(word) + margin
