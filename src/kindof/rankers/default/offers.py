"""The names that a text in no list of ours might be given, and the evidence for each.

The encoder offers names. So do the known words inside the text, and a known word that it may be a slip for.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.lexicon.spelling import fold
from kindof.rankers.default.encoder import Encoded, Encoder
from kindof.rankers.default.manners import UNKIND_GUESSES
from kindof.rankers.default.names import NameTable
from kindof.rankers.default.phrases import parse

NOTHING = -1
"""In place of a name: the text is no thing."""
ENCODER_OFFERS, PART_OFFERS = 14, 4
LONGEST_PART, MOST_WORDS, MOST_CLAUSES = 3, 16, 5
LONGEST_TYPO_WORDS = 2
SHORTEST_TYPO, LONG_WORD = 4, 9
SHORTEST_PREFIX, SHORTEST_ENDING = 2, 4
UNLIKELY = -12.0
"""The log probability of a name that the encoder does not have."""


class Part(NamedTuple):
    """A known entry that a guess may lean on."""

    text: str
    entry: int
    name: int
    """The entry as a name for a category, as 'cable' is in 'USB cable'; or `NOTHING`."""
    roots: dict[int, float]
    """For each of its names, likeliest first: the square root of its chance."""
    likeliest: list[int]
    categories: dict[int, int]
    """The category of each of its names."""
    columns: list[tuple[int, float]]
    """The encoder's columns for its likeliest names, with their chances."""
    traits: tuple[float, ...]
    """How far it can be trusted: how common and how ambiguous it is, how sure its answer, and whether it is a name."""


NO_PART = Part("", -1, NOTHING, {}, [], {}, [], (0, 0, 0, 0))


class _Leanings(NamedTuple):
    """The known entries that one text brings to mind. Any may be `NO_PART`."""

    head: Part
    """What its first clause ends in."""
    agreed: Part
    """The part that the encoder agrees with most."""
    last: Part
    """What the whole text ends in."""
    ending: Part
    """Without a head: what the word in its place ends in, as 'microkernel' does in 'kernel'."""
    slip: Part
    """What the text may be a typo for, and by how many `slips`."""
    slips: int
    hint: Part
    known: list[Part]
    """All the parts, and how many `words` there are."""
    words: int


class Offer(NamedTuple):
    """What a text's guess is chosen from."""

    names: list[int]
    about_names: list[float]
    """The numbers that speak for the first name, then those for the second, and so on."""
    about_text: list[float]
    parts: tuple[Part, ...]
    slip: Part


