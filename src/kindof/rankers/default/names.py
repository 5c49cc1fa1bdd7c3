"""The names that people would give every known word, computed ahead.

An *entry* is a word or a phrase that WordNet or the model-labelled lexicon holds. It has one or more *meanings*: its
members in WordNet, which keep their ids, and any labelled meanings that WordNet lacks. A *category* is a name with the
synset that it stands for. A *ranking* lists categories with their probabilities, best first. Each meaning has one,
under its own id; so has each entry with several meanings, for when nothing tells them apart.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kindof.core.errors import KindofError
from kindof.core.files import SNAPSHOTS
from kindof.core.index import Index
from kindof.core.store import Store
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.spelling import squeeze, trim
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.pooling import pool

MOST_CANDIDATES = 15
Chances = list[tuple[int, int]]
"""A ranking: categories, each with its probability in thousandths."""
_ARTICLE = re.compile(r"^(an?|the) ")


class First(NamedTuple):
    """By entry: the first answer to the bare entry, and the synset of the meaning that it rests on, or -1."""

    category: memoryview
    name: memoryview
    synset: memoryview
    thousandths: memoryview
    sense: memoryview


class Rankings:
    """The rankings of one level: superordinate or basic."""

    def __init__(self, store: Store, level: str) -> None:
        self._starts, self._categories = store.view(f"{level}.categories.starts"), store.view(f"{level}.categories")
        self._thousandths, self._name = store.view(f"{level}.thousandths"), store.view("category_name")
        self.first = First(*(store.view(f"{level}.first_{field}") for field in First._fields))

    def columns(self, ranking: int) -> tuple[memoryview, memoryview]:
        """A ranking's categories, and their thousandths."""
        start, end = self._starts[ranking], self._starts[ranking + 1]
        return self._categories[start:end], self._thousandths[start:end]

    def __getitem__(self, ranking: int) -> Chances:
        return list(zip(*self.columns(ranking), strict=True))

    def pool(self, meanings: Sequence[int], priors: Sequence[float]) -> tuple[int, Chances]:
        """One ranking for a word that has each meaning with that probability, and the meaning that it rests on.

        The meaning taken is the one that gives most to the best name.
        """
        offers = (
            (self._name[category], prior * thousandths, (meaning, category))
            for meaning, prior in zip(meanings, priors, strict=True)
            for category, thousandths in self[meaning]
        )
        total, giver = pool(offers)
        best = sorted(total, key=total.__getitem__, reverse=True)[:MOST_CANDIDATES]
        return giver[best[0]][0], [(giver[name][1], round(total[name])) for name in best]

    def pool_names_of(self, chosen: int, meanings: Sequence[int], priors: Sequence[float]) -> Chances:
        """A ranking of only the `chosen` meaning's names, each with its probability summed over all the meanings.

        No meaning gives a name more than the chosen one does. Else a stray 'fish' could win for the bass of a band.
        """
        own = {self._name[category]: (category, thousandths) for category, thousandths in self[chosen]}
        total = dict.fromkeys(own, 0.0)
        for meaning, prior in zip(meanings, priors, strict=True):
            for category, thousandths in self[meaning]:
                if (name := self._name[category]) in own:
                    total[name] += prior * min(thousandths, own[name][1])
        return [(own[name][0], round(total[name])) for name in sorted(total, key=total.__getitem__, reverse=True)]


class NameTable:
    def __init__(self, path: Path, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.store = store = Store(path, "names")
        if store.meta["taxonomy"] != taxonomy.store.digest:
            raise KindofError(f"{path} was made for another taxonomy; rebuild it")
        self.levels = {level: Rankings(store, level) for level in ("superordinate", "basic")}
        # By category. The first ones are each name in its usual sense, under the name's own id.
        self.names = store.strings("names")
        self.category_name, self.category_synset = store.view("category_name"), store.view("category_synset")
        self.category_is_lemma = store.view("category_is_lemma")
        # By name: the broad name that it falls under, such as "person" for "singer"; or -1.
        self.broad = store.view("broad")
        # By meaning that WordNet lacks, from 0: the word that has it.
        self.new_words = store.strings("new_words")
        # By form: an entry's folded spelling, its plural, or its spelling without spaces and hyphens.
        self._forms, self._form_entry = Index(store, "forms"), store.view("form_entry")
        # By entry.
        self.meanings, self._priors = store.ragged("meanings"), store.view("priors")
        self.entry_ranking = store.view("entry_ranking")
        self.entry_name, self.entry_zipf = store.view("entry_name"), store.view("entry_zipf")
        self.labelled, self.fitted = store.view("labelled"), store.view("fitted")

    def name(self, category: int) -> str:
        return self.names[self.category_name[category]]

    def sense(self, meaning: int) -> int | None:
        """A meaning's own synset, if WordNet has it."""
        return self.taxonomy.member_synset[meaning] if meaning < len(self.taxonomy.member_synset) else None

    def priors(self, entry: int) -> list[float]:
        """How likely each of an entry's meanings is to be the one meant, out of context."""
        span = self.meanings.span(entry)
        weights = self._priors[span.start : span.stop].tolist()
        total = sum(weights)
        return [weight / total for weight in weights]

    def entry(self, form: str) -> int | None:
        """The entry that has exactly this form."""
        return self._forms.find([form], self._form_entry)[0]

    def entries(self, forms: Sequence[str]) -> list[int | None]:
        return self._forms.find(forms, self._form_entry)

    def meaning_behind(self, entry: int, name: int) -> int:
        """Which of an entry's meanings is the likeliest to be called by a name."""
        meanings, rankings = self.meanings[entry], self.levels["superordinate"]
        if len(meanings) == 1:
            return meanings[0]
        shares = [
            prior * sum(chance for category, chance in rankings[meaning] if self.category_name[category] == name)
            for meaning, prior in zip(meanings, self.priors(entry), strict=True)
        ]
        return meanings[shares.index(max(shares))]

    def find(self, folded: str) -> int | None:
        """The entry that a folded text stands for, by the smallest change to its marks, article or number."""
        bare = trim(folded)
        for spelling in dict.fromkeys([folded, folded.strip("\"'()[]*,;:!?"), bare, _ARTICLE.sub("", bare)]):
            for form in self.taxonomy.spellings(spelling):
                if (entry := self.entry(form)) is not None:
                    return entry
        for form in self.taxonomy.spellings(bare):
            if (entry := self.entry(squeeze(form))) is not None:
                return entry
        return None


@cache
def shipped_names() -> NameTable:
    return NameTable(SNAPSHOTS / "names.kindof", builtin_taxonomy())
