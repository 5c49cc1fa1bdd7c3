"""From kindof's synset ids to what other tools and data sets know a synset by."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.lookup import UnknownNounError, find_id
from kindof.lexicon.taxonomy import Taxonomy

T = TypeVar("T")


class Synsets:
    """Each method takes synset ids, such as `pairs["candidate"]` or `pairs["sense"]`, and gives a list as long."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy

    def names(self, ids: Iterable[int]) -> list[str]:
        """Such as dog.n.01."""
        return _each(ids, self._taxonomy.names.__getitem__)

    def offsets(self, ids: Iterable[int]) -> list[str]:
        """Such as 02084071, in the wordnet in use."""
        return _each(ids, self._taxonomy.offsets.__getitem__)

    def lemmas(self, ids: Iterable[int]) -> list[tuple[str, ...]]:
        """All the words for each, with spaces between their parts."""
        taxonomy = self._taxonomy
        return _each(ids, lambda synset: tuple(taxonomy.lemmas[member] for member in taxonomy.members(synset)))

    def ilis(self, ids: Iterable[int]) -> list[str | None]:
        """Interlingual ids, such as i46360. None for a synset with neither one nor a sense key of WordNet 3.0."""
        return _each(ids, self._ili)

    def nltk(self, ids: Iterable[int], wordnet: Any) -> list[Any]:
        """The synsets of `wordnet`, such as `nltk.corpus.wordnet`, by sense key; None for one that it lacks."""

        def find(synset: int) -> Any:
            for key in self._keys(synset):
                for lemma in wordnet.lemmas(key.partition("%")[0], "n"):
                    if lemma.key() == key:
                        return lemma.synset()
            return None

        return _each(ids, find)

    def wn(self, ids: Iterable[int], wordnet: Any) -> list[Any]:
        """The synsets of a `wn.Wordnet`, in any language, by interlingual id; None for one that it lacks."""
        import wn

        taxonomy = self._taxonomy
        same_edition = [each.id for each in wordnet.lexicons() if each.specifier() == taxonomy.edition]

        def find(synset: int) -> Any:
            for lexicon in same_edition:
                with suppress(wn.Error):
                    return wordnet.synset(f"{lexicon}-{taxonomy.offsets[synset]}-n")
            ili = self._ili(synset)
            return next(iter(wordnet.synsets(ili=ili)), None) if ili else None

        return _each(ids, find)

    def _keys(self, synset: int) -> list[str]:
        return [key for member in self._taxonomy.members(synset) if (key := self._taxonomy.key(member))]

    def _ili(self, synset: int) -> str | None:
        if own := self._taxonomy.ili(synset):
            return f"i{own}"
        builtin = builtin_taxonomy()
        for key in self._keys(synset):
            with suppress(UnknownNounError):
                if (member := find_id(builtin, key.replace("_", " "))) is not None:
                    return f"i{builtin.ili(builtin.member_synset[member])}"
        return None


def _each(ids: Iterable[int], find: Callable[[int], T]) -> list[T]:
    """`find` for each id, called once for each distinct one."""
    synsets = [int(each) for each in ids]
    found = {synset: find(synset) for synset in set(synsets)}
    return [found[synset] for synset in synsets]
