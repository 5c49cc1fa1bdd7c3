"""What the encoder is taught."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from kindof.build import variations
from kindof.build.glosses import blind_gloss
from kindof.build.labels import NAME_SHARES, Entry
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

NOTHING = ""
# A name is one of the encoder's if the lexicon uses it this often.
LEAST_USES = 8
LATER_MEANING_SHARE = 0.1
# Made-up lessons of each kind, for every entry of the lexicon.
TITLES, FLAVOURED, REORDERED, NAMESAKES, STRANGERS, GIBBERISH = 0.06, 0.04, 0.1, 0.006, 0.025, 0.03
# How often a list's entries come in an epoch, if not once. Rare words need only teach what such words tend to be.
LIST_TIMES = {"titles": 1.3, "rarer-outside": 0.35}


class Lesson(NamedTuple):
    text: str
    target: dict[str, float]
    """The share of each folded name. Without any, the lesson is only to keep the text's vector where it is."""
    times: float
    """How often it comes in an epoch, on average."""


def category_names(entries: Sequence[Entry]) -> list[str]:
    """The names that the encoder can give, each in its commonest spelling, after the one for what is no thing."""
    spellings = Counter(name for entry in entries for meaning in entry.meanings for name in meaning)
    uses: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for name, count in spellings.most_common():
        uses[fold(name)] += count
        usual.setdefault(fold(name), name)
    return [NOTHING, *sorted(usual[key] for key, count in uses.items() if count >= LEAST_USES)]


def target(entry: Entry) -> dict[str, float]:
    shares: dict[str, float] = {} if entry.meanings else {NOTHING: 1.0}
    for place, meaning in enumerate(entry.meanings):
        for name, share in zip(meaning, NAME_SHARES, strict=False):
            shares.setdefault(fold(name), share * (LATER_MEANING_SHARE if place else 1))
    return shares


def lessons(entries: Sequence[Entry], names: Sequence[str], taxonomy: Taxonomy) -> Iterator[Lesson]:
    taught = [entry for entry in entries if not entry.held_out]
    for entry in taught:
        yield Lesson(entry.text, target(entry), LIST_TIMES.get(entry.list, 1))
    yield from _glosses(entries, taxonomy)
    maker = variations.Maker(taught, taxonomy, Random(0))
    kinds = {
        maker.titles: TITLES,
        maker.flavoured: FLAVOURED,
        maker.reordered: REORDERED,
        maker.namesakes: NAMESAKES,
        maker.private_people: STRANGERS,
        maker.strangers: STRANGERS,
        maker.gibberish: GIBBERISH,
    }
    for make, share in kinds.items():
        for entry in make(int(share * len(taught))):
            yield Lesson(entry.text, target(entry), 0.25)
    for name in names[1:]:
        yield Lesson(name, {}, 0.3)


def _only_sense(entry: Entry, taxonomy: Taxonomy) -> int | None:
    word = taxonomy.words.find(entry.key)
    if word is None or len(taxonomy.senses[word]) > 1 or len(entry.meanings) != 1:
        return None
    return taxonomy.member_synset[taxonomy.senses[word][0]]


def _glosses(entries: Sequence[Entry], taxonomy: Taxonomy) -> Iterator[Lesson]:
    """The gloss of a word with one sense has that word's categories. So the encoder learns to read any gloss."""
    by_synset = {synset: entry for entry in entries if (synset := _only_sense(entry, taxonomy)) is not None}
    held_out = {_only_sense(entry, taxonomy) for entry in entries if entry.held_out}
    for synset, entry in by_synset.items():
        if synset not in held_out:
            yield Lesson(blind_gloss(taxonomy, synset), target(entry), 0.5)
