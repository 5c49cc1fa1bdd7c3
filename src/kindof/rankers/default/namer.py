"""The default ranker's open answers: read from the table for what is known, and guessed for the rest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from kindof.core.index import texts_at
from kindof.lexicon.lookup import UnknownNounError, find_id
from kindof.lexicon.spelling import fold
from kindof.rankers.base import GUESSED, KNOWN, Candidate, Firsts, Query, Ranking, Sense
from kindof.rankers.default.names import Chances, NameTable
from kindof.rankers.default.phrases import PLACEHOLDERS, split_hint
from kindof.rankers.default.senses import description, given_member, member_by_id, require_thing

if TYPE_CHECKING:
    from kindof.rankers.default.context import Doubt, Steering
    from kindof.rankers.default.guess import Guess, Guesser

HINT_STRENGTH = 2.0
"""A hint in brackets is there to settle the meaning, so it counts this many times as much as a sentence."""
_YEAR = re.compile(r"^\d{4} ")
"""As in '(1957 film)'."""


class Namer:
    """Answers at one level, under the built-in wordnet. Threads can share it."""

    def __init__(self, table: NameTable, level: str) -> None:
        self.table, self.taxonomy, self.level = table, table.taxonomy, level
        self.rankings = table.levels[level]
        self.spelt = cache(self._spelling)
        self.candidate = lru_cache(maxsize=100_000)(self._candidate)
        self.entry_candidates = cache(self._entry_candidates)  # The table bounds it.

    def entries(self, texts: Sequence[str]) -> list[int | None]:
        """The entry of each text that is spelt as one, give or take its case and its plural."""
        found = self.table.entries([text.lower() for text in texts])
        for position in [at for at, entry in enumerate(found) if entry is None]:
            found[position] = self.table.entry(fold(texts[position]))
        if not PLACEHOLDERS.isdisjoint(texts):
            return [None if text in PLACEHOLDERS else entry for text, entry in zip(texts, found, strict=True)]
        return found

    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        """Texts that have to be guessed go to the encoder together."""
        if not queries:
            return []
        distinct = list(dict.fromkeys(queries))
        rankings: dict[Query, Ranking] = {}
        unknown = []
        for query, entry in zip(distinct, self.entries([query.text for query in distinct]), strict=True):
            if entry is not None and not query.context and not query.sense:
                rankings[query] = KnownRanking(self, entry)
                continue
            try:
                found = self.understood(query, entry)
            except UnknownNounError as error:
                found = Ranking(error=str(error))
            if found is None:
                unknown.append(query)
            elif isinstance(found, Ranking):
                rankings[query] = found
            else:
                rankings[query] = self._steered(found)
        if unknown:
            guesses = self.guesser([query.text for query in unknown])
            rankings.update(zip(unknown, map(self.guessed, guesses), strict=True))
        return [rankings[query] for query in queries]

    def _steered(self, doubt: Doubt) -> Ranking:
        priors = self.steering(doubt)
        return self.rank([Query(doubt.noun)])[0] if priors is doubt.priors else self.pooled(doubt.meanings, priors)

    def rank_bare(self, texts: Sequence[str]) -> list[Ranking]:
        """`rank` for texts with neither a sense nor a context. Only those that are no entries become queries."""
        entries = self.entries(texts)
        others = iter(self.rank([Query(text) for text, entry in zip(texts, entries, strict=True) if entry is None]))
        return [next(others) if entry is None else KnownRanking(self, entry) for entry in entries]

    def firsts(self, texts: Sequence[str]) -> Firsts:
        """What `rank` puts first for each bare text. Those of known entries are read a column at a time."""
        entries, first, synsets = self.entries(texts), self.rankings.first, self.taxonomy.names
        others = [at for at, entry in enumerate(entries) if entry is None]
        known = [entry or 0 for entry in entries]
        found = Firsts(
            answer=texts_at(self.table.names, list(map(first.name.__getitem__, known))),
            synset=texts_at(synsets, list(map(first.synset.__getitem__, known))),
            probability=[first.thousandths[entry] / 1000 for entry in known],
            sense=texts_at(synsets, list(map(first.sense.__getitem__, known))),
            head=[None] * len(texts),
            source=[KNOWN] * len(texts),
            error=[None] * len(texts),
        )
        for column, values in zip(found, Firsts.of(self.rank([Query(texts[at]) for at in others])), strict=True):
            for at, value in zip(others, values, strict=True):
                column[at] = value
        return found

    def understood(self, query: Query, entry: int | None) -> Ranking | Doubt | None:
        """A text's ranking; or the doubt that its context must settle first; or None if it has to be guessed."""
        if query.sense:
            return self.pooled([given_member(self.taxonomy, query.text, query.sense)], [1.0])
        noun, hint = fold(query.text), ""
        if entry is None:
            if (member := member_by_id(self.taxonomy, query.text)) is not None:
                return self.pooled([member], [1.0])
            require_thing(query.text)
            entry = self.table.find(noun)
        if entry is None:
            noun, hint = split_hint(noun)
            entry = self.table.find(noun) if hint else None
        if entry is None or (hint and query.text[0].isupper() and self._names_another_meaning(entry, hint)):
            return None
        meanings, priors = self.table.meanings[entry], self.table.priors(entry)
        if len(meanings) == 1 or not (hint or query.context):
            return KnownRanking(self, entry)
        from kindof.rankers.default.context import Doubt

        if hint:
            return Doubt(noun, meanings, priors, f"{noun} ({hint}) {query.context or ''}", HINT_STRENGTH)
        return Doubt(noun, meanings, priors, query.context or "")

    def _names_another_meaning(self, entry: int, hint: str) -> bool:
        """Whether a hint is a category that no meaning of the entry has to do with, as in 'Mercury (band)'."""
        table, category = self.table, self.table.find(_YEAR.sub("", hint))
        if category is None or table.entry_name[category] < 0:
            return False
        about = [self.describe(meaning) for meaning in table.meanings[entry]]
        about += [name for meaning in table.meanings[entry] for name in self._names(meaning)]
        return fold(table.names[table.entry_name[category]]) not in fold(" ".join(about))

    def pooled(self, meanings: Sequence[int], priors: Sequence[float]) -> Ranking:
        return NarrowedRanking(self, meanings, priors)

    def guessed(self, guess: Guess) -> Ranking:
        if not guess.chances:
            return Ranking(error="not a noun or a name that kindof can place")
        if guess.entry is None:
            return Ranking(self.candidates(guess.chances), head=guess.head, source=GUESSED)
        (best, sureness), table = guess.chances[0], self.table
        meaning = table.meaning_behind(guess.entry, table.category_name[best])
        chances = guess.chances
        if self.level == "basic":
            chances = [(category, round(sureness * chance / 1000)) for category, chance in self.rankings[meaning]]
        return Ranking(self.candidates(chances), self.sense_name(meaning), head=guess.head, source=GUESSED)

    def _candidate(self, category: int, thousandths: int) -> Candidate:
        label, synset, word = self.spelt(category)
        return Candidate(label, synset, thousandths / 1000, word)

    def _entry_candidates(self, entry: int) -> tuple[Candidate, ...]:
        return tuple(map(self.candidate, *self.rankings.columns(self.table.entry_ranking[entry])))

    def _spelling(self, category: int) -> tuple[str, str, str]:
        """A category's label, the name of its synset, and the word to say it with."""
        taxonomy, word, synset = self.taxonomy, self.table.name(category), self.table.category_synset[category]
        label = taxonomy.label(synset) if self.table.category_is_lemma[category] else word
        return label, taxonomy.names[synset], word

    def candidates(self, chances: Chances) -> tuple[Candidate, ...]:
        return tuple([self.candidate(category, thousandths) for category, thousandths in chances])

    def sense_name(self, meaning: int) -> str | None:
        synset = self.table.sense(meaning)
        return None if synset is None else self.taxonomy.names[synset]

    def synset_id(self, name: str | None) -> int:
        """The synset that a ranking of ours calls by this name."""
        return self.taxonomy.member_synset[find_id(self.taxonomy, fold(name or "")) or 0]

    def senses(self, meanings: Sequence[int], priors: Sequence[float]) -> tuple[Sense, ...]:
        """Those of the meanings that WordNet has, likeliest first."""
        names, glosses = self.taxonomy.names, self.taxonomy.glosses
        order = sorted(zip(map(self.table.sense, meanings), priors, strict=True), key=lambda each: -each[1])
        return tuple(Sense(names[synset], glosses[synset], round(p, 3)) for synset, p in order if synset is not None)

    def _names(self, meaning: int) -> list[str]:
        return [self.table.name(category) for category, _ in self.table.levels["superordinate"][meaning]]

    def word(self, meaning: int) -> str:
        """The word that has a meaning."""
        lemmas = self.taxonomy.lemmas
        return lemmas[meaning] if meaning < len(lemmas) else self.table.new_words[meaning - len(lemmas)]

    def describe(self, meaning: int) -> str:
        """The text that a context is compared with."""
        table = self.table
        if (synset := table.sense(meaning)) is not None:
            return description(self.taxonomy, synset, self._names(meaning))
        first, _ = table.levels["superordinate"][meaning][0]
        return description(self.taxonomy, table.category_synset[first], self._names(meaning), self.word(meaning))

    @cached_property
    def steering(self) -> Steering:
        from kindof.rankers.default.context import Steering, shipped_space

        return Steering(shipped_space(), self.describe, builtin=True)

    @cached_property
    def guesser(self) -> Guesser:
        from kindof.rankers.default.guess import shipped_guesser

        return shipped_guesser()


