"""Links for a wordnet that lacks some: borrowed through interlingual ids, and stepping over synsets with no word."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from kindof.lexicon.compiler import Synset
from kindof.lexicon.taxonomy import Taxonomy

T = TypeVar("T", int, str)


def nearest(starts: Iterable[T], parents: Callable[[T], Iterable[T]], is_named: Callable[[T], bool]) -> list[T]:
    """The first named synset on each path that leads up from `starts`, which may themselves be named."""
    found, seen, waiting = [], set(), list(starts)
    while waiting:
        synset = waiting.pop()
        if synset in seen:
            continue
        seen.add(synset)
        if is_named(synset):
            found.append(synset)
        else:
            waiting += parents(synset)
    return found


def without_gaps(synsets: list[Synset]) -> list[Synset]:
    """The synsets that have a word. Their links to those that have none are made to go on upwards."""
    gaps = {synset.offset: synset.hypernyms + synset.instance_of for synset in synsets if not synset.lemmas}
    named = [synset for synset in synsets if synset.lemmas]
    for synset in named:
        synset.hypernyms = nearest(synset.hypernyms, gaps.__getitem__, lambda offset: offset not in gaps)
        synset.instance_of = nearest(synset.instance_of, gaps.__getitem__, lambda offset: offset not in gaps)
    return named


def borrow_links(synsets: list[Synset], lender: Taxonomy) -> None:
    """Give each synset the parents, parts and supersense of the lender's with the same id, where it has none."""
    twins = [
        (synset, lender.synsets_by_ili[synset.ili][0]) for synset in synsets if synset.ili in lender.synsets_by_ili
    ]
    own_offsets = defaultdict(list)
    for synset, twin in twins:
        own_offsets[twin].append(synset.offset)

    def translated(lent: list[int]) -> list[str]:
        return [offset for each in lent for offset in own_offsets.get(each, [])]

    for synset, twin in twins:
        if not synset.hypernyms and not synset.instance_of:
            parents = translated(nearest(lender.parents[twin], lender.parents.__getitem__, own_offsets.__contains__))
            if lender.proper[twin]:
                synset.instance_of = parents
            else:
                synset.hypernyms = parents
        synset.parts = synset.parts or translated(lender.parts[twin])
        if synset.supersense == "unknown":
            synset.supersense = lender.supersenses[lender.supersense[twin]]
