"""From inputs to answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from kindof.answers.results import Answer, Setting
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.core.terminal import note
from kindof.lexicon.editions import BUILTIN, open_wordnet
from kindof.lexicon.lookup import find_id
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Firsts, Query, Ranker, Ranking
from kindof.rankers.default.ranker import DefaultRanker

if TYPE_CHECKING:
    from kindof.rankers.sorting.sorter import Sorter


def open_ranker(name: PathLike, taxonomy: Taxonomy, counts: PathLike | None, features: Sequence[PathLike]) -> Ranker:
    """A ranker from the registry. One that had to be fitted says on what."""
    from kindof.counts.resources import Resources
    from kindof.rankers.registry import Registry

    ranker = Registry(Resources(taxonomy, counts), features).ready(name)
    if ranker.fitted_on:
        note(f"{ranker.name} is fitted on {ranker.fitted_on}.")
    return ranker


def _require_alone(level: str, ranker: PathLike, ancestors: bool) -> None:
    """Refuses the options that would choose the answer in place of `into`."""
    given = {
        "--level": level == "basic",
        "--ranker": str(ranker).lower() != DefaultRanker.name,
        "--ancestors": ancestors,
    }
    for option, is_given in given.items():
        if is_given:
            raise KindofError(f"--into answers with one of your categories, in its own way; leave out {option}")


def _open_sorter(ranker: DefaultRanker, into: Any) -> Sorter:
    from kindof.rankers.sorting.categories import read_categories
    from kindof.rankers.sorting.sorter import Sorter

    if ranker.namer is None:
        raise KindofError("--into reads only English, by a model made for the built-in wordnet; leave out --wordnet")
    return Sorter(ranker.namer, read_categories(into))


class Answerer:
    """Answers under one set of options. Nothing in it changes, so threads can share it."""

    def __init__(
        self,
        level: str = "superordinate",
        ranker: PathLike = "default",
        wordnet: PathLike | None = None,
        counts: PathLike | None = None,
        features: Sequence[PathLike] = (),
        ancestors: bool = False,
        into: Any = None,
    ) -> None:
        self.taxonomy, self._ancestors = open_wordnet(wordnet), ancestors
        self.ranker: Ranker = DefaultRanker(self.taxonomy, level, ancestors=ancestors)
        self._setting = Setting(self.taxonomy.edition)
        self._sorter: Sorter | None = None
        if into is not None:
            _require_alone(level, ranker, ancestors)
        if str(ranker).lower() != DefaultRanker.name:
            if level == "basic":
                raise KindofError("only the default ranker finds the basic level; leave out --ranker")
            self.ranker = open_ranker(ranker, self.taxonomy, counts, features)
            self._setting = Setting(self.taxonomy.edition, self.ranker.fitted_on)
        elif counts not in (None, BUILTIN):
            raise KindofError(
                "the default ranker's scores are computed ahead; use --counts with a --ranker such as PMI"
            )
        elif into is not None:
            self.ranker = self._sorter = _open_sorter(DefaultRanker(self.taxonomy), into)

    def in_column(self, sample: Sequence[str]) -> Callable[[Sequence[str]], Firsts]:
        """`firsts` for the texts of a column that begins with `sample`, in its light if the ranker can read it."""
        from kindof.rankers.default.column import read_column

        if self._sorter:
            return self._sorter.in_column(sample).firsts
        return (read_column(self.ranker, sample) or self).firsts

    def is_example(self, text: str) -> bool:
        """Whether the user has said which category the text goes into."""
        return self._sorter is not None and self._sorter.given(text) is not None

    def answer(self, texts: Sequence[str], contexts: Sequence[str | None] | None = None) -> list[Answer]:
        if contexts is None:
            rankings = self.ranker.rank_bare(texts)
        else:
            queries = [Query(text, None, context) for text, context in zip(texts, contexts, strict=True)]
            rankings = self.ranker.rank(queries)
        if self._ancestors:
            rankings = list(map(self._only_ancestors, rankings))
        return [Answer(text, ranking, self._setting) for text, ranking in zip(texts, rankings, strict=True)]

    def firsts(self, texts: Sequence[str], contexts: Sequence[str | None] | None = None) -> Firsts:
        """The same answers without their other candidates, as columns."""
        if contexts is None and not self._ancestors:
            return self.ranker.firsts(texts)
        return Firsts.of([answer.ranking for answer in self.answer(texts, contexts)])

    def _only_ancestors(self, ranking: Ranking) -> Ranking:
        """Any ranker's reply, less the names that are not at or above a known noun's sense."""
        if ranking.error:
            return ranking
        own = None if ranking.head else ranking.sense
        member = find_id(self.taxonomy, self.taxonomy.fold(own)) if own else None
        if member is None:
            return Ranking(error=f"not a noun in {self.taxonomy.edition}")
        sense = self.taxonomy.member_synset[member]
        above = {self.taxonomy.names[synset] for synset in [sense, *self.taxonomy.ancestors[sense]]}
        if kept := tuple(candidate for candidate in ranking.candidates if candidate.synset in above):
            return Ranking(kept, ranking.sense, ranking.senses, note=ranking.note, source=ranking.source)
        return Ranking(error=f"the ranker has no name for it among its ancestors in {self.taxonomy.edition}")