class KnownRanking(Ranking):
    """The ranking of a bare entry. Each part is read from the table only when it is asked for."""

    source = KNOWN
    is_answered = True

    def __init__(self, namer: Namer, entry: int) -> None:
        self.namer, self.entry = namer, entry

    @property
    def best(self) -> Candidate:
        first = self.namer.rankings.first
        return self.namer.candidate(first.category[self.entry], first.thousandths[self.entry])

    @property
    def candidates(self) -> tuple[Candidate, ...]:  # type: ignore[override]
        return self.namer.entry_candidates(self.entry)

    @property
    def sense(self) -> str | None:  # type: ignore[override]
        synset = self.namer.rankings.first.sense[self.entry]
        return self.namer.taxonomy.names[synset] if synset >= 0 else None

    @property
    def senses(self) -> tuple[Sense, ...]:  # type: ignore[override]
        table = self.namer.table
        return self.namer.senses(table.meanings[self.entry], table.priors(self.entry))


class NarrowedRanking(Ranking):
    """The ranking of a word whose meaning has been narrowed down: the names of the likeliest meaning.

    Each name's probability is still summed over all the meanings. Were the others' names offered too, a sure name
    for a less likely meaning would win over the several good ones of the meaning that was asked for.
    """

    source = KNOWN
    is_answered = True

    def __init__(self, namer: Namer, meanings: Sequence[int], priors: Sequence[float]) -> None:
        self._namer, self._meanings, self._priors = namer, meanings, priors
        self._meaning = meanings[priors.index(max(priors))]
        self._chances = namer.rankings.pool_names_of(self._meaning, meanings, priors)

    @property
    def best(self) -> Candidate:
        return self._namer.candidate(*self._chances[0])

    @property
    def candidates(self) -> tuple[Candidate, ...]:  # type: ignore[override]
        return self._namer.candidates(self._chances)

    @property
    def sense(self) -> str | None:  # type: ignore[override]
        return self._namer.sense_name(self._meaning)

    @property
    def senses(self) -> tuple[Sense, ...]:  # type: ignore[override]
        return self._namer.senses(self._meanings, self._priors)