class Offers:
    """Finds the names that a text might be given, and the evidence for each."""

    def __init__(self, table: NameTable, encoder: Encoder) -> None:
        if table.store.meta["encoder"] != encoder.store.digest:
            raise KindofError(f"{table.store.path} was made for another encoder; rebuild it")
        self.table, self.encoder = table, encoder
        self._column_names = table.store.view("encoder_names").tolist()
        self._columns = {name: column for column, name in enumerate(self._column_names)}
        self._unkind = {name for name, text in enumerate(table.names.all) if text in UNKIND_GUESSES}
        self._broad, self.proper_name = table.broad, table.names.all.index("name")
        """What is safe to say of any proper name."""
        above = np.array([NOTHING if name == NOTHING else self._broad[name] for name in self._column_names])
        self._by_kind = np.argsort(above, kind="stable")
        self._broad_names, self._kind_starts = np.unique(above[self._by_kind], return_index=True)
        self._part = lru_cache(maxsize=20_000)(self._known_part)

    def _known_part(self, text: str) -> Part | None:
        entry = self.table.entry(text)
        if entry is None and text and " " not in text:
            entry = self.table.find(text)
        if entry is None:
            return None
        ranking = self.table.levels["superordinate"][self.table.entry_ranking[entry]]
        categories = {self.table.category_name[category]: category for category, _ in ranking}
        chances = {name: chance / 1000 for name, (_, chance) in zip(categories, ranking, strict=True)}
        columns = [(self._columns[name], chance) for name, chance in chances.items() if name in self._columns]
        roots = {name: sqrt(chance) for name, chance in chances.items()}
        meanings = self.table.meanings[entry]
        sense = self.table.sense(meanings[0])
        is_name = sense is None or self.table.taxonomy.proper[sense]
        traits = self.table.entry_zipf[entry] / 40, log(len(meanings)), max(roots.values()), is_name
        # That a text is a person, as some known word is too, does not make it rest on that word.
        best, *others = chances
        likeliest = [best, *(name for name in others if self._broad[name] != name)][:PART_OFFERS]
        name = self.table.entry_name[entry]
        return Part(text, entry, name, roots, likeliest, categories, columns[: 2 * PART_OFFERS], traits)

    def _parts(self, words: list[str], whole: str) -> list[Part]:
        """For each word, the longest known phrase that ends in it. The text itself does not count."""
        parts = []
        for end in range(1, len(words) + 1):
            phrases = (" ".join(words[start:end]) for start in range(max(end - LONGEST_PART, 0), end))
            known = (self._part(phrase) for phrase in phrases if phrase != whole and len(phrase) > 2)
            parts.append(next(filter(None, known), NO_PART))
        return parts

    def _ending(self, word: str) -> Part:
        """The longest known word that ends this one."""
        for start in range(SHORTEST_PREFIX, len(word) - SHORTEST_ENDING + 1):
            if self.table.entry(word[start:]) is not None:
                return self._part(word[start:]) or NO_PART
        return NO_PART

    @cached_property
    def _spellings(self) -> list[str]:
        return self.table.store.strings("common").all

    def _slip_for(self, folded: str, most: int) -> tuple[Part, int]:
        """The commonest known entry within `most` slips of the text, and the number of slips."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        first = bisect_left(self._spellings, folded[0])
        alike = self._spellings[first : bisect_left(self._spellings, chr(ord(folded[0]) + 1), first)]
        hits = process.extract(folded, alike, scorer=OSA.distance, score_cutoff=most, limit=None)
        near = [(self._part(text) or NO_PART, slips) for text, slips, _ in hits if slips]
        # Nobody is to be taken for a criminal whose name is spelt nearly the same.
        near = [(part, slips) for part, slips in near if not part.traits[-1] or self._unkind.isdisjoint(part.roots)]
        return max(near, key=lambda hit: (-hit[1], self.table.entry_zipf[hit[0].entry]), default=(NO_PART, 0))

    def __call__(self, texts: Sequence[str], batch: Encoded) -> Iterator[Offer]:
        """An offer for each text of a batch that the encoder made from `texts`."""
        count = min(ENCODER_OFFERS, batch.log_p.shape[1])
        likeliest = np.argpartition(batch.log_p, -count, axis=1)[:, -count:].tolist()
        masses, broad_names = self._broad_masses(batch.log_p).tolist(), self._broad_names.tolist()
        for position, log_p, columns, mass in zip(batch.positions, batch.log_p, likeliest, masses, strict=True):
            by_broad_name = dict(zip(broad_names, mass, strict=True)) | {NOTHING: 0}
            yield self._offer(texts[position], batch.tokens, log_p.data, columns, by_broad_name)

    def _broad_masses(self, log_p: Floats) -> Floats:
        """For each text and each broad name, such as 'person': the probability of all the names under it."""
        return np.add.reduceat(np.exp(log_p.take(self._by_kind, axis=1)), self._kind_starts, axis=1)

    def _leanings(self, folded: str, log_p: memoryview) -> _Leanings:
        phrase = parse(folded)
        clauses = [self._parts(words[:MOST_WORDS], folded) for words in phrase.clauses[:MOST_CLAUSES]] or [[NO_PART]]
        parts = [part for clause in clauses for part in clause]
        known = [part for part in parts if part is not NO_PART]
        agreed = max(known, key=lambda part: _agreement(part, log_p), default=NO_PART)
        slip, slips = NO_PART, 0
        if len(folded) >= SHORTEST_TYPO and len(parts) <= LONGEST_TYPO_WORDS:
            is_long_and_strange = len(folded) >= LONG_WORD and len(known) < len(parts)
            slip, slips = self._slip_for(folded, 2 if is_long_and_strange else 1)
        hint = self._part(phrase.hint) if phrase.hint else None
        head = clauses[0][-1]
        ending = self._ending(phrase.clauses[0][-1]) if head is NO_PART and phrase.clauses else NO_PART
        return _Leanings(head, agreed, parts[-1], ending, slip, slips, hint or NO_PART, known, len(parts))

    def _offer(self, text: str, tokens: int, log_p: memoryview, columns: list[int], masses: dict[int, float]) -> Offer:
        folded = fold(text)
        head, agreed, last, ending, slip, slips, hint, known, words = self._leanings(folded, log_p)
        head_names = _own_names([head, self._part(head.text.rpartition(" ")[2])])
        last_names = _own_names([last, self._part(last.text.rpartition(" ")[2])])
        part_names, hint_names = _own_names(known), _own_names([hint])
        ending_names = _own_names([ending])

        names = {self._column_names[column] for column in columns}
        for part in head, agreed, last, ending, slip:
            names.update(part.likeliest)
        names |= head_names | last_names | hint_names | ending_names | _own_names([agreed])
        head_broad = self._broad[head.likeliest[0]] if head.likeliest else NOTHING
        names |= {NOTHING, self.proper_name, head_broad, max(masses, key=masses.__getitem__)}
        # A bank robber may be called a criminal, but nobody may for having the name of one.
        is_a_name = not text.islower() or head.traits[-1]
        names -= self._unkind if is_a_name else self._unkind.difference(head.likeliest)
        if words == head.text.count(" ") + 1:  # Only an amount was added, and 'milk 1L' is not a kind of milk.
            names -= _own_names([head])

        top = max(map(log_p.__getitem__, columns))
        # The divisors bring each number to about the size of the others.
        about_text = [
            top / 3,
            log_p[0] / 6,
            log(words),
            log(tokens / (words + 2)),
            log(len(folded)) / 2,
            len(known) / words,
            text.istitle(),
            text.islower(),
            max(masses.values()),
            len(head.text) / len(folded),
            last is head,
            len(ending.text) / 6,
            ending.traits[-1],
            self.table.entry_zipf[slip.entry] / 40 if slips else 0,
            slips,
            # Letters that are swapped or left out are a typo more often than one that is changed.
            sorted(folded) == sorted(slip.text),
            len(folded) < len(slip.text),
            len(folded) == len(slip.text),
            *head.traits,
            *last.traits,
            *(log(_agreement(part, log_p) + 0.01) / 2 for part in (head, agreed, last, ending, slip)),
        ]
        ordered = sorted(names)
        about_names: list[float] = []
        for name in ordered:
            column = self._columns.get(name)
            own = UNLIKELY if column is None else max(log_p[column], UNLIKELY)
            broad = NOTHING if name == NOTHING else self._broad[name]
            about_names += (
                own / 3,
                exp(own - top),
                column is None,
                name == NOTHING,
                name == self.proper_name,
                head.roots.get(name, 0),
                agreed.roots.get(name, 0),
                last.roots.get(name, 0),
                ending.roots.get(name, 0),
                slip.roots.get(name, 0),
                name in slip.likeliest[:1],
                name in head_names,
                name in last_names,
                name in ending_names,
                name in part_names,
                name in hint_names,
                masses.get(broad, 0),
                masses.get(name, 0),
                broad == NOTHING,
                broad == name != NOTHING,
                broad == head_broad != NOTHING,
            )
        return Offer(ordered, about_names, about_text, (head, agreed, last, ending), slip)


def _own_names(parts: Iterable[Part | None]) -> set[int]:
    return {part.name for part in parts if part} - {NOTHING}


def _agreement(part: Part, log_p: memoryview) -> float:
    """The chance that the encoder and a known part would give the same name."""
    return sum([chance * exp(log_p[column]) for column, chance in part.columns])


def feature_rows(offers: Sequence[Offer]) -> Floats:
    """A row for each name of each offer: what speaks for the name, then what is so of its text."""
    sizes = [len(offer.names) for offer in offers]
    about_names = np.fromiter(chain.from_iterable(offer.about_names for offer in offers), np.float32)
    about_texts = np.array([offer.about_text for offer in offers], np.float32)
    return np.hstack([about_names.reshape(sum(sizes), -1), np.repeat(about_texts, sizes, axis=0)])
